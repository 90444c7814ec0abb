"""Makes the binary fuzz seeds beside this file from the project's own text modules.

Usage: python3 corpora/seeds/make.py. It needs llvm-as-14, which keeps pointers typed, and llvm-as-19.
"""

import hashlib
import struct
import subprocess
from pathlib import Path

SEEDS = Path(__file__).parent
CASES = ["argument_buffer", "matrix_rows", "switch_leaves_loop"]
HEADER_BYTES = 88


def assemble(program: str, source: Path) -> bytes:
    """The bitcode of a text module, in LLVM's wrapper if its triple is Apple's."""
    return subprocess.run([program], input=source.read_bytes(), capture_output=True, check=True).stdout


def record(tag: bytes, payload: bytes) -> bytes:
    return tag + struct.pack("<H", len(payload)) + payload


def metallib(modules: dict[str, bytes], with_sizes: bool) -> bytes:
    """A library of kernels. Those before AIR 2.0 leave out each module's size."""
    entries, bitcode = b"", b""
    for name, module in modules.items():
        records = record(b"NAME", name.encode() + b"\0") + record(b"TYPE", b"\2")
        records += record(b"HASH", hashlib.sha256(module).digest())
        records += record(b"OFFT", struct.pack("<3Q", 0, 0, len(bitcode)))
        records += record(b"VERS", struct.pack("<4H", 2, 6, 3, 1))
        records += record(b"MDSZ", struct.pack("<Q", len(module))) if with_sizes else b""
        entries += struct.pack("<I", len(records) + 8) + records + b"ENDT"
        bitcode += module
    start = HEADER_BYTES + 4 + len(entries)
    sections = struct.pack(
        "<9Q", start + len(bitcode), HEADER_BYTES, len(entries), start, 0, start, 0, start, len(bitcode)
    )
    return b"MTLB".ljust(16, b"\0") + sections + struct.pack("<I", len(modules)) + entries + bitcode


def main() -> None:
    modules = {"typed": assemble("llvm-as-14", SEEDS / "text/typed.ll")}
    modules |= {name: assemble("llvm-as-19", SEEDS.parent / "cases" / name / "module.ll") for name in CASES}
    files = {f"bitcode/{name}.air": module for name, module in modules.items()}
    files["metallib/two.metallib"] = metallib(dict(list(modules.items())[:2]), with_sizes=True)
    files["metallib/embedded.bin"] = b"\xcf\xfa\xed\xfe..." + metallib({"typed": modules["typed"]}, with_sizes=False)
    for name, contents in files.items():
        (SEEDS / name).parent.mkdir(exist_ok=True)
        (SEEDS / name).write_bytes(contents)


if __name__ == "__main__":
    main()
