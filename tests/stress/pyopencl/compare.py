"""Runs the cases of cases.toml through PyOpenCL and through clsplice, on one device, and compares the whole results.

Fails on any difference but those that docs/pyopencl.md lists, and on a listed one that is not as it says.
"""

import argparse
import functools
import json
import subprocess
import sys
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import tomllib
from pyopencl import algorithm, elementwise, reduction, scan, tools
from pyopencl.bitonic_sort import BitonicSort

HERE = Path(__file__).resolve().parent
MANUAL = HERE.parents[2] / "docs" / "pyopencl.md"
SIZES = [1, 37, 1024, 70001]
EXTENT = np.dtype([("low", np.int32), ("high", np.int32), ("total", np.int64)])  # As in differential.cpp.

Case = dict[str, Any]
DType = Any
HostArray = Any
Call = Callable[..., list[cla.Array]]  # From a case's arguments to what its algorithm returns.


@dataclass
class Argument:
    """A scalar if `values` has no axes. The call gets an array without its first `skipped` elements."""

    type_name: str
    values: HostArray
    skipped: int = 0


def dtype_of(type_name: str) -> DType:
    return tools.get_or_register_dtype(type_name)


def lane_of(dtype: DType) -> DType:
    """The type of a vector's or a complex number's parts. A struct counts as `int`s."""
    if dtype.kind == "c":
        return np.zeros(0, dtype).real.dtype
    return dtype[0] if dtype.names else dtype


