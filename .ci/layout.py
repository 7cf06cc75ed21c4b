#!/usr/bin/env python3
"""layout.py [ROOT]: checks that the sources depend on each other in one direction.

A module is x.c with x.h, and with x_posix.c and its like. One module uses another if it includes it,
or names a function or a variable that the other defines, wherever that is declared. Sources are read
and not compiled, so the code of every system and instruction set counts. Needs Universal Ctags.
"""
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator, NamedTuple

# Each uses only those before it.
LIB_ORDER = ["base", "image", "mesh", "load", "scene", "shade", "raster", "lower", "frame"]
FOR_BACKENDS = ["base", "image", "shade", "raster"]
WINDOWS_BACKENDS = ["gdi", "d2d", "win32"]
TOP_FOLDERS = ["include", "lib", "backends", "examples"]

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.S)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">]+)', re.M)
MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+\w+((?:\\\n|.)*)", re.M)
NAME = re.compile(r"(?<![\w.])(?<!->)[A-Za-z_]\w*")


class Tag(NamedTuple):
    """A definition, as ctags reports it."""

    name: str
    file: str
    kind: str
    is_static: bool
    lines: slice
    type: str


class Use(NamedTuple):
    file: str
    used_file: str
    text: str


def module_of(file: str) -> str:
    return re.sub(r"(_posix|_windows|_win32|_sdl|(?<=^lib/base/simd)/\w+)?\.[ch]$", "", file)


def read_tags(root: Path, files: list[str]) -> Iterator[Tag]:
    command = ["ctags-universal", "--options=NONE", "--quiet", "--output-format=json", "--fields=+ne", "--sort=no"]
    command += ["--language-force=C", "--kinds-C=dfgstuv", "-DR3D_KERNEL(name)=name", "-DINLINE=static", *files]
    for line in subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout.splitlines():
        tag = json.loads(line)
        lines = slice(tag["line"] - 1, tag.get("end", tag["line"]))
        yield Tag(tag["name"], tag["path"], tag["kind"], tag.get("file", False), lines, tag.get("typeref", ""))


def without_prose(text: str) -> str:
    return COMMENT_OR_LITERAL.sub(lambda match: " " + "\n" * match[0].count("\n"), text)


def names_used(text: str) -> set[str]:
    """Those in macros and in initialisers, and from the first brace of each definition on."""
    code = without_prose(text)
    used = MACRO.findall(code) + re.findall(r"=[^;{]*", code)
    depth = 0
    for piece in re.split(r"([{}])", code):
        depth += (piece == "{") - (piece == "}")
        if depth:
            used.append(piece)
    return set(NAME.findall(" ".join(used)))


def includes(sources: dict[str, str]) -> Iterator[Use]:
    """`used_file` is empty for a name in quotes that is no file of these folders."""
    for file, text in sources.items():
        for quote, name in INCLUDE.findall(text):
            folders = ([os.path.dirname(file)] if quote == '"' else []) + TOP_FOLDERS
            paths = (os.path.normpath(os.path.join(folder, name)) for folder in folders)
            found = next((path for path in paths if path in sources), "")
            if found or quote == '"':
                yield Use(file, found, f"{file} includes {found or name}")


def calls(sources: dict[str, str], tags: list[Tag]) -> Iterator[Use]:
    definers: dict[str, set[str]] = defaultdict(set)
    own_names: dict[str, set[str]] = defaultdict(set)
    # A public header's macros and inline functions count as the code of whoever uses them.
    expansions: dict[str, set[str]] = defaultdict(set)
    for tag in tags:
        if tag.file.startswith("include/") and tag.kind in ("function", "macro"):
            lines = without_prose(sources[tag.file]).split("\n")[tag.lines]
            expansions[tag.name].update(NAME.findall(" ".join(lines)))
        elif tag.file.endswith(".c") and tag.kind in ("function", "variable"):
            own_names[tag.file].add(tag.name)
            if not tag.is_static:
                definers[tag.name].add(tag.file)
    for file in (file for file in sources if not file.startswith("include/")):
        names = names_used(sources[file])
        while more := {inner for name in names & expansions.keys() for inner in expansions[name]} - names:
            names |= more
        for name in sorted(names - own_names[file]):
            for definer in sorted(definers.get(name, ())):
                # The library is linked without the examples, whose names have no prefix.
                if file.startswith("examples/") or not definer.startswith("examples/"):
                    yield Use(file, definer, f"{file} uses {name} of {definer}")


