// FROZEN: see ../README.md. Has the release's own writers fill the working directory. It compiles only against 0.2.0.
#include <clsplice/clsplice.hpp>
#include <fstream>
#include <sstream>

#include "core/types.hpp"
#include "manifest/reading.hpp"
#include "manifest/writing.hpp"
#include "tuning/file.hpp"
#include "tuning/knobs.hpp"

using namespace clsplice;
using namespace clsplice::detail;

namespace {

/// A sweep saves only the rows that it has improved, so these are chosen: each value is not the built-in one.
/// The device has doubles and look-back, and so the most rows and fields.
void write_tunings() {
  std::filesystem::create_directory("tuning");
  std::ofstream values("tuning/values.txt");
  for (const Strategy strategy : {Strategy::cpu, Strategy::gpu_portable, Strategy::gpu_single_pass}) {
    Target target{query_facts(find_device("Portable Computing")()), strategy};
    target.device.name = "Example(R) Device 1.0";
    Tuning tuning;
    std::size_t turn = 0;
    for (const TunedRow& row : tuned_rows()) {
      const Knobs knobs = row.kernel->knobs(target);
      if (knobs.empty()) continue;
      Policy& policy = tuning.policies[row.key()] = policy_in_use(target, row);
      for (const Knob& knob : knobs) {
        const std::size_t built_in = policy.*knob.field;
        while (knob.values.size() > 1 && policy.*knob.field == built_in)
          policy.*knob.field = knob.values[turn++ % knob.values.size()];
        if (row.size != row.kernel->table->most_size) continue;
        values << to_string(strategy) << ' ' << row.name() << ' ' << row.size << ' ' << knob.name;
        for (const std::size_t value : knob.values) values << ' ' << value;
        values << '\n';
      }
    }
    save_tuning(load_tuning("tuning", target).file.path, tuning, target);
  }
}

void write_meanings() {
  std::ostringstream written;
  written << std::ifstream("written.toml").rdbuf();
  std::ofstream file("written-as-read.toml");
  file << "version = 1\n";
  for (const ListedSpec& listed :
       read_manifest(written.str(), "written.toml", [](const auto& error) { throw error; })) {
    const StructScope scope(listed.structs);
    file << '\n' << entry_text(*listed.kind, listed.spec);
  }
}

}  // namespace

int main() {
  write_tunings();
  write_meanings();
}
