// Times a row's contenders in turns, and checks what each computed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "trial.hpp"

namespace bench {

struct Contender {
  std::string name;
  std::unique_ptr<Trial> trial;
  std::optional<Words> expected{};  ///< If it does other work than the row's, as a measure.
};

/// In milliseconds.
struct Timing {
  std::string name;
  double median;
  double lower_quartile;
  double upper_quartile;
  bool is_correct;
};

/// Processes that name the same file take turns at timing, and meanwhile make their data and check their results.
inline std::string turns_path;

/// In each round, each contender runs once untimed, which pays for the switch between drivers, then as often as
/// fits into a few milliseconds: from 3 to 200 times.
std::vector<Timing> measure(const std::vector<Contender>& contenders, const Words& expected, int rounds);

}  // namespace bench
