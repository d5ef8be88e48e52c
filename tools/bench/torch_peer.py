"""torch.topk's side of one problem, on CUDA's first device. It talks to the benchmark as pyopencl_peer.py does.

Arguments: the number of floats, the number of segments, and k. The result is the keys, if the indices point at them.
"""

import struct
import sys
import time

import torch


def main() -> None:
    size, segments, k = map(int, sys.argv[1:])
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    keys = torch.frombuffer(bytearray(requests.read(4 * size)), dtype=torch.float32).cuda().reshape(segments, -1)
    while request := requests.read(1):
        torch.cuda.synchronize()
        start = time.perf_counter()
        best, indices = torch.topk(keys, k)
        torch.cuda.synchronize()
        if request == b"t":
            answers.write(struct.pack("d", (time.perf_counter() - start) * 1000))
        else:
            found = best.flatten().tolist() if torch.equal(keys.gather(1, indices), best) else []
            answers.write(struct.pack(f"Q{len(found)}f", len(found), *found))
        answers.flush()


if __name__ == "__main__":
    main()
