// Host memory that a device reaches at the bus's speed.
#pragma once

#include <cstddef>
#include <memory>

#include "clsplice/array.hpp"

namespace clsplice {

namespace detail {
std::shared_ptr<void> pinned_memory(const cl::CommandQueue& queue, const DType& dtype, std::size_t size);
}

/// A shared handle to pinned elements on the host: copies refer to the same memory. Making one is slow, so keep it.
template <Element T>
class HostArray {
 public:
  using value_type = T;

  HostArray() = default;
  /// For transfers on any queue of that one's context. The contents are unspecified. Does not wait for the queue.
  HostArray(const cl::CommandQueue& queue, Size size)
      : memory_(detail::pinned_memory(queue, dtype_of<T>(), size)), size_(size) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return memory_ ? size_ : 0; }
  bool empty() const { return size() == 0; }
  T& operator[](std::size_t index) const { return data()[index]; }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }

 private:
  template <class Values>
  friend detail::HostRange detail::host_range(Values& values);

  const std::shared_ptr<void>& memory() const { return memory_; }

  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace clsplice
