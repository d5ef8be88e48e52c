// Where the device's time goes.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "clsplice/opencl.hpp"

namespace clsplice {

/// Times on the device's clock.
struct Profile {
  using Milliseconds = std::chrono::duration<double, std::milli>;

  struct Step {
    std::string name;    ///< A kernel's, such as "sort_sweep"; for a copy, a fill or a transfer, the OpenCL function's.
    Milliseconds start;  ///< After the earliest step's.
    Milliseconds duration;
  };

  Milliseconds total{};       ///< From the earliest start to the latest end, with any gaps.
  std::vector<Step> steps{};  ///< In the order in which they were enqueued.
};

/// Runs `calls`, waits for all that the library enqueued from this thread meanwhile, and returns its times.
/// @throws ArgumentError if some of it ran on a queue without CL_QUEUE_PROFILING_ENABLE, or on another device than the
/// rest. The calls have then still been made.
Profile profile(const std::function<void()>& calls);

/// A new in-order queue with CL_QUEUE_PROFILING_ENABLE, on the same context and device.
cl::CommandQueue profiling_queue(const cl::CommandQueue& like);

/// A table with a line for each step, and one for the total.
std::string to_string(const Profile& profile);

}  // namespace clsplice
