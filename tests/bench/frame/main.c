/* The frame benchmark. tests/bench/run builds and starts it. */
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct scene_row {
    const char *name;
    int levels;                   /* a pixel differs if a channel is off by more than this */
    double most_percent;          /* of the pixels may differ */
    const char *inside, *grazing; /* other views, for the scenes of scenes.tsv */
    /* OpenGL picks a stroke's pixels by other rules, and has other samples. So these may match any
     * colour from the least to the most of those this many pixels away. */
    int reach;
} scene_row;

static const scene_row scenes[] = {
    {"spot", 24, 0.02, "--eye 0,0.1,0.1 --target 0,0.6,-0.7 --fov 100",
     "--eye 0.5,0.05,0.9 --target 0.4,0,0", 0},
    {"bunny", 4, 0.02, "--eye 0.2,-0.3,0.1 --target -0.6,0.6,0 --fov 100",
     "--eye 0.9,0.2,0.5 --target 0,0.3,0.1", 0},
    {"scan", 4, 0.02, "--eye 0.2,-0.3,0.1 --target -0.6,0.6,0 --fov 100",
     "--eye 0.9,0.2,0.5 --target 0,0.3,0.1", 0},
    {"hall", 24, 0.3, "--eye 2,0,2 --target 9,1,20 --fov 100",
     "--eye 0,-2.9,21 --target 0.5,-2.95,0", 0},
    {"herd", 24, 0.6, "--eye 0,0.1,0.1 --target 5,0,-7 --fov 100",
     "--eye 0.75,0.9,22 --target 0,0.9,0", 0},
    {"smooth", 4, 0.02, .reach = 1},
    {"facets", 24, 0.02, .reach = 0},
    {"rods", 24, 0.1, .reach = 0},
    {"tree", 24, 0.6, .reach = 0},
    {"haze", 24, 0.6, .reach = 0},
    {"glass", 24, 0.02, .reach = 0},
    {"wire", 24, 0.3, .reach = 1},
    {"edges", 24, 0.6, .reach = 1},
    {"cloud", 24, 0.02, .reach = 1},
};

/* RGBA rows, `stride` bytes apart. */
typedef struct frame_view {
    const uint8_t *top;
    ptrdiff_t stride;
    int width, height;
} frame_view;

static int channel_at(frame_view of, int x, int y, int channel) {
    x = x < 0 ? 0 : x < of.width ? x : of.width - 1;
    y = y < 0 ? 0 : y < of.height ? y : of.height - 1;
    return of.top[y * of.stride + 4 * (ptrdiff_t)x + channel];
}

static bool stands_out(frame_view own, frame_view other, int x, int y, const scene_row *row) {
    for (int channel = 0; channel < 3; channel++) {
        const int value = channel_at(own, x, y, channel);
        bool above = true, below = true;
        for (int dy = -row->reach; dy <= row->reach; dy++) {
            for (int dx = -row->reach; dx <= row->reach; dx++) {
                above &= value > channel_at(other, x + dx, y + dy, channel) + row->levels;
                below &= value < channel_at(other, x + dx, y + dy, channel) - row->levels;
            }
        }
        if (above || below)
            return true;
    }
    return false;
}

static double percent_differing(contender *ours, const scene_row *row) {
    const uint32_t width = ours->options.width, height = ours->options.height;
    const ptrdiff_t stride = 4 * (ptrdiff_t)width;
    uint8_t *theirs = must_resize(NULL, (size_t)stride * height);
    peer_resize(width, height, ours->options.samples);
    peer_draw(&ours->shown.scene);
    peer_read(theirs);
    contender_draw(ours);
    const frame_view a = {r3d_memory_get_image(ours->backend).pixels, stride, (int)width,
                          (int)height},
                     b = {theirs + stride * (height - 1), -stride, a.width, a.height};
    size_t count = 0;
    for (int y = 0; y < a.height; y++)
        for (int x = 0; x < a.width; x++)
            count += stands_out(a, b, x, y, row) || stands_out(b, a, x, y, row);
    free(theirs);
    return 100 * (double)count / width / height;
}

/* With `sorted`, the peer blends in the order that this one view calls for. */
static void load_peer(const settings *setup, const contender *like, const char *name, bool sorted) {
    model source = read_scene(setup, name);
    if (sorted)
        model_sort(&source, like->shown.scene.camera.eye);
    peer_load(&source, &like->shown.scene);
    peer_resize(like->options.width, like->options.height, like->options.samples);
    model_free(&source);
}

static bool report_speed(const settings *setup, const scene_row *row, const r3d_mesh *mesh) {
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    contender pair[2];
    contender_start(&pair[0], setup, row->name, mesh, "");
    contender_start(&pair[1], setup, row->name, mesh, "peer");
    load_peer(setup, &pair[0], row->name, false);
    race(pair, 2);
    if (info->materials[0].transparency > 0)
        load_peer(setup, &pair[0], row->name, true);
    const double differing = percent_differing(&pair[0], row);
    printf("%-6s %10u %7.2f %11.2f %6.1f   %.4f%% by more than %d (limit %g%%)\n", row->name,
           (unsigned)(info->triangle_count + info->point_count), pair[0].ms, pair[1].ms,
           pair[1].ms / pair[0].ms, differing, row->levels, row->most_percent);
    contender_finish(&pair[0]);
    contender_finish(&pair[1]);
    return differing <= row->most_percent;
}

