/* Kernel: screen-space ambient obscurance, after McGuire and others (2011), at several scales. A
 * row's pixels have the same taps, so a vector reads each with one load. Depths are taken as
 * heights, in pixels; a plane's are affine, so it never obscures itself, and nor does a convex
 * shape. */
#include "frame/obscurance.h"

#include <stdlib.h>

/* A ring's mean below this may be only the facets of a smooth surface. */
#define LEAST_OBSCURANCE 0.01f
/* A hole may be this many times as deep as its ring reaches. */
#define HOLE_DEPTH 4.0f

/* Some light is bounced into any hole. */
#define DEEPEST 0.9f

enum { BLUR = 2 * R3D_ROW_PATTERNS, STRETCH = 256 };

static ptrdiff_t row_at(const r3d_depth_map *map, int32_t y) {
    return (ptrdiff_t)(y >= 0 && y < (int32_t)map->height ? y : -1) * (ptrdiff_t)map->pitch;
}

/* From a pixel to those up to BLUR before and after it, along a row or a column. */
typedef struct neighbors {
    ptrdiff_t steps[2 * BLUR + 1];
} neighbors;

NOINLINE void find_neighbors(neighbors out[2], const r3d_depth_map *map, int32_t y) {
    ROLLED
    for (int32_t k = -BLUR; k <= BLUR; k++) {
        out[0].steps[k + BLUR] = k;
        out[1].steps[k + BLUR] = row_at(map, y + k) - row_at(map, y);
    }
}

/* The step in depth to the next pixel, from the side that goes on the more straight. On a ridge
 * where both sides are straight or neither is, it may be wrong by `doubt`. */
INLINE vf slope_at(const float *depths, const neighbors *line, vf *doubt) {
    const ptrdiff_t *const steps = line->steps + BLUR;
    vf sides[2], bends[2];
    for (ptrdiff_t k = 0, way = -1; k < 2; k++, way = 1) {
        const vf near = vf_load(depths + steps[way]);
        sides[k] = vf_sub(near, vf_load(depths));
        bends[k] = vf_mad(vf_abs(sides[k]), vf_set(0.01f),
                          vf_abs(vf_sub(sides[k], vf_sub(vf_load(depths + steps[2 * way]), near))));
    }
    const vf ridge = vf_sub(vf_sub(vf_set(0), sides[0]), sides[1]);
    *doubt = vf_max(vf_max(vf_min(vf_min(bends[0], bends[1]), ridge),
                           vf_mad(vf_max(bends[0], bends[1]), vf_set(-8), ridge)),
                    vf_set(0));
    return vf_select(vf_lt(bends[0], bends[1]), vf_sub(vf_set(0), sides[0]), sides[1]);
}

INLINE vf pixels_per_depth(const r3d_depth_map *map, vf depth) {
    return vf_div(vf_set(1), depth_per_pixel(&map->view,
                                             vf_select(vf_lt(vf_set(0), depth), depth, vf_set(1))));
}

typedef struct tap_pair {
    ptrdiff_t steps[2];
    float x, y, square;
    float lowest; /* the least height that counts, so that most taps on a plane can be skipped */
} tap_pair;

typedef struct v_receiver {
    vf depth, to_pixels, rise_x, rise_y;
    vf least;   /* of obscurance that counts */
    vf upright; /* the square of its normal's z */
} v_receiver;

/* The mean square of the sine of the taps' angles above the surface. What is far in front would
 * leave a halo: a dark one if it counted, and a light one if it did not. So the opposite tap stands
 * in for it, unless that is far in front too, as at the bottom of a hole. */
