// Small jobs on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clsplice::detail {

std::string lower_case(std::string_view text);

/// Without the white space at both ends.
std::string_view trimmed(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

/// The candidate that the fewest edits turn `word` into, whatever the letter case. There is at least one.
std::string_view nearest(std::string_view word, const std::vector<std::string_view>& candidates);

}  // namespace clsplice::detail
