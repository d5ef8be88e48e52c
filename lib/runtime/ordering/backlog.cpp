#include "runtime/ordering/backlog.hpp"

#include <algorithm>
#include <thread>

namespace clsplice::detail {
namespace {

/// With an obstacle in sight, that is the likely reason why nothing moves.
constexpr std::chrono::milliseconds longest_explained_standstill{20};
constexpr std::size_t calls_between_sweeps = 64;

bool is_over(const CommandPtr& command) { return command->status_or_error() <= CL_COMPLETE; }

}  // namespace

void nap(WaitClock::time_point since) {
  std::this_thread::sleep_for(
      std::min<WaitClock::duration>((WaitClock::now() - since) / 16, std::chrono::milliseconds(2)));
}

bool Backlog::add(const CommandPtr& call, std::size_t calls) {
  skipped_ += std::min(calls, most_calls / 16);  // So a few runs of any graph may be unfinished.
  if (skipped_ < stride_) return false;
  const std::scoped_lock lock(mutex_);
  calls_.insert(calls_.end(), skipped_ / stride_, call);
  skipped_ %= stride_;
  return calls_.size() >= next_sweep_;
}

void Backlog::add_user_event(const CommandPtr& user_event) {
  const std::scoped_lock lock(mutex_);
  const auto is_same = [&](const CommandPtr& obstacle) { return obstacle->event()() == user_event->event()(); };
  if (obstacles_.empty() || !is_same(obstacles_.back())) obstacles_.push_back(user_event);
}

void Backlog::hold(const CommandPtr& call, std::vector<std::shared_ptr<const void>> memory) {
  const std::scoped_lock lock(mutex_);
  held_.emplace_back(call, std::move(memory));
}

bool Backlog::has_begun(const Command& command) const {
  const bool is_submitted_enough = quirks_.has(Quirk::compiles_at_launch) && !command.is_user_event();
  return command.status_of_first_step() <= (is_submitted_enough ? CL_SUBMITTED : CL_RUNNING);
}

bool Backlog::is_held_up(const Command& command) const {
  return std::ranges::any_of(obstacles_, [&](const CommandPtr& obstacle) { return obstacle->is_beside(command); });
}

void Backlog::sweep() {
  std::erase_if(obstacles_, [&](const CommandPtr& obstacle) { return has_begun(*obstacle); });
  if (std::ranges::all_of(calls_, [&](const CommandPtr& call) { return call->is_in_line_with(*calls_.back()); })) {
    calls_.erase(calls_.begin(), std::ranges::partition_point(calls_, is_over));
  } else {
    std::erase_if(calls_, is_over);
  }
  std::erase_if(held_, [](const auto& held) { return is_over(held.first); });
  next_sweep_ = std::max(2 * calls_.size(), std::max<std::size_t>(calls_between_sweeps / stride_, 4));
}

bool Backlog::forget_ended() {
  const std::scoped_lock lock(mutex_);
  sweep();
  return calls_.empty() && obstacles_.empty() && held_.empty();
}

void Backlog::keep_up() {
  const std::size_t half = most_calls / 2 / stride_;
  std::unique_lock lock(mutex_);
  sweep();
  if (calls_.size() <= half) return;
  std::vector<CommandPtr> older(calls_.begin(), calls_.end() - static_cast<std::ptrdiff_t>(half / 2));
  lock.unlock();
  wait_for(std::move(older));
  forget_ended();
}

void Backlog::wait_for(std::vector<CommandPtr> commands) {
  std::erase_if(commands, is_over);
  if (commands.empty()) return;
  std::unique_lock lock(mutex_);
  std::erase_if(obstacles_, [&](const CommandPtr& obstacle) { return has_begun(*obstacle); });
  const auto is_hopeless = [&](const CommandPtr& command) { return is_held_up(*command) && !has_begun(*command); };
  std::erase_if(commands, is_hopeless);
  if (commands.empty()) return;
  sweep();
  // Only these can be in the way. Later calls would let a busy thread keep this one waiting for ever.
  std::vector<CommandPtr> ahead = calls_;
  ahead.insert(ahead.end(), commands.begin(), commands.end());
  const bool sees_obstacles = !obstacles_.empty();
  lock.unlock();

  if (quirks_.has(Quirk::works_only_when_awaited)) {
    if (sees_obstacles) return;
    for (const CommandPtr& command : commands) clWaitForEvents(1, &command->event()());
  }
  const WaitClock::time_point start = WaitClock::now();
  for (WaitClock::time_point moved = start;; nap(start)) {
    while (!commands.empty() && is_over(commands.back())) commands.pop_back();
    if (commands.empty()) return;
    const auto begun = std::ranges::find_if(ahead, [&](const CommandPtr& call) { return has_begun(*call); });
    if (begun != ahead.end()) {
      ahead.erase(begun, std::find_if_not(begun, ahead.end(), is_over));
      moved = WaitClock::now();
    } else if (WaitClock::now() - moved > (sees_obstacles ? longest_explained_standstill : longest_standstill)) {
      break;
    }
  }
  lock.lock();
  for (const CommandPtr& command : commands) {
    if (!is_held_up(*command) && !has_begun(*command)) obstacles_.push_back(command);
  }
}

void Backlog::wait_for_all() {
  std::unique_lock lock(mutex_);
  std::vector<CommandPtr> all = calls_;
  lock.unlock();
  // What a wait leaves out as held up may begin during that wait.
  do {
    wait_for(all);
    std::erase_if(all, is_over);
  } while (std::ranges::any_of(all, [&](const CommandPtr& call) { return has_begun(*call); }));
}

}  // namespace clsplice::detail
