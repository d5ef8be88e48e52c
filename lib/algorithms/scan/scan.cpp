#include "algorithms/scan/scan.hpp"

#include <algorithm>

#include "algorithms/scan/hazards.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/map.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

void require_small_fetches(const UserCode& code, const ScanSnippets& snippets, const Target& target) {
  std::size_t bytes = 0;
  for (const ScanSnippets::Fetch& fetch : snippets.fetches) bytes += code.parameters[fetch.parameter].dtype.size();
  // A CPU keeps those of a whole group on one stack.
  const std::size_t sharers =
      target.device.is_cpu ? scan_policy(target, code.dtype, snippets.is_segmented).group_size : 1;
  require_small(code.name, "the fetches of an index", bytes, largest_held / sharers);
}

}  // namespace

Scan::Scan(ContextState& state, const ScanSpec& spec, Mode mode)
    : spec_(spec),
      kernels_(state, scan_text(spec), spec.devices),
      snippets_(kernels_.code(), spec),
      streams_(kernels_.code(), snippets_.reading),
      mode_(mode),
      standing_hazard_(mode == Mode::sequential ? "it is the debug scan" : hazard_in_spec(kernels_.code(), snippets_)) {
  require_small(code().name, "a scan's values", code().dtype.size(), largest_scanned);
  for (const Target& target : kernels_.targets()) {
    require_small_fetches(code(), snippets_, target);
    program(target, standing_hazard_.empty() ? direct_variant(/*arrays_are_disjoint=*/true) : Variant::staged);
  }
  if (code().survey.has_computed_include) {  // A later build would read the headers again.
    build_other_variants();
    build_across_ranks();
  }
}

bool Scan::may_overlap() const { return std::ranges::count_if(kernels_.code().parameters, &Parameter::is_array) > 1; }

void Scan::build_across_ranks() const {
  for (const Target& target : kernels_.targets()) {
    if (standing_hazard_.empty()) program(target, Variant::direct_across);
    if (!standing_hazard_.empty() || may_overlap()) program(target, Variant::staged_across);
  }
}

void Scan::build_other_variants() const {
  // Only arrays that overlap each other call for another.
  if (!standing_hazard_.empty() || !may_overlap()) return;
  for (const Target& target : kernels_.targets()) {
    program(target, Variant::direct);
    program(target, Variant::staged);
  }
}

Scan::Variant Scan::direct_variant(bool arrays_are_disjoint) const {
  const bool output_loads = std::ranges::any_of(snippets_.output.arrays, &ArrayUse::seems_to_load);
  return output_loads && arrays_are_disjoint ? Variant::direct_disjoint : Variant::direct;
}

bool Scan::needs_last_item(Variant variant) const { return snippets_.uses_last_item && variant < Variant::staged; }

const ScanMethod& Scan::method(const Target& target, Variant variant) const {
  if (mode_ == Mode::sequential) return sequential_scan;
  if (target.strategy == Strategy::cpu) return shares_scan;
  return target.strategy == Strategy::gpu_single_pass && !needs_last_item(variant) ? look_back_scan : tile_totals_scan;
}

const FittedProgram& Scan::program(const Target& wanted, Variant variant) const {
  return kernels_.program(wanted, variant, [&](const Target& target) {
    Recipe recipe{.hooks = snippets_.hooks,
                  .templates = {"common/partial.cl", "common/scan.cl"},
                  .length_name = "N",
                  .arrays_are_disjoint = variant == Variant::direct_disjoint};
    const Policy shape = scan_policy(target, kernels_.code().dtype, snippets_.is_segmented);
    if (const DType& dtype = kernels_.code().dtype; snippets_.is_segmented)
      require_copyable(target.device, "a segmented scan of so narrow a type", 2 * dtype.size(), dtype.alignment());
    define_policy(recipe, shape);
    recipe.define("CLS_SEGMENTED", snippets_.is_segmented ? 1 : 0);
    recipe.define("CLS_FLAG", word_type(kernels_.code().dtype.alignment()));
    recipe.define("CLS_STAGED", is_staged(variant) ? 1 : 0);
    recipe.define("CLS_LAST_ITEM", needs_last_item(variant) ? 1 : 0);
    recipe.define("CLS_ACROSS", is_across(variant) ? 1 : 0);
    recipe.define("CLS_ROUNDS", may_round(kernels_.code().dtype) ? 1 : 0);
    recipe.define("CLS_IS_INTEGER", is_integer_scalar(kernels_.code().dtype) ? 1 : 0);
    streams_.add_to(recipe);
    method(target, variant).add_to(recipe, target, shape);
    if (is_staged(variant)) {
      recipe.scratch = {{"global cls_value*", "cls_staged"}, {"global uchar*", "cls_staged_starts"}};
      if (mode_ == Mode::parallel) add_map_stage(recipe, target, map_policy(target));
    }
    recipe.define("CLS_FETCH_BEFORE(type, at)",
                  is_across(variant) ? "*(global const type*)(cls_halo + at)" : "CLS_ZERO(type)");
    if (is_across(variant)) {
      recipe.scratch.insert(recipe.scratch.end(), {{"global const uchar*", "cls_halo"},
                                                   {"global const uchar*", "cls_rank_totals"},
                                                   {"long", "cls_part"},
                                                   {"long", "cls_parts"}});
      recipe.define("CLS_USES_LAST_ITEM", snippets_.uses_last_item ? 1 : 0);
      recipe.add_templates({"common/scan_across.cl"});
      recipe.add_stages({"accumulate"}, 1);
      method(target, variant).add_total_to(recipe, shape);
    }
    return recipe;
  });
}

