#include "algorithms/descriptor.hpp"

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "algorithms/scan/scan.hpp"
#include "algorithms/shortcuts/shortcuts.hpp"

namespace clsplice::detail {
namespace {

Fields shortcut_fields(ShortcutTypes& spec) { return {CLSPLICE_REQUIRED(x_dtype), CLSPLICE_FIELD(dtype)}; }
Fields dot_fields(ShortcutTypes& spec) {
  return {CLSPLICE_REQUIRED(x_dtype), CLSPLICE_FIELD(y_dtype), CLSPLICE_FIELD(dtype)};
}
Fields copy_fields(ShortcutTypes& spec) { return {CLSPLICE_REQUIRED(x_dtype)}; }
Fields arange_fields(ShortcutTypes& spec) { return {CLSPLICE_REQUIRED(dtype)}; }
Fields extreme_fields(ExtremeTypes& spec) { return {CLSPLICE_REQUIRED(x_dtype), CLSPLICE_FIELD(index_dtype)}; }

template <class Algorithm, class Spec>
auto building(Spec (*make_spec)(const ShortcutTypes&),
              void (*build)(ContextState&, const Spec&) = build_all<Algorithm, Spec>) {
  return [=](ContextState& state, const ShortcutTypes& types) {
    build(state, make_spec(types));
    if (std::is_same_v<Algorithm, Reduction> && gives_halves(types))
      const Elementwise built(state, to_half_spec(types));
  };
}

template <class Algorithm, class Spec>
auto building_divided(Spec (*make_spec)(const ShortcutTypes&)) {
  return building<Algorithm>(make_spec, build_divided<Algorithm, Spec>);
}

auto building_extreme(bool is_largest,
                      void (*build)(ContextState&, const ReductionSpec&) = build_all<Reduction, ReductionSpec>) {
  return [=](ContextState& state, const ExtremeTypes& types) {
    build(state, finding_spec(types, is_largest));
    const Elementwise built(state, unpacking_spec(types, is_largest));
  };
}

}  // namespace

Descriptor describe_shortcuts() {
  const auto divided = build_divided<Reduction, ReductionSpec>;
  return {{{"sum", shortcut_fields, building<Reduction>(sum_spec)},
           {"dot", dot_fields, building<Reduction>(dot_spec)},
           {"minimum", shortcut_fields, building<Reduction>(minimum_spec)},
           {"maximum", shortcut_fields, building<Reduction>(maximum_spec)},
           {"argmin", extreme_fields, building_extreme(/*is_largest=*/false)},
           {"argmax", extreme_fields, building_extreme(/*is_largest=*/true)},
           {"cumsum", shortcut_fields, building<Scan>(cumsum_spec)},
           {"sum_by_segments", shortcut_fields, building_divided<Reduction>(sum_spec)},
           {"dot_by_segments", dot_fields, building_divided<Reduction>(dot_spec)},
           {"minimum_by_segments", shortcut_fields, building_divided<Reduction>(minimum_spec)},
           {"maximum_by_segments", shortcut_fields, building_divided<Reduction>(maximum_spec)},
           {"argmin_by_segments", extreme_fields, building_extreme(/*is_largest=*/false, divided)},
           {"argmax_by_segments", extreme_fields, building_extreme(/*is_largest=*/true, divided)},
           {"cumsum_by_segments", shortcut_fields, building_divided<Scan>(cumsum_spec)},
           {"arange", arange_fields, building<Elementwise>(arange_spec)},
           {"copy", copy_fields, building<Elementwise>(copy_spec)}}};
}

}  // namespace clsplice::detail
