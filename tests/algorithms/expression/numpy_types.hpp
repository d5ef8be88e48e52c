// NumPy 2.4's types by their letters, and what it promotes them to.
#pragma once

#include <array>
#include <string_view>

#include "support.hpp"

namespace clsplice::test {

inline constexpr std::string_view numpy_letters = "?bBhHiIlLefdFD";

/// `numpy.promote_types` of the row's and the column's.
inline constexpr std::array<std::string_view, 14> numpy_promotions{
    "?bBhHiIlLefdFD", "bbhhiilldefdFD", "BhBhHiIlLefdFD", "hhhhiilldffdFD", "HiHiHiIlLffdFD",
    "iiiiiillddddDD", "IlIlIlIlLdddDD", "llllllllddddDD", "LdLdLdLdLdddDD", "eeeffddddefdFD",
    "fffffddddffdFD", "ddddddddddddDD", "FFFFFDDDDFFDFD", "DDDDDDDDDDDDDD"};

inline char numpy_promoted(char a, char b) { return numpy_promotions.at(numpy_letters.find(a))[numpy_letters.find(b)]; }

inline DType dtype_called(char letter) {
  constexpr std::array names{"bool", "char",  "uchar", "short", "ushort", "int",      "uint",
                             "long", "ulong", "half",  "float", "double", "cfloat_t", "cdouble_t"};
  return names.at(numpy_letters.find(letter));
}

}  // namespace clsplice::test