std::size_t Scan::checked_size(const Binding& binding, const ScanCall& call) const {
  const std::size_t size = call.size ? std::size_t{*call.size} : binding.default_length("size");
  require_indexable(kernels_.code(), size);
  binding.require_room(snippets_.reading, {.count = size});
  binding.require_room(snippets_.output, {.count = size});
  for (const ScanSnippets::Fetch& fetch : snippets_.fetches) {
    binding.require_room(fetch.parameter, {.count = fetch.offset == 0 || size == 0 ? size : size - 1});
  }
  return size;
}

std::string Scan::hazard_of(const Binding& binding) const {
  return standing_hazard_.empty() ? hazard_in_call(kernels_.code(), snippets_, binding) : standing_hazard_;
}

ScanLaunch Scan::launch_of(Submission& submission, const Target& target, Variant variant, const Binding& binding,
                           std::size_t size, const RawArguments& scratch) const {
  const DType& dtype = kernels_.code().dtype;
  const FittedProgram& kernels = program(target, variant);
  return {.submission = submission,
          .program = kernels,
          .device = target.device,
          .shape = scan_policy(kernels.target, dtype, snippets_.is_segmented),
          .dtype = dtype,
          .is_segmented = snippets_.is_segmented,
          .needs_last_item = needs_last_item(variant),
          .size = size,
          .stream_bytes = streams_.bytes_per_index(binding, size),
          .arguments = binding.values(),
          .staging = scratch};
}

void Scan::run(const ScanLaunch& launch, const Target& target, Variant variant, cl_mem totals) const {
  const ScanMethod& way = method(target, variant);
  totals != nullptr&& way.launch_after_total != nullptr ? way.launch_after_total(launch, totals) : way.launch(launch);
  if (!is_staged(variant) || mode_ == Mode::sequential) return;
  launch_map_stage(launch.submission, launch.program, map_policy(launch.program.target), {.count = launch.size},
                   launch.arguments, launch.staging);
}

cl::Event Scan::enqueue(const ScanCall& call, std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  const std::size_t size = checked_size(binding, call);
  const QueuePtr queue = binding.queue(call.queue);
  const Target& target = kernels_.target_for(*queue);

  Submission submission(kernels_.state(), queue, call);
  binding.declare_arrays(submission);
  if (size == 0) return submission.finish();

  const std::string hazard = hazard_of(binding);
  const Variant variant = hazard.empty() ? direct_variant(binding.arrays_are_disjoint()) : Variant::staged;
  program(target, variant);  // So that a build is logged first.
  kernels_.state().settings.log("{}: {} elements by {}, {}{}", code.name, size, method(target, variant).name,
                                hazard.empty() ? "direct" : "staged because ", hazard);

  RawArguments staging;
  if (variant == Variant::staged) {
    staging = {RawArgument::of(submission.scratch(code.dtype, size + 1)),
               RawArgument::of(submission.scratch(dtype_of<cl_uchar>(), snippets_.is_segmented ? size : 0))};
  }
  run(launch_of(submission, target, variant, binding, size, staging), target, variant);
  return submission.finish();
}

}  // namespace clsplice::detail
