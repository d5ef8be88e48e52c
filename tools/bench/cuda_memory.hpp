// What the CUDA peers share.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

#include "trial.hpp"

namespace bench {

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

using DeviceMemory = std::unique_ptr<void, cudaError_t (*)(void*)>;

inline DeviceMemory allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

inline DeviceMemory upload(std::span<const std::uint32_t> words) {
  DeviceMemory memory = allocate(words.size_bytes());
  require(cudaMemcpy(memory.get(), words.data(), words.size_bytes(), cudaMemcpyHostToDevice));
  return memory;
}

inline Words download(const DeviceMemory& memory, std::size_t count) {
  Words words(count);
  require(cudaMemcpy(words.data(), memory.get(), count * sizeof(words[0]), cudaMemcpyDeviceToHost));
  return words;
}

}  // namespace bench
