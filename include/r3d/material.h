/* Textures and materials. */
#ifndef R3D_MATERIAL_H
#define R3D_MATERIAL_H

#include "r3d/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Immutable, so meshes, renderers and threads can share one. */
typedef struct r3d_texture r3d_texture;

#define R3D_MAX_TEXTURE_SIZE 32768

typedef struct r3d_texture_desc {
    uint32_t width, height; /* texels, up to R3D_MAX_TEXTURE_SIZE */
    const void *pixels;     /* R, G, B, A bytes, not premultiplied, top row first; copied */
    size_t stride;          /* bytes from row to row. Default: 4 * width */
    r3d_allocator allocator;
} r3d_texture_desc;

r3d_texture *r3d_texture_create(const r3d_texture_desc *desc, r3d_error *error);
void r3d_texture_destroy(r3d_texture *texture);

/* base   = diffuse * texel * vertex colour
 * colour = emission + base * (ambient light * ambient + sum of light * max(0, N.L))
 *                   + sum of light * specular * max(0, N.H)^shininess
 * Black stays black, so start from r3d_material_default() or from a mesh's own material. */
typedef struct r3d_material {
    const char *name;           /* may be NULL */
    r3d_color diffuse;          /* Kd */
    r3d_color ambient;          /* Ka */
    r3d_color specular;         /* Ks */
    r3d_color emission;         /* Ke */
    float shininess;            /* Ns; below 1 there is no highlight */
    float transparency;         /* 0 is opaque, 1 is invisible */
    const r3d_texture *texture; /* borrowed. Its alpha cuts holes or blends */
    float uv_scale[2];          /* uv * scale + offset is sampled; 0 counts as 1 */
    float uv_offset[2];
    bool clamp; /* extend the texture's border instead of repeating it */
    /* Above 0, the texture is projected on to each face along the nearest axis of the mesh, and
     * repeats every `tile_size` mesh units. At 0, faces with no texture coordinates take the
     * texture's mean colour. */
    float tile_size;
    /* Borrowed. Its alpha multiplies that of `texture`, at the same coordinates, so that many
     * materials can cut one texture in different ways. Ignored where there is no `texture`. */
    const r3d_texture *mask;
} r3d_material;

/* Matt grey: diffuse 0.8, ambient 1. */
static inline r3d_material r3d_material_default(void) {
    const r3d_material material = {NULL,      {0.8f, 0.8f, 0.8f},
                                   {1, 1, 1}, {0, 0, 0},
                                   {0, 0, 0}, 0,
                                   0,         NULL,
                                   {1, 1},    {0, 0},
                                   false,     0,
                                   NULL};
    return material;
}

#ifdef __cplusplus
}
#endif
#endif
