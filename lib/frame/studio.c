#include "frame/studio.h"

#include "frame/ground.h"
#include "frame/occlusion_map.h"
#include "frame/shadow_maps.h"
#include "scene/extreme.h"

static void set_axes(r3d_oriented_box *box, const r3d_scene *scene) {
    box->axes[1] = r3d_up_of(scene);
    box->axes[2] = r3d_front_of(box->axes[1]);
    box->axes[0] = r3d_vec3_cross(box->axes[1], box->axes[2]);
}

/* Returns false if there is nothing of a size that maps can be drawn of. */
static bool measure(r3d_prepass *prepass) {
    r3d_oriented_box *box = &prepass->box;
    const r3d_vertex_set set = {.scene = prepass->plan->scene, .skips_specks = true};
    for (uint32_t k = 0; k < 3; k++) {
        r3d_vec3 ends[2];
        if (!r3d_extreme_vertices(&set, (r3d_vec3){0, 0, 0}, box->axes[k], ends))
            return false;
        const r3d_vec3 high = ends[0], low = ends[1];
        box->halves[k] = fmax(r3d_vec3_dot(r3d_vec3_sub(high, low), box->axes[k]) / 2, 0);
        const double middle = r3d_vec3_dot(low, box->axes[k]) + box->halves[k];
        box->middle = r3d_vec3_add(box->middle, r3d_vec3_scale(box->axes[k], middle));
    }
    prepass->diagonal =
        2 * r3d_vec3_length((r3d_vec3){box->halves[0], box->halves[1], box->halves[2]});
    return prepass->diagonal > fmax(r3d_vec3_length(box->middle) * 1e-12, 1e-30) &&
           prepass->diagonal < 1e30;
}

static bool draw_maps(r3d_prepass *prepass, r3d_plan *plan, r3d_studio *studio) {
    const r3d_scene *scene = plan->scene;
    studio->scene_size = (float)(prepass->diagonal / plan->depth_scale);
    for (uint32_t i = 0; scene->shadows > 0 && i < plan->view.light_count; i++) {
        if (plan->view.lights[i].is_point)
            continue;
        studio->shadows[i] = r3d_draw_shadow_maps(prepass, &plan->view.lights[i]);
        if (!studio->shadows[i])
            return false;
        studio->darkens = true;
    }
    if (scene->occlusion > 0 && !r3d_draw_occlusion_map(prepass, &studio->occlusion))
        return false;
    studio->darkens |= scene->occlusion > 0;
    r3d_ground ground = {0};
    if (scene->ground_shadow > 0 && !r3d_draw_ground(prepass, &ground))
        return false;
    if (!ground.opacities || plan->target.can & R3D_CAN_STUDIO) {
        studio->ground = ground;
        return true;
    }
    plan->orders_blends |= !(plan->target.can & R3D_CAN_SORT);
    plan->ground = r3d_ground_grid(prepass, &ground);
    return !prepass->lasting->failed;
}

bool r3d_set_up_studio(r3d_plan *plan, r3d_arena *lasting, r3d_pass pass,
                       r3d_rasterizer *rasterizer) {
    const r3d_scene *scene = plan->scene;
    const bool has_maps = plan->triangle_count &&
                          (scene->shadows > 0 || scene->occlusion > 0 || scene->ground_shadow > 0);
    if (!has_maps && !(scene->environment && (plan->triangle_count || plan->has_lit_points)))
        return true;
    r3d_studio *studio = r3d_arena_alloc(lasting, 1, sizeof *studio);
    if (!studio)
        return false;
    *studio = (r3d_studio){.environment = scene->environment,
                           .exposure = scene->exposure,
                           .shadow_strength = scene->shadows};
    plan->view.studio = studio;
    r3d_prepass prepass = {
        .plan = plan, .lasting = lasting, .pass = pass, .rasterizer = rasterizer};
    set_axes(&prepass.box, scene);
    for (uint32_t k = 0; k < 3; k++) {
        const r3d_vec3 seen = r3d_mat4_direction(plan->lens.view, prepass.box.axes[k]);
        memcpy(studio->to_panorama[k], (float[4]){(float)seen.x, (float)seen.y, (float)seen.z},
               sizeof studio->to_panorama[k]);
    }
    return !has_maps || !measure(&prepass) || draw_maps(&prepass, plan, studio);
}
