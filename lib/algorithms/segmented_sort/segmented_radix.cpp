#include "algorithms/segmented_sort/segmented_radix.hpp"

#include "algorithms/segmented_sort/policy.hpp"
#include "algorithms/sort/policy.hpp"

namespace clsplice::detail {
namespace {

/// Of a key and its place, as `sort/pack_entries.cl` joins them.
std::size_t pack_entry_size(std::size_t key_size, bool has_places) {
  return std::max(sizeof(cl_uint), has_places ? 2 * key_size : key_size);
}

bool is_on_cpu_strategy(const FittedProgram& program) { return program.target.strategy == Strategy::cpu; }

/// How a job's segments are shared between the two methods, as far as the host can tell.
struct SortDivision {
  SortDivision(const FittedProgram& packs, std::size_t keys, const SegmentsView& segments) {
    const Policy& policy = packs.policy;
    const std::size_t most_groups = policy.groups_per_unit * packs.target.device.compute_units;
    if (segments.capacity == 0 || (segments.is_uniform() && segments.size == 0)) return;
    longest = segments.is_uniform() ? std::min(segments.size, keys) : keys;
    count = segments.is_uniform() ? std::min(segments.capacity, ceil_div(keys, longest)) : segments.capacity;
    pack_bits = size_class_of(policy.tile_size());
    // One worker of a CPU takes any segment that will not keep the others waiting.
    const std::size_t fair_share = is_on_cpu_strategy(packs) ? std::bit_floor(keys / most_groups) : 0;
    last_short = std::min(std::max(pack_bits, size_class_of(fair_share)), size_class_of(longest));
    has_long = size_class_of(longest) > last_short;
    is_listed = has_long || !segments.is_uniform();

    const std::size_t in_pack = std::size_t{1} << (pack_bits - std::min(pack_bits, last_short));
    const std::size_t most_packs =
        is_listed ? std::min(count, policy.tiles(2 * keys) + pack_bits + 1) : ceil_div(count, in_pack);
    groups = std::min(most_packs, most_groups);
    if (!is_on_cpu_strategy(packs)) return;
    groups = std::clamp<std::size_t>(keys >> (last_short + 1), 1, groups);
    workers_room = groups << (last_short + 1);
  }

