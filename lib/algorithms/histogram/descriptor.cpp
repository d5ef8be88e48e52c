#include "algorithms/descriptor.hpp"

#include <cstring>

#include "algorithms/histogram/histogram.hpp"
#include "algorithms/histogram/policy.hpp"

namespace clsplice::detail {
namespace {

Fields histogram_fields(HistogramSpec& spec) {
  return with_usual(
      spec, {CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(dtype), CLSPLICE_FIELD(bin_expr), CLSPLICE_FIELD(weight_expr)});
}

Fields sampled_fields(SampledSpec& spec) {
  Fields fields = histogram_fields(spec);
  fields.push_back(CLSPLICE_FIELD(sample_dtype));
  return fields;
}

Fields binning_fields(BinningTypes& spec) {
  return {CLSPLICE_REQUIRED(x_dtype), CLSPLICE_FIELD(weights_dtype), CLSPLICE_FIELD(dtype)};
}

auto building_histogram(SampledSpec (*make_spec)(const BinningTypes&)) {
  return [make_spec](ContextState& state, const BinningTypes& types) { build_all<Histogram>(state, make_spec(types)); };
}

Knobs histogram_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu)
    return {knob::cpu_groups(), {"accumulators", &Policy::accumulators, knob::doubling(1, 16)}};
  return {knob::group_size(),
          knob::items(),
          knob::groups_per_unit({1, 2, 4, 8, 16, 32, 64, 128, 512}),
          knob::window({1, 2, 3, 4, 6, 8, 12, 16, 24}),
          {"capacity", &Policy::capacity, {1024, 2048, 4096, 8128, 8192, 12224, 16320}}};
}

Workload histogram_workload(const TuningCase& tried) {
  static constexpr std::array<cl_uint, 2> bin_counts{256, 32768};
  const auto low_bits =
      tried.build<Histogram>(HistogramSpec{.arguments = "const uint* x, uint mask", .bin_expr = "x[i] & mask"});
  const auto append = [low_bits](CommandList& commands, const Array& x, const Array&) {
    std::vector<Array> results;
    results.reserve(bin_counts.size());
    for (const cl_uint bins : bin_counts)
      results.push_back(low_bits->append(commands, {.bins = bins}, arguments(x, bins - 1)));
    return results;
  };
  const auto solve = [](std::string_view x, std::string_view) {
    Workload::Results results;
    for (const cl_uint bins : bin_counts) {
      std::vector<cl_uint> counts(bins);
      for (std::size_t at = 0; at < x.size(); at += sizeof(cl_uint)) {
        cl_uint id = 0;
        std::memcpy(&id, &x[at], sizeof id);
        ++counts[id % bins];
      }
      results.emplace_back(reinterpret_cast<const char*>(counts.data()), bins * sizeof(cl_uint));
    }
    return results;
  };
  return {append, solve};
}

}  // namespace

Descriptor describe_histogram() {
  const auto fitted = [](const Target& target, const DType&) { return histogram_policy(target); };
  return {{{"histogram_kernel", histogram_fields, build_all<Histogram, HistogramSpec>},
           {"fused_histogram", sampled_fields, build_all<Histogram, SampledSpec>},
           {"bincount", binning_fields, building_histogram(bincount_spec)},
           {"histogram", binning_fields, building_histogram(histogram_spec)}},
          {{&histogram_table, histogram_knobs, fitted, histogram_workload}}};
}

}  // namespace clsplice::detail
