/* The scene is drawn from below. What touches the ground casts a dark, sharp shadow, and what is
 * higher a fainter and wider one. */
#include "frame/ground.h"

#include "base/matrix.h"
#include "frame/ground_bands.h"
#include "shade/ground.h"

/* A row of corners is whole vectors. */
enum { GRID_COLUMNS = 4 * MAX_LANES - 1, GRID_ROWS = 48 };
#define MARGIN 3.0 /* in texels of the top level */
#define LEAST_OPACITY 0.1f

/* The side of a texel of the top level. A flat thing casts a narrow shadow, however wide it is. */
static double blur_of(const r3d_prepass *prepass) {
    const double size = fmin(prepass->diagonal, 8 * prepass->box.halves[1]);
    return fmax(size / 15, prepass->diagonal / 27.5);
}

/* Returns false if the eye is not above the ground, or no pixel shows the window. */
static bool place_in_picture(const r3d_plan *plan, r3d_oriented_box window, r3d_ground *out) {
    const double size[2] = {plan->target.width, plan->target.height};
    const double texel = 2 * window.halves[0] / out->width;
    const bool perspective = plan->lens.perspective;
    /* From a position to texels along the ground, and to its height. */
    double rows[3][4];
    for (uint32_t k = 0; k < 3; k++)
        r3d_set_map_row(plan, window.middle, window.axes[k], k ? -texel : texel, rows[k]);
    rows[0][3] += out->width / 2.0 - 0.5;
    rows[1][3] += out->height / 2.0 - 0.5;
    /* The eye, or the way to it, and each line of sight as a function of the pixel position. */
    const uint32_t eye = perspective ? 3 : 2;
    const double pixel = plan->pixel_size / (perspective ? 1 : plan->depth_scale);
    double lines[3][3];
    for (uint32_t k = 0; k < 3; k++) {
        lines[k][0] = rows[k][0] * pixel;
        lines[k][1] = -rows[k][1] * pixel;
        lines[k][2] = (perspective ? -rows[k][2] : rows[k][3]) - lines[k][0] * size[0] / 2 -
                      lines[k][1] * size[1] / 2;
    }
    if (!(rows[2][eye] > 1e-3))
        return false;
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t k = 0; k < 2; k++)
            out->to_texel[k][i] = (float)(lines[k][i] - rows[k][eye] * lines[2][i] / rows[2][eye]);
        out->to_texel[2][i] = (float)(perspective ? -lines[2][i] / rows[2][eye] : i == 2);
    }

    window.halves[2] = 0;
    const r3d_scissor seen = r3d_box_in_picture(plan, &window);
    out->left = seen.left;
    out->top = seen.top;
    out->right = seen.right;
    out->bottom = seen.bottom;
    out->picture_size[0] = (float)size[0];
    out->picture_size[1] = (float)size[1];
    return out->left < out->right && out->top < out->bottom;
}

