/* Setting up a vector of triangles for one tile. Coverage is decided in integers, exactly. */
#ifndef R3D_RASTER_SETUP_H
#define R3D_RASTER_SETUP_H

#include "raster/tile.h"

enum { WORDS = R3D_BATCH_PRIMITIVES + MAX_LANES };

/* A batch's rows, three at a time: x, y and depth, then the rest. */
typedef struct batch_tables {
    v_table position, rest[(R3D_ATTRIBUTE_COUNT - 1) / 3];
    uint32_t rest_count; /* rows */
} batch_tables;

INLINE void load_positions(batch_tables *tables, const r3d_batch *batch) {
    const float *x = batch->vertices, *y = x + batch->stride;
    v_table_init(&tables->position, x, y, y + batch->stride, batch->stride);
}

INLINE void load_rest(batch_tables *tables, const r3d_batch *batch) {
    const size_t stride = batch->stride;
    const uint32_t rows = r3d_count_bits(batch->attributes);
    tables->rest_count = rows - 3;
    for (uint32_t i = 3; i < rows; i += 3) {
        const float *a = batch->vertices + i * stride;
        const float *b = i + 1 < rows ? a + stride : a, *c = i + 2 < rows ? b + stride : b;
        v_table_init(&tables->rest[i / 3 - 1], a, b, c, batch->stride);
    }
}

/* Lanes past the end repeat the first triangle, so that all are sound. */
INLINE vi load_words(const uint32_t *words, uint32_t first, uint32_t count) {
    return vi_select(vm_live(first, count), vi_load(words + first), vi_set((int32_t)words[0]));
}

/* Turns values at the corners into steps in x and y. */
typedef struct v_basis {
    vf x0, y0;         /* the first corner, in pixels */
    vf x1, x2, y1, y2; /* the share of each other corner's difference in each step */
} v_basis;

typedef struct v_triangles {
    vi words;
    vi x[3], y[3]; /* 256ths from the tile's corner */
    vf depth[3];
    vi left, top, right, bottom; /* the first and last pixels whose samples they may cover */
    v_basis basis;
    vf3 plane; /* of the depth */
} v_triangles;

INLINE v_triangles fetch_triangles(const r3d_tile *tile, const batch_tables *tables, vi words) {
    v_triangles t = {.words = words};
    for (uint32_t k = 0; k < 3; k++) {
        const vf3 corner = v_table_corner(&tables->position, words, k);
        t.x[k] = vi_sub(vi_of(vf_scale(corner.x, 256)), vi_set((int32_t)tile->x * 256));
        t.y[k] = vi_sub(vi_of(vf_scale(corner.y, 256)), vi_set((int32_t)tile->y * 256));
        t.depth[k] = corner.z;
    }
    const int32_t first_sample = sample_y(tile->samples, 0);
    const vi up = vi_set(first_sample - 1), down = vi_set(-first_sample);
    t.left = vi_sar(vi_add(vi_min3(t.x), up), 8);
    t.top = vi_sar(vi_add(vi_min3(t.y), up), 8);
    t.right = vi_sar(vi_add(vi_max3(t.x), down), 8);
    t.bottom = vi_sar(vi_add(vi_max3(t.y), down), 8);
    return t;
}

/* Trims the boxes to the tile's scissor, and returns which of them have anything left. */
INLINE vm trim_boxes(const r3d_tile *tile, v_triangles *t) {
    t->left = vi_max(t->left, vi_set((int32_t)tile->scissor.left));
    t->top = vi_max(t->top, vi_set((int32_t)tile->scissor.top));
    t->right = vi_min(t->right, vi_set((int32_t)tile->scissor.right - 1));
    t->bottom = vi_min(t->bottom, vi_set((int32_t)tile->scissor.bottom - 1));
    return vi_lt(vi_set(-1), vi_or(vi_sub(t->right, t->left), vi_sub(t->bottom, t->top)));
}

/* The value at the first corner, and its steps in x and y. */
INLINE vf3 plane_of(const v_basis *basis, vf a, vf b, vf c) {
    const vf ab = vf_sub(b, a), ac = vf_sub(c, a);
    return (vf3){a, vf_sub(vf_mul(ab, basis->x1), vf_mul(ac, basis->x2)),
                 vf_sub(vf_mul(ac, basis->y1), vf_mul(ab, basis->y2))};
}

/* The triangles of these words from `first` on, with their boxes trimmed. */
INLINE v_triangles set_up(const r3d_tile *tile, const batch_tables *tables, const uint32_t *words,
                          uint32_t first, uint32_t count) {
    v_triangles t = fetch_triangles(tile, tables, load_words(words, first, count));
    trim_boxes(tile, &t);
    const vi ax = vi_sub(t.x[1], t.x[0]), ay = vi_sub(t.y[1], t.y[0]);
    const vi bx = vi_sub(t.x[2], t.x[0]), by = vi_sub(t.y[2], t.y[0]);
    const vf scale = vf_div(vf_set(256), vi_cross(ax, ay, bx, by));
    t.basis = (v_basis){vf_scale(vf_of(t.x[0]), 1.0f / 256),
                        vf_scale(vf_of(t.y[0]), 1.0f / 256),
                        vf_mul(vf_of(by), scale),
                        vf_mul(vf_of(ay), scale),
                        vf_mul(vf_of(ax), scale),
                        vf_mul(vf_of(bx), scale)};
    t.plane = plane_of(&t.basis, t.depth[0], t.depth[1], t.depth[2]);
    return t;
}

