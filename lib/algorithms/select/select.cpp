#include "algorithms/select/select.hpp"

#include <array>

#include "algorithms/select/policy.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/blocks.hpp"
#include "primitives/call_snippets.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

Effects test_effects(const UserCode& code, Selection selection) {
  Effects effects = effects_of(code, code.snippets.front().text,
                               selection == Selection::unique ? NameSet{"i", "a", "b"} : NameSet{"i"});
  effects.arrays.front().seems_at_i = true;  // The elements are read, whatever the test does.
  return effects;
}

}  // namespace

SpecText select_text(const SelectSpec& spec) {
  const char* field = spec.selection == Selection::unique ? "is_equal_expr" : "predicate";
  SpecText text{.name = std::string(to_string(spec.selection)),
                .arguments = fmt::format("const {}* ary", spec.dtype.name()),
                .preamble = spec.preamble,
                .options = spec.options,
                .snippets = {{field, spec.test}}};
  if (spec.dtype.kind() == Kind::none) refuse("{}: dtype is missing", text.name);
  pin_struct(text.type_aliases, spec.dtype);
  declare_extra_arguments(text, spec.extra_args);
  return with_index_type(std::move(text), spec.index_dtype);
}

std::string_view to_string(Selection selection) {
  constexpr std::array names{"copy_if", "remove_if", "partition", "unique"};
  return names.at(static_cast<std::size_t>(selection));
}

Selector::Selector(ContextState& state, const SelectSpec& spec)
    : selection_(spec.selection),
      kernels_(state, select_text(spec), spec.devices),
      effects_(test_effects(kernels_.code(), selection_)),
      accesses_(accesses_by(effects_)),
      streams_(kernels_.code(), effects_) {
  if (selection_ == Selection::unique)
    require_small(code().name, "elements to compare", element_type().size(), largest_held);
  kernels_.build(std::bind_front(&Selector::make_recipe, this));
}

Hook Selector::test_hook() const {
  const NamedText& test = kernels_.code().snippets.front();
  Hook hook{"bool", "cls_test", {{"const long", "i"}}};
  if (selection_ != Selection::unique)
    return hook.evaluate(selection_ == Selection::remove_if ? "return !" : "return", test);
  hook.write(element_type().name() == "half"
                 ? "  { float a = vload_half(i - 1, ary), b = vload_half(i, ary);"
                 : fmt::format("  {{ {} a = ary[i - 1], b = ary[i];", parameter_type(kernels_.code(), 0)));
  return hook.evaluate("return !", test).write("  }");
}

Recipe Selector::make_recipe(const Target& target) const {
  const UserCode& code = kernels_.code();
  const std::string index_type = index_type_of(code).name();
  // In its own type, an element is loaded once for the test and the move. A device may have no variables of these.
  const bool is_storage_only = element_type().kind() == Kind::boolean || element_type().name() == "half";
  const std::string element = is_storage_only ? raw_type(element_type().size()) : parameter_type(code, 0);
  Recipe recipe{.hooks = {test_hook()},
                .declarations = {{"ary", fmt::format("typedef {} cls_element;", element)}},
                .length_name = "N",
                .parameters = {{"global cls_element*", "cls_kept"},
                               {"global cls_element*", "cls_rejected"},
                               {"global " + index_type + '*', "cls_out_count"}},
                .runs_if_empty = true};
  recipe.set_policy(target, select_policy(target, element_type()));
  recipe.define("CLS_INPUT", array_expression(0));
  recipe.define("CLS_PARTITION", selection_ == Selection::partition);
  recipe.define("CLS_KEEPS_FIRST", selection_ == Selection::unique);
  recipe.define("CLS_COUNT", count_type_of(code).name());
  if (target.strategy == Strategy::gpu_single_pass) {
    streams_.add_to(recipe);
    add_tile_states(recipe);
    recipe.add_kernels("select/single_pass.cl", {"tiles"});
  } else {
    recipe.add_kernels(target.strategy == Strategy::cpu ? "select/cpu.cl" : "select/two_pass.cl", {"test", "move"});
  }
  return recipe;
}

void Selector::launch_kernels(const Launcher& launch, const Binding& binding) const {
  const DType& count_type = count_type_of(code());
  const Strategy strategy = launch.program().target.strategy;
  if (strategy == Strategy::gpu_single_pass)
    return launch("tiles", launch.groups_for(launch.tiles()), launch.tile_states(launch.tiles(), count_type),
                  streams_.tiles_ahead(launch, binding));
  const Array masks = strategy == Strategy::cpu
                          ? launch.scratch(dtype_of<cl_ulong>(), ceil_div(launch.size(), 64))
                          : launch.scratch(dtype_of<cl_uint>(), launch.tiles() * launch.policy().group_size);
  const Array totals = launch.scratch(count_type, launch.groups());
  launch("test", launch.groups(), masks, totals);
  launch("move", launch.groups(), masks, totals);
}

Partitioned Selector::append(CommandList& commands, std::span<const Argument> args) const {
  Binding binding(kernels_, args);
  binding.set_accesses(accesses_);
  const Array& input = binding[0];
  const std::size_t size = input.capacity();
  const std::size_t untested = selection_ == Selection::unique && size > 0 ? 1 : 0;
  require_indexable(code(), size);
  Indices tested{static_cast<cl_long>(untested), 1, size - untested, Indices::of(input).limits};
  binding.confine(tested, effects_);
  const Extent extent = binding.extent(commands, {.count = size, .limits = std::move(tested.limits)});
  const FittedProgram& kernels = kernels_.program_for(*commands.queue(), extent.dispatch());
  binding.declare_arrays(commands);

  const bool is_partition = selection_ == Selection::partition;
  const Array kept = commands.allocate_like(input);
  const Array rejected = is_partition ? commands.allocate_like(input) : Array();
  const Array counts = commands.allocate(index_type_of(code()), is_partition ? 2 : 1);
  if (size == 0) {
    commands.zero(counts);
  } else {
    launch_kernels({commands, kernels, extent, binding.values(), kept, rejected, counts}, binding);
  }
  if (!is_partition) return {kept, {}, counts, {}};
  ArrayView dropped = view_of(rejected);
  dropped.filled = counts.slice(1, 2);
  return {kept, Array(std::move(dropped)), counts.slice(0, 1), {}};
}

}  // namespace clsplice::detail
