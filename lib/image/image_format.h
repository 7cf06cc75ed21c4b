/* Tells an image's format by its first bytes. */
#ifndef R3D_IMAGE_IMAGE_FORMAT_H
#define R3D_IMAGE_IMAGE_FORMAT_H

#include "r3d/image.h"

typedef enum r3d_image_format {
    R3D_IMAGE_UNKNOWN, /* no signature, which is also so for TGA */
    R3D_IMAGE_PNG,
    R3D_IMAGE_JPEG,
    R3D_IMAGE_BMP,
    R3D_IMAGE_GIF,
    R3D_IMAGE_WEBP,
    R3D_IMAGE_TIFF,
    R3D_IMAGE_OTHER /* one that r3d knows only by name */
} r3d_image_format;

r3d_image_format r3d_image_format_of(r3d_bytes file);
/* Such as "a DDS image"; NULL for R3D_IMAGE_UNKNOWN. */
const char *r3d_image_format_name(r3d_bytes file);

#endif
