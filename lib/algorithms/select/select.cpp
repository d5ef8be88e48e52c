#include "algorithms/select/select.hpp"

#include <array>

#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/raw_type.hpp"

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
  for (const Parameter& extra : spec.extra_args) {
    if (const std::string_view objection = objection_to_name(extra.name); !objection.empty()) {
      refuse("{}: extra_args: '{}': {}", text.name, extra.name, objection);
    }
    text.arguments += fmt::format(", {}{} {}", extra.dtype.name(), extra.is_array ? "*" : "", extra.name);
    pin_struct(text.type_aliases, extra.dtype);
  }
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
      streams_(kernels_.code(), effects_) {
  if (selection_ == Selection::unique)
    require_small(code().name, "elements to compare", element_type().size(), largest_held);
  for (const Target& target : kernels_.targets()) program(target);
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

const FittedProgram& Selector::program(const Target& wanted) const {
  return kernels_.program(wanted, 0, [&](const Target& target) {
    const UserCode& code = kernels_.code();
    const std::string index_type = index_type_of(code).name();
    // In its own type, an element is loaded once for the test and the move. A device may have no variables of these.
    const bool is_storage_only = element_type().kind() == Kind::boolean || element_type().name() == "half";
    const std::string element = is_storage_only ? raw_type(element_type().size()) : parameter_type(code, 0);
    Recipe recipe{.hooks = {test_hook()},
                  .declarations = {{"ary", fmt::format("typedef {} cls_element;", element)}},
                  .length_name = "N",
                  .scratch = {{"global cls_element*", "cls_kept"},
                              {"global cls_element*", "cls_rejected"},
                              {"global " + index_type + '*', "cls_count"}}};
    const Policy shape = select_policy(target, element_type());
    define_policy(recipe, shape);
    recipe.define("CLS_INPUT", array_expression(0));
    recipe.define("CLS_PARTITION", selection_ == Selection::partition ? 1 : 0);
    recipe.define("CLS_KEEPS_FIRST", selection_ == Selection::unique ? 1 : 0);
    add_counting(recipe, count_type_of(code));
    recipe.add_templates({"common/select.cl"});
    if (target.strategy == Strategy::cpu) {
      recipe.add_templates({"cpu/select.cl"});
      recipe.add_stages({"test", "move"}, 1);
    } else if (target.strategy == Strategy::gpu_portable) {
      add_group_code(recipe, target, shape);
      recipe.add_templates({"gpu/select_tile.cl", "gpu/select_shares.cl"});
      recipe.add_stages({"test", "move"}, shape.group_size);
    } else {
      streams_.add_to(recipe);
      add_look_back_code(recipe, target, shape);
      recipe.add_templates({"gpu/select_tile.cl", "gpu/select_look_back.cl"});
      recipe.add_stages({"tiles"}, shape.group_size);
    }
    return recipe;
  });
}

void Selector::launch(Submission& submission, const Target& target, const Binding& binding,
                      const RawArguments& results) const {
  const FittedProgram& kernels = program(target);
  const Policy shape = select_policy(kernels.target, element_type());
  const DType& count_type = count_type_of(kernels_.code());
  const std::size_t size = binding.array(0)->size;
  const std::size_t tiles = ceil_div(size, shape.tile_size());
  const auto run = [&](const char* stage, std::size_t groups, const auto&... own) {
    submission.launch(kernels[stage], groups, own..., static_cast<cl_long>(size), binding.values(), results);
  };
  if (target.strategy == Strategy::gpu_single_pass) {
    const Slate slate = prepare_slate(submission, kernels, tiles, count_type);
    return run("tiles", tiles, slate.words, slate.stamp,
               shape.tiles_ahead(streams_.bytes_per_index(binding, size), target.device));
  }
  const std::size_t shares = shape.groups(size, target.device);
  cl_mem masks = target.strategy == Strategy::cpu ? submission.scratch(dtype_of<cl_ulong>(), ceil_div(size, 64))
                                                  : submission.scratch(dtype_of<cl_uint>(), tiles * shape.group_size);
  cl_mem totals = submission.scratch(count_type, shares);
  run("test", shares, masks, totals);
  run("move", shares, masks, totals);
}

Partitioned Selector::enqueue(const SelectCall& call, std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  const std::size_t size = binding.array(0)->size;
  const std::size_t untested = selection_ == Selection::unique && size > 0 ? 1 : 0;
  require_indexable(code, size);
  binding.require_room(effects_, {.start = static_cast<cl_long>(untested), .count = size - untested});
  const QueuePtr queue = binding.queue(call.queue);
  const Target& target = kernels_.target_for(*queue);

  Submission submission(kernels_.state(), queue, call);
  for (std::size_t index = 0; index < args.size(); ++index) {
    // The user had no place to write `const`, so the snippet decides.
    if (const ArrayView* array = binding.array(index)) {
      submission.use(*array, effects_.arrays[index].may_write ? Access::write : Access::read);
    }
  }
  const DType& dtype = binding.array(0)->dtype;
  Partitioned result{.out_true = submission.allocate(dtype, size),
                     .out_false = selection_ == Selection::partition ? submission.allocate(dtype, size) : Array(),
                     .count = submission.allocate(index_type_of(code), 1),
                     .event = {}};
  if (size == 0) {
    submission.zero(view_of(result.count));
  } else {
    launch(submission, target, binding,
           {buffer_argument(result.out_true), buffer_argument(result.out_false), buffer_argument(result.count)});
  }
  result.event = submission.finish();
  return result;
}

}  // namespace clsplice::detail
