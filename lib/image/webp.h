/* WebP, which every load reads where the build has libwebp. */
#ifndef R3D_IMAGE_WEBP_H
#define R3D_IMAGE_WEBP_H

#include "r3d/image.h"

extern const r3d_image_decoder r3d_webp_decoder;

#endif
