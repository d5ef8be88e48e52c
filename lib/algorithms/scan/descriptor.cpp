#include "algorithms/descriptor.hpp"

#include "algorithms/scan/policy.hpp"
#include "algorithms/scan/scan.hpp"

namespace clsplice::detail {
namespace {

Fields scan_fields(ScanSpec& spec) {
  return with_usual(
      spec, {CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(dtype), CLSPLICE_FIELD(input_expr), CLSPLICE_FIELD(scan_expr),
             CLSPLICE_FIELD(neutral), CLSPLICE_FIELD(output_statement), CLSPLICE_FIELD(is_segment_start_expr),
             CLSPLICE_FIELD(input_fetch_exprs), CLSPLICE_FIELD(index_dtype)});
}

Fields array_scan_fields(ArrayScanSpec& spec) {
  return with_usual(spec, {CLSPLICE_FIELD(dtype), CLSPLICE_FIELD(scan_expr), CLSPLICE_FIELD(neutral)});
}

SpecKind array_scan_kind(std::string_view name, ScanSpec (*translate)(const ArrayScanSpec&)) {
  return {name, array_scan_fields,
          [translate](ContextState& state, const ArrayScanSpec& spec) { build_all<Scan>(state, translate(spec)); }};
}

Knobs scan_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return knob::cpu_tiles();
  return knob::with_look_back({knob::group_size(), knob::items(knob::every_other(1, 63))}, target);
}

/// A segment starts where two neighbours in `y` end in the same 7 bits, which takes the loads that equal keys would.
Workload scan_workload(const TuningCase& tried, bool is_segmented) {
  const auto scan =
      tried.build<Scan>(ScanSpec{.arguments = "T* out, const T* x, const uint* y",
                                 .dtype = "T",
                                 .input_expr = "x[i]",
                                 .scan_expr = is_segmented ? "across_seg_boundary ? b : a ^ b" : "a ^ b",
                                 .neutral = "0",
                                 .output_statement = "out[i] = item",
                                 .is_segment_start_expr = is_segmented ? "i == 0 || !((y[i] ^ y[i - 1]) & 127)" : "",
                                 .type_aliases = {{"T", tried.dtype}}});
  const auto append = [scan](CommandList& commands, const Array& x, const Array& y) {
    const Array out = commands.allocate(x.dtype(), x.size());
    scan->append(commands, {}, arguments(out, x, y));
    return std::vector{out};
  };
  const auto solve = [size = tried.dtype.size(), is_segmented](std::string_view x, std::string_view y) {
    std::string out;
    std::string total;
    for (std::size_t i = 0; i < x.size() / size; ++i) {
      if (i == 0 || (is_segmented && ((y[4 * i] ^ y[4 * i - 4]) & 127) == 0)) total.assign(size, '\0');
      xor_into(total, x.substr(i * size));
      out += total;
    }
    return Workload::Results{out};
  };
  return {.append = append, .solve = solve, .y_dtype = dtype_of<cl_uint>()};
}

Tunable scan_tunable(const PolicyTable& table, bool is_segmented) {
  return {&table, scan_knobs,
          [=](const Target& target, const DType& dtype) { return scan_policy(target, dtype, is_segmented); },
          [=](const TuningCase& tried) { return scan_workload(tried, is_segmented); }};
}

}  // namespace

Descriptor describe_scan() {
  const auto build_debug = [](ContextState& state, const ScanSpec& spec) {
    const Scan built(state, spec, Scan::Mode::sequential);
  };
  const auto build_divided_debug = [](ContextState& state, const ScanSpec& spec) {
    Scan(state, spec, Scan::Mode::sequential).build_divided_variants();
  };
  return {{{"scan", scan_fields, build_all<Scan, ScanSpec>},
           {"debug_scan", scan_fields, build_debug},
           {"scan_by_segments", scan_fields, build_divided<Scan, ScanSpec>},
           {"debug_scan_by_segments", scan_fields, build_divided_debug},
           array_scan_kind("inclusive_scan", inclusive_spec),
           array_scan_kind("exclusive_scan", exclusive_spec)},
          {scan_tunable(scan_table, false), scan_tunable(segmented_scan_table, true)}};
}

}  // namespace clsplice::detail
