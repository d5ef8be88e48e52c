// Map: a statement for every index.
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
class Elementwise;
}

/// What to run. Compiler messages cite these fields by name.
struct ElementwiseSpec {
  Snippet arguments{};                ///< For example "float s, const float* x, float* y".
  Snippet operation{};                ///< Statements that see the index `i` and the count `n`.
  std::vector<cl::Device> devices{};  ///< Where it may run; by default on all of the context's.
  Snippet preamble{};                 ///< Functions, macros and tables for the snippets.
  Options options{};
  Snippet name = "elementwise";  ///< Begins the kernel's name in profiles.
  TypeAliases type_aliases{};
};

struct ElementwiseCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  std::optional<Range> range{};  ///< By default every index of the first array.
  Segments segments{};           ///< In place of a range: every index of each of these.
  std::optional<int> axis{};     ///< The same for the lines along this axis of the first array. Negative from the end.
};

/// Runs a statement once for each index, in no fixed order. Cheap to copy, safe to share between threads.
class ElementwiseKernel : public CallForms<ElementwiseKernel, ElementwiseCall> {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for a snippet that does not compile.
  ElementwiseKernel(const cl::Context& context, const ElementwiseSpec& spec);

  /// Does not wait for the device. @throws ArgumentError if `args` disagrees with the spec; nothing is enqueued.
  cl::Event enqueue(const ElementwiseCall& call, std::span<const Argument> args) const;

 private:
  friend struct detail::Inner;

  std::shared_ptr<const detail::Elementwise> impl_;
};

}  // namespace clsplice
