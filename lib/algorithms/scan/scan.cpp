#include "algorithms/scan/scan.hpp"

#include <algorithm>

#include "algorithms/scan/edges.hpp"
#include "algorithms/scan/policy.hpp"
#include "algorithms/scan/shares.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/look_back.hpp"
#include "primitives/map.hpp"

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
      standing_hazard_(mode == Mode::sequential ? Hazard{ScanPath::staged, "it is the debug scan"}
                                                : hazard_in_spec(kernels_.code(), snippets_)) {
  require_small(code().name, "a scan's values", code().dtype.size(), largest_scanned);
  for (const Target& target : kernels_.targets()) {
    require_small_fetches(code(), snippets_, target);
    program(target, variant_for(target, standing_hazard_.path, /*arrays_are_disjoint=*/true));
  }
  if (code().survey.has_computed_include) {  // A later build would read the headers again.
    build_other_variants();
    build_part_variants();
  }
}

PlaceNames Scan::place_names() const {
  NameSet fetched;
  for (const ScanSnippets::Fetch& fetch : snippets_.fetches) fetched.insert(fetch.name);
  return PlaceNames(code(), fetched);
}

bool Scan::may_overlap() const { return std::ranges::count_if(kernels_.code().parameters, &Parameter::is_array) > 1; }

void Scan::build_part_variants() const {
  for (const Target& target : kernels_.targets()) {
    if (standing_hazard_.allows_direct()) program(target, Variant::direct_part);
    if (!standing_hazard_.allows_direct() || may_overlap()) program(target, Variant::staged_part);
  }
}

void Scan::build_other_variants() const {
  if (!may_overlap()) return;  // Only arrays that overlap each other call for another.
  for (const Target& target : kernels_.targets()) {
    for (const ScanPath path : {ScanPath::direct, ScanPath::in_place, ScanPath::edges, ScanPath::staged}) {
      if (path >= standing_hazard_.path) program(target, variant_for(target, path, /*arrays_are_disjoint=*/false));
    }
  }
}

Scan::Variant Scan::variant_for(const Target& target, ScanPath path, bool arrays_are_disjoint) const {
  if (path == ScanPath::staged) return Variant::staged;
  if (path == ScanPath::edges) return Variant::edges;
  if (path == ScanPath::in_place && falls_back(target) && may_read_twice(Variant::direct))
    return Variant::direct_in_place;
  const bool output_loads = std::ranges::any_of(snippets_.output.arrays, &ArrayUse::may_read);
  return output_loads && arrays_are_disjoint ? Variant::direct_disjoint : Variant::direct;
}

bool Scan::may_read_twice(Variant variant) const {
  const bool spares_inputs =
      variant == Variant::staged || (variant <= Variant::direct_disjoint && standing_hazard_.path == ScanPath::direct);
  return spares_inputs && are_repeatable(code(), snippets_.reading);
}

bool Scan::needs_last_item(Variant variant) const { return snippets_.uses_last_item && variant < Variant::staged; }

ScanMethod Scan::method(const Target& target, Variant variant) const {
  if (mode_ == Mode::sequential) return ScanMethod::sequential;
  if (target.strategy == Strategy::cpu) {
    const bool needs_all_totals = is_part(variant) || needs_last_item(variant);
    return suits_relay(target.device, code().dtype) && !needs_all_totals ? ScanMethod::relay : ScanMethod::shares;
  }
  return looks_back(target, may_read_twice(variant)) && !needs_last_item(variant) ? ScanMethod::look_back
                                                                                  : ScanMethod::tile_totals;
}

