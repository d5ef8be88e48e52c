// A spec's compiler options, sorted by what the library has to do about them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clsplice::detail {

struct BuildOptions {
  /// -D and -U as preprocessor lines. They go before the preamble, so that they reach only the user's code.
  std::string definitions{};
  std::vector<std::filesystem::path> include_dirs{};
  /// All but -D and -U.
  std::string for_driver{};
  /// Those of them that are no -I, one by one.
  std::vector<std::string> flags{};

  /// Whether this is part of a flag.
  bool mentions(std::string_view text) const;
  /// Whether a flag has the compiler look for headers, as `-include` and `-isystem` do.
  bool may_name_headers() const;
};

/// @throws ArgumentError for an open quote, a -D, -U or -I with nothing after it, or a word that would run into the
/// next in the source or on the driver's command line.
BuildOptions parse_options(const std::vector<std::string>& options);

/// `for_driver`, for a source that already holds its headers.
std::string without_include_dirs(const BuildOptions& options);

}  // namespace clsplice::detail
