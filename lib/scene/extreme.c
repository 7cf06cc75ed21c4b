#include "scene/extreme.h"

#include "base/box.h"
#include "base/inline.h"
#include "base/matrix.h"
#include "scene/check.h"

/* Things are mostly in spatial order, so a plain scan would climb to the top, opening many on the
 * way. A scan of one in so many first sets the bar high. */
enum { SPARSE = 61 };

/* A point scores dot(along, p), plus `outward` times its distance from the axis. */
typedef struct extreme_search {
    const r3d_vertex_set *set;
    r3d_vec3 along, sideways; /* the direction is their sum */
    double outward;           /* the second's length */
    double best;
    r3d_vec3 point;
} extreme_search;

/* The same score in the coordinates of one node's meshlets. */
typedef struct node_score {
    const r3d_mesh *mesh;
    const r3d_node *node;
    r3d_vec3 along;
    double offset;
    /* These take longer, and wait until they are needed. */
    r3d_mat4 place;   /* to the set's coordinates */
    r3d_vec3 stretch; /* the lengths that `place` gives the three axes */
} node_score;

static r3d_vec3 off_axis(r3d_vec3 v, r3d_vec3 axis) {
    return r3d_vec3_sub(v, r3d_vec3_scale(axis, r3d_vec3_dot(v, axis)));
}

NOINLINE void set_place(const extreme_search *s, node_score *g, const r3d_object *object,
                        const r3d_instance *instance) {
    r3d_instance_matrix(&g->place, object, instance);
    g->place.m[12] -= s->set->origin.x;
    g->place.m[13] -= s->set->origin.y;
    g->place.m[14] -= s->set->origin.z;
    g->stretch = (r3d_vec3){r3d_vec3_length(r3d_matrix_column(&g->place, 0)),
                            r3d_vec3_length(r3d_matrix_column(&g->place, 1)),
                            r3d_vec3_length(r3d_matrix_column(&g->place, 2))};
}

INLINE double score(const extreme_search *s, const node_score *g, r3d_vec3 p) {
    const double linear = r3d_vec3_dot(g->along, p) + g->offset;
    if (s->outward == 0)
        return linear;
    const r3d_vec3 spoke = off_axis(r3d_matrix_point(&g->place, p), s->set->axis);
    return linear + s->outward * r3d_vec3_length(spoke);
}

/* No point in the box scores more. */
INLINE double upper_bound(const extreme_search *s, const node_score *g, r3d_vec3 center,
                          r3d_vec3 extent) {
    const r3d_vec3 slope = {fabs(g->along.x), fabs(g->along.y), fabs(g->along.z)};
    const double sideways = s->outward == 0 ? 0 : s->outward * r3d_vec3_dot(g->stretch, extent);
    return score(s, g, center) + r3d_vec3_dot(slope, extent) + sideways;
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

/* Of every `step`th instance and meshlet, opens those whose box could beat the best so far. */
NOINLINE void search_groups(extreme_search *s, const node_score *g, const r3d_object *object,
                            const r3d_instance *instances, uint32_t count, uint32_t step) {
    const r3d_mesh *mesh = object->mesh;
    for (uint32_t i = 0; i < count; i += step) {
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

SELDOM void search_moved_parts(extreme_search *s, node_score *g, const r3d_object *object,
                               uint32_t step) {
    for (uint32_t i = 0; i < g->mesh->instance_count; i += step) {
        const r3d_instance *instance = &g->mesh->instances[i];
        g->node = &g->mesh->nodes[instance->node];
        set_place(s, g, object, instance);
        g->along = r3d_matrix_pull_back(&g->place, s->along);
        g->offset = r3d_vec3_dot(s->along, r3d_matrix_column(&g->place, 3));
        search_groups(s, g, object, instance, 1, step);
    }
}

INLINE void search_nodes(extreme_search *s, node_score *g, const r3d_object *object,
                         const r3d_mat4 *world, uint32_t step) {
    const r3d_vec3 along = r3d_matrix_pull_back(world, s->along);
    for (uint32_t i = 0; i < g->mesh->node_count; i += step) {
        g->node = &g->mesh->nodes[i];
        const r3d_instance *instances = g->mesh->instances + g->node->first_instance;
        const r3d_vec3 at = r3d_matrix_point(world, r3d_matrix_column(&g->node->matrix, 3));
        g->along = r3d_matrix_pull_back(&g->node->matrix, along);
        g->offset = r3d_vec3_dot(s->along, r3d_vec3_sub(at, s->set->origin));
        if (s->outward != 0)
            set_place(s, g, object, instances);
        if (!(upper_bound(s, g, g->node->center, g->node->extent) > s->best))
            continue;
        if (s->outward == 0)
            set_place(s, g, object, instances);
        search_groups(s, g, object, instances, g->node->instance_count, step);
    }
}

/* Both searches take an object while it is in the cache. */
static void search_scene(extreme_search pair[2], uint32_t step) {
    const r3d_scene *scene = pair->set->scene;
    node_score g = {0};
    for (size_t i = 0; i < scene->object_count; i += step) {
        const r3d_object *object = &scene->objects[i];
        if (object->style && object->style->unfitted)
            continue;
        const r3d_mat4 *world = r3d_matrix_or_identity(&object->world);
        g.mesh = object->mesh;
        for (extreme_search *s = pair; s < pair + 2; s++) {
            if (object->part_matrices)
                search_moved_parts(s, &g, object, step);
            else
                search_nodes(s, &g, object, world, step);
        }
    }
}

static extreme_search search_along(const r3d_vertex_set *set, r3d_vec3 direction) {
    const bool swept = r3d_vec3_length(set->axis) > 0;
    const r3d_vec3 sideways = swept ? off_axis(direction, set->axis) : (r3d_vec3){0, 0, 0};
    return (extreme_search){.set = set,
                            .along = r3d_vec3_sub(direction, sideways),
                            .sideways = sideways,
                            .outward = r3d_vec3_length(sideways),
                            .best = -(double)INFINITY};
}

/* Where the best vertex lies, or sweeps to. */
static r3d_vec3 point_found(const extreme_search *s) {
    if (!(s->outward > 0))
        return s->point;
    const r3d_vec3 spoke = off_axis(s->point, s->set->axis);
    const r3d_vec3 turned = r3d_vec3_scale(s->sideways, r3d_vec3_length(spoke) / s->outward);
    return r3d_vec3_add(r3d_vec3_sub(s->point, spoke), turned);
}

bool r3d_extreme_vertices(const r3d_vertex_set *set, r3d_vec3 lean, r3d_vec3 across,
                          r3d_vec3 ends[2]) {
    extreme_search pair[2];
    for (uint32_t i = 0; i < 2; i++)
        pair[i] = search_along(set, r3d_vec3_add_scaled(lean, across, i ? -1 : 1));
    search_scene(pair, SPARSE);
    search_scene(pair, 1);
    for (uint32_t i = 0; i < 2; i++)
        ends[i] = point_found(&pair[i]);
    return isfinite(pair[0].best) && isfinite(pair[1].best);
}
