/* Framing: each side of the view is pushed in until it touches a vertex. */
#include "base/matrix.h"
#include "r3d/camera.h"
#include "scene/check.h"
#include "scene/extreme.h"
#include "scene/lens.h"
#include "scene/view.h"

#define FILL 0.9
/* The least gap between the eye and the nearest vertex, as a share of the scene's depth. */
#define CLEARANCE 0.02

/* The set as one axis of the picture sees it. */
typedef struct picture_axis {
    const r3d_vertex_set *set;
    r3d_vec3 across, back;
} picture_axis;

/* Where two planes touch the set. They lean towards each other by `slope`, and meet at the one
 * place from which the set spans exactly that slope to either side. */
typedef struct tangent_planes {
    double middle, half_width; /* across, halfway between the two vertices */
    double depth, tilt;        /* their mean along `back`, and half their difference */
} tangent_planes;

static tangent_planes tangents_of(const picture_axis *p, double slope) {
    r3d_vec3 ends[2];
    r3d_extreme_vertices(p->set, r3d_vec3_scale(p->back, slope), p->across, ends);
    const r3d_vec3 mean = r3d_vec3_scale(r3d_vec3_add(ends[0], ends[1]), 0.5);
    const r3d_vec3 half = r3d_vec3_sub(ends[0], mean);
    return (tangent_planes){r3d_vec3_dot(mean, p->across), r3d_vec3_dot(half, p->across),
                            r3d_vec3_dot(mean, p->back), r3d_vec3_dot(half, p->back)};
}

/* How far across an eye at this depth must be to have the set centred. `w` is any pair of planes
 * that is wide enough. Narrowing them may change the vertices that they touch; that settles in a
 * few steps.
 */
static double centered(const picture_axis *p, tangent_planes w, double eye_depth) {
    double slope = w.half_width / (eye_depth - w.depth);
    for (uint32_t step = 0; step < 16; step++) {
        w = tangents_of(p, slope);
        const double next = w.half_width / (eye_depth - w.depth);
        if (!(next > slope * (1 + 1e-9)))
            break;
        slope = next;
    }
    return w.middle + slope * w.tilt;
}

/* A camera in its own frame, measured from the set's origin. */
typedef struct camera_pose {
    double x, y, eye_depth, target_depth;
    double half_height; /* orthographic only */
} camera_pose;

typedef struct framing {
    picture_axis x, y;
    double aspect, tangent; /* of half the field of view */
    double least_size;      /* less than this is lost in rounding */
    double blank_size;      /* what the picture spans round a lone point, or nothing */
} framing;

static camera_pose blank_pose(const framing *f) {
    return (camera_pose){.eye_depth = f->blank_size / f->tangent, .half_height = f->blank_size};
}

static camera_pose pose_of(const framing *f, bool perspective) {
    const tangent_planes deep = tangents_of(&(picture_axis){f->x.set, f->x.back, f->x.back}, 0);
    const double slope_y = perspective ? f->tangent * FILL : 0, slope_x = slope_y * f->aspect;
    const tangent_planes x = tangents_of(&f->x, slope_x), y = tangents_of(&f->y, slope_y);
    camera_pose s = {.x = x.middle, .y = y.middle, .target_depth = deep.middle};

    s.half_height = fmax(x.half_width / f->aspect, y.half_width) / FILL;
    if (s.half_height <= fmax(f->least_size, deep.half_width * 1e-6)) {
        /* Seen end on, the set is a dot. */
        if (deep.half_width <= f->least_size)
            return blank_pose(f);
        s.half_height = deep.half_width;
        s.eye_depth = deep.middle + deep.half_width * (1 + 1 / f->tangent);
    } else if (perspective) {
        s.eye_depth = fmax(x.depth + x.half_width / slope_x, y.depth + y.half_width / slope_y);
        s.eye_depth = fmax(s.eye_depth, deep.middle + deep.half_width * (1 + 2 * CLEARANCE));
        s.x = centered(&f->x, x, s.eye_depth);
        s.y = centered(&f->y, y, s.eye_depth);
    } else {
        /* Far enough for the set to stay ahead of an eye that orbits it. */
        const r3d_vec3 corner = {x.half_width, y.half_width, deep.half_width};
        s.eye_depth = deep.middle + fmax(s.half_height / f->tangent, 2 * r3d_vec3_length(corner));
    }
    return s;
}

/* A turntable's line of sight passes through its axis. The target must lie there to stay still. */
static double depth_of_axis(const framing *f, const camera_pose *s) {
    const r3d_vec3 axis = f->y.set->axis;
    const double rise = r3d_vec3_dot(axis, f->y.across);
    const double depth = s->y * r3d_vec3_dot(axis, f->y.back) / rise;
    return rise > 1e-9 && depth < s->eye_depth ? depth : s->target_depth;
}

