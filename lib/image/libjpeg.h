/* JPEG files through libjpeg-turbo. Safe on any thread. */
#ifndef R3D_IMAGE_LIBJPEG_H
#define R3D_IMAGE_LIBJPEG_H

#include "image/texture.h"
#include "r3d/image.h"

/* `pixels` has the header's size, and three channels. It comes out without its spare levels. */
r3d_status r3d_libjpeg_decode(r3d_heap *heap, r3d_bytes file, r3d_pixels *pixels, r3d_error *error);

#endif
