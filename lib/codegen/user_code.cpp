#include "codegen/user_code.hpp"

#include <algorithm>
#include <map>

#include "codegen/tandem.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

/// PyOpenCL's snippets include its header for the complex helpers. Ours come unasked, so that line is left blank.
std::string without_pyopencl_header(std::string preamble) {
  for (const std::string_view line : split_lines(preamble)) {
    constexpr std::string_view header = "pyopencl-complex.h";
    const std::size_t name = line.find(header);
    if (name == npos || name == 0 || std::string_view("<\"/").find(line[name - 1]) == npos) continue;
    const std::size_t end = name + header.size() + 1;
    if (line.find_first_of(">\"", line.find_first_of("<\"") + 1) != end - 1) continue;
    const std::vector<Tokens> directives = lex(line).directives;
    if (directives.empty() || directives[0].size() < 2 || !directives[0][0].is("include")) continue;
    std::fill_n(preamble.begin() + (line.data() - preamble.data()), end, ' ');
  }
  return preamble;
}

void add_record(std::vector<DType>& records, const DType& dtype) {
  if (dtype.kind() != Kind::structure && dtype.kind() != Kind::complex) return;
  if (const auto known = std::ranges::find(records, dtype.name(), &DType::name); known != records.end()) {
    if (*known != dtype) refuse("two different structs in one kernel are called '{}'", dtype.name());
    return;
  }
  if (!is_identifier(dtype.name())) refuse("the struct '{}' needs a C identifier for its name", dtype.name());
  for (const StructMember& member : dtype.members()) add_record(records, member.dtype);
  records.push_back(dtype);
}

/// Declares the types that snippets merely mention, as in `Hit best = ...` or `cfloat_mul(...)`.
void add_mentioned_records(UserCode& code) {
  for (const std::string prefix : {"cfloat_", "cdouble_"}) {
    const auto has_prefix = [&](const std::string& word) { return word.starts_with(prefix); };
    if (std::ranges::any_of(code.survey.identifiers, has_prefix) &&
        std::ranges::none_of(code.survey.declared_names, has_prefix)) {
      add_record(code.records, prefix + "t");
    }
  }
  for (const std::string& word : code.survey.identifiers) {
    const bool is_taken = code.type_aliases.contains(word) || code.survey.macros.contains(word) ||
                          code.survey.declares(word) || std::ranges::count(code.records, word, &DType::name) != 0;
    if (is_taken) continue;
    if (const std::vector<DType> structs = registered_structs(word); structs.size() == 1) {
      add_record(code.records, structs.front());
    }
  }
}

class TypeResolver {
 public:
  TypeResolver(UserCode& code, const TypeProbe& probe) : code_(code), probe_(probe) {}

  DType resolve(const DType& dtype, std::string_view field) {
    const std::string& name = dtype.name();
    if (const auto alias = code_.type_aliases.find(name); alias != code_.type_aliases.end()) return alias->second;
    DType resolved = dtype.kind() == Kind::name_only ? look_up(dtype, field) : dtype;
    add_record(code_.records, resolved);
    return resolved;
  }

 private:
  DType look_up(const DType& dtype, std::string_view field) {
    const std::string& name = dtype.name();
    if (const auto known = std::ranges::find(code_.records, name, &DType::name); known != code_.records.end()) {
      return *known;
    }
    if (const auto probed = probed_.find(name); probed != probed_.end()) return probed->second;
    if (!registered_structs(name).empty()) return complete_type(dtype);
    const std::string last_word = name.substr(name.find_last_of(' ') + 1);
    std::string joined = name;  // The name goes into the source, so it may be nothing but words.
    std::erase(joined, ' ');
    if (!is_identifier(joined) || !is_identifier(last_word) ||
        !(code_.survey.identifiers.contains(last_word) || code_.survey.is_incomplete)) {
      refuse(
          "{}: unknown type '{}': it is not built in, an alias, a CLSPLICE_STRUCT (in a manifest: one of its structs), "
          "or declared in the preamble",
          field, name);
    }
    return probed_[name] = probe_(code_, name);
  }

  UserCode& code_;
  const TypeProbe& probe_;
  std::map<std::string, DType> probed_;
};

TypeAliases complete_aliases(const TypeAliases& aliases) {
  if (aliases.size() - aliases.count("index_type") > most_aliases)
    refuse("type_aliases: there are more than {}", most_aliases);
  TypeAliases completed;
  for (auto [name, dtype] : aliases) {
    if (name.size() > longest_name)
      refuse("type_aliases: '{}...' has more than {} bytes", name.substr(0, 20), longest_name);
    const Kind own_kind = DType(name).kind();
    if (!objection_to_name(name).empty() || (own_kind != Kind::name_only && own_kind != Kind::structure)) {
      refuse("type_aliases: '{}' cannot name an alias", name);
    }
    for (std::size_t step = 0; step < aliases.size() && dtype.kind() == Kind::name_only; ++step) {
      if (const auto next = aliases.find(dtype.name()); next != aliases.end()) dtype = next->second;
    }
    if (dtype.size() == 0 && registered_structs(dtype.name()).empty()) {
      refuse("type_aliases: '{}' stands for the unknown type '{}'", name, dtype.name());
    }
    completed.emplace(name, complete_type(dtype));
  }
  return completed;
}

