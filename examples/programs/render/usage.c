#include "usage.h"

#include "names.h"

#include "common/path.h"

#define WRONG(...) r3d_error_set(error, R3D_ERROR_ARGUMENT, __VA_ARGS__)

/* A name with no extension, such as /dev/stdout, gets a PNG. */
static r3d_status settle_format(program_options *o, r3d_error *error) {
    const char *extension = o->output ? path_extension(o->output) : "";
    const render_format named = format_of_extension(extension);
    if (named != FORMAT_FROM_NAME && o->format != FORMAT_FROM_NAME && o->format != named)
        return WRONG("--format does not agree with the name %s", o->output);
    if (o->format == FORMAT_FROM_NAME && named == FORMAT_FROM_NAME && *extension)
        return WRONG("-o needs a name that ends in .png, .jpg, .webp or .svg, not \"%s\"",
                     o->output);
    if (o->format == FORMAT_FROM_NAME)
        o->format = named == FORMAT_FROM_NAME ? FORMAT_PNG : named;
    return R3D_OK;
}

static r3d_status check_together(const program_options *o, r3d_error *error) {
    if (o->action == ACTION_INFO)
        return R3D_OK;
    if (o->output && o->model_count > 1)
        return WRONG("-o names one picture, but there are several models (%s, %s); use --out-dir",
                     o->models[0], o->models[1]);
    if (o->action == ACTION_BENCH && o->turntable_frames)
        return WRONG("--bench and --turntable cannot be used together");
    if (options_to_stdout(o) && o->action == ACTION_BENCH)
        return WRONG("--bench prints to standard output, so -o - cannot be used with it");
    if (options_to_stdout(o) && options_number_files(o))
        return WRONG("--turntable writes numbered files, so -o - cannot be used with it, except "
                     "with --format webp");
    if (o->format == FORMAT_JPEG && o->style.background_transparency > 0)
        return WRONG("JPEG has no transparency, so --background none needs PNG, WebP or SVG");
    if (o->format == FORMAT_WEBP && (o->width > R3D_MAX_WEBP_SIZE || o->height > R3D_MAX_WEBP_SIZE))
        return WRONG("--size %ux%u is too large for WebP, which allows %d pixels a side", o->width,
                     o->height, R3D_MAX_WEBP_SIZE);
    if (o->format == FORMAT_SVG && o->backend != BACKEND_MEMORY)
        return WRONG("--backend gdi, d2d and gles draw pixels, and cannot write SVG");
    if (o->style.order == R3D_ORDER_DEPTH &&
        (o->format == FORMAT_SVG || o->backend == BACKEND_GDI || o->backend == BACKEND_D2D))
        return WRONG(
            "--order depth needs a depth buffer, which only the memory and gles backends have");
    return R3D_OK;
}

r3d_status usage_check(program_options *options, r3d_error *error) {
    if (options->action == ACTION_HELP || options->action == ACTION_VERSION)
        return R3D_OK;
    const r3d_status status = settle_format(options, error);
    return status ? status : check_together(options, error);
}
