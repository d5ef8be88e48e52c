// Puts a program together: types, the preamble, each snippet as a function, then the templates that call those.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codegen/source.hpp"
#include "codegen/user_code.hpp"
#include "core/device_facts.hpp"

namespace clsplice::detail {

/// A function around snippets. It takes its operands, then CLS_PARAMS, and its body sees the user's arguments.
struct Hook {
  struct Operand {
    std::string type;
    std::string name;  ///< Hides an argument of the same name.
  };
  /// A generated line, or a snippet between two.
  struct Piece {
    std::string opening{};
    std::optional<NamedText> snippet{};
    std::string closing{};
  };

  std::string result{};
  std::string name{};
  std::vector<Operand> operands{};
  std::vector<Piece> body{};
  std::string global_index = "cls_global_first + i";  ///< For a hook that has `i`.

  Hook& write(std::string line);
  /// Appends `lead (snippet);`. A snippet in braces initialises a value of the hook's result type.
  Hook& evaluate(std::string_view lead, const NamedText& snippet);
  Hook& execute(const NamedText& snippet);

  NameSet operand_names() const;
};

Hook expression_hook(std::string name, std::vector<Hook::Operand> operands, const NamedText& snippet);

/// A kernel of the templates. Its own parameters, like the recipe's `scratch`, are pointers or have 64 bits, so that
/// warming can set them all to zero. It must then do nothing at the length -1.
struct Stage {
  std::string name;
  std::size_t group_size;
  bool takes_params = true;  ///< Whether CLS_KERNEL_PARAMS follows its own.
};

/// An algorithm's half of a program.
struct Recipe {
  std::vector<Hook> hooks{};
  /// Code at file scope, between the preamble and the hooks.
  std::vector<NamedText> declarations{};
  std::vector<std::string_view> templates{};
  std::vector<Stage> stages{};
  /// Macros for the templates.
  std::vector<std::pair<std::string, std::string>> macros{};
  /// What the snippets call the length.
  std::string_view length_name = "n";
  /// The algorithm's own memory and values, which CLS_PARAMS carries after the user's arguments.
  std::vector<Hook::Operand> scratch{};
  /// No array that may be written overlaps another, so all are `restrict`.
  bool arrays_are_disjoint = false;
  /// Reading a spec runs this program, so it is needed even by one who only looks at the others.
  bool is_probe = false;

  void add_templates(std::initializer_list<std::string_view> paths) { templates.insert(templates.end(), paths); }
  void add_stages(std::initializer_list<const char*> names, std::size_t group_size) {
    for (const char* name : names) stages.push_back({name, group_size});
  }
  bool defines(std::string_view name) const {
    return std::ranges::count(macros, name, &decltype(macros)::value_type::first) != 0;
  }
  void define(std::string name, std::string text) { macros.emplace_back(std::move(name), std::move(text)); }
  void define(std::string name, std::size_t value) { macros.emplace_back(std::move(name), std::to_string(value)); }
};

/// @throws ArgumentError if the code's types need arithmetic that the device lacks.
Source generate(const UserCode& code, const Recipe& recipe, const DeviceFacts& device);

std::string kernel_name(const UserCode& code, const Stage& stage);

/// How the templates reach the first element of an array argument.
std::string array_expression(std::size_t parameter);

/// A parameter as the snippets see it: "global const float* x".
std::string parameter_declaration(const UserCode& code, std::size_t index);

/// How generated code spells a parameter's type, or that of its elements.
std::string parameter_type(const UserCode& code, std::size_t index);

}  // namespace clsplice::detail
