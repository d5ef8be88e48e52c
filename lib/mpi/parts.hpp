// How an array is divided among the ranks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

using Counts = std::vector<std::uint64_t>;

/// Where share `which` begins when `count` things are dealt into even, consecutive ones.
inline std::uint64_t share_begin(std::uint64_t count, std::uint64_t which, std::uint64_t shares) {
  return count / shares * which + std::min(count % shares, which);
}

struct Parts {
  Counts sizes;

  std::uint64_t total() const { return std::reduce(sizes.begin(), sizes.end()); }
  Placement placement_of(std::size_t rank) const { return {std::reduce(sizes.data(), sizes.data() + rank), total()}; }

  /// Of one piece for each rank, those of the ranks before `end` whose parts are not empty.
  std::string of_nonempty(std::string_view pieces, std::size_t end = SIZE_MAX) const {
    const std::size_t size = pieces.size() / sizes.size();
    std::string kept;
    for (std::size_t rank = 0; rank < std::min(end, sizes.size()); ++rank) {
      if (sizes[rank] > 0) kept += pieces.substr(rank * size, size);
    }
    return kept;
  }
  /// The same for the parts' results. If all are empty, one of them stands for the whole.
  std::string operands_among(std::string_view results) const {
    return total() > 0 ? of_nonempty(results) : std::string(results.substr(0, results.size() / sizes.size()));
  }
};

/// Makes a part's indices, of `size` bytes each, those of the whole. Like every OpenCL device in use, the host is
/// little-endian.
inline std::string shifted(std::string indices, std::size_t size, std::uint64_t first) {
  for (std::size_t at = 0; at < indices.size(); at += size) {
    std::uint64_t index = 0;
    std::memcpy(&index, &indices[at], size);
    index += first;
    std::memcpy(&indices[at], &index, size);
  }
  return indices;
}

}  // namespace clsplice::detail
