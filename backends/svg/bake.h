/* Shades textured faces as they appear on screen, into what fills their path. SVG's own images are
 * affine and unlit, and viewers know nothing of mip levels. */
#ifndef R3D_SVG_BAKE_H
#define R3D_SVG_BAKE_H

#include "patch.h"
#include "r3d/image.h"
#include "raster/rasterizer.h"

/* Zeroed but for the heaps of its arenas, it is empty. */
typedef struct r3d_baker {
    r3d_raster_pass pass;     /* its list, size, jobs and instruction set are the frame's */
    r3d_arena arena, results; /* the first is reset for each bitmap, the second by the owner */
    r3d_rasterizer rasterizer;
    bool saves_bytes; /* by giving grainy bitmaps fewer colours */
} r3d_baker;

/* A PNG, or else one colour. */
typedef struct r3d_baked {
    uint32_t color;     /* not premultiplied, and packed as a texel is */
    r3d_bytes png;      /* in `results`, or empty */
    size_t wanted_size; /* of the PNG, before it was shrunk to what viewers accept */
    int32_t left, top;  /* the PNG's place on the picture, which it may overhang */
    uint32_t width, height;
} r3d_baked;

/* These return false if memory ran out. A patch's fill goes on past its outline. */
bool r3d_bake_patch(r3d_baker *baker, const r3d_patch *patch, r3d_baked *baked);
/* Any batches, into a PNG that is clear where they are not. */
bool r3d_bake_batches(r3d_baker *baker, const r3d_batch *batches, uint32_t count, r3d_baked *baked);

void r3d_baker_finish(r3d_baker *baker);

#endif
