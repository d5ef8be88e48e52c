// The trials that run on an OpenCL queue.
#pragma once

#include <clsplice/clsplice.hpp>
#include <string>

#include "trial.hpp"

namespace bench {

inline bool is_cpu(const cl::CommandQueue& queue) {
  return (clsplice::device_of(queue).getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
}

/// Times `run` and the queue's finish. `reset` comes before, outside the time.
class StepTrial : public Trial {
 public:
  StepTrial(const cl::CommandQueue& queue, Step reset, Step run, std::function<Words()> result)
      : queue_(queue), reset_(std::move(reset)), run_(std::move(run)), result_(std::move(result)) {}

  double time() override {
    reset_();
    queue_.finish();
    return milliseconds_of([&] {
      run_();
      queue_.finish();
    });
  }

  /// The contenders share their memory, so each runs once more.
  Words result() override {
    time();
    return result_();
  }

 private:
  cl::CommandQueue queue_;
  Step reset_;
  Step run_;
  std::function<Words()> result_;
};

std::unique_ptr<Trial> clsplice_trial(const Problem& problem, const cl::CommandQueue& queue);
std::unique_ptr<Trial> boost_compute_trial(const Problem& problem, const cl::CommandQueue& queue);

/// A hand-written axpy, sum or scan of a few floats, launched through the C API.
class RawKernel {
 public:
  RawKernel(const cl::CommandQueue& queue, Operation operation, std::size_t size);

  /// Sets the arguments too. Returns a null event unless it makes one.
  cl::Event launch(const cl::Buffer& x, const cl::Buffer& out, bool makes_event) const;

 private:
  cl::CommandQueue queue_;
  bool is_axpy_;
  cl::Kernel kernel_;
  std::size_t work_items_;
};

std::unique_ptr<Trial> raw_trial(const Problem& problem, const cl::CommandQueue& queue, bool makes_event);

std::unique_ptr<Trial> pyopencl_trial(const Problem& problem, const std::string& python,
                                      const std::string& device_name);
/// On CUDA's first device.
std::unique_ptr<Trial> torch_trial(const Problem& problem, const std::string& python);
/// For another work of `torch_peer.py`.
std::unique_ptr<Trial> torch_trial(const std::string& python, const char* work, std::span<const float> data);
/// An interpreter that can import the package; empty if there is none.
std::string find_python_with(const char* package);

/// The problem's `x` and `y`, each in its own type and at the problem's offset.
clsplice::Array upload_input(const Problem& problem, const cl::CommandQueue& queue);
clsplice::Array upload_other(const Problem& problem, const cl::CommandQueue& queue);
/// The arrays' words, one after another.
Words download(const std::vector<clsplice::Array>& arrays);

/// The arrays of a problem that computes numbers. A shifted scan's input and result overlap, one element apart.
class DeviceArrays {
 public:
  DeviceArrays(const Problem& problem, const cl::CommandQueue& queue);

  /// Restores what a run overwrites of its own input, and waits for that.
  void reset() const;

  clsplice::Array x;
  clsplice::Array y;
  clsplice::Array result;

 private:
  clsplice::Array initial_;
  clsplice::Array overwritten_;
};

}  // namespace bench
