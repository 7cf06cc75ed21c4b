/* Limits, failing allocations, progress and cancelling. */
#include "packages.h"

#define TETRAHEDRON "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"

static void each_limit_is_exact_and_named(void **state) {
    (void)state;
    const char text[] = TETRAHEDRON;
    const size_t size = sizeof text - 1;
    const r3d_load_options enough = {.limits = {size, 4, 4, 1, 1 << 20}};
    r3d_mesh *mesh = r3d_load_memory(text, size, NULL, &enough, NULL);
    assert_non_null(mesh);
    r3d_mesh_destroy(mesh);
    const struct {
        r3d_limits limits;
        const char *name;
    } cases[] = {{{.max_file_size = size - 1}, "max_file_size"},
                 {{.max_vertices = 3}, "limit of 3 (max_vertices)"},
                 {{.max_triangles = 3}, "limit of 3 (max_triangles)"},
                 {{.max_memory = 1}, "max_memory"},
                 {{.max_memory = 10000}, "limit of 10000 bytes (max_memory)"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        check_refused(text, size, &(r3d_load_options){.limits = cases[i].limits}, R3D_ERROR_LIMIT,
                      cases[i].name, __FILE__, __LINE__);
    r3d_error error;
    assert_null(r3d_load(CASES "crlf/model.obj", &(r3d_load_options){.limits.max_texture_size = 4},
                         &error));
    assert_int_equal(error.code, R3D_ERROR_LIMIT);
    assert_contains(error.message, "limit of 4 (max_texture_size)");
}

/* With the default limits. Any attempt to honour the claim would show in the counter. */
static void assert_cheap_refusal(const void *model, size_t size, const void *image,
                                 size_t image_size, const char *message) {
    served files[] = {{"model.stl", model, size, 0},
                      {"model.mtl", "newmtl paint\nmap_Kd image\n", 0, 0},
                      {"image", image, image_size, 0},
                      {0}};
    allocation_counter counter = {0};
    r3d_error error = {0};
    const r3d_load_options options = {
        .allocator = counting_allocator(&counter), .threads.count = 1, .files = serve(files)};
    r3d_mesh *mesh = r3d_load("model.stl", &options, &error);
    if (mesh)
        assert_warning(mesh, message);
    else
        assert_contains(error.message, message);
    assert_int_equal(mesh != NULL, image != NULL);
    r3d_mesh_destroy(mesh);
    assert_in_range(counter.peak, 1, 200000);
}

static void a_tiny_file_that_claims_a_huge_count_costs_nothing(void **state) {
    (void)state;
    uint8_t stl[134] = {[80] = 255, 255, 255, 255};
    assert_cheap_refusal(stl, sizeof stl, NULL, 0, "max_triangles");
    stl[83] = 1;
    assert_cheap_refusal(stl, sizeof stl - 1, NULL, 0, "cut short");
    assert_cheap_refusal("4000000000 1 0\n0 0 0", 0, NULL, 0, "max_vertices");
    assert_cheap_refusal("3 99999999999999999999999 0\n", 0, NULL, 0, "max_triangles");
    assert_cheap_refusal("100000000 100000000 0\n0 0 0", 0, NULL, 0, "cut short");
    assert_cheap_refusal("v 0 0 0\nf 1 1 999999999\n", 0, NULL, 0, "does not exist");
    assert_cheap_refusal("ply\nformat binary_big_endian 1.0\nelement vertex 100000000\nproperty "
                         "float x\nproperty float y\nend_header\n12345678",
                         0, NULL, 0, "cut short");
    assert_cheap_refusal(
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nelement face "
        "1e30\nproperty list int int vertex_indices\nend_header\n0 0\n",
        0, NULL, 0, "cut short");
}

static size_t find(const buffer *file, const char *marker) {
    size_t at = 0;
    while (at < file->size && memcmp(file->data + at, marker, 2) != 0)
        at++;
    return at;
}

static void a_tiny_image_that_claims_a_huge_size_costs_nothing(void **state) {
    (void)state;
    buffer files[] = {read_file(CASES "crlf/quad.png"),
                      read_file(CASES "texture-wrong-case/maps/quad.jpg"),
                      read_file(CASES "texture-absolute/quad.bmp"),
                      read_file(CASES "texture-backslash/materials/maps/quad.tga"),
                      read_file(IMAGES "plain.gif"),
                      read_file(IMAGES "rle8.bmp")};
    const size_t frame = find(&files[1], "\xFF\xC0");
    const size_t high_bytes[][2] = {{18, 22}, {frame + 5, frame + 7}, {19, 23}, {13, 15}, {7, 9},
                                    {19, 23}};
    for (size_t i = 0; i < COUNT(files); i++) {
        files[i].data[high_bytes[i][0]] = files[i].data[high_bytes[i][1]] = 0x3F;
        assert_cheap_refusal(PAINTED_SQUARE, 0, files[i].data, files[i].size, "cannot hold 161");
        files[i].data[high_bytes[i][0]] = files[i].data[high_bytes[i][1]] = (char)0xEA;
        assert_cheap_refusal(PAINTED_SQUARE, 0, files[i].data, files[i].size,
                             "past the texture size limit");
        free(files[i].data);
    }
}

static bool draw(const r3d_mesh *mesh, r3d_allocator allocator, r3d_error *error) {
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){.width = 32, .height = 32, .allocator = allocator}, error);
    r3d_renderer *renderer =
        backend ? r3d_renderer_create(
                      &(r3d_renderer_desc){.allocator = allocator, .threads.count = 1}, error)
                : NULL;
    const r3d_object object = {.mesh = mesh};
    r3d_scene scene = {.objects = &object, .object_count = 1, .mode = R3D_MODE_SOLID_WIRE};
    scene.camera = r3d_camera_fit(&scene, 1);
    const bool drawn = renderer && r3d_render(renderer, &scene, backend, error) == R3D_OK;
    r3d_renderer_destroy(renderer);
    r3d_backend_destroy(backend);
    return drawn;
}

