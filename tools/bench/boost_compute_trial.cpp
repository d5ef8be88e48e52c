#include "opencl_trials.hpp"

// After ours, which sets the OpenCL version.
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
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

  Words result() override { return download({arrays_.result}); }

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

/// copy_if, or a sort in place, of unsigned words.
class BoostComputeRearranging : public Trial {
 public:
  BoostComputeRearranging(const Problem& problem, const cl::CommandQueue& queue)
      : sorts_(problem.operation == Operation::sort),
        queue_(queue()),
        input_(upload_input(problem, queue)),
        output_(input_.copy()),
        x_(input_.buffer()()),
        out_(output_.buffer()()),
        count_(problem.size()) {}

  double time() override {
    using Iterator = compute::buffer_iterator<cl_uint>;
    const Iterator begin(x_, 0);
    const Iterator end(x_, input_.size());
    const Iterator out(out_, 0);
    if (sorts_) compute::copy(begin, end, out, queue_);
    queue_.finish();
    return milliseconds_of([&] {
      if (sorts_) {
        compute::sort(out, Iterator(out_, count_), queue_);
      } else {
        count_ = compute::copy_if(begin, end, out, compute::lambda::_1 < select_limit, queue_).get_index();
      }
      queue_.finish();
    });
  }

  Words result() override { return download({output_.slice(0, count_)}); }

 private:
  bool sorts_;
  compute::command_queue queue_;
  clsplice::Array input_;
  clsplice::Array output_;
  compute::buffer x_;
  compute::buffer out_;
  std::size_t count_;
};

}  // namespace

std::unique_ptr<Trial> boost_compute_trial(const Problem& problem, const cl::CommandQueue& queue) {
  if (problem.operation == Operation::copy_if || (problem.operation == Operation::sort && !problem.is_float)) {
    return std::make_unique<BoostComputeRearranging>(problem, queue);
  }
  if (problem.operation == Operation::segmented_scan || problem.rearranges()) return nullptr;
  return make_trial<BoostComputeTrial>(problem, queue);
}

}  // namespace bench
