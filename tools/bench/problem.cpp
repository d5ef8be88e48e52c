#include "problem.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <clsplice/rng.hpp>
#include <cmath>
#include <numeric>
#include <random>

namespace bench {
namespace {

template <class T>
Words solve_as(const Problem& problem) {
  Words result(problem.result_size());
  T running = 0;
  for (std::size_t i = 0; i < problem.size(); ++i) {
    const T x = std::bit_cast<T>(problem.x[i]);
    if (problem.operation == Operation::axpy) {
      running = static_cast<T>(axpy_factor) * x + std::bit_cast<T>(problem.y[i]);
    } else {
      const bool starts_anew =
          problem.operation == Operation::copy ||
          (problem.operation == Operation::segmented_scan && i > 0 && problem.y[i] != problem.y[i - 1]);
      running = starts_anew ? x : running + x;
    }
    result[problem.operation == Operation::sum ? 0 : i] = std::bit_cast<std::uint32_t>(running);
  }
  return result;
}

Words selected(const Problem& problem) {
  Words result;
  result.reserve(problem.size());
  if (problem.operation == Operation::unique) {
    std::ranges::unique_copy(problem.x, std::back_inserter(result));
    return result;
  }
  std::ranges::copy_if(problem.x, std::back_inserter(result), [](std::uint32_t x) { return x < select_limit; });
  if (problem.operation == Operation::partition) {
    std::ranges::copy_if(problem.x, std::back_inserter(result), [](std::uint32_t x) { return x >= select_limit; });
  }
  return result;
}

/// Stably, by the bits from `first_bit` up. A comparison sort would take minutes.
void counting_sort(std::vector<std::uint64_t>& items, int first_bit) {
  constexpr int digit_bits = 11;
  constexpr std::size_t bins = 1 << digit_bits;
  std::vector<std::uint64_t> moved(items.size());
  for (int shift = first_bit; shift < 64; shift += digit_bits) {
    std::vector<std::size_t> next(bins + 1);
    for (const std::uint64_t item : items) ++next[(item >> shift) % bins + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const std::uint64_t item : items) moved[next[(item >> shift) % bins]++] = item;
    items.swap(moved);
  }
}

Words sorted(const Problem& problem) {
  constexpr std::uint32_t sign = 1U << 31;
  const bool is_wide = problem.operation == Operation::sort_wide;
  const bool has_values = problem.operation == Operation::sort_pairs;
  const std::size_t size = problem.size();
  std::vector<std::uint64_t> items(size);
  for (std::size_t i = 0; i < size; ++i) {
    std::uint32_t high = problem.x[is_wide ? 2 * i + 1 : i];
    if (problem.is_float) high ^= high >= sign ? ~0U : sign;
    items[i] = std::uint64_t{high} << 32 | (is_wide ? problem.x[2 * i] : has_values ? problem.y[i] : 0);
  }
  counting_sort(items, is_wide ? 0 : 32);
  Words result(is_wide || has_values ? 2 * size : size);
  for (std::size_t i = 0; i < size; ++i) {
    auto high = static_cast<std::uint32_t>(items[i] >> 32);
    if (problem.is_float) high ^= high >= sign ? sign : ~0U;
    result[is_wide ? 2 * i + 1 : i] = high;
    if (is_wide || has_values) result[is_wide ? 2 * i : size + i] = static_cast<std::uint32_t>(items[i]);
  }
  return result;
}

Words lists_of(std::size_t objects) {
  Words result(objects + 1);
  for (std::uint32_t i = 0; i < objects; ++i) {
    result.insert(result.end(), i % 4, i % 4);
    result[i + 1] = result[i] + i % 4;
  }
  return result;
}

Words largest_of(const Problem& problem) {
  const std::size_t length = problem.size() / problem.segments;
  const std::size_t results = problem.segments * problem.k;
  Words result(2 * results);
  std::vector<std::pair<float, std::uint32_t>> negated(length);
  for (std::size_t segment = 0; segment < problem.segments; ++segment) {
    for (std::uint32_t j = 0; j < length; ++j) negated[j] = {-std::bit_cast<float>(problem.x[segment * length + j]), j};
    const auto last = negated.begin() + static_cast<std::ptrdiff_t>(problem.k) - 1;
    std::nth_element(negated.begin(), last, negated.end());
    std::sort(negated.begin(), last);
    for (std::size_t rank = 0; rank < problem.k; ++rank) {
      result[segment * problem.k + rank] = std::bit_cast<std::uint32_t>(-negated[rank].first);
      result[results + segment * problem.k + rank] = negated[rank].second;
    }
  }
  return result;
}

Words drawn(const Problem& problem) {
  using Pair = std::array<std::uint32_t, 2>;
  Words result(problem.x.size());
  clsplice::Rng rng(fill_seed);
  for (std::size_t at = 0; at < result.size() && problem.operation != Operation::stores; at += 2) {
    Pair pair{};
    if (problem.operation == Operation::random_words) pair = {rng.urand(), rng.urand()};
    if (problem.operation == Operation::uniform) pair = std::bit_cast<Pair>(std::array{rng.frand(), rng.frand()});
    if (problem.operation == Operation::normal) pair = std::bit_cast<Pair>(rng.normalf2());
    if (problem.operation == Operation::normal_wide) pair = std::bit_cast<Pair>(rng.normal());
    std::ranges::copy(pair, &result[at]);
  }
  return result;
}

std::uint32_t next_word(Data data, std::uint64_t bits, std::uint32_t index, std::uint32_t previous) {
  const int small = static_cast<int>(bits & 7) - static_cast<int>(bits >> 3 & 7);
  const auto word = static_cast<std::uint32_t>(bits >> 32);
  switch (data) {
    case Data::small_ints:
      return std::bit_cast<std::uint32_t>(small);
    case Data::small_floats:
    case Data::other_small_floats:
      return std::bit_cast<std::uint32_t>(static_cast<float>(small));
    case Data::long_runs:
      return previous + (word % 100 == 0 ? 1 : 0);
    case Data::short_runs:
      return previous + word % 2;
    case Data::random_floats:
      return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<std::int64_t>(bits)) * 0x1p-63F);
    case Data::indices:
      return index;
    case Data::rising_floats:
      return std::bit_cast<std::uint32_t>(1.0F) + index;
    case Data::falling_floats:
      return std::bit_cast<std::uint32_t>(1e30F) - index / 2;
    case Data::constant:
      return 12345;
    case Data::skewed:
      return word >> bits % 32;
    default:
      return word;
  }
}

}  // namespace

