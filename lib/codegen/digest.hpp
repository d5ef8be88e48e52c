// A fingerprint of text.
#pragma once

#include <string>
#include <string_view>

namespace clsplice::detail {

/// 128 bits in hexadecimal.
std::string digest(std::string_view text);

}  // namespace clsplice::detail
