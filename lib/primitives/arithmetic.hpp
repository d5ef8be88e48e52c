// Snippets for sums of any kind of number.
#pragma once

#include <fmt/format.h>

#include "clsplice/dtype.hpp"

namespace clsplice::detail {

inline std::string complex_call(const DType& dtype, std::string_view function, std::string_view operands) {
  return fmt::format("{}{}({})", dtype.name().substr(0, dtype.name().size() - 1), function, operands);
}

inline std::string addition(const DType& dtype) {
  return dtype.kind() == Kind::complex ? complex_call(dtype, "add", "a, b") : "a + b";
}
inline std::string zero(const DType& dtype) {
  return dtype.kind() == Kind::complex ? complex_call(dtype, "new", "0, 0") : "0";
}

}  // namespace clsplice::detail
