// The unfinished commands that use a piece of memory.
#pragma once

#include <vector>

#include "clsplice/array.hpp"
#include "runtime/ordering/command.hpp"

namespace clsplice::detail {

inline constexpr const char* earlier_write = "a command that was to write the array";

/// Not safe between threads: the context's ordering mutex guards it.
class History {
 public:
  /// Appends what a command with this access must wait for. @throws DeviceError if a write has failed.
  /// For a command on `next`, it leaves that check to the caller where `can_be_checked_late`.
  void collect(Access access, std::vector<CommandPtr>& commands, const Queue* next = nullptr);

  /// Notes a command on `queue` that is known to wait for all that `collect` gave.
  void note_ordered(const CommandPtr& command, const Queue& queue, Access access);
  /// Notes a command of the user's, which may have waited for nothing.
  void note(const CommandPtr& command, Access access);

  /// All that are not known to have ended. Asks the driver nothing.
  void append_to(std::vector<CommandPtr>& commands) const;
  /// Forgets failures too. Returns whether nothing is left.
  bool forget_ended();

  /// Whether a new owner could use the memory on `queue` without waiting for anything extra.
  bool is_out_of_the_way(const Queue& queue) const;
  bool has_failed_write() const;
  /// For a new owner, who must write after these commands, but is not harmed if one has failed.
  void hand_over();

 private:
  std::vector<CommandPtr> writes_;
  std::vector<CommandPtr> reads_;
};

}  // namespace clsplice::detail