  std::size_t longest = 1;
  std::size_t count = 0;
  std::size_t pack_bits = 0;
  std::size_t last_short = 0;  ///< A size class.
  bool has_long = false;
  bool is_listed = false;        ///< Otherwise there are `count` of the `longest` size.
  std::size_t groups = 0;        ///< For the packs.
  std::size_t workers_room = 0;  ///< What those need in the spares.
};

/// `pieces` is null if no segment can be long.
UnitRules unit_rules(const SortDivision& division, const FittedProgram* pieces) {
  UnitRules rules{division.longest, static_cast<std::int64_t>(division.last_short), division.pack_bits,
                  division.last_short, 0};
  if (pieces == nullptr) return rules;
  // Pieces differ in size, so each group that the device holds gets several. A cut one stands for several tiles.
  const std::size_t several = is_on_cpu_strategy(*pieces) ? 8 : 2;
  rules.most_pieces = several * pieces->policy.groups_per_unit * pieces->target.device.compute_units;
  rules.least_piece_class = std::max(division.last_short, size_class_of(several * pieces->policy.tile_size()));
  return rules;
}

void launch_pieces(const Launcher& launch, const UnitRules& rules, std::size_t segments, std::size_t key_bits,
                   const DType& count_type) {
  const std::size_t bins = std::size_t{1} << launch.policy().digit_bits;
  // A piece has over half the keys of the longest short segment, and one that is a whole segment has more than that.
  const std::size_t by_keys = 2 * launch.size() >> rules.last_packed;
  const std::size_t by_cuts = std::min(segments, launch.size() >> rules.last_packed) + rules.most_pieces;
  const std::size_t rows = std::min(by_keys, by_cuts);
  const std::size_t groups = std::min(rows, rules.most_pieces);
  const Array table = launch.scratch(count_type, (rows + 1) * bins);
  for (std::size_t pass = 0; pass < std::max<std::size_t>(ceil_div(key_bits, launch.policy().digit_bits), 1); ++pass) {
    launch("count_pieces", groups, table, pass);
    launch("scan_pieces", is_on_cpu_strategy(launch.program()) ? 1 : bins, table);
    launch("move_pieces", groups, table, pass);
  }
}

}  // namespace

Policy pack_policy(const Target& target, std::size_t entry_size) {
  Policy policy = sort_packs_table.scaled_policy(target, entry_size);
  if (target.strategy == Strategy::cpu) return policy;
  const auto fits = [&] {
    return (policy.tile_size() + policy.group_size) * entry_size + local_bytes_for_driver <= target.device.local_memory;
  };
  policy.items = std::max<std::size_t>(policy.items, 2);
  while (!fits() && policy.group_size > 2) (policy.items > 4 ? policy.items : policy.group_size) /= 2;
  policy.items = std::min(policy.items, policy.group_size);
  return policy;
}

SegmentedRadix::SegmentedRadix(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices,
                               RadixForm form)
    : form_(std::move(form)), packs_(state, {.name = name}, devices), pieces_(state, {.name = name}, devices) {}

Policy SegmentedRadix::passes_policy(const Target& target) const {
  return radix_policy(target, form_.key.dtype().size(), form_.payload_size, form_.count_type.size(),
                      form_.most_digit_bits);
}

Recipe SegmentedRadix::make_recipe(const Target& target, const Policy& policy) const {
  Recipe recipe = radix_recipe(target, policy, form_);
  recipe.parameters.insert(recipe.parameters.end(), {{"global const ulong*", "cls_size_classes"},
                                                     {"global const ulong*", "cls_listed"},
                                                     {"long", "cls_last_short"},
                                                     {"long", "cls_counts_within"}});
  return recipe;
}

const FittedProgram& SegmentedRadix::packs_program(const Target& wanted, bool has_key_bits) const {
  const bool has_places = wanted.strategy == Strategy::cpu || has_key_bits || form_.payload_size != 0 ||
                          form_.key.dtype().size() < sizeof(cl_uint);
  return packs_.program(wanted, has_places, Dispatch::counted, [&](const Target& target) {
    const std::size_t entry_size = pack_entry_size(form_.key.dtype().size(), has_places);
    Policy policy = pack_policy(target, entry_size);
    policy.digit_bits = passes_policy(target).digit_bits;
    Recipe recipe = make_recipe(target, policy);
    recipe.define("CLS_PACK_BITS", size_class_of(policy.tile_size()));
    if (target.strategy == Strategy::cpu) {
      recipe.templates.emplace_back("sort/pack_cpu.cl");
    } else {
      recipe.define("CLS_STEPS", size_class_of(policy.items));
      recipe.define("CLS_ENTRY_SIZE", entry_size);
      recipe.define("CLS_HAS_PLACES", has_places);
      recipe.templates.emplace_back("sort/pack_gpu.cl");
    }
    recipe.add_kernels("sort/packs.cl", {"packs", "gaps"});
    return recipe;
  });
}

const FittedProgram& SegmentedRadix::pieces_program(const Target& wanted) const {
  return pieces_.program(wanted, 0, Dispatch::counted, [&](const Target& target) {
    Recipe recipe = make_recipe(target, passes_policy(target));
    recipe.define("CLS_FEW_CUTS", target.device.is_cpu ? 1 : 3);  // So that tests reach the scan.
    recipe.define("CLS_PREFETCHES", recipe.policy.prefetch_per_unit > 0);
    recipe.define("CLS_GATHERS", is_gathered(form_.payload_size));
    recipe.add_kernels(target.strategy == Strategy::cpu ? "sort/pieces_cpu.cl" : "sort/pieces_gpu.cl",
                       {"count_pieces", "scan_pieces", "move_pieces"});
    return recipe;
  });
}

std::shared_ptr<const SizeClasses> SegmentedRadix::size_classes(const Target& target) const {
  return packs_.state().shared<SizeClasses>(target.device.id, SizeClassesSpec{form_.count_type});
}

void SegmentedRadix::build_other_variants() const {
  for (const Target& target : packs_.targets()) {
    packs_program(target, /*has_key_bits=*/false);
    packs_program(target, /*has_key_bits=*/!form_.key.is_float());
    size_classes(target);
  }
  for (const Target& target : pieces_.targets()) pieces_program(target);
}

void SegmentedRadix::append(CommandList& commands, const RadixJob& job, const Segments& segments,
                            bool counts_within) const {
  const Target& target = packs_.target_for(*commands.queue());
  const FittedProgram& packs = packs_program(target, job.key_bits < form_.key.bits());
  const std::size_t size = job.extent.capacity();
  const SegmentsView& view = SegmentsView::of(segments);
  const SortDivision division(packs, size, view);
  const FittedProgram* pieces = division.has_long ? &pieces_program(pieces_.target_for(*commands.queue())) : nullptr;
  const UnitRules rules = unit_rules(division, pieces);
  const ClassedSegments classed =
      division.is_listed ? size_classes(target)->append(commands, job.extent, segments, rules) : ClassedSegments();

  commands.use(job.keys, Access::read);
  commands.use(job.payloads, Access::read);
  const std::size_t room = std::max(division.workers_room, division.has_long ? size : 0);
  const auto spare = [&](std::size_t element_size) {
    return room * element_size > 0 ? commands.scratch(dtype_of<cl_uchar>(), room * element_size) : Array();
  };
  const Array spare_keys = spare(form_.key.dtype().size());
  const Array spare_payloads = spare(form_.payload_size);
  const Extent extent = as_counted(commands, job.extent);
  const auto launcher = [&](const FittedProgram& program, const Array& sorted_keys) {
    return Launcher(commands, program, extent, WithOffset{job.keys}, sorted_keys, spare_keys, WithOffset{job.payloads},
                    job.sorted_payloads, spare_payloads, form_.key.flip(job.descending), job.key_bits,
                    static_cast<bool>(job.sorted_keys), classed.classes, classed.list, division.last_short,
                    counts_within);
  };

  const Launcher launch = launcher(packs, job.sorted_keys);
  const std::size_t uniform_size = division.is_listed ? 0 : division.longest;
  if (!view.is_uniform() || division.count * division.longest < size)
    launch("gaps", launch.groups(), uniform_size, division.count);
  if (division.count > 0) launch("packs", division.groups, uniform_size, division.count);
  if (pieces == nullptr) return;
  const Array sorted_keys = job.sorted_keys ? job.sorted_keys : commands.scratch(form_.key.dtype(), size);
  launch_pieces(launcher(*pieces, sorted_keys), rules, division.count, job.key_bits, form_.count_type);
}

}  // namespace clsplice::detail
