/* The segments of a JPEG file, made fit for stb_image. */
#ifndef R3D_IMAGE_JPEG_H
#define R3D_IMAGE_JPEG_H

#include "r3d/image.h"

typedef struct r3d_jpeg {
    uint32_t width, height;
    size_t clean_size; /* less than the file's if it has bytes that belong to no segment */
} r3d_jpeg;

/* Checks the segments, and copies them to `clean`, unless that is NULL. The error's message is to
 * follow the file's name. */
r3d_status r3d_jpeg_read_segments(r3d_bytes file, r3d_jpeg *jpeg, uint8_t *clean, r3d_error *error);

#endif
