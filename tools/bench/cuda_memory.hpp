// What the CUDA peers share.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

#include "trial.hpp"

namespace bench {

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

/// That many bytes, which begin `skipped` bytes into an allocation.
class DeviceMemory {
 public:
  explicit DeviceMemory(std::size_t bytes, std::size_t skipped = 0) : skipped_(skipped) {
    void* memory = nullptr;
    require(cudaMalloc(&memory, skipped + bytes));
    allocation_.reset(memory);
  }
  DeviceMemory(std::span<const std::uint32_t> words, std::size_t skipped) : DeviceMemory(words.size_bytes(), skipped) {
    require(cudaMemcpy(data<void>(), words.data(), words.size_bytes(), cudaMemcpyHostToDevice));
  }

  template <class T>
  T* data() const {
    return static_cast<T*>(static_cast<void*>(static_cast<char*>(allocation_.get()) + skipped_));
  }

  Words download(std::size_t bytes) const {
    Words words = words_for(bytes);
    require(cudaMemcpy(words.data(), data<void>(), bytes, cudaMemcpyDeviceToHost));
    return words;
  }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> allocation_{nullptr, cudaFree};
  std::size_t skipped_;
};

/// A call in CUB's manner, whose scratch memory is allocated beforehand.
class CudaTrial : public Trial {
 public:
  /// Given no memory, it only sets the bytes that it needs.
  using Run = std::function<cudaError_t(void* scratch, std::size_t& bytes)>;

  CudaTrial(Run run, std::function<Words()> result) : run_(std::move(run)), result_(std::move(result)) {
    require(run_(nullptr, bytes_));
    scratch_ = DeviceMemory(bytes_ + 1);
  }

  double time() override {
    require(cudaDeviceSynchronize());
    return milliseconds_of([&] {
      require(run_(scratch_.data<void>(), bytes_));
      require(cudaDeviceSynchronize());
    });
  }
  Words result() override { return result_(); }

 private:
  Run run_;
  std::function<Words()> result_;
  DeviceMemory scratch_{0};
  std::size_t bytes_ = 0;
};

}  // namespace bench
