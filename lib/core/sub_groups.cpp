#include "core/sub_groups.hpp"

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

#ifdef CL_VERSION_2_1

SubGroups query_sub_groups(cl_device_id device, std::string_view extensions) {
  constexpr cl_device_info wavefront_width_amd = 0x4043;
  constexpr cl_device_info sub_group_sizes_intel = 0x4108;
  const auto has = [&](const char* name) { return extensions.find(fmt::format(" {} ", name)) != std::string::npos; };
  const auto number = [&](cl_device_info what) -> std::size_t {
    cl_uint value = 0;
    return clGetDeviceInfo(device, what, sizeof value, &value, nullptr) == CL_SUCCESS ? value : 0;
  };
  const auto text = [&](cl_device_info what) {
    return query_list<std::string>(CLSPLICE_NAMED(clGetDeviceInfo), device, what);
  };
  auto* const platform = query<cl_platform_id>(CLSPLICE_NAMED(clGetDeviceInfo), device, cl_uint{CL_DEVICE_PLATFORM});
  // An older platform cannot be asked for a kernel's size.
  if (query_list<std::string>(CLSPLICE_NAMED(clGetPlatformInfo), platform, cl_uint{CL_PLATFORM_VERSION}) < "OpenCL 2.1")
    return {};
  if (!has("cl_khr_subgroups") && !has("cl_intel_subgroups") && number(CL_DEVICE_MAX_NUM_SUB_GROUPS) == 0) return {};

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
  std::size_t size = 0;
  const cl_int status = clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                                sizeof group_size, &group_size, sizeof size, &size, nullptr);
  return status == CL_SUCCESS ? size : 0;
}

#else  // The library is built for an OpenCL that has none.

SubGroups query_sub_groups(cl_device_id /*device*/, std::string_view /*extensions*/) { return {}; }
std::size_t sub_group_size_of(cl_kernel /*kernel*/, cl_device_id /*device*/, std::size_t /*group_size*/) { return 0; }

#endif

}  // namespace clsplice::detail
