// The one moment of enqueueing: a list takes its turn after the earlier uses of its arrays,
// goes to the driver, and becomes those arrays' latest use.
#pragma once

#include <mutex>
#include <optional>

#include "runtime/launch/grid_widths.hpp"
#include "runtime/launch/loop_guard.hpp"
#include "runtime/launch/scratch_memory.hpp"

namespace clsplice::detail {

/// `await`, for a list that was submitted to that queue.
void await_call(const cl::Event& event, const QueuePtr& queue, const DeviceFacts& device);

class Submission {
 public:
  /// All must outlive it. The queue is on the list's device. `calls` is how many the list stands for.
  Submission(const CommandList& list, ScratchMemory& memory, const QueuePtr& queue, const WaitList& wait_for,
             std::size_t calls = 1)
      : list_(list),
        order_(*list.state_.order),
        queue_(queue),
        wait_for_(wait_for),
        device_(list.device()),
        memory_(memory),
        calls_(calls) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  /// After an exception, still publishes what was enqueued, so that the pool does not reuse its memory early.
  ~Submission();

  cl::Event run();
  void run_and_wait();
  void run_around(const std::function<void()>& work);

 private:
  template <class Visit>
  void for_each_history(Visit visit);
  /// Whether each command must name those before it. Only that is sure to hand on a user event's or a guard's failure.
  bool chains_by_events() const {
    return !queue_->is_in_order || is_behind_user_event_ || device_.has(Quirk::cuts_long_loops);
  }
  bool needs_event(bool is_last) const;
  void take_turn();
  void wait(const cl::Event& event) const { await_call(event, queue_, device_); }
  void send_launch(const CommandList::Launch& launch, std::span<const KernelArgument> own, bool is_last);
  void send_in_pieces(const Kernel& kernel, std::size_t groups, bool with_event);
  void send_transfer(const CommandList::Transfer& transfer, bool is_last);
  template <class Function, class... Args>
  void send(bool with_event, Function function, const char* call, Args... args);
  cl::Event close();
  CommandPtr publish();

  const CommandList& list_;
  Order& order_;
  const QueuePtr& queue_;
  const WaitList& wait_for_;
  const DeviceFacts& device_;
  ScratchMemory& memory_;
  std::size_t calls_;
  std::vector<CommandPtr> earlier_;
  std::vector<cl_event> waits_;  // Of the next command.
  std::pair<const Kernel*, std::size_t> last_shared_{};
  std::optional<LoopGuard> guard_;
  bool is_behind_user_event_ = false;
  bool is_plain_ = false;  // It waits for no event, and so is sure to run.
  bool has_sent_ = false;
  bool must_keep_up_ = false;
  cl::Event first_;  // Of the first command, if it has one and is not the latest.
  cl::Event last_;   // Of the latest command, if it has one.
  std::unique_lock<std::mutex> lock_;
  std::optional<GridWidths> widths_;
};

}  // namespace clsplice::detail
