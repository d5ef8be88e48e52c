#include "tuning/knobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clsplice::detail {
namespace {

/// The knob's value that many steps from the largest that is not above `value`, or from the first.
std::size_t turned(const Knob& knob, std::size_t value, std::ptrdiff_t steps = 0) {
  const std::ptrdiff_t from =
      std::max<std::ptrdiff_t>(std::ranges::upper_bound(knob.values, value) - knob.values.begin() - 1, 0);
  return knob
      .values[static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(from + steps, 0, std::ssize(knob.values) - 1))];
}

}  // namespace

std::vector<TunedRow> tuned_rows() {
  std::vector<TunedRow> rows;
  for (const std::size_t size : tuned_sizes) {
    for (const Tunable& kernel : all_algorithms().tunables) {
      if (size >= kernel.table->least_size && size <= kernel.table->most_size) rows.push_back({&kernel, size});
    }
  }
  return rows;
}

std::string objection_to_kernel(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Tunable& kernel : all_algorithms().tunables) names.push_back(kernel.table->name);
  return std::ranges::count(names, name) != 0 ? "" : fmt::format("'{}' is none of: {}", name, fmt::join(names, ", "));
}

Policy policy_in_use(const Target& target, TunedRow row) {
  Policy policy = row.kernel->table->row(target, row.size).policy;
  const Policy fitted = row.kernel->fitted(target, row.dtype());
  for (const Knob& knob : row.kernel->knobs(target)) policy.*knob.field = turned(knob, fitted.*knob.field);
  return policy;
}

Target with_policy(const Target& target, TunedRow row, const Policy& policy) {
  return {target.device, target.strategy, std::make_shared<const Tuning>(Tuning{{{row.key(), policy}}})};
}

std::vector<Policy> neighbours_of(const Policy& policy, const Knobs& knobs) {
  const auto items = std::ranges::find(knobs, &Policy::items, &Knob::field);
  std::vector<Policy> policies;
  for (const std::ptrdiff_t steps : {1, -1, 2, -2, 4, -4, 8, -8}) {
    for (const Knob& knob : knobs) {
      if (2 * std::abs(steps) >= std::ssize(knob.values) && std::abs(steps) > 1) continue;
      Policy neighbour = policy;
      neighbour.*knob.field = turned(knob, policy.*knob.field, steps);
      policies.push_back(neighbour);
      if (knob.field != &Policy::group_size || items == knobs.end()) continue;
      neighbour.items = turned(*items, policy.tile_size() / neighbour.group_size);
      policies.push_back(neighbour);
    }
  }
  return policies;
}

std::string to_string(const Policy& policy, const Knobs& knobs) {
  std::string text = "{";
  for (const Knob& knob : knobs)
    text += fmt::format("{} {} = {}", text == "{" ? "" : ",", knob.name, policy.*knob.field);
  return text + " }";
}

}  // namespace clsplice::detail
