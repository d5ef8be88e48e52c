#include "algorithms/top_k/listed_plan.hpp"

namespace clsplice::detail {

ListedPlan::ListedPlan(const Target& target, TopKSizes sizes, const TopKJob& job, const Choose& choose)
    : job_(job), sizes_(sizes), rules_{std::max<std::size_t>(job.longest, 1), -1, 0, 0, 0} {
  using enum TopKMethod;
  const std::size_t top = size_class_of(job.longest);
  std::size_t least = 0;
  const auto add_band = [&](TopKMethod first, std::size_t longest) {
    const auto [method, program] = choose(std::min(longest, job.longest), first);
    const std::size_t served = std::min({longest, job.longest, program->policy.longest});
    bands_.push_back({method, program, least, size_class_of(served)});
    least = bands_.back().largest + 1;
  };
  // The digits have launches for every segment anyway.
  if (choose_top_k_method(target, sizes, job.longest, job.k) != digits) {
    add_band(counting, listed_policy(target, counting, sizes.entry()).longest);
    rules_.last_packed = static_cast<std::int64_t>(bands_.back().largest);
    rules_.pack_bits = target.strategy == Strategy::cpu ? 10 : size_class_of(bands_.back().program->policy.group_size);
    const std::size_t longest_short =
        std::min(top_k_policy(target, short_segments, sizes.entry()).longest, job.longest);
    if (size_class_of(longest_short) >= least &&
        choose_top_k_method(target, sizes, longest_short, job.k, short_segments) == short_segments)
      add_band(short_segments, longest_short);
  }
  if (least <= top) add_band(small_k, job.longest);
  if (const Band last = bands_.back(); last.method == digits) {  // Perhaps only because a shortlist had to shrink.
    bands_ = {{digits, last.program, 0, top}};
    rules_.last_packed = -1;
  }
  rules_.least_piece_class = top;
  if (bands_.back().method >= small_k) allow_pieces(bands_.back());
}

void ListedPlan::allow_pieces(const Band& band) {
  const Policy& policy = band.program->policy;
  // The pieces' lists take at most a quarter of the keys' memory.
  const std::size_t for_lists = band.method == TopKMethod::digits ? 0 : 4 * job_.width * sizes_.entry() / sizes_.key;
  const std::size_t least_piece = std::bit_ceil(std::max(policy.tile_size(), for_lists));
  rules_.least_piece_class = std::max(size_class_of(least_piece) + 1, band.least);
  if (rules_.least_piece_class >= band.largest) return;
  rules_.most_pieces =
      std::min(2 * policy.groups_per_unit * band.program->target.device.compute_units, job_.keys / least_piece);
}

void ListedPlan::launch_kernels(const Band& band, const Launcher& launch) const {
  const DeviceFacts& device = launch.device();
  const bool has_pieces = band.largest > rules_.least_piece_class;
  const std::size_t most_pieces = has_pieces ? rules_.most_pieces : 0;
  if (band.method == TopKMethod::digits) {
    return TopKPlan(band.program->target, sizes_, band.method, job_).launch_digits(launch, job_.segments + most_pieces);
  }
  // Enough to fill the device a few times, since spare groups cost time.
  const std::size_t most_groups = device.has(Quirk::cuts_long_loops)
                                      ? INT32_MAX
                                      : device.compute_units * (device.is_cpu ? 16 : 8192 / launch.policy().group_size);
  if (band.method == TopKMethod::counting) {
    const std::size_t packs = (job_.segments >> (rules_.pack_bits - band.largest)) + band.largest + 1;
    return launch("rank", std::min(packs, most_groups), rules_.last_packed, rules_.pack_bits);
  }
  const Array lists = launch.scratch(dtype_of<cl_uchar>(), most_pieces * job_.width * sizes_.entry());
  launch("find", std::min(job_.segments + most_pieces, most_groups), band.least, band.largest, lists);
  if (most_pieces > 1) launch("merge", std::min(job_.segments, most_pieces / 2), lists);
}

}  // namespace clsplice::detail
