"""Times whole processes, from their start to a 64x64 PNG.

measure.py peer R3D_RENDER PEER MODEL...   against a parser that draws nothing, by turns
measure.py assimp R3D_RENDER MODEL         as PLY and 3MF, against assimp, which draws nothing
measure.py cloud R3D_RENDER                20 million coloured points, to a picture of the default size
measure.py scaling R3D_RENDER [NAME...]    files of one and ten times the size
"""

import math
import random
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

RUNS = 5
Cost = tuple[float, float]  # milliseconds, and megabytes at the peak


def run(command: list[str]) -> Cost:
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return elapsed * 1000, int(done.stderr.split()[-1]) * 1024 / 1e6


def by_turns(*commands: list[str]) -> list[Cost]:
    rounds = [[run(command) for command in commands] for _ in range(RUNS)]
    return [(median(c[0] for c in costs), max(c[1] for c in costs)) for costs in zip(*rounds)]


def thumbnail(render: str, model: Path, folder: Path) -> list[str]:
    return [render, str(model), "--size", "64x64", "-o", str(folder / "out.png")]


def compare(render: str, peer: str, models: list[str], folder: Path) -> None:
    """Each program runs twice on its turn. In a virtual machine whose host takes back idle memory,
    the first run also waits for the host to supply its pages."""
    print("| File | MB | Run | r3d, ms | tinyobjloader, ms | Time ratio | Peak MB | Peak / file |")
    print("| --- " * 8 + "|")
    for model in map(Path, models):
        size = model.stat().st_size / 1e6
        draw, parse = thumbnail(render, model, folder), [peer, str(model)]
        costs = by_turns(draw, draw, parse, parse)
        for name, (ours, peak), (theirs, _) in zip(["first", "second"], costs, costs[2:]):
            print(f"| {model.name} | {size:.0f} | {name} | {ours:.0f} | {theirs:.0f} "
                  f"| {ours / theirs:.3f} | {peak:.0f} | {peak / size:.2f} |")


def compare_formats(render: str, model: str, folder: Path) -> None:
    """--info loads a model until it is ready to draw. Each program runs twice, as in compare()."""
    print("| Format | MB | assimp, ms | Loaded, ms | Ratio | Drawn, ms | Ratio | assimp, peak MB | r3d, peak MB |")
    print("| --- " * 9 + "|")
    for kind, name in [("plyb", "binary.ply"), ("ply", "text.ply"), ("3mf", "model.3mf")]:
        path = folder / name
        run(["assimp", "export", model, str(path), f"-f{kind}", "-jiv"])
        commands = [["assimp", "info", str(path), "-r"], [render, str(path), "--info"], thumbnail(render, path, folder)]
        theirs, loaded, drawn = by_turns(*(command for command in commands for _ in range(2)))[1::2]
        times = " | ".join(f"{ours:.0f} | {ours / theirs[0]:.2f}" for ours, _ in (loaded, drawn))
        print(f"| {name} | {path.stat().st_size / 1e6:.0f} | {theirs[0]:.0f} | {times} "
              f"| {theirs[1]:.0f} | {drawn[1]:.0f} |", flush=True)


def measure_cloud(render: str, folder: Path, count: int = 20_000_000) -> None:
    """The points lie on a ring in no order, which is the worst for the cache."""
    path, dice, point = folder / "cloud.ply", random.Random(1), struct.Struct("<3f3B")
    names = ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {count}", *(f"property {n}" for n in names)]
    with path.open("wb") as file:
        file.write("\n".join([*header, "end_header\n"]).encode())
        for _ in range(count):
            u, v = dice.random(), dice.random()
            out, y = polar(math.tau * v, 0.4)
            x, z = polar(math.tau * u, 1 + out)
            file.write(point.pack(x, y, z, int(255 * u), int(255 * v), 128))
    ours, theirs = by_turns([render, str(path), "-o", str(folder / "out.png")], ["assimp", "info", str(path), "-r"])
    print("| Program | ms | Peak bytes a point |\n| --- | --- | --- |")
    for name, (elapsed, peak) in [("r3d, loaded and drawn", ours), ("assimp, imported", theirs)]:
        print(f"| {name} | {elapsed:.0f} | {peak * 1e6 / count:.1f} |")


