#include "algorithms/top_k/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {

std::string_view to_string(TopKMethod method) {
  constexpr std::array names{"counting", "a short pool", "a small pool", "a large pool", "digits"};
  return names.at(static_cast<std::size_t>(method));
}

TopKMethod choose_top_k_method(const Target& target, TopKSizes sizes, std::size_t longest, std::size_t k,
                               TopKMethod first) {
  using enum TopKMethod;
  for (const TopKMethod method : {counting, short_pool, small_pool, large_pool}) {
    const Policy shape = top_k_policy(target, method, sizes.entry());
    if (method < first || shape.longest == 0 || longest > shape.longest) continue;
    if (method == counting || k <= shape.room / 2 || longest <= shape.room) return method;
  }
  return digits;
}

void add_top_k_method(Recipe& recipe, const Target& target, TopKSizes sizes, TopKMethod method, std::size_t longest) {
  Policy shape = top_k_policy(target, method, sizes.entry());
  const bool merges = shape.groups_per_unit != 0 && longest > shape.tile_size();
  const bool is_cpu = target.strategy == Strategy::cpu;
  if (!is_cpu)
    shape.items = std::min(shape.items, ceil_div(std::max({longest, shape.room, std::size_t{1}}), shape.group_size));
  define_policy(recipe, shape);
  recipe.define("CLS_ROOM", shape.room);
  recipe.define("CLS_ENTRY_SIZE", sizes.entry());
  recipe.add_templates({"common/top_k.cl"});
  if (method == TopKMethod::counting) {
    recipe.add_templates({"gpu/top_k_counting.cl"});
    recipe.add_stages({"rank"}, shape.group_size);
  } else if (method == TopKMethod::digits) {
    recipe.define("CLS_DIGIT_BITS", shape.digit_bits);
    recipe.define("CLS_TALLY_SIZE", sizes.tally(target.device));
    recipe.add_templates({"common/top_k_network.cl", "common/top_k_digits.cl"});
    recipe.add_stages({"narrow", "sift", "cross", "settle"}, shape.group_size);
  } else {
    recipe.define("CLS_MERGES", merges ? 1 : 0);
    recipe.add_templates({"common/top_k_network.cl", "common/top_k_shares.cl", is_cpu ? "cpu/top_k.cl" : "gpu/top_k.cl",
                          "common/top_k_stages.cl"});
    recipe.add_stages({"find"}, shape.group_size);
    if (merges) recipe.add_stages({"merge"}, shape.group_size);
  }
}

TopKPlan::TopKPlan(const Target& target, TopKSizes sizes, TopKMethod method, const TopKJob& job)
    : job_(job),
      sizes_(sizes),
      tally_size_(sizes.tally(target.device)),
      method_(method),
      shape_(top_k_policy(target, method_, sizes.entry())) {
  const std::size_t to_fill_device = shape_.groups_per_unit * target.device.compute_units / job.segments;
  if (method_ == TopKMethod::digits) {
    if (job.longest > UINT32_MAX && tally_size_ < sizeof(cl_ulong)) {
      refuse("{} has no 64-bit atomics, which so large a k needs for a segment of {} keys", target.device.name,
             job.longest);
    }
    levels_ = {divide(std::max(to_fill_device, job.longest / INT32_MAX + 1))};  // A group counts in 32 bits.
    return;
  }
  // The lists of the first level take at most a quarter of the keys' memory.
  const std::size_t affordable =
      job.width == 0 ? 1 : job.keys / job.segments / job.width / (4 * sizes.entry() / sizes.key);
  levels_ = {divide(std::min(to_fill_device, affordable))};
  while (levels_.back().shares > 1) {
    const auto [shares, span] = levels_.back();
    const std::size_t lists_per_tile = std::max<std::size_t>(shape_.tile_size() / job.k, 2);
    const std::size_t merged =
        shares <= 4 * lists_per_tile ? shares : 2 * lists_per_tile;  // A launch costs a few tiles.
    levels_.push_back({ceil_div(shares, merged), span * merged});
  }
}

