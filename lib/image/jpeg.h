/* JPEG files go to stb_image once their segments are checked, and stray bytes are taken out. */
#ifndef R3D_IMAGE_JPEG_H
#define R3D_IMAGE_JPEG_H

#include "image/header.h"
#include "image/texture.h"
#include "r3d/image.h"

r3d_status r3d_jpeg_read_header(r3d_bytes file, r3d_image_header *header, r3d_error *error);
r3d_status r3d_jpeg_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error);

#endif
