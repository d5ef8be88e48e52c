// What decides an expression's program: its operations and types, but none of its values or lengths.
#pragma once

#include <optional>

#include "algorithms/expression/node.hpp"
#include "codegen/parameters.hpp"

namespace clsplice::detail {

/// An expression with more of either is evaluated in parts. Its inputs must fit any device's 1024 bytes of arguments.
inline constexpr std::size_t most_operations = 64;
inline constexpr std::size_t most_inputs = 20;

struct Formula {
  /// An array's elements go with the expression's one by one.
  static constexpr std::uint32_t all_axes = UINT32_MAX;

  struct Step {
    Family family;
    Numeric type;
    std::string_view name{};
    std::uint8_t arity = 0;
    std::array<std::uint8_t, 3> operands{};  ///< Earlier steps.
    bool is_lead = false;                    ///< The array is the call's first.
    std::uint32_t axes = all_axes;           ///< Otherwise a bit for each that an array has; none for a single element.

    friend bool operator==(const Step&, const Step&) = default;
  };

  std::vector<Step> steps{};  ///< The last gives the value.
  /// Of the *axes* that broadcasting goes by: neighbours that all arrays treat alike count as one.
  std::size_t rank = 0;
  /// The one that the snippet's `j` goes along, while `segment` numbers the others. With none, `i` numbers them all.
  std::optional<std::size_t> axis{};

  /// Whether an index is divided by that axis's length, which all but the outermost of those that it numbers need.
  bool divides_by(std::size_t which) const { return which != axis && which > (axis == 0U ? 1U : 0U); }
  Numeric type() const { return steps.back().type; }

  friend bool operator==(const Formula&, const Formula&) = default;
};

struct FormulaText {
  /// `lead` is the name of the call's first array.
  FormulaText(const Formula& formula, std::string_view lead);

  /// The value, as an element of an array of that type, which is its own or holds its bits.
  std::string stored_as(const DType& dtype) const;

  Numeric type;
  /// For each array but the lead and each scalar, in the order of the steps; then for each axis but the first its
  /// length, and if an index is divided by that, the multiplier and the shift.
  std::vector<Parameter> parameters;
  std::string preamble;
  std::string value;  ///< A half is a float here.
};

/// The type that an array of these goes to a kernel as.
const DType& stored_dtype(Numeric type);

/// OpenCL C for a step that is no leaf, whose operands are called `t` and their numbers.
std::string operation_text(const Formula& formula, const Formula::Step& step);

}  // namespace clsplice::detail
