// Where a reduction of any kind leaves its results. Each check throws an ArgumentError that begins with `who`.
#pragma once

#include "algorithms/segments/division.hpp"

namespace clsplice::detail {

/// `out` may be null.
inline void require_one_result(const std::string& who, const Binding& binding, const Array& out, const DType& dtype) {
  if (!out) return;
  binding.require_match(view_of(out), dtype, "out");
  if (out.count()) refuse_counted(who + ": out");
  if (out.size() != 1) refuse("{}: out: expected one element, got {}", who, out.size());
}

/// Declares the arguments and `out`, and returns that; or if it is null, a new array with an element for each segment.
inline Array declare_results(CommandList& commands, const std::string& who, const Binding& binding,
                             const Division& division, const Array& out, const DType& dtype) {
  if (out) {
    binding.require_match(view_of(out), dtype, "out");
    if (out.count()) refuse_counted(who + ": out");
    if (out.size() != division.count())
      refuse("{}: out: expected an element for each of {} segments, got {}", who, division.count(), out.size());
    if (const std::optional<std::string> name = binding.overlapping(out))
      refuse("{}: out overlaps the argument '{}', which is read while results are written", who, *name);
  }
  binding.declare_arrays(commands);
  commands.use(out, Access::write);
  return out ? out : commands.allocate(dtype, division.count()).reshape(division.shape());
}

/// `count` is null unless only the device knows how many segments there are.
inline Array counted_results(const Array& out, const Array& count) {
  return count ? with_count(out.reshape({out.size()}), count) : out;
}

}  // namespace clsplice::detail
