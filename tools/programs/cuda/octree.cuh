// The octree and its neighbour lists. Each kind of list is counted, scanned and written.
#pragma once

#include <thrust/binary_search.h>
#include <thrust/for_each.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda/support.cuh"

namespace programs::with_cuda {

struct alignas(16) Box {
  int x, y, z, side, begin, end, unused[2];
};

struct Bounds {
  float3 low, high;

  __device__ Bounds operator+(Bounds b) const {
    return {{fminf(low.x, b.low.x), fminf(low.y, b.low.y), fminf(low.z, b.low.z)},
            {fmaxf(high.x, b.high.x), fmaxf(high.y, b.high.y), fmaxf(high.z, b.high.z)}};
  }
};

struct Split {
  const unsigned long* __restrict__ code;
  int n;

  __device__ bool is_split(int i, int bits) const {
    const int first = thrust::lower_bound(thrust::seq, code + max(i - 32, 0), code + i, code[i] >> bits << bits) - code;
    return bits > 0 && first + 32 < n && code[first + 32] >> bits == code[i] >> bits;
  }

  template <class Append>
  __device__ void operator()(int i, Append append) const {
    for (int bits = i == 0 ? 63 : (66 - __clzll(code[i - 1] ^ code[i])) / 3 * 3 - 3;
         bits == 63 || is_split(i, bits + 3); bits -= 3) {
      const int end = thrust::upper_bound(thrust::seq, code + i, code + n, code[i] | ((1UL << bits) - 1)) - code;
      Box box{0, 0, 0, 1 << bits / 3, i, end, {}};
      for (int k = bits / 3; k < 21; ++k) {
        const int digit = code[i] >> 3 * k;
        box.x |= (digit & 1) << k, box.y |= (digit >> 1 & 1) << k, box.z |= (digit >> 2 & 1) << k;
      }
      append(box);
    }
  }
};

struct Touch {
  const Box* __restrict__ box;
  const int* __restrict__ first_box;
  int boxes;

  template <class Append>
  __device__ void operator()(int i, Append append) const {
    const Box own = box[i];
    for (int b = first_box[own.end] == i + 1 ? 0 : boxes; b < boxes;) {
      const Box other = box[b];
      const int after = first_box[other.end];
      const auto meet = [&](int mine, int its) { return its <= mine + own.side & mine <= its + other.side; };
      const bool touches = meet(own.x, other.x) & meet(own.y, other.y) & meet(own.z, other.z);
      if (touches && after == b + 1 && b != i) append(b);
      b = touches ? b + 1 : after;
    }
  }
};

template <class Generate, class Entry>
__global__ void run_generate(Generate generate, int n, int* starts, Entry* entries, bool is_counting) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int at = is_counting || i >= n ? 0 : starts[i];
  if (is_counting && i < n) generate(i, [&](const Entry&) { ++at; });
  if (is_counting && i <= n) starts[i] = at;
  if (!is_counting && i < n) generate(i, [&](const Entry& entry) { entries[at++] = entry; });
}

struct Octree {
  device_vector<float4> point;
  int n = point.size();
  device_vector<Bounds> bounds = device_vector<Bounds>(1);
  device_vector<unsigned long> code = device_vector<unsigned long>(n), sorted = code;
  device_vector<int> ids = device_vector<int>(n), order = ids, first_box, near_starts, near;
  device_vector<Box> box;
  Scratch scratch;

  template <class Generate, class Entry>
  void build(Generate generate, int objects, device_vector<int>& starts, device_vector<Entry>& entries) {
    starts.resize(objects + 1);
    run_generate<<<objects / 128 + 1, 128, 0, cudaStreamPerThread>>>(generate, objects, raw(starts), raw(entries),
                                                                     true);
    WITH_SCRATCH(scratch, cub::DeviceScan::ExclusiveSum, raw(starts), raw(starts), objects + 1);
    entries.resize(fetch(raw(starts) + objects));
    run_generate<<<objects / 128 + 1, 128, 0, cudaStreamPerThread>>>(generate, objects, raw(starts), raw(entries),
                                                                     false);
  }

  /// Leaves the result in order, box, near_starts and near.
  void operator()() {
    const auto alone = [point = raw(point)] __device__(int i) -> Bounds {
      const float4 at = point[i];
      return {{at.x, at.y, at.z}, {at.x, at.y, at.z}};
    };
    const auto locate = [point = raw(point), bounds = raw(bounds), code = raw(code), ids = raw(ids)] __device__(int i) {
      const auto [low, high] = *bounds;
      const float4 at = point[i];
      const int scale = 20 - ilogbf(fmaxf(fmaxf(high.x - low.x, high.y - low.y), fmaxf(high.z - low.z, 1e-30F)));
      const int x = ldexpf(at.x - low.x, scale), y = ldexpf(at.y - low.y, scale), z = ldexpf(at.z - low.z, scale);
      unsigned long bits = 0;
      for (int k = 20; k >= 0; --k) bits = bits << 3 | (z >> k & 1) << 2 | (y >> k & 1) << 1 | (x >> k & 1);
      code[i] = bits, ids[i] = i;
    };
    const Bounds none{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    WITH_SCRATCH(scratch, cub::DeviceReduce::Reduce, tabulated(alone), raw(bounds), n, cuda::std::plus(), none);
    thrust::for_each_n(no_wait(), thrust::counting_iterator<int>(0), n, locate);
    WITH_SCRATCH(scratch, cub::DeviceRadixSort::SortPairs, raw(code), raw(sorted), raw(ids), raw(order), n, 0, 63);
    build(Split{raw(sorted), n}, n, first_box, box);
    build(Touch{raw(box), raw(first_box), int(box.size())}, box.size(), near_starts, near);
  }
};

}  // namespace programs::with_cuda
