// A map, a reduction and a scan, chained by nothing but the arrays they share.
#include <clsplice/clsplice.hpp>
#include <iostream>

using namespace clsplice;

int main() try {
  const cl::CommandQueue queue = default_queue();
  const Array x = to_device(queue, std::vector<float>{1, 2, 3});
  const Array y = zeros<float>(queue, 3);

  const ElementwiseKernel axpy(context_of(queue),
                               {.arguments = "float s, const float* x, float* y", .operation = "y[i] += s * x[i]"});
  axpy(2, x, y);

  const auto total = dot(x, y).value.item<float>();
  const std::vector<float> running = cumsum(y).value.to_vector<float>();
  std::cout << "dot " << total << ", last running sum " << running.back() << '\n';
  return total == 28 && running == std::vector<float>{2, 6, 12} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
