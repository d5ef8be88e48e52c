#include "algorithms/descriptor.hpp"

#include "algorithms/bitonic/bitonic.hpp"

namespace clsplice::detail {
namespace {

Fields bitonic_fields(BitonicSpec& spec) { return {CLSPLICE_REQUIRED(key_dtype), CLSPLICE_FIELD(idx_dtype)}; }

Knobs bitonic_knobs(const Target& target) {
  const Knob steps{"steps", &Policy::steps, {1, 2, 3, 4}};
  if (target.strategy == Strategy::cpu) return {knob::items(knob::doubling(1024, 32768)), steps};
  return {knob::group_size(), knob::items(knob::doubling(2, 32)), steps};
}

/// Long arrays are for the radix sort.
Workload bitonic_workload(const TuningCase& tried) {
  const auto sort = tried.build<Bitonic>(BitonicSpec{tried.dtype});
  const auto append = [sort](CommandList& commands, const Array& x, const Array&) {
    const Array keys = commands.allocate(x.dtype(), x.size());
    commands.copy(x, keys);
    sort->append(commands, keys, {}, 0);
    return std::vector{keys};
  };
  const auto solve = [size = tried.dtype.size()](std::string_view x, std::string_view) {
    return Workload::Results{gathered(x, size, stable_order(x, size))};
  };
  return {.append = append, .solve = solve, .longest = std::size_t{1} << (tried.built_in.group_size == 1 ? 18 : 22)};
}

}  // namespace

Descriptor describe_bitonic() {
  const auto fitted = [](const Target& target, const DType& dtype) { return bitonic_policy(target, dtype.size(), 0); };
  return {{{"bitonic_sort", bitonic_fields, build_all<Bitonic, BitonicSpec>}},
          {{&bitonic_table, bitonic_knobs, fitted, bitonic_workload}}};
}

}  // namespace clsplice::detail
