#include "algorithms/descriptor.hpp"

#include "algorithms/select/policy.hpp"
#include "algorithms/select/select.hpp"

namespace clsplice::detail {
namespace {

Fields select_fields(SelectSpec& spec) {
  const Field test{spec.selection == Selection::unique ? "is_equal_expr" : "predicate", &spec.test};
  return {CLSPLICE_FIELD(dtype),      test,
          CLSPLICE_FIELD(extra_args), CLSPLICE_FIELD(index_dtype),
          CLSPLICE_FIELD(preamble),   CLSPLICE_FIELD(options)};
}

void build_selector(ContextState& state, const SelectSpec& spec) {
  const Selector built(state,
                       spec.selection == Selection::unique && spec.test.empty() ? with_default_comparison(spec) : spec);
}

Workload select_workload(const TuningCase& tried) {
  const auto odd = tried.build<Selector>(
      SelectSpec{.dtype = tried.dtype, .test = tried.dtype.lanes() > 1 ? "ary[i].x & 1" : "ary[i] & 1"});
  const auto append = [odd](CommandList& commands, const Array& x, const Array&) {
    const Partitioned parts = odd->append(commands, arguments(x));
    return std::vector{parts.out_true, parts.count};
  };
  const auto solve = [size = tried.dtype.size()](std::string_view x, std::string_view) {
    std::string kept;
    for (std::size_t at = 0; at < x.size(); at += size) kept += x.substr(at, (x[at] & 1) != 0 ? size : 0);
    return Workload::Results{kept, bytes_of(kept.size() / size, sizeof(cl_int))};
  };
  return {append, solve};
}

}  // namespace

Knobs select_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return {knob::cpu_groups()};
  const Knob rows = knob::items({1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 28, 32});
  Knobs knobs{knob::group_size(), rows};
  if (target.strategy == Strategy::gpu_portable) knobs.push_back(knob::groups_per_unit());
  return knob::with_look_back(std::move(knobs), target);
}

Descriptor describe_select() {
  Descriptor descriptor{.tunables = {{&select_table, select_knobs, select_policy, select_workload}}};
  for (const Selection selection : {Selection::copy_if, Selection::remove_if, Selection::partition, Selection::unique})
    descriptor.kinds.emplace_back(to_string(selection), select_fields, build_selector, SelectSpec{selection});
  return descriptor;
}

}  // namespace clsplice::detail
