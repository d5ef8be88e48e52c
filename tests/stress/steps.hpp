// A use of each algorithm that never waits, with its oracle. So each may take counted views, and be captured.
#pragma once

#include "stress/exercises.hpp"

namespace clsplice::test {

/// What a step reads, on the host or on the device. The first six have one length, and are all counted or none.
template <class Values>
struct StepInputs {
  Values x{}, y{};   ///< Small numbers, so that sums fit.
  Values keys{};     ///< Any bits.
  Values a{}, b{};   ///< Sorted.
  Values indices{};  ///< Some repeat, and some are out of range.
  Values starts{};   ///< Of segments. They leave out the first element, and may pass the length.
  Values scalar{};
  Values grid{};  ///< Steps go along the middle axis.
  std::vector<std::size_t> shape{};
  std::size_t capacity = 0;
};

using HostInputs = StepInputs<Ints>;
using DeviceInputs = StepInputs<Array>;

struct Step {
  const char* name;
  std::vector<Array> (*on_device)(const DeviceInputs& in);
  std::vector<Ints> (*on_host)(const HostInputs& in);
};

std::span<const Step> all_steps();

/// Device arrays for steps, whose contents and count can change under a graph.
class StepArrays {
 public:
  /// Each array begins `offset` elements into its buffer.
  StepArrays(const cl::CommandQueue& queue, std::size_t capacity, bool is_counted, std::size_t offset = 0);

  /// Overwrites them all, and returns what a step then sees. Only counted views go by `count`.
  HostInputs load(cl_long count, unsigned seed) const;
  const DeviceInputs& inputs() const { return inputs_; }

 private:
  DeviceInputs inputs_;
};

struct CapturedStep {
  CapturedStep(const Step& step, const DeviceInputs& in)
      : graph(capture(in.x.queue(), [&] { results = step.on_device(in); })) {}

  std::vector<Array> results;
  Graph graph;
};

/// "same", or which result first differs, and where.
std::string comparison_of_all(const std::vector<Array>& results, const std::vector<Ints>& expected);

}  // namespace clsplice::test
