/* Picking. Space is sheared so that the pixel's ray is an axis. A triangle is then hit when it
 * holds the origin in two dimensions, and neighbours compute their shared edge alike, so no ray
 * slips between them. */
#include "base/matrix.h"
#include "r3d/camera.h"
#include "scene/check.h"
#include "scene/layer.h"
#include "scene/lens.h"
#include "scene/margins.h"
#include "scene/overrides.h"
#include "scene/pick_hole.h"
#include "scene/point_size.h"
#include "scene/section.h"

/* The nearest face on the ray. Depths here are distances. */
typedef struct nearest_face {
    r3d_vec3 plane; /* the steps of its distance in x and y, and the distance at the ray */
    double slope, tolerance, fineness; /* as r3d_line_leeway has them */
    r3d_layer layer;
} nearest_face;

typedef struct picker {
    const r3d_scene *scene; /* in the style of the object at hand */
    r3d_lens lens;
    r3d_ray ray;
    r3d_mat4 shear; /* from the camera's frame to the ray's */
    nearest_face face;
    double stroke_distance; /* of the nearest line or point that it does not hide */
    r3d_hit hit;
    bool is_out_of_memory;
} picker;

/* One instance in one object. */
typedef struct pick_target {
    uint32_t object, part, own_material;
    const r3d_group *group;
    bool is_cap;
    const r3d_material *material;
    r3d_mat4 to_camera, to_ray;
    r3d_alpha alpha;
    double front; /* the sign of a front face's area */
    double reach; /* pixels that a line or point spreads to each side */
} pick_target;

static double spread(const double *row, r3d_vec3 extent) {
    return fabs(row[0]) * extent.x + fabs(row[4]) * extent.y + fabs(row[8]) * extent.z;
}

static bool may_hit(const picker *p, const pick_target *t, r3d_vec3 center, r3d_vec3 extent) {
    const r3d_vec3 at = r3d_matrix_point(&t->to_ray, center);
    const double farthest = at.z + spread(t->to_ray.m + 2, extent);
    /* Twice the reach holds a line's square cap; the rest is for rounding. */
    const double slack = (2 * t->reach + 0.01) * r3d_ray_pixel_size(&p->ray, farthest);
    return fabs(at.x) <= spread(t->to_ray.m, extent) + slack &&
           fabs(at.y) <= spread(t->to_ray.m + 1, extent) + slack;
}

static bool is_in_range(const picker *p, double distance) {
    return distance >= p->lens.near_plane && distance <= p->lens.far_plane;
}

static bool meets_triangle(const picker *p, const pick_target *t, const r3d_vec3 corners[3],
                           nearest_face *face) {
    double w[3];
    const double area = r3d_ray_weights(corners, w);
    const bool back = area * t->front < 0;
    if (area == 0 || (back && r3d_hides_backs(p->scene, t->material)) || w[0] < 0 || w[1] < 0 ||
        w[2] < 0)
        return false;
    const r3d_vec3 edges[3] = {r3d_vec3_sub(corners[1], corners[0]),
                               r3d_vec3_sub(corners[2], corners[1]),
                               r3d_vec3_sub(corners[0], corners[2])};
    const r3d_vec3 normal = r3d_vec3_cross(edges[0], edges[1]);
    const double distance = w[0] * corners[0].z + w[1] * corners[1].z + w[2] * corners[2].z;
    const double pixel = r3d_ray_pixel_size(&p->ray, distance);
    double longest = 0, range = 0;
    for (uint32_t i = 0; i < 3; i++) {
        longest = fmax(longest, fabs(edges[i].x) + fabs(edges[i].y));
        range = fmax(range, fabs(edges[i].z));
    }
    *face = (nearest_face){.plane = {-normal.x / area, -normal.y / area, distance},
                           .slope = (fabs(normal.x) + fabs(normal.y)) / fabs(area) * pixel,
                           .fineness = r3d_triangle_fineness(
                               (float)(fabs(area) / 2 / pixel / pixel), (float)(longest / pixel)),
                           .layer = r3d_face_layer(t->alpha, back)};
    /* In pixels, so that any scale of model fits in floats. */
    const double size = fmax(fabs(distance), p->lens.unit * !p->ray.perspective);
    face->tolerance = pixel * depth_tolerance((float)(face->slope / pixel), (float)(size / pixel),
                                              (float)(range / pixel));
    return is_in_range(p, distance);
}

