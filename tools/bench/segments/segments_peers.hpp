// The problems by segments, and the peers that solve them.
#pragma once

#include "trial.hpp"

namespace bench {

struct Segmented {
  enum class Work {
    sum,
    scan,
    argmin,   ///< The result is the indices.
    product,  ///< A sparse matrix, whose entries are `x`, times `dense`.
    columns,  ///< The sums down the segments, which are uniform.
  };

  Work work;
  std::span<const float> x;
  std::vector<int> starts;
  std::vector<int> columns{};
  std::span<const float> dense{};

  std::size_t count() const { return starts.size() - 1; }
  std::size_t result_size() const {
    return work == Work::scan ? x.size() : work == Work::columns ? x.size() / count() : count();
  }
};

// Each is null for work that it has no function for.
std::unique_ptr<Trial> segmented_cub_trial(const Segmented& problem);
std::unique_ptr<Trial> segmented_native_trial(const Segmented& problem);

}  // namespace bench
