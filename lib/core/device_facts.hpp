// What a device is and can do, and the strategy that follows from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "clsplice/device.hpp"
#include "core/quirks.hpp"
#include "core/stalls.hpp"
#include "core/sub_groups.hpp"

namespace clsplice::detail {

/// By PCI's numbers, which OpenCL uses. There are others.
enum class Vendor : cl_uint { amd = 0x1002, intel = 0x8086 };

struct DeviceFacts {
  cl_device_id id = nullptr;
  std::string name{};
  std::string driver{};  ///< All that tells this device's compiler from another.
  Vendor vendor{};       ///< Of the hardware, whoever made the driver.
  bool is_cpu = false;
  Quirks quirks{};
  bool has_double = false;
  bool has_half = false;
  bool has_long_atomics = false;
  bool has_exact_division = false;  ///< Of floats, and their roots, if a build asks for it.
  cl_uint nvidia_generation = 0;    ///< The major compute capability.
  SubGroups sub_groups{};
  std::size_t compute_units = 1;
  std::size_t max_group_size = 1;
  std::size_t local_memory = 0;
  std::size_t global_memory = 0;
  std::size_t max_allocation = 0;
  std::size_t max_grid = SIZE_MAX;  ///< In work-items.
  std::size_t max_parameter_bytes = SIZE_MAX;
  std::size_t max_constant_arrays = SIZE_MAX;
  std::size_t max_constant_bytes = SIZE_MAX;
  bool has_long_addresses = true;
  std::string unfitness{};  ///< Why the library cannot use the device; empty if it can.

  bool has(Quirk quirk) const { return quirks.has(quirk); }
};

struct Tuning;

/// Each program comes in two: a call takes the second if the device holds its length or one of its scalars.
enum class Dispatch { plain, counted };

/// A device with the strategy and the tuning that a kernel object uses on it.
struct Target {
  DeviceFacts device{};
  Strategy strategy = Strategy::cpu;
  std::shared_ptr<const Tuning> tuning{};  ///< Null for the built-in table alone.
  Dispatch dispatch = Dispatch::plain;
  std::size_t sub_group_size = 0;  ///< That the kernels are to have; 0 for no use of OpenCL's sub-group functions.
  Stalls stalls{};
};

DeviceFacts query_facts(cl_device_id device);

/// For a type that kernels copy whole. @throws ArgumentError if the device would get that wrong.
void require_copyable(const DeviceFacts& device, std::string_view what, std::size_t size, std::size_t alignment);

/// @throws ArgumentError for an unknown name.
Strategy parse_strategy(std::string_view name);

/// The device's own strategy, unless one is forced. @throws ArgumentError if that one cannot run there.
Strategy choose_strategy(const DeviceFacts& device, std::optional<Strategy> forced);

/// The value of an environment variable; empty if it is not set.
std::string environment(const char* name);

}  // namespace clsplice::detail
