#include "codegen/prelude.hpp"

#include <algorithm>
#include <map>
#include <random>

#include "codegen/declarations.hpp"
#include "codegen/helpers.hpp"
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
NameSet names_to_restore(const Survey& survey, const std::vector<Passage>& templates) {
  NameSet names;
  for (const auto& [name, body] : survey.macros) names.insert(name);
  if (!survey.is_incomplete) return names;
  names.insert("cls");  // The prefix of the user's operator, which stands only in directives.
  for (const Passage& passage : templates) {
    const LexedText lexed = lex(passage.lines);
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

/// Under counted dispatch a kernel gets each scalar in two ways, and CLS_ENTER picks the one that the call has given.
std::string scalar_choice(const UserCode& code, std::size_t index) {
  const std::string load = code.parameters[index].dtype.name() == "half"
                               ? fmt::format("vload_half(cls_scalar_at{0}, cls_scalar{0})", index)
                               : fmt::format("cls_scalar{0}[cls_scalar_at{0}]", index);
  return fmt::format("cls_scalar_at{0} >= 0 ? {1} : cls_host_arg{0}", index, load);
}

/// Defines CLS_KERNEL_PARAMS, CLS_PARAMS and CLS_ARGS. Only the first has `restrict`, which Oclgrind cannot inline. The
/// others have cls_n in place of the extent, and the scalars that CLS_PICK_SCALARS declares.
void add_parameter_lists(Source& source, const UserCode& code, const Recipe& recipe) {
  std::map<std::string, std::string> choices;
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    const std::string& given = code.parameters[index].dtype.name();
    if (const std::string type = parameter_type(code, index); type != given)
      source.add(fmt::format("typedef {} {};", given, type));
    if (recipe.dispatch == Dispatch::counted && !code.parameters[index].is_array)
      choices[fmt::format("cls_arg{}", index)] = scalar_choice(code, index);
  }
  std::string for_kernels;
  std::string for_functions = "#define CLS_PARAMS long cls_n";
  std::string for_calls = "#define CLS_ARGS cls_n";
  std::string for_entry = "#define CLS_PICK_SCALARS";
  for (const KernelParameter& parameter : kernel_parameters(code, recipe)) {
    const auto choice = choices.find(parameter.name);
    if (choice != choices.end())
      for_entry += fmt::format(" {} {} = {};", parameter.type, parameter.name, choice->second);
    for_kernels += fmt::format("{} {}{} {}", for_kernels.empty() ? "#define CLS_KERNEL_PARAMS" : ",", parameter.type,
                               parameter.is_restrict ? " restrict" : "",
                               choice != choices.end() ? "cls_host" + parameter.name.substr(3) : parameter.name);
    if (parameter.is_for_entry) continue;
    for_functions += fmt::format(", {} {}", parameter.type, parameter.name);
    for_calls += ", " + parameter.name;
  }
  for (const std::string& definition : {for_kernels, for_functions, for_calls, for_entry}) source.add(definition);
}

/// What `Extent::arguments` gives values for.
std::vector<KernelParameter> entry_parameters(const UserCode& code, Dispatch dispatch) {
  std::vector<KernelParameter> list{{"long", "cls_extent"}};
  if (dispatch == Dispatch::counted) {
    list.insert(list.end(), {{"global const uchar*", "cls_limits"},
                             {"long", "cls_limits_at"},
                             {"long", "cls_limits_form"},
                             {"long", "cls_first_index"}});
    for (std::size_t index = 0; index < code.parameters.size(); ++index) {
      if (code.parameters[index].is_array) continue;
      list.push_back(
          {fmt::format("global const {}*", parameter_type(code, index)), fmt::format("cls_scalar{}", index)});
      list.push_back({"long", fmt::format("cls_scalar_at{}", index)});
    }
  }
  for (KernelParameter& parameter : list) parameter.is_for_entry = true;
  return list;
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

void Recipe::set_policy(const Target& target, const Policy& chosen) {
  constexpr std::size_t warp_size = 32;
  policy = chosen;
  define("CLS_GROUP_SIZE", policy.group_size);
  define("CLS_ITEMS", policy.items);
  const bool has_ptx = target.strategy == Strategy::gpu_single_pass && target.device.has(Quirk::takes_ptx);
  define("CLS_PTX", has_ptx && policy.group_size >= warp_size);
  if (!has_ptx && target.sub_group_size != 0 && policy.group_size % target.sub_group_size == 0)
    sub_group_size = target.sub_group_size;
}

void Recipe::add_kernels(std::string_view path, std::initializer_list<const char*> names, std::optional<Policy> own) {
  templates.push_back(path);
  for (const char* name : names) entry_points.push_back({name, own.value_or(policy)});
}

/// An array travels as its buffer and an offset, since sub-buffers need alignment.
std::vector<KernelParameter> kernel_parameters(const UserCode& code, const Recipe& recipe) {
  std::vector<KernelParameter> list = entry_parameters(code, recipe.dispatch);
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    const Parameter& parameter = code.parameters[index];
    const std::string name = fmt::format("cls_arg{}", index);
    if (parameter.is_array) {
      list.push_back({pointer_type(code, index), name, sizeof(cl_mem), recipe.arrays_are_disjoint});
      list.push_back({"long", fmt::format("cls_offset{}", index)});
    } else if (parameter.dtype.name() == "half") {
      list.push_back({"float", name, sizeof(cl_float)});  // The host has no half.
    } else {
      list.push_back({parameter_type(code, index), name, parameter.dtype.size()});
    }
  }
  // The total is -1 unless the call is a part of a longer one.
  if (!code.global_names.empty()) list.insert(list.end(), {{"long", "cls_global_first"}, {"long", "cls_global_n"}});
  for (const auto& [type, name] : recipe.parameters) list.push_back({type, name, sizeof(cl_long), type.ends_with('*')});
  return list;
}

Source generate(const UserCode& code, const Recipe& recipe, const DeviceFacts& device) {
  require_arithmetic(code, device);
  for (const EntryPoint& entry_point : recipe.entry_points) {
    if (const std::string name = kernel_name(code, entry_point); code.survey.declared_names.contains(name))
      refuse("name: a kernel would be called '{}', which the preamble declares", name);
  }
  const std::vector<Passage> templates = splice_templates(recipe.templates);
  Source source;
  if (code.survey.has_computed_include) prevent_reuse(source);
  add_template(source, "base/base.cl");
  source.add(fmt::format("#define CLS_NAME(kernel) {}_##kernel", code.name));
  for (const auto& [name, value] : recipe.macros) source.add(fmt::format("#define {} {}", name, value));
  add_tandem_source(source, code, device);
  add_snippet_helpers(source, code, device);
  declare_types(source, code, /*after_preamble=*/false);

  // Some drivers define the built-in functions as macros, so a user's macro is popped, not merely undefined.
  const NameSet restored = names_to_restore(code.survey, templates);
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
  for (const Passage& passage : templates) source.add_passage(passage);
  return source;
}

std::string kernel_name(const UserCode& code, const EntryPoint& entry_point) {
  return code.name + '_' + entry_point.name;
}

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
