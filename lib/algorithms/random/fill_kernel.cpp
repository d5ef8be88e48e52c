#include "algorithms/random/fill_kernel.hpp"

#include <algorithm>
#include <bit>

#include "algorithms/random/tandem.hpp"
#include "core/text.hpp"
#include "core/types.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

Policy fill_policy(const Target& target, bool has_layers) {
  constexpr std::size_t block_size = 16;
  Policy policy = (has_layers ? normal_fill_table : fill_table).policy(target, block_size);
  // Too few for the chunks of a band, so the CPU's kernel serves.
  if (policy.group_size < 8) policy = fill_table.policy({}, block_size);
  policy = within_local_memory(policy, target.device, block_size, [&](const Policy& tried) {
    return (std::max<std::size_t>(tried.group_size, 8) * (tried.items + 2) + (has_layers ? 1026 : 2)) * block_size;
  });
  policy.items = std::bit_floor(policy.items);  // Like a chunk's length.
  return policy;
}

FillKernel::FillKernel(ContextState& state, const FillForm& form)
    : form_(form),
      kernels_(
          state,
          {.name = "fill_" + lower_case(form.name), .other_types = {{"the array", form.output}}, .tandem = form.part},
          form.devices) {
  kernels_.build_plain(std::bind_front(&FillKernel::make_recipe, this));
}

Recipe FillKernel::make_recipe(const Target& target) const {
  const std::size_t unit_bits = form_.width * form_.draws_per_unit;
  Recipe recipe{.parameters = {{"global CLS_OUTPUT*", "cls_out"},
                               {"long", "cls_out_at"},
                               {"ulong", "cls_key_low"},
                               {"ulong", "cls_key_high"},
                               {"ulong", "cls_log_length"},
                               {"ulong", "cls_first"},
                               {"long", "cls_units"},
                               {"long", "cls_is_odd"},
                               {"long", "cls_lead"},
                               {"ulong", "cls_range"},
                               {"ulong", "cls_threshold"},
                               {"global const ulong*", "cls_table"}}};
  recipe.set_policy(target, fill_policy(target, /*has_layers=*/form_.part == TandemPart::normal));
  recipe.add_kernels(recipe.policy.group_size == 1 ? "random/cpu.cl" : "random/gpu.cl", {"bands"});
  recipe.define("CLS_UNROLL", recipe.policy.unroll);
  recipe.define(fmt::format("CLS_FILLS_{}", form_.name), 1);
  recipe.define("CLS_WIDTH", unit_bits);
  recipe.define("CLS_DRAW", word_type(ceil_div(unit_bits, 8)));
  recipe.define("CLS_OUTPUT", form_.output.name());
  return recipe;
}

void FillKernel::append(CommandList& commands, const FillJob& job) const {
  constexpr std::size_t row_bits = 1024;
  constexpr std::size_t chunks_per_band = 8;
  const Rng& rng = job.rng;
  const cl_ulong unit_bits = form_.width * form_.draws_per_unit;
  const cl_ulong first = rng.position() / unit_bits;
  const cl_ulong units = job.size / form_.draws_per_unit;
  const cl_ulong per_band = row_bits / unit_bits * rng.chunk_length();
  const cl_ulong bands = ceil_div(first % per_band + std::max<cl_ulong>(units, 1), per_band);
  const Rng::Key key = rng.key();
  commands.use(job.table, Access::read);
  const Launcher launch(commands, kernels_.program_for(*commands.queue()), job.size, job.out, job.offset,
                        cl_ulong{key[1]} << 32 | key[0], cl_ulong{key[3]} << 32 | key[2],
                        std::countr_zero(rng.chunk_length()), first, units, rng.position() % unit_bits != 0, job.lead,
                        job.range, tandem::tandem_threshold(job.range, static_cast<std::uint32_t>(form_.width)),
                        job.table);
  const Policy& policy = launch.policy();
  const std::size_t most =
      policy.groups_per_unit != 0 ? policy.groups_per_unit * launch.device().compute_units : SIZE_MAX;
  launch("bands", std::min(ceil_div(bands, ceil_div(policy.group_size, chunks_per_band)), most), bands);
}

}  // namespace clsplice::detail
