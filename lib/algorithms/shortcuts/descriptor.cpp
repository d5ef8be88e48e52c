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

template <class Algorithm, class Spec>
auto building(Spec (*make_spec)(const ShortcutTypes&)) {
  return [make_spec](ContextState& state, const ShortcutTypes& types) {
    build_all<Algorithm>(state, make_spec(types));
    if (std::is_same_v<Algorithm, Reduction> && gives_halves(types))
      const Elementwise built(state, to_half_spec(types));
  };
}

}  // namespace

Descriptor describe_shortcuts() {
  return {{{"sum", shortcut_fields, building<Reduction>(sum_spec)},
           {"dot", dot_fields, building<Reduction>(dot_spec)},
           {"minimum", shortcut_fields, building<Reduction>(minimum_spec)},
           {"maximum", shortcut_fields, building<Reduction>(maximum_spec)},
           {"cumsum", shortcut_fields, building<Scan>(cumsum_spec)},
           {"arange", arange_fields, building<Elementwise>(arange_spec)},
           {"copy", copy_fields, building<Elementwise>(copy_spec)}}};
}

}  // namespace clsplice::detail
