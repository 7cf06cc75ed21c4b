#include "frame/prepare.h"

#include "base/hash.h"
#include "base/simd.h"
#include "scene/check.h"
#include "scene/lights.h"
#include "scene/overrides.h"

static void add_light(r3d_view *view, const r3d_lens *lens, const r3d_light *light,
                      float exposure) {
    const r3d_color color = r3d_color_scaled(light->color, exposure);
    if (light->kind == R3D_LIGHT_AMBIENT) {
        view->ambient = r3d_color_sum(view->ambient, color);
        return;
    }
    const bool is_point = light->kind == R3D_LIGHT_POINT;
    r3d_vec3 v = is_point ? light->vector : r3d_vec3_normalize(light->vector);
    if (!light->follows_camera)
        v = is_point ? r3d_mat4_point(lens->view, v) : r3d_mat4_direction(lens->view, v);
    view->lights[view->light_count++] =
        (r3d_view_light){{(float)v.x, (float)v.y, (float)v.z}, is_point, color};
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
    /* A see-through background is most often shown on a light page. */
    const vf3 behind = vf3_mix(vf3_color(scene->background), vf3_all(0.9f),
                               vf_clamp(scene->background_transparency, 0, 1));
    plan->view.behind_glass = (r3d_color){behind.x, behind.y, behind.z};
    const r3d_light *lights;
    const uint32_t count = r3d_lights_of(scene, &lights);
    for (uint32_t i = 0; i < count; i++)
        add_light(&plan->view, lens, &lights[i], scene->exposure);
}

typedef struct state_request {
    r3d_look look;
    r3d_draw_state *state;
} state_request;

typedef struct call_lister {
    r3d_plan *plan;
    const r3d_pass *pass;
    size_t next_cut;
    r3d_override_index overrides;
    state_request *requests;
    uint32_t request_count;
    r3d_table table; /* of the requests */
    size_t call_count;
} call_lister;

static uint32_t variant_of(const r3d_look *look) {
    return look->group->attributes << 3 | (uint32_t)look->is_highlighted << 2 |
           (uint32_t)look->group->kind;
}

/* Returns its index. The material is not read yet, since that waits for memory. */
static uint32_t request_for(call_lister *lister, const r3d_material *material,
                            const r3d_group *group, const r3d_style *style, bool is_highlighted) {
    const r3d_look look = {material, group, style, is_highlighted};
    const uint32_t variant = variant_of(&look);
    r3d_probe probe =
        r3d_table_probe(lister->table, r3d_hash_step(variant + 64 * (uint64_t)(uintptr_t)look.style,
                                                     (uintptr_t)look.material));
    while (r3d_probe_next(&probe)) {
        const r3d_look *known = &lister->requests[probe.item].look;
        if (known->material == look.material && known->style == look.style &&
            variant_of(known) == variant)
            return probe.item;
    }
    const uint32_t index = r3d_probe_add(&probe, lister->request_count++);
    lister->requests[index] = (state_request){look, NULL};
    return index;
}

/* A rim is drawn with the state of the faces that it borders. */
static void list_call(call_lister *lister, const r3d_object *object, const r3d_instance *instance,
                      const r3d_group *group, const r3d_meshlet *meshlets, r3d_role role) {
    const bool has_colors = lister->plan->least_opacity == 0;
    const uint32_t request =
        request_for(lister, r3d_indexed_material(&lister->overrides, object, instance),
                    role == R3D_ROLE_RIM ? &object->mesh->groups[instance->group] : group,
                    r3d_style_of(object), has_colors && r3d_is_highlighted(object, instance));
    lister->plan->calls[lister->call_count++] = (r3d_draw_call){object,
                                                                group,
                                                                meshlets,
                                                                instance,
                                                                .request = request,
                                                                .node = instance->node,
                                                                .role = (uint8_t)role};
}

/* Returns NULL if the node is whole. Cuts come in the order that nodes do. */
static const r3d_cut *take_cut(call_lister *lister, const r3d_object *object,
                               const r3d_node *node) {
    const r3d_cuts *cuts = &lister->pass->cuts;
    while (lister->next_cut < cuts->count && cuts->items[lister->next_cut].object < object)
        lister->next_cut++;
    const r3d_cut *cut = lister->next_cut < cuts->count ? &cuts->items[lister->next_cut] : NULL;
    return cut && cut->object == object && cut->node == node ? &cuts->items[lister->next_cut++]
                                                             : NULL;
}

INLINE bool may_have_outlines(const r3d_plan *plan, const r3d_object *object) {
    return plan->least_opacity == 0 &&
           (object->highlighted_parts ||
            r3d_has_feature_edges(r3d_mode_of(plan->scene, r3d_style_of(object))));
}

