#include "model.h"

#include "model_scene.h"

#include <stdio.h>

r3d_mesh *model_load(const program_options *options, const char *path, r3d_load_options load,
                     r3d_error *error) {
    const r3d_image_decoder *const decoders[] = {r3d_tiff_decoder()};
    load.decoders = decoders;
    load.decoder_count = 1;
    load.threads = options->renderer.threads;
    load.pixels_per_unit_user = &options;
    load.root = options->root;
    load.limits.max_memory = (uint64_t)options->max_megabytes << 20;
    return r3d_load(path, &load, error);
}

/* The pixels that a unit spans at the object's nearest vertex. */
static double scale_in(const r3d_camera *camera, r3d_object object, uint32_t height) {
    const r3d_vec3 ahead = r3d_vec3_sub(camera->target, camera->eye);
    const double fov = camera->fov_degrees > 0 ? camera->fov_degrees : R3D_DEFAULT_FOV;
    const double spread = 2 * r3d_tangent(r3d_radians(fov) / 2);
    if (camera->projection == R3D_ORTHOGRAPHIC)
        return height / (camera->height > 0 ? camera->height : spread * r3d_vec3_length(ahead));
    object.world = r3d_mat4_look_at(camera->eye, camera->target, camera->up);
    r3d_box seen = {{0, 0, 0}, {0, 0, 0}};
    (void)r3d_scene_bounds(&(r3d_scene){.objects = &object, .object_count = 1}, &seen);
    return seen.high.z < 0 ? height / (spread * -seen.high.z) : INFINITY;
}

/* The most in any of the pictures that the options ask for. model_load sets `user`. */
static double pixels_per_unit(void *user, const r3d_mesh *mesh) {
    const program_options *options = *(const program_options **)user;
    const uint32_t frames = options_frame_count(options);
    const uint32_t height = options->samples == 16 ? 2 * options->height : options->height;
    model_scene shown;
    double most = 0;
    const bool is_shown = !model_scene_init(&shown, options, mesh, NULL);
    for (uint32_t frame = 0; is_shown && frame < frames; frame++) {
        model_scene_turn(&shown, frame, frames);
        most = fmax(most, scale_in(&shown.scene.camera, shown.object, height));
    }
    model_scene_free(&shown);
    return most;
}

void model_fit_textures(const program_options *options, r3d_load_options *load) {
    if (options->action != ACTION_DRAW || options->has_eye || options->hidden_count ||
        options->format == FORMAT_SVG || options->backend != BACKEND_MEMORY)
        return;
    load->pixels_per_unit = pixels_per_unit;
}

const char *model_print_warnings(const char *program, const r3d_mesh_info *info) {
    const char *hint = NULL;
    for (uint32_t i = 0; i < info->warning_count; i++) {
        fprintf(stderr, "%s: warning: %s\n", program, info->warnings[i]);
        if (strstr(info->warnings[i], R3D_ROOT_HINT))
            hint = "--root DIR sets the folder within which a model may read";
    }
    if (hint)
        fprintf(stderr, "%s: hint: %s\n", program, hint);
    return hint;
}
