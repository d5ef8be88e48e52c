// clsplice devices
#include <fmt/format.h>

#include <clsplice/runtime.hpp>
#include <cstdlib>

#include "commands.hpp"
#include "output.hpp"

namespace cli {
namespace {

/// Null, with the reason printed, if CLSPLICE_DEVICE matches none or there is no driver.
cl::Device default_device() {
  try {
    return Options().chosen_device();
  } catch (const clsplice::Error& error) {
    print_error(error.what());
    return {};
  }
}

Json settings_of(const cl::Device& device) try {
  const clsplice::Runtime runtime{cl::Context(device)};
  const auto [path, is_used, complaint] = runtime.tuning_file();
  return {{"strategy", to_string(runtime.strategy())},
          {"tuning", is_used             ? path.string()
                     : complaint.empty() ? "built in"
                                         : "built in; ignored: " + complaint}};
} catch (const clsplice::Error& error) {
  return {{"strategy", fmt::format("none ({})", error.what())}, {"tuning", "none"}};
}

Json describe(const clsplice::ListedDevice& listed, bool is_default) {
  const cl::Device& device = listed.device;
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const Json settings = settings_of(device);
  return {{"number", listed.number},
          {"name", clsplice::name_of(device)},
          {"default", is_default},
          {"type", (type & CL_DEVICE_TYPE_CPU) != 0   ? "cpu"
                   : (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu"
                                                      : "other"},
          {"platform", cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>()},
          {"driver", device.getInfo<CL_DRIVER_VERSION>()},
          {"strategy", settings.at("strategy")},
          {"tuning", settings.at("tuning")},
          {"compute_units", device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()},
          {"max_group_size", device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()},
          {"local_memory_bytes", device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()},
          {"global_memory_bytes", device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()},
          {"max_allocation_bytes", device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()},
          {"double", extensions.find("cl_khr_fp64") != std::string::npos},
          {"half", extensions.find("cl_khr_fp16") != std::string::npos}};
}

void print_device(const Json& device) {
  const auto text = [&](const char* field) { return device.at(field).get<std::string>(); };
  const auto number = [&](const char* field) { return device.at(field).get<std::uint64_t>(); };
  const auto has = [&](const char* field) { return device.at(field).get<bool>() ? "yes" : "no"; };
  fmt::print("{} {}{}\n", text("number"), text("name"), device.at("default").get<bool>() ? " (default)" : "");
  fmt::print("    driver      {} {}, for a {}\n", text("platform"), text("driver"), text("type"));
  fmt::print("    strategy    {}\n", text("strategy"));
  fmt::print("    tuning      {}\n", text("tuning"));
  fmt::print("    groups      {} compute units, up to {} work-items, {} of local memory\n", number("compute_units"),
             number("max_group_size"), readable_size(number("local_memory_bytes")));
  fmt::print("    memory      {}, up to {} in one array\n", readable_size(number("global_memory_bytes")),
             readable_size(number("max_allocation_bytes")));
  fmt::print("    arithmetic  double {}, half {}\n", has("double"), has("half"));
}

}  // namespace

cl::Device Options::chosen_device() const {
  const char* selector = std::getenv("CLSPLICE_DEVICE");
  return clsplice::find_device(!device.empty() || selector == nullptr ? device : selector);
}

bool show_devices(const Options& options) {
  const cl::Device chosen = default_device();
  Json devices = Json::array();
  for (const clsplice::ListedDevice& listed : clsplice::list_devices())
    devices.push_back(describe(listed, listed.device() == chosen()));
  if (options.json) {
    print_json({{"devices", devices}});
  } else {
    for (const Json& device : devices) print_device(device);
  }
  return chosen() != nullptr;
}

}  // namespace cli
