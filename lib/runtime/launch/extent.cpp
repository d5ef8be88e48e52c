#include "runtime/launch/extent.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "core/limits.hpp"

namespace clsplice::detail {
namespace {

constexpr cl_ulong forms = 64;
constexpr std::ptrdiff_t arguments_of_limits = 4;

cl_ulong form_of(const Array& integers) {
  constexpr cl_ulong is_signed = 16;
  constexpr cl_ulong is_indexed = 32;
  return integers.dtype().size() | (integers.dtype().kind() == Kind::signed_integer ? is_signed : 0) |
         (integers.capacity() > 1 ? is_indexed : 0);
}

}  // namespace

Array held_still(CommandList& commands, const Array& array, std::span<const Array> written) {
  commands.use(array, Access::read);
  const auto overlaps = [&](const Array& other) { return other && view_of(other).overlaps(view_of(array)); };
  if (!array || std::ranges::none_of(written, overlaps)) return array;
  Array copy = commands.scratch(array.dtype(), array.size());
  commands.copy(array, copy);
  return copy;
}

NumberArguments number_arguments(const Array& array, std::int64_t value) {
  if (!array) return {buffer_argument(array), KernelArgument::of(value), KernelArgument::of(cl_ulong{0})};
  return {buffer_argument(array), KernelArgument::of(array.offset()), KernelArgument::of(form_of(array))};
}

NumberArguments limit_arguments(CommandList& commands, const Limits& limits, std::span<const Array> written) {
  if (limits.size() <= 1) return number_arguments(limits.empty() ? Array() : held_still(commands, limits[0], written));
  if (limits.size() > most_counts)
    refuse("the call's arrays have {} different counts, and the limit is {}", limits.size(), most_counts);
  const Array gathered = commands.scratch(dtype_of<cl_ulong>(), limits.size());
  cl_ulong all_forms = 0;
  for (std::size_t index = limits.size(); index-- > 0;) {
    commands.copy(limits[index], gathered.slice(index, index + 1));
    all_forms = all_forms * forms + form_of(limits[index]);
  }
  return {buffer_argument(gathered), KernelArgument::of(cl_long{0}), KernelArgument::of(all_forms)};
}

Extent::Extent(CommandList& commands, const Indices& indices, std::span<const Array> written, Dispatch dispatch)
    : capacity_(indices.count), has_limits_(!indices.limits.empty()) {
  if (!has_limits_ && dispatch == Dispatch::plain) return;
  const auto [buffer, offset, form] = limit_arguments(commands, indices.limits, written);
  arguments_ = {buffer, offset, form, KernelArgument::of(has_limits_ ? indices.start : 0)};
}

void Extent::add_scalar(CommandList& commands, const Array& scalar, std::span<const Array> written) {
  const Array read = held_still(commands, scalar, written);
  arguments_.insert(arguments_.end(), {buffer_argument(read), KernelArgument::of(read ? read.offset() : SIZE_MAX)});
}

Extent Extent::without_scalars(Dispatch least) const {
  Extent extent = *this;
  extent.arguments_.erase(
      extent.arguments_.begin() + (has_limits_ || least == Dispatch::counted ? arguments_of_limits : 0),
      extent.arguments_.end());
  return extent;
}

}  // namespace clsplice::detail
