// The types that each operation takes and gives.
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "algorithms/expression/node.hpp"
#include "clsplice/expr_math.hpp"
#include "core/check.hpp"

namespace clsplice {
namespace detail {
namespace {

int category_of(const Expr& operand) {
  const Numeric type = operand.node().type;
  return type.is_inexact() ? 2 : type.is_integer() ? 1 : 0;
}

/// At least `least`. Among host scalars alone, those of the highest kind count as arrays would.
Numeric common_type(std::span<const Expr> operands, Numeric least = numeric::boolean) {
  const auto is_scalar = [](const Expr& operand) { return operand.node().family == Family::scalar; };
  const int highest =
      std::ranges::all_of(operands, is_scalar) ? category_of(*std::ranges::max_element(operands, {}, category_of)) : -1;
  const auto is_weak = [&](const Expr& operand) { return is_scalar(operand) && category_of(operand) != highest; };
  Numeric common = least;
  for (const Expr& operand : operands) {
    if (!is_weak(operand)) common = promoted(common, operand.node().type);
  }
  for (const Expr& operand : operands) {
    if (is_weak(operand)) common = promoted_weakly(common, operand.node().type);
  }
  return common;
}

/// The least type of floats for all. A host float keeps its precision beside integers.
Numeric common_floats(std::span<const Expr> operands) {
  const Numeric common = common_type(operands);
  const auto is_inexact = [](const Expr& operand) { return operand.node().type.is_inexact(); };
  return std::ranges::any_of(operands, is_inexact) ? common : common_type(operands, numeric::float16);
}

bool takes_complex(std::string_view function) {
  constexpr std::array<std::string_view, 9> names{"sqrt", "exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh"};
  return std::ranges::count(names, function) != 0;
}

/// That which all operands are cast to; none if the operation is not for their types.
std::optional<Numeric> operand_type(Family family, std::string_view name, std::span<const Expr> operands) {
  const auto only_if = [](bool fits, Numeric type) { return fits ? std::optional(type) : std::nullopt; };
  const Numeric common = common_type(operands);
  const Numeric no_bool = common == numeric::boolean ? numeric::int8 : common;
  const bool is_real = common.kind != Kind::complex;
  switch (family) {
    case Family::arithmetic:
    case Family::negation:
      return only_if(name != "-" || common != numeric::boolean, common);
    case Family::division:
      return only_if(name == "/" || is_real, no_bool);
    case Family::power:
      return no_bool;
    case Family::bitwise:
    case Family::inversion:
      return only_if(!common.is_inexact(), common);
    case Family::shift:
    case Family::bit_count:
      return only_if(!common.is_inexact(), no_bool);
    case Family::comparison:
      return only_if(is_real || name == "==" || name == "!=", common);
    case Family::extreme:
    case Family::sign:
    case Family::rounding:
      return only_if(is_real, common);
    case Family::floating: {
      const Numeric floats = common_floats(operands);
      return only_if(is_real ? name != "nextafter" || floats != numeric::float16 : takes_complex(name), floats);
    }
    case Family::test:
      return only_if(is_real || name != "signbit", common_floats(operands));
    case Family::complex_part:
      return name == "arg" ? common_floats(operands) : common;
    default:
      return common;
  }
}

[[noreturn]] void refuse_types(std::string_view name, std::span<const Expr> operands) {
  std::vector<std::string> types;
  for (const Expr& operand : operands) types.push_back(describe(operand.dtype()));
  refuse("{}: it does not take {}", name, fmt::join(types, " and "));
}

/// Integers compare by their values, even where no type of theirs holds both.
bool needs_widest_integers(Numeric common, const Expr& a, const Expr& b) {
  return a.node().type.is_integer() && b.node().type.is_integer() &&
         (common.is_inexact() || is_out_of_range(a, common) || is_out_of_range(b, common));
}

bool changes_nothing(Family family, std::string_view name, Numeric type) {
  return (family == Family::rounding && !type.is_inexact()) ||
         (family == Family::magnitude && is_assignable(type, numeric::uint64)) ||
         (family == Family::complex_part && type.kind != Kind::complex && (name == "real" || name == "conj"));
}

Numeric result_type_of(Family family, std::string_view name, Numeric operands) {
  if (family == Family::comparison || family == Family::test) return numeric::boolean;
  const bool is_real = family == Family::magnitude || (family == Family::complex_part && name != "conj");
  return is_real ? operands.real() : operands;
}

Expr combine_with_integer(std::string_view name, std::span<Expr> operands) {
  const Numeric floats = common_floats(operands.first(1));
  if (floats.kind == Kind::complex || operands[1].node().type.is_inexact()) refuse_types(name, operands);
  const Numeric whole = operands[1].node().type;
  if (promoted(whole, numeric::int32) != numeric::int32)
    operands[1] = clamp(operands[1], whole.kind == Kind::signed_integer ? INT32_MIN : 0, INT32_MAX);
  std::array typed{converted(operands[0], floats, name), converted(operands[1], numeric::int32, name)};
  return make_node(Family::with_integer, name, floats, typed);
}

}  // namespace

Expr combine(Family family, std::string_view name, std::span<Expr> operands) {
  if (std::ranges::any_of(operands, [](const Expr& operand) { return operand.node().type.kind == Kind::none; }))
    refuse_types(name, operands);
  if (family == Family::with_integer) return combine_with_integer(name, operands);
  const std::span<Expr> values = operands.subspan(family == Family::selection ? 1 : 0);
  const std::optional<Numeric> type = operand_type(family, name, values);
  if (!type) refuse_types(name, operands);
  if (changes_nothing(family, name, *type)) return operands[0];
  const bool widens = family == Family::comparison && needs_widest_integers(*type, values[0], values[1]);
  for (Expr& value : values) {
    const Numeric widest = value.node().type == numeric::uint64 ? numeric::uint64 : numeric::int64;
    value = converted(std::move(value), widens ? widest : *type, name);
  }
  return make_node(family, name, result_type_of(family, name, *type), operands);
}

}  // namespace detail

Expr where(detail::Operand condition, detail::Operand if_true, detail::Operand if_false) {
  condition.value = cast<bool>(condition.value);
  return detail::combined(detail::Family::selection, "where", condition, if_true, if_false);
}

Expr square(detail::Operand a) {
  const Expr factor = std::move(a.value);
  return factor * factor;
}

Expr cast(const Expr& value, const DType& dtype) {
  using namespace detail;
  const Numeric type = Numeric::of(dtype);
  if (type.kind == Kind::none) refuse("cast: expected a type of single numbers, got '{}'", dtype.name());
  // Unlike a conversion, it makes a host scalar keep the type.
  Expr operand = value;
  const bool is_scalar = value.node().family == Family::scalar && value.node().type.kind != Kind::none;
  return is_scalar ? make_node(Family::cast, "cast", type, std::span(&operand, 1))
                   : converted(std::move(operand), type, "cast");
}

}  // namespace clsplice
