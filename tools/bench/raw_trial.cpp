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
        is_axpy_(problem.operation == Operation::axpy),
        makes_event_(makes_event) {
    const std::size_t group = is_cpu(queue) ? 1 : 256;
    const std::string options = "-DN=" + std::to_string(problem.size) + " -DGROUP=" + std::to_string(group);
    const cl::Program program(clsplice::context_of(queue), std::string(raw_source));
    if (program.build(options.c_str()) != CL_SUCCESS) throw std::runtime_error("the hand-written kernels do not build");
    kernel_ = cl::Kernel(program, name_of(problem.operation));
    work_items_ = is_axpy_ ? problem.size : group;
  }

  double time() override {
    arrays_.reset();
    const cl::Buffer x = arrays_.x.buffer();
    const cl::Buffer out = arrays_.result.buffer();
    cl::Event event;
    return milliseconds_of([&] {
      kernel_.setArg(0, x);
      kernel_.setArg(1, out);
      if (is_axpy_) kernel_.setArg(2, float{axpy_factor});
      const std::size_t* group = is_axpy_ ? nullptr : &work_items_;
      clEnqueueNDRangeKernel(queue_(), kernel_(), 1, nullptr, &work_items_, group, 0, nullptr,
                             makes_event_ ? &event() : nullptr);
      queue_.finish();
    });
  }

  Words result() override { return download({arrays_.result}); }

 private:
  cl::CommandQueue queue_;
  DeviceArrays arrays_;
  bool is_axpy_;
  bool makes_event_;
  cl::Kernel kernel_;
  std::size_t work_items_ = 0;
};

}  // namespace

std::unique_ptr<Trial> raw_trial(const Problem& problem, const cl::CommandQueue& queue, bool makes_event) {
  return std::make_unique<RawTrial>(problem, queue, makes_event);
}

}  // namespace bench
