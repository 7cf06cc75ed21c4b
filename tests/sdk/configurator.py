#!/usr/bin/env python3
"""Runs the configurator from flags and, if the cube is given too, both in real windows:

configurator.py CONFIGURATOR [CUBE]
"""
import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from desktop import HERE, App, Desktop, Picture, command, environment, near, need, run, until  # noqa: E402
from desktop import gles_environment  # noqa: E402

PROGRAM, CUBE = (sys.argv[1:] + [None])[:2]
WINE = PROGRAM.endswith(".exe")
PANEL, BACKGROUND = 312, (0xE3, 0xE5, 0xE8)
# Places in the window as it opens.
LEFT_TOE, RIGHT_TOE = (730, 385), (530, 510)
LEFT_CHIP, LACES_CHIP = (930, 107), (1110, 213)
FOREST_SWATCH, RED_SWATCH, RUBBER_SWATCH, SAVE = (1093, 379), (1093, 333), (1110, 465), (1020, 555)
# With a model: its two parts, and its panel's chips in rows of two.
SIGNS, WEST, EAST = HERE / "models/signs.gltf", (280, 320), (620, 360)
OWN_COLOR, MODEL_RED_SWATCH = (1020, 475), (1093, 379)
CHIPS = [(950 + 135 * (i % 2), 107 + 36 * (i // 2)) for i in range(10)]


def is_green(pixel):
    return pixel[1] > pixel[0] + 20 and pixel[1] > pixel[2] + 8


def is_red(pixel):
    return pixel[0] > 2.5 * pixel[1] and pixel[0] > 70


def is_blue(pixel):
    return pixel[2] > pixel[0] + 30 and pixel[2] > pixel[1]


def places(picture, test, width=None):
    return {(x, y) for y in range(0, picture.height, 4) for x in range(0, width or picture.width, 4)
            if test(picture.at(x, y))}


def blue_box(picture):
    xs, ys = zip(*places(picture, is_blue, picture.width - PANEL) or [(0, 0)])
    return min(xs), min(ys), max(xs), max(ys)


def call(*arguments):
    return subprocess.run(command(PROGRAM, *arguments), env=environment(), capture_output=True, text=True, timeout=300)


def drawn(*flags, model=()):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paär.png")
        result = call(*model, "--size", "600x450", *flags, "-o", path)
        assert result.returncode == 0, result
        return Picture.of(path)


def each_part_of_each_shoe_takes_its_own_colour():
    assert not places(drawn(), is_green)
    taken = set()
    for part in ("sole", "upper", "toe", "heel", "tongue", "laces"):
        for side in ("left", "right"):
            green = places(drawn("--tilt", "25", "--set", f"{side}.{part}=00c000"), is_green)
            assert len(green) > 8 and len(green & taken) < len(green) / 3, (side, part, len(green))
            taken |= green


def finishes_differ_and_rubber_is_the_smoothest():
    def roughness(finish):
        picture = drawn("--size", "1600x1200", "--set", f"upper=008000:{finish}")
        steps = sorted(abs(picture.at(x + 2, y)[1] - picture.at(x, y)[1]) for x, y in places(picture, is_green))
        return steps[len(steps) * 3 // 4]

    assert roughness("cloth") > roughness("leather") > roughness("rubber")


def wrong_flags_exit_2_and_name_the_choices():
    for flags, words in ((["--set", "lid=ff0000"], "tongue"), (["--set", "toe=ff00"], "RRGGBB"),
                         (["--set", "toe=ff0000:silk"], "leather"), (["--size", "0x5"], "WxH"),
                         (["--set", "toe=#cloth", "-o", "a.png"], "RRGGBB"),
                         (["--turn", "nan"], "angle"), (["-o", "a.jpg"], ".png"), (["-o"], "value"), (["-x"], "-x")):
        result = call(*flags)
        assert result.returncode == 2 and words in result.stderr, result


def a_model_takes_a_variant_and_colours_from_flags():
    blue = places(drawn(model=[SIGNS]), is_blue)
    assert len(blue) > 2000 and len(places(drawn("--variant", "red", model=[SIGNS]), is_red) ^ blue) < 100
    mixed = drawn("--variant", "green", "--set", "east=ff0000", model=[SIGNS])
    assert max(places(mixed, is_green))[0] < min(places(mixed, is_red))[0]
    for flags, status, words in (([SIGNS, "--variant", "gold"], 2, "spare 8"),
                                 ([SIGNS, "--set", "top=ff0000"], 2, "west"),
                                 ([SIGNS, "--set", "west=cloth"], 2, "RRGGBB"), (["--variant", "red"], 2, "model"),
                                 (["absent.glb"], 1, "absent.glb")):
        result = call(*flags)
        assert result.returncode == status and words in result.stderr, result


def a_failed_write_exits_1():
    result = call("-o", "no/such/folder.png")
    assert result.returncode == 1 and "folder.png" in result.stderr, result


def with_no_display_both_say_so_and_exit_1():
    for program in (PROGRAM, CUBE):
        result = subprocess.run(command(program), env=environment(), capture_output=True, text=True, timeout=300)
        assert result.returncode == 1 and "no display" in result.stderr, result


@contextlib.contextmanager
def shop(desktop, env=None):
    with App(desktop, PROGRAM, "upper .both.", env=env) as app:
        yield app, app.shows("the shoes are there", lambda p: p.at(2, 2) == BACKGROUND and blue_box(p)[2])
        app.quit()


def beside(place):
    """Clear of the pin that a click leaves."""
    return place[0] - 12, place[1] + 8


def a_click_and_a_swatch_colour_that_part_of_both_shoes(desktop):
    with shop(desktop) as (app, before):
        app.click(*RIGHT_TOE)
        app.titled(r"^toe \(both\): tan leather")
        app.click(*FOREST_SWATCH)
        after = app.shows("the toes are green",
                          lambda p: all(is_green(p.at(*beside(toe))) for toe in (LEFT_TOE, RIGHT_TOE)))
        assert near(blue_box(after), blue_box(before), 4)
        app.click(*RUBBER_SWATCH)
        app.titled(r"^toe \(both\): forest rubber")
        app.shows("the finish has changed", lambda p: p.rows(520, 521)[0][:2400] != after.rows(520, 521)[0][:2400])


def one_shoe_can_differ_from_the_other(desktop):
    with shop(desktop) as (app, _):
        app.click(*LEFT_CHIP)
        app.click(*RIGHT_TOE)
        app.click(*FOREST_SWATCH)
        app.titled(r"^toe \(right\): forest")
        app.click(*LEFT_TOE)
        app.click(*RED_SWATCH)
        app.shows("the toes differ", lambda p: is_red(p.at(*beside(LEFT_TOE))) and is_green(p.at(*beside(RIGHT_TOE))))
        app.click(*LACES_CHIP)
        app.titled(r"^laces \(left\): chalk cloth")


def a_drag_a_wheel_step_and_a_resize_move_the_shoes(desktop):
    with shop(desktop) as (app, first):
        box = blue_box(first)
        app.resize(PANEL + 434, 680)
        app.shows("they are half as wide", lambda p: near(blue_box(p)[::2], [x / 2 for x in box[::2]], 10))
        app.resize(1180, 680)
        app.shows("they are as before", lambda p: blue_box(p) == box)
        app.click(0, 0, button=5)
        app.shows("they shrink to the corner", lambda p: near(blue_box(p), [x / 1.2 for x in box], 10))
        app.drag(400, 600, 0, -500)
        app.shows("the soles face the eye",
                  lambda p: len(places(p, is_blue, 868)) < len(places(first, is_blue, 868)) / 10)


def in_a_small_window_the_panel_scrolls_to_its_last_button(desktop):
    with shop(desktop) as (app, first):
        app.resize(640, 400)
        # Until it paints again, the window shows a corner of the old picture, and has the old layout.
        app.shows("the panel is in the small window", lambda p: p.width == 640 and p.at(600, 2) == first.at(1140, 2))
        for _ in range(9):
            app.click(560, 200, button=5)
        app.click(515, 332)
        until("the picture is saved", (app.folder / "shoes-1.png").exists)


def b_draws_the_same_shoes_with_opengl_es(desktop):
    with shop(desktop, gles_environment()) as (app, before):
        app.keys("b")
        row = before.rows(400, 401)[0][:2400]
        after = app.shows("they are drawn anew", lambda p: p.rows(400, 401)[0][:2400] != row)
        assert len(places(after, is_blue, 868) ^ places(before, is_blue, 868)) < 40


def saving_writes_what_was_chosen(desktop):
    with shop(desktop) as (app, _):
        app.click(*RED_SWATCH)
        app.click(*SAVE)
        until("the file is there", (app.folder / "shoes-1.png").exists)
        flags = drawn("--size", "1736x1360", "--set", "upper=c62f2f")
        saved = Picture.of(app.folder / "shoes-1.png")
        assert len(places(saved, is_red) ^ places(flags, is_red)) < 20 < len(places(saved, is_red))


def a_models_variants_are_offered_and_a_painted_part_outlasts_them(desktop):
    def shows(west, east):
        app.shows("the signs change", lambda p: west(p.at(*beside(WEST))) and east(p.at(*beside(EAST))))

    with App(desktop, PROGRAM, "default", SIGNS) as app:
        shows(is_blue, is_blue)
        app.click(*CHIPS[2])
        shows(is_red, is_red)
        app.click(*EAST)
        app.click(*MODEL_RED_SWATCH)
        app.titled(r"^red, east: red")
        app.click(*CHIPS[9])
        app.click(*CHIPS[2])
        app.titled(r"^a green one")
        shows(is_green, is_red)
        app.click(*OWN_COLOR)
        shows(is_green, is_green)
        app.quit()


def the_cube_is_a_wireframe_that_turns(desktop):
    def lit(picture):
        return places(picture, lambda pixel: min(pixel) > 150)

    with App(desktop, CUBE, "r3d cube") as app:
        first = until("edges are drawn", lambda: (p := app.look()) and 60 < len(lit(p)) < 900 and lit(p))
        until("they move", lambda: (p := app.look()) and len(lit(p) - first) > 60)


need("convert", *["Xvfb", "xdotool"] * bool(CUBE), *["wine"] * WINE)
with Desktop(WINE) if CUBE else contextlib.nullcontext() as shared:
    failures = run([
        a_click_and_a_swatch_colour_that_part_of_both_shoes,
        one_shoe_can_differ_from_the_other,
        a_drag_a_wheel_step_and_a_resize_move_the_shoes,
        in_a_small_window_the_panel_scrolls_to_its_last_button,
        b_draws_the_same_shoes_with_opengl_es,
        saving_writes_what_was_chosen,
        a_models_variants_are_offered_and_a_painted_part_outlasts_them,
        the_cube_is_a_wireframe_that_turns,
    ] * bool(CUBE), shared)
    # These come last, because a run with no display resets the size of Wine's screen.
    failures += run([
        each_part_of_each_shoe_takes_its_own_colour,
        finishes_differ_and_rubber_is_the_smoothest,
        wrong_flags_exit_2_and_name_the_choices,
        a_model_takes_a_variant_and_colours_from_flags,
        a_failed_write_exits_1,
    ] + [with_no_display_both_say_so_and_exit_1] * bool(CUBE))
sys.exit(failures > 0)
