"""compare.py R3D_RENDER SHARED [TABLE...] [FLAG...]: run it in a folder that has three.js's node_modules.

With no TABLE it prints them all. f3d needs a DISPLAY.
"""

import csv
import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from statistics import median

PRODUCTS = ["WaterBottle", "FlightHelmet", "MaterialsVariantsShoe"]
MODELS = [*PRODUCTS, "SheenChair", "TennisRacquet", "MetalRoughGrid"]
ROUNDS = 3
SHORT_ROUNDS = 9  # for whole processes, whose times move more

Command = list[str]
Cost = tuple[float, ...]  # milliseconds; and of a whole process, megabytes at the peak


@dataclass
class Setup:
    render: str
    shared: Path
    own_flags: list[str]

    def ours(self, words: list[str]) -> Command:
        return [self.render, *words, *self.own_flags]

    def three(self, words: list[str]) -> Command:
        return ["node", str(self.shared / "bench/three_peer.mjs"), *words]

    def words_of(self, name: str) -> list[str]:
        """A model's path, and the flags of its reference picture."""
        with open(self.shared / "formats/expected.tsv", encoding="utf-8") as table:
            row = next(row for row in csv.DictReader(table, delimiter="\t") if Path(row["file"]).stem == name)
        return [str(self.shared / "formats" / row["file"]), *row["flags"].split()]


def without_light(words: list[str]) -> list[str]:
    return [word for before, word in zip(["", *words], words) if not {before, word} & {"--light", "--ambient"}]


def frame_cost(command: Command) -> Cost:
    printed = subprocess.check_output([*command, "--size", "1920x1080", "--bench", "24"])
    return (float(json.loads(printed)["frame_ms"]),)


def process_cost(command: Command) -> Cost:
    """GNU time takes the peak, since a child of Python's would count Python's own memory."""
    start = time.perf_counter()
    subprocess.check_output(["time", "--format=%M", "--output=peak.txt", *command])
    return (time.perf_counter() - start) * 1000, int(Path("peak.txt").read_text(encoding="ascii")) / 1024


def by_turns(measure: Callable[[Command], Cost], commands: list[Command], rounds: int) -> list[Cost]:
    """Each command's median cost."""
    costs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [tuple(median(values) for values in zip(*of_command)) for of_command in zip(*costs)]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(title: str, *cells: str) -> None:
    print(f"{title}\n")
    print_row(*cells)
    print_row(*["---"] * len(cells))


def time_cells(ours: Cost, theirs: Cost) -> list[str]:
    return [f"{ours[0]:.2f}", f"{theirs[0]:.0f}", f"{theirs[0] / ours[0]:.1f}"]


def plain_table(setup: Setup) -> None:
    print_head("Under one light", "Model", "Frame: r3d, ms", "three.js", "Ratio", "Thumbnail: r3d, ms", "three.js",
               "Ratio")
    for name in MODELS:
        words = setup.words_of(name)
        commands = [setup.ours(words), setup.three(words)]
        frames = by_turns(frame_cost, commands, ROUNDS)
        thumbnails = by_turns(process_cost, [[*command, "-o", "a.png"] for command in commands], ROUNDS)
        print_row(name, *time_cells(*frames), *time_cells(*thumbnails))


def studio_table(setup: Setup) -> None:
    print_head("A 1920x1080 frame in the default look", "Model", "r3d, ms", "three.js", "Ratio")
    for name in PRODUCTS:
        words = without_light(setup.words_of(name))
        print_row(name, *time_cells(*by_turns(frame_cost, [setup.ours(words), setup.three(words)], ROUNDS)))


def thumbnail_table(setup: Setup) -> None:
    print_head("Process start to a 512x512 PNG in the default look", "Model", "r3d, ms", "f3d", "Ratio", "r3d, MB",
               "f3d", "Share")
    for name in PRODUCTS:
        path = setup.words_of(name)[0]
        peer = ["f3d", path, "--dry-run", "--resolution=512,512", "-q", "-t", "-a", "--output=a.png"]
        commands = [setup.ours([path, "--size", "512x512", "-o", "a.png"]), peer]
        ours, theirs = by_turns(process_cost, commands, SHORT_ROUNDS)
        print_row(name, *time_cells(ours, theirs), f"{ours[1]:.0f}", f"{theirs[1]:.0f}", f"{ours[1] / theirs[1]:.2f}")


def spot_table(setup: Setup) -> None:
    print_head("Process start to a 512x512 PNG of spot", "Default look, ms", "With --light", "Ratio")
    subprocess.check_output([sys.executable, str(setup.shared / "bench/make_scenes.py"), "scenes", "spot"])
    command = setup.ours(["scenes/spot.obj", "--size", "512x512", "-o", "a.png"])
    studio, plain = by_turns(process_cost, [command, [*command, "--light", "1,2,3"]], SHORT_ROUNDS)
    print_row(f"{studio[0]:.1f}", f"{plain[0]:.1f}", f"{studio[0] / plain[0]:.2f}")


TABLES = {"plain": plain_table, "studio": studio_table, "thumbnail": thumbnail_table, "spot": spot_table}


def main(render: str, shared: Path, words: list[str]) -> None:
    names = list(takewhile(lambda word: not word.startswith("-"), words))
    if not set(names) <= set(TABLES):
        sys.exit(f"The tables are {', '.join(TABLES)}.")
    setup = Setup(render, shared, words[len(names):])
    for name in names or TABLES:
        TABLES[name](setup)
        print()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
