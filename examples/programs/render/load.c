#include "load.h"

#include "budget.h"
#include "system.h"

#include "programs/model.h"

enum { BAR_WIDTH = 40, BAR_DELAY_MS = 150 };

/* On stderr, if that is a terminal. It appears once a load has taken a while. */
typedef struct progress_bar {
    double start_ms;
    int percent; /* as shown, or -1 */
} progress_bar;

static bool show_progress(void *user, float fraction) {
    progress_bar *bar = user;
    const int percent = (int)(fraction * 100);
    if (percent == bar->percent || system_now_ms() - bar->start_ms < BAR_DELAY_MS)
        return true;
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < percent * BAR_WIDTH / 100 ? '#' : '-';
    fprintf(stderr, "\rLoading [%s] %3d%%", cells, percent);
    (void)fflush(stderr);
    bar->percent = percent;
    return true;
}

/* With a depth buffer, one frame's back faces cost less to draw than to rule out. */
static bool is_one_quick_frame(const program_options *options) {
    return !options->bench_frames && !options->turntable_frames && options->format != FORMAT_SVG &&
           options->backend == BACKEND_MEMORY && options->style.order <= R3D_ORDER_DEPTH &&
           options->style.cull != R3D_CULL_BACK;
}

r3d_load_scope load_scope_of(const program_options *options) {
    return options->action == ACTION_INFO ? R3D_LOAD_NO_PIXELS : R3D_LOAD_ALL;
}

r3d_load_options load_options_for(const program_options *options, r3d_load_scope scope) {
    r3d_load_options load = {.draw_once =
                                 options->action == ACTION_INFO || is_one_quick_frame(options),
                             .scope = scope,
                             .only_variant = options->action == ACTION_INFO ? NULL
                                             : options->variant             ? options->variant
                                                                            : ""};
    model_fit_textures(options, &load);
    return load;
}

r3d_mesh *load_with_progress(const program_options *options, const char *path, r3d_load_scope scope,
                             r3d_error *error) {
    progress_bar bar = {system_now_ms(), -1};
    r3d_load_options load = load_options_for(options, scope);
    load.allocator = options->renderer.allocator;
    load.progress = system_is_terminal(stderr) ? show_progress : NULL;
    load.progress_user = &bar;
    r3d_mesh *mesh = model_load(options, path, load, error);
    if (bar.percent >= 0)
        fprintf(stderr, "\r%*s\r", BAR_WIDTH + (int)strlen("Loading [] 100%"), "");
    if (!mesh && budget_explain("loading", error))
        r3d_error_set(error, error->code, "%.300s: %s", path, error->message);
    return mesh;
}
