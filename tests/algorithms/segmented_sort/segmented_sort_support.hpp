// Segments on the host, and the oracles of the sorts and the top-k by segments.
#pragma once

#include "algorithms/sort/sort_support.hpp"

namespace clsplice::test {

/// Each segment's flat indices.
using Lines = std::vector<Ints>;

inline Ints starts_of_sizes(const std::vector<std::size_t>& sizes, int first = 0) {
  Ints starts{first};
  for (const std::size_t size : sizes) starts.push_back(starts.back() + static_cast<int>(size));
  return starts;
}

inline Lines lines_between(const Ints& begins, const Ints& ends, std::size_t length) {
  Lines lines(begins.size());
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (int i = std::max(begins[line], 0); i < std::min(ends[line], static_cast<int>(length)); ++i)
      lines[line].push_back(i);
  }
  return lines;
}

inline Lines lines_from(const Ints& starts, std::size_t length) {
  return lines_between({starts.begin(), starts.end() - 1}, {starts.begin() + 1, starts.end()}, length);
}

/// Of an array of `outer` x `length` x `inner` elements.
inline Lines lines_along(std::size_t outer, std::size_t length, std::size_t inner) {
  Lines lines(outer * inner);
  for (std::size_t i = 0; i < outer * length * inner; ++i)
    lines[i / (length * inner) * inner + i % inner].push_back(static_cast<int>(i));
  return lines;
}

/// Where each element of the sorted array comes from. If it `counts_within`, as a place in its line.
template <class Key>
Ints order_by_lines(const std::vector<Key>& keys, const Lines& lines, bool descending = false,
                    bool counts_within = false) {
  Ints order = counting(keys.size());
  for (const Ints& line : lines) {
    const Ints places = stable_order(permuted(keys, line), descending);
    const Ints sources = counts_within ? places : permuted(line, places);
    for (std::size_t k = 0; k < line.size(); ++k) order[static_cast<std::size_t>(line[k])] = sources[k];
  }
  return order;
}

/// Both sides of each power of two up to `longest`, shuffled, with empty and tiny ones between them.
inline std::vector<std::size_t> mixed_sizes(std::size_t longest, unsigned seed) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = 1; size <= longest; size *= 2)
    sizes.insert(sizes.end(), {size - 1, size, size + 1, size * 3 / 4, 0});
  for (const unsigned tiny : random_values(300, seed, 0U, 9U)) sizes.push_back(tiny);
  std::ranges::shuffle(sizes, std::mt19937(seed));
  return sizes;
}

/// Whether `top` has the largest `k` of each line, in rows; or with a `step`, along an axis. The keys are the values.
template <class Key>
bool has_top_of_lines(const TopKeys& top, const std::vector<Key>& keys, const Lines& lines, std::size_t k,
                      std::size_t step = 1) {
  const std::vector<Key> found = top.keys.to_vector<Key>();
  const Ints places = top.indices.to_vector<int>();
  const std::vector<Key> values = top.values ? top.values.to_vector<Key>() : found;
  const Ints counts = top.counts.to_vector<int>();
  bool is_right = counts.size() == lines.size() && found.size() == lines.size() * k;
  for (std::size_t line = 0; line < lines.size() && is_right; ++line) {
    Ints order = stable_order(permuted(keys, lines[line]), /*descending=*/true);
    order.resize(std::min(k, order.size()));
    Ints outputs;
    for (std::size_t rank = 0; rank < order.size(); ++rank)
      outputs.push_back(static_cast<int>((line / step * k + rank) * step + line % step));
    const std::vector<Key> best = permuted(keys, permuted(lines[line], order));
    is_right = counts[line] == std::ssize(order) && permuted(places, outputs) == order &&
               comparison(permuted(found, outputs), best) == "same" &&
               comparison(permuted(values, outputs), best) == "same";
  }
  return is_right;
}

}  // namespace clsplice::test
