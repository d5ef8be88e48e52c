// Work on sorted arrays: merge, search, set operations and join. Arrays count as flat, and both have one type.
//
// Keys order as in `sort`, unless a call has a `less_expr`: whether the key `a` goes before the key `b`, a strict weak
// order on any type. Input that is not in that order gives unspecified results, but no access out of bounds.
// Each function builds its kernels once for each distinct snippet, types and settings. It throws ArgumentError for a
// wrong argument or setting, and BuildError for a snippet that does not compile.
#pragma once

#include <optional>
#include <vector>

#include "clsplice/select.hpp"

namespace clsplice {

struct MergeCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Array a_values{};  ///< Both or neither: one for each key, of any one type.
  Array b_values{};
  Snippet less_expr{};
  std::vector<ExtraArgument> extra_args{};
  Snippet preamble{};
  Options options{};
};

struct Merged {
  Array merged;
  Array values;  ///< Null if the call had none.
  cl::Event event;
};

/// Stable: of equal keys, those of `a` come first. If an input is a counted view, so are the results.
Merged merge(const Array& a, const Array& b, const MergeCall& call = {});

struct SearchCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  bool needles_sorted = false;  ///< A promise that makes the search faster.
  Snippet less_expr{};
  DType index_dtype = "int";  ///< More keys than it can count are an error.
  std::vector<ExtraArgument> extra_args{};
  Snippet preamble{};
  Options options{};
};

struct Searched {
  Array indices;  ///< Shaped, or counted, like the needles.
  cl::Event event;
};

/// For each needle, how many keys are less than it.
Searched lower_bound(const Array& sorted, const Array& needles, const SearchCall& call = {});
/// For each needle, how many keys are not greater than it.
Searched upper_bound(const Array& sorted, const Array& needles, const SearchCall& call = {});

struct SetCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Snippet less_expr{};
  DType index_dtype = "int";  ///< The type of the count. A result that may be too long for it is an error.
  std::vector<ExtraArgument> extra_args{};
  Snippet preamble{};
  Options options{};
};

// Each keeps the elements that its namesake in the standard library does. For a key that is m times in `a` and n times
// in `b`, those are as many as stated. The result's `out` has room for the most that there can be.

Selected set_intersection(const Array& a, const Array& b, const SetCall& call = {});          ///< min(m, n)
Selected set_union(const Array& a, const Array& b, const SetCall& call = {});                 ///< max(m, n)
Selected set_difference(const Array& a, const Array& b, const SetCall& call = {});            ///< max(m - n, 0)
Selected set_symmetric_difference(const Array& a, const Array& b, const SetCall& call = {});  ///< |m - n|

struct JoinCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  std::optional<Size> capacity{};  ///< The most pairs to give. Without it, the call waits to learn how many there are.
  Snippet less_expr{};
  DType index_dtype = "int";  ///< Of the indices and the count. A length or a capacity too large for it is an error.
  std::vector<ExtraArgument> extra_args{};
  Snippet preamble{};
  Options options{};
};

/// With a capacity these are counted views of the first pairs. Their `count()` holds the number of all pairs, or the
/// largest value of its type, so it is above `capacity()` if some were dropped.
struct Joined {
  Array left;   ///< Indices into `a`.
  Array right;  ///< Indices into `b`.
  cl::Event event;
};

/// Every pair of indices whose keys are equal, ordered by the left one and then the right.
Joined inner_join(const Array& a, const Array& b, const JoinCall& call = {});

}  // namespace clsplice
