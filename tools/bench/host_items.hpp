// A rearranging problem as one host vector, for the native peers.
#pragma once

#include "trial.hpp"

namespace bench {

/// A pair is one 64-bit item with the key above the value. The values ascend, so any sort of these is stable.
template <class T>
std::vector<T> host_items(const Problem& problem) {
  if (problem.operation != Operation::sort_pairs) return reinterpreted<T>(problem.x.data(), problem.x.size());
  Words packed;
  for (std::size_t i = 0; i < problem.size; ++i) packed.insert(packed.end(), {problem.y[i], problem.x[i]});
  return reinterpreted<T>(packed.data(), packed.size());
}

template <class T>
Words host_result(Operation operation, std::span<const T> items) {
  Words words = reinterpreted<std::uint32_t>(items.data(), items.size());
  if (operation != Operation::sort_pairs) return words;
  Words unpacked(words.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    unpacked[i] = words[2 * i + 1];
    unpacked[items.size() + i] = words[2 * i];
  }
  return unpacked;
}

/// A `Typed` of the problem's items; null if they are of another kind.
template <template <class> class Typed>
std::unique_ptr<Trial> make_host_trial(const Problem& problem) {
  if (!problem.is_plain() && !(problem.operation == Operation::sort && problem.element == Element::u64)) return nullptr;
  if (problem.operation == Operation::sort_pairs || problem.element == Element::u64) {
    return std::make_unique<Typed<std::uint64_t>>(problem);
  }
  return make_trial<Typed>(problem);
}

}  // namespace bench