/* Its calls are solid, so far, if it is closed and whole. */
static void list_node(call_lister *lister, const r3d_object *object, const r3d_node *node) {
    const r3d_mesh *mesh = object->mesh;
    const r3d_cut *cut = take_cut(lister, object, node);
    const size_t first = lister->call_count;
    for (uint32_t i = 0; cut && i < cut->run_count; i++)
        list_call(lister, object, cut->runs[i].instance, &cut->runs[i].group, cut->runs[i].meshlets,
                  cut->runs[i].role);
    const bool outlines = may_have_outlines(lister->plan, object) && (!cut || cut->run_count);
    bool whole = node->closed && !object->part_matrices;
    for (uint32_t i = 0; i < node->instance_count; i++) {
        const r3d_instance *instance = &mesh->instances[node->first_instance + i];
        const r3d_group *group = &mesh->groups[instance->group];
        if (!r3d_object_shows(object, instance)) {
            whole &= group->kind != R3D_TRIANGLES;
            continue;
        }
        const r3d_meshlet *meshlets = mesh->meshlets + group->first_meshlet;
        if (!cut)
            list_call(lister, object, instance, group, meshlets, R3D_ROLE_OWN);
        if (outlines && group->kind == R3D_TRIANGLES &&
            r3d_has_outline(lister->plan->scene, object, instance)) {
            list_call(lister, object, instance, group, meshlets, R3D_ROLE_OUTLINE);
            lister->plan->calls[lister->call_count - 1].is_cut = cut != NULL;
        }
    }
    for (size_t i = first; i < lister->call_count; i++)
        lister->plan->calls[i].solid = whole;
}

static void list_object(call_lister *lister, const r3d_object *object) {
    const r3d_style *style = r3d_style_of(object);
    const bool casts = !style->on_top && !(style->mode && r3d_shows_only_lines(*style->mode));
    if (lister->plan->least_opacity > 0 && !casts)
        return;
    const size_t first = lister->call_count;
    for (uint32_t i = 0; i < object->mesh->node_count; i++)
        list_node(lister, object, &object->mesh->nodes[i]);
    for (size_t i = may_have_outlines(lister->plan, object) ? first : SIZE_MAX;
         i < lister->call_count; i++) {
        if (lister->plan->calls[i].role == R3D_ROLE_OUTLINE) {
            lister->pass->arena->failed |= !r3d_mesh_topology(object->mesh, lister->pass->jobs);
            return;
        }
    }
}

enum { STATES_PER_JOB = 32, LOOK_AHEAD = 16 };

static void fill_states(void *context, uint32_t index, uint32_t worker) {
    const call_lister *lister = context;
    const r3d_plan *plan = lister->plan;
    state_request *const first = lister->requests + (size_t)index * STATES_PER_JOB;
    const size_t left = lister->request_count - (size_t)index * STATES_PER_JOB;
    const state_request *const end = first + (left < STATES_PER_JOB ? left : STATES_PER_JOB);
    size_t size = R3D_DRAW_STATE_SLACK;
    for (const state_request *r = first; r < end; r++) {
        r3d_prefetch_bytes(r->look.material, R3D_CLASSIC_SIZE);
        size += r3d_draw_state_size(plan->scene, r->look.material);
    }
    char *room = r3d_cursor_alloc(&lister->pass->cursors[worker], size);
    for (size_t i = 0; room && i < size; i += 64)
        r3d_prefetch_to_write(room + i);
    for (state_request *r = first; room && r < end;
         room += r3d_draw_state_size(plan->scene, r++->look.material)) {
        r->state = (void *)room;
        const bool is_styled = r->look.style != &r3d_plain_style && plan->least_opacity == 0;
        r3d_scene styled;
        if (is_styled)
            styled = r3d_styled_scene(plan->scene, r->look.style,
                                      plan->target.scale ? (float)plan->target.scale : 1);
        r3d_draw_state_init(r->state, is_styled ? &styled : plan->scene, plan->target.can,
                            plan->least_opacity, &r->look);
    }
}

static void add_call(r3d_plan *plan, const r3d_draw_call *listed) {
    r3d_draw_call *call = &plan->calls[plan->call_count++];
    if (call != listed)
        *call = *listed;
    call->first_meshlet = plan->meshlet_count;
    const r3d_group *group = call->group;
    const r3d_draw_state *state = call->state;
    plan->meshlet_count += group->meshlet_count;
    const bool sorts = plan->target.can & R3D_CAN_SORT;
    if (call->role >= R3D_ROLE_RIM) {
        plan->orders_blends |= state->wire.alpha == R3D_ALPHA_BLEND && !sorts;
        return;
    }
    const bool triangles = group->kind == R3D_TRIANGLES;
    const uint64_t face = state->colors_faces ? 35
                          : state->has_facets ? 100
                                              : 25,
                   edges = state->has_wire ? 30 : 0;
    const uint64_t stroke = 2 + 4 * (uint64_t)group->kind * r3d_count_bits(state->attributes);
    plan->most_bytes += group->primitive_count * (triangles ? face + edges : stroke);
    plan->triangle_count += triangles ? group->primitive_count : 0;
    plan->has_lit_points |= state->is_cloud && state->lights_vertices;
    plan->orders_blends |= !sorts && (state->paint.alpha == R3D_ALPHA_BLEND ||
                                      (state->has_wire && state->wire.alpha == R3D_ALPHA_BLEND));
    plan->has_drawings |= state->is_drawing;
    plan->has_faces[state->paint.on_top] |= state->has_faces;
    plan->has_other_faces |= state->has_faces && !state->is_drawing;
}

