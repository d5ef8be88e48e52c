"""PyTorch's side of one problem, on CUDA's first device. It talks to the benchmark as pyopencl_peer.py does.

Arguments: the work, the number of floats, and for a top-k the number of segments and k.
"""

import struct
import sys
import time
from collections.abc import Callable
from typing import Any

import torch


def work_on(data: torch.Tensor, work: str, numbers: list[int]) -> tuple[Callable[[], Any], Callable[[Any], Any]]:
    """What is timed, and what makes a tensor of 32-bit results from its outcome."""
    if work == "sum":
        x, y, z = data.chunk(3)
        return lambda: (x * y + z).sum(), lambda total: total
    if work == "nearest":
        points, centres = data[:-64, None], data[-64:]
        return lambda: (points - centres).square().argmin(dim=1), lambda indices: indices.int()
    segments, k = numbers
    keys = data.reshape(segments, -1)
    # It breaks ties as it likes, so the result is the keys, if the indices point at them.
    return lambda: torch.topk(keys, k), lambda top: top[0] if torch.equal(keys.gather(1, top[1]), top[0]) else keys[:0]


def main() -> None:
    size, *numbers = map(int, sys.argv[2:])
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    data = torch.frombuffer(bytearray(requests.read(4 * size)), dtype=torch.float32).cuda()
    run, result_of = work_on(data, sys.argv[1], numbers)
    while request := requests.read(1):
        torch.cuda.synchronize()
        start = time.perf_counter()
        outcome = run()
        torch.cuda.synchronize()
        if request == b"t":
            answers.write(struct.pack("d", (time.perf_counter() - start) * 1000))
        else:
            words = result_of(outcome).flatten().view(torch.int32).tolist()
            answers.write(struct.pack(f"Q{len(words)}i", len(words), *words))
        answers.flush()


if __name__ == "__main__":
    main()
