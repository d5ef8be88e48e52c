// Arrays in device memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <type_traits>
#include <vector>

#include "clsplice/call.hpp"
#include "clsplice/dtype.hpp"

namespace clsplice {

class Array;
class Expr;

/// The operators and functions of `expr.hpp`. A call finds them by its arguments, which derive from this class.
namespace expressions {
struct Associated {};
}  // namespace expressions

/// What a command does to an array. A write may read too.
enum class Access { read, write };

/// Contiguous host elements: a `std::vector`, a `std::array`, a `std::span`.
template <class Values>
concept HostElements = std::ranges::contiguous_range<const Values> && Element<std::ranges::range_value_t<Values>>;

/// Such elements that can be overwritten.
template <class Values>
concept WritableHostElements = std::ranges::contiguous_range<Values> && Element<std::ranges::range_value_t<Values>> &&
    !std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<Values>>>;

template <Element T>
class HostArray;

namespace detail {
struct ArrayView;
/// @throws ArgumentError for a null array.
const ArrayView& view_of(const Array& array);

/// For new memory: its page faults would take several times as long as a transfer into it.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Host elements, for a transfer.
struct HostRange {
  void* data;
  const DType& dtype;
  std::size_t size;
  std::shared_ptr<const void> owner{};  ///< Of a HostArray, which its transfers keep.
};

template <class Values>
HostRange host_range(Values& values) {
  using T = std::ranges::range_value_t<Values>;
  HostRange range{const_cast<T*>(std::ranges::data(values)), dtype_of<T>(), std::ranges::size(values)};
  if constexpr (std::is_same_v<std::remove_const_t<Values>, HostArray<T>>) range.owner = values.memory();
  return range;
}
}  // namespace detail

/// A shared handle to contiguous, row-major elements on a device. Copies and views refer to the same memory.
/// Calls that use the same memory run in the order in which they were made, on any queue.
/// A *counted view* has its length on the device. Its shape, size, slices and reshapes throw an ArgumentError.
class Array : expressions::Associated {
 public:
  /// A null array, as for an `out` that is not given.
  Array() = default;
  explicit Array(detail::ArrayView view);

  explicit operator bool() const { return view_ != nullptr; }

  const DType& dtype() const;
  const std::vector<std::size_t>& shape() const;
  /// The number of elements, over all axes.
  std::size_t size() const;
  std::size_t size_bytes() const;
  /// The queue of calls that name none.
  const cl::CommandQueue& queue() const;

  /// The most elements that a counted view can have; of any other array, its size.
  std::size_t capacity() const;
  /// The one-element array that holds a counted view's length; null for any other.
  Array count() const;
  /// A counted view of an array with one axis. Each call reads `count`, one integer, on the device, and clamps it to
  /// [0, capacity()]. It takes the place of any earlier count.
  Array first(const Array& count) const;
  /// The slice [0, size). A counted view keeps its count, and gets that capacity.
  Array first(Size size) const;
  /// An ordinary view of the elements that a counted one has now. Blocks for the count; any other array is itself.
  Array resolve() const;

  /// A view of [begin, end) along the first axis.
  Array slice(Size begin, Size end) const;
  /// A view with another shape and as many elements.
  Array reshape(const std::vector<std::size_t>& shape) const;
  Array reshape(std::initializer_list<Size> shape) const {
    return reshape(std::vector<std::size_t>(shape.begin(), shape.end()));
  }
  /// A view of the same bytes as another type. If that has another size, so has the last axis.
  Array view(const DType& dtype) const;
  template <Element T>
  Array view() const {
    return view(dtype_of<T>());
  }
  /// A view with another default queue, of the same context.
  Array with_queue(const cl::CommandQueue& queue) const;
  /// A new array with the same shape and contents. Does not block.
  Array copy(const Call& call = {}) const;

  /// Blocks until the elements are on the host. `T` must be the element type;
  /// `bool` arrays read as `std::uint8_t`, and `half` ones as `std::uint16_t`.
  template <Element T>
  std::vector<T> to_vector() const {
    static_assert(!std::is_same_v<T, bool>, "read a bool array as std::uint8_t");
    const Array elements = resolve();
    std::vector<T> values;
    values.reserve(elements.size());
    detail::prefer_huge_pages(values.data(), elements.size() * sizeof(T));
    values.resize(elements.size());
    elements.copy_to(values);
    return values;
  }

