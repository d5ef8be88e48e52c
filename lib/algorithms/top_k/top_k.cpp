#include "algorithms/top_k/top_k.hpp"

#include <algorithm>
#include <array>

#include "algorithms/scan/scan.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/key_expr.hpp"
#include "primitives/map.hpp"

namespace clsplice::detail {
namespace {

/// The variants are the methods, then this.
constexpr int sizes_variant = static_cast<int>(TopKMethod::digits) + 1;

SpecText top_k_text(BatchedTopKSpec spec, const Survey* survey) {
  if (spec.key_expr.empty() && spec.arguments.empty()) {
    if (spec.key_dtype.kind() == Kind::none) refuse("{}: key_dtype is missing", std::string_view(spec.name));
    spec.arguments = fmt::format("const {}* keys", spec.key_dtype.name());
    spec.key_expr = "keys[i]";
  }
  SpecText text = spec_text(spec, std::nullopt, {{"key_expr", spec.key_expr}});
  text.survey = survey;
  return with_index_type(with_key_type(std::move(text), spec.key_dtype), spec.index_dtype);
}

std::optional<std::size_t> global_keys(const UserCode& code, const KeyFormat& key) {
  const std::optional<std::size_t> array = ready_keys(code, key);
  return array && !code.parameters[*array].in_constant_memory ? array : std::nullopt;
}

/// A place has room for a tile's padding beyond the largest index.
const DType& place_type_of(const UserCode& code) {
  return largest_value(index_type_of(code)) <= INT32_MAX ? dtype_of<cl_uint>() : dtype_of<cl_ulong>();
}

ScanSpec starts_scan() {
  return {.arguments = "long* starts",
          .dtype = "long",
          .input_expr = "starts[i]",
          .scan_expr = "add_sat(a, b)",
          .neutral = "0",
          .output_statement = "starts[i] = prev_item",
          .name = "segment_starts"};
}

template <class... Values>
void append_values(RawArguments& arguments, Values... values) {
  (arguments.push_back(RawArgument::of(values)), ...);
}

void declare_array(Recipe& recipe, const std::string& element, const std::string& name) {
  recipe.scratch.insert(recipe.scratch.end(),
                        {{"global " + element + '*', "cls_" + name}, {"long", "cls_" + name + "_at"}});
}

void append_array(RawArguments& arguments, const Array& array, std::int64_t at_if_null = -1) {
  arguments.push_back(buffer_argument(array));
  append_values(arguments, array ? static_cast<cl_long>(array.offset()) : at_if_null);
}

/// In the form that cls_read_number takes.
void append_numbers(RawArguments& arguments, const Numbers& numbers) {
  constexpr cl_ulong is_signed = 16;
  constexpr cl_ulong is_per_segment = 32;
  const Array& array = numbers.array;
  append_array(arguments, array, numbers.value);
  append_values(arguments, !array ? 0
                                  : array.dtype().size() | (array.size() > 1 ? is_per_segment : 0) |
                                        (array.dtype().kind() == Kind::signed_integer ? is_signed : 0));
}

/// With no array among the arguments, any other of the call's gives the queue.
QueuePtr queue_of(const Binding& binding, const Batch& batch) {
  const std::vector<Array> inputs = batch.inputs();
  return binding.queue(batch.call.queue, inputs.empty() ? batch.call.out_keys : inputs.front());
}

Array given_or_new(Submission& submission, const Array& given, const DType& dtype,
                   const std::vector<std::size_t>& shape) {
  if (!given) return submission.allocate(dtype, shape.size() == 2 ? shape[0] * shape[1] : shape[0]).reshape(shape);
  submission.use(view_of(given), Access::write);
  return given;
}

BatchedTopKSpec local_round(BatchedTopKSpec spec) {
  spec.order = OutputOrder::stable_sorted;
  spec.with_indices = true;
  return spec;
}

BatchedTopKSpec final_round(const TopK& users) {
  const BatchedTopKSpec& spec = users.spec();
  return {.key_dtype = users.rules().key_dtype,
          .select = spec.select,
          .ties = spec.ties,
          .max_k = users.rules().max_k,
          .index_dtype = index_type_of(users.kernels().code()),
          .devices = spec.devices,
          .name = spec.name};
}

}  // namespace

TopKRounds::TopKRounds(const TopK& users)
    : local(users.kernels().state(), local_round(users.spec()), &users.kernels().code().survey),
      final(users.kernels().state(), final_round(users)) {}

const TopKRounds& TopK::rounds() const { return rounds_.get(*this); }

TopK::TopK(ContextState& state, const BatchedTopKSpec& spec, const Survey* survey)
    : spec_(spec),
      kernels_(state, top_k_text(spec, survey), spec.devices),
      key_(key_format_of(kernels_.code())),
      key_array_(global_keys(kernels_.code(), key_)),
      rules_(kernels_.code(), spec, key_.dtype()),
      sizes_{key_.dtype().size(), place_type_of(kernels_.code()).size()} {
  if (key_array_) rules_.by_index = {*key_array_};
  if (spec.segment_size) require_indexable(kernels_.code(), *rules_.max_segment_size);
  for (const Target& target : kernels_.targets()) build_near(target, INT32_MAX, 1);
  if (kernels_.code().survey.has_computed_include) build_other_variants();  // Later, the headers may differ.
}

/// A method's kernels may have had to shrink, and then it serves less.
TopKMethod TopK::built_method(const Target& target, std::size_t longest, std::size_t k) const {
  TopKMethod method = choose_top_k_method(target, sizes_, longest, k);
  while (choose_top_k_method(program(target, method).target, sizes_, longest, k, method) != method)
    method = choose_top_k_method(target, sizes_, longest, k, TopKMethod{static_cast<int>(method) + 1});
  return method;
}

/// For the call that is nearest to these within the spec.
void TopK::build_near(const Target& target, std::size_t size, std::size_t k) const {
  size = std::min<std::size_t>(rules_.segment_size.value_or(size), rules_.max_segment_size.value_or(INT64_MAX));
  k = std::min<std::size_t>(rules_.k.value_or(k), rules_.max_k.value_or(INT64_MAX));
  built_method(target, size, std::min(k, size));
}

void TopK::build_other_variants() const {
  for (const Target& target : kernels_.targets()) {
    for (std::size_t size = 1; size <= INT32_MAX; size *= 2) {  // Methods change only at powers of two.
      for (std::size_t k = 1; k <= size; k *= 2) build_near(target, size, k);
    }
    if (rules_.segment_size) continue;
    sizes_program(target);
    ScanSpec scan = starts_scan();
    scan.devices = {cl::Device(target.device.id, /*retainObject=*/true)};
    const Scan built(kernels_.state(), scan);
  }
}

/// Its scratch is in the order of `segment_values`.
Recipe TopK::segment_recipe() const {
  Recipe recipe{.templates = {"common/top_k_segments.cl"}, .length_name = "cls_segments"};
  for (const std::string name : {"count", "sizes", "ks", "starts", "output_starts"}) {
    declare_array(recipe, "const uchar", name);
    recipe.scratch.push_back({"long", "cls_" + name + "_form"});
  }
  for (const char* name : {"cls_stride", "cls_longest", "cls_extent", "cls_width", "cls_output_extent"})
    recipe.scratch.push_back({"long", name});
  recipe.define("CLS_SIZE", rules_.segment_size ? fmt::format("{}L", std::size_t{*rules_.segment_size}) : "-1");
  recipe.define("CLS_K", rules_.k ? fmt::format("{}L", std::size_t{*rules_.k}) : "-1");
  return recipe;
}

RawArguments TopK::segment_values(const Binding& binding, const Batch& batch, const Array& starts) const {
  RawArguments values{RawArgument::of(cl_ulong{batch.segments})};
  values.reserve(binding.values().size() + 40);
  values.insert(values.end(), binding.values().begin(), binding.values().end());
  for (const Numbers& numbers :
       {batch.count, batch.sizes, batch.ks, Numbers{starts}, Numbers{batch.call.output_starts}})
    append_numbers(values, numbers);
  append_values(values, batch.stride, cl_ulong{batch.longest}, cl_ulong{batch.extent}, cl_ulong{batch.width},
                cl_ulong{batch.output_extent});
  return values;
}

const FittedProgram& TopK::program(const Target& wanted, TopKMethod method) const {
  return kernels_.program(wanted, method, [&](const Target& target) {
    const UserCode& code = kernels_.code();
    Recipe recipe = segment_recipe();
    recipe.define("CLS_HAS_KEY_ARRAY", key_array_ ? 1 : 0);
    if (key_array_) {
      recipe.define("CLS_KEYS", "((global const cls_key*)" + array_expression(*key_array_) + ')');
    } else {
      Hook hook{"CLS_KEY", "cls_key_bits", {{"const long", "segment"}, {"const long", "j"}, {"const long", "i"}}};
      hook.global_index = "cls_global_n < 0 ? i : segment * cls_global_n + cls_global_first + j";
      evaluate_key(hook, code, key_);
      recipe.hooks = {hook.write("  return cls_bits;")};
    }
    declare_array(recipe, "CLS_KEY", "out_keys");
    declare_array(recipe, "CLS_INDEX", "out_indices");
    declare_array(recipe, "CLS_INDEX", "out_counts");
    declare_array(recipe, "uchar", "out_values");
    declare_array(recipe, "const uchar", "values");
    recipe.scratch.push_back({"long", "cls_value_size"});
    recipe.define("CLS_INDEX", index_type_of(code).name());
    recipe.define("CLS_PLACE", place_type_of(code).name());
    recipe.define("CLS_FLIP",
                  fmt::format("(cls_key){:#x}UL", key_.flip(/*descending=*/spec_.select == Select::largest)));
    recipe.define("CLS_LAST_WINS", spec_.ties == Ties::larger_index ? 1 : 0);
    recipe.define("CLS_SORTS", spec_.order != OutputOrder::unsorted ? 1 : 0);
    recipe.define("CLS_WITH_INDICES", rules_.with_indices ? 1 : 0);
    key_.add_to(recipe, /*payload_size=*/0);
    add_top_k_method(recipe, target, sizes_, method, rules_.max_segment_size.value_or(INT64_MAX));
    return recipe;
  });
}

const FittedProgram& TopK::sizes_program(const Target& wanted) const {
  return kernels_.program(wanted, sizes_variant, [&](const Target& target) {
    Recipe recipe = segment_recipe();
    recipe.scratch.push_back({"global long*", "cls_given_sizes"});
    recipe.add_templates({"common/top_k_sizes.cl"});
    add_map_stage(recipe, target, map_policy(target));
    return recipe;
  });
}

TopKPlan TopK::plan(const Target& target, const Batch& batch) const {
  const std::size_t keys =
      batch.longest > batch.extent / batch.segments ? batch.extent : batch.segments * batch.longest;
  const std::size_t k = std::min(batch.width, batch.longest);
  const TopKMethod method = built_method(target, batch.longest, k);
  return {program(target, method).target,
          sizes_,
          method,
          {batch.segments, batch.longest, k, batch.width, keys, spec_.order != OutputOrder::unsorted}};
}

/// How many places need scratch memory, for want of an array of indices to wait in.
std::size_t TopK::parked_places(const TopKPlan& plan, const Batch& batch) const {
  const bool tell_ties_apart = key_.is_float() || batch.call.values;
  return plan.method() == TopKMethod::digits && !rules_.with_indices && tell_ties_apart ? batch.output_extent : 0;
}

std::size_t TopK::scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  const Batch batch(rules_, binding, call);
  const Target& target = kernels_.target_for(*queue_of(binding, batch));
  if (batch.segments == 0) return 0;
  const TopKPlan steps = plan(target, batch);
  const std::size_t bytes = steps.scratch_bytes() + parked_places(steps, batch) * index_type_of(kernels_.code()).size();
  if (!batch.needs_starts()) return bytes;
  return bytes + batch.segments * sizeof(cl_long) + most_direct_scratch(target, dtype_of<cl_long>(), batch.segments);
}

