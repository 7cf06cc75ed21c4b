/* r3d-render: draws models into PNG, JPEG, WebP and SVG files. */
#include "budget.h"
#include "draft_queue.h"
#include "guard.h"
#include "load.h"
#include "names.h"
#include "output.h"
#include "pictures.h"
#include "print.h"
#include "system.h"
#include "usage.h"
#include "wanted.h"

#include "common/path.h"
#include "common/program.h"
#include "programs/flags.h"
#include "programs/model.h"
#include "programs/model_scene.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

typedef struct render_run {
    const program_options *options;
    render_output output;
    file_guard guard;
    wanted_names wanted;
    uint32_t *duplicates; /* for each model */
    uint32_t model;       /* the one at hand */
    draft_queue *queue;
    model_draft *draft; /* of the model at hand, if it has one */
    double load_ms;
    r3d_error error;
} render_run;

static r3d_status out_of_memory(render_run *run) {
    return r3d_error_set(&run->error, R3D_ERROR_MEMORY, "out of memory");
}

static r3d_status write_frames(render_run *run, model_scene *shown) {
    const picture_job job = {.options = run->options,
                             .model = run->model,
                             .duplicates = run->duplicates[run->model],
                             .draft = run->draft,
                             .shown = shown,
                             .output = &run->output,
                             .guard = &run->guard};
    return pictures_write(&job, &run->error);
}

