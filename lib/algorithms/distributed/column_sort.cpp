#include "algorithms/distributed/column_sort.hpp"

#include "primitives/index_type.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

std::shared_ptr<const ColumnSort> ColumnSort::of(const Sort& users) {
  return users.kernels().attachments().get<ColumnSort>(0, [&] { return std::make_shared<ColumnSort>(users); });
}

ColumnSort::ColumnSort(const Sort& sort)
    : sort_(sort),
      of_columns_(sort.kernels().state(), columns_spec()),
      search_(sort.kernels().state(), {sort.key(), dtype_of<cl_ulong>(), {sort.spec().devices}}) {}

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

SortedArrays ColumnSort::sort(const RadixSortCall& call, const std::vector<Array>& columns) const {
  return of_columns_.enqueue(call, std::vector<Argument>(columns.begin(), columns.end()));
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
