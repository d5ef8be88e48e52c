// The kinds of setting that calls take.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "clsplice/error.hpp"
#include "clsplice/opencl.hpp"

namespace clsplice {

namespace detail {
struct Inner;

template <std::integral T>
std::int64_t to_index(T value) {
  if (!std::in_range<std::int64_t>(+value)) throw ArgumentError(std::to_string(value) + " is too large for an index");
  return static_cast<std::int64_t>(value);
}
}  // namespace detail

/// A length or a position, from an integer of any type. A negative one is an ArgumentError.
class Size {
 public:
  template <std::integral T>
  Size(T value) : value_(static_cast<std::size_t>(value)) {
    if (detail::to_index(value) < 0) throw ArgumentError("a size cannot be negative: " + std::to_string(value));
  }

  operator std::size_t() const { return value_; }

 private:
  std::size_t value_;
};

/// The indices start, start + step, ... up to but without stop. The step may be negative, but not 0.
struct Range {
  template <std::integral Start, std::integral Stop, std::integral Step = int>
  Range(Start from, Stop to, Step by = 1)
      : start(detail::to_index(from)), stop(detail::to_index(to)), step(detail::to_index(by)) {}

  std::int64_t start;
  std::int64_t stop;
  std::int64_t step;
};

/// The events that a call waits for: one or many. Null ones are skipped.
struct WaitList : std::vector<cl::Event> {
  WaitList() = default;
  WaitList(const cl::Event& event) : vector(1, event) {}
  WaitList(std::initializer_list<cl::Event> events) : vector(events) {}
  WaitList(std::vector<cl::Event> events) : vector(std::move(events)) {}
};

/// Supplies a buffer of at least that many bytes, in the call's context, in place of the memory pool.
using Allocator = std::function<cl::Buffer(std::size_t bytes)>;

/// The settings that every call has. Those of each algorithm begin with the same three.
struct Call {
  cl::CommandQueue queue{};  ///< By default that of the first array.
  WaitList wait_for{};       ///< In addition to the earlier uses of the call's arrays.
  Allocator allocator{};     ///< For results and scratch memory.
};

}  // namespace clsplice
