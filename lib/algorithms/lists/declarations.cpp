#include "algorithms/lists/declarations.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

void check_signature(const UserCode& code) {
  const Tokens tokens = lex(code.snippet("generate").text).code;
  const std::initializer_list<std::string_view> reversed{"generate", "(", "USER_ARG_DECL", "LIST_ARG_DECL"};
  if (!code.parameters.empty() && std::search(tokens.begin(), tokens.end(), reversed.begin(), reversed.end(),
                                              std::mem_fn(&Token::is)) != tokens.end()) {
    refuse("{}: generate: the lists come first: void generate(LIST_ARG_DECL USER_ARG_DECL index_type i)", code.name);
  }
}

/// Padding may differ between two runs of `generate`, and so may any byte of a type whose members are not known.
std::string digest_statements(const DType& dtype, const std::string& offset = "0", int depth = 0) {
  if (dtype.kind() == Kind::opaque) return {};
  if (dtype.kind() != Kind::structure) {
    return fmt::format("CLS_DIGEST_BYTES({0}, {0} + {1}) ", offset,
                       dtype.lanes() == 3 ? dtype.size() / 4 * 3 : dtype.size());
  }
  std::string statements;
  for (const StructMember& member : dtype.members()) {
    const std::size_t count =
        std::reduce(member.extents.begin(), member.extents.end(), std::size_t{1}, std::multiplies<>());
    const std::string element =
        fmt::format("{} + {} + cls_k{} * {}", offset, member.offset, depth, member.dtype.size());
    statements += fmt::format("for (int cls_k{0} = 0; cls_k{0} < {1}; ++cls_k{0}) {{ {2}}} ", depth, count,
                              digest_statements(member.dtype, element, depth + 1));
  }
  return statements;
}

NamedText user_argument_macros(const UserCode& code) {
  std::string declarations = "#define USER_ARG_DECL";
  std::string names = "#define USER_ARGS";
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    declarations += fmt::format(" {},", parameter_declaration(code, index));
    names += fmt::format(" {},", code.parameters[index].name);
  }
  return {"arguments", declarations + '\n' + names};
}

NamedText append_functions(const std::vector<ListForm>& lists, bool debug) {
  std::string text;
  for (std::size_t index = 0; index < lists.size(); ++index) {
    const ListForm& list = lists[index];
    text += fmt::format(
        "typedef {1} cls_entry{0};\nCLS_DEFINE_APPEND({0}, {2}, {3})\n#define APPEND_{4}(value) "
        "cls_append{0}(cls_state, (value))\n",
        index, list.dtype.name(), list.mother, debug ? digest_statements(list.dtype) : "", list.name);
  }
  return {"lists", text};
}

}  // namespace

SpecText lists_text(const ListBuilderSpec& spec) {
  SpecText text = spec_text(spec, std::nullopt, {{"generate", spec.generate}});
  if (spec.lists.empty()) refuse("{}: lists is missing", text.name);
  for (const ListDeclaration& list : spec.lists) text.other_types.push_back({"list '" + list.name + "'", list.dtype});
  return with_index_type(std::move(text), spec.index_dtype);
}

std::size_t find_list(const UserCode& code, const std::vector<ListForm>& lists, std::string_view field,
                      std::string_view name) {
  std::string known;
  for (std::size_t index = 0; index < lists.size(); ++index) {
    if (lists[index].name == name) return index;
    known += fmt::format("{}'{}'", index == 0 ? "" : ", ", lists[index].name);
  }
  refuse("{}: {}: there is no list '{}', only {}", code.name, field, name, known);
}

std::vector<ListForm> list_forms(const UserCode& code, const ListBuilderSpec& spec) {
  check_signature(code);
  std::vector<ListForm> lists;
  for (const ListDeclaration& declared : spec.lists) {
    const std::string& name = declared.name;
    if (name.empty() || !is_identifier("APPEND_" + name))
      refuse("{}: lists: '{}' is not a C identifier", code.name, name);
    if (std::ranges::count(lists, name, &ListForm::name) != 0)
      refuse("{}: lists: '{}' is named twice", code.name, name);
    lists.push_back({name, code.other_types[lists.size()].dtype, lists.size(), false});
  }
  for (const auto& [child, mother] : spec.count_sharing) {
    lists[find_list(code, lists, "count_sharing", child)].mother = find_list(code, lists, "count_sharing", mother);
    if (spec.count_sharing.contains(mother))
      refuse("{}: count_sharing: '{}' is both a mother and a child", code.name, mother);
  }
  const Names& eliminated = spec.eliminate_empty_output_lists;
  for (const std::string& name : eliminated) {
    ListForm& mother = lists[lists[find_list(code, lists, "eliminate_empty_output_lists", name)].mother];
    if (std::ranges::count(eliminated, mother.name) == 0) {
      refuse("{}: eliminate_empty_output_lists: '{}' shares its starts with '{}', which is not named", code.name, name,
             mother.name);
    }
    mother.drops_empty_lists = true;
  }
  return lists;
}

Recipe lists_recipe(const UserCode& code, const std::vector<ListForm>& lists, bool debug, Dispatch dispatch) {
  const NamedText call{"the call of generate", "generate(LIST_ARGS USER_ARGS cls_object)"};
  Recipe recipe{
      .hooks = {Hook{"void", "cls_generate", {{"long", "cls_object"}, {"cls_lists*", "cls_state"}}}.execute(call)},
      .declarations = {{"lists/append.cl", std::string(template_text("lists/append.cl"))},
                       user_argument_macros(code),
                       append_functions(lists, debug),
                       code.snippet("generate")},
      .templates = {"lists/map.cl"}};
  std::string calls;
  for (std::size_t index = 0; index < lists.size(); ++index) {
    calls += fmt::format("f({}, {}, {}) ", index, lists[index].mother, index / lists_in_a_word);
    recipe.parameters.push_back({fmt::format("global cls_entry{}*", index), fmt::format("cls_entries{}", index)});
    recipe.parameters.push_back({"global CLS_COUNT*", fmt::format("cls_positions{}", index)});
  }
  for (std::size_t word = 0; word * lists_in_a_word < lists.size(); ++word)
    recipe.parameters.push_back({"ulong", fmt::format("cls_given{}", word)});
  recipe.parameters.insert(recipe.parameters.end(), {{"global ulong*", "cls_aside"}, {"ulong", "cls_pass"}});
  if (dispatch == Dispatch::counted) {
    recipe.parameters.insert(recipe.parameters.end(),
                             {{"global CLS_INDEX*", "cls_lengths"}, {"long", "cls_lengths_at"}});
    for (std::size_t index = 0; index < lists.size(); ++index)
      recipe.parameters.push_back({"ulong", fmt::format("cls_capacity{}", index)});
    recipe.define("CLS_INDEX", index_type_of(code).name());
    recipe.define("CLS_LARGEST_INDEX", fmt::format("{}UL", largest_value(index_type_of(code))));
  }
  recipe.define("CLS_FOR_EACH_LIST(f)", calls);
  recipe.define("CLS_LISTS", lists.size());
  recipe.define("CLS_COUNT", count_type_of(code).name());
  recipe.define("CLS_DEBUG", debug);
  return recipe;
}

}  // namespace clsplice::detail
