/* Drawing pictures with the memory backend, and comparing them. */
#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "conformance/conformance.h"

/* Packed rows of R, G, B, A bytes. Free `rgba` with free(). */
typedef struct picture {
    uint32_t width, height;
    uint8_t *rgba;
} picture;

picture picture_blank(uint32_t width, uint32_t height);

/* Fails the test, with the error's message, if the frame does. */
void must_render(r3d_renderer *renderer, const r3d_scene *scene, r3d_backend *backend);

/* The memory backend is made to say that it lacks these R3D_CAN_ flags. */
picture picture_draw_with(r3d_renderer *renderer, r3d_scene scene, r3d_memory_desc target,
                          uint32_t lacking);
/* At one sample per pixel. */
picture picture_draw(r3d_renderer *renderer, r3d_scene scene, r3d_order order, uint32_t width,
                     uint32_t height);

/* The share of the pixels of either picture that the other lacks; `allowed.share` is ignored. */
double picture_wrong_share(picture a, picture b, tolerance allowed);

/* Frees both. If it fails, they are first saved as NAME-actual.ppm and NAME-expected.ppm. */
void assert_pictures_match(picture actual, picture expected, tolerance allowed, const char *name);

/* Counts the pixels, from (left, top) up to (right, bottom), within `levels` of 0xRRGGBB. */
uint32_t picture_count(picture image, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                       uint32_t rgb, int levels);

#endif
