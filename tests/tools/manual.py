#!/usr/bin/env python3
"""Holds the manual to the table of flags, which --help prints:  manual.py R3D-RENDER [R3D-VIEW]"""
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def in_help(program):
    text = subprocess.check_output([program, "--help"], text=True)
    return re.findall(r"^  (-\S+(?: \S+)?)(?:  |$)", text, re.M)


def in_tables(markdown):
    rows = re.findall(r"^\| (`-.*?) \|", markdown, re.M)
    return [flag.replace("\\|", "|") for row in rows for flag in re.findall(r"`(.*?)`", row)]


def in_man_page(roff):
    """The macros that alternate fonts join their arguments with no space."""
    tags = re.findall(r"^\.TP\n\.[BIR]+ (.*)", roff, re.M)
    joined = ("".join(re.findall(r'"[^"]*"|\S+', tag)) for tag in tags)
    return [flag for tag in joined for flag in re.sub(r'\\f.|["\\]', "", tag).split(", ")]


def agrees(name, program, documented):
    print(f"[ RUN      ] {name}")
    taken = in_help(program)
    good = taken and sorted(taken) == sorted(documented)
    if not good:
        print(f"missing: {set(taken) - set(documented)}\nextra: {set(documented) - set(taken)}")
    print(f"[       OK ] {name}" if good else f"[  FAILED  ] {name}")
    return good


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


render, *view = sys.argv[1:]
results = [
    agrees("the_manual_has_r3d_renders_flags", render, in_tables(read("docs/r3d-render.md"))),
    agrees("the_man_page_has_r3d_renders_flags", render, in_man_page(read("examples/programs/render/r3d-render.1"))),
]
if view:
    section = read("docs/programs.md").split("\n## r3d-view\n")[1].split("\n## ")[0]
    results.append(agrees("the_manual_has_r3d_views_flags", view[0], in_tables(section)))
sys.exit(not all(results))
