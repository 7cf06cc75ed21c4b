/* A rectangle of pixels, some of which are known, and the steps that make it a good fill for a
 * path: nothing dark or empty just past the outline, and few bytes as a PNG. */
#ifndef R3D_SVG_BITMAP_H
#define R3D_SVG_BITMAP_H

#include "base/arena.h"

/* How many pixels from a covered one a viewer may sample, when it enlarges the picture. */
enum { R3D_FILTER_REACH = 2 };

typedef struct r3d_svg_bitmap {
    uint32_t width, height;
    uint32_t shrink;  /* each pixel stands for a square of the picture with this side */
    uint32_t *pixels; /* premultiplied, and packed as texels are */
    uint8_t *known;   /* how much of each pixel the faces cover: 0, or from 2 to 255 */
} r3d_svg_bitmap;

/* With nothing known. This and the others return false if memory ran out. */
bool r3d_bitmap_make(r3d_svg_bitmap *bitmap, r3d_arena *arena, uint32_t width, uint32_t height);

/* Of the known pixels: their number, their mean, and the widest range of any channel. */
typedef struct r3d_bitmap_summary {
    size_t count;
    uint32_t mean, contrast;
} r3d_bitmap_summary;

r3d_bitmap_summary r3d_bitmap_summarize(const r3d_svg_bitmap *bitmap);

/* Gives every other pixel the colour of a known one nearby. At least one must be known. */
void r3d_bitmap_spread(r3d_svg_bitmap *bitmap);

/* Halves the width and the height. This and the next take a bitmap that has been spread. */
bool r3d_bitmap_halve(r3d_svg_bitmap *bitmap, r3d_arena *arena);

/* Halves a bitmap that was never shrunk, for as long as that loses no detail. `known` is its
 * summary's count. */
bool r3d_bitmap_shrink(r3d_svg_bitmap *bitmap, r3d_arena *arena, size_t known);

/* Rounds the channels of opaque pixels to multiples of `step`, which divides 255. */
void r3d_bitmap_quantize(r3d_svg_bitmap *bitmap, uint32_t step);

#endif
