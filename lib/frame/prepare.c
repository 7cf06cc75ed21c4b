#include "frame/prepare.h"

#include "base/hash.h"
#include "scene/check.h"
#include "scene/overrides.h"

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

typedef struct call_lister {
    r3d_plan *plan;
    r3d_cursor *cursor;
    r3d_override_index overrides;
    r3d_table states; /* the first call that has each */
} call_lister;

static uint32_t variant_of(const r3d_group *group) {
    return group->attributes << 2 | (uint32_t)group->kind;
}

static bool look_alike(const r3d_draw_call *a, const r3d_draw_call *b) {
    return a->material == b->material && variant_of(a->group) == variant_of(b->group);
}

static bool is_drawn(const r3d_plan *plan, const r3d_draw_call *call) {
    return call->state && (!plan->depth_only || (call->group->kind == R3D_TRIANGLES &&
                                                 call->state->paint.alpha != R3D_ALPHA_BLEND));
}

/* For the call that is to be added next. Those that look alike share a state, so that backends see
 * few paints. */
static void set_state(call_lister *lister, r3d_draw_call *call) {
    const r3d_plan *plan = lister->plan;
    const uint64_t hash = r3d_hash_step(variant_of(call->group), (uintptr_t)call->material);
    r3d_probe probe = r3d_table_probe(lister->states, hash);
    while (r3d_probe_next(&probe)) {
        if (look_alike(&plan->calls[probe.item], call)) {
            call->state = plan->calls[probe.item].state;
            return;
        }
    }
    r3d_draw_state *state = r3d_cursor_alloc(lister->cursor, sizeof *state);
    if (state)
        r3d_draw_state_init(state, plan->scene, plan->target.can, plan->depth_only, call->group,
                            call->material);
    call->state = state;
    if (is_drawn(plan, call) && plan->call_count < R3D_NONE)
        r3d_probe_add(&probe, (uint32_t)plan->call_count);
}

/* Takes in the call that has been written past the last. */
static void add_call(r3d_plan *plan) {
    const r3d_draw_call *call = &plan->calls[plan->call_count++];
    const r3d_group *group = call->group;
    const r3d_draw_state *state = call->state;
    const bool triangles = group->kind == R3D_TRIANGLES;
    const uint64_t face = state->has_facets ? 100 : 25, edges = state->has_wire ? 30 : 0;
    const uint64_t stroke = 2 + 4 * (uint64_t)group->kind * r3d_count_bits(state->attributes);
    plan->most_bytes += group->primitive_count * (triangles ? face + edges : stroke);
    plan->meshlet_count += group->meshlet_count;
    plan->triangle_count += triangles ? group->primitive_count : 0;
    plan->orders_blends |=
        state->paint.alpha == R3D_ALPHA_BLEND && !(plan->target.can & R3D_CAN_SORT);
}

/* Lists the instances from `next` on that share its node, and returns the one after them. */
static uint32_t list_node(call_lister *lister, const r3d_object *object, uint32_t next) {
    r3d_plan *plan = lister->plan;
    const r3d_mesh *mesh = object->mesh;
    const uint32_t node = mesh->instances[next].node;
    const size_t first = plan->call_count;
    bool solid = mesh->nodes[node].closed;
    for (; next < mesh->instance_count && mesh->instances[next].node == node; next++) {
        const r3d_instance *instance = &mesh->instances[next];
        r3d_draw_call *call = &plan->calls[plan->call_count];
        *call = (r3d_draw_call){.object = object,
                                .group = &mesh->groups[instance->group],
                                .first_meshlet = plan->meshlet_count,
                                .node = node};
        if (r3d_object_shows(object, instance)) {
            call->material = r3d_indexed_material(&lister->overrides, object, instance);
            set_state(lister, call);
        }
        solid &= call->group->kind != R3D_TRIANGLES ||
                 (call->state && call->state->paint.alpha == R3D_ALPHA_OPAQUE);
        if (is_drawn(plan, call))
            add_call(plan);
    }
    for (size_t i = first; i < plan->call_count; i++)
        plan->calls[i].solid = solid;
    return next;
}

static void list_calls(r3d_plan *plan, const r3d_pass *pass) {
    const r3d_object *objects = plan->scene->objects;
    size_t most = 0;
    for (uint32_t i = 0; i < plan->scene->object_count; i++)
        most += objects[i].mesh->instance_count;
    plan->calls = r3d_arena_alloc(pass->arena, most, sizeof *plan->calls);
    if (!plan->calls)
        return;
    const size_t slots = r3d_table_size(most);
    call_lister lister = {
        .plan = plan,
        .cursor = pass->cursors,
        .overrides.arena = pass->arena,
        .states = r3d_table_make(r3d_arena_alloc(pass->arena, slots, sizeof(uint32_t)), slots)};
    for (uint32_t i = 0; lister.states.slots && i < plan->scene->object_count; i++)
        for (uint32_t next = 0; next < objects[i].mesh->instance_count;)
            next = list_node(&lister, &objects[i], next);
}

r3d_plan r3d_prepare(const r3d_pass *pass, const r3d_scene *scene, bool depth_only) {
    r3d_plan plan = {.depth_only = depth_only,
                     .scene = scene,
                     .target = pass->target,
                     .lens = r3d_lens_of(scene)};
    const uint32_t can = plan.target.can;
    plan.tests_depth = can & R3D_CAN_DEPTH && scene->order <= R3D_ORDER_DEPTH;
    plan.pulls_strokes =
        plan.tests_depth ? !r3d_can_hide_lines(can) : scene->order == R3D_ORDER_FAST;
    set_view(&plan);
    list_calls(&plan, pass);
    return plan;
}
