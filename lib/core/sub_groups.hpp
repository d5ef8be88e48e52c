// A device's sub-groups. The kernels need their size before they are built, which OpenCL tells only afterwards.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "clsplice/opencl.hpp"

namespace clsplice::detail {

struct SubGroups {
  std::size_t likely_size = 0;    ///< 0 if the device has none.
  bool can_require_size = false;  ///< If not, that is a guess.
  std::string_view language{};    ///< The build option for a version of OpenCL C that is sure to have their functions.
};

/// `extensions` has a space on both sides of each name.
SubGroups query_sub_groups(cl_device_id device, std::string_view extensions);

/// Whether the work-group blocks can use it: a power of two from 4 to 64.
bool is_usable_sub_group(std::size_t size);

/// In a group of `group_size`; 0 if the driver does not say.
std::size_t sub_group_size_of(cl_kernel kernel, cl_device_id device, std::size_t group_size);

/// Nothing for an empty text. @throws ArgumentError unless it is 0 or a usable size.
std::optional<std::size_t> parse_sub_group_size(std::string_view text);

}  // namespace clsplice::detail
