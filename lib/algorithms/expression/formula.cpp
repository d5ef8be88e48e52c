// A formula as a snippet: a function of the elements' values in the preamble, and a call of that which indexes the
// arrays. So the analysis sees each `x[i]`, as in a snippet that a user wrote.
#include "algorithms/expression/formula.hpp"

#include <fmt/ranges.h>

#include "codegen/templates.hpp"

namespace clsplice::detail {
namespace {

std::string_view held_type(Numeric type) { return (type == numeric::float16 ? numeric::float32 : type).dtype().name(); }

/// The index that numbers the axes up to `which`.
std::string leading_index(const Formula& formula, std::size_t which) {
  std::string index = formula.axis ? "segment" : "i";
  for (std::size_t later = formula.rank - 1; later > which; --later) {
    if (formula.divides_by(later)) index = fmt::format("index_quotient({0}, multiplier{1}, shift{1})", index, later);
  }
  return index;
}

std::string position_along(const Formula& formula, std::size_t which) {
  if (which == formula.axis) return "j";
  if (!formula.divides_by(which)) return leading_index(formula, which);
  return fmt::format("({} - {} * length{})", leading_index(formula, which), leading_index(formula, which - 1), which);
}

std::string index_text(const Formula& formula, std::uint32_t axes) {
  if (axes == Formula::all_axes) return "i";
  std::string index;
  for (std::size_t which = 0; which < formula.rank; ++which) {
    if ((axes >> which & 1U) == 0) continue;
    const std::string position = position_along(formula, which);
    index = index.empty() ? position : fmt::format("({} * length{} + {})", index, which, position);
  }
  return index.empty() ? "0" : index;
}

/// Those of the helpers that the text calls.
std::string helpers_for(const std::string& text) {
  std::string helpers;
  for (const auto& [word, path] : {std::pair{"half", "expression/halves.cl"},
                                   {"rounded_to_odd", "expression/narrowing.cl"},
                                   {"whole_power", "expression/power.cl"},
                                   {"index_quotient", "expression/quotient.cl"}}) {
    if (text.find(word) != std::string::npos) helpers += template_text(path);
  }
  return helpers;
}

}  // namespace

const DType& stored_dtype(Numeric type) {
  const bool goes_as_bits = type == numeric::boolean || type == numeric::float16;
  return (goes_as_bits ? Numeric{Kind::unsigned_integer, type.size} : type).dtype();
}

FormulaText::FormulaText(const Formula& formula, std::string_view lead) : type(formula.type()) {
  std::vector<std::string> inputs;
  std::vector<std::string> loads;
  std::string body;
  for (std::size_t number = 0; number < formula.steps.size(); ++number) {
    const Formula::Step& step = formula.steps[number];
    const bool is_half = step.type == numeric::float16;
    const std::string input = fmt::format("a{}", number);
    std::string text = step.arity > 0 ? operation_text(formula, step) : input;
    if (step.arity == 0) {
      const bool is_array = step.family == Family::array;
      const DType& passed = is_half && !is_array ? dtype_of<cl_float>() : stored_dtype(step.type);
      if (!step.is_lead)
        parameters.push_back({.name = input, .dtype = passed, .is_array = is_array, .is_const = is_array});
      inputs.push_back(fmt::format("{} {}", passed.name(), input));
      loads.push_back(is_array ? fmt::format("{}[{}]", step.is_lead ? lead : input, index_text(formula, step.axes))
                               : input);
    }
    if (is_half) text = fmt::format("{}({})", step.family == Family::array ? "half_value" : "nearest_half", text);
    body += fmt::format("  const {} t{} = {};\n", held_type(step.type), number, text);
  }
  for (std::size_t which = 1; which < formula.rank; ++which) {
    parameters.push_back({fmt::format("length{}", which), dtype_of<cl_long>()});
    if (!formula.divides_by(which)) continue;
    parameters.push_back({fmt::format("multiplier{}", which), dtype_of<cl_ulong>()});
    parameters.push_back({fmt::format("shift{}", which), dtype_of<cl_uint>()});
  }
  value = fmt::format("expression_value({})", fmt::join(loads, ", "));
  // Each operation rounds, so that a value does not depend on what it is fused with.
  preamble = helpers_for(body + value) + fmt::format(
                                             "static inline __attribute__((always_inline)) {} expression_value({}) {{\n"
                                             "#pragma OPENCL FP_CONTRACT OFF\n{}  return t{};\n}}\n",
                                             held_type(type), fmt::join(inputs, ", "), body, formula.steps.size() - 1);
}

std::string FormulaText::stored_as(const DType& dtype) const {
  if (type == numeric::float16) return fmt::format("bits_of_half({})", value);
  if (dtype == type.dtype()) return value;
  if (type == numeric::boolean) return fmt::format("(({}){})", dtype.name(), value);
  return fmt::format("as_{}({})", dtype.name(), value);
}

}  // namespace clsplice::detail
