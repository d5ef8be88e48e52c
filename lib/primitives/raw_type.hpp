// Types that move elements without knowing what they are.
#pragma once

#include <cstddef>
#include <string>

#include "clsplice/dtype.hpp"

namespace clsplice::detail {

/// The widest unsigned integer whose size divides `size`.
std::string word_type(std::size_t size);

/// A type of that size, made of such words, to be named by a `typedef`.
std::string raw_type(std::size_t size);

/// A struct of as many bytes.
DType bytes_like(const DType& dtype);

/// A type of as many bytes that is made of the widest words.
DType words_like(const DType& dtype);

/// The type itself, or if only some preamble describes it, a struct of as many bytes.
DType nameable(const DType& dtype);

}  // namespace clsplice::detail
