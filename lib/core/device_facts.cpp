#include "core/device_facts.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/check.hpp"

namespace clsplice {

std::string_view to_string(Strategy strategy) {
  if (strategy == Strategy::cpu) return "cpu";
  return strategy == Strategy::gpu_portable ? "gpu-portable" : "gpu-single-pass";
}

namespace detail {

namespace {

template <class T>
T device_info(cl_device_id device, cl_device_info what) {
  return query<T>(CLSPLICE_NAMED(clGetDeviceInfo), device, what);
}

std::string device_text(cl_device_id device, cl_device_info what) {
  return query_list<std::string>(CLSPLICE_NAMED(clGetDeviceInfo), device, what);
}

std::string unfitness_of(cl_device_id device, std::string_view extensions) {
  // In this order, since OpenCL 1.0 cannot be asked for the second.
  for (const auto& [what, too_old] :
       {std::pair{CL_DEVICE_VERSION, "OpenCL 1."}, {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1."}}) {
    const std::string version = device_text(device, static_cast<cl_device_info>(what));
    for (const char minor : {'0', '1'}) {
      if (version.starts_with(too_old + std::string(1, minor)))
        return fmt::format("it has {}{}, not 1.2", too_old, minor);
    }
  }
  if (device_text(device, CL_DEVICE_PROFILE) != "FULL_PROFILE" &&
      extensions.find(" cles_khr_int64 ") == std::string::npos)
    return "it has the embedded profile without 64-bit integers (cles_khr_int64)";
  if (device_info<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE) return "its driver says that it is not available";
  if (device_info<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) return "its driver has no compiler";
  if (device_info<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE || std::endian::native != std::endian::little)
    return "it or the host is big-endian";
  return {};
}

}  // namespace

DeviceFacts query_facts(cl_device_id device) {
  const auto text = [&](cl_device_info what) { return device_text(device, what); };
  const auto wide = [&](cl_device_info what) { return device_info<cl_ulong>(device, what); };
  const auto of_platform = [platform = device_info<cl_platform_id>(device, CL_DEVICE_PLATFORM)](cl_platform_info what) {
    return query_list<std::string>(CLSPLICE_NAMED(clGetPlatformInfo), platform, what);
  };
  const std::string name = text(CL_DEVICE_NAME);
  const std::string extensions = ' ' + text(CL_DEVICE_EXTENSIONS) + ' ';
  const auto has = [&](const char* extension) {
    return extensions.find(fmt::format(" {} ", extension)) != std::string::npos;
  };
  const auto item_limits = query_list<std::vector<std::size_t>>(CLSPLICE_NAMED(clGetDeviceInfo), device,
                                                                cl_device_info{CL_DEVICE_MAX_WORK_ITEM_SIZES});
  DeviceFacts facts{
      .id = device,
      .name = name,
      .driver = fmt::format("{}; {}; {}; {};{}", text(CL_DEVICE_VENDOR), text(CL_DRIVER_VERSION),
                            text(CL_DEVICE_VERSION), of_platform(CL_PLATFORM_VERSION), extensions),
      .vendor = Vendor{device_info<cl_uint>(device, CL_DEVICE_VENDOR_ID)},
      .is_cpu = (wide(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
      .quirks = quirks_of({of_platform(CL_PLATFORM_NAME), name, extensions}),
      .has_double = has("cl_khr_fp64"),
      .has_half = has("cl_khr_fp16"),
      .has_long_atomics = has("cl_khr_int64_base_atomics"),
      .has_exact_division = (wide(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
      .compute_units = std::max<std::size_t>(device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1),
      .max_group_size = std::min(device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE), item_limits.at(0)),
      .local_memory = wide(CL_DEVICE_LOCAL_MEM_SIZE),
      .global_memory = wide(CL_DEVICE_GLOBAL_MEM_SIZE),
      .max_allocation = wide(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .has_long_addresses = device_info<cl_uint>(device, CL_DEVICE_ADDRESS_BITS) > 32,
      .unfitness = unfitness_of(device, extensions)};
  constexpr cl_device_info compute_capability_major_nv = 0x4000;
  if (has("cl_nv_device_attribute_query"))
    facts.nvidia_generation = device_info<cl_uint>(device, compute_capability_major_nv);
  facts.sub_groups = query_sub_groups(device, extensions);
  if (!facts.has(Quirk::takes_huge_grids)) facts.max_grid = UINT32_MAX;
  if (!facts.has(Quirk::understates_argument_limits)) {
    facts.max_parameter_bytes = device_info<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE);
    facts.max_constant_arrays = device_info<cl_uint>(device, CL_DEVICE_MAX_CONSTANT_ARGS);
    facts.max_constant_bytes = wide(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  }
  return facts;
}

void require_copyable(const DeviceFacts& device, std::string_view what, std::size_t size, std::size_t alignment) {
  if (!device.has(Quirk::miscopies_narrow_structs) || size == alignment || alignment >= sizeof(cl_uint)) return;
  refuse("{} cannot be used on {}: {}", what, device.name, reason_for(Quirk::miscopies_narrow_structs));
}

Strategy parse_strategy(std::string_view name) {
  for (const Strategy strategy : {Strategy::cpu, Strategy::gpu_portable, Strategy::gpu_single_pass}) {
    if (name == to_string(strategy)) return strategy;
  }
  refuse("CLSPLICE_STRATEGY is '{}': expected cpu, gpu-portable or gpu-single-pass", name);
}

Strategy choose_strategy(const DeviceFacts& device, std::optional<Strategy> forced) {
  const bool cuts_loops = device.has(Quirk::cuts_long_loops);
  if (!forced) {
    if (device.is_cpu && !cuts_loops) return Strategy::cpu;
    return device.has(Quirk::keeps_groups_running) ? Strategy::gpu_single_pass : Strategy::gpu_portable;
  }
  if (cuts_loops && *forced != Strategy::gpu_portable) {
    refuse("the strategy {} cannot run on {}: {}", to_string(*forced), device.name, reason_for(Quirk::cuts_long_loops));
  }
  // A CPU's groups are threads, which the system keeps running.
  const bool can_look_back = device.has(Quirk::keeps_groups_running) || (device.is_cpu && device.has_long_atomics);
  if (*forced == Strategy::gpu_single_pass && !can_look_back) {
    refuse("gpu-single-pass could hang {}, which is not known to let one group wait for another", device.name);
  }
  return *forced;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace detail
}  // namespace clsplice
