// A kernel as `tune` sees it: its table, what may be changed there, and work on which to check and time a policy.
#pragma once

#include "primitives/policy_table.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// A sweep tries no other values, and a tuning file may hold no others.
struct Knob {
  std::string_view name;
  std::size_t Policy::*field;
  std::vector<std::size_t> values;  ///< Ascending.
};
using Knobs = std::vector<Knob>;

/// The usual ones.
namespace knob {
std::vector<std::size_t> doubling(std::size_t first, std::size_t last);
std::vector<std::size_t> every_other(std::size_t first, std::size_t last);
Knob group_size(std::vector<std::size_t> values = doubling(32, 1024));
Knob items(std::vector<std::size_t> values = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32});
Knob groups_per_unit(std::vector<std::size_t> values = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128});
Knob window(std::vector<std::size_t> values = {16, 32, 48, 64, 96, 128, 256});
/// Adds the window and the prefetch, if the target has look-back.
Knobs with_look_back(Knobs knobs, const Target& target, Knob watched = window());
Knob cpu_groups();
/// That, and the size of a CPU's tile.
Knobs cpu_tiles();
}  // namespace knob

/// One kernel, for one size of element, in a state whose tuning has the policy to try.
struct TuningCase {
  ContextState& state;
  cl::Device device;
  DType dtype;  ///< Unsigned, of that size.
  Policy built_in;

  template <class Algorithm, class Spec, class... Args>
  std::shared_ptr<const Algorithm> build(Spec spec, const Args&... args) const {
    spec.devices.push_back(device);
    return std::make_shared<const Algorithm>(state, spec, args...);
  }
};

/// Work on two arrays of random bits, of any one length. Where it needs an operator that is exclusive or, which costs
/// what a sum does and lets the host work on bytes, whatever the type.
struct Workload {
  using Results = std::vector<std::string>;

  std::function<std::vector<Array>(CommandList& commands, const Array& x, const Array& y)> append;
  /// The bytes of the same results, by plain loops. Those that it leaves out at an end must be left unwritten.
  std::function<Results(std::string_view x, std::string_view y)> solve;
  DType x_dtype{};  ///< By default the case's, like the next.
  DType y_dtype{};
  std::size_t longest = SIZE_MAX;
};

struct Tunable {
  const PolicyTable* table;
  /// None if the target has no such kernel.
  std::function<Knobs(const Target& target)> knobs;
  /// What the workload's kernel gets on the target.
  std::function<Policy(const Target& target, const DType& dtype)> fitted;
  std::function<Workload(const TuningCase& tried)> workload;
};

// For the host's side of workloads. Numbers are little-endian.

void xor_into(std::string& total, std::string_view element);
std::string bytes_of(std::uint64_t number, std::size_t size);
/// The indices of the keys, in their stable order.
std::vector<std::size_t> stable_order(std::string_view keys, std::size_t size);
std::string gathered(std::string_view elements, std::size_t size, std::span<const std::size_t> order);

}  // namespace clsplice::detail
