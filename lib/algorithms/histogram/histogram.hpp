// The algorithm behind HistogramKernel, bincount and histogram.
#pragma once

#include "algorithms/histogram/edges.hpp"
#include "clsplice/histogram.hpp"
#include "primitives/streams.hpp"

namespace clsplice::detail {

/// With a `sample_dtype`, `bin_expr` gives the bits of a number of that type, and each call has edges.
struct SampledSpec : HistogramSpec {
  DType sample_dtype{};
};

/// What decides the spec of `bincount` or `histogram`.
struct BinningTypes {
  DType x_dtype{};
  DType weights_dtype{};  ///< None for counts.
  DType dtype{};          ///< The call's, which may be left out.

  friend bool operator==(const BinningTypes&, const BinningTypes&) = default;
};

// These throw ArgumentError for types that the function does not take.
SampledSpec bincount_spec(const BinningTypes& types);
SampledSpec histogram_spec(const BinningTypes& types);

class Histogram {
 public:
  Histogram(ContextState& state, const SampledSpec& spec);
  Histogram(ContextState& state, const HistogramSpec& spec) : Histogram(state, SampledSpec{spec}) {}

  /// Returns the array of the result.
  Array append(CommandList& commands, const HistogramCall& call, std::span<const Argument> args,
               const Edges& edges = {}, const Placement& placement = {}) const;
  Binned enqueue(const HistogramCall& call, std::span<const Argument> args, const Placement& placement = {}) const;
  /// Checks a call across ranks, and returns its number of indices.
  std::size_t checked_count(const HistogramCall& call, std::span<const Argument> args) const;
  const UserCode& code() const { return kernels_.code(); }

 private:
  struct Output {
    const Array& array;
    bool accumulates;
  };

  const DType& result_type() const { return code().other_types.front().dtype; }
  bool sums_floats() const { return lane_.kind() == Kind::floating; }
  /// With those of padding.
  std::size_t lanes() const { return code().dtype.size() / lane_.size(); }
  std::size_t words_of_total() const { return ceil_div(lane_.size(), sizeof(cl_uint)) + (sums_floats() ? 2 : 0); }
  const DType& cpu_sum_type(const DeviceFacts& device) const;

  Recipe make_recipe(const Target& target) const;
  std::size_t checked_bins(const Binding& binding, const HistogramCall& call) const;
  void launch_on_cpu(const Launcher& launch, Output out) const;
  void launch_on_gpu(const Launcher& launch, Output out, bool has_edges) const;
  void launch_tables(const Launcher& launch, const std::string& goal, std::size_t words, std::size_t cells,
                     const Array& totals, const Array& scales, std::size_t most_windows) const;

  KernelSet kernels_;
  std::optional<KeyFormat> sample_;
  DType lane_;
  Effects effects_;
  Streams streams_;
  bool loops_;
};

}  // namespace clsplice::detail
