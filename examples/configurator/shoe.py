#!/usr/bin/env python3
"""Models a right shoe and writes it as C arrays:  shoe.py OUTPUT.c

Units are centimetres; the toe points to +x and the little toe to +z. As in a workshop, there is a
last, the form of the foot, and the panels are cut to lie on it. A place on the last is (turn, rise):
`turn` goes round the sole, from 0 at the heel to 1 or -1 at the toe; `rise` goes from 0 at the sole
to 1 on the ridge, and on to 2 at the sole on the far side.
"""

from __future__ import annotations

import functools
import math
import sys
from pathlib import Path
from typing import Callable, NamedTuple

sys.dont_write_bytecode = True  # keeps the source tree clean

from modelling import Curve, Model, Vec, Vertex, curve, mix, ramp, steps, through  # noqa: E402

Place = tuple[float, float]
Cut = Callable[[float, float], Place]  # from a panel's own 0..1 square to the last

LENGTH = 27.5
HALF_WIDTH = curve({0: 3.4, 4: 3.55, 9: 3.6, 13: 3.9, 18: 4.6, 21: 4.7, 24: 4.6, LENGTH: 4.4})
MIDLINE = curve({0: 0, 6: 0.1, 12: 0.35, 18: 0.05, 23: -0.3, LENGTH: -0.65})
HEIGHT = curve({0: 13, 5: 12.2, 9: 9.5, 11.5: 7.7, 15: 5.8, 19: 4.1, 22: 3.35, 25: 2.8, LENGTH: 2.4})
SQUARENESS = curve({0: 1.75, 6: 1.8, 12: 2.1, 19: 2.4, LENGTH: 2.4})
SOLE_TOP = curve({0: 2.75, 6: 2.7, 12: 2.4, 18: 2.05, 23: 1.9, LENGTH: 1.85})
SIDES = (-1, 1)
UP = Vec(0, 1, 0)

# ---- The last ----


class Section(NamedTuple):
    x: float
    half_width: float
    height: float
    squareness: float


def turn_at(x: float) -> float:
    return math.acos(1 - 2 * x / LENGTH) / math.pi


def rounded(gap: float, radius: float) -> float:
    return math.sqrt(1 - (1 - min(gap / radius, 1)) ** 2)


@functools.lru_cache(maxsize=None)
def section(turn: float) -> Section:
    x = LENGTH * (1 - math.cos(math.pi * turn)) / 2
    half_width = HALF_WIDTH(x) * rounded(x, 3.8) * rounded(LENGTH - x, 6.5)
    return Section(x, math.copysign(half_width, turn), HEIGHT(x) * rounded(LENGTH - x, 2.6), SQUARENESS(x))


def spring(x: float) -> float:
    """How far toe and heel curl up from the ground."""
    return 1.45 * (max(x - 18.5, 0) / 9) ** 2 + 0.3 * (max(3 - x, 0) / 3) ** 2


def last(turn: float, rise: float) -> Vec:
    s = section(turn)
    across, up = math.cos(rise * math.pi / 2), math.sin(rise * math.pi / 2)
    radius = (abs(across) ** s.squareness + abs(up) ** s.squareness) ** (-1 / s.squareness)
    y = s.height * up * radius
    cup = (1 - min(s.x / 7, 1)) ** 2 * 0.042 * y * (y - 3.9)  # the heel bulges, then leans in
    return Vec(s.x + cup, y + SOLE_TOP(s.x) + spring(s.x), MIDLINE(s.x) + s.half_width * across * radius)


def on_last(place: Place, lift: float) -> tuple[Vec, Vec]:
    """The point `lift` above a place, and the normal there."""
    turn, rise = min(max(place[0], -0.997), 0.997), place[1]
    point = last(turn, rise)
    normal = (last(turn + 1e-4, rise) - point).cross(last(turn, rise + 1e-4) - point).unit()
    return point + normal * lift, normal


def rise_at(x: float, height: float) -> float:
    s = section(turn_at(x))
    up = height / s.height
    return math.atan2(up, (1 - up**s.squareness) ** (1 / s.squareness)) * 2 / math.pi


# The top edge of the quarters: round the ankle, then down the throat.
EDGE_HEIGHTS = {0: 6.8, 0.5: 6.75, 1.6: 6.45, 3.4: 5.6, 5.8: 5.05, 8: 5.7, 9.8: 6.85, 11.3: 7.1, 15: 5.45, 19.4: 3.8}
EDGE = curve({turn_at(x): rise_at(x, height) for x, height in EDGE_HEIGHTS.items()})


