// The sorts' own kinds list what they need by segments, so here is only what can be tuned.
#include "algorithms/descriptor.hpp"

#include "algorithms/segmented_sort/policy.hpp"
#include "algorithms/sort/sort.hpp"

namespace clsplice::detail {
namespace {

Knobs pack_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return {knob::cpu_groups()};
  return {knob::group_size(), knob::items(knob::doubling(4, 32)), knob::groups_per_unit()};
}

/// Entries of 4 bytes are keys alone. The wider ones are keys of half their size, whose order is wanted.
Workload pack_workload(const TuningCase& tried) {
  const bool has_places = tried.dtype.size() > sizeof(cl_uint);
  const DType key = has_places ? builtin_type(Kind::unsigned_integer, tried.dtype.size() / 2, 1) : tried.dtype;
  const std::size_t typical = std::min<std::size_t>(tried.built_in.tile_size() / 4, 1000);
  SortSpec spec{{.arguments = "const K* x", .key_expr = "x[i]", .type_aliases = {{"K", key}}}};
  if (!has_places) spec.sort_arg_names = {"x"};
  spec.returns_order = has_places;
  spec.is_only_segmented = true;
  const auto sort = tried.build<Sort>(spec);
  const auto append = [=](CommandList& commands, const Array& x, const Array&) {
    return sort->append(commands, {.segments = Segments::uniform(ceil_div(x.size(), typical), typical)}, arguments(x));
  };
  const auto solve = [=](std::string_view x, std::string_view) {
    std::string result;
    for (std::size_t first = 0; first * key.size() < x.size(); first += typical) {
      const std::string_view segment = x.substr(first * key.size(), typical * key.size());
      for (const std::size_t place : stable_order(segment, key.size())) {
        result += has_places ? bytes_of(first + place, sizeof(cl_int))
                             : std::string(segment.substr(place * key.size(), key.size()));
      }
    }
    return Workload::Results{result};
  };
  return {.append = append, .solve = solve, .x_dtype = key};
}

}  // namespace

Descriptor describe_segmented_sort() {
  const auto fitted = [](const Target& target, const DType& dtype) { return pack_policy(target, dtype.size()); };
  return {.tunables = {{&sort_packs_table, pack_knobs, fitted, pack_workload}}};
}

}  // namespace clsplice::detail
