/* Moving a camera as a mouse does, and projecting points through it. */
#include "base/matrix.h"
#include "r3d/camera.h"
#include "scene/check.h"
#include "scene/lens.h"

/* Radians kept clear of a pole, where the line of sight alone would not say which way is right. */
#define POLE_GAP 1e-4

/* A camera's axes in the world, and its scale at the target. */
typedef struct camera_frame {
    r3d_lens lens;
    r3d_vec3 right, up, back;
    double distance, half_height;
} camera_frame;

static bool frame_of(const r3d_camera *camera, camera_frame *out) {
    if (!camera)
        return false;
    const r3d_scene scene = {.camera = *camera};
    const double distance = r3d_vec3_length(r3d_vec3_sub(camera->eye, camera->target));
    if (distance == 0 || r3d_check_scene(&scene, NULL))
        return false;
    const r3d_lens lens = r3d_lens_of(&scene);
    const double *m = lens.view.m;
    *out = (camera_frame){.lens = lens,
                          .right = {m[0], m[4], m[8]},
                          .up = {m[1], m[5], m[9]},
                          .back = {m[2], m[6], m[10]},
                          .distance = distance,
                          .half_height = lens.half_height * (lens.perspective ? distance : 1)};
    return true;
}

/* Closer than this allows, rounding would swing the line of sight or freeze the picture. */
static void move_if_usable(r3d_camera *camera, r3d_camera moved) {
    camera_frame r;
    const double least = fmax(r3d_vec3_length(moved.target) * 1e-11, 1e-30);
    if (frame_of(&moved, &r) && fmin(r.distance, r.half_height) > least &&
        fmax(r.distance, r.half_height) < 1e30)
        *camera = moved;
}

/* The step in the world, at the target's distance, for a step in the picture. */
static r3d_vec3 pixels_to_world(const camera_frame *r, uint32_t height, double dx, double dy) {
    const double pixel = 2 * r->half_height / height;
    return r3d_vec3_add_scaled(r3d_vec3_scale(r->right, dx * pixel), r->up, -dy * pixel);
}

void r3d_orbit_rotate(r3d_camera *camera, double right, double up) {
    camera_frame r;
    if (!frame_of(camera, &r) || !isfinite(right + up))
        return;
    const r3d_vec3 pole =
        r3d_vec3_length(camera->up) > 0 ? r3d_vec3_normalize(camera->up) : (r3d_vec3){.y = 1};
    const r3d_vec3 front = r3d_vec3_cross(r.right, pole);
    const double limit = R3D_PI / 2 - POLE_GAP;
    const double was = r3d_arctangent(r3d_vec3_dot(r.back, pole), r3d_vec3_dot(r.back, front));
    const double elevation = fmax(-limit, fmin(was + up, limit));
    const r3d_vec3 level =
        r3d_vec3_add_scaled(r3d_vec3_scale(front, r3d_cosine(right)), r.right, r3d_sine(right));
    const r3d_vec3 back = r3d_vec3_add_scaled(r3d_vec3_scale(level, r3d_cosine(elevation)), pole,
                                              r3d_sine(elevation));

    r3d_camera moved = *camera;
    moved.eye = r3d_vec3_add_scaled(camera->target, back, r.distance);
    move_if_usable(camera, moved);
}

void r3d_orbit_pan(r3d_camera *camera, uint32_t height, double dx, double dy) {
    camera_frame r;
    if (!frame_of(camera, &r) || !height)
        return;
    const r3d_vec3 step = pixels_to_world(&r, height, dx, dy);
    r3d_camera moved = *camera;
    moved.eye = r3d_vec3_sub(camera->eye, step);
    moved.target = r3d_vec3_sub(camera->target, step);
    move_if_usable(camera, moved);
}

void r3d_orbit_zoom(r3d_camera *camera, uint32_t width, uint32_t height, double x, double y,
                    double factor) {
    camera_frame r;
    if (!frame_of(camera, &r) || !height || !(factor > 0))
        return;
    const r3d_vec3 cursor = pixels_to_world(&r, height, x - width / 2.0, y - height / 2.0);
    r3d_camera moved = *camera;
    moved.target = r3d_vec3_add_scaled(camera->target, cursor, 1 - 1 / factor);
    /* An orthographic eye keeps its distance: coming closer would only cut into the scene. */
    moved.eye = r3d_vec3_add_scaled(moved.target, r.back,
                                    r.lens.perspective ? r.distance / factor : r.distance);
    if (!r.lens.perspective)
        moved.height = 2 * r.half_height / factor;
    move_if_usable(camera, moved);
}

void r3d_orbit_set_projection(r3d_camera *camera, r3d_projection projection) {
    camera_frame before, after;
    if (!frame_of(camera, &before))
        return;
    r3d_camera moved = *camera;
    moved.projection = projection;
    moved.height = projection == R3D_ORTHOGRAPHIC ? 2 * before.half_height : 0;
    if (!frame_of(&moved, &after))
        return;
    const double distance = before.distance * before.half_height / after.half_height;
    moved.eye = r3d_vec3_add_scaled(camera->target, before.back, distance);
    move_if_usable(camera, moved);
}

bool r3d_world_to_screen(const r3d_camera *camera, uint32_t width, uint32_t height, r3d_vec3 point,
                         r3d_vec3 *screen) {
    camera_frame r;
    if (!screen || !frame_of(camera, &r))
        return false;
    const r3d_vec3 p = r3d_mat4_point(r.lens.view, point);
    const double scale = height / (2 * r.lens.half_height * (r.lens.perspective ? -p.z : 1));
    const r3d_vec3 at = {width / 2.0 + p.x * scale, height / 2.0 - p.y * scale, -p.z};
    if (!(at.z > fmin(0, camera->near_plane)) || !isfinite(at.x + at.y + at.z))
        return false;
    *screen = at;
    return true;
}