static int compare_times(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static r3d_status bench(render_run *run, model_scene *shown) {
    const uint32_t frames = run->options->bench_frames;
    double *times = calloc(frames, sizeof *times);
    if (!times)
        return out_of_memory(run);
    r3d_status status = R3D_OK;
    for (uint32_t i = 0; i < frames && !status; i++) {
        model_scene_turn(shown, i, frames);
        const double start = system_now_ms();
        status = r3d_render(run->output.renderer, &shown->scene, run->output.backend, &run->error);
        times[i] = system_now_ms() - start;
    }
    qsort(times, frames, sizeof *times, compare_times);
    const double median = (times[(frames - 1) / 2] + times[frames / 2]) / 2;
    free(times);
    if (!status && run->options->output)
        status = write_frames(run, shown);
    if (!status) {
        const r3d_stats stats = r3d_renderer_stats(run->output.renderer);
        print_bench(run->options->models[run->model], r3d_mesh_get_info(shown->object.mesh),
                    run->load_ms, median, &stats);
    }
    return status;
}

static bool draw(render_run *run, const r3d_mesh *mesh) {
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    model_scene shown = {0};
    r3d_status status =
        run->draft ? R3D_OK : model_scene_init(&shown, run->options, mesh, &run->error);
    if (!status)
        status = guard_add_files(&run->guard, run->model, info, &run->error);
    if (!status && !run->output.backend)
        status = output_open(&run->output, run->options, &run->error);
    if (!status)
        status =
            run->options->action == ACTION_BENCH ? bench(run, &shown) : write_frames(run, &shown);
    if (status) {
        budget_explain("drawing", &run->error);
        print_message(run->options->models[run->model], run->error.message);
        if (strstr(run->error.message, "R3D_ORDER_FAST"))
            print_message("hint", "--order fast asks for R3D_ORDER_FAST");
    }
    /* The memory that one model's frames keep must not count against the next. */
    if (run->options->max_megabytes)
        output_close(&run->output);
    model_scene_free(&shown);
    return !status;
}

/* Draws the model, or prints its facts. */
static bool present(render_run *run, const r3d_mesh *mesh) {
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    const program_options *options = run->options;
    const char *model = options->models[run->model];
    (void)model_print_warnings("r3d-render", info);
    uint32_t warnings = info->warning_count;
    if (options->action == ACTION_INFO)
        print_info(model, info);
    else if (options->model_count > 1)
        warnings += wanted_search(&run->wanted, model, mesh);
    else if (!wanted_require(&run->wanted, model, mesh))
        return false;
    if (options_check_strict(options, warnings > 0, &run->error)) {
        print_message(model, run->error.message);
        return false;
    }
    return options->action == ACTION_INFO || draw(run, mesh);
}

/* With all threads on this one model. */
static bool load_and_present(render_run *run) {
    draft_queue_pause(run->queue);
    const double start = system_now_ms();
    r3d_mesh *mesh = load_with_progress(run->options, run->options->models[run->model],
                                        load_scope_of(run->options), &run->error);
    run->load_ms = system_now_ms() - start;
    if (!mesh)
        print_message(NULL, run->error.message);
    const bool good = mesh && present(run, mesh);
    r3d_mesh_destroy(mesh);
    return good;
}

static bool process_model(render_run *run) {
    model_draft *draft = draft_queue_take(run->queue);
    if (!draft || guard_is_stale(&run->guard, run->model, r3d_mesh_get_info(draft->mesh))) {
        draft_destroy(draft);
        return load_and_present(run);
    }
    run->draft = draft;
    const bool good = present(run, draft->mesh);
    run->draft = NULL;
    draft_destroy(draft);
    return good;
}

static r3d_status make_folders(render_run *run, const char *path) {
    const size_t length = strlen(path);
    char *start = calloc(length + 1, 1);
    if (!start)
        return out_of_memory(run);
    int failure = 0;
    /* Only the last result counts: a drive or a share cannot be made, and need not be. */
    for (size_t i = 0; i < length; i++) {
        start[i] = path[i];
        if (i + 1 == length || strchr(PATH_SEPARATORS, path[i + 1]))
            failure = system_make_folder(start);
    }
    free(start);
    return failure ? r3d_error_set(&run->error, R3D_ERROR_FILE, "cannot make the folder %.300s: %s",
                                   path, strerror(failure))
                   : R3D_OK;
}

/* What would fail for every model fails here, before any is loaded. */
static r3d_status prepare(render_run *run) {
    const program_options *options = run->options;
    static const char *const binary[] = {
        [FORMAT_PNG] = "PNG", [FORMAT_JPEG] = "JPEG", [FORMAT_WEBP] = "WebP"};
    if (options_to_stdout(options) && binary[options->format] && system_is_terminal(stdout))
        return r3d_error_set(&run->error, R3D_ERROR_FILE,
                             "will not write a %s to a terminal; redirect standard output",
                             binary[options->format]);
    run->duplicates = count_duplicate_names(options);
    r3d_status status = run->duplicates && wanted_open(&run->wanted, options)
                            ? output_check_format(options, &run->error)
                            : out_of_memory(run);
    if (!status)
        status = output_open(&run->output, options, &run->error);
    if (status)
        budget_explain("a picture of this size", &run->error);
    else
        status = guard_open(&run->guard, options, &run->error);
    if (run->options->max_megabytes)
        output_close(&run->output);
    if (!status && options->out_dir && options->action == ACTION_DRAW)
        status = make_folders(run, options->out_dir);
    return status;
}

static int process_models(const program_options *options) {
    render_run run = {.options = options};
    const uint32_t count = options->model_count;
    const bool ready = options->action == ACTION_INFO || prepare(&run) == R3D_OK;
    if (!ready)
        print_message(NULL, run.error.message);
    run.queue = ready ? draft_queue_create(options) : NULL;
    uint32_t failures = 0;
    for (; ready && run.model < count; run.model++) {
        if (count > 1) {
            fprintf(stderr, "[%u/%u] ", run.model + 1, count);
            print_text(stderr, options->models[run.model], "\n");
        }
        failures += !process_model(&run);
    }
    const bool all_found = wanted_all_found(&run.wanted);
    if (failures && count > 1)
        fprintf(stderr, "r3d-render: %u of %u models failed\n", failures, count);
    draft_queue_destroy(run.queue);
    output_close(&run.output);
    guard_close(&run.guard);
    wanted_close(&run.wanted);
    free(run.duplicates);
    return ready && all_found && !failures ? EXIT_DONE : EXIT_FAILED;
}

static bool load_panorama(program_options *options) {
    r3d_error error;
    if (options->action == ACTION_INFO || !look_load_panorama(options, &error))
        return true;
    print_message(budget_explain("loading", &error) ? options->panorama_path : NULL, error.message);
    return false;
}

/* As a renderer finds it; or 0, which leaves each to find it again. */
static uint32_t default_thread_count(void) {
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    const uint32_t count = r3d_renderer_stats(renderer).threads;
    r3d_renderer_destroy(renderer);
    return count;
}

static void print_help(void) {
    puts("Usage: r3d-render MODEL... [flags]\n\n"
         "Draws glTF, OBJ, STL, PLY, 3MF and 3ds Max text models, with no GPU. With no flags it\n"
         "writes NAME-render.png into the current folder. A later flag overrides an earlier one.");
    flags_print_help(FOR_RENDER);
    puts("\nExamples\n"
         "  r3d-render chair.obj\n"
         "  r3d-render chair.obj -o chair.png --size 512x512 --background none\n"
         "  r3d-render chair.obj --material seat=c03020 --hide cushion\n"
         "  r3d-render part.stl --view top --ortho --mode hidden-line -o plan.svg\n"
         "  r3d-render models/*.obj --out-dir thumbnails --size 256x256\n"
         "  r3d-render chair.obj --turntable 36 -o chair.webp\n\n"
         "Exit status: 0 done, 1 failed, 2 wrong usage.");
}

static int render_main(int count, char *const *words) {
    system_start();
    program_options options;
    r3d_error error;
    int status = EXIT_DONE;
    if (flags_parse(&options, FOR_RENDER, count, words, &error) || usage_check(&options, &error)) {
        print_message(NULL, error.message);
        fputs("Usage: r3d-render MODEL... [flags]. See r3d-render --help.\n", stderr);
        status = error.code == R3D_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
    } else if (options.action == ACTION_HELP) {
        print_help();
    } else if (options.action == ACTION_VERSION) {
        puts("r3d-render " R3D_VERSION);
    } else {
        options.renderer.allocator = budget_start(options.max_megabytes);
        if (!options.renderer.threads.count)
            options.renderer.threads.count = default_thread_count();
        status = load_panorama(&options) ? process_models(&options) : EXIT_FAILED;
    }
    flags_free(&options);
    const int failure = fflush(stdout) != 0 ? errno : ferror(stdout) ? EIO : 0;
    if (failure && status == EXIT_DONE) {
        print_message("cannot write to standard output", strerror(failure));
        status = EXIT_FAILED;
    }
    return status;
}

int PROGRAM_MAIN(int argc, native_char **argv) { return program_run(argc, argv, render_main); }
