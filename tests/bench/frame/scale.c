/* Many triangles, many objects, many pixels, and little memory. */
#include "scale.h"

#include <stdio.h>
#include <stdlib.h>

void start_peer_like(const contender *ours) {
    static bool started;
    if (!started)
        (void)peer_start(r3d_renderer_stats(ours->renderer).threads);
    started = true;
}

typedef struct meter {
    size_t bytes, peak;
} meter;

static void *metered(void *user, void *block, size_t old_size, size_t new_size) {
    meter *self = user;
    self->bytes += new_size - old_size;
    self->peak = self->bytes > self->peak ? self->bytes : self->peak;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

/* The most that a new renderer and backend allocate to draw the scene into the caller's buffer. */
static double megabytes_to_draw(const r3d_scene *scene, r3d_memory_desc target, uint32_t threads) {
    meter renderer_use = {0}, backend_use = {0};
    const r3d_renderer_desc desc = {.allocator = {metered, &renderer_use},
                                    .threads.count = threads};
    target.allocator = (r3d_allocator){metered, &backend_use};
    target.pixels = must_resize(NULL, (size_t)target.width * target.height * 4);
    r3d_error error;
    r3d_renderer *renderer = r3d_renderer_create(&desc, &error);
    r3d_backend *backend = r3d_memory_backend(&target, &error);
    if (r3d_render(renderer, scene, backend, &error))
        die("%s", error.message);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    free(target.pixels);
    return (double)(renderer_use.peak + backend_use.peak) / 1e6;
}

/* Copies of the model in one mesh, in a ring that fills the scene's view. */
static r3d_mesh *copies_of(const model *one, size_t count) {
    const size_t floats = 3 * (size_t)one->vertex_count;
    float *positions = must_resize(NULL, count * floats * 4),
          *normals = must_resize(NULL, count * floats * 4);
    uint32_t *indices = must_resize(NULL, count * one->index_count * 4);
    for (size_t copy = 0; copy < count; copy++) {
        const double angle = 2 * R3D_PI * (double)copy / (double)count;
        const double offset[3] = {0.7 * cos(angle), copy % 2 ? 0.4 : -0.4, 0.7 * sin(angle)};
        for (size_t i = 0; i < floats; i++) {
            positions[copy * floats + i] = 0.45f * one->positions[i] + (float)offset[i % 3];
            normals[copy * floats + i] = one->normals[i];
        }
        for (size_t i = 0; i < one->index_count; i++)
            indices[copy * one->index_count + i] =
                one->indices[i] + (uint32_t)copy * one->vertex_count;
    }
    const r3d_mesh_desc desc = {.vertex_count = (uint32_t)count * one->vertex_count,
                                .positions = positions,
                                .normals = normals,
                                .index_count = (uint32_t)count * one->index_count,
                                .indices = indices,
                                .material_count = 1,
                                .materials = &one->material};
    r3d_error error;
    r3d_mesh *mesh = r3d_mesh_create(&desc, &error);
    if (!mesh)
        die("%s", error.message);
    free(positions);
    free(normals);
    free(indices);
    return mesh;
}

static void report_many_triangles(const settings *setup) {
    model source = model_read(setup->folder, "scan");
    r3d_mesh *scan = load_scene(setup, "scan"), *large = copies_of(&source, 10);
    contender pair[2];
    contender_start(&pair[0], setup, "scan", large, "");
    contender_start(&pair[1], setup, "scan", scan, "");
    race(pair, 2);
    const r3d_mesh_info *info = r3d_mesh_get_info(large);
    printf("%u triangles in one mesh: %.2f ms, %.1f times scan's %.2f ms\n",
           (unsigned)info->triangle_count, pair[0].ms, pair[0].ms / pair[1].ms, pair[1].ms);
    r3d_scene scene = pair[0].shown.scene;
    const double as_scan = megabytes_to_draw(
        &scene, (r3d_memory_desc){.width = 1920, .height = 1080, .samples = 1}, 0);
    scene.cull = R3D_CULL_AUTO;
    scene.shading = R3D_SHADING_PHONG;
    printf("  the mesh takes %.0f MB; drawing it %.0f MB, or %.0f MB with default settings\n",
           (double)info->bytes / 1e6, as_scan,
           megabytes_to_draw(&scene, (r3d_memory_desc){.width = 1920, .height = 1080}, 0));
    contender_finish(&pair[0]);
    contender_finish(&pair[1]);
    r3d_mesh_destroy(scan);
    r3d_mesh_destroy(large);
    model_free(&source);
}

/* Replaces the scene's objects by a grid of them, laid out as the herd is. */
static r3d_object *make_grid(r3d_scene *scene, const r3d_mesh *mesh, int side) {
    r3d_object *objects = must_resize(NULL, (size_t)side * (size_t)side * sizeof *objects);
    const double scale = 20.0 / side;
    const r3d_mat4 shrink = r3d_mat4_scaling((r3d_vec3){scale, scale, scale});
    scene->objects = objects;
    scene->object_count = 0;
    for (int x = -side / 2; x < side / 2; x++)
        for (int z = -side / 2; z < side / 2; z++)
            objects[scene->object_count++] =
                (r3d_object){.mesh = mesh,
                             .world = r3d_mat4_mul(
                                 shrink, r3d_mat4_translation((r3d_vec3){1.5 * x, 0, 2.2 * z}))};
    return objects;
}

static void report_many_objects(const settings *setup, const r3d_mesh *spot) {
    r3d_mesh *herd = load_scene(setup, "herd");
    contender pair[2];
    for (size_t i = 0; i < 2; i++)
        contender_start(&pair[i], setup, "herd", herd, "");
    r3d_object *cows = make_grid(&pair[1].shown.scene, spot, 20);
    race(pair, 2);
    printf("herd as 400 objects: %.2f ms, %.2f times the %.2f ms of one mesh\n", pair[1].ms,
           pair[1].ms / pair[0].ms, pair[0].ms);
    for (size_t i = 0; i < 2; i++)
        contender_finish(&pair[i]);
    free(cows);
    r3d_mesh_destroy(herd);
}

/* One texel in a thousand has this alpha. */
static r3d_texture *speckled_texture(uint8_t alpha) {
    const size_t side = 1024;
    uint8_t *pixels = must_resize(NULL, 4 * side * side);
    for (size_t i = 0; i < 4 * side * side; i++)
        pixels[i] = i % 4 < 3 ? (uint8_t)(i / 64) : i / 4 % 1000 ? 255 : alpha;
    const r3d_texture_desc desc = {(uint32_t)side, (uint32_t)side, .pixels = pixels};
    r3d_error error;
    r3d_texture *texture = r3d_texture_create(&desc, &error);
    if (!texture)
        die("%s", error.message);
    free(pixels);
    return texture;
}

static void report_alphas(const settings *setup, const r3d_mesh *spot) {
    static const uint8_t alphas[3] = {255, 254, 128};
    contender all[3];
    r3d_texture *textures[3];
    r3d_override overrides[3];
    r3d_object objects[3];
    for (size_t i = 0; i < 3; i++) {
        contender_start(&all[i], setup, "spot", spot, "");
        overrides[i] = (r3d_override){R3D_ANY, R3D_ANY, r3d_mesh_get_info(spot)->materials[0]};
        overrides[i].material.texture = textures[i] = speckled_texture(alphas[i]);
        objects[i] = (r3d_object){.mesh = spot, .overrides = &overrides[i], .override_count = 1};
        all[i].shown.scene.objects = &objects[i];
    }
    race(all, 3);
    printf(
        "spot with a few texels of alpha 254: %.2f times the opaque %.2f ms; of alpha 128: %.2f\n",
        all[1].ms / all[0].ms, all[0].ms, all[2].ms / all[0].ms);
    for (size_t i = 0; i < 3; i++) {
        contender_finish(&all[i]);
        r3d_texture_destroy(textures[i]);
    }
}

static bool drop_band(void *user, r3d_memory_image *band, uint32_t top) {
    (void)user, (void)band, (void)top;
    return true;
}

static void report_extremes(const settings *setup, const r3d_mesh *spot) {
    contender pair[2];
    contender_start(&pair[0], setup, "spot", spot, "--size 7680x4320");
    contender_start(&pair[1], setup, "spot", spot, "");
    race(pair, 2);
    printf("spot at 7680x4320: %.2f ms, %.1f times its %.2f ms at 1920x1080\n", pair[0].ms,
           pair[0].ms / pair[1].ms, pair[1].ms);

    r3d_scene scene = {.objects = &(r3d_object){.mesh = spot}, .object_count = 1};
    scene.camera = r3d_camera_fit(&scene, 320.0 / 240);
    for (uint32_t rows = 0; rows <= 16; rows += 16) {
        r3d_memory_desc target = {.width = 320,
                                  .height = 240,
                                  .format = R3D_RGB565,
                                  .dither = true,
                                  .band_rows = rows,
                                  .flush = rows ? drop_band : NULL};
        const double smooth = megabytes_to_draw(&scene, target, 1);
        target.samples = 1;
        printf("spot at 320x240 in RGB565, on one thread, %s: %.3f MB, or %.3f MB with no "
               "anti-aliasing\n",
               rows ? "in bands of 16 rows" : "whole", smooth,
               megabytes_to_draw(&scene, target, 1));
    }
    contender_finish(&pair[0]);
    contender_finish(&pair[1]);
}

void report_scale(const settings *setup) {
    r3d_mesh *spot = load_scene(setup, "spot");
    if (is_wanted(setup, "triangles"))
        report_many_triangles(setup);
    if (is_wanted(setup, "herd"))
        report_many_objects(setup, spot);
    report_crowds(setup);
    report_targets(setup, spot);
    if (is_wanted(setup, "alphas"))
        report_alphas(setup, spot);
    if (is_wanted(setup, "extremes"))
        report_extremes(setup, spot);
    r3d_mesh_destroy(spot);
}
