#include "algorithms/carrier.hpp"

#include <fmt/core.h>

#include <numeric>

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

}  // namespace clsplice::detail
