// The kinds of field that every spec has.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clsplice/dtype.hpp"

namespace clsplice {

class Array;
class Expr;

/// Text in a spec: a `std::string` that a `std::string_view` also converts to.
struct Snippet : std::string {
  Snippet() = default;
  Snippet(const char* text) : std::string(text != nullptr ? text : "") {}
  Snippet(std::nullptr_t) = delete;  // Write "0", not 0: a snippet is text.
  Snippet(std::string text) : std::string(std::move(text)) {}
  Snippet(std::string_view text) : std::string(text) {}
  /// Only for the predicate of `copy_if`, `remove_if` and `partition`: an expression or an array, in place of text.
  template <class Mask, class Held = Expr>
  requires std::derived_from<Mask, Array> || std::same_as<Mask, Expr> Snippet(const Mask& given)
      : mask(std::make_shared<const Held>(given)) {}

  std::shared_ptr<const Expr> mask{};
};

/// Options for the OpenCL compiler, as one string or a list. Double quotes keep spaces within an option.
struct Options : std::vector<std::string> {
  Options() = default;
  Options(const char* options) : vector{Snippet(options)} {}
  Options(std::nullptr_t) = delete;
  Options(std::string options) : vector{std::move(options)} {}
  Options(std::string_view options) : vector{std::string(options)} {}
  Options(std::initializer_list<Snippet> options) : vector(options.begin(), options.end()) {}
  Options(std::vector<std::string> options) : vector(std::move(options)) {}
};

/// Names of arrays or lists: `{"key", "id"}`, or a vector of strings.
struct Names : std::vector<std::string> {
  Names() = default;
  Names(std::initializer_list<Snippet> names) : vector(names.begin(), names.end()) {}
  Names(std::vector<std::string> names) : vector(std::move(names)) {}
};

/// Type names for the argument list, the `dtype` and the snippets: `{{"T", "float"}}`.
using TypeAliases = std::map<std::string, DType>;

}  // namespace clsplice
