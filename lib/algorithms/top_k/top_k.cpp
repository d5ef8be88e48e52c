#include "algorithms/top_k/top_k.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "algorithms/scan/scan.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/key_expr.hpp"
#include "primitives/map.hpp"

namespace clsplice::detail {
namespace {

/// The variants are the methods. After them come the sizes' map in one KernelSet, and the listed methods in the other.
constexpr int top_k_methods = static_cast<int>(TopKMethod::digits) + 1;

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
KernelArguments batch_arguments(CommandList& commands, const Batch& batch, const Array& starts) {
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
  if (given) return given;
  return commands.allocate(dtype, std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()))
      .reshape(shape);
}

std::shared_ptr<const Scan> starts_scan(ContextState& state, const Target& target) {
  return state.shared<Scan>(target.device.id, offsets_spec, [] { return offsets_spec(dtype_of<cl_long>()); });
}

std::shared_ptr<const SizeClasses> numbers_by_size(ContextState& state, const Target& target) {
  return state.shared<SizeClasses>(target.device.id, SizeClassesSpec());
}

/// Its values follow those of the other parameters.
void add_layout(Recipe& recipe, TopKLayout layout) {
  recipe.define("CLS_IS_STRIDED", layout == TopKLayout::strided);
  recipe.define("CLS_IS_LISTED", layout == TopKLayout::listed);
  if (layout == TopKLayout::strided) recipe.parameters.push_back({"long", "cls_step"});
  if (layout != TopKLayout::listed) return;
  recipe.parameters.insert(recipe.parameters.end(),
                           {{"global const ulong*", "cls_size_classes"}, {"global const uint*", "cls_listed_numbers"}});
  add_segments(recipe);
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
  for (const Target& target : kernels_.targets()) build_near(target, INT32_MAX, 1, TopKLayout::batch);
  if (kernels_.code().survey.has_computed_include) build_other_variants();  // Later, the headers may differ.
}

const KernelSet& TopK::kernels_for(TopKLayout layout) const {
  if (layout == TopKLayout::batch) return kernels_;
  return *kernels_.attachments().get<KernelSet>(0, [&] {
    return std::make_shared<KernelSet>(kernels_.state(), top_k_text(spec_, &kernels_.code().survey), spec_.devices);
  });
}

/// A method's kernels may have had to shrink, and then it serves less.
TopKMethod TopK::built_method(const Target& target, std::size_t longest, std::size_t k, Form form,
                              TopKMethod first) const {
  TopKMethod method = choose_top_k_method(target, sizes_, longest, k, first);
  while (choose_top_k_method(program(target, method, form).target, sizes_, longest, k, method) != method)
    method = choose_top_k_method(target, sizes_, longest, k, TopKMethod{static_cast<int>(method) + 1});
  return method;
}

ListedPlan TopK::listed_plan(const Target& target, const TopKJob& job, Dispatch dispatch) const {
  const Form form{TopKLayout::listed, dispatch};
  return {target, sizes_, job, [&](std::size_t longest, TopKMethod first) {
            const TopKMethod method =
                first == TopKMethod::counting ? first : built_method(target, longest, job.k, form, first);
            return std::pair(method, &program(target, method, form));
          }};
}

/// For the call that is nearest to these within the spec.
void TopK::build_near(const Target& target, std::size_t size, std::size_t k, TopKLayout layout) const {
  size = std::min<std::size_t>(rules_.segment_size.value_or(size), rules_.max_segment_size.value_or(INT64_MAX));
  k = std::min({std::size_t{rules_.k.value_or(k)}, std::size_t{rules_.max_k.value_or(INT64_MAX)}, size});
  if (layout == TopKLayout::listed) {
    listed_plan(target, {.segments = 1, .longest = size, .k = k, .width = k, .keys = size, .sorts = true},
                Dispatch::plain);
  } else {
    built_method(target, size, k, {layout, Dispatch::plain}, first_method_);
  }
}

void TopK::build_layout(TopKLayout layout) const {
  for (const Target& target : kernels_for(layout).targets()) {
    for (std::size_t size = 1; size <= INT32_MAX; size *= 2) {  // Methods change only at powers of two.
      for (std::size_t k = 1; k <= size; k *= 2) build_near(target, size, k, layout);
    }
  }
}

void TopK::build_other_variants() const {
  build_layout(TopKLayout::batch);
  if (rules_.segment_size) return;
  for (const Target& target : kernels_.targets()) {
    sizes_program(target);
    starts_scan(kernels_.state(), target);
  }
}

void TopK::build_divided_variants() const {
  build_layout(TopKLayout::batch);
  build_layout(TopKLayout::strided);
  if (rules_.segment_size) return;
  build_layout(TopKLayout::listed);
  for (const Target& target : kernels_.targets()) numbers_by_size(kernels_.state(), target);
}

Recipe TopK::segment_recipe() const {
  Recipe recipe{.length_name = "cls_keys_end", .runs_if_empty = true};
  for (const std::string name : {"segment_limits", "sizes", "ks", "starts", "output_starts"}) {
    declare_array(recipe, "const uchar", name);
    recipe.parameters.push_back({"long", "cls_" + name + "_form"});
  }
  for (const char* name : {"cls_stride", "cls_longest", "cls_segments", "cls_width", "cls_output_end"})
    recipe.parameters.push_back({"long", name});
  recipe.define("CLS_SIZE", rules_.segment_size ? fmt::format("{}L", std::size_t{*rules_.segment_size}) : "-1");
  recipe.define("CLS_K", rules_.k ? fmt::format("{}L", std::size_t{*rules_.k}) : "-1");
  return recipe;
}

const FittedProgram& TopK::program(const Target& wanted, TopKMethod method, Form form) const {
  const int variant = static_cast<int>(method) + (form.layout == TopKLayout::listed ? top_k_methods : 0);
  return kernels_for(form.layout).program(wanted, variant, form.dispatch, [&](const Target& target) {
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
    add_layout(recipe, form.layout);
    add_top_k_method(recipe, target, sizes_, method, form.layout, rules_.max_segment_size.value_or(INT64_MAX));
    return recipe;
  });
}

const FittedProgram& TopK::sizes_program(const Target& wanted) const {
  return kernels_.program(wanted, top_k_methods, Dispatch::plain, [&](const Target& target) {
    Recipe recipe = segment_recipe();
    recipe.parameters.push_back({"global long*", "cls_given_sizes"});
    add_layout(recipe, TopKLayout::batch);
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
  const Array bounds = call.segments ? SegmentsView::of(call.segments).any_array() : Array();
  return kernels_.queue_for(call.queue, args, bounds ? bounds : call.out_keys);
}

/// Of segments that lie back to back: the sizes, widened and scanned.
Array TopK::append_starts(CommandList& commands, const Binding& binding, const Batch& batch) const {
  const Target& target = kernels_.target_for(*commands.queue());
  Array starts = commands.scratch(dtype_of<cl_long>(), batch.segments);
  launch_map({commands, sizes_program(target), batch.segments, binding.values(), batch_arguments(commands, batch, {}),
              starts});
  starts_scan(kernels_.state(), target)->append(commands, {}, arguments(starts));
  return starts;
}

void TopK::append_kernels(CommandList& commands, const Binding& binding, const Batch& batch, const TopKeys& top) const {
  const Target& target = kernels_for(batch.layout()).target_for(*commands.queue());
  const BatchedTopKCall& call = batch.call;
  if (batch.segments == 0) return;
  const std::size_t keys =
      batch.longest > batch.extent / batch.segments ? batch.extent : batch.segments * batch.longest;
  const std::size_t k = std::min(batch.width, batch.longest);
  const Extent extent = binding.extent(commands, {.count = batch.extent, .limits = batch.key_limits},
                                       {call.out_keys, call.out_indices, call.out_values, call.out_counts});
  const TopKJob job{batch.segments, batch.longest, k, batch.width, keys, spec_.order != OutputOrder::unsorted};

  const auto launcher = [&](TopKMethod method, const FittedProgram& kernels, const auto&... layout) {
    commands.log("{}: {} segments of up to {} keys, by {}", kernels_.code().name, batch.segments, batch.longest,
                 to_string(method));
    // The digits' places wait in the array of indices. With none, they need scratch memory if they tell ties apart.
    const Array& values = call.values;
    const bool parks_places = method == TopKMethod::digits && !rules_.with_indices && (key_.is_float() || values);
    const Array indices =
        parks_places ? commands.scratch(index_type_of(kernels_.code()), batch.output_extent) : top.indices;
    const Array starts = batch.needs_starts() ? append_starts(commands, binding, batch) : call.segment_starts;
    return Launcher(commands, kernels, extent, binding.values(), batch_arguments(commands, batch, starts),
                    WithOffset{top.keys}, WithOffset{indices}, WithOffset{top.counts}, WithOffset{top.values},
                    WithOffset{values}, values ? values.dtype().size() : 0, layout...);
  };
  if (!batch.is_listed()) {
    const Form form{batch.layout(), extent.dispatch()};
    const TopKMethod method = built_method(target, batch.longest, k, form, first_method_);
    const FittedProgram& kernels = program(target, method, form);
    return TopKPlan(kernels.target, sizes_, method, job)
        .launch_kernels(batch.is_strided() ? launcher(method, kernels, batch.axis->inner) : launcher(method, kernels));
  }

  const ListedPlan plan = listed_plan(target, job, extent.dispatch());
  const auto [classes, list] = numbers_by_size(kernels_.state(), target)
                                   ->append(commands, extent.without_scalars(), call.segments, plan.rules());
  const std::array results{call.out_keys, call.out_indices, call.out_values, call.out_counts};
  const KernelArguments segments = segment_arguments(commands, call.segments, results);
  std::vector<Launcher> launchers;
  for (const ListedPlan::Band& band : plan.bands())
    launchers.push_back(launcher(band.method, *band.program, classes, list, segments));
  if (top.counts) commands.zero(top.counts);  // Empty segments are not listed.
  for (std::size_t band = launchers.size(); band-- > 0;) plan.launch_kernels(plan.bands()[band], launchers[band]);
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
  const std::vector<std::size_t> shape = batch.shape();
  TopKeys top;
  top.keys = given_or_new(commands, call.out_keys, key_.dtype(), shape);
  if (rules_.with_indices) top.indices = given_or_new(commands, call.out_indices, index_type, shape);
  if (call.values) top.values = given_or_new(commands, call.out_values, call.values.dtype(), shape);
  top.counts = given_or_new(commands, call.out_counts, index_type, batch.shape_of_counts());
  append_kernels(commands, binding, batch, top);
  return top;
}

TopKeys TopK::enqueue(const BatchedTopKCall& call, std::span<const Argument> args, const Placement& placement) const {
  CommandList commands(kernels_.state(), queue_for(call, args), call);
  TopKeys top = append(commands, call, args, placement);
  if (is_divided(call)) kernels_.state().record("top_k_by_segments", spec_);
  top.event = commands.submit();
  return top;
}

}  // namespace clsplice::detail
