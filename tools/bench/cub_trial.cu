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

BENCH_EVERYWHERE Quad operator*(Quad a, Quad b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }

struct Axpy {
  template <class T>
  __device__ T operator()(T x, T y) const {
    if constexpr (std::is_same_v<T, Quad>) {
      return Quad{axpy_factor, axpy_factor, axpy_factor, axpy_factor} * x + y;
    } else {
      return static_cast<T>(axpy_factor * x + y);
    }
  }
};

template <class T>
class CubTrial : public Trial {
 public:
  /// As on our side, a rearranged result starts at the start of its memory.
  explicit CubTrial(const Problem& problem)
      : problem_(problem),
        n_(static_cast<int>(problem.size)),
        x_(problem.x, problem.offset * size_of(problem.x_element())),
        y_(problem.y, problem.offset * size_of(problem.y_element())),
        result_(problem.bytes() + problem.y.size_bytes(), problem.rearranges() ? 0 : problem.offset * sizeof(T)) {
    require(run(nullptr));  // This only asks for the size.
    scratch_ = DeviceMemory(scratch_bytes_ + 1);
  }

  double time() override {
    if (!problem_.initial_result().empty()) {
      const DeviceMemory& initial = problem_.operation == Operation::axpy ? y_ : x_;
      require(cudaMemcpy(result_.data<T>(), initial.data<T>(), problem_.bytes(), cudaMemcpyDeviceToDevice));
    }
    require(cudaDeviceSynchronize());
    return milliseconds_of([&] {
      require(run(scratch_.data<void>()));
      require(cudaDeviceSynchronize());
    });
  }

  Words result() override {
    const Operation operation = problem_.operation;
    if (!problem_.rearranges()) return result_.download(problem_.result_size() * sizeof(T));
    if (operation >= Operation::sort) return result_.download(problem_.bytes() + problem_.y.size_bytes());
    const std::uint32_t kept = count_.download(sizeof(int)).front();
    if (operation != Operation::partition) return result_.download(kept * sizeof(T));
    Words words = result_.download(problem_.bytes());
    std::reverse(words.begin() + kept, words.end());  // CUB writes the rejected elements from the back.
    return words;
  }

 private:
  /// Only what some row needs is compiled, since each takes seconds.
  cudaError_t rearrange(void* scratch) {
    const Operation operation = problem_.operation;
    const T* x = x_.data<T>();
    T* out = result_.data<T>();
    int* count = count_.data<int>();
    if constexpr (std::is_same_v<T, std::uint32_t>) {
      if (operation == Operation::partition)
        return cub::DevicePartition::If(scratch, scratch_bytes_, x, out, count, n_, IsKept{});
      if (operation == Operation::unique) return cub::DeviceSelect::Unique(scratch, scratch_bytes_, x, out, count, n_);
    }
    if constexpr (!std::is_floating_point_v<T>) {
      if (operation == Operation::copy_if)
        return cub::DeviceSelect::If(scratch, scratch_bytes_, x, out, count, n_, IsKept{});
      if (operation == Operation::sort_pairs) {
        auto* keys = result_.data<std::uint32_t>();
        return cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes_, x_.data<const std::uint32_t>(), keys,
                                               y_.data<const T>(), reinterpret_cast<T*>(keys + n_), n_);
      }
    }
    if constexpr (std::is_arithmetic_v<T>) {
      return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes_, x, out, n_);
    } else {
      return cudaErrorNotSupported;
    }
  }

  cudaError_t run(void* scratch) {
    if (problem_.rearranges()) return rearrange(scratch);
    T* x = x_.data<T>();
    T* out = result_.data<T>();
    switch (problem_.operation) {
      case Operation::copy:
        return cudaMemcpyAsync(out, x, problem_.bytes(), cudaMemcpyDeviceToDevice);
      case Operation::axpy:
        return cub::DeviceTransform::Transform(cuda::std::make_tuple(x, out), out, n_, Axpy{});
      case Operation::sum:
        return cub::DeviceReduce::Sum(scratch, scratch_bytes_, x, out, n_);
      case Operation::scan_in_place:
        return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes_, out, out, n_);
      case Operation::segmented_scan:
        return cub::DeviceScan::InclusiveSumByKey(scratch, scratch_bytes_, y_.data<int>(), x, out, n_);
      default:
        return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes_, x, out, n_);
    }
  }

  Problem problem_;
  int n_;
  DeviceMemory x_;
  DeviceMemory y_;
  DeviceMemory result_;
  DeviceMemory count_{sizeof(int)};
  DeviceMemory scratch_{0};
  std::size_t scratch_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Trial> cub_trial(const Problem& problem) {
  if (problem.operation >= Operation::lists) return nullptr;
  return with_type(problem.element, [&](auto zero) -> std::unique_ptr<Trial> {
    return std::make_unique<CubTrial<decltype(zero)>>(problem);
  });
}

std::string cub_device_name() {
  cudaDeviceProp properties{};
  return cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : "";
}

}  // namespace bench