bool r3d_draw_ground(r3d_prepass *prepass, r3d_ground *out) {
    static r3d_ground_kernel *const kernels[R3D_SIMD_COUNT] =
        R3D_NARROW_KERNEL_TABLE(r3d_add_ground_bands);
    const r3d_oriented_box *box = &prepass->box;
    /* A small picture could not show the finest levels. */
    const uint32_t pixels = r3d_picture_side(prepass),
                   levels = 3u + (pixels > 100) + (pixels > 300);
    const uint32_t top = 1u << (levels - 1);
    const double blur = blur_of(prepass), texel = blur / top;
    r3d_ground ground = {.width =
                             ((uint32_t)(2 * box->halves[0] / blur + 2 * MARGIN) / 4 + 1) * 4 * top,
                         .height = ((uint32_t)(2 * box->halves[2] / blur + 2 * MARGIN) + 1) * top};
    /* z is 0 on the ground, and 1 where nothing casts a shadow any more. */
    const r3d_oriented_box window = {
        r3d_vec3_add_scaled(box->middle, box->axes[1], -box->halves[1]),
        {box->axes[0], box->axes[2], r3d_vec3_scale(box->axes[1], -1)},
        {ground.width * texel / 2, ground.height * texel / 2, 12.5 * blur}};
    if (!place_in_picture(prepass->plan, window, &ground))
        return true;
    static const float fades[4] = {50, 14, 5, 1};
    r3d_scene two_sided = *prepass->plan->scene;
    two_sided.cull = R3D_CULL_NONE;
    r3d_ground_bands bands = {
        {NULL, ground.width, ground.height, levels},
        r3d_arena_alloc(prepass->lasting, (size_t)ground.width * ground.height, sizeof(uint32_t))};
    if (!bands.opacities ||
        !r3d_draw_pyramid(prepass, &two_sided, &window, LEAST_OPACITY, fades, &bands.pyramid))
        return false;
    r3d_run_rows(prepass, ground.height, kernels[prepass->pass.simd], &bands);
    ground.opacities = bands.opacities;
    ground.strength = two_sided.ground_shadow;
    *out = ground;
    return true;
}

/* The corners of one row of cells. */
typedef struct grid_row {
    _Alignas(64) float xs[GRID_COLUMNS + 1], ys[GRID_COLUMNS + 1];
    float opacities[GRID_COLUMNS + 1];
} grid_row;

static void add_cells(r3d_writer *writer, const grid_row *upper, const grid_row *lower,
                      float depth) {
    for (uint32_t x = 0; x < GRID_COLUMNS; x++) {
        r3d_vertex corners[4];
        float darkest = 0;
        for (uint32_t k = 0; k < 4; k++) {
            const grid_row *row = k < 2 ? upper : lower;
            const uint32_t at = x + (k == 1 || k == 2);
            const float alpha = row->opacities[at];
            corners[k] = (r3d_vertex){{row->xs[at], row->ys[at], depth, [R3D_OPACITY] = alpha}};
            darkest = alpha > darkest ? alpha : darkest;
        }
        if (darkest > 1.5f / 255)
            r3d_writer_add(writer, corners, 4);
    }
}

r3d_batches r3d_ground_grid(r3d_prepass *prepass, const r3d_ground *ground) {
    static r3d_ground_shader *const shaders[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_shade_ground);
    static const r3d_paint black = {
        .name = "ground", .opacity = 1, .alpha = R3D_ALPHA_BLEND, .material = &r3d_empty_material};
    const r3d_plan *plan = prepass->plan;
    const double beyond =
        r3d_vec3_length(r3d_vec3_sub(prepass->box.middle, plan->scene->camera.eye)) +
        prepass->diagonal;
    const float depth = plan->lens.perspective ? (float)(plan->depth_scale / beyond) : 0.25f;
    r3d_list list = {0};
    r3d_cursor cursor = {.arena = prepass->lasting};
    r3d_writer writer;
    r3d_writer_start(&writer, &list, &cursor);
    r3d_writer_use(&writer, &black, R3D_TRIANGLES, R3D_HAS_POSITION | R3D_HAS_OPACITY);
    grid_row rows[2];
    for (uint32_t y = 0; y <= GRID_ROWS; y++) {
        grid_row *row = &rows[y % 2];
        const uint32_t top = ground->top + (ground->bottom - ground->top) * y / GRID_ROWS;
        for (uint32_t x = 0; x <= GRID_COLUMNS; x++) {
            const uint32_t left = ground->left + (ground->right - ground->left) * x / GRID_COLUMNS;
            row->xs[x] = (float)left;
            row->ys[x] = (float)top;
        }
        shaders[prepass->pass.simd](ground, row->xs, row->ys, GRID_COLUMNS + 1, row->opacities);
        if (y > 0)
            add_cells(&writer, &rows[1 - y % 2], row, depth);
    }
    r3d_writer_flush(&writer);
    return r3d_list_flatten(&list, prepass->lasting);
}
