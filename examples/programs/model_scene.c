#include "model_scene.h"

#include "common/recolor.h"

#include <stdlib.h>
#include <string.h>

/* Degrees of elevation. */
#define STEEPEST_TURN 89.995

/* Several materials may have one name. Of several colours for it, the last counts. */
static r3d_status recolor(model_scene *self, const program_options *options, r3d_error *error) {
    const r3d_mesh_info *info = r3d_mesh_get_info(self->object.mesh);
    uint32_t *count = &self->object.override_count;
    for (const material_color *wanted = options->colors;
         wanted < options->colors + options->color_count; wanted++) {
        for (uint32_t i = 0; i < info->material_count; i++) {
            if (!material_is_named(&info->materials[i], wanted->name, wanted->name_length))
                continue;
            /* It doubles whenever it is full. */
            r3d_override *grown =
                *count & (*count + 1)
                    ? self->overrides
                    : realloc(self->overrides, (2 * (size_t)*count + 1) * sizeof *grown);
            if (!grown)
                return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
            self->object.overrides = self->overrides = grown;
            grown[(*count)++] =
                (r3d_override){R3D_ANY, i, recolored(info->materials[i], wanted->color)};
        }
    }
    return R3D_OK;
}

static r3d_status hide(model_scene *self, const program_options *options, r3d_error *error) {
    if (!options->hidden_count)
        return R3D_OK;
    const r3d_mesh_info *info = r3d_mesh_get_info(self->object.mesh);
    self->object.hidden_parts = self->hidden_parts =
        calloc((size_t)info->part_count + 1, sizeof(bool));
    if (!self->hidden_parts)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory");
    for (uint32_t i = 0; i < options->hidden_count; i++) {
        const uint32_t part = r3d_mesh_find_part(self->object.mesh, options->hidden[i]);
        if (part != R3D_NONE)
            self->hidden_parts[part] = true;
    }
    return R3D_OK;
}

/* What the flags leave open is as in the default view. */
static r3d_view_angles view_of(const r3d_scene *scene, r3d_view_angles given) {
    if (!isnan(given.azimuth_degrees) && !isnan(given.elevation_degrees))
        return given;
    const r3d_view_angles usual = r3d_scene_default_view(scene);
    return (r3d_view_angles){
        isnan(given.azimuth_degrees) ? usual.azimuth_degrees : given.azimuth_degrees,
        isnan(given.elevation_degrees) ? usual.elevation_degrees : given.elevation_degrees};
}

/* A turntable must keep the axis as its up, so it leans a little from a pole. */
static r3d_camera fit_turntable(r3d_scene scene, double aspect, r3d_view_angles view) {
    view.elevation_degrees = fmax(-STEEPEST_TURN, fmin(view.elevation_degrees, STEEPEST_TURN));
    scene.camera.eye = r3d_view_direction(scene.up, view);
    return r3d_camera_fit_turntable(&scene, aspect);
}

/* Centres a fitted camera on another point, and backs away far enough to still show everything. */
static void move_target(r3d_camera *camera, r3d_vec3 target, double aspect) {
    const r3d_vec3 back = r3d_vec3_sub(camera->eye, camera->target);
    const double moved = r3d_vec3_length(r3d_vec3_sub(target, camera->target));
    const double fov = camera->fov_degrees > 0 ? camera->fov_degrees : R3D_DEFAULT_FOV;
    const double half_angle =
        r3d_arctangent(r3d_tangent(r3d_radians(fov) / 2) * fmin(aspect, 1), 1);
    const double distance = r3d_vec3_length(back) + moved / r3d_sine(half_angle);
    camera->target = target;
    camera->eye = r3d_vec3_add(target, r3d_vec3_scale(r3d_vec3_normalize(back), distance));
    if (camera->height > 0)
        camera->height += 2 * moved / fmin(aspect, 1);
}

/* What --eye looks at without --target: the middle of the model or, from there, its back. */
static r3d_vec3 middle_seen_from(const r3d_scene *scene, const program_options *options) {
    r3d_box box = {{0, 0, 0}, {0, 0, 0}};
    (void)r3d_scene_bounds(scene, &box);
    const r3d_vec3 middle = r3d_vec3_scale(r3d_vec3_add(box.low, box.high), 0.5);
    const double size = r3d_vec3_length(r3d_vec3_sub(box.high, box.low));
    if (r3d_vec3_length(r3d_vec3_sub(middle, options->eye)) > size * 1e-6)
        return middle;
    const r3d_vec3 front = r3d_view_direction(scene->up, (r3d_view_angles){0, 0});
    return r3d_vec3_add(middle, r3d_vec3_scale(front, size > 0 ? -size / 2 : -1));
}

static void set_camera(model_scene *self, const program_options *options) {
    r3d_scene *scene = &self->scene;
    r3d_camera *camera = &scene->camera;
    camera->up = scene->up;
    if (options->has_eye) {
        camera->eye = options->eye;
        camera->target = options->has_target ? options->target : middle_seen_from(scene, options);
        return;
    }
    const r3d_view_angles view = view_of(scene, options->angles);
    const double aspect = (double)options->width / options->height;
    *camera = options->turntable_frames ? fit_turntable(*scene, aspect, view)
                                        : r3d_camera_fit_from(scene, aspect, view);
    if (options->has_target)
        move_target(camera, options->target, aspect);
}

r3d_status model_scene_init(model_scene *self, const program_options *options, const r3d_mesh *mesh,
                            r3d_error *error) {
    *self = (model_scene){.scene = options_scene(options), .object.mesh = mesh};
    self->scene.up = options_up_axis(options, mesh);
    self->scene.objects = &self->object;
    self->scene.object_count = 1;
    if (options->variant && r3d_mesh_find_variant(mesh, options->variant) != R3D_NONE)
        self->object.variant = options->variant;
    r3d_status status = recolor(self, options, error);
    status = status ? status : hide(self, options, error);
    if (status)
        return status;
    look_apply(options, &self->scene, &self->lights);
    set_camera(self, options);
    self->first_camera = self->scene.camera;
    return R3D_OK;
}

void model_scene_free(model_scene *self) {
    free(self->overrides);
    free(self->hidden_parts);
}

void model_scene_turn(model_scene *self, uint32_t step, uint32_t steps) {
    r3d_camera *camera = &self->scene.camera;
    *camera = self->first_camera;
    if (step % steps == 0)
        return;
    const r3d_quat turn = r3d_quat_axis_angle(self->scene.up, 2 * R3D_PI * step / steps);
    const r3d_vec3 back = r3d_vec3_sub(camera->eye, camera->target);
    camera->eye = r3d_vec3_add(camera->target, r3d_quat_rotate(turn, back));
    camera->up = r3d_quat_rotate(turn, camera->up);
}
