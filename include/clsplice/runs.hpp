// Runs: the stretches of equal neighbours in an array of keys, which need not be sorted. Each function builds its
// kernel once for each distinct snippets, types and settings, and none waits for the device.
#pragma once

#include <vector>

#include "clsplice/segments.hpp"
#include "clsplice/select.hpp"

namespace clsplice {

struct Runs {
  Array keys;       ///< A counted view of each run's first key.
  Segments groups;  ///< From counted starts, which are one more than the runs.
  cl::Event event;
};

// The snippet and the settings are those of `unique`, and so are the errors.

/// A run goes on while each key `b` equals the key `a` before it.
Runs find_runs(const Array& keys, const Snippet& is_equal_expr, const SelectCall& call = {});
/// Compares with `==`: vectors lane by lane, complex numbers and structs member by member.
Runs find_runs(const Array& keys, const SelectCall& call = {});
/// `find_runs(keys, {})`, in which the braces could be a snippet or settings.
inline Runs find_runs(const Array& keys, detail::EmptyBraces /*settings*/) { return find_runs(keys); }

struct ReduceByKeyCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  std::vector<ExtraArgument> extra_args{};  ///< For all three snippets.
  DType index_dtype = "int";                ///< The type of the results' count.
  Snippet preamble{};
  Options options{};
  Snippet is_equal_expr{};  ///< By default the keys are compared with `==`.
};

struct ReducedByKey {
  Array keys;    ///< A counted view of each run's first key.
  Array values;  ///< With the same count: each run's result.
  cl::Event event;
};

/// Folds the values of each run of keys. `reduce_expr` joins `a` and `b`, which have the values' type. It is
/// associative, and need not be commutative: `a` is always the earlier.
ReducedByKey reduce_by_key(const Array& keys, const Array& values, const Snippet& reduce_expr, const Snippet& neutral,
                           const ReduceByKeyCall& call = {});

}  // namespace clsplice
