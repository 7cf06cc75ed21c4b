/* bench-svg FOLDER MODEL [r3d-render's flags]: writes the model as bitmaps.svg and, with
 * `paths_only`, as paths.svg; and as the memory backend draws it at 1 and 3 times the size,
 * as 1.png and 3.png. Prints the milliseconds that each SVG took. */
#include "programs/flags.h"
#include "programs/model_scene.h"

#include <r3d/svg.h>
#include <stdio.h>
#include <stdlib.h>

static r3d_error error;
static r3d_renderer *renderer;
static model_scene shown;
static program_options options;

static void check(bool good) {
    if (!good) {
        (void)fprintf(stderr, "bench-svg: %s\n", error.message);
        exit(1);
    }
}

static void write_svg(const char *folder, const char *name, bool paths_only) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.svg", folder, name);
    r3d_backend *svg = r3d_svg_backend(&(r3d_svg_desc){.width = options.width,
                                                       .height = options.height,
                                                       .path = path,
                                                       .aliased = options.samples == 1,
                                                       .paths_only = paths_only},
                                       &error);
    check(svg && r3d_render(renderer, &shown.scene, svg, &error) == R3D_OK);
    printf("%s %.0f\n", name, r3d_renderer_stats(renderer).total_ms);
    r3d_backend_destroy(svg);
}

static void write_png(const char *folder, uint32_t zoom) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%u.png", folder, (unsigned)zoom);
    r3d_backend *memory = r3d_memory_backend(&(r3d_memory_desc){.width = zoom * options.width,
                                                                .height = zoom * options.height,
                                                                .samples = options.samples},
                                             &error);
    check(memory && r3d_render(renderer, &shown.scene, memory, &error) == R3D_OK &&
          r3d_memory_save_png(memory, path, &error) == R3D_OK);
    r3d_backend_destroy(memory);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        (void)fputs("usage: bench-svg FOLDER MODEL [r3d-render's flags]\n", stderr);
        return 2;
    }
    check(flags_parse(&options, FOR_RENDER, argc - 2, argv + 2, &error) == R3D_OK);
    const r3d_mesh *mesh = r3d_load(options.models[0], NULL, &error);
    check(mesh && model_scene_init(&shown, &options, mesh, &error) == R3D_OK);
    renderer = r3d_renderer_create(&options.renderer, &error);
    check(renderer);
    write_svg(argv[1], "paths", true);
    write_svg(argv[1], "bitmaps", false);
    write_png(argv[1], 1);
    write_png(argv[1], 3);
    return 0;
}
