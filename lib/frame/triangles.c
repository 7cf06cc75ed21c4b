/* Kernel: a meshlet's triangles, a vector of vertices and then a vector of triangles at a time. */
#include "frame/triangles.h"

#include "frame/clip.h"
#include "frame/facet.h"
#include "frame/project.h"
#include "frame/vertex_colors.h"
#include "image/sampler.h"

enum { WORDS = R3D_BATCH_PRIMITIVES + MAX_LANES };

typedef struct sorted_triangles {
    uint32_t sides[2][WORDS]; /* front and back */
    uint32_t crossing[WORDS];
    uint32_t side_counts[2], crossing_count;
} sorted_triangles;

/* Whether a row or column of samples, 2^shift 256ths apart, passes between the corners. */
INLINE vm spans_a_sample(const vi corners[3], uint32_t shift) {
    const vi half = vi_set(1 << (shift - 1));
    return vi_lt(vi_sar(vi_add(vi_min3(corners), vi_sub(half, vi_set(1))), shift),
                 vi_sar(vi_add(vi_max3(corners), half), shift));
}

/* Stores the words' keys up to the end of a vector. Lanes past the last have the first vertex. */
INLINE void list_keys(uint32_t *keys, const uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES)
        vi_store(keys + i,
                 vi_select(vm_live(i, count), v_table_keys(vi_load(words + i)), vi_set(0)));
}

/* With `is_small`, the products of its edges fit in 32 bits. */
INLINE void sort(const r3d_emitter *emitter, const r3d_vertex_input *input, bool needs_clipping,
                 bool is_small, const projected_vertices *vertices, sorted_triangles *out) {
    const uint32_t samples = emitter->plan->target.samples, count = input->primitive_count;
    const bool mirrored = emitter->placement.mirrored, keeps_backs = !r3d_culls_backs(emitter);
    const uint32_t *const primitives = input->primitives;
    _Alignas(64) uint32_t keys[WORDS];
    list_keys(keys, primitives, count);
    v_table table;
    v_table_init(&table, vertices->fixed[0], vertices->fixed[1], vertices->fixed[2],
                 input->vertex_count);
    uint32_t fronts = 0, backs = 0, crossing = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vi words = vi_low_bits(vi_load(primitives + i), 24);
        const vf3 a = v_table_fetch(&table, keys + i, 0), b = v_table_fetch(&table, keys + i, 1),
                  c = v_table_fetch(&table, keys + i, 2);
        /* Lanes past the last have no area. */
        uint32_t keep = ALL_LANES;
        if (needs_clipping) {
            const vi a_out = vi_of_bits(a.z), b_out = vi_of_bits(b.z), c_out = vi_of_bits(c.z);
            keep = vm_bits(vi_eq(vi_or(vi_or(a_out, b_out), c_out), vi_set(0)));
            crossing +=
                vi_append(out->crossing + crossing, words,
                          vm_bits(vi_eq(vi_and(vi_and(a_out, b_out), c_out), vi_set(0))) & ~keep);
        }
        const vi x[3] = {vi_of_bits(a.x), vi_of_bits(b.x), vi_of_bits(c.x)};
        const vi y[3] = {vi_of_bits(a.y), vi_of_bits(b.y), vi_of_bits(c.y)};
        if (samples == 1)
            keep &= vm_bits(vm_and(spans_a_sample(x, 8), spans_a_sample(y, 8)));
        else if (samples)
            keep &= vm_bits(vm_and(spans_a_sample(x, 6), spans_a_sample(y, 6)));
        const vi ax = vi_sub(x[1], x[0]), ay = vi_sub(y[1], y[0]), bx = vi_sub(x[2], x[0]),
                 by = vi_sub(y[2], y[0]);
        const vf area =
            is_small ? vf_of(vi_sub(vi_mul(ax, by), vi_mul(ay, bx))) : vi_cross(ax, ay, bx, by);
        const vf front = mirrored ? area : vf_sub(vf_set(0), area);
        fronts += vi_append(out->sides[0] + fronts, words, keep & vm_bits(vf_lt(vf_set(0), front)));
        if (keeps_backs)
            backs +=
                vi_append(out->sides[1] + backs, words, keep & vm_bits(vf_lt(front, vf_set(0))));
    }
    out->side_counts[0] = fronts;
    out->side_counts[1] = backs;
    out->crossing_count = crossing;
}

/* These write rows of a batch, and return the next. */

