// Our side: the public API, with the snippets that anyone would write.
#include <functional>

#include "opencl_trials.hpp"

namespace bench {
namespace {

using namespace clsplice;

std::function<void()> make_call(Operation operation, const cl::Context& context, const DeviceArrays& arrays) {
  const TypeAliases types{{"T", arrays.x.dtype()}};
  switch (operation) {
    case Operation::copy: {
      const ElementwiseKernel copy(
          context, {.arguments = "const T* x, T* y", .operation = "y[i] = x[i]", .type_aliases = types});
      return [copy, &arrays] { copy(arrays.x, arrays.result); };
    }
    case Operation::axpy: {
      const ElementwiseKernel axpy(
          context, {.arguments = "T s, const T* x, T* y", .operation = "y[i] += s * x[i]", .type_aliases = types});
      return [axpy, &arrays] { axpy(axpy_factor, arrays.x, arrays.result); };
    }
    case Operation::sum: {
      const ReductionKernel add(context, {.dtype = arrays.x.dtype(), .reduce_expr = "a + b", .neutral = "0"});
      return [add, &arrays] { add({.out = arrays.result}, arrays.x); };
    }
    case Operation::segmented_scan: {
      const GenericScanKernel scan(context, {.arguments = "const T* x, const int* key, T* out",
                                             .dtype = "T",
                                             .input_expr = "x[i]",
                                             .scan_expr = "across_seg_boundary ? b : a + b",
                                             .neutral = "0",
                                             .output_statement = "out[i] = item",
                                             .is_segment_start_expr = "i == 0 || key[i] != key[i - 1]",
                                             .type_aliases = types});
      return [scan, &arrays] { scan(arrays.x, arrays.y, arrays.result); };
    }
    default: {
      const InclusiveScanKernel scan(context, {.dtype = arrays.x.dtype(), .scan_expr = "a + b", .neutral = "0"});
      return [scan, &arrays] { scan(arrays.x, arrays.result); };
    }
  }
}

class ClspliceTrial : public Trial {
 public:
  ClspliceTrial(const Problem& problem, const cl::CommandQueue& queue, std::optional<Strategy> strategy)
      : queue_(queue), arrays_(problem, queue) {
    const Runtime runtime(context_of(queue));
    const Strategy usual = runtime.strategy();
    runtime.set_strategy(strategy.value_or(usual));
    call_ = make_call(problem.operation, context_of(queue), arrays_);
    runtime.set_strategy(usual);
  }

  double time() override {
    arrays_.reset();
    return milliseconds_of([&] {
      call_();
      queue_.finish();
    });
  }

  Words result() override { return arrays_.download(); }

 private:
  cl::CommandQueue queue_;
  DeviceArrays arrays_;
  std::function<void()> call_;
};

}  // namespace

std::unique_ptr<Trial> clsplice_trial(const Problem& problem, const cl::CommandQueue& queue,
                                      std::optional<Strategy> strategy) {
  return std::make_unique<ClspliceTrial>(problem, queue, strategy);
}

}  // namespace bench
