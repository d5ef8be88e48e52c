// A spec's compiler options, sorted by what the library has to do about them.
#pragma once

#include <filesystem>
#include <string>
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
};

/// @throws ArgumentError for an open quote, a -D, -U or -I with nothing after it, or a word that would run into the
/// next in the source or on the driver's command line.
BuildOptions parse_options(const std::vector<std::string>& options);

}  // namespace clsplice::detail