NOINLINE float *write_uvs(r3d_map map, const r3d_vertex_input *input, float *row, size_t stride) {
    const float *from = r3d_input_row(input, r3d_uv_attribute(map.uv_set));
    for (uint32_t i = 0; i < input->vertex_count; i += LANES) {
        const vf uv[2] = {load_row(input, from, i), load_row(input, from + input->stride, i)};
        for (uint32_t k = 0; k < 2; k++)
            vf_store(row + k * stride + i,
                     transform_coordinate(&map, k, uv[k], uv[1 - k], map.uv_offset[k]));
    }
    return row + 2 * stride;
}

NOINLINE float *write_directions(const float matrix[3][4], float sign,
                                 const r3d_vertex_input *input, r3d_attribute attribute, float *row,
                                 size_t stride) {
    const r3d_vertex_input own = *input;
    for (uint32_t i = 0; i < own.vertex_count; i += LANES) {
        const vf3 turned = vf3_turn(matrix, load_attribute(&own, attribute, i));
        vf3_store(row + i, stride, vf3_scale(turned, vf_scale(vf3_inverse_length(turned), sign)));
    }
    return row + 3 * stride;
}

NOINLINE float *write_scaled(const r3d_vertex_input *input, r3d_attribute attribute, float factor,
                             float *row, size_t stride) {
    for (uint32_t i = 0; i < input->vertex_count; i += LANES)
        vf_store(row + i, vf_scale(load_row(input, r3d_input_row(input, attribute), i), factor));
    return row + stride;
}

/* In the order of r3d_attribute. */
static void write_rows(const r3d_emitter *emitter, const r3d_vertex_input *input,
                       uint32_t attributes, const projected_vertices *vertices, bool back,
                       float *row, size_t stride) {
    const uint32_t count = input->vertex_count;
    for (uint32_t i = 0; i < count; i += LANES)
        vf3_store(row + i, stride, vf3_load(vertices->screen[0] + i, ROW));
    row += 3 * stride;
    if (attributes & R3D_HAS_COLOR)
        R3D_KERNEL(r3d_write_colors)(emitter, input, back, row, stride);
    row += ((attributes & R3D_HAS_COLOR ? 3u : 0) + (attributes & R3D_HAS_GLOW ? 3u : 0)) * stride;
    if (attributes & R3D_HAS_UV)
        row = write_uvs(emitter->state->uvs[0], input, row, stride);
    if (attributes & R3D_HAS_NORMAL)
        row = write_directions(emitter->placement.normal, back ? -1 : 1, input, R3D_NORMAL_X, row,
                               stride);
    if (attributes & R3D_HAS_OPACITY)
        row = emitter->state->is_lowered ? row + stride
                                         : write_scaled(input, R3D_OPACITY, 1, row, stride);
    if (attributes & R3D_HAS_UV2)
        row = write_uvs(emitter->state->uvs[1], input, row, stride);
    if (!(attributes & R3D_HAS_TANGENT))
        return;
    row = write_directions(emitter->placement.camera, 1, input, R3D_TANGENT_X, row, stride);
    write_scaled(input, R3D_TANGENT_W, back == emitter->placement.mirrored ? 1 : -1, row, stride);
}

/* The faces are lit as vertices are. Writes a quad for each, up to the end of a vector. */
static void write_face_colors(const r3d_emitter *emitter, const r3d_vertex_input *input,
                              const uint32_t *words, uint32_t count, bool back, float *quads) {
    static const uint8_t rows[R3D_ATTRIBUTE_COUNT] = {[R3D_NORMAL_X] = 3};
    _Alignas(64) uint32_t keys[WORDS];
    _Alignas(64) float faces[6][R3D_BATCH_PRIMITIVES], colors[3][R3D_BATCH_PRIMITIVES];
    list_keys(keys, words, count);
    v_table table;
    v_table_init(&table, input->data, input->data + input->stride,
                 input->data + 2 * (size_t)input->stride, input->vertex_count);
    for (size_t i = 0; i < count; i += LANES) {
        const v_facet facet =
            facet_of(v_table_fetch(&table, keys + i, 0), v_table_fetch(&table, keys + i, 1),
                     v_table_fetch(&table, keys + i, 2));
        vf3_store(faces[0] + i, R3D_BATCH_PRIMITIVES, facet.middle);
        vf3_store(faces[3] + i, R3D_BATCH_PRIMITIVES, facet.normal);
    }
    const r3d_vertex_input as_vertices = {.data = faces[0],
                                          .rows = rows,
                                          .lit_at = faces[0],
                                          .stride = R3D_BATCH_PRIMITIVES,
                                          .vertex_count = count};
    R3D_KERNEL(r3d_write_colors)(emitter, &as_vertices, back, colors[0], R3D_BATCH_PRIMITIVES);
    for (size_t i = 0; i < count; i += LANES)
        vf_store_quads(quads + 4 * i, vf_load(colors[0] + i), vf_load(colors[1] + i),
                       vf_load(colors[2] + i));
}

