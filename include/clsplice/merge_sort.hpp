// Sorting elements of any type by a comparison.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "clsplice/argument.hpp"
#include "clsplice/segments.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

namespace detail {
class MergeSorter;
}

struct MergeSortSpec {
  DType dtype{};                      ///< The type of the keys, and so of `a` and `b`.
  Snippet less_expr{};                ///< Whether `a` goes before `b`. Without it, keys order as in `sort`.
  Snippet arguments{};                ///< What else the snippet reads. A call passes these after the keys.
  DType index_dtype = "int";          ///< The snippet's `index_type`. A length too large for it is an error.
  std::vector<cl::Device> devices{};  ///< Where it may run; by default on all of the context's.
  Snippet preamble{};                 ///< Functions, macros and tables for the snippet.
  Options options{};
  Snippet name = "merge_sort";  ///< Begins the kernels' names in profiles.
  TypeAliases type_aliases{};
};

struct MergeSortCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Array values{};       ///< One for each key, of any type.
  Segments segments{};  ///< Each is sorted apart. Elements in none are copied as they are.
};

struct MergeSorted {
  Array sorted;
  Array values;  ///< Null if the call had none.
  cl::Event event;
};

/// Gives a stably sorted, flat copy of its first argument. If the snippet is no strict weak order, that has the same
/// elements in an unspecified order. Cheap to copy, safe to share between threads.
class MergeSort : public CallForms<MergeSort, MergeSortCall> {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for a snippet that does not compile.
  MergeSort(const cl::Context& context, const MergeSortSpec& spec);

  /// Does not wait for the device. @throws ArgumentError if `args` disagrees with the spec; nothing is enqueued.
  MergeSorted enqueue(const MergeSortCall& call, std::span<const Argument> args) const;

 private:
  std::shared_ptr<const detail::MergeSorter> impl_;
};

}  // namespace clsplice
