// For a driver that `miscounts_kernel_users`. PoCL 3.1 loads a kernel's code anew for each grid that is wider than all
// before, and counts the users of each copy. But a launch that ends takes its count from the newest copy, and aborts if
// that is zero. So no launch may be the widest yet while another of the same kernel runs.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/ordering/backlog.hpp"
#include "runtime/programs/kernel.hpp"

namespace clsplice::detail {

/// One call's launches. The driver shares code between contexts, so only one such object is active at a time.
class GridWidths {
 public:
  /// `earlier` is what the call waits for, and must outlive this object.
  GridWidths(Backlog& backlog, const Queue& queue, std::span<const CommandPtr> earlier);

  /// Before each launch: waits for the calls that it must not overlap. Those that wait for the same user event as this
  /// call cannot be waited for here, and are added to `waits`.
  void make_way(const Kernel& kernel, std::size_t width, std::vector<cl_event>& waits);
  /// After the last. The backlog must hold `call` until it has ended.
  void publish(const CommandPtr& call);

 private:
  std::unique_lock<std::mutex> lock_;
  Backlog& backlog_;
  const Queue& queue_;
  std::span<const CommandPtr> earlier_;
  cl_event user_event_ = nullptr;  // The user event that the call waits for, if there is just one.
  std::vector<CommandPtr> awaited_;
};

}  // namespace clsplice::detail
