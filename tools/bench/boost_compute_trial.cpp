#include "opencl_trials.hpp"

// After ours, which sets the OpenCL version.
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/iota.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/random/threefry_engine.hpp>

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
      compute::transform(begin, end, out, out, static_cast<T>(axpy_factor) * compute::lambda::_1 + compute::lambda::_2,
                         queue_);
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
      : sorts_(problem.operation != Operation::copy_if),
        queue_(queue()),
        input_(upload_input(problem, queue)),
        output_(input_.copy()),
        values_(clsplice::to_device(queue, problem.y)),
        x_(input_.buffer()()),
        out_(output_.buffer()()),
        count_(problem.size) {}

  double time() override {
    using Iterator = compute::buffer_iterator<cl_uint>;
    const Iterator begin(x_, 0);
    const Iterator end(x_, input_.size());
    const Iterator out(out_, 0);
    if (sorts_) compute::copy(begin, end, out, queue_);
    sorted_values_ = values_.copy();
    const Iterator values(compute::buffer(sorted_values_.buffer()()), 0);
    queue_.finish();
    return milliseconds_of([&] {
      if (values_.size() > 0) {
        compute::stable_sort_by_key(out, Iterator(out_, count_), values, queue_);
      } else if (sorts_) {
        compute::sort(out, Iterator(out_, count_), queue_);
      } else {
        count_ = compute::copy_if(begin, end, out, compute::lambda::_1 < select_limit<cl_uint>, queue_).get_index();
      }
      queue_.finish();
    });
  }

  Words result() override { return download({output_.slice(0, count_), sorted_values_}); }

 private:
  bool sorts_;
  compute::command_queue queue_;
  clsplice::Array input_;
  clsplice::Array output_;
  clsplice::Array values_;
  clsplice::Array sorted_values_;
  compute::buffer x_;
  compute::buffer out_;
  std::size_t count_;
};

/// Its Threefry engine scrambles counters in place, and does not fit its distributions, so a transform follows. The
/// counters are set outside the time.
class BoostComputeFill : public PeerFill<> {
 public:
  BoostComputeFill(const Problem& problem, const cl::CommandQueue& queue)
      : PeerFill(problem),
        queue_(queue()),
        engine_(queue_),
        array_(upload_input(problem, queue)),
        out_(array_.buffer()()),
        words_(problem.operation == Operation::random_words ? out_ : out_.clone(queue_)) {}

  double time() override {
    BOOST_COMPUTE_FUNCTION(float, uniform, (const cl_uint x), { return (x >> 8) * 0x1p-24f; });
    BOOST_COMPUTE_FUNCTION(compute::float2_, normal, (const compute::uint2_ x), {
      const float radius = sqrt(-2 * log(1 - (x.x >> 8) * 0x1p-24f)), angle = x.y * 0x1p-31f * M_PI_F;
      return (float2)(radius * cos(angle), radius * sin(angle));
    });
    const std::size_t size = problem_.size;
    compute::iota(at<cl_uint>(0), at<cl_uint>(size), 0, queue_);
    queue_.finish();
    return milliseconds_of([&] {
      engine_.generate(at<cl_uint>(0), at<cl_uint>(size), queue_);
      if (problem_.operation == Operation::uniform)
        compute::transform(at<cl_uint>(0), at<cl_uint>(size), out<float>(), uniform, queue_);
      if (problem_.operation == Operation::normal) {
        compute::transform(at<compute::uint2_>(0), at<compute::uint2_>(size / 2), out<compute::float2_>(), normal,
                           queue_);
      }
      queue_.finish();
    });
  }

  Words result() override { return download({array_}); }

 private:
  template <class T>
  compute::buffer_iterator<T> at(std::size_t index) const {
    return {words_, index};
  }
  template <class T>
  compute::buffer_iterator<T> out() const {
    return {out_, 0};
  }

  compute::command_queue queue_;
  compute::threefry_engine<> engine_;
  clsplice::Array array_;
  compute::buffer out_;
  compute::buffer words_;
};

}  // namespace

std::unique_ptr<Trial> boost_compute_trial(const Problem& problem, const cl::CommandQueue& queue) {
  if (!problem.is_plain()) return nullptr;
  if (problem.operation >= Operation::random_words) return std::make_unique<BoostComputeFill>(problem, queue);
  if (problem.element == Element::u32 &&
      (problem.operation == Operation::copy_if || problem.operation == Operation::sort ||
       problem.operation == Operation::sort_pairs)) {
    return std::make_unique<BoostComputeRearranging>(problem, queue);
  }
  if (problem.operation == Operation::segmented_scan || problem.rearranges()) return nullptr;
  return make_trial<BoostComputeTrial>(problem, queue);
}

}  // namespace bench
