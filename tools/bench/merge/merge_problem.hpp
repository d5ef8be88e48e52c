// Work on ordered keys, as each contender gets it.
#pragma once

#include "trial.hpp"

namespace bench {

enum class Ordering {
  sort_keys,     ///< Of `a`.
  sort_records,  ///< `a` has four words for each.
  merge,
  merge_pairs,  ///< A key's value is its index in `a` and `b` together. The result is the keys, then the values.
  search,       ///< For the lower bounds of `b` in `a`.
  set_intersection,
  set_union,
  set_difference,
  set_symmetric_difference,
  join,  ///< The result is the left indices, then the right ones.
};

struct OrderingProblem {
  Ordering work;
  Words a;
  Words b{};
};

struct KeyedRecord {
  std::uint32_t key, first, second, third;
};

// The problem must outlive the trial. Null if the library has no function for it.
std::unique_ptr<Trial> ordering_cub_trial(const OrderingProblem& problem);
std::unique_ptr<Trial> ordering_native_trial(const OrderingProblem& problem);

}  // namespace bench