Array TopK::sum_sizes(const Binding& binding, const Batch& batch, const QueuePtr& queue) const {
  ContextState& state = kernels_.state();
  const Target& target = kernels_.target_for(*queue);
  const auto scan = state.shared_algorithm<Scan>("segment starts", queue->device, starts_scan);
  const FittedProgram& widen = sizes_program(target);
  RawArguments values = segment_values(binding, batch, {});
  values.erase(values.begin());  // The map brings the length.

  Submission submission(state, queue, batch.call);
  for (const Array& input : batch.inputs()) submission.use(view_of(input), Access::read);
  Array starts = submission.allocate(dtype_of<cl_long>(), batch.segments);
  launch_map_stage(submission, widen, map_policy(widen.target), {.count = batch.segments}, values,
                   buffer_argument(starts));
  submission.finish();
  scan->enqueue({.allocator = batch.call.allocator}, std::array<Argument, 1>{starts});
  return starts;
}

TopKeys TopK::enqueue(const BatchedTopKCall& call, std::span<const Argument> args, const Placement& placement) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args, placement);
  const Batch batch(rules_, binding, call);
  const QueuePtr queue = queue_of(binding, batch);
  const Target& target = kernels_.target_for(*queue);

  Submission submission(kernels_.state(), queue, call);
  binding.declare_arrays(submission);
  for (const Array& input : batch.inputs()) submission.use(view_of(input), Access::read);
  const auto shape = call.output_starts ? std::vector{batch.output_extent} : std::vector{batch.segments, batch.width};
  TopKeys top;
  top.keys = given_or_new(submission, call.out_keys, key_.dtype(), shape);
  if (rules_.with_indices) top.indices = given_or_new(submission, call.out_indices, index_type_of(code), shape);
  if (call.values) top.values = given_or_new(submission, call.out_values, call.values.dtype(), shape);
  top.counts = given_or_new(submission, call.out_counts, index_type_of(code), {batch.segments});

  Array starts = call.segment_starts;
  if (batch.segments > 0) {
    const TopKPlan steps = plan(target, batch);
    const FittedProgram& kernels = program(target, steps.method());
    kernels_.state().settings.log("{}: {} segments of up to {} keys, by {}", code.name, batch.segments, batch.longest,
                                  to_string(steps.method()));
    const std::size_t places = parked_places(steps, batch);
    const Array indices = places > 0 ? submission.allocate(index_type_of(code), places) : top.indices;
    if (batch.needs_starts()) submission.use(view_of(starts = sum_sizes(binding, batch, queue)), Access::read);
    RawArguments values = segment_values(binding, batch, starts);
    for (const Array& array : {top.keys, indices, top.counts, top.values, call.values}) append_array(values, array);
    append_values(values, cl_ulong{call.values ? call.values.dtype().size() : 0});
    steps.launch(submission, kernels, values);
  }
  top.event = submission.finish();
  return top;
}

}  // namespace clsplice::detail
