/* A libFuzzer target: loads its input as the file that FUZZED names, and draws the result. */
#include "../load/zip.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(literal)                                                                              \
    { literal, sizeof(literal) - 1 }

/* The files that the input may stand in for, or refer to. */
static const struct {
    const char *name;
    r3d_bytes bytes;
} FILES[] = {
    {"model.obj",
     TEXT("mtllib model.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nvt -1 0\nvt 2 0\nvt 1 3\n"
          "usemtl paint\nf 1/1 2/2 3/3\nl 1 4\nusemtl other\nf 1/1 3/3 4/2\nf 2 3 4\np 4\n")},
    {"model.mtl",
     TEXT("newmtl paint\nKs 1 1 1\nNs 9\nmap_Kd quad.png\n"
          "newmtl other\nd 0.5\nmap_Kd mask.tga\nmap_d quad.png\nKe 1 0 0\nmap_Ke quad.png\n")},
    {"quad.png", TEXT("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x18\0\1\2\3\xF0\xE0\xD0")},
    {"mask.tga", TEXT("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\3\0\x20\0\1\2\3\0\4\5\6\x80\7\7\7\xFF")},
};

static bool serve(void *user, const char *path, r3d_bytes *file) {
    *file = *(const r3d_bytes *)user;
    if (strcmp(path, FUZZED) == 0)
        return true;
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
        if (strcmp(path, FILES[i].name) == 0) {
            *file = FILES[i].bytes;
            return true;
        }
    return false;
}

static void require(bool condition, const char *what) {
    if (condition)
        return;
    (void)fprintf(stderr, "failed: %s\n", what);
    abort();
}

static void require_printable(const char *text) {
    for (; *text; text++)
        require((unsigned char)*text >= ' ' && *text != 0x7F, "text is printable");
}

static void check_names(const r3d_mesh_info *info) {
    for (uint32_t i = 0; i < info->part_count; i++)
        require_printable(info->parts[i]);
    for (uint32_t i = 0; i < info->material_count; i++)
        require_printable(info->materials[i].name);
    for (uint32_t i = 0; i < info->variant_count; i++)
        require_printable(info->variants[i]);
    for (uint32_t i = 0; i < info->warning_count; i++)
        require_printable(info->warnings[i]);
}

/* Whatever loads must draw. The input's size picks how. */
static void draw(const r3d_mesh *mesh, size_t size) {
    r3d_error error = {0};
    const r3d_memory_desc target = {.width = 24, .height = 16, .samples = size % 5 ? 1 : 4};
    r3d_backend *backend = r3d_memory_backend(&target, &error);
    r3d_renderer *renderer = r3d_renderer_create(&(r3d_renderer_desc){.threads.count = 1}, &error);
    const r3d_mesh_info *info = r3d_mesh_get_info(mesh);
    const r3d_object object = {.mesh = mesh,
                               .variant = info->variant_count && size % 3
                                              ? info->variants[size % info->variant_count]
                                              : NULL};
    r3d_scene scene = {.objects = &object,
                       .object_count = 1,
                       .shading = (r3d_shading)(size % 4),
                       .mode = (r3d_mode)(size / 4 % 4),
                       .order = size % 7 ? R3D_ORDER_AUTO : R3D_ORDER_EXACT};
    if (size % 17 < 3)
        r3d_scene_use_studio(&scene);
    scene.camera = r3d_camera_fit(&scene, 1.5f);
    const r3d_status status = r3d_render(renderer, &scene, backend, &error);
    require(status == R3D_OK || status == R3D_ERROR_LIMIT, error.message);
    r3d_renderer_destroy(renderer);
    r3d_backend_destroy(backend);
}

static bool is_early(void *user, float fraction) {
    (void)user;
    return fraction < 0.5f;
}

static void try_input(r3d_bytes input) {
    const size_t size = input.size;
    const bool max = strcmp(FUZZED, "model.txt") == 0;
    const r3d_image_decoder *tiff = r3d_tiff_decoder();
    const r3d_load_options options = {
        .threads.count = 1,
        .scope = size % 11 > R3D_LOAD_FILES ? R3D_LOAD_ALL : (r3d_load_scope)(size % 11),
        .only_variant = size % 13 ? NULL : "v",
        .decoders = &tiff,
        .decoder_count = 1,
        .files = {.open = serve, .user = &input},
        .limits = {.max_texture_size = 256, .max_memory = 1 << 28, .max_triangles = 1 << 20},
        .format = max && size % 2 ? R3D_FORMAT_MAX_TEXT : R3D_FORMAT_AUTO};
    r3d_error error = {0};
    /* It is cancelled before the panorama is filtered, which takes long and reads no file. */
    if (strcmp(FUZZED, "sky.hdr") == 0) {
        r3d_load_options halfway = options;
        halfway.progress = is_early;
        require(!r3d_load_hdr(FUZZED, &halfway, &error) && error.message[0],
                "a failure has a message");
        require_printable(error.message);
        return;
    }
    /* A material library or an image is reached through the OBJ file. */
    const char *const models[] = {FUZZED, "model.obj"};
    r3d_mesh *mesh =
        r3d_load(models[strstr("model.mtl quad.png", FUZZED) != NULL], &options, &error);
    require(mesh || (error.code && error.message[0]), "a failure has a message");
    require_printable(error.message);
    if (mesh) {
        check_names(r3d_mesh_get_info(mesh));
        draw(mesh, size);
    }
    r3d_mesh_destroy(mesh);
    if (strcmp(FUZZED, "model.mtl") == 0)
        r3d_palette_destroy(r3d_load_mtl(FUZZED, &options, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A listing is packed first, since a change to an archive's bytes seldom gets past its checks. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const bool is_listing = strcmp(FUZZED, "model.3mf") == 0 && size && *data == '=';
    const r3d_bytes input =
        is_listing ? pack_listing((const char *)data, size) : (r3d_bytes){data, size};
    try_input(input);
    if (is_listing)
        free((void *)input.data);
    return 0;
}
