// What is measured, and its right answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace bench {

enum class Operation { copy, axpy, sum, scan, scan_in_place, scan_shifted, segmented_scan };

const char* name_of(Operation operation);

/// Elements of four bytes, int or float, by their bits.
using Words = std::vector<std::uint32_t>;

constexpr float axpy_factor = 2;

struct Problem {
  Operation operation;
  bool is_float;
  std::span<const std::uint32_t> x;
  std::span<const std::uint32_t> y;  ///< axpy's other operand, or the keys whose changes start segments.

  std::size_t size() const { return x.size(); }
  std::size_t bytes() const { return x.size_bytes(); }
  std::size_t result_size() const { return operation == Operation::sum ? 1 : size(); }
  /// What the result must hold before each run; empty if it is only written.
  std::span<const std::uint32_t> initial_result() const;
};

/// Random whole numbers so small that float sums are exact in any order, so every result can be checked bit for bit.
class Inputs {
 public:
  explicit Inputs(std::size_t size);

  Problem problem(Operation operation, bool is_float, std::size_t size) const;

 private:
  Words ints_;
  Words floats_;
  Words other_floats_;
  Words keys_;  // One element in a hundred starts a segment.
};

/// By a plain loop on the host.
Words solve(const Problem& problem);

}  // namespace bench
