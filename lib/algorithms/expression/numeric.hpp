// The types that expressions compute with, and how NumPy 2 promotes them.
#pragma once

#include <cstdint>

#include "core/types.hpp"

namespace clsplice::detail {

struct Numeric {
  Kind kind = Kind::none;  ///< None for a type that is no single number.
  std::uint8_t size = 0;

  static Numeric of(const DType& dtype);
  const DType& dtype() const;

  bool is_integer() const { return kind == Kind::signed_integer || kind == Kind::unsigned_integer; }
  bool is_inexact() const { return kind == Kind::floating || kind == Kind::complex; }
  /// Of a complex number's parts; any other is itself.
  Numeric real() const {
    return kind == Kind::complex ? Numeric{Kind::floating, static_cast<std::uint8_t>(size / 2)} : *this;
  }

  friend bool operator==(Numeric, Numeric) = default;
};

namespace numeric {
inline constexpr Numeric boolean{Kind::boolean, 1};
inline constexpr Numeric int8{Kind::signed_integer, 1};
inline constexpr Numeric int32{Kind::signed_integer, 4};
inline constexpr Numeric int64{Kind::signed_integer, 8};
inline constexpr Numeric uint64{Kind::unsigned_integer, 8};
inline constexpr Numeric float16{Kind::floating, 2};
inline constexpr Numeric float32{Kind::floating, 4};
inline constexpr Numeric float64{Kind::floating, 8};
inline constexpr Numeric complex64{Kind::complex, 8};
}  // namespace numeric

Numeric promoted(Numeric a, Numeric b);
/// The same for an array's type and a host scalar's, which counts only if it is of a higher kind.
Numeric promoted_weakly(Numeric array, Numeric scalar);
/// Whether an assignment may convert so without a cast: NumPy's "same_kind".
bool is_assignable(Numeric from, Numeric to);

}  // namespace clsplice::detail
