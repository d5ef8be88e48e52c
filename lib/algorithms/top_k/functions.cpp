// The public class and function of top-k.
#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "algorithms/index_type.hpp"
#include "algorithms/top_k/top_k.hpp"
#include "core/check.hpp"

namespace clsplice {

BatchedTopK::BatchedTopK(const cl::Context& context, const BatchedTopKSpec& spec)
    : impl_(detail::make_algorithm<detail::TopK>(context, "top_k", spec)) {}

TopKeys BatchedTopK::enqueue(const BatchedTopKCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

std::size_t BatchedTopK::scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const {
  return impl_->scratch_bytes(call, args);
}

TopKeys top_k(const Array& keys, Size k, const TopKCall& call) {
  using namespace detail;
  const ArrayView& view = view_of(keys);
  ContextState& state = view.storage->state();
  if (call.values && call.values.shape() != view.shape) {
    refuse("top_k: values has the shape {{{}}}, but the keys have {{{}}}", fmt::join(call.values.shape(), ", "),
           fmt::join(view.shape, ", "));
  }
  std::vector<std::size_t> rows = view.shape.empty() ? std::vector<std::size_t>{1} : view.shape;
  const std::size_t size = rows.back();
  rows.pop_back();
  const KeyFormat key(view.dtype, "top_k");
  const BatchedTopKSpec spec{.key_dtype = key.dtype(), .select = call.select, .index_dtype = index_type_for(size)};
  const std::string name =
      fmt::format("top_k {} {} {}", view.dtype.name(), call.select == Select::largest, spec.index_dtype.name());
  const auto& best = state.shared_algorithm<TopK>(name, choose_queue(call.queue, view)->device, [&] { return spec; });
  state.record("top_k", spec);

  TopKeys top =
      best.enqueue({.queue = call.queue,
                    .wait_for = call.wait_for,
                    .allocator = call.allocator,
                    .num_segments = std::reduce(rows.begin(), rows.end(), std::size_t{1}, std::multiplies<>()),
                    .segment_sizes = size,
                    .k = k,
                    .values = call.values},
                   std::array<Argument, 1>{keys});
  if (!rows.empty()) top.counts = top.counts.reshape(rows);
  rows.push_back(std::min<std::size_t>(k, size));
  for (Array* result : {&top.keys, &top.indices, &top.values}) {
    if (*result) *result = result->reshape(rows);
  }
  return top;
}

}  // namespace clsplice
