#!/usr/bin/env python3
"""Each rule of layout.py, on a small tree that breaks it and on one that does not."""
import tempfile
import unittest
from pathlib import Path

import layout


def faults(files):
    with tempfile.TemporaryDirectory() as root:
        for name, text in files.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text + "\n")
        return layout.faults(Path(root))


class Layout(unittest.TestCase):
    def assert_fault(self, files, *words):
        found = faults(files)
        self.assertEqual(len(found), 1, found)
        for word in words:
            self.assertIn(word, found[0])

    def test_includes_and_calls_follow_the_order_of_folders(self):
        allowed = """lib/frame:lib/base lib/mesh:lib/image lib/load/obj:lib/load lib/load:lib/load/obj
            lib/load/obj:lib/mesh lib/scene:lib/load/obj backends/svg:lib/raster backends/gdi:backends/win32"""
        refused = """lib/base:lib/image lib/shade:lib/raster lib/load/obj:lib/load/stl lib/load/obj:lib/scene
            backends/svg:lib/mesh backends/svg:lib/lower backends/svg:backends/win32 backends/win32:backends/gdi
            backends/svg:backends/memory lib/frame:backends/memory"""
        for pair in allowed.split() + refused.split():
            user, used = pair.split(":")
            up = "../" * len(user.split("/"))
            for files in (
                {f"{user}/a.c": f'#include "{up}{used}/b.h"', f"{used}/b.h": ""},
                {f"{user}/a.c": "void a(void) { b(); }", f"{used}/b.c": "void b(void) {}"},
            ):
                with self.subTest(files):
                    if pair in allowed.split():
                        self.assertEqual(faults(files), [])
                    else:
                        self.assert_fault(files, "wrong way", user, used)

    def test_windows_backends_call_the_memory_backend_but_do_not_include_it(self):
        memory = {"backends/memory/b.c": "void b(void) {}", "backends/memory/b.h": ""}
        self.assertEqual(faults({"backends/gdi/a.c": "void a(void) { b(); }", **memory}), [])
        self.assert_fault({"backends/gdi/a.c": '#include "../memory/b.h"', **memory}, "wrong way")

    def test_examples_and_public_headers_include_nothing_private(self):
        headers = {"lib/base/b.h": "", "include/r3d/b.h": "", "examples/window/b.h": ""}
        self.assertEqual(faults({"examples/a.c": '#include <r3d/b.h>\n#include "window/b.h"', **headers}), [])
        for file in ("examples/a.c", "include/r3d/a.h"):
            for name in ('"base/b.h"', "<base/b.h>"):
                self.assert_fault({file: f"#include {name}", **headers}, "wrong way")

    def test_what_is_unknown_fails(self):
        self.assert_fault({"lib/extras/a.c": ""}, "unknown folder: lib/extras")
        self.assert_fault({"lib/a.c": ""}, "unknown folder: lib")
        self.assert_fault({"lib/base/a.c": '#include "../../tests/b.h"'}, "unknown header")

    def test_a_circle_of_includes_fails(self):
        for folder in ("lib/mesh", "backends/svg", "examples/cube"):
            texts = {"a_windows.c": '#include "b.h"', "b.h": '#include "c.h"', "c.c": '#include "a.h"'}
            files = {f"{folder}/{name}": text for name, text in {"a.h": "", "c.h": "", **texts}.items()}
            self.assert_fault(files, "circle", *texts)

    def test_a_circle_of_calls_fails_however_it_is_written(self):
        header = "void a(void);\nvoid b(void);\nstatic inline void inlined(void) {\n a();\n}\n#define MACRO \\\n a()"
        tree = {"include/r3d/all.h": header, "lib/mesh/a.c": "void R3D_KERNEL(a)(void) { b(); }"}
        for text in (
            "void b(void) { a(); }",
            "void b(void) { inlined(); }",
            "void b(void) { MACRO; }",
            "void b(void) {\n#ifdef _WIN32\n a();\n#endif\n}",
            "void b(void) {}\nstatic kernel *const table[] = R3D_KERNEL_TABLE(a);",
        ):
            with self.subTest(text):
                self.assert_fault({**tree, "lib/mesh/b_windows.c": text}, "circle", "uses a of", "uses b of")
        for text in (
            'void b(void) { /* a() */ puts("a()"); x.a = y->a; }',
            "static void a(void) {}\nvoid b(void) { a(); }",
        ):
            self.assertEqual(faults({**tree, "lib/mesh/b.c": text}), [])

    def test_a_type_name_stands_once(self):
        public = {"include/r3d/a.h": "typedef struct r3d_span { int x; } r3d_span;"}
        for text in (
            "typedef struct span { int x; } span;",
            "typedef struct { int x; } r3d_span;",
            "typedef void (*span)(void);",
            "void f(void) { enum span { A } x; }",
        ):
            with self.subTest(text):
                self.assert_fault({**public, "examples/b.c": text}, "two types named span")

    def test_opaque_types_and_twins_stand_once(self):
        file, vector = "struct r3d_file { int x; };", "typedef float vf;"
        files = {"include/r3d/a.h": "typedef struct r3d_file r3d_file;"}
        files |= {"lib/base/file_posix.c": file, "lib/base/file_windows.c": file}
        files |= {"lib/base/simd/avx2.h": vector, "lib/base/simd/neon.h": vector}
        self.assertEqual(faults(files), [])


if __name__ == "__main__":
    unittest.main()
