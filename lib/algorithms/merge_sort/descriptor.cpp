#include "algorithms/descriptor.hpp"

#include "algorithms/merge/policy.hpp"
#include "algorithms/merge/workloads.hpp"
#include "algorithms/merge_sort/merge_sort.hpp"

namespace clsplice::detail {
namespace {

Fields merge_sort_fields(MergeSortSpec& spec) {
  return with_usual(
      spec, {CLSPLICE_FIELD(dtype), CLSPLICE_FIELD(less_expr), CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(index_dtype)});
}

Workload merge_sort_workload(const TuningCase& tried) {
  const auto sorter =
      tried.build<MergeSorter>(MergeSortSpec{.dtype = tried.dtype, .less_expr = tuning_order(tried.dtype)});
  const auto append = [sorter](CommandList& commands, const Array& x, const Array&) {
    return std::vector{sorter->append(commands, {x}, {}, {}).keys};
  };
  const auto solve = [size = tried.dtype.size(), lanes = tried.dtype.lanes()](std::string_view x, std::string_view) {
    std::string first_lanes;
    for (std::size_t at = 0; at < x.size(); at += size) first_lanes += x.substr(at, size / lanes);
    return Workload::Results{gathered(x, size, stable_order(first_lanes, size / lanes))};
  };
  return {append, solve};
}

}  // namespace

Descriptor describe_merge_sort() {
  const auto fitted = [](const Target& target, const DType& dtype) {
    return merging_policy(merge_sort_table, target, dtype.size(), 0);
  };
  return {{{"merge_sort", merge_sort_fields, build_all<MergeSorter, MergeSortSpec>}},
          {{&merge_sort_table, merging_knobs, fitted, merge_sort_workload}}};
}

}  // namespace clsplice::detail
