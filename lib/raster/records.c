/* Kernel. */
#include "raster/records.h"

void R3D_KERNEL(r3d_load_attributes)(batch_tables *tables, const r3d_batch *batch) {
    const size_t stride = batch->stride;
    tables->sets = batch->attributes & FIRST_OF_SETS;
    tables->face_colors = batch->face_colors;
    tables->flattens = false;
    v_table *table = tables->rest;
    const float *row = batch->vertices + 3 * stride;
    for (uint32_t left = tables->sets; left; left &= left - 1) {
        const size_t rows = rows_of_set(r3d_lowest_bit(left));
        v_table_init(table++, row, row + rows / 2 * stride, row + (rows - 1) * stride,
                     batch->stride);
        row += rows * stride;
    }
}

/* Turns values at the corners into steps in x and y. */
typedef struct v_basis {
    vf x0, y0;         /* the first corner, in pixels from the tile's */
    vf x1, x2, y1, y2; /* the share of each other corner's difference in each step */
} v_basis;

INLINE v_basis basis_of(const r3d_tile *tile, const v_triangles *t) {
    const vi ax = vi_sub(t->x[1], t->x[0]), ay = vi_sub(t->y[1], t->y[0]);
    const vi bx = vi_sub(t->x[2], t->x[0]), by = vi_sub(t->y[2], t->y[0]);
    const vf area = vi_cross(ax, ay, bx, by);
    /* Rounding would carry the finest sliver's planes past the values at its corners. So it has
     * those of its first corner all over. */
    const vf length = vf_max(vf_max(vf_abs(vf_of(ax)), vf_abs(vf_of(ay))),
                             vf_max(vf_abs(vf_of(bx)), vf_abs(vf_of(by))));
    const vf reach = vf_mad(length, vf_set(1.0f / 4194304), vf_set(2 * TILE * 256.0f / 4194304));
    const vf scale =
        vf_select(vf_lt(vf_mul(length, reach), area), vf_div(vf_set(256), area), vf_set(0));
    return (v_basis){vf_scale(vf_of(vi_sub(t->x[0], vi_set((int32_t)tile->x * 256))), 1.0f / 256),
                     vf_scale(vf_of(vi_sub(t->y[0], vi_set((int32_t)tile->y * 256))), 1.0f / 256),
                     vf_mul(vf_of(by), scale),
                     vf_mul(vf_of(ay), scale),
                     vf_mul(vf_of(ax), scale),
                     vf_mul(vf_of(bx), scale)};
}

INLINE vf3 plane_of(const v_basis *basis, vf a, vf b, vf c) {
    const vf ab = vf_sub(b, a), ac = vf_sub(c, a);
    const vf dx = vf_sub(vf_mul(ab, basis->x1), vf_mul(ac, basis->x2)),
             dy = vf_sub(vf_mul(ac, basis->y1), vf_mul(ab, basis->y2));
    return (vf3){vf_sub(a, vf_mad(dx, basis->x0, vf_mul(dy, basis->y0))), dx, dy};
}

INLINE void store_plane(float *quads, vf3 plane) {
    vf_store_quads(quads, plane.x, plane.y, plane.z);
}

/* A corner's share changes by its opposite edge over twice the area. */
INLINE vf fineness_of(const v_basis *b) {
    const vf first = vf_add(vf_abs(vf_sub(b->x1, b->x2)), vf_abs(vf_sub(b->y1, b->y2)));
    const vf steepest = vf_max(
        first, vf_max(vf_add(vf_abs(b->x1), vf_abs(b->y2)), vf_add(vf_abs(b->x2), vf_abs(b->y1))));
    return triangle_fineness(vf_abs(vf_sub(vf_mul(b->x1, b->y1), vf_mul(b->x2, b->y2))), steepest);
}

/* With no depth test, every sample passes. */
INLINE vf tolerance_of(const r3d_tile *tile, const v_triangles *t, vf3 plane) {
    if (!tile->list->depth_test)
        return vf_set(INFINITY);
    const vf nearest = nearest_of(t);
    return depth_tolerance(vf_add(vf_abs(plane.y), vf_abs(plane.z)), nearest,
                           vf_sub(nearest, farthest_of(t)));
}

