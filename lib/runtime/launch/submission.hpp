// The one moment of enqueueing: a list gets its scratch memory, takes its turn after the earlier uses of its arrays,
// goes to the driver, and becomes those arrays' latest use.
#pragma once

#include <mutex>
#include <optional>

#include "runtime/launch/grid_widths.hpp"
#include "runtime/launch/loop_guard.hpp"
#include "runtime/launch/scratch_memory.hpp"

namespace clsplice::detail {

class Submission {
 public:
  explicit Submission(const CommandList& list)
      : list_(list), order_(*list.state_.order), queue_(list.queue_), device_(list.device()), memory_(list) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  /// After an exception, still publishes what was enqueued, so that the pool does not reuse its memory early.
  ~Submission();

  cl::Event run();
  void run_and_wait();

 private:
  template <class Visit>
  void for_each_history(Visit visit);
  /// Whether each command must name those before it. Only that is sure to hand on a user event's or a guard's failure.
  bool chains_by_events() const {
    return !queue_->is_in_order || is_behind_user_event_ || device_.has(Quirk::cuts_long_loops);
  }
  void take_turn();
  void send_launch(const CommandList::Launch& launch, std::span<const KernelArgument> own, bool is_last);
  void send_in_pieces(const Kernel& kernel, std::size_t groups, bool needs_event);
  void send_transfer(const CommandList::Transfer& transfer);
  template <class Function, class... Args>
  void send(bool needs_event, Function function, const char* call, Args... args);
  cl::Event close();
  CommandPtr publish();

  const CommandList& list_;
  Order& order_;
  const QueuePtr& queue_;
  const DeviceFacts& device_;
  ScratchMemory memory_;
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
