#include "core/sub_groups.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "core/check.hpp"

namespace clsplice::detail {

bool is_usable_sub_group(std::size_t size) { return size >= 4 && size <= 64 && std::has_single_bit(size); }

std::optional<std::size_t> parse_sub_group_size(std::string_view text) {
  if (text.empty()) return std::nullopt;
  for (const std::size_t size : {0U, 4U, 8U, 16U, 32U, 64U}) {
    if (text == std::to_string(size)) return size;
  }
  refuse("CLSPLICE_SUB_GROUP is '{}': expected 0, 4, 8, 16, 32 or 64", text);
}

SubGroups query_sub_groups(cl_device_id device, std::string_view extensions) {
  constexpr cl_device_info max_num_sub_groups = 0x105C;
  constexpr cl_device_info wavefront_width_amd = 0x4043;
  constexpr cl_device_info sub_group_sizes_intel = 0x4108;
  const auto has = [&](const char* name) { return extensions.find(fmt::format(" {} ", name)) != std::string::npos; };
  const auto number = [&](cl_device_info what) -> std::size_t {
    cl_uint value = 0;
    const cl_int status = clGetDeviceInfo(device, what, sizeof value, &value, nullptr);
    if (status != CL_INVALID_VALUE) check(status, "clGetDeviceInfo");  // An older device does not know the question.
    return value;
  };
  const auto text = [&](cl_device_info what) {
    return query_list<std::string>(CLSPLICE_NAMED(clGetDeviceInfo), device, what);
  };
  auto* const platform = query<cl_platform_id>(CLSPLICE_NAMED(clGetDeviceInfo), device, cl_uint{CL_DEVICE_PLATFORM});
  // An older platform cannot be asked for a kernel's size.
  if (query_list<std::string>(CLSPLICE_NAMED(clGetPlatformInfo), platform, cl_uint{CL_PLATFORM_VERSION}) < "OpenCL 2.1")
    return {};
  if (!has("cl_khr_subgroups") && !has("cl_intel_subgroups") && number(max_num_sub_groups) == 0) return {};

  SubGroups found{.likely_size = 32, .can_require_size = has("cl_intel_required_subgroup_size")};
  if (text(CL_DEVICE_OPENCL_C_VERSION) >= "OpenCL C 2.0") found.language = " -cl-std=CL2.0";
  if (text(CL_DEVICE_VERSION) >= "OpenCL 3.0") found.language = " -cl-std=CL3.0";
  if (has("cl_amd_device_attribute_query")) found.likely_size = number(wavefront_width_amd);
  if (found.can_require_size) {
    // All of Intel's GPUs have this size, which leaves a work-item twice the registers that 32 does.
    constexpr std::size_t preferred = 16;
    const auto sizes =
        query_list<std::vector<std::size_t>>(CLSPLICE_NAMED(clGetDeviceInfo), device, sub_group_sizes_intel);
    found.likely_size = sizes.empty() || std::ranges::count(sizes, preferred) != 0 ? preferred : sizes.back();
  }
  return is_usable_sub_group(found.likely_size) ? found : SubGroups();
}

std::size_t sub_group_size_of(cl_kernel kernel, cl_device_id device, std::size_t group_size) {
  constexpr cl_uint max_sub_group_size_for_ndrange = 0x2033;
  using Query = cl_int(cl_kernel, cl_device_id, cl_uint, std::size_t, const void*, std::size_t, void*, std::size_t*);
  // Not linked, since a loader for OpenCL 1.2 lacks it.
  static auto* const ask = reinterpret_cast<Query*>(dlsym(RTLD_DEFAULT, "clGetKernelSubGroupInfo"));
  std::size_t size = 0;
  if (ask != nullptr)
    ask(kernel, device, max_sub_group_size_for_ndrange, sizeof group_size, &group_size, sizeof size, &size, nullptr);
  return size;
}

}  // namespace clsplice::detail
