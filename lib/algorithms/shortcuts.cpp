#include "clsplice/shortcuts.hpp"

#include <array>

#include "algorithms/elementwise.hpp"
#include "algorithms/reduction.hpp"
#include "algorithms/scan/scan.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice {
namespace {

using detail::Kind;
using detail::refuse;
using detail::view_of;

/// The type to compute in, after checking that the array's elements convert to it.
DType working_type(std::string_view function, const Array& x, const DType& requested) {
  const DType& given = x.dtype();
  if (given.kind() == Kind::structure || given.kind() == Kind::opaque) {
    refuse("{}: expected an array of numbers, got an array of {}", function, given.name());
  }
  if (requested.kind() == Kind::none) return given.kind() == Kind::boolean ? dtype_of<cl_long>() : given;
  if (requested != given && !(detail::is_real_scalar(requested) && detail::is_real_scalar(given))) {
    refuse("{}: cannot convert {} to the dtype {}", function, given.name(), requested.name());
  }
  return requested;
}

/// A `half` is read by the function that needs no half arithmetic.
std::string element(std::string_view name, const Array& array, const DType& dtype) {
  if (array.dtype() == dtype) return fmt::format("{}[i]", name);
  return array.dtype().name() == "half" ? fmt::format("(T)vload_half(i, {})", name) : fmt::format("(T){}[i]", name);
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

/// The algorithm for these types, built on first use from `make_spec`, with `T` as the working type.
template <class Algorithm, class MakeSpec>
const Algorithm& shared(const char* name, const Array& x, const cl::CommandQueue& queue, const std::string& arguments,
                        const DType& dtype, MakeSpec make_spec) {
  const detail::ArrayView& view = view_of(x);
  const std::string key = fmt::format("{} {}({})", dtype.name(), name, arguments);
  return view.storage->state().shared_algorithm<Algorithm>(key, detail::choose_queue(queue, view)->device, [&] {
    auto spec = make_spec();
    spec.arguments = arguments;
    spec.name = name;
    spec.type_aliases = {{"T", dtype}};
    return spec;
  });
}

template <class MakeSpec>
Reduced reduce(const char* name, std::initializer_list<Argument> arrays, const ShortcutCall& call, const DType& dtype,
               MakeSpec make_spec) {
  std::string arguments;
  char letter = 'x';
  for (const Argument& array : arrays)
    arguments += fmt::format("const {}* {}, ", std::get<Array>(array.value()).dtype().name(), letter++);
  const auto& reduction = shared<detail::Reduction>(name, std::get<Array>(arrays.begin()->value()), call.queue,
                                                    arguments, dtype, make_spec);
  return reduction.enqueue(
      {.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator, .out = call.out}, arrays);
}

Reduced extreme(const char* name, bool is_minimum, const Array& x, const ShortcutCall& call) {
  const bool stays_bool = x.dtype().kind() == Kind::boolean && call.dtype.kind() == Kind::none;
  const DType dtype = stays_bool ? x.dtype() : working_type(name, x, call.dtype);
  if (dtype.kind() == Kind::complex) refuse("{}: complex numbers have no order", name);
  return reduce(name, {x}, call, dtype, [&] {
    std::string neutral = is_minimum ? "INFINITY" : "-INFINITY";
    if (dtype.kind() == Kind::signed_integer) {
      neutral = fmt::format("{}{}L{}", is_minimum ? "" : "-", detail::largest_value(dtype), is_minimum ? "" : " - 1");
    } else if (dtype.kind() != Kind::floating) {
      neutral = fmt::format("{}UL", is_minimum ? detail::largest_value(dtype) : 0);
    }
    return ReductionSpec{.dtype = dtype,
                         .map_expr = element("x", x, dtype),
                         .reduce_expr = fmt::format("(a {} b) | (a != a) ? a : b", is_minimum ? '<' : '>'),
                         .neutral = fmt::format("(T)({})", neutral)};
  });
}

}  // namespace

Reduced sum(const Array& x, const ShortcutCall& call) {
  const DType dtype = working_type("sum", x, call.dtype);
  return reduce("sum", {x}, call, dtype, [&] {
    return ReductionSpec{
        .dtype = dtype, .map_expr = element("x", x, dtype), .reduce_expr = addition(dtype), .neutral = zero(dtype)};
  });
}

Reduced dot(const Array& x, const Array& y, const ShortcutCall& call) {
  const DType dtype = working_type("dot", x, call.dtype);
  if (working_type("dot", y, call.dtype) != dtype) {
    refuse("dot: x holds {} and y holds {}; give a dtype to compute in", x.dtype().name(), y.dtype().name());
  }
  if (x.size() != y.size()) refuse("dot: x has {} elements and y has {}", x.size(), y.size());
  return reduce("dot", {x, y}, call, dtype, [&] {
    const std::string product = dtype.kind() == Kind::complex ? complex_call(dtype, "mul", "x[i], y[i]")
                                                              : element("x", x, dtype) + " * " + element("y", y, dtype);
    return ReductionSpec{.dtype = dtype, .map_expr = product, .reduce_expr = addition(dtype), .neutral = zero(dtype)};
  });
}

Reduced minimum(const Array& x, const ShortcutCall& call) { return extreme("minimum", true, x, call); }

Reduced maximum(const Array& x, const ShortcutCall& call) { return extreme("maximum", false, x, call); }

Scanned cumsum(const Array& x, const ShortcutCall& call) {
  const DType dtype = working_type("cumsum", x, call.dtype);
  const auto& scan =
      shared<detail::Scan>("cumsum", x, call.queue, fmt::format("const {}* x, T* out", x.dtype().name()), dtype, [&] {
        return ScanSpec{.dtype = dtype,
                        .input_expr = element("x", x, dtype),
                        .scan_expr = addition(dtype),
                        .neutral = zero(dtype),
                        .output_statement = "out[i] = item",
                        .index_dtype = "long"};
      });
  const Array out =
      call.out ? call.out : empty(call.queue() != nullptr ? call.queue : x.queue(), dtype, x.size(), call.allocator);
  const std::array<Argument, 2> args{x, out};
  return {out, scan.enqueue({.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator}, args)};
}

Array arange(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator) {
  if (!detail::is_real_scalar(dtype)) refuse("arange: expected a real scalar type, got '{}'", dtype.name());
  if (dtype.kind() != Kind::floating && size > 0 && size - 1 > detail::largest_value(dtype)) {
    refuse("arange: {} does not fit {}", size - 1, dtype.name());
  }
  Array out = empty(queue, dtype, size, allocator);
  const auto& fill = shared<detail::Elementwise>("arange", out, queue, "T* out", dtype, [&] {
    return ElementwiseSpec{.operation = dtype.name() == "half" ? "vstore_half((float)i, i, out)" : "out[i] = i"};
  });
  const std::array<Argument, 1> args{out};
  fill.enqueue({}, args);
  return out;
}

}  // namespace clsplice
