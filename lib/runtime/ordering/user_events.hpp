// The user events that commands wait for. Setting one to an error fails every command behind it, and PoCL 3.1 crashes
// on any of those whose event has been released. So while one is unset, all events are kept.
#pragma once

#include "runtime/ordering/history.hpp"

namespace clsplice::detail {

/// Not safe between threads: the context's ordering mutex guards it.
class UserEvents {
 public:
  void add(const CommandPtr& user_event) { unset_.note(user_event, Access::read); }
  void keep(const CommandPtr& command) { kept_.note(command, Access::read); }

  bool is_any_unset() {
    if (!unset_.forget_ended()) return true;
    kept_.forget_ended();
    return false;
  }
  /// Returns whether nothing is left.
  bool forget_ended() { return unset_.forget_ended() && kept_.forget_ended(); }

 private:
  History unset_;
  History kept_;
};

}  // namespace clsplice::detail
