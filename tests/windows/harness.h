/* What the tests of the GDI and Direct2D backends share. They call Direct2D through MinGW's own
 * declarations, not the library's. */
#ifndef TESTS_WINDOWS_HARNESS_H
#define TESTS_WINDOWS_HARNESS_H

#include "support/support.h"

#include <r3d/d2d.h>
#include <r3d/gdi.h>

#define COBJMACROS
#include <windows.h>

#include <d2d1.h>

typedef struct variant {
    const char *name;
    bool d2d;
    r3d_win32_mode mode;
} variant;

enum { GDI_NATIVE, GDI_RASTER, D2D_NATIVE, D2D_RASTER, VARIANT_COUNT };
extern variant variants[VARIANT_COUNT];

/* Entries for a cmocka group. The test finds its variant in *state. */
#define TEST_WITH(test, which)                                                                     \
    { #test " (" #which ")", test, NULL, NULL, &variants[which] }
#define GDI_TEST(test) TEST_WITH(test, GDI_NATIVE), TEST_WITH(test, GDI_RASTER)
#define D2D_TEST(test) TEST_WITH(test, D2D_NATIVE), TEST_WITH(test, D2D_RASTER)
#define NATIVE_TEST(test) TEST_WITH(test, GDI_NATIVE), TEST_WITH(test, D2D_NATIVE)
#define RASTER_TEST(test) TEST_WITH(test, GDI_RASTER), TEST_WITH(test, D2D_RASTER)
#define EVERY_TEST(test) GDI_TEST(test), D2D_TEST(test)

/* Either backend from what both descs have. The mode is the variant's. */
r3d_backend *try_backend(const variant *v, r3d_gdi_desc desc, r3d_error *error);
r3d_backend *make_backend(const variant *v, r3d_gdi_desc desc);

/* A scene that owns its mesh, texture and renderer. */
typedef struct stage {
    r3d_renderer *renderer;
    r3d_texture *texture;
    r3d_mesh *mesh;
    r3d_object object;
    r3d_scene scene;
} stage;

enum { FLAT = 0, SMOOTH = 1, TEXTURED = 2, TRANSLUCENT = 4, TINTED = 8, HOLES = 16, CLAMPED = 32 };

/* Takes the mesh, and frames it with Gouraud shading. */
stage *stage_of(r3d_mesh *mesh);
/* Random triangles that cross, with the looks above. */
stage *stage_soup(uint32_t count, unsigned looks);
void stage_destroy(stage *s);
void render(stage *s, r3d_backend *backend);

/* Premultiplied 0xAARRGGBB in packed rows, the top one first. */
typedef struct picture {
    int width, height;
    uint32_t *pixels;
} picture;

picture picture_filled(int width, int height, uint32_t color);
/* Draws off screen with a variant. For NULL, draws with the memory backend at one sample. */
picture picture_of(stage *s, const variant *v, int width, int height);
picture picture_of_window(HWND window);
/* The share of pixels that have none within `reach` steps and `levels` in the other picture,
 * whichever way round is worse. */
double wrong_share(picture a, picture b, int reach, int levels);
/* Asserts that the wrong share comes within `allowed`. Direct2D presents a frame in its own time.
 */
void assert_window_shows(HWND window, picture expected, int reach, int levels, double allowed);

/* A memory DC over a picture. */
typedef struct sheet {
    picture picture;
    HDC dc;
    HBITMAP bitmap;
} sheet;

sheet sheet_filled(int width, int height, uint32_t color);
void sheet_destroy(sheet s);
/* A render target that draws in the sheet, with a factory of its own. */
ID2D1RenderTarget *target_on(sheet s);
ULONG release(void *object);

/* A visible window with no frame. */
HWND open_window(int width, int height);
void resize_window(HWND window, int width, int height);

#endif
