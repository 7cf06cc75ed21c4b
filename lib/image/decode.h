/* Decoding images that nobody has vouched for. Safe on any thread. */
#ifndef R3D_IMAGE_DECODE_H
#define R3D_IMAGE_DECODE_H

#include "image/texture.h"
#include "r3d/load.h"

/* Gives pixels in a block of the heap; or only their size, unless the scope is R3D_IMAGE_ALL. The
 * message says what is wrong with the file, to follow its name. The code is R3D_ERROR_LIMIT only
 * for a whole image that is too large, and R3D_ERROR_UNSUPPORTED for a format that is not read. */
r3d_status r3d_decode_image(r3d_heap *heap, const r3d_load_options *options, r3d_bytes file,
                            r3d_pixels *pixels, r3d_error *error);

#endif
