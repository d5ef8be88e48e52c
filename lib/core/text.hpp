// Small jobs on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clsplice::detail {

std::string lower_case(std::string_view text);

/// Without the white space at both ends.
std::string_view trimmed(std::string_view text);

/// Without the one that may begin a file.
std::string_view without_byte_order_mark(std::string_view text);
/// Without any of UTF-8's: files that are read and joined leave them in the middle too.
std::string without_byte_order_marks(std::string_view text);

/// A fingerprint: 128 bits in hexadecimal.
std::string digest(std::string_view text);

/// The candidate that the fewest edits turn `word` into, whatever the letter case. There is at least one.
std::string_view nearest(std::string_view word, const std::vector<std::string_view>& candidates);

}  // namespace clsplice::detail
