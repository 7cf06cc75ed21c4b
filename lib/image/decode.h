/* Decoding untrusted images. Safe on any thread. */
#ifndef R3D_IMAGE_DECODE_H
#define R3D_IMAGE_DECODE_H

#include "image/texture.h"
#include "r3d/image.h"

typedef struct r3d_decode_options {
    const r3d_image_decoder *const *decoders; /* the host's, which are asked first */
    uint32_t decoder_count;
    uint32_t max_size; /* texels a side */
    bool header_only;  /* gives the size, and no bytes */
    float least_size;  /* as in r3d_pixels. A decoder may leave those levels out */
    bool holds_light;  /* likewise */
} r3d_decode_options;

/* Gives pixels in a block of the heap. The message says what is wrong with the file, to follow its
 * name. The code is R3D_ERROR_LIMIT only for a whole image that is too large, and
 * R3D_ERROR_UNSUPPORTED for a format that is not read. */
r3d_status r3d_decode_image(r3d_heap *heap, const r3d_decode_options *options, r3d_bytes file,
                            r3d_pixels *pixels, r3d_error *error);

bool r3d_is_tiff(r3d_bytes file);
/* Whether this build has libwebp. */
bool r3d_decodes_webp(void);

#endif
