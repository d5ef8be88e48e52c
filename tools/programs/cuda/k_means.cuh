// Lloyd's k-means of points with 16 dimensions. The first points are the first centres.
// The sums are by atomics, spread over copies: a sort and ReduceByKey, whose bits would repeat, take twice as long.
#pragma once

#include <thrust/for_each.h>

#include "cuda/support.cuh"

namespace programs::with_cuda {

struct alignas(16) Point {
  float x[16];
};

__global__ void label_points(int* __restrict__ label, const Point* __restrict__ point, int n,
                             const Point* __restrict__ centre, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Point own = point[i];
  float least = INFINITY;
  int nearest = 0;
  for (int c = 0; c < k; ++c) {
    const Point other = centre[c];
    float distance = 0;
    for (int d = 0; d < 16; ++d) distance += (own.x[d] - other.x[d]) * (own.x[d] - other.x[d]);
    if (distance < least) least = distance, nearest = c;
  }
  label[i] = nearest;
}

struct KMeans {
  device_vector<Point> point;
  int k;
  int n = point.size(), copies = 64;
  device_vector<Point> centre = device_vector<Point>(k), total = device_vector<Point>(copies * k);
  device_vector<int> label = device_vector<int>(n), size = device_vector<int>(copies * k);

  /// Leaves the result in centre.
  void operator()(int iterations) {
    const auto add = [point = raw(point), label = raw(label), total = raw(total), size = raw(size), k = k,
                      mask = copies - 1] __device__(unsigned at) {
      const int i = at / 16, d = at % 16, cell = (i / 32 & mask) * k + label[i];
      atomicAdd(&total[cell].x[d], point[i].x[d]);
      if (d == 0) atomicAdd(size + cell, 1);
    };
    const auto move = [centre = raw(centre), total = raw(total), size = raw(size), k = k,
                       copies = copies] __device__(int at) {
      float sum = 0;
      int members = 0;
      for (int cell = at / 16; cell < copies * k; cell += k) sum += total[cell].x[at % 16], members += size[cell];
      if (members > 0) centre[at / 16].x[at % 16] = sum / members;
    };
    thrust::copy_n(no_wait(), point.begin(), k, centre.begin());
    for (int iteration = 0; iteration < iterations; ++iteration) {
      label_points<<<(n + 255) / 256, 256, 0, cudaStreamPerThread>>>(raw(label), raw(point), n, raw(centre), k);
      thrust::fill(no_wait(), total.begin(), total.end(), Point{});
      thrust::fill(no_wait(), size.begin(), size.end(), 0);
      thrust::for_each_n(no_wait(), thrust::counting_iterator<unsigned>(0), 16U * n, add);
      thrust::for_each_n(no_wait(), thrust::counting_iterator<int>(0), 16 * k, move);
    }
  }
};

}  // namespace programs::with_cuda
