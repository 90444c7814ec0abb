#!/usr/bin/env python3
"""Compares MLX's kernels, translated and run by Vulkan, with the same operations in PyTorch on the same GPU.

Each launch is written as a case, which `airdiff bench` checks and times. Both sides give the median of the device's
own timestamps. Without CUDA, PyTorch runs on the CPU, which with --small tests the launches on lavapipe.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import metallib
import torch
from torch import Tensor
from workloads import WORKLOADS, Launch, Workload

ELEMENTS = {torch.float32: "f32", torch.float16: "f16", torch.bfloat16: "bf16"}


def write_case(launch: Launch, module: Path, folder: Path) -> None:
    def data(name: str, contents: Tensor | bytes) -> dict[str, str]:
        if isinstance(contents, bytes):
            return {"hex": contents.hex()}
        contents.contiguous().view(-1).view(torch.uint8).cpu().numpy().tofile(folder / name)
        return {"file": name}

    folder.mkdir()
    buffers = {index: data(f"buffer{index}.bin", contents) for index, contents in launch.inputs.items()}
    tolerance = {"type": ELEMENTS[launch.expected.dtype], "rel": launch.rel, "abs": launch.abs}
    case = {
        "format": 1,
        "module": str(module.resolve()),
        "entry": launch.entry,
        "threadgroups": launch.threadgroups,
        "threads_per_threadgroup": launch.threads_per_threadgroup,
        "constants": {index: {"hex": value.hex()} for index, value in launch.constants.items()},
        "buffers": {**buffers, launch.output: {"zeros": launch.expected.nbytes}},
        "expect": [
            {"buffer": launch.output, "offset": 0, "data": data("expect.bin", launch.expected), "tolerance": tolerance}
        ],
        "source": {"kind": "model", "note": "PyTorch"},
    }
    (folder / "case.json").write_text(json.dumps(case))


def time_vulkan(workload: Workload, library: Path, command: list[str]) -> tuple[float, str] | None:
    """The microseconds of all launches and what ran them, or None if a result is wrong: airdiff has then said why."""
    with tempfile.TemporaryDirectory() as folder:
        for number, launch in enumerate(workload.launches):
            module = library / f"{launch.entry}.air" if library.is_dir() else library
            write_case(launch, module, Path(folder, f"{launch.entry}-{number}"))
        result = subprocess.run([*command, "--json", "--case", folder], stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        return None
    figures = [json.loads(line) for line in result.stdout.splitlines()]
    return sum(figure["value"] for figure in figures), figures[0]["note"]


def time_torch(operation: Callable[[], object], repeats: int) -> float:
    """The median microseconds of an operation that is run back to back."""
    # The first runs compile kernels and fill caches.
    for _ in range(3):
        operation()
    if not torch.cuda.is_available():
        times = []
        for _ in range(repeats):
            start = time.perf_counter()
            operation()
            times.append(1e6 * (time.perf_counter() - start))
        return statistics.median(times)
    events = [torch.cuda.Event(enable_timing=True) for _ in range(repeats + 1)]
    # A busy device lets Python queue every repeat before the first starts, so that its own overhead is not timed.
    torch.cuda._sleep(20_000_000)
    events[0].record()
    for event in events[1:]:
        operation()
        event.record()
    torch.cuda.synchronize()
    return statistics.median(1e3 * float(a.elapsed_time(b)) for a, b in zip(events, events[1:], strict=False))


def rate(workload: Workload, micros: float) -> str:
    """The arithmetic in a second, or else the bytes: those that the first launch reads and the last one writes."""
    if workload.flops:
        return f"{workload.flops / micros / 1e6:.1f} TFLOP/s"
    read = sum(it.nbytes for it in workload.launches[0].inputs.values() if isinstance(it, Tensor))
    written = workload.launches[-1].expected.nbytes
    return f"{(read + written) / micros / 1e3:,.0f} GB/s"


def pack(library: Path, folder: Path) -> None:
    """Copies the kernels of all workloads to a folder. The small sizes use the same kernels, and are quick to make."""
    entries = sorted({launch.entry for make in WORKLOADS.values() for launch in make(True).launches})
    folder.mkdir(parents=True, exist_ok=True)
    for entry, module in zip(entries, metallib.bitcode(library, entries), strict=True):
        (folder / f"{entry}.air").write_bytes(module)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to airdiff bench, such as --device.")
    parser.add_argument("--library", default="corpus:mlx", help="MLX's metallib, or a folder from --pack")
    parser.add_argument("--pack", type=Path, metavar="DIR", help="only copy the kernels there, for an offline machine")
    parser.add_argument("--match", type=re.compile, default="", metavar="REGEX", help=f"of {', '.join(WORKLOADS)}")
    parser.add_argument("--small", action="store_true", help="use sizes that lavapipe can run")
    parser.add_argument("--repeats", type=int, default=20, help="how often to run each (default: 20)")
    parser.add_argument("--airdiff", default="airdiff", metavar="PATH", help="the program (default: from PATH)")
    arguments, others = parser.parse_known_args()
    names = [name for name in WORKLOADS if arguments.match.search(name)]
    if not names or arguments.repeats < 1:
        parser.error("--match selects no workload" if not names else "--repeats must be positive")
    library = metallib.locate(arguments.library, arguments.airdiff)
    if arguments.pack:
        pack(library, arguments.pack)
        return 0

    cuda = torch.cuda.is_available()
    torch.set_default_device("cuda" if cuda else "cpu")
    torch.set_float32_matmul_precision("highest")
    command = [arguments.airdiff, "bench", "--repeats", str(arguments.repeats), *others]
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name() if cuda else 'the CPU'}, without TF32\n")
    print("| Workload | Size | airlift, us | PyTorch, us | airlift | PyTorch | Share | Tier |\n" + "|---" * 8 + "|")
    failed = False
    for name in names:
        torch.manual_seed(0)
        try:
            workload = WORKLOADS[name](arguments.small)
            theirs = time_torch(workload.peer, arguments.repeats)
        except RuntimeError as error:
            print(f"{name}: PyTorch failed: {error}", file=sys.stderr)
            failed = True
            continue
        result = time_vulkan(workload, library, command)
        if result is None:
            failed = True
            cells = ["failed", f"{theirs:.1f}", "", rate(workload, theirs), "", ""]
        else:
            ours, tier = result
            share = f"{theirs / ours:.0%}"
            cells = [f"{ours:.1f}", f"{theirs:.1f}", rate(workload, ours), rate(workload, theirs), share, tier]
        print("|", " | ".join([name, workload.size, *cells]), "|", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
