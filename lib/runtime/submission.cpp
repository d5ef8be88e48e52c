#include "runtime/submission.hpp"

#include <algorithm>
#include <cassert>

#include "core/check.hpp"

namespace clsplice::detail {

Submission::~Submission() {
  try {
    if (lock_ && last_() != nullptr) record();
  } catch (const std::exception&) {
    clFinish(queue_->handle());  // With no record, only waiting keeps the memory safe.
  }
}

void Submission::use(const ArrayView& array, Access access) {
  assert(!lock_ && "arrays are declared before the first command");
  const auto known = std::ranges::find(uses_, array.storage.get(), &std::pair<Storage*, Access>::first);
  if (known == uses_.end()) {
    uses_.emplace_back(array.storage.get(), access);
  } else if (access == Access::write) {
    known->second = access;
  }
}

Array Submission::allocate(const DType& dtype, std::size_t size) {
  allocated_.push_back(detail::allocate(state_, queue_, dtype, size, allocator_));
  use(view_of(allocated_.back()), Access::write);
  return allocated_.back();
}

cl_mem Submission::scratch(const DType& dtype, std::size_t size) {
  return size == 0 ? nullptr : view_of(allocate(dtype, size)).buffer();
}

void Submission::begin() {
  if (lock_) return;
  std::vector<Command> requested;
  for (const cl::Event& event : wait_for_) {
    if (event() == nullptr) continue;
    Command command = inspect_event(event, queue_->context);
    if (is_pending(event, "an event in wait_for")) requested.push_back(std::move(command));
  }

  lock_ = std::unique_lock(state_.ordering);
  std::vector<const Command*> earlier;
  earlier.reserve(requested.size());
  for (const Command& command : requested) earlier.push_back(&command);
  for (const auto& [storage, access] : uses_) storage->history().collect(access, earlier);
  for (const Command* command : earlier) {
    if (command->precedes_all_on(*queue_)) continue;
    if (command->queue && command->queue->handle() != queue_->handle())
      check(clFlush(command->queue->handle()), "clFlush");
    waits_.push_back(command->event());  // `wait_for` or a history keeps it alive.
  }
  std::ranges::sort(waits_);
  waits_.erase(std::unique(waits_.begin(), waits_.end()), waits_.end());
}

void Submission::advance(cl_int status, const char* call, cl_event event) {
  check(status, call);
  last_ = cl::Event(event);
  waits_.clear();
  if (!queue_->is_in_order) waits_.push_back(event);
}

void Submission::launch_with_arguments_set(const Kernel& kernel, std::size_t groups) {
  const std::size_t work_items = groups * kernel.stage().group_size;
  enqueue(CLSPLICE_NAMED(clEnqueueNDRangeKernel), kernel.handle(), cl_uint{1}, nullptr, &work_items,
          &kernel.stage().group_size);
  ++state_.launches;
}

void Submission::record() {
  const Command command{last_, queue_};
  for (const auto& [storage, access] : uses_) storage->history().note_ordered(command, access);
  lock_.unlock();
}

cl::Event Submission::finish() {
  if (last_() == nullptr) enqueue(CLSPLICE_NAMED(clEnqueueMarkerWithWaitList));
  record();
  return std::move(last_);
}

void Submission::finish_and_wait() {
  const cl::Event event = finish();
  check(clWaitForEvents(1, &event()), "clWaitForEvents");
}

QueuePtr choose_queue(const cl::CommandQueue& named, const ArrayView& array) {
  if (named() == nullptr || named() == array.queue->handle()) return array.queue;
  QueuePtr queue = inspect_queue(named());
  if (queue->context != array.queue->context) refuse("the queue belongs to another context than the array");
  return queue;
}

}  // namespace clsplice::detail
