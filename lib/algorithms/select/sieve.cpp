#include "algorithms/select/sieve.hpp"

#include <array>

#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/look_back.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

Effects effects_of_test(const UserCode& code, Selection selection) {
  Effects effects = effects_of(code, code.snippets.front().text,
                               selection == Selection::unique ? NameSet{"i", "a", "b"} : NameSet{"i"});
  effects.arrays.front().seems_at_i = true;  // The elements are read, whatever the test does.
  return effects;
}

Effects both_effects(Effects effects, const Effects& others) {
  return others.arrays.empty() ? effects : effects |= others;
}

}  // namespace

SpecText select_text(const SelectSpec& spec, std::string_view name) {
  const char* field = spec.selection == Selection::unique ? "is_equal_expr" : "predicate";
  SpecText text{.name = std::string(name),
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

Sieve::Sieve(const UserCode& code, Selection selection, const Effects& other_effects)
    : code_(code),
      selection_(selection),
      test_effects_(effects_of_test(code, selection)),
      accesses_(accesses_by(both_effects(test_effects_, other_effects))),
      streams_(code, both_effects(test_effects_, other_effects)),
      is_repeatable_(are_repeatable(code, both_effects(test_effects_, other_effects))) {
  if (selection_ == Selection::unique)
    require_small(code.name, "elements to compare", element_type().size(), largest_held);
}

Hook Sieve::test_hook() const {
  const NamedText& test = code_.snippets.front();
  Hook hook{"bool", "cls_test", {{"const long", "i"}}};
  if (selection_ != Selection::unique)
    return hook.evaluate(selection_ == Selection::remove_if ? "return !" : "return", test);
  hook.write(element_type().name() == "half"
                 ? "  { float a = vload_half(i - 1, ary), b = vload_half(i, ary);"
                 : fmt::format("  {{ {} a = ary[i - 1], b = ary[i];", parameter_type(code_, 0)));
  return hook.evaluate("return !", test).write("  }");
}

bool Sieve::looks_back(const Target& target) const { return detail::looks_back(target, is_repeatable_); }

Recipe Sieve::begin_recipe(const Target& target, const Policy& policy) const {
  // In its own type, an element is loaded once for the test and the move. A device may have no variables of these.
  const bool is_storage_only = element_type().kind() == Kind::boolean || element_type().name() == "half";
  const std::string element = is_storage_only ? raw_type(element_type().size()) : parameter_type(code_, 0);
  Recipe recipe{.hooks = {test_hook()},
                .declarations = {{"ary", fmt::format("typedef {} cls_element;", element)}},
                .length_name = "N",
                .parameters = {{"global cls_element*", "cls_kept"}},
                .runs_if_empty = true};
  recipe.set_policy(target, policy);
  recipe.define("CLS_INPUT", array_expression(0));
  recipe.define("CLS_KEEPS_FIRST", selection_ == Selection::unique);
  recipe.define("CLS_COUNT", count_type_of(code_).name());
  if (looks_back(target)) {
    streams_.add_to(recipe);
    add_look_back(recipe, target);
  }
  if (target.strategy == Strategy::cpu) {
    recipe.add_kernels("select/sieve_cpu.cl", {"test"});
  } else {
    recipe.templates.emplace_back("select/sieve_gpu.cl");
  }
  return recipe;
}

Indices Sieve::bind(Binding& binding) const {
  binding.set_accesses(accesses_);
  const std::size_t size = binding[0].capacity();
  const std::size_t untested = selection_ == Selection::unique && size > 0 ? 1 : 0;
  require_indexable(code_, size);
  Indices tested{static_cast<cl_long>(untested), 1, size - untested, Indices::of(binding[0]).limits};
  binding.confine(tested, test_effects_);
  return {.count = size, .limits = std::move(tested.limits)};
}

}  // namespace clsplice::detail