static r3d_vec3 in_world(const framing *f, const camera_pose *s, double depth) {
    const r3d_vec3 aside =
        r3d_vec3_add(r3d_vec3_scale(f->x.across, s->x), r3d_vec3_scale(f->y.across, s->y));
    return r3d_vec3_add(f->x.set->origin, r3d_vec3_add_scaled(aside, f->x.back, depth));
}

static bool bounds_of(const r3d_vertex_set *set, r3d_box *bounds) {
    static const r3d_vec3 axes[3] = {{.x = 1}, {.y = 1}, {.z = 1}};
    r3d_vec3 at[3][2];
    for (uint32_t i = 0; i < 3; i++)
        if (!r3d_extreme_vertices(set, (r3d_vec3){0, 0, 0}, axes[i], at[i]))
            return false;
    *bounds = (r3d_box){{at[0][1].x, at[1][1].y, at[2][1].z}, {at[0][0].x, at[1][0].y, at[2][0].z}};
    return true;
}

/* Centres the set on what is to be framed, which is specks only if nothing else is shown. Returns
 * false if nothing is. */
static bool choose_vertices(const r3d_scene *scene, r3d_vertex_set *set) {
    r3d_box box = {0};
    *set = (r3d_vertex_set){.scene = scene, .skips_specks = true};
    if (r3d_check_objects(scene, NULL))
        return false;
    set->skips_specks = bounds_of(set, &box);
    const bool shown = set->skips_specks || bounds_of(set, &box);
    set->origin = r3d_vec3_scale(r3d_vec3_add(box.low, box.high), 0.5);
    return shown;
}

static r3d_camera fit(const r3d_scene *scene, double aspect, bool turntable) {
    r3d_vertex_set set;
    const bool shown = choose_vertices(scene, &set);
    r3d_camera camera = scene ? scene->camera : (r3d_camera){0};
    if (scene && r3d_vec3_length(camera.up) == 0)
        camera.up = scene->up;
    const r3d_vec3 up = r3d_unit_or(camera.up, (r3d_vec3){.y = 1});
    r3d_vec3 back = r3d_unit_or(r3d_vec3_sub(camera.eye, camera.target), (r3d_vec3){0, 0, 0});
    if (r3d_vec3_length(back) == 0)
        back = r3d_view_direction(up, r3d_choose_view(shown ? &set : NULL, up));
    const r3d_mat4 view = r3d_mat4_look_at(back, (r3d_vec3){0, 0, 0}, up);
    const bool has_fov = camera.fov_degrees > 0 && camera.fov_degrees < 180;

    set.axis = turntable ? up : (r3d_vec3){0, 0, 0};
    const double offset = r3d_vec3_length(set.origin);
    const framing f = {
        .x = {&set, {view.m[0], view.m[4], view.m[8]}, back},
        .y = {&set, {view.m[1], view.m[5], view.m[9]}, back},
        .aspect = aspect > 0 && isfinite(aspect) ? aspect : 1,
        .tangent = r3d_tangent(r3d_radians(has_fov ? camera.fov_degrees : R3D_DEFAULT_FOV) / 2),
        .least_size = offset * 1e-13,
        .blank_size = fmax(1, offset * 1e-6)};

    const bool perspective = camera.projection != R3D_ORTHOGRAPHIC;
    const camera_pose s = shown ? pose_of(&f, perspective) : blank_pose(&f);
    camera.eye = in_world(&f, &s, s.eye_depth);
    camera.target = in_world(&f, &s, turntable ? depth_of_axis(&f, &s) : s.target_depth);
    camera.height = perspective ? 0 : 2 * s.half_height;
    camera.near_plane = camera.far_plane = 0;
    return camera;
}

r3d_camera r3d_camera_fit(const r3d_scene *scene, double aspect) {
    return fit(scene, aspect, false);
}

r3d_camera r3d_camera_fit_turntable(const r3d_scene *scene, double aspect) {
    return fit(scene, aspect, true);
}

r3d_camera r3d_camera_fit_from(const r3d_scene *scene, double aspect, r3d_view_angles view) {
    r3d_scene aimed = scene ? *scene : (r3d_scene){0};
    const r3d_vec3 up = r3d_up_of(scene);
    aimed.camera.target = (r3d_vec3){0, 0, 0};
    aimed.camera.eye = r3d_view_direction(up, view);
    aimed.camera.up = up;
    if (fabs(view.elevation_degrees) >= 90) {
        const r3d_vec3 level = r3d_view_direction(up, (r3d_view_angles){view.azimuth_degrees, 0});
        aimed.camera.up = r3d_vec3_scale(level, view.elevation_degrees > 0 ? -1 : 1);
    }
    return fit(&aimed, aspect, false);
}

r3d_view_angles r3d_scene_default_view(const r3d_scene *scene) {
    r3d_vertex_set set;
    return r3d_choose_view(choose_vertices(scene, &set) ? &set : NULL, r3d_up_of(scene));
}

bool r3d_scene_bounds(const r3d_scene *scene, r3d_box *bounds) {
    return bounds && !r3d_check_objects(scene, NULL) &&
           bounds_of(&(r3d_vertex_set){.scene = scene}, bounds);
}
