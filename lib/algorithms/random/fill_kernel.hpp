// The program behind a fill, and its launch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "clsplice/rng.hpp"
#include "primitives/policy_table.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

// Items are the rows of a batch, and a group of one means the CPU's kernel. For normal doubles, each group first loads
// the ziggurat's layers.
inline constexpr auto fill_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 32, .groups_per_unit = 8}},
    {DeviceClass::nvidia, 4, {.group_size = 128, .items = 4, .unroll = 16}},
    {DeviceClass::other_gpu, 4, {.group_size = 128, .items = 4, .unroll = 16}},
    {DeviceClass::gpu_on_cpu, 4, {16, 4, 2}},
    {DeviceClass::short_loops, 4, {64, 4}},
});
inline constexpr auto normal_fill_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 8, {.items = 32, .groups_per_unit = 8}},
    {DeviceClass::nvidia, 8, {.group_size = 256, .items = 4, .groups_per_unit = 12, .unroll = 2}},
    {DeviceClass::other_gpu, 8, {.group_size = 128, .items = 4, .groups_per_unit = 8, .unroll = 8}},
    {DeviceClass::gpu_on_cpu, 8, {16, 4, 2}},
    {DeviceClass::short_loops, 8, {64, 4}},
});
inline constexpr PolicyTable fill_table{"fill", 4, 4, fill_rows};
inline constexpr PolicyTable normal_fill_table{"normal_fill", 8, 8, normal_fill_rows};

Policy fill_policy(const Target& target, bool has_layers);

/// One of the cases of `random/common.cl`.
struct FillForm {
  std::string_view name;  ///< Its macro, after CLS_FILLS_.
  std::size_t width;      ///< Of a draw, in bits.
  DType output;
  TandemPart part = TandemPart::exact;
  std::size_t draws_per_unit = 1;
  Devices devices{};

  friend bool operator==(const FillForm&, const FillForm&) = default;
};

struct FillJob {
  Rng rng;  ///< At the first draw.
  Array out;
  std::size_t offset = 0;  ///< This and the size are in the form's outputs.
  std::size_t size = 0;
  std::size_t lead = 0;  ///< 1 if the output before `offset` gets the second half of the pair before the first draw.
  std::uint64_t range = 0;
  Array table{};
};

class FillKernel {
 public:
  FillKernel(ContextState& state, const FillForm& form);

  void append(CommandList& commands, const FillJob& job) const;

 private:
  Recipe make_recipe(const Target& target) const;

  FillForm form_;
  KernelSet kernels_;
};

}  // namespace clsplice::detail