static bool report_options(const settings *setup, const scene_row *row, const r3d_mesh *mesh) {
    const char *extras[] = {"", "--cull auto", "--aa 4", "--threads 1"};
    contender all[4];
    for (size_t i = 0; i < 4; i++)
        contender_start(&all[i], setup, row->name, mesh, extras[i]);
    race(all, 4);
    const r3d_stats last = r3d_renderer_stats(all[0].renderer);
    printf("%-6s %8.2f %11.2f %8.2f %12.2f %9.0f%% %7.0f%%\n", row->name, all[0].ms,
           all[1].ms / all[0].ms, all[2].ms / all[0].ms, all[3].ms / all[0].ms,
           100 * last.transform_ms / last.total_ms, 100 * last.backend_ms / last.total_ms);
    for (size_t i = 0; i < 4; i++)
        contender_finish(&all[i]);
    return true;
}

static bool report_order(const settings *setup, const scene_row *row, const r3d_mesh *mesh) {
    contender all[3];
    contender_start(&all[0], setup, row->name, mesh, "--order exact");
    contender_start(&all[1], setup, row->name, mesh, "peer");
    contender_start(&all[2], setup, row->name, mesh, "--order depth");
    load_peer(setup, &all[0], row->name, false);
    race(all, 3);
    contender_draw(&all[0]);
    contender_draw(&all[2]);
    printf("%-6s %8.2f %11.2f %6.2f %10llu %10llu\n", row->name, all[0].ms, all[1].ms,
           all[0].ms / all[1].ms,
           (unsigned long long)r3d_renderer_stats(all[0].renderer).triangles_drawn,
           (unsigned long long)r3d_renderer_stats(all[2].renderer).triangles_drawn);
    for (size_t i = 0; i < 3; i++)
        contender_finish(&all[i]);
    return true;
}

static bool report_views(const settings *setup, const scene_row *row, const r3d_mesh *mesh) {
    const char *views[] = {row->inside,      row->grazing,     "--size 1x1",
                           "--size 333x777", "--size 4099x61", "--size 8192x8192"};
    bool close = true;
    printf("%-6s", row->name);
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        contender ours;
        contender_start(&ours, setup, row->name, mesh, views[i]);
        /* The peer's 24-bit depths need a near plane that is not too near. */
        ours.shown.scene.camera.near_plane = 0.05;
        if (i == 0)
            load_peer(setup, &ours, row->name, false);
        const double differing = percent_differing(&ours, row);
        printf(" %8.4f%%", differing);
        close &= differing <= row->most_percent;
        contender_finish(&ours);
    }
    printf(" %5g%%\n", row->most_percent);
    return close;
}

static const struct {
    const char *name, *heading;
    bool (*report)(const settings *, const scene_row *, const r3d_mesh *);
    bool is_wide; /* it has the scenes of wide.tsv too */
} tables[] = {
    {"speed", "scene  primitives  r3d ms llvmpipe ms  ratio   pixels that differ", report_speed,
     true},
    {"options", "scene    r3d ms --cull auto   --aa 4  --threads 1  transform  backend",
     report_options, true},
    {"order", "scene  exact ms llvmpipe ms  ratio  triangles with depth", report_order, false},
    {"views", "scene     inside   grazing       1x1   333x777   4099x61 8192x8192  limit",
     report_views, false},
};

static void print_machine(const settings *setup) {
    char line[256] = "";
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && fgets(line, sizeof line, file) && strncmp(line, "model name", 10) != 0)
        line[0] = 0;
    if (file)
        (void)fclose(file);
    contender probe;
    r3d_mesh *mesh = load_scene(setup, "hall");
    contender_start(&probe, setup, "hall", mesh, "");
    const r3d_stats stats = r3d_renderer_stats(probe.renderer);
    printf("processor%sr3d: %s, %u threads; peer: %s\n",
           line[0] ? strchr(line, ':') : ": unknown\n", r3d_simd_name(stats.simd),
           (unsigned)stats.threads, peer_start(stats.threads));
    contender_finish(&probe);
    r3d_mesh_destroy(mesh);
}

static bool report_table(const settings *setup, size_t table) {
    bool close = true;
    print_machine(setup);
    puts(tables[table].heading);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        if ((setup->only && strcmp(setup->only, scenes[i].name) != 0) ||
            !(scenes[i].inside || tables[table].is_wide))
            continue;
        r3d_mesh *mesh = load_scene(setup, scenes[i].name);
        close &= tables[table].report(setup, &scenes[i], mesh);
        r3d_mesh_destroy(mesh);
        (void)fflush(stdout);
    }
    return close;
}

int main(int argc, char **argv) {
    if (argc < 4)
        die("usage: frame-bench SCENES_FOLDER R3D_RENDER PART [SCENE] [r3d-render flags]");
    settings setup = {.folder = argv[1], .flags = argv + 4};
    if (argc > 4 && argv[4][0] != '-')
        setup.only = *setup.flags++;
    const char *part = argv[3];
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        if (!strcmp(part, tables[i].name))
            return report_table(&setup, i) ? 0 : 1;
    if (!strcmp(part, "scale"))
        report_scale(&setup);
    else if (!strcmp(part, "engineering"))
        report_engineering(&setup);
    else if (!strcmp(part, "processes"))
        report_processes(&setup, argv[0], argv[2]);
    else if (!strcmp(part, "peer-thumbnail") && setup.only)
        draw_peer_thumbnail(&setup, setup.only);
    else
        die("the parts are speed, options, order, views, scale, engineering and processes");
    return 0;
}
