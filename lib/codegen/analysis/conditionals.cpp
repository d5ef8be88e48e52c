#include "codegen/analysis/conditionals.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace clsplice::detail {
namespace {

/// Knows decimal numbers, `!`, `&&`, `||` and comparisons. Any other operator makes the whole condition unknown.
class ConditionParser {
 public:
  using Value = std::optional<long>;

  explicit ConditionParser(const Tokens& tokens) : tokens_(tokens) {}

  Value whole() {
    const Value value = either();
    return next_ == tokens_.size() && !is_lost_ ? value : std::nullopt;
  }

 private:
  bool take(std::string_view text) {
    const bool is_next = next_ < tokens_.size() && tokens_[next_].is(text);
    if (is_next) ++next_;
    return is_next;
  }

  /// One operand that is `decisive` settles the result, whatever is known of the other.
  static Value logic(Value left, Value right, bool decisive) {
    if ((left && (*left != 0) == decisive) || (right && (*right != 0) == decisive)) return decisive ? 1 : 0;
    return left && right ? Value(decisive ? 0 : 1) : std::nullopt;
  }

  Value either() {
    Value value = both();
    while (take("||")) value = logic(value, both(), true);
    return value;
  }

  Value both() {
    Value value = comparison();
    while (take("&&")) value = logic(value, comparison(), false);
    return value;
  }

  Value comparison() {
    const Value left = operand();
    if (next_ == tokens_.size() || !tokens_[next_].is_any({"==", "!=", "<", "<=", ">", ">="})) return left;
    const Token& sign = tokens_[next_++];
    const Value right = operand();
    if (!left || !right) return std::nullopt;
    if (*left == *right) return sign.is_any({"==", "<=", ">="}) ? 1 : 0;
    return sign.is("!=") || sign.text[0] == (*left < *right ? '<' : '>') ? 1 : 0;
  }

  Value operand() {
    if (take("!")) {
      const Value value = operand();
      return value ? Value(*value == 0 ? 1 : 0) : std::nullopt;
    }
    if (take("(")) {
      const Value value = either();
      is_lost_ |= !take(")");
      return value;
    }
    is_lost_ |= next_ == tokens_.size() || tokens_[next_].kind == Token::Kind::punctuator;
    if (is_lost_) return std::nullopt;
    const std::string& text = tokens_[next_++].text;
    long number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_decimal = error == std::errc() && *end == '\0' && (text[0] != '0' || number == 0);
    return is_decimal ? Value(number) : std::nullopt;
  }

  const Tokens& tokens_;
  std::size_t next_ = 0;
  bool is_lost_ = false;
};

}  // namespace

std::optional<bool> MacroState::is_defined() const {
  if (may_be_anything) return std::nullopt;
  if (!may_be_undefined) return true;
  return definitions.empty() && !may_be_the_compilers ? std::optional(false) : std::nullopt;
}

const MacroDefinition* MacroState::only_definition() const {
  const bool is_sure = definitions.size() == 1 && !may_be_undefined && !may_be_the_compilers && !may_be_anything;
  return is_sure ? definitions.front().get() : nullptr;
}

bool MacroState::may_change_code() const {
  const auto is_number = [](const auto& macro) {
    const Tokens& body = macro->body;
    const auto is_arithmetic = [](const Token& token) {
      return token.kind == Token::Kind::literal || token.is_any({"(", ")", "+", "-", "*", "/", "<<"});
    };
    return !macro->takes_arguments && !body.empty() && std::ranges::all_of(body, is_arithmetic) &&
           has_balanced_brackets(body) && !body.front().is("*") &&
           (body.back().kind == Token::Kind::literal || body.back().is(")"));
  };
  return may_be_anything || !std::ranges::all_of(definitions, is_number);
}

MacroState& MacroState::operator|=(const MacroState& other) {
  constexpr std::size_t most_definitions = 16;
  for (const auto& definition : other.definitions) {
    if (std::ranges::count(definitions, definition) == 0) definitions.push_back(definition);
  }
  may_be_undefined |= other.may_be_undefined;
  may_be_the_compilers |= other.may_be_the_compilers;
  may_be_anything |= other.may_be_anything || definitions.size() > most_definitions;
  if (may_be_anything) definitions.clear();
  return *this;
}

