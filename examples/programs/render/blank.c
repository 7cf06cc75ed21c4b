/* The cause is found by experiment: one suspect after another is taken out of the scene, until
 * something shows. */
#include "blank.h"

#include <stdlib.h>
#include <string.h>

enum { PREVIEW_PIXELS = 64 };

/* Whether the ground's shadow, which is black and of at most that opacity, may be all that is in
 * the pixel. */
static bool may_be_ground(const uint8_t *pixel, const uint8_t background[3], bool clear,
                          float opacity) {
    enum { ROUNDING = 2 };
    if (clear)
        return !(pixel[0] | pixel[1] | pixel[2]) && pixel[3] <= opacity * 255 + ROUNDING;
    float least = 1 - opacity, most = 1; /* of the background's light that is left */
    for (uint32_t c = 0; c < 3; c++) {
        const float full = background[c] ? (float)background[c] : 1;
        least = fmaxf(least, background[c] || pixel[c] ? (float)(pixel[c] - ROUNDING) / full : 0);
        most = fminf(most, background[c] ? (float)(pixel[c] + ROUNDING) / full : 1);
    }
    return least <= most;
}

/* From the middle row on, where a model is usually found at once. What looks like the ground's
 * shadow does not count. */
static bool shows_something(const r3d_backend *pixels, const r3d_scene *scene) {
    const r3d_memory_image image = r3d_memory_get_image(pixels);
    const uint8_t background[] = {r3d_color_byte(scene->background.r),
                                  r3d_color_byte(scene->background.g),
                                  r3d_color_byte(scene->background.b)};
    const bool clear = scene->background_transparency >= 1;
    for (uint32_t i = 0; i < image.height; i++) {
        const ptrdiff_t y = (ptrdiff_t)((image.height / 2 + i) % image.height);
        const uint8_t *pixel = (const uint8_t *)image.pixels + y * image.stride;
        for (uint32_t x = 0; x < image.width; x++, pixel += 4)
            if ((clear ? pixel[3] != 0 : memcmp(pixel, background, sizeof background) != 0) &&
                !(scene->ground_shadow > 0 &&
                  may_be_ground(pixel, background, clear, scene->ground_shadow)))
                return true;
    }
    return false;
}

typedef enum test_result { BLANK, SHOWS, UNKNOWN } test_result;

static test_result draw_on(const render_output *output, const r3d_scene *scene,
                           r3d_backend *pixels) {
    if (!pixels || r3d_render(output->renderer, scene, pixels, NULL))
        return UNKNOWN;
    return shows_something(pixels, scene) ? SHOWS : BLANK;
}

/* At the picture's size, divided by `shrink`. */
static test_result draw_offscreen(const render_output *output, const r3d_scene *scene,
                                  uint32_t shrink, uint32_t samples) {
    const r3d_memory_desc desc = {.width = (output->options->width + shrink - 1) / shrink,
                                  .height = (output->options->height + shrink - 1) / shrink,
                                  .samples = samples,
                                  .allocator = output->options->renderer.allocator};
    r3d_backend *pixels = r3d_memory_backend(&desc, NULL);
    const test_result result = draw_on(output, scene, pixels);
    r3d_backend_destroy(pixels);
    return result;
}

/* A small, plain picture, which settles nearly all. */
static bool shows_at_a_glance(const render_output *output, r3d_scene scene) {
    const uint32_t width = output->options->width, height = output->options->height;
    scene.order = R3D_ORDER_DEPTH;
    scene.shadows = scene.occlusion = 0;
    return draw_offscreen(output, &scene, (width < height ? width : height) / PREVIEW_PIXELS + 1,
                          1) == SHOWS;
}

/* `bare` is the scene with no ground. An SVG has no pixels to look at, so it is drawn again with
 * the samples that a viewer may take. So is a picture whose model may be as grey as a shadow. */
static bool is_blank(const render_output *output, const r3d_scene *scene, const r3d_scene *bare) {
    if (output->pixels && shows_something(output->pixels, scene))
        return false;
    if (output->pixels && !(scene->ground_shadow > 0))
        return true;
    if (shows_at_a_glance(output, *bare))
        return false;
    if (output->pixels)
        return draw_offscreen(output, bare, 1, output->options->samples) == BLANK;
    return draw_offscreen(output, bare, 1, 1) == BLANK &&
           draw_offscreen(output, bare, 1, 4) == BLANK;
}

/* This takes the picture's own pixels, and so no more memory. It is drawn again afterwards. */
static bool would_show(const render_output *output, const r3d_scene *scene) {
    return (output->pixels ? draw_on(output, scene, output->pixels)
                           : draw_offscreen(output, scene, 1, output->options->samples)) == SHOWS;
}

