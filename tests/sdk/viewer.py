#!/usr/bin/env python3
"""Drives r3d-view in a real window:  viewer.py PROGRAM"""
import contextlib
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
from desktop import HERE, App, Desktop, Picture, command, environment, near, need, run, until  # noqa: E402
from desktop import gles_environment  # noqa: E402
from xdnd import drop  # noqa: E402

PROGRAM = sys.argv[1]
WINE = PROGRAM.endswith(".exe")
FRONT, RIGHT, TOP, REST = FACES = (204, 0, 51), (51, 204, 102), (102, 51, 255), (255, 204, 153)
GREY = (204, 204, 204)
BAR, ALARM, HELP = (0x1B, 0x1E, 0x24), (0x8C, 0x2A, 0x2A), (0x17, 0x1A, 0x1F)
GRID, X_AXIS, HIGHLIGHT = (0x4A, 0x51, 0x5D), (0xF0, 0x64, 0x5A), (255, 140, 13)
PANEL = 240


@contextlib.contextmanager
def die(desktop, env=None):
    """The viewer with an unlit, orthographic die, and the box that the die fills."""
    with App(desktop, PROGRAM, "die.obj", HERE / "models/die.obj", env=env) as app:
        app.keys("s", "s", "s", "p")
        # Only with parallel edges is the top face as wide as the whole die.
        picture = app.shows("the die is orthographic", lambda p: p.box(TOP) and is_fitted(p) and is_parallel(p))
        yield app, picture.box(*FACES)
        app.quit()