INLINE vf obscurance_of(const float *depths, const tap_pair *pairs, float reach, v_receiver at) {
    const vf fall = vf_set(1 / (reach * reach)), zero = vf_set(0);
    vf sum = zero;
    ROLLED
    for (const tap_pair *pair = pairs; pair < pairs + R3D_RING_PAIRS; pair++) {
        const vf plane = vf_mad(at.rise_x, vf_set(pair->x), vf_scale(at.rise_y, pair->y));
        vf rises[2], heights[2], near[2], far[2], away[2];
        for (size_t k = 0; k < 2; k++) {
            rises[k] = vf_mul(vf_sub(vf_load(depths + pair->steps[k]), at.depth), at.to_pixels);
            heights[k] = k ? vf_add(rises[k], plane) : vf_sub(rises[k], plane);
        }
        if (!vm_bits(vf_lt(vf_set(pair->lowest), vf_max(heights[0], heights[1]))))
            continue;
        for (size_t k = 0; k < 2; k++) {
            const vf above = vf_select(vf_lt(vf_set(pair->lowest), heights[k]), heights[k], zero);
            const vf square = vf_mad(rises[k], rises[k], vf_set(pair->square));
            const vf sine = vf_div(vf_mul(vf_mul(above, above), at.upright), square);
            away[k] = vf_mul(square, fall);
            far[k] = vf_mul(sine, vf_min(away[k], vf_set(1)));
            near[k] = vf_sub(sine, far[k]);
        }
        const vf shallow = vf_max(
            vf_mad(vf_max(away[0], away[1]), vf_set(-2 / (HOLE_DEPTH * HOLE_DEPTH)), vf_set(2)),
            zero);
        sum = vf_add(vf_add(vf_mad(near[0], far[1], near[0]), vf_mad(near[1], far[0], near[1])),
                     vf_mad(vf_mul(far[0], far[1]), shallow, sum));
    }
    return vf_clamp(vf_sub(vf_scale(sum, 0.5f / R3D_RING_PAIRS), at.least), 0, 1);
}

NOINLINE void find_pairs(tap_pair *pair, const r3d_obscurance *self, int32_t y) {
    const r3d_depth_map *map = &self->map;
    ROLLED
    for (size_t ring = 0; ring < R3D_RINGS; ring++) {
        ROLLED
        for (size_t i = 0; i < R3D_RING_PAIRS; i++, pair++) {
            const int16_t *tap = self->rings[ring].taps[ring ? y % R3D_ROW_PATTERNS : 0][i];
            *pair = (tap_pair){{row_at(map, y + tap[1]) - row_at(map, y) + tap[0],
                                row_at(map, y - tap[1]) - row_at(map, y) - tap[0]},
                               tap[0],
                               tap[1],
                               (float)(tap[0] * tap[0] + tap[1] * tap[1]),
                               0.08f * (float)(abs(tap[0]) + abs(tap[1]))};
        }
    }
}

INLINE vi with_share(vi word, vf share) {
    return vi_or(vi_and(word, vi_set(-256)), vi_of(vf_mad(share, vf_set(255), vf_set(0.5f))));
}

void R3D_KERNEL(r3d_find_obscurance)(void *work, uint32_t first, uint32_t end) {
    static const float gains[R3D_RINGS] = {0.7f, 1.1f, 1.6f};
    const r3d_obscurance *self = work;
    const r3d_depth_map *map = &self->map;
    tap_pair pairs[R3D_RINGS][R3D_RING_PAIRS];
    neighbors lines[2];
    for (size_t y = first; y < end; y++) {
        find_pairs(pairs[0], self, (int32_t)y);
        find_neighbors(lines, map, (int32_t)y);
        for (size_t x = 0, width = map->width; x < width; x += LANES) {
            const float *const depths = map->depths + y * map->pitch + x;
            v_receiver at = {.depth = vf_load(depths)};
            if (!vm_bits(vf_lt(vf_set(0), at.depth))) {
                vi_store(self->words + y * width + x, vi_set(0));
                vf_store(self->broad + y * map->pitch + x, vf_set(1));
                continue;
            }
            vf doubts[2];
            at.to_pixels = pixels_per_depth(map, at.depth);
            at.rise_x = vf_mul(slope_at(depths, &lines[0], &doubts[0]), at.to_pixels);
            at.rise_y = vf_mul(slope_at(depths, &lines[1], &doubts[1]), at.to_pixels);
            at.upright = vf_div(
                vf_set(1), vf_mad(at.rise_x, at.rise_x, vf_mad(at.rise_y, at.rise_y, vf_set(1))));
            const vf doubt = vf_mul(vf_add(doubts[0], doubts[1]), at.to_pixels);
            at.least = vf_min(
                vf_mad(vf_mul(doubt, doubt), vf_scale(at.upright, 0.5f), vf_set(LEAST_OBSCURANCE)),
                vf_set(0.15f));
            vf open = vf_set(1);
            ROLLED
            for (size_t ring = R3D_RINGS; ring-- > 0;) {
                if (ring == 0) {
                    vf_store(self->broad + y * map->pitch + x,
                             vf_select(vf_lt(vf_set(0), at.depth), open, vf_set(1)));
                    open = vf_set(1);
                }
                const vf hidden = obscurance_of(depths, pairs[ring], self->rings[ring].reach, at);
                const vf left = vf_max(vf_one_minus(vf_scale(hidden, gains[ring])), vf_set(0));
                open = vf_mul(open, vf_mul(left, left));
            }
            vi_store(self->words + y * width + x,
                     vi_select(vf_lt(vf_set(0), at.depth), with_share(vi_of_bits(at.depth), open),
                               vi_set(0)));
        }
    }
}

