#include <fmt/format.h>

#include "cache_support.hpp"
#include "primitives/map.hpp"
#include "tuning/file.hpp"
#include "tuning/knobs.hpp"
#include "tuning/trial.hpp"

namespace clsplice::test {
namespace {

detail::TunedRow row_of(std::string_view name, std::size_t size) {
  return {&*std::ranges::find(detail::all_algorithms().tunables, name,
                              [](const auto& kernel) { return kernel.table->name; }),
          size};
}

const detail::Target some_card{
    {.name = "Card \"9\"", .quirks = {detail::Quirk::takes_ptx}, .max_group_size = 1024, .local_memory = 49152},
    Strategy::gpu_single_pass};
constexpr std::string_view card_heading = "version = 1\ndevice = 'Card \"9\"'\nstrategy = 'gpu-single-pass'\n";

detail::Tuning parse_rows(std::string_view rows) {
  return detail::parse_tuning(fmt::format("{}{}", card_heading, rows), "card.toml", some_card);
}

struct TunedProcess : Process {
  explicit TunedProcess(const CacheFixture& files) : Process(files.cache) {
    runtime.set_strategy(Strategy::gpu_portable);
    runtime.set_tuning_dir(files.folder.path / "tuning");
    runtime.set_log([this](std::string_view line) { log += line; });
  }

  void write_tuning(std::string_view text) const {
    const std::filesystem::path path = runtime.tuning_file().path;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
    runtime.set_tuning_dir(path.parent_path());
  }
  std::string heading() const {
    return fmt::format("version = 1\ndevice = '{}'\nstrategy = 'gpu-portable'\n", name_of(device));
  }
  int count() const { return sum(to_device(queue, Ints(5000, 1))).value.item<int>(); }

