/* Kernel: large triangles are tested a block of
 * pixels at a time; those within 4 by 4 pixels, a vector of triangles at a time.
 *
 * Within the depth tolerance the triangle that the list gives later wins, whichever is drawn first.
 */
#include "raster/visibility.h"

#include "raster/blocks.h"
#include "raster/deferred.h"
#include "raster/interpolate.h"

enum { SMALL = 4, MOST_FRAGMENTS = 512 };

/* Samples that small triangles cover, waiting for the depth test. */
typedef struct covered_samples {
    _Alignas(64) uint32_t places[MOST_FRAGMENTS + MAX_LANES], ids[MOST_FRAGMENTS + MAX_LANES];
    /* The bits of floats, which compare as positive floats do. */
    int32_t depths[MOST_FRAGMENTS + MAX_LANES], tolerances[MOST_FRAGMENTS + MAX_LANES];
    uint32_t count;
} covered_samples;

static void test_fragments(const r3d_tile *tile, covered_samples *waiting) {
    char *const depths = (char *)tile->depths;
    uint32_t *const ids = tile->ids;
    for (size_t i = 0, count = waiting->count; i < count; i++) {
        const size_t place = waiting->places[i];
        const uint32_t id = waiting->ids[i], old_id = ids[place];
        int32_t old, depth = waiting->depths[i];
        memcpy(&old, depths + 4 * place, sizeof old);
        /* Masks, because either way is likely and a branch would often be guessed wrong. */
        const int32_t earlier = (int32_t)(id - old_id) >> 31;
        const int32_t hidden = (depth + (waiting->tolerances[i] ^ earlier) - old) >> 31;
        depth ^= (depth ^ old) & hidden;
        memcpy(depths + 4 * place, &depth, sizeof depth);
        ids[place] = id ^ ((id ^ old_id) & (uint32_t)hidden);
    }
    waiting->count = 0;
}

/* A bit for each covered sample of the 4 by 4 pixels from the box's corner, row by row. */
INLINE vi coverage_of(const v_triangles *t, const v_edge edges[3], int32_t sample_at_x,
                      int32_t sample_at_y, uint32_t rows) {
    const vi x = vi_add(vi_shl(t->left, 8), vi_set(sample_at_x)),
             y = vi_add(vi_shl(t->top, 8), vi_set(sample_at_y));
    vi row[3], covered = vi_set(0);
    for (uint32_t k = 0; k < 3; k++)
        row[k] = vi_sar(vi_add(vi_add(vi_mul(edges[k].a, vi_sub(x, t->x[k])),
                                      vi_mul(edges[k].b, vi_sub(y, t->y[k]))),
                               edges[k].bias),
                        8);
    for (uint32_t dy = 0; dy < rows; dy++) {
        vi e[3] = {row[0], row[1], row[2]};
        for (uint32_t dx = 0; dx < SMALL; dx++) {
            covered = vi_select(covers(e[0], e[1], e[2]),
                                vi_or(covered, vi_set(1 << (SMALL * dy + dx))), covered);
            for (uint32_t k = 0; k < 3; k++)
                e[k] = vi_add(e[k], edges[k].a);
        }
        for (uint32_t k = 0; k < 3; k++)
            row[k] = vi_add(row[k], edges[k].b);
    }
    return covered;
}

/* The bits of the pixels that are inside the tile. */
INLINE vi room_in_tile(const v_triangles *t) {
    vi room = vi_set(0xFFFF);
    for (int32_t i = 1; i < SMALL; i++) {
        room = vi_select(vi_eq(t->left, vi_set(TILE - i)),
                         vi_and(room, vi_set(((1 << i) - 1) * 0x1111)), room);
        room = vi_select(vi_eq(t->top, vi_set(TILE - i)), vi_low_bits(room, (uint32_t)(SMALL * i)),
                         room);
    }
    return room;
}

/* Lists lane << 4 | bit for every set bit, triangle by triangle. */
INLINE uint32_t list_bits(uint32_t *out, vi covered) {
    uint32_t masks[LANES], count = 0;
    vi_store(masks, covered);
    for (uint32_t lane = 0; lane < LANES; lane++)
        for (uint32_t bit = 0; bit < SMALL * SMALL; bit += LANES)
            count += vi_append(out + count,
                               vi_add(vi_lane_numbers(), vi_set((int32_t)(lane << 4 | bit))),
                               masks[lane] >> bit & ALL_LANES);
    return count;
}

INLINE vf vf_pick(vf table, vi index) { return vf_of_bits(vi_pick(vi_of_bits(table), index)); }

