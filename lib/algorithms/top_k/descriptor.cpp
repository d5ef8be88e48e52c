#include "algorithms/descriptor.hpp"

#include "algorithms/top_k/top_k.hpp"

namespace clsplice::detail {
namespace {

template <class Enum>
Field choice(std::string_view name, Enum& value, std::vector<std::string_view> names) {
  return {name, std::make_shared<Choice>(Choice{std::move(names), [&value] { return static_cast<std::size_t>(value); },
                                                [&value](std::size_t index) { value = static_cast<Enum>(index); }})};
}

Fields top_k_fields(BatchedTopKSpec& spec) {
  return with_usual(spec, {CLSPLICE_FIELD(key_dtype), choice("select", spec.select, {"largest", "smallest"}),
                           CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(key_expr),
                           choice("ties", spec.ties, {"smaller_index", "larger_index", "any"}),
                           choice("order", spec.order, {"stable_sorted", "sorted", "unsorted"}),
                           CLSPLICE_FIELD(with_indices), CLSPLICE_FIELD(segment_size), CLSPLICE_FIELD(k),
                           CLSPLICE_FIELD(max_segment_size), CLSPLICE_FIELD(max_k), CLSPLICE_FIELD(index_dtype)});
}

Knobs top_k_knobs(const Target& target, TopKMethod method) {
  if (top_k_policy(target, method, sizeof(cl_ulong)).longest == 0) return {};
  if (target.strategy == Strategy::cpu)
    return method == TopKMethod::digits ? Knobs{knob::cpu_groups()}
                                        : Knobs{knob::items(knob::doubling(4096, 65536)), knob::cpu_groups()};
  if (method == TopKMethod::counting) return {knob::group_size()};
  Knobs knobs{knob::group_size(), knob::items({2, 3, 4, 5, 6, 8, 12, 16, 24, 32})};
  if (method != TopKMethod::short_segments)
    knobs.push_back(knob::groups_per_unit({1, 2, 3, 4, 6, 8, 16, 64, 256, 4096}));
  return knobs;
}

/// With segments and a k that are typical of the method. The keys are half as wide as an entry.
Workload top_k_workload(const TuningCase& tried, TopKMethod method) {
  const DType key = builtin_type(Kind::unsigned_integer, tried.dtype.size() / 2, 1);
  const std::size_t typical = std::min<std::size_t>(tried.built_in.longest / 2, 1 << 20);
  const std::size_t k = method == TopKMethod::digits ? tried.built_in.capacity + 1
                                                     : std::max<std::size_t>(tried.built_in.capacity / 8, 4);
  const auto best = tried.build<TopK>(
      BatchedTopKSpec{.key_dtype = key, .select = Select::smallest, .k = k, .max_segment_size = typical}, nullptr,
      method);
  const auto append = [=](CommandList& commands, const Array& x, const Array&) {
    const std::size_t size = std::min(typical, x.size());
    return std::vector{
        best->append(commands, {.num_segments = x.size() / size, .segment_sizes = size}, arguments(x)).indices};
  };
  const auto solve = [=](std::string_view x, std::string_view) {
    std::string indices;
    for (const std::size_t bytes = std::min(typical * key.size(), x.size()); x.size() >= bytes;
         x.remove_prefix(bytes)) {
      const std::vector<std::size_t> order = stable_order(x.substr(0, bytes), key.size());
      for (std::size_t rank = 0; rank < std::min(k, order.size()); ++rank)
        indices += bytes_of(order[rank], sizeof(cl_int));
    }
    return Workload::Results{indices};
  };
  return {.append = append, .solve = solve, .x_dtype = key};
}

}  // namespace

Descriptor describe_top_k() {
  Descriptor descriptor{{{"top_k", top_k_fields, build_all<TopK, BatchedTopKSpec>},
                         {"top_k_by_segments", top_k_fields, build_divided<TopK, BatchedTopKSpec>}}};
  for (const PolicyTable& table : top_k_tables) {
    const auto method = static_cast<TopKMethod>(&table - top_k_tables.data());
    descriptor.tunables.push_back(
        {&table, [=](const Target& target) { return top_k_knobs(target, method); },
         [=](const Target& target, const DType& dtype) { return top_k_policy(target, method, dtype.size()); },
         [=](const TuningCase& tried) { return top_k_workload(tried, method); }});
  }
  return descriptor;
}

}  // namespace clsplice::detail
