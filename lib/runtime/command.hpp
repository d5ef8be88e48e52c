// An enqueued command, as the arrays that it uses remember it.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "runtime/queue.hpp"

namespace clsplice::detail {

class Command {
 public:
  /// A user event has no queue. `is_plain` says that the command is ours and waits for no event.
  Command(cl::Event event, QueuePtr queue, bool is_plain = false)
      : event_(std::move(event)), queue_(std::move(queue)), is_plain_(is_plain) {}

  const cl::Event& event() const { return event_; }
  bool is_user_event() const { return !queue_; }

  /// Positive while pending, negative after a failure. The end is remembered, since asking NVIDIA's driver is slow.
  cl_int status() const;
  /// @throws DeviceError if it has failed: a wait for it could hang PoCL. `role` describes it for the message.
  bool is_pending(const char* role) const;

  /// Whether whatever is enqueued on `next` from now on runs after it anyway.
  bool precedes_all_on(const Queue& next) const { return next.is_in_order && is_on(next); }
  /// Whether a command on `next` may be enqueued first, and this one's status be asked while that runs. Nothing waits
  /// for it then, so nothing can hang, and it fails only if its whole queue does.
  bool can_be_checked_late(const Queue& next) const {
    return is_plain_ && status_ > CL_COMPLETE && precedes_all_on(next);
  }
  bool is_on(const Queue& queue) const { return queue_ && queue_->handle() == queue.handle(); }
  /// Must come before another queue waits for it.
  void flush() const;

 private:
  cl::Event event_;
  QueuePtr queue_;
  bool is_plain_;
  mutable std::atomic<cl_int> status_ = CL_QUEUED;
};

using CommandPtr = std::shared_ptr<const Command>;

/// @throws ArgumentError if the event is of another context.
CommandPtr inspect_event(const cl::Event& event, cl_context context);

}  // namespace clsplice::detail
