#include "scene/extreme.h"

#include "scene/check.h"

/* A point scores dot(along, p), plus `outward` times its distance from the axis. */
typedef struct search {
    const r3d_shape *shape;
    r3d_vec3 along;
    double outward;
    double best;
    r3d_vec3 point;
} search;

/* The same score in the coordinates of one object's meshlets. */
typedef struct gauge {
    r3d_mat4 place; /* to the shape's coordinates */
    r3d_vec3 along;
    double offset;
    r3d_vec3 stretch; /* the lengths that `place` gives the three axes */
    /* Vertices farther than `reach` from `center` do not count. 0 is no bound. */
    r3d_vec3 center;
    double reach;
} gauge;

static r3d_vec3 off_axis(r3d_vec3 v, r3d_vec3 axis) {
    return r3d_vec3_sub(v, r3d_vec3_scale(axis, r3d_vec3_dot(v, axis)));
}

static r3d_vec3 column(const r3d_mat4 *matrix, size_t index) {
    const double *m = matrix->m + 4 * index;
    return (r3d_vec3){m[0], m[1], m[2]};
}

static r3d_vec3 widened(const float v[3]) { return (r3d_vec3){v[0], v[1], v[2]}; }

static gauge gauge_of(const search *s, const r3d_object *object) {
    const r3d_mat4 to_world =
        r3d_mat4_mul(object->world, r3d_mat4_translation(object->mesh->origin));
    const r3d_mat4 place =
        r3d_mat4_mul(r3d_mat4_translation(r3d_vec3_scale(s->shape->origin, -1)), to_world);
    const r3d_vec3 x = column(&place, 0), y = column(&place, 1), z = column(&place, 2);
    const r3d_mesh *mesh = object->mesh;
    const r3d_vec3 size = r3d_vec3_sub(mesh->body.high, mesh->body.low);
    return (gauge){
        .center =
            r3d_vec3_add(r3d_vec3_sub(mesh->body.low, mesh->origin), r3d_vec3_scale(size, 0.5)),
        .reach = s->shape->skips_specks && mesh->has_specks ? r3d_vec3_length(size) : 0,
        .place = place,
        .along = {r3d_vec3_dot(s->along, x), r3d_vec3_dot(s->along, y), r3d_vec3_dot(s->along, z)},
        .offset = r3d_vec3_dot(s->along, column(&place, 3)),
        .stretch = {r3d_vec3_length(x), r3d_vec3_length(y), r3d_vec3_length(z)}};
}

static double score(const search *s, const gauge *g, r3d_vec3 p) {
    const double linear = r3d_vec3_dot(g->along, p) + g->offset;
    if (s->outward == 0)
        return linear;
    const r3d_vec3 spoke = off_axis(r3d_mat4_point(g->place, p), s->shape->axis);
    return linear + s->outward * r3d_vec3_length(spoke);
}

/* No point in the box scores more. */
static double ceiling(const search *s, const gauge *g, r3d_vec3 center, r3d_vec3 extent) {
    const r3d_vec3 slope = {fabs(g->along.x), fabs(g->along.y), fabs(g->along.z)};
    return score(s, g, center) + r3d_vec3_dot(slope, extent) +
           s->outward * r3d_vec3_dot(g->stretch, extent);
}

static void search_meshlet(search *s, const gauge *g, const r3d_meshlet *meshlet) {
    const size_t count = meshlet->vertex_count;
    const float *x = meshlet->data, *y = x + count, *z = y + count;
    for (size_t i = 0; i < count; i++) {
        const r3d_vec3 p = {x[i], y[i], z[i]};
        const double value = score(s, g, p);
        if (value > s->best &&
            (g->reach == 0 || r3d_vec3_length(r3d_vec3_sub(p, g->center)) <= g->reach)) {
            s->best = value;
            s->point = r3d_mat4_point(g->place, p);
        }
    }
}

/* Opens every `step`th meshlet whose box could beat the best so far. */
static void search_groups(search *s, const gauge *g, const r3d_object *object, uint32_t step) {
    const r3d_mesh *mesh = object->mesh;
    for (uint32_t i = 0; i < mesh->instance_count; i++) {
        const r3d_group *group = &mesh->groups[mesh->instances[i].group];
        if (!r3d_object_shows(object, &mesh->instances[i]))
            continue;
        for (uint32_t k = 0; k < group->meshlet_count; k += step) {
            const r3d_meshlet *meshlet = &mesh->meshlets[group->first_meshlet + k];
            if (ceiling(s, g, widened(meshlet->center), widened(meshlet->extent)) > s->best)
                search_meshlet(s, g, meshlet);
        }
    }
}

static void search_object(search *s, const r3d_object *object) {
    const gauge g = gauge_of(s, object);
    const r3d_box box = object->mesh->info.bounds;
    const r3d_vec3 half = r3d_vec3_scale(r3d_vec3_sub(box.high, box.low), 0.5);
    const r3d_vec3 center = r3d_vec3_sub(r3d_vec3_add(box.low, half), object->mesh->origin);
    if (!(ceiling(s, &g, center, half) > s->best))
        return;
    /* Meshlets are in spatial order, so a plain scan would climb to the top, opening many on the
     * way. A sparse scan first sets the bar high. */
    search_groups(s, &g, object, 61);
    search_groups(s, &g, object, 1);
}

bool r3d_shape_extreme(const r3d_shape *shape, r3d_vec3 direction, r3d_vec3 *point) {
    const r3d_vec3 axis = shape->axis;
    const bool swept = r3d_vec3_length(axis) > 0;
    const r3d_vec3 sideways = swept ? off_axis(direction, axis) : (r3d_vec3){0, 0, 0};
    search s = {.shape = shape,
                .along = r3d_vec3_sub(direction, sideways),
                .outward = r3d_vec3_length(sideways),
                .best = -(double)INFINITY};
    for (uint32_t i = 0; i < shape->scene->object_count; i++)
        search_object(&s, &shape->scene->objects[i]);

    *point = s.point;
    if (s.outward > 0) {
        const r3d_vec3 spoke = off_axis(s.point, axis);
        const r3d_vec3 turned = r3d_vec3_scale(sideways, r3d_vec3_length(spoke) / s.outward);
        *point = r3d_vec3_add(r3d_vec3_sub(s.point, spoke), turned);
    }
    return isfinite(s.best);
}
