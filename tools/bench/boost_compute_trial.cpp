#include "opencl_trials.hpp"

// After ours, which sets the OpenCL version.
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/lambda.hpp>

namespace bench {
namespace {

namespace compute = boost::compute;

template <class T>
class BoostComputeTrial : public Trial {
 public:
  BoostComputeTrial(const Problem& problem, const cl::CommandQueue& queue)
      : operation_(problem.operation),
        queue_(queue()),
        arrays_(problem, queue),
        x_(arrays_.x.buffer()()),
        result_(arrays_.result.buffer()()) {}

  double time() override {
    arrays_.reset();
    return milliseconds_of([&] {
      run(compute::make_buffer_iterator<T>(x_, 0), compute::make_buffer_iterator<T>(x_, arrays_.x.size()),
          compute::make_buffer_iterator<T>(result_, 0));
      queue_.finish();
    });
  }

  Words result() override { return arrays_.download(); }

 private:
  using Iterator = compute::buffer_iterator<T>;

  void run(const Iterator& begin, const Iterator& end, const Iterator& out) {
    if (operation_ == Operation::copy) {
      compute::copy(begin, end, out, queue_);
    } else if (operation_ == Operation::axpy) {
      compute::transform(begin, end, out, out, axpy_factor * compute::lambda::_1 + compute::lambda::_2, queue_);
    } else if (operation_ == Operation::sum) {
      compute::reduce(begin, end, out, queue_);
    } else {
      compute::inclusive_scan(begin, end, out, queue_);
    }
  }

  Operation operation_;
  compute::command_queue queue_;
  DeviceArrays arrays_;
  compute::buffer x_;
  compute::buffer result_;
};

}  // namespace

std::unique_ptr<Trial> boost_compute_trial(const Problem& problem, const cl::CommandQueue& queue) {
  if (problem.operation == Operation::segmented_scan) return nullptr;
  return make_trial<BoostComputeTrial>(problem, queue);
}

}  // namespace bench
