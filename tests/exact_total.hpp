// The host's exact sum, for the tests and the benchmark: a long integer, which the C library rounds from its hex
// digits.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>

namespace clsplice::test {

class ExactTotal {
 public:
  /// Takes up to 2^31 terms.
  void add(double x, double y = 1) {
    if (!std::isfinite(x) || !std::isfinite(y)) {
      not_finite_ += x * y;
      return;
    }
    const bool is_negative = std::signbit(x) != std::signbit(y);
    zero_ = is_negative && (is_empty_ || std::signbit(zero_)) ? -0.0 : 0.0;
    is_empty_ = false;
    int bit = -least_exponent;
    __uint128_t product = whole_number(x, bit);
    product *= whole_number(y, bit);
    for (auto limb = static_cast<std::size_t>(bit / 16); product != 0; ++limb, product >>= 16U)
      limbs_[limb] += static_cast<std::int64_t>(product & 0xffffU) * (is_negative ? -1 : 1) * (1 << bit % 16);
  }

  template <class Float>
  Float rounded() const {
    if (std::isnan(not_finite_)) return std::numeric_limits<Float>::quiet_NaN();
    if (not_finite_ != 0) return static_cast<Float>(not_finite_);
    std::string text = hex_text(1);
    if (text.empty()) text = '-' + hex_text(-1);
    if (text.starts_with("0x0p")) return static_cast<Float>(zero_);
    if constexpr (sizeof(Float) == sizeof(float)) {
      return std::strtof(text.c_str(), nullptr);
    } else {
      return std::strtod(text.c_str(), nullptr);
    }
  }

 private:
  static constexpr int least_exponent = -2 * (1074 + 53);

  /// Adds to `exponent` that of the number's last bit.
  static std::uint64_t whole_number(double number, int& exponent) {
    int own = 0;
    const double fraction = std::frexp(std::abs(number), &own);
    exponent += own - 53;
    return static_cast<std::uint64_t>(fraction * 0x1p53);
  }

  /// Of the total times `sign`; empty if that is negative.
  std::string hex_text(int sign) const {
    const auto is_used = [](std::int64_t limb) { return limb != 0; };
    const auto* const first = std::ranges::find_if(limbs_, is_used);
    const auto* const last = std::find_if(limbs_.rbegin(), limbs_.rend(), is_used).base();
    std::string digits;
    std::int64_t carry = 0;
    for (const auto* limb = first; limb < last || carry > 0; ++limb) {
      if (limb < last) carry += sign * *limb;
      for (int nibble = 0; nibble < 4; ++nibble, carry >>= 4) digits += "0123456789abcdef"[carry & 15];
    }
    if (carry < 0) return {};
    digits.erase(digits.find_last_not_of('0') + 1);
    return "0x0" + std::string(digits.rbegin(), digits.rend()) + 'p' +
           std::to_string(16 * (first - limbs_.begin()) + least_exponent);
  }

  std::array<std::int64_t, 272> limbs_{};  // Of 16 bits, with their carries put off.
  double not_finite_ = 0;
  double zero_ = 0;
  bool is_empty_ = true;
};

}  // namespace clsplice::test
