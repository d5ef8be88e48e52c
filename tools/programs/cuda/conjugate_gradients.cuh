// Conjugate gradients. An iteration is three calls, whose scalars stay on the device, and the host waits after ten.
#pragma once

#include <thrust/for_each.h>

#include <cub/device/device_reduce.cuh>

#include "cuda/support.cuh"

namespace programs::with_cuda {

struct ConjugateGradients {
  device_vector<int> start, column;
  device_vector<float> entry, b;
  Repeated ten;
  int n = b.size();
  device_vector<float> x = b, r = b, p = b, q = b, scalars = device_vector<float>(3);
  Scratch scratch;

  void iterate(const float* rr, float* next_rr, float* pq) {
    float *x = raw(this->x), *r = raw(this->r), *p = raw(this->p), *q = raw(this->q);
    const auto apply = [=, start = raw(start), column = raw(column), entry = raw(entry)] __device__(int i) -> float {
      float total = 0;
      for (int k = __ldg(start + i), end = __ldg(start + i + 1); k < end; ++k)
        total += __ldg(entry + k) * __ldg(p + __ldg(column + k));
      return __ldg(p + i) * (q[i] = total);
    };
    const auto advance = [=] __device__(int i) -> float {
      const float alpha = __ldg(pq) != 0 ? __ldg(rr) / __ldg(pq) : 0, moved = x[i] + alpha * __ldg(p + i),
                  left = r[i] - alpha * __ldg(q + i);
      x[i] = moved, r[i] = left;
      return left * left;
    };
    WITH_SCRATCH(scratch, cub::DeviceReduce::Sum, tabulated(apply), pq, n);
    WITH_SCRATCH(scratch, cub::DeviceReduce::Sum, tabulated(advance), next_rr, n);
    thrust::transform(no_wait(), r, r + n, p, p, [=] __device__(float r, float p) -> float {
      return r + (__ldg(rr) > 0 ? __ldg(next_rr) / __ldg(rr) : 0) * p;
    });
  }

  /// Leaves the solution in x, and returns the number of iterations.
  int operator()(float tolerance, int most) {
    float* rr = raw(scalars);
    const auto begin = [x = raw(x), r = raw(r), p = raw(p), b = raw(b)] __device__(int i) -> float {
      const float value = b[i];
      x[i] = 0, r[i] = p[i] = value;
      return value * value;
    };
    WITH_SCRATCH(scratch, cub::DeviceReduce::Sum, tabulated(begin), rr, n);
    const float goal = tolerance * tolerance * fetch(rr);
    int iterations = 0;
    for (; iterations < most && fetch(rr) > goal; iterations += 10) {
      ten([&] {
        for (int k = 0; k < 10; ++k) iterate(rr + k % 2, rr + 1 - k % 2, rr + 2);
      });
    }
    return iterations;
  }
};

}  // namespace programs::with_cuda
