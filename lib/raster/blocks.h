/* Finds the blocks that a vector of triangles may cover, a vector of blocks at a time, and lists
 * them. Going through the list then takes one loop, with no branch that depends on a shape.
 *
 * An edge's value is kept in 256ths, rounded down, which keeps its sign and lets it fit in 32 bits
 * across a tile. */
#ifndef R3D_RASTER_BLOCKS_H
#define R3D_RASTER_BLOCKS_H

#include "raster/setup.h"

enum { TILE_BLOCKS = TILE_PIXELS / BLOCK, MOST_BLOCKS = 2 * TILE_BLOCKS + MAX_LANES };

typedef struct block_list {
    /* For each triangle: from a block's first pixel to each of its pixels. */
    _Alignas(64) int32_t edge_steps[LANES][3][BLOCK];
    float depth_steps[LANES][BLOCK];

    /* For each block, at its first sample. */
    uint32_t edges[3][MOST_BLOCKS], depths[MOST_BLOCKS];
    uint32_t places[MOST_BLOCKS]; /* triangle << 16 | address */

    /* For each triangle, from the first sample of its first block. */
    int32_t left[LANES], top[LANES], right[LANES], bottom[LANES];
    int32_t a[3][LANES], b[3][LANES], start[3][LANES];
    int32_t slack[3][LANES]; /* the most that the value grows within a block */
    int32_t edge_to_sample[4][3][LANES];
    float depth[3][LANES], depth_to_sample[4][LANES];
    float nearest[LANES], farthest[LANES], tolerance[LANES];
    uint32_t count;
} block_list;

/* Returns the most that edge k reaches in each triangle's box. */
INLINE vi start_edge(block_list *out, const r3d_tile *tile, const v_triangles *t, uint32_t k,
                     vi left, vi top) {
    const v_edge edge = edge_of(t, k);
    const vi dx = vi_sub(left, vi_sar(t->x[k], 8)), dy = vi_sub(top, vi_sar(t->y[k], 8));
    /* Far from the edge, only the sign matters. */
    const vf rough = vf_mad(vf_of(edge.a), vf_of(dx), vf_mul(vf_of(edge.b), vf_of(dy)));
    const vi whole = vi_select(vf_lt(vf_abs(rough), vf_set(1e9f)),
                               vi_add(vi_mul(edge.a, dx), vi_mul(edge.b, dy)),
                               vi_of(vf_clamp(rough, -1e9f, 1e9f)));
    vi first = vi_set(0), most = first;
    for (uint32_t s = 0; s < tile->samples; s++) {
        const vi fx = vi_sub(vi_set(sample_x(tile->samples, s)), vi_low_bits(t->x[k], 8));
        const vi fy = vi_sub(vi_set(sample_y(tile->samples, s)), vi_low_bits(t->y[k], 8));
        const vi rest =
            vi_sar(vi_add(vi_add(vi_mul(edge.a, fx), vi_mul(edge.b, fy)), edge.bias), 8);
        first = s ? first : rest;
        vi_store(out->edge_to_sample[s][k], vi_sub(rest, first));
        most = vi_max(most, vi_sub(rest, first));
    }
    const vi start = vi_add(whole, first), a = vi_max(edge.a, vi_set(0)),
             b = vi_max(edge.b, vi_set(0));
    vi_store(out->a[k], edge.a);
    vi_store(out->b[k], edge.b);
    vi_store(out->start[k], start);
    vi_store(out->slack[k], vi_add(most, vi_add(vi_shl(vi_add(a, b), 1), vi_add(a, b))));
    return vi_add(vi_add(start, most),
                  vi_add(vi_mul(a, vi_sub(t->right, left)), vi_mul(b, vi_sub(t->bottom, top))));
}

/* Returns which of the triangles may cover a sample of the tile. */
INLINE uint32_t start_blocks(block_list *out, const r3d_tile *tile, const v_triangles *t) {
    const vf3 depth = t->plane;
    const vi left = vi_and(t->left, vi_set(-4)), top = vi_and(t->top, vi_set(-4));
    vi most[3];
    for (uint32_t k = 0; k < 3; k++)
        most[k] = start_edge(out, tile, t, k, left, top);
    vi_store(out->left, left);
    vi_store(out->top, top);
    vi_store(out->right, t->right);
    vi_store(out->bottom, t->bottom);

    const float x = in_pixels(sample_x(tile->samples, 0)),
                y = in_pixels(sample_y(tile->samples, 0));
    const vf from_x = vf_sub(vf_add(vf_of(left), vf_set(x)), t->basis.x0),
             from_y = vf_sub(vf_add(vf_of(top), vf_set(y)), t->basis.y0);
    vf3_store(out->depth[0], LANES, (vf3){value_at(depth, from_x, from_y), depth.y, depth.z});
    for (uint32_t s = 1; s < tile->samples; s++)
        vf_store(out->depth_to_sample[s], vf_add(vf_scale(depth.y, in_pixels(sample_x(4, s)) - x),
                                                 vf_scale(depth.z, in_pixels(sample_y(4, s)) - y)));
    vf_store(out->nearest, nearest_of(t));
    vf_store(out->farthest, farthest_of(t));
    vf_store(out->tolerance, tolerance_of(tile, t));
    return vm_bits(covers(most[0], most[1], most[2]));
}

