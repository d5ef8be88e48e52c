// What a kernel is called with.
#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "clsplice/array.hpp"
#include "clsplice/dtype.hpp"

namespace clsplice {

/// An array or a host value. A number converts to its parameter's type if it fits; anything else must match it.
class Argument {
 public:
  /// A vector or a struct.
  struct Bytes {
    DType dtype;
    std::vector<std::byte> bytes;
  };
  using Value = std::variant<Array, std::int64_t, std::uint64_t, double, std::complex<double>, Bytes>;

  Argument(Array array) : value_(std::move(array)) {}
  template <Element T>
  Argument(const T& value) : value_(widen(value)) {}

  const Value& value() const { return value_; }

 private:
  template <Element T>
  static auto widen(const T& value) {
    if constexpr (detail::Complex<T>) {
      return std::complex<double>(value);
    } else if constexpr (!detail::Number<T>) {
      const auto bytes = std::as_bytes(std::span(&value, 1));
      return Bytes{dtype_of<T>(), {bytes.begin(), bytes.end()}};
    } else if constexpr (std::floating_point<T>) {
      return static_cast<double>(value);
    } else if constexpr (std::same_as<T, char>) {
      return static_cast<std::int64_t>(static_cast<cl_char>(value));
    } else if constexpr (detail::kind_of<T>() == DType::Kind::signed_integer) {
      return static_cast<std::int64_t>(value);
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  Value value_;
};

/// The call forms of a kernel whose arguments vary in number, all in terms of its `enqueue`.
template <class Kernel, class Settings>
class CallForms {
 public:
  template <std::convertible_to<Argument>... Args>
  auto operator()(const Settings& call, const Args&... args) const {
    const std::array<Argument, sizeof...(Args)> list{Argument(args)...};
    return (*this)(call, list);
  }

  template <std::convertible_to<Argument>... Args>
  auto operator()(const Args&... args) const {
    return (*this)(Settings{}, args...);
  }

  /// With a list of arguments made at run time.
  auto operator()(const Settings& call, std::span<const Argument> args) const {
    return static_cast<const Kernel&>(*this).enqueue(call, args);
  }

  auto operator()(std::span<const Argument> args) const { return (*this)(Settings{}, args); }
};

}  // namespace clsplice
