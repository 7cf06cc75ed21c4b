/* Flat shading and projected textures belong to faces, so each triangle gets vertices of its own.
 */
#include "frame/transform.h"
#include "scene/tiling.h"

enum { ROW = R3D_BATCH_VERTICES, FACETS = ROW / 3 };

typedef struct facets {
    float positions[3][ROW], normals[3][ROW], uvs[3][ROW], colors[3][ROW], lit_at[3][ROW];
    uint32_t primitives[ROW];
} facets;

static inline void put(float rows[3][ROW], uint32_t at, r3d_vec3 v) {
    rows[0][at] = (float)v.x;
    rows[1][at] = (float)v.y;
    rows[2][at] = (float)v.z;
}

static inline void copy(float (*rows)[ROW], uint32_t at, const float *from, uint32_t index,
                        size_t stride, size_t count) {
    for (size_t i = 0; from && i < count; i++)
        rows[i][at] = from[i * stride + index];
}

static void add_facet(facets *out, uint32_t slot, const r3d_surface *surface,
                      const r3d_source *source, uint32_t word) {
    const uint32_t index[3] = {word & 255, word >> 8 & 255, word >> 16 & 255};
    const r3d_vec3 p[3] = {r3d_source_position(source, index[0]),
                           r3d_source_position(source, index[1]),
                           r3d_source_position(source, index[2])};
    const r3d_vec3 normal =
        r3d_vec3_normalize(r3d_vec3_cross(r3d_vec3_sub(p[1], p[0]), r3d_vec3_sub(p[2], p[0])));
    const r3d_vec3 middle = r3d_vec3_scale(r3d_vec3_add(r3d_vec3_add(p[0], p[1]), p[2]), 1.0 / 3);
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t at = 3 * slot + k;
        put(out->positions, at, p[k]);
        put(out->lit_at, at, surface->flat ? middle : p[k]);
        if (surface->flat)
            put(out->normals, at, normal);
        else
            copy(out->normals, at, source->normals, index[k], source->stride, 3);
        if (surface->tile_size > 0)
            put(out->uvs, at, r3d_tiled_uv(p[k], normal, surface->tile_size));
        else
            copy(out->uvs, at, source->uvs, index[k], source->stride, 2);
        copy(out->colors, at, source->colors, index[k], source->stride, 3);
    }
    out->primitives[slot] = 0x020100 + 0x030303 * slot;
}

uint32_t r3d_emit_facets(r3d_work *work, const r3d_source *source, bool needs_clipping,
                         r3d_triangles_kernel *kernel) {
    facets own;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < source->primitive_count; first += FACETS) {
        const uint32_t left = source->primitive_count - first,
                       count = left < FACETS ? left : FACETS;
        for (uint32_t i = 0; i < count; i++)
            add_facet(&own, i, work->surface, source, source->primitives[first + i]);
        const r3d_source unshared = {.positions = own.positions[0],
                                     .normals = own.normals[0],
                                     .uvs = own.uvs[0],
                                     .colors = source->colors ? own.colors[0] : NULL,
                                     .lit_at = own.lit_at[0],
                                     .primitives = own.primitives,
                                     .stride = ROW,
                                     .vertex_count = 3 * count,
                                     .primitive_count = count};
        kept += kernel(work, &unshared, needs_clipping);
    }
    return kept;
}
