// The public class and function of top-k.
#include "algorithms/top_k/functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <numeric>

#include "algorithms/expression/input.hpp"
#include "core/check.hpp"
#include "primitives/index_type.hpp"

namespace clsplice {

BatchedTopK::BatchedTopK(const cl::Context& context, const BatchedTopKSpec& spec)
    : impl_(detail::make_algorithm<detail::TopK>(context, "top_k", spec)) {}

TopKeys BatchedTopK::enqueue(const BatchedTopKCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

std::size_t BatchedTopK::scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const {
  return impl_->scratch_bytes(call, args);
}

TopKeys top_k(const Array& keys, const Count& k, const TopKCall& call) { return expressions::top_k(keys, k, call); }

TopKeys expressions::top_k(const Expr& keys, const Count& k, const TopKCall& call) {
  using namespace detail;
  require_segments_or_axis("top_k", call.segments, call.axis);
  CommandList commands(first_array_of(keys), call);
  const Input input(commands, keys, "top_k", call.segments, call.axis);
  TopKRows rows(input.lead(), k, call);
  const Axis axis(input.lead(), call.axis.value_or(-1), "top_k");
  const bool goes_by_rows = !call.segments && axis.index + 1 == axis.shape.size();
  if (!goes_by_rows) {
    rows.call.num_segments = rows.call.segment_sizes = {};
    rows.call.segments = call.segments;
    rows.call.axis = call.axis;
  }
  const std::size_t longest = call.segments ? input.lead().capacity() : axis.length;
  const auto make_spec = [&] {
    return BatchedTopKSpec{.key_dtype = KeyFormat(input.dtype(), "top_k").dtype(),
                           .select = call.select,
                           .key_expr = "x[i]",
                           .index_dtype = index_type_for(longest)};
  };
  const auto best = input.is_fused() ? input.fused<TopK>("top_k", std::pair(call.select, index_type_for(longest)),
                                                         make_spec, &BatchedTopKSpec::key_expr, {})
                                     : rows.kernel(longest);
  TopKeys top = best->append(commands, rows.call, input.arguments(input.dtype()));
  if (!goes_by_rows) commands.state().record("top_k_by_segments", best->spec());
  top.event = commands.submit();
  return goes_by_rows ? rows.shaped(std::move(top)) : top;
}

namespace detail {

TopKRows::TopKRows(const Array& given, const Count& k, const TopKCall& settings)
    : keys(given),
      select(settings.select),
      shape(view_of(keys).shape.begin(), view_of(keys).shape.end() - 1),
      call{.queue = settings.queue,
           .wait_for = settings.wait_for,
           .allocator = settings.allocator,
           .num_segments = std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>()),
           .segment_sizes = view_of(keys).shape.back(),
           .k = k,
           .values = settings.values} {
  if (std::holds_alternative<Array>(k.value)) refuse("top_k: k must be a host integer; BatchedTopK takes arrays");
  if (call.values && view_of(call.values).shape != view_of(keys).shape) {
    refuse("top_k: values has the shape {{{}}}, but the keys have {{{}}}", fmt::join(view_of(call.values).shape, ", "),
           fmt::join(view_of(keys).shape, ", "));
  }
}

std::shared_ptr<const TopK> TopKRows::kernel(std::size_t size) const {
  const ArrayView& view = view_of(keys);
  ContextState& state = view.storage->state();
  const KeyFormat key(view.dtype, "top_k");
  BatchedTopKSpec spec{.key_dtype = key.dtype(), .select = select, .index_dtype = index_type_for(size)};
  auto best = state.shared<TopK>(choose_queue(call.queue, view)->device,
                                 std::tuple(spec.key_dtype, select, spec.index_dtype), [&] { return spec; });
  state.record("top_k", spec);
  return best;
}

TopKeys TopKRows::shaped(TopKeys top) const {
  if (!shape.empty()) top.counts = top.counts.reshape(shape);
  std::vector<std::size_t> rows = shape;
  rows.push_back(top.keys.shape().back());
  const bool is_counted = keys.count() || (call.values && call.values.count());
  for (Array* result : {&top.keys, &top.indices, &top.values}) {
    if (*result) *result = with_count(result->reshape(rows), is_counted ? top.counts : Array());
  }
  return top;
}

}  // namespace detail
}  // namespace clsplice
