// Checks and times a kernel's workload under one policy.
#pragma once

#include "algorithms/reduction/reduction.hpp"
#include "tuning/knobs.hpp"

namespace clsplice::detail {

/// The inputs of all workloads, on the device.
struct Samples {
  Samples(const ContextState& users, QueuePtr on_queue, std::size_t array_bytes);

  /// Whether two arrays hold the same bytes. Each may belong to any state of the context.
  bool are_same(const Array& left, const Array& right) const;

  std::shared_ptr<ContextState> state;
  QueuePtr queue;
  std::size_t bytes;
  cl::Buffer x, y;  ///< Random.
  Reduction differences;
};

/// It is built in a state of its own.
class Trial {
 public:
  /// @throws Error if it does not build.
  Trial(const Samples& samples, const Target& target, TunedRow row, const Policy& policy);

  const Policy& policy() const { return policy_; }

  /// Compares whole results with the host's at a few short lengths. Returns what is wrong, if anything is.
  std::string check() const;
  /// At the full length. Whatever a kernel does not write holds a pattern.
  std::vector<Array> results() const { return checked_run(x_.size()); }
  /// The milliseconds of a call at the full length and of one at a sixteenth: the least of several tries each.
  double time() const;

 private:
  std::vector<Array> run(std::size_t length, const Allocator& allocator) const;
  std::vector<Array> checked_run(std::size_t length) const;

  const Samples& samples_;
  std::shared_ptr<ContextState> state_;
  Policy policy_;
  Workload workload_;
  Array x_;
  Array y_;
};

}  // namespace clsplice::detail
