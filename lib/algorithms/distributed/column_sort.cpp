#include "algorithms/distributed/column_sort.hpp"

#include "primitives/index_type.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

// Each round of merges moves everything, where a sort moves the keys a few times and wide elements once.
constexpr std::size_t most_merged_stretches = 8;
constexpr std::size_t widest_merged = 32;

}  // namespace

std::shared_ptr<const ColumnSort> ColumnSort::of(const Sort& users) {
  return users.kernels().attachments().get<ColumnSort>(0, [&] { return std::make_shared<ColumnSort>(users); });
}

ColumnSort::ColumnSort(const Sort& sort)
    : sort_(sort),
      of_columns_(sort.kernels().state(), columns_spec()),
      search_(sort.kernels().state(), {sort.key(), dtype_of<cl_ulong>(), {sort.spec().devices}}) {
  std::vector<DType> payloads;
  for (const std::size_t follower : sort.followers())
    payloads.push_back(bytes_like(sort.kernels().code().parameters[follower].dtype));
  if (std::ranges::any_of(payloads, [](const DType& dtype) { return dtype.size() > widest_merged; })) return;
  if (payloads.empty()) payloads.emplace_back();
  for (const DType& payload : payloads) {
    mergers_.emplace_back(sort.kernels().state(), OrderedSpec{.dtype = sort.key().dtype(),
                                                              .value_dtype = payload,
                                                              .devices = {sort.spec().devices},
                                                              .has_radix_order = true});
  }
}

/// With the user's name, so that the passes are the programs that the user's sort has.
SortSpec ColumnSort::columns_spec() const {
  const SortSpec& given = sort_.spec();
  SortSpec spec{{.arguments = "const " + sort_.key().dtype().name() + "* keys",
                 .key_expr = "keys[i]",
                 .sort_arg_names = {"keys"},
                 .descending = given.descending,
                 .bits_at_a_time = given.bits_at_a_time,
                 .sequential = given.sequential,
                 .index_dtype = index_type_of(sort_.kernels().code()),
                 .devices = given.devices,
                 .name = given.name}};
  for (const std::size_t follower : sort_.followers()) {
    spec.arguments += fmt::format(", const Type{0}* column{0}", follower);
    spec.sort_arg_names.push_back(fmt::format("column{}", follower));
    spec.type_aliases.emplace(fmt::format("Type{}", follower),
                              bytes_like(sort_.kernels().code().parameters[follower].dtype));
  }
  return spec;
}

SortedArrays ColumnSort::sort_own(const RadixSortCall& call, std::span<const Argument> args,
                                  const Placement& placement) const {
  CommandList commands(sort_.kernels().state(), sort_.kernels().queue_for(call.queue, args), call);
  const Binding binding(sort_.kernels(), args, placement);
  const std::size_t size = sort_.checked_indices(binding).count;
  const std::optional<std::size_t> key_array = sort_.key_array();
  const Array keys = key_array ? flat_slice(binding[*key_array], 0, size) : commands.scratch(sort_.key().dtype(), size);
  if (!key_array) sort_.append_keys(commands, binding, binding.extent(commands, {.count = size}), keys);
  std::vector<Argument> columns{keys};
  for (const std::size_t follower : sort_.followers())
    columns.emplace_back(retyped(binding[follower], bytes_like(binding[follower].dtype())));
  return {of_columns_.append(commands, call, columns), commands.submit()};
}

SortedArrays ColumnSort::merge(const RadixSortCall& call, const std::vector<Array>& a,
                               const std::vector<Array>& b) const {
  const KernelArguments order{KernelArgument::of(sort_.key().flip(sort_.spec().descending)),
                              KernelArgument::of(sort_.key().mask(key_bits(call)))};
  SortedArrays merged{std::vector<Array>(a.size()), {}};
  for (std::size_t which = 0; which < mergers_.size(); ++which) {
    const auto pair_of = [&](const std::vector<Array>& columns) {
      return KeysAndValues{columns[0], columns.size() > 1 ? columns[which + 1] : Array()};
    };
    merged.sorted[0] = {};  // Each merge gives the same keys, so it may have the memory of the one before.
    CommandList commands(a[0], call);
    for (const Array& earlier : merged.sorted) commands.use(earlier, Access::read);  // So the event covers all.
    const auto [keys, values] = mergers_[which].append(commands, pair_of(a), pair_of(b), {}, order);
    merged.sorted[0] = keys;
    if (values) merged.sorted[which + 1] = values;
    merged.event = commands.submit();
  }
  return merged;
}

SortedArrays ColumnSort::join(const RadixSortCall& call, std::vector<Array> columns,
                              std::span<const std::uint64_t> cuts) const {
  std::vector<SortedArrays> stretches;
  for (std::size_t at = 0; at + 1 < cuts.size(); ++at) {
    if (cuts[at] == cuts[at + 1]) continue;
    for (Array& column : stretches.emplace_back(SortedArrays{columns, {}}).sorted)
      column = column.slice(cuts[at], cuts[at + 1]);
  }
  if (stretches.size() < 2) {
    CommandList commands(columns[0], call);
    for (const Array& column : columns) commands.use(column, Access::read);
    return {std::move(columns), commands.submit()};
  }
  if (mergers_.empty() || stretches.size() > most_merged_stretches)
    return of_columns_.enqueue(call, std::vector<Argument>(columns.begin(), columns.end()));

  columns.clear();
  for (std::size_t width = 1; width < stretches.size(); width *= 2) {
    for (std::size_t at = 0; at + width < stretches.size(); at += 2 * width)
      stretches[at] = merge(call, stretches[at].sorted, std::exchange(stretches[at + width], {}).sorted);
  }
  return stretches[0];
}

std::vector<Array> ColumnSort::results_of(const std::vector<Array>& columns, const Binding& binding) const {
  std::vector<Array> results;
  results.reserve(sort_.sorted().size());
  std::size_t followers = 0;
  for (const std::size_t parameter : sort_.sorted()) {
    results.push_back(
        retyped(columns[parameter == sort_.key_array() ? 0 : ++followers], binding.array(parameter)->dtype));
  }
  return results;
}

void ColumnSort::count(const RadixSortCall& call, const Array& keys, std::vector<std::uint64_t>& probes,
                       bool is_inclusive) const {
  const Array counts = to_device(keys.queue(), probes, call.allocator);
  CommandList commands(keys, call);
  search_.append(commands, keys, {{}, is_inclusive, sort_.spec().descending, key_bits(call)}, counts);
  commands.submit();
  probes = counts.to_vector<std::uint64_t>();
}

}  // namespace clsplice::detail
