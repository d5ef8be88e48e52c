// Stands before the OpenCL loader, linked or preloaded, and makes the real driver act as others do.
// CLSPLICE_TEST_TRAITS lists what to play; impostor.hpp says what each trait means.
#include "drivers/impostor.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <clsplice/opencl.hpp>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#define REAL(function) real<function>(#function)

namespace {

using namespace clsplice::test;

template <auto function>
auto real(const char* name) {
  static const auto found = reinterpret_cast<decltype(function)>(dlsym(RTLD_NEXT, name));
  return found;
}

bool plays(std::string_view trait) {
  const char* traits = std::getenv(traits_variable);
  return traits != nullptr && std::string_view(traits).find(trait) != std::string_view::npos;
}

struct Ledger {
  std::mutex mutex;
  std::map<cl_command_queue, int> queue_references;
  std::map<cl_program, cl_device_id> built_for;
};
Ledger& ledger = *new Ledger;  // Outlives the program's static objects.

/// Where a query's result goes.
struct Answer {
  std::size_t room;
  void* place;
  std::size_t* written;

  cl_int bytes(const void* data, std::size_t size) const {
    if (written != nullptr) *written = size;
    if (place == nullptr) return CL_SUCCESS;
    if (size > room) return CL_INVALID_VALUE;
    std::memcpy(place, data, size);
    return CL_SUCCESS;
  }
  cl_int text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }
  cl_int wide(cl_ulong value) const { return bytes(&value, sizeof value); }
};

