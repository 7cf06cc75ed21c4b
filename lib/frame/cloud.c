/* Kernel. */
#include "frame/cloud.h"

#include "frame/project.h"
#include "frame/strokes.h"
#include "mesh/normals.h"
#include "scene/point_size.h"

INLINE vf3 unpack_color(vi word) {
    const vf3 bytes = {vf_of(vi_low_bits(vi_shr(word, 16), 8)),
                       vf_of(vi_low_bits(vi_shr(word, 8), 8)), vf_of(vi_low_bits(word, 8))};
    return vf3_scale(bytes, vf_set(1.0f / 255));
}

/* A point has no front, so its normal is turned towards the eye. */
INLINE vf3 facing_normal(vi word, vf3 position, const float eye[4]) {
    const vf3 normal = vf3_normalize(unpack_normal(word));
    const vf3 sight = vf3_sub(vf3_scale(position, vf_set(eye[3])), vf3_set(eye[0], eye[1], eye[2]));
    return vf3_scale(normal,
                     vf_select(vf_lt(vf_set(0), vf3_dot(normal, sight)), vf_set(-1), vf_set(1)));
}

/* Neighbouring meshlets mostly share a size, and so a paint. NULL if memory ran out. */
static const r3d_paint *sized_paint(r3d_emitter *emitter, float size) {
    const r3d_paint *own = &emitter->state->paint, *last = emitter->sized_paint;
    if (last && last->material == own->material && last->width == size)
        return last;
    r3d_paint *paint = r3d_cursor_alloc(emitter->cursor, sizeof *paint);
    if (paint) {
        *paint = *own;
        paint->width = size;
    }
    return emitter->sized_paint = paint;
}

void R3D_KERNEL(r3d_emit_cloud)(r3d_emitter *emitter, const r3d_meshlet *meshlet,
                                r3d_strokes *strokes, bool needs_clipping) {
    const r3d_draw_state *state = emitter->state;
    const r3d_plan *plan = emitter->plan;
    if (plan->sizes_clouds && r3d_is_sized_by_density(meshlet)) {
        const r3d_cloud_points points =
            r3d_size_cloud_points(meshlet, &emitter->placement.to_camera, &plan->lens,
                                  plan->pixel_size, plan->target.scale);
        strokes->count = points.count;
        strokes->paint = sized_paint(emitter, points.size);
        if (!strokes->paint)
            return;
    }
    const uint32_t count = strokes->count, stride = meshlet->vertex_count;
    const bool has_colors = state->group_attributes & R3D_HAS_COLOR;
    const r3d_vertex_input packed = {.stride = stride, .vertex_count = count};
    const float *colors = meshlet->data + 3 * stride, *normals = colors + (has_colors ? stride : 0);
    _Alignas(64) float rows[9][ROW];
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf3 position = load_rows(&packed, meshlet->data, i);
        vf3_store(rows[0] + i, ROW, position);
        if (has_colors)
            vf3_store(rows[3] + i, ROW, unpack_color(vi_load(colors + i)));
        if (state->lights_vertices)
            vf3_store(rows[has_colors ? 6 : 3] + i, ROW,
                      facing_normal(vi_load(normals + i), position, emitter->placement.eye));
    }
    const r3d_vertex_input input = {.data = rows[0],
                                    .rows = state->rows,
                                    .lit_at = rows[0],
                                    .stride = ROW,
                                    .vertex_count = count};
    R3D_KERNEL(r3d_emit_strokes)(emitter, &input, strokes, needs_clipping);
}
