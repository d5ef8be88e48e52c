// `tune`: for each kernel, climbs from the policy in use to ever faster neighbours.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clsplice/tune.hpp"
#include "core/check.hpp"
#include "tuning/file.hpp"
#include "tuning/knobs.hpp"
#include "tuning/trial.hpp"

namespace clsplice {
namespace detail {
namespace {

using Moment = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

Moment now() { return std::chrono::steady_clock::now(); }

class Climb {
 public:
  /// Measures the policy in use. `on_step` sees the report after each policy.
  Climb(const Samples& samples, const Target& target, TunedRow row, TunedKernel& report, std::function<void()> on_step)
      : samples_(samples),
        target_(target),
        row_(row),
        knobs_(row.kernel->knobs(target)),
        report_(report),
        on_step_(std::move(on_step)),
        best_(std::make_unique<Trial>(samples, target, row, policy_in_use(target, row))) {
    seen_.insert(best_->policy());
    report.shape = to_string(best_->policy(), knobs_);
    if (const std::string fault = best_->check(); !fault.empty())
      throw Error(fmt::format("{} with {} gives {} on {}", report.kernel, report.shape, fault, target.device.name));
    expected_ = best_->results();
    report.before_ms = report.after_ms = best_->time();
    report.shapes_tried = 1;
  }

  const Policy& best() const { return best_->policy(); }

  bool has_moved() const { return best() != policy_in_use(target_, row_); }

  /// Tries the best policy's new neighbours. Returns whether one was faster.
  bool step(Moment deadline) {
    const Policy from = best();
    for (const Policy& policy : unseen_neighbours()) {
      if (now() >= deadline) break;
      consider(policy);
      on_step_();
    }
    return best() != from;
  }

 private:
  /// Each as the device's limits leave it.
  std::vector<Policy> unseen_neighbours() {
    std::vector<Policy> policies;
    for (const Policy& policy : neighbours_of(best(), knobs_)) {
      const Policy fitted = policy_in_use(with_policy(target_, row_, policy), row_);
      if (seen_.insert(fitted).second) policies.push_back(fitted);
    }
    return policies;
  }

  std::string fault_of(const Trial& candidate) const {
    if (std::string fault = candidate.check(); !fault.empty()) return fault;
    const auto are_same = [&](const Array& left, const Array& right) { return samples_.are_same(left, right); };
    return std::ranges::equal(candidate.results(), expected_, are_same) ? "" : "a wrong result at the full length";
  }

  void consider(const Policy& policy) try {
    ++report_.shapes_tried;
    auto candidate = std::make_unique<Trial>(samples_, target_, row_, policy);
    if (const std::string fault = fault_of(*candidate); !fault.empty()) throw Error(fault);
    // A winner must be clearly ahead, and stay so when the two take turns.
    const double margin = target_.device.is_cpu ? 0.97 : 0.995;
    double time = candidate->time();
    samples_.state->settings.log("tune {}: {} takes {:.4f} ms", report_.kernel, to_string(policy, knobs_), time);
    if (time > margin * report_.after_ms) return;
    for (int turn = 0; turn < 2; ++turn) {
      const double rival = best_->time();
      time = candidate->time();
      if (time > margin * rival) return;
    }
    best_ = std::move(candidate);
    report_.shape = to_string(policy, knobs_);
    report_.after_ms = time;
  } catch (const Error& error) {
    report_.rejected.push_back(fmt::format("{}: {}", to_string(policy, knobs_), error.what()));
  }

