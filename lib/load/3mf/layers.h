/* A triangle's properties as layers, and what comes of blending them, by chapter 5 of the materials
 * extension. */
#ifndef R3D_LOAD_3MF_LAYERS_H
#define R3D_LOAD_3MF_LAYERS_H

#include "image/texture.h"
#include "load/3mf/document.h"

typedef struct r3d_3mf_layer {
    uint32_t texture; /* the document's; R3D_NONE for colours */
    uint32_t multiplies, is_opaque;
    float corners[3][4]; /* u and v; or red, green, blue and alpha */
} r3d_3mf_layer;

/* With no padding, so that it can be a key. */
typedef struct r3d_3mf_layers {
    uint32_t count;
    uint32_t has_material; /* as the first: the others are blended, and then laid on it */
    r3d_3mf_layer items[R3D_3MF_MOST_LAYERS + 1];
} r3d_3mf_layers;

/* For layers that have no textures. */
r3d_color r3d_3mf_corner_color(const r3d_3mf_layers *layers, uint32_t corner);

/* Layers, and the image of each; NULL for colours, and for one that could not be read. */
typedef struct r3d_3mf_bake {
    const r3d_3mf_layers *layers;
    const r3d_3mf_texture *textures;
    const r3d_image *images[R3D_3MF_MOST_LAYERS + 1];
    r3d_pixels pixels;
} r3d_3mf_bake;

/* The texels that would lose nothing, along the side from the first corner to the one after `axis`.
 */
float r3d_3mf_bake_length(const r3d_3mf_bake *bake, uint32_t axis);

/* Fills in its pixels, which have three channels. The corners lie at (0, 0), (1, 0) and (0, 1). */
bool r3d_3mf_bake_pixels(r3d_task *task, r3d_3mf_bake *bake);

#endif
