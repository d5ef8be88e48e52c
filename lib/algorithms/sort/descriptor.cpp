#include "algorithms/descriptor.hpp"

#include "algorithms/sort/lexsort.hpp"
#include "algorithms/sort/policy.hpp"
#include "algorithms/sort/sort.hpp"

namespace clsplice::detail {
namespace {

Fields radix_sort_fields(SortSpec& spec) {
  return with_usual(spec, {CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(key_expr), CLSPLICE_FIELD(sort_arg_names),
                           CLSPLICE_FIELD(key_dtype), CLSPLICE_FIELD(descending), CLSPLICE_FIELD(bits_at_a_time),
                           CLSPLICE_FIELD(sequential), CLSPLICE_FIELD(index_dtype)});
}

Fields sort_fields(SortTypes& spec) { return {CLSPLICE_REQUIRED(key_dtype)}; }
Fields argsort_fields(SortTypes& spec) { return {CLSPLICE_REQUIRED(key_dtype), CLSPLICE_FIELD(index_dtype)}; }
Fields lexsort_fields(LexsortSpec& spec) { return {CLSPLICE_REQUIRED(key_dtype), CLSPLICE_FIELD(index_dtype)}; }
Fields key_value_fields(SortTypes& spec) {
  return {CLSPLICE_REQUIRED(key_dtype), CLSPLICE_REQUIRED(value_dtype), {"starts_dtype", &spec.index_dtype}};
}

Knobs radix_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return knob::cpu_tiles();
  Knobs knobs{knob::group_size({32, 64, 128, 256, 288, 320, 384, 448, 512, 768, 1024}),
              knob::items(knob::every_other(3, 63)),  // PoCL 3.1 miscompiles a single row.
              knob::groups_per_unit()};
  return knob::with_look_back(std::move(knobs), target, knob::window(knob::doubling(1, 16)));
}

Knobs few_keys_knobs(const Target& target) {
  return target.strategy == Strategy::cpu ? Knobs() : Knobs{knob::group_size(), knob::items(knob::doubling(4, 64))};
}

/// Pairs go by their values, and have keys of up to four bytes.
Workload sort_workload(const TuningCase& tried, bool has_values, std::size_t longest = SIZE_MAX) {
  const DType key = has_values && tried.dtype.size() > sizeof(cl_uint) ? dtype_of<cl_uint>() : tried.dtype;
  const auto sort = tried.build<Sort>(SortSpec{{.arguments = "const K* x, const T* y",
                                                .key_expr = "x[i]",
                                                .sort_arg_names = has_values ? Names{"x", "y"} : Names{"x"},
                                                .type_aliases = {{"K", key}, {"T", tried.dtype}}}});
  const auto append = [sort](CommandList& commands, const Array& x, const Array& y) {
    return sort->append(commands, {}, arguments(x, y));
  };
  const auto solve = [key, size = tried.dtype.size()](std::string_view x, std::string_view y) {
    const std::vector<std::size_t> order = stable_order(x, key.size());
    return Workload::Results{gathered(x, key.size(), order), gathered(y, size, order)};
  };
  return {.append = append, .solve = solve, .x_dtype = key, .longest = longest};
}

Tunable radix_tunable(const PolicyTable& table, bool has_values) {
  const auto fitted = [=](const Target& target, const DType& dtype) {
    const std::size_t size = dtype.size();
    return radix_policy(target, has_values ? std::min(size, sizeof(cl_uint)) : size, has_values ? size : 0,
                        sizeof(cl_uint), 0);
  };
  return {&table, radix_knobs, fitted, [=](const TuningCase& tried) { return sort_workload(tried, has_values); }};
}

}  // namespace

Descriptor describe_sort() {
  const Tunable few{&sort_few_table, few_keys_knobs,
                    [](const Target& target, const DType& dtype) { return few_keys_policy(target, dtype.size()); },
                    [](const TuningCase& tried) { return sort_workload(tried, false, tried.built_in.longest / 2); }};
  return {{{"radix_sort", radix_sort_fields, build_all<Sort, SortSpec>},
           {"sort", sort_fields, build_sort},
           {"argsort", argsort_fields, build_argsort},
           {"lexsort", lexsort_fields, build_all<LexsortTurn, LexsortSpec>},
           {"radix_sort_by_segments", radix_sort_fields, build_divided<Sort, SortSpec>},
           {"sort_by_segments", sort_fields, build_sort, {.segmented = true}},
           {"argsort_by_segments", argsort_fields, build_argsort, {.segmented = true}},
           {"lexsort_by_segments", lexsort_fields, build_all<LexsortTurn, LexsortSpec>, {.segmented = true}},
           {"key_value_sort", key_value_fields, build_key_value_sort, {.index_dtype = "int"}}},
          {radix_tunable(sort_table, false), radix_tunable(sort_pairs_table, true), few}};
}

}  // namespace clsplice::detail
