// What is measured, and its right answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace bench {

enum class Operation {
  copy,
  axpy,
  sum,
  scan,
  scan_in_place,
  scan_shifted,
  segmented_scan,
  copy_if,
  partition,  ///< The result is the kept elements, then the others.
  unique,
  sort,
  sort_pairs,  ///< The result is the keys, then the values.
  sort_wide,   ///< Each key is two words.
  bitonic_sort,
  lists,   ///< Object i appends i % 4 entries, each of that value. The result is the starts, then the entries.
  top_k,   ///< The largest. The result is the keys, then their indices.
  stores,  ///< Zeros. This and the rest read nothing, and take only their size from `x`.
  random_words,
  uniform,
  normal,
  normal_wide,  ///< Doubles.
};

const char* name_of(Operation operation);

constexpr bool is_wide(Operation operation) {
  return operation == Operation::sort_wide || operation == Operation::normal_wide;
}

/// Elements of four bytes, integer or float, by their bits.
using Words = std::vector<std::uint32_t>;

constexpr float axpy_factor = 2;
constexpr std::uint64_t fill_seed = 2026;
/// A selection keeps the unsigned elements below this.
constexpr std::uint32_t select_limit = 1U << 31;

enum class Data {
  small_ints,  ///< This and the next two are so small that float sums are exact in any order.
  small_floats,
  other_small_floats,
  long_runs,   ///< One element in a hundred differs from the one before.
  short_runs,  ///< Every other one does.
  random_bits,
  random_floats,  ///< Uniform between -1 and 1.
  indices,
  rising_floats,
  falling_floats,
  constant,
  skewed,  ///< The number of significant bits is uniform.
};

struct Problem {
  Operation operation;
  bool is_float;
  std::span<const std::uint32_t> x;
  std::span<const std::uint32_t> y;  ///< axpy's other operand, the keys whose changes start segments, or the values.
  std::size_t segments = 0;          ///< Of a top-k.
  std::size_t k = 0;

  std::size_t size() const { return is_wide(operation) ? x.size() / 2 : x.size(); }
  bool fills() const { return operation >= Operation::stores; }
  std::size_t bytes() const { return x.size_bytes(); }
  /// Whether this selects, sorts or builds lists. The rest compute numbers, in a result that exists beforehand.
  bool rearranges() const { return operation >= Operation::copy_if; }
  /// Of one that computes numbers.
  std::size_t result_size() const { return operation == Operation::sum ? 1 : size(); }
  /// What that result must hold before each run; empty if it is only written.
  std::span<const std::uint32_t> initial_result() const;
};

/// Makes seeded data, and keeps it.
class Inputs {
 public:
  /// Valid until a longer one is asked for.
  Problem problem(Operation operation, Data data, std::size_t size);

 private:
  std::span<const std::uint32_t> words(Data data, std::size_t count);

  std::map<Data, Words> made_;
};

/// By plain loops on the host.
Words solve(const Problem& problem);

/// For the fill of another generator: whether its mean and variance are within six standard errors of the right ones.
bool is_plausible(const Problem& problem, const Words& result);

}  // namespace bench
