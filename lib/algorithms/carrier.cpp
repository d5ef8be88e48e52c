#include "algorithms/carrier.hpp"

#include <fmt/format.h>

#include <numeric>

#include "clsplice/struct.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

std::size_t word_size(std::size_t size) { return std::gcd(size, sizeof(cl_ulong)); }

}  // namespace

std::string carrier_word(std::size_t size) { return builtin_type(Kind::unsigned_integer, word_size(size), 1).name(); }

std::string carrier_type(std::size_t size) {
  if (size == word_size(size)) return carrier_word(size);
  return fmt::format("struct {{ {} words[{}]; }}", carrier_word(size), size / word_size(size));
}

DType nameable(const DType& dtype) { return dtype.kind() == Kind::opaque ? bytes_like(dtype) : dtype; }

DType bytes_like(const DType& dtype) {
  return describe_struct(fmt::format("Bytes{}", dtype.size()), dtype.size(), 1,
                         {{"bytes", "uchar", 0, {dtype.size()}}});
}

}  // namespace clsplice::detail
