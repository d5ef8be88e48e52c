#include "core/text.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace clsplice::detail {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Levenshtein's.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replacing = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replacing, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowered;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string without_byte_order_marks(std::string_view text) {
  std::string kept;
  for (std::size_t at = text.find(byte_order_mark); at != std::string_view::npos; at = text.find(byte_order_mark)) {
    kept += text.substr(0, at);
    text.remove_prefix(at + byte_order_mark.size());
  }
  return kept += text;
}

std::string digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string_view nearest(std::string_view word, const std::vector<std::string_view>& candidates) {
  const std::string lowered = lower_case(word.substr(0, 100));
  return std::ranges::min(candidates, {}, [&](std::string_view candidate) {
    // A name that is cut short, as `map` for `map_expr`, is nearer than its length suggests.
    return std::pair(!candidate.starts_with(lowered), edit_distance(lowered, candidate));
  });
}

}  // namespace clsplice::detail
