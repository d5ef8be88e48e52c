#include "algorithms/descriptor.hpp"

#include "algorithms/reduction/policy.hpp"
#include "algorithms/reduction/reduction.hpp"

namespace clsplice::detail {
namespace {

Fields reduction_fields(ReductionSpec& spec) {
  return with_usual(spec, {CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(dtype), CLSPLICE_FIELD(map_expr),
                           CLSPLICE_FIELD(reduce_expr), CLSPLICE_FIELD(neutral)});
}

Knobs reduce_knobs(const Target& target) {
  return target.strategy == Strategy::cpu ? knob::cpu_tiles()
                                          : Knobs{knob::group_size(), knob::items(), knob::groups_per_unit()};
}

Workload reduce_workload(const TuningCase& tried) {
  const auto fold = tried.build<Reduction>(ReductionSpec{.dtype = tried.dtype, .reduce_expr = "a ^ b", .neutral = "0"});
  const auto append = [fold](CommandList& commands, const Array& x, const Array&) {
    return std::vector{fold->append(commands, {}, arguments(x))};
  };
  const auto solve = [size = tried.dtype.size()](std::string_view x, std::string_view) {
    std::string total(size, '\0');
    for (std::size_t at = 0; at < x.size(); at += size) xor_into(total, x.substr(at));
    return Workload::Results{total};
  };
  return {append, solve};
}

}  // namespace

Descriptor describe_reduction() {
  const auto fitted = [](const Target& target, const DType& dtype) {
    return reduce_policy(target, dtype, dtype.size());
  };
  return {{{"reduction", reduction_fields, build_all<Reduction, ReductionSpec>},
           {"reduction_by_segments", reduction_fields, build_divided<Reduction, ReductionSpec>}},
          {{&reduce_table, reduce_knobs, fitted, reduce_workload}}};
}

}  // namespace clsplice::detail
