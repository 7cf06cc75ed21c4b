/* What the steps of shading read and write, as a row for each value. Each step is a short loop over
 * whole rows, so that the processor can overlap one vector's waiting with the next's work. */
#ifndef R3D_SHADE_FRAGMENTS_H
#define R3D_SHADE_FRAGMENTS_H

#include "image/map.h"
#include "image/sampler.h"

enum { R3D_ROW = 128 };

/* Pixels, or vertices that are lit. A step reads only the rows that its paint calls for, and goes
 * on to the end of the last vector. */
typedef struct r3d_fragments {
    /* Normals may have any length. The position is in the camera's
     * frame, in units of the view's depth_scale: see r3d_needs_positions. */
    _Alignas(64) float at[R3D_ATTRIBUTE_COUNT][R3D_ROW];
    float uv_steps[R3D_UV_SETS][2][2][R3D_ROW]; /* as in v_uv */

    /* Vectors of one flat face may share their normals, and so their diffuse light: see
     * r3d_may_share_normals. Those of the vector from i on start at normal_of[i] in their rows. */
    uint8_t normal_of[R3D_ROW];
    uint32_t normal_count;

    /* Towards the next pixel to the right and the next below, for a normal map with no tangents.
     * Only their ratio counts. Classic light takes their place, since it comes later. */
    union {
        float position_steps[2][3][R3D_ROW];
        struct {
            float diffuse[3][R3D_ROW], highlight[3][R3D_ROW]; /* from r3d_illuminate */
        };
    };
    bool has_highlight; /* if not, its rows are not filled in */

    /* From r3d_darken: the shares of the ambient light and of each other that get there. */
    _Alignas(64) float open[R3D_ROW], unshadowed[R3D_MAX_LIGHTS][R3D_ROW];

    /* From r3d_sample_maps. */
    bool has_alpha;                            /* the colour map's counts */
    const uint32_t *texels_of[R3D_SLOT_COUNT]; /* in `texels`; NULL for an empty slot */
    _Alignas(64) uint32_t texels[R3D_SLOT_COUNT][2][R3D_ROW]; /* as filter_texels gives them */
} r3d_fragments;

/* Of a slot that has a map: the vector of samples from i on, premultiplied. */
INLINE vf texel_channel(const r3d_fragments *rows, r3d_slot slot, uint32_t channel, size_t i) {
    return channel_in(vi_load(rows->texels_of[slot] + channel % 2 * R3D_ROW + i), channel);
}

INLINE vf3 texel_color(const r3d_fragments *rows, r3d_slot slot, size_t i) {
    return (vf3){texel_channel(rows, slot, 0, i), texel_channel(rows, slot, 1, i),
                 texel_channel(rows, slot, 2, i)};
}

/* Rows of a UV set, and of its steps as in v_uv. */
typedef struct uv_rows {
    const float *at, *steps;
} uv_rows;

INLINE uv_rows uvs_of(const r3d_fragments *rows, const r3d_map *map) {
    return (uv_rows){rows->at[r3d_uv_attribute(map->uv_set)], rows->uv_steps[map->uv_set][0][0]};
}

INLINE v_uv load_uv(uv_rows rows, size_t i) {
    v_uv uv;
    for (size_t k = 0; k < 2; k++) {
        uv.at[k] = vf_load(rows.at + k * R3D_ROW + i);
        for (size_t axis = 0; axis < 2; axis++)
            uv.steps[k][axis] = vf_load(rows.steps + (2 * k + axis) * R3D_ROW + i);
    }
    return uv;
}

#endif