typedef bool attempt(const char *path, const r3d_load_options *options, r3d_error *error);

static bool load_and_draw(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_mesh *mesh = r3d_load(path, options, error);
    const bool done = mesh && draw(mesh, options->allocator, error);
    r3d_mesh_destroy(mesh);
    return done;
}

static bool load_in_part(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_load_options partial = *options;
    partial.root = TWINS "texture-in-root/quirk";
    bool done = true;
    for (partial.scope = R3D_LOAD_NO_PIXELS; done && partial.scope <= R3D_LOAD_FILES;
         partial.scope++) {
        r3d_mesh *mesh = r3d_load(path, &partial, error);
        done = mesh != NULL;
        r3d_mesh_destroy(mesh);
    }
    return done;
}

static bool load_palette(const char *path, const r3d_load_options *options, r3d_error *error) {
    r3d_palette *palette = r3d_load_mtl(path, options, error);
    const bool done = palette != NULL;
    r3d_palette_destroy(palette);
    return done;
}

static bool create_both(const char *path, const r3d_load_options *options, r3d_error *error) {
    (void)path;
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, with_nan[9] = {NAN};
    r3d_texture *texture =
        r3d_texture_create(&(r3d_texture_desc){3, 3, numbers, 0, options->allocator}, error);
    const r3d_mesh_desc desc = {3,       numbers, numbers,
                                numbers, numbers, .allocator = options->allocator};
    r3d_mesh *mesh = texture ? r3d_mesh_create(&desc, error) : NULL;
    r3d_mesh *empty =
        mesh
            ? r3d_mesh_create(&(r3d_mesh_desc){3, with_nan, .allocator = options->allocator}, error)
            : NULL;
    const bool done = empty != NULL;
    r3d_mesh_destroy(empty);
    r3d_mesh_destroy(mesh);
    r3d_texture_destroy(texture);
    return done;
}

static void fail_each_allocation(attempt *run, const char *path, served *files) {
    for (size_t turn = 1;; turn++) {
        allocation_counter counter = {.fail_at = turn};
        r3d_error error = {0};
        const r3d_image_decoder *tiff = r3d_tiff_decoder();
        const r3d_load_options options = {.allocator = counting_allocator(&counter),
                                          .threads.count = 1,
                                          .decoders = &tiff,
                                          .decoder_count = 1,
                                          .files = files ? serve(files) : (r3d_file_hook){0}};
        const bool done = run(path, &options, &error);
        assert_int_equal(counter.bytes, 0);
        if (done && counter.allocations < turn && turn > 1)
            return;
        if (done || error.code != R3D_ERROR_MEMORY)
            fail_msg("%s, allocation %zu: %s", path, turn, done ? "no error" : error.message);
    }
}

static void every_failed_allocation_in_utf16_is_an_error_with_no_leak(void **state) {
    (void)state;
    require_utf16();
    fail_each_allocation(load_and_draw, CASES "utf16/model.obj", NULL);
}