TopKPlan::Division TopKPlan::divide(std::size_t shares) const {
  const std::size_t longest = std::max<std::size_t>(job_.longest, 1);
  const std::size_t span = round_up(ceil_div(longest, std::max<std::size_t>(shares, 1)), shape_.tile_size());
  return {ceil_div(longest, span), span};
}

std::size_t TopKPlan::list_bytes(Division level) const {
  return level.shares == 1 ? 0 : job_.segments * level.shares * job_.width * sizes_.entry();
}

std::size_t TopKPlan::scratch_bytes() const {
  constexpr std::size_t search_without_bins = 48;  // Of a cls_search.
  if (method_ == TopKMethod::digits) return job_.segments * (search_without_bins + (tally_size_ << shape_.digit_bits));
  std::size_t bytes = 0;
  for (const Division& level : levels_) bytes += list_bytes(level);
  return bytes;
}

void TopKPlan::launch(Submission& submission, const FittedProgram& program, const RawArguments& parameters) const {
  if (method_ == TopKMethod::digits) return launch_digits(submission, program, parameters);
  if (method_ != TopKMethod::counting) return launch_pools(submission, program, parameters);
  const std::size_t slots = std::max<std::size_t>(job_.longest, 1);
  submission.launch(program["rank"], ceil_div(job_.segments, shape_.group_size / slots), cl_ulong{slots}, parameters);
}

void TopKPlan::launch_pools(Submission& submission, const FittedProgram& program,
                            const RawArguments& parameters) const {
  std::vector<RawArguments> levels;
  levels.reserve(levels_.size());
  for (const Division& level : levels_) {
    levels.push_back({RawArgument::of(cl_ulong{level.shares}), RawArgument::of(cl_ulong{level.span}),
                      RawArgument::of(submission.scratch(dtype_of<cl_uchar>(), list_bytes(level)))});
  }
  submission.launch(program["find"], job_.segments * levels_[0].shares, levels[0], parameters);
  for (std::size_t level = 1; level < levels.size(); ++level) {
    submission.launch(program["merge"], job_.segments * levels_[level].shares, levels[level], levels[level - 1],
                      parameters);
  }
}

void TopKPlan::launch_digits(Submission& submission, const FittedProgram& program,
                             const RawArguments& parameters) const {
  constexpr cl_long no_digit = -1;
  cl_mem searches = submission.scratch(dtype_of<cl_uchar>(), scratch_bytes());
  const cl_ulong shares = levels_[0].shares;
  const cl_ulong span = levels_[0].span;
  const std::size_t used_place_bits =
      round_up(static_cast<std::size_t>(std::bit_width(job_.longest - 1)), shape_.digit_bits);
  const cl_ulong last_place = UINT64_MAX >> (64 - used_place_bits);
  submission.launch(program["narrow"], job_.segments, searches, no_digit, last_place, parameters);
  for (cl_ulong shift = 8 * (sizes_.key + sizes_.place); shift > 0;) {
    shift = (shift == 8 * sizes_.place ? used_place_bits : shift) - shape_.digit_bits;
    submission.launch(program["sift"], job_.segments * shares, searches, shift, shares, span, parameters);
    submission.launch(program["narrow"], job_.segments, searches, shift, last_place, parameters);
  }
  submission.launch(program["sift"], job_.segments * shares, searches, no_digit, shares, span, parameters);

  const cl_ulong rooms = ceil_div(job_.k, shape_.room);
  const auto settle = [&](cl_ulong run, bool is_last) {
    submission.launch(program["settle"], job_.segments * rooms, rooms, run, cl_ulong{is_last}, parameters);
  };
  settle(1, !job_.sorts || rooms == 1);
  for (cl_ulong run = shape_.room; job_.sorts && run < job_.k; run *= 2) {
    for (cl_ulong distance = run; distance >= shape_.room; distance /= 2) {
      const cl_ulong padded_rooms = round_up(job_.k, 2 * distance) / shape_.room;
      submission.launch(program["cross"], job_.segments * padded_rooms, padded_rooms, run, distance, parameters);
    }
    settle(run, 2 * run >= job_.k);
  }
}

}  // namespace clsplice::detail
