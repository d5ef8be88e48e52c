#include "algorithms/descriptor.hpp"

#include "algorithms/runs/policy.hpp"
#include "algorithms/runs/runs.hpp"
#include "algorithms/select/policy.hpp"

namespace clsplice::detail {
namespace {

Fields find_runs_fields(RunsSpec& spec) {
  return {CLSPLICE_FIELD(dtype),       {"is_equal_expr", &spec.test}, CLSPLICE_FIELD(extra_args),
          CLSPLICE_FIELD(index_dtype), CLSPLICE_FIELD(preamble),      CLSPLICE_FIELD(options)};
}

Fields reduce_by_key_fields(RunsSpec& spec) {
  Fields fields = find_runs_fields(spec);
  fields.insert(fields.begin() + 1,
                {CLSPLICE_REQUIRED(value_dtype), CLSPLICE_FIELD(reduce_expr), CLSPLICE_FIELD(neutral)});
  return fields;
}

void build_run_finder(ContextState& state, const RunsSpec& spec) {
  const RunFinder built(state, with_comparison(spec));
}

/// A run starts at each key whose three lowest bits are 0.
Workload runs_workload(bool reduces, const TuningCase& tried) {
  const auto finder =
      tried.build<RunFinder>(RunsSpec{{Selection::unique, tried.dtype, tried.dtype.lanes() > 1 ? "b.x & 7" : "b & 7"},
                                      reduces ? tried.dtype : DType(),
                                      "a ^ b",
                                      "0"});
  const auto append = [finder, reduces](CommandList& commands, const Array& x, const Array& y) {
    const auto [keys, ends] =
        finder->append(commands, std::span<const Argument>(arguments(x, y)).first(reduces ? 2 : 1));
    return std::vector{with_count(keys, {}), with_count(ends, {})};
  };
  const auto solve = [reduces, size = tried.dtype.size()](std::string_view x, std::string_view y) {
    std::string keys;
    std::string ends;
    for (std::size_t at = 0; at < x.size();) {
      keys += x.substr(at, size);
      std::string end = reduces ? std::string(size, '\0') : bytes_of(at / size, sizeof(cl_int));
      do {
        if (reduces) xor_into(end, y.substr(at));
        at += size;
      } while (at < x.size() && (x[at] & 7) != 0);
      ends += end;
    }
    return Workload::Results{keys, reduces ? ends : ends + bytes_of(x.size() / size, sizeof(cl_int))};
  };
  return {append, solve};
}

Tunable runs_tunable(const PolicyTable& table, bool reduces) {
  const auto fitted = [reduces](const Target& target, const DType& dtype) {
    return runs_policy(target, dtype.size(), reduces ? dtype.size() : 0);
  };
  return {&table, select_knobs, fitted, std::bind_front(runs_workload, reduces)};
}

}  // namespace

Descriptor describe_runs() {
  const RunsSpec blank{{Selection::unique}};
  return {{{"find_runs", find_runs_fields, build_run_finder, blank},
           {"reduce_by_key", reduce_by_key_fields, build_run_finder, blank}},
          {runs_tunable(find_runs_table, false), runs_tunable(reduce_by_key_table, true)}};
}

}  // namespace clsplice::detail
