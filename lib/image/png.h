/* Reading PNG files: the plainest with libdeflate if the build has it, and the rest with stb. */
#ifndef R3D_IMAGE_PNG_H
#define R3D_IMAGE_PNG_H

#include "image/header.h"
#include "image/texture.h"
#include "r3d/image.h"

r3d_status r3d_png_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error);
r3d_status r3d_png_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error);

#endif
