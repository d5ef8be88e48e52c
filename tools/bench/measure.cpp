#include "measure.hpp"

#include <algorithm>
#include <numeric>

namespace bench {

std::vector<Timing> measure(const std::vector<Contender>& contenders, const Words& expected, int rounds) {
  constexpr double patience_ms = 10'000;
  constexpr double turn_ms = 8;
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      if (std::reduce(samples[index].begin(), samples[index].end()) > patience_ms) continue;
      contenders[index].trial->time();
      double spent_ms = 0;
      for (int run = 0; run < 3 || (run < 200 && spent_ms < turn_ms); ++run) {
        spent_ms += samples[index].emplace_back(contenders[index].trial->time());
      }
    }
  }
  std::vector<Timing> timings;
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    std::vector<double>& times = samples[index];
    std::ranges::sort(times);
    const auto& [name, trial] = contenders[index];
    timings.push_back({name, times[times.size() / 2], times[times.size() / 4], times[times.size() * 3 / 4],
                       trial->is_right(expected)});
  }
  return timings;
}

}  // namespace bench
