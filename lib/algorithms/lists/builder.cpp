#include "algorithms/lists/builder.hpp"

#include <bit>

#include "core/check.hpp"
#include "core/limits.hpp"
#include "primitives/index_type.hpp"
#include "primitives/look_back.hpp"
#include "runtime/launch/capture.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

/// Whether nothing could show how often `generate` runs.
bool is_pure(const KernelSet& kernels) {
  const UserCode& code = kernels.code();
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    if (code.parameters[index].is_array && kernels.accesses()[index] == Access::write) return false;
  }
  return are_repeatable(code, {.may_print = code.survey.identifiers.contains("printf") || code.survey.is_incomplete});
}

}  // namespace

ListBuilder::ListBuilder(ContextState& state, const ListBuilderSpec& spec)
    : kernels_(state, lists_text(spec), spec.devices),
      lists_(list_forms(kernels_.code(), spec)),
      stashes_(spec.complex_kernel && !spec.debug && is_pure(kernels_)),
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
  kernels_.build([this, debug = spec.debug, is_complex = spec.complex_kernel](const Target& target) {
    Recipe recipe = lists_recipe(kernels_.code(), lists_, debug, target.dispatch);
    recipe.define("CLS_STASHES", stashes_);
    add_map(recipe, target, lists_policy(target, is_complex));
    return recipe;
  });
}

void ListBuilder::append_generate(CommandList& commands, const Binding& binding, const Work& work,
                                  bool is_counting) const {
  binding.declare_arrays(commands);
  commands.use(work.aside, Access::write);
  KernelArguments own;
  std::vector<cl_ulong> given(ceil_div(lists_.size(), lists_in_a_word));
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    commands.use(work.positions[index], Access::read);
    own.insert(own.end(), {buffer_argument(work.entries[index]), buffer_argument(work.positions[index])});
    const cl_ulong bits = (work.entries[index] ? 1U : 0U) | (work.positions[index] ? 2U : 0U);
    given[index / lists_in_a_word] |= bits << (index % lists_in_a_word * 2);
  }
  for (const cl_ulong word : given) own.push_back(KernelArgument::of(word));
  own.insert(own.end(),
             {buffer_argument(work.aside), KernelArgument::of(cl_ulong{2 * work.stash_bytes + (is_counting ? 1 : 0)})});
  const Extent extent = binding.extent(commands, work.rows, {}, work.lengths ? Dispatch::counted : Dispatch::plain);
  if (extent.dispatch() == Dispatch::counted) {
    own.insert(own.end(), {buffer_argument(work.lengths), KernelArgument::of(cl_long{work.lengths ? 0 : -1})});
    for (const Array& entries : work.entries) own.push_back(KernelArgument::of(entries ? entries.size() : 0));
  }
  launch_map({commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent, binding.values(), own});
}

/// A power of two for each list, so that any entry which fits is aligned. Only what is used costs time.
void ListBuilder::add_stash(CommandList& commands, Work& work) const {
  constexpr std::size_t most_bytes = 512;
  const std::size_t all_lists = work.rows.count * lists_.size();
  const std::size_t budget = std::min(commands.device().global_memory / 64, commands.device().max_allocation / 2);
  work.stash_bytes = std::bit_floor(std::min(budget / all_lists, most_bytes));
  if (work.stash_bytes == 0) return;
  // With capacities both passes are in one list, and a graph's calls can share the memory.
  const std::size_t bytes = all_lists * work.stash_bytes;
  work.aside =
      work.lengths ? commands.scratch(dtype_of<cl_uchar>(), bytes) : commands.allocate(dtype_of<cl_uchar>(), bytes);
}