def below_edge(turn: float, distance: float) -> Place:
    rise = EDGE(abs(turn))
    return turn, rise - distance * 0.05 / (last(turn, rise) - last(turn, rise - 0.05)).length()


# ---- Cutting and sewing ----


def panel(model: Model, part: str, cut: Cut, size: tuple[int, int], lift: float) -> None:
    """A piece whose edges roll down on to whatever is beneath."""

    def vertex(u: float, v: float) -> Vertex:
        outside = not (0 <= u <= 1 and 0 <= v <= 1)
        point = on_last(cut(u, v), lift - 0.16 if outside else lift)[0]
        above_sole = point.y - SOLE_TOP(point.x) - spring(point.x)
        return Vertex(point, 0.45 if outside else mix(0.72, 1, ramp(above_sole, 0.2, 1.3)))

    margin_u, margin_v = (0.15 / count for count in size)
    model.grid(part, [[vertex(u, v) for u in [-margin_u, *steps(size[0]), 1 + margin_u]]
                      for v in [-margin_v, *steps(size[1]), 1 + margin_v]])


def stitch(model: Model, seam: Callable[[float], Place], lift: float) -> None:
    ts = steps(60)
    points = [last(*seam(t)) for t in ts]
    lengths = [0.0]
    for a, b in zip(points, points[1:]):
        lengths.append(lengths[-1] + (b - a).length())
    t_at = curve(dict(zip(lengths, ts)))
    for start in steps(round(lengths[-1] / 0.36), 0, lengths[-1])[:-1]:
        (a, normal), (b, _) = (on_last(seam(t_at(start + d)), lift + 0.025) for d in (0.05, 0.3))
        side = (b - a).cross(normal).unit() * 0.028
        model.grid("stitches", [[Vertex(a - side), Vertex(a + side)], [Vertex(b - side), Vertex(b + side)]])


# ---- The parts ----


def sole(model: Model) -> None:
    def ring(out: float, share: float, offset: float, shade: float, scale: float = 1) -> list[Vertex]:
        row = []
        for turn in steps(120, -1, 1):
            edge, x = last(turn, 0), section(turn).x
            ahead = last(min(turn + 0.01, 1), 0) - last(max(turn - 0.01, -1), 0)
            outward = Vec(1, 0, 0) if abs(turn) == 1 else Vec(-ahead.z, 0, ahead.x).unit()
            point = edge + outward * out
            y = spring(x) + SOLE_TOP(x) * share + offset
            row.append(Vertex(Vec(point.x, y, mix(MIDLINE(x), point.z, scale)), shade))
        return row

    wall = [(0.47, 0, 0.5, 0.7), (0.56, 0, 0.56, 0.9), (0.62, 0.4, 0.1, 1), (0.6, 1, -0.62, 1), (0.59, 1, -0.52, 1),
            (0.52, 1, -0.47, 0.66), (0.52, 1, -0.41, 0.66), (0.57, 1, -0.36, 1), (0.55, 1, -0.25, 1),
            (0.48, 1, 0.2, 1), (0.42, 1, 0.33, 1), (0.3, 1, 0.38, 0.95), (0, 1, 0.36, 0.55)]
    model.grid("sole", [ring(*step) for step in wall])
    tread = [(0, 0, 0, 0.9, 0), (0.25, 0, 0, 0.9), (0.45, 0, 0.06, 0.8), (0.56, 0, 0.2, 0.95), (0.58, 0, 0.44, 1),
             (0.45, 0, 0.51, 0.7)]
    model.grid("tread", [ring(*step) for step in tread])
    for x in steps(22, 1.6, LENGTH - 1.6):
        bar = [last(turn_at(x + 0.5 * abs(t)), 0) for t in steps(2, -1, 1)]
        path = [(Vec(p.x, spring(p.x), mix(MIDLINE(p.x), p.z, 0.85 * t)), UP * -1) for p, t in zip(bar, (-1, 0, 1))]
        model.tube("tread", path, lambda t: (0.26, 0.1), sides=4)
    model.grid("lining", [ring(-0.1, 1, 0.1, 0.3), ring(-0.4, 1, 0.1, 0.5, 0.7), ring(-0.4, 1, 0.1, 0.6, 0)])


