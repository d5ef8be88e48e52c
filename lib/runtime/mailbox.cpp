#include "runtime/mailbox.hpp"

#include <cstring>

#include "core/check.hpp"

namespace clsplice::detail {

Mailbox::~Mailbox() {
  if (memory_ != nullptr) clEnqueueUnmapMemObject(queue_(), buffer_(), memory_, 0, nullptr, nullptr);
}

void Mailbox::receive(const Queue& queue, void* destination, std::size_t bytes,
                      const std::function<void(void*)>& read) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || bytes == 0 || bytes > capacity) return read(destination);
  if (memory_ == nullptr) {
    queue_ = make_queue(queue.context, queue.device);
    buffer_ = cl::Buffer(
        create(CLSPLICE_NAMED(clCreateBuffer), queue.context, cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, capacity, nullptr));
    memory_ = create(CLSPLICE_NAMED(clEnqueueMapBuffer), queue_(), buffer_(), cl_bool{CL_TRUE},
                     cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, std::size_t{0}, capacity, cl_uint{0}, nullptr, nullptr);
  }
  read(memory_);
  std::memcpy(destination, memory_, bytes);
}

}  // namespace clsplice::detail
