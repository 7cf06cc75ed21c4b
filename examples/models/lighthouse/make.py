#!/usr/bin/env python3
"""Writes the lighthouse, the model that examples/run draws by default, into this folder."""
import math
from pathlib import Path

import paint
from paint import Color, Mask, chance, mix, noise, ramp, rgb, shade
from shapes import HERE, Model, Pair, Placement, Point, place

SEA_RADIUS = 5.0
ISLAND = (-0.3, -0.45)
GRASS_HEIGHT = 0.95
GRASS_REACH = 4.0
TOWER = (-1.35, 0.05)
COTTAGE = (0.6, -1.0)
SHADOW_PER_HEIGHT = (0.22, -0.5)
PATH = [(-1.1, 0.7), (-0.6, 1.15), (0.0, 1.05), (0.45, 0.5), (0.6, -0.3), (0.55, 0.6), (0.55, 2.2)]

MATERIALS = {
    "wood": "Kd 1 1 1\nKs 0.25 0.22 0.18\nNs 40\nmap_Kd wood.png",
    "brass": "Kd 0.85 0.62 0.22\nKs 0.8 0.7 0.45\nNs 24",
    "sea": "Kd 1 1 1\nKs 0.15 0.15 0.15\nNs 30\nmap_Kd sea.png",
    "depths": "Kd 1 1 1\nKs 0.35 0.35 0.35\nNs 60\nmap_Kd depths.png",
    "rock": "Kd 0.66 0.61 0.58",
    "wet-rock": "Kd 0.47 0.45 0.47\nKs 0.12 0.12 0.12\nNs 16",
    "grass": "Kd 1 1 1\nmap_Kd grass.png",
    "tower": "Kd 1 1 1\nKs 0.1 0.1 0.1\nNs 24\nmap_Kd tower.png",
    "stone": "Kd 1 1 1\nmap_Kd stone.png",
    "tiles": "Kd 1 1 1\nmap_Kd tiles.png",
    "iron": "Kd 0.15 0.18 0.23\nKs 0.4 0.4 0.4\nNs 40",
    "red-paint": "Kd 0.87 0.22 0.16\nKs 0.55 0.5 0.45\nNs 48",
    "blue-paint": "Kd 0.14 0.5 0.7",
    "canvas": "Kd 0.85 0.83 0.78\nKe 0.3 0.3 0.29",
    "glass": "Kd 0.6 0.55 0.3\nKe 0.45 0.38 0.15\nKs 0.7 0.7 0.7\nNs 80\nd 0.4",
    "lamp": "Kd 0.2 0.2 0.15\nKe 1 0.72 0.28",
    "needles": "Kd 0.19 0.56 0.35",
}


def shore(angle: float) -> float:
    """The island's radius at the water line."""
    return 3.15 + 0.3 * math.sin(2 * angle - 0.2) + 0.18 * math.sin(3 * angle + 1) + 0.1 * math.sin(7 * angle)


def from_above(point: Point, reach: float) -> Pair:
    return (point[0] / reach + 1) / 2, (1 - point[2] / reach) / 2


def add_base(model: Model) -> None:
    model.part = "plinth"
    foot = [(0, -1.1), (5.4, -1.1), (5.4, -1.1), (5.5, -1), (5.5, -0.85), (5.42, -0.72), (5.15, -0.62), (5, -0.62)]
    model.lathe("wood", foot[:2], 64, HERE, 0.001)
    model.lathe("wood", foot[2:], 64, HERE, 4)
    model.lathe("brass", [(5.14, -0.63), (5.12, -0.53), (5, -0.5)], 64, HERE)
    model.part = "sea"
    model.lathe("depths", [(SEA_RADIUS, -0.55), (SEA_RADIUS, 0)], 64, HERE, 12)
    rim = [place(0, 0, 0, 360 * i / 64)((0, 0, SEA_RADIUS)) for i in range(64)]
    model.polygon("sea", rim, [from_above(point, SEA_RADIUS) for point in rim])


def add_facets(model: Model, materials: list[str], rings: list[list[Point]]) -> None:
    """Joins rings of points, lowest first, with triangles of each band's material."""
    for material, lower, upper in zip(materials, rings, rings[1:]):
        for i in range(len(lower)):
            for corners in ([lower[i - 1], upper[i], lower[i]], [lower[i - 1], upper[i - 1], upper[i]]):
                uvs = [from_above(p, GRASS_REACH) for p in corners] if material == "grass" else []
                model.polygon(material, corners, uvs)