def upper(model: Model) -> None:
    def vamp(u: float, v: float) -> Place:
        return mix(turn_at(mix(15.5, 18.7, ramp(abs(u - 0.5), 0.3, 0.12))), turn_at(25), v), 2 * u

    def quarters(u: float, v: float) -> Place:
        turn = (2 * u - 1) * turn_at(mix(16.6, 19.3, ramp(v, -0.3, 1)))
        return turn, v * EDGE(abs(turn))

    panel(model, "upper", vamp, (32, 12), 0)
    panel(model, "upper", quarters, (96, 14), 0.09)
    for u in (0.006, 0.994):
        stitch(model, lambda t: quarters(u, mix(0.05, 0.72, t)), 0.09)


def toe_cap(model: Model) -> None:
    def cut(u: float, v: float) -> Place:
        return mix(turn_at(mix(20.6, 23.3, math.sin(math.pi * u) ** 2)), 1, v), 2 * u

    panel(model, "toe", cut, (36, 14), 0.12)
    for v in (0.03, 0.06):
        stitch(model, lambda t: cut(mix(0.03, 0.97, t), v), 0.12)


def heel(model: Model) -> None:
    top = through(4.5, 4.35, 3.9, 3.1, 1.9, 0.1)

    def counter(u: float, v: float) -> Place:
        turn = (2 * u - 1) * turn_at(8.4)
        x = section(turn).x
        return turn, v * rise_at(x, top(x / 8.4))

    def tab(u: float, v: float) -> Place:
        turn = (2 * u - 1) * turn_at(0.22)
        return turn, mix(rise_at(0, 4), EDGE(0), v)

    def seam(inset: float, t: float) -> Place:
        turn, rise = counter(mix(0.015, 0.985, t), 1)
        return turn, rise - inset

    panel(model, "heel", counter, (56, 8), 0.2)
    panel(model, "heel", tab, (4, 6), 0.17)
    for inset in (0.012, 0.024):
        stitch(model, functools.partial(seam, inset), 0.2)
    top_point, normal = on_last((0, EDGE(0)), 0)
    out, up = through(0.15, 0.45, 0.6, 0.42, 0.12, -0.1), through(-1.1, -0.1, 0.9, 1.45, 0.9, 0)
    loop = [(top_point + normal * out(t) + UP * up(t), normal * math.cos(math.pi * ramp(t, 0.35, 0.85)) +
             UP * math.sin(math.pi * ramp(t, 0.35, 0.85))) for t in steps(20)]
    model.tube("heel", loop, lambda t: (0.72, 0.07))


def collar(model: Model) -> None:
    def lining(turn: float, v: float) -> Vertex:
        point = on_last((turn, v * EDGE(abs(turn))), -0.12 - 0.4 * ramp(v, 0.3, 0.9) * ramp(abs(turn), 0.43, 0.3))[0]
        return Vertex(point, mix(0.3, 0.95, v * v) * mix(1, 0.45, ramp(point.x, 6, 12)))

    reach = turn_at(19)
    model.grid("lining", [[lining(turn, v) for turn in steps(64, -reach, reach)] for v in steps(8)])
    model.grid("lining", [[Vertex(on_last((turn, rise), -0.5 * ramp(abs(rise - 1), 1, 0.4) - 0.13)[0], 0.15)
                           for rise in steps(12, 0, 2)] for turn in steps(8, turn_at(18), 0.95)])

    def padding(t: float) -> tuple[float, float]:
        swell = ramp(abs(2 * t - 1), 1.02, 0.72)
        return mix(0.1, 0.42, swell), mix(0.1, 0.38, swell)

    reach = turn_at(10.6)
    rim = [on_last(below_edge(turn, 0.05), mix(0.02, -0.16, ramp(abs(turn), reach, 0.3)))
           for turn in steps(72, -reach, reach)]
    model.tube("lining", rim, padding, lambda t: 1.05, sides=10)
    stitch(model, lambda t: below_edge((2 * t - 1) * turn_at(10.4), 0.85), 0.09)


def tongue(model: Model) -> None:
    def on_tongue(u: float, v: float) -> tuple[Vec, Vec]:
        """u is -1 to 1 across, and v is 0 to 1 from the vamp to the rounded top."""
        x = mix(19.4, 9.1 + 1.3 * abs(u) ** 3, v)
        sunk = mix(-0.2, -0.02, (1 - u * u) * ramp(v, 0.05, 0.3)) - 0.25 * u**4
        return on_last((turn_at(x), 1 + u * mix(0.36, 0.42, v)), sunk + 0.3 * ramp(v, 0.82, 1.05))

    def shade(u: float, v: float) -> float:
        return mix(mix(0.8, 0.4, ramp(abs(u), 0.15, 0.6)), 1, ramp(v, 0.78, 0.93))

    model.grid("tongue", [[Vertex(on_tongue(u, v)[0], shade(u, v)) for u in steps(16, -1, 1)] for v in steps(24)])
    border = [(-1, 0.7), (-1, 0.8), (-1, 0.9), *((u, 1) for u in steps(20, -0.98, 0.98)), (1, 0.9), (1, 0.8), (1, 0.7)]
    model.tube("tongue", [on_tongue(*at) for at in border], lambda t: (0.2, 0.2))


