// bincount and histogram: each makes a spec from its arrays' types.
#include <cmath>

#include "algorithms/expression/input.hpp"
#include "algorithms/histogram/histogram.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

/// Halves go to the kernels as their bits.
DType passed_weights(const DType& dtype) {
  const bool is_half = dtype.kind() == Kind::floating && holds_floats_of(dtype, sizeof(cl_half));
  return is_half ? builtin_type(Kind::unsigned_integer, sizeof(cl_half), dtype.lanes()) : dtype;
}

SampledSpec binning_spec(const char* name, const DType& passed_x, const BinningTypes& types) {
  SampledSpec spec{{.arguments = fmt::format("const {}* x", passed_x.name()), .bin_expr = "x[i]", .name = name}};
  const DType& weights = types.weights_dtype;
  const bool has_dtype = types.dtype.kind() != Kind::none;
  if (has_dtype) spec.dtype = types.dtype;
  if (weights.kind() == Kind::none) {
    if (!is_real_scalar(spec.dtype)) refuse("{}: cannot count in the dtype {}", name, spec.dtype.name());
    return spec;
  }
  if (!has_dtype) spec.dtype = weights.kind() == Kind::boolean ? dtype_of<cl_long>() : weights;
  if (weights.kind() == Kind::opaque || weights.kind() == Kind::structure)
    refuse("{}: weights: expected an array of numbers, got an array of {}", name, weights.name());
  if (spec.dtype != weights && !(is_real_scalar(spec.dtype) && is_real_scalar(weights)))
    refuse("{}: cannot convert weights of {} to the dtype {}", name, weights.name(), spec.dtype.name());
  const DType passed = passed_weights(weights);
  spec.arguments += fmt::format(", const {}* weights", passed.name());
  spec.weight_expr = passed == weights ? "weights[i]" : "from_half(weights[i])";
  if (passed != weights) {
    spec.preamble = template_text("shortcuts/halves.cl");
    spec.options = fmt::format("-DLOAD_HALVES=vload_{0} -DSTORE_HALVES=vstore_{0}", weights.name());
    spec.type_aliases = {{"half_bits", passed},
                         {"widened", builtin_type(Kind::floating, sizeof(cl_float), weights.lanes())}};
  }
  return spec;
}

Binned run_binning(const char* name, SampledSpec (*make_spec)(const BinningTypes&), const Expr& samples,
                   std::size_t bins, const Edges& edges, const BinningCall& call) {
  const Array& weights = call.weights;
  CommandList commands(first_array_of(samples), call);
  const Input input(commands, samples, name);
  const Array& x = input.lead();
  const BinningTypes types{input.dtype(), weights ? weights.dtype() : DType(), call.dtype};
  if (bins == 0) refuse("{}: there must be at least one bin", name);
  if (weights && weights.capacity() != x.capacity())
    refuse("{}: there are {} elements and {} weights", name, x.capacity(), weights.capacity());
  if (!weights && call.dtype.kind() == Kind::none && x.capacity() > UINT32_MAX)
    refuse("{}: {} elements are too many for counts of uint; give the dtype ulong", name, x.capacity());

  const DType passed = make_spec == histogram_spec ? word_type(input.dtype().size()) : input.dtype();
  const std::pair key(make_spec, types);
  const auto spec = [&] { return make_spec(types); };
  const auto algorithm = input.is_fused()
                             ? input.fused<Histogram>("fused_histogram", key, spec, &SampledSpec::bin_expr, passed)
                             : commands.state().shared<Histogram>(commands.queue()->device, key, spec);
  if (!input.is_fused()) commands.state().record(name, types);
  std::vector<Argument> args = input.arguments(passed);
  if (weights) args.emplace_back(retyped(weights, passed_weights(weights.dtype())));
  return {algorithm->append(commands, {.bins = bins, .out = call.out, .accumulate = call.accumulate}, args, edges),
          commands.submit()};
}

}  // namespace

SampledSpec bincount_spec(const BinningTypes& types) {
  if (!is_integer_scalar(types.x_dtype) && types.x_dtype.kind() != Kind::boolean)
    refuse("bincount: expected an array of integers, got an array of {}", types.x_dtype.name());
  return binning_spec("bincount", types.x_dtype, types);
}

SampledSpec histogram_spec(const BinningTypes& types) {
  if (!is_real_scalar(types.x_dtype))
    refuse("histogram: expected an array of real numbers, got an array of {}", types.x_dtype.name());
  SampledSpec spec = binning_spec("histogram", word_type(types.x_dtype.size()), types);
  spec.sample_dtype = types.x_dtype;
  return spec;
}

}  // namespace detail

Binned bincount(const Expr& ids, Size bins, const BinningCall& call) {
  return detail::run_binning("bincount", detail::bincount_spec, ids, bins, {}, call);
}

Binned histogram(const Expr& x, Size bins, long double low, long double high, const BinningCall& call) {
  if (!std::isfinite(low) || !std::isfinite(high) || low >= high)
    detail::refuse("histogram: low must be below high, and both finite; they are {} and {}", low, high);
  return detail::run_binning("histogram", detail::histogram_spec, x, bins, {low, high}, call);
}

Binned histogram(const Expr& x, const Array& edges, const BinningCall& call) {
  using namespace detail;
  if (!is_real_scalar(edges.dtype()))
    refuse("histogram: edges: expected an array of real numbers, got an array of {}", edges.dtype().name());
  if (edges.capacity() < 2) refuse("histogram: a bin needs 2 edges, and there are {}", edges.capacity());
  if (&view_of(edges).storage->state() != &view_of(first_array_of(x)).storage->state())
    refuse("histogram: the edges belong to another context");
  if (edges.count() && call.out) refuse_counted("histogram: with an out, the array of edges");
  return run_binning("histogram", histogram_spec, x, edges.capacity() - 1, {.given = edges}, call);
}

}  // namespace clsplice
