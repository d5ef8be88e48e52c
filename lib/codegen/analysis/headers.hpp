// Finds the files that `#include` lines name.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codegen/analysis/tokens.hpp"

namespace clsplice::detail {

struct HeaderName {
  std::string path;
  bool is_quoted;
  std::size_t token_count;
};

/// What stands between the quotes or the angle brackets with which the tokens begin.
std::optional<HeaderName> header_name(std::span<const Token> tokens);

/// Looks beside the including file if the name is quoted, then in the working directory, then in `include_dirs`.
std::optional<std::filesystem::path> find_header(const HeaderName& name, const std::filesystem::path& beside,
                                                 const std::vector<std::filesystem::path>& include_dirs);

/// The macro that keeps a header from being read twice; empty if there is none.
std::string include_guard(const LexedText& header);

bool has_pragma_once(const LexedText& header);

}  // namespace clsplice::detail