INLINE vi reversed(vi words) {
    return vi_or(vi_and(words, vi_set(0xFF00)),
                 vi_or(vi_shr(words, 16), vi_shl(vi_low_bits(words, 8), 16)));
}

static uint32_t emit_side(r3d_emitter *emitter, const r3d_vertex_input *input,
                          const projected_vertices *vertices, const sorted_triangles *triangles,
                          bool back, bool has_face_colors) {
    const r3d_draw_state *state = emitter->state;
    const uint32_t attributes =
        state->attributes & ~(has_face_colors ? (uint32_t)R3D_HAS_COLOR : 0);
    const bool reverses = back == emitter->placement.mirrored;
    const uint32_t count = triangles->side_counts[back];
    const uint32_t stride = (input->vertex_count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
    const size_t vertex_floats = (size_t)r3d_count_bits(attributes) * stride;
    const size_t floats =
        vertex_floats +
        (has_face_colors ? 4 * (size_t)((count + MAX_LANES - 1) / MAX_LANES * MAX_LANES) : 0);
    float *rows = r3d_cursor_alloc(emitter->cursor, (floats + count) * sizeof *rows);
    if (!rows)
        return 0;
    write_rows(emitter, input, attributes, vertices, back, rows, stride);
    if (has_face_colors)
        write_face_colors(emitter, input, triangles->sides[back], count, back,
                          rows + vertex_floats);
    uint32_t *words = (uint32_t *)(void *)(rows + floats);
    for (uint32_t i = 0; i < count; i += LANES) {
        const vi own = vi_load(triangles->sides[back] + i);
        vi_store(words + i, reverses ? reversed(own) : own);
    }

    r3d_cursor_prefetch(emitter->cursor, floats * sizeof *rows + 512);

    r3d_list *list = &emitter->layers.lists[r3d_face_layer(state->paint.alpha, back)];
    r3d_batch crossing, *batch = count ? r3d_list_grow(list, emitter->cursor) : &crossing;
    if (!batch)
        return 0;
    *batch = (r3d_batch){.paint = back && state->has_back ? &state->back : &state->paint,
                         .vertices = rows,
                         .primitives = words,
                         .attributes = attributes,
                         .kind = R3D_TRIANGLES,
                         .count = (uint8_t)count,
                         .stride = (uint8_t)stride,
                         .left = (uint16_t)vertices->left,
                         .top = (uint16_t)vertices->top,
                         .right = (uint16_t)vertices->right,
                         .bottom = (uint16_t)vertices->bottom,
                         .nearest = vertices->nearest,
                         .face_colors = has_face_colors ? rows + vertex_floats : NULL};
    if (!triangles->crossing_count)
        return count;
    if (count)
        crossing = *batch;
    crossing.primitives = triangles->crossing;
    crossing.count = (uint8_t)triangles->crossing_count;
    uint32_t outside[ROW];
    memcpy(outside, vertices->fixed[2], input->vertex_count * sizeof *outside);
    return count + r3d_clip_triangles(emitter, input, &crossing, outside, reverses, list);
}

uint32_t R3D_KERNEL(r3d_emit_triangles)(r3d_emitter *emitter, const r3d_vertex_input *input,
                                        bool needs_clipping) {
    projected_vertices vertices;
    sorted_triangles triangles;
    R3D_KERNEL(r3d_project)(emitter, input, needs_clipping, &vertices);
    /* The usual kind has its constants folded in. */
    if (LANES > 4 && !needs_clipping &&
        ((vertices.right - vertices.left) | (vertices.bottom - vertices.top)) < 128)
        sort(emitter, input, false, true, &vertices, &triangles);
    else
        sort(emitter, input, needs_clipping, false, &vertices, &triangles);
    const bool has_face_colors = r3d_has_face_colors(emitter->state, needs_clipping);
    uint32_t kept = 0;
    if (!r3d_culls_backs(emitter) && triangles.side_counts[1] + triangles.crossing_count)
        kept += emit_side(emitter, input, &vertices, &triangles, true, has_face_colors);
    if (triangles.side_counts[0] + triangles.crossing_count)
        kept += emit_side(emitter, input, &vertices, &triangles, false, has_face_colors);
    return kept < input->primitive_count ? kept : input->primitive_count;
}