const char* name_of(Operation operation) {
  constexpr std::array names{"copy",           "axpy",         "sum",        "scan",   "scan_in_place", "scan_shifted",
                             "segmented_scan", "copy_if",      "partition",  "unique", "sort",          "sort_pairs",
                             "sort_wide",      "bitonic_sort", "lists",      "top_k",  "stores",        "random_words",
                             "uniform",        "normal",       "normal_wide"};
  return names.at(static_cast<std::size_t>(operation));
}

std::span<const std::uint32_t> Problem::initial_result() const {
  if (operation == Operation::axpy) return y;
  return operation == Operation::scan_in_place ? x : x.first(0);
}

std::span<const std::uint32_t> Inputs::words(Data data, std::size_t count) {
  Words& made = made_[data];
  if (made.size() < count) {
    std::mt19937_64 random(static_cast<unsigned>(data));
    made.resize(count);
    for (std::uint32_t i = 0, previous = 0; i < count; ++i) previous = made[i] = next_word(data, random(), i, previous);
  }
  return std::span(made).first(count);
}

Problem Inputs::problem(Operation operation, Data data, std::size_t size) {
  Problem problem{operation,
                  data == Data::small_floats || data == Data::random_floats || operation == Operation::top_k,
                  words(data, is_wide(operation) ? 2 * size : size),
                  {}};
  if (operation == Operation::axpy) problem.y = words(Data::other_small_floats, size);
  if (operation == Operation::segmented_scan) problem.y = words(Data::long_runs, size);
  if (operation == Operation::sort_pairs) problem.y = words(Data::indices, size);
  return problem;
}

bool is_plausible(const Problem& problem, const Words& result) {
  if (result.size() != problem.x.size()) return false;
  if (problem.operation == Operation::stores) return result == Words(result.size());
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < problem.size(); ++i) {
    double value = problem.operation == Operation::random_words ? result[i] * 0x1p-32 : std::bit_cast<float>(result[i]);
    if (is_wide(problem.operation)) value = std::bit_cast<double>(std::array{result[2 * i], result[2 * i + 1]});
    if (problem.operation <= Operation::uniform) value = (value - 0.5) * std::sqrt(12.0);
    sum += value;
    squares += value * value;
  }
  const auto count = static_cast<double>(problem.size());
  return std::abs(sum) < 6 * std::sqrt(count) && std::abs(squares - count) < 6 * std::sqrt(2 * count);
}

Words solve(const Problem& problem) {
  if (problem.fills()) return drawn(problem);
  if (problem.operation == Operation::lists) return lists_of(problem.size());
  if (problem.operation == Operation::top_k) return largest_of(problem);
  if (problem.operation >= Operation::sort) return sorted(problem);
  if (problem.rearranges()) return selected(problem);
  return problem.is_float ? solve_as<float>(problem) : solve_as<int>(problem);
}

}  // namespace bench
