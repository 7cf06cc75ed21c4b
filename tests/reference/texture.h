/* The reference's textures: mip levels and bilinear samples. */
#ifndef TESTS_REFERENCE_TEXTURE_H
#define TESTS_REFERENCE_TEXTURE_H

#include <r3d/backend.h>

/* Premultiplied, from 0 to 1. */
typedef struct ref_rgba {
    double at[4];
} ref_rgba;

/* Opaque for NULL. */
r3d_alpha ref_texture_alpha(const r3d_texture *texture);

/* Of all its texels. */
ref_rgba ref_texture_mean(const r3d_texture *handle);

/* `uvs` are a mesh's, in x and y: at the point, and how they change over a pixel to the right and a
 * pixel down. `bias` is added to the mip level before it is rounded. */
ref_rgba ref_texture_sample(const r3d_map *map, const r3d_vec3 uvs[3], double bias);

#endif
