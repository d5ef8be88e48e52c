// The algorithm behind BitonicSort: divides the network of bitonic/phases.cl into launches.
#pragma once

#include "primitives/key_format.hpp"
#include "primitives/policy_table.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

inline constexpr auto bitonic_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 8192, .steps = 3}},
    {DeviceClass::nvidia, 4, {.group_size = 512, .items = 16, .steps = 3}},
    {DeviceClass::other_gpu, 4, {.group_size = 256, .items = 8, .steps = 3}},
    {DeviceClass::gpu_on_cpu, 4, {.group_size = 16, .items = 8, .steps = 2}},
    {DeviceClass::short_loops, 4, {.group_size = 64, .items = 8, .steps = 2}},
});
/// By the bytes of a key and its payload together.
inline constexpr PolicyTable bitonic_table{"bitonic", 4, 8, bitonic_rows};

Policy bitonic_policy(const Target& target, std::size_t key_size, std::size_t payload_size);

struct BitonicSpec {
  DType key_dtype{};
  DType idx_dtype{};  ///< Of the payload, if there is one.
  Devices devices{};

  friend bool operator==(const BitonicSpec&, const BitonicSpec&) = default;
};

class Bitonic {
 public:
  Bitonic(ContextState& state, const BitonicSpec& spec);

  /// In place. There is at least one key, and `payloads` may be null.
  void append(CommandList& commands, const Array& keys, const Array& payloads, std::size_t axis) const;

 private:
  KeyFormat key_;
  KernelSet kernels_;
};

}  // namespace clsplice::detail
