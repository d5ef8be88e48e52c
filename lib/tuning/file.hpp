// Tuning files: TOML, one for each device and strategy.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/policy.hpp"
#include "runtime/context/tunings.hpp"

namespace clsplice::detail {

inline constexpr int tuning_version = 1;

/// @throws ArgumentError that names the line, if the text is damaged or is not for this target and release.
Tuning parse_tuning(std::string_view text, const std::string& file, const Target& target);

/// From the file that the folder has for the target. Throws nothing for a wrong one.
FoundTuning load_tuning(const std::filesystem::path& directory, const Target& target);

/// Makes the folder too. @throws Error.
void save_tuning(const std::filesystem::path& path, const Tuning& tuning, const Target& target);

}  // namespace clsplice::detail