  /// Blocks until the array's only element is on the host.
  template <Element T>
  T item() const {
    T value{};
    resolve().download({&value, dtype_of<T>(), 1}, {});
    return value;
  }

  /// Overwrites every element, and blocks until that is done. Types are as for `to_vector`.
  template <HostElements Values>
  void assign(const Values& values) const {
    upload(detail::host_range(values));
  }

  /// Overwrites the elements with another array's, which may overlap them. Does not block.
  /// A counted `source` overwrites only as many as it has. No count is changed.
  cl::Event assign(const Array& source, const Call& call = {}) const;

  /// The same with a host value for all, or with an expression that broadcasts to the array. It is in `expr.hpp`.
  template <class Value>
  requires std::same_as<Value, Expr> || Element<Value> cl::Event assign(const Value& value, const Call& call = {})
  const;

  /// Blocks until the elements are in `values`, and returns their number. `values` has as many; or for a counted view,
  /// at least as many.
  template <WritableHostElements Values>
  std::size_t copy_to(Values&& values, const Call& call = {}) const {
    return download(detail::host_range(values), call);
  }

  // These two do not block, so the host's elements must outlive the event. A HostArray's do, and are the fastest.

  template <std::ranges::borrowed_range Values>
  requires HostElements<std::remove_cvref_t<Values>> cl::Event start_assign(Values&& values, const Call& call = {})
  const { return start_transfer(detail::host_range(values), Access::write, call); }
  template <std::ranges::borrowed_range Values>
  requires WritableHostElements<Values> cl::Event start_copy_to(Values&& values, const Call& call = {})
  const { return start_transfer(detail::host_range(values), Access::read, call); }

  /// The buffer, for the user's own commands. It never returns to the pool after this.
  /// Wait for `dependencies` even if the array is new: its memory's last owner may still have work in flight.
  cl::Buffer buffer() const;
  /// Where the view starts in `buffer()`, in elements.
  std::size_t offset() const;
  /// The events that the user's own command must wait for. Their queues are flushed.
  std::vector<cl::Event> dependencies(Access access) const;
  /// Makes later calls wait for the user's own command.
  void record(const cl::Event& event, Access access) const;

 private:
  friend const detail::ArrayView& detail::view_of(const Array& array);

  std::size_t download(const detail::HostRange& host, const Call& call) const;
  void upload(const detail::HostRange& host) const;
  cl::Event start_transfer(const detail::HostRange& host, Access access, const Call& call) const;

  std::shared_ptr<const detail::ArrayView> view_;
};

/// An array whose contents are unspecified.
Array empty(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator = {});
template <Element T>
Array empty(const cl::CommandQueue& queue, Size size, const Allocator& allocator = {}) {
  return empty(queue, dtype_of<T>(), size, allocator);
}

/// An array whose bytes are all zero. Does not block.
Array zeros(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator = {});
template <Element T>
Array zeros(const cl::CommandQueue& queue, Size size, const Allocator& allocator = {}) {
  return zeros(queue, dtype_of<T>(), size, allocator);
}

/// The user's buffer or sub-buffer as an array, with no copy: all of it, or its first `size` elements.
Array wrap(const cl::CommandQueue& queue, const DType& dtype, const cl::Buffer& buffer, std::optional<Size> size = {});
template <Element T>
Array wrap(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::optional<Size> size = {}) {
  return wrap(queue, dtype_of<T>(), buffer, size);
}

/// Copies host elements to a new array, and blocks until that is done.
template <HostElements Values>
Array to_device(const cl::CommandQueue& queue, const Values& values, const Allocator& allocator = {}) {
  Array array = empty<std::ranges::range_value_t<Values>>(queue, std::ranges::size(values), allocator);
  array.assign(values);
  return array;
}
Array to_device(const cl::CommandQueue& queue, const std::vector<bool>& values, const Allocator& allocator = {});

}  // namespace clsplice
