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

DeviceFacts query_facts(cl_device_id device) {
  const auto text = [&](cl_device_info what) {
    return query_list<std::string>(CLSPLICE_NAMED(clGetDeviceInfo), device, what);
  };
  const auto wide = [&](cl_device_info what) { return query<cl_ulong>(CLSPLICE_NAMED(clGetDeviceInfo), device, what); };
  const std::string extensions = ' ' + text(CL_DEVICE_EXTENSIONS) + ' ';
  const auto has = [&](const char* extension) {
    return extensions.find(fmt::format(" {} ", extension)) != std::string::npos;
  };
  const auto item_limits = query_list<std::vector<std::size_t>>(CLSPLICE_NAMED(clGetDeviceInfo), device,
                                                                cl_device_info{CL_DEVICE_MAX_WORK_ITEM_SIZES});
  const auto group_limit =
      query<std::size_t>(CLSPLICE_NAMED(clGetDeviceInfo), device, cl_device_info{CL_DEVICE_MAX_WORK_GROUP_SIZE});
  auto* const platform =
      query<cl_platform_id>(CLSPLICE_NAMED(clGetDeviceInfo), device, cl_device_info{CL_DEVICE_PLATFORM});
  const auto platform_version =
      query_list<std::string>(CLSPLICE_NAMED(clGetPlatformInfo), platform, cl_platform_info{CL_PLATFORM_VERSION});
  return {.id = device,
          .name = text(CL_DEVICE_NAME),
          .driver = fmt::format("{}; {}; {}; {};{}", text(CL_DEVICE_VENDOR), text(CL_DRIVER_VERSION),
                                text(CL_DEVICE_VERSION), platform_version, extensions),
          .is_cpu = (wide(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
          .is_nvidia = has("cl_nv_compiler_options"),
          .has_double = has("cl_khr_fp64"),
          .has_half = has("cl_khr_fp16"),
          .has_long_atomics = has("cl_khr_int64_base_atomics"),
          .has_exact_division = (wide(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
          .compute_units =
              query<cl_uint>(CLSPLICE_NAMED(clGetDeviceInfo), device, cl_device_info{CL_DEVICE_MAX_COMPUTE_UNITS}),
          .max_group_size = std::min(group_limit, item_limits.at(0)),
          .local_memory = wide(CL_DEVICE_LOCAL_MEM_SIZE),
          .global_memory = wide(CL_DEVICE_GLOBAL_MEM_SIZE),
          .max_allocation = wide(CL_DEVICE_MAX_MEM_ALLOC_SIZE)};
}

Strategy parse_strategy(std::string_view name) {
  for (const Strategy strategy : {Strategy::cpu, Strategy::gpu_portable, Strategy::gpu_single_pass}) {
    if (name == to_string(strategy)) return strategy;
  }
  refuse("CLSPLICE_STRATEGY is '{}': expected cpu, gpu-portable or gpu-single-pass", name);
}

Strategy choose_strategy(const DeviceFacts& device, std::optional<Strategy> forced) {
  if (!forced) {
    if (device.is_cpu) return Strategy::cpu;
    return device.is_nvidia ? Strategy::gpu_single_pass : Strategy::gpu_portable;
  }
  // A CPU's groups are threads, which the system keeps running.
  const bool can_look_back = device.is_nvidia || (device.is_cpu && device.has_long_atomics);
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
