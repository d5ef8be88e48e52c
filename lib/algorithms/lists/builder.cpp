#include "algorithms/lists/builder.hpp"

#include "core/check.hpp"
#include "core/limits.hpp"
#include "primitives/index_type.hpp"

namespace clsplice {
namespace detail {

ListBuilder::ListBuilder(ContextState& state, const ListBuilderSpec& spec)
    : kernels_(state, lists_text(spec), spec.devices),
      lists_(list_forms(kernels_.code(), spec)),
      positions_(state, kernels_.code(), spec.devices, std::ranges::any_of(lists_, &ListForm::drops_empty_lists)) {
  if (spec.debug) {
    for (const ListForm& list : lists_)
      require_small(kernels_.code().name, "under debug, entries", list.dtype.size(), largest_held);
    find_difference_.emplace(state, ReductionSpec{.arguments = "const ulong* differences",
                                                  .dtype = "long",
                                                  .map_expr = "differences[i] != 0 ? i : LONG_MAX",
                                                  .reduce_expr = "min(a, b)",
                                                  .neutral = "LONG_MAX",
                                                  .devices = spec.devices,
                                                  .name = "list_check"});
  }
  kernels_.build([&](const Target& target) {
    Recipe recipe = lists_recipe(kernels_.code(), lists_, spec.debug);
    add_map(recipe, target, lists_policy(target, spec.complex_kernel));
    return recipe;
  });
}

void ListBuilder::append_generate(CommandList& commands, const Binding& binding, const Work& work,
                                  bool is_counting) const {
  binding.declare_arrays(commands);
  commands.use(work.digests, Access::write);
  KernelArguments own;
  std::vector<cl_ulong> given(ceil_div(lists_.size(), lists_in_a_word));
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    commands.use(work.positions[index], Access::read);
    own.insert(own.end(), {buffer_argument(work.entries[index]), buffer_argument(work.positions[index])});
    const cl_ulong bits = (work.entries[index] ? 1U : 0U) | (work.positions[index] ? 2U : 0U);
    given[index / lists_in_a_word] |= bits << (index % lists_in_a_word * 2);
  }
  for (const cl_ulong word : given) own.push_back(KernelArgument::of(word));
  launch_map({commands, kernels_.program_for(*commands.queue()), work.objects + 1, binding.values(), own, work.digests,
              is_counting});
}

std::size_t ListBuilder::checked_total(const ListForm& list, const Array& positions) const {
  const std::uint64_t total = Positions::last_of(positions);
  const bool is_saturated = total == largest_value(positions.dtype());
  const DType& index_type = index_type_of(kernels_.code());
  if (is_saturated || total > largest_value(index_type)) {
    refuse("{}: the list '{}' has {}{} entries, too many for the index_dtype {}", kernels_.code().name, list.name,
           is_saturated ? "at least " : "", total, index_type.name());
  }
  return total;
}

ListMap ListBuilder::append_writing(CommandList& commands, Work work, std::span<const Argument> args) const {
  ListMap result;
  for (std::size_t mother = 0; mother < lists_.size(); ++mother) {
    const Array& positions = work.positions[mother];
    if (!positions) continue;
    const std::size_t total = checked_total(lists_[mother], positions);
    const auto [starts, nonempty_indices, compressed_indices] =
        work.numbers[mother] ? positions_.compact(commands, positions, work.numbers[mother])
                             : Positions::Compacted{positions_.as_indices(commands, positions), {}, {}};
    for (std::size_t index = 0; index < lists_.size(); ++index) {
      const ListForm& list = lists_[index];
      if (list.mother != mother || !work.is_built[index]) continue;
      work.entries[index] = commands.allocate(list.dtype, total);
      result[list.name] = {total, starts, work.entries[index]};
      if (compressed_indices) result.compactions_[list.name] = {nonempty_indices, compressed_indices};
    }
  }
  append_generate(commands, Binding(kernels_, args), work, /*is_counting=*/false);
  return result;
}

ListBuilder::Work ListBuilder::append_counting(CommandList& commands, const Names& omitted, std::size_t objects,
                                               std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  require_indexable(code, objects);
  const std::vector<Array> none(lists_.size());
  Work work{objects, std::vector(lists_.size(), true), none, none, none};
  for (const std::string& name : omitted) work.is_built[find_list(code, lists_, "omit_lists", name)] = false;
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    Array& positions = work.positions[lists_[index].mother];
    if (work.is_built[index] && !positions) positions = commands.allocate(count_type_of(code), objects + 1);
  }
  if (find_difference_) work.digests = commands.allocate(dtype_of<cl_ulong>(), objects + 1);
  append_generate(commands, binding, work, /*is_counting=*/true);
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    if (!work.positions[index]) continue;
    positions_.accumulate(commands, work.positions[index]);
    if (lists_[index].drops_empty_lists)
      work.numbers[index] = positions_.number_nonempty(commands, work.positions[index]);
  }
  return work;
}

BuiltLists ListBuilder::enqueue(const ListBuilderCall& call, std::size_t objects,
                                std::span<const Argument> args) const {
  CommandList counting(kernels_.state(), kernels_.queue_for(call.queue, args), call);
  const Work work = append_counting(counting, call.omit_lists, objects, args);
  counting.submit();
  CommandList writing(kernels_.state(), counting.queue(), call);
  ListMap lists = append_writing(writing, work, args);
  const Array difference = find_difference_ ? find_difference_->append(writing, {}, arguments(work.digests)) : Array();
  BuiltLists result{std::move(lists), writing.submit()};
  if (const cl_long object = difference ? difference.item<cl_long>() : INT64_MAX; object != INT64_MAX) {
    refuse("{}: generate appended differently for object {} in its second pass; it must not depend on what it changes",
           kernels_.code().name, object);
  }
  return result;
}

}  // namespace detail

const BuiltList& ListMap::at(std::string_view name) const {
  std::string built;
  for (const auto& [known, list] : *this) {
    if (known == name) return list;
    built += fmt::format("{} '{}'", built.empty() ? ", only" : ",", known);
  }
  detail::refuse("no list '{}' was built{}", name, built);
}

const ListMap::Compaction& ListMap::compaction(const std::string& name) const {
  const auto found = compactions_.find(name);
  if (found != compactions_.end()) return found->second;
  at(name);
  detail::refuse("the list '{}' is not among the spec's eliminate_empty_output_lists", name);
}

ListOfListsBuilder::ListOfListsBuilder(const cl::Context& context, const ListBuilderSpec& spec)
    : impl_(detail::make_algorithm<detail::ListBuilder>(context, "list_builder", spec)) {}

BuiltLists ListOfListsBuilder::enqueue(const ListBuilderCall& call, Size n_objects,
                                       std::span<const Argument> args) const {
  return impl_->enqueue(call, n_objects, args);
}

}  // namespace clsplice
