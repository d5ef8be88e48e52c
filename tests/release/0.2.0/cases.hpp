// FROZEN: see ../README.md. Checks many expressions of one element as a single one, which needs few kernels.
#pragma once

#include <cmath>
#include <numeric>

#include "fixture.hpp"

namespace frozen {

struct Case {
  Expr value;
  double expected;
  const char* text;
  int line;
};

#define CASE(value, expected) \
  Case { value, expected, #value, __LINE__ }

inline void expect_cases(const cl::CommandQueue& queue, const std::vector<Case>& cases) {
  Ints numbers(cases.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  const Array position = to_device(queue, numbers);
  Expr chosen(0.0f);
  for (std::size_t k = 0; k < cases.size(); ++k)
    chosen = where(position == numbers[k], cast<float>(cases[k].value), chosen);
  const Floats found = chosen.to_vector<float>();
  for (std::size_t k = 0; k < cases.size(); ++k) {
    const double error = std::fabs(static_cast<double>(found.at(k)) - cases[k].expected);
    expect(error <= 1e-4 * std::fabs(cases[k].expected), cases[k].text, cases[k].line);
  }
}

}  // namespace frozen
