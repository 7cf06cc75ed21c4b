/* Measuring and combining decoded images. Safe on any thread. */
#ifndef R3D_IMAGE_PIXELS_H
#define R3D_IMAGE_PIXELS_H

#include "image/texture.h"

static inline size_t r3d_pixels_count(const r3d_pixels *pixels) {
    return (size_t)pixels->width * pixels->height;
}

/* Gives them a block of the heap for their size. False if memory ran out. */
bool r3d_pixels_alloc(r3d_heap *heap, r3d_pixels *pixels);
void r3d_pixels_free(r3d_heap *heap, r3d_pixels *pixels);

/* Whether every alpha is 255; and whether every one is 0. */
bool r3d_pixels_are_opaque(const r3d_pixels *pixels);
bool r3d_pixels_are_clear(const r3d_pixels *pixels);
/* Whether the colour is all black or all white. */
bool r3d_pixels_are_blank(const r3d_pixels *pixels);
void r3d_pixels_make_opaque(r3d_pixels *pixels);

/* Of each channel, weighted by alpha, from a sample. Clear texels count only if all are. */
void r3d_pixels_average(const r3d_pixels *pixels, r3d_color *mean);

/* `color`, with its alpha multiplied by a channel of `mask`, at the size of the larger. `channel`
 * is one of "rgbml", as MTL has them; or 0, for the mask's alpha if it has any and else its
 * brightness. The bytes are a block of the heap, or NULL if memory ran out. */
r3d_pixels r3d_pixels_masked(r3d_heap *heap, const r3d_pixels *color, const r3d_pixels *mask,
                             char channel);

/* What an image that stands for a relief holds, judging by a sample. */
typedef enum r3d_relief { R3D_NO_RELIEF, R3D_RELIEF_NORMALS, R3D_RELIEF_HEIGHTS } r3d_relief;
r3d_relief r3d_pixels_relief(const r3d_pixels *pixels);

/* The normal map of a grey height map that repeats, in which white stands above black by 1/128 of
 * the width. The bytes are as those of r3d_pixels_masked. */
r3d_pixels r3d_pixels_slopes(r3d_heap *heap, const r3d_pixels *heights);

#endif
