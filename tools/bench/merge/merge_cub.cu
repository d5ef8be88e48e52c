// CUB's merge and merge sort, and Thrust's searches and set operations.
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/set_operations.h>

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <numeric>

#include "cuda_memory.hpp"
#include "merge_problem.hpp"

namespace bench {
namespace {

using Key = std::uint32_t;

struct ByKey {
  __device__ bool operator()(const KeyedRecord& a, const KeyedRecord& b) const { return a.key < b.key; }
};

/// Gives Thrust its scratch memory with no call to the driver.
struct Arena {
  using value_type = char;
  char* allocate(std::ptrdiff_t bytes) { return std::exchange(next, next + (bytes + 255) / 256 * 256); }
  void deallocate(char*, std::size_t) {}

  char* next;
};

struct Operands {
  explicit Operands(const OrderingProblem& problem)
      : a_size(problem.a.size()),
        b_size(problem.b.size()),
        out_size(a_size + b_size),
        a(problem.a, 0),
        b(problem.b, 0),
        out(2 * out_size * sizeof(Key)) {
    if (problem.work != Ordering::merge_pairs) return;
    Words indices(out_size);
    std::iota(indices.begin(), indices.end(), 0);
    values = DeviceMemory(indices, 0);
  }

  int a_size, b_size;
  std::size_t out_size;
  DeviceMemory a, b, out, values{0};
};

cudaError_t run_thrust(Ordering work, Operands& on, Arena arena) {
  const auto policy = thrust::cuda::par(arena);
  const Key *a = on.a.data<Key>(), *a_end = a + on.a_size, *b = on.b.data<Key>(), *b_end = b + on.b_size;
  Key* out = on.out.data<Key>();
  const Key* end = work == Ordering::search             ? thrust::lower_bound(policy, a, a_end, b, b_end, out)
                   : work == Ordering::set_intersection ? thrust::set_intersection(policy, a, a_end, b, b_end, out)
                   : work == Ordering::set_union        ? thrust::set_union(policy, a, a_end, b, b_end, out)
                   : work == Ordering::set_difference
                       ? thrust::set_difference(policy, a, a_end, b, b_end, out)
                       : thrust::set_symmetric_difference(policy, a, a_end, b, b_end, out);
  on.out_size = end - out;
  return cudaSuccess;
}

cudaError_t run_ordering(Ordering work, Operands& on, void* scratch, std::size_t& bytes) {
  const Key *a = on.a.data<Key>(), *b = on.b.data<Key>(), *values = on.values.data<Key>();
  Key* out = on.out.data<Key>();
  switch (work) {
    case Ordering::sort_keys:
      return cub::DeviceMergeSort::StableSortKeysCopy(scratch, bytes, a, out, on.a_size, cuda::std::less<Key>());
    case Ordering::sort_records:
      return cub::DeviceMergeSort::StableSortKeysCopy(scratch, bytes, on.a.data<KeyedRecord>(),
                                                      on.out.data<KeyedRecord>(), on.a_size / 4, ByKey());
    case Ordering::merge:
      return cub::DeviceMerge::MergeKeys(scratch, bytes, a, on.a_size, b, on.b_size, out);
    case Ordering::merge_pairs:
      on.out_size = 2 * std::size_t(on.a_size + on.b_size);
      return cub::DeviceMerge::MergePairs(scratch, bytes, a, values, on.a_size, b, values + on.a_size, on.b_size, out,
                                          out + on.out_size / 2);
    default:
      if (scratch != nullptr) return run_thrust(work, on, {static_cast<char*>(scratch)});
      bytes = (std::size_t{1} << 20) + on.out_size;
      return cudaSuccess;
  }
}

}  // namespace

std::unique_ptr<Trial> ordering_cub_trial(const OrderingProblem& problem) {
  if (problem.work == Ordering::join) return {};
  const auto on = std::make_shared<Operands>(problem);
  return std::make_unique<CudaTrial>(
      [on, work = problem.work](void* scratch, std::size_t& bytes) { return run_ordering(work, *on, scratch, bytes); },
      [on] { return on->out.download(on->out_size * sizeof(Key)); });
}

}  // namespace bench