std::vector<std::size_t> ListBuilder::checked_capacities(const ListCapacity& given,
                                                         const std::vector<bool>& is_built) const {
  const UserCode& code = kernels_.code();
  for (const auto& [name, entries] : given.by_name) find_list(code, lists_, "capacity", name);
  std::vector<std::size_t> capacities(lists_.size());
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    if (!is_built[index]) continue;
    const auto named = given.by_name.find(lists_[index].name);
    if (named == given.by_name.end() && !given.of_each)
      refuse("{}: capacity: the list '{}' has none; give one to each list", code.name, lists_[index].name);
    capacities[index] = named != given.by_name.end() ? named->second : given.of_each.value_or(0);
    require_indexable(code, capacities[index], "the capacity");
  }
  return capacities;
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
    const std::size_t total = work.lengths ? 0 : checked_total(lists_[mother], positions);
    const auto [starts, nonempty_indices, compressed_indices] =
        work.numbers[mother] ? positions_.compact(commands, positions, work.numbers[mother], /*waits=*/!work.lengths)
                             : Positions::Compacted{positions_.as_indices(commands, positions), {}, {}};
    for (std::size_t index = 0; index < lists_.size(); ++index) {
      const ListForm& list = lists_[index];
      if (list.mother != mother || !work.is_built[index]) continue;
      const Array entries = work.entries[index] =
          commands.allocate(list.dtype, work.lengths ? work.capacities[index] : total);
      result[list.name] = {entries.size(), starts,
                           work.lengths ? entries.first(work.lengths.slice(index + 1, index + 2)) : entries};
      if (compressed_indices) result.compactions_[list.name] = {nonempty_indices, compressed_indices};
    }
  }
  append_generate(commands, Binding(kernels_, args), work, /*is_counting=*/false);
  return result;
}

ListBuilder::Work ListBuilder::append_counting(CommandList& commands, const ListBuilderCall& call,
                                               const Indices& objects, std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  const bool is_counted = !objects.limits.empty();
  require_indexable(code, objects.count + (call.capacity ? 1 : 0));  // The number of rows is then a count.
  const std::vector<Array> none(lists_.size());
  // From -1, there is one row more than the count.
  Work work{{-1, 1, objects.count + 1, objects.limits}, std::vector(lists_.size(), true), none, none, none};
  for (const std::string& name : call.omit_lists) work.is_built[find_list(code, lists_, "omit_lists", name)] = false;
  if (call.capacity) {
    work.capacities = checked_capacities(call.capacity, work.is_built);
    work.lengths = commands.allocate(index_type_of(code), 1 + lists_.size());
  }
  const Array row_count = is_counted ? work.lengths.first(1) : Array();
  const auto for_each_row = [&](const DType& dtype) {
    return with_count(commands.allocate(dtype, work.rows.count), row_count);
  };
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    Array& positions = work.positions[lists_[index].mother];
    if (work.is_built[index] && !positions) positions = for_each_row(count_type_of(code));
  }
  if (find_difference_) work.aside = for_each_row(dtype_of<cl_ulong>());
  if (stashes_ && !call.allocator) add_stash(commands, work);  // An arena may have no room for it.
  append_generate(commands, binding, work, /*is_counting=*/true);
  work.rows = {.count = work.rows.count};  // The second pass has the rows of the first, whatever that did to the count.
  work.rows.limits.add(row_count);
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    if (!work.positions[index]) continue;
    positions_.accumulate(commands, work.positions[index]);
    if (lists_[index].drops_empty_lists)
      work.numbers[index] = positions_.number_nonempty(commands, work.positions[index]);
  }
  return work;
}

BuiltLists ListBuilder::enqueue(const ListBuilderCall& call, const Indices& objects, std::span<const Argument> args,
                                const Array& other_array) const {
  const std::string& name = kernels_.code().name;
  if (!call.capacity) Capture::forbid(name + ": a call with no capacity");
  if (find_difference_) Capture::forbid(name + ": a call under debug");
  CommandList counting(kernels_.state(), kernels_.queue_for(call.queue, args, other_array), call);
  const Work work = append_counting(counting, call, objects, args);
  std::optional<CommandList> after_wait;
  if (!call.capacity) {
    counting.submit();
    after_wait.emplace(kernels_.state(), counting.queue(), call);
  }
  CommandList& writing = after_wait ? *after_wait : counting;
  ListMap lists = append_writing(writing, work, args);
  const Array difference = find_difference_ ? find_difference_->append(writing, {}, arguments(work.aside)) : Array();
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
  return impl_->enqueue(call, {.count = n_objects}, args);
}

BuiltLists ListOfListsBuilder::enqueue_counted(const ListBuilderCall& call, const Array& objects,
                                               std::span<const Argument> args) const {
  using namespace detail;
  // One element might be meant as the number itself.
  if (!objects.count()) refuse("the objects are a number or a counted view: pass x.size() or x.first(count)");
  if (&view_of(objects).storage->state() != &impl_->state()) refuse("the objects belong to another context");
  if (call.capacity) return impl_->enqueue(call, Indices::of(objects), args, objects);
  Capture::forbid("a list builder's call with no capacity");
  return impl_->enqueue(call, {.count = resolved(objects, {call.queue, call.wait_for}).size()}, args, objects);
}

}  // namespace clsplice
