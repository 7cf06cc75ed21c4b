/* picture-hash MODEL [r3d-render's flags]: draws the model with each instruction set that is there,
 * on several numbers of threads or on --threads, with and without anti-aliasing, and prints a hash
 * of each picture. tests/cross/same-bytes compares the lines of several builds. */
#include "programs/flags.h"
#include "programs/model_scene.h"

#include <stdio.h>

/* FNV-1a, a pixel at a time. */
static unsigned long long hash_pixels(r3d_memory_image image) {
    const uint32_t *pixels = image.pixels;
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        hash = (hash ^ hash >> 32 ^ pixels[i]) * 0x100000001B3;
    return hash;
}

static r3d_status print_hash(const r3d_scene *scene, const r3d_renderer_desc *how,
                             const r3d_memory_desc *target, r3d_error *error) {
    r3d_renderer *renderer = r3d_renderer_create(how, error);
    r3d_backend *backend = renderer ? r3d_memory_backend(target, error) : NULL;
    const r3d_status status = backend ? r3d_render(renderer, scene, backend, error) : error->code;
    if (!status)
        printf("aa=%u %016llx %s threads=%u\n", target->samples,
               hash_pixels(r3d_memory_get_image(backend)), r3d_simd_name(how->simd),
               how->threads.count);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    return status;
}

static r3d_status print_hashes(const program_options *options, const r3d_mesh *mesh,
                               r3d_error *error) {
    const uint32_t given = options->renderer.threads.count;
    const uint32_t thread_counts[] = {given ? given : 1, 2, 7}, frames = given ? 2 : 6;
    model_scene shown;
    r3d_status status = model_scene_init(&shown, options, mesh, error);
    for (r3d_simd simd = R3D_SIMD_SCALAR; simd < R3D_SIMD_COUNT; simd++) {
        for (uint32_t i = 0; i < frames && r3d_simd_available(simd) && !status; i++) {
            const r3d_renderer_desc how = {.threads.count = thread_counts[i / 2], .simd = simd};
            const r3d_memory_desc target = {
                .width = options->width, .height = options->height, .samples = i % 2 ? 4 : 1};
            status = print_hash(&shown.scene, &how, &target, error);
        }
    }
    model_scene_free(&shown);
    return status;
}

int main(int argc, char **argv) {
    r3d_error error = {0};
    program_options options;
    const bool parsed = flags_parse(&options, FOR_RENDER, argc - 1, argv + 1, &error) == R3D_OK &&
                        look_load_panorama(&options, &error) == R3D_OK;
    r3d_mesh *mesh = parsed ? r3d_load(options.models[0], NULL, &error) : NULL;
    const bool good = mesh && print_hashes(&options, mesh, &error) == R3D_OK;
    if (!good)
        fprintf(stderr, "%s\n", error.message);
    r3d_mesh_destroy(mesh);
    flags_free(&options);
    return !good;
}