def add_boulder(model: Model, seed: int, material: str, at: Placement) -> None:
    def ring(level: int, radius: float, y: float) -> list[Point]:
        turns = [place(0, y + 0.25 * chance(seed, level, i), 0, 30 * level - 60 * i) for i in range(6)]
        return [at(turn((radius * (0.75 + 0.5 * chance(i, seed, level)), 0, 0))) for i, turn in enumerate(turns)]

    top = ring(2, 0.5, 0.75)
    add_facets(model, [material] * 2, [ring(0, 1, -0.4), ring(1, 0.95, 0.3), top])
    for i in range(6):
        model.polygon(material, [top[i - 1], at((0, 1.05, 0)), top[i]])


def add_island(model: Model) -> None:
    def ring(level: int, share: float, y: float, rough: float) -> list[Point]:
        points = []
        for i in range(36):
            angle = (i - min(level, 3) / 2 + rough * (chance(i, level, 1) - 0.5)) / 36 * math.tau
            radius = shore(angle) * (share + 0.1 * rough * (chance(i, level, 2) - 0.5))
            height = y + 0.25 * rough * (chance(i, level, 3) - 0.5)
            points.append((ISLAND[0] + radius * math.cos(angle), height, ISLAND[1] + radius * math.sin(angle)))
        return points

    model.part = "island"
    levels = [(1.03, -0.15, 0.7), (0.96, 0.25, 1), (0.9, 0.55, 1), (0.87, 0.8, 0.5),
              (0.89, 0.84, 0.2), (0.83, GRASS_HEIGHT, 0)]
    rings = [ring(level, *shape) for level, shape in enumerate(levels)]
    add_facets(model, ["wet-rock", "rock", "rock", "grass", "grass"], rings)
    top = rings[-1][::-1]
    model.polygon("grass", top, [from_above(point, GRASS_REACH) for point in top])
    afloat = [(-2.6, 2.6, 0.5), (-1.95, 3.1, 0.28), (-3.3, 2.3, 0.24), (2.9, -1.7, 0.55), (3.55, -1.55, 0.26),
              (2.9, -2.6, 0.3), (-3.7, -1.9, 0.45), (-0.6, -4.0, 0.35), (2.35, 1.35, 0.3)]
    for seed, (x, z, size) in enumerate(afloat):
        add_boulder(model, seed, "rock" if size > 0.4 else "wet-rock", place(x, 0, z, 40 * seed, size))
    for seed, (x, z, size) in enumerate([(-0.35, 1.6, 0.13), (1.45, 0.75, 0.2), (1.2, 1.0, 0.1)]):
        add_boulder(model, seed, "rock", place(x, GRASS_HEIGHT, z, 0, size))


def add_window(model: Model, x: float, y: float, z: float, at: Placement) -> None:
    model.box("blue-paint", (x - 0.15, y - 0.18, z - 0.1), (x + 0.15, y + 0.18, z + 0.03), at)
    for left in (x - 0.115, x + 0.015):
        for bottom in (y - 0.145, y + 0.015):
            pane = [(left + dx, bottom + dy, z + 0.036) for dx, dy in ((0, 0), (0.1, 0), (0.1, 0.13), (0, 0.13))]
            model.polygon("lamp", pane, at=at)


def add_lighthouse(model: Model) -> None:
    def turned(degrees: float) -> Placement:
        return place(TOWER[0], GRASS_HEIGHT, TOWER[1], degrees)

    at = turned(0)
    model.part = "tower"
    model.lathe("rock", [(0.98, 0), (0.94, 0.24), (0.7, 0.28)], 12, at, smooth=False)
    model.lathe("tower", [(0.8, 0.25), (0.65, 1.8), (0.54, 3.6)], 32, at, 5)
    model.lathe("canvas", [(0.54, 3.5), (0.6, 3.62), (0.8, 3.74)], 32, at)
    model.box("blue-paint", (-0.18, 0.25, 0.6), (0.18, 0.85, 0.83), turned(25))
    model.box("red-paint", (-0.25, 0.85, 0.6), (0.25, 0.91, 0.92), turned(25))
    model.box("rock", (-0.26, 0, 0.8), (0.26, 0.13, 1.15), turned(25))
    add_window(model, 0, 1.92, 0.65, turned(40))
    add_window(model, 0, 3.15, 0.57, turned(20))

    model.part = "lantern"
    model.lathe("iron", [(0.8, 3.74), (0.86, 3.74), (0.86, 3.81), (0, 3.81)], 32, at, smooth=False)
    for y in (3.97, 4.13):
        model.lathe("iron", [(0.8, y - 0.02), (0.83, y), (0.8, y + 0.02), (0.78, y), (0.8, y - 0.02)], 24, at)
    for i in range(12):
        model.box("iron", (-0.013, 3.8, 0.79), (0.013, 4.13, 0.816), turned(30 * i))
    model.lathe("red-paint", [(0.46, 3.8), (0.46, 4.03), (0.46, 4.03), (0, 4.03)], 24, at)
    model.lathe("lamp", [(0.1, 4.03), (0.22, 4.18), (0.26, 4.34), (0.2, 4.5), (0, 4.6)], 12, at)
    model.lathe("glass", [(0.43, 4.03), (0.43, 4.68)], 8, at, smooth=False)
    for i in range(8):
        model.box("iron", (-0.017, 4.03, 0.415), (0.017, 4.68, 0.45), turned(45 * i))
    dome = [(0, 4.68), (0.6, 4.66), (0.6, 4.66), (0.48, 4.77), (0.4, 4.93), (0.25, 5.07), (0.05, 5.15)]
    model.lathe("red-paint", dome, 24, at)
    model.lathe("brass", [(0.04, 5.13), (0.09, 5.22), (0.07, 5.3), (0.02, 5.34), (0, 5.6)], 10, at)


