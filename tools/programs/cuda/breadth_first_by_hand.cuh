// Breadth-first search by a kernel whose threads work together, as a measure of what that gains. A block takes 256
// vertices of the frontier at a time, so the size stays on the device and 32 levels are a CUDA graph.
#pragma once

#include <thrust/binary_search.h>

#include <cub/block/block_scan.cuh>

#include "cuda/support.cuh"

namespace programs::with_cuda {

__global__ void visit_by_blocks(const int* start, const int* target, const int* frontier, const int* size, int* depth,
                                int* next, int* found) {
  using Scan = cub::BlockScan<int, 256>;
  __shared__ Scan::TempStorage storage;
  __shared__ int sums[256], origins[256];
  for (int base = blockIdx.x * 256; base < *size; base += gridDim.x * 256) {
    const int k = base + threadIdx.x, from = frontier[min(k, *size - 1)], level = depth[from] + 1;
    int sum = 0, edges = 0;
    Scan(storage).InclusiveSum(k < *size ? start[from + 1] - start[from] : 0, sum, edges);
    sums[threadIdx.x] = sum, origins[threadIdx.x] = start[from + 1] - sum;
    __syncthreads();
    for (int edge = threadIdx.x; edge < edges; edge += 256) {
      const int v = target[origins[thrust::upper_bound(thrust::seq, sums, sums + 256, edge) - sums] + edge];
      if (depth[v] < 0 && atomicCAS(depth + v, -1, level) < 0) next[atomicAdd(found, 1)] = v;
    }
    __syncthreads();
  }
}

struct BreadthFirstByHand {
  device_vector<int> start, target;
  int n = start.size() - 1;
  device_vector<int> depth = device_vector<int>(n), frontier = depth, next = depth, sizes = device_vector<int>(33);
  Repeated levels{true};

  void operator()(int source) {
    int units = 0;
    check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
    thrust::fill(no_wait(), depth.begin(), depth.end(), -1);
    thrust::fill_n(no_wait(), depth.begin() + source, 1, 0);
    thrust::fill_n(no_wait(), frontier.begin(), 1, source);
    thrust::fill_n(no_wait(), sizes.begin() + 32, 1, 1);
    do {
      levels([&] {
        thrust::copy_n(no_wait(), sizes.begin() + 32, 1, sizes.begin());
        thrust::fill_n(no_wait(), sizes.begin() + 1, 32, 0);
        for (int k = 0; k < 32; ++k, frontier.swap(next))
          visit_by_blocks<<<8 * units, 256, 0, cudaStreamPerThread>>>(
              raw(start), raw(target), raw(frontier), raw(sizes) + k, raw(depth), raw(next), raw(sizes) + k + 1);
      });
    } while (fetch(raw(sizes) + 32) > 0);
  }
};

}  // namespace programs::with_cuda