static void every_failed_allocation_is_an_error_with_no_leak(void **state) {
    (void)state;
    static const char *const paths[] = {CASES "texture-wrong-case/model.obj",
                                        CASES "texture-absolute/model.obj",
                                        CASES "texture-webp/model.obj",
                                        TWINS "texture-converted/quirk/model.obj",
                                        TWINS "texture-gif/quirk/model.obj",
                                        TWINS "texture-tiff/quirk/model.obj",
                                        TWINS "ke-with-map-ke/quirk/model.obj",
                                        TWINS "alpha-all-zero/quirk/model.obj",
                                        TWINS "stl-colours-magics/quirk/model.stl",
                                        TWINS "stl-endsolid-missing/quirk/model.stl",
                                        CASES "texture-outside-folder/model.obj",
                                        CASES "mtl-renamed/model.obj",
                                        TWINS "gltf-uri-escapes/quirk/model.gltf",
                                        TWINS "gltf-spec-gloss/quirk/model.gltf",
                                        GLTF_SEEDS "all.gltf",
                                        GLTF_SEEDS "all.glb",
#ifdef R3D_HAVE_MESHOPT
                                        GLTF_SEEDS "meshopt.glb",
#endif
                                        CASES "point-cloud/model.obj",
                                        TWINS "ply-texture/quirk/model.ply",
                                        SEEDS "ply/all.ply",
                                        SEEDS "ply/cloud.ply",
                                        SEEDS "stl/binary.stl",
                                        SEEDS "stl/text.stl",
                                        SEEDS "max_text/from_1.txt"};
    for (size_t i = 0; i < COUNT(paths); i++)
        fail_each_allocation(load_and_draw, paths[i], NULL);
    buffer png = read_file(CASES "crlf/quad.png"), tga = make_tga(1, 1, (uint32_t[]){0x80808080});
    served files[] = {
        {"model.obj",
         "mtllib model.mtl absent.mtl\n" SQUARE
         "v 0,5 2 0 1 0 0\nvn 0 0 1\n#MRGB ff102030\no thing\nusemtl a\ns 1\n"
         "f 1/2 2/1 3/3 5/1 4/4\nusemtl b\nf -1//1 -2//1 -3//9\nl 1 2\nusemtl c\np "
         "1\nusemtl d\np 2\noops\n",
         0, 0},
        {"model.mtl",
         "newmtl a\nKd 1,0\nmap_Kd a.png\nmap_d b.tga\nnewmtl b\nmap_Kd "
         "a.png\nbump b.tga\nmap_Pr a.png\nnewmtl c\nmap_Kd absent.png\nmap_d model.obj\n",
         0, 0},
        {"a.png", png.data, png.size, 0},
        {"b.tga", tga.data, tga.size, 0},
        {0}};
    fail_each_allocation(load_and_draw, "model.obj", files);
    fail_each_allocation(load_palette, "model.mtl", files);
    fail_each_allocation(create_both, "arrays", NULL);
    fail_each_allocation(load_in_part, TWINS "texture-in-root/quirk/obj/model.obj", NULL);
    fail_each_allocation(load_in_part, TWINS "texture-converted/quirk/model.obj", NULL);
    free(png.data);
    free(tga.data);
}

static void every_failed_allocation_in_an_image_is_an_error_with_no_leak(void **state) {
    (void)state;
    enum { SIDE = 1025 }; /* too large to copy for a mask */
    uint32_t *texels = calloc((size_t)SIDE * SIDE, sizeof *texels);
    texels[0] = 0xFFFFFFFF;
    buffer images[] = {read_file(IMAGES "rle8.bmp"), read_file(IMAGES "rle8.bmp"),
                       read_file(IMAGES "progressive.jpg"), make_tga(SIDE, SIDE, texels)};
    buffer mask = read_file(IMAGES "holed.png");
    images[1].size -= 20;
    put(&images[2], "stray");
    for (size_t i = 0; i < COUNT(images); i++) {
        served files[] = {{"model.mtl", "newmtl a\nmap_Kd a\nmap_d b\nnewmtl b\nmap_Kd a\n", 0, 0},
                          {"a", images[i].data, images[i].size, 0},
                          {"b", mask.data, mask.size, 0},
                          {0}};
        fail_each_allocation(load_palette, "model.mtl", files);
        free(images[i].data);
    }
    free(mask.data);
    free(texels);
}

