// What a snippet can do to its arrays, judged from its tokens. Every doubt errs towards "anything".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/analysis/array_use.hpp"
#include "codegen/user_code.hpp"

namespace clsplice::detail {

struct Effects {
  std::vector<ArrayUse> arrays{};  ///< One for each parameter; a scalar's is blank.
  std::string doubt{};             ///< Why nothing could be told, if that is so.
  bool may_print = false;

  /// Adds what another snippet of the same code does.
  Effects& operator|=(const Effects& other);
};

/// `operands` are the snippet's own variables, which hide arguments of the same names. `index` is the one that
/// plays the part of `i`.
Effects effects_of(const UserCode& code, std::string_view snippet, const NameSet& operands,
                   std::string_view index = "i");

/// The names from outside that the snippet is sure to mention, through its macros too. In doubt, none.
NameSet names_in(const UserCode& code, std::string_view snippet);
/// All that it may mention, its own variables among them. Nothing if that cannot be told.
std::optional<NameSet> possible_names_in(const UserCode& code, std::string_view snippet);

}  // namespace clsplice::detail
