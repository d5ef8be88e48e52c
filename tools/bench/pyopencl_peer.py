"""PyOpenCL's side of one problem. The benchmark starts it, and talks to it on standard input and output.

Arguments: the device's name, the operation, "int" or "float", and the size. Standard input brings x and y as raw
words, then one letter for each request: "t" for a run's milliseconds as a double, "r" for the result's words.
"""

import struct
import sys
import time
from collections.abc import Callable

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.reduction import ReductionKernel
from pyopencl.scan import GenericScanKernel
from pyopencl.tools import ImmediateAllocator, MemoryPool


def make_call(operation: str, ctype: str, x: cla.Array, y: cla.Array, out: cla.Array) -> Callable[[], object]:
    context = x.context
    arguments = f"{ctype} *x, {ctype} *out"
    if operation in ("copy", "axpy"):
        statement = "out[i] = x[i]" if operation == "copy" else "out[i] += 2 * x[i]"
        mapping = ElementwiseKernel(context, arguments, statement, "mapping")
        return lambda: mapping(x, out)
    if operation == "sum":
        reduction = ReductionKernel(context, x.dtype, "0", "a + b", "x[i]", f"{ctype} *x")
        return lambda: reduction(x, out=out)
    if operation == "segmented_scan":
        segmented = GenericScanKernel(
            context,
            x.dtype,
            arguments + ", int *key",
            "x[i]",
            "across_seg_boundary ? b : a + b",
            "0",
            "out[i] = item",
            is_segment_start_expr="i == 0 || key[i] != key[i - 1]",
        )
        return lambda: segmented(x, out, y)
    scan = GenericScanKernel(context, x.dtype, arguments, "x[i]", "a + b", "0", "out[i] = item")
    return lambda: scan(out if operation == "scan_in_place" else x, out)


def main() -> None:
    device_name, operation, ctype, size = sys.argv[1:]
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    devices = (device for platform in cl.get_platforms() for device in platform.get_devices())
    queue = cl.CommandQueue(cl.Context([next(device for device in devices if device.name == device_name)]))
    pool = MemoryPool(ImmediateAllocator(queue))

    dtype = np.float32 if ctype == "float" else np.int32
    x, y = (
        cla.to_device(queue, np.frombuffer(requests.read(4 * int(size)), words), allocator=pool)
        for words in (dtype, np.int32)
    )
    out = cla.empty(queue, () if operation == "sum" else x.shape, dtype, allocator=pool)
    call = make_call(operation, ctype, x, y, out)
    initial = {"axpy": y, "scan_in_place": x}.get(operation)

    while request := requests.read(1):
        if request == b"r":
            answers.write(out.get().tobytes())
        else:
            if initial is not None:
                cl.enqueue_copy(queue, out.data, initial.data, byte_count=out.nbytes)
            queue.finish()
            start = time.perf_counter()
            call()
            queue.finish()
            answers.write(struct.pack("d", (time.perf_counter() - start) * 1000))
        answers.flush()


if __name__ == "__main__":
    main()