EYELETS = [below_edge(turn_at(x), 0.75) for x in steps(5, 18.35, 11.2)]


def eyestay(model: Model, side: int) -> None:
    def cut(u: float, v: float) -> Place:
        return below_edge(side * turn_at(mix(10.35 + 0.15 * (1 - v), 19.35, u)), mix(1.5, 0, v))

    panel(model, "upper", cut, (24, 4), 0.2)
    for v in (0.12, 0.9):
        stitch(model, lambda t: cut(mix(0.02, 0.98, t), v), 0.2)
    for turn, rise in EYELETS:
        center, normal = on_last((side * turn, rise), 0.22)
        a = normal.cross(UP).unit()
        spokes = [a * math.cos(t) + normal.cross(a) * math.sin(t) for t in steps(12, 0, math.tau)]
        profile = [(0, 0, 0.05), (0.2, 0, 0.1), (0.23, 0.06, 0.9), (0.31, 0.08, 1), (0.38, -0.02, 0.8)]
        model.grid("eyelets", [[Vertex(center + spoke * radius + normal * lift, shade) for spoke in spokes]
                               for radius, lift, shade in profile])


def laces(model: Model) -> None:
    def lace(side: int, turn: Curve, rise: Curve, lift: Curve, width: Curve, shade: Curve) -> None:
        path = [on_last((side * turn(t), rise(t)), lift(t)) for t in steps(24)]
        model.tube("laces", path, lambda t: (width(t), 0.085), shade)

    def crossing(side: int, start: Place, end: Place, height: float) -> None:
        lift = curve({0: 0.1, 0.05: 0.36, 0.2: 0.42, 0.5: height, 0.8: 0.42, 0.95: 0.36, 1: 0.1})
        shade = through(0.75, 1, 0.95, 1 if height > 0.35 else 0.6, 0.95, 1, 0.75)
        lace(side, through(start[0], end[0]), through(start[1], 2 - end[1]), lift,
             lambda t: mix(0.26, 0.14, ramp(abs(t - 0.5), 0.3, 0.5)), shade)

    crossing(1, EYELETS[0], EYELETS[0], 0.36)
    for start, end in zip(EYELETS, EYELETS[1:]):
        crossing(1, start, end, 0.44)
        crossing(-1, start, end, 0.24)

    def drape(side: int, xs: Curve, rise: Curve, lift: Curve, width: Curve) -> None:
        lace(side, lambda t: turn_at(xs(t)), rise, lift, width, through(0.8, 1, 1, 1, 0.95))

    for side in SIDES:
        drape(side, through(11.2, 11.3), through(EYELETS[-1][1], 1),
              through(0.1, 0.42, 0.45, 0.5, 0.6), through(0.15, 0.27, 0.2))
        drape(side, through(11.3, 10.9, 10.7, 11.2, 12.2, 12.6, 12.1, 11.4),
              through(1, 0.84, 0.66, 0.53, 0.54, 0.68, 0.85, 1),
              through(0.7, 0.95, 0.9, 0.7, 0.65, 0.85, 0.9, 0.7), through(0.15, 0.27, 0.27, 0.27, 0.27, 0.15))
        drape(side, through(11.4, 12.7, 13.7, 14.1, 14.2 + 0.4 * side), through(1, 0.86, 0.68, 0.5, 0.33),
              through(0.65, 0.7, 0.62, 0.36, 0.24),
              curve({0: 0.17, 0.2: 0.27, 0.7: 0.27, 0.8: 0.1, 0.96: 0.09, 1: 0.03}))
    knot = [on_last((turn_at(x), 1), 0.72) for x in steps(8, 10.9, 11.8)]
    model.tube("laces", knot, lambda t: (0.4 * rounded(min(t, 1 - t), 0.4), 0.3 * rounded(min(t, 1 - t), 0.5)))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Usage: shoe.py OUTPUT.c")
    model = Model()
    for build in (sole, upper, toe_cap, heel, collar, tongue, laces):
        build(model)
    for side in SIDES:
        eyestay(model, side)
    Path(sys.argv[1]).write_text(model.as_c("shoe_desc"), encoding="ascii")


if __name__ == "__main__":
    main()