def add_cottage(model: Model) -> None:
    model.part = "cottage"
    model.box("stone", (-0.95, 0, -0.6), (0.95, 0.9, 0.6), place(COTTAGE[0], GRASS_HEIGHT, COTTAGE[1]), 1)
    for degrees in (0, 180):
        at = place(COTTAGE[0], GRASS_HEIGHT, COTTAGE[1], degrees)
        model.wall("stone", [(0.95, 0.9, 0.6), (0.95, 0.9, -0.6), (0.95, 1.45, 0)], at, 1)
        slope = [(-1.08, 0.85, 0.74), (1.08, 0.85, 0.74), (1.08, 1.53, 0), (-1.08, 1.53, 0)]
        model.wall("tiles", slope, at, 0.8)
        for (ax, ay, az), (bx, by, bz) in zip(slope[3:] + slope[:2], slope[:3]):
            model.polygon("canvas", [(ax, ay - 0.07, az), (bx, by - 0.07, bz), (bx, by, bz), (ax, ay, az)], at=at)
        for x in (-0.58, 0.58):
            add_window(model, x, 0.48, 0.6, at)
        add_window(model, 0, 0.62, 0.95, place(COTTAGE[0], GRASS_HEIGHT, COTTAGE[1], degrees + 90))
    at = place(COTTAGE[0], GRASS_HEIGHT, COTTAGE[1])
    model.box("blue-paint", (-0.17, 0, 0.55), (0.17, 0.66, 0.63), at)
    model.box("stone", (0.42, 1.1, -0.3), (0.7, 1.8, -0.02), at, 1)
    model.box("iron", (0.39, 1.8, -0.33), (0.73, 1.86, 0.01), at)


def add_trees(model: Model) -> None:
    model.part = "trees"
    for x, z, size in [(-1.0, -1.95, 1.15), (-1.9, -1.5, 0.9), (-0.2, -2.3, 0.95),
                       (1.95, -0.05, 0.5), (-2.45, -0.75, 0.6)]:
        model.lathe("wood", [(0.08, 0), (0.06, 0.4)], 6, place(x, GRASS_HEIGHT, z, 0, size), 1)
        for tier in range(3):
            at = place(x, GRASS_HEIGHT + size * (0.3 + 0.42 * tier), z, 100 * x + 20 * tier, size * (1 - 0.22 * tier))
            model.lathe("needles", [(0, 0.08), (0.52, 0), (0, 0.95)], 8, at, smooth=False)


def add_harbour(model: Model) -> None:
    model.part = "jetty"
    at = place(0.55, 0, 2.15)
    for i in range(4):
        model.box("wood", (-0.28, 0, 0.17 * i), (0.28, 0.97 - 0.16 * i, 0.17 * i + 0.17), at, 0.6)
    for i in range(9):
        near, wide = 0.68 + 0.18 * i, 0.34 + 0.04 * chance(i)
        model.box("wood", (-wide, 0.27, near), (wide, 0.32, near + 0.155), at, 0.5 + 0.3 * chance(i, 1))
    for x in (0.17, 0.93):
        for z in (3.45, 4.35):
            model.lathe("wood", [(0.055, -0.05), (0.055, 0.48), (0.055, 0.48), (0, 0.5)], 8, place(x, 0, z), 1)

    model.part = "boat"
    at = place(3.6, 0, 1.75, 52)
    plan = [(0.85, 0), (0.55, 0.2), (0.1, 0.31), (-0.35, 0.3), (-0.65, 0.21)]
    plan += [(x, -z) for x, z in plan[:0:-1]]
    rings = [[at((x * share, y * (1 + 0.35 * x * x), z * share)) for x, z in plan]
             for share, y in ((0.7, -0.03), (0.95, 0.15), (1, 0.22))]
    add_facets(model, ["red-paint", "canvas"], rings)
    model.wall("wood", [at((x * 0.95, 0.17, z * 0.95)) for x, z in plan[::-1]], HERE, 0.8)
    model.box("wood", (0.13, 0.15, -0.018), (0.166, 1.75, 0.018), at, 1)
    model.polygon("canvas", [(-0.65, 0.42, 0.1), (0.11, 0.38, 0), (0.11, 1.68, 0)], at=at)
    model.polygon("canvas", [(0.2, 0.38, 0.08), (0.82, 0.33, 0), (0.18, 1.5, 0)], at=at)
    model.polygon("red-paint", [(0.13, 1.63, 0.02), (0.13, 1.76, 0.02), (-0.17, 1.72, 0.02)], at=at)


