#include "algorithms/descriptor.hpp"

#include "algorithms/distributed/distributed.hpp"
#include "algorithms/runs/runs.hpp"
#include "algorithms/scan/scan.hpp"
#include "algorithms/shortcuts/shortcuts.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {

Descriptor describe_runs();
Descriptor describe_scan();
Descriptor describe_shortcuts();
Descriptor describe_sort();
Descriptor describe_top_k();

namespace {

/// The same spec, but its plain warming covers the calls across ranks.
SpecKind across_ranks(std::string_view name, const Descriptor& algorithm, std::string_view local_name) {
  const SpecKind local = *std::ranges::find(algorithm.kinds, local_name, &SpecKind::name);
  SpecKind kind = local;
  kind.name = name;
  kind.build = [local](ContextState& state, const std::any& spec) {
    local.build(state, spec);
    build_distributed(state, local.name, spec);
  };
  return kind;
}

BatchedTopKSpec local_round(BatchedTopKSpec spec) {
  spec.order = OutputOrder::stable_sorted;
  spec.with_indices = true;
  return spec;
}

BatchedTopKSpec final_round(const TopK& users) {
  const BatchedTopKSpec& spec = users.spec();
  return {.key_dtype = users.rules().key_dtype,
          .select = spec.select,
          .ties = spec.ties,
          .max_k = users.rules().max_k,
          .index_dtype = index_type_of(users.kernels().code()),
          .devices = spec.devices,
          .name = spec.name};
}

}  // namespace

TopKRounds::TopKRounds(const TopK& users)
    : local(users.kernels().state(), local_round(users.spec()), &users.kernels().code().survey),
      final(users.kernels().state(), final_round(users)) {}

std::shared_ptr<const TopKRounds> TopKRounds::of(const TopK& users) {
  return users.kernels().attachments().get<TopKRounds>(0, [&] { return std::make_shared<TopKRounds>(users); });
}

void require_fit_out(std::string_view who, const Array& out, const DType& dtype, std::optional<std::size_t> size,
                     const Array& x) {
  if (!out) return;
  const ArrayView& view = uncounted_view_of(out, "the out of a call across ranks");
  view.require_available();
  if (!is_usable_as(view.dtype, dtype))
    refuse("{}: out: expected an array of {}, got an array of {}", who, describe(dtype), describe(view.dtype));
  if (&view.storage->state() != &view_of(x).storage->state()) refuse("{}: out belongs to another context", who);
  if (size && view.size != *size) refuse("{}: out has {} elements, and the result has {}", who, view.size, *size);
}

void build_distributed(ContextState& state, std::string_view kind, const std::any& spec) {
  if (const auto* scan = std::any_cast<ScanSpec>(&spec)) {
    Scan(state, *scan, kind == "debug_scan" ? Scan::Mode::sequential : Scan::Mode::parallel).build_part_variants();
  } else if (const auto* plain = std::any_cast<ArrayScanSpec>(&spec)) {
    Scan(state, kind == "inclusive_scan" ? inclusive_spec(*plain) : exclusive_spec(*plain)).build_part_variants();
  } else if (const auto* sort = std::any_cast<SortSpec>(&spec)) {
    ColumnSort::of(Sort(state, *sort));
  } else if (const auto* top_k = std::any_cast<BatchedTopKSpec>(&spec)) {
    const TopKRounds rounds(TopK(state, *top_k));
    rounds.local.build_other_variants();
    rounds.final.build_other_variants();
  } else if (kind == "cumsum") {
    Scan(state, cumsum_spec(std::any_cast<const ShortcutTypes&>(spec))).build_part_variants();
  } else if (kind == "sort") {
    for (const char* index_dtype : {"int", "long"})
      ColumnSort::of(Sort(state, sort_spec(std::any_cast<const SortTypes&>(spec).key_dtype, index_dtype)));
  } else if (kind == "reduce_by_key") {
    RunFinder(state, with_comparison(std::any_cast<const RunsSpec&>(spec))).build_part_variants();
  }
}

Descriptor describe_distributed() {
  return {{across_ranks("mpi_scan", describe_scan(), "scan"), across_ranks("mpi_sort", describe_sort(), "radix_sort"),
           across_ranks("mpi_top_k", describe_top_k(), "top_k"),
           across_ranks("mpi_cumsum", describe_shortcuts(), "cumsum"),
           across_ranks("mpi_array_sort", describe_sort(), "sort"),
           across_ranks("mpi_reduce_by_key", describe_runs(), "reduce_by_key")}};
}

}  // namespace clsplice::detail
