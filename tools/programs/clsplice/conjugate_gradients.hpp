// Conjugate gradients. An iteration is three calls, whose scalars stay on the device, and ten iterations are a graph.
#pragma once

#include <clsplice/clsplice.hpp>

namespace programs::with_clsplice {
using namespace clsplice;

struct ConjugateGradients {
  Array start, column, entry, b;  // The matrix by rows, and the right-hand side.
  cl::Context context = context_of(b.queue());
  Array x = b.copy(), r = b.copy(), p = b.copy(), q = b.copy(), rr = dot(b, b).value, next_rr = rr.copy();
  // Sets q = A p, and gives p . q.
  ReductionKernel apply{
      context,
      {.arguments = "float* q, const float* p, const int* start, const int* column, const float* entry",
       .dtype = "float",
       .map_expr = "p[i] * (q[i] = product(start[i], start[i + 1], column, entry, p))",
       .preamble =
           R"(float product(int k, int end, global const int* column, global const float* entry, global const float* p) {
        float total = 0;
        for (; k < end; ++k) total += entry[k] * p[column[k]];
        return total;
      })"}};
  // Moves x and the residual r, and gives the new r . r.
  ReductionKernel advance{context,
                          {.arguments = "float* x, float* r, const float* p, const float* q, float rr, float pq",
                           .dtype = "float",
                           .map_expr = "x[i] += ALPHA * p[i], r[i] -= ALPHA * q[i], r[i] * r[i]",
                           .preamble = "#define ALPHA (pq != 0 ? rr / pq : 0)"}};
  Graph ten = capture(b.queue(), [&] {
    for (int k = 0; k < 10; ++k, std::swap(rr, next_rr)) {
      advance({.out = next_rr}, x, r, p, q, rr, apply(q, p, start, column, entry).value);
      p.assign(r + where(rr > 0, next_rr / rr, 0) * p);
    }
  });

  /// Leaves the solution in x, and returns the number of iterations.
  int operator()(float tolerance, int most) const {
    x.assign(0.0F), r.assign(b), p.assign(b);
    const float goal = tolerance * tolerance * dot(b, b, {.out = rr}).value.item<float>();
    int iterations = 0;
    for (; iterations < most && rr.item<float>() > goal; iterations += 10) ten();
    return iterations;
  }
};

}  // namespace programs::with_clsplice
