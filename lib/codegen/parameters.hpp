// The parser of a spec's `arguments`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clsplice/dtype.hpp"

namespace clsplice::detail {

struct Parameter {
  std::string name{};
  DType dtype{};  ///< Of the elements, for an array.
  bool is_array = false;
  bool is_const = false;  ///< Of the elements, for an array.
  bool is_volatile = false;
  bool in_constant_memory = false;
  int line = 1;

  friend bool operator==(const Parameter&, const Parameter&) = default;
};

/// Types that only the rest of the spec can explain come back as `name_only`.
/// @throws ArgumentError that quotes the declaration.
std::vector<Parameter> parse_parameters(std::string_view text);

/// Why snippets cannot have a variable of this name; empty if they can.
std::string_view objection_to_name(std::string_view name);

/// For messages: "const float* x".
std::string describe(const Parameter& parameter);

}  // namespace clsplice::detail
