#!/usr/bin/env python3
"""Runs the part previewer:  previewer.py PROGRAM"""
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from desktop import HERE, Picture, command, environment, need, run  # noqa: E402

HIGHLIGHT = (255, 140, 13)


def preview(folder, *arguments):
    return subprocess.run(command(sys.argv[1], HERE / "models/die.obj", *arguments), env=environment(), cwd=folder,
                          capture_output=True, text=True, timeout=300)


def it_lists_the_parts_and_writes_three_views():
    with tempfile.TemporaryDirectory() as folder:
        result = preview(folder, "front")
        assert result.returncode == 0 and "right: 0 x 2 x 2" in result.stdout, result
        assert "stroke-dasharray" in Path(folder, "drawing.svg").read_text()
        assert Picture.of(Path(folder, "exploded.png")).count(HIGHLIGHT) > 300
        # The section takes the front away.
        section = Picture.of(Path(folder, "section.png"))
        assert not section.box(HIGHLIGHT) and section.count((255, 255, 255)) < 800 * 600 * 0.9


def a_part_that_the_model_lacks_is_named():
    with tempfile.TemporaryDirectory() as folder:
        result = preview(folder, "lid")
        assert result.returncode == 1 and '"lid"' in result.stderr and not any(Path(folder).iterdir()), result


need("convert")
sys.exit(run([it_lists_the_parts_and_writes_three_views, a_part_that_the_model_lacks_is_named]) > 0)
