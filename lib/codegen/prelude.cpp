#include "codegen/prelude.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "codegen/declarations.hpp"
#include "codegen/tandem.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

void require_arithmetic(const UserCode& code, const DeviceFacts& device) {
  const auto require = [&](const DType& dtype, bool computes_with_it, std::string_view field) {
    if (!device.has_double && holds_floats_of(dtype, sizeof(cl_double))) {
      refuse("{}: {} is {}, but {} has no double arithmetic (cl_khr_fp64)", code.name, field, dtype.name(),
             device.name);
    }
    if (!device.has_half && holds_floats_of(dtype, sizeof(cl_half)) && (computes_with_it || dtype.lanes() > 1)) {
      refuse("{}: {} is {}, but {} has no half arithmetic (cl_khr_fp16); a half* works with vload_half and vstore_half",
             code.name, field, dtype.name(), device.name);
    }
  };
  require(code.dtype, true, "dtype");
  for (const NamedType& other : code.other_types) require(other.dtype, !other.is_only_stored, other.field);
  for (const Parameter& parameter : code.parameters) {
    require(parameter.dtype, !parameter.is_array, fmt::format("argument '{}'", parameter.name));
  }
  for (const DType& record : code.records) require(record, true, "a type in use");
}

/// Neither our cache nor NVIDIA's looks beyond the source, which holds all other headers.
void prevent_reuse(Source& source) {
  std::random_device random;
  source.add(fmt::format("// The compiler chooses a header, so no build is reused: {:x}{:x}.", random(), random()));
}

/// A user's macro may take a word of the language, as -Ddouble=float does. The generated lines between the user's texts
/// must mean what the host takes them to, so such macros are set aside there.
class UsersTexts {
 public:
  UsersTexts(Source& source, const UserCode& code) : source_(source), code_(code) {
    for (const auto& [name, body] : code.survey.macros) {
      const bool is_ours = is_keyword(name) || std::ranges::count(builtin_types(), name, &DType::name) != 0 ||
                           name.starts_with("as_") || name.ends_with("_half") || name == "always_inline" ||
                           name == "aligned";
      if (is_ours) words_.push_back(name);
    }
  }

  /// Appends one of the user's texts with its headers, or else a text of the library's.
  void add(const NamedText& text) {
    const bool is_users = text.name == "options" || text.name == "preamble" ||
                          std::ranges::count(code_.snippets, text.name, &NamedText::name) != 0;
    if (!is_users) return source_.add_verbatim(text);
    bring_back();
    if (const auto spliced = code_.survey.spliced.find(text.name); spliced != code_.survey.spliced.end()) {
      for (const Passage& passage : spliced->second) source_.add_passage(passage);
    } else {
      source_.add_verbatim(text);
    }
    set_aside();
  }

  void set_aside() {
    if (std::exchange(are_set_aside_, true)) return;
    for (const std::string& word : words_) source_.add(fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}", word));
  }

  void bring_back() {
    if (!std::exchange(are_set_aside_, false)) return;
    for (const std::string& word : words_) source_.add(fmt::format("#pragma pop_macro(\"{}\")", word));
  }

 private:
  Source& source_;
  const UserCode& code_;
  std::vector<std::string> words_;
  bool are_set_aside_ = false;
};

/// The names whose meaning the user's code may change, and the templates must find as it was.
NameSet names_to_restore(const Survey& survey, const Recipe& recipe) {
  NameSet names;
  for (const auto& [name, body] : survey.macros) names.insert(name);
  if (!survey.is_incomplete) return names;
  for (const std::string_view path : recipe.templates) {
    const LexedText lexed = lex(template_text(path));
    for (const Token& token : lexed.code) {
      if (token.is_identifier() && !is_generated_name(token.text)) names.insert(token.text);
    }
  }
  return names;
}

std::string pointer_type(const UserCode& code, std::size_t index) {
  const Parameter& parameter = code.parameters[index];
  return fmt::format("{} {}{}{}*", parameter.in_constant_memory ? "constant" : "global",
                     parameter.is_const ? "const " : "", parameter.is_volatile ? "volatile " : "",
                     parameter_type(code, index));
}