def shadows_on(model: Model, floor: float, ceiling: float, lean: float, blur: int) -> Mask:
    """Of the faces that reach between the two heights. The library casts none, so they are painted."""
    dx, dz = (lean * step for step in SHADOW_PER_HEIGHT)
    faces = [face.points for face in model.faces if face.part not in ("sea", "plinth")]
    faces = [face for face in faces
             if max(y for _, y, _ in face) > floor + 0.01 and min(y for _, y, _ in face) < ceiling]
    flat = [[(x + dx * max(y - floor, 0), z + dz * max(y - floor, 0)) for x, y, z in face] for face in faces]
    return paint.soft_mask(flat, SEA_RADIUS, blur)


def sea_picture(model: Model) -> bytes:
    shadow, shallows, surf = (shadows_on(model, 0, *how) for how in ((9, 1, 3), (9, 0, 42), (0.01, 0, 9)))

    def color_at(u: float, v: float) -> Color:
        x, z = (2 * u - 1) * SEA_RADIUS, (1 - 2 * v) * SEA_RADIUS
        color = mix(rgb(0x1D7CC4), rgb(0x55E0D8), ramp(shallows(x, z), 0, 0.55))
        swell = noise(1.3 * (x - 0.6 * z), 5 * (z + 0.6 * x)) * 0.7 + noise(4 * x, 4 * z) * 0.3
        color = mix(color, rgb(0xBDF0FA), 0.32 * ramp(swell, 0.68, 0.72))
        foam = ramp(surf(x, z) + 0.16 * (noise(5 * x, 5 * z) - 0.5), 0.1, 0.14)
        color = mix(color, rgb(0xFFFFFF), 0.9 * foam)
        return mix(color, rgb(0x14508C), 0.4 * shadow(x, z))

    return paint.png(448, 448, color_at)


def grass_picture(model: Model) -> bytes:
    shadow, nearness = (shadows_on(model, GRASS_HEIGHT, *how) for how in ((9, 1, 2), (1.8, 0, 9)))
    ring = [(0.17 * math.cos(i * math.tau / 8), 0.17 * math.sin(i * math.tau / 8)) for i in range(8)]
    steps = [mix(a, b, i / 10) for a, b in zip(PATH, PATH[1:]) for i in range(10)]
    path = paint.soft_mask([[(x + dx, z + dz) for dx, dz in ring] for x, z in steps], SEA_RADIUS, 5)

    def color_at(u: float, v: float) -> Color:
        x, z = (2 * u - 1) * GRASS_REACH, (1 - 2 * v) * GRASS_REACH
        if math.dist((x, z), ISLAND) > shore(math.atan2(z - ISLAND[1], x - ISLAND[0])):
            return rgb(0x7CBA4A)
        tufts = noise(9 * x, 9 * z)
        color = mix(rgb(0x62AB45), rgb(0xA8D457), 0.8 * noise(1.1 * x, 1.1 * z) + 0.2 * tufts)
        color = mix(color, rgb(0xF0DBA8), ramp(path(x, z) + 0.2 * tufts, 0.5, 0.62))
        return shade(mix(color, rgb(0x1F5547), 0.45 * shadow(x, z)), 1 - 0.45 * nearness(x, z))

    return paint.png(384, 384, color_at)


def main() -> None:
    model = Model()
    for add in (add_base, add_island, add_lighthouse, add_cottage, add_trees, add_harbour):
        add(model)
    note = "# Written by make.py.\n"
    files = {
        "lighthouse.obj": (note + "\n".join(model.obj_lines("lighthouse.mtl")) + "\n").encode(),
        "lighthouse.mtl": (note + "".join(f"\nnewmtl {name}\n{text}\n" for name, text in MATERIALS.items())).encode(),
        "sea.png": sea_picture(model),
        "grass.png": grass_picture(model),
        "tower.png": paint.png(64, 240, paint.tower),
        "stone.png": paint.png(64, 64, paint.stone),
        "tiles.png": paint.png(96, 96, paint.tiles),
        "wood.png": paint.png(64, 96, paint.wood),
        "depths.png": paint.png(16, 32, paint.depths),
    }
    for name, content in files.items():
        Path(__file__).with_name(name).write_bytes(content)


if __name__ == "__main__":
    main()
