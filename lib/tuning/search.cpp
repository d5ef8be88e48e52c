// `tune`: for each kernel, climbs from the shape in use to ever faster neighbours.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "clsplice/tune.hpp"
#include "core/check.hpp"
#include "tuning/file.hpp"
#include "tuning/knobs.hpp"
#include "tuning/workload.hpp"

namespace clsplice {
namespace detail {
namespace {

using Moment = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

Moment now() { return std::chrono::steady_clock::now(); }

class Climb {
 public:
  /// Measures the shape in use. `on_step` sees the report after each shape.
  Climb(const Samples& samples, const Target& target, Tuning::Key key, TunedKernel& report,
        std::function<void()> on_step)
      : samples_(samples),
        target_(target),
        key_(key),
        knobs_(knobs_of(key.first, target.strategy)),
        report_(report),
        on_step_(std::move(on_step)),
        best_(std::make_unique<Workload>(samples, target, key, policy_in_use(target, key))) {
    seen_.insert(best_->shape());
    report.shape = to_string(best_->shape(), knobs_);
    if (const std::string fault = best_->check(); !fault.empty())
      throw Error(fmt::format("{} with {} gives {} on {}", report.kernel, report.shape, fault, target.device.name));
    expected_ = best_->results();
    report.before_ms = report.after_ms = best_->time();
    report.shapes_tried = 1;
  }

  const Policy& best() const { return best_->shape(); }

  bool has_moved() const { return best() != policy_in_use(target_, key_); }

  /// Tries the best shape's new neighbours. Returns whether one was faster.
  bool step(Moment deadline) {
    const Policy from = best();
    for (const Policy& shape : unseen_neighbours()) {
      if (now() >= deadline) break;
      consider(shape);
      on_step_();
    }
    return best() != from;
  }

 private:
  /// Each as the device's limits leave it.
  std::vector<Policy> unseen_neighbours() {
    std::vector<Policy> shapes;
    for (const Policy& shape : neighbours_of(best(), knobs_)) {
      const Target tuned{target_.device, target_.strategy, std::make_shared<const Tuning>(Tuning{{{key_, shape}}})};
      if (const Policy fitted = policy_in_use(tuned, key_); seen_.insert(fitted).second) shapes.push_back(fitted);
    }
    return shapes;
  }

  std::string fault_of(const Workload& candidate) const {
    if (std::string fault = candidate.check(); !fault.empty()) return fault;
    const auto are_same = [&](const Array& left, const Array& right) { return samples_.are_same(left, right); };
    return std::ranges::equal(candidate.results(), expected_, are_same) ? "" : "a wrong result at the full length";
  }

  void consider(const Policy& shape) try {
    ++report_.shapes_tried;
    auto candidate = std::make_unique<Workload>(samples_, target_, key_, shape);
    if (const std::string fault = fault_of(*candidate); !fault.empty()) throw Error(fault);
    // A winner must be clearly ahead, and stay so when the two take turns.
    const double margin = target_.device.is_cpu ? 0.97 : 0.995;
    double time = candidate->time();
    samples_.state->settings.log("tune {}: {} takes {:.4f} ms", report_.kernel, to_string(shape, knobs_), time);
    if (time > margin * report_.after_ms) return;
    for (int turn = 0; turn < 2; ++turn) {
      const double rival = best_->time();
      time = candidate->time();
      if (time > margin * rival) return;
    }
    best_ = std::move(candidate);
    report_.shape = to_string(shape, knobs_);
    report_.after_ms = time;
  } catch (const Error& error) {
    report_.rejected.push_back(fmt::format("{}: {}", to_string(shape, knobs_), error.what()));
  }

  const Samples& samples_;
  const Target& target_;
  Tuning::Key key_;
  std::vector<Knob> knobs_;
  TunedKernel& report_;
  std::function<void()> on_step_;
  std::unique_ptr<Workload> best_;
  std::vector<Array> expected_;
  std::set<Policy> seen_;
};

std::vector<Tuning::Key> chosen_keys(const TuneSettings& settings) {
  for (const std::string& kernel : settings.kernels) {
    if (std::ranges::count(tunable_names, kernel) == 0)
      refuse("tune: '{}' is none of: {}", kernel, fmt::join(tunable_names, ", "));
  }
  for (const std::size_t size : settings.element_sizes) {
    if (std::ranges::count(tuned_sizes, size) == 0)
      refuse("tune: an element has {} bytes, not {}", fmt::join(tuned_sizes, ", "), size);
  }
  const auto lacks = [](const auto& list, const auto& item) {
    return !list.empty() && std::ranges::count(list, item) == 0;
  };
  std::vector<Tuning::Key> keys = tunable_keys();
  std::erase_if(keys, [&](Tuning::Key key) {
    return lacks(settings.kernels, name_of(key.first)) || lacks(settings.element_sizes, key.second);
  });
  if (keys.empty()) refuse("tune: those kernels have no shapes of their own for those element sizes");
  return keys;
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
  const std::vector<Tuning::Key> keys = chosen_keys(settings);
  const QueuePtr given = inspect_queue(queue());
  const std::shared_ptr<ContextState> state = ContextState::of(given->context());
  Target target = state->target_for(given->device);
  const std::size_t bytes = array_bytes(settings, target.device);
  const std::filesystem::path path = state->tunings.find(target).file.path;
  if (path.empty()) refuse("tune: tuning is off; name a folder in CLSPLICE_TUNING_DIR");
  target.tuning = std::make_shared<const Tuning>(stored_tuning(path, target));
  if (target.tuning->shapes.empty()) save_tuning(path, {}, target);  // So that no time goes to what could not be saved.

  const Samples samples(*state, inspect_queue(make_queue(given->context(), given->device)()), bytes);
  std::vector<TunedKernel> reports;
  for (const Tuning::Key& key : keys) {
    const std::size_t done = reports.size();
    TunedKernel& report = reports.emplace_back(TunedKernel{std::string(name_of(key.first)), key.second});
    if (now() >= deadline) continue;
    const auto notify = [&] {
      const double share = static_cast<double>(done + (report.is_finished ? 1 : 0)) / static_cast<double>(keys.size());
      if (settings.on_progress) settings.on_progress(report, std::clamp((now() - start) / settings.budget, share, 1.0));
    };
    notify();
    // Each kernel gets one step, and more while its share of the remaining time lasts.
    const Moment end_of_share = now() + (deadline - now()) / (keys.size() - done);
    std::optional<Climb> climb;
    try {
      climb.emplace(samples, target, key, report, notify);
    } catch (const ArgumentError& error) {  // The device cannot run that kernel at all.
      report.rejected.emplace_back(error.what());
      continue;
    }
    while (climb->step(deadline) && now() < end_of_share) continue;

    Tuning tuning = stored_tuning(path, target);
    if (climb->has_moved()) {
      tuning.shapes[key] = climb->best();
      save_tuning(path, tuning, target);
    }
    state->tunings.impose(target, {{path, /*is_used=*/true}, std::make_shared<const Tuning>(std::move(tuning))});
    report.is_finished = true;
    notify();
  }
  return reports;
}

}  // namespace clsplice
