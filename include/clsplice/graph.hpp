// Calls that are noted once and run many times.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "clsplice/call.hpp"

namespace clsplice {

namespace detail {
class Replay;
}

/// Keeps its arrays, its scratch memory and the results that were made in it. Cheap to copy, safe to share between
/// threads.
class Graph {
 public:
  /// A null graph, to be assigned to.
  Graph() = default;

  explicit operator bool() const { return replay_ != nullptr; }

  /// Runs the calls, as one that uses all their arrays. Does not block. The queue is by default that of `capture`, and
  /// must be on the same device. No allocator is needed.
  cl::Event operator()(const Call& call = {}) const;

 private:
  friend Graph capture(const cl::CommandQueue& queue, const std::function<void()>& calls);

  explicit Graph(std::shared_ptr<const detail::Replay> replay) : replay_(std::move(replay)) {}

  std::shared_ptr<const detail::Replay> replay_;
};

/// Checks and notes the calls that `calls` makes on this thread, and runs none; their events are null. Host scalars and
/// the positions of generators are fixed now.
/// @throws ArgumentError for a call that would wait for the device, or is on another device. Nothing has then run.
Graph capture(const cl::CommandQueue& queue, const std::function<void()>& calls);

}  // namespace clsplice
