/* One map covers the scene. Where the picture shows only a part of it, finer ones lie round the
 * camera's target, as cascades. */
#include "frame/shadow_maps.h"

#include "base/matrix.h"

/* Texels across a map's span: the most of the coarsest level, and the range of level 0. */
enum { COARSEST = 32, FEWEST = 64, FINEST = 512, CASCADE_STEP = 4 };
#define LEAST_OPACITY 0.5f

static uint32_t rounded_up(double size, uint32_t step) {
    return ((uint32_t)(fmin(size, FINEST) / step) + (size < FINEST)) * step;
}

/* `window` has its middle and axes, and how far it is to reach to each side within `span`. */
static r3d_shadow_map *draw_map(r3d_prepass *prepass, r3d_oriented_box window, double span) {
    r3d_shadow_map *map = r3d_arena_zeroed(prepass->lasting, 1, sizeof *map);
    if (!map)
        return NULL;
    const uint32_t pixels = r3d_picture_side(prepass);
    /* Level 0's blur is under two pixels of a small picture, and three of a large one. */
    const double texels = r3d_clamp(fmin(0.75 * pixels, 0.125 * pixels + 256), FEWEST, FINEST),
                 texel = span / texels;
    uint32_t top = 2;
    for (map->moments.level_count = 2; top * COARSEST < texels; top *= 2)
        map->moments.level_count++;
    map->moments.width = rounded_up(2 * window.halves[0] / texel + 2, 4 * top);
    map->moments.height = rounded_up(fmax(2 * window.halves[1] / texel + 2, top), top);
    window.halves[0] = map->moments.width * texel / 2;
    window.halves[1] = map->moments.height * texel / 2;
    map->texel = (float)(texel / prepass->plan->depth_scale);
    map->z_per_texel = (float)(texel / window.halves[2]);
    for (uint32_t k = 0; k < 3; k++) {
        const double units[3] = {2, -2, -1};
        double row[4];
        r3d_set_map_row(prepass->plan, window.middle, window.axes[k], units[k] * window.halves[k],
                        row);
        row[3] += k < 2 ? 0.5 : 0;
        for (uint32_t i = 0; i < 4; i++)
            map->to_map[k][i] = (float)row[i];
    }
    return r3d_draw_pyramid(prepass, prepass->plan->scene, &window, LEAST_OPACITY, NULL,
                            &map->moments)
               ? map
               : NULL;
}

const r3d_shadow_map *r3d_draw_shadow_maps(r3d_prepass *prepass, const r3d_view_light *light) {
    const r3d_plan *plan = prepass->plan;
    const double *m = plan->lens.view.m;
    const r3d_vec3 seen = r3d_vec3_load(light->vector), back = {m[2], m[6], m[10]};
    const r3d_vec3 to_light = r3d_vec3_normalize(r3d_matrix_pull_back(&plan->lens.view, seen));
    const r3d_mat4 frame = r3d_mat4_look_at(to_light, (r3d_vec3){0, 0, 0}, prepass->box.axes[1]);
    r3d_oriented_box window = {.middle = prepass->box.middle};
    for (uint32_t k = 0; k < 3; k++) {
        window.axes[k] = (r3d_vec3){frame.m[k], frame.m[4 + k], frame.m[8 + k]};
        window.halves[k] = r3d_box_reach(&prepass->box, window.axes[k]);
    }
    window.halves[2] = 0.55 * prepass->diagonal;
    const r3d_shadow_map *finest = draw_map(prepass, window, prepass->diagonal);

    const double longer = fmax(plan->target.width, plan->target.height);
    const double shown = longer * plan->pixel_size * (plan->lens.perspective ? plan->lens.unit : 1);
    double span = prepass->diagonal;
    uint32_t halvings = 0;
    for (; span > 2.5 * shown && halvings < 20; halvings++)
        span /= 2;
    window.middle = r3d_vec3_add_scaled(plan->scene->camera.eye, back, -plan->lens.unit);
    for (uint32_t left = halvings > 3 ? 2 : halvings > 0; finest && left > 0; left--) {
        const double own = left == 2 ? span * CASCADE_STEP : span;
        window.halves[0] = window.halves[1] = own / 2;
        window.halves[2] = own;
        r3d_shadow_map *finer = draw_map(prepass, window, own);
        if (finer)
            finer->wider = finest;
        finest = finer;
    }
    return finest;
}
