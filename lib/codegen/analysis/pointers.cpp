#include "codegen/analysis/pointers.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "codegen/analysis/declaration.hpp"
#include "codegen/analysis/token_view.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

/// An array within an element decays to a pointer with no `&` in sight.
enum class Decay { never, by_member, by_itself };

Decay decay_of(const DType& dtype) {
  if (dtype.kind() == Kind::opaque || dtype.size() == 0) return Decay::by_itself;
  const bool holds_arrays = std::ranges::any_of(dtype.members(), [](const StructMember& member) {
    return !member.extents.empty() || decay_of(member.dtype) != Decay::never;
  });
  return holds_arrays ? Decay::by_member : Decay::never;
}

/// A name that points into an array.
struct Pointer {
  std::size_t parameter;
  Decay decay;
  bool is_const;
  bool is_the_array = true;  // Its elements are the array's, with the same subscripts.
};

/// What the names of a snippet or of a function stand for.
struct Names {
  std::map<std::string_view, Pointer> pointers{};
  std::set<std::string_view> indices{};  // Those that begin with the value of `i`.
};

/// These only read through a pointer, and keep it to themselves.
bool is_loading_function(const Token& token) {
  std::string_view stem = token.text;
  stem = stem.substr(0, stem.find_last_not_of("0123456789") + 1);
  return is_search_helper(token.text) || stem == "vload" || stem == "vload_half" || stem == "vloada_half";
}

std::optional<std::int32_t> decimal_value(const Token& token) {
  const std::string& text = token.text;
  std::int32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && *end == '\0' && (text[0] != '0' || value == 0) ? std::optional(value) : std::nullopt;
}

/// An algorithm that has an `index_type` refuses sizes beyond it.
bool holds_any_index(const UserCode& user, const DType& dtype) {
  const auto alias = user.type_aliases.find("index_type");
  const bool is_bounded = alias != user.type_aliases.end() && is_integer_scalar(alias->second);
  return is_integer_scalar(dtype) &&
         largest_value(dtype) >= largest_value(is_bounded ? alias->second : dtype_of<cl_long>());
}

/// What the readers of a snippet and of all its calls share.
struct Search {
  const UserCode& user;
  PointerUses found;
  std::size_t budget = std::size_t{1} << 18;  // Of tokens in functions, each of which is read anew for each call.
};

class BodyReader {
 public:
  BodyReader(Search& search, const Tokens& body, Names names, int depth)
      : search_(search),
        user_(search.user),
        code_(body, [this](const Token& word) { return user_.may_name_type(word.text); }),
        names_(std::move(names)),
        depth_(depth) {}

  void run() {
    forget_changing_indices();
    for (Position at = 0; at < code_.size(); ++at) {
      if (code_[at].is_identifier() && code_[at + 1].is("(")) follow_call(at);
      if (const Pointer* pointer = pointer_at(at); pointer != nullptr && !followed_.contains(at))
        note_use(at, *pointer);
    }
  }

 private:
  using Position = TokenView::Position;
  using Span = TokenView::Span;

  const Pointer* pointer_at(Position at) const {
    const auto found = names_.pointers.find(code_[at].text);
    return found != names_.pointers.end() && !code_.is_member(at) ? &found->second : nullptr;
  }

  bool is_index(Position at) const { return names_.indices.contains(code_[at].text); }

  void forget_changing_indices() {
    for (Position at = 0; at < code_.size(); ++at) {
      if (code_[at].is("enum")) names_.indices.clear();
      if (!is_index(at) || code_.is_member(at) || (code_[at - 1].is("[") && code_[at + 1].is("]"))) continue;
      if (code_.is_modified({at, at}) || code_.is_address_taken({at, at}) || code_.may_be_declared(at))
        names_.indices.erase(code_[at].text);
    }
  }

  /// How far the subscript that opens here is from `i`, if that is a plain constant.
  std::optional<std::int64_t> shift_of(Position open) const {
    if (code_[open + 2].is("]")) return is_index(open + 1) ? std::optional(0) : std::nullopt;
    const Token& sign = code_[open + 2];
    if (!code_[open + 4].is("]") || !sign.is_any({"+", "-"})) return std::nullopt;
    if (sign.is("+") && is_index(open + 3)) return decimal_value(code_[open + 1]);
    const std::optional<std::int32_t> distance = decimal_value(code_[open + 3]);
    if (!distance || !is_index(open + 1)) return std::nullopt;
    return sign.is("+") ? *distance : -*distance;
  }

  /// The `name[...]`, `name->member` or `*name` around the name here.
  std::optional<Span> element_at(Position at) const {
    if (code_[at + 1].is("[")) return Span{at, code_.partner_of(at + 1)};
    if (code_[at + 1].is("->")) return Span{at, at + 2};
    if (code_[at - 1].is("*") && !is_step(code_[at + 1])) return Span{at - 1, at};
    return std::nullopt;
  }