/* The depth test, for faces that come in the order of their objects but not of their layers. */
static bool shows_over(const nearest_face *face, const nearest_face *old) {
    return face->layer >= old->layer ? face->plane.z <= old->plane.z + face->tolerance
                                     : face->plane.z < old->plane.z - old->tolerance;
}

static bool stroke_shows(const picker *p, const pick_target *t, r3d_vec3 center) {
    const nearest_face *face = &p->face;
    const double pixel = r3d_ray_pixel_size(&p->ray, center.z);
    const double tolerance = fabs(center.z) * (double)R3D_TOLERANCE_PER_DEPTH;
    const float leeway =
        r3d_line_leeway((float)(face->slope / pixel), 1, (float)t->reach, (float)face->fineness);
    const double wall = face->plane.z + face->plane.x * center.x + face->plane.y * center.y;
    return is_in_range(p, center.z) && center.z <= p->stroke_distance + tolerance &&
           center.z <= wall + (double)leeway * pixel + face->tolerance + tolerance;
}

static r3d_vec3 between(r3d_vec3 a, r3d_vec3 b, double t) {
    return r3d_vec3_add_scaled(a, r3d_vec3_sub(b, a), t);
}

/* A point is a line whose ends are the same. */
static bool meets_line(const picker *p, const pick_target *t, r3d_vec3 a, r3d_vec3 b,
                       r3d_vec3 *at) {
    const double limit = p->lens.near_plane;
    if (a.z < limit && b.z < limit)
        return false;
    if (a.z < limit)
        a = between(a, b, (limit - a.z) / (b.z - a.z));
    else if (b.z < limit)
        b = between(a, b, (limit - a.z) / (b.z - a.z));

    const double size_a = r3d_ray_pixel_size(&p->ray, a.z);
    const double size_b = r3d_ray_pixel_size(&p->ray, b.z);
    const r3d_vec3 start = {a.x / size_a, a.y / size_a, 0};
    const r3d_vec3 run = {b.x / size_b - start.x, b.y / size_b - start.y, 0};
    const double length = r3d_vec3_length(run);
    const r3d_vec3 ahead = length > 0 ? r3d_vec3_scale(run, 1 / length) : (r3d_vec3){.x = 1};
    const double along = -r3d_vec3_dot(start, ahead), aside = r3d_vec3_cross(start, ahead).z;
    if (fabs(aside) > t->reach || along < -t->reach || along > length + t->reach)
        return false;
    const double share = length > 0 ? fmax(0, fmin(along / length, 1)) : 0; /* on screen */
    *at = between(a, b, share * size_a / (share * size_a + (1 - share) * size_b));
    return true;
}

static void pick_meshlet(picker *p, const pick_target *t, const r3d_meshlet *meshlet) {
    r3d_vec3 vertices[R3D_MESHLET_VERTICES];
    for (size_t i = 0; i < meshlet->vertex_count; i++)
        vertices[i] = r3d_matrix_point(&t->to_ray, r3d_meshlet_position(meshlet, i));

    const r3d_primitive kind = t->group->kind;
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t word = r3d_meshlet_primitives(meshlet)[i];
        r3d_face face = {.group = t->group, .meshlet = meshlet, .material = t->material};
        for (uint32_t k = 0; k < 3; k++) {
            face.indices[k] = word >> 8 * (k < (uint32_t)kind ? k : 0) & 255;
            face.corners[k] = vertices[face.indices[k]];
        }
        r3d_vec3 at, normal = {0, 0, 0};
        if (kind == R3D_TRIANGLES) {
            nearest_face met;
            if (!meets_triangle(p, t, face.corners, &met) || !shows_over(&met, &p->face) ||
                r3d_ray_finds_hole(&p->ray, &face))
                continue;
            p->face = met;
            at = (r3d_vec3){.z = met.plane.z};
            normal = (r3d_vec3){met.plane.x, met.plane.y, -1};
        } else if (meets_line(p, t, face.corners[0], face.corners[1], &at) &&
                   stroke_shows(p, t, at)) {
            p->stroke_distance = at.z;
        } else {
            continue;
        }
        p->hit = (r3d_hit){.found = true,
                           .object = t->object,
                           .part = t->part,
                           .material = t->own_material,
                           .kind = kind,
                           .triangle = t->is_cap ? R3D_NONE : r3d_meshlet_sources(meshlet)[i],
                           .position = at,
                           .normal = normal,
                           .is_cap = t->is_cap};
    }
}