/* The batch's triangles that touch the tile, by size. */
typedef struct touching_triangles {
    uint32_t large[WORDS], small[WORDS];
    uint32_t large_count, small_count;
} touching_triangles;

/* Those that span at most `small` pixels are small. Loads the tables, and returns whether there are
 * any. */
INLINE bool find_touching(const r3d_tile *tile, const r3d_batch *batch, int32_t small,
                          batch_tables *tables, touching_triangles *out) {
    uint32_t large_count = 0, small_count = 0;
    load_positions(tables, batch);
    for (uint32_t i = 0; i < batch->count; i += LANES) {
        v_triangles t =
            fetch_triangles(tile, tables, load_words(batch->primitives, i, batch->count));
        const vm is_small =
            vi_lt(vi_max(vi_sub(t.right, t.left), vi_sub(t.bottom, t.top)), vi_set(small));
        const vm touches = vm_and(trim_boxes(tile, &t), vm_live(i, batch->count));
        large_count += vi_append(out->large + large_count, t.words,
                                 vm_bits(small ? vm_but(touches, is_small) : touches));
        if (small)
            small_count +=
                vi_append(out->small + small_count, t.words, vm_bits(vm_and(touches, is_small)));
    }
    out->large_count = large_count;
    out->small_count = small_count;
    if (large_count + small_count)
        load_rest(tables, batch);
    return large_count + small_count;
}

INLINE void store_plane(float *quads, const v_basis *basis, vf3 plane) {
    vf_store_quads(quads, vf_sub(plane.x, vf_mad(plane.y, basis->x0, vf_mul(plane.z, basis->y0))),
                   plane.y, plane.z);
}

/* A corner's share changes by its opposite edge over twice the area. */
INLINE vf fineness_of(const v_basis *b) {
    const vf first = vf_add(vf_abs(vf_sub(b->x1, b->x2)), vf_abs(vf_sub(b->y1, b->y2)));
    const vf steepest = vf_max(
        first, vf_max(vf_add(vf_abs(b->x1), vf_abs(b->y2)), vf_add(vf_abs(b->x2), vf_abs(b->y1))));
    return triangle_fineness(vf_abs(vf_sub(vf_mul(b->x1, b->y1), vf_mul(b->x2, b->y2))), steepest);
}

/* Writes the triangles' planes from the tile's next free record on. */
INLINE void store_records(const r3d_tile *tile, const batch_tables *tables, const v_triangles *t) {
    const v_basis *basis = &t->basis;
    const vf3 depth = t->plane;
    const size_t first = 4 * (size_t)tile->record_count;
    store_plane(planes_of(tile, 0) + first, basis, depth);
    if (tile->slopes)
        vf_store_quads(tile->slope_quads + first, depth.y, depth.z, fineness_of(basis));
    for (uint32_t row = 0; row < tables->rest_count; row += 3) {
        vf3 at[3];
        for (uint32_t k = 0; k < 3; k++) {
            at[k] = v_table_corner(&tables->rest[row / 3], t->words, k);
            if (tile->list->view.perspective)
                at[k] = vf3_scale(at[k], t->depth[k]);
        }
        store_plane(planes_of(tile, row + 1) + first, basis,
                    plane_of(basis, at[0].x, at[1].x, at[2].x));
        if (row + 1 < tables->rest_count)
            store_plane(planes_of(tile, row + 2) + first, basis,
                        plane_of(basis, at[0].y, at[1].y, at[2].y));
        if (row + 2 < tables->rest_count)
            store_plane(planes_of(tile, row + 3) + first, basis,
                        plane_of(basis, at[0].z, at[1].z, at[2].z));
    }
}

INLINE vf nearest_of(const v_triangles *t) {
    return vf_max(vf_max(t->depth[0], t->depth[1]), t->depth[2]);
}
INLINE vf farthest_of(const v_triangles *t) {
    return vf_min(vf_min(t->depth[0], t->depth[1]), t->depth[2]);
}

/* With no depth test, every sample passes. */
INLINE vf tolerance_of(const r3d_tile *tile, const v_triangles *t) {
    if (!tile->list->depth_test)
        return vf_set(INFINITY);
    const vf nearest = nearest_of(t);
    return depth_tolerance(vf_add(vf_abs(t->plane.y), vf_abs(t->plane.z)), nearest,
                           vf_sub(nearest, farthest_of(t)));
}

/* Edge k runs from corner k to the next. Inside it, a * (x - its x) + b * (y - its y) + bias is not
 * negative; the bias of -1 leaves samples that are exactly on it to top and left edges. */
typedef struct v_edge {
    vi a, b, bias;
} v_edge;

INLINE v_edge edge_of(const v_triangles *t, uint32_t k) {
    const uint32_t next = (k + 1) % 3;
    const vi a = vi_sub(t->y[k], t->y[next]), b = vi_sub(t->x[next], t->x[k]);
    return (v_edge){a, b, vi_sar(vi_sub(vi_select(vi_eq(a, vi_set(0)), b, a), vi_set(1)), 31)};
}

INLINE vm covers(vi e0, vi e1, vi e2) { return vi_lt(vi_set(-1), vi_or(vi_or(e0, e1), e2)); }

#endif
