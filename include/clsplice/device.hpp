// Finding a device, and how kernels run on it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clsplice/opencl.hpp"

namespace clsplice {

/// Which family of kernels runs. The device picks one; CLSPLICE_STRATEGY or a Runtime overrides it.
enum class Strategy {
  cpu,              ///< A work-item runs a long loop.
  gpu_portable,     ///< Tiles in local memory; no group depends on the progress of another.
  gpu_single_pass,  ///< The same tiles, with look-back between groups.
};

/// "cpu", "gpu-portable" or "gpu-single-pass".
std::string_view to_string(Strategy strategy);

struct ListedDevice {
  cl::Device device;
  std::string number;  ///< "platform:device", as `find_device` takes it.
};

/// Every device of every platform; none if no driver is installed.
std::vector<ListedDevice> list_devices();

/// The first device that matches "gpu", "cpu", "platform:device" numbers, or part of a device's or platform's name
/// in any letter case. For an empty selector: the first GPU, else the first device. Those that the library cannot use,
/// such as devices below OpenCL 1.2, are passed over.
/// @throws ArgumentError that lists the devices, if none matches.
cl::Device find_device(std::string_view selector);
/// That device, and the others of its platform that match.
std::vector<cl::Device> find_devices(std::string_view selector);

/// An in-order queue on `find_device(CLSPLICE_DEVICE)`. Always the same queue; it is finished before the process exits.
cl::CommandQueue default_queue();

cl::Context context_of(const cl::CommandQueue& queue);
cl::Device device_of(const cl::CommandQueue& queue);
std::string name_of(const cl::Device& device);

}  // namespace clsplice
