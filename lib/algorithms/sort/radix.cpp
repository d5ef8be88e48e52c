#include "algorithms/sort/radix.hpp"

#include "algorithms/sort/policy.hpp"
#include "algorithms/sort/radix_cpu.hpp"
#include "core/check.hpp"
#include "primitives/look_back.hpp"

namespace clsplice::detail {
namespace {

void launch_by_shares(const Launcher& launch, std::size_t passes, const RadixForm& form) {
  const std::size_t shares = launch.groups();
  const Array table = launch.scratch(form.count_type, (shares + 1) * bins_of(launch.policy()));
  for (std::size_t pass = 0; pass < passes; ++pass) {
    launch("count", shares, table, pass);
    launch("scan", bins_of(launch.policy()), table, shares);
    launch("move", shares, table, pass);
  }
}

/// `sort/onesweep.cl` has the layout of `control`. `prepare` has only the keys, since NVIDIA's driver takes 0.4
/// microseconds for each buffer of a launch, and the device is idle until the first launches have come.
void launch_onesweep(const Launcher& prepare, const Launcher& launch, std::size_t passes, const RadixForm& form) {
  const Policy& policy = launch.policy();
  const std::size_t tiles = launch.tiles();
  const std::size_t portion_tiles = std::max<std::size_t>(policy.longest / policy.tile_size(), 1);
  const std::size_t portions = ceil_div(tiles, portion_tiles);
  const std::size_t states_at = 1 + portions * passes * (bins_of(policy) + 1);
  const std::size_t tiles_ahead = policy.tiles_ahead(form.key.dtype().size() + form.payload_size, launch.device());
  const Array control = launch.scratch(dtype_of<cl_ulong>(), states_at + tiles * bins_of(policy) / 2);
  prepare("reset", ceil_div(states_at, policy.group_size), control, states_at);
  prepare("count", launch.groups(), control, states_at);
  if (falls_back(launch.program().target)) prepare("plan", passes, control);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t portion = 0; portion < portions; ++portion) {
      const std::size_t first = portion * portion_tiles;
      const std::size_t end = std::min(first + portion_tiles, tiles);
      launch("sweep", launch.groups_for(end - first), control, states_at, pass, portion, first, end, tiles_ahead);
    }
  }
}

bool goes_by_shares(const Target& target, const Policy& policy) {
  return !looks_back(target, /*may_read_twice=*/true) ||
         (bins_of(policy) == policy.group_size && target.device.has(Quirk::miscompiles_small_sweeps));
}

void add_gpu_kernels(Recipe& recipe, const Target& target, const RadixForm& form) {
  recipe.define("CLS_GATHERS", is_gathered(form.payload_size));
  if (goes_by_shares(target, recipe.policy)) {
    recipe.add_kernels("sort/three_pass.cl", {"count", "scan", "move"});
  } else {
    add_look_back(recipe, target);
    recipe.add_kernels("sort/onesweep.cl", {"count", "sweep"});
    if (falls_back(target)) recipe.add_kernels("sort/onesweep.cl", {"plan"});
  }
  const Policy few = few_keys_policy(target, form.key.dtype().size());
  recipe.define("CLS_FEW", few.longest);
  recipe.define("CLS_FEW_GROUP_SIZE", few.group_size);
  recipe.define("CLS_PLACED", few.items);
  recipe.add_kernels("sort/few.cl", {"few"}, few);
}

}  // namespace

Policy radix_policy(const Target& target, std::size_t key_size, std::size_t payload_size, std::size_t count_size,
                    std::size_t most_digit_bits) {
  require_copyable_payload(target.device, payload_size);
  Policy policy = (payload_size == 0 ? sort_table : sort_pairs_table).policy(target, std::max(key_size, payload_size));
  policy.longest = target.device.is_cpu ? 4096 : (1 << 30) - 1;  // So that tests cross portions.
  if (most_digit_bits != 0) policy.digit_bits = std::min(policy.digit_bits, most_digit_bits);
  if (target.strategy == Strategy::cpu) {
    // A GPU sets aside each bin's private write buffer for every thread that it could run.
    if (!target.device.is_cpu) policy.digit_bits = std::min<std::size_t>(policy.digit_bits, 7);
    return policy;
  }
  // A work-item looks after each.
  const auto bins = [](const Policy& tried) { return std::min(bins_of(tried), std::bit_floor(tried.group_size)); };
  const std::size_t widest = std::max(key_size, is_gathered(payload_size) ? sizeof(cl_ushort) : payload_size);
  policy = within_local_memory(policy, target.device, widest, [&](const Policy& tried) {
    const std::size_t smallest_sub_group =
        target.sub_group_size == 0 ? 16 : std::min<std::size_t>(target.sub_group_size, 16);
    const std::size_t counters = ceil_div(tried.group_size, smallest_sub_group) * bins(tried) * sizeof(cl_uint);
    return std::max(tried.tile_size() * widest, counters) + (bins(tried) + tried.group_size) * count_size +
           (falls_back(target) ? bins(tried) * sizeof(cl_uint) : 0);
  });
  if (policy.group_size == 1)
    refuse("{} cannot run a sort's GPU kernels, which need two work-items in a group", target.device.name);
  policy.digit_bits = static_cast<std::size_t>(std::countr_zero(bins(policy)));
  return policy;
}

