#include "algorithms/runs/policy.hpp"
#include "algorithms/runs/runs_support.hpp"
#include "algorithms/scan/scan_support.hpp"

namespace clsplice::test {
namespace {

struct RunsFixture : DeviceFixture {
  std::size_t tile_of(std::size_t value_size) const { return detail::runs_policy(target, 4, value_size).tile_size(); }

  /// More tiles than there are shares, or places in the look-back window.
  std::size_t many(std::size_t value_size) const {
    const detail::Policy policy = detail::runs_policy(target, 4, value_size);
    const std::size_t shares = policy.groups(1 << 30, target.device);
    return policy.tile_size() * (target.strategy == Strategy::gpu_single_pass ? 2 * policy.window + 3 : shares + 3);
  }

  /// Runs of one, short and long ones, a single one, and ones that start on both sides of each tile.
  template <class Check>
  void for_each_shape(std::size_t value_size, Check check) const {
    const std::size_t tile = tile_of(value_size);
    for (const std::size_t n : lengths_around({64, tile, many(value_size)})) {
      CAPTURE(n);
      for (const int mean : {1, 3, 100, static_cast<int>(3 * tile), INT32_MAX}) {
        CAPTURE(mean);
        if (n <= tile + 1 || n == many(value_size) || mean == 100) check(keys_in_runs(n, mean, 1));
      }
    }
    Ints keys(many(value_size));
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<int>((i + 1 - i / tile % 3) / tile);
    check(keys);
  }
};

}  // namespace

TEST_SUITE_BEGIN("runs");

TEST_CASE_FIXTURE(RunsFixture, "find_runs matches the host on both sides of each boundary") {
  for_each_shape(0, [&](const Ints& keys) {
    const auto [firsts, groups, event] = find_runs(offset_view(keys));
    const Ints starts = run_starts(keys);
    CHECK_SAME(groups.starts(), starts);
    CHECK_SAME(firsts, firsts_of_runs(starts, keys));
  });
}

TEST_CASE_FIXTURE(RunsFixture, "reduce_by_key keeps its operands in order") {
  for_each_shape(sizeof(Affine), [&](const Ints& keys) {
    const std::vector<Affine> maps = random_maps(keys.size());
    const auto [firsts, totals, event] =
        reduce_by_key(offset_view(keys), offset_view(maps), "then(a, b)", "{1, 0}",
                      {.preamble = std::string("Affine then(Affine a, Affine b) { return ") + compose_expr + "; }"});
    const Ints starts = run_starts(keys);
    CHECK_SAME(firsts, firsts_of_runs(starts, keys));
    CHECK_SAME(totals, folded_runs(starts, maps, compose));
  });
}

TEST_CASE_FIXTURE(RunsFixture, "a captured reduce_by_key follows its count, with the bits of the plain call") {
  const std::size_t most = many(sizeof(float));
  const Ints host_keys = keys_in_runs(most, static_cast<int>(tile_of(sizeof(float)) / 2), 3);
  const Array keys = offset_view(host_keys);
  const Array values = offset_view(random_values(most, 4, -1.0F, 1.0F));
  const Array count = ints({0});
  const ReduceByKeyCall by_tens{
      .extra_args = {{"values", 10}}, .index_dtype = "long", .is_equal_expr = "a / values == b / values"};
  ReducedByKey counted;
  const Graph graph =
      capture(queue, [&] { counted = reduce_by_key(keys, values.first(count), "a + b", "0", by_tens); });
  for (const std::size_t n : {most, std::size_t{0}, std::size_t{1}, 3 * tile_of(sizeof(float)), most / 2 + 1}) {
    CAPTURE(n);
    count.assign(Ints{static_cast<int>(n)});
    graph();
    const Ints head(host_keys.begin(), host_keys.begin() + static_cast<int>(n));
    CHECK_SAME(counted.keys, firsts_of_runs(run_starts(head, [](int a, int b) { return a / 10 == b / 10; }), head));
    CHECK_SAME(counted.values,
               reduce_by_key(keys.first(n), values.first(n), "a + b", "0", by_tens).values.to_vector<float>());
  }

  const std::vector<float> minus_zeros(most, -0.0F);  // With the neutral, their sum would be +0.
  const ReducedByKey sums = reduce_by_key(keys, to_device(queue, minus_zeros), "a + b", "0", by_tens);
  CHECK_SAME(sums.values, std::vector<float>(sums.keys.resolve().size(), -0.0F));
}

TEST_CASE_FIXTURE(RunsFixture, "find_runs takes a snippet and a count") {
  const Array keys = ints({1, 2, 4, 5, 6, 9, 9, 20});
  const auto [firsts, groups, event] = find_runs(keys.first(ints({7})), "b - a <= gap", {.extra_args = {{"gap", 1}}});
  CHECK_SAME(firsts, Ints{1, 4, 9});
  CHECK_SAME(groups.starts(), Ints{0, 2, 5, 7});
}

TEST_CASE_FIXTURE(RunsFixture, "reduce_by_key hides no name of the preamble") {
  const ReduceByKeyCall call{.preamble = "constant int values[1] = {0};"};
  CHECK_SAME(reduce_by_key(ints({1, 1, 2, 2}), ints({5, 6, 7, 8}), "a + b + values[0]", "0", call).values,
             Ints{11, 15});
}

TEST_CASE_FIXTURE(RunsFixture, "a wrong call for runs is refused with its cause") {
  const Array keys = ints({1, 2, 3});
  CHECK_REFUSED("3 keys and 2 values", reduce_by_key(keys, keys.first(2), "a + b", "0"));
  CHECK_REFUSED("reduce_by_key: neutral is missing", reduce_by_key(keys, keys, "a + b", ""));
  CHECK_REFUSED("find_runs: index_dtype", find_runs(keys, {.index_dtype = "float"}));
  CHECK_REFUSED("starts 128 is too large", find_runs(zeros<int>(queue, 127), {.index_dtype = "char"}));
  CHECK_FAILS(BuildError, "reduce_expr", reduce_by_key(keys, keys, "a + c", "0"));
}

TEST_SUITE_END();

}  // namespace clsplice::test
