// What any program with CUB writes once.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <stdexcept>

namespace programs::with_cuda {

using thrust::device_vector;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

/// Thrust's calls do not wait under this.
inline auto no_wait() { return thrust::cuda::par_nosync.on(cudaStreamPerThread); }

template <class T>
T* raw(device_vector<T>& vector) {
  return thrust::raw_pointer_cast(vector.data());
}

/// The sequence `function(0)`, `function(1)` and so on.
template <class Function>
auto tabulated(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), function);
}

/// Waits for an element, which comes by way of pinned memory.
template <class T>
T fetch(const T* element) {
  static T* const pinned = [] {
    T* memory = nullptr;
    check(cudaMallocHost(&memory, sizeof(T)));
    return memory;
  }();
  check(cudaMemcpyAsync(pinned, element, sizeof(T), cudaMemcpyDeviceToHost, cudaStreamPerThread));
  check(cudaStreamSynchronize(cudaStreamPerThread));
  return *pinned;
}

/// Temporary storage that is kept. CUB is asked for a size only after it has refused the present one.
class Scratch {
 public:
  template <class Call>
  void operator()(Call call) {
    std::size_t bytes = memory_.size();
    if (call(raw(memory_), bytes) == cudaSuccess) return;
    check(call(nullptr, bytes));
    memory_.resize(bytes);
    check(call(raw(memory_), bytes));
  }

 private:
  device_vector<char> memory_ = device_vector<char>(1024);
};

/// `WITH_SCRATCH(scratch, cub::DeviceScan::ExclusiveSum, in, out, n)`
#define WITH_SCRATCH(scratch, function, ...) \
  (scratch)([&](void* memory, std::size_t& bytes) { return function(memory, bytes, __VA_ARGS__, cudaStreamPerThread); })

/// Runs the same calls each time: one by one, or if it `uses_graph`, as a CUDA graph from the second time on.
struct Repeated {
  template <class Calls>
  void operator()(Calls calls) {
    if (graph) return check(cudaGraphLaunch(graph.get(), cudaStreamPerThread));
    calls();
    if (!uses_graph) return;
    cudaGraph_t noted = nullptr;
    cudaGraphExec_t ready = nullptr;
    check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    calls();
    check(cudaStreamEndCapture(cudaStreamPerThread, &noted));
    check(cudaGraphInstantiate(&ready, noted));
    check(cudaGraphDestroy(noted));
    graph.reset(ready, cudaGraphExecDestroy);
  }

  bool uses_graph = false;
  std::shared_ptr<CUgraphExec_st> graph;
};

}  // namespace programs::with_cuda
