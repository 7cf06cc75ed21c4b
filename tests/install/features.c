/* An app that calls into every optional library, and prints the name of each feature that works.
 * Its argument is r3d's folder of tests. */
#include <r3d/r3d.h>

#include <stdio.h>

static bool loads(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    const r3d_image_decoder *tiff = r3d_tiff_decoder();
    const r3d_load_options options = {.decoders = &tiff, .decoder_count = 1};
    r3d_mesh *mesh = r3d_load(path, &options, NULL);
    const bool whole = mesh && r3d_mesh_get_info(mesh)->warning_count == 0;
    r3d_mesh_destroy(mesh);
    return whole;
}

static bool animates(const r3d_backend *backend) {
    r3d_animation *animation = r3d_animation_create(&(r3d_animation_desc){0}, NULL);
    const bool saved = animation && r3d_animation_add(animation, backend, NULL) == R3D_OK &&
                       r3d_animation_save(animation, "animation.webp", NULL) == R3D_OK;
    r3d_animation_destroy(animation);
    return saved;
}

static void report(const char *feature, bool works) {
    if (works)
        printf("%s ", feature);
}

int main(int count, char **arguments) {
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_backend *backend = r3d_memory_backend(&(r3d_memory_desc){.width = 16, .height = 16}, NULL);
    r3d_scene scene = {0};
    scene.camera = r3d_camera_fit(&scene, 1);
    if (count != 2 || r3d_render(renderer, &scene, backend, NULL) != R3D_OK)
        return 1;
    report("gltf", loads(arguments[1], "load/twins/glb-padding/clean/model.gltf"));
    report("meshopt", loads(arguments[1], "fuzz/seeds/gltf/meshopt.glb"));
    report("3mf", loads(arguments[1], "load/twins/3mf-zip64/quirk/model.3mf"));
    report("jpeg", r3d_memory_save_jpeg(backend, "picture.jpg", 0, NULL) == R3D_OK);
    report("webp", r3d_memory_save_webp(backend, "picture.webp", 0, NULL) == R3D_OK);
    report("webpmux", animates(backend));
    report("tiff", loads(arguments[1], "load/twins/texture-tiff/quirk/model.obj"));
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    return 0;
}
