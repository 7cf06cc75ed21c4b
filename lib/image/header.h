/* What an image file says of itself, which is checked before any decoder acts on it. */
#ifndef R3D_IMAGE_HEADER_H
#define R3D_IMAGE_HEADER_H

#include "r3d/base.h"

typedef struct r3d_image_header {
    uint32_t width, height;
    bool is_rgb;         /* decode it to three channels */
    uint64_t least_size; /* the fewest bytes in which the format could hold such an image */
} r3d_image_header;

static inline r3d_status r3d_image_damaged(const char *why, r3d_error *error) {
    return r3d_error_set(error, R3D_ERROR_FORMAT, "is damaged: %s", why);
}

#define R3D_BAD_IMAGE_HEADER "is damaged or cut short in its header"

#endif
