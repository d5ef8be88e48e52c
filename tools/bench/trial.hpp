// One library's attempt at one problem.
#pragma once

#include <chrono>
#include <cstring>
#include <functional>
#include <memory>
#include <string>

#include "oracle.hpp"

namespace bench {

class Trial {
 public:
  Trial() = default;
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  virtual ~Trial() = default;

  /// Runs once, and returns the milliseconds from enqueue to finish on the host's clock.
  virtual double time() = 0;
  /// Of the latest run.
  virtual Words result() = 0;
  /// Overridden by a peer whose right answer may differ from ours.
  virtual bool is_right(const Words& expected) { return result() == expected; }
};

/// A peer's fill, which has a generator of its own.
template <class Base = Trial>
class PeerFill : public Base {
 public:
  template <class... Args>
  explicit PeerFill(const Problem& problem, const Args&... args) : Base(args...), problem_(problem) {}

  bool is_right(const Words& /*expected*/) override { return is_plausible(problem_, this->result()); }

 protected:
  Problem problem_;
};

template <class Function>
double milliseconds_of(Function function) {
  const auto start = std::chrono::steady_clock::now();
  function();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

using Step = std::function<void()>;

/// A peer on the host.
class HostTrial : public Trial {
 public:
  /// `reset` comes before each run, outside the time.
  HostTrial(Step reset, Step run, std::function<Words()> result)
      : reset_(std::move(reset)), run_(std::move(run)), result_(std::move(result)) {}

  double time() override {
    reset_();
    return milliseconds_of(run_);
  }
  Words result() override { return result_(); }

 private:
  Step reset_;
  Step run_;
  std::function<Words()> result_;
};

/// The same bytes, as elements of another type.
template <class To, class From>
std::vector<To> reinterpreted(const From* values, std::size_t count) {
  std::vector<To> result(count * sizeof(From) / sizeof(To));
  if (count > 0) std::memcpy(result.data(), values, count * sizeof(From));
  return result;
}

/// A `Typed<float>` or a `Typed<std::uint32_t>`, as the problem has it.
template <template <class> class Typed, class... Args>
std::unique_ptr<Trial> make_trial(const Problem& problem, const Args&... args) {
  if (problem.element == Element::f32) return std::make_unique<Typed<float>>(problem, args...);
  return std::make_unique<Typed<std::uint32_t>>(problem, args...);
}

// Each returns null for a problem that the library has no function for.
std::unique_ptr<Trial> native_trial(const Problem& problem);
std::unique_ptr<Trial> vqsort_trial(const Problem& problem);
std::unique_ptr<Trial> cub_trial(const Problem& problem);
std::unique_ptr<Trial> curand_trial(const Problem& problem);
/// The name of the device that CUB would run on; empty if there is none.
std::string cub_device_name();

}  // namespace bench
