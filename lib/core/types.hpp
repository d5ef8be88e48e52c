// What the library asks about types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clsplice/dtype.hpp"

namespace clsplice::detail {

using Kind = DType::Kind;

struct TypeInfo {
  Kind kind = Kind::none;
  std::string name{};
  std::size_t size = 0;
  std::size_t alignment = 0;
  std::size_t lanes = 1;
  std::vector<StructMember> members{};

  friend bool operator==(const TypeInfo&, const TypeInfo&) = default;
};

/// Every scalar, vector and complex type.
const std::vector<DType>& builtin_types();

/// The one struct that is built in.
const DType& tandem_rng_type();

/// The distinct structs that CLSPLICE_STRUCT has described under this name.
std::vector<DType> registered_structs(std::string_view name);

/// While one lives, its structs are known by name on this thread, in place of any others of those names.
class StructScope {
 public:
  /// `structs` may grow meanwhile. With `hides_registered`, no others are known, in the scopes within this one either.
  explicit StructScope(const std::vector<DType>& structs, bool hides_registered = false);
  StructScope(const StructScope&) = delete;
  StructScope& operator=(const StructScope&) = delete;
  ~StructScope();

 private:
  friend std::vector<DType> registered_structs(std::string_view name);

  const std::vector<DType>& structs_;
  const StructScope* outer_;
  bool hides_registered_;
};

/// The struct as OpenCL C lays it out, with at least that alignment. The members' offsets are ignored.
/// @throws ArgumentError beyond the limits.
DType lay_out_struct(std::string name, std::vector<StructMember> members, std::size_t alignment);

/// How many members a struct has, with those of the structs among them.
std::size_t member_total(const DType& dtype);

/// The type with its size known. @throws ArgumentError for a name that is no built-in type or described struct.
DType complete_type(const DType& dtype);

/// Whether memory that holds `given` may be used as `expected`.
bool is_usable_as(const DType& given, const DType& expected);

bool is_integer_scalar(const DType& dtype);
/// A bool, an integer or a floating-point number.
bool is_real_scalar(const DType& dtype);
/// The largest value of an integer type's lane.
std::uint64_t largest_value(const DType& dtype);

/// Whether the type is, or is made of, floating-point numbers of that many bytes.
bool holds_floats_of(const DType& dtype, std::size_t bytes);

/// Whether the type may hold floats of any size.
bool may_round(const DType& dtype);

/// Whether the type, one of its lanes or one of its members has fewer than 4 bytes.
bool has_narrow_part(const DType& dtype);

/// For what a kernel holds copies of. `what` is in the plural: "a scan's values".
/// @throws ArgumentError that names the limit.
void require_small(std::string_view who, std::string_view what, std::size_t bytes, std::size_t limit);

/// The name, with the size too where the name alone may mislead.
std::string describe(const DType& dtype);

/// A text that differs between any two types.
std::string fingerprint(const DType& dtype);

constexpr std::size_t ceil_div(std::size_t value, std::size_t divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}
constexpr std::size_t round_up(std::size_t value, std::size_t unit) { return ceil_div(value, unit) * unit; }

}  // namespace clsplice::detail
