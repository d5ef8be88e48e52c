// Exits and forks. Drivers compile and run on threads of their own, and crash if their static objects are destroyed
// meanwhile. A forked child has none of those threads.
#pragma once

#include <memory>
#include <utility>

#include "core/device_facts.hpp"
#include "runtime/ordering/backlog.hpp"

namespace clsplice::detail {

/// Call it once a driver is loaded. From then on forks are counted, and an exit waits for the work that can finish.
void watch_process(Quirks quirks);

bool is_exiting();
/// Holds up any thread but the exiting one, so that it starts nothing new. Not for ever: a destructor may join it.
void give_way_to_exit();

/// While it lives, an exit from another thread waits.
class Building {
 public:
  Building();
  Building(const Building&) = delete;
  Building& operator=(const Building&) = delete;
  ~Building();
};

/// After a build from source. The first makes the static objects that later ones need.
void note_compiler_used();
/// @throws Error if the device has that quirk, and the exit has come so far that it would crash.
void require_not_lost(const DeviceFacts& device, Quirk loss);

/// For a driver that `compiles_at_launch`. After a build, waits until the call's first kernel is compiled.
void see_launch_compiled(const Command& call);

/// Differs in a forked child.
unsigned fork_count();

/// Like `std::make_shared`, but a forked child leaves the object as it is.
template <class T, class... Args>
std::shared_ptr<T> make_shared_in_process(Args&&... args) {
  struct Holder {
    explicit Holder(std::in_place_t /*tag*/, Args&&... given) : value(std::forward<Args>(given)...) {}
    ~Holder() {
      if (forks == fork_count()) value.~T();
    }
    const unsigned forks = fork_count();
    union {
      T value;
    };
  };
  auto holder = std::make_shared<Holder>(std::in_place, std::forward<Args>(args)...);
  T* const value = &holder->value;
  return {std::move(holder), value};
}

}  // namespace clsplice::detail
