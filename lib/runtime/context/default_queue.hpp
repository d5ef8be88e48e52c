// The process's default queue, as the rest of the runtime sees it.
#pragma once

#include "runtime/context/queue.hpp"

namespace clsplice::detail {

/// Null until `default_queue` has been called.
QueuePtr default_queue_if_made();

}  // namespace clsplice::detail
