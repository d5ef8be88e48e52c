#include "clsplice/shortcuts.hpp"

#include <array>

#include "algorithms/elementwise.hpp"
#include "algorithms/reduction.hpp"
#include "algorithms/scan/scan.hpp"
#include "algorithms/shortcuts.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice {
namespace detail {
namespace {

/// The type to compute in, after checking that the array's elements convert to it.
DType working_type(std::string_view function, const DType& given, const DType& requested) {
  if (!is_real_scalar(given) && given.kind() != Kind::complex && given.lanes() == 1) {
    refuse("{}: expected an array of numbers, got an array of {}", function, given.name());
  }
  if (requested.kind() == Kind::none) return given.kind() == Kind::boolean ? dtype_of<cl_long>() : given;
  if (requested != given && !(is_real_scalar(requested) && is_real_scalar(given))) {
    refuse("{}: cannot convert {} to the dtype {}", function, given.name(), requested.name());
  }
  return requested;
}

/// A `half` is read by the function that needs no half arithmetic.
std::string element(std::string_view name, const DType& given, const DType& dtype) {
  if (given == dtype) return fmt::format("{}[i]", name);
  return given.name() == "half" ? fmt::format("(T)vload_half(i, {})", name) : fmt::format("(T){}[i]", name);
}

std::string complex_call(const DType& dtype, std::string_view function, std::string_view operands) {
  return fmt::format("{}{}({})", dtype.name().substr(0, dtype.name().size() - 1), function, operands);
}

std::string addition(const DType& dtype) {
  return dtype.kind() == Kind::complex ? complex_call(dtype, "add", "a, b") : "a + b";
}
std::string zero(const DType& dtype) {
  return dtype.kind() == Kind::complex ? complex_call(dtype, "new", "0, 0") : "0";
}

/// The sum of `x`, with `T` as the working type.
ReductionSpec summing(const char* name, const DType& given, const DType& dtype) {
  return {.arguments = fmt::format("const {}* x", given.name()),
          .dtype = dtype,
          .map_expr = element("x", given, dtype),
          .reduce_expr = addition(dtype),
          .neutral = zero(dtype),
          .name = name,
          .type_aliases = {{"T", dtype}}};
}

ReductionSpec extreme_spec(const char* name, bool is_minimum, const ShortcutTypes& types) {
  const bool stays_bool = types.x_dtype.kind() == Kind::boolean && types.dtype.kind() == Kind::none;
  const DType dtype = stays_bool ? types.x_dtype : working_type(name, types.x_dtype, types.dtype);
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

/// The algorithm for these types, built on first use.
template <class Algorithm, class Spec>
const Algorithm& shared(const char* kind, Spec (*make_spec)(const ShortcutTypes&), const ShortcutTypes& types,
                        const Array& x, const cl::CommandQueue& queue) {
  ContextState& state = view_of(x).storage->state();
  const std::string key =
      fmt::format("{} {},{},{}", kind, types.x_dtype.name(), types.y_dtype.name(), types.dtype.name());
  const auto& algorithm =
      state.shared_algorithm<Algorithm>(key, choose_queue(queue, view_of(x))->device, [&] { return make_spec(types); });
  state.record(kind, types);
  return algorithm;
}

Reduced reduce(const char* kind, ReductionSpec (*make_spec)(const ShortcutTypes&), const ShortcutCall& call,
               const Array& x, const Array& y = {}) {
  const std::array<Argument, 2> args{x, y};
  return shared<Reduction>(kind, make_spec, {x.dtype(), y ? y.dtype() : DType(), call.dtype}, x, call.queue)
      .enqueue({.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator, .out = call.out},
               std::span(args).first(y ? 2 : 1));
}

}  // namespace

ReductionSpec sum_spec(const ShortcutTypes& types) {
  return summing("sum", types.x_dtype, working_type("sum", types.x_dtype, types.dtype));
}

ReductionSpec dot_spec(const ShortcutTypes& types) {
  const DType& y_dtype = types.y_dtype.kind() != Kind::none ? types.y_dtype : types.x_dtype;
  const DType dtype = working_type("dot", types.x_dtype, types.dtype);
  if (working_type("dot", y_dtype, types.dtype) != dtype) {
    refuse("dot: x holds {} and y holds {}; give a dtype to compute in", types.x_dtype.name(), y_dtype.name());
  }
  ReductionSpec spec = summing("dot", types.x_dtype, dtype);
  spec.arguments += fmt::format(", const {}* y", y_dtype.name());
  spec.map_expr = dtype.kind() == Kind::complex ? complex_call(dtype, "mul", "x[i], y[i]")
                                                : spec.map_expr + " * " + element("y", y_dtype, dtype);
  return spec;
}

ReductionSpec minimum_spec(const ShortcutTypes& types) { return extreme_spec("minimum", true, types); }

ReductionSpec maximum_spec(const ShortcutTypes& types) { return extreme_spec("maximum", false, types); }

ScanSpec cumsum_spec(const ShortcutTypes& types) {
  const DType dtype = working_type("cumsum", types.x_dtype, types.dtype);
  return {.arguments = fmt::format("const {}* x, T* out", types.x_dtype.name()),
          .dtype = dtype,
          .input_expr = element("x", types.x_dtype, dtype),
          .scan_expr = addition(dtype),
          .neutral = zero(dtype),
          .output_statement = "out[i] = item",
          .index_dtype = "long",
          .name = "cumsum",
          .type_aliases = {{"T", dtype}}};
}

ElementwiseSpec arange_spec(const ShortcutTypes& types) {
  if (!is_real_scalar(types.dtype)) refuse("arange: expected a real scalar type, got '{}'", types.dtype.name());
  return {.arguments = "T* out",
          .operation = types.dtype.name() == "half" ? "vstore_half((float)i, i, out)" : "out[i] = i",
          .name = "arange",
          .type_aliases = {{"T", types.dtype}}};
}

}  // namespace detail

using namespace detail;

Reduced sum(const Array& x, const ShortcutCall& call) { return reduce("sum", sum_spec, call, x); }

Reduced dot(const Array& x, const Array& y, const ShortcutCall& call) {
  if (x.size() != y.size()) refuse("dot: x has {} elements and y has {}", x.size(), y.size());
  return reduce("dot", dot_spec, call, x, y);
}

Reduced minimum(const Array& x, const ShortcutCall& call) { return reduce("minimum", minimum_spec, call, x); }

Reduced maximum(const Array& x, const ShortcutCall& call) { return reduce("maximum", maximum_spec, call, x); }

Scanned cumsum(const Array& x, const ShortcutCall& call) {
  const Scan& scan = shared<Scan>("cumsum", cumsum_spec, {x.dtype(), {}, call.dtype}, x, call.queue);
  const DType dtype = working_type("cumsum", x.dtype(), call.dtype);
  const Array out =
      call.out ? call.out : empty(call.queue() != nullptr ? call.queue : x.queue(), dtype, x.size(), call.allocator);
  const std::array<Argument, 2> args{x, out};
  return {out, scan.enqueue({.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator}, args)};
}

Array arange(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator) {
  if (is_real_scalar(dtype) && dtype.kind() != Kind::floating && size > 0 && size - 1 > largest_value(dtype)) {
    refuse("arange: {} does not fit {}", size - 1, dtype.name());
  }
  Array out = empty(queue, dtype, size, allocator);
  shared<Elementwise>("arange", arange_spec, {.dtype = dtype}, out, queue).enqueue({}, std::array<Argument, 1>{out});
  return out;
}

}  // namespace clsplice
