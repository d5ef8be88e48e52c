// clsplice warm, clsplice source
#include <fmt/format.h>

#include <clsplice/manifest.hpp>
#include <clsplice/runtime.hpp>
#include <cstdio>
#include <map>

#include "commands.hpp"
#include "output.hpp"

namespace cli {
namespace {

using clsplice::ManifestEntry;

struct Chosen {
  std::string name;
  cl::Context context;
  clsplice::Runtime runtime{context};  // Keeps the settings.
};

void report_ignored_tuning(const clsplice::Runtime& runtime) try {
  const std::string complaint = runtime.tuning_file().complaint;
  if (!complaint.empty()) print_error("a tuning file is ignored: " + complaint);
} catch (const clsplice::ArgumentError&) {
  return;  // The device cannot run the strategy, which each entry will say.
}

std::vector<Chosen> choose_devices(const Options& options) {
  std::vector<cl::Device> devices;
  if (options.all_devices) {
    for (const clsplice::ListedDevice& listed : clsplice::list_devices()) devices.push_back(listed.device);
  }
  if (devices.empty()) devices.push_back(options.chosen_device());
  std::vector<Chosen> chosen;
  chosen.reserve(devices.size());
  for (const cl::Device& device : devices) chosen.push_back({clsplice::name_of(device), cl::Context(device)});
  for (const Chosen& device : chosen) report_ignored_tuning(device.runtime);
  return chosen;
}

/// Goes on past each file or entry that is wrong, and prints and keeps its error.
std::vector<ManifestEntry> load_all(const Options& options, std::vector<std::string>& errors) {
  const auto report = [&](const clsplice::ArgumentError& error) { print_error(errors.emplace_back(error.what())); };
  std::vector<ManifestEntry> entries;
  for (const std::string& path : options.manifests) {
    try {
      std::ranges::move(clsplice::Manifest::load(path, report).entries, std::back_inserter(entries));
    } catch (const clsplice::ArgumentError& error) {
      report(error);
    }
  }
  return entries;
}

struct Outcome {
  const ManifestEntry* entry;
  const Chosen* device;
  std::string status{};  // built, warm, cold or failed.
  std::size_t builds = 0;
  Json error{};

  void fail(const std::string& message) {
    status = "failed";
    error["message"] = message;
  }
};

void attempt(Outcome& outcome, bool only_checks) try {
  if (only_checks) {
    outcome.status = outcome.entry->is_warm(outcome.device->context) ? "warm" : "cold";
  } else {
    outcome.builds = outcome.entry->warm(outcome.device->context);
    outcome.status = outcome.builds > 0 ? "built" : "warm";
  }
} catch (const clsplice::BuildError& error) {
  outcome.fail(error.what());
  outcome.error.update({{"snippet", error.snippet()}, {"line", error.line()}, {"text", error.text()}});
} catch (const clsplice::Error& error) {
  outcome.fail(error.what());
}

void print_outcome(const Outcome& outcome, const Options& options, bool is_quiet) {
  const std::string what = outcome.entry->label() + (options.all_devices ? " on " + outcome.device->name : "");
  if (outcome.status == "failed") {
    print_error(what + " failed:\n  " + outcome.error.at("message").get<std::string>());
  } else if (!options.json && (!is_quiet || outcome.status == "cold")) {
    fmt::print("{:<6}{}\n", outcome.status, what);
    std::fflush(stdout);
  }
}

Json to_json(const Outcome& outcome) {
  return {{"entry", outcome.entry->label()},
          {"device", outcome.device->name},
          {"status", outcome.status},
          {"source_builds", outcome.builds},
          {"error", outcome.error}};
}

}  // namespace

bool warm_manifests(const Options& options) {
  const clsplice::DiskCache cache = options.cache();
  std::vector<std::string> errors;
  const std::vector<ManifestEntry> entries = load_all(options, errors);
  const std::vector<Chosen> devices = choose_devices(options);
  std::vector<Outcome> outcomes;
  for (const Chosen& device : devices) {
    device.runtime.set_disk_cache(cache);
    for (const ManifestEntry& entry : entries) outcomes.push_back({&entry, &device});
  }

  const ProgressBar bar;
  for (Outcome& outcome : outcomes) {
    const auto done = &outcome - outcomes.data();
    bar.show(static_cast<double>(done) / static_cast<double>(outcomes.size()),
             fmt::format("{}/{} {}", done, outcomes.size(), outcome.entry->label()));
    attempt(outcome, options.check);
    bar.erase();
    print_outcome(outcome, options, bar.is_shown());
  }
  Json results = Json::array();
  std::map<std::string, std::size_t> tally;
  for (Outcome& outcome : outcomes) {
    if (!options.check && outcome.status != "failed" && !outcome.entry->is_warm(outcome.device->context)) {
      outcome.fail(fmt::format("evicted by later entries; the size limit of {} is too small",
                               readable_size(cache.size_limit())));
      print_outcome(outcome, options, bar.is_shown());
    }
    results.push_back(to_json(outcome));
    ++tally[outcome.status];
  }

  if (options.json) {
    print_json({{"cache_dir", cache.directory().string()}, {"entries", results}, {"manifest_errors", errors}});
  } else {
    const char* not_yet = options.check ? "cold" : "built";
    fmt::print("{} {}, {} already warm, {} failed, for {} in {}\n", tally[not_yet], not_yet, tally["warm"],
               tally["failed"] + errors.size(), devices.size() == 1 ? devices.front().name : "all devices",
               cache.directory().string());
  }
  return errors.empty() && tally["failed"] == 0 && tally["cold"] == 0;
}

bool show_sources(const Options& options) {
  std::vector<std::string> errors;
  const std::vector<ManifestEntry> entries = load_all(options, errors);
  const std::vector<Chosen> devices = choose_devices(options);
  Json programs = Json::array();
  for (const ManifestEntry& entry : entries) {
    try {
      for (const auto& [name, device, text] : entry.sources(devices.front().context)) {
        programs.push_back({{"entry", entry.label()}, {"name", name}, {"device", device}, {"source", text}});
        if (!options.json) fmt::print("// ==== {}: the program {}, for {}\n{}\n", entry.label(), name, device, text);
      }
    } catch (const clsplice::Error& error) {
      print_error(errors.emplace_back(entry.label() + ": " + error.what()));
    }
  }
  if (options.json) print_json({{"programs", programs}, {"errors", errors}});
  return errors.empty();
}

}  // namespace cli
