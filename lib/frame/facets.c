#include "frame/facets.h"

enum { ROW = R3D_BATCH_VERTICES, FACETS = ROW / 3 };

typedef struct facets {
    float rows[R3D_ATTRIBUTE_COUNT][ROW], lit_at[3][ROW];
    uint32_t primitives[ROW];
} facets;

static inline void put(float rows[3][ROW], size_t at, r3d_vec3 v) {
    rows[0][at] = (float)v.x;
    rows[1][at] = (float)v.y;
    rows[2][at] = (float)v.z;
}

static void add_facet(facets *out, uint32_t slot, const r3d_draw_state *state,
                      const r3d_vertex_input *input, uint32_t word) {
    const uint32_t index[3] = {word & 255, word >> 8 & 255, word >> 16 & 255};
    const r3d_vec3 p[3] = {r3d_input_position(input, index[0]), r3d_input_position(input, index[1]),
                           r3d_input_position(input, index[2])};
    r3d_vec3 normal = r3d_vec3_cross(r3d_vec3_sub(p[1], p[0]), r3d_vec3_sub(p[2], p[0]));
    /* Lighting gives it length 1. Here it need only fit in floats. */
    const double size = fabs(normal.x) + fabs(normal.y) + fabs(normal.z);
    normal = r3d_vec3_scale(normal, size > 0 ? 1 / size : 0);
    const r3d_vec3 middle = r3d_vec3_scale(r3d_vec3_add(r3d_vec3_add(p[0], p[1]), p[2]), 1.0 / 3);
    const size_t first = 3 * (size_t)slot;
    for (uint32_t k = 0; k < 3; k++) {
        put(out->rows + R3D_X, first + k, p[k]);
        put(out->lit_at, first + k, state->flat ? middle : p[k]);
        put(out->rows + R3D_NORMAL_X, first + k, normal);
    }
    const uint32_t done = R3D_HAS_POSITION | (state->flat ? R3D_HAS_NORMAL : 0);
    for (uint32_t left = state->group_attributes & ~done; left; left &= left - 1)
        for (uint32_t k = 0, attribute = r3d_lowest_bit(left); k < 3; k++)
            out->rows[attribute][first + k] = r3d_input_row(input, attribute)[index[k]];
    for (const r3d_map *map = state->uvs; map < state->uvs + R3D_UV_SETS; map++) {
        for (uint32_t k = 0; map->tile_size > 0 && k < 3; k++) {
            const r3d_vec3 uv = r3d_tiled_uv(p[k], normal, map->tile_size);
            out->rows[r3d_uv_attribute(map->uv_set)][first + k] = (float)uv.x;
            out->rows[r3d_uv_attribute(map->uv_set) + 1][first + k] = (float)uv.y;
        }
    }
    out->primitives[slot] = 0x020100 + 0x030303 * slot;
}

uint32_t r3d_emit_facets(r3d_emitter *emitter, const r3d_vertex_input *input, bool needs_clipping,
                         r3d_triangles_kernel *kernel) {
    facets own;
    uint8_t rows[R3D_ATTRIBUTE_COUNT];
    for (uint32_t i = 0; i < R3D_ATTRIBUTE_COUNT; i++)
        rows[i] = (uint8_t)i;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < input->primitive_count; first += FACETS) {
        const uint32_t left = input->primitive_count - first, count = left < FACETS ? left : FACETS;
        for (uint32_t i = 0; i < count; i++)
            add_facet(&own, i, emitter->state, input, input->primitives[first + i]);
        const r3d_vertex_input unshared = {.data = own.rows[0],
                                           .rows = rows,
                                           .lit_at = own.lit_at[0],
                                           .primitives = own.primitives,
                                           .stride = ROW,
                                           .vertex_count = 3 * count,
                                           .primitive_count = count};
        kept += kernel(emitter, &unshared, needs_clipping);
    }
    return kept;
}
