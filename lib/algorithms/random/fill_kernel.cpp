#include "algorithms/random/fill_kernel.hpp"

#include <algorithm>
#include <bit>

#include "algorithms/random/tandem.hpp"
#include "core/text.hpp"
#include "core/types.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

FillKernel::FillKernel(ContextState& state, const FillForm& form)
    : form_(form),
      kernels_(
          state,
          {.name = "fill_" + lower_case(form.name), .other_types = {{"the array", form.output}}, .tandem = form.part},
          form.devices),
      program_(kernels_.program(kernels_.targets().front(), 0,
                                [&](const Target& target) { return make_recipe(policy_on(target)); })),
      shape_(policy_on(program_.target)) {}

Policy FillKernel::policy_on(const Target& target) const {
  return fill_policy(target, /*has_layers=*/form_.part == TandemPart::normal);
}

Recipe FillKernel::make_recipe(const Policy& shape) const {
  const std::size_t unit_bits = form_.width * form_.draws_per_unit;
  Recipe recipe{.templates = {"random/fill.cl", shape.group_size == 1 ? "cpu/fill.cl" : "gpu/fill.cl"},
                .stages = {{"bands", shape.group_size}},
                .scratch = {{"global CLS_OUTPUT*", "cls_out"},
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
  define_policy(recipe, shape);
  recipe.define(fmt::format("CLS_FILLS_{}", form_.name), 1);
  recipe.define("CLS_WIDTH", unit_bits);
  recipe.define("CLS_DRAW", word_type(ceil_div(unit_bits, 8)));
  recipe.define("CLS_OUTPUT", form_.output.name());
  return recipe;
}

void FillKernel::launch(Submission& submission, const FillJob& job) const {
  constexpr std::size_t row_bits = 1024;
  constexpr std::size_t chunks_per_band = 8;
  const Rng& rng = job.rng;
  const cl_ulong unit_bits = form_.width * form_.draws_per_unit;
  const cl_ulong first = rng.position() / unit_bits;
  const cl_ulong units = job.size / form_.draws_per_unit;
  const cl_ulong per_band = row_bits / unit_bits * rng.chunk_length();
  const cl_ulong bands = ceil_div(first % per_band + std::max<cl_ulong>(units, 1), per_band);
  std::size_t groups = ceil_div(bands, ceil_div(shape_.group_size, chunks_per_band));
  if (shape_.groups_per_unit != 0)
    groups = std::min(groups, shape_.groups_per_unit * program_.target.device.compute_units);

  const Rng::Key key = rng.key();
  submission.launch(program_["bands"], groups, bands, cl_ulong{job.size}, job.buffer, cl_ulong{job.offset},
                    cl_ulong{key[1]} << 32 | key[0], cl_ulong{key[3]} << 32 | key[2],
                    static_cast<cl_ulong>(std::countr_zero(rng.chunk_length())), first, units,
                    cl_ulong{rng.position() % unit_bits != 0}, cl_ulong{job.lead}, job.range,
                    tandem::tandem_threshold(job.range, static_cast<std::uint32_t>(form_.width)),
                    buffer_argument(job.table));
}

}  // namespace clsplice::detail