/* What a triangle's other planes are made with. */
typedef struct v_frame {
    v_basis basis;
    vf weights[3];
} v_frame;

INLINE void store_depths(const r3d_tile *tile, const batch_tables *tables, const uint32_t *keys,
                         size_t quad, v_frame *out) {
    const v_triangles t = fetch_triangles(tables, keys);
    const v_basis basis = out->basis = basis_of(tile, &t);
    for (uint32_t k = 0; k < 3; k++)
        out->weights[k] = tile->list->view.perspective ? t.depth[k] : vf_set(1);
    for (uint32_t k = 0; tables->flattens && k < 3; k++)
        out->weights[k] = vf_select(is_shallow(&t), vf_set(1), out->weights[k]);
    const vf3 depth = plane_of(&basis, t.depth[0], t.depth[1], t.depth[2]);
    vf4_store_quads(tile->planes + quad,
                    (vf4){depth.x, depth.y, depth.z, tolerance_of(tile, &t, depth)});
    if (tile->slopes)
        vf_store_quads(tile->slope_quads + quad, depth.y, depth.z, fineness_of(&basis));
}

INLINE vm are_equal(vf3 a, vf3 b) {
    return vm_and(
        vm_and(vi_eq(vi_of_bits(a.x), vi_of_bits(b.x)), vi_eq(vi_of_bits(a.y), vi_of_bits(b.y))),
        vi_eq(vi_of_bits(a.z), vi_of_bits(b.z)));
}

INLINE void store_set(float *quads, size_t plane_size, const v_table *table, const uint32_t *keys,
                      const v_frame *frame, uint32_t first) {
    vf3 at[3];
    vf weights[3], is_constant = vf_set(0);
    for (uint32_t k = 0; k < 3; k++) {
        at[k] = v_table_fetch(table, keys, k);
        weights[k] = frame->weights[k];
    }
    if (first == R3D_NORMAL_X) {
        const vm same = vm_and(are_equal(at[0], at[1]), are_equal(at[0], at[2]));
        const vf scale = vf_div(vf_set(1), vf_max(vf_max(weights[0], weights[1]), weights[2]));
        for (uint32_t k = 0; k < 3; k++)
            weights[k] = vf_select(same, vf_set(1), vf_mul(weights[k], scale));
        is_constant = vf_select(same, vf_set(1), is_constant);
    }
    for (uint32_t k = 0; k < 3; k++)
        at[k] = vf3_scale(at[k], weights[k]);
    const vf3 plane = plane_of(&frame->basis, at[0].x, at[1].x, at[2].x);
    vf4_store_quads(quads, (vf4){plane.x, plane.y, plane.z, is_constant});
    if (rows_of_set(first) > 1)
        store_plane(quads + plane_size, plane_of(&frame->basis, at[0].y, at[1].y, at[2].y));
    if (rows_of_set(first) > 2)
        store_plane(quads + 2 * plane_size, plane_of(&frame->basis, at[0].z, at[1].z, at[2].z));
}

void R3D_KERNEL(r3d_store_records)(const r3d_tile *tile, const batch_tables *tables,
                                   const uint32_t *keys, uint32_t count, uint32_t first_record) {
    v_frame frames[R3D_BATCH_PRIMITIVES / LANES];
    const size_t first = 4 * (size_t)first_record, plane_size = tile->plane_size;
    for (size_t i = 0; i < count; i += LANES)
        store_depths(tile, tables, keys + i, first + 4 * i, &frames[i / LANES]);
    const float *const face_colors = tables->face_colors;
    size_t next = first + plane_size;
    float *const planes = tile->planes;
    for (size_t i = 0; face_colors && i < count; i++)
        memcpy(planes + next + 4 * i, face_colors + 4 * (size_t)(keys[i] >> 24),
               4 * sizeof *planes);
    next += face_colors ? 3 * plane_size : 0;
    const v_table *table = tables->rest;
    for (uint32_t left = tables->sets; left; left &= left - 1, table++) {
        const uint32_t set = r3d_lowest_bit(left);
        for (size_t i = 0; i < count; i += LANES)
            store_set(planes + next + 4 * i, plane_size, table, keys + i, &frames[i / LANES], set);
        next += rows_of_set(set) * plane_size;
    }
}
