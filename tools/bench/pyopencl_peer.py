"""PyOpenCL's side of one problem. The benchmark starts it, and talks to it on standard input and output.

Arguments: the device's name, the operation, "uint", "float" or "double", and the words in x and y. Standard input
brings those, then one letter for each request: "t" for a run's milliseconds as a double, "r" for the result's
size and words. With the device's name alone, it is the application of the start-up rows: see startup_application.cpp.
"""

import struct
import sys
import time
from collections.abc import Callable

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl import algorithm
from pyopencl.bitonic_sort import BitonicSort
from pyopencl.clrandom import PhiloxGenerator
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.reduction import ReductionKernel
from pyopencl.scan import GenericScanKernel
from pyopencl.tools import ImmediateAllocator, MemoryPool

GENERATE = """
void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
  int count = i % 4;
  for (int j = 0; j < count; ++j) APPEND_own(count);
}"""


def make_rearranging_call(operation: str, x: cla.Array, y: cla.Array) -> Callable[[], list[cla.Array]] | None:
    """For the operations that return new arrays. A selection's count comes last."""
    limit = [("limit", np.uint32(1 << 31))]
    if operation in ("copy_if", "partition"):
        return lambda: list(getattr(algorithm, operation)(x, "ary[i] < limit", limit)[:-1])
    if operation == "unique":
        return lambda: list(algorithm.unique(x)[:-1])
    if operation in ("sort", "sort_pairs"):
        names = ["x", "y"] if operation == "sort_pairs" else ["x"]
        sort = algorithm.RadixSort(x.context, ", ".join(f"unsigned *{name}" for name in names), "x[i]", names)
        return lambda: list(sort(*[x, y][: len(names)], allocator=x.allocator)[0])
    if operation != "lists":
        return None
    builder = algorithm.ListOfListsBuilder(x.context, [("own", np.int32)], GENERATE, arg_decls=[])

    def build() -> list[cla.Array]:
        own = builder(x.queue, x.size, allocator=x.allocator)[0]["own"]
        return [own.starts, own.lists]

    return build


def result_bytes(operation: str, arrays: list[cla.Array]) -> bytes:
    parts = [array.get() for array in arrays]
    if operation in ("copy_if", "partition", "unique"):
        count = int(parts.pop())
        parts = [part[:size] for part, size in zip(parts, (count, parts[0].size - count), strict=False)]
    return b"".join(part.tobytes() for part in parts)


def make_call(operation: str, ctype: str, x: cla.Array, y: cla.Array, out: cla.Array) -> Callable[[], object]:
    context = x.context
    arguments = f"{ctype} *x, {ctype} *out"
    if operation in ("copy", "axpy"):
        statement = "out[i] = x[i]" if operation == "copy" else "out[i] += 2 * x[i]"
        mapping = ElementwiseKernel(context, arguments, statement, "mapping")
        return lambda: mapping(x, out)
    if operation in ("uniform", "normal"):
        generator = PhiloxGenerator(context, seed=2026)
        return lambda: generator.fill_uniform(out) if operation == "uniform" else generator.fill_normal(out)
    if operation == "bitonic_sort":
        bitonic = BitonicSort(context)
        return lambda: bitonic(out)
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


def first_results(queue: cl.CommandQueue) -> bool:
    host = np.arange(1024, dtype=np.int32)[::-1].copy()
    x = cla.to_device(queue, host)
    sums = cla.empty_like(x)
    GenericScanKernel(queue.context, np.int32, "int *x, int *sums", "x[i]", "a + b", "0", "sums[i] = item")(x, sums)
    (in_order,), _ = algorithm.RadixSort(queue.context, "int *x", "x[i]", ["x"])(x)
    total = ReductionKernel(queue.context, np.int32, "0", "a + b", "x[i]", "int *x")(x)
    return bool(
        (sums.get() == host.cumsum()).all() and (in_order.get() == host[::-1]).all() and total.get() == host.sum()
    )


def main() -> None:
    device_name, *problem = sys.argv[1:]
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    devices = (device for platform in cl.get_platforms() for device in platform.get_devices())
    queue = cl.CommandQueue(cl.Context([next(device for device in devices if device.name == device_name)]))
    if not problem:
        start = time.perf_counter()
        if first_results(queue):
            answers.write(struct.pack("d", (time.perf_counter() - start) * 1000))
            answers.flush()
        return
    operation, ctype, *sizes = problem
    pool = MemoryPool(ImmediateAllocator(queue))

    dtype = {"float": np.float32, "double": np.float64, "uint": np.uint32}[ctype]
    x, y = (
        cla.to_device(queue, np.frombuffer(requests.read(4 * int(size)), words), allocator=pool)
        for size, words in zip(sizes, (dtype, np.int32 if operation == "segmented_scan" else dtype), strict=True)
    )
    out = cla.empty(queue, () if operation == "sum" else x.shape, dtype, allocator=pool)
    rearrange = make_rearranging_call(operation, x, y)
    call = rearrange or make_call(operation, ctype, x, y, out)
    initial = {"axpy": y, "scan_in_place": x, "bitonic_sort": x}.get(operation)

    while request := requests.read(1):
        if request == b"r":
            result = result_bytes(operation, rearrange() if rearrange else [out])
            answers.write(struct.pack("Q", len(result) // 4) + result)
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