/// The code as far as its texts go: with its survey, but with no types.
UserCode read_texts(const SpecText& spec) {
  UserCode code{.name = spec.name,
                .arguments = without_byte_order_marks(spec.arguments),
                .preamble = without_pyopencl_header(without_byte_order_marks(spec.preamble)),
                .options = parse_options(spec.options)};
  for (const auto& [field, text] : spec.snippets) code.snippets.push_back({field, without_byte_order_marks(text)});
  std::vector<NamedText> texts{{"options", code.options.definitions}, {"preamble", code.preamble}};
  texts.insert(texts.end(), code.snippets.begin(), code.snippets.end());
  code.survey = spec.survey != nullptr ? *spec.survey : survey(texts, code.options.include_dirs);
  // From OpenCL C 2.0 on, a pointer needs no address space to reach global memory.
  code.survey.may_drop_const |= code.options.mentions("-cl-std");
  if (code.options.may_name_headers()) code.survey.leave_headers_to_compiler();
  if (!code.survey.has_computed_include) code.options.for_driver = without_include_dirs(code.options);
  return code;
}

}  // namespace

bool UserCode::may_name_type(const std::string& word) const {
  if (is_keyword(word)) return word != "sizeof" && word != "true" && word != "false" && !is_statement_keyword(word);
  const bool may_be_the_compilers = word.ends_with("_t") || word.starts_with("_") || word.starts_with("cl_") ||
                                    word.starts_with("memory_") || word == "typeof";
  return may_be_the_compilers || survey.typedef_words.contains(word) || type_aliases.contains(word) ||
         std::ranges::count(builtin_types(), word, &DType::name) != 0 ||
         std::ranges::count(records, word, &DType::name) != 0 ||
         (survey.has_typedef_in_macro && !parameter_index(word));
}

bool UserCode::has_loops() const {
  return survey.identifiers.contains("for") || survey.identifiers.contains("while") || tandem != TandemPart::none;
}

bool UserCode::may_loop_in(std::string_view field) const {
  const Tokens tokens = lex(snippet(field).text).code;
  return std::ranges::any_of(std::array{"for", "while", "cls_lower_bound", "cls_upper_bound"},
                             [&](std::string_view word) { return survey.may_lead_to(tokens, word); });
}

const NamedText& UserCode::snippet(std::string_view field) const {
  return snippets.at(static_cast<std::size_t>(std::ranges::find(snippets, field, &NamedText::name) - snippets.begin()));
}

std::optional<std::size_t> UserCode::parameter_index(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
  if (found == parameters.end()) return std::nullopt;
  return found - parameters.begin();
}

void pin_struct(TypeAliases& aliases, const DType& dtype) {
  if (dtype.kind() == Kind::structure) aliases.emplace(dtype.name(), dtype);
}

std::optional<std::string> current_header_digest(const SpecText& spec) {
  const Survey found = read_texts(spec).survey;
  return found.has_computed_include ? std::nullopt : std::optional(found.header_digest);
}

UserCode read_spec(const SpecText& spec, const TypeProbe& probe) {
  if (!is_identifier(spec.name)) refuse("name: '{}' is not a C identifier", spec.name);
  if (spec.name.size() > longest_name) refuse("name: it has more than {} bytes", longest_name);
  if (is_generated_name(spec.name + '_'))
    refuse("name: '{}' would give its kernels names that belong to generated code", spec.name);
  if (spec.preamble.size() > longest_preamble)
    refuse("{}: preamble has more than {} bytes", spec.name, longest_preamble);
  if (spec.dtype && spec.dtype->kind() == Kind::none) refuse("{}: dtype is missing", spec.name);
  for (const auto& [field, text] : spec.snippets) {
    if (text.size() > longest_snippet) refuse("{}: {} has more than {} bytes", spec.name, field, longest_snippet);
    if (trimmed(without_byte_order_marks(text)).empty()) refuse("{}: {} is missing", spec.name, field);
  }
  std::vector<Parameter> parameters = parse_parameters(spec.arguments);

  UserCode code = read_texts(spec);
  code.type_aliases = complete_aliases(spec.type_aliases);
  for (const auto& [name, dtype] : code.type_aliases) add_record(code.records, dtype);
  if (spec.dtype) add_record(code.records, *spec.dtype);
  for (const NamedType& other : spec.other_types) {
    if (other.dtype.kind() == Kind::none) refuse("{}: {}: the type is missing", spec.name, other.field);
    add_record(code.records, other.dtype);
  }
  add_mentioned_records(code);

  code.tandem = tandem_part_used(code);  // For a probe, which compiles the preamble.
  TypeResolver resolver(code, probe);
  const DType dtype = spec.dtype ? resolver.resolve(*spec.dtype, "dtype") : DType();
  std::vector<NamedType> other_types = spec.other_types;
  for (NamedType& other : other_types) other.dtype = resolver.resolve(other.dtype, other.field);
  for (Parameter& parameter : parameters) {
    parameter.dtype = resolver.resolve(parameter.dtype, fmt::format("argument '{}'", parameter.name));
    if (!parameter.is_array && parameter.dtype.kind() == Kind::boolean) {
      refuse("argument '{}': OpenCL does not fix the size of bool, so a kernel cannot take one; use int",
             parameter.name);
    }
  }
  code.dtype = dtype;
  code.other_types = std::move(other_types);
  code.parameters = std::move(parameters);
  code.tandem = std::max(spec.tandem, tandem_part_used(code));
  for (const char* name : {"global_i", "global_N"}) {
    const bool is_taken = code.parameter_index(name) || code.survey.declares(name) || code.survey.macros.contains(name);
    if (code.survey.identifiers.contains(name) && !is_taken) code.global_names.insert(name);
  }
  return code;
}

}  // namespace clsplice::detail
