// From TOML to specs.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "manifest/kinds.hpp"

namespace clsplice::detail {

inline constexpr int manifest_version = 1;

/// `on_error` gets the error of each wrong entry, which is left out.
/// @throws ArgumentError that begins with `file` and the line, if the text as a whole is wrong.
std::vector<ListedSpec> read_manifest(std::string_view text, const std::string& file,
                                      const std::function<void(const ArgumentError&)>& on_error);

}  // namespace clsplice::detail
