/* Times picking and framing:  pick-bench MODEL [r3d-render's flags] */
#include "programs/flags.h"
#include "programs/model_scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GRID = 40, PICKS = GRID * GRID, FITS = 9 };

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *name, double *times, size_t count) {
    qsort(times, count, sizeof *times, by_value);
    printf("%-26s median %.3f ms, 99th percentile %.3f ms, of %zu\n", name, times[count / 2],
           times[count * 99 / 100], count);
}

/* Only picks that hit are counted: a miss opens no meshlet, and would flatter the figure. */
static r3d_status time_picks(const r3d_scene *scene, uint32_t width, uint32_t height,
                             r3d_error *error) {
    double times[PICKS];
    size_t count = 0;
    for (uint32_t i = 0; i < PICKS; i++) {
        const uint32_t column = i % GRID, row = i / GRID;
        r3d_hit hit;
        const double start = now_ms();
        if (r3d_pick(scene, width, height, (column + 0.5) * width / GRID,
                     (row + 0.5) * height / GRID, &hit, error))
            return error->code;
        times[count] = now_ms() - start;
        count += hit.found;
    }
    if (!count)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "no pick hit the model");
    report("r3d_pick", times, count);
    return R3D_OK;
}

static void time_fit(const char *name, r3d_camera (*fit)(const r3d_scene *, double),
                     const r3d_scene *scene, double aspect) {
    double times[FITS];
    for (uint32_t i = 0; i < FITS; i++) {
        const double start = now_ms();
        fit(scene, aspect);
        times[i] = now_ms() - start;
    }
    report(name, times, FITS);
}

int main(int argc, char **argv) {
    r3d_error error = {.message = "Usage: pick-bench MODEL [flags of r3d-render]"};
    program_options options;
    model_scene shown = {0};
    r3d_mesh *mesh = NULL;
    if (!flags_parse(&options, FOR_RENDER, argc - 1, argv + 1, &error) && options.model_count)
        mesh = r3d_load(options.models[0], NULL, &error);
    const bool timed = mesh && !model_scene_init(&shown, &options, mesh, &error) &&
                       !time_picks(&shown.scene, options.width, options.height, &error);
    if (timed) {
        const double aspect = (double)options.width / options.height;
        time_fit("r3d_camera_fit", r3d_camera_fit, &shown.scene, aspect);
        time_fit("r3d_camera_fit_turntable", r3d_camera_fit_turntable, &shown.scene, aspect);
        printf("%u triangles\n", (unsigned)r3d_mesh_get_info(mesh)->triangle_count);
    } else {
        fprintf(stderr, "pick-bench: %s\n", error.message);
    }
    model_scene_free(&shown);
    flags_free(&options);
    r3d_mesh_destroy(mesh);
    return !timed;
}
