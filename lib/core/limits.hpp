// The most that the readers of users' text accept. Each is well above what programs bring, and bounds the time, the
// memory or the stack that reading takes.
#pragma once

#include <cstddef>

namespace clsplice::detail {

// A spec. Lengths are in bytes.

/// Also of the argument list, of all options together, and of a struct's members in a manifest.
inline constexpr std::size_t longest_snippet = std::size_t{1} << 20;
/// With all the headers that the spec includes.
inline constexpr std::size_t longest_preamble = std::size_t{8} << 20;
/// Of a spec, an argument, an alias, a struct or a member. PoCL names files after kernels.
inline constexpr std::size_t longest_name = 200;
inline constexpr std::size_t most_arguments = 1024;
inline constexpr std::size_t most_aliases = 256;
inline constexpr std::size_t deepest_brackets = 256;  ///< Clang's own limit.
/// In tokens, between commas or semicolons; a pair of brackets counts as two, whatever it holds. The driver's compiler
/// recurses over them on the caller's stack.
inline constexpr std::size_t longest_expression = 16384;
inline constexpr std::size_t most_operators_in_a_row = 256;  ///< It recurses far deeper for each of these.
inline constexpr std::size_t deepest_includes = 200;         ///< Clang's own limit.
inline constexpr std::size_t most_includes = 4096;           ///< Lines and `__has_include`s, in all headers together.
inline constexpr std::size_t most_include_folders = 256;

// A struct.

inline constexpr std::size_t largest_struct = std::size_t{16} << 20;
/// With those of the structs within it, each time that one is a member. An array counts once.
inline constexpr std::size_t most_members = 4096;
inline constexpr std::size_t deepest_structs = 64;
inline constexpr std::size_t most_dimensions = 32;  ///< Of a member.

// Values that kernels hold copies of. On a CPU those lie on the stack of a driver's thread, which is commonly 8 MiB.

inline constexpr std::size_t largest_scanned = std::size_t{512} << 10;
/// A reduction's value, an element that `unique` compares, an entry of a list under `debug`, or all of a scan's
/// fetches.
inline constexpr std::size_t largest_held = std::size_t{2} << 20;

// A call.

/// Different ones that bound its indices. `base/number.cl` describes them all in one word.
inline constexpr std::size_t most_counts = 10;

// Files.

inline constexpr std::size_t largest_manifest = std::size_t{16} << 20;
inline constexpr std::size_t most_structs = 1024;       ///< In one table of a manifest.
inline constexpr std::size_t most_combinations = 4096;  ///< Of the types of one entry.
inline constexpr std::size_t most_manifest_specs = 16384;
/// Roughly the bytes that a manifest's specs hold, with each combination of types written out.
inline constexpr std::size_t largest_expansion = std::size_t{64} << 20;
inline constexpr std::size_t largest_tuning_file = 16384;
inline constexpr std::size_t deepest_toml = 16;  ///< Of brackets, and of the parts of a dotted key.
/// Those that headers and dotted keys name. toml++ searches a list of them for each.
inline constexpr std::size_t most_toml_tables = 32768;
inline constexpr std::size_t largest_cache_entry = std::size_t{1} << 30;

}  // namespace clsplice::detail
