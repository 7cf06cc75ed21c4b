#include "scene/lens.h"

#include "base/matrix.h"

/* Depths are reciprocals in floating point, so a close near plane costs no precision. */
#define NEAR_PER_UNIT 1e-4

/* An object that is this many pictures across is scenery, such as the ground. */
#define SCENERY 4

/* An object's box in the camera's frame: its middle, and from there to three of its sides. */
typedef struct placed_box {
    r3d_vec3 middle, halves[3];
} placed_box;

static placed_box box_of(const r3d_lens *lens, const r3d_object *object, r3d_box box) {
    r3d_mat4 place;
    r3d_matrix_mul(&place, &lens->view, &object->world);
    const r3d_vec3 half = r3d_vec3_scale(r3d_vec3_sub(box.high, box.low), 0.5);
    return (placed_box){r3d_matrix_point(&place, r3d_vec3_add(box.low, half)),
                        {r3d_vec3_scale(r3d_matrix_column(&place, 0), half.x),
                         r3d_vec3_scale(r3d_matrix_column(&place, 1), half.y),
                         r3d_vec3_scale(r3d_matrix_column(&place, 2), half.z)}};
}

static placed_box body_of(const r3d_lens *lens, const r3d_object *object) {
    return box_of(lens, object,
                  object->part_matrices ? r3d_posed_body(object) : object->mesh->body);
}

static r3d_distances distances_of(const placed_box *box) {
    const double reach = fabs(box->halves[0].z) + fabs(box->halves[1].z) + fabs(box->halves[2].z);
    return (r3d_distances){-box->middle.z - reach, -box->middle.z + reach};
}

/* A ground plane may span millions of units, of which the picture shows ten. So each pair of the
 * box's sides narrows the range to where the lines of sight are between them. */
static r3d_distances distances_in_view(const placed_box *box, double half_width,
                                       double half_height) {
    r3d_distances range = distances_of(box);
    for (uint32_t i = 0; i < 3; i++) {
        const r3d_vec3 normal = r3d_vec3_cross(box->halves[(i + 1) % 3], box->halves[(i + 2) % 3]);
        const double middle = -r3d_vec3_dot(normal, box->middle) / normal.z;
        const double reach = (fabs(r3d_vec3_dot(normal, box->halves[i])) +
                              fabs(normal.x) * half_width + fabs(normal.y) * half_height) /
                             fabs(normal.z);
        if (isfinite(middle + reach))
            range = (r3d_distances){fmax(range.nearest, middle - reach),
                                    fmin(range.farthest, middle + reach)};
    }
    return range;
}

r3d_distances r3d_lens_span(const r3d_lens *lens, const r3d_scene *scene, double half_width,
                            double half_height) {
    r3d_distances all = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const r3d_object *object = &scene->objects[i];
        placed_box box = body_of(lens, object);
        r3d_distances range = distances_of(&box);
        if (range.nearest >= all.nearest && range.farthest <= all.farthest &&
            !object->mesh->has_specks)
            continue;
        range = distances_in_view(&box, half_width, half_height);
        /* Far specks count only when they are all that there is to see. */
        if (!(range.nearest <= range.farthest) && object->mesh->has_specks) {
            box = box_of(lens, object, object->mesh->info.bounds);
            range = distances_in_view(&box, half_width, half_height);
        }
        if (range.nearest <= range.farthest)
            all = (r3d_distances){fmin(all.nearest, range.nearest),
                                  fmax(all.farthest, range.farthest)};
    }
    all = (r3d_distances){fmax(all.nearest, lens->near_plane), fmin(all.farthest, lens->far_plane)};
    return all.nearest <= all.farthest ? all : (r3d_distances){0, 0};
}

/* It looks no further once it has found `enough`. */
static double farthest_of(const r3d_lens *lens, const r3d_scene *scene, double enough) {
    double farthest = 0;
    for (uint32_t i = 0; i < scene->object_count && farthest < enough; i++) {
        const placed_box box = body_of(lens, &scene->objects[i]);
        farthest = fmax(farthest, distances_of(&box).farthest);
    }
    return farthest;
}

/* The lower lines of sight of an orthographic camera that looks down start below its eye, and may
 * start under the ground. So amid scenery the view starts where they are all level with the eye. */
static double orthographic_near(const r3d_lens *lens, const r3d_scene *scene, r3d_vec3 up) {
    const r3d_vec3 tilt = r3d_mat4_direction(lens->view, up);
    for (uint32_t i = 0; i < scene->object_count && fabs(tilt.z) > fabs(tilt.y) * 1e-9; i++) {
        const placed_box box = body_of(lens, &scene->objects[i]);
        const r3d_distances range = distances_of(&box);
        const r3d_vec3 corner =
            r3d_vec3_add(r3d_vec3_add(box.halves[0], box.halves[1]), box.halves[2]);
        if (range.nearest < 0 && range.farthest > 0 &&
            r3d_vec3_length(corner) > SCENERY * lens->half_height)
            return -lens->half_height * fabs(tilt.y / tilt.z);
    }
    return 0;
}

r3d_vec3 r3d_unit_or(r3d_vec3 v, r3d_vec3 fallback) {
    const double length = r3d_vec3_length(v);
    return length > 0 && isfinite(length) ? r3d_vec3_scale(v, 1 / length) : fallback;
}

r3d_vec3 r3d_up_of(const r3d_scene *scene) {
    const r3d_vec3 y = {.y = 1};
    return scene ? r3d_unit_or(scene->up, r3d_unit_or(scene->camera.up, y)) : y;
}

r3d_vec3 r3d_front_of(r3d_vec3 up) {
    /* It is +z, or -y where z is up, so that +x is on the right in both. */
    const r3d_vec3 ahead = fabs(up.z) < 0.9 ? (r3d_vec3){.z = 1} : (r3d_vec3){.y = -up.z};
    return r3d_vec3_cross(r3d_vec3_normalize(r3d_vec3_cross(up, ahead)), up);
}

r3d_lens r3d_lens_of(const r3d_scene *scene) {
    const r3d_camera *camera = &scene->camera;
    const r3d_vec3 up = r3d_vec3_length(camera->up) > 0 ? camera->up : (r3d_vec3){.y = 1};
    const double gap = r3d_vec3_length(r3d_vec3_sub(camera->eye, camera->target));
    const double distance = gap > 0 ? gap : 1;
    const double fov = camera->fov_degrees > 0 ? camera->fov_degrees : R3D_DEFAULT_FOV;
    r3d_lens lens = {.view = r3d_mat4_look_at(camera->eye, camera->target, up),
                     .perspective = camera->projection == R3D_PERSPECTIVE,
                     .half_height = r3d_tangent(r3d_radians(fov) / 2),
                     .near_plane = camera->near_plane,
                     .far_plane = camera->far_plane != 0 ? camera->far_plane : (double)INFINITY};
    const double farthest = farthest_of(&lens, scene, distance);
    lens.unit = farthest > 0 ? fmin(distance, farthest) : distance;
    if (!lens.perspective)
        lens.half_height = camera->height > 0 ? camera->height / 2 : lens.half_height * distance;
    if (lens.near_plane == 0)
        lens.near_plane = lens.perspective ? fmin(lens.unit, lens.far_plane) * NEAR_PER_UNIT
                                           : orthographic_near(&lens, scene, up);
    return lens;
}

void r3d_lens_place(r3d_mat4 *place, const r3d_lens *lens, const r3d_object *object,
                    const r3d_instance *instance) {
    r3d_mat4 to_world;
    r3d_instance_matrix(&to_world, object, instance);
    r3d_matrix_mul(place, &lens->view, &to_world);
}
