/* A batch's triangles as one tile sees them. Coverage is decided in integers, exactly. */
#ifndef R3D_RASTER_SETUP_H
#define R3D_RASTER_SETUP_H

#include "raster/tile.h"

enum { WORDS = R3D_BATCH_PRIMITIVES + MAX_LANES };

/* The first attribute of each set, with the tangent's sign as a set of its own. */
enum {
    FIRST_OF_SETS = 1 << R3D_RED | 1 << R3D_GLOW_RED | 1 << R3D_U | 1 << R3D_NORMAL_X |
                    1 << R3D_OPACITY | 1 << R3D_U2 | 1 << R3D_TANGENT_X | 1 << R3D_TANGENT_W,
    SETS = 8
};

INLINE uint32_t rows_of_set(uint32_t first) {
    return r3d_lowest_bit((FIRST_OF_SETS | 1u << R3D_ATTRIBUTE_COUNT) >> (first + 1)) + 1;
}

/* A batch's rows, a set at a time. The position is the bits of x and y in 256ths, and the depth. */
typedef struct batch_tables {
    v_table position, rest[SETS];
    uint32_t sets; /* their first attributes */
    const float *face_colors;
    bool flattens; /* shallow triangles are interpolated with no perspective */
} batch_tables;

/* Floats near this are 1/256 apart. */
INLINE vf in_256ths(vf pixels) {
    const vf shift = vf_set(49152);
    return vf_of_bits(vi_sub(vi_of_bits(vf_add(pixels, shift)), vi_of_bits(shift)));
}

INLINE void load_positions(batch_tables *tables, const r3d_batch *batch) {
    const float *const rows = batch->vertices;
    for (size_t i = 0, stride = batch->stride; i < stride; i += LANES) {
        const vf3 p = vf3_load(rows + i, stride);
        v_table_put(&tables->position, i, (vf3){in_256ths(p.x), in_256ths(p.y), p.z});
    }
}

/* Some of a batch's triangles, as keys to its tables with their numbers in the top bytes. */
typedef struct triangle_keys {
    _Alignas(64) uint32_t keys[WORDS];
    uint32_t count;
} triangle_keys;

/* Lanes past the end repeat the first triangle, so that all are sound. */
INLINE void end_keys(triangle_keys *list, uint32_t count) {
    vi_store(list->keys + count, vi_set(count ? (int32_t)list->keys[0] : 0));
    list->count = count;
}

INLINE void list_keys(triangle_keys *list, const r3d_batch *batch) {
    const uint32_t *const words = batch->primitives, count = batch->count;
    vi numbers = vi_shl(vi_lane_numbers(), 24);
    for (uint32_t i = 0; i < count; i += LANES, numbers = vi_add(numbers, vi_set(LANES << 24)))
        vi_store(list->keys + i,
                 vi_select(vm_live(i, count), vi_or(v_table_keys(vi_load(words + i)), numbers),
                           v_table_keys(vi_set((int32_t)words[0]))));
    list->count = count;
}

typedef struct v_triangles {
    vi x[3], y[3]; /* 256ths, on the target */
    vf depth[3];
} v_triangles;

INLINE v_triangles fetch_triangles(const batch_tables *tables, const uint32_t *keys) {
    v_triangles t;
    for (uint32_t k = 0; k < 3; k++) {
        const vf3 corner = v_table_fetch(&tables->position, keys, k);
        t.x[k] = vi_of_bits(corner.x);
        t.y[k] = vi_of_bits(corner.y);
        t.depth[k] = corner.z;
    }
    return t;
}

INLINE vf nearest_of(const v_triangles *t) {
    return vf_max(vf_max(t->depth[0], t->depth[1]), t->depth[2]);
}
INLINE vf farthest_of(const v_triangles *t) {
    return vf_min(vf_min(t->depth[0], t->depth[1]), t->depth[2]);
}

/* Perspective moves a value in such a triangle by less than a 256th of its range there. */
INLINE vm is_shallow(const v_triangles *t) {
    return vf_lt(vf_scale(nearest_of(t), 63.0f / 64), farthest_of(t));
}

/* The first and last pixels, from the tile's corner. */
typedef struct v_box {
    vi left, top, right, bottom;
} v_box;

/* Of the pixels in the scissor whose samples the triangles may cover, and `margin` more. */
INLINE v_box box_of(const r3d_tile *tile, const v_triangles *t, int32_t margin) {
    const int32_t first = sample_y(tile->samples, 0) - 256 * margin;
    const int32_t x = (int32_t)tile->x * 256, y = (int32_t)tile->y * 256;
    const r3d_scissor scissor = tile->scissor;
    return (v_box){vi_max(vi_sar(vi_add(vi_min3(t->x), vi_set(first - 1 - x)), 8),
                          vi_set((int32_t)scissor.left)),
                   vi_max(vi_sar(vi_add(vi_min3(t->y), vi_set(first - 1 - y)), 8),
                          vi_set((int32_t)scissor.top)),
                   vi_min(vi_sar(vi_sub(vi_max3(t->x), vi_set(first + x)), 8),
                          vi_set((int32_t)scissor.right - 1)),
                   vi_min(vi_sar(vi_sub(vi_max3(t->y), vi_set(first + y)), 8),
                          vi_set((int32_t)scissor.bottom - 1))};
}

INLINE vm has_pixels(v_box box) {
    return vi_lt(vi_set(-1), vi_or(vi_sub(box.right, box.left), vi_sub(box.bottom, box.top)));
}

/* Edge k runs from corner k to the next. Inside it, a * (x - its x) + b * (y - its y) + bias is not
 * negative; the bias of -1 leaves samples that are exactly on it to top and left edges. */
typedef struct v_edge {
    vi a, b, bias;
} v_edge;

INLINE v_edge edge_of(const v_triangles *t, uint32_t k) {
    const uint32_t next = (k + 1) % 3;
    const vi a = vi_sub(t->y[k], t->y[next]), b = vi_sub(t->x[next], t->x[k]);
    /* Negative if a is, or if a is 0 and b is not positive. */
    return (v_edge){a, b, vi_sar(vi_add(vi_add(a, a), vi_sar(vi_sub(b, vi_set(1)), 31)), 31)};
}

/* In 256ths, rounded down, which keeps the sign. The products must fit. */
INLINE vi edge_value(v_edge edge, vi dx, vi dy) {
    return vi_sar(vi_add(vi_add(vi_mul(edge.a, dx), vi_mul(edge.b, dy)), edge.bias), 8);
}

INLINE vm is_outside(const vi edges[3]) {
    return vi_is_negative(vi_or(vi_or(edges[0], edges[1]), edges[2]));
}

#endif
