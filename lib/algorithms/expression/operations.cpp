// Each operation in OpenCL C. None is undefined for any operands, so integers wrap as unsigned ones do.
#include <fmt/ranges.h>

#include "algorithms/expression/formula.hpp"

namespace clsplice::detail {
namespace {

/// In the patterns, {a}, {b} and {c} are the operands, {op} the operation's name, {U} a type in which the operands
/// wrap, and {bits} their width. {T} is the result's type; {Z} and {to} begin the complex functions of the operands and
/// of the result. {all} lists the operands, {real} is the first one's real part, and {held} the type of floats that has
/// it.
using Pattern = std::string_view;

Pattern cast_pattern(Numeric from, Numeric to) {
  if (from.kind == Kind::complex) {
    if (to == numeric::boolean) return "{a}.real != 0 || {a}.imag != 0";
    if (to.kind == Kind::complex) return "{to}_new({a}.real, {a}.imag)";
  }
  if (to == numeric::boolean) return "{a} != 0";
  if (to.kind == Kind::complex) return "{to}_new({a}, 0)";
  // llvmpipe miscompares a constant with an integer that it sees being extended to 64 bits. Other compilers see through
  // this.
  if (from.kind == Kind::signed_integer && from.size < 8 && to.is_integer() && to.size == 8)
    return "upsample((int){a} >> 31, (uint){a})";
  if (to == numeric::float16 && from.real() == numeric::float64) return "rounded_to_odd({real})";
  return to.is_integer() && from.is_inexact() ? "convert_{T}_sat(isnan({real}) ? 0 : {real})" : "{real}";
}

Pattern complex_pattern(Family family, std::string_view name) {
  switch (family) {
    case Family::arithmetic:
      return name == "+" ? "{Z}_add({a}, {b})" : name == "-" ? "{Z}_sub({a}, {b})" : "{Z}_mul({a}, {b})";
    case Family::division:
      return "{Z}_divide({a}, {b})";
    case Family::negation:
      return "{Z}_neg({a})";
    case Family::comparison:
      return "({a}.real == {b}.real && {a}.imag == {b}.imag) {op} 1";
    case Family::test:
      return name == "isfinite" ? "{op}({a}.real) && {op}({a}.imag)" : "{op}({a}.real) || {op}({a}.imag)";
    default:
      return "{Z}_{op}({all})";
  }
}

Pattern integer_pattern(Family family, std::string_view name, Numeric type) {
  const bool is_signed = type.kind == Kind::signed_integer;
  switch (family) {
    case Family::arithmetic:
      return "({U}){a} {op} ({U}){b}";
    case Family::division:
      if (!is_signed) return "{b} == 0 ? 0 : {a} {op} {b}";
      return name == "/" ? "{b} == 0 ? 0 : {b} == -1 ? -({U}){a} : {a} / {b}" : "{b} == 0 || {b} == -1 ? 0 : {a} % {b}";
    case Family::negation:
      return "-({U}){a}";
    case Family::inversion:
      return type == numeric::boolean ? "!{a}" : "~{a}";
    case Family::shift:
      if (name == "<<") return "({U}){b} < {bits} ? ({U}){a} << {b} : 0";
      return is_signed ? "{a} >> min(({U}){b}, ({U}){bits} - 1)" : "{b} < {bits} ? {a} >> {b} : 0";
    case Family::extreme:
      return name == "min" ? "{a} < {b} ? {a} : {b}" : "{a} > {b} ? {a} : {b}";
    case Family::magnitude:
      return "{a} < 0 ? -({U}){a} : {a}";
    case Family::sign:
      return is_signed ? "({a} > 0) - ({a} < 0)" : "{a} != 0";
    case Family::power:
      return is_signed ? "{b} < 0 && {a} != 1 && {a} != -1 ? 0 : whole_power({a}, {b})" : "whole_power({a}, {b})";
    case Family::complex_part:
      return "0";
    case Family::bit_count:
      return "{op}({a})";
    default:
      return "{a} {op} {b}";
  }
}

Pattern float_pattern(Family family, std::string_view name) {
  switch (family) {
    case Family::arithmetic:
    case Family::comparison:
      return "{a} {op} {b}";
    case Family::division:
      return name == "/" ? "{a} / {b}" : "fmod({a}, {b})";
    case Family::negation:
      return "-{a}";
    case Family::extreme:
      return name == "min" ? "{a} < {b} || {a} != {a} ? {a} : {b}" : "{a} > {b} || {a} != {a} ? {a} : {b}";
    case Family::magnitude:
      return "fabs({a})";
    case Family::sign:
      return "{a} != {a} ? {a} : ({a} > 0) - ({a} < 0)";
    case Family::complex_part:
      return name == "arg" ? "atan2(({held})0, {a})" : "0";
    default:
      return "{op}({all})";
  }
}

Pattern pattern_of(const Formula::Step& step, Numeric first, Numeric second) {
  if (step.family == Family::selection) return "{a} ? {b} : {c}";
  if (step.family == Family::cast) return cast_pattern(first, step.type);
  if (step.family == Family::comparison && first != second)  // One is a long, and the other a ulong.
    return first == numeric::int64 ? "{a} < 0 ? 0 {op} 1 : (ulong){a} {op} {b}"
                                   : "{b} < 0 ? 1 {op} 0 : {a} {op} (ulong){b}";
  if (first.kind == Kind::complex) return complex_pattern(step.family, step.name);
  return first.is_inexact() ? float_pattern(step.family, step.name) : integer_pattern(step.family, step.name, first);
}

std::string_view complex_prefix(Numeric type) { return type == numeric::complex64 ? "cfloat" : "cdouble"; }

}  // namespace

std::string operation_text(const Formula& formula, const Formula::Step& step) {
  using fmt::arg;
  std::vector<std::string> names;
  for (const std::uint8_t operand : step.operands) names.push_back(fmt::format("t{}", operand));
  const Numeric first = formula.steps[step.operands[0]].type;
  return fmt::format(fmt::runtime(pattern_of(step, first, formula.steps[step.operands[1]].type)), arg("a", names[0]),
                     arg("b", names[1]), arg("c", names[2]), arg("op", step.name),
                     arg("all", fmt::join(names.begin(), names.begin() + step.arity, ", ")),
                     arg("real", first.kind == Kind::complex ? names[0] + ".real" : names[0]),
                     arg("U", first.size > sizeof(cl_uint) ? "ulong" : "uint"), arg("bits", 8 * first.size),
                     arg("T", step.type.dtype().name()), arg("Z", complex_prefix(first)),
                     arg("held", first.size == sizeof(cl_double) ? "double" : "float"),
                     arg("to", complex_prefix(step.type)));
}

}  // namespace clsplice::detail
