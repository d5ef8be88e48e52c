#include "runtime/programs/type_probe.hpp"

#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/launch/capture.hpp"
#include "runtime/launch/launcher.hpp"
#include "runtime/launch/profiler.hpp"

namespace clsplice::detail {
namespace {

std::vector<DType> candidates_on(const DeviceFacts& device, const UserCode& code) {
  std::vector<DType> candidates = code.records;
  for (const DType& dtype : builtin_types()) {
    const bool is_missing = (!device.has_double && holds_floats_of(dtype, sizeof(cl_double))) ||
                            (!device.has_half && holds_floats_of(dtype, sizeof(cl_half)) && dtype.lanes() > 1);
    if (dtype.kind() != Kind::complex && !is_missing) candidates.push_back(dtype);
  }
  return candidates;
}

DType probe_on(ContextState& state, const DeviceFacts& device, const UserCode& code) {
  const std::vector<DType> candidates = candidates_on(device, code);
  std::string trials;
  for (const DType& candidate : candidates) trials += fmt::format("CLS_TRY({}) ", candidate.name());
  Recipe recipe{.macros = {{"CLS_TRIALS", trials}}, .is_probe = true};
  recipe.add_kernels("base/probe.cl", {"probe"});
  const FittedProgram program{state.programs.get(code, recipe, device), {device}, {}, recipe.entry_points};

  // A queue of its own, since one of the user's may be held up.
  const Profiler unseen(/*hides=*/true);
  const Capture uncaptured;
  CommandList commands(state, inspect_queue(make_queue(state.context(), device.id)()), no_settings());
  const Array answer = commands.allocate(dtype_of<cl_ulong>(), 3);
  Launcher(commands, program, 0)("probe", 1, answer);
  commands.submit();
  const std::vector<cl_ulong> facts = answer.to_vector<cl_ulong>();
  if (facts[0] < candidates.size()) return candidates[facts[0]];
  return DType(TypeInfo{Kind::opaque, code.dtype.name(), facts[1], facts[2]});
}

}  // namespace

DType probe_type(ContextState& state, const std::vector<Target>& targets, const UserCode& code,
                 const std::string& name) {
  UserCode probing = code;
  probing.dtype = DType(TypeInfo{Kind::name_only, name});
  DType dtype;
  for (const Target& target : targets) {
    const DType here = probe_on(state, target.device, probing);
    if (dtype.kind() != Kind::none && here != dtype) {
      refuse("{}: '{}' is {} on one device and {} on {}", code.name, name, describe(dtype), describe(here),
             target.device.name);
    }
    dtype = here;
  }
  if (dtype.size() == 0) refuse("{}: the type '{}' is empty", code.name, name);
  return dtype;
}

}  // namespace clsplice::detail
