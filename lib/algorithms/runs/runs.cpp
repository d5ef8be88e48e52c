#include "algorithms/runs/runs.hpp"

#include "algorithms/runs/policy.hpp"
#include "core/limits.hpp"
#include "primitives/blocks.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

/// A CPU's worker holds a word's worth of them.
constexpr std::size_t largest_run_total = largest_held / 64;

Effects effects_of_reducing(const UserCode& code) {
  if (code.dtype.kind() == Kind::none) return {};
  Effects effects = effects_of(code, code.snippet("reduce_expr").text, {"a", "b"});
  effects |= effects_of(code, code.snippet("neutral").text, {});
  effects.arrays.back().seems_at_i = true;
  return effects;
}

/// That of a `cls_run_value`, in bytes.
struct StretchLayout {
  explicit StretchLayout(const UserCode& code)
      : count(count_type_of(code).size()),
        alignment(std::max(count, code.dtype.alignment())),
        value(code.dtype.size()) {}

  std::size_t gap() const { return alignment - count; }
  std::size_t tail() const { return round_up(value, alignment) - value; }
  std::size_t words() const { return (alignment + value + tail()) / sizeof(cl_uint); }

  std::size_t count;
  std::size_t alignment;
  std::size_t value;
};

}  // namespace

RunsSpec with_comparison(RunsSpec spec) {
  if (spec.test.empty()) static_cast<SelectSpec&>(spec) = with_default_comparison(spec, spec.reduces());
  return spec;
}

SpecText RunFinder::text_of(const RunsSpec& spec) {
  SpecText text = select_text(spec, spec.name());
  if (!spec.reduces()) return text;
  std::string values = "clsplice_run_values";  // The snippets see it, so it must hide no name of theirs.
  while (std::ranges::count(spec.extra_args, values, &Parameter::name) != 0) values += '_';
  text.arguments += fmt::format(", const {}* {}", spec.value_dtype.name(), values);
  text.dtype = spec.value_dtype;
  text.snippets.insert(text.snippets.end(), {{"reduce_expr", spec.reduce_expr}, {"neutral", spec.neutral}});
  pin_struct(text.type_aliases, spec.value_dtype);
  return text;
}

RunFinder::RunFinder(ContextState& state, const RunsSpec& spec)
    : kernels_(state, text_of(spec), spec.devices), sieve_(code(), Selection::unique, effects_of_reducing(code())) {
  require_small(code().name, "the values", code().dtype.size(), largest_run_total);
  kernels_.build(std::bind_front(&RunFinder::make_recipe, this));
}

Hook RunFinder::combining_hook() const {
  return expression_hook("cls_combine", {{"cls_value", "a"}, {"cls_value", "b"}}, code().snippet("reduce_expr"));
}

Recipe RunFinder::make_recipe(const Target& target) const {
  const std::string& index_type = index_type_of(code()).name();
  Recipe recipe = sieve_.begin_recipe(target, runs_policy(target, sieve_.element_type().size(), code().dtype.size()));
  recipe.parameters.push_back({"global CLS_END*", "cls_ends"});
  recipe.parameters.push_back({"global " + index_type + '*', "cls_out_counts"});
  recipe.define("CLS_END", reduces() ? "cls_value" : index_type);

  recipe.define("CLS_REDUCES", reduces());
  if (reduces()) {
    require_scannable(target.device, code().dtype, /*is_paired=*/true);
    recipe.hooks.push_back(expression_hook("cls_neutral", {}, code().snippet("neutral")));
    recipe.hooks.push_back(combining_hook());
    const StretchLayout layout(code());
    if (layout.gap() != 0) recipe.define("CLS_GAP", raw_type(layout.gap()));
    if (layout.tail() != 0) recipe.define("CLS_TAIL", raw_type(layout.tail()));
    recipe.define("cls_rounds", may_round(code().dtype));
    recipe.define("CLS_VALUES", array_expression(code().parameters.size() - 1));
  }
  if (sieve_.looks_back(target)) {
    recipe.add_kernels("runs/single_pass.cl", {"tiles"});
  } else if (target.strategy == Strategy::gpu_portable) {
    recipe.add_kernels("runs/two_pass.cl", {"test", "move"});
  } else {
    recipe.add_kernels("runs/cpu.cl", {"move"});
    if (reduces()) recipe.add_kernels("runs/cpu.cl", {"join"});
  }
  return recipe;
}

void RunFinder::launch_kernels(const Launcher& launch, const Binding& binding) const {
  const DType& word = dtype_of<cl_uint>();
  const Policy& policy = launch.policy();
  const Strategy strategy = launch.program().target.strategy;
  if (strategy == Strategy::cpu) {
    constexpr std::size_t rounding_workers = 256;  // So that the bits do not depend on the number of cores.
    const std::size_t workers =
        may_round(code().dtype) ? std::clamp<std::size_t>(launch.tiles(), 1, rounding_workers) : launch.groups();
    const Array masks = launch.scratch(dtype_of<cl_ulong>(), launch.size() / 64 + 1);
    const Array counts = launch.scratch(count_type_of(code()), workers);
    const Array heads = reduces() ? launch.scratch(code().dtype, workers) : Array();
    launch("test", workers, masks, counts);
    launch("move", workers, masks, counts, heads);
    if (reduces() && workers > 1) launch("join", 1, masks, counts, heads, workers);
    return;
  }
  const std::size_t slots = launch.size() + 1;  // The last ends the last run.
  const std::size_t tiles = policy.tiles(slots);
  const std::size_t state_words = StretchLayout(code()).words();
  if (sieve_.looks_back(launch.program().target)) {
    return launch("tiles", launch.groups_for(tiles), launch.tile_states(tiles == 1 ? 1 : tiles * state_words, word),
                  sieve_.streams().tiles_ahead(launch, binding));
  }
  const std::size_t groups = policy.groups(slots, launch.device());
  const Array masks = launch.scratch(word, tiles * policy.group_size);
  const Array shares = launch.scratch(word, groups * state_words);
  launch("test", groups, masks, shares);
  launch("move", groups, masks, shares);
}

RunFinder::Found RunFinder::append(CommandList& commands, std::span<const Argument> args) const {
  Binding binding(kernels_, args);
  Indices indices = sieve_.bind(binding);
  const std::size_t size = indices.count;
  if (reduces()) {
    binding.confine(indices, args.size() - 1);
  } else {
    require_indexable(code(), size + 1, "the number of starts");
  }
  const Extent extent = binding.extent(commands, indices);
  const FittedProgram& kernels = kernels_.program_for(*commands.queue(), extent.dispatch());
  binding.declare_arrays(commands);

  const Array keys = commands.allocate(binding[0].dtype(), size);
  const Array ends = reduces() ? commands.allocate(binding[args.size() - 1].dtype(), size)
                               : commands.allocate(index_type_of(code()), size + 1);
  const Array counts = commands.allocate(index_type_of(code()), reduces() ? 1 : 2);
  launch_kernels({commands, kernels, extent, binding.values(), keys, ends, counts}, binding);
  const Array runs = reduces() ? counts : counts.slice(0, 1);
  return {with_count(keys, runs), with_count(ends, reduces() ? runs : counts.slice(1, 2))};
}

}  // namespace clsplice::detail
