// Solves Poisson's equation on a square by conjugate gradients. All scalars stay on the device, 20 iterations are one
// graph, and the host reads one number after each run of it.
#include <algorithm>
#include <clsplice/clsplice.hpp>
#include <cmath>
#include <iostream>
#include <utility>
#include <vector>

using namespace clsplice;

int main() {
  constexpr int width = 48;
  constexpr int n = width * width;
  const cl::CommandQueue queue = default_queue();
  const cl::Context context = context_of(queue);

  // Sets q = A p, and gives the dot product of p and q.
  const ReductionKernel apply(context, {.arguments = "const float* p, float* q, int w",
                                        .dtype = "float",
                                        .map_expr = R"(p[i] * (q[i] = 4 * p[i]
                                            - (i % w > 0 ? p[i - 1] : 0) - (i % w < w - 1 ? p[i + 1] : 0)
                                            - (i >= w ? p[i - w] : 0) - (i + w < n ? p[i + w] : 0)))",
                                        .reduce_expr = "a + b",
                                        .neutral = "0"});
  // Moves x and the residual r, and gives the new r . r.
  const ReductionKernel advance(context,
                                {.arguments = "float* x, float* r, const float* p, const float* q, float rr, float pq",
                                 .dtype = "float",
                                 .map_expr = "x[i] += ratio(rr, pq) * p[i], r[i] -= ratio(rr, pq) * q[i], r[i] * r[i]",
                                 .reduce_expr = "a + b",
                                 .neutral = "0",
                                 .preamble = "float ratio(float a, float b) { return b > 0 ? a / b : 0; }"});
  const ElementwiseKernel turn(context, {.arguments = "float* p, const float* r, float rr, float next_rr",
                                         .operation = "p[i] = r[i] + (rr > 0 ? next_rr / rr : 0) * p[i]"});

  const Array r = to_device(queue, std::vector<float>(n, 1));  // The right-hand side, since x begins as 0.
  const Array x = zeros<float>(queue, n);
  const Array p = r.copy();
  const Array q = empty<float>(queue, n);
  Array rr = dot(r, r).value;
  Array next_rr = empty<float>(queue, 1);

  const Graph twenty = capture(queue, [&] {
    for (int iteration = 0; iteration < 20; ++iteration) {
      advance({.out = next_rr}, x, r, p, q, rr, apply(p, q, width).value);
      turn(p, r, rr, next_rr);
      std::swap(rr, next_rr);  // An even number of times, so each run begins where the last ended.
    }
  });
  int iterations = 0;
  for (; iterations < 1000 && rr.item<float>() > 1e-6F; iterations += 20) twenty();

  apply(x, q, width);
  float worst = 0;
  for (const float value : q.to_vector<float>()) worst = std::max(worst, std::abs(value - 1));
  std::cout << iterations << " iterations; A x is within " << worst << " of 1\n";
  return iterations < 1000 && worst < 0.01F ? 0 : 1;
}
