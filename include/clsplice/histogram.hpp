// Histograms: how many elements, or how much weight, each bin gets. No call waits for the device.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clsplice/expr.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

namespace detail {
class Histogram;
}

struct Binned {
  Array value;  ///< An element for each bin.
  cl::Event event;
};

struct BinningCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Array weights{};          ///< One for each element; by default each counts 1.
  Array out{};              ///< An element for each bin, to hold the result; by default a new array.
  bool accumulate = false;  ///< Adds to what `out` holds.
  DType dtype{};            ///< Of the result; by default that of the weights, or `uint`.
};

// Each function builds its kernels once for each set of types, and throws ArgumentError for a wrong argument.

/// Bin `k` gets the integers that equal `k`. Those outside `[0, bins)` are left out.
Binned bincount(const Expr& ids, Size bins, const BinningCall& call = {});
/// Even bins over `[low, high)`, with the edges of exact arithmetic. Other values and NaNs are left out.
Binned histogram(const Expr& x, Size bins, long double low, long double high, const BinningCall& call = {});
/// Bin `k` is `[edges[k], edges[k + 1])`. The edges ascend, and may be of another type than `x`.
Binned histogram(const Expr& x, const Array& edges, const BinningCall& call = {});

/// Compiler messages cite these fields by name. The snippets may run several times for an index.
struct HistogramSpec {
  Snippet arguments{};
  DType dtype = "uint";               ///< Of the weights and their sums: a number, or a vector of them.
  Snippet bin_expr{};                 ///< The bin of index `i`, as an integer. One outside `[0, bins)` is left out.
  Snippet weight_expr = "1";          ///< What index `i` adds to its bin.
  std::vector<cl::Device> devices{};  ///< Where it may run; by default on all of the context's.
  Snippet preamble{};
  Options options{};
  Snippet name = "histogram";  ///< Begins the kernels' names in profiles.
  TypeAliases type_aliases{};
};

struct HistogramCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Size bins = 0;                 ///< May be left out if there is an `out`.
  Array out{};                   ///< An element for each bin, to hold the result; by default a new array.
  bool accumulate = false;       ///< Adds to what `out` holds.
  std::optional<Range> range{};  ///< With a step of 1. By default every index of the first array.
};

/// Sums weights by bins. Cheap to copy, safe to share between threads.
class HistogramKernel : public CallForms<HistogramKernel, HistogramCall> {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for a snippet that does not compile.
  HistogramKernel(const cl::Context& context, const HistogramSpec& spec);

  /// @throws ArgumentError if `args` disagrees with the spec; nothing is enqueued.
  Binned enqueue(const HistogramCall& call, std::span<const Argument> args) const;

 private:
  friend struct detail::Inner;

  std::shared_ptr<const detail::Histogram> impl_;
};

}  // namespace clsplice
