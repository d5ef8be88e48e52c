#include "algorithms/descriptor.hpp"

#include <cstring>

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/merge/joiner.hpp"
#include "algorithms/merge/policy.hpp"
#include "algorithms/merge/workloads.hpp"

namespace clsplice::detail {
namespace {

Fields ordered_fields(OrderedSpec& spec) {
  const Field own = spec.work == OrderedWork::merge ? CLSPLICE_FIELD(value_dtype) : CLSPLICE_FIELD(index_dtype);
  return {CLSPLICE_REQUIRED(dtype),  own,
          CLSPLICE_FIELD(less_expr), CLSPLICE_FIELD(extra_args),
          CLSPLICE_FIELD(preamble),  CLSPLICE_FIELD(options)};
}

/// Makes sorted keys of random bits: every lane of key `i` is 2i, plus up to 2. So neighbours may be equal.
class RisingKeys {
 public:
  explicit RisingKeys(const TuningCase& tried)
      : dtype_(tried.dtype),
        map_(tried.build<Elementwise>(ElementwiseSpec{
            .arguments = "const T* x, T* out",
            .operation = fmt::format("out[i] = (T)(2 * i + (uchar)x[i]{} % 3)", dtype_.lanes() > 1 ? ".x" : ""),
            .name = "rising",
            .type_aliases = {{"T", dtype_}}})) {}

  Array operator()(CommandList& commands, const Array& bits) const {
    Array keys = commands.scratch(dtype_, bits.size());
    map_->append(commands, {}, arguments(bits, keys));
    return keys;
  }

