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

}  // namespace bench
