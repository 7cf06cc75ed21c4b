#include "frame/prepass.h"

#include "base/matrix.h"

uint32_t r3d_picture_side(const r3d_prepass *prepass) {
    const r3d_target *target = &prepass->plan->target;
    return (target->width < target->height ? target->width : target->height) /
           (target->scale ? target->scale : 1);
}

double r3d_box_reach(const r3d_oriented_box *box, r3d_vec3 direction) {
    double reach = 0;
    for (uint32_t k = 0; k < 3; k++)
        reach += fabs(r3d_vec3_dot(box->axes[k], direction)) * box->halves[k];
    return reach;
}

r3d_scissor r3d_box_in_picture(const r3d_plan *plan, const r3d_oriented_box *box) {
    const double size[2] = {plan->target.width, plan->target.height};
    double low[2] = {size[0], size[1]}, high[2] = {0, 0};
    for (uint32_t corner = 0; corner < 8; corner++) {
        r3d_vec3 at = box->middle;
        for (uint32_t k = 0; k < 3; k++)
            at = r3d_vec3_add_scaled(at, box->axes[k],
                                     corner >> k & 1 ? box->halves[k] : -box->halves[k]);
        at = r3d_matrix_point(&plan->lens.view, at);
        const double per_unit = 1 / (plan->pixel_size * (plan->lens.perspective ? -at.z : 1));
        const double seen[2] = {at.x * per_unit + size[0] / 2, size[1] / 2 - at.y * per_unit};
        for (uint32_t k = 0; k < 2; k++) {
            low[k] = per_unit > 0 ? fmin(low[k], fmax(seen[k], 0)) : 0;
            high[k] = per_unit > 0 ? fmax(high[k], fmin(seen[k], size[k])) : size[k];
        }
    }
    return (r3d_scissor){(uint32_t)low[0], (uint32_t)low[1], (uint32_t)ceil(high[0]),
                         (uint32_t)ceil(high[1])};
}

void r3d_set_map_row(const r3d_plan *plan, r3d_vec3 point, r3d_vec3 direction, double unit,
                     double row[4]) {
    const r3d_vec3 seen =
        r3d_vec3_scale(r3d_mat4_direction(plan->lens.view, direction), plan->depth_scale / unit);
    row[0] = seen.x;
    row[1] = seen.y;
    row[2] = seen.z;
    row[3] = r3d_vec3_dot(r3d_vec3_sub(plan->scene->camera.eye, point), direction) / unit;
}

enum { ROWS_PER_JOB = 8 };

typedef struct row_jobs {
    r3d_rows_job *job;
    void *context;
    uint32_t count;
} row_jobs;

static void run_some_rows(void *context, uint32_t index, uint32_t worker) {
    const row_jobs *self = context;
    const uint32_t first = index * ROWS_PER_JOB, end = first + ROWS_PER_JOB;
    (void)worker;
    self->job(self->context, first, end < self->count ? end : self->count);
}

void r3d_run_rows(const r3d_prepass *prepass, uint32_t count, r3d_rows_job *job, void *context) {
    r3d_jobs_run(prepass->pass.jobs, (count + ROWS_PER_JOB - 1) / ROWS_PER_JOB, run_some_rows,
                 &(row_jobs){job, context, count});
}

typedef struct pyramid_work {
    r3d_depth_map map;
    r3d_depth_filter filter;
    const r3d_pyramid *pyramid;
    uint32_t level;
    r3d_simd simd;
} pyramid_work;

static void fill_level(void *context, uint32_t first, uint32_t end) {
    static r3d_filter_kernel *const filters[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_filter_depths);
    static r3d_halving_kernel *const halvers[R3D_SIMD_COUNT] =
        R3D_NARROW_KERNEL_TABLE(r3d_halve_level);
    const pyramid_work *work = context;
    if (work->level)
        halvers[work->simd](work->pyramid, work->level, first, end);
    else
        filters[work->simd](&work->map, &work->filter, work->pyramid, first, end);
}

bool r3d_draw_pyramid(r3d_prepass *prepass, const r3d_scene *scene, const r3d_oriented_box *window,
                      float least_opacity, const float *fades, r3d_pyramid *pyramid) {
    r3d_pass_restart(&prepass->pass);
    pyramid_work work = {.map = {.width = 2 * pyramid->width,
                                 .height = 2 * pyramid->height,
                                 .least_opacity = least_opacity},
                         .pyramid = pyramid,
                         .simd = prepass->pass.simd};
    work.map.depths = r3d_arena_alloc(prepass->pass.arena, (size_t)work.map.width * work.map.height,
                                      sizeof(float));
    pyramid->quads =
        r3d_arena_alloc(prepass->lasting, r3d_pyramid_texels(pyramid), 4 * sizeof(float));
    const double away =
        2 * prepass->diagonal +
        fabs(r3d_vec3_dot(r3d_vec3_sub(window->middle, prepass->box.middle), window->axes[2]));
    const r3d_camera camera = {
        .eye = r3d_vec3_add(window->middle, r3d_vec3_scale(window->axes[2], away)),
        .target = window->middle,
        .up = window->axes[1],
        .projection = R3D_ORTHOGRAPHIC,
        .height = 2 * window->halves[1],
        .near_plane = prepass->diagonal};
    if (!work.map.depths || !pyramid->quads ||
        !r3d_depth_pass(&prepass->pass, prepass->rasterizer, scene, &camera, &work.map))
        return false;
    const r3d_view *view = &work.map.view;
    work.filter =
        (r3d_depth_filter){(float)((double)-view->depth_scale / window->halves[2]),
                           (float)(((double)view->depth_offset - away) / window->halves[2]), fades};
    for (; work.level < pyramid->level_count; work.level++)
        r3d_run_rows(prepass, pyramid->height >> work.level, fill_level, &work);
    return true;
}
