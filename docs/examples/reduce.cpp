// Finds the point nearest to a target, with a struct as the reduction's type.
#include <clsplice/clsplice.hpp>
#include <iostream>

using namespace clsplice;

struct Nearest {
  float distance;
  int index;
};
CLSPLICE_STRUCT(Nearest, distance, index);

int main() try {
  const cl::CommandQueue queue = default_queue();
  // Ties go to the smaller index, which makes the operator commutative.
  const ReductionKernel nearest(
      context_of(queue),
      {.arguments = "const float2* points, float2 target",
       .dtype = "Nearest",
       .map_expr = "{distance(points[i], target), i}",
       .reduce_expr = "a.distance < b.distance || (a.distance == b.distance && a.index < b.index) ? a : b",
       .neutral = "{INFINITY, INT_MAX}"});

  const Array points = to_device(queue, std::vector<cl_float2>{{{0, 0}}, {{3, 4}}, {{9, 9}}});
  const auto found = nearest(points, cl_float2{{4, 4}}).value.item<Nearest>();
  std::cout << "point " << found.index << " at " << found.distance << '\n';
  return found.index == 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
