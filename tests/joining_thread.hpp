#pragma once

#include <thread>

namespace clsplice::test {

/// libc++ has no std::jthread before version 20.
struct JoiningThread : std::thread {
  using std::thread::thread;
  JoiningThread(JoiningThread&&) = default;
  ~JoiningThread() {
    if (joinable()) join();
  }
};

}  // namespace clsplice::test