  const Samples& samples_;
  const Target& target_;
  TunedRow row_;
  Knobs knobs_;
  TunedKernel& report_;
  std::function<void()> on_step_;
  std::unique_ptr<Trial> best_;
  std::vector<Array> expected_;
  std::set<Policy> seen_;
};

std::vector<TunedRow> chosen_rows(const TuneSettings& settings, const Target& target) {
  for (const std::string& kernel : settings.kernels) {
    if (const std::string objection = objection_to_kernel(kernel); !objection.empty()) refuse("tune: {}", objection);
  }
  for (const std::size_t size : settings.element_sizes) {
    if (std::ranges::count(tuned_sizes, size) == 0) refuse("tune: an element has 1, 2, 4, 8, 16 bytes, not {}", size);
  }
  const auto lacks = [](const auto& list, const auto& item) {
    return !list.empty() && std::ranges::count(list, item) == 0;
  };
  std::vector<TunedRow> rows = tuned_rows();
  std::erase_if(rows, [&](TunedRow row) {
    return lacks(settings.kernels, row.name()) || lacks(settings.element_sizes, row.size) ||
           row.kernel->knobs(target).empty();
  });
  if (rows.empty()) refuse("tune: those kernels have no policies of their own for those element sizes");
  return rows;
}

/// The samples and two sets of results and scratch memory make about ten arrays.
std::size_t array_bytes(const TuneSettings& settings, const DeviceFacts& device) {
  constexpr std::size_t least = std::size_t{1} << 16;
  const std::size_t most = std::min({device.global_memory / 16, device.max_allocation, std::size_t{1} << 32});
  if (settings.bytes == 0) return std::bit_floor(std::min(most, std::size_t{device.is_cpu ? 64U : 1024U} << 20));
  if (settings.bytes < least || settings.bytes > most)
    refuse("tune: an array on {} may have from {} to {} bytes, not {}", device.name, least, most, settings.bytes);
  return settings.bytes;
}

/// Reads the file anew, since another process may have added to it.
Tuning stored_tuning(const std::filesystem::path& path, const Target& target) {
  const FoundTuning found = load_tuning(path.parent_path(), target);
  if (!found.file.complaint.empty()) refuse("tune: mend or move away this file first: {}", found.file.complaint);
  return found.tuning ? *found.tuning : Tuning();
}

}  // namespace
}  // namespace detail

std::vector<TunedKernel> tune(const cl::CommandQueue& queue, const TuneSettings& settings) {
  using namespace detail;
  const Moment start = now();
  const Moment deadline = start + settings.budget;
  if (!(settings.budget.count() > 0)) refuse("tune: the budget must be above 0");
  const QueuePtr given = inspect_queue(queue());
  const std::shared_ptr<ContextState> state = ContextState::of(given->context());
  Target target = state->target_for(given->device);
  const std::vector<TunedRow> rows = chosen_rows(settings, target);
  const std::size_t bytes = array_bytes(settings, target.device);
  const std::filesystem::path path = state->tunings.find(target).file.path;
  if (path.empty()) refuse("tune: tuning is off; name a folder in CLSPLICE_TUNING_DIR");
  target.tuning = std::make_shared<const Tuning>(stored_tuning(path, target));
  if (target.tuning->policies.empty())
    save_tuning(path, {}, target);  // So that no time goes to what could not be saved.

  const Samples samples(*state, inspect_queue(make_queue(given->context(), given->device)()), bytes);
  std::vector<TunedKernel> reports;
  for (const TunedRow& row : rows) {
    const std::size_t done = reports.size();
    TunedKernel& report = reports.emplace_back(TunedKernel{std::string(row.name()), row.size});
    if (now() >= deadline) continue;
    const auto notify = [&] {
      const double share = static_cast<double>(done + (report.is_finished ? 1 : 0)) / static_cast<double>(rows.size());
      if (settings.on_progress) settings.on_progress(report, std::clamp((now() - start) / settings.budget, share, 1.0));
    };
    notify();
    // Each kernel gets one step, and more while its share of the remaining time lasts.
    const Moment end_of_share = now() + (deadline - now()) / (rows.size() - done);
    std::optional<Climb> climb;
    try {
      climb.emplace(samples, target, row, report, notify);
    } catch (const ArgumentError& error) {  // The device cannot run that kernel at all.
      report.rejected.emplace_back(error.what());
      continue;
    }
    while (climb->step(deadline) && now() < end_of_share) continue;

    Tuning tuning = stored_tuning(path, target);
    if (climb->has_moved()) {
      tuning.policies[row.key()] = climb->best();
      save_tuning(path, tuning, target);
    }
    const TuningFile file{path, /*is_used=*/true};
    state->tunings.impose(target, {file, std::make_shared<const Tuning>(std::move(tuning))});
    report.is_finished = true;
    notify();
  }
  return reports;
}

}  // namespace clsplice
