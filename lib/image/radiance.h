/* Radiance's RGBE pictures: .hdr files. stb's reader never returns from one that is cut short. */
#ifndef R3D_IMAGE_RADIANCE_H
#define R3D_IMAGE_RADIANCE_H

#include "image/header.h"
#include "r3d/image.h"

typedef struct r3d_radiance_file {
    uint32_t width, height; /* 1 to a billion */
    bool is_bottom_up;
    r3d_bytes rows;
} r3d_radiance_file;

/* A failure's message follows the file's name. */
r3d_status r3d_radiance_open(r3d_bytes file, r3d_radiance_file *picture, r3d_error *error);

/* Fills packed rows of red, green and blue, the top one first. `room` is for 4 bytes a column. */
r3d_status r3d_radiance_decode(const r3d_radiance_file *picture, uint8_t *room, float *pixels,
                               r3d_error *error);

#endif