INLINE void record_small(r3d_tile *tile, const batch_tables *tables, const v_triangles *t, vm live,
                         uint32_t first_id, covered_samples *waiting) {
    const v_edge edges[3] = {edge_of(t, 0), edge_of(t, 1), edge_of(t, 2)};
    const vi room = vi_select(live, room_in_tile(t), vi_set(0)), height = vi_sub(t->bottom, t->top);
    const uint32_t rows =
        2u + (vm_bits(vi_lt(vi_set(1), height)) != 0) + (vm_bits(vi_lt(vi_set(2), height)) != 0);
    uint32_t bits[4][LANES * SMALL * SMALL + MAX_LANES];
    uint32_t counts[4];
    const uint32_t samples = tile->samples;
    for (uint32_t s = 0; s < samples; s++)
        counts[s] = list_bits(
            bits[s],
            vi_and(coverage_of(t, edges, sample_x(samples, s), sample_y(samples, s), rows), room));
    /* Work to do while the lists, stored piecemeal, reach the cache. */
    store_records(tile, tables, t);
    const vf tolerance = tolerance_of(tile, t);
    for (uint32_t s = 0; s < samples; s++) {
        const int32_t at_x = sample_x(tile->samples, s), at_y = sample_y(tile->samples, s);
        const uint32_t count = counts[s];
        const vf from_x = vf_sub(vf_add(vf_of(t->left), vf_set(in_pixels(at_x))), t->basis.x0);
        const vf from_y = vf_sub(vf_add(vf_of(t->top), vf_set(in_pixels(at_y))), t->basis.y0);
        const vf corner = value_at(t->plane, from_x, from_y);
        if (waiting->count + count > MOST_FRAGMENTS)
            test_fragments(tile, waiting);
        for (uint32_t i = 0; i < count; i += LANES) {
            const vi bit = vi_load(bits[s] + i), lane = vi_shr(bit, 4);
            const vi dx = vi_low_bits(bit, 2), dy = vi_low_bits(vi_shr(bit, 2), 2);
            const vf on_plane =
                vf_mad(vf_pick(t->plane.z, lane), vf_of(dy),
                       vf_mad(vf_pick(t->plane.y, lane), vf_of(dx), vf_pick(corner, lane)));
            const vf z = vf_clamp(on_plane, 1e-30f, 1e30f);
            const vi address = vi_address_of(vi_add(vi_pick(t->left, lane), dx),
                                             vi_add(vi_pick(t->top, lane), dy));
            const uint32_t to = waiting->count + i;
            vi_store(waiting->depths + to, vi_of_bits(z));
            vi_store(waiting->tolerances + to,
                     vi_sub(vi_of_bits(vf_add(z, vf_pick(tolerance, lane))), vi_of_bits(z)));
            vi_store(waiting->places + to, vi_add(address, vi_set((int32_t)s * TILE_PIXELS)));
            vi_store(waiting->ids + to, vi_add(lane, vi_set((int32_t)first_id)));
        }
        waiting->count += count;
    }
}

/* Colours that need only interpolating cost less to shade at once than to come back for. */
enum { SHADED_AT_ONCE = R3D_HAS_POSITION | R3D_HAS_COLOR };

/* The fragments of one record in the vector of pixels at `address`. */
INLINE vi shade_at_once(const float *quads, uint32_t address, vf weight) {
    static const r3d_paint opaque = {.opacity = 1};
    const vf3 at = centers_at(address);
    r3d_fragments rows;
    for (size_t k = 0; k < 3; k++)
        vf_store(rows.at[R3D_RED + k],
                 attribute_at(vf3_of_quad(quads + k * 4 * RECORDS), at.x, at.y, weight));
    return pack_color(fragment_color(&rows, 0, &opaque, SHADED_AT_ONCE), opaque.opacity);
}

INLINE void test_blocks(const r3d_tile *tile, const block_list *list, uint32_t first_id,
                        uint32_t samples, bool at_once) {
    const float *const color_planes = planes_of(tile, 1) + 4 * (size_t)tile->record_count;
    const bool perspective = tile->list->view.perspective;
    uint32_t *const colors = tile->colors;
    float *const depths = tile->depths;
    uint32_t *const ids = tile->ids;
    for (uint32_t n = 0, count = list->count; n < count; n++) {
        const uint32_t i = triangle_of(list, n);
        const vi id = vi_set((int32_t)(first_id + i));
        const vf tolerance = vf_set(list->tolerance[i]);
        for (uint32_t s = 0; s < samples; s++) {
            for (uint32_t part = 0; part < BLOCK; part += LANES) {
                const vm covered = block_coverage(list, n, s, part);
                /* For wide vectors the branch costs more than it saves. */
                if (LANES <= 4 && !vm_bits(covered))
                    continue;
                const size_t at = s * TILE_PIXELS + block_address(list, n) + part;
                const vf depth = block_depth(list, n, s, part), old = vf_load(depths + at);
                const vi old_id = vi_load(ids + at);
                const vf reach = vf_select(vi_lt(id, old_id), vf_sub(depth, tolerance),
                                           vf_add(depth, tolerance));
                const vm wins = vm_and(covered, vf_le(old, reach));
                vf_store(depths + at, vf_select(wins, depth, old));
                vi_store(ids + at, vi_select(wins, id, old_id));
                if (at_once) {
                    const vi color = shade_at_once(color_planes + 4 * (size_t)i, (uint32_t)at,
                                                   weight_at(perspective, depth));
                    vi_store(colors + at, vi_select(wins, color, vi_load(colors + at)));
                }
            }
        }
    }
}

