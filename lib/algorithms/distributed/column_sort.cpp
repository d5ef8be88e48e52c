#include "algorithms/distributed/column_sort.hpp"

#include "core/check.hpp"
#include "primitives/map.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

const ColumnSort& Sort::columns() const { return columns_.get(*this); }

ColumnSort::ColumnSort(const Sort& sort)
    : sort_(sort),
      of_columns_(sort.kernels_.state(), columns_spec()),
      search_(sort.kernels_.state(), {.name = "sort_search"}, sort.spec_.devices) {
  for (const Target& target : search_.targets()) search_program(target);
}

/// With the user's name, so that the passes are the programs that the user's sort has.
SortSpec ColumnSort::columns_spec() const {
  const SortSpec& given = sort_.spec_;
  SortSpec spec{{.arguments = "const " + sort_.key_.dtype().name() + "* keys",
                 .key_expr = "keys[i]",
                 .sort_arg_names = {"keys"},
                 .descending = given.descending,
                 .bits_at_a_time = given.bits_at_a_time,
                 .sequential = given.sequential,
                 .index_dtype = sort_.kernels_.code().type_aliases.at("index_type"),
                 .devices = given.devices,
                 .name = given.name}};
  for (const std::size_t follower : sort_.followers_) {
    spec.arguments += fmt::format(", const Type{0}* column{0}", follower);
    spec.sort_arg_names.push_back(fmt::format("column{}", follower));
    spec.type_aliases.emplace(fmt::format("Type{}", follower),
                              bytes_like(sort_.kernels_.code().parameters[follower].dtype));
  }
  return spec;
}

const FittedProgram& ColumnSort::search_program(const Target& wanted) const {
  return search_.program(wanted, 0, [&](const Target& target) {
    Recipe recipe{.scratch = {{"global ulong*", "cls_probes"},
                              {"global const CLS_KEY*", "cls_keys"},
                              {"long", "cls_size"},
                              {"ulong", "cls_flip"},
                              {"ulong", "cls_mask"},
                              {"long", "cls_is_inclusive"}}};
    sort_.key_.add_to(recipe, /*payload_size=*/0);
    recipe.add_templates({"common/key_search.cl"});
    add_map_stage(recipe, target, map_policy(target));
    return recipe;
  });
}

std::size_t ColumnSort::size_of(const RadixSortCall& call, const Binding& binding) const {
  key_bits(call);
  sort_.kernels_.target_for(*binding.queue(call.queue));
  binding.require_available();
  sort_.kernels_.state().record("mpi_sort", sort_.spec_);
  return sort_.checked_size(binding);
}

std::vector<Array> ColumnSort::columns_of(const RadixSortCall& call, const Binding& binding) const {
  const std::size_t size = sort_.checked_size(binding);
  const QueuePtr queue = binding.queue(call.queue);
  const auto flat = [&](std::size_t parameter) {
    ArrayView view = *binding.array(parameter);
    view.shape = {view.size = size};
    view.queue = queue;
    return Array(std::move(view));
  };
  std::vector<Array> columns{sort_.key_array_ ? flat(*sort_.key_array_)
                                              : sort_.compute_keys(call, binding, queue, size)};
  for (const std::size_t follower : sort_.followers_) {
    columns.push_back(retyped(flat(follower), bytes_like(binding.array(follower)->dtype)));
  }
  return columns;
}

SortedArrays ColumnSort::sort(const RadixSortCall& call, const std::vector<Array>& columns) const {
  return of_columns_.enqueue(call, std::vector<Argument>(columns.begin(), columns.end()));
}

std::vector<Array> ColumnSort::results_of(const std::vector<Array>& columns, const Binding& binding) const {
  std::vector<Array> results;
  results.reserve(sort_.sorted_.size());
  std::size_t followers = 0;
  for (const std::size_t parameter : sort_.sorted_) {
    results.push_back(
        retyped(columns[parameter == sort_.key_array_ ? 0 : ++followers], binding.array(parameter)->dtype));
  }
  return results;
}

void ColumnSort::count(const RadixSortCall& call, const Array& keys, std::vector<std::uint64_t>& probes,
                       bool is_inclusive) const {
  const ArrayView& view = view_of(keys);
  const FittedProgram& search = search_program(search_.target_for(*view.queue));
  const Array counts = to_device(keys.queue(), probes, call.allocator);
  const std::size_t bits = key_bits(call);
  Submission submission(search_.state(), view.queue, call);
  submission.use(view, Access::read);
  submission.use(view_of(counts), Access::write);
  launch_map_stage(submission, search, map_policy(search.target), {.count = probes.size()}, buffer_argument(counts),
                   view.buffer(), cl_ulong{view.size}, sort_.key_.flip(sort_.spec_.descending),
                   bits == 0 ? cl_ulong{0} : UINT64_MAX >> (64 - bits), cl_ulong{is_inclusive});
  submission.finish();
  probes = counts.to_vector<std::uint64_t>();
}

}  // namespace clsplice::detail
