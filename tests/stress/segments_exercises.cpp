#include "algorithms/segments/segments_support.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

/// Skewed sizes that leave the first and the last elements out, with the running sums in each.
struct SegmentedCase {
  SegmentedCase(const cl::CommandQueue& queue, std::size_t n, unsigned seed)
      : values(random_values(n, seed, -9, 9)), x(to_device(queue, values)), running(n) {
    Offsets drawn = skewed_sizes(n / 16 + 1, seed, static_cast<cl_long>(n / 8));
    drawn.insert(drawn.begin() + 1, static_cast<cl_long>(n / 2));
    const Offsets starts = starts_of(drawn, 1);
    layout = {"", Segments::from_starts(to_device(queue, starts)), Offsets(starts.begin(), starts.end() - 1),
              Offsets(starts.begin() + 1, starts.end())};
    totals.resize(drawn.size());
    layout.for_each_place(
        n, [&](std::size_t segment, std::size_t, std::size_t i) { running[i] = totals[segment] += values[i]; });
  }

  Ints values;
  Array x;
  Layout layout;
  Ints running, totals;
};

bool sums_by_segments(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const SegmentedCase tried(queue, n, seed);
  const ShortcutCall call{.segments = tried.layout.segments};
  return holds(sum(tried.x, call).value, tried.totals) && holds(cumsum(tried.x, call).value, tried.running);
}

bool stages_by_segments(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const SegmentedCase tried(queue, n, seed);
  const Array y = to_device(queue, Ints(n));
  GenericScanKernel(context_of(queue), int_sum("const int* x, int* y", "y[i] = x[i]", "y[i] = item"))(
      {.segments = tried.layout.segments}, tried.x, y);
  return holds(y, tried.running);
}

bool expands(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints sizes = random_values(n / 3, seed, 0, 5);
  Ints expected;
  for (std::size_t segment = 0; segment < sizes.size(); ++segment)
    expected.insert(expected.end(), static_cast<std::size_t>(sizes[segment]), static_cast<int>(segment));
  const Segments made = Segments::from_sizes(to_device(queue, sizes));
  const Array out = empty<int>(queue, made.total().item<int>());
  ElementwiseKernel(context_of(queue), {.arguments = "int* out", .operation = "out[i] = segment"})({.segments = made},
                                                                                                   out);
  return holds(out, expected);
}

/// Every second segment, from one past the last.
bool visits_taken_segments(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const SegmentedCase tried(queue, n, seed);
  Ints picks;
  Ints expected;
  for (auto pick = static_cast<int>(tried.totals.size()); pick >= 0; pick -= 2) {
    expected.push_back(picks.empty() ? 0 : tried.totals[static_cast<std::size_t>(pick)]);
    picks.push_back(pick);
  }
  const Array totals = to_device(queue, Ints(picks.size()));
  ElementwiseKernel(context_of(queue),
                    {.arguments = "const int* x, int* totals", .operation = "cls_atomic_add(totals + segment, x[i])"})(
      {.segments = tried.layout.segments.take(to_device(queue, picks))}, tried.x, totals);
  return holds(totals, expected);
}

bool goes_along_an_axis(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  constexpr std::size_t width = 3;
  const Ints values = random_values((n / width + 1) * width, seed, -99, 99);
  Ints running = values;
  Ints rows_of_least(width);
  for (std::size_t i = width; i < values.size(); ++i) {
    running[i] += running[i - width];
    int& row = rows_of_least[i % width];
    if (values[i] < values[static_cast<std::size_t>(row) * width + i % width]) row = static_cast<int>(i / width);
  }
  const Array grid = to_device(queue, values).reshape({values.size() / width, width});
  return holds(cumsum(grid, {.axis = 0}).value, running) && holds(argmin(grid, {.axis = 0}).index, rows_of_least);
}

}  // namespace

std::vector<Exercise> segments_exercises() {
  return {{"sums by segments", sums_by_segments},
          {"staged scan by segments", stages_by_segments},
          {"map by segments", expands},
          {"taken segments", visits_taken_segments},
          {"along an axis", goes_along_an_axis}};
}

}  // namespace clsplice::test
