#include "primitives/vector_loads.hpp"

#include <algorithm>

#include "core/types.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

bool can_be_held(const Parameter& parameter, const ArrayUse& use) {
  const DType& dtype = parameter.dtype;
  const bool is_number = dtype.kind() == Kind::signed_integer || dtype.kind() == Kind::unsigned_integer ||
                         (dtype.kind() == Kind::floating && !holds_floats_of(dtype, sizeof(cl_half)));
  return is_number && dtype.size() < VectorLoads::bytes && dtype.lanes() != 3 && !use.may_stray &&
         !parameter.is_volatile && !parameter.in_constant_memory;
}

}  // namespace

VectorLoads::VectorLoads(const UserCode& code, const NamedText& snippet, const Effects& effects) : code_(code) {
  if (!effects.doubt.empty() || code.has_loops() || !code.global_names.empty()) return;
  const Tokens tokens = lex(snippet.text).code;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (code.survey.macros.contains(tokens[at].text)) return;
    if (!tokens[at].is("i")) continue;
    if (at < 2 || !tokens[at - 1].is("[") || (at > 2 && tokens[at - 3].is_any({".", "->"}))) return;
    const std::optional<std::size_t> index = code.parameter_index(tokens[at - 2].text);
    if (!index || !effects.arrays[*index].seems_at_i || !can_be_held(code.parameters[*index], effects.arrays[*index]))
      return;
    if (std::ranges::count(held_, *index, &Held::parameter) == 0)
      held_.push_back({*index, effects.arrays[*index].may_write});
  }
  if (held_.empty()) return;
  const auto size_of = [&](Held held) { return code.parameters[held.parameter].dtype.size(); };
  const auto [narrowest, widest] = std::ranges::minmax(held_, {}, size_of);
  if (size_of(narrowest) < sizeof(cl_int)) length_ = bytes / size_of(widest);
}

void VectorLoads::add_to(Recipe& recipe, Hook hook) const {
  std::string calls;
  for (const auto& [index, is_written] : held_) {
    const Parameter& parameter = code_.parameters[index];
    const std::size_t run_bytes = length_ * parameter.dtype.size();
    const std::string whole =
        run_bytes > sizeof(cl_uint) ? fmt::format("uint{}", run_bytes / sizeof(cl_uint)) : word_type(run_bytes);
    calls += fmt::format("f(array{}, {}, {}, {}, {:d}) ", index, parameter.dtype.name(), whole, array_expression(index),
                         is_written);
    hook.operands.push_back(
        {fmt::format("{}{}*", parameter.is_const ? "const " : "", parameter.dtype.name()), parameter.name});
  }
  hook.name += "_held";
  recipe.hooks.push_back(std::move(hook));
  recipe.define("CLS_RUN", length_);
  recipe.define("CLS_FOR_EACH_HELD(f)", calls);
  recipe.add_templates({"gpu/run.cl"});
}

bool VectorLoads::fit(const Binding& binding, const Indices& indices) const {
  return indices.step == 1 && indices.start >= 0 && std::ranges::all_of(held_, [&](Held held) {
           const ArrayView& array = *binding.array(held.parameter);
           const auto start = static_cast<std::size_t>(indices.start);
           return start + indices.count <= array.size && (array.offset + start) % length_ == 0;
         });
}

}  // namespace clsplice::detail