def make_arguments(case: Case, n: int) -> list[Argument]:
    """Evaluates the case's `data`. The same case and size always give the same values."""
    rng = np.random.default_rng([zlib.crc32(case["name"].encode()), n])

    def given(type_name: str, values: object) -> Argument:
        dtype = dtype_of(type_name)
        return Argument(type_name, np.asarray(values).astype(lane_of(dtype)).view(dtype))

    def scalar(type_name: str, *lanes: float) -> Argument:
        return Argument(type_name, given(type_name, lanes).values.reshape(()))

    def draw(type_name: str, low: int = -100, high: int = 100, size: int = n) -> Argument:
        dtype = dtype_of(type_name)
        return given(type_name, rng.integers(low, high, size * dtype.itemsize // lane_of(dtype).itemsize))

    def view(array: Argument, skipped: int) -> Argument:
        return Argument(array.type_name, array.values, skipped)

    names = {"n": n, "np": np, "rng": rng, "given": given, "scalar": scalar, "draw": draw, "view": view}
    return list(eval(f"[{case['data']}]", names))


def pick(case: Case, *fields: str) -> dict[str, Any]:
    """Those of the fields that the case has, as keyword arguments."""
    return {field: dtype_of(case[field]) if "dtype" in field else case[field] for field in fields if field in case}


def range_of(case: Case) -> dict[str, slice]:
    return {"range": slice(*case["range"])} if "range" in case else {}


def aliases_of(case: Case) -> tuple[tuple[str, DType], ...]:
    return tuple((alias, dtype_of(type_name)) for alias, type_name in case["type_aliases"].items())


def in_place(run: Callable[..., object]) -> Call:
    def call(*args: object) -> list[cla.Array]:
        run(*args)
        return []

    return call


def build_elementwise(queue: cl.CommandQueue, case: Case) -> Call:
    spec = pick(case, "arguments", "operation", "preamble", "options")
    if "type_aliases" in case:
        kernel = elementwise.ElementwiseTemplate(**spec).build(queue.context, aliases_of(case))
    else:
        kernel = elementwise.ElementwiseKernel(queue.context, **spec)
    return in_place(lambda *args: kernel(*args, **range_of(case)))


def build_reduction(queue: cl.CommandQueue, case: Case) -> Call:
    spec = pick(case, "arguments", "map_expr", "reduce_expr", "neutral", "preamble", "options")
    kernel = reduction.ReductionKernel(queue.context, dtype_of(case["dtype"]), **spec)
    return lambda *args: [kernel(*args, queue=queue, **range_of(case))]


def build_scan(queue: cl.CommandQueue, case: Case) -> Call:
    spec = pick(case, "arguments", "input_expr", "scan_expr", "neutral", "output_statement", "is_segment_start_expr")
    spec |= pick(case, "dtype", "index_dtype", "preamble", "options")
    fetches = [tuple(fetch) for fetch in case.get("input_fetch_exprs", [])]
    kernel = getattr(scan, case["kind"])(queue.context, input_fetch_exprs=fetches, **spec)
    return in_place(lambda *args: kernel(*args, **pick(case, "size")))


def build_array_scan(queue: cl.CommandQueue, case: Case) -> Call:
    return in_place(
        getattr(scan, case["kind"])(queue.context, **pick(case, "dtype", "scan_expr", "neutral", "preamble"))
    )


def build_selection(queue: cl.CommandQueue, case: Case) -> Call:
    def call(array: cla.Array, *extras: object) -> list[cla.Array]:
        extra_args = list(zip(case.get("extra_args", []), extras, strict=True))
        spec = pick(case, "predicate", "is_equal_expr", "preamble")
        *parts, count, _ = getattr(algorithm, case["kind"])(array, extra_args=extra_args, queue=queue, **spec)
        kept = int(count.get())
        return [part[:size] for part, size in zip(parts, [kept, array.size - kept], strict=False)]

    return call


def build_radix_sort(queue: cl.CommandQueue, case: Case) -> Call:
    spec = pick(case, "arguments", "key_expr", "sort_arg_names", "key_dtype", "bits_at_a_time", "options")
    sorter = algorithm.RadixSort(queue.context, **spec)
    return lambda *args: list(sorter(*args, **pick(case, "key_bits"))[0])


def build_key_value_sort(queue: cl.CommandQueue, case: Case) -> Call:
    sorter = algorithm.KeyValueSorter(queue.context)
    return lambda keys, values: list(sorter(queue, keys, values, **pick(case, "nkeys", "starts_dtype"))[:2])


def build_bitonic_sort(queue: cl.CommandQueue, case: Case) -> Call:
    sorter = BitonicSort(queue.context)
    return in_place(lambda *args: sorter(*args, **pick(case, "axis")))


def build_lists(queue: cl.CommandQueue, case: Case) -> Call:
    lists = [(name, dtype_of(type_name)) for name, type_name in case["lists"]]
    spec = pick(case, "count_sharing", "eliminate_empty_output_lists", "complex_kernel", "preamble", "options")
    builder = algorithm.ListOfListsBuilder(queue.context, lists, case["generate"], case["arguments"], **spec)

    def call(first: cla.Array, *others: object) -> list[cla.Array]:
        built, _ = builder(queue, first.size, first, *others, **pick(case, "omit_lists"))
        results = [array for name in sorted(built) for array in (built[name].starts, built[name].lists)]
        for name in case.get("eliminate_empty_output_lists", []):
            results += [built[name].nonempty_indices, built[name].compressed_indices]
        return results

    return call


BUILDERS: dict[str, Callable[[cl.CommandQueue, Case], Call]] = {
    "ElementwiseKernel": build_elementwise,
    "ReductionKernel": build_reduction,
    "GenericScanKernel": build_scan,
    "GenericDebugScanKernel": build_scan,
    "InclusiveScanKernel": build_array_scan,
    "ExclusiveScanKernel": build_array_scan,
    "copy_if": build_selection,
    "remove_if": build_selection,
    "partition": build_selection,
    "unique": build_selection,
    "RadixSort": build_radix_sort,
    "KeyValueSorter": build_key_value_sort,
    "BitonicSort": build_bitonic_sort,
    "ListOfListsBuilder": build_lists,
}

# What the algorithm returned, then every array that it was given; or why it refused.
Outcome = list[HostArray] | str


def queue_on(device_name: str) -> cl.CommandQueue:
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    return cl.CommandQueue(cl.Context([next(device for device in devices if device.name.strip() == device_name)]))


def run_pyopencl(queue: cl.CommandQueue, build: Callable[[], Call], arguments: list[Argument]) -> Outcome:
    buffers, args = [], []
    for argument in arguments:
        if argument.values.ndim == 0:
            args.append(argument.values[()])
        else:
            buffers.append(cla.to_device(queue, argument.values))
            args.append(buffers[-1][argument.skipped :] if argument.skipped else buffers[-1])
    try:
        results = build()(*args)
    except (cl.Error, ValueError) as error:
        return str(error)
    return [array.get(queue).ravel() for array in results + buffers]


def read_line(program: subprocess.Popen[str]) -> str:
    assert program.stdout
    return program.stdout.readline() or sys.exit(f"clsplice's side ended with status {program.wait()}")


def run_clsplice(program: subprocess.Popen[str], case: Case, arguments: list[Argument]) -> Outcome:
    """The arrays are plain bytes."""
    args = [
        {"dtype": a.type_name, "shape": a.values.shape, "skipped": a.skipped, "hex": a.values.tobytes().hex()}
        for a in arguments
    ]
    print(json.dumps(case | {"args": args}), file=program.stdin, flush=True)
    answer = json.loads(read_line(program))
    if "error" in answer:
        return str(answer["error"])
    return [np.frombuffer(bytes.fromhex(result), np.uint8) for result in answer["results"]]


def find_difference(theirs: Outcome, ours: Outcome, tolerance: float) -> str | None:
    if isinstance(theirs, str):
        return f"PyOpenCL refuses: {theirs}"
    if isinstance(ours, str):
        return f"clsplice refuses: {ours}"
    if [array.nbytes for array in theirs] != [array.nbytes for array in ours]:
        return f"PyOpenCL's results have {[a.nbytes for a in theirs]} bytes, clsplice's {[a.nbytes for a in ours]}"
    for number, (expected, raw) in enumerate(zip(theirs, ours, strict=True)):
        found = raw.view(expected.dtype)
        if tolerance and expected.dtype.kind in "fc":
            same = np.isclose(found, expected, rtol=tolerance, atol=tolerance)
        else:
            same = (raw == expected.view(np.uint8)).reshape(-1, expected.itemsize).all(axis=1)
        if not same.all():
            at = int(np.argmin(same))
            return f"result {number}, index {at}: PyOpenCL has {expected[at]}, clsplice {found[at]}"
    return None


def spell(outcome: Outcome, type_name: str) -> str:
    """The first result, as the manual would write it."""
    if isinstance(outcome, str):
        return "error"
    return " ".join(f"{value:.12g}".replace("nan", "NaN") for value in outcome[0].view(dtype_of(type_name)).tolist())


def find_fault(case: Case, theirs: Outcome, ours: Outcome) -> str | None:
    if "differs" not in case:
        return find_difference(theirs, ours, case.get("tolerance", 0))
    listed = case["differs"]
    if not any(line.startswith("|") and listed["row"] in line for line in MANUAL.read_text().splitlines()):
        return f"no row of {MANUAL.name} has the words {listed['row']!r}"
    if listed["pyopencl"] == listed["clsplice"]:
        return "marked as a difference, but with one answer for both"
    for side, outcome in (("pyopencl", theirs), ("clsplice", ours)):
        if (spelled := spell(outcome, listed.get("type", "int"))) != listed[side]:
            return f"{side} should give {listed[side]}, not {outcome if isinstance(outcome, str) else spelled}"
    return None


def check_case(case: Case, queue: cl.CommandQueue, program: subprocess.Popen[str]) -> str | None:
    build = functools.cache(lambda: BUILDERS[case["kind"]](queue, case))
    for n in case.get("sizes", SIZES[:1] if "differs" in case else SIZES):
        arguments = make_arguments(case, n)
        if fault := find_fault(case, run_pyopencl(queue, build, arguments), run_clsplice(program, case, arguments)):
            return f"n = {n}: {fault}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of clsplice-differential")
    parser.add_argument("--cases", type=Path, default=HERE / "cases.toml", help="another file of cases")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the cases with this in their kind or name")
    options = parser.parse_args()

    kinds = tomllib.loads(options.cases.read_text())
    cases = [case | {"kind": kind, "name": f"{kind}: {name}"} for kind in kinds for name, case in kinds[kind].items()]
    cases = [case for case in cases if options.only in case["name"]]
    if not cases:
        parser.error("no case matches")
    warnings.simplefilter("ignore")  # PyOpenCL's, about its own generated code.
    tools.get_or_register_dtype("Extent", EXTENT)

    failures = 0
    pipe = subprocess.PIPE
    with subprocess.Popen([options.program.resolve()], stdin=pipe, stdout=pipe, text=True) as program:
        queue = queue_on(read_line(program).strip())
        for case in cases:
            if fault := check_case(case, queue, program):
                failures += 1
                print(f"FAILED  {case['name']}: {fault}", flush=True)
            else:
                print(f"{'listed' if 'differs' in case else 'same':8}{case['name']}", flush=True)
    print(f"{len(cases)} cases against PyOpenCL {cl.VERSION_TEXT} on {queue.device.name}: {failures} failed")
    return 1 if failures or program.returncode else 0


if __name__ == "__main__":
    sys.exit(main())
