// Collects the commands that one thread enqueues, for `profile`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clsplice/profile.hpp"
#include "runtime/context/queue.hpp"

namespace clsplice::detail {

/// Runs on its thread for as long as it lives. One may run within another.
class Profiler {
 public:
  /// One that `hides` keeps the library's own errands from those outside it.
  explicit Profiler(bool hides = false);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  /// If so, every command needs an event.
  static bool is_running();
  static void note(std::string_view name, const cl::Event& event, const Queue& queue);

  /// Waits for the commands.
  Profile result() const;

 private:
  struct Noted {
    std::string name;
    cl::Event event;
    Queue queue;
  };

  Profiler* outer_;
  bool hides_;
  std::vector<Noted> noted_;
};

}  // namespace clsplice::detail
