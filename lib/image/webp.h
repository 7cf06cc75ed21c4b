/* WebP, which every load reads. Only a build with libwebp has these. */
#ifndef R3D_IMAGE_WEBP_H
#define R3D_IMAGE_WEBP_H

#include "image/header.h"
#include "image/texture.h"
#include "r3d/image.h"

r3d_status r3d_webp_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error);
r3d_status r3d_webp_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error);

#endif
