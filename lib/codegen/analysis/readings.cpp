#include "codegen/analysis/readings.hpp"

#include <map>

namespace clsplice::detail {
namespace {

/// Goes through all the ways to answer a series of questions, in which later ones may depend on earlier answers.
class Odometer {
 public:
  std::size_t pick(std::size_t count) {
    if (asked_ == wheels_.size()) wheels_.push_back({0, count});
    return wheels_[asked_++].answer;
  }

  bool advance() {
    asked_ = 0;
    while (!wheels_.empty() && ++wheels_.back().answer == wheels_.back().count) wheels_.pop_back();
    return !wheels_.empty();
  }

 private:
  struct Wheel {
    std::size_t answer;
    std::size_t count;
  };

  std::vector<Wheel> wheels_;
  std::size_t asked_ = 0;
};

/// The snippet's tokens with one branch of each `#if`. Nothing if it includes a header.
std::optional<Tokens> one_branch_of_each(const LexedText& snippet, Odometer& odometer) {
  struct Block {
    bool is_taken;
    bool is_settled;
  };
  std::vector<Block> blocks{{true, true}};
  Tokens kept;
  auto next = snippet.code.begin();
  for (std::size_t index = 0; index < snippet.directives.size(); ++index) {
    for (; next != snippet.code.end() && next->line < snippet.directive_lines[index].first; ++next) {
      if (blocks.back().is_taken) kept.push_back(*next);
    }
    if (snippet.directives[index].empty()) continue;
    const Token& word = snippet.directives[index][0];
    if (word.is_any({"include", "include_next", "import"})) return std::nullopt;
    if (word.text.starts_with("if")) blocks.push_back({false, !blocks.back().is_taken});
    if (blocks.size() == 1) continue;
    if (word.text.starts_with("if") || word.text.starts_with("el")) {
      Block& block = blocks.back();
      block.is_taken = !block.is_settled && (word.is("else") || odometer.pick(2) == 0);
      block.is_settled |= block.is_taken;
    }
    if (word.is("endif")) blocks.pop_back();
  }
  kept.insert(kept.end(), next, snippet.code.end());
  return kept;
}

/// The tokens that the compiler may see, for the odometer's present answers.
std::optional<Tokens> one_reading(const LexedText& snippet, const MacroStates& macros, Odometer& odometer,
                                  std::size_t& budget) {
  bool is_lost = false;
  std::map<std::string, const MacroDefinition*> chosen;
  const MacroLookup lookup = [&](const std::string& word) -> const MacroDefinition* {
    const auto found = macros.find(word);
    if (found == macros.end()) return nullptr;
    const MacroState& state = found->second;
    is_lost |= state.may_be_anything;
    if (!state.may_change_code()) return state.only_definition();
    const auto [choice, is_new] = chosen.try_emplace(word);
    if (is_new) {
      const std::size_t count = state.definitions.size();
      const std::size_t answer = odometer.pick(count + (state.may_be_undefined || state.may_be_the_compilers ? 1 : 0));
      choice->second = answer < count ? state.definitions[answer].get() : nullptr;
    }
    return choice->second;
  };
  std::optional<Tokens> tokens = one_branch_of_each(snippet, odometer);
  if (tokens) tokens = expand(*tokens, lookup, budget);
  return is_lost ? std::nullopt : tokens;
}

}  // namespace

std::vector<Tokens> readings_of(const LexedText& snippet, const MacroStates& macros) {
  constexpr std::size_t most_readings = 256;
  std::size_t budget = snippet.code.size() + (std::size_t{1} << 18);
  std::vector<Tokens> readings;
  for (Odometer odometer; readings.size() < most_readings;) {
    std::optional<Tokens> tokens = one_reading(snippet, macros, odometer, budget);
    if (!tokens) break;
    readings.push_back(std::move(*tokens));
    if (!odometer.advance()) return readings;
  }
  return {};
}

}  // namespace clsplice::detail
