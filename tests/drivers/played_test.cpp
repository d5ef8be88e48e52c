// The library on drivers that are not here, as the impostor plays them.
#include <fmt/format.h>

#include "drivers/impostor.hpp"
#include "runtime/context/context_state.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

struct Wide {
  std::array<int, 24> words;
};
CLSPLICE_STRUCT(Wide, words);

/// A fresh context on the real driver with those traits.
struct Played : Impostor, FreshContextFixture {
  Played(std::initializer_list<std::string_view> traits) : Impostor(traits) {
    runtime.set_log([this](std::string_view line) { log += line; });
  }

  detail::DeviceFacts& facts() const { return detail::ContextState::of(context())->devices.front(); }
  bool has_groups() const { return runtime.strategy() != Strategy::cpu; }

  void check_exercises(std::initializer_list<std::string_view> few, std::size_t length) const {
    for (const Exercise& exercise : chosen_exercises(few)) {
      INFO(exercise.name);
      for (const std::size_t n : {std::size_t{150}, length}) CHECK(exercise.is_right(queue, n, 1));
    }
  }

  std::string log;
};

bool is_asked_for_limits() {
  const cl::Device device = device_of(default_queue());
  return !detail::query_facts(device()).has(detail::Quirk::understates_group_limits);
}

}  // namespace

TEST_SUITE_BEGIN("played");

TEST_CASE("kernels that leave registers for small groups only get smaller policys") {
  if (!is_asked_for_limits()) return;
  const Played driver{trait::few_registers};
  driver.check_exercises({"reduce", "staged scan", "top-k"}, 3000);
  CHECK(contains(driver.log, "trying a smaller policy") == driver.has_groups());
}

