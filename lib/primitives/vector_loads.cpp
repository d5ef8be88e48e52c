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
  return is_number && dtype.size() < VectorLoads::bytes && dtype.lanes() != 3 && !use.may_stray() &&
         !parameter.is_volatile && !parameter.in_constant_memory;
}

}  // namespace

std::size_t streamed_size(const UserCode& code) {
  std::size_t widest = sizeof(cl_int);
  for (const Parameter& parameter : code.parameters) {
    if (parameter.is_array) widest = std::max(widest, parameter.dtype.size());
  }
  return widest;
}

VectorLoads::VectorLoads(const UserCode& code, const NamedText& snippet, const Effects& effects) : code_(code) {
  if (!effects.doubt.empty() || code.has_loops() || !code.global_names.empty()) return;
  const Tokens tokens = lex(snippet.text).code;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (code.survey.macros.contains(tokens[at].text)) return;
    if (tokens[at].is("j") && !code.parameter_index("j")) return;  // It would follow `i`.
    if (!tokens[at].is("i")) continue;
    if (at < 2 || !tokens[at - 1].is("[") || (at > 2 && tokens[at - 3].is_any({".", "->"}))) return;
    const std::optional<std::size_t> index = code.parameter_index(tokens[at - 2].text);
    if (!index || !effects.arrays[*index].seems_at_i || !can_be_held(code.parameters[*index], effects.arrays[*index]))
      return;
    if (std::ranges::count(held_, *index, &Held::parameter) == 0)
      held_.push_back({*index, effects.arrays[*index].may_write});
  }
  if (held_.empty()) return;
  for (std::size_t at = 0; at < tokens.size(); ++at) {  // A copy is private, so no function may take it for its array.
    const std::optional<std::size_t> index = code.parameter_index(tokens[at].text);
    const bool is_held = index && std::ranges::count(held_, *index, &Held::parameter) != 0;
    if (is_held && (at + 1 == tokens.size() || !tokens[at + 1].is("["))) return;
  }
  const auto size_of = [&](Held held) { return code.parameters[held.parameter].dtype.size(); };
  const auto [narrowest, widest] = std::ranges::minmax(held_, {}, size_of);
  if (size_of(narrowest) < sizeof(cl_int)) length_ = bytes / size_of(widest);
}

/// In the twin, each array's name points at its copy of element `cls_k`, and `i` is 0.
void VectorLoads::add_to(Recipe& recipe, Hook hook) const {
  std::string members;
  std::string pointers;
  std::string calls;
  for (const auto& [index, is_written] : held_) {
    const Parameter& parameter = code_.parameters[index];
    const std::string& element = parameter.dtype.name();
    const std::size_t size = length_ * parameter.dtype.size();
    const std::string whole = size > sizeof(cl_uint) ? fmt::format("uint{}", size / sizeof(cl_uint)) : word_type(size);
    members += fmt::format("union {{ {} cls_all; {} cls_at[{}]; }} cls_array{}; ", whole, element, length_, index);
    pointers += fmt::format(" {}{}* {} = cls_copies->cls_array{}.cls_at + cls_k;", parameter.is_const ? "const " : "",
                            element, parameter.name, index);
    calls += fmt::format("{}f(cls_array{}, {}, {}, {:d})", calls.empty() ? "" : "; ", index, whole,
                         array_expression(index), is_written);
  }
  hook.name += "_to_vectors";
  hook.operands = {{"cls_vectors*", "cls_copies"}, {"int", "cls_k"}};
  hook.body.insert(hook.body.begin(), {"  { const long i = 0;" + pointers});
  recipe.hooks.push_back(hook.write("  }"));
  recipe.declarations.push_back({"vectors", fmt::format("typedef struct {{ {}}} cls_vectors;", members)});
  recipe.define("CLS_VECTOR", length_);
  recipe.define("CLS_FOR_EACH_VECTOR(f)", calls);
  recipe.templates.emplace_back("block/vector_loads.cl");
}

bool VectorLoads::fit(const Binding& binding, const Indices& indices) const {
  return indices.step == 1 && indices.start >= 0 && std::ranges::all_of(held_, [&](Held held) {
           const ArrayView& array = *binding.array(held.parameter);
           const auto start = static_cast<std::size_t>(indices.start);
           return start + indices.count <= array.size && (array.offset + start) % length_ == 0;
         });
}

}  // namespace clsplice::detail
