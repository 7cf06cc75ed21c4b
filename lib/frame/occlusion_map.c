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

bool r3d_draw_occlusion_map(r3d_stage *stage, r3d_occlusion_map *out) {
    static r3d_obscurance_kernel *const finders[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_find_obscurance);
    static r3d_obscurance_kernel *const blurs[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_blur_obscurance);
    const r3d_plan *plan = stage->plan;
    const r3d_target target = plan->target;
    uint32_t step = 1;
    while (target.width / step * (target.height / step) > MOST_PIXELS)
        step++;
    const uint32_t height = target.height / step > 2 ? target.height / step : 2;
    const double shrink = (double)height / target.height;
    const uint32_t width =
        (uint32_t)fmin(ceil(target.width * shrink / MAX_LANES) * MAX_LANES, R3D_MAX_TARGET_SIZE);
    const double pixel = plan->pixel_size / shrink * (plan->lens.perspective ? plan->lens.unit : 1);
    const double radius =
        fmax(fmin(RADIUS_IN_SCENE * stage->diagonal / pixel, RADIUS_IN_PICTURE * height), 4);
    const uint32_t gap = ((uint32_t)radius / MAX_LANES + 1) * MAX_LANES, pitch = width + gap;

    r3d_pass_restart(&stage->pass);
    const size_t floats = (size_t)(height + 1) * pitch + gap;
    float *const rows = r3d_arena_alloc(stage->pass.arena, 2 * floats, sizeof *rows);
    r3d_obscurance search = {
        .map = {.width = width, .height = height, .pitch = pitch, .least_opacity = LEAST_OPACITY},
        .strength = plan->scene->occlusion,
        .words = r3d_arena_alloc(stage->lasting, (size_t)width * height, sizeof(uint32_t))};
    if (!rows || !search.words)
        return false;
    search.map.depths = rows + gap + pitch;
    search.broad = search.map.depths + floats;
    for (float *plane = rows; plane < rows + 2 * floats; plane += floats) {
        memset(plane, 0, pitch * sizeof *plane);
        for (size_t y = 1; y <= height + 1; y++)
            memset(plane + y * pitch, 0, gap * sizeof *plane);
    }
    if (!r3d_depth_pass(&stage->pass, stage->rasterizer, plan->scene, &plan->scene->camera,
                        &search.map))
        return false;
    const double near = fmin(4.5, radius / 2), middle = sqrt(near * radius);
    spread_taps(&search.rings[0], 0.8, near, 1);
    spread_taps(&search.rings[1], near / 2, middle, R3D_ROW_PATTERNS);
    spread_taps(&search.rings[2], middle / 2, radius, R3D_ROW_PATTERNS);
    r3d_run_rows(stage, height, finders[stage->pass.simd], &search);
    r3d_run_rows(stage, height, blurs[stage->pass.simd], &search);

    const r3d_view *view = &search.map.view;
    const float unit = view->perspective ? 1 : plan->view.depth_scale;
    *out = (r3d_occlusion_map){search.words,
                               width,
                               height,
                               unit / view->pixel_size,
                               plan->view.depth_scale / view->depth_scale,
                               view->depth_offset / view->depth_scale};
    return true;
}
