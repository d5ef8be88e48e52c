#include "runtime/programs/kernel_set.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "codegen/analysis/effects.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "runtime/memory/storage.hpp"
#include "runtime/programs/type_probe.hpp"

namespace clsplice::detail {
namespace {

std::vector<Target> targets_for(const ContextState& state, const std::vector<cl::Device>& devices) {
  std::vector<Target> targets;
  targets.reserve(state.devices.size());
  for (const cl::Device& device : devices) targets.push_back(state.target_for(device()));
  if (devices.empty()) {
    for (const DeviceFacts& device : state.devices) targets.push_back(state.target_for(device.id));
  }
  return targets;
}

std::vector<Access> accesses_of(const UserCode& code) {
  Effects effects;
  for (const NamedText& snippet : code.snippets) effects |= effects_of(code, snippet.text, {});
  std::vector<Access> accesses(code.parameters.size(), Access::write);
  for (std::size_t index = 0; index < accesses.size(); ++index) {
    if (code.parameters[index].is_const && !effects.arrays[index].may_write) accesses[index] = Access::read;
  }
  return accesses;
}

void require_copyable_types(const UserCode& code, const DeviceFacts& device) {
  const auto require = [&](const DType& dtype) {
    if (dtype.kind() != Kind::none) require_copyable(device, dtype.name(), dtype.size(), dtype.alignment());
  };
  require(code.dtype);
  for (const Parameter& parameter : code.parameters) require(parameter.dtype);
  for (const NamedType& other : code.other_types) require(other.dtype);
}

/// A user's code keeps its language, and so its meaning. It gets sub-groups only of a size that can be required: a
/// compiler that picks one for each kernel would give the variants of a float scan different bits.
void settle_sub_groups(Recipe& recipe, const UserCode& code, const DeviceFacts& device) {
  if (recipe.sub_group_size == 0) return;
  const bool is_users =
      !code.snippets.empty() || !code.preamble.empty() || !code.arguments.empty() || !code.options.for_driver.empty();
  if ((is_users && !device.sub_groups.can_require_size) ||
      !includes_template(recipe.templates, "base/vendor_sub_groups.cl")) {
    recipe.sub_group_size = 0;
  } else if (!is_users) {
    recipe.language = device.sub_groups.language;
  }
}

/// The recipe's, unless a kernel that may rely on that has another.
std::size_t built_sub_group_size(const Recipe& recipe, const std::vector<Kernel>& kernels, const DeviceFacts& device) {
  // PoCL 7.1 keeps to a required size, but reports another.
  if (recipe.sub_group_size == 0 || device.sub_groups.can_require_size) return recipe.sub_group_size;
  for (const Kernel& kernel : kernels) {
    if (kernel.group_size() != recipe.policy.group_size) continue;
    const std::size_t size = sub_group_size_of(kernel.handle(), device.id, kernel.group_size());
    if (size != recipe.sub_group_size) return size;
  }
  return recipe.sub_group_size;
}

}  // namespace

std::size_t FittedProgram::index_of(std::string_view kernel) const {
  const auto found = std::ranges::find(entry_points, kernel, &EntryPoint::name);
  if (found == entry_points.end()) throw std::logic_error(fmt::format("the recipe has no kernel '{}'", kernel));
  return static_cast<std::size_t>(found - entry_points.begin());
}

KernelSet::KernelSet(ContextState& state, const SpecText& spec, const std::vector<cl::Device>& devices)
    : state_(state),
      targets_(targets_for(state, devices)),
      code_(read_spec(spec, [&](const UserCode& code,
                                const std::string& name) { return probe_type(state, targets_, code, name); })),
      accesses_(accesses_of(code_)),
      programs_(targets_.size()) {}

const Target& KernelSet::target_for(const Queue& queue) const {
  const auto found = std::ranges::find(targets_, queue.device, [](const Target& target) { return target.device.id; });
  if (found == targets_.end()) {
    refuse("{}: the queue is on {}, which is not among the spec's devices", code_.name, query_facts(queue.device).name);
  }
  return *found;
}

QueuePtr KernelSet::queue_for(const cl::CommandQueue& named, std::span<const Argument> args,
                              const Array& other_array) const {
  // The binder refuses any other, by its name.
  const auto is_ours = [&](const Array* array) {
    return array != nullptr && *array && &view_of(*array).storage->state() == &state_;
  };
  for (const bool takes_arrays : {true, false}) {
    for (std::size_t index = 0; index < std::min(args.size(), code_.parameters.size()); ++index) {
      const auto* array = std::get_if<Array>(&args[index].value());
      if (code_.parameters[index].is_array == takes_arrays && is_ours(array))
        return choose_queue(named, view_of(*array));
    }
  }
  if (is_ours(&other_array)) return choose_queue(named, view_of(other_array));
  if (named() == nullptr) return state_.fallback_queue(targets_.front().device.id);
  QueuePtr queue = inspect_queue(named());
  if (queue->context() != state_.context()) refuse("{}: the queue belongs to another context", code_.name);
  return queue;
}

const FittedProgram& KernelSet::Slot::fill(FittedProgram built) {
  auto own = std::make_unique<const FittedProgram>(std::move(built));
  const FittedProgram* other = nullptr;
  return program.compare_exchange_strong(other, own.get()) ? *own.release() : *other;
}

void KernelSet::build(MakeRecipe make_recipe) {
  only_recipe_ = std::move(make_recipe);
  for (const Target& target : targets_) program(target, 0, Dispatch::plain, only_recipe_);
}

void KernelSet::build_plain(const MakeRecipe& make_recipe) {
  for (const Target& target : targets_) slots_of(target, 0)[0].fill(build_to_fit(target, Dispatch::plain, make_recipe));
}

void KernelSet::build_counted(const MakeRecipe& make_recipe) {
  for (const Target& target : targets_) program(target, 0, Dispatch::counted, make_recipe);
}

const FittedProgram& KernelSet::fill(Slots& both, const Target& wanted, Dispatch dispatch,
                                     const MakeRecipe& make_recipe) const {
  const FittedProgram& built =
      both[static_cast<std::size_t>(dispatch)].fill(build_to_fit(wanted, dispatch, make_recipe));
  // A later build would read such headers again.
  const bool needs_both = state_.programs.wants_both_dispatches || code_.survey.has_computed_include;
  try {
    if (needs_both && dispatch == Dispatch::plain) fill(both, wanted, Dispatch::counted, make_recipe);
  } catch (
      const ArgumentError& error) {  // It has more arguments. If they are too many, that is for a counted call to hear.
    state_.settings.log("{}: no counted calls: {}", code_.name, error.what());
  }
  return built;
}

FittedProgram KernelSet::build_to_fit(const Target& wanted, Dispatch dispatch, const MakeRecipe& make_recipe) const {
  constexpr std::size_t least_local_memory = 1024;
  Target target = wanted;
  target.dispatch = dispatch;
  DeviceFacts& limits = target.device;
  require_copyable_types(code_, limits);
  for (;;) {
    Recipe recipe = make_recipe(target);
    recipe.dispatch = dispatch;
    settle_sub_groups(recipe, code_, limits);
    const std::shared_ptr<const Program> program = state_.programs.get(code_, recipe, wanted.device);
    const std::vector<Kernel>& kernels = program->kernels;
    const auto unfit = std::ranges::find_if(kernels, [&](const Kernel& kernel) { return !kernel.fits(wanted.device); });
    if (unfit == kernels.end()) {
      const std::size_t built = built_sub_group_size(recipe, kernels, limits);
      if (built == recipe.sub_group_size) return {program, target, recipe.policy, recipe.entry_points};
      // The compiler may choose yet another size for the next source, so only one is tried.
      target.sub_group_size = target.sub_group_size == wanted.sub_group_size && is_usable_sub_group(built) ? built : 0;
      state_.settings.log("{}: its sub-groups have {} work-items, not {}; trying {}", code_.name, built,
                          recipe.sub_group_size, target.sub_group_size);
      continue;
    }
    const std::string lack = fmt::format("{} has groups of {} and {} bytes of local memory, but {} allows it {} and {}",
                                         unfit->name(), unfit->group_size(), unfit->local_bytes(), limits.name,
                                         unfit->group_limit(), wanted.device.local_memory);
    if (unfit->group_size() > unfit->group_limit()) {
      limits.max_group_size = std::bit_floor(unfit->group_limit());
    } else {
      limits.local_memory = limits.local_memory / 4 * 3;
    }
    if (limits.max_group_size == 0 || limits.local_memory < least_local_memory) refuse("{}: {}", code_.name, lack);
    state_.settings.log("{}: {}; trying a smaller policy", code_.name, lack);
  }
}

}  // namespace clsplice::detail
