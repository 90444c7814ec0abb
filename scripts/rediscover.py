"""Sweeps programs from C through an old translator, and prints how long each kind of wrong result took to find.

Usage: rediscover.py AIRDIFF OLD_AIRLIFT FOLDER SEED

A mismatch counts for a kind if its program has that way of escape and no other, and if the interpreter and today's
translator both give the native result on the same device.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

KINDS = {
    "c:nulls": "A null that is made of zero bytes",
    "c:buffer-pointers": "A pointer that is copied out of a buffer",
    "c:pieces": "A pointer that is moved in pieces",
    "c:space-unions": "A union of pointers into different address spaces",
    "c:by-value": "A struct or union that is passed by value",
    "c:far-pointers": "A pointer far outside its object",
    "c:address-numbers": "An address as a number",
    "c:number-unions": "A union of a number and a pointer",
}
REQUIRED = 7
SECONDS = 3600

Row = dict[str, Any]


def follow(results: Path, sweep: subprocess.Popen[bytes]) -> Iterator[Row]:
    """Yields each row as the sweep appends it."""
    offset = 0
    is_running = True
    while is_running:
        time.sleep(1)
        is_running = sweep.poll() is None
        new = results.read_bytes()[offset:] if results.exists() else b""
        for line in new.split(b"\n")[:-1]:
            offset += len(line) + 1
            yield json.loads(line)


def main(airdiff: str, translator: str, out: str, seed: str) -> int:
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    folder = Path(out)
    results = folder / "results.jsonl"
    results.unlink(missing_ok=True)
    command = [airdiff, "sweep", "--generate", "1000000", "--from", "c", "--seed", seed, "--on", "vulkan", "-j", "1"]
    command += ["--translator", shlex.quote(translator), "--time", str(SECONDS), "--deadline", "10"]
    command += ["--triage", "1", "--out", out, "--restart"]

    found: set[str] = set()
    start = time.monotonic()
    print("| Kind | Seconds | Programs | Case |\n|---|---|---|---|", flush=True)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as sweep:
        for programs, row in enumerate(follow(results, sweep), 1):
            kinds = KINDS.keys() & set(row.get("features", []))
            if row["verdict"] != "mismatch" or len(kinds) != 1 or kinds <= found:
                continue
            case = folder / row["finding"]
            if subprocess.run([airdiff, "run", case], capture_output=True, check=False).returncode == 0:
                found |= kinds
                print(f"| {KINDS[kinds.pop()]} | {time.monotonic() - start:.0f} | {programs} | {case} |", flush=True)
            if len(found) == len(KINDS):
                sweep.terminate()
                break
    print(f"Found {len(found)} of {len(KINDS)} kinds; {REQUIRED} are required.")
    return 0 if len(found) >= REQUIRED else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
