#include "stress/saboteur.hpp"

#include <dlfcn.h>

#include <atomic>
#include <clsplice/opencl.hpp>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

namespace clsplice::test {
namespace {

struct Plot {
  Sabotage sabotage{};
  std::atomic<int> turns_left = 0;
  std::atomic<const char*> victim = nullptr;
  std::atomic<bool> is_active = false;
  std::atomic<bool> is_queue_failing = false;
};

Plot plot;
bool keeps_buffers = false;
std::atomic<long> references = 0;
std::mutex failed_mutex;
std::map<cl_event, int> failed_events;  // With their references. Each is really a marker.
std::atomic<bool> has_failed_events = false;

/// With any stronger order, ThreadSanitizer would take each use of OpenCL for a lock between the threads.
void add_references(long change) { references.fetch_add(change, std::memory_order_relaxed); }

bool strikes(const char* name) {
  if (--plot.turns_left != 0) return false;
  plot.victim = name;
  return true;
}

cl_int status_for(const char* name) {
  if (!plot.is_active || plot.sabotage == Sabotage::one_command) return CL_SUCCESS;
  if (plot.sabotage == Sabotage::one_call) return strikes(name) ? CL_INVALID_OPERATION : CL_SUCCESS;
  return strikes(name) || plot.victim != nullptr ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

/// Adds to the references of an event that has failed, and returns whether this is one.
bool has_failed(cl_event event, int change = 0) {
  if (!has_failed_events) return false;
  const std::scoped_lock lock(failed_mutex);
  const auto found = failed_events.find(event);
  if (found == failed_events.end()) return false;
  if ((found->second += change) == 0) failed_events.erase(found);
  return true;
}

template <auto function>
auto real(const char* name) {
  static const auto found = reinterpret_cast<decltype(function)>(dlsym(RTLD_NEXT, name));
  return found;
}

template <auto function, class... Args>
cl_int ask(const char* name, Args... args) {
  const cl_int status = status_for(name);
  return status != CL_SUCCESS ? status : real<function>(name)(args...);
}

template <auto function, class... Args>
auto make(const char* name, cl_int* status, Args... args) {
  const cl_int planned = status_for(name);
  if (status != nullptr) *status = planned;
  auto* const object = planned == CL_SUCCESS ? real<function>(name)(args..., status) : nullptr;
  if (object != nullptr) add_references(1);
  return object;
}

template <auto function, class... Args>
cl_int send(const char* name, cl_command_queue queue, cl_uint waits, const cl_event* wait_list, cl_event* event,
            Args... args) {
  if (const cl_int status = status_for(name); status != CL_SUCCESS) return status;
  const bool is_struck = plot.is_active && plot.sabotage == Sabotage::one_command && strikes(name);
  if (is_struck) plot.is_queue_failing = true;
  const bool fails = is_struck || plot.is_queue_failing;
  const cl_int status =
      fails ? real<clEnqueueMarkerWithWaitList>("clEnqueueMarkerWithWaitList")(queue, waits, wait_list, event)
            : real<function>(name)(queue, args..., waits, wait_list, event);
  if (status != CL_SUCCESS || event == nullptr) return status;
  add_references(1);
  if (fails) {
    const std::scoped_lock lock(failed_mutex);
    failed_events[*event] = 1;
    has_failed_events = true;
  }
  return status;
}

template <auto function, class Object>
cl_int count(const char* name, Object object, int change) {
  if (std::is_same_v<Object, cl_mem> && keeps_buffers) return CL_SUCCESS;
  add_references(change);
  if constexpr (std::is_same_v<Object, cl_event>) has_failed(object, change);
  return real<function>(name)(object);
}

}  // namespace

Saboteur::Saboteur(Sabotage sabotage, int turn) {
  plot.sabotage = sabotage;
  plot.turns_left = turn;
  plot.victim = nullptr;
  plot.is_active = true;
}
Saboteur::~Saboteur() { plot.is_active = plot.is_queue_failing = false; }
std::string Saboteur::victim() { return plot.victim != nullptr ? plot.victim.load() : ""; }
void keep_all_buffers() { keeps_buffers = true; }
long held_references() { return references; }

}  // namespace clsplice::test

using namespace clsplice::test;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
#define COUNTED(Kind, Object)                                                                 \
  cl_int clRetain##Kind(Object object) { return count<clRetain##Kind>(__func__, object, 1); } \
  cl_int clRelease##Kind(Object object) { return count<clRelease##Kind>(__func__, object, -1); }
#define QUERIED(function, Object)                                                           \
  cl_int function(Object object, cl_uint what, size_t size, void* value, size_t* written) { \
    return ask<function>(__func__, object, what, size, value, written);                     \
  }

COUNTED(CommandQueue, cl_command_queue)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Kernel, cl_kernel)
COUNTED(Event, cl_event)
QUERIED(clGetContextInfo, cl_context)
QUERIED(clGetCommandQueueInfo, cl_command_queue)
QUERIED(clGetMemObjectInfo, cl_mem)
QUERIED(clGetProgramInfo, cl_program)
QUERIED(clGetKernelInfo, cl_kernel)

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* status) {
  return make<clCreateCommandQueue>(__func__, status, context, device, properties);
}
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties, cl_int* status) {
  return make<clCreateCommandQueueWithProperties>(__func__, status, context, device, properties);
}
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  return make<clCreateBuffer>(__func__, status, context, flags, size, host);
}
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                     cl_int* status) {
  return make<clCreateProgramWithSource>(__func__, status, context, count, texts, sizes);
}
cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* status) {
  return make<clCreateProgramWithBinary>(__func__, status, context, count, devices, sizes, binaries, statuses);
}
cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  return make<clCreateKernel>(__func__, status, program, name);
}
cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  return make<clCreateUserEvent>(__func__, status, context);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
  return ask<clBuildProgram>(__func__, program, count, devices, options, notify, data);
}
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return ask<clSetKernelArg>(__func__, kernel, index, size, value);
}
// Each copy of a cl::Device asks for its platform, and the bindings crash if that fails.
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void* value, size_t* written) {
  if (what == CL_DEVICE_PLATFORM) return real<clGetDeviceInfo>(__func__)(device, what, size, value, written);
  return ask<clGetDeviceInfo>(__func__, device, what, size, value, written);
}
cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t size,
                                void* value, size_t* written) {
  return ask<clGetKernelWorkGroupInfo>(__func__, kernel, device, what, size, value, written);
}
cl_int clFlush(cl_command_queue queue) { return ask<clFlush>(__func__, queue); }

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* size, const size_t* group, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
  return send<clEnqueueNDRangeKernel>(__func__, queue, waits, wait_list, event, kernel, dimensions, offset, size,
                                      group);
}
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           void* host, cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return send<clEnqueueReadBuffer>(__func__, queue, waits, wait_list, event, buffer, blocks, offset, size, host);
}
cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                            const void* host, cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return send<clEnqueueWriteBuffer>(__func__, queue, waits, wait_list, event, buffer, blocks, offset, size, host);
}
cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return send<clEnqueueCopyBuffer>(__func__, queue, waits, wait_list, event, from, to, from_offset, to_offset, size);
}
cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
  if (keeps_buffers) {  // Oclgrind takes what a fill has written for unset. The library fills only with zeros.
    const std::vector<char> zeros(size);
    return clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, zeros.data(), waits, wait_list, event);
  }
  return send<clEnqueueFillBuffer>(__func__, queue, waits, wait_list, event, buffer, pattern, pattern_size, offset,
                                   size);
}
// The library maps only its pinned memory, which blocks and has no event.
void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event, cl_int* status) {
  const cl_int planned = status_for(__func__);
  if (status != nullptr) *status = planned;
  if (planned != CL_SUCCESS) return nullptr;
  return real<clEnqueueMapBuffer>(__func__)(queue, buffer, blocks, flags, offset, size, waits, wait_list, event,
                                            status);
}
cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return send<clEnqueueMarkerWithWaitList>(__func__, queue, waits, wait_list, event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t size, void* value, size_t* written) {
  const cl_int status = ask<clGetEventInfo>(__func__, event, what, size, value, written);
  if (what != CL_EVENT_COMMAND_EXECUTION_STATUS || !has_failed(event)) return status;
  *static_cast<cl_int*>(value) = CL_OUT_OF_RESOURCES;
  plot.is_queue_failing = false;
  return status;
}

// A wait that fails has still waited: else nothing could tell when the host's memory is free.
cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  const cl_int status = real<clWaitForEvents>(__func__)(count, events);
  if (!has_failed(events[0])) return status != CL_SUCCESS ? status : status_for(__func__);
  plot.is_queue_failing = false;
  return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
