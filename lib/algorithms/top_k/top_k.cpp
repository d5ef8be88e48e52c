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

void declare_array(Recipe& recipe, const std::string& element, const std::string& name) {
  recipe.parameters.insert(recipe.parameters.end(),
                           {{"global " + element + '*', "cls_" + name}, {"long", "cls_" + name + "_at"}});
}

/// The values of `segment_recipe`'s parameters.
KernelArguments segment_arguments(CommandList& commands, const Batch& batch, const Array& starts) {
  const BatchedTopKCall& call = batch.call;
  const std::array results{call.out_keys, call.out_indices, call.out_values, call.out_counts};
  KernelArguments values;
  for (const NumberArguments& number :
       {limit_arguments(commands, batch.segment_limits, results),
        number_arguments(batch.sizes.array, batch.sizes.value), number_arguments(batch.ks.array, batch.ks.value),
        number_arguments(starts), number_arguments(call.output_starts)})
    values.insert(values.end(), number.begin(), number.end());
  values.push_back(KernelArgument::of(batch.stride));
  for (const std::size_t size : {batch.longest, batch.segments, batch.width, batch.output_extent})
    values.push_back(KernelArgument::of(size));
  return values;
}

Array given_or_new(CommandList& commands, const Array& given, const DType& dtype,
                   const std::vector<std::size_t>& shape) {
  commands.use(given, Access::write);
  return given ? given : commands.allocate(dtype, shape.size() == 2 ? shape[0] * shape[1] : shape[0]).reshape(shape);
}

std::shared_ptr<const Scan> starts_scan(ContextState& state, const Target& target) {
  return state.shared<Scan>(target.device.id, offsets_spec, [] { return offsets_spec(dtype_of<cl_long>()); });
}

}  // namespace

TopK::TopK(ContextState& state, const BatchedTopKSpec& spec, const Survey* survey, TopKMethod first_method)
    : spec_(spec),
      kernels_(state, top_k_text(spec, survey), spec.devices),
      key_(key_format_of(kernels_.code())),
      key_array_(global_keys(kernels_.code(), key_)),
      rules_(kernels_.code(), spec, key_.dtype()),
      sizes_{key_.dtype().size(), place_type_of(kernels_.code()).size()},
      first_method_(first_method) {
  if (key_array_) rules_.by_index = {*key_array_};
  if (spec.segment_size) require_indexable(kernels_.code(), *rules_.max_segment_size);
  for (const Target& target : kernels_.targets()) build_near(target, INT32_MAX, 1);
  if (kernels_.code().survey.has_computed_include) build_other_variants();  // Later, the headers may differ.
}

/// A method's kernels may have had to shrink, and then it serves less.
TopKMethod TopK::built_method(const Target& target, std::size_t longest, std::size_t k, Dispatch dispatch) const {
  TopKMethod method = choose_top_k_method(target, sizes_, longest, k, first_method_);
  while (choose_top_k_method(program(target, method, dispatch).target, sizes_, longest, k, method) != method)
    method = choose_top_k_method(target, sizes_, longest, k, TopKMethod{static_cast<int>(method) + 1});
  return method;
}

/// For the call that is nearest to these within the spec.
void TopK::build_near(const Target& target, std::size_t size, std::size_t k) const {
  size = std::min<std::size_t>(rules_.segment_size.value_or(size), rules_.max_segment_size.value_or(INT64_MAX));
  k = std::min<std::size_t>(rules_.k.value_or(k), rules_.max_k.value_or(INT64_MAX));
  built_method(target, size, std::min(k, size), Dispatch::plain);
}

void TopK::build_other_variants() const {
  for (const Target& target : kernels_.targets()) {
    for (std::size_t size = 1; size <= INT32_MAX; size *= 2) {  // Methods change only at powers of two.
      for (std::size_t k = 1; k <= size; k *= 2) build_near(target, size, k);
    }
    if (rules_.segment_size) continue;
    sizes_program(target);
    starts_scan(kernels_.state(), target);
  }
}

Recipe TopK::segment_recipe() const {
  Recipe recipe{.length_name = "cls_keys_end", .runs_if_empty = true};
  for (const std::string name : {"segment_count", "sizes", "ks", "starts", "output_starts"}) {
    declare_array(recipe, "const uchar", name);
    recipe.parameters.push_back({"long", "cls_" + name + "_form"});
  }
  for (const char* name : {"cls_stride", "cls_longest", "cls_segments", "cls_width", "cls_output_end"})
    recipe.parameters.push_back({"long", name});
  recipe.define("CLS_SIZE", rules_.segment_size ? fmt::format("{}L", std::size_t{*rules_.segment_size}) : "-1");
  recipe.define("CLS_K", rules_.k ? fmt::format("{}L", std::size_t{*rules_.k}) : "-1");
  return recipe;
}

const FittedProgram& TopK::program(const Target& wanted, TopKMethod method, Dispatch dispatch) const {
  return kernels_.program(wanted, method, dispatch, [&](const Target& target) {
    const UserCode& code = kernels_.code();
    Recipe recipe = segment_recipe();
    recipe.define("CLS_HAS_KEY_ARRAY", key_array_.has_value());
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
    recipe.parameters.push_back({"long", "cls_value_size"});
    recipe.define("CLS_INDEX", index_type_of(code).name());
    recipe.define("CLS_PLACE", place_type_of(code).name());
    recipe.define("CLS_FLIP",
                  fmt::format("(cls_key){:#x}UL", key_.flip(/*descending=*/spec_.select == Select::largest)));
    recipe.define("CLS_LAST_WINS", spec_.ties == Ties::larger_index);
    recipe.define("CLS_SORTS", spec_.order != OutputOrder::unsorted);
    recipe.define("CLS_WITH_INDICES", rules_.with_indices);
    key_.add_to(recipe, /*payload_size=*/0);
    add_top_k_method(recipe, target, sizes_, method, rules_.max_segment_size.value_or(INT64_MAX));
    return recipe;
  });
}

