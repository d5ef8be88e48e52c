#include "oracle.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <clsplice/rng.hpp>
#include <cmath>
#include <cstring>
#include <future>
#include <thread>
#include <utility>

namespace bench {
namespace {

template <class T>
T load(std::span<const std::uint32_t> words, std::size_t index) {
  T value;
  std::memcpy(&value, &std::as_bytes(words)[index * sizeof value], sizeof value);
  return value;
}

template <class T>
void store(std::span<std::uint32_t> words, std::size_t index, T value) {
  std::memcpy(&std::as_writable_bytes(words)[index * sizeof value], &value, sizeof value);
}

template <class T>
Words computed(const Problem& problem) {
  Words result = words_for(problem.result_size() * sizeof(T));
  T running{};
  for (std::size_t i = 0; i < problem.size; ++i) {
    const T x = load<T>(problem.x, i);
    if (problem.operation == Operation::axpy) {
      running = load<T>(problem.y, i);
      for (int times = 0; times < axpy_factor; ++times) running = static_cast<T>(running + x);
    } else {
      const bool starts_anew =
          problem.operation == Operation::copy ||
          (problem.operation == Operation::segmented_scan && i > 0 && problem.y[i] != problem.y[i - 1]);
      running = starts_anew ? x : static_cast<T>(running + x);
    }
    store(result, problem.operation == Operation::sum ? 0 : i, running);
  }
  return result;
}

template <class T>
Words selected(const Problem& problem) {
  Words result(problem.x.size() + 4);
  std::size_t count = 0;
  const auto append_if = [&](auto is_wanted) {
    for (std::size_t i = 0; i < problem.size; ++i) {
      store(result, count, load<T>(problem.x, i));
      count += is_wanted(i) ? 1U : 0U;
    }
    store(result, count, T{});
  };
  if (problem.operation == Operation::unique) {
    append_if([&](std::size_t i) { return i == 0 || problem.x[i] != problem.x[i - 1]; });
  } else {
    append_if([&](std::size_t i) { return IsKept()(load<T>(problem.x, i)); });
  }
  if (problem.operation == Operation::partition)
    append_if([&](std::size_t i) { return !IsKept()(load<T>(problem.x, i)); });
  result.resize((count * sizeof(T) + 3) / 4);
  std::ranges::fill(std::as_writable_bytes(std::span(result)).subspan(count * sizeof(T)), std::byte{0});
  return result;
}

constexpr std::size_t shares = 16;

/// Calls `visit(share, index)` for all indices, each share's in order on a thread of its own.
template <class Visit>
void in_shares(std::size_t size, Visit visit) {
  std::array<std::future<void>, shares> threads;
  for (std::size_t share = 0; share < shares; ++share) {
    threads.at(share) = std::async(std::launch::async, [=] {
      for (std::size_t i = size * share / shares; i < size * (share + 1) / shares; ++i) visit(share, i);
    });
  }
}

/// Stably, by the top `bits`. A comparison sort would take minutes.
void counting_sort(std::vector<std::uint64_t>& items, std::size_t bits) {
  constexpr std::size_t digit_bits = 11;
  constexpr std::size_t bins = 1 << digit_bits;
  std::vector<std::uint64_t> moved(items.size());
  for (std::size_t shift = 64 - bits; shift < 64; shift += digit_bits) {
    std::vector<std::array<std::size_t, bins>> next(shares);
    const auto next_of = [&](std::size_t share, std::size_t i) -> auto& {
      return next[share][(items[i] >> shift) % bins];
    };
    in_shares(items.size(), [&](std::size_t share, std::size_t i) { ++next_of(share, i); });
    for (std::size_t bin = 0, start = 0; bin < bins; ++bin) {
      for (auto& of_share : next) start += std::exchange(of_share[bin], start);
    }
    in_shares(items.size(), [&](std::size_t share, std::size_t i) { moved[next_of(share, i)++] = items[i]; });
    items.swap(moved);
  }
}

/// An item has the key's bits at its top, in the keys' order. Any room below them has the index.
Words sorted(const Problem& problem) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  const std::size_t key_size = size_of(problem.x_element());
  const std::size_t value_size = problem.y.size_bytes() / problem.size;
  const bool is_float = problem.x_element() == Element::f32;
  std::vector<std::uint64_t> items(problem.size);
  in_shares(problem.size, [&](std::size_t /*share*/, std::size_t i) {
    std::memcpy(&items[i], &std::as_bytes(problem.x)[i * key_size], key_size);
    items[i] <<= 64 - 8 * key_size;
    if (is_float) items[i] ^= items[i] >= sign ? ~0ULL << 32 : sign;
    if (value_size > 0) items[i] |= i;
  });
  counting_sort(items, 8 * key_size);
  Words result(problem.x.size() + problem.y.size());
  const std::span keys = std::as_writable_bytes(std::span(result));
  const std::span values = keys.subspan(problem.bytes());
  in_shares(problem.size, [&](std::size_t /*share*/, std::size_t i) {
    const std::uint64_t key = (items[i] ^ (!is_float ? 0 : items[i] >= sign ? sign : ~0ULL)) >> (64 - 8 * key_size);
    std::memcpy(&keys[i * key_size], &key, key_size);
    if (value_size == 0) return;
    std::memcpy(&values[i * value_size], &std::as_bytes(problem.y)[(items[i] & UINT32_MAX) * value_size], value_size);
  });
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
  const std::size_t length = problem.size / problem.segments;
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
    if (problem.operation == Operation::normal) {
      pair = problem.element == Element::f64 ? std::bit_cast<Pair>(rng.normal()) : std::bit_cast<Pair>(rng.normalf2());
    }
    std::ranges::copy(pair, &result[at]);
  }
  return result;
}

}  // namespace

bool is_plausible(const Problem& problem, const Words& result) {
  if (result.size() != problem.x.size()) return false;
  if (problem.operation == Operation::stores) return result == Words(result.size());
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < problem.size; ++i) {
    double value = problem.operation == Operation::random_words ? result[i] * 0x1p-32 : std::bit_cast<float>(result[i]);
    if (problem.element == Element::f64) value = load<double>(result, i);
    if (problem.operation <= Operation::uniform) value = (value - 0.5) * std::sqrt(12.0);
    sum += value;
    squares += value * value;
  }
  const auto count = static_cast<double>(problem.size);
  return std::abs(sum) < 6 * std::sqrt(count) && std::abs(squares - count) < 6 * std::sqrt(2 * count);
}

Words solve(const Problem& problem) {
  if (problem.fills()) return drawn(problem);
  if (problem.operation == Operation::lists) return lists_of(problem.size);
  if (problem.operation == Operation::top_k) return largest_of(problem);
  if (problem.operation >= Operation::sort) return sorted(problem);
  return with_type(problem.element, [&]<class T>(T /*zero*/) {
    if constexpr (std::is_floating_point_v<T>) {
      return computed<T>(problem);
    } else {
      return problem.rearranges() ? selected<T>(problem) : computed<T>(problem);
    }
  });
}

}  // namespace bench