Conditionals::Conditionals() {
  for (const char* name : {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"}) states_[name].may_be_undefined = false;
}

const MacroState& Conditionals::state_of(std::string_view name) const {
  static const auto& untouched = *new MacroState;  // Outlives users' static objects.
  const auto found = states_.find(name);
  return found != states_.end() ? found->second : untouched;
}

void Conditionals::set(const std::string& name, MacroState state) {
  if (!blocks_.empty()) blocks_.back().before_branch.try_emplace(name, state_of(name));
  states_[name] = std::move(state);
}

void Conditionals::learn(const std::string& name, bool is_defined) {
  MacroState state = is_defined ? state_of(name) : MacroState{.may_be_the_compilers = false};
  state.may_be_undefined = !is_defined;
  set(name, std::move(state));
}

void Conditionals::assume_not_predefined(const std::string& name) {
  states_.try_emplace(name, MacroState{.may_be_the_compilers = false});
}

std::optional<Tokens> Conditionals::expand_known(std::span<const Token> tokens) {
  const MacroLookup lookup = [&](const std::string& word) { return state_of(word).only_definition(); };
  return expand(tokens, lookup, budget_);
}

std::optional<bool> Conditionals::truth_of(std::span<const Token> condition) {
  Tokens tokens;
  for (std::size_t at = 0; at < condition.size(); ++at) {
    tokens.push_back(condition[at]);
    if (!condition[at].is("defined")) continue;
    const std::size_t brackets = at + 1 < condition.size() && condition[at + 1].is("(") ? 1 : 0;
    if (at + 1 + 2 * brackets >= condition.size()) return std::nullopt;
    const std::optional<bool> is_defined = state_of(condition[at + 1 + brackets].text).is_defined();
    tokens.back() = {Token::Kind::literal, !is_defined ? "unknown" : *is_defined ? "1" : "0"};
    at += 1 + 2 * brackets;
  }
  constexpr std::size_t longest = 256;  // The parser recurses.
  std::optional<Tokens> expanded = expand_known(tokens);
  if (!expanded || expanded->size() > longest) return std::nullopt;
  for (Token& token : *expanded) {
    if (token.is_identifier() && !state_of(token.text).is_defined().value_or(true)) token.text = "0";
  }
  const std::optional<long> value = ConditionParser(*expanded).whole();
  return value ? std::optional(*value != 0) : std::nullopt;
}

void Conditionals::begin_branch(std::optional<bool> condition) {
  Block& block = blocks_.back();
  block.is_left_out = block.is_settled || !condition.value_or(true);
  const bool is_outer_sure = blocks_.size() == 1 || blocks_[blocks_.size() - 2].is_sure;
  block.is_sure = is_outer_sure && !block.is_left_out && block.branches == 0 && condition.has_value();
  block.is_settled |= condition.value_or(false);
  if (block.is_left_out) return;
  if (!block.tested.empty()) learn(block.tested, block.wants_defined == (block.branches == 0));
  ++block.branches;
}

void Conditionals::end_branch() {
  Block& block = blocks_.back();
  for (auto& [name, before] : std::exchange(block.before_branch, {})) {
    const MacroState after = std::exchange(states_[name], std::move(before));
    Block::Outcome& outcome = block.outcomes.try_emplace(name, Block::Outcome{after}).first->second;
    outcome.state |= after;
    ++outcome.branches;
  }
}

void Conditionals::open_unknown() {
  blocks_.push_back({.is_settled = is_left_out()});
  begin_branch(std::nullopt);
}

void Conditionals::close() {
  if (blocks_.empty()) return;
  end_branch();
  begin_branch(true);  // The `#else` that may be left unwritten.
  end_branch();
  Block block = std::move(blocks_.back());
  blocks_.pop_back();
  for (auto& [name, outcome] : block.outcomes) {
    if (outcome.branches < block.branches) outcome.state |= state_of(name);
    set(name, std::move(outcome.state));
  }
}

void Conditionals::follow(const Tokens& directive) {
  if (directive.empty()) return;
  const Token& word = directive[0];
  const std::span<const Token> rest = std::span(directive).subspan(1);
  const bool has_name = !rest.empty() && rest[0].is_identifier();
  if (word.is_any({"if", "ifdef", "ifndef"})) {
    blocks_.push_back({.is_settled = is_left_out(), .wants_defined = word.is("ifdef")});
    if (word.is("if") || !has_name) return begin_branch(truth_of(rest));
    const std::optional<bool> is_defined = state_of(rest[0].text).is_defined();
    if (is_defined) return begin_branch(*is_defined == word.is("ifdef"));
    blocks_.back().tested = rest[0].text;
    begin_branch(std::nullopt);
  } else if (word.is_any({"elif", "else", "elifdef", "elifndef"}) && !blocks_.empty()) {
    end_branch();
    begin_branch(word.is("else") ? true : word.is("elif") ? truth_of(rest) : std::nullopt);
  } else if (word.is("endif")) {
    close();
  } else if (is_left_out() || !has_name) {
    return;
  } else if (word.is("define")) {
    set(rest[0].text, {{std::make_shared<const MacroDefinition>(parse_definition(directive))}, false, false});
  } else if (word.is("undef")) {
    learn(rest[0].text, false);
  } else if (word.is("pragma") && rest[0].is("pop_macro") && rest.size() > 2) {
    set(rest[2].text.substr(1, rest[2].text.size() - 2), {.may_be_anything = true});
  }
}

}  // namespace clsplice::detail
