// Gathers the lists that one thread submits into one, for a graph.
#pragma once

#include <string_view>

#include "runtime/launch/command_list.hpp"

namespace clsplice::detail {

/// Runs on its thread for as long as it lives. One may run within another.
class Capture {
 public:
  /// `settings` are those of `into`, and get the calls' events and the first allocator that one names.
  Capture(CommandList& into, Call& settings);
  /// Hides the library's own errands from the captures outside it.
  Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  /// Null if lists are to run.
  static Capture* current();
  /// For something that waits for the device. @throws ArgumentError within a capture.
  static void forbid(std::string_view what);
  static void forbid_own_commands();

  /// In place of a submission with these arguments. @throws ArgumentError if that is for another device.
  void take(const CommandList& list, const QueuePtr& queue, const WaitList& wait_for, std::size_t calls = 1);
  void keep(std::shared_ptr<const void> owner) { into_->keep(std::move(owner)); }
  std::size_t calls() const { return calls_; }

 private:
  Capture* outer_;
  CommandList* into_ = nullptr;
  Call* settings_ = nullptr;
  std::size_t calls_ = 0;
};

}  // namespace clsplice::detail
