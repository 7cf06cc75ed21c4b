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

/* Whether every alpha is 0. */
bool r3d_pixels_are_clear(const r3d_pixels *pixels);
/* Whether the colour is all black or all white. */
bool r3d_pixels_are_blank(const r3d_pixels *pixels);
void r3d_pixels_make_opaque(r3d_pixels *pixels);

/* Of each channel, weighted by alpha, from a sample. Clear texels count only if all are. */
void r3d_pixels_average(const r3d_pixels *pixels, r3d_color *mean, r3d_color *median);

/* `color`, with its alpha multiplied by a channel of `mask`, at the size of the larger. `channel`
 * is one of "rgbml", as MTL has them; or 0, for the mask's alpha if it has any and else its
 * brightness. The bytes are a block of the heap, or NULL if memory ran out. */
r3d_pixels r3d_pixels_masked(r3d_heap *heap, const r3d_pixels *color, const r3d_pixels *mask,
                             char channel);

#endif
