#include "frequent_words.hpp"

#include <algorithm>
#include <clsplice/clsplice.hpp>

using namespace clsplice;

const char* const word_functions = R"(
  bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  bool starts_word(global const char* text, long i) { return !is_space(text[i]) && (i == 0 || is_space(text[i - 1])); }
  bool is_in_word(global const char* text, long size, long i) { return i < size && !is_space(text[i]); }

  bool are_same_word(global const char* text, long size, long a, long b) {
    while (is_in_word(text, size, a) && is_in_word(text, size, b) && text[a] == text[b]) ++a, ++b;
    return !is_in_word(text, size, a) && !is_in_word(text, size, b);
  }

  // FNV-1a at the first attempt, and another function at each later one.
  ulong hash_word(global const char* text, long size, long i, int attempt) {
    ulong hash = 0xcbf29ce484222325UL;
    for (; is_in_word(text, size, i); ++i) hash = (hash ^ (uchar)text[i] ^ (hash >> 32) * attempt) * 0x100000001b3UL;
    return hash;
  })";

namespace {

/// The indices below `size` at which the predicate holds.
Array indices_where(const cl::CommandQueue& queue, std::size_t size, const char* predicate,
                    const ExtraArgument& array) {
  const auto [indices, count, event] =
      copy_if(arange<cl_long>(queue, size), predicate,
              {.extra_args = {array}, .index_dtype = "long", .preamble = word_functions});
  return indices.slice(0, count.item<cl_long>());
}

/// The words' hashes and starts, sorted so that equal words, and only those, are neighbours with equal hashes.
std::vector<Array> group_words(const Array& text, const Array& starts, const RadixSort& by_key) {
  const cl::Context context = context_of(text.queue());
  const ElementwiseKernel hash(context,
                               {.arguments = "long* hash, const long* start, const char* text, long size, int attempt",
                                .operation = "hash[i] = hash_word(text, size, start[i], attempt)",
                                .preamble = word_functions});
  const ReductionKernel collides(
      context, {.arguments = "const long* hash, const long* start, const char* text, long size",
                .dtype = "int",
                .map_expr = "i > 0 && hash[i - 1] == hash[i] && !are_same_word(text, size, start[i - 1], start[i])",
                .reduce_expr = "a | b",
                .neutral = "0",
                .preamble = word_functions});
  const Array hashes = empty<cl_long>(text.queue(), starts.size());
  for (int attempt = 0;; ++attempt) {
    hash(hashes, starts, text, text.size(), attempt);
    std::vector<Array> sorted = by_key(hashes, starts).sorted;
    if (collides(sorted[0], sorted[1], text, text.size()).value.item<int>() == 0) return sorted;
  }
}

}  // namespace

std::vector<WordCount> most_frequent_words(const Array& text, std::size_t limit) {
  const cl::CommandQueue& queue = text.queue();
  const cl::Context context = context_of(queue);
  const RadixSort by_key(context, {.arguments = "const long* key, const long* value",
                                   .key_expr = "key[i]",
                                   .sort_arg_names = {"key", "value"},
                                   .index_dtype = "long"});
  const ElementwiseKernel measure(
      context,
      {.arguments = "const long* head, const long* start, long words, long* first, long* minus_times",
       .operation = "first[i] = start[head[i]]; minus_times[i] = head[i] - (i + 1 < n ? head[i + 1] : words)"});

  const Array starts = indices_where(queue, text.size(), "starts_word(text, i)", {"text", text});
  const std::vector<Array> words = group_words(text, starts, by_key);
  const Array heads = indices_where(queue, starts.size(), "i == 0 || hash[i - 1] != hash[i]", {"hash", words[0]});
  const Array first = empty<cl_long>(queue, heads.size());
  const Array minus_times = empty<cl_long>(queue, heads.size());
  measure(heads, words[1], starts.size(), first, minus_times);

  // The second sort is stable, so the first one breaks its ties.
  const std::vector<Array> by_first = by_key(first, minus_times).sorted;
  const std::vector<Array> ranked = by_key(by_first[1], by_first[0]).sorted;
  std::vector<WordCount> top(std::min(limit, heads.size()));
  const auto top_times = ranked[0].slice(0, top.size()).to_vector<cl_long>();
  const auto top_starts = ranked[1].slice(0, top.size()).to_vector<cl_long>();
  for (std::size_t rank = 0; rank < top.size(); ++rank) {
    top[rank] = {static_cast<std::size_t>(top_starts[rank]), static_cast<std::size_t>(-top_times[rank])};
  }
  return top;
}
