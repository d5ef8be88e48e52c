// Sorting. Keys are integers or floats of 8 to 64 bits, in order of value; -0 equals +0, and all NaNs are equal and
// above infinity. Sorted elements keep their bits. Nothing here waits for the device.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "clsplice/expr.hpp"
#include "clsplice/runtime.hpp"
#include "clsplice/segments.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

namespace detail {
class Sort;
}

struct RadixSortSpec {
  Snippet arguments{};     ///< For example "const float* key, const int* id".
  Snippet key_expr{};      ///< The key of index `i`, from the arrays as they were given. Runs once for each index.
  Names sort_arg_names{};  ///< The arrays to return sorted copies of, in this order. They give the length.
  DType key_dtype{};       ///< May be left out if `key_expr` is exactly `name[i]`.
  bool descending = false;
  int bits_at_a_time = 0;     ///< A hint: the widest digit to sort by, or 0 for the best. It never changes a result.
  bool sequential = false;    ///< For debugging: a plain sort by one work-item, with the same result.
  DType index_dtype = "int";  ///< The snippet's `index_type`. A length too large for it is an error.
  std::vector<cl::Device> devices{};  ///< Where it may run; by default on all of the context's.
  Snippet preamble{};                 ///< Functions, macros and tables for the snippet.
  Options options{};
  Snippet name = "sort";  ///< Begins the kernels' names in profiles.
  TypeAliases type_aliases{};
};

struct RadixSortCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  std::optional<Size> key_bits{};  ///< Sort by just this many low bits of an integer key.
  Segments segments{};             ///< Sort within each. Elements in none stay where they are.
  std::optional<int> axis{};       ///< Or within each line along this axis; a negative one counts from the end.
};

struct SortedArrays {
  std::vector<Array> sorted;
  cl::Event event;
};

/// A stable sort of several arrays by one key. Cheap to copy, safe to share between threads.
class RadixSort : public CallForms<RadixSort, RadixSortCall> {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for a snippet that does not compile.
  RadixSort(const cl::Context& context, const RadixSortSpec& spec);

  /// @throws ArgumentError if `args` disagrees with the spec; nothing is enqueued.
  SortedArrays enqueue(const RadixSortCall& call, std::span<const Argument> args) const;

 private:
  friend struct detail::Inner;

  std::shared_ptr<const detail::Sort> impl_;
};

struct SortCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  bool descending = false;
  std::optional<Size> key_bits{};
  DType index_dtype{};        ///< Of `argsort`'s indices; by default `int`, or `long` where that is too small.
  Segments segments{};        ///< Sort within each. Elements in none stay where they are.
  std::optional<int> axis{};  ///< Or within each line along this axis; a negative one counts from the end.
};

struct Sorted {
  Array sorted;
  cl::Event event;
};

struct SortOrder {
  Array indices;
  cl::Event event;
};

/// A stably sorted copy of all elements. It is flat, unless the call has an axis.
Sorted sort(const Array& keys, const SortCall& call = {});
/// Where each element of that copy comes from: its flat index, or with an axis its index along that.
SortOrder argsort(const Array& keys, const SortCall& call = {});

namespace expressions {
Sorted sort(const Expr& keys, const SortCall& call = {});
SortOrder argsort(const Expr& keys, const SortCall& call = {});
}  // namespace expressions

/// One flag for all keys, or one for each.
struct Directions {
  Directions() = default;
  Directions(bool all) : flags{all} {}
  Directions(std::initializer_list<bool> each) : flags(each) {}
  Directions(std::vector<bool> each) : flags(std::move(each)) {}

  std::vector<bool> flags{};
};

struct LexsortCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Directions descending{};
  DType index_dtype{};  ///< By default `int`, or `long` where that is too small.
  Segments segments{};  ///< Sort within each.
};

/// The flat indices in their stable order by the first array, with ties settled by the next, and so on. The arrays have
/// one length, and any types of key.
SortOrder lexsort(const std::vector<Array>& keys, const LexsortCall& call = {});

struct KeyValueCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  DType starts_dtype = "int";  ///< A length too large for it is an error.
};

/// The values of key `k` are `lists[starts[k]]` up to but without `lists[starts[k + 1]]`.
struct Grouped {
  Array starts;
  Array lists;
  cl::Event event;
};

/// Groups values of any type by integer key, stably. Builds its kernels once for each combination of types.
class KeyValueSorter {
 public:
  explicit KeyValueSorter(const cl::Context& context) : context_(context), runtime_(context) {}

  /// Values whose key is not in [0, nkeys) belong to no list: they lie before `starts[0]` or after the last.
  Grouped operator()(const Array& keys, const Array& values, Size nkeys, const KeyValueCall& call = {}) const;

 private:
  cl::Context context_;
  Runtime runtime_;  // Keeps the built kernels.
};

struct BitonicCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Array idx{};  ///< A payload of any type, shaped like the keys, that moves with them.
  Size axis = 0;
};

/// Sorts ascending and in place along one axis, with no scratch memory. Ties need not keep their order.
/// Builds its kernel once for each key type and payload size.
class BitonicSort {
 public:
  explicit BitonicSort(const cl::Context& context) : context_(context), runtime_(context) {}

  /// The result's `sorted` is `keys` itself.
  Sorted operator()(const Array& keys, const BitonicCall& call = {}) const;

 private:
  cl::Context context_;
  Runtime runtime_;  // Keeps the built kernels.
};

}  // namespace clsplice
