#include "clsplice/shortcuts.hpp"

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/exact/exact_sum.hpp"
#include "algorithms/expression/input.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "algorithms/scan/scan.hpp"
#include "algorithms/shortcuts/shortcuts.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/arithmetic.hpp"

namespace clsplice {
namespace detail {
namespace {

/// The result's type, after checking that the array's elements convert to it.
DType result_type(std::string_view function, const DType& given, const DType& requested) {
  if (!is_real_scalar(given) && given.kind() != Kind::complex && given.lanes() == 1) {
    refuse("{}: expected an array of numbers, got an array of {}", function, given.name());
  }
  if (requested.kind() == Kind::none) return given.kind() == Kind::boolean ? dtype_of<cl_long>() : given;
  if (requested != given && !(is_real_scalar(requested) && is_real_scalar(given))) {
    refuse("{}: cannot convert {} to the dtype {}", function, given.name(), requested.name());
  }
  return requested;
}

// Halves go to the kernels as their bits, and are computed with as floats, so that every device takes them.

bool is_half(const DType& dtype) { return dtype.kind() == Kind::floating && holds_floats_of(dtype, sizeof(cl_half)); }
std::string lanes_suffix(const DType& dtype) { return dtype.lanes() > 1 ? std::to_string(dtype.lanes()) : ""; }
DType stored_type(const DType& dtype) { return is_half(dtype) ? DType("ushort" + lanes_suffix(dtype)) : dtype; }
DType working_type(const DType& dtype) { return is_half(dtype) ? DType("float" + lanes_suffix(dtype)) : dtype; }

/// Gives the spec `from_half` and `to_half`, if this is a type of halves.
template <class Spec>
void allow_halves(Spec& spec, const DType& dtype) {
  if (!is_half(dtype)) return;
  spec.preamble = template_text("shortcuts/halves.cl");
  spec.options = fmt::format("-DLOAD_HALVES=vload_half{0} -DSTORE_HALVES=vstore_half{0}", lanes_suffix(dtype));
  spec.type_aliases.insert({{"half_bits", stored_type(dtype)}, {"widened", working_type(dtype)}});
}

/// As a `T`, which is the working type for the result `dtype`.
std::string element(std::string_view name, const DType& given, const DType& dtype) {
  if (is_half(given)) return fmt::format("(T)from_half({}[i])", name);
  return fmt::format("{}{}[i]", given == dtype ? "" : "(T)", name);
}

/// The sum of `x`, with `T` as the working type.
ReductionSpec summing(const char* name, const DType& given, const DType& dtype) {
  ReductionSpec spec{.arguments = fmt::format("const {}* x", stored_type(given).name()),
                     .dtype = working_type(dtype),
                     .map_expr = element("x", given, dtype),
                     .reduce_expr = addition(dtype),
                     .neutral = zero(dtype),
                     .name = name,
                     .type_aliases = {{"T", working_type(dtype)}}};
  allow_halves(spec, given);
  return spec;
}

ReductionSpec extreme_spec(const char* name, bool is_minimum, const ShortcutTypes& types) {
  const bool stays_bool = types.x_dtype.kind() == Kind::boolean && types.dtype.kind() == Kind::none;
  const DType dtype = stays_bool ? types.x_dtype : result_type(name, types.x_dtype, types.dtype);
  if (dtype.kind() == Kind::complex) refuse("{}: complex numbers have no order", name);
  std::string neutral = is_minimum ? "INFINITY" : "-INFINITY";
  if (dtype.kind() == Kind::signed_integer) {
    neutral = fmt::format("{}{}L{}", is_minimum ? "" : "-", largest_value(dtype), is_minimum ? "" : " - 1");
  } else if (dtype.kind() != Kind::floating) {
    neutral = fmt::format("{}UL", is_minimum ? largest_value(dtype) : 0);
  }
  ReductionSpec spec = summing(name, types.x_dtype, dtype);
  spec.reduce_expr = fmt::format("(a {} b) | (a != a) ? a : b", is_minimum ? '<' : '>');
  spec.neutral = fmt::format("(T)({})", neutral);
  return spec;
}

/// An array for halves, whose type the kernel no longer sees.
void require_halves(const char* kind, const Array& out, const DType& dtype, const Array& x) {
  if (!is_usable_as(out.dtype(), dtype))
    refuse("{}: out: expected an array of {}, got an array of {}", kind, dtype.name(), describe(out.dtype()));
  if (&view_of(out).storage->state() != &view_of(x).storage->state())
    refuse("{}: out belongs to another context", kind);
}

/// The same for an input that may be an expression. A manifest calls a spec that is fused with one a `fused_kind`.
template <class Algorithm, class Spec>
std::shared_ptr<const Algorithm> shortcut_for(const CommandList& commands, const Input& input, const ShortcutCall& call,
                                              const char* kind, const char* fused_kind,
                                              Spec (*make_spec)(const ShortcutTypes&), const ShortcutTypes& types,
                                              Snippet Spec::*reading) {
  if (!input.is_fused()) return shortcut<Algorithm>(commands, kind_of(kind, call), make_spec, types);
  return input.fused<Algorithm>(
      kind_of(fused_kind, call), std::pair(make_spec, types), [&] { return make_spec(types); }, reading,
      stored_type(input.dtype()));
}

Reduced reduce(const char* kind, ReductionSpec (*make_spec)(const ShortcutTypes&), const ShortcutCall& call,
               const Expr& x, const Array& y = {}) {
  const ShortcutTypes types{x.dtype(), y ? y.dtype() : DType(), call.dtype};
  CommandList commands(first_array_of(x), call);
  const Input input(commands, x, kind, call.segments, call.axis, Input::Use::reduced);
  const auto reduction =
      shortcut_for<Reduction>(commands, input, call, kind, "reduction", make_spec, types, &ReductionSpec::map_expr);
  std::vector<Argument> args = input.arguments(stored_type(types.x_dtype));
  if (y) args.emplace_back(as_stored(y));
  ReductionCall inner{.out = call.out, .segments = call.segments, .axis = input.axis()};
  if (!gives_halves(types)) {
    const Array results = reduction->append(commands, inner, args);
    return {call.out ? results : input.shaped(results), commands.submit()};
  }
  const DType& dtype = named_result(types);
  inner.out = is_divided(call) ? Array() : commands.scratch(working_type(dtype), 1);
  const Array totals = input.shaped(reduction->append(commands, inner, args));
  const Array out = call.out ? call.out : allocate_alike(commands, totals, dtype);
  require_halves(kind, out, dtype, input.lead());
  if (const std::size_t size = (call.out ? out.size() : out.capacity()); size != totals.capacity()) {
    refuse("{}: out: expected {}, got {}", kind,
           is_divided(call) ? fmt::format("an element for each of {} segments", totals.capacity()) : "one element",
           size);
  }
  if (input.is_fused() && commands.state().settings.is_recording())
    commands.state().record("elementwise", to_half_spec({dtype}));
  shortcut<Elementwise>(commands, {}, to_half_spec, {dtype})->append(commands, {}, arguments(totals, as_stored(out)));
  return {call.out && totals.count() ? flat_slice(out, 0, out.size()).first(totals.count()) : out, commands.submit()};
}

Reduced sum_exactly(const ShortcutCall& call, const Array& x, const Array& y = {}) {
  CommandList commands(x, call);
  return {ExactSum::of(commands, call, x, y)->append(commands, call, x, y), commands.submit()};
}

}  // namespace

Array as_stored(const Array& array) {
  return array && is_half(array.dtype()) ? retyped(array, stored_type(array.dtype())) : array;
}

const DType& named_result(const ShortcutTypes& types) {
  return types.dtype.kind() != Kind::none ? types.dtype : types.x_dtype;
}

bool gives_halves(const ShortcutTypes& types) { return is_half(named_result(types)); }

ElementwiseSpec to_half_spec(const ShortcutTypes& types) {
  ElementwiseSpec spec{
      .arguments = "const widened* x, half_bits* out", .operation = "out[i] = to_half(x[i])", .name = "rounding"};
  allow_halves(spec, named_result(types));
  return spec;
}

ReductionSpec sum_spec(const ShortcutTypes& types) {
  return summing("sum", types.x_dtype, result_type("sum", types.x_dtype, types.dtype));
}

ReductionSpec dot_spec(const ShortcutTypes& types) {
  const DType& y_dtype = types.y_dtype.kind() != Kind::none ? types.y_dtype : types.x_dtype;
  const DType dtype = result_type("dot", types.x_dtype, types.dtype);
  if (result_type("dot", y_dtype, types.dtype) != dtype) {
    refuse("dot: x holds {} and y holds {}; give a dtype to compute in", types.x_dtype.name(), y_dtype.name());
  }
  ReductionSpec spec = summing("dot", types.x_dtype, dtype);
  spec.arguments += fmt::format(", const {}* y", stored_type(y_dtype).name());
  allow_halves(spec, y_dtype);
  spec.map_expr = dtype.kind() == Kind::complex ? complex_call(dtype, "mul", "x[i], y[i]")
                                                : spec.map_expr + " * " + element("y", y_dtype, dtype);
  return spec;
}

ReductionSpec minimum_spec(const ShortcutTypes& types) { return extreme_spec("minimum", true, types); }

ReductionSpec maximum_spec(const ShortcutTypes& types) { return extreme_spec("maximum", false, types); }

ScanSpec cumsum_spec(const ShortcutTypes& types) {
  const DType dtype = result_type("cumsum", types.x_dtype, types.dtype);
  ScanSpec spec{.arguments = fmt::format("const {}* x, {}* out", stored_type(types.x_dtype).name(),
                                         is_half(dtype) ? "half_bits" : "T"),
                .dtype = working_type(dtype),
                .input_expr = element("x", types.x_dtype, dtype),
                .scan_expr = addition(dtype),
                .neutral = zero(dtype),
                .output_statement = is_half(dtype) ? "out[i] = to_half(item)" : "out[i] = item",
                .index_dtype = "long",
                .name = "cumsum",
                .type_aliases = {{"T", working_type(dtype)}}};
  allow_halves(spec, is_half(dtype) ? dtype : types.x_dtype);
  return spec;
}

ElementwiseSpec arange_spec(const ShortcutTypes& types) {
  if (!is_real_scalar(types.dtype)) refuse("arange: expected a real scalar type, got '{}'", types.dtype.name());
  return {.arguments = "T* out",
          .operation = types.dtype.name() == "half" ? "vstore_half((float)global_i, i, out)" : "out[i] = global_i",
          .name = "arange",
          .type_aliases = {{"T", types.dtype}}};
}

}  // namespace detail

using namespace detail;

Reduced sum(const Array& x, const ShortcutCall& call) {
  return is_summed_exactly(call, x, {}) ? sum_exactly(call, x) : reduce("sum", sum_spec, call, x);
}

Reduced dot(const Array& x, const Array& y, const ShortcutCall& call) {
  if (x.capacity() != y.capacity()) refuse("dot: x has {} elements and y has {}", x.capacity(), y.capacity());
  return is_summed_exactly(call, x, y) ? sum_exactly(call, x, y) : reduce("dot", dot_spec, call, x, y);
}

Reduced minimum(const Array& x, const ShortcutCall& call) { return reduce("minimum", minimum_spec, call, x); }

Reduced maximum(const Array& x, const ShortcutCall& call) { return reduce("maximum", maximum_spec, call, x); }

Scanned cumsum(const Array& x, const ShortcutCall& call) { return expressions::cumsum(x, call); }

Reduced expressions::sum(const Expr& x, const ShortcutCall& call) {
  return call.exact ? clsplice::sum(as_array(x, call), call) : reduce("sum", sum_spec, call, x);
}

Reduced detail::fused_dot(const Expr& x, const Expr& y, const ShortcutCall& call) {
  if (x.node().size() != y.node().size())
    refuse("dot: x has {} elements and y has {}", x.node().size(), y.node().size());
  if (call.exact || x.shape() != y.shape()) return dot(as_array(x, call), as_array(y, call), call);
  ShortcutCall summing = call;
  summing.dtype = result_type("dot", (x * y).dtype(), call.dtype);
  const DType working = working_type(summing.dtype);
  return reduce("dot", sum_spec, summing, cast(x, working) * cast(y, working));
}

Reduced expressions::minimum(const Expr& x, const ShortcutCall& call) {
  return reduce("minimum", minimum_spec, call, x);
}

Reduced expressions::maximum(const Expr& x, const ShortcutCall& call) {
  return reduce("maximum", maximum_spec, call, x);
}

Scanned expressions::cumsum(const Expr& x, const ShortcutCall& call) {
  if (call.exact && (may_round(x.dtype()) || may_round(call.dtype))) refuse("cumsum: exact is only for sum and dot");
  CommandList commands(first_array_of(x), call);
  const Input input(commands, x, "cumsum", call.segments, call.axis);
  const Array& lead = input.lead();
  const auto scan = shortcut_for<Scan>(commands, input, call, "cumsum", "scan", cumsum_spec,
                                       {input.dtype(), {}, call.dtype}, &ScanSpec::input_expr);
  const DType dtype = result_type("cumsum", input.dtype(), call.dtype);
  const Array out = call.out    ? call.out
                    : call.axis ? allocate_alike(commands, lead, dtype)
                                : commands.allocate_like(lead, dtype);
  if (is_half(dtype) || is_half(out.dtype())) require_halves("cumsum", out, dtype, lead);
  if (call.segments && out.capacity() < lead.capacity())
    refuse("cumsum: x has {} elements and out has {}", lead.capacity(), out.capacity());
  if (call.segments && !call.out)
    SegmentPlan::of(commands)->clear_gaps(commands, call.segments, out, Indices::of(lead));
  scan->append(commands, {.segments = call.segments, .axis = call.axis},
               input.arguments(stored_type(input.dtype()), arguments(as_stored(out))));
  const bool takes_count = lead.count() && !out.count() && view_of(out).shape.size() == 1;
  return {takes_count ? with_count(out, lead.count()) : out, commands.submit()};
}

Array detail::arange_part(const cl::CommandQueue& queue, const DType& dtype, std::size_t size,
                          const Allocator& allocator, const Placement& placement) {
  const std::uint64_t end = placement.total.value_or(size);
  if (is_real_scalar(dtype) && dtype.kind() != Kind::floating && end > 0 && end - 1 > largest_value(dtype)) {
    refuse("arange: {} does not fit {}", end - 1, dtype.name());
  }
  Array out = empty(queue, dtype, size, allocator);
  CommandList commands(out, no_settings());
  shortcut<Elementwise>(commands, "arange", arange_spec, {.dtype = dtype})
      ->append(commands, {}, arguments(out), placement);
  commands.submit();
  return out;
}

Array arange(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator) {
  return arange_part(queue, dtype, size, allocator, {});
}

}  // namespace clsplice
