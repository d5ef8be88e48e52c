#include "algorithms/scan/scan.hpp"

#include <algorithm>

#include "algorithms/index_type.hpp"
#include "algorithms/map_stage.hpp"
#include "algorithms/scan/hazards.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {

Scan::Scan(ContextState& state, const ScanSpec& spec, Mode mode)
    : kernels_(state, scan_text(spec), spec.devices),
      snippets_(kernels_.code(), spec),
      streams_(kernels_.code(), snippets_.reading),
      mode_(mode),
      standing_hazard_(mode == Mode::sequential ? "it is the debug scan" : hazard_in_spec(kernels_.code(), snippets_)) {
  for (const Target& target : kernels_.targets()) {
    program(target, standing_hazard_.empty() ? direct_variant(/*arrays_are_disjoint=*/true) : Variant::staged);
  }
}

void Scan::build_other_variants() const {
  // Only arrays that overlap each other call for another.
  if (!standing_hazard_.empty() || std::ranges::count_if(kernels_.code().parameters, &Parameter::is_array) < 2) return;
  for (const Target& target : kernels_.targets()) {
    program(target, Variant::direct);
    program(target, Variant::staged);
  }
}

Scan::Variant Scan::direct_variant(bool arrays_are_disjoint) const {
  const bool output_loads = std::ranges::any_of(snippets_.output.arrays, &ArrayUse::seems_to_load);
  return output_loads && arrays_are_disjoint ? Variant::direct_disjoint : Variant::direct;
}

bool Scan::needs_last_item(Variant variant) const { return snippets_.uses_last_item && variant != Variant::staged; }

const ScanMethod& Scan::method(const Target& target, Variant variant) const {
  if (mode_ == Mode::sequential) return sequential_scan;
  if (target.strategy == Strategy::cpu) return shares_scan;
  return target.strategy == Strategy::gpu_single_pass && !needs_last_item(variant) ? look_back_scan : tile_totals_scan;
}

const Program& Scan::program(const Target& target, Variant variant) const {
  return kernels_.program(target, variant, [&] {
    Recipe recipe{.hooks = snippets_.hooks,
                  .templates = {"common/partial.cl", "common/scan.cl"},
                  .length_name = "N",
                  .arrays_are_disjoint = variant == Variant::direct_disjoint};
    const Shape shape = scan_shape(target, kernels_.code().dtype, snippets_.is_segmented);
    define_shape(recipe, shape);
    recipe.define("CLS_SEGMENTED", snippets_.is_segmented ? 1 : 0);
    recipe.define("CLS_STAGED", variant == Variant::staged ? 1 : 0);
    recipe.define("CLS_LAST_ITEM", needs_last_item(variant) ? 1 : 0);
    streams_.add_to(recipe);
    method(target, variant).add_to(recipe, target, shape);
    if (variant == Variant::staged) {
      recipe.scratch = {{"global cls_value*", "cls_staged"}, {"global uchar*", "cls_staged_starts"}};
      if (mode_ == Mode::parallel) add_map_stage(recipe, target, map_shape(target));
    }
    return recipe;
  });
}

void Scan::check_size(const Binding& binding, std::size_t size) const {
  require_indexable(kernels_.code(), size);
  binding.require_room(snippets_.reading, {.count = size});
  binding.require_room(snippets_.output, {.count = size});
  for (const ScanSnippets::Fetch& fetch : snippets_.fetches) {
    binding.require_room(fetch.parameter, {.count = fetch.offset == 0 || size == 0 ? size : size - 1});
  }
}

cl::Event Scan::enqueue(const ScanCall& call, std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  const std::size_t size = call.size ? std::size_t{*call.size} : binding.default_length("size");
  check_size(binding, size);
  const QueuePtr queue = binding.queue(call.queue);
  const Target& target = kernels_.target_for(*queue);

  Submission submission(kernels_.state(), queue, call);
  binding.declare_arrays(submission);
  if (size == 0) return submission.finish();

  const std::string hazard = standing_hazard_.empty() ? hazard_in_call(code, snippets_, binding) : standing_hazard_;
  const Variant variant = hazard.empty() ? direct_variant(binding.arrays_are_disjoint()) : Variant::staged;
  const Program& kernels = program(target, variant);
  const ScanMethod& way = method(target, variant);
  kernels_.state().settings.log("{}: {} elements by {}, {}{}", code.name, size, way.name,
                                hazard.empty() ? "direct" : "staged because ", hazard);

  RawArguments staging;
  if (variant == Variant::staged) {
    staging = {RawArgument::of(submission.scratch(code.dtype, size + 1)),
               RawArgument::of(submission.scratch(dtype_of<cl_uchar>(), snippets_.is_segmented ? size : 0))};
  }
  way.launch({.submission = submission,
              .program = kernels,
              .device = target.device,
              .shape = scan_shape(target, code.dtype, snippets_.is_segmented),
              .dtype = code.dtype,
              .is_segmented = snippets_.is_segmented,
              .needs_last_item = needs_last_item(variant),
              .size = size,
              .stream_bytes = streams_.bytes_per_index(binding, size),
              .arguments = binding.values(),
              .staging = staging});
  if (variant == Variant::staged && mode_ == Mode::parallel) {
    launch_map_stage(submission, kernels, target, map_shape(target), {.count = size}, binding.values(), staging);
  }
  return submission.finish();
}

}  // namespace clsplice::detail
