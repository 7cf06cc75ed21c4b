#!/usr/bin/env python3
"""Runs a check on each C file, with the flags that meson's build folders give it.

compile_each.py warnings BUILD...   the strict warnings, as errors, on all but the tests
compile_each.py syntax BUILD...     the same without the optimiser, on only what the builds compile
compile_each.py tidy BUILD...       clang-tidy on every file

FILES=REGEX narrows each. Except for `syntax`, the first build is the native one. A kernel is checked once for each
instruction set.
"""
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
STRICT = """-Werror -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
    -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wvla""".split()
STANDARDS = {".c": "-std=c11", ".cpp": "-std=c++11"}
GCC_ONLY = ("-fvect-", "-freorder-blocks-", "-fno-thread-jumps", "-fno-tree-", "-fira-", "-fno-move-loop-")
LOOSE_FLAGS = "-D_GNU_SOURCE -O2 -Iinclude -Ilib -Iexamples -Itests -isystem/usr/include/stb".split()


class Unit(NamedTuple):
    file: Path
    compiler: str
    flags: list[str]
    folder: Path

    def instruction_set(self) -> str:
        return next((flag[10:].lower() for flag in self.flags if flag.startswith("-DR3D_FOR_")), "")


def units_of(build: str) -> Iterator[Unit]:
    # A folder that was set up earlier may not know of the newest files.
    subprocess.run(["ninja", "-C", build, "build.ninja"], check=True, stdout=subprocess.DEVNULL)
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        words = [word for word in shlex.split(entry["command"]) if word != "ccache"]
        # From -MD on, the words name the input and the outputs.
        flags = words[1:words.index("-MD")] + ["-fdiagnostics-color=never"]
        yield Unit(Path(entry["directory"], entry["file"]).resolve(), words[0], flags, Path(entry["directory"]))


def all_units(builds: list[str], with_loose: bool = True) -> list[tuple[int, Unit]]:
    """With each one's build number. A loose file, which no build compiles, counts with the first."""
    listing = "git ls-files --cached --others --exclude-standard *.c *.cpp".split()
    names = subprocess.check_output(listing, cwd=ROOT, text=True)
    files = {ROOT / name for name in names.splitlines()}
    units = [(number, unit) for number, build in enumerate(builds) for unit in units_of(build) if unit.file in files]
    for file in sorted(files - {unit.file for _, unit in units}) if with_loose else []:
        units.append((0, Unit(file, "cc", [STANDARDS[file.suffix], *LOOSE_FLAGS], ROOT)))
    wanted = re.compile(os.environ.get("FILES", ""))
    return [(number, unit) for number, unit in units if wanted.search(str(unit.file.relative_to(ROOT)))]


def strict_commands(builds: list[str], has_native: bool) -> Iterator[tuple[Unit, list[str]]]:
    for number, unit in all_units(builds, with_loose=has_native):
        # Some warnings come from the optimiser. It is slow, and runs for the first build alone.
        depth = ["-c", "-o", os.devnull] if has_native and number == 0 else ["-fsyntax-only"]
        # MinGW's isfinite and isnan are macros that narrow a double in a branch that is not taken.
        excused = ["-Wno-float-conversion"] if "mingw" in unit.compiler else []
        if ROOT / "tests" not in unit.file.parents:
            yield unit, [unit.compiler, *unit.flags, *STRICT, *excused, *depth, str(unit.file)]


def warning_commands(builds: list[str]) -> Iterator[tuple[Unit, list[str]]]:
    return strict_commands(builds, has_native=True)


def syntax_commands(builds: list[str]) -> Iterator[tuple[Unit, list[str]]]:
    return strict_commands(builds, has_native=False)


def tidy_commands(builds: list[str]) -> Iterator[tuple[Unit, list[str]]]:
    seen = set()
    for _, unit in all_units(builds):
        triplet = Path(unit.compiler).name.removesuffix("-gcc")
        windows_code = "mingw" in triplet and "_WIN32" in unit.file.read_text()
        key = (unit.file, unit.instruction_set(), windows_code)
        if key in seen:
            continue
        seen.update({key, key[:2] + (False,)})
        target = [f"--target={triplet}"] if triplet.count("-") >= 2 else []
        flags = [flag for flag in unit.flags if not flag.startswith(GCC_ONLY)]
        # The slow analyser follows a kernel's paths with one lane and with eight.
        checks = ["--checks=-clang-analyzer-*"] * (unit.instruction_set() not in ("", "scalar", "avx2"))
        yield unit, ["clang-tidy-14", "--quiet", *checks, str(unit.file), "--", *target, *flags, "-w"]


def passes(job: tuple[Unit, list[str]]) -> bool:
    unit, command = job
    result = subprocess.run(command, cwd=unit.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode:
        print(f"{unit.file.relative_to(ROOT)} ({unit.compiler}) {unit.instruction_set()}\n{result.stdout}", flush=True)
    return result.returncode == 0


def main(check: str, *builds: str) -> int:
    jobs = list({"warnings": warning_commands, "syntax": syntax_commands, "tidy": tidy_commands}[check](list(builds)))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, jobs))
    print(f"{check}: {results.count(True)} of {len(results)} compilations are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
