"""Takes single functions out of a metallib, for programs that read only bitcode."""

import struct
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

HEADER_BYTES = 88


def locate(library: str, airdiff: str) -> Path:
    """The file of a library that is given as a path or as corpus:NAME."""
    name = library.removeprefix("corpus:")
    if name == library:
        return Path(library)
    subprocess.run([airdiff, "corpus", "fetch", name], check=True, stdout=subprocess.DEVNULL)
    return Path(subprocess.check_output([airdiff, "corpus", "path", name], text=True).rstrip("\n"))


def read_tags(entry: bytes) -> dict[bytes, bytes]:
    """The tags of one function. Each is a name of four bytes, a length of two, and its value."""
    tags = {}
    while entry and not entry.startswith(b"ENDT"):
        end = 6 + int.from_bytes(entry[4:6], "little")
        tags[entry[:4]] = entry[6:end]
        entry = entry[end:]
    return tags


def functions(library: Path) -> Iterator[tuple[str, int, int]]:
    """The name of each function, and the offset and size of its bitcode."""
    with library.open("rb") as file:
        header = file.read(HEADER_BYTES)
        if len(header) < HEADER_BYTES or not header.startswith(b"MTLB"):
            raise SystemExit(f"{library} is not a metallib")
        # The header ends with the offset and size of four sections: the list of functions first, and the bitcode last.
        list_offset, *_, bitcode_offset, _ = struct.unpack_from("<8Q", header, 24)
        file.seek(list_offset)
        count = int.from_bytes(file.read(4), "little")
        for _ in range(count):
            # The length of an entry includes its own four bytes.
            length = int.from_bytes(file.read(4), "little")
            tags = read_tags(file.read(length - 4))
            if not {b"NAME", b"OFFT", b"MDSZ"} <= tags.keys():
                raise SystemExit(f"{library} does not give the name, offset and size of each function")
            # OFFT has an offset into each of the last three sections.
            offset = int.from_bytes(tags[b"OFFT"][-8:], "little")
            size = int.from_bytes(tags[b"MDSZ"][-8:], "little")
            yield tags[b"NAME"].rstrip(b"\0").decode(), bitcode_offset + offset, size


def bitcode(library: Path, names: Iterable[str]) -> Iterator[bytes]:
    """The module of each of these functions."""
    places = {name: (offset, size) for name, offset, size in functions(library)}
    with library.open("rb") as file:
        for name in names:
            if name not in places:
                raise SystemExit(f"{library} has no function {name}")
            offset, size = places[name]
            file.seek(offset)
            yield file.read(size)
