#include "model.h"

#include "print.h"

/* With a depth buffer, one frame's back faces cost less to draw than to rule out. */
static bool is_one_quick_frame(const program_options *options) {
    return !options->bench_frames && !options->turntable_frames && options->format == FORMAT_PNG &&
           options->backend == BACKEND_MEMORY && options->style.order <= R3D_ORDER_DEPTH &&
           options->style.cull != R3D_CULL_BACK;
}

r3d_mesh *model_load(const program_options *options, uint32_t model, r3d_load_scope scope,
                     memory_budget *budget, r3d_error *error) {
    progress_bar bar = progress_start();
    const r3d_image_decoder *const decoders[] = {r3d_tiff_decoder()};
    const r3d_load_options load = {.allocator = budget_allocator(budget),
                                   .threads = options->renderer.threads,
                                   .root = options->root,
                                   .progress = progress_update,
                                   .progress_user = &bar,
                                   .limits.max_memory = budget_bytes(budget),
                                   .draw_once = options->action == ACTION_INFO ||
                                                is_one_quick_frame(options),
                                   .scope = scope,
                                   .decoders = decoders,
                                   .decoder_count = 1};
    r3d_mesh *mesh = r3d_load(options->models[model], &load, error);
    progress_finish(&bar);
    if (!mesh && budget_explain(budget, "loading", error))
        r3d_error_set(error, error->code, "%.300s: %s", options->models[model], error->message);
    return mesh;
}
