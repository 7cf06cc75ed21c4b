/* What edges, sections, drawings and updates cost beside a solid frame. */
#include "scale.h"

#include <r3d/svg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const ways[] = {"",
                                   "--mode solid+edges",
                                   "--section 1,0,0,0",
                                   "--section 0,1,0,0",
                                   "--section 0.3,0.2,1,0.1",
                                   "--section 0,1,0,0 --mode solid+edges"};
enum { WAYS = sizeof ways / sizeof *ways, UPDATES = 21 };

static void report_ways(const settings *setup, const char *name) {
    r3d_mesh *mesh = load_scene(setup, name);
    contender all[WAYS];
    for (size_t i = 0; i < WAYS; i++)
        contender_start(&all[i], setup, name, mesh, ways[i]);
    const double start = now_ms();
    contender_draw(&all[1]);
    const double first = now_ms() - start;
    race(all, WAYS);
    printf("%s: solid %.2f ms; the first frame with edges %.0f ms\n", name, all[0].ms, first);
    for (size_t i = 1; i < WAYS; i++)
        printf("  %.2f times with %s\n", all[i].ms / all[0].ms, ways[i]);
    for (size_t i = 0; i < WAYS; i++)
        contender_finish(&all[i]);
    r3d_mesh_destroy(mesh);
}

static bool count_bytes(void *user, const void *bytes, size_t size) {
    (void)bytes;
    *(size_t *)user += size;
    return true;
}

/* The model is seen as the scan is, from where it fills the picture. */
static void report_drawing(const settings *setup, const char *name) {
    char path[1024];
    r3d_error error;
    (void)snprintf(path, sizeof path, "%s/%s.obj", setup->folder, name);
    r3d_mesh *mesh = r3d_load_obj(path, NULL, &error);
    if (!mesh)
        die("%s", error.message);
    contender all[3];
    size_t bytes[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        contender_start(&all[i], setup, "scan", mesh,
                        i == 0   ? ""
                        : i == 1 ? "--mode drawing"
                                 : "--mode drawing --hidden dashed");
        r3d_scene *scene = &all[i].shown.scene;
        scene->cull = R3D_CULL_AUTO;
        all[i].shown.first_camera = scene->camera = r3d_camera_fit_turntable(scene, 16.0 / 9);
        if (i == 0)
            continue;
        r3d_backend_destroy(all[i].backend);
        all[i].backend = r3d_svg_backend(
            &(r3d_svg_desc){.width = 1920, .height = 1080, .write = count_bytes, .user = &bytes[i]},
            NULL);
    }
    const double start = now_ms();
    contender_draw(&all[1]);
    const double first = now_ms() - start, kilobytes = (double)bytes[1] / 1e3;
    race(all, 3);
    printf("%s as an SVG drawing of %.0f KB: %.1f ms, %.1f dashed, %.1f the first time; solid %.2f "
           "ms\n",
           name, kilobytes, all[1].ms, all[2].ms, first, all[0].ms);
    for (size_t i = 0; i < 3; i++)
        contender_finish(&all[i]);
    r3d_mesh_destroy(mesh);
}

static double time_update(r3d_mesh *mesh, r3d_mesh_changes changes) {
    r3d_error error;
    const double start = now_ms();
    if (r3d_mesh_update(mesh, &changes, &error))
        die("%s", error.message);
    return now_ms() - start;
}

/* Of the model's first 100,000 triangles. */
static void report_update(const settings *setup, const char *name) {
    model source = model_read(setup->folder, name);
    uint32_t *numbers = must_resize(NULL, source.vertex_count * sizeof *numbers);
    float *positions = must_resize(NULL, source.vertex_count * sizeof(float[3]));
    memset(numbers, 255, source.vertex_count * sizeof *numbers);
    r3d_mesh_desc desc = {.positions = positions,
                          .colors = source.normals,
                          .indices = source.indices,
                          .index_count = 300000};
    for (uint32_t *index = source.indices; index < source.indices + desc.index_count; index++) {
        if (numbers[*index] == R3D_NONE) {
            numbers[*index] = desc.vertex_count++;
            memcpy(positions + 3 * (size_t)numbers[*index], source.positions + 3 * (size_t)*index,
                   sizeof(float[3]));
        }
        *index = numbers[*index];
    }
    desc.updatable = true;
    r3d_mesh *mesh = r3d_mesh_create(&desc, NULL);
    desc.updatable = false;
    double times[3][UPDATES];
    for (size_t i = 0; i < UPDATES; i++) {
        const double start = now_ms();
        r3d_mesh_destroy(r3d_mesh_create(&desc, NULL));
        times[0][i] = now_ms() - start;
        times[1][i] = time_update(mesh, (r3d_mesh_changes){.positions = positions});
        times[2][i] = time_update(mesh, (r3d_mesh_changes){.colors = desc.colors});
    }
    printf("100,000 triangles of %s: new positions, and normals from them, %.2f ms; new colours "
           "%.2f ms; a new mesh %.1f ms\n",
           name, median(times[1], UPDATES), median(times[2], UPDATES), median(times[0], UPDATES));
    r3d_mesh_destroy(mesh);
    free(numbers);
    free(positions);
    model_free(&source);
}

void report_engineering(const settings *setup) {
    static const char *const cut[] = {"scan", "rods", "spot", "herd"}, *const drawn[] = {"fandisk",
                                                                                         "drum",
                                                                                         "scan"};
    for (size_t i = 0; i < sizeof cut / sizeof *cut; i++)
        if (is_wanted(setup, cut[i]))
            report_ways(setup, cut[i]);
    for (size_t i = 0; is_wanted(setup, "drawings") && i < sizeof drawn / sizeof *drawn; i++)
        report_drawing(setup, drawn[i]);
    for (size_t i = 0; is_wanted(setup, "updates") && i < 2; i++)
        report_update(setup, cut[i]);
}
