/* Environments: light that comes from all round, and that surfaces reflect. */
#ifndef R3D_ENVIRONMENT_H
#define R3D_ENVIRONMENT_H

#include "r3d/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Immutable, so scenes, renderers and threads can share one. */
typedef struct r3d_environment r3d_environment;

/* A neutral photo studio, which follows the camera. It is a formula, takes no memory, and is never
 * destroyed. */
const r3d_environment *r3d_studio_environment(void);

/* An equirectangular panorama. Its top row is straight up, and its middle is what lies behind a
 * model that is seen from the front. */
typedef struct r3d_environment_desc {
    uint32_t width, height; /* 1 to R3D_MAX_ENVIRONMENT_SIZE */
    /* Packed rows of linear red, green and blue; not kept. 1 all over lights as an ambient light of
     * 1 does. A NaN or a negative number counts as 0. */
    const float *pixels;
    r3d_allocator allocator;
} r3d_environment_desc;

#define R3D_MAX_ENVIRONMENT_SIZE 32768

/* Returns NULL on failure. r3d_load_hdr makes one from a file. */
r3d_environment *r3d_environment_create(const r3d_environment_desc *desc, r3d_error *error);
void r3d_environment_destroy(r3d_environment *environment);

#ifdef __cplusplus
}
#endif
#endif
