"""Draws docs/pictures/speed.svg from the first table of docs/performance.md."""

from itertools import dropwhile, takewhile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
COLOURS = {"AVX-512": "#1f5fa8", "AVX2": "#6aa1d8", "SSE2": "#b4cde8"}
WIDTH, LEFT, BAR, PER_TIME = 640, 66, 13, 25


def is_row(line: str) -> bool:
    return line.startswith("|")


def read_ratios() -> dict[str, dict[str, float]]:
    """For each scene and instruction set, the times faster than llvmpipe on two threads."""
    lines = (DOCS / "performance.md").read_text(encoding="utf-8").splitlines()
    table = takewhile(is_row, dropwhile(lambda line: not is_row(line), lines))
    names, _, *rows = ([cell.strip(" *") for cell in line.strip("|").split("|")] for line in table)
    return {row[0]: {name: float(row[names.index(name)].split("×")[0]) for name in COLOURS} for row in rows}


def main() -> None:
    shapes = ['<text x="12" y="24" font-weight="bold">Times faster than llvmpipe, on two threads</text>']
    for i, (name, colour) in enumerate(COLOURS.items()):
        x = 380 + 86 * i
        shapes.append(f'<rect x="{x}" y="13" width="12" height="12" fill="{colour}"/>'
                      f'<text x="{x + 17}" y="24">{name}</text>')
    y = 44
    for scene, ratios in read_ratios().items():
        shapes.append(f'<text x="{LEFT - 8}" y="{y + 2 * BAR - 3}" text-anchor="end">{scene}</text>')
        for name, ratio in ratios.items():
            length = round(ratio * PER_TIME)
            shapes.append(f'<rect x="{LEFT}" y="{y}" width="{length}" height="{BAR - 1}" fill="{COLOURS[name]}"/>'
                          f'<text x="{LEFT + length + 5}" y="{y + BAR - 3}" font-size="11">{ratio}</text>')
            y += BAR
        y += 10
    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" font-family="sans-serif" '
            f'font-size="13" fill="#222">\n<rect width="{WIDTH}" height="{y}" fill="#fff"/>')
    (DOCS / "pictures/speed.svg").write_text("\n".join([head, *shapes, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
