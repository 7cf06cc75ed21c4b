#include "frame/prepare.h"

#include "scene/check.h"

static void add_light(r3d_view *view, const r3d_lens *lens, const r3d_light *light) {
    if (light->kind == R3D_LIGHT_AMBIENT) {
        view->ambient.r += light->color.r;
        view->ambient.g += light->color.g;
        view->ambient.b += light->color.b;
        return;
    }
    const bool is_point = light->kind == R3D_LIGHT_POINT;
    r3d_vec3 v = is_point ? light->vector : r3d_vec3_normalize(light->vector);
    if (!light->follows_camera)
        v = is_point ? r3d_mat4_point(lens->view, v) : r3d_mat4_direction(lens->view, v);
    view->lights[view->light_count++] =
        (r3d_view_light){{(float)v.x, (float)v.y, (float)v.z}, is_point, light->color};
}

static void set_view(r3d_plan *plan) {
    const r3d_lens *lens = &plan->lens;
    plan->pixel_size = 2 * lens->half_height / plan->target.height;
    plan->depth_scale = lens->unit;
    if (!lens->perspective) {
        /* Depths run from 1 to at most 2, where floats are evenly spaced. */
        const double margin = 2 * R3D_MAX_LINE_WIDTH;
        const r3d_distances seen =
            r3d_lens_span(lens, plan->scene, (plan->target.width + margin) * plan->pixel_size / 2,
                          (plan->target.height + margin) * plan->pixel_size / 2);
        plan->depth_scale = fmax(seen.farthest - seen.nearest, 2 * lens->half_height);
        plan->depth_offset = seen.farthest + plan->depth_scale;
        /* Rounding may bring a vertex from far outside that span into view. */
        plan->lens.far_plane = fmin(lens->far_plane, seen.farthest + plan->depth_scale / 2);
    }
    plan->view = (r3d_view){.perspective = lens->perspective,
                            .depth_scale = (float)plan->depth_scale,
                            .depth_offset = (float)plan->depth_offset,
                            .pixel_size = (float)plan->pixel_size};
    const r3d_scene *scene = plan->scene;
    const r3d_light *lights = scene->light_count ? scene->lights : r3d_default_lights();
    const uint32_t count = scene->light_count ? scene->light_count : R3D_DEFAULT_LIGHT_COUNT;
    for (uint32_t i = 0; i < count; i++)
        add_light(&plan->view, lens, &lights[i]);
}

/* Groups that look alike share a surface, so that backends see few paints. */
enum { CACHE_SIZE = 61 };
typedef struct cached {
    const r3d_material *material;
    uint32_t variant;
    const r3d_surface *surface;
} cached;

static const r3d_surface *surface_for(const r3d_plan *plan, cached *cache, r3d_cursor *cursor,
                                      const r3d_object *object, const r3d_instance *instance) {
    const r3d_group *group = &object->mesh->groups[instance->group];
    const r3d_material *material = r3d_object_material(object, instance);
    const uint32_t variant = group->attributes << 2 | (uint32_t)group->kind;
    cached *entry = &cache[((uintptr_t)material + variant) % CACHE_SIZE];
    if (entry->material == material && entry->variant == variant)
        return entry->surface;
    r3d_surface *surface = r3d_cursor_alloc(cursor, sizeof *surface);
    if (!surface)
        return NULL;
    r3d_surface_init(surface, plan, group, material);
    if (group->kind == R3D_TRIANGLES && plan->scene->mode != R3D_MODE_SOLID) {
        r3d_paint *wire = r3d_cursor_alloc(cursor, sizeof *wire);
        if (!wire)
            return NULL;
        *wire = r3d_wire_paint(plan->scene, surface);
        surface->wire = wire;
    }
    if (surface->wire || group->kind != R3D_TRIANGLES)
        surface->reach = (surface->wire ? surface->wire : &surface->paint)->width * 0.7072f;
    *entry = (cached){material, variant, surface};
    return surface;
}

static void count_item(r3d_plan *plan, const r3d_item *item) {
    const r3d_group *group = item->group;
    const r3d_surface *surface = item->surface;
    const bool triangles = group->kind == R3D_TRIANGLES;
    const uint64_t face = surface->flat || surface->tile_size > 0 ? 100 : 25, stroke = 150;
    plan->most_bytes += group->primitive_count * (!triangles      ? stroke
                                                  : surface->wire ? face + 2 * stroke
                                                                  : face);
    plan->meshlet_count += group->meshlet_count;
    plan->triangle_count += triangles ? group->primitive_count : 0;
    plan->orders_blends |=
        surface->paint.alpha == R3D_ALPHA_BLEND && !(plan->target.can & R3D_CAN_SORT);
}

static void list_items(r3d_plan *plan, const r3d_pass *pass) {
    const r3d_scene *scene = plan->scene;
    size_t most = 0, count = 0;
    for (uint32_t i = 0; i < scene->object_count; i++)
        most += scene->objects[i].mesh->instance_count;
    r3d_item *items = r3d_arena_alloc(pass->arena, most, sizeof *items);
    cached cache[CACHE_SIZE] = {{0}};
    for (uint32_t i = 0; items && i < scene->object_count; i++) {
        const r3d_object *object = &scene->objects[i];
        const r3d_mesh *mesh = object->mesh;
        for (uint32_t next = 0; next < mesh->instance_count;) {
            const uint32_t node = mesh->instances[next].node;
            const size_t first = count;
            bool solid = mesh->nodes[node].closed;
            for (; next < mesh->instance_count && mesh->instances[next].node == node; next++) {
                const r3d_instance *instance = &mesh->instances[next];
                const r3d_group *group = &mesh->groups[instance->group];
                if (!r3d_object_shows(object, instance)) {
                    solid &= group->kind != R3D_TRIANGLES;
                    continue;
                }
                const r3d_surface *surface =
                    surface_for(plan, cache, pass->cursors, object, instance);
                if (!surface)
                    return;
                solid &= group->kind != R3D_TRIANGLES || surface->paint.alpha == R3D_ALPHA_OPAQUE;
                items[count] = (r3d_item){object, group, surface, node, plan->meshlet_count, false};
                count_item(plan, &items[count++]);
            }
            for (size_t k = first; k < count; k++)
                items[k].solid = solid;
        }
    }
    plan->items = items;
    plan->item_count = count;
}

r3d_plan r3d_prepare(const r3d_pass *pass, const r3d_scene *scene) {
    r3d_plan plan = {.scene = scene, .target = pass->target, .lens = r3d_lens_of(scene)};
    const uint32_t can = plan.target.can;
    plan.tests_depth = can & R3D_CAN_DEPTH && scene->order <= R3D_ORDER_DEPTH;
    plan.pulls_strokes =
        plan.tests_depth ? !r3d_can_hide_lines(can) : scene->order == R3D_ORDER_FAST;
    set_view(&plan);
    list_items(&plan, pass);
    return plan;
}
