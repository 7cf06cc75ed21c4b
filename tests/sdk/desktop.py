"""A display of the tests' own, with programs on it that xdotool drives.

Nothing here sleeps for a result: `until` polls for a state, and fails only after PATIENCE seconds.
That variable shortens the wait, and ONLY=TEXT runs just the tests whose names hold the text.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PATIENCE = int(os.environ.get("PATIENCE", 90))  # seconds


def until(what, probe):
    deadline = time.monotonic() + PATIENCE
    while not (result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.03)
    return result


def near(a, b, tolerance):
    return a is not None and all(abs(p - q) <= tolerance for p, q in zip(a, b))


class Picture:
    def __init__(self, ppm):
        header = re.match(rb"P6\s+(?:#.*\s+)?(\d+)\s+(\d+)\s+255\s", ppm)
        self.width, self.height = int(header[1]), int(header[2])
        self.data = ppm[header.end():]

    @staticmethod
    def of(path):
        return Picture(subprocess.check_output(["convert", path, "-depth", "8", "ppm:-"]))

    def at(self, x, y):
        start = 3 * (y * self.width + x)
        return tuple(self.data[start:start + 3])

    def rows(self, top=0, bottom=None):
        return [self.data[3 * self.width * y:3 * self.width * (y + 1)] for y in range(top, bottom or self.height)]

    def count(self, color):
        return self.data.count(bytes(color))

    def box(self, *colors):
        """Left, top, right and bottom of the pixels that have one of these colours, or None."""
        runs = [(row.find(bytes(c)) // 3, y, row.rfind(bytes(c)) // 3 + 1, y + 1)
                for y, row in enumerate(self.rows()) for c in colors if bytes(c) in row]
        return tuple(pick(run[i] for run in runs) for i, pick in enumerate((min, min, max, max))) if runs else None


class Desktop:
    """Runs programs natively or, if they end in .exe, in a Wine that only these tests use."""

    def __init__(self, wine):
        self.server = subprocess.Popen(
            "Xvfb -displayfd 1 -screen 0 2400x1500x24 -nolisten tcp -noreset".split(),
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.env = environment(":" + self.server.stdout.readline().strip())
        self.wine = wine

    def __enter__(self):
        if self.wine:
            Path(self.env["WINEPREFIX"]).mkdir(exist_ok=True)
            self.restart_wine()
        return self

    def call(self, *words):
        subprocess.run(words, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

    def restart_wine(self):
        stop_wine()
        self.call("wineserver", "-p")
        self.call(HERE.parent / "cross/wine", "wineboot")

    def set_dpi(self, dpi):
        if self.wine:
            self.call(HERE.parent / "cross/wine", "reg", "add", r"HKCU\Control Panel\Desktop", "/f",
                      "/v", "LogPixels", "/t", "REG_DWORD", "/d", str(dpi))
            self.restart_wine()
        else:
            self.call("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", f"Xft.dpi: {dpi}")

    def __exit__(self, *_):
        if self.wine:
            stop_wine()
        self.server.terminate()
        self.server.wait()

    def xdotool(self, *words):
        result = subprocess.run(["xdotool", *map(str, words)], env=self.env, capture_output=True, text=True)
        return result.stdout.strip()


def environment(display=None):
    """Cut off from the user's own display, input method and message buses."""
    env = {name: value for name, value in os.environ.items()
           if name not in ("DISPLAY", "WAYLAND_DISPLAY", "XMODIFIERS")}
    env.update(DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS="disabled:")
    env.update(SDL_VIDEODRIVER="x11,offscreen", WINEPREFIX=str(Path("wine-for-windows").resolve()))
    return {**env, "DISPLAY": display} if display else env


def stop_wine():
    for flag in ("-k", "-w"):
        subprocess.run(["wineserver", flag], env=environment(), stderr=subprocess.DEVNULL)


def command(program, *arguments):
    return [HERE.parent / "cross/wine"] * program.endswith(".exe") + [os.path.abspath(program), *arguments]


class App:
    """A running program, in an empty folder. Positions are in its window."""

    def __init__(self, desktop, program, title, *arguments, env=None):
        self.desktop, self.id = desktop, None
        self.folder = Path(tempfile.mkdtemp())
        self.log = tempfile.TemporaryFile("w+")
        env = {**desktop.env, **(env or {})}
        self.process = subprocess.Popen(command(program, *arguments), env=env, cwd=self.folder, stderr=self.log)
        self.wanted_title = title

    def __enter__(self):
        def find():
            assert self.process.poll() is None, f"it ended: {self.errors()}"
            return self.desktop.xdotool("search", "--onlyvisible", "--name", self.wanted_title)

        try:
            self.id = until(f"a window is called {self.wanted_title}", find).split()[0]
            self.desktop.xdotool("windowfocus", self.id)
            until("it has the focus", lambda: self.desktop.xdotool("getwindowfocus", "-f") == self.id)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder)
        until("its window is gone", lambda: not self.id or not self.title())

    def errors(self):
        return os.pread(self.log.fileno(), 1 << 20, 0).decode(errors="replace")

    def title(self):
        return self.desktop.xdotool("getwindowname", self.id)

    def titled(self, pattern):
        return until(f"the title matches {pattern}", lambda: re.search(pattern, self.title()))

    def look(self):
        shot = subprocess.run(["import", "-silent", "-window", self.id, "-depth", "8", "ppm:-"],
                              env=self.desktop.env, capture_output=True).stdout
        return Picture(shot) if shot else None

    def shows(self, what, test):
        """Waits for a picture that passes the test and is seen twice, and so is not half painted."""
        seen = [None]

        def probe():
            before, now = seen[0], self.look()
            seen[0] = now
            return now if before and now and before.data == now.data and test(now) else None

        return until(what, probe)

    def keys(self, *names):
        self.desktop.xdotool("key", *names)

    def click(self, x, y, button=1):
        self.desktop.xdotool("mousemove", "--window", self.id, x, y, "click", button)

    def drag(self, x, y, dx, dy, button=1):
        move = ("mousemove", "--window", self.id)
        self.desktop.xdotool(*move, x, y, "mousedown", button, *move, x + dx // 2, y + dy // 2,
                             *move, x + dx, y + dy, "mouseup", button)

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", self.id, width, height)

    def quit(self):
        self.keys("q")
        assert self.process.wait(PATIENCE) == 0, self.errors()


def run(tests, *arguments):
    """Runs each function, and reports it as cmocka would. Returns how many failed."""
    failures = 0
    for test in tests:
        if os.environ.get("ONLY", "") not in test.__name__:
            continue
        print(f"[ RUN      ] {test.__name__}", flush=True)
        try:
            test(*arguments)
            print(f"[       OK ] {test.__name__}", flush=True)
        except unittest.SkipTest as reason:
            print(f"skipped: {reason}\n[  SKIPPED ] {test.__name__}", flush=True)
        except Exception:
            traceback.print_exc(file=sys.stdout)
            print(f"[  FAILED  ] {test.__name__}", flush=True)
            failures += 1
    return failures


def gles_environment():
    """Mesa keeps memory until the process ends."""
    if os.environ.get("GLES") == "false":
        raise unittest.SkipTest("this build does not test OpenGL ES")
    return {"ASAN_OPTIONS": "detect_leaks=0"}


def need(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        print(f"skipped: these are not installed: {' '.join(missing)}")
        sys.exit(77)
