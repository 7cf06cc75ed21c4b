/* The scene is drawn from below. What touches the ground casts a dark, sharp shadow, and what is
 * higher a fainter and wider one. */
#include "frame/ground.h"

#include "base/matrix.h"
#include "frame/ground_texels.h"

/* In texels of level 0. */
enum { LEVELS = 5, TOP = 1 << (LEVELS - 1), MARGIN = 3 * TOP };
#define LEAST_OPACITY 0.1f

/* A flat thing casts a narrow shadow, however wide it is. */
static double texel_of(const r3d_stage *stage) {
    const double size = fmin(stage->diagonal, 8 * stage->box.halves[1]);
    return fmax(size / 240, stage->diagonal / 440);
}

/* Returns false if the eye is not above the ground, or no pixel shows the window. */
static bool place_in_picture(const r3d_plan *plan, const r3d_turned_box *window, r3d_vec3 floor,
                             r3d_ground *out) {
    const double size[2] = {plan->target.width, plan->target.height};
    const double texel = 2 * window->halves[0] / out->width;
    const bool perspective = plan->lens.perspective;
    /* From a position to texels along the ground, and to its height. */
    double rows[3][4];
    for (uint32_t k = 0; k < 3; k++)
        r3d_set_map_row(plan, floor, window->axes[k], k ? -texel : texel, rows[k]);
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

    double low[2] = {size[0], size[1]}, high[2] = {0, 0};
    for (uint32_t corner = 0; corner < 4; corner++) {
        r3d_vec3 at = floor;
        for (uint32_t k = 0; k < 2; k++)
            at = r3d_vec3_add_scaled(at, window->axes[k],
                                     corner >> k & 1 ? window->halves[k] : -window->halves[k]);
        at = r3d_matrix_point(&plan->lens.view, at);
        const double per_unit = 1 / (plan->pixel_size * (perspective ? -at.z : 1));
        const double seen[2] = {at.x * per_unit + size[0] / 2, size[1] / 2 - at.y * per_unit};
        for (uint32_t k = 0; k < 2; k++) {
            low[k] = per_unit > 0 ? fmin(low[k], fmax(seen[k], 0)) : 0;
            high[k] = per_unit > 0 ? fmax(high[k], fmin(seen[k], size[k])) : size[k];
        }
    }
    out->left = (uint32_t)low[0];
    out->top = (uint32_t)low[1];
    out->right = (uint32_t)ceil(high[0]);
    out->bottom = (uint32_t)ceil(high[1]);
    out->picture_size[0] = (float)size[0];
    out->picture_size[1] = (float)size[1];
    return out->left < out->right && out->top < out->bottom;
}

bool r3d_draw_ground(r3d_stage *stage, r3d_ground *out) {
    static r3d_ground_kernel *const kernels[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_add_ground_bands);
    const r3d_turned_box *box = &stage->box;
    const double texel = texel_of(stage);
    r3d_ground ground = {
        .width =
            ((uint32_t)(2 * box->halves[0] / texel) + 2 * MARGIN) / (4 * TOP) * 4 * TOP + 4 * TOP,
        .height = ((uint32_t)(2 * box->halves[2] / texel) + 2 * MARGIN) / TOP * TOP + TOP};
    /* z is 0 on the ground, and 1 where nothing casts a shadow any more. */
    const r3d_turned_box window = {
        r3d_vec3_add_scaled(box->middle, box->axes[1], -box->halves[1]),
        {box->axes[0], box->axes[2], r3d_vec3_scale(box->axes[1], -1)},
        {ground.width * texel / 2, ground.height * texel / 2, 200 * texel}};
    if (!place_in_picture(stage->plan, &window, window.middle, &ground))
        return true;
    static const float fades[4] = {50, 14, 5, 1};
    r3d_scene two_sided = *stage->plan->scene;
    two_sided.cull = R3D_CULL_NONE;
    r3d_ground_bands bands = {
        {NULL, ground.width, ground.height, LEVELS},
        r3d_arena_alloc(stage->lasting, (size_t)ground.width * ground.height, sizeof(uint32_t))};
    if (!bands.opacities ||
        !r3d_draw_pyramid(stage, &two_sided, &window, LEAST_OPACITY, fades, &bands.pyramid))
        return false;
    r3d_run_rows(stage, ground.height, kernels[stage->pass.simd], &bands);
    ground.opacities = bands.opacities;
    ground.strength = two_sided.ground_shadow;
    *out = ground;
    return true;
}

/* For a texture, which is one block and is never destroyed. */
static void *from_arena(void *arena, void *block, size_t old_size, size_t size) {
    (void)block, (void)old_size;
    return r3d_arena_alloc(arena, 1, size);
}

typedef struct ground_rectangle {
    float rows[5][4]; /* x, y, depth, u and v */
    uint32_t primitives[2];
    r3d_batch batch;
    r3d_paint paint;
    r3d_material material;
} ground_rectangle;

const r3d_batch *r3d_ground_rectangle(r3d_stage *stage, const r3d_ground *ground) {
    static r3d_ground_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_picture_ground);
    enum { MOST_TEXELS = 512 };
    const uint32_t wide = (ground->right - ground->left) / 2,
                   high = (ground->bottom - ground->top) / 2;
    r3d_ground_picture picture = {
        ground, wide < MOST_TEXELS ? (wide / MAX_LANES + 1) * MAX_LANES : MOST_TEXELS,
        high < MOST_TEXELS ? high + 1 : MOST_TEXELS, NULL};
    picture.texels = r3d_arena_alloc(stage->lasting, (size_t)picture.width * picture.height,
                                     sizeof *picture.texels);
    ground_rectangle *own = r3d_arena_alloc(stage->lasting, 1, sizeof *own);
    if (!picture.texels || !own)
        return NULL;
    r3d_run_rows(stage, picture.height, kernels[stage->pass.simd], &picture);
    const r3d_texture *texture = r3d_texture_create(
        &(r3d_texture_desc){
            picture.width, picture.height, picture.texels, 0, {from_arena, stage->lasting}},
        NULL);
    if (!texture)
        return NULL;
    const float left = (float)ground->left, top = (float)ground->top, right = (float)ground->right,
                bottom = (float)ground->bottom, far = 1e-12f;
    *own = (ground_rectangle){
        {{left, right, right, left},
         {top, top, bottom, bottom},
         {far, far, far, far},
         {0, 1, 1, 0},
         {0, 0, 1, 1}},
        {0x020100, 0x030200},
        {.paint = &own->paint,
         .vertices = own->rows[0],
         .primitives = own->primitives,
         .attributes = R3D_HAS_POSITION | R3D_HAS_UV,
         .kind = R3D_TRIANGLES,
         .count = 2,
         .stride = 4},
        {.name = "ground",
         .opacity = 1,
         .alpha = R3D_ALPHA_BLEND,
         .image = r3d_texture_image(texture),
         .clamp = true,
         .material = &own->material},
        {.color_map = r3d_map_resolve((r3d_map){.texture = texture, .clamp = true}),
         .alpha_mode = R3D_ALPHA_MODE_BLEND}};
    r3d_map_clear_transform(&own->material.color_map);
    r3d_batch_fit(&own->batch);
    return &own->batch;
}
