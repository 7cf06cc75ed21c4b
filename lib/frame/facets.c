#include "frame/facets.h"

#include "frame/facet.h"
#include "mesh/geometry.h"

enum { ROW = R3D_BATCH_VERTICES, FACETS = ROW / 3 };

typedef struct facets {
    float rows[R3D_ATTRIBUTE_COUNT][ROW], lit_at[3][ROW];
    uint32_t primitives[ROW];
} facets;

static void add_facet(facets *out, uint32_t slot, const r3d_draw_state *state,
                      const r3d_vertex_input *input, uint32_t word) {
    const uint32_t index[3] = {word & 255, word >> 8 & 255, word >> 16 & 255};
    vf3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = vf3_load(input->data + index[k], input->stride);
    const v_facet facet = facet_of(corners[0], corners[1], corners[2]);
    const size_t first = 3 * (size_t)slot;
    for (uint32_t k = 0; k < 3; k++) {
        vf3_store(out->rows[R3D_X] + first + k, ROW, corners[k]);
        vf3_store(out->lit_at[0] + first + k, ROW, state->flat ? facet.middle : corners[k]);
        vf3_store(out->rows[R3D_NORMAL_X] + first + k, ROW, facet.normal);
    }
    const uint32_t done = R3D_HAS_POSITION | (state->flat ? R3D_HAS_NORMAL : 0);
    for (uint32_t left = state->group_attributes & ~done; left; left &= left - 1)
        for (uint32_t k = 0, attribute = r3d_lowest_bit(left); k < 3; k++)
            out->rows[attribute][first + k] = r3d_input_row(input, attribute)[index[k]];
    for (const r3d_map *map = state->uvs; map < state->uvs + R3D_UV_SETS; map++) {
        if (map->tile_size <= 0)
            continue;
        const r3d_vec3 p[3] = {r3d_input_position(input, index[0]),
                               r3d_input_position(input, index[1]),
                               r3d_input_position(input, index[2])};
        for (uint32_t k = 0; k < 3; k++) {
            const r3d_vec3 uv =
                r3d_tiled_uv(p[k], r3d_triangle_normal(p[0], p[1], p[2]), map->tile_size);
            out->rows[r3d_uv_attribute(map->uv_set)][first + k] = (float)uv.x;
            out->rows[r3d_uv_attribute(map->uv_set) + 1][first + k] = (float)uv.y;
        }
    }
    out->primitives[slot] = 0x020100 + 0x030303 * slot;
}

uint32_t r3d_emit_facets(r3d_emitter *emitter, const r3d_vertex_input *input, bool needs_clipping,
                         r3d_triangles_kernel *kernel) {
    if (r3d_has_face_colors(emitter->state, needs_clipping))
        return kernel(emitter, input, needs_clipping);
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
