// One step of k-means for numbers on a line, with no snippet.
#include <clsplice/clsplice.hpp>
#include <iostream>

using namespace clsplice;

int main() try {
  const cl::CommandQueue queue = default_queue();
  const Array points = to_device(queue, std::vector<float>{1, 2, 3, 10, 12});
  const Array centres = linspace<float>(queue, 0, 9, 2);

  const Array nearest = argmin(square(points.reshape({5, 1}) - centres), {.axis = 1}).index;
  const Array totals = bincount(nearest, 2, {.weights = points}).value;
  centres.assign(totals / cast<float>(bincount(nearest, 2).value));

  std::cout << centres << '\n';
  return centres.to_vector<float>() == std::vector<float>{2, 11} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
