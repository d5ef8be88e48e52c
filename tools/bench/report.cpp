#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace bench {

std::string table_head(const Report& report) {
  std::string text = fmt::format("device: {}\nstrategy: {}\n", report.device, report.strategy);
  for (const auto& [peer, reason] : report.skipped) text += fmt::format("skipped: {} ({})\n", peer, reason);
  text += "Median milliseconds, and in brackets our time divided by the peer's.\n\n";
  text += fmt::format("{:<38}{:>10}{:>11}", "work", "elements", "clsplice");
  for (const std::string& peer : report.peers) text += fmt::format("{:>19}", peer);
  return text + '\n';
}

std::string table_row(const Report& report, const RowResult& row) {
  const auto shown = [](const Timing& timing) {
    return timing.is_correct ? fmt::format("{:#.4g}", timing.median) : "WRONG";
  };
  const Timing& ours = row.timings.front();
  std::string text = fmt::format("{:<38}{:>10}{:>11}", row.work, row.size, shown(ours));
  for (const std::string& peer : report.peers) {
    const auto theirs = std::ranges::find(row.timings, peer, &Timing::name);
    text += fmt::format("{:>19}", theirs == row.timings.end()
                                      ? "-"
                                      : fmt::format("{} ({:.2f})", shown(*theirs), ours.median / theirs->median));
  }
  return text + '\n';
}

std::string startup_table(const Report& report) {
  std::string text =
      fmt::format("\n{:<36}{:>21}{:>19}\n", "start-up: scan, sort and sum", "from process start", "from the queue");
  for (const auto& [what, whole, after_queue] : report.startup)
    text += fmt::format("{:<36}{:>21.1f}{:>19.1f}\n", what, whole, after_queue);
  return text;
}

std::string to_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json json{{"version", 1},
            {"device", report.device},
            {"strategy", report.strategy},
            {"skipped", Json::object()},
            {"rows", Json::array()}};
  for (const auto& [peer, reason] : report.skipped) json["skipped"][peer] = reason;
  for (const RowResult& row : report.rows) {
    Json results;
    for (const Timing& timing : row.timings) {
      results[timing.name] = {{"median_ms", timing.median},
                              {"lower_quartile_ms", timing.lower_quartile},
                              {"upper_quartile_ms", timing.upper_quartile},
                              {"ratio", row.timings.front().median / timing.median},
                              {"correct", timing.is_correct}};
    }
    json["rows"].push_back({{"work", row.work}, {"elements", row.size}, {"results", results}});
  }
  for (const auto& [what, whole, after_queue] : report.startup) {
    json["startup"][what] = {{"from_process_start_ms", whole}, {"from_queue_ms", after_queue}};
  }
  return json.dump(2) + '\n';
}

}  // namespace bench
