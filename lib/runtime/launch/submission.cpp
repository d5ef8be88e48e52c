#include "runtime/launch/submission.hpp"

#include <algorithm>
#include <cassert>

#include "core/check.hpp"

namespace clsplice::detail {

Submission::~Submission() {
  try {
    held_ = {};
    slate_stamp_ = 0;
    if (lock_ && has_sent_) finish();
    if (slate_block_.capacity != 0) state_.pool.give_back(std::move(slate_block_));
  } catch (const std::exception&) {
    clFinish(queue_->handle());  // With no record, only waiting keeps the memory safe.
  }
}

void Submission::use(const ArrayView& array, Access access) {
  assert(!lock_ && "arrays are declared before the first command");
  array.require_available();
  const auto known = std::ranges::find(uses_, &array.storage->history(), &Use::history);
  if (known == uses_.end()) {
    uses_.push_back({&array.storage->history(), access, array.storage});
  } else if (access == Access::write) {
    known->access = access;
  }
}

Array Submission::allocate(const DType& dtype, std::size_t size) {
  Array array = detail::allocate(state_, queue_, dtype, size, allocator_);
  use(view_of(array), Access::write);
  allocated_.push_back(array);
  return array;
}

cl_mem Submission::scratch(const DType& dtype, std::size_t size) {
  return size == 0 ? nullptr : view_of(allocate(dtype, size)).buffer();
}

Slate Submission::slate(std::size_t words) {
  assert(!lock_ && slate_block_.capacity == 0);
  if (allocator_) return {scratch(dtype_of<cl_ulong>(), words), 1, words};
  slate_block_ = state_.pool.take(words * sizeof(cl_ulong), *queue_, /*for_slate=*/true);
  uses_.push_back({&slate_block_.history, Access::write});
  slate_stamp_ = std::exchange(slate_block_.stamp, 0) % Slate::last_stamp + 1;  // It is a slate again once all is sent.
  return {slate_block_.buffer(), slate_stamp_, slate_stamp_ == 1 ? slate_block_.capacity / sizeof(cl_ulong) : 0};
}

void Submission::zero(const ArrayView& array) {
  static constexpr std::array<std::byte, 4> pattern{};
  const std::size_t pattern_size =
      (array.offset_bytes() | array.size_bytes()) % pattern.size() == 0 ? pattern.size() : 1;
  enqueue(CLSPLICE_NAMED(clEnqueueFillBuffer), array.buffer(), pattern.data(), pattern_size, array.offset_bytes(),
          array.size_bytes());
}

void Submission::begin() {
  for (const cl::Event& event : wait_for_) {
    if (event() == nullptr) continue;
    CommandPtr command = inspect_event(event, queue_->context(), queue_->handle());
    if (command->is_pending("an event in wait_for")) earlier_.push_back(std::move(command));
  }
  lock_ = std::unique_lock(state_.order->mutex);
  if (is_exiting()) {  // Asked under the lock, so that the exit either sees this call or stops it.
    lock_.unlock();
    give_way_to_exit();
    lock_.lock();
  }
  for (const auto& [history, access, owner] : uses_) history->collect(access, earlier_, queue_.get());
  for (const CommandPtr& command : earlier_) {
    if (!command->is_user_event()) continue;
    state_.order->user_events.add(command);
    state_.order->backlog.add_user_event(command);
  }
  is_behind_user_event_ = state_.order->user_events.is_any_unset();
  for (const CommandPtr& command : earlier_) {
    if (!chains_by_events() && command->is_on(*queue_)) continue;
    if (!command->is_on(*queue_)) command->flush();
    waits_.push_back(command->event()());
  }
  is_plain_ = waits_.empty() && !is_behind_user_event_ && !device_.has(Quirk::cuts_long_loops);
  std::ranges::sort(waits_);
  waits_.erase(std::unique(waits_.begin(), waits_.end()), waits_.end());
}

void Submission::make_way() {
  if (!lock_) begin();
  // Where an exit must wait for a call that has begun, the first launch has to show that.
  const bool shows_start = !has_sent_ && device_.has(Quirk::loses_compiler_at_exit);
  send_held(/*needs_event=*/chains_by_events() || shows_start || Profiler::is_running());
}

void Submission::send_held(bool needs_event) {
  const auto [kernel, groups] = std::exchange(held_, {});
  if (kernel == nullptr) return;
  if (device_.has(Quirk::loses_kernels_at_exit)) require_not_lost(device_, Quirk::loses_kernels_at_exit);
  const std::size_t& group_size = kernel->stage().group_size;
  if (device_.has(Quirk::miscounts_kernel_users)) {
    if (!widths_) widths_.emplace(state_.order->backlog, *queue_, earlier_);
    widths_->make_way(*kernel, groups * group_size, waits_);
  }
  if (groups > device_.max_grid / group_size) {
    send_in_pieces(*kernel, groups, needs_event);
  } else {
    const std::size_t work_items = groups * group_size;
    send(needs_event, CLSPLICE_NAMED(clEnqueueNDRangeKernel), kernel->handle(), cl_uint{1}, nullptr, &work_items,
         &group_size);
  }
  ++state_.launches;
  Profiler::note(kernel->name(), last_, *queue_);
}

/// `common/entry.cl` reads the offsets.
void Submission::send_in_pieces(const Kernel& kernel, std::size_t groups, bool needs_event) {
  const std::array<std::size_t, 2> group{kernel.stage().group_size, 1};
  if (!device_.has_long_addresses)
    refuse("{} needs {} groups of {}, and {} counts work-items in 32 bits", kernel.name(), groups, group[0],
           device_.name);
  const std::size_t most = device_.max_grid / group[0];
  for (std::size_t first = 0; first < groups; first += most) {
    const std::array<std::size_t, 2> offset{first * group[0], groups};
    const std::array<std::size_t, 2> piece{std::min(groups - first, most) * group[0], 1};
    send(needs_event, CLSPLICE_NAMED(clEnqueueNDRangeKernel), kernel.handle(), cl_uint{2}, offset.data(), piece.data(),
         group.data());
  }
}

void Submission::advance(cl_int status, const char* call, cl_event event) {
  check(status, call);
  has_sent_ = true;
  if (first_() == nullptr) first_ = std::move(last_);
  last_ = cl::Event(event);
  if (is_behind_user_event_) state_.order->user_events.keep(std::make_shared<const Command>(last_, queue_));
  waits_.clear();
  if (chains_by_events()) waits_.push_back(event);
}

CommandPtr Submission::record() {
  auto command = std::make_shared<const Command>(last_, queue_, is_plain_, std::move(first_));
  must_keep_up_ = state_.order->backlog.add(command);
  if (widths_) widths_->record(command);
  widths_.reset();
  const auto failed = std::ranges::find_if(earlier_, [&](const CommandPtr& earlier) {
    return earlier->precedes_all_on(*queue_) && earlier->status() < CL_COMPLETE;
  });
  for (const auto& [history, access, owner] : uses_) {
    history->note_ordered(command, *queue_, access);
    if (failed != earlier_.end() && access == Access::write) history->note(*failed, access);
  }
  lock_.unlock();
  if (failed != earlier_.end()) (*failed)->is_pending(earlier_write);  // Throws.
  // A clearing that waits for events may never run, and the next launch on the queue could be under way by then.
  if (slate_stamp_ > 1 || is_plain_) slate_block_.stamp = slate_stamp_;
  return command;
}

cl::Event Submission::finish() {
  send_held(/*needs_event=*/true);
  if (last_() == nullptr) {
    make_way();
    send(/*needs_event=*/true, CLSPLICE_NAMED(clEnqueueMarkerWithWaitList));
  } else if (guard_) {
    const cl::Event verdict = guard_->verdict(*queue_, last_);
    waits_ = {last_(), verdict()};
    send(/*needs_event=*/true, CLSPLICE_NAMED(clEnqueueMarkerWithWaitList));
  }
  const CommandPtr call = record();
  if (!device_.has(Quirk::starts_work_unflushed)) check(clFlush(queue_->handle()), "clFlush");
  if (device_.has(Quirk::compiles_at_launch) && !is_behind_user_event_) see_launch_compiled(*call);
  if (must_keep_up_) state_.order->backlog.keep_up();
  return std::move(last_);
}

void Submission::finish_and_wait() {
  try {
    const Command call(finish(), queue_);
    if (device_.has(Quirk::loses_wakeups) && !queue_->is_in_order) {
      for (const WaitClock::time_point start = WaitClock::now(); call.status_or_error() > CL_COMPLETE;) nap(start);
    }
    await(call.event());
  } catch (const DeviceError&) {
    if (last_() != nullptr) clWaitForEvents(1, &last_());  // The command may be using the caller's memory.
    throw;
  }
}

RawArgument buffer_argument(const Array& array) { return RawArgument::of(array ? view_of(array).buffer() : nullptr); }

QueuePtr choose_queue(const cl::CommandQueue& named, const ArrayView& array) {
  if (named() == nullptr || named() == array.queue->handle()) return array.queue;
  QueuePtr queue = inspect_queue(named());
  if (queue->context() != array.queue->context()) refuse("the queue belongs to another context than the array");
  return queue;
}

}  // namespace clsplice::detail
