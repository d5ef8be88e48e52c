#include "algorithms/descriptor.hpp"

#include "algorithms/reduction/reduction.hpp"
#include "algorithms/segments/policy.hpp"
#include "algorithms/segments/tables.hpp"

namespace clsplice::detail {
namespace {

Fields segment_fields(SegmentTypes& spec) { return {CLSPLICE_FIELD(sizes_dtype), CLSPLICE_REQUIRED(index_dtype)}; }

Knobs walk_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return {knob::cpu_groups()};
  return {knob::group_size(), knob::items(knob::doubling(1, 32)), knob::groups_per_unit(),
          knob::window(knob::doubling(1, 8))};
}

Knobs lines_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return {knob::cpu_groups()};
  return {knob::group_size(), knob::items(knob::doubling(1, 32)), knob::groups_per_unit()};
}

/// Sums the elements that `segment_of` puts together; `call_for` says the same to the kernel, and may reshape `x`.
template <class CallFor, class SegmentOf>
Workload divided_workload(const TuningCase& tried, CallFor call_for, SegmentOf segment_of) {
  const auto fold = tried.build<Reduction>(ReductionSpec{.dtype = tried.dtype, .reduce_expr = "a ^ b", .neutral = "0"});
  const auto append = [=](CommandList& commands, Array x, const Array&) {
    const ReductionCall call = call_for(x);
    return std::vector{fold->append(commands, call, arguments(x))};
  };
  const auto solve = [=, size = tried.dtype.size()](std::string_view x, std::string_view) {
    std::string totals;
    for (std::size_t i = 0, count = x.size() / size; i < count; ++i) {
      const std::optional<std::size_t> segment = segment_of(i, count);
      if (!segment) continue;
      totals.resize(std::max(totals.size(), (*segment + 1) * size));
      for (std::size_t byte = 0; byte < size; ++byte) {
        char& total = totals[*segment * size + byte];
        total = static_cast<char>(total ^ x[i * size + byte]);
      }
    }
    return Workload::Results{totals};
  };
  return {append, solve};
}

/// Short enough to be scanned in tiles, and no divisor of one.
Workload walk_workload(const TuningCase& tried) {
  static constexpr std::size_t size = 100;
  return divided_workload(
      tried,
      [](const Array& x) { return ReductionCall{.segments = Segments::uniform(ceil_div(x.size(), size), size)}; },
      [](std::size_t i, std::size_t) { return std::optional(i / size); });
}

Workload lines_workload(const TuningCase& tried) {
  const auto width_of = [](std::size_t count) { return std::min<std::size_t>(count, 1000); };
  const auto call_for = [=](Array& x) {
    const std::size_t width = width_of(x.size());
    const std::size_t rows = width == 0 ? 0 : x.size() / width;
    x = x.first(rows * width).reshape({rows, width});
    return ReductionCall{.axis = 0};
  };
  return divided_workload(tried, call_for, [=](std::size_t i, std::size_t count) {
    const std::size_t width = width_of(count);
    return i < count / width * width ? std::optional(i % width) : std::nullopt;
  });
}

}  // namespace

Descriptor describe_segments() {
  const auto walk = [](const Target& target, const DType& dtype) {
    return walk_policy(target, dtype.size(), dtype.size());
  };
  const auto lines = [](const Target& target, const DType& dtype) { return lines_policy(target, dtype.size()); };
  return {{{"segments", segment_fields, build_segment_tables}},
          {{&walk_table, walk_knobs, walk, walk_workload}, {&lines_table, lines_knobs, lines, lines_workload}}};
}

}  // namespace clsplice::detail
