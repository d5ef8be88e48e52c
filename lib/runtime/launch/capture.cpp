#include "runtime/launch/capture.hpp"

#include <utility>

#include "core/check.hpp"

namespace clsplice::detail {
namespace {

thread_local Capture* innermost_capture = nullptr;

}  // namespace

Capture::Capture() : outer_(std::exchange(innermost_capture, this)) {}

Capture::Capture(CommandList& into, Call& settings)
    : outer_(std::exchange(innermost_capture, this)), into_(&into), settings_(&settings) {}

Capture::~Capture() { innermost_capture = outer_; }

Capture* Capture::current() {
  return innermost_capture != nullptr && innermost_capture->into_ != nullptr ? innermost_capture : nullptr;
}

void Capture::forbid(std::string_view what) {
  if (current() != nullptr)
    refuse("{} waits for the device, and within capture nothing runs; do it before or after", what);
}

void Capture::forbid_own_commands() {
  if (current() != nullptr)
    refuse("capture notes only the library's calls, so a command of your own cannot be ordered within it");
}

void Capture::take(const CommandList& list, const QueuePtr& queue, const WaitList& wait_for, std::size_t calls) {
  if (&list.state_ != &into_->state_) refuse("capture: a call belongs to another context than the queue");
  if (queue->device != into_->queue_->device)
    refuse("capture: a call is on {}, which is not the queue's device", list.device().name);
  for (const cl::Event& event : wait_for) {
    if (event() != nullptr) inspect_event(event, queue->context());
  }
  into_->append(list);
  calls_ += calls;
  for (const cl::Event& event : wait_for) {
    if (event() != nullptr) settings_->wait_for.push_back(event);
  }
  if (!settings_->allocator) settings_->allocator = list.allocator_;
}

}  // namespace clsplice::detail
