// What keeps a context's calls in order. It outlives the context's state for as long as one of them is unfinished.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/memory/user_buffers.hpp"
#include "runtime/ordering/backlog.hpp"
#include "runtime/ordering/user_events.hpp"

namespace clsplice::detail {

struct Order {
  /// With `is_shared`, the one that all such states of the context have. The last handle to go never waits: it leaves
  /// unfinished calls to a thread that watches them, so that they hold the context no longer than they last.
  static std::shared_ptr<Order> of(cl_context context, Quirks quirks, bool is_shared);
  /// Of all contexts. Once the process is exiting, this also waits for that thread to end.
  static std::vector<std::shared_ptr<Order>> all();

  explicit Order(Quirks quirks) : backlog(quirks) {}

  /// Held from reading the arrays' histories, through the enqueues, to recording the event.
  std::mutex mutex;
  UserEvents user_events;
  UserBuffers user_buffers;
  Backlog backlog;
};

}  // namespace clsplice::detail