/// Defines CLS_KERNEL_PARAMS, CLS_PARAMS and CLS_ARGS. Only the first has `restrict`, which Oclgrind cannot inline.
/// An array travels as its buffer and an offset, since sub-buffers need alignment.
void add_parameter_lists(Source& source, const UserCode& code, const Recipe& recipe) {
  std::string for_kernels = "#define CLS_KERNEL_PARAMS long cls_n";
  std::string for_functions = "#define CLS_PARAMS long cls_n";
  std::string for_calls = "#define CLS_ARGS cls_n";
  const auto add = [&](std::string_view type, std::string_view name, bool is_restrict) {
    for_kernels += fmt::format(", {}{} {}", type, is_restrict ? " restrict" : "", name);
    for_functions += fmt::format(", {} {}", type, name);
    for_calls += fmt::format(", {}", name);
  };
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    const Parameter& parameter = code.parameters[index];
    const std::string type = parameter_type(code, index);
    const std::string name = fmt::format("cls_arg{}", index);
    if (type != parameter.dtype.name()) source.add(fmt::format("typedef {} {};", parameter.dtype.name(), type));
    if (parameter.is_array) {
      add(pointer_type(code, index), name, recipe.arrays_are_disjoint);
      add("long", fmt::format("cls_offset{}", index), false);
    } else {
      add(parameter.dtype.name() == "half" ? "float" : type, name, false);  // The host has no half.
    }
  }
  if (!code.global_names.empty()) {
    add("long", "cls_global_first", false);
    add("long", "cls_global_n", false);  // -1 in one process.
  }
  for (const auto& [type, name] : recipe.scratch) add(type, name, type.ends_with('*'));
  for (const std::string& definition : {for_kernels, for_functions, for_calls}) source.add(definition);
}

/// A value of the wrong type is noticed on the line before the snippet, and one that stops short on the line after.
void add_piece(Source& source, UsersTexts& texts, const Hook::Piece& piece) {
  if (!piece.snippet) return source.add(piece.opening);
  const Tokens tokens = lex(piece.snippet->text).code;
  source.add_on_behalf_of(*piece.snippet, tokens.empty() ? 1 : tokens.front().line, piece.opening);
  texts.add(*piece.snippet);
  source.add_on_behalf_of(*piece.snippet, tokens.empty() ? 1 : tokens.back().line, piece.closing);
}

void add_hook(Source& source, UsersTexts& texts, const UserCode& code, const Hook& hook, std::string_view length_name) {
  std::string operands;
  for (const auto& [type, name] : hook.operands) operands += fmt::format("{} {}, ", type, name);
  source.add(fmt::format("\nCLS_INLINE {} {}({}CLS_PARAMS) {{", hook.result, hook.name, operands));

  if (!code.parameter_index(length_name)) {
    source.add(fmt::format("#ifndef {0}\n  const long {0} = cls_n;\n#endif", length_name));
  }
  const NameSet hidden = hook.operand_names();
  if (code.global_names.contains("global_i") && hidden.contains("i"))
    source.add(fmt::format("  const long global_i = {};", hook.global_index));
  if (code.global_names.contains("global_N") && !is_generated_name(length_name))
    source.add("  const long global_N = cls_global_n < 0 ? cls_n : cls_global_n;");
  const auto arguments = std::make_shared<const NamedText>(NamedText{"arguments", code.arguments});
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    const Parameter& parameter = code.parameters[index];
    if (hidden.contains(parameter.name)) continue;
    const std::string value = parameter.is_array ? array_expression(index) : fmt::format("cls_arg{}", index);
    source.add_on_behalf_of(arguments, parameter.line,
                            fmt::format("  {} = {};", parameter_declaration(code, index), value));
  }

  for (const Hook::Piece& piece : hook.body) add_piece(source, texts, piece);
  source.add("}");
}

}  // namespace

Hook& Hook::write(std::string line) {
  body.push_back({std::move(line)});
  return *this;
}

