"""Takes single functions out of a metallib, for programs that read only bitcode."""

import struct
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path


def locate(library: str, airdiff: str) -> Path:
    """The file of a library that is given as a path or as corpus:NAME."""
    name = library.removeprefix("corpus:")
    if name == library:
        return Path(library)
    subprocess.run([airdiff, "corpus", "fetch", name], check=True, stdout=subprocess.DEVNULL)
    return Path(subprocess.check_output([airdiff, "corpus", "path", name], text=True).rstrip("\n"))


def functions(library: Path) -> Iterator[tuple[str, int, int]]:
    """The name of each function, and the offset and size of its bitcode."""
    with library.open("rb") as file:
        header = file.read(88)
        if len(header) < 88 or not header.startswith(b"MTLB"):
            raise SystemExit(f"{library} is not a metallib")
        listing, *_, bitcode, _ = struct.unpack_from("<8Q", header, 24)
        file.seek(listing)
        for _ in range(int.from_bytes(file.read(4), "little")):
            entry = file.read(int.from_bytes(file.read(4), "little") - 4)
            tags: dict[bytes, bytes] = {}
            while entry and not entry.startswith(b"ENDT"):
                end = 6 + int.from_bytes(entry[4:6], "little")
                tags[entry[:4]], entry = entry[6:end], entry[end:]
            if not {b"NAME", b"OFFT", b"MDSZ"} <= tags.keys():
                raise SystemExit(f"{library} does not give the name, offset and size of each function")
            offset, size = (int.from_bytes(tags[tag][-8:], "little") for tag in (b"OFFT", b"MDSZ"))
            yield tags[b"NAME"].rstrip(b"\0").decode(), bitcode + offset, size


def bitcode(library: Path, names: Iterable[str]) -> Iterator[bytes]:
    """The module of each of these functions."""
    places = {name: (offset, size) for name, offset, size in functions(library)}
    with library.open("rb") as file:
        for name in names:
            if name not in places:
                raise SystemExit(f"{library} has no function {name}")
            file.seek(places[name][0])
            yield file.read(places[name][1])
