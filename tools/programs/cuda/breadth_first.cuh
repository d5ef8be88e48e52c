// Breadth-first search. A level scans the frontier's degrees, and each edge searches those sums for its vertex.
#pragma once

#include <thrust/binary_search.h>

#include <cub/device/device_scan.cuh>

#include "cuda/support.cuh"

namespace programs::with_cuda {

__global__ void visit(const int* start, const int* target, const int* frontier, const int* sums, int size, int level,
                      int* depth, int* next, int* found) {
  const int edges = sums[size - 1];
  for (int edge = blockIdx.x * blockDim.x + threadIdx.x; edge < edges; edge += gridDim.x * blockDim.x) {
    const int k = thrust::upper_bound(thrust::seq, sums, sums + size, edge) - sums;
    const int v = target[start[frontier[k] + 1] - (sums[k] - edge)];
    if (depth[v] < 0 && atomicCAS(depth + v, -1, level) < 0) next[atomicAdd(found, 1)] = v;
  }
}

struct BreadthFirst {
  device_vector<int> start, target;
  int n = start.size() - 1;
  device_vector<int> depth = device_vector<int>(n), frontier = depth, next = depth, sums = depth, found = start;
  Scratch scratch;

  /// Leaves in depth each vertex's distance from the source, or -1.
  void operator()(int source) {
    int units = 0;
    check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
    thrust::fill(no_wait(), depth.begin(), depth.end(), -1);
    thrust::fill(no_wait(), found.begin(), found.end(), 0);
    thrust::fill_n(no_wait(), depth.begin() + source, 1, 0);
    thrust::fill_n(no_wait(), frontier.begin(), 1, source);
    // The scan needs the frontier's size on the host.
    for (int level = 1, size = 1; size > 0; size = fetch(raw(found) + level++)) {
      const auto degree = [start = raw(start), frontier = raw(frontier)] __device__(int k) -> int {
        return start[frontier[k] + 1] - start[frontier[k]];
      };
      WITH_SCRATCH(scratch, cub::DeviceScan::InclusiveSum, tabulated(degree), raw(sums), size);
      visit<<<8 * units, 256, 0, cudaStreamPerThread>>>(raw(start), raw(target), raw(frontier), raw(sums), size, level,
                                                        raw(depth), raw(next), raw(found) + level);
      frontier.swap(next);
    }
  }
};

}  // namespace programs::with_cuda