static bool would_show_untextured(const render_output *output, r3d_scene scene) {
    r3d_object object = scene.objects[0];
    const r3d_mesh_info *info = r3d_mesh_get_info(object.mesh);
    r3d_override *overrides = calloc((size_t)info->material_count + 1, sizeof *overrides);
    if (!overrides)
        return false;
    for (uint32_t i = 0; i < info->material_count; i++) {
        overrides[i] = (r3d_override){R3D_ANY, i, info->materials[i]};
        overrides[i].material.texture = NULL;
    }
    object.overrides = overrides;
    object.override_count = info->material_count;
    scene.objects = &object;
    const bool shows = would_show(output, &scene);
    free(overrides);
    return shows;
}

/* How many corners of the box are ahead of the eye, and their box on the screen. */
static uint32_t project(const render_output *output, const r3d_camera *camera, r3d_box box,
                        r3d_box *screen) {
    uint32_t ahead = 0;
    *screen = (r3d_box){{INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, 0}};
    for (uint32_t i = 0; i < 8; i++) {
        const r3d_vec3 corner = {i & 1 ? box.high.x : box.low.x, i & 2 ? box.high.y : box.low.y,
                                 i & 4 ? box.high.z : box.low.z};
        r3d_vec3 at;
        if (!r3d_world_to_screen(camera, output->options->width, output->options->height, corner,
                                 &at))
            continue;
        ahead++;
        *screen = (r3d_box){{fmin(screen->low.x, at.x), fmin(screen->low.y, at.y), 0},
                            {fmax(screen->high.x, at.x), fmax(screen->high.y, at.y), 0}};
    }
    return ahead;
}

/* For a plain, solid model that still covers no sample. */
static const char *blame_geometry(const render_output *output, r3d_scene scene, r3d_box bounds) {
    r3d_box screen;
    const uint32_t ahead = project(output, &scene.camera, bounds, &screen);
    if (!ahead)
        return "the model is behind the camera";
    const r3d_vec3 size = r3d_vec3_sub(screen.high, screen.low);
    if (ahead == 8 && size.x < 2 && size.y < 2 && screen.high.x >= 0 && screen.high.y >= 0 &&
        screen.low.x <= output->options->width && screen.low.y <= output->options->height)
        return "the model is too small in this view to cover a sample";

    r3d_scene wire = scene;
    wire.mode = R3D_MODE_WIRE;
    wire.line_width = 2;
    if (!would_show(output, &wire))
        return "the model is outside the view";
    r3d_orbit_rotate(&scene.camera, 0.4, 0.3);
    if (would_show(output, &scene))
        return "its faces are seen edge-on";
    return "its faces have no area, or are too small or thin to cover a sample";
}

static const char *find_cause(const render_output *output, r3d_scene scene) {
    const r3d_mesh_info *info = r3d_mesh_get_info(scene.objects[0].mesh);
    const bool only_faces = !info->line_count && !info->point_count;
    r3d_box bounds;
    if (only_faces && !info->triangle_count)
        return "the model has no faces, lines or points";
    if (!r3d_scene_bounds(&scene, &bounds))
        return "all its parts are hidden";
    if (only_faces && !(info->area > 0))
        return "its faces have no area";

    scene.order = R3D_ORDER_DEPTH;
    scene.background_transparency = 1;
    if (would_show(output, &scene))
        return "it has the same colour as the background";
    scene.cull = R3D_CULL_NONE;
    if (would_show(output, &scene))
        return "its faces are turned away from the camera, and culled";
    scene.mode = R3D_MODE_SOLID;
    if (would_show(output, &scene))
        return "none of its edges is in view";
    if (would_show_untextured(output, scene))
        return "its texture is transparent all over";

    r3d_object plain = scene.objects[0];
    plain.overrides = &(r3d_override){R3D_ANY, R3D_ANY, r3d_material_default()};
    plain.override_count = 1;
    scene.objects = &plain;
    if (would_show(output, &scene))
        return "its materials are invisible (fully transparent)";
    return blame_geometry(output, scene, bounds);
}

r3d_status blank_draw(render_output *output, const r3d_scene *scene, uint32_t frame,
                      const char **reason, r3d_error *error) {
    r3d_status status = output_draw(output, scene, error);
    r3d_scene bare = *scene;
    bare.ground_shadow = 0;
    const bool blank = !status && is_blank(output, scene, &bare);
    *reason = blank ? find_cause(output, bare) : NULL;
    if (blank)
        status = output_draw(output, scene, error);
    return status ? status : output_keep_frame(output, frame, error);
}