static void record_large(const r3d_tile *tile, block_list *list, uint32_t lanes, uint32_t first_id,
                         bool at_once) {
    while (lanes) {
        lanes = list_blocks(list, lanes);
        if (at_once)
            test_blocks(tile, list, first_id, 1, true);
        else if (tile->samples == 1)
            test_blocks(tile, list, first_id, 1, false);
        else
            test_blocks(tile, list, first_id, 4, false);
    }
}

/* Makes room for the batch's records, and returns its bucket's part of their ids. */
static uint32_t take_bucket(r3d_tile *tile, const r3d_batch *batch) {
    uint32_t index = 0;
    while (index < tile->bucket_count && (tile->buckets[index].paint != batch->paint ||
                                          tile->buckets[index].attributes != batch->attributes))
        index++;
    if (index == BUCKETS || tile->record_count + WORDS > RECORDS) {
        R3D_KERNEL(r3d_shade_records)(tile);
        for (uint32_t i = 0; i < tile->samples * TILE_PIXELS; i += LANES)
            vi_store(tile->ids + i, vi_and(vi_load(tile->ids + i), vi_set(-(1 << RANK_SHIFT))));
        index = 0;
    }
    r3d_bucket *bucket = &tile->buckets[index];
    if (index == tile->bucket_count) {
        *bucket = (r3d_bucket){batch->paint, batch->attributes, TILE, 0};
        tile->bucket_count++;
    }
    const uint32_t left = batch->left > tile->x ? batch->left - tile->x : 0,
                   right = batch->right - tile->x;
    bucket->left = left < bucket->left ? left : bucket->left;
    bucket->right = right > bucket->right ? right : bucket->right;
    return (index + 1) << RECORD_BITS;
}

void R3D_KERNEL(r3d_record_batch)(r3d_tile *tile, const r3d_batch *batch, uint32_t rank) {
    batch_tables tables;
    touching_triangles touching;
    /* Drawing the small ones apart changes the order, which only a depth test makes up for. */
    if (!find_touching(tile, batch, tile->list->depth_test ? SMALL : 0, &tables, &touching))
        return;
    const bool at_once = batch->attributes == SHADED_AT_ONCE && tile->samples == 1 &&
                         !tile->slopes && touching.large_count >= touching.small_count;
    if (at_once) {
        memcpy(touching.large + touching.large_count, touching.small,
               touching.small_count * sizeof *touching.small);
        touching.large_count += touching.small_count;
        touching.small_count = 0;
    }
    /* Else no record outlasts its vector of triangles. */
    const bool is_deferred = !at_once && !tile->pass->depth_only;
    const uint32_t bucket = rank << RANK_SHIFT | (is_deferred ? take_bucket(tile, batch) : 0);

    for (uint32_t i = 0, count = touching.large_count; i < count; i += LANES) {
        const v_triangles t = set_up(tile, &tables, touching.large, i, count);
        block_list list;
        const uint32_t lanes = start_blocks(&list, tile, &t) & vm_bits(vm_live(i, count));
        if (lanes)
            store_records(tile, &tables, &t);
        record_large(tile, &list, lanes, bucket + (is_deferred ? tile->record_count : i), at_once);
        tile->record_count += !is_deferred ? 0 : count - i < LANES ? count - i : LANES;
    }

    covered_samples waiting;
    waiting.count = 0;
    for (uint32_t i = 0, count = touching.small_count; i < count; i += LANES) {
        const v_triangles t = set_up(tile, &tables, touching.small, i, count);
        record_small(tile, &tables, &t, vm_live(i, count),
                     bucket + (is_deferred ? tile->record_count : i), &waiting);
        tile->record_count += !is_deferred ? 0 : count - i < LANES ? count - i : LANES;
    }
    test_fragments(tile, &waiting);
}
