/* Decoding images that nobody has vouched for. */
#ifndef R3D_LOAD_IMAGE_H
#define R3D_LOAD_IMAGE_H

#include "mesh/texture.h"
#include "r3d/load.h"

/* Gives pixels in a block of the heap. Safe on any thread. The message says what is wrong with the
 * file, to follow its name; the code is R3D_ERROR_LIMIT only for a whole image that is too large.
 */
r3d_status r3d_decode_image(r3d_heap *heap, const r3d_load_options *options, r3d_bytes file,
                            r3d_pixels *pixels, r3d_error *error);

/* ---- stb.c ---- */

/* Reads only the header. False if it is none that stb knows, or if memory ran out. */
bool r3d_stb_size(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, bool *no_memory);
/* Returns NULL, or what is wrong. `pixels` has the header's size. */
const char *r3d_stb_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, bool *no_memory);

#endif
