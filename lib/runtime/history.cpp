#include "runtime/history.hpp"

#include <algorithm>

#include "core/check.hpp"

namespace clsplice::detail {
namespace {

/// Positive while pending, negative after a failure.
cl_int status_of(const cl::Event& event) {
  return query<cl_int>(CLSPLICE_NAMED(clGetEventInfo), event(), cl_uint{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

/// Failed ones too: right for reads, which have done the memory no harm.
void drop_ended(std::vector<Command>& commands) {
  std::erase_if(commands, [](const Command& command) { return status_of(command.event) <= CL_COMPLETE; });
}

void drop_completed(std::vector<Command>& writes) {
  std::erase_if(writes, [](const Command& write) { return status_of(write.event) == CL_COMPLETE; });
}

}  // namespace

Command inspect_event(const cl::Event& event, cl_context context) {
  if (query<cl_context>(CLSPLICE_NAMED(clGetEventInfo), event(), cl_uint{CL_EVENT_CONTEXT}) != context) {
    refuse("an event belongs to another context");
  }
  auto* const queue = query<cl_command_queue>(CLSPLICE_NAMED(clGetEventInfo), event(), cl_uint{CL_EVENT_COMMAND_QUEUE});
  return {event, queue != nullptr ? inspect_queue(queue) : nullptr};
}

bool is_pending(const cl::Event& event, const char* description) {
  const cl_int status = status_of(event);
  if (status < CL_COMPLETE) throw DeviceError("clGetEventInfo", status, fmt::format("{} has failed", description));
  return status != CL_COMPLETE;
}

void History::collect(Access access, std::vector<const Command*>& commands) {
  const auto has_completed = [](const Command& write) {
    return !is_pending(write.event, "a command that was to write the array");
  };
  // A failed write throws and stays, so this cannot be std::erase_if, which would leave the list half moved.
  for (auto write = writes_.begin(); write != writes_.end();)
    write = has_completed(*write) ? writes_.erase(write) : write + 1;
  for (const Command& write : writes_) commands.push_back(&write);
  if (access == Access::read) return;
  drop_ended(reads_);
  for (const Command& read : reads_) commands.push_back(&read);
}

void History::note_ordered(const Command& command, Access access) {
  if (access == Access::write) {
    reads_.clear();
    writes_.clear();
  } else {
    std::erase_if(reads_, [&](const Command& read) { return read.precedes_all_on(*command.queue); });
  }
  note(command, access);
}

void History::note(const Command& command, Access access) {
  std::vector<Command>& commands = access == Access::write ? writes_ : reads_;
  if (commands.size() == commands.capacity()) {  // Only before growing, so that a long backlog is not swept every time.
    drop_completed(writes_);
    drop_ended(reads_);
  }
  commands.push_back(command);
}

bool History::forget_ended() {
  drop_ended(writes_);
  drop_ended(reads_);
  return writes_.empty() && reads_.empty();
}

History::Outlook History::outlook(const Queue& queue) {
  drop_ended(reads_);
  bool is_ready = std::ranges::all_of(reads_, [&](const Command& read) { return read.precedes_all_on(queue); });
  for (const Command& write : writes_) {
    const cl_int status = status_of(write.event);
    if (status < CL_COMPLETE) return Outlook::failed;
    is_ready &= status == CL_COMPLETE || write.precedes_all_on(queue);
  }
  return is_ready ? Outlook::ready : Outlook::busy;
}

}  // namespace clsplice::detail
