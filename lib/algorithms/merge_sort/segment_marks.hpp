// Turns segments of any form into the tables of `merge/sort_runs.cl`.
#pragma once

#include "algorithms/elementwise/elementwise.hpp"

namespace clsplice::detail {

struct SegmentMarksSpec {
  std::size_t spacing;  ///< Of the indices that have a span.
  Devices devices{};

  friend bool operator==(const SegmentMarksSpec&, const SegmentMarksSpec&) = default;
};

class SegmentMarks {
 public:
  SegmentMarks(ContextState& state, const SegmentMarksSpec& spec);

  struct Tables {
    Array joins{};
    Array spans{};
  };
  /// The segments are cut to the indices. The tables are the list's own.
  Tables append(CommandList& commands, const Segments& segments, const Indices& indices) const;

 private:
  const FittedProgram& program(const Target& wanted) const;

  std::size_t spacing_;
  Elementwise clear_;  // Unlike the driver's fill, it stops at a count.
  KernelSet kernels_;
};

}  // namespace clsplice::detail
