#include "clsplice/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/launch/capture.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {

using detail::ArrayView;
using detail::CommandList;
using detail::refuse;
using detail::uncounted_view_of;
using detail::view_of;

namespace {

std::optional<std::size_t> element_count(const std::vector<std::size_t>& shape) {
  if (std::ranges::count(shape, 0U) != 0) return 0;
  std::size_t count = 1;
  for (const std::size_t extent : shape) {
    if (count > std::numeric_limits<std::size_t>::max() / extent) return std::nullopt;
    count *= extent;
  }
  return count;
}

}  // namespace

const ArrayView& detail::view_of(const Array& array) {
  if (!array) refuse("the array is null");
  return *array.view_;
}

Array::Array(ArrayView view) : view_(detail::make_shared_in_process<const ArrayView>(std::move(view))) {}

const DType& Array::dtype() const { return view_of(*this).dtype; }
const std::vector<std::size_t>& Array::shape() const {
  return uncounted_view_of(*this, "an array whose shape is asked for").shape;
}
std::size_t Array::size() const { return uncounted_view_of(*this, "an array whose size is asked for").size; }
std::size_t Array::capacity() const { return view_of(*this).size; }
Array Array::count() const { return view_of(*this).count; }
std::size_t Array::size_bytes() const { return size() * dtype().size(); }
std::size_t Array::offset() const { return view_of(*this).offset; }
const cl::CommandQueue& Array::queue() const { return view_of(*this).queue->handle; }

Array Array::first(const Array& count) const {
  const ArrayView& view = view_of(*this);
  if (!count) refuse("first: the count is a null array");
  const ArrayView& number = uncounted_view_of(count, "first: the count");
  if (!detail::is_integer_scalar(number.dtype) || number.size != 1)
    refuse("first: a count is one integer, not {} of {}", number.size, detail::describe(number.dtype));
  if (&number.storage->state() != &view.storage->state()) refuse("first: the count belongs to another context");
  if (view.shape.size() != 1)
    refuse("first: a counted view has one axis, not the shape {{{}}}; reshape it", fmt::join(view.shape, ", "));
  return detail::with_count(*this, count);
}

Array Array::first(Size size) const {
  return detail::with_count(detail::with_count(*this, {}).slice(0, size), count());
}

Array Array::resolve() const { return detail::resolved(*this); }

Array Array::slice(Size begin, Size end) const {
  ArrayView view = uncounted_view_of(*this, "an array to slice");
  const std::size_t rows = view.shape.front();
  if (begin > end || end > rows) {
    refuse("the slice [{}, {}) does not lie within an axis of length {}", std::size_t{begin}, std::size_t{end}, rows);
  }
  const std::size_t row_size = rows == 0 ? 0 : view.size / rows;
  view.is_whole = view.is_whole && end - begin == rows;
  view.shape.front() = end - begin;
  view.offset += begin * row_size;
  view.size = (end - begin) * row_size;
  return Array(std::move(view));
}

Array Array::reshape(const std::vector<std::size_t>& shape) const {
  ArrayView view = uncounted_view_of(*this, "an array to reshape");
  if (shape.empty() || element_count(shape) != view.size) {
    refuse("an array of {} elements cannot take the shape {{{}}}", view.size, fmt::join(shape, ", "));
  }
  view.shape = shape;
  return Array(std::move(view));
}

Array Array::view(const DType& dtype) const {
  const DType complete = detail::complete_type(dtype);
  if (complete.size() == this->dtype().size()) return detail::retyped(*this, complete);
  ArrayView view = uncounted_view_of(*this, "an array to view as a type of another size");
  const std::size_t row_bytes = view.shape.back() * view.dtype.size();
  if (row_bytes % complete.size() != 0 || view.offset_bytes() % complete.size() != 0) {
    refuse("view: rows of {} {} from element {} on cannot be cut into elements of {}", view.shape.back(),
           detail::describe(view.dtype), view.offset, detail::describe(complete));
  }
  view.shape.back() = row_bytes / complete.size();
  view.offset = view.offset_bytes() / complete.size();
  view.size = view.size_bytes() / complete.size();
  view.dtype = complete;
  return Array(std::move(view));
}

Array Array::with_queue(const cl::CommandQueue& queue) const {
  if (queue() == nullptr) refuse("the queue is null");
  ArrayView view = view_of(*this);
  view.queue = detail::choose_queue(queue, view);
  return Array(std::move(view));
}

cl::Buffer Array::buffer() const {
  view_of(*this).storage->expose();
  return view_->buffer;
}

std::vector<cl::Event> Array::dependencies(Access access) const {
  detail::Capture::forbid_own_commands();
  view_of(*this).require_available();
  detail::Storage& storage = *view_of(*this).storage;
  const std::scoped_lock lock(storage.state().order->mutex);
  std::vector<detail::CommandPtr> commands;
  storage.history().collect(access, commands);
  std::vector<cl::Event> events;
  for (const detail::CommandPtr& command : commands) {
    command->flush();
    events.push_back(command->event());
  }
  return events;
}

void Array::record(const cl::Event& event, Access access) const {
  detail::Storage& storage = *view_of(*this).storage;
  if (event() == nullptr) return;
  detail::Capture::forbid_own_commands();
  const detail::CommandPtr command = detail::inspect_event(event, storage.state().context());
  const std::scoped_lock lock(storage.state().order->mutex);
  storage.history().note(command, access);
}

Array empty(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator) {
  const detail::QueuePtr inspected = detail::inspect_queue(queue());
  return detail::allocate(*detail::ContextState::of(inspected->context()), inspected, detail::complete_type(dtype),
                          size, allocator);
}

Array zeros(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator) {
  Array array = empty(queue, dtype, size, allocator);
  if (size == 0) return array;
  CommandList commands(array, detail::no_settings());
  commands.zero(array);
  commands.submit();
  return array;
}

Array wrap(const cl::CommandQueue& queue, const DType& dtype, const cl::Buffer& buffer, std::optional<Size> size) {
  const detail::QueuePtr inspected = detail::inspect_queue(queue());
  return detail::adopt(*detail::ContextState::of(inspected->context()), inspected, detail::complete_type(dtype), buffer,
                       size);
}

Array to_device(const cl::CommandQueue& queue, const std::vector<bool>& values, const Allocator& allocator) {
  Array array = empty<bool>(queue, values.size(), allocator);
  array.assign(std::vector<cl_uchar>(values.begin(), values.end()));
  return array;
}

}  // namespace clsplice
