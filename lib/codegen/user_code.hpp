// A spec, parsed and with its types resolved: all that the generator and the binder need of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clsplice/spec.hpp"
#include "codegen/analysis/survey.hpp"
#include "codegen/options.hpp"
#include "codegen/parameters.hpp"

namespace clsplice::detail {

/// A type, with what messages call it.
struct NamedType {
  std::string field;
  DType dtype;
  bool is_only_stored = false;  ///< The device needs no arithmetic for it.
};

/// How much of the random generator's source a program has. Each includes those before it.
enum class TandemPart {
  none,
  exact,    ///< Generators, integers and uniform floats.
  rounded,  ///< What the compiler's options could change.
  normal,   ///< Double normals, with their tables.
};

/// What every algorithm's spec comes down to.
struct SpecText {
  std::string name{};
  std::string arguments{};
  std::string preamble{};
  std::vector<std::string> options{};
  TypeAliases type_aliases{};
  std::optional<DType> dtype{};          ///< Where the algorithm has one.
  std::vector<NamedText> snippets{};     ///< None may be empty.
  std::vector<NamedType> other_types{};  ///< Resolved as `dtype` is.
  TandemPart tandem = TandemPart::none;  ///< What the templates need.
  const Survey* survey = nullptr;        ///< An earlier one of the same texts, if the headers are not to be read again.
};

template <class Spec>
SpecText spec_text(const Spec& spec, std::optional<DType> dtype, std::vector<NamedText> snippets) {
  return {spec.name,         spec.arguments,   spec.preamble,      spec.options,
          spec.type_aliases, std::move(dtype), std::move(snippets)};
}

struct UserCode {
  std::string name{};
  std::string arguments{};
  std::string preamble{};
  BuildOptions options{};
  TypeAliases type_aliases{};
  std::vector<NamedText> snippets{};
  std::vector<Parameter> parameters{};
  DType dtype{};
  std::vector<NamedType> other_types{};
  /// The complex types and structs that the code needs, each after those it contains.
  std::vector<DType> records{};
  Survey survey{};
  TandemPart tandem = TandemPart::none;
  /// Which of `global_i` and `global_N` it asks for. If any, two more values follow its arguments.
  NameSet global_names{};

  /// Whether the snippets may be long enough that many copies of them would be slow to build.
  bool has_loops() const;
  /// Whether that snippet, or what it calls, has a loop or a search. A hint for speed.
  bool may_loop_in(std::string_view field) const;
  /// Whether a type's name may begin with this word.
  bool may_name_type(const std::string& word) const;
  const NamedText& snippet(std::string_view field) const;
  std::optional<std::size_t> parameter_index(std::string_view parameter) const;
};

/// For a spec made from arrays: makes a struct's name mean this struct, even if the program has another of that name.
void pin_struct(TypeAliases& aliases, const DType& dtype);

/// Of the headers as they are now. Nothing if only the compiler can tell which they are.
std::optional<std::string> current_header_digest(const SpecText& spec);

/// Asks a compiler what a name from the preamble or the options stands for. The code has no parameters yet.
using TypeProbe = std::function<DType(const UserCode& code, const std::string& type_name)>;

/// @throws ArgumentError that names the field.
UserCode read_spec(const SpecText& spec, const TypeProbe& probe);

}  // namespace clsplice::detail
