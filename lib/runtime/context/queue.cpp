#include "runtime/context/queue.hpp"

#include "core/check.hpp"

namespace clsplice::detail {

QueuePtr inspect_queue(cl_command_queue queue) {
  if (queue == nullptr) refuse("the queue is null");
  const auto context = query<cl_context>(CLSPLICE_NAMED(clGetCommandQueueInfo), queue, cl_uint{CL_QUEUE_CONTEXT});
  const auto device = query<cl_device_id>(CLSPLICE_NAMED(clGetCommandQueueInfo), queue, cl_uint{CL_QUEUE_DEVICE});
  const auto properties =
      query<cl_command_queue_properties>(CLSPLICE_NAMED(clGetCommandQueueInfo), queue, cl_uint{CL_QUEUE_PROPERTIES});
  const bool is_in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  if (const cl_int status = clRetainContext(context); status != CL_SUCCESS)
    throw DeviceError("clRetainContext", status, "this driver needs the queue's cl::Context to be kept");
  return std::make_shared<const Queue>(Queue{cl::Context(context), cl::CommandQueue(queue, /*retainObject=*/true),
                                             device, is_in_order, (properties & CL_QUEUE_PROFILING_ENABLE) != 0});
}

cl::CommandQueue make_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties) {
  return cl::CommandQueue(create(CLSPLICE_NAMED(clCreateCommandQueue), context, device, properties));
}

}  // namespace clsplice::detail
