#include "algorithms/sort/radix_cpu.hpp"

#include "algorithms/sort/policy.hpp"

namespace clsplice::detail {
namespace {

constexpr std::size_t keys_in_cell = 128;

std::size_t most_cells(const Policy& policy) { return std::min<std::size_t>(8 * bins_of(policy), 16384); }
std::size_t most_in_one_bucket(const Policy& policy) { return 4 * policy.items; }

}  // namespace

void add_bucket_kernels(Recipe& recipe) {
  recipe.define("CLS_MOST_IN_ONE_BUCKET", most_in_one_bucket(recipe.policy));
  recipe.define("CLS_MOST_CELLS", most_cells(recipe.policy));
  recipe.define("CLS_KEYS_IN_CELL", keys_in_cell);
  recipe.add_kernels("sort/cpu.cl", {"plan", "count", "move", "buckets"});
}

void launch_buckets(const Launcher& launch, std::size_t passes, const RadixForm& form) {
  if (launch.size() <= most_in_one_bucket(launch.policy()))
    return launch("buckets", 1, Array(), Array(), /*has_plan=*/false);
  const std::size_t workers = launch.policy().groups(launch.size() / 2, launch.device());
  const std::size_t cells =
      std::clamp<std::size_t>(std::bit_floor(launch.size() / keys_in_cell), 2, most_cells(launch.policy()));
  // The sizes of cls_plan and cls_tally.
  const Array plan = launch.scratch(dtype_of<cl_uchar>(), 24 + cells * sizeof(cl_ushort));
  const Array tallies =
      launch.scratch(dtype_of<cl_uchar>(), workers * (16 + bins_of(launch.policy()) * form.count_type.size()));
  launch("plan", workers, plan, tallies, cells);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    launch("count", workers, plan, tallies, pass);
    launch("move", workers, plan, tallies, pass);
  }
  launch("buckets", workers, plan, tallies, /*has_plan=*/true);
}

}  // namespace clsplice::detail
