// argmin and argmax: a reduction of entries, and a map that takes the winners apart.
#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/expression/input.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "algorithms/shortcuts/shortcuts.hpp"
#include "clsplice/shortcuts.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

const char* name_of_extreme(bool is_largest) { return is_largest ? "argmax" : "argmin"; }

template <class Spec>
Spec with_entries(Spec spec, const ExtremeTypes& types, bool is_largest) {
  const char* name = name_of_extreme(is_largest);
  const DType& dtype = types.x_dtype;
  if (!is_real_scalar(dtype)) refuse("{}: expected an array of real scalars, got an array of {}", name, dtype.name());
  const bool is_float = dtype.kind() == Kind::floating;
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - 8 * dtype.size());
  const std::uint64_t sign = all - all / 2;
  const int fraction_bits = !is_float ? 0 : dtype.size() == 2 ? 10 : dtype.size() == 4 ? 23 : 52;
  const std::uint64_t lowest = dtype.kind() == Kind::signed_integer ? sign : 0;
  const std::uint64_t highest = is_float ? sign - (std::uint64_t{1} << fraction_bits) : largest_value(dtype);
  if (types.index_dtype.lanes() != 1 || types.index_dtype.kind() != Kind::signed_integer)
    refuse("{}: index_dtype: expected a signed integer type, got '{}'", name, types.index_dtype.name());
  const bool is_wide = std::max(dtype.size(), types.index_dtype.size()) > sizeof(cl_int);
  spec.preamble = template_text("shortcuts/extremes.cl");
  spec.options = fmt::format("-DIS_WIDE={:d} -DFRACTION_BITS={} -DFLIP=(key_bits){}UL -DNO_KEY={}UL", is_wide,
                             fraction_bits, lowest ^ (is_largest ? all : 0),
                             !is_largest ? highest
                             : is_float  ? sign | highest
                                         : lowest);
  spec.name = name;
  spec.type_aliases = {
      {"key_bits", word_type(dtype.size())}, {"entry", is_wide ? "ulong2" : "ulong"}, {"I", types.index_dtype}};
  return spec;
}

Extreme find_extreme(const Expr& x, const ExtremeCall& call, bool is_largest) {
  const char* name = name_of_extreme(is_largest);
  CommandList commands(first_array_of(x), call);
  const Input input(commands, x, name, call.segments, call.axis, Input::Use::reduced);
  const std::size_t longest = input.axis() ? Axis(input.lead(), *input.axis(), name).length : input.lead().capacity();
  const ExtremeTypes types{x.dtype(),
                           call.index_dtype.kind() != Kind::none ? call.index_dtype : index_type_for(longest)};
  ContextState& state = commands.state();
  const std::pair key(types, is_largest);
  const DType bits = word_type(x.dtype().size());
  const auto make_spec = [&] { return finding_spec(types, is_largest); };
  const auto find = input.is_fused() ? input.fused<Reduction>(kind_of("reduction", call), key, make_spec,
                                                              &ReductionSpec::map_expr, bits)
                                     : state.shared<Reduction>(commands.queue()->device, key, make_spec);
  if (longest > largest_value(types.index_dtype))
    refuse("{}: a length of {} is too large for the index_dtype {}", name, longest, types.index_dtype.name());
  const auto unpack =
      state.shared<Elementwise>(commands.queue()->device, key, [&] { return unpacking_spec(types, is_largest); });
  if (!input.is_fused()) {
    state.record(kind_of(name, call), types);
  } else if (state.settings.is_recording()) {
    state.record("elementwise", unpacking_spec(types, is_largest));
  }
  const Array best =
      input.shaped(find->append(commands, {.segments = call.segments, .axis = input.axis()}, input.arguments(bits)));
  const Array value = allocate_alike(commands, best, x.dtype());
  const Array index = allocate_alike(commands, best, types.index_dtype);
  unpack->append(commands, {}, arguments(best, retyped(value, bits), index));
  return {value, index, commands.submit()};
}

}  // namespace

ReductionSpec finding_spec(const ExtremeTypes& types, bool is_largest) {
  return with_entries(ReductionSpec{.arguments = "const key_bits* x",
                                    .dtype = "entry",
                                    .map_expr = "entry_of(x[i], j)",
                                    .reduce_expr = "best_of(a, b)",
                                    .neutral = "(entry)ULONG_MAX"},
                      types, is_largest);
}

ElementwiseSpec unpacking_spec(const ExtremeTypes& types, bool is_largest) {
  return with_entries(ElementwiseSpec{.arguments = "const entry* best, key_bits* value, I* index",
                                      .operation = "value[i] = key_of(best[i]); index[i] = position_of(best[i])"},
                      types, is_largest);
}

}  // namespace detail

Extreme argmin(const Expr& x, const ExtremeCall& call) { return detail::find_extreme(x, call, /*is_largest=*/false); }

Extreme argmax(const Expr& x, const ExtremeCall& call) { return detail::find_extreme(x, call, /*is_largest=*/true); }

}  // namespace clsplice
