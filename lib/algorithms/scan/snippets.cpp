#include "algorithms/scan/snippets.hpp"

#include <algorithm>
#include <functional>

#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

using Fetch = ScanSnippets::Fetch;

bool has_segments(const ScanSpec& spec) {
  const LexedText lexed = lex(spec.is_segment_start_expr);
  return !lexed.code.empty() || !lexed.directives.empty() || lexed.open_comment_line != 0;
}

/// Whether these tokens stand in a row in a snippet, or in a macro that it might use.
bool may_contain(const UserCode& code, std::string_view field, std::initializer_list<std::string_view> words) {
  const auto has_them = [&](const Tokens& tokens) {
    return std::search(tokens.begin(), tokens.end(), words.begin(), words.end(), std::mem_fn(&Token::is)) !=
           tokens.end();
  };
  return has_them(lex(code.snippet(field).text).code) ||
         std::ranges::any_of(code.survey.macros, [&](const auto& macro) { return has_them(macro.second); });
}

std::vector<Fetch> resolve_fetches(const UserCode& code, const std::vector<InputFetch>& requests) {
  std::vector<Fetch> fetches;
  for (const InputFetch& request : requests) {
    const std::string& name = request.name;
    const auto require = [&](bool holds, std::string_view reason) {
      if (!holds) refuse("{}: input_fetch_exprs: '{}': {}", code.name, name, reason);
    };
    require(objection_to_name(name).empty(), objection_to_name(name));
    require(!code.parameter_index(name) && name != "N" && std::ranges::count(fetches, name, &Fetch::name) == 0,
            "the name is taken");
    const std::size_t parameter = code.parameter_index(request.array).value_or(code.parameters.size());
    require(parameter < code.parameters.size() && code.parameters[parameter].is_array,
            "there is no array argument '" + request.array + "'");
    require(request.offset == 0 || request.offset == -1,
            fmt::format("the offset must be 0 or -1, not {}", request.offset));
    fetches.push_back({name, parameter, request.offset});
  }
  return fetches;
}

std::string fetch_declaration(const UserCode& code, const Fetch& fetch) {
  const std::string type = parameter_type(code, fetch.parameter);
  const std::string& array = code.parameters[fetch.parameter].name;
  if (fetch.offset == 0) return fmt::format("  {} {} = {}[i];", type, fetch.name, array);
  return fmt::format("  {0} {1} = i > 0 ? {2}[i - 1] : CLS_FETCH_BEFORE({0}, {3});", type, fetch.name, array,
                     fetch.halo_at);
}

/// In the start expression `a` is the input value, unless the user plainly means something of their own by it.
bool start_expr_sees_input(const UserCode& code, const std::vector<Fetch>& fetches) {
  if (std::ranges::count(fetches, "a", &Fetch::name) != 0) return false;
  const std::optional<std::size_t> argument = code.parameter_index("a");
  if (!argument) return true;
  return code.parameters[*argument].is_array && !may_contain(code, "is_segment_start_expr", {"a", "["});
}

}  // namespace

SpecText scan_text(const ScanSpec& spec) {
  SpecText text = spec_text(spec, spec.dtype,
                            {{"input_expr", spec.input_expr},
                             {"scan_expr", spec.scan_expr},
                             {"neutral", spec.neutral},
                             {"output_statement", spec.output_statement}});
  if (has_segments(spec)) text.snippets.push_back({"is_segment_start_expr", spec.is_segment_start_expr});
  return with_index_type(std::move(text), spec.index_dtype);
}

ScanSnippets::ScanSnippets(const UserCode& code, const ScanSpec& spec)
    : is_segmented(has_segments(spec)),
      uses_last_item(!is_segmented && may_contain(code, "output_statement", {"last_item"})),
      fetches(resolve_fetches(code, spec.input_fetch_exprs)) {
  const Hook neutral = expression_hook("cls_neutral", {}, code.snippet("neutral"));
  const Hook combine =
      expression_hook("cls_combine", {{"cls_value", "a"}, {"cls_value", "b"}, {"bool", "across_seg_boundary"}},
                      code.snippet("scan_expr"));
  combining = effects_of(code, spec.neutral, {});
  combining |= effects_of(code, spec.scan_expr, combine.operand_names());
  reading = combining;

  // The fetches, the input and the start expression share their variables, and so one function.
  Hook input{"cls_value", "cls_input", {{"const long", "i"}, {"bool*", "cls_starts"}}};
  for (Fetch& fetch : fetches) {
    if (const DType& dtype = code.parameters[fetch.parameter].dtype; fetch.offset != 0) {
      fetch.halo_at = round_up(halo_bytes, dtype.alignment());
      halo_bytes = fetch.halo_at + dtype.size();
    }
    input.write(fetch_declaration(code, fetch));
    reading.arrays[fetch.parameter] |= {.may_read = true, .reach = Reach::to(fetch.offset), .seems_at_i = true};
  }
  input.evaluate("const cls_value cls_result =", code.snippet("input_expr"));
  reading |= effects_of(code, spec.input_expr, {"i"});
  if (is_segmented) {
    const bool sees_input = start_expr_sees_input(code, fetches);
    input.write(sees_input ? "  { cls_value a = cls_result;" : "  {");
    input.evaluate("*cls_starts =", code.snippet("is_segment_start_expr")).write("  }");
    reading |= effects_of(code, spec.is_segment_start_expr, sees_input ? NameSet{"i", "a"} : NameSet{"i"});
  }
  input.write("  return cls_result;");

  // Where it is not provided, `last_item` is left undeclared, so that using it cannot go unnoticed.
  Hook emit{"void",
            "cls_output",
            {{"long", "i"},
             {"cls_value", "item"},
             {"cls_value", "prev_item"},
             {"cls_value", uses_last_item ? "last_item" : "cls_unused"}}};
  emit.execute(code.snippet("output_statement"));
  output = effects_of(code, spec.output_statement, emit.operand_names());
  if (is_segmented && std::ranges::count(lex(spec.output_statement).code, "last_item", &Token::text) != 0 &&
      !code.parameter_index("last_item")) {
    refuse("{}: output_statement: a segmented scan has no last_item", code.name);
  }
  hooks = {neutral, combine, input, emit};
}

}  // namespace clsplice::detail
