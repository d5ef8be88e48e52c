#include "runtime/launch/scalars.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/types.hpp"

namespace clsplice::detail {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

using Converted = std::optional<KernelArgument>;

template <std::integral T>
Converted to_integer(T value, const DType& dtype) {
  const std::uint64_t largest = largest_value(dtype);
  const std::int64_t lowest = dtype.kind() == Kind::signed_integer ? -static_cast<std::int64_t>(largest) - 1 : 0;
  if (std::cmp_less(value, lowest) || std::cmp_greater(value, largest)) return std::nullopt;
  switch (dtype.size()) {
    case sizeof(cl_uchar):
      return KernelArgument::of(static_cast<cl_uchar>(value));
    case sizeof(cl_ushort):
      return KernelArgument::of(static_cast<cl_ushort>(value));
    case sizeof(cl_uint):
      return KernelArgument::of(static_cast<cl_uint>(value));
    default:
      return KernelArgument::of(static_cast<cl_ulong>(value));
  }
}

Converted to_integer(double value, const DType& dtype) {
  if (std::trunc(value) != value || value < -0x1p63 || value >= 0x1p64) return std::nullopt;
  return value < 0 ? to_integer(static_cast<std::int64_t>(value), dtype)
                   : to_integer(static_cast<std::uint64_t>(value), dtype);
}

bool fits(double value, const DType& dtype) {
  constexpr double half_overflow = 65520;  // The least values that round to infinity.
  constexpr double float_overflow = 0x1.ffffffp127;
  if (!std::isfinite(value) || holds_floats_of(dtype, sizeof(cl_double))) return true;
  return std::abs(value) < (holds_floats_of(dtype, sizeof(cl_half)) ? half_overflow : float_overflow);
}

Converted to_complex(std::complex<double> value, const DType& dtype) {
  if (dtype.kind() != Kind::complex || !fits(value.real(), dtype) || !fits(value.imag(), dtype)) return std::nullopt;
  return dtype.size() == sizeof(value) ? KernelArgument::of(value) : KernelArgument::of(std::complex<float>(value));
}

template <class T>
Converted from_number(T value, const DType& dtype) {
  if (is_integer_scalar(dtype)) return to_integer(value, dtype);
  const auto real = static_cast<double>(value);
  if (dtype.kind() == Kind::complex) return to_complex(real, dtype);
  if (!is_real_scalar(dtype) || !fits(real, dtype)) return std::nullopt;
  // A half travels as a float too.
  return dtype.size() == sizeof(real) ? KernelArgument::of(real) : KernelArgument::of(static_cast<float>(value));
}

}  // namespace

std::optional<KernelArgument> convert_scalar(const Argument::Value& value, const Parameter& parameter) {
  const DType& dtype = parameter.dtype;
  return std::visit(Overloaded{[](const Array&) -> Converted { return std::nullopt; },
                               [&](const Argument::Bytes& given) -> Converted {
                                 if (!is_usable_as(given.dtype, dtype)) return std::nullopt;
                                 return KernelArgument(given.bytes.data(), given.bytes.size());
                               },
                               [&](std::complex<double> number) { return to_complex(number, dtype); },
                               [&](auto number) { return from_number(number, dtype); }},
                    value);
}

std::string describe(const Argument::Value& value) {
  return std::visit(
      Overloaded{[](const Array& array) { return array ? "an array of " + describe(array.dtype()) : "a null array"; },
                 [](const Argument::Bytes& given) { return "a " + describe(given.dtype); },
                 [](std::complex<double> number) { return fmt::format("{}{:+}i", number.real(), number.imag()); },
                 [](auto number) { return fmt::format("{}", number); }},
      value);
}

}  // namespace clsplice::detail