const FittedProgram& TopK::sizes_program(const Target& wanted) const {
  return kernels_.program(wanted, sizes_variant, Dispatch::plain, [&](const Target& target) {
    Recipe recipe = segment_recipe();
    recipe.parameters.push_back({"global long*", "cls_given_sizes"});
    recipe.templates = {"top_k/sizes.cl"};
    add_map(recipe, target, map_policy(target));
    return recipe;
  });
}

/// With no array among the arguments, any other of the call's gives the queue.
QueuePtr TopK::queue_for(const BatchedTopKCall& call, std::span<const Argument> args) const {
  for (const Array* other :
       {std::get_if<Array>(&call.num_segments.value), std::get_if<Array>(&call.segment_sizes.value),
        std::get_if<Array>(&call.k.value), &call.segment_starts, &call.output_starts, &call.values}) {
    if (other != nullptr && *other) return kernels_.queue_for(call.queue, args, *other);
  }
  return kernels_.queue_for(call.queue, args, call.out_keys);
}

/// Of segments that lie back to back: the sizes, widened and scanned.
Array TopK::append_starts(CommandList& commands, const Binding& binding, const Batch& batch) const {
  const Target& target = kernels_.target_for(*commands.queue());
  Array starts = commands.scratch(dtype_of<cl_long>(), batch.segments);
  launch_map({commands, sizes_program(target), batch.segments, binding.values(), segment_arguments(commands, batch, {}),
              starts});
  starts_scan(kernels_.state(), target)->append(commands, {}, arguments(starts));
  return starts;
}

void TopK::append_kernels(CommandList& commands, const Binding& binding, const Batch& batch, const TopKeys& top) const {
  const Target& target = kernels_.target_for(*commands.queue());
  const BatchedTopKCall& call = batch.call;
  if (batch.segments == 0) return;
  const std::size_t keys =
      batch.longest > batch.extent / batch.segments ? batch.extent : batch.segments * batch.longest;
  const std::size_t k = std::min(batch.width, batch.longest);
  const Extent extent = binding.extent(commands, {.count = batch.extent, .limits = batch.key_limits},
                                       {call.out_keys, call.out_indices, call.out_values, call.out_counts});
  const TopKMethod method = built_method(target, batch.longest, k, extent.dispatch());
  const FittedProgram& kernels = program(target, method, extent.dispatch());
  const TopKPlan plan(kernels.target, sizes_, method,
                      {batch.segments, batch.longest, k, batch.width, keys, spec_.order != OutputOrder::unsorted});
  commands.log("{}: {} segments of up to {} keys, by {}", kernels_.code().name, batch.segments, batch.longest,
               to_string(method));

  // The digits' places wait in the array of indices. With none, they need scratch memory if they tell ties apart.
  const Array& values = call.values;
  const bool parks_places = method == TopKMethod::digits && !rules_.with_indices && (key_.is_float() || values);
  const Array indices =
      parks_places ? commands.scratch(index_type_of(kernels_.code()), batch.output_extent) : top.indices;
  const Array starts = batch.needs_starts() ? append_starts(commands, binding, batch) : call.segment_starts;
  plan.launch_kernels(Launcher(commands, kernels, extent, binding.values(), segment_arguments(commands, batch, starts),
                               WithOffset{top.keys}, WithOffset{indices}, WithOffset{top.counts},
                               WithOffset{top.values}, WithOffset{values}, values ? values.dtype().size() : 0));
}

std::size_t TopK::scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const {
  CommandList unsubmitted(kernels_.state(), queue_for(call, args), call);
  const Binding binding(kernels_, args);
  append_kernels(unsubmitted, binding, {rules_, binding, call}, {});
  return unsubmitted.scratch_bytes();
}

TopKeys TopK::append(CommandList& commands, const BatchedTopKCall& call, std::span<const Argument> args,
                     const Placement& placement) const {
  const DType& index_type = index_type_of(kernels_.code());
  const Binding binding(kernels_, args, placement);
  const Batch batch(rules_, binding, call);
  binding.declare_arrays(commands);
  for (const Array& input :
       {batch.count.array, batch.sizes.array, batch.ks.array, call.segment_starts, call.output_starts, call.values})
    commands.use(input, Access::read);
  const auto shape = call.output_starts ? std::vector{batch.output_extent} : std::vector{batch.segments, batch.width};
  TopKeys top;
  top.keys = given_or_new(commands, call.out_keys, key_.dtype(), shape);
  if (rules_.with_indices) top.indices = given_or_new(commands, call.out_indices, index_type, shape);
  if (call.values) top.values = given_or_new(commands, call.out_values, call.values.dtype(), shape);
  top.counts = given_or_new(commands, call.out_counts, index_type, {batch.segments});
  append_kernels(commands, binding, batch, top);
  return top;
}

TopKeys TopK::enqueue(const BatchedTopKCall& call, std::span<const Argument> args, const Placement& placement) const {
  CommandList commands(kernels_.state(), queue_for(call, args), call);
  TopKeys top = append(commands, call, args, placement);
  top.event = commands.submit();
  return top;
}

}  // namespace clsplice::detail
