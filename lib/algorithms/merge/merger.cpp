// The algorithm behind `merge`.
#include "algorithms/merge/ordered.hpp"
#include "algorithms/merge/policy.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"

namespace clsplice::detail {

Merger::Merger(ContextState& state, const OrderedSpec& spec) : OrderedKernels(state, spec) {
  const std::size_t payload_size = spec.value_dtype.kind() != Kind::none ? complete_type(spec.value_dtype).size() : 0;
  require_small("merge", "values", payload_size, largest_scanned);
  kernels_.build([this, payload_size, has_radix_order = spec.has_radix_order](const Target& target) {
    Recipe recipe = two_arrays_recipe(target, merge_table, payload_size);
    if (has_radix_order) {
      recipe.define("CLS_HAS_RADIX_ORDER", true);
      recipe.parameters.insert(recipe.parameters.end(), {{"ulong", "cls_flip"}, {"ulong", "cls_mask"}});
    }
    add_pass(recipe, target);
    return recipe;
  });
}

KeysAndValues Merger::append(CommandList& commands, const KeysAndValues& a, const KeysAndValues& b,
                             std::span<const Argument> extras, const KernelArguments& order) const {
  const Binding binding = bind(commands, a.keys, b.keys, extras);
  for (const auto& [role, run] : {std::pair("a_values", &a), std::pair("b_values", &b)}) {
    if (!run->values) continue;
    binding.require_match(view_of(run->values), a.values.dtype(), role);
    if (run->values.capacity() != run->keys.capacity())
      refuse("merge: there are {} {} for {} keys", run->values.capacity(), role, run->keys.capacity());
    commands.use(run->values, Access::read);
  }
  const auto [launch, count] = launcher_for(commands, binding, a, b, order);
  const auto result_like = [&, &total = count, size = launch.size()](const Array& input) {
    return input ? with_count(commands.allocate(input.dtype(), size), total) : Array();
  };
  KeysAndValues merged{result_like(a.keys), result_like(a.values)};
  if (launch.size() == 0) return merged;
  const Alarm alarm = make_alarm(launch);
  launch_pass(launch, merged, alarm);
  launch_restore(launch, merged, alarm);
  return merged;
}

}  // namespace clsplice::detail