  std::string log;
};

}  // namespace

TEST_SUITE_BEGIN("tuning");

TEST_CASE("a tuning file of version 1 sets the rows that it has, and the device's limits still hold") {
  detail::Target target = some_card;
  target.tuning = std::make_shared<const detail::Tuning>(parse_rows(R"(
[map]
4 = { group_size = 512, items = 2 }
[reduce]
8 = { groups_per_unit = 3 }
[scan]
4 = { group_size = 128, items = 9, window = 32, prefetch_per_unit = 0 }
16 = { group_size = 1024, items = 63 })"));
  CHECK(map_policy(target).tile_size() == 1024);
  CHECK(map_policy(target, 8) == map_policy(some_card, 8));
  CHECK(reduce_policy(target, "long", 8).groups_per_unit == 3);
  CHECK(reduce_policy(target, "long", 8).items == reduce_policy(some_card, "long", 8).items);
  CHECK(scan_policy(target, "float", false) == detail::Policy{.group_size = 128, .items = 9, .window = 32});
  CHECK(scan_policy(target, "float", true) == scan_policy(some_card, "float", true));
  CHECK(scan_policy(target, "float8", false).tile_size() * 32 < some_card.device.local_memory);
}

TEST_CASE("every policy reads back as it was saved") {
  const TemporaryFolder folder;
  detail::Tuning tuning;
  for (const detail::TunedRow& row : detail::tuned_rows()) {
    const detail::Knobs knobs = row.kernel->knobs(some_card);
    if (!knobs.empty()) tuning.policies[row.key()] = neighbours_of(policy_in_use(some_card, row), knobs).back();
  }
  CHECK(tuning.policies.size() == 75);
  const std::filesystem::path path = detail::load_tuning(folder.path, some_card).file.path;
  CHECK(path.filename() == "card-9.gpu-single-pass.toml");
  save_tuning(path, tuning, some_card);
  CHECK(detail::parse_tuning(contents_of(path), "", some_card).policies == tuning.policies);
}

TEST_CASE("a damaged or foreign tuning file is refused with its cause") {
  CHECK_REFUSED("card.toml:5: items must be one of 1, 3, 5", parse_rows("[scan]\n4 = { items = 8 }"));
  CHECK_REFUSED("group_size must be one of 32, 64", parse_rows("map.4.group_size = -64"));
  CHECK_REFUSED("items must be one of", parse_rows("map.4.items = 4.0"));
  CHECK_REFUSED("'digit_bits' is not in a policy such as { group_size", parse_rows("sort.4.digit_bits = 9"));
  CHECK_REFUSED("sort has no policy for elements of '16' bytes", parse_rows("sort.16.items = 3"));
  CHECK_REFUSED(
      "top_k_short has no policy",
      detail::parse_tuning(fmt::format("version = 1\ndevice = ''\nstrategy = 'cpu'\ntop_k_short.8 = {{}}"), "", {}));
  CHECK_REFUSED("'scna' is none of: map, reduce", parse_rows("[scna]"));
  CHECK_REFUSED("card.toml:4: expected a table", parse_rows("scan = 4"));
  CHECK_REFUSED("card.toml:4: ", parse_rows("scan.4 = { items ="));
  CHECK_REFUSED("at most 16384 bytes", parse_rows(std::string(20'000, '\n')));
  CHECK_REFUSED("it has no version", detail::parse_tuning("", "", some_card));
  CHECK_REFUSED("it has version 2, and this release reads 1", detail::parse_tuning("version = 2", "", some_card));
  CHECK_REFUSED("it is for the device 'Other'", detail::parse_tuning("version = 1\ndevice = 'Other'", "", some_card));
  CHECK_REFUSED("it is for the strategy 'gpu-single-pass', not 'cpu'",
                detail::parse_tuning(card_heading, "", {some_card.device, Strategy::cpu}));
}

TEST_CASE_FIXTURE(CacheFixture, "kernels and warming use the tuning, and the cache tells tunings apart") {
  const Manifest manifest = load("[[kernel]]\nkind = 'sum'\nx_dtype = 'int'\n");
  const TunedProcess first(*this);
  warm(first.context, manifest);
  first.write_tuning(first.heading() + "reduce.4 = { group_size = 32, items = 2 }");
  CHECK_FALSE(manifest.entries.front().is_warm(first.context));
  CHECK(contains(manifest.entries.front().sources(first.context).front().text, "#define CLS_GROUP_SIZE 32\n"));
  warm(first.context, manifest);

  const TunedProcess second(*this);
  CHECK(second.count() == 5000);
  CHECK(second.runtime.tuning_file().is_used);
  second.write_tuning(second.heading() + "reduce.4 = { group_size = 33 }");
  CHECK(second.count() == 5000);
  CHECK_FALSE(second.runtime.tuning_file().is_used);
  CHECK(contains(second.log,
                 "a tuning file is ignored: " + second.runtime.tuning_file().path.string() + ":4: group_size must"));
  CHECK(second.runtime.statistics().disk_hits == 2);
  CHECK(second.runtime.statistics().source_builds == 0);
}

TEST_CASE_FIXTURE(CacheFixture, "tune keeps the file's other rows, and what it saves is then in use") {
  const TunedProcess process(*this);
  process.write_tuning(process.heading() + "scan.8.items = 3\nmap.4 = { group_size = 1024, items = 32 }");
  double progress = 0;
  std::size_t finished = 0;
  const std::vector<TunedKernel> tuned =
      tune(process.queue, {.budget = std::chrono::seconds(3),
                           .kernels = {"map"},
                           .element_sizes = {4},
                           .bytes = 1 << 16,
                           .on_progress = [&](const TunedKernel& kernel, double now) {
                             CHECK(std::exchange(progress, now) <= now);
                             finished += kernel.is_finished ? 1 : 0;
                           }});
  REQUIRE(tuned.size() == 1);
  CHECK(tuned.front().rejected.empty());
  const std::string saved = contents_of(process.runtime.tuning_file().path);
  const bool has_moved = tuned.front().after_ms < tuned.front().before_ms || !contains(saved, "scan.8.items = 3");
  CHECK(contains(saved, "8 = { group_size") == has_moved);
  if (finished == 0) return;  // A busy machine may spend the budget on the samples.
  CHECK(progress == 1);
  CHECK(contains(saved, "[map]\n4 = " + tuned.front().shape) == has_moved);
  const detail::Target target = detail::ContextState::of(process.context())->target_for(process.device());
  CHECK(to_string(map_policy(target), row_of("map", 4).kernel->knobs(target)) == tuned.front().shape);
}

TEST_CASE_FIXTURE(CacheFixture, "tune refuses wrong settings, and a file that it would destroy") {
  const TunedProcess process(*this);
  CHECK_REFUSED("'scna' is none of: map", tune(process.queue, {.kernels = {"scna"}}));
  CHECK_REFUSED("1, 2, 4, 8, 16 bytes, not 3", tune(process.queue, {.element_sizes = {3}}));
  CHECK_REFUSED("no policies of their own", tune(process.queue, {.kernels = {"sort"}, .element_sizes = {16}}));
  CHECK_REFUSED("the budget must be above 0", tune(process.queue, {.budget = {}}));
  CHECK_REFUSED("may have from 65536 to", tune(process.queue, {.bytes = 100}));
  process.write_tuning("version = 2");
  CHECK_REFUSED("mend or move away this file first", tune(process.queue));
  CHECK(contents_of(process.runtime.tuning_file().path) == "version = 2");
  process.runtime.set_tuning_dir(process.runtime.tuning_file().path);
  CHECK_FAILS(Error, "cannot write", tune(process.queue));
  process.runtime.set_tuning_dir({});
  CHECK_REFUSED("tuning is off", tune(process.queue));
}

TEST_CASE_FIXTURE(FreshContextFixture, "a trial notices a policy that loses elements") {
  runtime.set_strategy(Strategy::gpu_portable);
  const std::shared_ptr<detail::ContextState> state = detail::ContextState::of(context());
  const detail::Target target = state->target_for(device());
  const detail::Samples samples(*state, detail::inspect_queue(queue()), 1 << 18);
  const detail::Trial sound(samples, target, row_of("reduce", 4), {.group_size = 32, .items = 1, .groups_per_unit = 1});
  const detail::Trial lossy(samples, target, row_of("reduce", 4), {.group_size = 33, .items = 1, .groups_per_unit = 1});
  CHECK(sound.check().empty());
  CHECK(lossy.check() == "a wrong result for 33 elements");
  CHECK(samples.are_same(sound.results().front(), sound.results().front()));
  CHECK_FALSE(samples.are_same(sound.results().front(), lossy.results().front()));
}

// The stress tests try every row under every strategy, with random policies.
TEST_CASE_FIXTURE(FreshContextFixture, "each kernel's workload agrees with its host loop") {
  const std::shared_ptr<detail::ContextState> state = detail::ContextState::of(context());
  const detail::Target target = state->target_for(device());
  const detail::Samples samples(*state, detail::inspect_queue(queue()), 1 << 18);
  for (const detail::Tunable& kernel : detail::all_algorithms().tunables) {
    const detail::TunedRow row{&kernel, std::max(kernel.table->least_size, sizeof(int))};
    if (kernel.knobs(target).empty()) continue;
    CHECK_MESSAGE(detail::Trial(samples, target, row, policy_in_use(target, row)).check().empty(),
                  std::string(row.name()));
  }
}

TEST_SUITE_END();
}  // namespace clsplice::test
