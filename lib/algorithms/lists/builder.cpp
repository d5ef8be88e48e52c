// ListOfListsBuilder: count, scan, allocate, write.
#include "algorithms/lists/builder.hpp"

#include <algorithm>
#include <limits>

#include "algorithms/lists/declarations.hpp"
#include "algorithms/lists/positions.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/map.hpp"

namespace clsplice {
namespace detail {

class ListBuilder {
 public:
  ListBuilder(ContextState& state, const ListBuilderSpec& spec);

  BuiltLists enqueue(const ListBuilderCall& call, std::size_t objects, std::span<const Argument> args) const;

 private:
  /// The arrays of one call. Those of a list are null where it does not need them.
  struct Work {
    const ListBuilderCall& call;
    const Binding& binding;
    QueuePtr queue;
    std::size_t objects;
    std::vector<Array> positions;
    std::vector<Array> entries;
    Array digests{};
    std::vector<Array> other_results{};  ///< What the returned event must cover too.
  };

  const FittedProgram& program(const Target& wanted) const;
  cl::Event run_generate(const Work& work, bool is_counting) const;
  std::size_t checked_total(const ListForm& list, const Array& positions) const;
  void allocate_lists(Work& work, const std::vector<bool>& is_built, ListMap& result) const;
  void check_digests(const Work& work) const;

  KernelSet kernels_;
  std::vector<ListForm> lists_;
  bool is_complex_;
  Positions positions_;
  std::optional<Reduction> find_difference_;  // Under `debug`.
};

ListBuilder::ListBuilder(ContextState& state, const ListBuilderSpec& spec)
    : kernels_(state, lists_text(spec), spec.devices),
      lists_(list_forms(kernels_.code(), spec)),
      is_complex_(spec.complex_kernel),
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
  for (const Target& target : kernels_.targets()) program(target);
}

const FittedProgram& ListBuilder::program(const Target& wanted) const {
  return kernels_.program(wanted, 0, [&](const Target& target) {
    Recipe recipe = lists_recipe(kernels_.code(), lists_, find_difference_.has_value());
    add_map_stage(recipe, target, lists_policy(target, is_complex_));
    return recipe;
  });
}

cl::Event ListBuilder::run_generate(const Work& work, bool is_counting) const {
  const FittedProgram& generate = program(kernels_.target_for(*work.queue));
  Submission submission(kernels_.state(), work.queue, work.call);
  work.binding.declare_arrays(submission);
  RawArguments own;
  const auto pass = [&](const Array& array, Access access) {
    if (array) submission.use(view_of(array), access);
    own.push_back(buffer_argument(array));
  };
  std::vector<cl_ulong> given(ceil_div(lists_.size(), lists_in_a_word));
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    pass(work.entries[index], Access::write);
    pass(work.positions[index], is_counting ? Access::write : Access::read);
    const cl_ulong bits = (work.entries[index] ? 1U : 0U) | (work.positions[index] ? 2U : 0U);
    given[index / lists_in_a_word] |= bits << (index % lists_in_a_word * 2);
  }
  for (const cl_ulong word : given) own.push_back(RawArgument::of(word));
  pass(work.digests, Access::write);
  for (const Array& result : work.other_results) submission.use(view_of(result), Access::read);
  launch_map_stage(submission, generate, lists_policy(generate.target, is_complex_), {.count = work.objects + 1},
                   work.binding.values(), own, cl_long{is_counting ? 1 : 0});
  return submission.finish();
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

void ListBuilder::allocate_lists(Work& work, const std::vector<bool>& is_built, ListMap& result) const {
  const Allocator& allocator = work.call.allocator;
  for (std::size_t mother = 0; mother < lists_.size(); ++mother) {
    const Array& positions = work.positions[mother];
    if (!positions) continue;
    const std::size_t total = checked_total(lists_[mother], positions);
    const auto [starts, nonempty_indices, compressed_indices] =
        lists_[mother].drops_empty_lists ? positions_.compact(positions, allocator)
                                         : Positions::Compacted{positions_.as_indices(positions, allocator), {}, {}};
    work.other_results.push_back(starts);
    if (compressed_indices) work.other_results.push_back(compressed_indices);

    for (std::size_t index = 0; index < lists_.size(); ++index) {
      const ListForm& list = lists_[index];
      if (list.mother != mother || !is_built[index]) continue;
      work.entries[index] = allocate(kernels_.state(), work.queue, list.dtype, total, allocator);
      result[list.name] = {total, starts, work.entries[index]};
      if (compressed_indices) result.compactions_[list.name] = {nonempty_indices, compressed_indices};
    }
  }
}

void ListBuilder::check_digests(const Work& work) const {
  if (!find_difference_) return;
  const std::array<Argument, 1> args{work.digests};
  const auto object = find_difference_->enqueue({.allocator = work.call.allocator}, args).value.item<cl_long>();
  if (object == std::numeric_limits<cl_long>::max()) return;
  refuse("{}: generate appended differently for object {} in its second pass; it must not depend on what it changes",
         kernels_.code().name, object);
}

BuiltLists ListBuilder::enqueue(const ListBuilderCall& call, std::size_t objects,
                                std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  require_indexable(code, objects);
  std::vector<bool> is_built(lists_.size(), true);
  for (const std::string& name : call.omit_lists) is_built[find_list(code, lists_, "omit_lists", name)] = false;

  const std::vector<Array> none(lists_.size());
  Work work{call, binding, binding.queue(call.queue), objects, none, none};
  const auto for_each_object = [&](const DType& dtype) {
    return allocate(kernels_.state(), work.queue, dtype, objects + 1, call.allocator);
  };
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    Array& positions = work.positions[lists_[index].mother];
    if (is_built[index] && !positions) positions = for_each_object(count_type_of(code));
  }
  if (find_difference_) work.digests = for_each_object(dtype_of<cl_ulong>());

  run_generate(work, /*is_counting=*/true);
  for (const Array& positions : work.positions) {
    if (positions) positions_.accumulate(positions, call.allocator);
  }
  BuiltLists result;
  allocate_lists(work, is_built, result.lists);
  result.event = run_generate(work, /*is_counting=*/false);
  check_digests(work);
  return result;
}

void build_list_builder(ContextState& state, const ListBuilderSpec& spec) { const ListBuilder built(state, spec); }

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
