#include "output.h"

#include "system.h"

#include "common/offscreen_gles.h"

#include <r3d/svg.h>
#ifdef _WIN32
#include <r3d/d2d.h>
#include <r3d/gdi.h>
#endif

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* An animated turn takes this long, unless its frames would be shorter than browsers allow. */
enum { TURN_MS = 4000, LEAST_FRAME_MS = 20 };

/* `user` is where the errno of a failure goes. */
static bool write_stdout(void *user, const void *bytes, size_t size) {
    if (fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0)
        return true;
    *(int *)user = errno;
    return false;
}

static bool write_nowhere(void *user, const void *bytes, size_t size) {
    (void)user;
    (void)bytes;
    (void)size;
    return true;
}

static r3d_backend *open_svg(const program_options *options, r3d_svg_desc desc, r3d_error *error) {
    desc.width = options->width;
    desc.height = options->height;
    desc.aliased = options->samples == 1;
    desc.paths_only = options->paths_only;
    desc.allocator = options->renderer.allocator;
    return r3d_svg_backend(&desc, error);
}

static r3d_backend *open_backend(render_output *output, r3d_error *error) {
    const program_options *options = output->options;
    if (options->format == FORMAT_SVG)
        return open_svg(options, (r3d_svg_desc){.write = write_nowhere}, error);
    const r3d_memory_desc desc = {.width = options->width,
                                  .height = options->height,
                                  .samples = options->samples,
                                  .allocator = options->renderer.allocator};
    output->pixels = r3d_memory_backend(&desc, error);
    if (!output->pixels || options->backend == BACKEND_MEMORY)
        return output->pixels;
    if (options->backend == BACKEND_GLES)
        return offscreen_gles_backend(output->pixels, options->samples, desc.allocator, error);
    const bool gdi = options->backend == BACKEND_GDI;
#ifdef _WIN32
    const r3d_gdi_desc gdi_desc = {
        .read_back = output->pixels, .mode = R3D_WIN32_NATIVE, .allocator = desc.allocator};
    const r3d_d2d_desc d2d_desc = {
        .read_back = output->pixels, .mode = R3D_WIN32_NATIVE, .allocator = desc.allocator};
    return gdi ? r3d_gdi_backend(&gdi_desc, error) : r3d_d2d_backend(&d2d_desc, error);
#else
    r3d_error_set(error, R3D_ERROR_UNSUPPORTED, "--backend %s needs Windows", gdi ? "gdi" : "d2d");
    return NULL;
#endif
}

r3d_status output_open(render_output *output, const program_options *options, r3d_error *error) {
    *output = (render_output){.options = options};
    output->renderer = r3d_renderer_create(&options->renderer, error);
    if (output->renderer)
        output->backend = open_backend(output, error);
    if (output->backend)
        return R3D_OK;
    output_close(output);
    return error->code;
}

void output_close(render_output *output) {
    r3d_animation_destroy(output->animation);
    if (output->backend != output->pixels)
        r3d_backend_destroy(output->backend);
    r3d_backend_destroy(output->pixels);
    r3d_renderer_destroy(output->renderer);
    *output = (render_output){0};
}

static r3d_status draw_svg(render_output *output, const r3d_scene *scene, r3d_svg_desc desc,
                           r3d_error *error) {
    r3d_backend *svg = open_svg(output->options, desc, error);
    const r3d_status status = svg ? r3d_render(output->renderer, scene, svg, error) : error->code;
    r3d_backend_destroy(svg);
    return status;
}

r3d_status output_draw(const render_output *output, const r3d_scene *scene, r3d_error *error) {
    return output->pixels ? r3d_render(output->renderer, scene, output->backend, error) : R3D_OK;
}

static r3d_animation *start_animation(const program_options *options, r3d_error *error) {
    const uint32_t even = (TURN_MS + options->turntable_frames / 2) / options->turntable_frames;
    const r3d_animation_desc desc = {.quality = options->quality,
                                     .frame_ms = even > LEAST_FRAME_MS ? even : LEAST_FRAME_MS,
                                     .allocator = options->renderer.allocator};
    return r3d_animation_create(&desc, error);
}

r3d_status output_keep_frame(render_output *output, uint32_t frame, r3d_error *error) {
    if (!options_animate(output->options))
        return R3D_OK;
    if (frame == 0) {
        r3d_animation_destroy(output->animation);
        output->animation = start_animation(output->options, error);
    }
    return output->animation ? r3d_animation_add(output->animation, output->pixels, error)
                             : error->code;
}

r3d_status output_encode(render_output *output, const r3d_scene *scene,
                         bool (*write)(void *user, const void *bytes, size_t size), void *user,
                         r3d_error *error) {
    const uint32_t quality = output->options->quality;
    switch (output->options->format) {
    case FORMAT_SVG:
        return draw_svg(output, scene, (r3d_svg_desc){.write = write, .user = user}, error);
    case FORMAT_JPEG:
        return r3d_memory_write_jpeg(output->pixels, write, user, quality, error);
    case FORMAT_WEBP:
        return output->animation
                   ? r3d_animation_write(output->animation, write, user, error)
                   : r3d_memory_write_webp(output->pixels, write, user, quality, error);
    default:
        return r3d_memory_write_png(output->pixels, write, user, error);
    }
}

/* By trying it on one pixel. */
r3d_status output_check_format(const program_options *options, r3d_error *error) {
    if (options->format != FORMAT_JPEG && options->format != FORMAT_WEBP)
        return R3D_OK;
    uint32_t pixel = 0;
    const r3d_memory_desc desc = {.width = 1, .height = 1, .pixels = &pixel};
    render_output trial = {.options = options, .pixels = r3d_memory_backend(&desc, error)};
    r3d_status status = trial.pixels ? output_keep_frame(&trial, 0, error) : error->code;
    if (!status)
        status = output_encode(&trial, NULL, write_nowhere, NULL, error);
    output_close(&trial);
    return status;
}

r3d_status output_save(const char *path, const void *bytes, size_t size, r3d_error *error) {
    system_begin_saving();
    const r3d_status status = r3d_file_save(path, bytes, size, (r3d_allocator){0}, error);
    system_end_saving();
    return status;
}

static r3d_status write_file(render_output *output, const r3d_scene *scene, const char *path,
                             r3d_error *error) {
    const uint32_t quality = output->options->quality;
    switch (output->options->format) {
    case FORMAT_SVG:
        return draw_svg(output, scene, (r3d_svg_desc){.path = path}, error);
    case FORMAT_JPEG:
        return r3d_memory_save_jpeg(output->pixels, path, quality, error);
    case FORMAT_WEBP:
        return output->animation ? r3d_animation_save(output->animation, path, error)
                                 : r3d_memory_save_webp(output->pixels, path, quality, error);
    default:
        return r3d_memory_save_png(output->pixels, path, error);
    }
}

r3d_status output_write(render_output *output, const r3d_scene *scene, const char *path,
                        r3d_error *error) {
    if (path) {
        system_begin_saving();
        const r3d_status status = write_file(output, scene, path, error);
        system_end_saving();
        return status;
    }
    int failure = 0;
    const r3d_status status = output_encode(output, scene, write_stdout, &failure, error);
    if (!failure)
        return status;
    return r3d_error_set(error, R3D_ERROR_FILE, "cannot write to standard output: %s",
                         strerror(failure));
}
