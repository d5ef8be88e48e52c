// The largest problems that the command takes. The programs count in ints.
#pragma once

#include <cstddef>

namespace programs {

/// Of a matrix or a table.
inline constexpr std::size_t most_rows = 100'000'000;
/// In a matrix's file. A symmetric matrix has up to twice as many.
inline constexpr std::size_t most_entries = 1'000'000'000;
/// Of a made-up graph, which has 32 entries for each.
inline constexpr std::size_t most_made_up_vertices = std::size_t{1} << 25;

}  // namespace programs