static double reach_of(const picker *p, r3d_primitive kind) {
    return kind == R3D_TRIANGLES ? 0 : (double)r3d_stroke_width(p->scene, kind) / 2;
}

static void place(const picker *p, pick_target *t, const r3d_instance *instance) {
    r3d_lens_place(&t->to_camera, &p->lens, &p->scene->objects[t->object], instance);
    r3d_matrix_mul(&t->to_ray, &p->shear, &t->to_camera);
}

/* The material is looked up only if the ray comes near. */
static void pick_instance(picker *p, pick_target *t, const r3d_instance *instance,
                          const r3d_meshlet *meshlets) {
    const r3d_object *object = &p->scene->objects[t->object];
    if (object->part_matrices)
        place(p, t, instance);
    t->front = r3d_matrix_determinant(&t->to_camera) < 0 ? -1 : 1;
    t->part = instance->part;
    t->reach = reach_of(p, t->group->kind);
    t->material = NULL;
    for (uint32_t k = 0; k < t->group->meshlet_count; k++) {
        if (!may_hit(p, t, r3d_vec3_load(meshlets[k].center), r3d_vec3_load(meshlets[k].extent)))
            continue;
        if (!t->material) {
            t->material = r3d_object_material(object, instance);
            t->own_material = r3d_own_material(object, instance);
            t->alpha = r3d_material_alpha(t->group, t->material);
        }
        if (r3d_is_sized_by_density(&meshlets[k]) && p->scene->point_size == 0)
            t->reach = (double)r3d_size_cloud_points(&meshlets[k], &t->to_camera, &p->lens,
                                                     p->ray.pixel_size, 1)
                           .size /
                       2;
        if (t->material->transparency < 1)
            pick_meshlet(p, t, &meshlets[k]);
    }
}

static void pick_cut(picker *p, pick_target *t, r3d_cut cut, bool strokes) {
    r3d_arena arena = {.heap = &r3d_mesh_mutable(cut.object->mesh)->heap};
    r3d_cutter cutter = {p->scene, r3d_jobs_create(arena.heap, &(r3d_threads){.count = 1}, NULL),
                         &(r3d_cursor){.arena = &arena}, NULL};
    p->is_out_of_memory |= !cutter.jobs || !r3d_cut_node(&cutter, &cut);
    for (uint32_t i = 0; !p->is_out_of_memory && i < cut.run_count; i++) {
        const r3d_slice_run *run = &cut.runs[i];
        t->group = &run->group;
        t->is_cap = run->role == R3D_ROLE_CAP;
        if ((t->group->kind != R3D_TRIANGLES) == strokes && run->role != R3D_ROLE_RIM)
            pick_instance(p, t, run->instance, run->meshlets);
    }
    r3d_jobs_destroy(cutter.jobs);
    r3d_arena_finish(&arena);
}

static void pick_node(picker *p, uint32_t index, const r3d_node *node, bool strokes) {
    const r3d_object *object = &p->scene->objects[index];
    const r3d_mesh *mesh = object->mesh;
    const r3d_instance *instances = mesh->instances + node->first_instance;
    pick_target t;
    t.object = index;
    t.is_cap = false;
    place(p, &t, instances);
    t.reach = strokes ? fmax(reach_of(p, R3D_LINES), reach_of(p, R3D_POINTS)) : 0;
    /* The node's box is of the vertices before they were rounded to floats. */
    if (!object->part_matrices &&
        !may_hit(p, &t, node->center,
                 r3d_vec3_add_scaled(node->extent, (r3d_vec3){1, 1, 1}, r3d_node_rounding(node))))
        return;
    if (r3d_node_is_cut(p->scene, object, node)) {
        pick_cut(p, &t, (r3d_cut){.object = object, .node = node}, strokes);
        return;
    }
    for (uint32_t i = 0; i < node->instance_count; i++) {
        t.group = &mesh->groups[instances[i].group];
        if ((t.group->kind != R3D_TRIANGLES) == strokes && r3d_object_shows(object, &instances[i]))
            pick_instance(p, &t, &instances[i], mesh->meshlets + t.group->first_meshlet);
    }
}