template <class T, class Function, class... Args>
std::vector<T> real_list(Function function, Args... args) {
  std::size_t size = 0;
  function(args..., 0, nullptr, &size);
  std::vector<T> list(size / sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a handle.
  function(args..., size, list.data(), nullptr);
  return list;
}

bool is_listed_first(cl_device_id device) {
  cl_device_id first = nullptr;
  const auto platform = real_list<cl_platform_id>(REAL(clGetDeviceInfo), device, cl_device_info{CL_DEVICE_PLATFORM});
  clGetDeviceIDs(platform.at(0), CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
  return device == first;
}

std::string extensions_of(cl_device_id device) {
  std::string list = real_list<char>(REAL(clGetDeviceInfo), device, cl_device_info{CL_DEVICE_EXTENSIONS}).data();
  const auto hide = [&](std::string_view name) {
    if (const std::size_t at = list.find(name); at != std::string::npos) list.erase(at, name.size());
  };
  if (plays(trait::no_fp64)) hide("cl_khr_fp64");
  if (plays(trait::bare_sub_groups)) hide("cl_intel_required_subgroup_size");
  if (plays(trait::fp16)) list += " cl_khr_fp16";
  if (plays(trait::nvidia)) list += " cl_nv_compiler_options";
  return list;
}

cl_ulong played_local_bytes(cl_kernel kernel, cl_device_id device) {
  const cl_ulong bytes =
      real_list<cl_ulong>(REAL(clGetKernelWorkGroupInfo), kernel, device, cl_uint{CL_KERNEL_LOCAL_MEM_SIZE}).at(0);
  return bytes == 0 ? 0 : bytes + hidden_local_bytes;
}

void note_new(cl_command_queue queue) {
  const std::scoped_lock lock(ledger.mutex);
  ledger.queue_references.erase(queue);
  if (plays(trait::frees_queues)) ledger.queue_references[queue] = 1;
}

void use(cl_command_queue queue, int change = 0) {
  if (!plays(trait::frees_queues)) return;
  const std::scoped_lock lock(ledger.mutex);
  const auto found = ledger.queue_references.find(queue);
  if (found == ledger.queue_references.end()) return;
  if (found->second == 0) {
    std::fputs("impostor: a queue was used after its last release\n", stderr);
    std::abort();
  }
  found->second += change;
}

/// One for each device of the context. Those that were not built for hold something else.
std::vector<std::string> binary_slots(cl_program program) {
  const auto ask = REAL(clGetProgramInfo);
  std::vector<std::string> own;
  for (const std::size_t size : real_list<std::size_t>(ask, program, cl_uint{CL_PROGRAM_BINARY_SIZES}))
    own.emplace_back(size, '\0');
  std::vector<char*> places(own.size());
  std::ranges::transform(own, places.begin(), [](std::string& binary) { return binary.data(); });
  ask(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char*), places.data(), nullptr);
  std::erase(own, "");

  auto* const context = real_list<cl_context>(ask, program, cl_uint{CL_PROGRAM_CONTEXT}).at(0);
  const std::scoped_lock lock(ledger.mutex);
  std::vector<std::string> slots;
  for (cl_device_id device : real_list<cl_device_id>(clGetContextInfo, context, cl_uint{CL_CONTEXT_DEVICES}))
    slots.push_back(device == ledger.built_for.at(program) ? own.at(0) : "another device's");
  return slots;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* place, size_t* written) {
  if (what == CL_PLATFORM_NAME && plays(trait::unknown)) return Answer{room, place, written}.text("Impostor");
  return REAL(clGetPlatformInfo)(platform, what, room, place, written);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* place, size_t* written) {
  const Answer answer{room, place, written};
  if (what == CL_DEVICE_EXTENSIONS) return answer.text(extensions_of(device));
  if (what == CL_DEVICE_TYPE && plays(trait::gpu)) return answer.wide(CL_DEVICE_TYPE_GPU);
  if (what == CL_DEVICE_NAME && plays(trait::llvmpipe)) return answer.text("llvmpipe");
  if (what == CL_DEVICE_LOCAL_MEM_SIZE && plays(trait::scarce_local)) return answer.wide(scarce_local_bytes);
  if (what == CL_DEVICE_SINGLE_FP_CONFIG && plays(trait::no_fp64))
    return answer.wide(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
  if (what == CL_DEVICE_OPENCL_C_VERSION && plays(trait::first_is_old) && is_listed_first(device))
    return answer.text("OpenCL C 1.1 ");
  if (what == CL_DEVICE_PROFILE && plays(trait::first_is_embedded) && is_listed_first(device))
    return answer.text("EMBEDDED_PROFILE");
  return REAL(clGetDeviceInfo)(device, what, room, place, written);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                     cl_int* status) {
  std::string source;
  if (plays(trait::no_fp64)) source += "#undef cl_khr_fp64\n#define double this_device_has_no_double\n";
  if (plays(trait::bare_sub_groups)) {
    for (const char* name : {"khr_subgroup_shuffle", "khr_subgroup_ballot", "intel_subgroups"})
      source.append("#undef cl_").append(name) += '\n';
  }
  if (source.empty()) return REAL(clCreateProgramWithSource)(context, count, texts, sizes, status);
  source += "#line 1\n";
  for (cl_uint k = 0; k < count; ++k)
    source.append(texts[k], sizes != nullptr && sizes[k] != 0 ? sizes[k] : std::strlen(texts[k]));
  const char* text = source.c_str();
  return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
  if (plays(trait::no_fp64) && options != nullptr && std::strstr(options, "-cl-fp32-correctly-rounded") != nullptr)
    return CL_INVALID_BUILD_OPTIONS;
  if (plays(trait::binary_slots) && count == 1) {
    const std::scoped_lock lock(ledger.mutex);
    ledger.built_for[program] = devices[0];
  }
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void* place, size_t* written) {
  const auto ask = REAL(clGetProgramInfo);
  if (!plays(trait::binary_slots)) return ask(program, what, room, place, written);
  if (what == CL_PROGRAM_DEVICES) {
    auto* const context = real_list<cl_context>(ask, program, cl_uint{CL_PROGRAM_CONTEXT}).at(0);
    return clGetContextInfo(context, CL_CONTEXT_DEVICES, room, place, written);
  }
  if (what != CL_PROGRAM_BINARY_SIZES && what != CL_PROGRAM_BINARIES) return ask(program, what, room, place, written);
  const std::vector<std::string> slots = binary_slots(program);
  if (room < slots.size() * sizeof(std::size_t)) return CL_INVALID_VALUE;
  for (std::size_t k = 0; k < slots.size(); ++k) {
    if (what == CL_PROGRAM_BINARY_SIZES) static_cast<std::size_t*>(place)[k] = slots[k].size();
    if (what == CL_PROGRAM_BINARIES) std::ranges::copy(slots[k], static_cast<char**>(place)[k]);
  }
  if (written != nullptr) *written = slots.size() * sizeof(std::size_t);
  return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t room,
                                void* place, size_t* written) {
  const Answer answer{room, place, written};
  if (what == CL_KERNEL_WORK_GROUP_SIZE && plays(trait::few_registers))
    return answer.bytes(&largest_group_for_few_registers, sizeof(std::size_t));
  if (what == CL_KERNEL_LOCAL_MEM_SIZE && plays(trait::scarce_local))
    return answer.wide(played_local_bytes(kernel, device));
  return REAL(clGetKernelWorkGroupInfo)(kernel, device, what, room, place, written);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const auto set = REAL(clSetKernelArg);
  cl_mem null = nullptr;
  const bool is_zero = size == sizeof(cl_mem) && (value == nullptr || std::memcmp(value, &null, size) == 0);
  // Only a pointer may be set with no value at all.
  if (is_zero && plays(trait::refuses_null) && set(kernel, index, size, nullptr) == CL_SUCCESS)
    return CL_INVALID_MEM_OBJECT;
  return set(kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* size, const size_t* group, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
  if (plays(trait::few_registers) && group != nullptr && group[0] > largest_group_for_few_registers)
    return CL_INVALID_WORK_GROUP_SIZE;
  if (plays(trait::small_grids) && size[0] > largest_small_grid) return CL_INVALID_GLOBAL_WORK_SIZE;
  if (plays(trait::scarce_local) && played_local_bytes(kernel, nullptr) > scarce_local_bytes)
    return CL_OUT_OF_RESOURCES;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, size, group, waits, wait_list, event);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* status) {
  auto* const queue = REAL(clCreateCommandQueue)(context, device, properties, status);
  note_new(queue);
  return queue;
}
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties, cl_int* status) {
  auto* const queue = REAL(clCreateCommandQueueWithProperties)(context, device, properties, status);
  note_new(queue);
  return queue;
}
cl_int clRetainCommandQueue(cl_command_queue queue) { return use(queue, 1), REAL(clRetainCommandQueue)(queue); }
cl_int clReleaseCommandQueue(cl_command_queue queue) { return use(queue, -1), REAL(clReleaseCommandQueue)(queue); }
cl_int clFlush(cl_command_queue queue) { return use(queue), REAL(clFlush)(queue); }
cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info what, size_t room, void* place,
                             size_t* written) {
  return use(queue), REAL(clGetCommandQueueInfo)(queue, what, room, place, written);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