/* Its first object has enough vertices that they are shared out. */
static buffer make_package(void) {
    require_3mf();
    buffer seed = read_file(SEEDS "3mf/all.txt"), listing = {0};
    const size_t before = find(&seed, "\t\n");
    put_bytes(&listing, seed.data, before);
    for (int i = 0; i < 700; i++)
        put(&listing, "<vertex x='0' y='0' z='0'/>%200s", "");
    put_bytes(&listing, seed.data + before, seed.size - before);
    const buffer archive = pack(listing.data, listing.size);
    free(seed.data);
    free(listing.data);
    return archive;
}

static void every_failed_allocation_in_3mf_is_an_error_with_no_leak(void **state) {
    (void)state;
    const buffer archive = make_package();
    fail_each_allocation(load_and_draw, "a.3mf",
                         (served[]){{"a.3mf", archive.data, archive.size, 0}, {0}});
    fail_each_allocation(load_and_draw, TWINS "3mf-helper-prusa/quirk/model.3mf", NULL);
    free(archive.data);
}

typedef struct watcher {
    int calls, cancel_at, lent;
    float last;
    buffer model;
} watcher;

static bool watch(void *user, float fraction) {
    watcher *w = user;
    assert_true(fraction >= w->last && fraction <= 1 && (!w->cancel_at || w->calls < w->cancel_at));
    w->last = fraction;
    return ++w->calls != w->cancel_at;
}

static bool lend(void *user, const char *path, r3d_bytes *file) {
    watcher *w = user;
    static const char mtl[] = "newmtl paint\nmap_Kd model.mtl\n";
    *file = strstr(path, ".mtl") ? (r3d_bytes){mtl, sizeof mtl - 1}
                                 : (r3d_bytes){w->model.data, w->model.size};
    return ++w->lent;
}

static void take_back(void *user, r3d_bytes file) {
    (void)file;
    ((watcher *)user)->lent--;
}

static void cancel_at_every_step(const char *name, buffer model) {
    for (int cancel_at = 0, steps = 1; cancel_at <= steps; cancel_at++) {
        watcher w = {.cancel_at = cancel_at, .model = model};
        allocation_counter counter = {0};
        r3d_error error = {0};
        const r3d_load_options options = {counting_allocator(&counter),
                                          {.count = 2},
                                          .progress = watch,
                                          .progress_user = &w,
                                          .files = {lend, take_back, &w}};
        r3d_mesh *mesh = r3d_load(name, &options, &error);
        assert_int_equal(error.code, cancel_at ? R3D_ERROR_CANCELLED : R3D_OK);
        assert_int_equal(w.lent, 0);
        assert_int_equal(counter.bytes, mesh ? mesh->info.bytes : 0);
        assert_true(cancel_at || (w.last == 1 && w.calls > 5));
        steps = cancel_at ? steps : w.calls;
        r3d_mesh_destroy(mesh);
    }
    free(model.data);
}

static void progress_rises_to_one_and_can_cancel_at_every_step(void **state) {
    (void)state;
    buffer model = {0};
    put(&model, "mtllib model.mtl\nusemtl paint\n" TETRAHEDRON);
    for (int i = 0; i < 3000; i++)
        put(&model, "#%200s\n", "");
    cancel_at_every_step("model.obj", model);
    cancel_at_every_step("model.glb", read_file(GLTF_SEEDS "all.glb"));
    cancel_at_every_step("model.ply", read_file(SEEDS "ply/cloud.ply"));
}

static void a_3mf_load_can_be_cancelled_at_every_step(void **state) {
    (void)state;
    cancel_at_every_step("model.3mf", make_package());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_is_exact_and_named),
        cmocka_unit_test(a_tiny_file_that_claims_a_huge_count_costs_nothing),
        cmocka_unit_test(a_tiny_image_that_claims_a_huge_size_costs_nothing),
        cmocka_unit_test(every_failed_allocation_is_an_error_with_no_leak),
        cmocka_unit_test(every_failed_allocation_in_utf16_is_an_error_with_no_leak),
        cmocka_unit_test(every_failed_allocation_in_an_image_is_an_error_with_no_leak),
        cmocka_unit_test(every_failed_allocation_in_3mf_is_an_error_with_no_leak),
        cmocka_unit_test(a_3mf_load_can_be_cancelled_at_every_step),
        cmocka_unit_test(progress_rises_to_one_and_can_cancel_at_every_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
