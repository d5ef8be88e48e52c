#include "algorithms/merge_sort/merge_sort.hpp"

#include "algorithms/indexing/indexing.hpp"
#include "algorithms/merge/policy.hpp"
#include "algorithms/merge_sort/segment_marks.hpp"
#include "algorithms/segments/plan.hpp"
#include "core/check.hpp"
#include "primitives/index_type.hpp"

namespace clsplice {
namespace detail {
namespace {

std::shared_ptr<const SegmentMarks> marks_for(ContextState& state, const FittedProgram& sort) {
  return state.shared<SegmentMarks>(sort.target.device.id, SegmentMarksSpec{sort.policy.items});
}

}  // namespace

MergeSorter::MergeSorter(ContextState& state, const MergeSortSpec& spec)
    : kernels_(state,
               with_index_type(with_comparison(spec_text(spec, {}, {}), spec.dtype, spec.less_expr), spec.index_dtype),
               spec.devices),
      comparator_(kernels_.code(), spec.dtype) {
  for (const Target& target : kernels_.targets()) program(target, {});
  if (kernels_.code().survey.has_computed_include) build_other_variants();
}

void MergeSorter::build_other_variants() const {
  for (const Target& target : kernels_.targets()) {
    program(target, {.has_payload = true});
    for (const bool has_payload : {false, true}) marks_for(kernels_.state(), program(target, {has_payload, true}));
  }
  const SegmentPlan plan(kernels_.state(), {});
}

const FittedProgram& MergeSorter::program(const Target& wanted, Variant variant, Dispatch dispatch) const {
  const int number = (variant.has_payload ? 1 : 0) + (variant.has_segments ? 2 : 0);
  return kernels_.program(wanted, number, dispatch, [&](const Target& target) {
    const std::size_t payload_size = variant.has_payload ? count_type_of(kernels_.code()).size() : 0;
    Recipe recipe = comparator_.recipe(target, payload_size);
    recipe.parameters = {{"global const cls_key*", "cls_from"},
                         {"long", "cls_from_at"},
                         {"global const cls_payload*", "cls_from_values"},
                         {"long", "cls_from_values_at"},
                         {"long", "cls_level"},
                         {"global const uchar*", "cls_joins"},
                         {"global const long2*", "cls_spans"}};
    recipe.set_policy(target, merging_policy(merge_sort_table, target, comparator_.dtype().size(), payload_size));
    recipe.define("CLS_HAS_SEGMENTS", variant.has_segments);
    recipe.add_kernels(target.strategy == Strategy::cpu ? "merge/sort_cpu.cl" : "merge/sort_gpu.cl", {"first"});
    add_pass(recipe, target);
    return recipe;
  });
}

Indices MergeSorter::checked_indices(const Binding& binding, const KeysAndValues& input) const {
  binding.require_match(view_of(input.keys), comparator_.dtype(), "the keys");
  Indices indices = Indices::of(input.keys);
  require_indexable(kernels_.code(), indices.count);
  if (!input.values) return indices;
  binding.require_match(view_of(input.values), input.values.dtype(), "values");
  if (input.values.capacity() != indices.count)
    refuse("{}: there are {} keys and {} values", kernels_.code().name, indices.count, input.values.capacity());
  indices.limits.add(input.values.count());
  return indices;
}

KeysAndValues MergeSorter::append(CommandList& commands, const KeysAndValues& input, const Segments& segments,
                                  std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  const Indices indices = checked_indices(binding, input);
  const Extent extent = binding.extent(commands, indices);
  const FittedProgram& kernels =
      program(kernels_.target_for(*commands.queue()), {static_cast<bool>(input.values), static_cast<bool>(segments)},
              extent.dispatch());
  binding.declare_arrays(commands);
  commands.use(input.keys, Access::read);
  commands.use(input.values, Access::read);

  const Array count = indices.limits.empty() ? Array() : indices.limits.front();
  const auto result_like = [&](const Array& given) {
    return given ? with_count(commands.allocate_like(given), count) : Array();
  };
  KeysAndValues result{result_like(input.keys), result_like(input.values)};
  if (indices.count == 0) return result;
  const DType& word = count_type_of(kernels_.code());
  const bool goes_by_index = input.values && input.values.dtype().size() != word.size();
  const KeysAndValues sorted{result.keys, goes_by_index ? commands.scratch(word, indices.count) : result.values};
  const KeysAndValues spare{commands.scratch(input.keys.dtype(), indices.count),
                            input.values ? commands.scratch(word, indices.count) : Array()};

  const SegmentMarks::Tables marks =
      segments ? marks_for(commands.state(), kernels)->append(commands, segments, indices) : SegmentMarks::Tables();
  const auto reading = [&](const KeysAndValues& from, std::size_t level) {
    return Launcher(commands, kernels, extent, binding.values(), WithOffset{from.keys}, WithOffset{from.values}, level,
                    marks.joins, marks.spans);
  };
  const Launcher launch = reading({input.keys, goes_by_index ? Array() : input.values}, 0);
  const Alarm alarm = make_alarm(launch);
  const auto passes = static_cast<std::size_t>(std::bit_width(launch.tiles() - 1));
  const auto after = [&](std::size_t done) -> const KeysAndValues& {
    return (passes - done) % 2 == 0 ? sorted : spare;
  };
  launch("first", launch.groups_for(launch.tiles()), after(0).keys, after(0).values, after(1).keys, after(1).values,
         alarm);
  for (std::size_t level = 0; level < passes; ++level)
    launch_pass(reading(after(level), level), after(level + 1), alarm);
  launch_restore(launch, sorted, alarm);
  if (goes_by_index) append_take(commands, input.values, sorted.values, extent.without_scalars(), result.values);
  return result;
}

MergeSorted MergeSorter::enqueue(const MergeSortCall& call, std::span<const Argument> args) const {
  const Array* keys = args.empty() ? nullptr : std::get_if<Array>(&args.front().value());
  if (keys == nullptr || !*keys) refuse("{}: the first argument must be the array of keys", kernels_.code().name);
  if (&view_of(*keys).storage->state() != &kernels_.state())
    refuse("{}: the keys belong to another context", kernels_.code().name);
  CommandList commands(*keys, call);
  const auto [sorted, values] = append(commands, {*keys, call.values}, call.segments, args.subspan(1));
  return {sorted, values, commands.submit()};
}

}  // namespace detail

MergeSort::MergeSort(const cl::Context& context, const MergeSortSpec& spec)
    : impl_(detail::make_algorithm<detail::MergeSorter>(context, "merge_sort", spec)) {}

MergeSorted MergeSort::enqueue(const MergeSortCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

}  // namespace clsplice
