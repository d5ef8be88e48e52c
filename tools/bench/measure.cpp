#include "measure.hpp"

#include <sys/file.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

using LockedFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Null without a `turns_path`. Building kernels is slow, and so comes before.
LockedFile wait_for_turn(const std::vector<Contender>& contenders) {
  if (turns_path.empty()) return {nullptr, std::fclose};
  for (const Contender& contender : contenders) contender.trial->time();
  LockedFile file(std::fopen(turns_path.c_str(), "ae"), std::fclose);
  if (!file || flock(fileno(file.get()), LOCK_EX) != 0) throw std::runtime_error("cannot lock " + turns_path);
  return file;
}

}  // namespace

std::vector<Timing> measure(const std::vector<Contender>& contenders, const Words& expected, int rounds) {
  constexpr double patience_ms = 10'000;
  constexpr double turn_ms = 8;
  std::vector<std::vector<double>> samples(contenders.size());
  LockedFile turn = wait_for_turn(contenders);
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
  turn.reset();
  std::vector<Timing> timings;
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    std::vector<double>& times = samples[index];
    std::ranges::sort(times);
    const auto& [name, trial, own_expected] = contenders[index];
    timings.push_back({name, times[times.size() / 2], times[times.size() / 4], times[times.size() * 3 / 4],
                       trial->is_right(own_expected ? *own_expected : expected)});
  }
  return timings;
}

}  // namespace bench
