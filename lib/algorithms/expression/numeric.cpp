#include "algorithms/expression/numeric.hpp"

#include <algorithm>

namespace clsplice::detail {
namespace {

int height_of(Kind kind) {
  constexpr std::array rising{Kind::boolean, Kind::unsigned_integer, Kind::signed_integer, Kind::floating,
                              Kind::complex};
  return static_cast<int>(std::ranges::find(rising, kind) - rising.begin());
}

Numeric numeric_of(Kind kind, int size) { return {kind, static_cast<std::uint8_t>(size)}; }

}  // namespace

Numeric Numeric::of(const DType& dtype) {
  const Kind kind = dtype.kind();
  const bool is_number = kind >= Kind::boolean && kind <= Kind::complex && dtype.lanes() == 1;
  return is_number ? numeric_of(kind, static_cast<int>(dtype.size())) : Numeric();
}

const DType& Numeric::dtype() const {
  static const auto& all = *[] {
    auto* found = new std::vector<std::pair<Numeric, DType>>;  // Outlives users' static objects.
    for (const DType& type : builtin_types()) {
      if (of(type).kind != Kind::none) found->emplace_back(of(type), type);
    }
    return found;
  }();
  return std::ranges::find(all, *this, &std::pair<Numeric, DType>::first)->second;
}

Numeric promoted(Numeric a, Numeric b) {
  if (a == b || a == numeric::boolean) return b;
  if (height_of(a.kind) > height_of(b.kind)) std::swap(a, b);
  if (a.kind == Kind::boolean || a.kind == b.kind) return {b.kind, std::max(a.size, b.size)};
  // A type of another kind holds all values of an integer only if it is twice as wide.
  const int width = std::max<int>(a.is_integer() ? 2 * a.size : a.size, b.real().size);
  if (b.is_integer()) return width <= 8 ? numeric_of(b.kind, width) : numeric::float64;
  return numeric_of(b.kind, std::min(width, 8) * (b.kind == Kind::complex ? 2 : 1));
}

Numeric promoted_weakly(Numeric array, Numeric scalar) {
  if (array.is_inexact()) return scalar.kind == Kind::complex ? promoted(array, numeric::complex64) : array;
  return array.is_integer() && !scalar.is_inexact() ? array : promoted(array, scalar);
}

bool is_assignable(Numeric from, Numeric to) { return height_of(from.kind) <= height_of(to.kind); }

}  // namespace clsplice::detail