/* Adds the listed calls from `next` on that share its node, and returns the one after them. Those
 * that the plan has no use for are closed up over. */
static size_t add_node(r3d_plan *plan, size_t next, size_t end) {
    const r3d_object *object = plan->calls[next].object;
    const uint32_t node = plan->calls[next].node;
    const size_t first = plan->call_count;
    bool opaque = true;
    for (; next < end && plan->calls[next].object == object && plan->calls[next].node == node;
         next++) {
        if (next + LOOK_AHEAD < end)
            r3d_prefetch_bytes(&plan->calls[next + LOOK_AHEAD].state->paint, 2 * sizeof(r3d_paint));
        const bool triangles = plan->calls[next].group->kind == R3D_TRIANGLES;
        const r3d_alpha alpha = plan->calls[next].state->paint.alpha;
        opaque &= !triangles || alpha == R3D_ALPHA_OPAQUE;
        if (plan->least_opacity == 0 || (triangles && alpha != R3D_ALPHA_BLEND))
            add_call(plan, &plan->calls[next]);
    }
    for (size_t i = first; !opaque && i < plan->call_count; i++)
        plan->calls[i].solid = false;
    return next;
}

static void list_calls(r3d_plan *plan, const r3d_pass *pass) {
    const r3d_object *objects = plan->scene->objects;
    uint64_t total = pass->cuts.run_count;
    for (uint32_t i = 0; i < plan->scene->object_count; i++)
        total += (uint64_t)objects[i].mesh->instance_count << may_have_outlines(plan, &objects[i]);
    /* No arena has room for SIZE_MAX. */
    const size_t most = total < INT32_MAX ? (size_t)total : SIZE_MAX;
    call_lister lister = {.plan = plan,
                          .pass = pass,
                          .overrides.arena = pass->arena,
                          .requests = r3d_arena_alloc(pass->arena, most, sizeof(state_request))};
    plan->calls = r3d_arena_alloc(pass->arena, most, sizeof *plan->calls);
    if (!lister.requests || !plan->calls)
        return;
    const size_t slots = r3d_table_size(most);
    lister.table = r3d_table_make(r3d_arena_alloc(pass->arena, slots, sizeof(uint32_t)), slots);
    for (uint32_t i = 0; !pass->arena->failed && i < plan->scene->object_count; i++)
        list_object(&lister, &objects[i]);
    if (pass->arena->failed)
        return;
    r3d_jobs_run(pass->jobs, (lister.request_count + STATES_PER_JOB - 1) / STATES_PER_JOB,
                 fill_states, &lister);
    if (pass->arena->failed)
        return;
    for (size_t i = 0; i < lister.call_count; i++) {
        const r3d_draw_state *state = lister.requests[plan->calls[i].request].state;
        plan->calls[i].state = state;
    }
    for (size_t next = 0; next < lister.call_count;)
        next = add_node(plan, next, lister.call_count);
}

r3d_plan r3d_prepare(const r3d_pass *pass, const r3d_scene *scene, float least_opacity) {
    r3d_plan plan = {.least_opacity = least_opacity,
                     .scene = scene,
                     .target = pass->target,
                     .lens = r3d_lens_of(scene)};
    const uint32_t can = plan.target.can;
    plan.tests_depth = can & R3D_CAN_DEPTH && scene->order <= R3D_ORDER_DEPTH;
    /* The margin keeps an angle of just so many degrees from being a crease by rounding. */
    const double degrees = scene->edge_degrees > 0 ? scene->edge_degrees : R3D_DEFAULT_EDGE_DEGREES;
    plan.crease_cosine =
        (int32_t)fmax(r3d_cosine(r3d_radians(degrees)) * R3D_FLAT_EDGE - 2, -R3D_FLAT_EDGE);
    /* Faces that cover no sample may still hide a dash. */
    plan.target.samples = scene->dashes_hidden_edges ? 0 : plan.target.samples;
    set_view(&plan);
    list_calls(&plan, pass);
    plan.pulls_strokes = plan.tests_depth
                             ? !r3d_can_hide_lines(can)
                             : scene->order == R3D_ORDER_FAST && !r3d_is_line_art(&plan);
    return plan;
}
