// The work on which a kernel's shapes are checked and timed.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "primitives/tuning.hpp"

namespace clsplice::detail {

/// The inputs of all workloads, on the device.
struct Samples {
  Samples(const ContextState& users, QueuePtr on_queue, std::size_t array_bytes);

  /// Whether two arrays hold the same bytes. Each may belong to any state of the context.
  bool are_same(const Array& left, const Array& right) const;

  std::shared_ptr<ContextState> state;
  QueuePtr queue;
  std::size_t bytes;
  cl::Buffer x;       ///< Random.
  cl::Buffer y;       ///< Random.
  cl::Buffer groups;  ///< A `uint` for each index, which changes where a segment starts.
  Reduction differences;
};

/// One kernel with one shape, built in a state of its own.
class Workload {
 public:
  /// @throws Error if it does not build.
  Workload(const Samples& samples, const Target& target, Tuning::Key key, const Policy& shape);

  const Policy& shape() const { return shape_; }

  /// Compares whole results with plain host loops at a few short lengths. Returns what is wrong, if anything is.
  std::string check() const;
  /// At the full length. Whatever a kernel fails to write holds a pattern.
  std::vector<Array> results() const { return checked_run(length_); }
  /// The milliseconds of a call at the full length and of one at a sixteenth: the least of several tries each.
  double time() const;

 private:
  using Run = std::function<std::vector<Array>(std::size_t length, const Allocator& allocator)>;

  Array view(const cl::Buffer& buffer, const DType& dtype, std::size_t length) const;
  Run make_run() const;
  std::vector<Array> checked_run(std::size_t length) const;
  std::vector<std::string> solve(std::size_t length) const;

  const Samples& samples_;
  std::shared_ptr<ContextState> state_;
  Tunable kernel_;
  DType dtype_;
  DType key_dtype_;  // Of a sort.
  Policy shape_;
  std::size_t length_;
  Array x_;
  Array y_;
  Array groups_;
  Run run_;
};

}  // namespace clsplice::detail
