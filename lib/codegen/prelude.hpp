// Puts a program together: types, the preamble, each snippet as a function, then the templates that call those.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codegen/source.hpp"
#include "codegen/user_code.hpp"
#include "core/policy.hpp"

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

/// A kernel of the templates. It takes parameters of its own, then CLS_KERNEL_PARAMS. The former, like the recipe's
/// `parameters`, are pointers or have 64 bits, so that warming can set them all to zero.
struct EntryPoint {
  std::string name;
  Policy policy;
};

/// An algorithm's half of a program.
struct Recipe {
  std::vector<Hook> hooks{};
  /// Code at file scope, between the preamble and the hooks.
  std::vector<NamedText> declarations{};
  std::vector<std::string_view> templates{};
  std::vector<EntryPoint> entry_points{};
  /// Macros for the templates.
  std::vector<std::pair<std::string, std::string>> macros{};
  /// What the snippets call the length.
  std::string_view length_name = "n";
  /// The algorithm's own memory and values, which CLS_PARAMS carries after the user's arguments.
  std::vector<Hook::Operand> parameters{};
  /// No array that may be written overlaps another, so all are `restrict`.
  bool arrays_are_disjoint = false;
  /// Reading a spec runs this program, so it is needed even by one who only looks at the others.
  bool is_probe = false;
  /// Otherwise a count of 0 ends each kernel at once, since the host would have launched none.
  bool runs_if_empty = false;
  Dispatch dispatch = Dispatch::plain;
  Policy policy{};
  std::size_t sub_group_size = 0;  ///< That its kernels rely on, if any.
  std::string_view language{};     ///< A build option, if that is not the driver's default.

  /// Gives the templates CLS_GROUP_SIZE and CLS_ITEMS, and CLS_PTX if they may use that.
  void set_policy(const Target& target, const Policy& chosen);
  /// A template and the kernels that it brings, which have the recipe's policy unless they are given another.
  void add_kernels(std::string_view path, std::initializer_list<const char*> names, std::optional<Policy> own = {});
  void define(std::string name, std::string text) { macros.emplace_back(std::move(name), std::move(text)); }
  void define(std::string name, std::integral auto value) { define(std::move(name), std::to_string(+value)); }
};

struct KernelParameter {
  std::string type;
  std::string name;
  std::size_t size = sizeof(cl_long);
  bool is_restrict = false;
  bool is_for_entry = false;  ///< CLS_ENTER alone reads it, so CLS_PARAMS leaves it out.
};

/// CLS_KERNEL_PARAMS. The first is the extent, which is -1 for a launch that must do nothing.
std::vector<KernelParameter> kernel_parameters(const UserCode& code, const Recipe& recipe);

/// @throws ArgumentError if the code's types need arithmetic that the device lacks.
Source generate(const UserCode& code, const Recipe& recipe, const DeviceFacts& device);

std::string kernel_name(const UserCode& code, const EntryPoint& entry_point);

/// How the templates reach the first element of an array argument.
std::string array_expression(std::size_t parameter);

/// A parameter as the snippets see it: "global const float* x".
std::string parameter_declaration(const UserCode& code, std::size_t index);

/// How generated code spells a parameter's type, or that of its elements.
std::string parameter_type(const UserCode& code, std::size_t index);

}  // namespace clsplice::detail
