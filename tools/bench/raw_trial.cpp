#include <stdexcept>

#include "bench_sources.hpp"
#include "opencl_trials.hpp"

namespace bench {
namespace {

class RawAxpyTrial : public Trial {
 public:
  RawAxpyTrial(const Problem& problem, const cl::CommandQueue& queue) : queue_(queue), arrays_(problem, queue) {
    const cl::Program program(clsplice::context_of(queue), std::string(raw_axpy_source));
    if (program.build() != CL_SUCCESS) throw std::runtime_error("the hand-written kernel does not build");
    kernel_ = cl::Kernel(program, "axpy");
  }

  double time() override {
    arrays_.reset();
    const cl::Buffer x = arrays_.x.buffer();
    const cl::Buffer y = arrays_.result.buffer();
    const std::size_t size = arrays_.x.size();
    return milliseconds_of([&] {
      kernel_.setArg(0, axpy_factor);
      kernel_.setArg(1, x);
      kernel_.setArg(2, y);
      clEnqueueNDRangeKernel(queue_(), kernel_(), 1, nullptr, &size, nullptr, 0, nullptr, nullptr);
      queue_.finish();
    });
  }

  Words result() override { return arrays_.download(); }

 private:
  cl::CommandQueue queue_;
  DeviceArrays arrays_;
  cl::Kernel kernel_;
};

}  // namespace

std::unique_ptr<Trial> raw_axpy_trial(const Problem& problem, const cl::CommandQueue& queue) {
  return std::make_unique<RawAxpyTrial>(problem, queue);
}

}  // namespace bench
