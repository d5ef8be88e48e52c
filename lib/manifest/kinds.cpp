// To make an algorithm known to manifests, add its kind here, and have it call ContextState::record with that name.
#include "manifest/kinds.hpp"

#include "algorithms/distributed/column_sort.hpp"
#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/lists/builder.hpp"
#include "algorithms/random/fill.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "algorithms/scan/scan.hpp"
#include "algorithms/select/select.hpp"
#include "algorithms/shortcuts/shortcuts.hpp"
#include "algorithms/sort/functions.hpp"
#include "algorithms/sort/sort.hpp"
#include "algorithms/top_k/top_k.hpp"

namespace clsplice::detail {
namespace {

#define FIELD(member) \
  Field { #member, &spec.member }
#define REQUIRED(member) \
  Field { #member, &spec.member, true }

/// With the fields that end every kernel class's spec.
template <class Spec>
Fields with_usual(Spec& spec, Fields fields) {
  fields.insert(fields.end(), {FIELD(preamble), FIELD(options), FIELD(name), FIELD(type_aliases)});
  return fields;
}

Fields elementwise_fields(ElementwiseSpec& spec) { return with_usual(spec, {FIELD(arguments), FIELD(operation)}); }

Fields reduction_fields(ReductionSpec& spec) {
  return with_usual(spec, {FIELD(arguments), FIELD(dtype), FIELD(map_expr), FIELD(reduce_expr), FIELD(neutral)});
}

Fields scan_fields(ScanSpec& spec) {
  return with_usual(
      spec, {FIELD(arguments), FIELD(dtype), FIELD(input_expr), FIELD(scan_expr), FIELD(neutral),
             FIELD(output_statement), FIELD(is_segment_start_expr), FIELD(input_fetch_exprs), FIELD(index_dtype)});
}

Fields array_scan_fields(ArrayScanSpec& spec) {
  return with_usual(spec, {FIELD(dtype), FIELD(scan_expr), FIELD(neutral)});
}

Fields shortcut_fields(ShortcutTypes& spec) { return {REQUIRED(x_dtype), FIELD(dtype)}; }
Fields dot_fields(ShortcutTypes& spec) { return {REQUIRED(x_dtype), FIELD(y_dtype), FIELD(dtype)}; }
Fields arange_fields(ShortcutTypes& spec) { return {REQUIRED(dtype)}; }

Fields select_fields(SelectSpec& spec) {
  const Field test{spec.selection == Selection::unique ? "is_equal_expr" : "predicate", &spec.test};
  return {FIELD(dtype), test, FIELD(extra_args), FIELD(index_dtype), FIELD(preamble), FIELD(options)};
}

Fields radix_sort_fields(SortSpec& spec) {
  return with_usual(spec, {FIELD(arguments), FIELD(key_expr), FIELD(sort_arg_names), FIELD(key_dtype),
                           FIELD(descending), FIELD(bits_at_a_time), FIELD(sequential), FIELD(index_dtype)});
}

Fields sort_fields(SortTypes& spec) { return {REQUIRED(key_dtype)}; }
Fields argsort_fields(SortTypes& spec) { return {REQUIRED(key_dtype), FIELD(index_dtype)}; }
Fields key_value_fields(SortTypes& spec) {
  return {REQUIRED(key_dtype), REQUIRED(value_dtype), {"starts_dtype", &spec.index_dtype}};
}
Fields bitonic_fields(SortTypes& spec) { return {REQUIRED(key_dtype), {"idx_dtype", &spec.value_dtype}}; }

Fields list_builder_fields(ListBuilderSpec& spec) {
  return with_usual(
      spec, {FIELD(arguments), FIELD(lists), FIELD(generate), FIELD(count_sharing), FIELD(eliminate_empty_output_lists),
             FIELD(complex_kernel), FIELD(debug), FIELD(index_dtype)});
}

Fields fill_fields(FillSpec& spec) { return {REQUIRED(dtype)}; }

template <class Enum>
Field choice(std::string_view name, Enum& value, std::vector<std::string_view> names) {
  return {name, std::make_shared<Choice>(Choice{std::move(names), [&value] { return static_cast<std::size_t>(value); },
                                                [&value](std::size_t index) { value = static_cast<Enum>(index); }})};
}

Fields top_k_fields(BatchedTopKSpec& spec) {
  return with_usual(spec, {FIELD(key_dtype), choice("select", spec.select, {"largest", "smallest"}), FIELD(arguments),
                           FIELD(key_expr), choice("ties", spec.ties, {"smaller_index", "larger_index", "any"}),
                           choice("order", spec.order, {"stable_sorted", "sorted", "unsorted"}), FIELD(with_indices),
                           FIELD(segment_size), FIELD(k), FIELD(max_segment_size), FIELD(max_k), FIELD(index_dtype)});
}

void build(ContextState& state, const BatchedTopKSpec& spec) { TopK(state, spec).build_other_variants(); }
void build(ContextState& state, const ElementwiseSpec& spec) { Elementwise(state, spec).build_other_variants(); }
void build(ContextState& state, const ReductionSpec& spec) { const Reduction built(state, spec); }
void build(ContextState& state, const ScanSpec& spec) { Scan(state, spec).build_other_variants(); }
void build(ContextState& state, const SortSpec& spec) { const Sort built(state, spec); }
void build(ContextState& state, SelectSpec spec) {
  if (spec.selection == Selection::unique && spec.test.empty()) spec = with_default_comparison(spec);
  const Selector built(state, spec);
}

void build_across(ContextState& state, const ScanSpec& spec) { Scan(state, spec).build_across_ranks(); }
void build_across(ContextState& state, const SortSpec& spec) { Sort(state, spec).columns(); }
void build_across(ContextState& state, const BatchedTopKSpec& spec) {
  const TopK users(state, spec);
  users.rounds().local.build_other_variants();
  users.rounds().final.build_other_variants();
}

/// Builds the spec itself, or the one that `translate` makes of it.
template <class Translate = std::identity>
auto building(Translate translate = {}) {
  return [translate](ContextState& state, const auto& spec) { build(state, translate(spec)); };
}

auto reducing(ReductionSpec (*translate)(const ShortcutTypes&)) {
  return [translate](ContextState& state, const ShortcutTypes& types) {
    build(state, translate(types));
    if (gives_halves(types)) const Elementwise built(state, to_half_spec(types));
  };
}

template <class Spec, class Build>
SpecKind kind(std::string_view name, Fields (*fields)(Spec&), Build build_spec, const Spec& defaults = {}) {
  return {
      name, defaults, [fields](std::any& spec) { return fields(std::any_cast<Spec&>(spec)); },
      [build_spec](ContextState& state, const std::any& spec) { build_spec(state, std::any_cast<const Spec&>(spec)); }};
}

/// A kind that also runs across ranks.
template <class Spec, class Translate = std::identity>
SpecKind spanning(std::string_view name, Fields (*fields)(Spec&), Translate translate = {}) {
  SpecKind result = kind(name, fields, building(translate));
  result.build_across_ranks = [translate](ContextState& state, const std::any& spec) {
    build_across(state, translate(std::any_cast<const Spec&>(spec)));
  };
  return result;
}

/// A kind whose plain warming covers the calls across ranks.
template <class Spec>
SpecKind across_ranks(std::string_view name, Fields (*fields)(Spec&)) {
  return kind(name, fields, [](ContextState& state, const Spec& spec) {
    build(state, spec);
    build_across(state, spec);
  });
}

SpecKind debug_scan_kind() {
  SpecKind result = kind("debug_scan", scan_fields, [](ContextState& state, const ScanSpec& spec) {
    const Scan built(state, spec, Scan::Mode::sequential);
  });
  result.build_across_ranks = [](ContextState& state, const std::any& spec) {
    Scan(state, std::any_cast<const ScanSpec&>(spec), Scan::Mode::sequential).build_across_ranks();
  };
  return result;
}

SpecKind select_kind(Selection selection) { return kind(to_string(selection), select_fields, building(), {selection}); }
SpecKind fill_kind(Distribution which) { return kind(to_string(which), fill_fields, build_fill, {which}); }

}  // namespace

Fields fields_of(InputFetch& fetch) {
  return {{"name", &fetch.name}, {"array", &fetch.array}, {"offset", &fetch.offset}};
}
Fields fields_of(ListDeclaration& list) { return {{"name", &list.name}, {"dtype", &list.dtype}}; }

#undef FIELD
#undef REQUIRED

const std::vector<SpecKind>& spec_kinds() {
  static const auto& kinds =
      *new std::vector<SpecKind>{// Outlives users' static objects.
                                 kind("elementwise", elementwise_fields, building()),
                                 kind("reduction", reduction_fields, building()),
                                 spanning("scan", scan_fields),
                                 debug_scan_kind(),
                                 spanning("inclusive_scan", array_scan_fields, inclusive_spec),
                                 spanning("exclusive_scan", array_scan_fields, exclusive_spec),
                                 kind("sum", shortcut_fields, reducing(sum_spec)),
                                 kind("dot", dot_fields, reducing(dot_spec)),
                                 kind("minimum", shortcut_fields, reducing(minimum_spec)),
                                 kind("maximum", shortcut_fields, reducing(maximum_spec)),
                                 kind("cumsum", shortcut_fields, building(cumsum_spec)),
                                 kind("arange", arange_fields, building(arange_spec)),
                                 select_kind(Selection::copy_if),
                                 select_kind(Selection::remove_if),
                                 select_kind(Selection::partition),
                                 select_kind(Selection::unique),
                                 spanning("radix_sort", radix_sort_fields),
                                 kind("sort", sort_fields, build_sort),
                                 kind("argsort", argsort_fields, build_argsort),
                                 kind("key_value_sort", key_value_fields, build_key_value_sort, {.index_dtype = "int"}),
                                 kind("bitonic_sort", bitonic_fields, build_bitonic_sort),
                                 kind("list_builder", list_builder_fields, build_list_builder),
                                 spanning("top_k", top_k_fields),
                                 fill_kind(Distribution::uniform),
                                 fill_kind(Distribution::f16_bits),
                                 fill_kind(Distribution::below),
                                 fill_kind(Distribution::normal),
                                 fill_kind(Distribution::exponential),
                                 fill_kind(Distribution::choice),
                                 across_ranks("mpi_scan", scan_fields),
                                 across_ranks("mpi_sort", radix_sort_fields),
                                 across_ranks("mpi_top_k", top_k_fields)};
  return kinds;
}

}  // namespace clsplice::detail
