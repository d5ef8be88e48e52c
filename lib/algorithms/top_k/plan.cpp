#include "algorithms/top_k/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/check.hpp"
#include "primitives/blocks.hpp"

namespace clsplice::detail {

std::string_view to_string(TopKMethod method) {
  constexpr std::array names{"counting", "a shortlist for short segments", "a shortlist for a small k",
                             "a shortlist for a large k", "digits"};
  return names.at(static_cast<std::size_t>(method));
}

TopKMethod choose_top_k_method(const Target& target, TopKSizes sizes, std::size_t longest, std::size_t k,
                               TopKMethod first) {
  using enum TopKMethod;
  for (const TopKMethod method : {counting, short_segments, small_k, large_k}) {
    const Policy policy = top_k_policy(target, method, sizes.entry());
    if (method < first || policy.longest == 0 || longest > policy.longest) continue;
    if (method == counting || k <= policy.capacity / 2 || longest <= policy.capacity) return method;
  }
  return digits;
}

void add_top_k_method(Recipe& recipe, const Target& target, TopKSizes sizes, TopKMethod method, TopKLayout layout,
                      std::size_t longest) {
  const bool is_listed = layout == TopKLayout::listed;
  Policy policy = (is_listed ? listed_policy : top_k_policy)(target, method, sizes.entry());
  const bool merges = policy.groups_per_unit != 0 && longest > policy.tile_size();
  const bool is_cpu = target.strategy == Strategy::cpu;
  if (!is_cpu)
    policy.items =
        std::min(policy.items, ceil_div(std::max({longest, policy.capacity, std::size_t{1}}), policy.group_size));
  recipe.set_policy(target, policy);
  recipe.define("CLS_CAPACITY", policy.capacity);
  recipe.define("CLS_ENTRY_SIZE", sizes.entry());
  if (is_listed) recipe.templates.emplace_back("top_k/listed.cl");
  if (method == TopKMethod::counting) {
    recipe.define("CLS_MOST_TO_COUNT", policy.longest);
    recipe.add_kernels(is_listed ? "top_k/packs.cl" : "top_k/counting.cl", {"rank"});
  } else if (method == TopKMethod::digits) {
    define_digits(recipe);
    recipe.define("CLS_TALLY_SIZE", sizes.tally(target.device));
    recipe.add_kernels("top_k/digits.cl", {"narrow", "sift", "cross", "settle"});
  } else {
    recipe.define("CLS_MERGES", merges);
    recipe.templates.emplace_back(is_cpu ? "top_k/cpu.cl" : "top_k/gpu.cl");
    const std::string_view kernels = is_listed ? "top_k/pieces.cl" : "top_k/shortlist.cl";
    recipe.add_kernels(kernels, {"find"});
    if (merges) recipe.add_kernels(kernels, {"merge"});
  }
}

TopKPlan::TopKPlan(const Target& target, TopKSizes sizes, TopKMethod method, const TopKJob& job)
    : job_(job),
      sizes_(sizes),
      tally_size_(sizes.tally(target.device)),
      method_(method),
      policy_(top_k_policy(target, method_, sizes.entry())) {
  const std::size_t to_fill_device = policy_.groups_per_unit * target.device.compute_units / job.segments;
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
    const std::size_t lists_per_tile = std::max<std::size_t>(policy_.tile_size() / job.k, 2);
    const std::size_t merged =
        shares <= 4 * lists_per_tile ? shares : 2 * lists_per_tile;  // A launch costs a few tiles.
    levels_.push_back({ceil_div(shares, merged), span * merged});
  }
}

TopKPlan::Division TopKPlan::divide(std::size_t shares) const {
  const std::size_t longest = std::max<std::size_t>(job_.longest, 1);
  const std::size_t span = round_up(ceil_div(longest, std::max<std::size_t>(shares, 1)), policy_.tile_size());
  return {ceil_div(longest, span), span};
}

void TopKPlan::launch_kernels(const Launcher& launch) const {
  if (method_ == TopKMethod::digits) return launch_digits(launch, job_.segments * levels_[0].shares);
  if (method_ != TopKMethod::counting) return launch_shortlists(launch);
  const std::size_t slots = std::max<std::size_t>(job_.longest, 1);
  launch("rank", ceil_div(job_.segments, policy_.group_size / slots), slots);
}

void TopKPlan::launch_shortlists(const Launcher& launch) const {
  Array lower_lists;
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    const auto [shares, span] = levels_[level];
    const std::size_t groups = job_.segments * shares;
    const Array lists =
        shares > 1 ? launch.scratch(dtype_of<cl_uchar>(), groups * job_.width * sizes_.entry()) : Array();
    if (level == 0) launch("find", groups, shares, span, lists);
    if (level > 0)
      launch("merge", groups, shares, span, lists, levels_[level - 1].shares, levels_[level - 1].span, lower_lists,
             levels_[0].shares, levels_[0].span);
    lower_lists = lists;
  }
}

void TopKPlan::launch_digits(const Launcher& launch, std::size_t groups) const {
  constexpr cl_long no_digit = -1;
  constexpr std::size_t search_without_bins = 48;  // Of a cls_search.
  const Array searches =
      launch.scratch(dtype_of<cl_uchar>(), job_.segments * (search_without_bins + (tally_size_ << policy_.digit_bits)));
  const auto [shares, span] = levels_[0];
  const std::size_t used_place_bits =
      round_up(static_cast<std::size_t>(std::bit_width((job_.longest - 1) | 1)), policy_.digit_bits);
  const cl_ulong last_place = UINT64_MAX >> (64 - used_place_bits);
  launch("narrow", job_.segments, searches, no_digit, last_place);
  for (std::size_t shift = 8 * (sizes_.key + sizes_.place); shift > 0;) {
    shift = (shift == 8 * sizes_.place ? used_place_bits : shift) - policy_.digit_bits;
    launch("sift", groups, searches, shift, shares, span);
    launch("narrow", job_.segments, searches, shift, last_place);
  }
  launch("sift", groups, searches, no_digit, shares, span);

  const std::size_t pieces = ceil_div(job_.k, policy_.capacity);
  launch("settle", job_.segments * pieces, pieces, 1, /*is_last=*/!job_.sorts || pieces == 1);
  for (std::size_t run = policy_.capacity; job_.sorts && run < job_.k; run *= 2) {
    for (std::size_t distance = run; distance >= policy_.capacity; distance /= 2) {
      const std::size_t padded_pieces = round_up(job_.k, 2 * distance) / policy_.capacity;
      launch("cross", job_.segments * padded_pieces, padded_pieces, run, distance);
    }
    launch("settle", job_.segments * pieces, pieces, run, /*is_last=*/2 * run >= job_.k);
  }
}

}  // namespace clsplice::detail
