#include "algorithms/segments/lines.hpp"

#include "algorithms/segments/policy.hpp"

namespace clsplice::detail {
namespace {

/// A block's results are at most this part of its elements.
constexpr std::size_t least_rows = 32;

/// `cls_lines`.
struct Lines {
  std::size_t outer, length, inner;
  std::size_t folds = 1;
  std::size_t blocks = 1;

  std::size_t bands(const Policy& policy) const { return outer * blocks * ceil_div(folds * inner, policy.batch); }
  /// The shape of the blocks' results.
  Lines results() const { return {outer, blocks * folds, inner}; }
  std::size_t size() const { return outer * length * inner; }
};

Lines with_blocks(const Launcher& launch, Lines lines, std::size_t rows_of_block = least_rows) {
  const Policy& policy = launch.policy();
  const std::size_t workers = most_groups(policy, launch.program().target) * policy.group_size;
  lines.blocks =
      std::max<std::size_t>(std::min(workers / lines.bands(policy), lines.length / lines.folds / rows_of_block), 1);
  return lines;
}

Lines with_folds(Lines lines) {
  constexpr std::size_t least_width = 64;
  lines.folds = std::max<std::size_t>(std::min(least_width / lines.inner, lines.length / least_rows), 1);
  return lines;
}

template <class... Own>
void launch_lines(const Launcher& launch, std::string_view kernel, const Lines& lines, const Own&... own) {
  const Policy& policy = launch.policy();
  const std::size_t groups = ceil_div(lines.bands(policy), policy.group_size);
  launch(kernel, std::min(groups, 8 * policy.groups_per_unit * launch.device().compute_units), own..., lines.outer,
         lines.length, lines.inner, lines.folds, lines.blocks);
}

/// The elements are the snippets' if `source` is null.
void reduce_level(const Launcher& launch, const Lines& whole, const Array& source, const Array& out) {
  const Lines lines = with_blocks(launch, with_folds(whole));
  const bool is_last = lines.results().length == 1;
  const Array results = is_last ? out : launch.scratch(out.dtype(), lines.results().size());
  launch_lines(launch, "lines", lines, WithOffset{results}, static_cast<bool>(source), source);
  if (!is_last) reduce_level(launch, lines.results(), results, out);
}

void scan_level(const Launcher& launch, const Lines& lines, const Array& source, const DType& dtype) {
  Array totals;
  if (lines.blocks > 1) {
    totals = launch.scratch(dtype, lines.results().size());
    launch_lines(launch, "lines", lines, WithOffset{totals}, static_cast<bool>(source), source);
    scan_level(launch, with_blocks(launch, lines.results()), totals, dtype);
  }
  launch_lines(launch, "scan_lines", lines, totals, static_cast<bool>(source), source);
}

}  // namespace

void map_lines(const Launcher& launch, const Axis& axis) {
  if (launch.size() == 0) return;
  launch_lines(launch, "visit", with_blocks(launch, {axis.outer, axis.length, axis.inner}, launch.policy().items));
}

void reduce_lines(const Launcher& launch, const Axis& axis, const Array& out) {
  if (axis.lines() > 0) reduce_level(launch, {axis.outer, axis.length, axis.inner}, {}, out);
}

void scan_lines(const Launcher& launch, const Axis& axis, const DType& dtype, bool is_serial) {
  if (launch.size() == 0) return;
  const Lines whole{axis.outer, axis.length, axis.inner};
  const Lines divided = with_blocks(launch, whole);
  // Blocks cost a second reading, which two of them would not repay.
  scan_level(launch, is_serial || divided.blocks <= 2 ? whole : divided, {}, dtype);
}

}  // namespace clsplice::detail
