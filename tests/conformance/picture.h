/* Drawing pictures with the memory backend and with the reference, and comparing them. */
#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "conformance/tolerance.h"
#include "support/support.h"

typedef struct picture {
    uint32_t width, height;
    uint8_t *pixels; /* packed rows of R, G, B, A bytes. Free them with free() */
    r3d_stats stats; /* of the frame, if draw() or its like made it */
} picture;

picture picture_blank(uint32_t width, uint32_t height);

static inline const uint8_t *pixel_at(picture p, uint32_t x, uint32_t y) {
    return p.pixels + 4 * ((size_t)y * p.width + x);
}

/* ---- Drawing. A call that fails, fails the test with the error's message. ---- */

/* The reference can draw what these two make. */
r3d_mesh *must_create(const r3d_mesh_desc *desc);
r3d_texture *must_create_texture(uint32_t width, uint32_t height, const void *pixels);

void must_render(r3d_renderer *renderer, const r3d_scene *scene, r3d_backend *backend);
/* With a renderer of its own. `desc` may be NULL, here and below. */
r3d_stats render_once(const r3d_scene *scene, r3d_backend *backend, const r3d_renderer_desc *desc);

/* A memory backend that says that it lacks some R3D_CAN_ flags. Destroy `backend`. */
typedef struct limited_backend {
    r3d_backend backend, *memory;
    uint32_t lacking;
} limited_backend;
limited_backend *limited_backend_create(r3d_memory_desc target, uint32_t lacking);

picture draw_lacking(const r3d_scene *scene, r3d_memory_desc target, const r3d_renderer_desc *desc,
                     uint32_t lacking);
picture draw_with(const r3d_scene *scene, r3d_memory_desc target, const r3d_renderer_desc *desc);
/* With one sample per pixel. */
picture draw(const r3d_scene *scene, uint32_t width, uint32_t height);
picture draw_in_order(r3d_scene scene, r3d_order order, uint32_t width, uint32_t height);

picture draw_reference(r3d_scene scene, uint32_t width, uint32_t height, uint32_t samples);

/* ---- Comparing ---- */

/* The share of the pixels of either picture that the other lacks; `allowed.share` is ignored. */
double picture_wrong_share(picture a, picture b, tolerance allowed);
/* Pixels in which a channel differs by more than `levels`. Frees both pictures. */
size_t differing(picture a, picture b, int levels);

/* Frees both. If it fails, they are first saved as NAME-actual.ppm and NAME-expected.ppm. */
void assert_pictures_match(picture actual, picture expected, tolerance allowed, const char *name);

/* The levels by which a sample's colour may be off before it is rounded to bytes. */
#define ERROR_PLAIN 0.0  /* a colour that is bytes to begin with */
#define ERROR_SMOOTH 0.5 /* floats, and the power in a highlight, which is good to 1/2000 */
/* That, and the fits to sRGB's curve, whose error the tone map doubles in dark colours. */
#define ERROR_PHYSICAL (ERROR_SMOOTH + 0.3)
/* A half for each axis's weights, which are in 256ths. */
#define ERROR_TEXTURED 1.0
#define ERROR_CUT_OUT (2 * ERROR_TEXTURED) /* it is divided by an alpha as low as a half */
/* A half each for a layer's colour and alpha, which are bytes, and a half for the layers behind. */
#define ERROR_BLENDED 1.5

/* Frees both. `expected` is the reference's picture, which may change in any way that the rules
 * allow. `error` is a sum of the above, and counts towards `allowed.levels`. */
void assert_rules_allow(r3d_scene scene, uint32_t samples, picture actual, picture expected,
                        double error, tolerance allowed, const char *name);

/* With 1 and with 4 samples, the rules allow every pixel that the memory backend draws. Returns
 * how many pixels the reference lights with 4. */
size_t assert_follows_reference(const r3d_scene *scene, uint32_t width, uint32_t height,
                                double error, const char *name);

/* Counts the pixels, from (left, top) up to (right, bottom), within `levels` of 0xRRGGBB. */
uint32_t picture_count(picture image, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                       uint32_t rgb, int levels);
/* Pixels that are not black. */
size_t lit_pixels(picture p);

/* The colour is from 0 to 1. */
#define assert_pixel(p, x, y, r, g, b, levels)                                                     \
    check_pixel(pixel_at(p, x, y), r, g, b, levels, __FILE__, __LINE__)
void check_pixel(const uint8_t *pixel, double r, double g, double b, double levels,
                 const char *file, int line);

#endif
