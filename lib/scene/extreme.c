#include "scene/extreme.h"

#include "base/box.h"
#include "base/matrix.h"
#include "scene/check.h"

/* A point scores dot(along, p), plus `outward` times its distance from the axis. */
typedef struct extreme_search {
    const r3d_vertex_set *set;
    r3d_vec3 along;
    double outward;
    double best;
    r3d_vec3 point;
} extreme_search;

/* The same score in the coordinates of one node's meshlets. */
typedef struct node_score {
    const r3d_mesh *mesh;
    const r3d_node *node;
    r3d_mat4 place; /* to the set's coordinates */
    r3d_vec3 along;
    double offset;
    r3d_vec3 stretch; /* the lengths that `place` gives the three axes */
} node_score;

static r3d_vec3 off_axis(r3d_vec3 v, r3d_vec3 axis) {
    return r3d_vec3_sub(v, r3d_vec3_scale(axis, r3d_vec3_dot(v, axis)));
}

static node_score score_for(const extreme_search *s, const r3d_object *object,
                            const r3d_node *node) {
    const r3d_mat4 place = r3d_mat4_mul(r3d_mat4_translation(r3d_vec3_scale(s->set->origin, -1)),
                                        r3d_mat4_mul(object->world, node->matrix));
    const r3d_vec3 x = r3d_matrix_column(&place, 0), y = r3d_matrix_column(&place, 1),
                   z = r3d_matrix_column(&place, 2);
    return (node_score){
        .mesh = object->mesh,
        .node = node,
        .place = place,
        .along = {r3d_vec3_dot(s->along, x), r3d_vec3_dot(s->along, y), r3d_vec3_dot(s->along, z)},
        .offset = r3d_vec3_dot(s->along, r3d_matrix_column(&place, 3)),
        .stretch = {r3d_vec3_length(x), r3d_vec3_length(y), r3d_vec3_length(z)}};
}

static double score(const extreme_search *s, const node_score *g, r3d_vec3 p) {
    const double linear = r3d_vec3_dot(g->along, p) + g->offset;
    if (s->outward == 0)
        return linear;
    const r3d_vec3 spoke = off_axis(r3d_matrix_point(&g->place, p), s->set->axis);
    return linear + s->outward * r3d_vec3_length(spoke);
}

/* No point in the box scores more. */
static double upper_bound(const extreme_search *s, const node_score *g, r3d_vec3 center,
                          r3d_vec3 extent) {
    const r3d_vec3 slope = {fabs(g->along.x), fabs(g->along.y), fabs(g->along.z)};
    return score(s, g, center) + r3d_vec3_dot(slope, extent) +
           s->outward * r3d_vec3_dot(g->stretch, extent);
}

static bool is_speck(const node_score *g, r3d_vec3 p) {
    const r3d_box *body = &g->mesh->body;
    const r3d_vec3 center = r3d_vec3_scale(r3d_vec3_add(body->low, body->high), 0.5);
    const r3d_vec3 gap = r3d_vec3_sub(r3d_matrix_point(&g->node->matrix, p), center);
    return r3d_vec3_length(gap) > r3d_box_diagonal(body);
}

static void search_meshlet(extreme_search *s, const node_score *g, const r3d_meshlet *meshlet) {
    const bool skips_specks = s->set->skips_specks && g->mesh->has_specks;
    for (size_t i = 0; i < meshlet->vertex_count; i++) {
        const r3d_vec3 p = r3d_meshlet_position(meshlet, i);
        const double value = score(s, g, p);
        if (value > s->best && !(skips_specks && is_speck(g, p))) {
            s->best = value;
            s->point = r3d_matrix_point(&g->place, p);
        }
    }
}

/* Opens every `step`th meshlet whose box could beat the best so far. */
static void search_groups(extreme_search *s, const node_score *g, const r3d_object *object,
                          uint32_t step) {
    const r3d_mesh *mesh = object->mesh;
    const r3d_instance *instances = mesh->instances + g->node->first_instance;
    for (uint32_t i = 0; i < g->node->instance_count; i++) {
        const r3d_group *group = &mesh->groups[instances[i].group];
        if (!r3d_object_shows(object, &instances[i]))
            continue;
        for (uint32_t k = 0; k < group->meshlet_count; k += step) {
            const r3d_meshlet *meshlet = &mesh->meshlets[group->first_meshlet + k];
            if (upper_bound(s, g, r3d_vec3_load(meshlet->center), r3d_vec3_load(meshlet->extent)) >
                s->best)
                search_meshlet(s, g, meshlet);
        }
    }
}

static void search_object(extreme_search *s, const r3d_object *object) {
    for (uint32_t i = 0; i < object->mesh->node_count; i++) {
        const node_score g = score_for(s, object, &object->mesh->nodes[i]);
        if (!(upper_bound(s, &g, g.node->center, g.node->extent) > s->best))
            continue;
        /* Meshlets are in spatial order, so a plain scan would climb to the top, opening many on
         * the way. A sparse scan first sets the bar high. */
        search_groups(s, &g, object, 61);
        search_groups(s, &g, object, 1);
    }
}

bool r3d_extreme_vertex(const r3d_vertex_set *set, r3d_vec3 direction, r3d_vec3 *point) {
    const r3d_vec3 axis = set->axis;
    const bool swept = r3d_vec3_length(axis) > 0;
    const r3d_vec3 sideways = swept ? off_axis(direction, axis) : (r3d_vec3){0, 0, 0};
    extreme_search s = {.set = set,
                        .along = r3d_vec3_sub(direction, sideways),
                        .outward = r3d_vec3_length(sideways),
                        .best = -(double)INFINITY};
    for (uint32_t i = 0; i < set->scene->object_count; i++)
        search_object(&s, &set->scene->objects[i]);

    *point = s.point;
    if (s.outward > 0) {
        const r3d_vec3 spoke = off_axis(s.point, axis);
        const r3d_vec3 turned = r3d_vec3_scale(sideways, r3d_vec3_length(spoke) / s.outward);
        *point = r3d_vec3_add(r3d_vec3_sub(s.point, spoke), turned);
    }
    return isfinite(s.best);
}
