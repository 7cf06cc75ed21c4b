/* BMP files come with many headers, with gaps and in runs. stb_image reads one plain form well, so
 * each is rewritten in that. */
#ifndef R3D_IMAGE_BMP_H
#define R3D_IMAGE_BMP_H

#include "image/header.h"
#include "image/texture.h"
#include "r3d/image.h"

r3d_status r3d_bmp_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error);
r3d_status r3d_bmp_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error);

#endif
