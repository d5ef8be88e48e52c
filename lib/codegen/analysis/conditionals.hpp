// Follows `#if` and `#define` lines without knowing the compiler's own macros: a condition is true, false or unknown.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codegen/analysis/macros.hpp"

namespace clsplice::detail {

/// All that a name may mean at some point. By default, that of one which the user's code has not touched.
struct MacroState {
  std::vector<std::shared_ptr<const MacroDefinition>> definitions{};
  bool may_be_undefined = true;
  bool may_be_the_compilers = true;
  bool may_be_anything = false;  ///< Track of it is lost.

  std::optional<bool> is_defined() const;
  /// Null unless there is no other possibility.
  const MacroDefinition* only_definition() const;
  /// Not if the user's code gives it no meaning but numbers, of which one serves an analysis as well as another.
  bool may_change_code() const;
  MacroState& operator|=(const MacroState& other);
};

using MacroStates = std::map<std::string, MacroState, std::less<>>;

class Conditionals {
 public:
  Conditionals();

  /// Takes each preprocessor line in turn.
  void follow(const Tokens& directive);
  /// As an `#if` of which nothing is known, and an `#endif`.
  void open_unknown();
  void close();
  /// For an include guard, which no compiler defines.
  void assume_not_predefined(const std::string& name);

  /// Whether every compiler leaves out the lines at this point.
  bool is_left_out() const { return !blocks_.empty() && blocks_.back().is_left_out; }
  /// Whether every compiler reads them.
  bool is_sure() const { return blocks_.empty() || blocks_.back().is_sure; }
  std::size_t depth() const { return blocks_.size(); }
  const MacroStates& states() const { return states_; }
  /// Expands the macros that have only one possible meaning.
  std::optional<Tokens> expand_known(std::span<const Token> tokens);

 private:
  /// From an `#if` to its `#endif`.
  struct Block {
    struct Outcome {
      MacroState state;
      std::size_t branches = 0;  // That changed it.
    };

    bool is_settled = false;  // No further branch can be taken.
    bool is_left_out = false;
    bool is_sure = false;
    std::size_t branches = 0;  // That may be taken.
    MacroStates before_branch{};
    std::map<std::string, Outcome> outcomes{};
    std::string tested{};  // By an `#ifdef` or an `#ifndef`.
    bool wants_defined = false;
  };

  const MacroState& state_of(std::string_view name) const;
  void set(const std::string& name, MacroState state);
  void learn(const std::string& name, bool is_defined);
  std::optional<bool> truth_of(std::span<const Token> condition);
  void begin_branch(std::optional<bool> condition);
  void end_branch();

  MacroStates states_;
  std::vector<Block> blocks_;
  std::size_t budget_ = std::size_t{1} << 20;  // For all expansions.
};

}  // namespace clsplice::detail
