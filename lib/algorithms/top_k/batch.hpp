// A top-k call's segments and arrays, checked against the spec and each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "algorithms/segments/division.hpp"
#include "algorithms/top_k/policy.hpp"
#include "clsplice/top_k.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// What a spec asks of its calls.
struct BatchRules {
  BatchRules(const UserCode& code, const BatchedTopKSpec& spec, DType key_type);

  const UserCode& code;
  DType key_dtype;
  bool with_indices;
  std::optional<Size> segment_size, k, max_segment_size, max_k;
  /// The arguments that every key is sure to read at `[i]`, at `[j]` and at `[segment]`.
  std::vector<std::size_t> by_index, by_position, by_segment;
};

/// A quantity of each segment.
struct Numbers {
  Array array{};            ///< Null for a host value.
  std::int64_t value = 0;   ///< Before any maximum applies.
  std::size_t largest = 0;  ///< After.
};

class Batch {
 public:
  /// @throws ArgumentError.
  Batch(const BatchRules& rules, const Binding& binding, const BatchedTopKCall& settings);

  /// Whether the starts are the running sum of sizes on the device.
  bool needs_starts() const { return stride < 0 && !call.segment_starts && sizes.array && sizes.array.capacity() > 1; }

  bool is_listed() const { return call.segments && !SegmentsView::of(call.segments).is_uniform(); }
  bool is_strided() const { return axis && axis->inner > 1; }
  TopKLayout layout() const {
    return is_listed() ? TopKLayout::listed : is_strided() ? TopKLayout::strided : TopKLayout::batch;
  }
  /// Of the results, and of their counts.
  std::vector<std::size_t> shape() const;
  std::vector<std::size_t> shape_of_counts() const { return axis ? axis->shape_of_lines() : std::vector{segments}; }

  const BatchedTopKCall& call;
  std::optional<Axis> axis;
  Numbers count;
  std::size_t segments;  ///< At most.
  Numbers sizes;
  Numbers ks;
  std::size_t width;               ///< The most results of one segment.
  std::int64_t stride = -1;        ///< -1 if the host does not know it.
  std::size_t extent = INT64_MAX;  ///< The flat indices below this exist.
  Limits key_limits;               ///< And below these.
  Limits segment_limits;           ///< The segments from the least of these on are empty.
  std::size_t longest = 0;         ///< The largest size that the arrays allow.
  std::size_t output_extent = 0;

 private:
  void read_segments(const BatchRules& rules, const Binding& binding);
  void lay_out_keys(const BatchRules& rules, const Binding& binding);
  void check_outputs(const BatchRules& rules, const Binding& binding);
};

}  // namespace clsplice::detail
