#include "problem.hpp"

#include <array>
#include <bit>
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

}  // namespace

const char* name_of(Operation operation) {
  constexpr std::array names{"copy", "axpy", "sum", "scan", "scan_in_place", "scan_shifted", "segmented_scan"};
  return names.at(static_cast<std::size_t>(operation));
}

std::span<const std::uint32_t> Problem::initial_result() const {
  if (operation == Operation::axpy) return y;
  return operation == Operation::scan_in_place ? x : x.first(0);
}

Inputs::Inputs(std::size_t size) : ints_(size), floats_(size), other_floats_(size), keys_(size) {
  std::mt19937_64 random(1);
  std::uint32_t key = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t bits = random();
    const auto difference = [&](int shift) {
      return static_cast<int>(bits >> shift & 7) - static_cast<int>(bits >> (shift + 3) & 7);
    };
    ints_[i] = std::bit_cast<std::uint32_t>(difference(0));
    floats_[i] = std::bit_cast<std::uint32_t>(static_cast<float>(difference(6)));
    other_floats_[i] = std::bit_cast<std::uint32_t>(static_cast<float>(difference(12)));
    keys_[i] = key += (bits >> 32) % 100 == 0 ? 1U : 0U;
  }
}

Problem Inputs::problem(Operation operation, bool is_float, std::size_t size) const {
  return {operation, is_float, std::span(is_float ? floats_ : ints_).first(size),
          std::span(operation == Operation::axpy ? other_floats_ : keys_).first(size)};
}

Words solve(const Problem& problem) { return problem.is_float ? solve_as<float>(problem) : solve_as<int>(problem); }

}  // namespace bench
