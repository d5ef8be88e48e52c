// Look-back under gpu-portable, with tiles that never post what the later ones wait for.
#include "algorithms/scan/scan_support.hpp"
#include "primitives/look_back.hpp"
#include "runtime/context/context_state.hpp"
#include "scoped_variable.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

/// The first tile, one alone, several in a row, and more with only a total than a CPU's window holds.
constexpr const char* stall_pattern = "x..x.txx.tttttttttxtttttttttt.t..xxx.";

struct PortableContext : ScopedVariable, FreshContextFixture {
  explicit PortableContext(const std::string& stalls) : ScopedVariable("CLSPLICE_STALLS", stalls) {
    runtime.set_strategy(Strategy::gpu_portable);
    runtime.set_log([this](std::string_view line) { last_log = line; });
  }

  detail::Target target() const { return detail::ContextState::of(context())->target_for(device()); }
  /// Past two periods of the pattern.
  std::size_t length() const { return 80 * scan_policy(target(), "int", /*is_segmented=*/false).tile_size() + 7; }

  std::string last_log;
};

/// A sum of floats of which every grouping has its own bits. Segments start at the rare large ones.
ScanSpec rounding_sum(const Snippet& input) {
  return {.arguments = "const float* x, float* y, float* seen",
          .dtype = "float",
          .input_expr = input,
          .scan_expr = "across_seg_boundary ? b : a + b",
          .neutral = "0",
          .output_statement = "y[i] = item",
          .is_segment_start_expr = "a > 0.9999f"};
}

}  // namespace

TEST_SUITE_BEGIN("stalls");

TEST_CASE("every algorithm that looks back gets past stalled tiles") {
  const PortableContext stalled(stall_pattern);
  CHECK(stalled.target().stalls.before_total % 16 == 0b1001);
  for (const Exercise& exercise : chosen_exercises({"scan", "partition", "sort", "reduce_by_key", "set operations"})) {
    INFO(exercise.name);
    if (contains(exercise.name, "debug") || contains(exercise.name, "sequential"))
      continue;  // Too slow at that length.
    for (const std::size_t n : {stalled.length() / 40, stalled.length()}) CHECK(exercise.is_right(stalled.queue, n, 1));
  }
}

TEST_CASE("a late tile's total keeps the order of its operands") {
  const PortableContext stalled(stall_pattern);
  const InclusiveScanKernel scan(stalled.context,
                                 {.dtype = dtype_of<Affine>(), .scan_expr = compose_expr, .neutral = "{1, 0}"});
  std::vector<Affine> maps = random_maps(stalled.length());
  const Array composed = empty<Affine>(stalled.queue, maps.size());
  scan(to_device(stalled.queue, maps), composed);
  std::inclusive_scan(maps.begin(), maps.end(), maps.begin(), compose);
  CHECK_SAME(composed, maps);
}

TEST_CASE("floats have the same bits whichever group finds a total, and where none may look back") {
  const PortableContext usual("");
  const std::vector<float> values = random_values<float>(usual.length(), 3, -1, 1);
  const char* const one_pass = falls_back(usual.target()) ? "by look-back" : "by tile totals";
  const auto sums_in = [&](const PortableContext& where, const Snippet& input, bool is_in_place) {
    const Array x = to_device(where.queue, values);
    const Array y = is_in_place ? x : empty<float>(where.queue, values.size());
    GenericScanKernel(where.context, rounding_sum(input))(x, y, empty<float>(where.queue, values.size()));
    return y.to_vector<float>();
  };
  const std::vector<float> expected = sums_in(usual, "x[i]", /*is_in_place=*/false);
  CHECK(contains(usual.last_log, one_pass));
  CHECK(expected[100] == doctest::Approx(std::reduce(values.begin(), values.begin() + 101)));

  CHECK_SAME(sums_in(usual, "x[i]", /*is_in_place=*/true), expected);
  CHECK(contains(usual.last_log, "by tile totals"));
  CHECK_SAME(sums_in(usual, "(seen[i] += 1, x[i])", /*is_in_place=*/false), expected);
  CHECK(contains(usual.last_log, "by tile totals"));

  const PortableContext stalled(stall_pattern);
  CHECK_SAME(sums_in(stalled, "x[i]", /*is_in_place=*/false), expected);
  CHECK(contains(stalled.last_log, one_pass));
}

TEST_CASE("a predicate that writes still runs once for each index") {
  const PortableContext stalled(stall_pattern);
  const std::size_t n = stalled.length() / 10;
  const Array runs = zeros<int>(stalled.queue, n);
  const Selected all = copy_if(to_device(stalled.queue, counting(n)), "++runs[i]", {.extra_args = {{"runs", runs}}});
  CHECK_SAME(all.kept(), counting(n));
  CHECK_SAME(runs, Ints(n, 1));
}

TEST_CASE("so does one that changes a variable of its preamble") {
  const PortableContext stalled(stall_pattern);
  if (!is_on_platform("Portable Computing") || !contains(name_of(stalled.device), "pthread-")) return;  // It has those.
  const std::size_t n = stalled.length() / 10;
  const Selected some = copy_if(to_device(stalled.queue, Ints(n, 7)), "atomic_inc(&taken) < 1000",
                                {.preamble = "volatile global int taken = 0;", .options = "-cl-std=CL2.0"});
  CHECK_SAME(some.kept(), Ints(1000, 7));
}

TEST_CASE("a device with no atomics of 64 bits takes more launches instead") {
  const PortableContext plain("");
  detail::ContextState::of(plain.context())->devices.front().has_long_atomics = false;
  for (const Exercise& exercise : chosen_exercises({"sort", "reduce_by_key", "set operations"})) {
    INFO(exercise.name);
    CHECK(exercise.is_right(plain.queue, 3000, 1));
  }
  CHECK_FALSE(falls_back(plain.target()));
}

TEST_CASE("a pattern of stalls has up to 64 of three characters") {
  CHECK_REFUSED("CLSPLICE_STALLS is 'x-x'", detail::parse_stalls("x-x"));
  CHECK_REFUSED("up to 64", detail::parse_stalls(std::string(65, '.')));
  CHECK(detail::parse_stalls(std::string(63, '.') + 't').before_last == 1ULL << 63U);
}

TEST_SUITE_END();
}  // namespace clsplice::test
