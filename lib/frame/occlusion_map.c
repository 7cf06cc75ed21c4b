#include "frame/occlusion_map.h"

#include "frame/horizons.h"

/* A larger picture gets a map of a half, a third and so on of its size. */
#define MOST_PIXELS 800000
/* How far occlusion reaches: a share of the scene's diagonal, up to one of the picture's height. */
#define RADIUS_IN_SCENE 0.16
#define RADIUS_IN_PICTURE 0.25
#define LEAST_OPACITY 0.75f

/* Along each way the steps grow by one ratio, from a pixel to near the radius. Each way starts a
 * different part of a step out, so that all distances are met. */
static void spread_taps(r3d_horizon_search *search) {
    _Static_assert(R3D_HORIZON_WAYS == 16 && R3D_HORIZON_STEPS == 8, "the roots assume these");
    const double ratio = sqrt(sqrt(sqrt(0.8 * (double)search->radius)));
    const double nudge = sqrt(sqrt(sqrt(sqrt(ratio))));
    /* Seven sixteenths of a turn, so that neighbouring ways have unlike distances. */
    const double cosine = -0.92387953251128674, sine = 0.38268343236508978;
    double x = 1, y = 0;
    for (uint32_t way = 0; way < R3D_HORIZON_WAYS; way++) {
        double length = 1;
        for (uint32_t step = 0; step < R3D_HORIZON_STEPS; step++) {
            search->taps[way][step] = (r3d_horizon_tap){(int32_t)floor(x * length + 0.5),
                                                        (int32_t)floor(y * length + 0.5)};
            length *= ratio;
        }
        const double turned = (x * cosine - y * sine) * nudge;
        y = (x * sine + y * cosine) * nudge;
        x = turned;
    }
}

bool r3d_draw_occlusion_map(r3d_stage *stage, r3d_occlusion_map *out) {
    static r3d_horizons_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_find_horizons);
    const r3d_plan *plan = stage->plan;
    const r3d_target target = plan->target;
    uint32_t step = target.scale ? target.scale : 1;
    while (target.width / step * (target.height / step) > MOST_PIXELS)
        step++;
    const uint32_t height = target.height / step > 2 ? target.height / step : 2;
    const double shrink = (double)height / target.height;
    const uint32_t width =
        (uint32_t)fmin(ceil(target.width * shrink / MAX_LANES) * MAX_LANES, R3D_MAX_TARGET_SIZE);
    const double pixel = plan->pixel_size / shrink * (plan->lens.perspective ? plan->lens.unit : 1);
    const double radius =
        fmax(fmin(RADIUS_IN_SCENE * stage->diagonal / pixel, RADIUS_IN_PICTURE * height), 3);
    const uint32_t gap = ((uint32_t)radius / MAX_LANES + 1) * MAX_LANES, pitch = width + gap;

    r3d_pass_restart(&stage->pass);
    float *const rows =
        r3d_arena_alloc(stage->pass.arena, (size_t)(height + 1) * pitch + gap, sizeof *rows);
    r3d_horizon_search search = {
        .map = {.width = width, .height = height, .pitch = pitch, .least_opacity = LEAST_OPACITY},
        .radius = (float)radius,
        .strength = plan->scene->occlusion,
        .words = r3d_arena_alloc(stage->lasting, (size_t)width * height, sizeof(uint32_t))};
    if (!rows || !search.words)
        return false;
    search.map.depths = rows + gap + pitch;
    memset(rows, 0, pitch * sizeof *rows);
    for (size_t y = 1; y <= height + 1; y++)
        memset(rows + y * pitch, 0, gap * sizeof *rows);
    if (!r3d_depth_pass(&stage->pass, stage->rasterizer, plan->scene, &plan->scene->camera,
                        &search.map))
        return false;
    spread_taps(&search);
    r3d_run_rows(stage, height, kernels[stage->pass.simd], &search);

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