def is_placed(file: str) -> bool:
    top, *folders = Path(file).parent.parts
    if top == "lib":
        return bool(folders) and folders[0] in LIB_ORDER
    return top == "examples" or bool(folders)


def may_use(file: str, used_file: str) -> bool:
    (top, *folders), (used_top, *used_folders) = Path(file).parent.parts, Path(used_file).parent.parts
    if used_top == "include" or top == used_top == "examples":
        return True
    if top == used_top == "backends":
        # Their raster mode calls the memory backend, as any app would.
        shared = used_folders[0] == "win32" or (used_folders[0] == "memory" and used_file.endswith(".c"))
        return used_folders[0] == folders[0] or (shared and folders[0] in WINDOWS_BACKENDS)
    if (top, used_top) == ("backends", "lib"):
        return used_folders[0] in FOR_BACKENDS
    if not top == used_top == "lib":
        return False
    if folders[0] == used_folders[0] == "load" and folders[1:] and used_folders[1:]:
        return folders[1] == used_folders[1]
    return LIB_ORDER.index(used_folders[0]) <= LIB_ORDER.index(folders[0])


def wrong_ways(uses: list[Use]) -> Iterator[str]:
    for use in uses:
        if not use.used_file:
            yield f"unknown header: {use.text}"
        elif is_placed(use.file) and is_placed(use.used_file) and not may_use(use.file, use.used_file):
            yield f"wrong way: {use.text}"


def circles(uses: list[Use]) -> Iterator[str]:
    graph: dict[str, dict[str, str]] = defaultdict(dict)
    for use in uses:
        if module_of(use.file) != module_of(use.used_file):
            graph[module_of(use.file)].setdefault(module_of(use.used_file), use.text)
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            modules = error.args[1][::-1]
            # With this circle's edges gone, the next search finds another.
            yield "circle:" + "".join(f"\n    {graph[a].pop(b)}" for a, b in zip(modules, modules[1:]))


def double_types(tags: list[Tag]) -> Iterator[str]:
    places: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for tag in tags:
        # `typedef struct x x` defines nothing that the struct itself does not.
        names_its_tag = tag.kind == "typedef" and tag.type.partition(":")[2] == tag.name
        is_type = tag.kind in ("struct", "union", "enum", "typedef") and not tag.name.startswith("__anon")
        if is_type and not names_its_tag:
            # Only a system's own file, or an instruction set's, may repeat a type of its module.
            module = module_of(tag.file)
            place = tag.file if tag.file[:-2] == module != "lib/base/simd" else module
            places[tag.name.removeprefix("r3d_")][place, tag.name] = f"{tag.name} in {tag.file}"
    for name, found in sorted(places.items()):
        if len(found) > 1:
            yield f"two types named {name}: {', '.join(found.values())}"


def faults(root: Path) -> list[str]:
    paths = sorted(path for top in TOP_FOLDERS for path in (root / top).rglob("*.[ch]"))
    sources = {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    tags = list(read_tags(root, list(sources)))
    included, called = list(includes(sources)), list(calls(sources, tags))
    unknown = sorted({os.path.dirname(file) for file in sources if not is_placed(file)})
    return [
        *(f"unknown folder: {folder}" for folder in unknown),
        # An example can call only what the headers that it may include declare.
        *wrong_ways(included + [use for use in called if not use.file.startswith("examples/")]),
        *circles(included + called),
        *double_types(tags),
    ]


def main(root: str = str(Path(__file__).resolve().parent.parent)) -> int:
    found = faults(Path(root))
    print(*found, f"layout: {len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
