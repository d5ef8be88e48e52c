#include "runtime/launch/submission.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "runtime/launch/profiler.hpp"

namespace clsplice::detail {

template <class Visit>
void Submission::for_each_history(Visit visit) {
  for (const auto& [array, access] : list_.uses_) visit(view_of(array).storage->history(), access);
  memory_.for_each_history([&](History& history) { visit(history, Access::write); });
}

/// Calls a clEnqueue function with the queue, `args`, and the events.
template <class Function, class... Args>
void Submission::send(bool with_event, Function function, const char* call, Args... args) {
  cl_event event = nullptr;
  const auto attempt = [&] {
    return function(queue_->handle(), args..., static_cast<cl_uint>(waits_.size()),
                    waits_.empty() ? nullptr : waits_.data(), with_event ? &event : nullptr);
  };
  cl_int status = attempt();
  if (is_out_of_memory(status)) {  // Some drivers allocate a buffer only when it is first used.
    list_.state_.pool.trim();
    status = attempt();
  }
  check(status, call);
  has_sent_ = true;
  if (first_() == nullptr) first_ = std::move(last_);
  last_ = cl::Event(event);
  if (is_behind_user_event_) order_.user_events.keep(std::make_shared<const Command>(last_, queue_));
  waits_.clear();
  if (chains_by_events()) waits_.push_back(event);
  if (!is_behind_user_event_ || !device_.has(Quirk::forgets_failed_events)) return;
  // Or the next command could run without this one, on scratch memory that nothing has prepared.
  for (const CommandPtr& command : earlier_) {
    if (command->is_user_event()) waits_.push_back(command->event()());
  }
}

cl::Event Submission::run() {
  take_turn();
  if (const std::size_t words = memory_.draw_epochs(); words > 0) {
    CommandList::Launch clear = list_.clear_states_;
    clear.groups = ceil_div(words, clear.kernel->group_size());
    send_launch(clear, std::array{KernelArgument::promise(KernelArgument::tile_states), KernelArgument::of(words)},
                false);
  }
  for (const auto& command : list_.commands_) {
    const bool is_last = &command == &list_.commands_.back();
    if (const auto* launch = std::get_if<CommandList::Launch>(&command)) {
      send_launch(*launch, list_.at(launch->own), is_last);
    } else {
      send_transfer(std::get<CommandList::Transfer>(command), is_last);
    }
  }
  cl::Event event = close();
  // A clearing that waits for events may never run, and the next launch on the queue could be under way by then.
  memory_.confirm_epochs(/*clearing_is_sure=*/is_plain_);
  return event;
}

void await_call(const cl::Event& event, const QueuePtr& queue, const DeviceFacts& device) {
  if (device.has(Quirk::loses_wakeups) && !queue->is_in_order) {
    const Command call(event, queue);
    for (const WaitClock::time_point start = WaitClock::now(); call.status_or_error() > CL_COMPLETE;) nap(start);
  }
  await(event);
}

void Submission::run_and_wait() {
  try {
    wait(run());
  } catch (const DeviceError&) {
    if (last_() != nullptr) clWaitForEvents(1, &last_());  // The command may be using the caller's memory.
    throw;
  }
}

/// Two markers stand for the call. The first shows that its turn has come, and a user event holds up the second.
void Submission::run_around(const std::function<void()>& work) {
  const cl::Event worked(create(CLSPLICE_NAMED(clCreateUserEvent), queue_->context()));
  cl::Event end;
  try {
    take_turn();
    send(/*with_event=*/true, CLSPLICE_NAMED(clEnqueueMarkerWithWaitList));
    const cl::Event turn = last_;
    waits_ = {turn(), worked()};
    send(/*with_event=*/true, CLSPLICE_NAMED(clEnqueueMarkerWithWaitList));
    end = close();
    wait(turn);
    work();
  } catch (...) {
    clSetUserEventStatus(worked(), CL_COMPLETE);
    throw;
  }
  check(clSetUserEventStatus(worked(), CL_COMPLETE), "clSetUserEventStatus");
  wait(end);
}

Submission::~Submission() {
  try {
    if (lock_ && has_sent_) close();
  } catch (const std::exception&) {
    clFinish(queue_->handle());  // With nothing published, only waiting keeps the memory safe.
  }
}

/// Takes the context's lock, and finds what the first command must wait for.
void Submission::take_turn() {
  for (const cl::Event& event : wait_for_) {
    if (event() == nullptr) continue;
    CommandPtr command = inspect_event(event, queue_->context(), queue_->handle());
    if (command->is_pending("an event in wait_for")) earlier_.push_back(std::move(command));
  }
  lock_ = std::unique_lock(order_.mutex);
  if (is_exiting()) {  // Asked under the lock, so that the exit either sees this call or stops it.
    lock_.unlock();
    give_way_to_exit();
    lock_.lock();
  }
  for_each_history([&](History& history, Access access) { history.collect(access, earlier_, queue_.get()); });
  std::ranges::sort(earlier_);  // Arrays often have the same last use, whose status is then asked for once.
  earlier_.erase(std::unique(earlier_.begin(), earlier_.end()), earlier_.end());
  for (const CommandPtr& command : earlier_) {
    if (!command->is_user_event()) continue;
    order_.user_events.add(command);
    order_.backlog.add_user_event(command);
  }
  is_behind_user_event_ = order_.user_events.is_any_unset();
  for (const CommandPtr& command : earlier_) {
    if (!command->is_on(*queue_)) command->flush();
    if (!command->is_on(*queue_) || chains_by_events()) waits_.push_back(command->event()());
  }
  is_plain_ = waits_.empty() && !is_behind_user_event_ && !device_.has(Quirk::cuts_long_loops);
  std::ranges::sort(waits_);
  waits_.erase(std::unique(waits_.begin(), waits_.end()), waits_.end());
}

/// An exit waits for the calls that have begun, and the first command's event shows that. But where events are dear,
/// one between two launches delays the second.
bool Submission::needs_event(bool is_last) const {
  const bool shows_start = !has_sent_ && !device_.has(Quirk::has_dear_events);
  return is_last || shows_start || chains_by_events() || Profiler::is_running();
}

void Submission::send_launch(const CommandList::Launch& launch, std::span<const KernelArgument> own, bool is_last) {
  const Kernel& kernel = *launch.kernel;
  cl_uint index = 0;
  const auto set = [&](std::span<const KernelArgument> arguments) {
    for (const KernelArgument& argument : arguments)
      kernel.set(index++, argument.kind() <= KernelArgument::buffer ? argument : memory_.resolve(argument));
  };
  set(own);
  // A kernel keeps its arguments, so the launches of a loop need only their own.
  const std::pair shared(&kernel, launch.shared.begin);
  if (std::exchange(last_shared_, shared) != shared) {
    set(list_.at(launch.shared));
    if (device_.has(Quirk::cuts_long_loops))
      kernel.change(index, KernelArgument::of((guard_ ? *guard_ : guard_.emplace(*queue_)).words()));
  }
  if (device_.has(Quirk::loses_kernels_at_exit)) require_not_lost(device_, Quirk::loses_kernels_at_exit);

  const std::size_t group_size = kernel.group_size();
  const std::size_t work_items = launch.groups * group_size;
  if (device_.has(Quirk::miscounts_kernel_users)) {
    if (!widths_) widths_.emplace(order_.backlog, *queue_, earlier_);
    widths_->make_way(kernel, work_items, waits_);
  }
  if (launch.groups > device_.max_grid / group_size) {
    send_in_pieces(kernel, launch.groups, needs_event(is_last));
  } else {
    send(needs_event(is_last), CLSPLICE_NAMED(clEnqueueNDRangeKernel), kernel.handle(), cl_uint{1}, nullptr,
         &work_items, &group_size);
  }
  ++list_.state_.launches;
  Profiler::note(kernel.name(), last_, *queue_);
}

/// `base/entry.cl` reads the offsets.
void Submission::send_in_pieces(const Kernel& kernel, std::size_t groups, bool with_event) {
  const std::array<std::size_t, 2> group{kernel.group_size(), 1};
  if (!device_.has_long_addresses)
    refuse("{} needs {} groups of {}, and {} counts work-items in 32 bits", kernel.name(), groups, group[0],
           device_.name);
  const std::size_t most = device_.max_grid / group[0];
  for (std::size_t first = 0; first < groups; first += most) {
    const std::array<std::size_t, 2> offset{first * group[0], groups};
    const std::array<std::size_t, 2> piece{std::min(groups - first, most) * group[0], 1};
    send(with_event, CLSPLICE_NAMED(clEnqueueNDRangeKernel), kernel.handle(), cl_uint{2}, offset.data(), piece.data(),
         group.data());
  }
}

/// The blocking forms of OpenCL's reads and writes can wait for a whole out-of-order queue, so they are not used.
void Submission::send_transfer(const CommandList::Transfer& transfer, bool is_last) {
  static constexpr std::array<std::byte, 4> zeros{};
  const auto [kind, buffers, from_offset, to_offset, bytes, host] = transfer;
  cl_mem from = memory_.resolve(list_.at(buffers)[0]).handle();
  cl_mem to = memory_.resolve(list_.at(buffers)[1]).handle();
  const bool has_event = host != nullptr || needs_event(is_last);  // After a failure, the host's memory is waited for.
  const auto send_noted = [&](auto function, const char* call, auto... args) {
    send(has_event, function, call, args...);
    Profiler::note(call, last_, *queue_);
  };
  switch (kind) {
    case CommandList::Transfer::Kind::zero:
      return send_noted(CLSPLICE_NAMED(clEnqueueFillBuffer), to, zeros.data(),
                        (to_offset | bytes) % zeros.size() == 0 ? zeros.size() : 1, to_offset, bytes);
    case CommandList::Transfer::Kind::copy:
      return send_noted(CLSPLICE_NAMED(clEnqueueCopyBuffer), from, to, from_offset, to_offset, bytes);
    case CommandList::Transfer::Kind::read:
      return send_noted(CLSPLICE_NAMED(clEnqueueReadBuffer), from, cl_bool{CL_FALSE}, from_offset, bytes, host);
    case CommandList::Transfer::Kind::write:
      return send_noted(CLSPLICE_NAMED(clEnqueueWriteBuffer), to, cl_bool{CL_FALSE}, to_offset, bytes, host);
  }
}

/// Returns the event that covers all that was sent.
cl::Event Submission::close() {
  if (last_() == nullptr) {
    send(/*with_event=*/true, CLSPLICE_NAMED(clEnqueueMarkerWithWaitList));
  } else if (guard_) {
    const cl::Event verdict = guard_->verdict(*queue_, last_);
    waits_ = {last_(), verdict()};
    send(/*with_event=*/true, CLSPLICE_NAMED(clEnqueueMarkerWithWaitList));
  }
  const CommandPtr call = publish();
  if (!device_.has(Quirk::starts_work_unflushed)) check(clFlush(queue_->handle()), "clFlush");
  if (device_.has(Quirk::compiles_at_launch) && !is_behind_user_event_) see_launch_compiled(*call);
  if (must_keep_up_) order_.backlog.keep_up();
  return std::move(last_);
}

/// Enters the call in its arrays' histories, and gives up the lock.
CommandPtr Submission::publish() {
  auto call = std::make_shared<const Command>(last_, queue_, is_plain_, std::move(first_));
  must_keep_up_ = order_.backlog.add(call, calls_);
  if (!list_.host_memory_.empty()) order_.backlog.hold(call, list_.host_memory_);
  if (widths_) widths_->publish(call);
  widths_.reset();
  // The status of an earlier write on this queue is asked only now, while the new commands run. If it has failed, so
  // has all that this call writes; but some drivers see to that themselves.
  const auto failed = std::ranges::find_if(earlier_, [&](const CommandPtr& earlier) {
    return !device_.has(Quirk::fails_for_good) && earlier->precedes_all_on(*queue_) && earlier->status() < CL_COMPLETE;
  });
  for_each_history([&](History& history, Access access) {
    history.note_ordered(call, *queue_, access);
    if (failed != earlier_.end() && access == Access::write) history.note(*failed, access);
  });
  lock_.unlock();
  if (failed != earlier_.end()) (*failed)->is_pending(earlier_write);  // Throws.
  return call;
}

}  // namespace clsplice::detail
