#include "runtime/command.hpp"

#include "core/check.hpp"

namespace clsplice::detail {

cl_int Command::status() const {
  if (const cl_int known = status_; known <= CL_COMPLETE) return known;
  return status_ = query<cl_int>(CLSPLICE_NAMED(clGetEventInfo), event_(), cl_uint{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

bool Command::is_pending(const char* role) const {
  const cl_int now = status();
  if (now < CL_COMPLETE) throw DeviceError("clGetEventInfo", now, fmt::format("{} has failed", role));
  return now != CL_COMPLETE;
}

void Command::flush() const {
  if (queue_) check(clFlush(queue_->handle()), "clFlush");
}

CommandPtr inspect_event(const cl::Event& event, cl_context context) {
  if (query<cl_context>(CLSPLICE_NAMED(clGetEventInfo), event(), cl_uint{CL_EVENT_CONTEXT}) != context) {
    refuse("an event belongs to another context");
  }
  auto* const queue = query<cl_command_queue>(CLSPLICE_NAMED(clGetEventInfo), event(), cl_uint{CL_EVENT_COMMAND_QUEUE});
  return std::make_shared<const Command>(event, queue != nullptr ? inspect_queue(queue) : nullptr);
}

}  // namespace clsplice::detail
