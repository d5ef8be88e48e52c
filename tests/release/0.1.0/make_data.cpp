// FROZEN: see ../README.md. Has the release's own writers fill the working directory. It compiles only against 0.1.0.
#include <clsplice/clsplice.hpp>
#include <fstream>
#include <sstream>

#include "codegen/digest.hpp"
#include "core/types.hpp"
#include "draws.hpp"
#include "manifest/reading.hpp"
#include "manifest/writing.hpp"
#include "runtime/cache_entry.hpp"
#include "tuning/file.hpp"
#include "tuning/knobs.hpp"

using namespace clsplice;
using namespace clsplice::detail;

namespace {

void write_generators() {
  Rng unaligned(42);
  unaligned.bit();
  std::ofstream file("generators.txt");
  for (const Rng& rng : {Rng(), unaligned, Rng(UINT64_MAX, 7, 1).split(3), Rng(5, 6, 65536).fork(2).back(),
                         Rng::from_key({1, 2, 3, UINT32_MAX}, (std::uint64_t{1} << 63) - 40, 8)}) {
    file << std::hex << "state " << rng.save();
    for (const std::uint32_t word : rng.key()) file << ' ' << word;
    file << ' ' << rng.chunk_length() << ' ' << rng.position() << '\n';
    for (const auto& [name, draw] : frozen::draws()) {
      Rng copy = rng;
      file << name;
      for (int count = 0; count < 4; ++count) file << ' ' << draw(copy);
      file << ' ' << copy.position() << '\n';
    }
  }
}

/// A sweep saves only the rows that it has improved, so these are chosen: each value is not the built-in one.
void write_tunings() {
  std::filesystem::create_directory("tuning");
  std::ofstream values("tuning/values.txt");
  for (const Strategy strategy : {Strategy::cpu, Strategy::gpu_portable, Strategy::gpu_single_pass}) {
    Target target{query_facts(find_device("cpu")()), strategy};
    target.device.name = "Example(R) Device 1.0";
    Tuning tuning;
    std::size_t turn = 0;
    for (const Tuning::Key& key : tunable_keys()) {
      Shape& shape = tuning.shapes[key] = shape_in_use(target, key);
      for (const Knob& knob : knobs_of(key.first, strategy)) {
        const std::size_t built_in = shape.*knob.field;
        while (shape.*knob.field == built_in) shape.*knob.field = knob.values[turn++ % knob.values.size()];
        if (key.second != 4) continue;
        values << to_string(strategy) << ' ' << name_of(key.first) << ' ' << knob.name;
        for (const std::size_t value : knob.values) values << ' ' << value;
        values << '\n';
      }
    }
    save_tuning(load_tuning("tuning", target).file.path, tuning, target);
  }
}

/// A driver's binary would be large, and of no use on another machine.
void write_cache() {
  const DiskCache cache("cache");
  store_entry(cache, digest("warmed"), {"inner", "Example(R) Device 1.0", true, "a driver's\nbinary\n"});
  store_entry(cache, digest("built"), {"by_next", "Example(R) Device 2.0", false, "another\n"});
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
  write_generators();
  write_tunings();
  write_cache();
  write_meanings();
}
