// A kernel's built-in policies, and the ways to shrink one to fit a type and a device.
#pragma once

#include <functional>
#include <span>

#include "core/policy.hpp"

namespace clsplice::detail {

enum class DeviceClass {
  cpu,
  nvidia,           ///< Swept on an H100 and an H200.
  nvidia_portable,  ///< Its rows for gpu-portable, where they differ.
  amd,              ///< Not measured: tiles that leave room for three groups in 64 KiB of local memory.
  intel_gpu,        ///< Not measured: tiles whose items fit the 64 registers that a work-item has in a sub-group of 16.
  other_gpu,        ///< Not measured: tiles that leave room for two groups in 32 KiB of local memory.
  gpu_on_cpu,       ///< Only for tests. Small tiles compile quickly, and short inputs cross many of them.
  short_loops,      ///< For a driver that cuts long loops short: so many groups that no kernel nears its limit.
};

struct PolicyRow {
  DeviceClass devices;
  std::size_t element_size;
  Policy policy;
};

struct PolicyTable {
  std::string_view name;  ///< In tuning files.
  /// Each power of two between these may have a row. An element takes that of the next such size, or of the last.
  std::size_t least_size, most_size;
  /// The row for the size nearest to four bytes stands in for those that are missing. Devices with no rows at all take
  /// those of a wider class.
  std::span<const PolicyRow> rows;

  /// The tuning's if it has one. A blank one if the devices have no such kernel.
  PolicyRow row(const Target& target, std::size_t element_size) const;
  /// That row's policy, within the device's largest group.
  Policy policy(const Target& target, std::size_t element_size) const;
  /// Likewise, but on a GPU with fewer items if they are wider than the row's.
  Policy scaled_policy(const Target& target, std::size_t element_size) const;
};

inline constexpr std::size_t local_bytes_for_driver = 256;

/// Keeps the bytes in a work-item's hands about the same for a wider element.
std::size_t scaled(std::size_t count, std::size_t from_size, std::size_t to_size);

/// A CPU keeps the private values of a whole group on one stack, with many copies of each.
Policy within_stack(Policy policy, const DeviceFacts& device, std::size_t element_size);

/// Gives up items, then work-items, until `local_bytes` fits the device. @throws ArgumentError if it never does.
Policy within_local_memory(Policy policy, const DeviceFacts& device, std::size_t element_size,
                           const std::function<std::size_t(const Policy&)>& local_bytes);

}  // namespace clsplice::detail
