#include "scene/view.h"

#include "base/matrix.h"
#include "scene/check.h"
#include "scene/lens.h"
#include "scene/overrides.h"
#include "scene/slab.h"

/* Four ahead for three to the right, and two up for five along the ground. */
#define USUAL_AZIMUTH 36.86989764584402
#define USUAL_ELEVATION 21.80140948635181

/* Cosines between a flat scene's normal and the way to the eye: under the first its broad side is
 * foreshortened, and over the second it has no depth. */
#define LEAST_FACING 0.7
#define MOST_FACING 0.92

enum { AZIMUTH_STEP = 15, SAMPLED_TRIANGLES = 1 << 16 };

/* Exact at right angles, so that a view from a side shows nothing of the next. */
static double cosine_of(double degrees) {
    const double turned = fabs(fmod(degrees, 360));
    const double angle = turned > 180 ? 360 - turned : turned;
    const double acute = angle > 90 ? 180 - angle : angle;
    const double size = acute == 90 ? 0 : acute == 0 ? 1 : r3d_cosine(r3d_radians(acute));
    return angle > 90 ? -size : size;
}

static double sine_of(double degrees) { return cosine_of(fmod(degrees, 360) - 90); }

r3d_vec3 r3d_view_direction(r3d_vec3 up, r3d_view_angles view) {
    up = r3d_unit_or(up, (r3d_vec3){.y = 1});
    const double azimuth = isfinite(view.azimuth_degrees) ? view.azimuth_degrees : 0;
    const double elevation =
        isnan(view.elevation_degrees) ? 0 : fmax(-90, fmin(view.elevation_degrees, 90));
    const r3d_vec3 front = r3d_front_of(up);
    const r3d_vec3 level = r3d_vec3_add_scaled(r3d_vec3_scale(front, cosine_of(azimuth)),
                                               r3d_vec3_cross(up, front), sine_of(azimuth));
    return r3d_vec3_add_scaled(r3d_vec3_scale(level, cosine_of(elevation)), up, sine_of(elevation));
}

/* The area of the faces, as it is seen from either side of a slab. The first of each pair is for
 * the side that the normal points to. */
typedef struct slab_sides {
    r3d_vec3 normal;
    double fronts[2], drawn_backs[2];
} slab_sides;

static void add_meshlet(slab_sides *sides, const r3d_meshlet *meshlet, const r3d_mat4 *place,
                        bool hides_backs) {
    const double front = r3d_matrix_determinant(place) < 0 ? -1 : 1;
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t word = r3d_meshlet_primitives(meshlet)[i];
        r3d_vec3 p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[k] = r3d_matrix_point(place, r3d_meshlet_position(meshlet, word >> 8 * k & 255));
        const r3d_vec3 face = r3d_vec3_cross(r3d_vec3_sub(p[1], p[0]), r3d_vec3_sub(p[2], p[0]));
        const double area = front * r3d_vec3_dot(face, sides->normal);
        sides->fronts[area < 0] += fabs(area);
        sides->drawn_backs[area >= 0] += hides_backs ? 0 : fabs(area);
    }
}

/* A large scene is judged by one meshlet in so many. */
static slab_sides sides_of(const r3d_scene *scene, r3d_vec3 normal) {
    slab_sides sides = {.normal = normal};
    uint64_t triangles = 0, next = 0;
    for (uint32_t i = 0; i < scene->object_count; i++)
        triangles += scene->objects[i].mesh->info.triangle_count;
    const uint64_t step = triangles / SAMPLED_TRIANGLES + 1;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const r3d_object *object = &scene->objects[i];
        const r3d_mesh *mesh = object->mesh;
        for (uint32_t k = 0; k < mesh->instance_count; k++) {
            const r3d_instance *instance = &mesh->instances[k];
            const r3d_group *group = &mesh->groups[instance->group];
            if (group->kind != R3D_TRIANGLES || !r3d_object_shows(object, instance) ||
                r3d_style_of(object)->unfitted)
                continue;
            for (; next < group->meshlet_count; next += step) {
                r3d_mat4 place;
                r3d_instance_matrix(&place, object, instance);
                add_meshlet(&sides, &mesh->meshlets[group->first_meshlet + next], &place,
                            r3d_hides_backs(scene, r3d_object_material(object, instance)));
            }
            next -= group->meshlet_count;
        }
    }
    return sides;
}

static bool is_culled(const slab_sides *sides, bool side) {
    return 4 * (sides->fronts[side] + sides->drawn_backs[side]) <
           sides->fronts[!side] + sides->drawn_backs[!side];
}

/* How far a view is from the usual one, in degrees of elevation. Walking round a model costs less
 * than climbing over it, and lying under it most. A sheet's back shows its texture mirrored. */
static double cost_of(r3d_view_angles view, const slab_sides *sides, bool side) {
    return fabs(view.azimuth_degrees - USUAL_AZIMUTH) / 2 +
           fabs(view.elevation_degrees - USUAL_ELEVATION) + (view.elevation_degrees < 0 ? 200 : 0) +
           (4 * sides->fronts[side] < sides->fronts[!side] ? 20 : 0);
}

r3d_view_angles r3d_choose_view(const r3d_vertex_set *set, r3d_vec3 up) {
    static const double elevations[] = {USUAL_ELEVATION, 35, 48, 60, -USUAL_ELEVATION, -48};
    r3d_view_angles best = {USUAL_AZIMUTH, USUAL_ELEVATION};
    r3d_vec3 normal;
    if (!set || !r3d_find_slab(set, &normal))
        return best;
    const slab_sides sides = sides_of(set->scene, normal);
    const double usual = r3d_vec3_dot(normal, r3d_view_direction(up, best));
    if (fabs(usual) >= LEAST_FACING && !is_culled(&sides, usual < 0))
        return best;

    double least = INFINITY;
    for (size_t i = 0; i < sizeof elevations / sizeof *elevations; i++) {
        for (int turn = -180; turn < 180; turn += AZIMUTH_STEP) {
            const r3d_view_angles view = {USUAL_AZIMUTH + turn, elevations[i]};
            const double facing = r3d_vec3_dot(normal, r3d_view_direction(up, view));
            const double cost = cost_of(view, &sides, facing < 0);
            if (fabs(facing) >= LEAST_FACING && fabs(facing) <= MOST_FACING && cost < least &&
                !is_culled(&sides, facing < 0)) {
                least = cost;
                best = view;
            }
        }
    }
    return best;
}
