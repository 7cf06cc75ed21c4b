"""compare.py R3D_RENDER SHARED [FLAG...]: run it in a folder that has three.js's node_modules."""

import csv
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

MODELS = ["WaterBottle", "FlightHelmet", "MaterialsVariantsShoe", "SheenChair", "TennisRacquet", "MetalRoughGrid"]
ROUNDS = 3


def frame_ms(command: list[str]) -> float:
    printed = subprocess.check_output([*command, "--size", "1920x1080", "--bench", "24"])
    return float(json.loads(printed)["frame_ms"])


def thumbnail_ms(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.check_output([*command, "-o", "thumbnail.png"])
    return (time.perf_counter() - start) * 1000


def main(render: str, shared: Path, own_flags: list[str]) -> None:
    with open(shared / "formats/expected.tsv", encoding="utf-8") as table:
        rows = {Path(row["file"]).stem: row for row in csv.DictReader(table, delimiter="\t")}
    print("| Model | Frame: r3d, ms | three.js | Ratio | Thumbnail: r3d, ms | three.js | Ratio |")
    print("| --- " * 7 + "|")
    for name in MODELS:
        words = [str(shared / "formats" / rows[name]["file"]), *rows[name]["flags"].split()]
        commands = [render, *words, *own_flags], ["node", str(shared / "bench/three_peer.mjs"), *words]
        cells = [name]
        for measure in frame_ms, thumbnail_ms:
            rounds = [[measure(command) for command in commands] for _ in range(ROUNDS)]
            ours, theirs = (median(times[i] for times in rounds) for i in (0, 1))
            cells += [f"{ours:.2f}", f"{theirs:.0f}", f"{theirs / ours:.1f}"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
