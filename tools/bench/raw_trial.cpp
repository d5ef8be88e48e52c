#include <stdexcept>

#include "bench_sources.hpp"
#include "opencl_trials.hpp"

namespace bench {
namespace {

class RawTrial : public Trial {
 public:
  RawTrial(const Problem& problem, const cl::CommandQueue& queue, bool makes_event)
      : queue_(queue),
        arrays_(problem, queue),
        kernel_(queue, problem.operation, problem.size),
        makes_event_(makes_event) {}

  double time() override {
    arrays_.reset();
    const cl::Buffer x = arrays_.x.buffer();
    const cl::Buffer out = arrays_.result.buffer();
    cl::Event event;
    return milliseconds_of([&] {
      event = kernel_.launch(x, out, makes_event_);
      queue_.finish();
    });
  }

  Words result() override { return download({arrays_.result}); }

 private:
  cl::CommandQueue queue_;
  DeviceArrays arrays_;
  RawKernel kernel_;
  bool makes_event_;
};

}  // namespace

RawKernel::RawKernel(const cl::CommandQueue& queue, Operation operation, std::size_t size)
    : queue_(queue), is_axpy_(operation == Operation::axpy) {
  const std::size_t group = is_cpu(queue) ? 1 : 256;
  const std::string options = "-DN=" + std::to_string(size) + " -DGROUP=" + std::to_string(group);
  const cl::Program program(clsplice::context_of(queue), std::string(raw_source));
  if (program.build(options.c_str()) != CL_SUCCESS) throw std::runtime_error("the hand-written kernels do not build");
  constexpr std::size_t long_group = 1024;  // In elements.
  const bool is_long = is_axpy_ && size > long_group;
  kernel_ = cl::Kernel(program, is_long ? "long_axpy" : name_of(operation));
  work_items_ = is_long ? (size / long_group + 1) * (long_group / 4) : is_axpy_ ? size : group;
}

cl::Event RawKernel::launch(const cl::Buffer& x, const cl::Buffer& out, bool makes_event) const {
  const float factor = axpy_factor;
  clSetKernelArg(kernel_(), 0, sizeof(cl_mem), &x());
  clSetKernelArg(kernel_(), 1, sizeof(cl_mem), &out());
  if (is_axpy_) clSetKernelArg(kernel_(), 2, sizeof factor, &factor);
  cl::Event event;
  clEnqueueNDRangeKernel(queue_(), kernel_(), 1, nullptr, &work_items_, is_axpy_ ? nullptr : &work_items_, 0, nullptr,
                         makes_event ? &event() : nullptr);
  return event;
}

std::unique_ptr<Trial> raw_trial(const Problem& problem, const cl::CommandQueue& queue, bool makes_event) {
  return std::make_unique<RawTrial>(problem, queue, makes_event);
}

}  // namespace bench
