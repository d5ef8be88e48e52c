// The functions of Segments that run on the device.
#include "algorithms/segments/tables.hpp"

#include "algorithms/reduction/reduction.hpp"
#include "algorithms/scan/scan.hpp"
#include "algorithms/segments/plan.hpp"
#include "clsplice/device.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"

namespace clsplice {
namespace detail {
namespace {

const DType& checked_index_type(const DType& dtype, std::string_view field) {
  if (!is_integer_scalar(dtype)) refuse("Segments: {}: expected an integer type, got '{}'", field, dtype.name());
  return dtype;
}

/// What does not fit saturates.
ScanSpec starts_spec(const SegmentTypes& types) {
  return {.arguments = "const S* sizes, T* starts",
          .dtype = checked_index_type(types.index_dtype, "index_dtype"),
          .input_expr = fmt::format("convert_{}_sat(max(sizes[i], (S)0))", types.index_dtype.name()),
          .scan_expr = "add_sat(a, b)",
          .neutral = "0",
          .output_statement = "starts[i] = prev_item; if (i == N - 1) starts[N] = item",
          .index_dtype = "long",
          .name = "from_sizes",
          .type_aliases = {{"S", checked_index_type(types.sizes_dtype, "sizes")}, {"T", types.index_dtype}}};
}

ReductionSpec total_spec(const DType& index_dtype) {
  return {.dtype = checked_index_type(index_dtype, "index_dtype"),
          .reduce_expr = "add_sat(a, b)",
          .neutral = "0",
          .name = "total"};
}

const DType& index_type_by(const SegmentsCall& call, std::size_t largest) {
  return call.index_dtype.kind() == Kind::none ? index_type_for(largest)
                                               : checked_index_type(call.index_dtype, "index_dtype");
}

/// Integers of 64 bits ask for `long`.
std::size_t largest_expected(const Array& array) { return array.dtype().size() > sizeof(cl_int) ? no_length : 0; }

std::size_t largest_expected(const SegmentsView& view) {
  return view.begins ? std::max(largest_expected(view.begins), largest_expected(view.ends)) : view.capacity * view.size;
}

/// A list for what is made from the segments, and the type of that.
struct Tabulation {
  Tabulation(const Segments& segments, const SegmentsCall& call)
      : view(SegmentsView::of(segments)),
        queue(view.any_array() ? choose_queue(call.queue, view_of(view.any_array()))
                               : inspect_queue(call.queue() != nullptr ? call.queue() : default_queue()())),
        state(ContextState::of(queue->context())),
        commands(*state, queue, call),
        dtype(index_type_by(call, largest_expected(view.with_bounds()))) {
    if (const SegmentsView& whole = view.with_bounds(); whole.capacity * whole.size > largest_value(dtype))
      refuse("Segments: {} indices do not fit the index_dtype {}", whole.capacity * whole.size, dtype.name());
    state->record("segments", SegmentTypes{.index_dtype = dtype});
  }

  Array submitted(Array result) const {
    commands.submit();
    return result;
  }

  const SegmentsView& view;
  QueuePtr queue;
  std::shared_ptr<ContextState> state;
  CommandList commands;
  DType dtype;
};

}  // namespace

void build_segment_tables(ContextState& state, const SegmentTypes& types) {
  const SegmentPlan plan(state, {});
  const Reduction total(state, total_spec(types.index_dtype));
  if (types.sizes_dtype.kind() != Kind::none) const Scan starts(state, starts_spec(types));
}

}  // namespace detail

using namespace detail;

Segments Segments::from_sizes(const Array& sizes, const SegmentsCall& call) {
  if (!sizes) refuse("Segments: sizes: the array is null");
  const SegmentTypes types{sizes.dtype(), index_type_by(call, largest_expected(sizes))};
  CommandList commands(sizes, call);
  const auto scan = commands.state().shared<Scan>(commands.queue()->device, types, [&] { return starts_spec(types); });
  commands.state().record("segments", types);
  const std::size_t capacity = sizes.capacity();
  const Array starts = commands.allocate(types.index_dtype, capacity + 1);
  SegmentsView view{.capacity = capacity, .begins = starts.slice(0, capacity), .ends = starts.slice(1, capacity + 1)};
  if (sizes.count()) {
    view.counts.add(commands.allocate_like(sizes.count()));
    commands.copy(sizes.count(), view.counts.front());
  } else {
    view.starts = starts;
  }
  if (capacity == 0) commands.zero(starts);
  scan->append(commands, {}, arguments(sizes, starts));
  commands.submit();
  return std::move(view).wrapped();
}

Array Segments::sizes(const SegmentsCall& call) const {
  Tabulation made(*this, call);
  return made.submitted(
      SegmentPlan::of(made.commands)->table(made.commands, *this, /*wants_starts=*/false, made.dtype));
}

Array Segments::starts(const SegmentsCall& call) const {
  const Array& kept = SegmentsView::of(*this).starts;
  if (kept && (call.index_dtype.kind() == Kind::none || call.index_dtype == kept.dtype())) return kept;
  Tabulation made(*this, call);
  if (kept && !made.view.is_back_to_back)
    refuse("Segments: the starts of those made from bounds are their begins, of {}", kept.dtype().name());
  return made.submitted(SegmentPlan::of(made.commands)->table(made.commands, *this, /*wants_starts=*/true, made.dtype));
}

Array Segments::total(const SegmentsCall& call) const {
  Tabulation made(*this, call);
  const Array each = SegmentPlan::of(made.commands)->table(made.commands, *this, /*wants_starts=*/false, made.dtype);
  const auto add = made.state->shared<Reduction>(made.queue->device, SegmentTypes{.index_dtype = made.dtype},
                                                 [&] { return total_spec(made.dtype); });
  return made.submitted(add->append(made.commands, {}, arguments(each)));
}

}  // namespace clsplice
