// The most frequent words of a text, found on the device.
#pragma once

#include <clsplice/array.hpp>
#include <cstddef>
#include <vector>

/// A preamble with `starts_word(text, i)`. As for wc, a word is a run of bytes other than white space.
extern const char* const word_functions;

struct WordCount {
  std::size_t start;  ///< Of its first occurrence.
  std::size_t times;
};

/// At most `limit` words, the most frequent first. Of two that tie, the one that occurs earlier comes first.
std::vector<WordCount> most_frequent_words(const clsplice::Array& text, std::size_t limit);
