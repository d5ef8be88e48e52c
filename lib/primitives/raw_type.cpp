#include "primitives/raw_type.hpp"

#include <fmt/format.h>

#include <numeric>

#include "clsplice/struct.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

std::size_t word_size(std::size_t size) { return std::gcd(size, sizeof(cl_ulong)); }

}  // namespace

std::string word_type(std::size_t size) { return builtin_type(Kind::unsigned_integer, word_size(size), 1).name(); }

std::string raw_type(std::size_t size) {
  if (size == word_size(size)) return word_type(size);
  return fmt::format("struct {{ {} words[{}]; }}", word_type(size), size / word_size(size));
}

DType nameable(const DType& dtype) { return dtype.kind() == Kind::opaque ? bytes_like(dtype) : dtype; }

DType words_like(const DType& dtype) {
  const std::size_t size = dtype.size();
  if (size == word_size(size)) return word_type(size);
  return describe_struct(fmt::format("Words{}", size), size, word_size(size),
                         {{"words", word_type(size), 0, {size / word_size(size)}}});
}

DType bytes_like(const DType& dtype) {
  return describe_struct(fmt::format("Bytes{}", dtype.size()), dtype.size(), 1,
                         {{"bytes", "uchar", 0, {dtype.size()}}});
}

}  // namespace clsplice::detail
