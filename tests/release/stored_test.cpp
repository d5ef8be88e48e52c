// Reads all that the releases stored. This file follows the library's insides; the data never does.
#include <fmt/core.h>

#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include "0.1.0/draws.hpp"
#include "core/types.hpp"
#include "manifest/reading.hpp"
#include "manifest/writing.hpp"
#include "runtime/context/tunings.hpp"
#include "runtime/programs/cache_entry.hpp"
#include "support.hpp"
#include "tuning/file.hpp"
#include "tuning/knobs.hpp"

namespace clsplice::test {
namespace {

std::filesystem::path stored(const std::string& name) { return std::filesystem::path(CLSPLICE_RELEASES) / name; }

std::string stored_text(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(stored(name)).rdbuf();
  REQUIRE_MESSAGE(!text.str().empty(), name);
  return text.str();
}

std::vector<std::string> stored_lines(const std::string& name) {
  std::istringstream text(stored_text(name));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

/// The manifest's entries, each with every field that it was read to have.
std::string as_read(const std::string& name) {
  std::string text = "version = 1\n";
  const auto fail = [](const ArgumentError& error) { FAIL_CHECK(std::string(error.what())); };
  for (const detail::ListedSpec& listed : detail::read_manifest(stored_text(name), name, fail)) {
    const detail::StructScope scope(listed.structs);
    text += '\n' + detail::entry_text(*listed.kind, listed.spec);
  }
  return text;
}

constexpr std::string_view tuned_device = "Example(R) Device 1.0";

struct TunedRelease {
  std::string version;
  int cpu_rows;
  int gpu_rows;
  bool needs_full_device;  ///< Whether it has the rows and fields that need doubles or look-back.
};

std::vector<TunedRelease> tuned_releases() { return {{"0.1.0", 30, 30, false}, {"0.2.0", 68, 74, true}}; }

detail::Target tuned_target(detail::Target target, const TunedRelease& release, const std::string& strategy) {
  target.device.name = tuned_device;
  target.strategy = detail::parse_strategy(strategy);
  if (release.needs_full_device) {
    target.device.has_double = true;
    target.device.has_long_atomics = true;
    target.device.quirks = {};
  }
  return target;
}

/// What a tuning holds for one field of one row.
std::size_t tuned_value(const detail::Tuning& tuning, const std::string& kernel, std::size_t size,
                        const std::string& field) {
  using detail::Policy;
  const std::map<std::string, std::size_t Policy::*> fields{{"group_size", &Policy::group_size},
                                                            {"items", &Policy::items},
                                                            {"groups_per_unit", &Policy::groups_per_unit},
                                                            {"window", &Policy::window},
                                                            {"prefetch_per_unit", &Policy::prefetch_per_unit},
                                                            {"steps", &Policy::steps},
                                                            {"unroll", &Policy::unroll},
                                                            {"capacity", &Policy::capacity},
                                                            {"accumulators", &Policy::accumulators}};
  return tuning.policies.at({kernel, size}).*fields.at(field);
}

}  // namespace

TEST_SUITE_BEGIN("stored");

TEST_CASE("a released manifest is read with every field of every entry") {
  for (const std::string release : {"0.1.0", "0.2.0"}) {
    CAPTURE(release);
    CHECK(as_read(release + "/recorded.toml") == stored_text(release + "/recorded.toml"));
    CHECK(as_read(release + "/written.toml") == stored_text(release + "/written-as-read.toml"));
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "each of the 77 released kinds of entry still gives programs") {
  std::set<std::string> kinds;
  for (const std::string name :
       {"0.1.0/recorded.toml", "0.1.0/written-as-read.toml", "0.2.0/recorded.toml", "0.2.0/written-as-read.toml"}) {
    for (const std::string& line : stored_lines(name)) {
      if (line.starts_with("kind = ")) kinds.insert(line);
    }
    for (const ManifestEntry& entry : Manifest::load(stored(name)).entries) {
      const std::string label = entry.label();
      const bool divides = contains(label, "fill_normal") || contains(label, "fill_exponential");
      if (divides && !target.device.has_exact_division && !target.device.has_double) continue;
      CHECK_MESSAGE(!entry.sources(context).empty(), label);
    }
  }
  CHECK(kinds.size() == 77);
}

TEST_CASE_FIXTURE(DeviceFixture,
                  "a released tuning file is found by its name, and read with every value of every row") {
  for (const TunedRelease& release : tuned_releases()) {
    for (const std::string strategy : {"cpu", "gpu-portable", "gpu-single-pass"}) {
      CAPTURE(release.version);
      CAPTURE(strategy);
      const detail::FoundTuning found =
          detail::load_tuning(stored(release.version + "/tuning"), tuned_target(target, release, strategy));
      REQUIRE_MESSAGE(found.file.is_used, found.file.complaint);
      std::string kernel;
      int rows = 0;
      for (std::string line :
           stored_lines(fmt::format("{}/tuning/example-r-device-1-0.{}.toml", release.version, strategy))) {
        if (line.starts_with('[')) kernel = line.substr(1, line.size() - 2);
        if (!line.ends_with('}')) continue;
        CAPTURE(kernel);
        CAPTURE(line);
        std::erase_if(line, [](char letter) { return contains("={,}", {&letter, 1}); });
        std::istringstream words(line);
        std::size_t size = 0;
        std::size_t value = 0;
        words >> size;
        for (std::string field; words >> field >> value;)
          CHECK(tuned_value(*found.tuning, kernel, size, field) == value);
        ++rows;
      }
      CHECK(rows == (strategy == "cpu" ? release.cpu_rows : release.gpu_rows));
    }
  }
}

// One refused value would cost a user the whole file.
TEST_CASE_FIXTURE(DeviceFixture, "a tuning file may have any value that a released sweep could choose") {
  for (const TunedRelease& release : tuned_releases()) {
    for (const std::string& line : stored_lines(release.version + "/tuning/values.txt")) {
      std::istringstream words(line);
      std::string strategy;
      std::string kernel;
      std::string field;
      std::size_t size = 4;
      words >> strategy >> kernel;
      if (release.version != "0.1.0") words >> size;
      words >> field;
      const detail::Target tuned = tuned_target(target, release, strategy);
      for (std::size_t value = 0; words >> value;) {
        const std::string text = fmt::format("version = 1\ndevice = '{}'\nstrategy = '{}'\n[{}]\n{} = {{ {} = {} }}\n",
                                             tuned_device, strategy, kernel, size, field, value);
        CAPTURE(text);
        CHECK(tuned_value(detail::parse_tuning(text, "file", tuned), kernel, size, field) == value);
      }
    }
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "a released generator state goes on with the same draws, on the host and in a fill") {
  const auto draws = frozen::draws();
  Rng restored;
  std::size_t checked = 0;
  for (const std::string& line : stored_lines("0.1.0/generators.txt")) {
    CAPTURE(line);
    std::istringstream words(line);
    std::string name;
    std::string saved;
    words >> name >> std::hex;
    if (name == "state") words >> saved;
    const std::vector<std::uint64_t> numbers(std::istream_iterator<std::uint64_t>(words), {});
    if (name == "state") {
      restored = Rng::restore(saved);
      Rng streamed(1);
      std::istringstream(saved) >> streamed;
      CHECK(streamed == restored);
      const auto [a, b, c, d] = restored.key();
      CHECK_SAME(numbers, {a, b, c, d, restored.chunk_length(), restored.position()});
      continue;
    }
    Rng rng = restored;
    const auto draw = draws.at(name);
    CHECK_SAME(numbers, {draw(rng), draw(rng), draw(rng), draw(rng), rng.position()});
    if (name == "urand64") {
      const Array filled = empty<std::uint64_t>(queue, 4);
      fill(filled, Rng(restored));
      CHECK_SAME(filled, std::vector(numbers.begin(), numbers.end() - 1));
    }
    ++checked;
  }
  CHECK(checked == 5 * draws.size());
}

TEST_CASE("a released cache entry is sound, and gives its name, device, state and binary") {
  const TemporaryFolder folder;
  std::filesystem::copy(stored("0.1.0/cache"), folder.path);
  const DiskCache cache(folder.path);
  CHECK(cache.prune().empty());
  std::set<std::string> found;
  for (const CacheEntry& entry : cache.entries()) {
    CHECK(entry.damage == "");
    const auto program = detail::load_entry(cache, entry.path.stem().string());
    found.insert(fmt::format("{}|{}|{}|{}", entry.name, entry.device, entry.is_warmed, program ? program->binary : ""));
  }
  CHECK(found == std::set<std::string>{"inner|Example(R) Device 1.0|true|a driver's\nbinary\n",
                                       "by_next|Example(R) Device 2.0|false|another\n"});
}

TEST_SUITE_END();

}  // namespace clsplice::test
