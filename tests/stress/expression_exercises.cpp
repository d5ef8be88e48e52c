#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

bool fuses(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  constexpr std::size_t width = 3;
  const Ints values = random_values(n + width, seed, -99, 99);
  Ints differences;
  Ints sums(n);
  for (std::size_t i = 0; i < n * width; ++i)
    sums[i / width] += differences.emplace_back(values[i / width] - values[n + i % width]);
  const Array all = to_device(queue, values);
  const Expr expression = all.slice(0, n).reshape({n, 1}) - all.slice(n, n + width);
  return holds(expression, differences) && holds(sum(expression, {.axis = 1}).value, sums);
}

bool compresses(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  Ints values = random_values(n, seed, -99, 99);
  const Array x = to_device(queue, values);
  std::erase_if(values, [](int value) { return value % 3 == 0; });
  return holds(compress({x, x}, x % 3).kept()[1], values) && holds(remove_if(x, x % 3 == 0).kept(), values);
}

}  // namespace

std::vector<Exercise> expression_exercises() { return {{"expressions", fuses}, {"masks", compresses}}; }

}  // namespace clsplice::test