  bool may_decay(Span element, Decay decay) const {
    const Token& after = code_[element.last + 1];
    // No array can be assigned to, or be a snippet's value.
    if (after.is("=") && code_.begins_statement(element.first)) return false;
    if (element.first == 0 && element.last + 1 == code_.size()) return false;
    // An array within a struct can only be reached as a member, perhaps outside parentheses.
    return decay == Decay::by_itself ||
           (decay == Decay::by_member && (after.is_any({".", ")"}) || code_.is_member(element.last)));
  }

  void note_use(Position at, const Pointer& pointer) {
    const std::optional<Span> element = element_at(at);
    if (!element || may_decay(*element, pointer.decay) || code_.is_address_taken(*element) ||
        code_.may_be_declared(at)) {
      search_.found.escaped.insert(pointer.parameter);
    }
    if (!element) return;
    const auto shift = pointer.is_the_array && code_[at + 1].is("[") ? shift_of(at + 1) : std::nullopt;
    const bool may_write = !pointer.is_const && code_.is_modified(*element);
    search_.found.arrays[pointer.parameter] |= {.may_read = !may_write || !code_.is_only_overwritten(*element),
                                                .may_write = may_write,
                                                .reach = shift ? Reach::to(*shift) : Reach::anywhere(),
                                                .seems_at_i = shift == 0};
  }

  /// Where the name is, in an argument of the form `name`, `name + ...` or `&name[...]`.
  std::optional<Position> pointer_in(Span argument) const {
    const auto [first, last] = argument;
    if (pointer_at(first) != nullptr && (first == last || code_[first + 1].is("+"))) return first;
    const bool is_address = code_[first].is("&") && pointer_at(first + 1) != nullptr && code_[first + 2].is("[");
    return is_address && code_.partner_of(first + 2) == last ? std::optional(first + 1) : std::nullopt;
  }

  void follow_call(Position callee) {
    const std::vector<Span> arguments = code_.arguments(callee + 1);
    if (std::ranges::none_of(arguments, [&](Span argument) { return pointer_in(argument).has_value(); })) return;
    if (is_loading_function(code_[callee]) && !user_.survey.declares(code_[callee].text)) {
      for (const Span argument : arguments) {
        const std::optional<Position> name = pointer_in(argument);
        if (!name) continue;
        search_.found.arrays[pointer_at(*name)->parameter] |= {.may_read = true, .reach = Reach::anywhere()};
        followed_.insert(*name);
      }
    } else if (const Function* function = function_to_follow(code_[callee], arguments.size())) {
      search_.budget -= function->body.size();
      BodyReader(search_, function->body, pass(arguments, *function), depth_ + 1).run();
    }
  }

  const Function* function_to_follow(const Token& callee, std::size_t arguments) const {
    constexpr int deepest_calls = 32;
    const Survey& survey = user_.survey;
    // Then another function may have the same name.
    if (survey.identifiers.contains("overloadable") || survey.identifiers.contains("__overloadable__") ||
        is_storing_function(callee)) {
      return nullptr;
    }
    const Function* function = survey.file_scope->function(callee.text);
    const bool can_follow = function != nullptr && function->parameters.size() == arguments && !survey.is_incomplete &&
                            depth_ < deepest_calls && function->body.size() <= search_.budget &&
                            std::ranges::none_of(function->body, is_beyond_plain_c);
    return can_follow ? function : nullptr;
  }

  /// What a call makes of the function's parameters.
  Names pass(const std::vector<Span>& arguments, const Function& function) {
    Names names;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      const std::optional<Declaration> taken = read_declaration(user_, function.parameters[k]);
      if (!taken) continue;
      const bool is_one_word = arguments[k].first == arguments[k].last;
      if (const std::optional<Position> name = pointer_in(arguments[k]); name && taken->is_pointer) {
        const Pointer& given = *pointer_at(*name);
        const Parameter& array = user_.parameters[given.parameter];
        const bool is_const = taken->is_const || array.in_constant_memory;
        const bool is_the_array = given.is_the_array && is_one_word && taken->dtype == array.dtype;
        names.pointers.emplace(taken->name, Pointer{given.parameter, decay_of(taken->dtype), is_const, is_the_array});
        followed_.insert(*name);
      } else if (is_one_word && is_index(arguments[k].first) && holds_any_index(user_, taken->dtype)) {
        names.indices.insert(taken->name);
      }
    }
    return names;
  }

  Search& search_;
  const UserCode& user_;
  const TokenView code_;
  Names names_;
  int depth_;
  std::set<Position> followed_;  // The names that are arguments of calls which have been accounted for.
};

}  // namespace

PointerUses follow_pointers(const UserCode& code, const Tokens& reading, const NameSet& operands,
                            std::string_view index) {
  Names names;
  for (std::size_t at = 0; at < code.parameters.size(); ++at) {
    const Parameter& parameter = code.parameters[at];
    if (parameter.is_array && !operands.contains(parameter.name))
      names.pointers.emplace(parameter.name, Pointer{at, decay_of(parameter.dtype), parameter.is_const});
  }
  if (operands.contains(index)) names.indices.insert(index);
  Search search{code, {std::vector<ArrayUse>(code.parameters.size())}};
  BodyReader(search, reading, std::move(names), 0).run();
  return std::move(search.found);
}

}  // namespace clsplice::detail
