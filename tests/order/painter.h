/* A slow and obvious backend with no depth buffer, which does no more than it claims it can, and
 * checks each list against the contract. */
#ifndef TESTS_PAINTER_H
#define TESTS_PAINTER_H

#include "conformance/picture.h"

typedef struct painter_backend {
    uint32_t can;    /* of R3D_CAN_SMOOTH, _TEXTURE and _SUBPIXEL; it never has perspective */
    bool rounds;     /* moves corners to whole pixels */
    picture image;   /* its size is the target's */
    uint8_t *layers; /* how often each pixel was painted */
    uint32_t triangles;
    uint64_t hash; /* of all that was drawn, in order */
    r3d_backend backend;
} painter_backend;

painter_backend *painter_create(uint32_t width, uint32_t height, uint32_t can);
void painter_destroy(painter_backend *self);

#endif