Policy few_keys_policy(const Target& target, std::size_t key_size) {
  Policy policy = sort_few_table.policy(target, key_size);
  policy.items = std::min(policy.items, policy.group_size);
  const std::size_t others = policy.group_size * sizeof(cl_uint) + local_bytes_for_driver;
  while (policy.longest > 1 && policy.longest * key_size + others > target.device.local_memory) policy.longest /= 2;
  return policy;
}

Recipe radix_recipe(const Target& target, const Policy& policy, const RadixForm& form) {
  Recipe recipe{.templates = {"base/key.cl"},  // First, since the parameters have its types.
                .parameters = {{"global const cls_key*", "cls_key_input"},
                               {"long", "cls_key_offset"},
                               {"global cls_key*", "cls_key_output"},
                               {"global cls_key*", "cls_key_spare"},
                               {"global const cls_payload*", "cls_payload_input"},
                               {"long", "cls_payload_offset"},
                               {"global cls_payload*", "cls_payload_output"},
                               {"global cls_payload*", "cls_payload_spare"},
                               {"ulong", "cls_flip"},
                               {"long", "cls_key_bits"},
                               {"long", "cls_keeps_keys"}}};
  recipe.set_policy(target, policy);
  define_digits(recipe);
  form.key.add_to(recipe, form.payload_size);
  recipe.define("CLS_COUNT", form.count_type.name());
  return recipe;
}

Radix::Radix(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices, RadixForm form)
    : form_(std::move(form)), kernels_(state, {.name = name}, devices) {
  kernels_.build([this](const Target& target) {
    const Policy policy = radix_policy(target, form_.key.dtype().size(), form_.payload_size, form_.count_type.size(),
                                       form_.most_digit_bits);
    Recipe recipe = radix_recipe(target, policy, form_);
    if (form_.sequential) {
      recipe.add_kernels("sort/sequential.cl", {"sequential"}, Policy());
    } else if (target.strategy == Strategy::cpu) {
      add_bucket_kernels(recipe);
    } else {
      add_gpu_kernels(recipe, target, form_);
    }
    return recipe;
  });
}

void Radix::append(CommandList& commands, const RadixJob& job) const {
  const FittedProgram& kernels = kernels_.program_for(*commands.queue(), job.extent.dispatch());
  const std::size_t size = job.extent.capacity();
  const bool is_cpu = kernels.target.strategy == Strategy::cpu;
  const std::size_t passes = std::max<std::size_t>(ceil_div(job.key_bits, kernels.policy.digit_bits), 1);
  const bool are_few = !is_cpu && !form_.sequential && size <= kernels.policy_of("few").longest;
  const auto spare = [&](std::size_t element_size) {
    const bool is_needed = element_size > 0 && ((passes > 1 && !are_few) || is_cpu);
    return is_needed ? commands.scratch(dtype_of<cl_uchar>(), size * element_size) : Array();
  };
  commands.use(job.keys, Access::read);
  commands.use(job.payloads, Access::read);
  const auto launcher = [&](const Array& sorted_keys, const Array& spare_keys, const Array& payloads,
                            const Array& sorted_payloads, const Array& spare_payloads) {
    return Launcher(commands, kernels, job.extent, WithOffset{job.may_overwrite_keys ? Array() : job.keys}, sorted_keys,
                    job.may_overwrite_keys ? job.keys : spare_keys, WithOffset{payloads}, sorted_payloads,
                    spare_payloads, form_.key.flip(job.descending), job.key_bits, static_cast<bool>(job.sorted_keys));
  };
  const Launcher launch = launcher(job.sorted_keys ? job.sorted_keys : commands.scratch(form_.key.dtype(), size),
                                   spare(job.may_overwrite_keys ? 0 : form_.key.dtype().size()), job.payloads,
                                   job.sorted_payloads, job.idle_memory ? job.idle_memory : spare(form_.payload_size));
  if (are_few) return launch("few", ceil_div(size, kernels.policy_of("few").items));
  if (form_.sequential) return launch("sequential", 1);
  if (is_cpu) return launch_buckets(launch, passes, form_);
  if (goes_by_shares(kernels.target, kernels.policy)) return launch_by_shares(launch, passes, form_);
  launch_onesweep(launcher({}, {}, {}, {}, {}), launch, passes, form_);
}

}  // namespace clsplice::detail
