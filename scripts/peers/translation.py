#!/usr/bin/env python3
"""Compares the CPU time of airlift and metal2vulkan: one whole process for each kernel, validation included.

This runs on Linux. metal2vulkan needs spirv-val on PATH, and llvm-dis 19 there or in METAL2VULKAN_LLVM_DIS.
"""

import argparse
import contextlib
import os
import random
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

import metallib


@dataclass(frozen=True)
class Timing:
    status: str
    seconds: float


def measure(command: list[str], folder: Path, cap: int) -> Timing:
    """The CPU time of a process and its children. One that takes more than `cap` seconds counts as `cap`.

    The cap is on CPU time too, so that a busy machine causes no time-outs. The clock only ends a hang.
    """
    environment = os.environ | {"METAL2VULKAN_REPRO_DIR": str(folder), "TMPDIR": str(folder)}
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet, start_new_session=True)
    with contextlib.suppress(ProcessLookupError):
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (cap + 1, cap + 1))
    expired = threading.Event()

    def stop() -> None:
        expired.set()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    timer = threading.Timer(20 * cap, stop)
    timer.start()
    try:
        # Unlike `process.wait`, this gives the CPU time.
        _, status, usage = os.wait4(process.pid, 0)
    except KeyboardInterrupt:
        stop()
        raise
    finally:
        timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    seconds = usage.ru_utime + usage.ru_stime
    if expired.is_set() or seconds > cap:
        stop()
        return Timing("timeout", cap)
    return Timing("ok" if process.returncode == 0 else "failed", seconds)


def report(timings: dict[str, list[Timing]]) -> None:
    totals = {tool: sum(it.seconds for it in runs) for tool, runs in timings.items()}
    medians = {tool: statistics.median(it.seconds for it in runs) for tool, runs in timings.items()}
    print("| | Valid | Failed | Timed out | CPU in all, s | Median, ms |\n|---|---|---|---|---|---|")
    for tool, runs in timings.items():
        counts = " | ".join(str(sum(it.status == status for it in runs)) for status in ("ok", "failed", "timeout"))
        print(f"| {tool} | {counts} | {totals[tool]:.2f} | {1000 * medians[tool]:.1f} |")
    in_all = totals["metal2vulkan"] / max(totals["airlift"], 1e-9)
    at_median = medians["metal2vulkan"] / max(medians["airlift"], 1e-9)
    print(f"\nmetal2vulkan takes {in_all:.1f} times the CPU time in all, and {at_median:.1f} times at the median.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", default="corpus:mlx", help="a metallib, or corpus:NAME (default: %(default)s)")
    parser.add_argument("--names", type=Path, help="a file with the name of a kernel on each line")
    parser.add_argument("--sample", type=int, default=400, help="without --names, draw this many (default: 400)")
    parser.add_argument("--cap", type=int, default=20, help="the CPU seconds that a kernel may take (default: 20)")
    for program in ("airlift", "airdiff", "metal2vulkan"):
        parser.add_argument(f"--{program}", default=program, metavar="PATH", help="the program (default: from PATH)")
    arguments = parser.parse_args()
    tools = {"airlift": arguments.airlift, "metal2vulkan": arguments.metal2vulkan}
    if llvm_dis := shutil.which("llvm-dis-19") or shutil.which("llvm-dis"):
        os.environ.setdefault("METAL2VULKAN_LLVM_DIS", llvm_dis)
    for program in (*tools.values(), "spirv-val", os.environ.get("METAL2VULKAN_LLVM_DIS", "llvm-dis-19")):
        if not shutil.which(program):
            parser.error(f"cannot find the program {program}")

    library = metallib.locate(arguments.library, arguments.airdiff)
    if arguments.names:
        names = arguments.names.read_text().split()
    else:
        names = [name for name, _, _ in metallib.functions(library)]
        names = random.Random(0).sample(names, max(0, min(arguments.sample, len(names))))
    if not names or arguments.cap < 1:
        parser.error("no kernel is selected" if not names else "--cap must be positive")

    timings: dict[str, list[Timing]] = {tool: [] for tool in tools}
    for done, module in enumerate(metallib.bitcode(library, names)):
        if sys.stderr.isatty():
            print(f"{done} of {len(names)}", end="\r", file=sys.stderr)
        with tempfile.TemporaryDirectory() as name:
            source = Path(name, "kernel.air")
            output = Path(name, "kernel.spv")
            source.write_bytes(module)
            for tool, program in tools.items():
                timings[tool].append(measure([program, str(source), str(output)], Path(name), arguments.cap))
    report(timings)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
