/* Kernel: projects a vector of vertices at a time. The strokes that are on the target share those,
 * and the few that cross its border are clipped one by one. */
#include "frame/strokes.h"

#include "frame/clip.h"
#include "frame/vertex_colors.h"

/* Returns whether the vertices were tested against the planes. */
INLINE bool project_strokes(const r3d_emitter *emitter, const r3d_vertex_input *input,
                            bool needs_clipping, projected_vertices *out) {
    const r3d_target target = emitter->plan->target;
    for (;; needs_clipping = true) {
        R3D_KERNEL(r3d_project)(emitter, input, needs_clipping, out);
        /* A vertex that is off the target has been moved to its border. */
        if (needs_clipping ||
            (out->left && out->top && out->right < target.width && out->bottom < target.height))
            return needs_clipping;
    }
}

/* In the order of r3d_attribute. */
INLINE void write_rows(const r3d_emitter *emitter, const r3d_vertex_input *input,
                       const projected_vertices *vertices, uint32_t attributes, float *rows,
                       size_t stride) {
    const r3d_material *material = &emitter->state->material;
    const vf3 diffuse = vf3_color(material->diffuse), emission = vf3_color(material->emission);
    const float *colors = r3d_input_row(input, R3D_RED),
                *opacities = r3d_input_row(input, R3D_OPACITY);
    for (uint32_t i = 0, count = input->vertex_count; i < count; i += LANES) {
        float *row = rows + i;
        vf3_store(row, stride, vf3_load(vertices->screen[0] + i, ROW));
        row += 3 * stride;
        if (attributes & R3D_HAS_COLOR) {
            vf3_store(row, stride,
                      vf3_add(emission, vf3_mul(diffuse, vf3_load(colors + i, input->stride))));
            row += 3 * stride;
        }
        if (attributes & R3D_HAS_OPACITY)
            vf_store(row, vf_load(opacities + i));
    }
}

bool R3D_KERNEL(r3d_emit_strokes)(r3d_emitter *emitter, const r3d_vertex_input *input,
                                  const r3d_strokes *strokes, bool needs_clipping) {
    projected_vertices vertices;
    needs_clipping = project_strokes(emitter, input, needs_clipping, &vertices);
    const uint32_t stride = (input->vertex_count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
    const size_t size = (size_t)r3d_count_bits(strokes->attributes) * stride * sizeof(float);
    float *rows = r3d_cursor_alloc(emitter->cursor, size);
    if (!rows)
        return true;
    r3d_cursor_prefetch(emitter->cursor, 2 * size);
    const bool is_lit = strokes->kind == R3D_POINTS && emitter->state->lights_vertices;
    write_rows(emitter, input, &vertices, is_lit ? 0 : strokes->attributes, rows, stride);
    if (is_lit)
        R3D_KERNEL(r3d_write_colors)(emitter, input, false, rows + 3 * stride, stride);
    const r3d_batch all = {.paint = strokes->paint,
                           .vertices = rows,
                           .attributes = strokes->attributes,
                           .kind = (uint8_t)strokes->kind,
                           .stride = (uint8_t)stride,
                           .left = (uint16_t)vertices.left,
                           .top = (uint16_t)vertices.top,
                           .right = (uint16_t)vertices.right,
                           .bottom = (uint16_t)vertices.bottom,
                           .nearest = vertices.nearest};
    if (!needs_clipping && !strokes->pulled) {
        r3d_list_push_words(strokes->list, emitter->cursor, &all, strokes->words, strokes->count);
        return false;
    }
    uint32_t outside[ROW];
    memcpy(outside, vertices.fixed[2], input->vertex_count * sizeof *outside);
    r3d_clip_strokes(emitter, input, strokes, &all, outside);
    return needs_clipping;
}