const FittedProgram& Scan::program(const Target& wanted, Variant variant, Dispatch dispatch) const {
  return kernels_.program(wanted, variant, dispatch, [&](const Target& target) {
    const DType& dtype = code().dtype;
    Recipe recipe{.hooks = place_names().in_whole(snippets_.hooks),
                  .length_name = "N",
                  .arrays_are_disjoint = variant == Variant::direct_disjoint};
    recipe.set_policy(target, scan_policy(target, dtype, snippets_.is_segmented));
    require_scannable(target.device, dtype, snippets_.is_segmented);
    define_operator(recipe, dtype, snippets_.is_segmented);
    recipe.define("CLS_STAGED", is_staged(variant));
    recipe.define("CLS_LAST_ITEM", needs_last_item(variant));
    recipe.define("CLS_IS_PART", is_part(variant));
    recipe.define("CLS_IS_INTEGER", is_integer_scalar(dtype));
    recipe.define("CLS_FETCH_BEFORE(type, at)",
                  is_part(variant) ? "*(global const type*)(cls_halo + at)" : "CLS_ZERO(type)");
    streams_.add_to(recipe);
    add_scan_kernels(recipe, target, method(target, variant), is_part(variant));
    if (ends_with_map(variant)) add_map(recipe, target, map_policy(target));
    if (is_staged(variant) || variant == Variant::edges)
      recipe.parameters = {{"global cls_value*", "cls_staged"}, {"global uchar*", "cls_staged_starts"}};
    add_edges(recipe, target, variant == Variant::edges);
    if (is_part(variant)) {
      recipe.parameters.insert(recipe.parameters.end(), {{"global const uchar*", "cls_halo"},
                                                         {"global const uchar*", "cls_part_totals"},
                                                         {"long", "cls_part"},
                                                         {"long", "cls_parts"}});
      recipe.define("CLS_USES_LAST_ITEM", snippets_.uses_last_item);
    }
    return recipe;
  });
}

Indices Scan::checked_indices(const Binding& binding, const ScanCall& call) const {
  Indices indices = call.size ? Indices{.count = *call.size} : binding.default_indices("size");
  const std::size_t size = indices.count;
  require_indexable(kernels_.code(), size);
  binding.confine(indices, snippets_.reading);
  binding.confine(indices, snippets_.output);
  for (const ScanSnippets::Fetch& fetch : snippets_.fetches) {
    binding.require_room(fetch.parameter, {.count = fetch.offset == 0 || size == 0 ? size : size - 1});
    if (fetch.offset == 0) indices.limits.add(binding.array(fetch.parameter)->count);
  }
  return indices;
}

Hazard Scan::hazard_of(const Binding& binding) const {
  Hazard hazard = hazard_in_call(kernels_.code(), snippets_, binding);
  return hazard.path > standing_hazard_.path ? hazard : standing_hazard_;
}

KernelArguments Scan::scratch_for(CommandList& commands, Variant variant, const Extent& extent) const {
  const auto staged = [&](std::size_t room) -> KernelArguments {
    return {buffer_argument(commands.scratch(code().dtype, room)),
            buffer_argument(commands.scratch(dtype_of<cl_uchar>(), snippets_.is_segmented ? room : 0))};
  };
  if (variant == Variant::staged) return staged(extent.capacity() + 1);
  if (variant != Variant::edges) return {};
  const Target& target = kernels_.target_for(*commands.queue());
  KernelArguments values = staged(room_for_edges(program(target, variant, extent.dispatch()), extent.capacity()));
  add_edge_arguments(values, target);
  return values;
}

ScanLaunches Scan::launches(CommandList& commands, Variant variant, const Binding& binding, const Extent& extent,
                            const KernelArguments& parameters) const {
  const Target& target = kernels_.target_for(*commands.queue());
  const Launcher launch(commands, program(target, variant, extent.dispatch()), extent, binding.values(), parameters);
  return {launch,
          method(target, variant),
          code().dtype,
          snippets_.is_segmented,
          needs_last_item(variant),
          streams_.tiles_ahead(launch, binding)};
}

void Scan::append(CommandList& commands, const ScanCall& call, std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  if (is_divided(call)) return append_divided(commands, call, binding);
  const Indices indices = checked_indices(binding, call);
  const std::size_t size = indices.count;
  const Target& target = kernels_.target_for(*commands.queue());
  binding.declare_arrays(commands);
  if (size == 0) return;

  const Hazard hazard = hazard_of(binding);
  const Variant variant = variant_for(target, hazard.path, binding.arrays_are_disjoint());
  const Extent extent = binding.extent(commands, indices);
  const ScanLaunches scan = launches(commands, variant, binding, extent, scratch_for(commands, variant, extent));
  commands.log("{}: {}{} elements by {}, {}{}", code().name, indices.limits.empty() ? "" : "up to ", size,
               to_string(scan.method), log_words(hazard.path), hazard.reason);
  if (variant == Variant::edges) save_edges(scan.launch);
  scan.find_items();
  if (ends_with_map(variant)) launch_map(scan.launch);
}

cl::Event Scan::enqueue(const ScanCall& call, std::span<const Argument> args) const {
  CommandList commands(kernels_.state(), kernels_.queue_for(call.queue, args), call);
  append(commands, call, args);
  return commands.submit();
}

}  // namespace clsplice::detail
