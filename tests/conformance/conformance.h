/* The tests that every backend must pass. Each draws a scene with the backend and with the
 * reference renderer, and compares the pictures. In meson, depend on conformance_dep. */
#ifndef TESTS_CONFORMANCE_H
#define TESTS_CONFORMANCE_H

#include "conformance/tolerance.h"
#include "support/support.h"

/* The calls may use cmocka's assertions, and skip(). One backend exists at a time. */
typedef struct conformance_subject {
    const char *name;
    r3d_backend *(*create)(void *user, uint32_t width, uint32_t height);
    /* Returns the backend to go on with: the same one, if it can change its size. Default: destroy
     * and create. */
    r3d_backend *(*resize)(void *user, r3d_backend *backend, uint32_t width, uint32_t height);
    /* Copies the last frame as packed rows of R, G, B, A bytes, top row first. A is ignored. */
    void (*read)(void *user, r3d_backend *backend, uint8_t *rgba);
    void (*destroy)(void *user, r3d_backend *backend); /* Default: r3d_backend_destroy */
    void *user;
    r3d_order order;      /* for the subject's frames */
    r3d_simd simd;        /* for the renderer */
    uint32_t samples;     /* per pixel, 1 or 4. Default: 1 */
    bool lights_pixels;   /* else R3D_SHADING_PHONG is compared with R3D_SHADING_GOURAUD */
    bool lowers_physical; /* though it lights the pixels of classic materials */
    /* Zeros allow only what the reference does, and the rounding of colours to bytes. */
    tolerance plain;    /* for faces of one colour each */
    tolerance shaded;   /* for lit faces and vertex colours */
    tolerance textured; /* for textures and masks */
    tolerance wrapped;  /* for textures with the wraps that need R3D_CAN_MATERIAL */
    tolerance lines;    /* for lines, points and the wire modes */
} conformance_subject;

/* Runs the suite as two cmocka groups, and returns the number of tests that failed. The pictures of
 * a failed comparison are left in the current folder as PPM files. */
int conformance_run(const conformance_subject *subject);

#endif
