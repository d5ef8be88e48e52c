// The launches of `block/lines.cl` and `segments/lines_*.cl`, along an axis that is not the last.
#pragma once

#include "primitives/segments.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

/// `cls_lines`.
struct Lines {
  /// A block's results are then at most this part of its elements.
  static constexpr std::size_t usual_rows = 32;

  std::size_t outer, length, inner;
  std::size_t folds = 1;
  std::size_t blocks = 1;

  static Lines of(const Axis& axis) { return {axis.outer, axis.length, axis.inner}; }
  Lines with_folds(std::size_t least_rows = usual_rows) const;
  /// As many as fill the device.
  Lines with_blocks(const Launcher& launch, std::size_t least_rows = usual_rows) const;

  std::size_t bands(const Policy& policy) const { return outer * blocks * ceil_div(folds * inner, policy.batch); }
  /// The shape of the blocks' results.
  Lines results() const { return {outer, blocks * folds, inner}; }
  std::size_t size() const { return outer * length * inner; }

  /// For a kernel whose own parameters end with CLS_LINES_PARAMS.
  template <class... Own>
  void launch(const Launcher& launcher, std::string_view kernel, const Own&... own) const {
    const Policy& policy = launcher.policy();
    const std::size_t most = 8 * policy.groups_per_unit * launcher.device().compute_units;
    launcher(kernel, std::min(ceil_div(bands(policy), policy.group_size), most), own..., outer, length, inner, folds,
             blocks);
  }
};

void map_lines(const Launcher& launch, const Axis& axis);
void reduce_lines(const Launcher& launch, const Axis& axis, const Array& out);
/// With `is_serial`, each line is one block.
void scan_lines(const Launcher& launch, const Axis& axis, const DType& dtype, bool is_serial);

}  // namespace clsplice::detail
