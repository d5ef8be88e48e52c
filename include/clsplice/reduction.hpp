// Reduce: one value from a range of indices.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clsplice/argument.hpp"
#include "clsplice/segments.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

namespace detail {
class Reduction;
}

/// What to reduce and how. Compiler messages cite these fields by name.
struct ReductionSpec {
  Snippet arguments{};         ///< If empty, the default `map_expr` gets "const <dtype>* in".
  DType dtype{};               ///< The type of `a`, `b` and the result.
  Snippet map_expr = "in[i]";  ///< The value of index `i`; `n` is the number of indices.
  Snippet reduce_expr{};       ///< Joins `a` and `b`; associative and commutative. With no `neutral` either, a sum.
  Snippet neutral{};           ///< The identity of `reduce_expr`, and the result for an empty range.
  std::vector<cl::Device> devices{};  ///< Where it may run; by default on all of the context's.
  Snippet preamble{};                 ///< Functions, macros and tables for the snippets.
  Options options{};
  Snippet name = "reduction";  ///< Begins the kernels' names in profiles.
  TypeAliases type_aliases{};
};

struct ReductionCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  std::optional<Range> range{};  ///< By default every index of the first array.
  Array out{};                   ///< An element for each result; by default a new array.
  Segments segments{};           ///< In place of a range: a result for each of these.
  std::optional<int> axis{};     ///< The same for the lines along this axis of the first array. Negative from the end.
};

struct Reduced {
  Array value;  ///< One element, or one for each segment, on the device.
  cl::Event event;
};

/// Folds a range into one value. Cheap to copy, safe to share between threads.
class ReductionKernel : public CallForms<ReductionKernel, ReductionCall> {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for a snippet that does not compile.
  ReductionKernel(const cl::Context& context, const ReductionSpec& spec);

  /// Does not wait for the device. @throws ArgumentError if `args` disagrees with the spec; nothing is enqueued.
  Reduced enqueue(const ReductionCall& call, std::span<const Argument> args) const;

 private:
  friend struct detail::Inner;

  std::shared_ptr<const detail::Reduction> impl_;
};

}  // namespace clsplice
