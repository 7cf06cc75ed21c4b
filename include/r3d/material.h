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
    bool nearest;     /* enlarged texels are squares, and not blurred */
    bool no_mips;     /* a shrunken texture stays sharp, but may shimmer */
    bool crisp;       /* shrunken texels are blurred less */
} r3d_map;

typedef enum r3d_material_kind {
    R3D_MATERIAL_CLASSIC = 0,
    R3D_MATERIAL_PHYSICAL /* lit as glTF's are; docs/materials.md has the equation */
} r3d_material_kind;

/* What becomes of a surface's coverage: the product of its texels' and its vertices' alphas. */
typedef enum r3d_alpha_mode {
    R3D_ALPHA_MODE_AUTO = 0, /* textures whose alphas are all 0 or 1 cut holes; the rest blends */
    R3D_ALPHA_MODE_OPAQUE,   /* it counts as 1, and texels show as they would over black */
    R3D_ALPHA_MODE_MASK,     /* it counts as 1 from `alpha_cutoff` up, and else as 0 */
    R3D_ALPHA_MODE_BLEND
} r3d_alpha_mode;

/* What only a physical material has. Numbers run from 0 to 1 unless they say otherwise. Each map
 * multiplies the field of its name, by the channels that glTF uses for it. */
typedef struct r3d_physical {
    float metal, roughness;
    float emission_strength;  /* multiplies the emitted light, and may exceed 1. Default: 1 */
    float occlusion_strength; /* how much of `occlusion_map` applies. Default: 1 */
    float ior;                /* the index of refraction, from 1 up. Default: 1.5 */
    float specular_loss;      /* at 1, what is not metal reflects nothing */
    r3d_color specular_color; /* of those reflections, seen head on. Default: white */
    float clearcoat, clearcoat_roughness;
    float clearcoat_normal_scale; /* as `normal_scale` */
    r3d_color sheen;
    float sheen_roughness;
    float transmission; /* lets what is behind show through, and keeps the reflections */

    r3d_map metal_map;               /* blue */
    r3d_map roughness_map;           /* green */
    r3d_map occlusion_map;           /* red; multiplies the ambient light */
    r3d_map gloss_map;               /* alpha; multiplies 1 - roughness */
    r3d_map specular_map;            /* alpha; multiplies 1 - specular_loss */
    r3d_map specular_color_map;      /* red, green and blue */
    r3d_map clearcoat_map;           /* red */
    r3d_map clearcoat_roughness_map; /* green */
    r3d_map clearcoat_normal_map;    /* as `normal_map`, which the coat does not follow */
    r3d_map sheen_map;               /* red, green and blue */
    r3d_map sheen_roughness_map;     /* alpha */
    r3d_map transmission_map;        /* red */
} r3d_physical;

/* C++ compilers take an anonymous struct as an extension. */
#if defined(__cplusplus) && defined(__GNUC__)
#define R3D_ANONYMOUS __extension__
#else
#define R3D_ANONYMOUS
#endif

/* Colours are display values (sRGB) in both kinds. A physical material takes them from 0 to 1, and
 * has no use for `ambient`, `specular` and `shininess`. A classic one is lit so:
 * base   = diffuse * texel * vertex colour
 * colour = emission + base * (ambient light * ambient + sum of light * max(0, N.L))
 *                   + sum of light * specular * max(0, N.H)^shininess
 * alpha  = (1 - transparency) * coverage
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
            bool nearest, no_mips, crisp;
        };
        r3d_map color_map;
    };
    /* Only its alpha counts, so that many materials can cut one texture in different ways. Faces
     * that lack its UV set ignore it. */
    r3d_map mask_map;
    r3d_map emission_map; /* multiplies `emission` */
    /* In tangent space: red is towards rising u, and green towards rising v. It shows only where
     * pixels are lit. The mesh needs no tangents. */
    r3d_map normal_map;
    float normal_scale; /* multiplies its slopes. Default: 1 */
    r3d_alpha_mode alpha_mode;
    float alpha_cutoff; /* Default: 0.5 */
    bool single_sided;  /* R3D_CULL_AUTO skips its back faces */
    bool unlit;         /* lights have no effect: it shows emission + base */
    r3d_material_kind kind;
    r3d_physical physical;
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

static inline r3d_material r3d_material_physical(r3d_color color, float metal, float roughness) {
    r3d_material material = r3d_material_default();
    material.kind = R3D_MATERIAL_PHYSICAL;
    material.diffuse = color;
    material.physical.metal = metal;
    material.physical.roughness = roughness;
    return material;
}

#ifdef __cplusplus
}
#endif
#endif