/* The passes over the objects, in order: faces, then strokes; on top, then the rest. */
enum { STROKES_PASS = 1, FIRST_PLAIN_PASS = 2, PASS_COUNT = 4 };

/* Returns a bit for each pass that has an object. */
static uint32_t pick_objects(picker *p, const r3d_scene *scene, uint32_t pass) {
    r3d_scene styled;
    uint32_t passes = 0;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const r3d_mesh *mesh = scene->objects[i].mesh;
        const r3d_style *style = r3d_style_of(&scene->objects[i]);
        const uint32_t kinds =
            (mesh->info.triangle_count ? 1u : 0) |
            (mesh->info.line_count || mesh->info.point_count ? 1u << STROKES_PASS : 0);
        const uint32_t own = style->on_top ? kinds : kinds << FIRST_PLAIN_PASS;
        passes |= own;
        if (style->unpickable || !(own >> pass & 1))
            continue;
        if (scene->objects[i].style)
            styled = r3d_styled_scene(scene, style, 1);
        p->scene = scene->objects[i].style ? &styled : scene;
        for (uint32_t node = 0; node < mesh->node_count; node++)
            pick_node(p, i, &mesh->nodes[node], pass & STROKES_PASS);
    }
    p->scene = scene;
    return passes;
}

/* `right` and `up` are the pixel's place at distance 1, or at any distance if not in perspective.
 */
static r3d_mat4 shear_of(bool perspective, double right, double up) {
    r3d_mat4 shear = r3d_mat4_scaling((r3d_vec3){1, 1, -1});
    shear.m[perspective ? 8 : 12] = perspective ? right : -right;
    shear.m[perspective ? 9 : 13] = perspective ? up : -up;
    return shear;
}

r3d_status r3d_pick(const r3d_scene *scene, uint32_t width, uint32_t height, double x, double y,
                    r3d_hit *hit, r3d_error *error) {
    if (!hit)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the hit to fill in is NULL");
    *hit =
        (r3d_hit){.object = R3D_NONE, .part = R3D_NONE, .material = R3D_NONE, .triangle = R3D_NONE};
    const r3d_status status = r3d_check_scene(scene, error);
    if (status)
        return status;
    if (!width || !height)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the picture's size is %u by %u pixels",
                             (unsigned)width, (unsigned)height);
    if (isnan(x) || isnan(y))
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the position to pick is a NaN");
    if (x < 0 || y < 0 || x >= width || y >= height)
        return R3D_OK;

    picker p = {.scene = scene,
                .lens = r3d_lens_of(scene),
                .face.plane.z = (double)INFINITY,
                .stroke_distance = (double)INFINITY};
    p.ray = (r3d_ray){p.lens.perspective, 2 * p.lens.half_height / height};
    p.shear = shear_of(p.lens.perspective, (x - width / 2.0) * p.ray.pixel_size,
                       (height / 2.0 - y) * p.ray.pixel_size);
    for (uint32_t pass = 0, passes = 1;
         pass < PASS_COUNT && !(pass == FIRST_PLAIN_PASS && p.hit.found); pass++)
        if (passes >> pass & 1)
            passes = pick_objects(&p, scene, pass);
    if (p.is_out_of_memory)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the section's caps");

    const r3d_mat4 to_ray = r3d_mat4_mul(p.shear, p.lens.view);
    r3d_mat4 to_world;
    if (p.hit.found && r3d_mat4_invert(to_ray, &to_world)) {
        *hit = p.hit;
        hit->position = r3d_mat4_point(to_world, p.hit.position);
        hit->normal = r3d_vec3_normalize(r3d_matrix_pull_back(&to_ray, p.hit.normal));
    }
    return R3D_OK;
}
