// Host memory that a device can reach directly.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/check.hpp"
#include "runtime/context/queue.hpp"

namespace clsplice::detail {

class Pinned {
 public:
  /// Waits for the queue.
  Pinned(const cl::CommandQueue& queue, std::size_t bytes)
      : queue_(queue),
        size_(std::max<std::size_t>(bytes, 1)),
        buffer_(create(CLSPLICE_NAMED(clCreateBuffer), inspect_queue(queue())->context(),
                       cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, size_, nullptr)),
        memory_(create(CLSPLICE_NAMED(clEnqueueMapBuffer), queue_(), buffer_(), cl_bool{CL_TRUE},
                       cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, std::size_t{0}, size_, cl_uint{0}, nullptr, nullptr)) {
  }
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() { clEnqueueUnmapMemObject(queue_(), buffer_(), memory_, 0, nullptr, nullptr); }

  std::byte* data() const { return static_cast<std::byte*>(memory_); }
  std::size_t size() const { return size_; }

 private:
  cl::CommandQueue queue_;
  std::size_t size_;
  cl::Buffer buffer_;
  void* memory_;
};

}  // namespace clsplice::detail
