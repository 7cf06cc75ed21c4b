/* Textures and materials. */
#ifndef R3D_MATERIAL_H
#define R3D_MATERIAL_H

#include "r3d/base.h"

#include <string.h>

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

/* What lies beyond a texture's edges. */
typedef enum r3d_wrap { R3D_WRAP_REPEAT = 0, R3D_WRAP_CLAMP, R3D_WRAP_MIRROR } r3d_wrap;

#define R3D_UV_SETS 2

/* One of a material's texture slots. The texture is sampled at
 *   u' = uv_scale[0] * u + uv_shear[0] * v + uv_offset[0]
 *   v' = uv_scale[1] * v + uv_shear[1] * u + uv_offset[1] */
typedef struct r3d_map {
    const r3d_texture *texture; /* borrowed; NULL for an empty slot */
    float uv_scale[2];          /* 0 counts as 1, unless the same line has shear */
    float uv_offset[2];
    bool clamp; /* R3D_WRAP_CLAMP both ways, whatever `wrap` says */
    /* Above 0, the UV set is replaced, for all maps that use it, by a projection on to each face
     * along the nearest axis of the mesh, which repeats every `tile_size` mesh units. */
    float tile_size;
    float uv_shear[2];
    r3d_wrap wrap[2]; /* along u and v */
    uint32_t uv_set;  /* below R3D_UV_SETS */
} r3d_map;

/* C++ compilers take an anonymous struct as an extension. */
#if defined(__cplusplus) && defined(__GNUC__)
#define R3D_ANONYMOUS __extension__
#else
#define R3D_ANONYMOUS
#endif

/* base   = diffuse * texel * vertex colour
 * colour = emission + base * (ambient light * ambient + sum of light * max(0, N.L))
 *                   + sum of light * specular * max(0, N.H)^shininess
 * alpha  = (1 - transparency) * texel's alpha * mask's alpha * vertex alpha
 * Black stays black, so start from r3d_material_default() or from a mesh's own material. */
typedef struct r3d_material {
    const char *name;   /* may be NULL */
    r3d_color diffuse;  /* Kd */
    r3d_color ambient;  /* Ka */
    r3d_color specular; /* Ks */
    r3d_color emission; /* Ke */
    float shininess;    /* Ns; below 1 there is no highlight */
    float transparency; /* 0 is opaque, 1 is invisible */
    /* The texel. Its alpha cuts holes or blends. Faces that lack its UV set take its mean colour.
     * `material.texture` is short for `material.color_map.texture`, and so on. */
    R3D_ANONYMOUS union {
        R3D_ANONYMOUS struct {
            const r3d_texture *texture;
            float uv_scale[2], uv_offset[2];
            bool clamp;
            float tile_size, uv_shear[2];
            r3d_wrap wrap[2];
            uint32_t uv_set;
        };
        r3d_map color_map;
    };
    /* Only its alpha counts, so that many materials can cut one texture in different ways. Faces
     * that lack its UV set ignore it. */
    r3d_map mask_map;
} r3d_material;

/* Matt grey: diffuse 0.8, ambient 1. */
static inline r3d_material r3d_material_default(void) {
    r3d_material material;
    memset(&material, 0, sizeof material);
    material.diffuse.r = material.diffuse.g = material.diffuse.b = 0.8f;
    material.ambient.r = material.ambient.g = material.ambient.b = 1;
    material.uv_scale[0] = material.uv_scale[1] = 1;
    return material;
}

#ifdef __cplusplus
}
#endif
#endif