INLINE vi columns_from(uint32_t part) {
    return vi_low_bits(vi_add(vi_lane_numbers(), vi_set((int32_t)part)), 2);
}
INLINE vi rows_from(uint32_t part) {
    return vi_shr(vi_add(vi_lane_numbers(), vi_set((int32_t)part)), 2);
}

INLINE void find_steps(block_list *list, uint32_t i) {
    for (uint32_t part = 0; part < BLOCK; part += LANES) {
        const vi columns = columns_from(part), rows = rows_from(part);
        for (uint32_t k = 0; k < 3; k++)
            vi_store(list->edge_steps[i][k] + part, vi_add(vi_mul(vi_set(list->a[k][i]), columns),
                                                           vi_mul(vi_set(list->b[k][i]), rows)));
        vf_store(list->depth_steps[i] + part,
                 vf_mad(vf_set(list->depth[1][i]), vf_of(columns),
                        vf_mul(vf_set(list->depth[2][i]), vf_of(rows))));
    }
}

/* Looks at up to 4 by 4 blocks, from dx and dy past triangle i's first. Blocks are laid out as a
 * block's pixels are, so four times the same steps serve. */
INLINE uint32_t list_square(block_list *list, uint32_t count, uint32_t i, int32_t dx, int32_t dy) {
    const int32_t left = list->left[i] + dx, top = list->top[i] + dy;
    for (uint32_t part = 0; part < BLOCK && top + (int32_t)(part / 4 * 4) <= list->bottom[i];
         part += LANES) {
        const vi x = vi_add(vi_shl(columns_from(part), 2), vi_set(left)),
                 y = vi_add(vi_shl(rows_from(part), 2), vi_set(top));
        vi edges[3],
            outside = vi_or(vi_sub(vi_set(list->right[i]), x), vi_sub(vi_set(list->bottom[i]), y));
        for (uint32_t k = 0; k < 3; k++) {
            edges[k] = vi_add(vi_shl(vi_load(list->edge_steps[i][k] + part), 2),
                              vi_set(list->start[k][i] + list->a[k][i] * dx + list->b[k][i] * dy));
            outside = vi_or(outside, vi_add(edges[k], vi_set(list->slack[k][i])));
        }
        const uint32_t hits = vm_bits(vi_lt(vi_set(-1), outside));
        const float corner =
            list->depth[0][i] + list->depth[1][i] * (float)dx + list->depth[2][i] * (float)dy;
        for (uint32_t k = 0; k < 3; k++)
            vi_append(list->edges[k] + count, edges[k], hits);
        vi_append(
            list->depths + count,
            vi_of_bits(vf_mad(vf_load(list->depth_steps[i] + part), vf_set(4), vf_set(corner))),
            hits);
        count += vi_append(list->places + count,
                           vi_or(vi_address_of(x, y), vi_set((int32_t)i << 16)), hits);
    }
    return count;
}

/* Lists the blocks of as many of these triangles as fit, in order, and returns the others. */
INLINE uint32_t list_blocks(block_list *list, uint32_t lanes) {
    uint32_t count = 0;
    for (; lanes && count <= TILE_BLOCKS; lanes &= lanes - 1) {
        const uint32_t i = r3d_lowest_bit(lanes);
        const int32_t width = list->right[i] - list->left[i],
                      height = list->bottom[i] - list->top[i];
        find_steps(list, i);
        if ((width | height) < 16) {
            count = list_square(list, count, i, 0, 0);
            continue;
        }
        for (int32_t dx = 0; dx <= width; dx += 16)
            for (int32_t dy = 0; dy <= height; dy += 16)
                count = list_square(list, count, i, dx, dy);
    }
    list->count = count;
    return lanes;
}

INLINE uint32_t triangle_of(const block_list *list, uint32_t n) { return list->places[n] >> 16; }
INLINE uint32_t block_address(const block_list *list, uint32_t n) {
    return list->places[n] & 0xFFFF;
}

/* For one sample of the pixels of block n from `part` on. */
INLINE vm block_coverage(const block_list *list, uint32_t n, uint32_t sample, uint32_t part) {
    const uint32_t i = triangle_of(list, n);
    vi edges[3];
    for (uint32_t k = 0; k < 3; k++) {
        edges[k] =
            vi_add(vi_load(list->edge_steps[i][k] + part), vi_set((int32_t)list->edges[k][n]));
        edges[k] = sample ? vi_add(edges[k], vi_set(list->edge_to_sample[sample][k][i])) : edges[k];
    }
    return covers(edges[0], edges[1], edges[2]);
}

/* A sliver's plane is too steep to trust, so its corners bound it. */
INLINE vf block_depth(const block_list *list, uint32_t n, uint32_t sample, uint32_t part) {
    const uint32_t i = triangle_of(list, n);
    const vf depth =
        vf_add(vf_load(list->depth_steps[i] + part), vf_of_bits(vi_set((int32_t)list->depths[n])));
    return vf_clamp(sample ? vf_add(depth, vf_set(list->depth_to_sample[sample][i])) : depth,
                    list->farthest[i], list->nearest[i]);
}

#endif
