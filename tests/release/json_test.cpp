// Compares the JSON of today's commands with that of release 0.1.0. Keys may be added; none may go or change.
#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "support.hpp"

namespace clsplice::test {
namespace {

using nlohmann::json;

json read_json(const std::filesystem::path& path) { return json::parse(std::ifstream(path)); }

/// The keys whose values depend on the machine, as OpenCL gives them.
json facts_of(const ListedDevice& listed) {
  const cl::Device& device = listed.device;
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  json facts{{"number", listed.number},
             {"name", name_of(device)},
             {"default", device() == device_of(default_queue())()},
             {"type", (type & CL_DEVICE_TYPE_CPU) != 0   ? "cpu"
                      : (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu"
                                                         : "other"},
             {"platform", cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>()},
             {"driver", device.getInfo<CL_DRIVER_VERSION>()},
             {"compute_units", device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()},
             {"max_group_size", device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()},
             {"local_memory_bytes", device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()},
             {"global_memory_bytes", device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()},
             {"max_allocation_bytes", device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()},
             {"double", contains(extensions, "cl_khr_fp64")},
             {"half", contains(extensions, "cl_khr_fp16")}};
  facts["strategy"] = to_string(Runtime(cl::Context(device)).strategy());
  return facts;
}

class JsonComparison {
 public:
  explicit JsonComparison(const json& released_devices) : released_device_(released_devices.at("devices").at(0)) {}

  void compare(const json& released, const json& today, const std::string& key = {}) const {
    CAPTURE(key);
    REQUIRE(type_of(today) == type_of(released));
    if (released.is_object()) {
      for (const auto& member : released.items()) {
        REQUIRE_MESSAGE(today.contains(member.key()), member.key());
        compare(member.value(), today.at(member.key()), member.key());
      }
    } else if (released.is_array()) {
      compare_lists(released, today, key);
    } else {
      CHECK_MESSAGE(means_the_same(released, today, key), today.dump() << " was " << released.dump());
    }
  }

 private:
  static std::string type_of(const json& value) { return value.is_number_integer() ? "integer" : value.type_name(); }

  void compare_lists(const json& released, const json& today, const std::string& key) const {
    if (key == "devices") {
      const std::vector<ListedDevice> devices = list_devices();
      REQUIRE(today.size() == devices.size());
      for (std::size_t k = 0; k < devices.size(); ++k) {
        json expected = released.at(0);
        expected.update(facts_of(devices[k]));
        compare(expected, today.at(k));
      }
    } else if (key == "programs" && !released.empty()) {  // A spec may need more or fewer variants.
      REQUIRE(!today.empty());
      for (const json& program : today) compare(released.at(0), program);
    } else if (key == "rejected") {  // That is up to the device.
      for (const json& rejection : today) CHECK(rejection.is_string());
    } else {
      REQUIRE(today.size() == released.size());
      for (std::size_t k = 0; k < released.size(); ++k) compare(released.at(k), today.at(k), key);
    }
  }

  bool means_the_same(const json& released, const json& today, const std::string& key) const {
    const auto is_one_of = [&](const std::set<std::string>& keys) { return keys.contains(key); };
    // NOLINTNEXTLINE(readability-container-size-empty): no JSON string is empty().
    if (is_one_of({"message", "damage", "errors", "manifest_errors"})) return (today == "") == (released == "");
    if (is_one_of({"source_builds", "shapes_tried", "before_ms", "after_ms"})) return (today > 0) == (released > 0);
    // PoCL derives these from the memory that is free when a process starts.
    if (is_one_of({"global_memory_bytes", "max_allocation_bytes"})) {
      return today.get<double>() >= released.get<double>() / 2 && today.get<double>() <= released.get<double>() * 2;
    }
    if (key == "device" && released == released_device_.at("name")) return today == name_of(device_of(default_queue()));
    if (!is_one_of({"source", "shape", "file"})) return today == released;
    const auto text = today.get<std::string>();
    if (key == "source") return contains(text, "a ^ b") && contains(text, "kernel");
    if (key == "shape") return text.starts_with("{ ") && contains(text, " = ") && text.ends_with(" }");
    return text.starts_with("/folder/tuning/") && text.ends_with(".toml");
  }

  json released_device_;
};

}  // namespace

TEST_SUITE_BEGIN("json");

TEST_CASE("each command exits as it did, and prints every released key with its type and meaning") {
  const std::filesystem::path release = std::filesystem::path(CLSPLICE_RELEASES) / "0.1.0";
  const TemporaryFolder today;
  const std::string script =
      fmt::format("'{}/commands.sh' '{}' '{}'", release.string(), CLSPLICE_COMMAND, today.path.string());
  REQUIRE(std::system(script.c_str()) == 0);
  const JsonComparison comparison(read_json(release / "json/devices.json"));
  int compared = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(release / "json")) {
    CAPTURE(file);
    comparison.compare(read_json(file), read_json(today.path / file.filename()));
    ++compared;
  }
  CHECK(compared == 14);
}

TEST_SUITE_END();

}  // namespace clsplice::test