  using Numbers = std::vector<std::uint64_t>;
  Numbers operator()(std::string_view bits) const {
    Numbers keys(bits.size() / dtype_.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = 2 * i + static_cast<unsigned char>(bits[i * dtype_.size()]) % 3U;
    return keys;
  }

  std::string bytes(const Numbers& keys) const {
    std::string all;
    for (const std::uint64_t key : keys) {
      for (std::size_t lane = 0; lane < dtype_.lanes(); ++lane) all += bytes_of(key, dtype_.size() / dtype_.lanes());
    }
    return all;
  }

 private:
  DType dtype_;
  std::shared_ptr<const Elementwise> map_;
};

/// Eight bytes are a key and a value.
Workload merge_workload(TuningCase tried) {
  const bool has_values = tried.dtype.size() == 2 * sizeof(cl_uint);
  if (has_values) tried.dtype = dtype_of<cl_uint>();
  const RisingKeys rising(tried);
  const auto merger = tried.build<Merger>(OrderedSpec{
      .dtype = tried.dtype, .value_dtype = has_values ? tried.dtype : DType(), .less_expr = tuning_order(tried.dtype)});
  const auto append = [=](CommandList& commands, const Array& x, const Array& y) {
    const auto [keys, values] = merger->append(commands, {rising(commands, x), has_values ? x : Array()},
                                               {rising(commands, y), has_values ? y : Array()});
    return has_values ? std::vector{keys, values} : std::vector{keys};
  };
  const auto solve = [=, size = tried.dtype.size()](std::string_view x, std::string_view y) {
    RisingKeys::Numbers keys = rising(x);
    std::ranges::copy(rising(y), std::back_inserter(keys));
    const std::vector<std::size_t> order =
        stable_order({reinterpret_cast<const char*>(keys.data()), keys.size() * sizeof keys[0]}, sizeof keys[0]);
    return Workload::Results{gathered(rising.bytes(keys), size, order),
                             gathered(std::string(x).append(y), size, order)};
  };
  return {append, solve, tried.dtype, tried.dtype};
}

Workload set_workload(const TuningCase& tried) {
  const RisingKeys rising(tried);
  const auto operation = tried.build<SetOperation>(OrderedSpec{
      .work = OrderedWork::set_symmetric_difference, .dtype = tried.dtype, .less_expr = tuning_order(tried.dtype)});
  const auto append = [=](CommandList& commands, const Array& x, const Array& y) {
    const Selected result = operation->append(commands, rising(commands, x), rising(commands, y));
    return std::vector{result.out, result.count};
  };
  const auto solve = [=](std::string_view x, std::string_view y) {
    RisingKeys::Numbers kept;
    std::ranges::set_symmetric_difference(rising(x), rising(y), std::back_inserter(kept));
    return Workload::Results{rising.bytes(kept), bytes_of(kept.size(), sizeof(cl_int))};
  };
  return {append, solve};
}

/// The needles are once random and once sorted.
Workload search_workload(const TuningCase& tried) {
  const RisingKeys rising(tried);
  const auto searcher = tried.build<Searcher>(OrderedSpec{.work = OrderedWork::lower_bound, .dtype = tried.dtype});
  const auto spread = tried.build<Elementwise>(ElementwiseSpec{
      .arguments = "const uint* y, uint* out", .operation = "out[i] = y[i] % (2 * n)", .name = "spread"});
  const auto append = [=](CommandList& commands, const Array& x, const Array& y) {
    const Array keys = rising(commands, x);
    const Array scattered = commands.scratch(y.dtype(), y.size());
    spread->append(commands, {}, arguments(y, scattered));
    std::vector places{commands.allocate_like(y, "int"), commands.allocate_like(y, "int")};
    searcher->append(commands, keys, scattered, /*needles_sorted=*/false, {places[0]});
    searcher->append(commands, keys, rising(commands, y), /*needles_sorted=*/true, {places[1]});
    return places;
  };
  const auto solve = [=](std::string_view x, std::string_view y) {
    const RisingKeys::Numbers keys = rising(x);
    const auto place_of = [&](std::uint64_t needle) {
      return bytes_of(static_cast<std::size_t>(std::ranges::lower_bound(keys, needle) - keys.begin()), sizeof(cl_int));
    };
    Workload::Results places(2);
    for (std::size_t at = 0; at < y.size(); at += sizeof(cl_uint)) {
      cl_uint bits = 0;
      std::memcpy(&bits, &y[at], sizeof bits);
      places[0] += place_of(bits % (2 * keys.size()));
    }
    for (const std::uint64_t needle : rising(y)) places[1] += place_of(needle);
    return places;
  };
  return {append, solve};
}

Policy fitted_merge(const Target& target, const DType& dtype) {
  const std::size_t payload_size = dtype.size() == 2 * sizeof(cl_uint) ? sizeof(cl_uint) : 0;
  return merging_policy(merge_table, target, dtype.size() - payload_size, payload_size);
}

Knobs set_knobs(const Target& target) {
  Knobs knobs = merging_knobs(target);
  if (target.strategy == Strategy::gpu_portable) knobs.push_back(knob::groups_per_unit());
  return knob::with_look_back(std::move(knobs), target);
}

Knobs search_knobs(const Target& target) {
  const Knob samples{"capacity", &Policy::capacity, knob::doubling(64, 8192)};
  if (target.strategy == Strategy::cpu) return {knob::items(knob::doubling(4, 64)), knob::cpu_groups(), samples};
  return {knob::group_size(), knob::items({1, 2, 3, 4, 6, 8, 12, 16}), knob::groups_per_unit(), samples};
}

}  // namespace

Knobs merging_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return knob::cpu_tiles();
  return {knob::group_size(), knob::items(knob::every_other(1, 47))};
}

Snippet tuning_order(const DType& dtype) { return dtype.lanes() > 1 ? "a.x < b.x" : ""; }

Descriptor describe_merge() {
  const auto fitted_set = [](const Target& target, const DType& dtype) {
    return merging_policy(set_table, target, dtype.size(), 0);
  };
  const auto fitted_search = [](const Target& target, const DType& dtype) {
    return search_policy(target, dtype.size());
  };
  Descriptor descriptor{.tunables = {{&merge_table, merging_knobs, fitted_merge, merge_workload},
                                     {&set_table, set_knobs, fitted_set, set_workload},
                                     {&search_table, search_knobs, fitted_search, search_workload}}};
  const auto add = [&](std::initializer_list<OrderedWork> works, void (*build)(ContextState&, const OrderedSpec&)) {
    for (const OrderedWork work : works)
      descriptor.kinds.emplace_back(to_string(work), ordered_fields, build, OrderedSpec{work});
  };
  using enum OrderedWork;
  add({merge}, build_all<Merger, OrderedSpec>);
  add({lower_bound, upper_bound}, build_all<Searcher, OrderedSpec>);
  add({set_intersection, set_union, set_difference, set_symmetric_difference}, build_all<SetOperation, OrderedSpec>);
  add({inner_join}, build_all<Joiner, OrderedSpec>);
  return descriptor;
}

}  // namespace clsplice::detail
