// CUB, with its scratch memory allocated beforehand.
#include <algorithm>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>

#include "cuda_memory.hpp"

namespace bench {
namespace {

struct IsKept {
  __device__ bool operator()(std::uint32_t x) const { return x < select_limit; }
};

struct Axpy {
  template <class T>
  __device__ T operator()(T x, T y) const {
    return static_cast<T>(axpy_factor) * x + y;
  }
};

template <class T>
class CubTrial : public Trial {
 public:
  explicit CubTrial(const Problem& problem)
      : problem_(problem),
        x_(upload(problem.x)),
        y_(upload(problem.y)),
        result_(allocate(problem.bytes() + problem.y.size_bytes())) {
    require(run());  // Without scratch memory, this only asks for its size.
    scratch_ = allocate(scratch_bytes_ + 1);
  }

  double time() override {
    if (!problem_.initial_result().empty()) {
      const DeviceMemory& initial = problem_.operation == Operation::axpy ? y_ : x_;
      require(cudaMemcpy(result_.get(), initial.get(), problem_.bytes(), cudaMemcpyDeviceToDevice));
    }
    require(cudaDeviceSynchronize());
    return milliseconds_of([&] {
      require(run());
      require(cudaDeviceSynchronize());
    });
  }

  Words result() override {
    const Operation operation = problem_.operation;
    if (!problem_.rearranges()) return download(result_, problem_.result_size());
    if (operation >= Operation::sort) return download(result_, problem_.x.size() + problem_.y.size());
    const std::uint32_t kept = download(count_, 1).front();
    Words words = download(result_, operation == Operation::partition ? problem_.size() : kept);
    std::reverse(words.begin() + kept, words.end());  // CUB writes the rejected elements from the back.
    return words;
  }

 private:
  template <class Key>
  cudaError_t sort_keys(int n) {
    return cub::DeviceRadixSort::SortKeys(scratch_.get(), scratch_bytes_, static_cast<const Key*>(x_.get()),
                                          static_cast<Key*>(result_.get()), n);
  }

  cudaError_t rearrange() {
    const auto* x = static_cast<const std::uint32_t*>(x_.get());
    auto* out = static_cast<std::uint32_t*>(result_.get());
    auto* count = static_cast<int*>(count_.get());
    const int n = static_cast<int>(problem_.size());
    switch (problem_.operation) {
      case Operation::copy_if:
        return cub::DeviceSelect::If(scratch_.get(), scratch_bytes_, x, out, count, n, IsKept{});
      case Operation::partition:
        return cub::DevicePartition::If(scratch_.get(), scratch_bytes_, x, out, count, n, IsKept{});
      case Operation::unique:
        return cub::DeviceSelect::Unique(scratch_.get(), scratch_bytes_, x, out, count, n);
      case Operation::sort_pairs:
        return cub::DeviceRadixSort::SortPairs(scratch_.get(), scratch_bytes_, x, out,
                                               static_cast<const std::uint32_t*>(y_.get()), out + n, n);
      case Operation::sort_wide:
        return sort_keys<std::uint64_t>(n);
      default:
        return problem_.is_float ? sort_keys<float>(n) : sort_keys<std::uint32_t>(n);
    }
  }

  cudaError_t run() {
    if (problem_.rearranges()) return rearrange();
    T* x = static_cast<T*>(x_.get());
    T* out = static_cast<T*>(result_.get());
    const int n = static_cast<int>(problem_.size());
    switch (problem_.operation) {
      case Operation::copy:
        return cudaMemcpyAsync(out, x, problem_.bytes(), cudaMemcpyDeviceToDevice);
      case Operation::axpy:
        return cub::DeviceTransform::Transform(cuda::std::make_tuple(x, out), out, n, Axpy{});
      case Operation::sum:
        return cub::DeviceReduce::Sum(scratch_.get(), scratch_bytes_, x, out, n);
      case Operation::scan_in_place:
        return cub::DeviceScan::InclusiveSum(scratch_.get(), scratch_bytes_, out, out, n);
      case Operation::segmented_scan:
        return cub::DeviceScan::InclusiveSumByKey(scratch_.get(), scratch_bytes_, static_cast<int*>(y_.get()), x, out,
                                                  n);
      default:
        return cub::DeviceScan::InclusiveSum(scratch_.get(), scratch_bytes_, x, out, n);
    }
  }

  Problem problem_;
  DeviceMemory x_;
  DeviceMemory y_;
  DeviceMemory result_;
  DeviceMemory count_ = allocate(sizeof(int));
  DeviceMemory scratch_{nullptr, cudaFree};
  std::size_t scratch_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Trial> cub_trial(const Problem& problem) {
  return problem.operation >= Operation::lists ? nullptr : make_trial<CubTrial>(problem);
}

std::string cub_device_name() {
  cudaDeviceProp properties{};
  return cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : "";
}

}  // namespace bench
