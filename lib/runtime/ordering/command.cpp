#include "runtime/ordering/command.hpp"

#include "core/check.hpp"
#include "core/quirks.hpp"
#include "runtime/launch/loop_guard.hpp"

namespace clsplice::detail {
namespace {

[[noreturn]] void report_failure(const char* call, cl_int status, std::string_view role) {
  if (status != LoopGuard::status_if_cut) throw DeviceError(call, status, fmt::format("{} has failed", role));
  throw DeviceError(call, CL_OUT_OF_RESOURCES,
                    fmt::format("{} has failed: {}", role, reason_for(Quirk::cuts_long_loops)));
}

cl_int status_of(const cl::Event& event) {
  cl_int status = CL_QUEUED;
  const cl_int asked = clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return asked == CL_SUCCESS ? status : asked;
}

}  // namespace

cl_int Command::status() const {
  if (const cl_int known = status_; known <= CL_COMPLETE) return known;
  return status_ = query<cl_int>(CLSPLICE_NAMED(clGetEventInfo), event_(), cl_uint{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

cl_int Command::status_or_error() const try { return status(); } catch (const DeviceError& error) {
  return error.code();
}

cl_int Command::status_of_first_step() const {
  return first_step_() == nullptr || is_known_to_have_ended() ? status_or_error() : status_of(first_step_);
}

bool Command::is_pending(const char* role) const {
  const cl_int now = status();
  if (now < CL_COMPLETE) report_failure("clGetEventInfo", now, role);
  return now != CL_COMPLETE;
}

void Command::flush() const {
  if (queue_) check(clFlush(queue_->handle()), "clFlush");
}

CommandPtr inspect_event(const cl::Event& event, cl_context context, cl_command_queue next) {
  if (query<cl_context>(CLSPLICE_NAMED(clGetEventInfo), event(), cl_uint{CL_EVENT_CONTEXT}) != context) {
    refuse("an event belongs to another context");
  }
  auto* const queue = query<cl_command_queue>(CLSPLICE_NAMED(clGetEventInfo), event(), cl_uint{CL_EVENT_COMMAND_QUEUE});
  auto command = std::make_shared<const Command>(event, queue);
  // Only a queue with work left is sure to exist. If it has been released, that has flushed it, so this may fail.
  if (queue != nullptr && queue != next && command->status() == CL_QUEUED) clFlush(queue);
  return command;
}

void await(const cl::Event& event) {
  const cl_int waited = clWaitForEvents(1, &event());
  if (waited == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    const cl_int status = Command(event, cl_command_queue{}).status();
    report_failure("clWaitForEvents", status == LoopGuard::status_if_cut ? status : waited, "a command");
  }
  check(waited, "clWaitForEvents");
}

}  // namespace clsplice::detail
