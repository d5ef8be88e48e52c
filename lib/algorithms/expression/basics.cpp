// Functions that are only an expression and a call.
#include "algorithms/expression/fusion.hpp"
#include "clsplice/expr_math.hpp"
#include "clsplice/shortcuts.hpp"
#include "core/check.hpp"
#include "primitives/segments.hpp"

namespace clsplice {
namespace {

using namespace detail;

Array new_like(const Expr& model, const Call& call, bool is_zeroed) {
  CommandList commands(first_array_of(model), call);
  const Array array = commands.allocate(model.dtype(), model.node().size()).reshape(model.shape());
  const Array count = model.node().first_counted == nullptr
                          ? Array()
                          : Fusion(commands, within_one_kernel(commands, model), model.shape()).count();
  if (is_zeroed) commands.zero(array);
  if (is_zeroed || count) commands.submit();
  return with_count(array, count);
}

/// How many elements each of the call's sums has.
Expr terms_in_sums(const Expr& x, const ShortcutCall& call) {
  if (call.segments || x.node().first_counted != nullptr) {
    // The compiler drops the loads.
    return expressions::sum(cast<bool>(x) | true, {call.queue, call.wait_for, call.allocator, {}, {}, call.segments})
        .value;
  }
  const std::size_t rank = x.shape().size();
  return Expr(call.axis ? x.shape()[(rank + static_cast<std::size_t>(*call.axis)) % rank] : x.node().size());
}

}  // namespace

Array expressions::empty_like(const Expr& model, const Call& call) {
  return new_like(model, call, /*is_zeroed=*/false);
}

Array expressions::zeros_like(const Expr& model, const Call& call) { return new_like(model, call, /*is_zeroed=*/true); }

Array linspace(const cl::CommandQueue& queue, const DType& dtype, double start, double stop, Size size) {
  if (Numeric::of(dtype).kind != Kind::floating)
    refuse("linspace: expected half, float or double, got '{}'", dtype.name());
  const Array index = arange<cl_long>(queue, size);
  const std::size_t steps = std::max<std::size_t>(size, 2) - 1;
  const Expr position = cast(index, promoted(Numeric::of(dtype), numeric::float32).dtype());
  return cast(where(index == steps, stop, position * ((stop - start) / static_cast<double>(steps)) + start), dtype);
}

Reduced expressions::mean(const Expr& x, const ShortcutCall& call) {
  const Numeric given = call.dtype.kind() != Kind::none ? Numeric::of(call.dtype) : x.node().type;
  if (x.node().type.kind == Kind::none) refuse("mean: expected numbers, got {}", describe(x.dtype()));
  if (call.dtype.kind() != Kind::none && !given.is_inexact())
    refuse("mean: the dtype {} holds no fractions", call.dtype.name());
  const Numeric result = given.is_inexact() ? given : numeric::float64;
  const DType& working = promoted(result, numeric::float32).dtype();
  ShortcutCall summing = call;
  summing.out = {};
  summing.dtype = working;
  const Array totals = sum(x, summing).value;
  const Expr means = cast(totals / cast(terms_in_sums(x, call), working), result.dtype());
  const Call settings{call.queue, {}, call.allocator};
  if (!call.out) {
    const Array out = empty_like(means, settings);
    return {out, out.assign(means, settings)};
  }
  if (call.out.dtype() != means.dtype() || call.out.size() != totals.capacity()) {
    refuse("mean: out: expected {} of {}, got {} of {}", totals.capacity(), means.dtype().name(), call.out.size(),
           describe(call.out.dtype()));
  }
  return {call.out, call.out.reshape(means.shape()).assign(means, settings)};
}

Reduced expressions::any(const Expr& x, const ShortcutCall& call) { return maximum(cast<bool>(x), call); }

Reduced expressions::all(const Expr& x, const ShortcutCall& call) { return minimum(cast<bool>(x), call); }

}  // namespace clsplice
