#include "algorithms/segments/lines.hpp"

#include "algorithms/segments/policy.hpp"

namespace clsplice::detail {
namespace {

/// The elements are the snippets' if `source` is null.
void reduce_level(const Launcher& launch, const Lines& whole, const Array& source, const Array& out) {
  const Lines lines = whole.with_folds().with_blocks(launch);
  const bool is_last = lines.results().length == 1;
  const Array results = is_last ? out : launch.scratch(out.dtype(), lines.results().size());
  lines.launch(launch, "lines", WithOffset{results}, static_cast<bool>(source), source);
  if (!is_last) reduce_level(launch, lines.results(), results, out);
}

void scan_level(const Launcher& launch, const Lines& lines, const Array& source, const DType& dtype) {
  Array totals;
  if (lines.blocks > 1) {
    totals = launch.scratch(dtype, lines.results().size());
    lines.launch(launch, "lines", WithOffset{totals}, static_cast<bool>(source), source);
    scan_level(launch, lines.results().with_blocks(launch), totals, dtype);
  }
  lines.launch(launch, "scan_lines", totals, static_cast<bool>(source), source);
}

}  // namespace

Lines Lines::with_folds(std::size_t least_rows) const {
  constexpr std::size_t least_width = 64;
  return {outer, length, inner, std::max<std::size_t>(std::min(least_width / inner, length / least_rows), 1)};
}

Lines Lines::with_blocks(const Launcher& launch, std::size_t least_rows) const {
  const Policy& policy = launch.policy();
  const std::size_t workers = most_groups(policy, launch.program().target) * policy.group_size;
  return {outer, length, inner, folds,
          std::max<std::size_t>(std::min(workers / bands(policy), length / folds / least_rows), 1)};
}

void map_lines(const Launcher& launch, const Axis& axis) {
  if (launch.size() == 0) return;
  Lines::of(axis).with_blocks(launch, launch.policy().items).launch(launch, "visit");
}

void reduce_lines(const Launcher& launch, const Axis& axis, const Array& out) {
  if (axis.lines() > 0) reduce_level(launch, Lines::of(axis), {}, out);
}

void scan_lines(const Launcher& launch, const Axis& axis, const DType& dtype, bool is_serial) {
  if (launch.size() == 0) return;
  const Lines whole = Lines::of(axis);
  const Lines divided = whole.with_blocks(launch);
  // Blocks cost a second reading, which two of them would not repay.
  scan_level(launch, is_serial || divided.blocks <= 2 ? whole : divided, {}, dtype);
}

}  // namespace clsplice::detail
