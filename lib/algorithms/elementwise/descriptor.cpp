#include "algorithms/descriptor.hpp"

#include "algorithms/elementwise/elementwise.hpp"

namespace clsplice::detail {
namespace {

Fields elementwise_fields(ElementwiseSpec& spec) {
  return with_usual(spec, {CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(operation)});
}

Knobs map_knobs(const Target& target) {
  return target.strategy == Strategy::cpu ? Knobs{knob::cpu_groups()} : Knobs{knob::group_size(), knob::items()};
}

Workload map_workload(const TuningCase& tried) {
  const auto map = tried.build<Elementwise>(ElementwiseSpec{.arguments = "T* out, const T* x, const T* y",
                                                            .operation = "out[i] = x[i] ^ y[i]",
                                                            .type_aliases = {{"T", tried.dtype}}});
  const auto append = [map](CommandList& commands, const Array& x, const Array& y) {
    const Array out = commands.allocate(x.dtype(), x.size());
    map->append(commands, {}, arguments(out, x, y));
    return std::vector{out};
  };
  const auto solve = [](std::string_view x, std::string_view y) {
    std::string out(x);
    xor_into(out, y);
    return Workload::Results{out};
  };
  return {append, solve};
}

}  // namespace

Descriptor describe_elementwise() {
  const auto fitted = [](const Target& target, const DType& dtype) { return map_policy(target, dtype.size()); };
  return {{{"elementwise", elementwise_fields, build_all<Elementwise, ElementwiseSpec>},
           {"elementwise_by_segments", elementwise_fields, build_divided<Elementwise, ElementwiseSpec>}},
          {{&map_table, map_knobs, fitted, map_workload}}};
}

}  // namespace clsplice::detail
