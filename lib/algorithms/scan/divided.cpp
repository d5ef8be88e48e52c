// Scan by segments, or along an axis.
#include "algorithms/scan/scan.hpp"
#include "primitives/index_type.hpp"
#include "primitives/vector_loads.hpp"

namespace clsplice::detail {
namespace {

void require_divisible(const UserCode& code, const ScanSnippets& snippets) {
  if (snippets.is_segmented)
    refuse("{}: a scan with an is_segment_start_expr cannot have segments or an axis", code.name);
  if (snippets.uses_last_item) refuse("{}: a scan that uses last_item cannot have segments or an axis", code.name);
}

}  // namespace

const FittedProgram& Scan::divided_program(const Target& wanted, Way way, bool is_staged) const {
  const int variant = static_cast<int>(Variant::divided) + (way == Way::lines ? 2 : 0) + (is_staged ? 1 : 0);
  return kernels_.program(wanted, variant, Dispatch::counted, [&](const Target& target) {
    Recipe recipe{.hooks = place_names().in_segments(snippets_.hooks), .length_name = "N"};
    recipe.define("CLS_FETCH_BEFORE(type, at)", "CLS_ZERO(type)");
    if (is_staged) recipe.parameters = {{"global cls_value*", "cls_staged"}, {"long", "cls_stride"}};
    streams_.add_to(recipe);
    add_divided_scan(recipe, target, {way, streamed_size(code()), &code().dtype, mode_ == Mode::sequential}, is_staged);
    return recipe;
  });
}

void Scan::build_divided_variants() const {
  require_divisible(code(), snippets_);
  const SegmentPlan plan(kernels_.state(), {});
  for (const Target& target : kernels_.targets()) {
    for (const Way way : {Way::walk, Way::lines}) {
      if (standing_hazard_.allows_direct()) divided_program(target, way, /*is_staged=*/false);
      if (!standing_hazard_.allows_direct() || may_overlap()) divided_program(target, way, /*is_staged=*/true);
    }
  }
}

/// Staging needs a length, so if no array is sure to cut the segments, the first does.
Division Scan::checked_division(const Binding& binding, const ScanCall& call) const {
  require_divisible(code(), snippets_);
  if (call.axis && call.size) refuse("{}: a call with a size cannot have an axis", code().name);
  Effects all = snippets_.reading;
  all |= snippets_.output;
  for (const ScanSnippets::Fetch& fetch : snippets_.fetches)
    all.arrays[fetch.parameter].surely_at_i |= fetch.offset == 0;
  Indices indices = indices_in_reach(binding, all);
  if (call.axis || call.size || indices.count == no_length) {
    indices = checked_indices(binding, call);
  } else {
    for (const ScanSnippets::Fetch& fetch : snippets_.fetches)
      indices.count = std::min(indices.count, binding.array(fetch.parameter)->size + 1);
    require_indexable(code(), indices.count);
  }
  return {code().name, binding, call.segments, call.axis, indices};
}

void Scan::append_divided(CommandList& commands, const ScanCall& call, const Binding& binding) const {
  const Division division = checked_division(binding, call);
  const Hazard hazard = hazard_of(binding);
  const bool is_staged = !hazard.allows_direct();
  const FittedProgram& program = divided_program(kernels_.target_for(*commands.queue()), division.way(), is_staged);
  binding.declare_arrays(commands);
  KernelArguments staged;
  if (is_staged) {
    staged = {buffer_argument(commands.scratch(code().dtype, division.indices().count + 1)),
              KernelArgument::of(cl_ulong{division.stride()})};
  }
  commands.log("{}: up to {} segments, {}{}", code().name, division.count(),
               log_words(is_staged ? ScanPath::staged : ScanPath::direct), hazard.reason);
  division.scan(commands, program, code().dtype, staged, is_staged, mode_ == Mode::sequential);
}

}  // namespace clsplice::detail
