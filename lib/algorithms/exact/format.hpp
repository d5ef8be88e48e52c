// The fixed-point numbers of `templates/exact/`.
#pragma once

#include <cstddef>

#include "core/types.hpp"

namespace clsplice::detail {

struct ExactFormat {
  static constexpr std::size_t piece_bits = 27;  ///< Two hold a double's significand.
  static constexpr std::size_t digit_bits = 16;

  std::size_t x_size;
  std::size_t y_size;  ///< 0 with no second factor.

  std::size_t pieces() const { return ceil_div(x_size, sizeof(cl_float)) + ceil_div(y_size, sizeof(cl_float)); }
  std::size_t places() const { return last_place(x_size) + last_place(y_size) + 1; }
  /// Enough for 2^64 terms.
  std::size_t digits() const { return ceil_div(places() + pieces() * piece_bits + 64, digit_bits) + 1; }
  /// Of a posted sum.
  std::size_t words() const { return digits() + 1; }

 private:
  /// Of all exponent fields, the first is the subnormals', whose place is the next one's, and the last is not finite.
  static std::size_t last_place(std::size_t size) {
    const unsigned field_bits = size == sizeof(cl_half) ? 5 : size == sizeof(cl_float) ? 8 : 11;
    return size == 0 ? 0 : (std::size_t{1} << field_bits) - 3;
  }
};

}  // namespace clsplice::detail
