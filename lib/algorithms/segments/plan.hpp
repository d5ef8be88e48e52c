// The kernels that read segments and no snippet, in one program that all calls by segments share.
#pragma once

#include "primitives/segments.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

/// Gives CLS_PARAMS what `block/cuts.cl` reads: the segments' arguments, the cuts, and the most shares.
void add_cuts(Recipe& recipe);

class SegmentPlan {
 public:
  struct Spec {
    Devices devices{};
    friend bool operator==(const Spec&, const Spec&) = default;
  };

  SegmentPlan(ContextState& state, const Spec& spec);
  static std::shared_ptr<const SegmentPlan> of(const CommandList& commands);

  /// Those of `block/cuts.cl`, for segments that are not uniform and are cut to `length`. `arguments` are their
  /// `segment_arguments`. `count` is null, or gets their number.
  Array cuts(CommandList& commands, const Extent& length, const KernelArguments& arguments, std::size_t capacity,
             std::size_t shares, std::size_t tile, const Array& count) const;
  /// Their sizes or their starts, in a new array.
  Array table(CommandList& commands, const Segments& segments, bool wants_starts, const DType& dtype) const;
  /// Zeros at least those of the array's `indices` that lie in no segment.
  void clear_gaps(CommandList& commands, const Segments& segments, const Array& array, const Indices& indices) const;

 private:
  Launcher launcher(CommandList& commands, const Extent& length, const KernelArguments& arguments,
                    std::size_t shares = 0) const;

  KernelSet kernels_;
};

}  // namespace clsplice::detail
