// Finding the fastest policies for a device.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "clsplice/opencl.hpp"

namespace clsplice {

/// One kernel, for one size of element.
struct TunedKernel {
  std::string kernel{};
  std::size_t element_size = 0;
  std::string shape{};   ///< The best policy so far, as the file has it.
  double before_ms = 0;  ///< The time of the policy that was in use. 0 if the budget did not reach this kernel.
  double after_ms = 0;
  std::size_t shapes_tried = 0;
  std::vector<std::string> rejected{};  ///< Each policy that failed or gave a wrong result, and why.
  bool is_finished = false;
};

struct TuneSettings {
  /// No build or measurement begins after this.
  std::chrono::duration<double> budget = std::chrono::minutes(5);
  /// By their names in a tuning file, such as "scan". By default all.
  std::vector<std::string> kernels{};
  /// Of 1, 2, 4, 8 and 16. By default all.
  std::vector<std::size_t> element_sizes{};
  /// Of each array that is timed. By default 64 MiB on a CPU and up to 1 GiB elsewhere.
  std::size_t bytes = 0;
  /// Called on the calling thread after each policy, and when a kernel is finished. `progress` goes from 0 to 1.
  std::function<void(const TunedKernel& kernel, double progress)> on_progress{};
};

/// Sweeps policies on the queue's device, under the context's strategy, and starts from those in use. After each kernel
/// it saves the winners in `Runtime::tuning_file`, where kernel objects constructed afterwards find them.
/// @throws ArgumentError for a wrong setting, if tuning is off, or if the file is there but unusable: it is left alone.
/// @throws Error if the file cannot be written, or the policy in use gives a wrong result.
std::vector<TunedKernel> tune(const cl::CommandQueue& queue, const TuneSettings& settings = {});

}  // namespace clsplice