/* A tent filter over those of the pixels that lie on the plane of its middle. */
NOINLINE void blur_on_plane(const r3d_depth_map *map, const float *depths, const float *values,
                            const neighbors *line, size_t count, float *out) {
    for (size_t x = 0; x < count; x += LANES) {
        const vf depth = vf_load(depths + x), zero = vf_set(0);
        vf least = vf_set(1);
        vf_store(out + x, least);
        if (!vm_bits(vf_lt(zero, depth)))
            continue;
        ROLLED
        for (size_t k = 1; k < 2 * (size_t)BLUR; k++)
            least = vf_min(vf_load(values + x + line->steps[k]), least);
        if (!vm_bits(vf_lt(least, vf_set(1))))
            continue;
        const vf to_pixels = pixels_per_depth(map, depth),
                 slope = slope_at(depths + x, line, &(vf){0});
        vf sum = vf_set(1e-20f), weights = sum, plane = vf_mad(slope, vf_set(-BLUR), depth);
        ROLLED
        for (int32_t k = 1; k < 2 * BLUR; k++) {
            const vf own = vf_load(depths + x + line->steps[k]);
            plane = vf_add(plane, slope);
            const vf gap = vf_mul(vf_abs(vf_sub(own, plane)), to_pixels);
            const float tent = (float)(k < BLUR ? k : 2 * BLUR - k);
            const vf weight = vf_mad(gap, vf_set(-tent * 0.4f), vf_set(tent));
            const vm counts = vf_lt(zero, vf_min(own, weight));
            const vf kept = vf_select(counts, weight, zero);
            sum = vf_mad(vf_load(values + x + line->steps[k]), kept, sum);
            weights = vf_add(weights, kept);
        }
        vf_store(out + x, vf_select(vf_lt(zero, depth), vf_div(sum, weights), vf_set(1)));
    }
}

void R3D_KERNEL(r3d_blur_obscurance)(void *work, uint32_t first, uint32_t end) {
    const r3d_obscurance *self = work;
    const r3d_depth_map *map = &self->map;
    _Alignas(64) float columns[STRETCH + 2 * MAX_LANES], both[STRETCH];
    neighbors lines[2];
    for (size_t y = first; y < end; y++) {
        find_neighbors(lines, map, (int32_t)y);
        for (size_t x = 0; x < map->width; x += STRETCH) {
            const size_t count = map->width - x < STRETCH ? map->width - x : STRETCH,
                         at = y * map->pitch + x;
            blur_on_plane(map, map->depths + at - MAX_LANES, self->broad + at - MAX_LANES,
                          &lines[1], count + 2 * (size_t)MAX_LANES, columns);
            blur_on_plane(map, map->depths + at, columns + MAX_LANES, &lines[0], count, both);
            uint32_t *const words = self->words + y * map->width + x;
            for (size_t i = 0; i < count; i += LANES) {
                const vi word = vi_load(words + i);
                const vf open =
                    vf_mul(vf_of(vi_low_bits(word, 8)), vf_scale(vf_load(both + i), 1.0f / 255));
                const vf lost =
                    vf_scale(vf_one_minus(vf_clamp(open, 0, 1)), self->strength * DEEPEST);
                vi_store(words + i,
                         vi_select(vi_eq(word, vi_set(0)), word, with_share(word, lost)));
            }
        }
    }
}
