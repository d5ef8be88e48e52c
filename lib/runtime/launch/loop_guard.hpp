// For a driver that silently cuts long loops short: makes a call's event fail if that happened to one of its kernels.
// `base/entry.cl` has their half.
#pragma once

#include "runtime/context/queue.hpp"

namespace clsplice::detail {

class LoopGuard {
 public:
  /// What the event then has, and so those of the commands that wait for it. No driver's own code.
  static constexpr cl_int status_if_cut = -65535;

  explicit LoopGuard(const Queue& queue);

  /// Each kernel's last argument.
  cl_mem words() const { return words_(); }

  /// Enqueues a reading of the words, and returns a user event that ends or fails with it. Never waits.
  /// `reading` is that of the last kernel, and becomes that of the reading.
  cl::Event verdict(const Queue& queue, cl::Event& reading) const;

 private:
  cl::Buffer words_;
};

}  // namespace clsplice::detail
