"""Checks that the dependencies inside each crate point one way. Cargo does the same between crates.

A file depends on the file that defines each name that it imports or spells as a path. `mod` lines and re-exports only
list what a folder holds, so they are not dependencies. A folder depends on whatever any of its files depends on.
Among the files and folders that lie side by side, there must be no circle.

Usage: python3 scripts/imports.py [FOLDER]...
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

RustPath = tuple[str, ...]

# A line comment, a raw string, a character or a string.
COMMENT_OR_LITERAL = re.compile(r'//[^\n]*|r(#+)".*?"\1|\'(?:\\.|[^\\\'])\'|"(?:\\.|[^\\"])*"', re.DOTALL)
INLINE_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*", re.DOTALL | re.MULTILINE)
CHILD = re.compile(r"^(?:pub(?:\(\w+\))? )?mod (\w+);", re.MULTILINE)
CHILD_WITH_PATH = re.compile(r'^#\[path = "([^"]+)"\]\nmod (\w+);', re.MULTILINE)
USE = re.compile(r"^ *(pub(?:\(\w+\))? )?use ([^;]+);", re.MULTILINE)
PATH = re.compile(r"(?<![:\w])\w+(?:::\w+)+")


@dataclass
class Module:
    file: Path
    # The path behind each name that a `use` brings in.
    names: dict[str, RustPath] = field(default_factory=dict)
    # The paths that its own code needs.
    needs: list[RustPath] = field(default_factory=list)


def imported(tree: str) -> Iterator[tuple[str, RustPath]]:
    """Flattens `a::{b, c::d as e}` into each name and its path."""
    # The path before each brace that is open.
    prefixes: list[RustPath] = [()]
    for text, end in re.findall(r"([^{},]*)([{},]|$)", tree):
        path, _, alias = text.strip().partition(" as ")
        full = prefixes[-1] + tuple(word for word in path.split("::") if word not in ("", "self"))
        if end == "{":
            prefixes.append(full)
        elif path:
            yield alias or full[-1], full
        if end == "}":
            prefixes.pop()


def load(file: Path, name: RustPath, crate: dict[RustPath, Module]) -> None:
    """Adds a file to the crate, with all the modules that it declares."""
    code = COMMENT_OR_LITERAL.sub("", INLINE_TESTS.sub("", file.read_text()))
    module = Module(file)
    crate[name] = module
    for is_public, tree in USE.findall(code):
        for local, path in imported(tree):
            module.names[local] = path
            if not is_public:
                module.needs.append(path)
    rest = CHILD.sub("", USE.sub("", code))
    module.needs += [tuple(path.split("::")) for path in PATH.findall(rest)]
    # What a file re-exports, it may also use itself.
    module.needs += [module.names[word] for word in set(re.findall(r"\w+", rest)) & module.names.keys()]

    folder = file.parent if file.stem in ("lib", "main", "mod") else file.with_suffix("")
    elsewhere = {child: file.parent / path for path, child in CHILD_WITH_PATH.findall(file.read_text())}
    for child in CHILD.findall(code):
        plain = folder / f"{child}.rs"
        usual = plain if plain.exists() else folder / child / "mod.rs"
        load(elsewhere.get(child, usual), (*name, child), crate)


def definer(crate: dict[RustPath, Module], start: RustPath, path: RustPath) -> RustPath | None:
    """The module that defines an item, or None if the path names a module or leads to another crate."""
    here = start
    for position, word in enumerate(path):
        if word == "crate":
            here = ()
        elif word == "super":
            here = here[:-1]
        elif (*here, word) in crate:
            here = (*here, word)
        elif (origin := crate[here].names.get(word)) and origin[0] != word:
            # The name is imported, so the search follows the import. One such as `use rand;` would lead to itself.
            return definer(crate, here, origin + path[position + 1 :])
        else:
            # A first word that is neither a module nor an import is another crate, or an item of the same file.
            return here if position > 0 else None
    return None


def circles(crate: dict[RustPath, Module]) -> Iterator[str]:
    """Describes circles until none is left."""
    # For each module, the modules that it needs, each with one example of why.
    needed: dict[RustPath, dict[RustPath, str]] = defaultdict(dict)
    for user, module in crate.items():
        for path in module.needs:
            used = definer(crate, user, path)
            if used is None or used == user:
                continue
            # The edge joins the two neighbours in the innermost folder that holds both files.
            depth = next(n for n in range(1, len(user) + 2) if user[:n] != used[:n])
            needed[user[:depth]][used[:depth]] = f"{module.file} needs {'::'.join(path)}"

    # A folder's `mod.rs` is one node among its files, and the whole folder is another among its neighbours.
    for folder in crate:
        inside = {node for node in crate if node[:-1] == folder} | {folder}
        graph = {node: inside & needed[node].keys() for node in inside}
        while True:
            try:
                TopologicalSorter(graph).prepare()
                break
            except CycleError as error:
                # graphlib lists a circle against the direction of its edges.
                circle = error.args[1][::-1]
                yield "\n".join(needed[user][used] for user, used in zip(circle, circle[1:], strict=False))
                # Without one of its edges, the next round finds another circle.
                graph[circle[0]].discard(circle[1])


def main() -> None:
    folders = [Path(argument) for argument in sys.argv[1:]] or [Path()]
    roots = {root for folder in folders for name in ("lib.rs", "main.rs") for root in folder.rglob(name)}
    found: list[str] = []
    for root in sorted(root for root in roots if "target" not in root.parts):
        crate: dict[RustPath, Module] = {}
        load(root, (), crate)
        found += circles(crate)
    if found:
        sys.exit("\n\n".join([*found, f"These {len(found)} groups of imports each form a circle."]))


if __name__ == "__main__":
    main()
