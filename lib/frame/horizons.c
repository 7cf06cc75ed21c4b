/* Kernel: horizon-based ambient occlusion, after Bavoil, Sainz and Dimitrov (2008). Every pixel has
 * the same taps, so there is no noise to blur, and a vector reads each with one load. Depths are
 * taken as heights, in pixels; a plane's are affine, so it never occludes itself. */
#include "frame/horizons.h"

enum { TAPS = R3D_HORIZON_WAYS * R3D_HORIZON_STEPS };

/* The square of the sine below which a horizon may be only the next facet of a smooth surface. */
#define LOWEST_HORIZON 0.03f

typedef struct row_tap {
    const float *depths; /* as the row's first pixel sees it */
    float x, y, square;
} row_tap;

static const float *row_at(const r3d_depth_map *map, int32_t y) {
    return map->depths + (ptrdiff_t)(y >= 0 && y < (int32_t)map->height ? y : -1) * map->pitch;
}

/* The step in depth to the next pixel, from the side that goes on the more straight. */
INLINE vf slope_between(vf depth, const float *const neighbors[4], size_t x) {
    const vf near_before = vf_load(neighbors[1] + x), near_after = vf_load(neighbors[2] + x);
    const vf before = vf_sub(depth, near_before), after = vf_sub(near_after, depth);
    const vf bend_before = vf_abs(vf_sub(before, vf_sub(near_before, vf_load(neighbors[0] + x))));
    const vf bend_after = vf_abs(vf_sub(after, vf_sub(vf_load(neighbors[3] + x), near_after)));
    return vf_select(vf_lt(vf_mad(vf_abs(before), vf_set(0.01f), bend_before),
                           vf_mad(vf_abs(after), vf_set(0.01f), bend_after)),
                     before, after);
}

/* The mean, over the ways, of the share of the cosine-weighted sky that is below the horizon. */
INLINE vf occlusion_of(const r3d_horizon_search *search, const row_tap *taps, size_t x, vf depth,
                       vf slope_x, vf slope_y) {
    const vf to_pixels = vf_div(vf_set(1), depth_per_pixel(&search->map.view, depth));
    const vf rise_x = vf_mul(slope_x, to_pixels), rise_y = vf_mul(slope_y, to_pixels);
    const vf upright = vf_div(vf_set(1), vf_mad(rise_x, rise_x, vf_mad(rise_y, rise_y, vf_set(1))));
    const vf far = vf_set(1 / (search->radius * search->radius));
    vf sum = vf_set(0);
    for (const row_tap *way = taps; way < taps + TAPS; way += R3D_HORIZON_STEPS) {
        vf highest = vf_set(0);
        ROLLED
        for (const row_tap *tap = way; tap < way + R3D_HORIZON_STEPS; tap++) {
            const vf rise = vf_mul(vf_sub(vf_load(tap->depths + x), depth), to_pixels);
            const vf above = vf_max(
                vf_sub(rise, vf_mad(rise_x, vf_set(tap->x), vf_scale(rise_y, tap->y))), vf_set(0));
            const vf nearness =
                vf_sub(vf_div(vf_set(1), vf_mad(rise, rise, vf_set(tap->square))), far);
            highest = vf_max(vf_mul(vf_mul(above, above), nearness), highest);
        }
        sum = vf_add(sum, vf_max(vf_mad(highest, upright, vf_set(-LOWEST_HORIZON)), vf_set(0)));
    }
    return vf_scale(sum, 1.0f / R3D_HORIZON_WAYS);
}

void R3D_KERNEL(r3d_find_horizons)(void *context, uint32_t first, uint32_t end) {
    const r3d_horizon_search *search = context;
    const r3d_depth_map *map = &search->map;
    row_tap taps[TAPS];
    for (int32_t y = (int32_t)first; y < (int32_t)end; y++) {
        ROLLED
        for (size_t i = 0; i < TAPS; i++) {
            const r3d_horizon_tap tap = search->taps[i / R3D_HORIZON_STEPS][i % R3D_HORIZON_STEPS];
            taps[i] = (row_tap){row_at(map, y + tap.y) + tap.x, (float)tap.x, (float)tap.y,
                                (float)(tap.x * tap.x + tap.y * tap.y)};
        }
        const float *const row = row_at(map, y);
        const float *const across[4] = {row - 2, row - 1, row + 1, row + 2};
        const float *const down[4] = {row_at(map, y - 2), row_at(map, y - 1), row_at(map, y + 1),
                                      row_at(map, y + 2)};
        uint32_t *const words = search->words + (size_t)y * map->width;
        for (size_t x = 0; x < map->width; x += LANES) {
            const vf depth = vf_load(row + x);
            const vm is_surface = vf_lt(vf_set(0), depth);
            vi word = vi_set(0);
            if (vm_bits(is_surface)) {
                const vf hidden =
                    occlusion_of(search, taps, x, vf_select(is_surface, depth, vf_set(1)),
                                 slope_between(depth, across, x), slope_between(depth, down, x));
                const vf open = vf_one_minus(vf_clamp(vf_scale(hidden, 1.25f), 0, 1));
                const vf share = vf_mix(vf_set(1), vf_mul(open, open), vf_set(search->strength));
                word = vi_select(is_surface,
                                 vi_or(vi_and(vi_of_bits(depth), vi_set(-256)),
                                       vi_of(vf_mad(share, vf_set(255), vf_set(0.5f)))),
                                 word);
            }
            vi_store(words + x, word);
        }
    }
}
