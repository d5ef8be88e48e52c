// The unfinished commands that use a piece of memory.
#pragma once

#include <vector>

#include "clsplice/array.hpp"
#include "runtime/queue.hpp"

namespace clsplice::detail {

/// A command in flight. A user event has no queue.
struct Command {
  cl::Event event;
  QueuePtr queue;

  /// Whether whatever is enqueued on `next` from now on runs after it anyway.
  bool precedes_all_on(const Queue& next) const {
    return queue && next.is_in_order && queue->handle() == next.handle();
  }
};

/// @throws ArgumentError if the event is of another context.
Command inspect_event(const cl::Event& event, cl_context context);

/// Whether the event has yet to end. @throws DeviceError if it has failed: a wait for it can hang PoCL.
bool is_pending(const cl::Event& event, const char* description);

/// Not safe between threads: the context's ordering mutex guards it.
class History {
 public:
  /// Appends what a command with this access must wait for. @throws DeviceError if a write has failed.
  void collect(Access access, std::vector<const Command*>& commands);

  /// Notes a command that is known to wait for all that `collect` gave.
  void note_ordered(const Command& command, Access access);
  /// Notes a command of the user's, which may have waited for nothing.
  void note(const Command& command, Access access);

  /// Forgets failures too. Returns whether nothing is left.
  bool forget_ended();

  enum class Outlook { ready, busy, failed };
  /// Whether a new owner could use the memory on `queue` without waiting for anything extra.
  Outlook outlook(const Queue& queue);

 private:
  std::vector<Command> writes_;
  std::vector<Command> reads_;
};

}  // namespace clsplice::detail
