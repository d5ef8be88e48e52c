// An enqueued command, as the arrays that it uses remember it.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "runtime/context/queue.hpp"

namespace clsplice::detail {

class Command {
 public:
  /// One of ours. `is_plain` says that it waits for no event. `first_step` is that of a call with several.
  Command(cl::Event event, QueuePtr queue, bool is_plain = false, cl::Event first_step = {})
      : event_(std::move(event)),
        first_step_(std::move(first_step)),
        queue_id_(queue->handle()),
        queue_(std::move(queue)),
        is_plain_(is_plain) {}
  /// One of the user's, or with no queue a user event. That queue may be released, so it is only ever compared.
  Command(cl::Event event, cl_command_queue queue) : event_(std::move(event)), queue_id_(queue) {}

  const cl::Event& event() const { return event_; }
  bool is_user_event() const { return queue_id_ == nullptr; }

  /// Positive while pending, negative after a failure. The end is remembered, since asking NVIDIA's driver is slow.
  cl_int status() const;
  /// Never throws: if the driver cannot tell, that counts as a failure, but is not remembered.
  cl_int status_or_error() const;
  /// Likewise. Once a call's first step has begun, nothing of the user's can hold it up.
  cl_int status_of_first_step() const;
  bool is_known_to_have_ended() const { return status_ <= CL_COMPLETE; }
  /// @throws DeviceError if it has failed: a wait for it could hang PoCL. `role` describes it for the message.
  bool is_pending(const char* role) const;

  /// Whether whatever is enqueued on `next` from now on runs after it anyway.
  bool precedes_all_on(const Queue& next) const { return next.is_in_order && is_on(next); }
  /// Whether a command on `next` may be enqueued first, and this one's status be asked while that runs. Nothing waits
  /// for it then, so nothing can hang, and it fails only if its whole queue does.
  bool can_be_checked_late(const Queue& next) const {
    return is_plain_ && status_ > CL_COMPLETE && precedes_all_on(next);
  }
  bool is_on(const Queue& queue) const { return queue_id_ == queue.handle(); }
  /// Whether both are on one queue, or are the same user event.
  bool is_beside(const Command& other) const {
    return is_user_event() ? event_() == other.event_() : queue_id_ == other.queue_id_;
  }
  /// Whether both are ours, and end in the order in which they were enqueued.
  bool is_in_line_with(const Command& other) const { return other.queue_ && precedes_all_on(*other.queue_); }
  /// Must come before another queue waits for it.
  void flush() const;

 private:
  cl::Event event_;
  cl::Event first_step_;
  cl_command_queue queue_id_;
  QueuePtr queue_;  // Null unless the command is ours.
  bool is_plain_ = false;
  mutable std::atomic<cl_int> status_ = CL_QUEUED;
};

using CommandPtr = std::shared_ptr<const Command>;

/// Flushes its queue if it is yet to start, unless that is `next`. @throws ArgumentError if it is of another context.
CommandPtr inspect_event(const cl::Event& event, cl_context context, cl_command_queue next = nullptr);

/// @throws DeviceError with the event's own status, if it fails.
void await(const cl::Event& event);

}  // namespace clsplice::detail
