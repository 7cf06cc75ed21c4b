/* Turns an opaque image into the first mip level that is not spare, a row at a time. The texels are
 * just those that the whole texture would have there. */
#ifndef R3D_IMAGE_REDUCE_H
#define R3D_IMAGE_REDUCE_H

#include "image/pixels.h"

typedef struct r3d_reducer r3d_reducer;

/* For pixels that have spare levels. It gives them the reduced size and four channels, and leaves
 * their `bytes` alone. Returns a block of the heap, or NULL. */
r3d_reducer *r3d_reducer_create(r3d_heap *heap, r3d_pixels *pixels);
/* Takes the next row of the image, and may add one to the pixels' `bytes`, which must have room by
 * then. Those never catch up with the rows that have been taken, so one block may hold both. */
void r3d_reducer_add_row(r3d_reducer *self, const uint8_t *row);

/* Reduces pixels that have spare levels, and shrinks their block. False if memory ran out. */
bool r3d_pixels_reduce(r3d_heap *heap, r3d_pixels *pixels);

#endif
