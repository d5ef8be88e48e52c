// The launcher: the commands of one call, ordered after the earlier uses of its arrays.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/launch/grid_widths.hpp"
#include "runtime/launch/loop_guard.hpp"
#include "runtime/launch/profiler.hpp"
#include "runtime/memory/storage.hpp"

namespace clsplice::detail {

/// Scratch words through which the groups of a launch signal to each other. A word counts only if it bears the launch's
/// stamp, so what earlier launches left needs no clearing, which would cost a launch. Word 0 must be left zero.
struct Slate {
  static constexpr std::uint32_t last_stamp = (1U << 29) - 1;

  cl_mem words = nullptr;
  cl_ulong stamp = 0;
  std::size_t unclean_words = 0;  ///< The caller must first set this many to zero.
};

/// Declare every array and allocate all scratch memory first. Then enqueue; each command runs after the one before.
class Submission {
 public:
  /// `wait_for` and `allocator` must outlive the submission.
  Submission(ContextState& state, QueuePtr queue, const WaitList& wait_for, const Allocator& allocator)
      : state_(state),
        queue_(std::move(queue)),
        device_(state.facts_of(queue_->device)),
        wait_for_(wait_for),
        allocator_(allocator) {}
  template <class Settings>
  Submission(ContextState& state, QueuePtr queue, const Settings& call)
      : Submission(state, std::move(queue), call.wait_for, call.allocator) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  /// After an exception, still records what was enqueued, so that the pool does not reuse its memory early.
  ~Submission();

  void use(const ArrayView& array, Access access);
  /// A new array that the commands write.
  Array allocate(const DType& dtype, std::size_t size);
  /// Memory that lives until the commands have run. Null for no elements.
  cl_mem scratch(const DType& dtype, std::size_t size);
  /// Of at least that many `ulong`s. A submission has at most one.
  Slate slate(std::size_t words);

  /// Holds a shared algorithm, since its last launch is sent only by `finish`. A submission has at most one.
  template <class Algorithm>
  const Algorithm& keep(std::shared_ptr<const Algorithm> algorithm) {
    const Algorithm& kept = *algorithm;
    algorithm_ = std::move(algorithm);
    return kept;
  }

  /// Each argument is a plain value, or RawArguments.
  template <class... Args>
  void launch(const Kernel& kernel, std::size_t groups, const Args&... args) {
    make_way();
    cl_uint index = 0;
    (kernel.set(index, args), ...);
    if (device_.has(Quirk::cuts_long_loops)) kernel.set(index, (guard_ ? *guard_ : guard_.emplace(*queue_)).words());
    held_ = {&kernel, groups};
  }

  /// Calls a clEnqueue function with the queue, `args`, and the events.
  template <class Function, class... Args>
  void enqueue(Function function, const char* call, Args... args) {
    make_way();
    send(/*needs_event=*/true, function, call, args...);
    Profiler::note(call, last_, *queue_);
  }

  /// Sets every byte of an array that has been declared and is not empty.
  void zero(const ArrayView& array);

  /// Returns the event that covers all commands. With none, it still covers what they would have waited for.
  cl::Event finish();
  void finish_and_wait();

 private:
  struct Use {
    History* history;
    Access access;
    std::shared_ptr<Storage> owner{};  ///< Keeps the history, even if an exception takes the array first.
  };

  /// A launch is held until the next command or `finish`, since only the last needs an event. On NVIDIA an event
  /// between two launches delays the second.
  struct HeldLaunch {
    const Kernel* kernel = nullptr;
    std::size_t groups = 0;
  };

  template <class Function, class... Args>
  void send(bool needs_event, Function function, const char* call, Args... args) {
    cl_event event = nullptr;
    const auto attempt = [&] {
      return function(queue_->handle(), args..., static_cast<cl_uint>(waits_.size()),
                      waits_.empty() ? nullptr : waits_.data(), needs_event ? &event : nullptr);
    };
    cl_int status = attempt();
    if (is_out_of_memory(status)) {  // Some drivers allocate a buffer only when it is first used.
      state_.pool.trim();
      status = attempt();
    }
    advance(status, call, event);
  }

  /// Whether each command must name those before it. Only that is sure to hand on a gate's or a guard's failure.
  bool chains_by_events() const {
    return !queue_->is_in_order || is_behind_user_event_ || device_.has(Quirk::cuts_long_loops);
  }
  void begin();
  void make_way();
  void send_held(bool needs_event);
  void send_in_pieces(const Kernel& kernel, std::size_t groups, bool needs_event);
  void advance(cl_int status, const char* call, cl_event event);
  CommandPtr record();

  ContextState& state_;
  QueuePtr queue_;
  const DeviceFacts& device_;
  const WaitList& wait_for_;
  const Allocator& allocator_;
  std::vector<Array> allocated_;  // An allocator may have given a sub-buffer, which only its view keeps.
  std::vector<Use> uses_;
  std::vector<CommandPtr> earlier_;
  std::vector<cl_event> waits_;  // Of the next command.
  std::shared_ptr<const void> algorithm_;
  HeldLaunch held_;
  std::optional<LoopGuard> guard_;
  Allocation slate_block_;
  std::uint32_t slate_stamp_ = 0;
  bool is_behind_user_event_ = false;
  bool is_plain_ = false;
  bool has_sent_ = false;
  bool must_keep_up_ = false;
  cl::Event first_;  // Of the first command, if it has one and is not the latest.
  cl::Event last_;   // Of the latest command, if it has one.
  std::unique_lock<std::mutex> lock_;
  std::optional<GridWidths> widths_;
};

/// The buffer of an array that starts at its start; null for a null array.
RawArgument buffer_argument(const Array& array);

/// The queue that a call names, else that of `array`. @throws ArgumentError if it is of another context.
QueuePtr choose_queue(const cl::CommandQueue& named, const ArrayView& array);

}  // namespace clsplice::detail
