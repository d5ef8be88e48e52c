// The peers of the histograms and of the runs.
#pragma once

#include <cstdint>
#include <memory>

#include "trial.hpp"

namespace bench {

enum class Binning {
  ids,    ///< The words are the bins.
  even,   ///< They are floats in [0, 1).
  edges,  ///< Likewise, with the even edges in an array.
};

/// The result is the counts; or with weights, which are floats, their sums.
struct HistogramProblem {
  Binning binning;
  std::uint32_t bins;
  Words x{};
  Words weights{};

  std::vector<float> edges() const {
    std::vector<float> all;
    for (std::uint32_t edge = 0; edge <= bins; ++edge)
      all.push_back(static_cast<float>(edge) / static_cast<float>(bins));
    return all;
  }
};

/// The result is the runs' keys, and then the sums of their values, which are floats; or with none, their lengths.
struct RunsProblem {
  Words keys{};
  Words values{};
};

inline Words words_then(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// From starts that end with the last run's end.
inline Words lengths_between(Words starts) {
  for (std::size_t run = 0; run + 1 < starts.size(); ++run) starts[run] = starts[run + 1] - starts[run];
  starts.pop_back();
  return starts;
}

/// CUB has no weights.
std::unique_ptr<Trial> cub_peer(const HistogramProblem& problem);
std::unique_ptr<Trial> cub_peer(const RunsProblem& problem);
// These refer to the problem.
std::unique_ptr<Trial> native_peer(const HistogramProblem& problem);
std::unique_ptr<Trial> native_peer(const RunsProblem& problem);

}  // namespace bench
