#include "problem.hpp"

#include <array>
#include <bit>
#include <random>

namespace bench {
namespace {

std::uint32_t next_word(Data data, std::uint64_t bits, std::uint32_t index, std::uint32_t previous) {
  const int small = static_cast<int>(bits & 7) - static_cast<int>(bits >> 3 & 7);
  const auto word = static_cast<std::uint32_t>(bits >> 32);
  switch (data) {
    case Data::small_floats:
    case Data::other_small_floats:
      return std::bit_cast<std::uint32_t>(static_cast<float>(small));
    case Data::long_runs:
      return previous + (word % 100 == 0 ? 1 : 0);
    case Data::short_runs:
      return previous + word % 2;
    case Data::random_floats:
      return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<std::int64_t>(bits)) * 0x1p-63F);
    case Data::low_bits:
      return 0xabc00000 | word >> 12;
    case Data::wide_low_bits:
      return 0xabc00000 | (index % 2 == 0 ? word >> 12 : 0);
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
  constexpr std::array names{
      "copy",         "axpy",           "sum",     "scan",      "scan_in_place", "scan_shifted", "scan_reversed",
      "scan_storing", "segmented_scan", "copy_if", "partition", "unique",        "sort",         "sort_pairs",
      "bitonic_sort", "lists",          "top_k",   "stores",    "random_words",  "uniform",      "normal"};
  return names.at(static_cast<std::size_t>(operation));
}

const char* name_of(Element element) {
  return std::array{"uchar", "uint", "float", "ulong", "double", "uint4"}.at(static_cast<std::size_t>(element));
}

std::size_t size_of(Element element) {
  return std::array<std::size_t, 6>{1, 4, 4, 8, 8, 16}.at(static_cast<std::size_t>(element));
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

Problem Inputs::problem(Operation operation, Element element, Data data, std::size_t size) {
  Problem problem{operation, element, size};
  const Data other = element == Element::f32 ? Data::other_small_floats : Data::other_random_bits;
  const std::size_t y_words = size * size_of(problem.y_element()) / 4;
  problem.x = words(data, size * size_of(problem.x_element()) / 4);
  if (operation == Operation::axpy) problem.y = words(other, y_words);
  if (operation == Operation::segmented_scan) problem.y = words(Data::long_runs, y_words);
  if (operation == Operation::sort_pairs) problem.y = words(element == Element::u32 ? Data::indices : other, y_words);
  return problem;
}

}  // namespace bench
