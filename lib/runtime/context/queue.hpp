// A command queue with the facts that every call asks about it.
#pragma once

#include <memory>

#include "clsplice/opencl.hpp"

namespace clsplice::detail {

struct Queue {
  cl::Context context;  ///< Intel's runtime lets a context die while its queues live.
  cl::CommandQueue handle;
  cl_device_id device;
  bool is_in_order;
  bool is_profiling;
};

using QueuePtr = std::shared_ptr<const Queue>;

/// @throws ArgumentError for a null queue.
QueuePtr inspect_queue(cl_command_queue queue);

cl::CommandQueue make_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties = 0);

}  // namespace clsplice::detail
