#include "runtime/memory/storage.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

template <class T>
T buffer_info(cl_mem buffer, cl_mem_info what) {
  return query<T>(CLSPLICE_NAMED(clGetMemObjectInfo), buffer, what);
}

}  // namespace

Storage::~Storage() {
  if (is_exposed_) {
    if (allocation_.capacity != 0) state_->pool.write_off(allocation_);
    state_->order->user_buffers.retire(allocation_.buffer(), std::move(allocation_.history));
  } else if (list_ == nullptr) {
    state_->pool.give_back(std::move(allocation_));
  }
}

void Storage::expose() {
  if (is_exposed_) return;
  state_->order->user_buffers.add(allocation_.buffer(), weak_from_this());
  is_exposed_ = true;
}

bool ArrayView::overlaps(const ArrayView& other) const {
  return storage == other.storage &&
         std::max(start_in_root(), other.start_in_root()) <
             std::min(start_in_root() + size_bytes(), other.start_in_root() + other.size_bytes());
}

bool ArrayView::coincides(const ArrayView& other) const {
  return storage == other.storage && start_in_root() == other.start_in_root() && size == other.size &&
         dtype == other.dtype;
}

void ArrayView::require_available() const {
  if (!storage->has_loans_) return;
  const std::scoped_lock lock(storage->state().order->mutex);
  if (std::ranges::any_of(storage->loans_, [&](const ArrayView* lent) { return overlaps(*lent); }))
    refuse("the array is being broadcast; wait for that request first");
}

Loan::Loan(const ArrayView& view) : view_(view) {
  const std::scoped_lock lock(view.storage->state().order->mutex);
  view.storage->loans_.push_back(&view);
  view.storage->has_loans_ = true;
}

Loan::~Loan() {
  Storage& storage = *view_.storage;
  const std::scoped_lock lock(storage.state().order->mutex);
  std::erase(storage.loans_, &view_);
  storage.has_loans_ = !storage.loans_.empty();
}

void refuse_counted(std::string_view what) {
  refuse(
      "{} cannot be a counted view, whose length is on the device: capacity() gives its bound, and resolve() waits for "
      "it",
      what);
}

const ArrayView& uncounted_view_of(const Array& array, std::string_view what) {
  if (view_of(array).count) refuse_counted(what);
  return view_of(array);
}

Array with_count(const Array& array, const Array& count) {
  if (!count && !view_of(array).count) return array;
  ArrayView view = view_of(array);
  view.count = count;
  return Array(std::move(view));
}

QueuePtr choose_queue(const cl::CommandQueue& named, const ArrayView& array) {
  if (named() == nullptr || named() == array.queue->handle()) return array.queue;
  QueuePtr queue = inspect_queue(named());
  if (queue->context() != array.queue->context()) refuse("the queue belongs to another context than the array");
  return queue;
}

std::size_t checked_bytes(const DType& dtype, std::size_t size) {
  if (size > SIZE_MAX / dtype.size()) refuse("{} elements of {} do not fit in memory", size, dtype.name());
  return size * dtype.size();
}

Array allocate(ContextState& state, const QueuePtr& queue, const DType& dtype, std::size_t size,
               const Allocator& allocator) {
  const std::size_t bytes = checked_bytes(dtype, std::max<std::size_t>(size, 1));  // OpenCL has no empty buffers.
  if (allocator) {
    const cl::Buffer buffer = allocator(bytes);
    if (buffer() == nullptr) refuse("the allocator returned no buffer for {} bytes", bytes);
    return adopt(state, queue, dtype, buffer, size);
  }
  Allocation allocation = state.pool.take(bytes, *queue);
  cl::Buffer buffer = allocation.buffer;
  return Array({.storage = std::make_shared<Storage>(state.shared_from_this(), std::move(allocation), false),
                .buffer = std::move(buffer),
                .size = size,
                .shape = {size},
                .dtype = dtype,
                .queue = queue,
                .is_whole = true});
}

Array retyped(const Array& array, const DType& dtype) {
  ArrayView view = view_of(array);
  view.dtype = dtype;
  return Array(std::move(view));
}

Array flat_slice(const Array& array, std::size_t first, std::size_t count) {
  return array.reshape({array.size()}).slice(first, first + count);
}

Array adopt(ContextState& state, const QueuePtr& queue, const DType& dtype, const cl::Buffer& buffer,
            std::optional<std::size_t> size) {
  if (buffer() == nullptr) refuse("the buffer is null");
  if (buffer_info<cl_context>(buffer(), CL_MEM_CONTEXT) != state.context())
    refuse("the buffer belongs to another context than the queue");
  const auto bytes = buffer_info<std::size_t>(buffer(), CL_MEM_SIZE);
  if (!size && bytes % dtype.size() != 0) {
    refuse("a buffer of {} bytes holds no whole number of {}; give a size", bytes, describe(dtype));
  }
  const std::size_t count = size.value_or(bytes / dtype.size());
  if (count > bytes / dtype.size())
    refuse("a buffer of {} bytes is too small for {} elements of {}", bytes, count, describe(dtype));
  auto* const parent = buffer_info<cl_mem>(buffer(), CL_MEM_ASSOCIATED_MEMOBJECT);
  return Array({.storage = state.order->user_buffers.storage_of(state, parent != nullptr ? parent : buffer()),
                .buffer = buffer,
                .origin = buffer_info<std::size_t>(buffer(), CL_MEM_OFFSET),
                .size = count,
                .shape = {count},
                .dtype = dtype,
                .queue = queue,
                .is_whole = parent == nullptr && count * dtype.size() == bytes});
}

}  // namespace clsplice::detail
