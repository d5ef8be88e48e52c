// CUB's sums by segments, and cuSPARSE's product.
#include <cusparse.h>

#include <cub/device/device_segmented_reduce.cuh>

#include "cuda_memory.hpp"
#include "segments/segments_peers.hpp"

namespace bench {
namespace {

template <class T>
DeviceMemory uploaded(std::span<const T> values) {
  return {{reinterpret_cast<const std::uint32_t*>(values.data()), values.size()}, 0};
}

void require_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

struct SegmentedArrays {
  explicit SegmentedArrays(const Segmented& problem)
      : x(uploaded(problem.x)), starts(uploaded<int>(problem.starts)), out(problem.count() * sizeof(float)) {}

  DeviceMemory x, starts, out;
};

class SparseProduct {
 public:
  SparseProduct(const Segmented& problem, const SegmentedArrays& arrays)
      : columns_(uploaded<int>(problem.columns)), dense_(uploaded(problem.dense)) {
    const auto rows = static_cast<std::int64_t>(problem.count());
    const auto width = static_cast<std::int64_t>(problem.dense.size());
    require_sparse(cusparseCreate(&handle_));
    require_sparse(cusparseCreateCsr(&matrix_, rows, width, static_cast<std::int64_t>(problem.x.size()),
                                     arrays.starts.data<void>(), columns_.data<void>(), arrays.x.data<void>(),
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    require_sparse(cusparseCreateDnVec(&in_, width, dense_.data<void>(), CUDA_R_32F));
    require_sparse(cusparseCreateDnVec(&out_, rows, arrays.out.data<void>(), CUDA_R_32F));
  }
  SparseProduct(const SparseProduct&) = delete;
  SparseProduct& operator=(const SparseProduct&) = delete;
  ~SparseProduct() {
    cusparseDestroyDnVec(out_);
    cusparseDestroyDnVec(in_);
    cusparseDestroySpMat(matrix_);
    cusparseDestroy(handle_);
  }

  void run(void* scratch, std::size_t& bytes) const {
    const float one = 1, zero = 0;
    const auto call = [&](auto function, auto last) {
      require_sparse(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, in_, &zero, out_, CUDA_R_32F,
                              CUSPARSE_SPMV_ALG_DEFAULT, last));
    };
    scratch == nullptr ? call(cusparseSpMV_bufferSize, &bytes) : call(cusparseSpMV, scratch);
  }

 private:
  DeviceMemory columns_, dense_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t matrix_ = nullptr;
  cusparseDnVecDescr_t in_ = nullptr, out_ = nullptr;
};

}  // namespace

std::unique_ptr<Trial> segmented_cub_trial(const Segmented& problem) {
  if (problem.work != Segmented::Work::sum && problem.work != Segmented::Work::product) return nullptr;
  const auto arrays = std::make_shared<SegmentedArrays>(problem);
  const auto product =
      problem.work == Segmented::Work::product ? std::make_shared<SparseProduct>(problem, *arrays) : nullptr;
  const std::size_t count = problem.count();
  const auto run = [=](void* scratch, std::size_t& bytes) {
    const int* starts = arrays->starts.data<int>();
    if (!product) {
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, arrays->x.data<const float>(), arrays->out.data<float>(),
                                             static_cast<int>(count), starts, starts + 1);
    }
    product->run(scratch, bytes);
    return cudaSuccess;
  };
  return std::make_unique<CudaTrial>(run, [=] { return arrays->out.download(count * sizeof(float)); });
}

}  // namespace bench
