#include "codegen/analysis/macros.hpp"

#include <algorithm>
#include <set>

namespace clsplice::detail {
namespace {

class Expander {
 public:
  struct GiveUp {};
  struct Item {
    Token token;
    bool is_final = false;    // It named a macro within that macro's own expansion.
    bool ends_macro = false;  // No token, but the place where the named macro's expansion ends.
  };
  using Items = std::vector<Item>;

  Expander(const MacroLookup& lookup, std::size_t& budget) : lookup_(lookup), budget_(budget) {}

  /// Recurses only into arguments: a chain of macros may be too long for the stack.
  Items run(const Items& input, int depth = 0) {
    constexpr int deepest_calls = 64;
    if (depth > deepest_calls) throw GiveUp();
    Items done;
    for (Items ahead(input.rbegin(), input.rend()); has_next(ahead);) {
      Item item = take(ahead);
      const MacroDefinition* macro = item.token.is_identifier() && !item.is_final ? lookup_(item.token.text) : nullptr;
      item.is_final |= macro != nullptr && open_.contains(item.token.text);
      if (macro == nullptr || item.is_final ||
          (macro->takes_arguments && !(has_next(ahead) && ahead.back().token.is("(")))) {
        done.push_back(std::move(item));
        continue;
      }
      Items body = substitute(*macro, macro->takes_arguments ? take_arguments(ahead, *macro) : Arguments(), depth);
      if (!body.empty()) body.front().token.follows_space = item.token.follows_space;
      open_.insert(item.token.text);
      ahead.push_back({.token = item.token, .ends_macro = true});
      ahead.insert(ahead.end(), body.rbegin(), body.rend());
    }
    return done;
  }

 private:
  using Arguments = std::vector<Items>;

  void spend(std::size_t cost) {
    if (cost > budget_) throw GiveUp();
    budget_ -= cost;
  }

  bool has_next(Items& ahead) {
    for (; !ahead.empty() && ahead.back().ends_macro; ahead.pop_back()) open_.erase(ahead.back().token.text);
    return !ahead.empty();
  }

  Item take(Items& ahead) {
    if (!has_next(ahead)) throw GiveUp();
    spend(1 + ahead.back().token.text.size() / 64);
    Item item = std::move(ahead.back());
    ahead.pop_back();
    return item;
  }

  Arguments take_arguments(Items& ahead, const MacroDefinition& macro) {
    take(ahead);
    Arguments arguments(1);
    for (int depth = 0;;) {
      Item item = take(ahead);
      if (item.token.is("(")) ++depth;
      if (item.token.is(")") && --depth < 0) break;
      if (depth == 0 && item.token.is(",") && !(macro.is_variadic && arguments.size() == macro.parameters.size())) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(item));
      }
    }
    if (macro.is_variadic && arguments.size() + 1 == macro.parameters.size()) arguments.emplace_back();
    if (arguments.size() != std::max<std::size_t>(macro.parameters.size(), 1)) throw GiveUp();
    return arguments;
  }

  /// Good enough for a header's name: nothing is escaped.
  static Item quoted(const Items& items) {
    std::string text;
    for (const Item& item : items) text += (item.token.follows_space && !text.empty() ? " " : "") + item.token.text;
    return {{Token::Kind::literal, '"' + text + '"'}};
  }

  /// Joins the last of `left` and the first of `right`, into `right`.
  static void paste(Items& left, Items& right) {
    const Tokens joined = lex(left.back().token.text + right.front().token.text).code;
    if (joined.size() != 1) return;  // As after the comma of `, ##__VA_ARGS__`.
    right.front() = {{joined[0].kind, joined[0].text, 1, left.back().token.follows_space}};
    left.pop_back();
  }

  Items substitute(const MacroDefinition& macro, const Arguments& arguments, int depth) {
    const Tokens& body = macro.body;
    const auto argument_at = [&](std::size_t at) -> const Items* {
      if (at == body.size()) return nullptr;
      spend(macro.parameters.size() / 16);
      const auto found = std::ranges::find(macro.parameters, body[at].text);
      if (found == macro.parameters.end()) return nullptr;
      return &arguments[static_cast<std::size_t>(found - macro.parameters.begin())];
    };
    Items result;
    bool has_left_operand = false;
    for (std::size_t at = 0; at < body.size(); ++at) {
      if (body[at].is("##")) continue;
      const bool is_pasted_on = at > 0 && body[at - 1].is("##");
      const bool follows_space = body[at].follows_space;
      Items part{{body[at]}};
      if (const Items* next = body[at].is("#") ? argument_at(at + 1) : nullptr) {
        part = {quoted(*next)};
        ++at;
      } else if (const Items* argument = argument_at(at)) {
        const bool is_pasted = is_pasted_on || (at + 1 < body.size() && body[at + 1].is("##"));
        part = is_pasted ? *argument : run(*argument, depth + 1);
      }
      spend(1 + part.size());
      if (!part.empty()) part.front().token.follows_space = follows_space;
      if (!part.empty() && is_pasted_on && has_left_operand) paste(result, part);
      for (const Item& item : part) spend(item.token.text.size() / 64);
      has_left_operand = !part.empty() || (is_pasted_on && has_left_operand);
      result.insert(result.end(), part.begin(), part.end());
    }
    return result;
  }

  const MacroLookup& lookup_;
  std::size_t& budget_;
  std::set<std::string> open_;  // The macros whose expansions are being read.
};

}  // namespace

MacroDefinition parse_definition(const Tokens& directive) {
  MacroDefinition macro;
  auto next = directive.begin() + 2;
  macro.takes_arguments = next != directive.end() && next->is("(") && !next->follows_space;
  if (macro.takes_arguments) {
    for (; next != directive.end() && !next->is(")"); ++next) {
      macro.is_variadic |= next->is("...");
      if (next->is_identifier()) macro.parameters.push_back(next->text);
      if (next->is("...") && !next[-1].is_identifier()) macro.parameters.emplace_back("__VA_ARGS__");
    }
    if (next != directive.end()) ++next;
  }
  macro.body.assign(next, directive.end());
  return macro;
}

std::optional<Tokens> expand(std::span<const Token> tokens, const MacroLookup& lookup, std::size_t& budget) try {
  Expander::Items items;
  for (const Token& token : tokens) items.push_back({token});
  Tokens expanded;
  for (Expander::Item& item : Expander(lookup, budget).run(items)) expanded.push_back(std::move(item.token));
  return expanded;
} catch (const Expander::GiveUp&) {
  return std::nullopt;
}

}  // namespace clsplice::detail