Hook& Hook::evaluate(std::string_view lead, const NamedText& snippet) {
  const Tokens tokens = lex(snippet.text).code;
  const bool is_braced = !tokens.empty() && tokens.front().is("{");
  body.push_back({fmt::format("  {} ({}", lead, is_braced ? "(" + result + ")" : ""), snippet, "  );"});
  return *this;
}

Hook& Hook::execute(const NamedText& snippet) {
  body.push_back({"  do {", snippet, "  ; } while (0);"});
  return *this;
}

NameSet Hook::operand_names() const {
  NameSet names;
  for (const Operand& operand : operands) names.insert(operand.name);
  return names;
}

Hook expression_hook(std::string name, std::vector<Hook::Operand> operands, const NamedText& snippet) {
  return Hook{"cls_value", std::move(name), std::move(operands)}.evaluate("return", snippet);
}

Source generate(const UserCode& code, const Recipe& recipe, const DeviceFacts& device) {
  require_arithmetic(code, device);
  for (const Stage& stage : recipe.stages) {
    if (code.survey.declared_names.contains(kernel_name(code, stage))) {
      refuse("name: a kernel would be called '{}', which the preamble declares", kernel_name(code, stage));
    }
  }
  Source source;
  if (code.survey.has_computed_include) prevent_reuse(source);
  add_template(source, "common/base.cl");
  source.add(fmt::format("#define CLS_NAME(stage) {}_##stage", code.name));
  for (const auto& [name, value] : recipe.macros) source.add(fmt::format("#define {} {}", name, value));
  add_tandem_source(source, code, device);
  declare_types(source, code, /*after_preamble=*/false);

  // Some drivers define the built-in functions as macros, so a user's macro is popped, not merely undefined.
  const NameSet restored = names_to_restore(code.survey, recipe);
  for (const std::string& name : restored) source.add(fmt::format("#pragma push_macro(\"{}\")", name));
  UsersTexts texts(source, code);
  if (!code.options.definitions.empty()) texts.add({"options", code.options.definitions});
  if (!code.preamble.empty()) texts.add({"preamble", code.preamble});
  declare_types(source, code, /*after_preamble=*/true);
  if (code.dtype.kind() != Kind::none) {
    if (recipe.is_probe) texts.bring_back();  // It asks what a name means to the user's code.
    source.add_on_behalf_of({"dtype", code.dtype.name()}, 1, fmt::format("typedef {} cls_value;", code.dtype.name()));
    texts.set_aside();
  }
  add_parameter_lists(source, code, recipe);
  for (const NamedText& declaration : recipe.declarations) texts.add(declaration);
  for (const Hook& hook : recipe.hooks) add_hook(source, texts, code, hook, recipe.length_name);
  texts.bring_back();
  for (const std::string& name : restored) {
    if (code.survey.macros.contains(name)) source.add(fmt::format("#undef {}", name));
    source.add(fmt::format("#pragma pop_macro(\"{}\")", name));
  }

  check_layouts(source, code);

  source.add("");
  for (const std::string_view path : recipe.templates) add_template(source, path);
  return source;
}

std::string kernel_name(const UserCode& code, const Stage& stage) { return code.name + '_' + stage.name; }

std::string array_expression(std::size_t parameter) { return fmt::format("(cls_arg{0} + cls_offset{0})", parameter); }

std::string parameter_declaration(const UserCode& code, std::size_t index) {
  const Parameter& parameter = code.parameters[index];
  return (parameter.is_array ? pointer_type(code, index) : parameter_type(code, index)) + ' ' + parameter.name;
}

std::string parameter_type(const UserCode& code, std::size_t index) {
  const DType& dtype = code.parameters[index].dtype;
  // The user's name for it may be a macro, or be hidden by an argument.
  const bool needs_own_name =
      dtype.kind() == Kind::opaque || dtype.kind() == Kind::structure || code.survey.macros.contains(dtype.name());
  return needs_own_name ? fmt::format("cls_type{}", index) : dtype.name();
}

}  // namespace clsplice::detail