def is_parallel(picture):
    left, top, right, bottom = picture.box(*FACES)
    return all(picture.at(x, (top + bottom) // 2 + dy) in FACES for x in (left + 1, right - 2) for dy in (-90, 90))


def is_fitted(picture, bar=30, aside=PANEL):
    aside *= picture.width > 2 * aside
    width, height, box = picture.width - aside, picture.height - bar, picture.box(*FACES)
    return (box and near((box[0] + box[2], box[1] + box[3]), (width, height), 6) and
            abs(max((box[2] - box[0]) / width, (box[3] - box[1]) / height) - 0.9) < 0.02)


def has_box(app, box):
    return app.shows(f"the die fills {box}", lambda p: near(p.box(*FACES), box, 4))


def faces(picture):
    return {face for face in FACES if picture.count(face) > 500}


def scaled(box, x, y, factor):
    return [about + (edge - about) * factor for edge, about in zip(box, (x, y, x, y))]


def a_model_opens_framed_with_its_facts_in_the_title(desktop):
    with App(desktop, PROGRAM, "die.obj", HERE / "models/die.obj") as app:
        app.titled(r"^die\.obj - 12 triangles - \d+\.\d ms - memory - r3d-view$")
        app.keys("s", "s", "s")
        picture = app.shows("it is framed", lambda p: faces(p) == {FRONT, RIGHT, TOP} and is_fitted(p))
        assert not is_parallel(picture)


def flags_set_what_the_keys_would(desktop):
    with App(desktop, PROGRAM, "die.obj", HERE / "models/die.obj", "--shading=unlit", "--ortho") as app:
        app.shows("the die is unlit and orthographic", lambda p: p.box(TOP) and is_fitted(p) and is_parallel(p))


def the_studio_is_the_default_and_light_gives_the_equation(desktop):
    with App(desktop, PROGRAM, "die.obj", HERE / "models/die.obj", "--light=0,0,1", "--ambient=0") as app:
        app.shows("only the front is lit, and fully", lambda p: faces(p) == {FRONT})
    with App(desktop, PROGRAM, "die.obj", HERE / "models/die.obj") as app:
        app.shows("a shadow darkens the ground", lambda p: p.count((0x34 - 4, 0x3A - 5, 0x44 - 5)) > 50)


def a_bad_panorama_exits_1():
    result = subprocess.run(command(PROGRAM, "--environment", "gone.hdr"), env=environment(), capture_output=True,
                            text=True, timeout=300)
    assert result.returncode == 1 and "gone.hdr" in result.stderr, result


def v_steps_through_a_gltf_files_variants(desktop):
    def brightest(picture):
        pixel = picture.at(picture.width // 3, picture.height // 2)
        return max(pixel) > 3 * sorted(pixel)[1] and "rgb"[pixel.index(max(pixel))]

    with App(desktop, PROGRAM, "signs.gltf", HERE / "models/signs.gltf", "--variant", "green") as app:
        app.shows("the signs are green", lambda p: brightest(p) == "g")
        app.keys("v")
        app.shows("they are red", lambda p: brightest(p) == "r")
        app.keys("v")
        app.shows("they have their own colour", lambda p: brightest(p) == "b")


def a_drag_turns_the_model_and_stops_at_the_pole(desktop):
    with die(desktop) as (app, _):
        app.drag(600, 300, -315, 0)
        app.shows("a quarter turn brings the back round", lambda p: faces(p) == {RIGHT, REST, TOP})
        app.drag(400, 20, 0, 580)
        app.shows("only the top is seen", lambda p: faces(p) == {TOP})


def a_right_drag_pans_by_its_own_length_and_f_fits_again(desktop):
    with die(desktop) as (app, box):
        app.drag(400, 300, 80, -20, button=3)
        has_box(app, (box[0] + 80, box[1] - 20, box[2] + 80, box[3] - 20))
        app.keys("f")
        has_box(app, box)


def a_wheel_step_zooms_about_the_cursor(desktop):
    with die(desktop) as (app, box):
        app.click(700, 100, button=5)
        has_box(app, scaled(box, 700, 100, 1 / 1.2))
        app.click(700, 100, button=4)
        has_box(app, box)


def keys_zoom_pan_and_turn(desktop):
    with die(desktop) as (app, box):
        small = scaled(box, 450, 315, 1 / 1.2)
        app.keys("minus", "minus", "plus")
        has_box(app, small)
        app.keys("shift+Right")
        has_box(app, (small[0] + 26, small[1], small[2] + 26, small[3]))
        app.keys(*["Up"] * 6)
        app.shows("the underside is seen", lambda p: faces(p) == {FRONT, RIGHT, REST})


def a_click_highlights_the_part_and_does_not_move_the_model(desktop):
    with die(desktop) as (app, box):
        for name, color in (("front", FRONT), ("right", RIGHT), ("top", TOP)):
            left, top, right, bottom = has_box(app, box).box(color)
            app.click((left + right) // 2, (top + bottom) // 2)
            app.titled(f"^die.obj: {name} - ")
            outline = (left, top, right, bottom)
            app.shows("it is tinted and outlined",
                      lambda p: color not in faces(p) and near(p.box(HIGHLIGHT), outline, 4))
            app.click(10, 10)
            app.titled("^die.obj - ")


def standard_views_look_square_at_each_side(desktop):
    with die(desktop) as (app, _):
        for key, face in zip("142536", (FRONT, RIGHT, REST, TOP, REST, REST)):
            app.keys(key)
            app.shows(f"view {key} has one face", lambda p: faces(p) == {face} and is_fitted(p))
        app.click(1100, 42)
        app.shows("the panel's button brings back three", lambda p: faces(p) == {FRONT, RIGHT, TOP})


def keys_switch_the_grid_the_axes_the_edges_and_the_panel(desktop):
    with die(desktop) as (app, _):
        app.shows("there are a grid and axes", lambda p: p.count(GRID) > 50 and p.box(X_AXIS))
        app.keys("g", "a")
        plain = app.shows("they are gone", lambda p: p.count(GRID) < 50 and not p.box(X_AXIS))
        app.keys("e")
        app.shows("edges cover a little of a face", lambda p: 300 < plain.count(FRONT) - p.count(FRONT) < 2000)
        app.keys("k")
        app.shows("a drawing has no faces", lambda p: not faces(p))
        app.keys("k", "Tab")
        app.shows("the die has the whole window", lambda p: is_fitted(p, aside=0))


def the_list_hides_and_isolates_parts(desktop):
    with die(desktop) as (app, _):
        app.click(923, 363)
        app.shows("the front is unchecked", lambda p: faces(p) == {RIGHT, TOP, REST})
        app.click(1000, 385)
        app.titled("^die.obj: right - ")
        app.keys("i")
        app.shows("the right is alone", lambda p: faces(p) == {RIGHT} and is_fitted(p))
        app.keys("w")
        app.shows("all are back", lambda p: faces(p) == {FRONT, RIGHT, TOP})


# Seen from the front, the die is 567 pixels wide and stands in the middle of 900 by 630.
def a_section_is_dragged_by_its_knob_and_its_slider(desktop):
    def ends_at(right):
        app.shows(f"the die ends at {right}", lambda p: near(p.box(FRONT), (166, 31, right, 598), 4))

    with die(desktop) as (app, _):
        app.keys("1", "x")
        ends_at(450)
        app.drag(450, 315, 100, 30)
        ends_at(550)
        app.drag(1020, 242, -50, 0)
        ends_at(450 - 567 * 50 / 202)
        app.keys("x")
        ends_at(733)


def the_tape_measures_between_two_clicks(desktop):
    with die(desktop) as (app, _):
        app.keys("1", "t")
        app.click(300, 100)
        app.click(600, 500)
        assert abs(float(app.titled(r"^die.obj: ([\d.]+) - ")[1]) - 2 * 500 / 567) < 0.005


def a_slow_picture_is_a_draft_only_while_it_is_dragged(desktop):
    model = HERE.parent.parent / "examples/models/lighthouse/lighthouse.obj"
    with App(desktop, PROGRAM, "lighthouse.obj", model, "--simd", "scalar", "--threads", "1") as app:
        desktop.xdotool("windowmove", app.id, 0, 0)
        app.resize(2000, 1400)
        app.shows("it is large", lambda p: p.width == 2000 and p.at(2, p.height - 2) == BAR)
        move = ("mousemove", "--window", app.id)
        desktop.xdotool(*move, 300, 300, "mousedown", 1, *move, 340, 300)
        app.titled(" ms, draft - ")
        desktop.xdotool("mouseup", 1)
        app.titled(" ms - ")


def the_picture_follows_the_windows_size(desktop):
    with die(desktop) as (app, _):
        for size in ((400, 700), (1100, 420)):
            app.resize(*size)
            app.shows(f"it fills {size}", lambda p: near((p.width, p.height), size, 0) and is_fitted(p))


def keys_change_the_mode_the_up_axis_and_the_help(desktop):
    with die(desktop) as (app, box):
        app.keys("m")
        app.shows("it is a wireframe", lambda p: not faces(p))
        app.keys(*"mmmmmu")
        app.shows("+z is on top", lambda p: faces(p) == {FRONT, RIGHT, REST} and p.box(FRONT)[1] == p.box(*FACES)[1])
        app.keys("h")
        app.shows("the help lies over it", lambda p: p.count(HELP) > 150000)
        app.keys("Escape")
        app.shows("the help is gone", lambda p: p.count(HELP) < 1000 and is_fitted(p))


def a_screenshot_is_the_picture_and_replaces_no_file(desktop):
    with die(desktop) as (app, box):
        (app.folder / "r3d-view-1.png").write_text("mine")
        app.keys("c")
        until("the file is there", (app.folder / "r3d-view-2.png").exists)
        shown = [row[:3 * 900] for row in has_box(app, box).rows(0, 630)]
        assert Picture.of(app.folder / "r3d-view-2.png").rows() == shown
        assert (app.folder / "r3d-view-1.png").read_text() == "mine"
        if not WINE:
            (app.folder / "r3d-view-3.png").symlink_to("elsewhere")
            app.keys("c")
            until("the link is passed over", (app.folder / "r3d-view-4.png").exists)
            assert not (app.folder / "elsewhere").exists()


def a_dropped_file_opens_and_a_bad_one_keeps_the_model(desktop):
    with die(desktop) as (app, box):
        bad, good = app.folder / "bad.obj", app.folder / "zwei Wörter.obj"
        bad.write_text("v 0 0 0\nf 1 2 9\n")
        drop(app, bad)
        app.shows("the error is below the die", lambda p: p.at(2, p.height - 2) == ALARM and len(faces(p)) == 3)
        assert "bad.obj" in app.errors() and app.title().startswith("die.obj")
        good.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        drop(app, good)
        app.titled("^zwei W.+rter.obj - 1 triangles")
        app.shows("the triangle is there", lambda p: p.at(2, p.height - 2) == BAR and p.count(GREY) > 9999)
        if not WINE:  # only on Windows does a backslash end a folder's name
            drop(app, good.rename(app.folder / "a\\b.obj"))
            app.titled(r"^a\\+b.obj ")


def each_model_stands_on_its_formats_axis_unless_up_is_given(desktop):
    def stands(picture):
        left, top, right, bottom = picture.box(GREY) or (0, 0, 0, 0)
        return bottom - top > 500 and right - left < 250

    def lies(picture):
        left, top, right, bottom = picture.box(GREY) or (0, 0, 0, 0)
        return right - left > 500

    with tempfile.TemporaryDirectory() as folder:
        corners = ("-1 0 0", "1 0.5 0", "0 0 9")
        stl, obj = Path(folder, "spire.stl"), Path(folder, "spire.obj")
        stl.write_text("solid\nfacet normal 0 0 0\nouter loop\n" + "".join(f"vertex {c}\n" for c in corners) +
                       "endloop\nendfacet\nendsolid\n")
        obj.write_text("".join(f"v {c}\n" for c in corners) + "f 1 2 3\n")
        for flags, as_stl, as_obj in (((), stands, lies), (("--up", "y"), lies, lies), (("--up", "z"), stands, stands)):
            with App(desktop, PROGRAM, "spire.stl", stl, *flags) as app:
                app.keys("s", "s", "s")
                app.shows(f"the STL {as_stl.__name__}", as_stl)
                for path, posture in ((obj, as_obj), (stl, as_stl)):
                    drop(app, path)
                    app.titled(f"^{path.name} ")
                    app.shows(f"{path.name} {posture.__name__}", posture)


def ply_and_3mf_files_open_in_their_colours(desktop):
    twins = HERE.parent / "load/twins"
    paths = [twins / "ply-face-colour/quirk/model.ply"] + [twins / "3mf-painted/quirk/model.3mf"] * (not WINE)
    for path in paths:
        with App(desktop, PROGRAM, path.name, path) as app:
            app.keys("s", "s", "s")
            app.shows(f"{path.name} has its colours", lambda p: p.box((255, 0, 0)) and p.box((0, 0, 255)))


def max_memory_refuses_a_larger_model(desktop):
    model = HERE.parent.parent / "examples/models/lighthouse/lighthouse.obj"
    with App(desktop, PROGRAM, "No model", model, "--max-memory", "1") as app:
        until("the limit is named", lambda: "memory limit of 1048576 bytes" in app.errors())


def a_missing_file_leaves_an_empty_window_with_the_error(desktop):
    with App(desktop, PROGRAM, "No model", "absent.obj") as app:
        app.shows("the error is shown", lambda p: p.at(2, p.height - 2) == ALARM)
        assert "absent.obj" in app.errors()
        app.drag(100, 100, 50, 50)
        app.click(100, 100)
        app.quit()


def status_ink(picture):
    """The places in the status bar that text covers, but for the hint at its right."""
    ground = picture.at(2, picture.height - 2)
    places = ((x, y) for y in range(picture.height - 30, picture.height) for x in range(picture.width - 80))
    return {place for place in places if picture.at(*place) != ground}


def a_letter_beyond_ascii_shows_as_itself(desktop):
    def ink(name):
        with App(desktop, PROGRAM, "No model", name) as app:
            picture = app.shows("the error is shown", lambda p: p.at(2, p.height - 2) == ALARM)
            if "built without fontconfig" in app.errors():
                raise unittest.SkipTest("this build has no fontconfig")
            return status_ink(picture)

    # Two letters that a font lacks would be the same box. These differ only by the dots above.
    plain, dotted, other = ink("u.obj"), ink("ü.obj"), ink("ß.obj")
    assert plain < dotted != other
    assert len(dotted - plain) < 30


def with_no_font_it_says_so_and_still_draws(desktop):
    with tempfile.NamedTemporaryFile("w") as config:
        print("<fontconfig/>", file=config, flush=True)
        with App(desktop, PROGRAM, "die.obj", HERE / "models/die.obj", env={"FONTCONFIG_FILE": config.name}) as app:
            app.keys("s", "s", "s")
            assert not status_ink(app.shows("it is framed", is_fitted))
            assert "the window has no text" in app.errors()
            app.quit()


def it_sleeps_while_nothing_moves(desktop):
    def effort(app):
        """The main thread's processor time, and how often it has been woken."""
        process = Path(f"/proc/{app.process.pid}")
        ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
        return ticks, re.findall(r"ctxt_switches:\s+(\d+)", (process / "status").read_text())

    with die(desktop) as (app, _):
        def a_quiet_second():
            before = effort(app)
            time.sleep(1)
            return effort(app) == before

        until("it rests", a_quiet_second)


def each_backend_shows_the_same_die_and_takes_input(desktop):
    with die(desktop) as (app, box):
        for key, name in (("b", "GDI"), ("n", "GDI native"), ("b", "Direct2D native"),
                          ("n", "Direct2D"), ("b", "memory")):  # with no EGL, OpenGL ES gives way to memory
            app.keys(key)
            app.titled(f" - {name} - ")
            app.keys("p", "p")  # in place of any error
            app.click(700, 100, button=5)
            has_box(app, scaled(box, 700, 100, 1 / 1.2))
            app.resize(800, 600)
            app.keys("f")
            app.shows("it follows the size", lambda p: p.width == 800 and is_fitted(p))
            app.resize(900 + PANEL, 660)
            assert has_box(app, box).at(2, 658) == BAR


def b_switches_to_opengl_es_and_back(desktop):
    with die(desktop, gles_environment()) as (app, box):
        app.keys("b")
        app.titled(" - OpenGL ES - ")
        app.click(700, 100, button=5)
        has_box(app, scaled(box, 700, 100, 1 / 1.2))
        app.resize(800, 600)
        app.keys("f")
        app.shows("it follows the size", lambda p: p.width == 800 and is_fitted(p) and len(faces(p)) == 3)
        app.keys("b")
        app.titled(" - memory - ")


def the_window_and_its_text_follow_the_dpi(desktop):
    desktop.set_dpi(192)
    try:
        with App(desktop, PROGRAM, "die.obj", HERE / "models/die.obj") as app:
            app.keys("s", "s", "s")
            app.shows("all is doubled", lambda p: near((p.width, p.height), (2280, 1320), 30) and
                      is_fitted(p, bar=60, aside=2 * PANEL))
    finally:
        desktop.set_dpi(96)


def with_no_display_it_says_so_and_exits_1():
    result = subprocess.run(command(PROGRAM), env=environment(), capture_output=True, text=True, timeout=300)
    assert result.returncode == 1 and "no display" in result.stderr, result


def wrong_usage_exits_2():
    for words in (["--fast"], ["--up", "w"], ["--max-memory", "-1"], ["--max-memory"], ["--bench", "3"]):
        result = subprocess.run(command(PROGRAM, *words), env=environment(), capture_output=True, text=True)
        assert result.returncode == 2 and words[0] in result.stderr.splitlines()[0], result


need("Xvfb", "xdotool", "import", "xprop", *["wine"] * WINE)
with Desktop(WINE) as shared:
    failures = run([
        a_model_opens_framed_with_its_facts_in_the_title,
        flags_set_what_the_keys_would,
        the_studio_is_the_default_and_light_gives_the_equation,
        v_steps_through_a_gltf_files_variants,
        a_drag_turns_the_model_and_stops_at_the_pole,
        a_right_drag_pans_by_its_own_length_and_f_fits_again,
        a_wheel_step_zooms_about_the_cursor,
        keys_zoom_pan_and_turn,
        a_click_highlights_the_part_and_does_not_move_the_model,
        standard_views_look_square_at_each_side,
        keys_switch_the_grid_the_axes_the_edges_and_the_panel,
        the_list_hides_and_isolates_parts,
        a_section_is_dragged_by_its_knob_and_its_slider,
        the_tape_measures_between_two_clicks,
        a_slow_picture_is_a_draft_only_while_it_is_dragged,
        the_picture_follows_the_windows_size,
        keys_change_the_mode_the_up_axis_and_the_help,
        a_screenshot_is_the_picture_and_replaces_no_file,
        a_dropped_file_opens_and_a_bad_one_keeps_the_model,
        each_model_stands_on_its_formats_axis_unless_up_is_given,
        ply_and_3mf_files_open_in_their_colours,
        max_memory_refuses_a_larger_model,
        a_missing_file_leaves_an_empty_window_with_the_error,
        a_letter_beyond_ascii_shows_as_itself,
        b_switches_to_opengl_es_and_back,
        it_sleeps_while_nothing_moves,
        the_window_and_its_text_follow_the_dpi,
    ] + [each_backend_shows_the_same_die_and_takes_input if WINE else with_no_font_it_says_so_and_still_draws], shared)
    failures += run([with_no_display_it_says_so_and_exits_1, a_bad_panorama_exits_1, wrong_usage_exits_2])
sys.exit(failures > 0)
