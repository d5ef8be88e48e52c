#include "clsplice/device.hpp"

#include <algorithm>
#include <vector>

#include "core/check.hpp"
#include "core/device_facts.hpp"
#include "core/text.hpp"
#include "runtime/context/queue.hpp"

namespace clsplice {
namespace {

using detail::check;
using detail::lower_case;

struct Candidate {
  cl_device_id id;
  cl_device_type type;
  std::string number;  // "platform:device"
  std::string name;    // With the platform's.
  std::string unfitness;
};

/// Calls clGetPlatformIDs or clGetDeviceIDs, each of which has its own status for "none".
template <class Id, class Function, class... Args>
std::vector<Id> list_ids(Function function, const char* call, Args... args) {
  cl_uint count = 0;
  const cl_int status = function(args..., 0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR || status == CL_DEVICE_NOT_FOUND) return {};
  check(status, call);
  std::vector<Id> ids(count);
  if (count > 0) check(function(args..., count, ids.data(), nullptr), call);
  return ids;
}

std::vector<Candidate> all_candidates() {
  std::vector<Candidate> candidates;
  const auto platforms = list_ids<cl_platform_id>(CLSPLICE_NAMED(clGetPlatformIDs));
  for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
    const auto platform_name = detail::query_list<std::string>(CLSPLICE_NAMED(clGetPlatformInfo), platforms[platform],
                                                               cl_uint{CL_PLATFORM_NAME});
    const auto devices =
        list_ids<cl_device_id>(CLSPLICE_NAMED(clGetDeviceIDs), platforms[platform], cl_device_type{CL_DEVICE_TYPE_ALL});
    for (std::size_t device = 0; device < devices.size(); ++device) {
      const detail::DeviceFacts facts = detail::query_facts(devices[device]);
      candidates.push_back(
          {devices[device],
           detail::query<cl_device_type>(CLSPLICE_NAMED(clGetDeviceInfo), devices[device], cl_uint{CL_DEVICE_TYPE}),
           fmt::format("{}:{}", platform, device), fmt::format("{} ({})", facts.name, platform_name), facts.unfitness});
    }
  }
  return candidates;
}

bool matches(const Candidate& candidate, const std::string& selector) {
  if (selector == "gpu" || selector.empty()) return (candidate.type & CL_DEVICE_TYPE_GPU) != 0;
  if (selector == "cpu") return (candidate.type & CL_DEVICE_TYPE_CPU) != 0;
  return candidate.number == selector || lower_case(candidate.name).find(selector) != std::string::npos;
}

}  // namespace

std::vector<ListedDevice> list_devices() {
  std::vector<ListedDevice> devices;
  for (const Candidate& found : all_candidates())
    devices.push_back({cl::Device(found.id, /*retainObject=*/true), found.number});
  return devices;
}

cl::Device find_device(std::string_view selector) { return find_devices(selector).front(); }

std::vector<cl::Device> find_devices(std::string_view selector) {
  const std::vector<Candidate> candidates = all_candidates();
  if (candidates.empty()) {
    throw DeviceError(
        "clGetPlatformIDs", CL_DEVICE_NOT_FOUND,
        "no OpenCL device: install the GPU's driver, or PoCL for the CPU (Debian: apt-get install pocl-opencl-icd). "
        "If NVIDIA's is installed but not registered, set OCL_ICD_FILENAMES=libnvidia-opencl.so.1. "
        "PoCL also shows no device if it cannot write to ~/.cache: then set POCL_CACHE_DIR");
  }
  const std::string wanted = lower_case(selector);
  std::vector<Candidate> usable = candidates;
  std::erase_if(usable, [](const Candidate& candidate) { return !candidate.unfitness.empty(); });
  auto found = std::ranges::find_if(usable, [&](const Candidate& candidate) { return matches(candidate, wanted); });
  if (found == usable.end() && selector.empty()) found = usable.begin();
  if (found == usable.end()) {
    std::string list;
    for (const Candidate& each : candidates) {
      list += fmt::format("\n  {} {}{}{}", each.number, each.name,
                          each.unfitness.empty() ? "" : " cannot be used: ", each.unfitness);
    }
    detail::refuse(
        "no OpenCL device matches '{}'. CLSPLICE_DEVICE takes gpu, cpu, or a number or part of a name from:{}",
        selector, list);
  }
  const std::string platform = found->number.substr(0, found->number.find(':') + 1);
  std::vector<cl::Device> devices;
  for (const Candidate& other : usable) {
    const bool is_alike = selector.empty() ? ((other.type ^ found->type) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) == 0
                                           : matches(other, wanted);
    if (is_alike && other.number.starts_with(platform)) devices.emplace_back(other.id, /*retainObject=*/true);
  }
  return devices;
}

cl::Context context_of(const cl::CommandQueue& queue) { return detail::inspect_queue(queue())->context; }

cl::Device device_of(const cl::CommandQueue& queue) {
  return cl::Device(detail::inspect_queue(queue())->device, /*retainObject=*/true);
}

std::string name_of(const cl::Device& device) { return detail::query_facts(device()).name; }

}  // namespace clsplice
