// A context's unfinished calls, and the way to wait for some of them unasked.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "core/quirks.hpp"
#include "runtime/ordering/command.hpp"

namespace clsplice::detail {

using WaitClock = std::chrono::steady_clock;

/// How long the library waits of its own accord for something that shows no progress.
inline constexpr std::chrono::seconds longest_standstill{2};

/// Sleeps between two looks at something that cannot be waited for, the longer the more has passed `since`.
void nap(WaitClock::time_point since);

/// Any command may be behind a user event that the waiting thread is yet to set, and OpenCL does not tell. So waits
/// here poll, and end when nothing moves. That command's queue then counts as held up, until the command begins.
class Backlog {
 public:
  /// `keep_up` begins to wait at half of this.
  static constexpr std::size_t most_calls = 4096;

  explicit Backlog(Quirks quirks) : quirks_(quirks), stride_(quirks.has(Quirk::has_dear_events) ? 64 : 1) {}

  /// Under the context's ordering mutex. Returns whether `keep_up` is due. A graph stands for several `calls`.
  bool add(const CommandPtr& call, std::size_t calls = 1);
  /// While it is unset, waits end sooner.
  void add_user_event(const CommandPtr& user_event);

  /// Keeps host memory for a call. It is let go when that call is forgotten.
  void hold(const CommandPtr& call, std::vector<std::shared_ptr<const void>> memory);

  /// Forgets the calls that have ended, and waits if too many are left.
  void keep_up();
  /// Until they have all ended or are held up. A failure is left for their users to find.
  void wait_for(std::vector<CommandPtr> commands);
  /// Also for the calls that have begun on a queue that is held up.
  void wait_for_all();
  /// Returns whether nothing is left.
  bool forget_ended();

  bool has_begun(const Command& command) const;

 private:
  void sweep();
  bool is_held_up(const Command& command) const;

  const Quirks quirks_;
  const std::size_t stride_;  // One of so many calls is kept.
  std::size_t skipped_ = 0;   // The ordering mutex guards it.

  std::mutex mutex_;
  std::vector<CommandPtr> calls_;      // The oldest first.
  std::vector<CommandPtr> obstacles_;  // Unset user events, and the commands that waits gave up on.
  std::vector<std::pair<CommandPtr, std::vector<std::shared_ptr<const void>>>> held_;
  std::size_t next_sweep_ = 1;
};

}  // namespace clsplice::detail
