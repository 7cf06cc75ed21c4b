#include "frame/occlusion_map.h"

#include "base/matrix.h"
#include "frame/obscurance.h"

/* A larger picture gets a map of a half, a third and so on of its size. */
#define MOST_PIXELS 800000
/* How far occlusion reaches: a share of the scene's diagonal, up to one of the picture's height. */
#define RADIUS_IN_SCENE 0.18
#define RADIUS_IN_PICTURE 0.25
#define REACH 2.0
#define LEAST_OPACITY 0.75f

/* Along a spiral that turns by the golden section of half a turn, so that the taps of each pattern,
 * and of all together, lie evenly. */
static void spread_taps(r3d_ring *ring, double inner, double outer, uint32_t patterns) {
    const double cosine = -0.3623748900804801, sine = 0.9320324238132276;
    const uint32_t count = patterns * R3D_RING_PAIRS;
    double x = 1, y = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double length = inner + (outer - inner) * (i + 0.5) / count;
        int16_t *tap = ring->taps[i % patterns][i / patterns];
        tap[0] = (int16_t)floor(x * length + 0.5);
        tap[1] = (int16_t)floor(y * length + 0.5);
        const double turned = x * cosine - y * sine;
        y = x * sine + y * cosine;
        x = turned;
    }
    ring->reach = (float)(REACH * outer);
}

/* Sizes the map, and keeps only the part that the scene's box covers. Returns false if none does.
 */
static bool size_map(const r3d_prepass *prepass, r3d_depth_map *map) {
    const r3d_target target = prepass->plan->target;
    uint32_t step = 1;
    while (target.width / step * (target.height / step) > MOST_PIXELS)
        step++;
    map->whole_height = target.height / step > 2 ? target.height / step : 2;
    const double shrink = (double)map->whole_height / target.height;
    map->whole_width =
        (uint32_t)fmin(ceil(target.width * shrink / MAX_LANES) * MAX_LANES, R3D_MAX_TARGET_SIZE);
    const double aside = (map->whole_width - target.width * shrink) / 2;
    const r3d_scissor seen = r3d_box_in_picture(prepass->plan, &prepass->box);
    map->left = (uint32_t)r3d_clamp(seen.left * shrink + aside - 1, 0, map->whole_width - 1) /
                MAX_LANES * MAX_LANES;
    map->top = (uint32_t)r3d_clamp(seen.top * shrink - 1, 0, map->whole_height - 2) / TILE * TILE;
    const double right =
        r3d_clamp(seen.right * shrink + aside + 1, map->left + 1, map->whole_width);
    map->width = (uint32_t)ceil(right / MAX_LANES) * MAX_LANES - map->left;
    map->height =
        (uint32_t)r3d_clamp(seen.bottom * shrink + 2, map->top + 2, map->whole_height) - map->top;
    return seen.left < seen.right && seen.top < seen.bottom;
}

static bool make_room(r3d_prepass *prepass, r3d_obscurance *search, double radius) {
    r3d_depth_map *map = &search->map;
    const uint32_t gap = ((uint32_t)radius / MAX_LANES + 1) * MAX_LANES;
    map->pitch = map->width + gap;
    const size_t floats = (size_t)(map->height + 1) * map->pitch + gap;
    r3d_pass_restart(&prepass->pass);
    float *const rows = r3d_arena_alloc(prepass->pass.arena, 2 * floats, sizeof *rows);
    search->words =
        r3d_arena_alloc(prepass->lasting, (size_t)map->width * map->height, sizeof(uint32_t));
    if (!rows || !search->words)
        return false;
    map->depths = rows + gap + map->pitch;
    search->broad = map->depths + floats;
    for (float *plane = rows; plane < rows + 2 * floats; plane += floats) {
        memset(plane, 0, map->pitch * sizeof *plane);
        for (size_t y = 1; y <= map->height + 1; y++)
            memset(plane + y * map->pitch, 0, gap * sizeof *plane);
    }
    return true;
}

bool r3d_draw_occlusion_map(r3d_prepass *prepass, r3d_occlusion_map *out) {
    static r3d_obscurance_kernel *const finders[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_find_obscurance);
    static r3d_obscurance_kernel *const blurs[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_blur_obscurance);
    const r3d_plan *plan = prepass->plan;
    r3d_obscurance search = {.map.least_opacity = LEAST_OPACITY,
                             .strength = plan->scene->occlusion};
    r3d_depth_map *map = &search.map;
    if (!size_map(prepass, map))
        return true;
    const double shown =
        2 * plan->lens.half_height * (plan->lens.perspective ? plan->lens.unit : 1);
    const double radius = fmax(
        fmin(RADIUS_IN_SCENE * prepass->diagonal / shown, RADIUS_IN_PICTURE) * map->whole_height,
        4);
    if (!make_room(prepass, &search, radius) ||
        !r3d_depth_pass(&prepass->pass, prepass->rasterizer, plan->scene, &plan->scene->camera,
                        map))
        return false;
    const double near = fmin(4.5, radius / 2), middle = sqrt(near * radius);
    spread_taps(&search.rings[0], 0.8, near, 1);
    spread_taps(&search.rings[1], near / 2, middle, R3D_ROW_PATTERNS);
    spread_taps(&search.rings[2], middle / 2, radius, R3D_ROW_PATTERNS);
    r3d_run_rows(prepass, map->height, finders[prepass->pass.simd], &search);
    r3d_run_rows(prepass, map->height, blurs[prepass->pass.simd], &search);

    const r3d_view *view = &map->view;
    *out = (r3d_occlusion_map){search.words,
                               map->width,
                               map->height,
                               {(float)map->whole_width / 2 - (float)map->left - 0.5f,
                                (float)map->whole_height / 2 - (float)map->top - 0.5f},
                               (view->perspective ? 1 : plan->view.depth_scale) / view->pixel_size,
                               plan->view.depth_scale / view->depth_scale,
                               view->depth_offset / view->depth_scale};
    return true;
}
