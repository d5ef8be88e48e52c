// Types that move elements without knowing what they are.
#pragma once

#include <cstddef>
#include <string>

namespace clsplice::detail {

/// The widest unsigned integer whose size divides `size`.
std::string carrier_word(std::size_t size);

/// A type of that size, made of such words, to be named by a `typedef`.
std::string carrier_type(std::size_t size);

}  // namespace clsplice::detail