TEST_CASE("so do kernels that take more local memory than their source shows") {
  if (!is_asked_for_limits()) return;
  const Played driver{trait::gpu, trait::scarce_local};
  if (detail::environment("CLSPLICE_STRATEGY") == "gpu-single-pass")
    driver.runtime.set_strategy(Strategy::gpu_portable);
  // A group's totals take 24 KiB.
  const ReductionKernel total(driver.context, {.arguments = "const int* x",
                                               .dtype = dtype_of<Wide>(),
                                               .map_expr = "{{x[i]}}",
                                               .reduce_expr = "{{a.words[0] + b.words[0]}}",
                                               .neutral = "{{0}}"});
  CHECK(total(to_device(driver.queue, counting(1000))).value.item<Wide>().words[0] == 499'500);
  CHECK(contains(driver.log, "trying a smaller policy") == driver.has_groups());
  driver.check_exercises({}, 9000);
}

TEST_CASE("no kernel needs a null buffer") {
  const Played driver{trait::refuses_null};
  const ElementwiseKernel add(driver.context, {.arguments = "int* x, const int* none", .operation = "x[i] += 1"});
  const Array x = zeros<int>(driver.queue, 3);
  add(x, empty<int>(driver.queue, 0));
  CHECK_SAME(x, Ints(3, 1));
  driver.check_exercises({"scan", "sort", "top-k", "lists"}, 3000);
}

TEST_CASE("a grid that is too large for the driver goes in pieces") {
  const Played driver{trait::small_grids};
  // Its kernels are built for whole grids, or its groups are larger than that.
  if (driver.facts().max_grid == SIZE_MAX || !driver.facts().is_cpu) return;
  driver.facts().max_grid = largest_small_grid;
  driver.check_exercises({"map", "reduce", "scan", "sort", "fill"}, 20'000);
  if (!driver.has_groups()) return;
  driver.facts().has_long_addresses = false;
  CHECK_REFUSED("counts work-items in 32 bits", arange(driver.queue, "int", 1 << 20));
}

TEST_CASE("normal and exponential floats keep their bits with neither doubles nor exact division") {
  const Played driver{trait::no_fp64};
  const std::size_t count = is_long_run() ? 1 << 24 : 1 << 18;
  const Array drawn = empty<float>(driver.queue, count);
  std::vector<float> expected(count);
  Rng on_device(7);
  Rng on_host(7);
  fill_exponential(drawn, on_device);
  std::ranges::generate(expected, [&] { return on_host.exponentialf(); });
  CHECK_SAME(drawn, expected);
  fill_normal(drawn, on_device);
  for (std::size_t i = 0; i < count; i += 2) std::ranges::copy(on_host.normalf2(), &expected[i]);
  CHECK_SAME(drawn, expected);
  CHECK_REFUSED("double", fill_normal(empty<double>(driver.queue, 2), on_device));
}

TEST_CASE("an expression that would need doubles is refused") {
  const Played driver{trait::no_fp64};
  CHECK_REFUSED("computes in double", evaluate(cast<float>(zeros<int>(driver.queue, 1) * 0.5F)));
}

TEST_CASE("exact sums need no doubles, not even those of doubles") {
  const Played driver{trait::no_fp64};
  CHECK_SAME(sum(to_device(driver.queue, std::vector{1e30F, 0x1p-149F, -1e30F}), {.exact = true}).value,
             std::vector{0x1p-149F});
  CHECK_SAME(sum(to_device(driver.queue, std::vector{1e300, 0.1, -1e300}), {.exact = true}).value, std::vector{0.1});
}

TEST_CASE("an event may outlive its queue") {
  const Played driver{trait::frees_queues};
  const Array x = zeros<int>(driver.queue, 3);
  cl::UserEvent gate(driver.context);
  const std::vector<cl::Event> user_events{gate};
  cl::Event orphan;
  cl::CommandQueue users(driver.context, driver.device);
  users.enqueueMarkerWithWaitList(&user_events, &orphan);
  const Array later = cumsum(x, {.wait_for = {orphan}}).value;
  gate.setStatus(CL_COMPLETE);
  users = cl::CommandQueue();
  CHECK_SAME(later, Ints(3, 0));
  CHECK(sum(x, {.wait_for = {orphan}}).value.item<int>() == 0);
}

TEST_CASE("a driver's limits on arguments give refusals that name them") {
  const Played driver{trait::unknown};
  if (driver.facts().has(detail::Quirk::understates_argument_limits)) return;
  const auto make = [&](std::size_t count, std::string_view type) {
    std::string arguments = "int* x";
    for (std::size_t k = 0; k < count; ++k) arguments += fmt::format(", {} a{}", type, k);
    return ElementwiseKernel(driver.context, {.arguments = arguments, .operation = "x[i] = 1"});
  };
  const detail::DeviceFacts& facts = driver.facts();
  CHECK_REFUSED(fmt::format("allows {}", facts.max_parameter_bytes), make(facts.max_parameter_bytes / 128, "long16"));
  if (16 * facts.max_constant_arrays + 256 < facts.max_parameter_bytes)
    CHECK_REFUSED("arrays in constant memory", make(facts.max_constant_arrays + 1, "constant int*"));
}

TEST_SUITE_END();

// These need POCL_DEVICES="pthread pthread".
TEST_SUITE_BEGIN("played-pair");

TEST_CASE("a device that the library cannot use is passed over, or refused with the cause") {
  const std::vector<cl::Device> both = find_devices("Portable Computing");
  REQUIRE(both.size() == 2);
  for (const auto& [unfit, cause] : {std::pair{trait::first_is_old, "OpenCL C 1.1, not 1.2"},
                                     std::pair{trait::first_is_embedded, "embedded profile"}}) {
    const Impostor driver{unfit};
    const std::string expected = cause;
    CHECK(find_device("Portable Computing")() == both[1]());
    CHECK_REFUSED(expected, find_device("no such device"));
    CHECK_REFUSED(expected, ElementwiseKernel(cl::Context(both[0]), {.operation = ";"}));
  }
}

TEST_CASE("the binary that is stored is that of the device, whichever slot it has") {
  const std::vector<cl::Device> both = find_devices("Portable Computing");
  REQUIRE(both.size() == 2);
  for (const std::string_view slots : {std::string_view(), trait::binary_slots}) {
    for (const cl::Device& device : both) {
      const Impostor driver{slots};
      const TemporaryFolder folder;
      const auto disk_hits_of_a_start = [&] {
        const cl::Context context(both);
        const Runtime runtime(context);
        runtime.set_disk_cache(DiskCache(folder.path));
        const Array x = zeros<int>(cl::CommandQueue(context, device), 2);
        ElementwiseKernel(context, {.arguments = "int* x", .operation = "x[i] = 7", .devices = {device}})(x);
        CHECK_SAME(x, Ints{7, 7});
        return runtime.statistics().disk_hits;
      };
      CHECK(disk_hits_of_a_start() == 0);
      CHECK(disk_hits_of_a_start() == 1);
    }
  }
}

TEST_SUITE_END();
}  // namespace clsplice::test
