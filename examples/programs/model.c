#include "model.h"

#include <stdio.h>

r3d_mesh *model_load(const program_options *options, const char *path, r3d_load_options load,
                     r3d_error *error) {
    const r3d_image_decoder *const decoders[] = {r3d_tiff_decoder()};
    load.decoders = decoders;
    load.decoder_count = 1;
    load.threads = options->renderer.threads;
    load.root = options->root;
    load.limits.max_memory = (uint64_t)options->max_megabytes << 20;
    return r3d_load(path, &load, error);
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
