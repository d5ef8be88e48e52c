#include "primitives/policy_table.hpp"

#include <bit>

#include "core/check.hpp"

namespace clsplice::detail {
namespace {

DeviceClass class_of(const Target& target) {
  if (target.strategy == Strategy::cpu) return DeviceClass::cpu;
  if (target.device.has(Quirk::cuts_long_loops)) return DeviceClass::short_loops;
  if (target.device.is_cpu) return DeviceClass::gpu_on_cpu;
  if (target.device.has(Quirk::takes_ptx))
    return target.strategy == Strategy::gpu_portable ? DeviceClass::nvidia_portable : DeviceClass::nvidia;
  if (target.device.vendor == Vendor::amd) return DeviceClass::amd;
  return target.device.vendor == Vendor::intel ? DeviceClass::intel_gpu : DeviceClass::other_gpu;
}

/// The class whose rows these devices take for an element of that size.
DeviceClass class_in(std::span<const PolicyRow> rows, DeviceClass devices, std::size_t size) {
  const auto has_row = [&](const PolicyRow& row) { return row.devices == devices && row.element_size == size; };
  if (devices == DeviceClass::nvidia_portable)
    return std::ranges::any_of(rows, has_row) ? devices : DeviceClass::nvidia;
  const bool is_guessed = devices == DeviceClass::amd || devices == DeviceClass::intel_gpu;
  return is_guessed && std::ranges::count(rows, devices, &PolicyRow::devices) == 0 ? DeviceClass::other_gpu : devices;
}

}  // namespace

PolicyRow PolicyTable::row(const Target& target, std::size_t element_size) const {
  const std::size_t size = std::clamp(std::bit_ceil(element_size), least_size, most_size);
  PolicyRow found{class_in(rows, class_of(target), size), size, {}};
  if (target.tuning && target.tuning->policies.contains({name, size}))
    return {found.devices, size, target.tuning->policies.at({name, size})};
  for (const PolicyRow& row : rows) {
    if (row.devices != found.devices) continue;
    if (row.element_size == size) return row;
    if (row.element_size == std::clamp(sizeof(cl_int), least_size, most_size)) found = row;
  }
  return found;
}

Policy PolicyTable::policy(const Target& target, std::size_t element_size) const {
  Policy found = row(target, element_size).policy;
  if (found.group_size > target.device.max_group_size) found.group_size = std::bit_floor(target.device.max_group_size);
  return found;
}

Policy PolicyTable::scaled_policy(const Target& target, std::size_t element_size) const {
  Policy found = policy(target, element_size);
  if (target.strategy != Strategy::cpu)
    found.items = scaled(found.items, row(target, element_size).element_size, element_size);
  return found;
}

std::size_t scaled(std::size_t count, std::size_t from_size, std::size_t to_size) {
  return std::clamp<std::size_t>(count * from_size / to_size, 1, count);
}

Policy within_stack(Policy policy, const DeviceFacts& device, std::size_t element_size) {
  constexpr std::size_t most_bytes = std::size_t{128} << 10;
  while (device.is_cpu && policy.group_size > 1 && policy.group_size * element_size > most_bytes)
    policy.group_size = std::bit_floor(policy.group_size - 1);
  return policy;
}

Policy within_local_memory(Policy policy, const DeviceFacts& device, std::size_t element_size,
                           const std::function<std::size_t(const Policy&)>& local_bytes) {
  while (local_bytes(policy) + local_bytes_for_driver > device.local_memory) {
    if (policy.items > 1) {
      policy.items = std::max<std::size_t>(policy.items - 2, 1);
    } else if (policy.group_size > 1) {
      policy.group_size = std::bit_floor(policy.group_size - 1);
    } else {
      refuse("an element of {} bytes is too large for the {} bytes of local memory of {}", element_size,
             device.local_memory, device.name);
    }
  }
  return policy;
}

}  // namespace clsplice::detail
