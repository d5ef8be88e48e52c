// One key's turn in `lexsort`, which sorts the order stably by each key, from the last to the first.
#pragma once

#include <optional>

#include "algorithms/segmented_sort/segmented_radix.hpp"
#include "primitives/gather.hpp"

namespace clsplice::detail {

struct LexsortSpec {
  DType key_dtype{};
  DType index_dtype = "int";
  bool segmented = false;
  Devices devices{};
  friend bool operator==(const LexsortSpec&, const LexsortSpec&) = default;
};

class LexsortTurn {
 public:
  LexsortTurn(ContextState& state, const LexsortSpec& spec);

  /// `order` is null in the first turn. It and `new_order` are the list's own.
  void append(CommandList& commands, const Extent& extent, const Segments& segments, const Array& keys, bool descending,
              const Array& order, const Array& new_order) const;
  void build_other_variants() const;

 private:
  RadixForm form_;
  Gather gather_;
  std::optional<Radix> whole_;
  std::optional<SegmentedRadix> by_segments_;
};

}  // namespace clsplice::detail
