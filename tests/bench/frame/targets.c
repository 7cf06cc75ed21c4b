/* One scene on targets of many sizes and formats. */
#include "scale.h"

#include <stdio.h>

/* Each odd row has ten times the pixels of the one before. */
static void report_sizes(const settings *setup, const char *name, const r3d_mesh *mesh) {
    static const char *const sizes[] = {"--size 320x240", "--size 1012x759", "--size 1214x683",
                                        "--size 3840x2160"};
    model source = read_scene(setup, name);
    double before = 0;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        contender pair[2];
        contender_start(&pair[0], setup, name, mesh, sizes[i]);
        contender_start(&pair[1], setup, name, mesh, "peer");
        const program_options *options = &pair[0].options;
        start_peer_like(&pair[0]);
        if (i == 0)
            peer_load(&source, &pair[0].shown.scene);
        peer_resize(options->width, options->height, options->samples);
        race(pair, 2);
        printf("%-6s %4ux%-4u %8.3f %11.2f %6.1f", name, options->width, options->height,
               pair[0].ms, pair[1].ms, pair[1].ms / pair[0].ms);
        if (i % 2)
            printf(" %6.1fx", pair[0].ms / before);
        putchar('\n');
        before = pair[0].ms;
        contender_finish(&pair[0]);
        contender_finish(&pair[1]);
    }
    model_free(&source);
}

static const struct {
    const char *name;
    r3d_memory_desc desc;
    bool see_through;
} formats[] = {
    {"RGBA", {.format = R3D_RGBA8}, false},
    {"BGRA", {.format = R3D_BGRA8}, false},
    {"RGB565", {.format = R3D_RGB565}, false},
    {"565 dithered", {.format = R3D_RGB565_SWAPPED, .dither = true}, false},
    {"premultiplied", {.premultiplied = true}, true},
    {"straight", {.premultiplied = false}, true},
    {"overlay", {.overlay = true}, true},
    {"565 overlay", {.format = R3D_RGB565, .overlay = true}, true},
    {"with depths", {.keep_depth = true}, false},
};
enum { FORMATS = sizeof formats / sizeof *formats };

static void report_formats(const settings *setup, const r3d_mesh *spot, const char *flags) {
    contender all[FORMATS];
    for (size_t i = 0; i < FORMATS; i++) {
        contender_start(&all[i], setup, "spot", spot, flags);
        r3d_memory_desc desc = formats[i].desc;
        desc.width = all[i].options.width;
        desc.height = all[i].options.height;
        desc.samples = all[i].options.samples;
        r3d_error error;
        if (r3d_memory_resize(all[i].backend, &desc, &error))
            die("%s", error.message);
        all[i].shown.scene.background_transparency = formats[i].see_through;
    }
    race(all, FORMATS);
    printf("spot %s: %s %.3f ms; as multiples of that", flags, formats[0].name, all[0].ms);
    for (size_t i = 1; i < FORMATS; i++)
        printf(", %s %.2f", formats[i].name, all[i].ms / all[0].ms);
    putchar('\n');
    for (size_t i = 0; i < FORMATS; i++)
        contender_finish(&all[i]);
}

void report_targets(const settings *setup, const r3d_mesh *spot) {
    if (is_wanted(setup, "sizes")) {
        r3d_mesh *bunny = load_scene(setup, "bunny");
        puts("scene  size        r3d ms llvmpipe ms  ratio  growth");
        report_sizes(setup, "spot", spot);
        report_sizes(setup, "bunny", bunny);
        r3d_mesh_destroy(bunny);
    }
    if (is_wanted(setup, "formats")) {
        report_formats(setup, spot, "--size 320x240 --threads 1");
        report_formats(setup, spot, "--size 1920x1080 --aa 4");
        report_formats(setup, spot, "--size 3840x2160");
    }
}