def vertices(count: int, _: Path) -> Iterator[str]:
    side = math.isqrt(count)
    for i in range(side * side):
        yield f"v {i % side} {i // side} {math.sin(i % side / 9):.4f}"
    for i in range(1, side * (side - 1)):
        if i % side:
            yield f"f {i} {i + 1} {i + side + 1} {i + side}"


def triangles(count: int, statement: str) -> Iterator[str]:
    for i in range(count):
        x, y = i % 300, i // 300
        yield f"{statement}{i}\nv {x} {y} 0\nv {x + 1} {y} 0\nv {x} {y + 1} 0\nf -3 -2 -1"


def groups(count: int, _: Path) -> Iterator[str]:
    return triangles(count, "g part")


def materials(count: int, path: Path) -> Iterator[str]:
    library = path.with_suffix(".mtl")
    library.write_text("".join(f"newmtl m{i}\nKd {i / count:.4f} 0.5 0.5\n" for i in range(count)))
    yield f"mtllib {library.name}"
    yield from triangles(count, "usemtl m")


def polygon(points: list[tuple[float, float]]) -> Iterator[str]:
    yield from (f"v {x:.7f} {y:.7f} 0" for x, y in points)
    yield "f " + " ".join(str(i + 1) for i in range(len(points)))


def polar(angle: float, radius: float) -> tuple[float, float]:
    return radius * math.cos(angle), radius * math.sin(angle)


def star(count: int, _: Path) -> Iterator[str]:
    return polygon([polar(math.tau * i / count, 1 - i % 2 / 2) for i in range(count)])


def ragged(count: int, _: Path) -> Iterator[str]:
    dice = random.Random(1)
    return polygon([polar(math.tau * i / count, dice.uniform(0.2, 1)) for i in range(count)])


def comb(count: int, _: Path) -> Iterator[str]:
    teeth = [((i + 1) // 2 / count * 2, 1 if i % 4 < 2 else 0.1) for i in range(count - 2)]
    return polygon([(0, 0), *teeth, (1, 0)])


def spiral(count: int, _: Path) -> Iterator[str]:
    angles = [i * 100 / count for i in range(count // 2)]
    return polygon([polar(a, a + 5) for a in angles] + [polar(a, a + 2) for a in angles[::-1]])


SHAPES: list[tuple[Callable[[int, Path], Iterator[str]], int]] = [
    (vertices, 100_000), (groups, 10_000), (materials, 10_000),
    (star, 10_000), (ragged, 10_000), (comb, 10_000), (spiral, 10_000),
]


def scale(render: str, names: list[str], folder: Path) -> None:
    print("| Shape | Count | ms | ms at 10× | Ratio | MB | MB at 10× | Ratio |")
    print("| --- " * 8 + "|")
    for shape, count in SHAPES:
        if names and shape.__name__ not in names:
            continue
        paths = {count: folder / "small.obj", 10 * count: folder / "large.obj"}
        for size, path in paths.items():
            path.write_text("\n".join(shape(size, path)) + "\n")
        small, large = by_turns(*(thumbnail(render, path, folder) for path in paths.values()))
        cells = [f"{a:.1f} | {b:.1f} | {b / a:.1f}" for a, b in zip(small, large)]
        print(f"| {shape.__name__} | {count} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        match sys.argv[1:]:
            case ["peer", render, peer, *models]:
                compare(render, peer, models, Path(folder))
            case ["assimp", render, model]:
                compare_formats(render, model, Path(folder))
            case ["cloud", render]:
                measure_cloud(render, Path(folder))
            case ["scaling", render, *names]:
                scale(render, names, Path(folder))
            case _:
                sys.exit(__doc__)
    print()


if __name__ == "__main__":
    main()
