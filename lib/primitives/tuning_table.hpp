// The built-in shapes, for each kind of device.
#pragma once

#include <span>

#include "primitives/tuning.hpp"

namespace clsplice::detail {

struct TableRow {
  Tunable kernel;
  std::size_t element_size;
  Policy shape;
};

struct Table {
  std::span<const TableRow> rows;  ///< Each kernel has one for four bytes, which stands in for those that are missing.
  std::size_t accumulators = 0;    ///< Of a reduction of four bytes on a CPU.
  std::size_t digit_bits = 0;      ///< This and the next are the radix sorts'.
  std::size_t portion = 0;
  Policy few_keys;
  Policy bitonic;
  Policy lists;
  Policy complex_lists;
  Policy fill;
  Policy normal_fill;           ///< Of doubles. Each group first loads a table.
  std::array<Policy, 5> top_k;  ///< By TopKMethod.
};

const Table& table_for(const Target& target);

}  // namespace clsplice::detail
