/* Radiance panoramas. */
#include "support/support.h"

#define HEAD "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
/* Red, green and blue of 0.5, 0.25 and 0.125; and the other way round. */
#define WARM "\x80\x40\x20\x80"
#define COOL "\x20\x40\x80\x80"
#define EIGHT(pixel) pixel pixel pixel pixel pixel pixel pixel pixel
#define WARM_RUNS                                                                                  \
    "\2\2\0\x08"                                                                                   \
    "\x88\x80"                                                                                     \
    "\3\x40\x40\x40\x85\x40"                                                                       \
    "\x88\x20"                                                                                     \
    "\x88\x80"
#define COOL_RUNS                                                                                  \
    "\2\2\0\x08"                                                                                   \
    "\x88\x20"                                                                                     \
    "\x88\x40"                                                                                     \
    "\x88\x80"                                                                                     \
    "\x88\x80"
#define BYTES(literal) ((r3d_bytes){literal, sizeof(literal) - 1})

static bool serve(void *user, const char *path, r3d_bytes *file) {
    *file = *(const r3d_bytes *)user;
    return true;
}

static r3d_environment *load(r3d_bytes file, r3d_load_options options, r3d_error *error) {
    options.files = (r3d_file_hook){.open = serve, .user = &file};
    return r3d_load_hdr("sky.hdr", &options, error);
}

/* What a mirror that is tilted by 45 degrees shows of straight up. Destroys the environment. */
static void zenith_of(r3d_environment *environment, uint8_t pixel[4]) {
    static const float corners[] = {-9, -9, 9, 9, -9, 9, 0, 9, -9};
    const r3d_material mirror = r3d_material_physical((r3d_color){1, 1, 1}, 1, 0);
    r3d_mesh *mesh = r3d_mesh_create(
        &(r3d_mesh_desc){
            .vertex_count = 3, .positions = corners, .material_count = 1, .materials = &mirror},
        NULL);
    const r3d_object object = {.mesh = mesh};
    const r3d_scene scene = {
        .objects = &object, .object_count = 1, .camera.eye.z = 30, .environment = environment};
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){.width = 1, .height = 1, .samples = 1, .pixels = pixel}, NULL);
    assert_non_null(environment);
    assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_OK);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(mesh);
    r3d_environment_destroy(environment);
}

static void each_way_of_saving_gives_the_same_light(void **state) {
    const r3d_bytes files[] = {BYTES(HEAD "-Y 2 +X 1\n" WARM COOL),
                               BYTES(HEAD "-Y 2 +X 8\n" EIGHT(WARM) EIGHT(COOL)),
                               BYTES(HEAD "-Y 2 +X 8\n" WARM_RUNS COOL_RUNS),
                               BYTES(HEAD "+Y 2 +X 8\n" COOL_RUNS WARM_RUNS "and more"),
                               BYTES("#?RGBE\r\n# a comment that is longer than any line that a "
                                     "reader needs to keep all of\r\n"
                                     "GAMMA=1\r\n\r\n-Y 2 +X 8\r\n" WARM_RUNS EIGHT(COOL))};
    const double light[3] = {0.5, 0.25, 0.125};
    for (size_t i = 0; i < COUNT(files); i++) {
        uint8_t pixel[4];
        zenith_of(load(files[i], (r3d_load_options){0}, NULL), pixel);
        for (int k = 0; k < 3; k++)
            assert_near(pixel[k], 255 * (1.055 * pow(light[k] - 0.04, 1 / 2.4) - 0.055), 1);
    }
}

static void a_bad_file_is_refused_with_its_name_and_the_cause(void **state) {
    const struct {
        r3d_bytes file;
        const char *cause;
    } cases[] = {
        {BYTES("\x89PNG\r\n"), "not a Radiance"},
        {BYTES("v/1\1\2\0\0\0"), "OpenEXR"},
        {BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n" WARM), "XYZ"},
        {BYTES(HEAD "+X 1 -Y 1\n" WARM), "turned"},
        {BYTES(HEAD "-Y 0 +X -4\n" WARM), "no pixels"},
        {BYTES(HEAD "-Y 16000 +X 16000\n" WARM), "cut short"},
        {BYTES(HEAD "-Y 99999999999999999999 +X 99999999999999999999\n" WARM), "cut short"},
        {BYTES(HEAD "-Y 1 +X 8\n\2\2\0\x08\x89\1"), "does not fit"},
        {BYTES(HEAD "-Y 1 +X 8\n\2\2\0\x08\0\0\0\0"), "does not fit"}};
    r3d_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_null(load(cases[i].file, (r3d_load_options){0}, &error));
        assert_contains(error.message, cases[i].cause);
        assert_contains(error.message, "sky.hdr");
    }
    const r3d_bytes whole = BYTES(HEAD "-Y 2 +X 8\n" WARM_RUNS COOL_RUNS);
    for (size_t size = 2; size < whole.size; size++) {
        assert_null(load((r3d_bytes){whole.data, size}, (r3d_load_options){0}, &error));
        assert_contains(error.message, "cut short");
    }
    assert_null(r3d_load_hdr("no such file.hdr", NULL, &error));
    assert_int_equal(error.code, R3D_ERROR_FILE);
}

static bool cancel(void *user, float fraction) { return fraction < 1; }

static void limits_cancelling_and_failed_allocations_leak_nothing(void **state) {
    const r3d_bytes file = BYTES(HEAD "-Y 2 +X 8\n" WARM_RUNS COOL_RUNS);
    const r3d_load_options refusing[] = {
        {.limits.max_texture_size = 4}, {.limits.max_memory = 1 << 17}, {.progress = cancel}};
    r3d_error error;
    for (size_t i = 0; i < COUNT(refusing); i++) {
        allocation_counter counter = {0};
        r3d_load_options options = refusing[i];
        options.allocator = counting_allocator(&counter);
        assert_null(load(file, options, &error));
        assert_int_equal(error.code, i < 2 ? R3D_ERROR_LIMIT : R3D_ERROR_CANCELLED);
        assert_int_equal(counter.bytes, 0);
    }
    r3d_environment *loaded = NULL;
    for (size_t turn = 1; !loaded; turn++) {
        allocation_counter counter = {.fail_at = turn};
        loaded = load(file, (r3d_load_options){.allocator = counting_allocator(&counter)}, &error);
        assert_true(loaded || error.code == R3D_ERROR_MEMORY);
        r3d_environment_destroy(loaded);
        assert_int_equal(counter.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_saving_gives_the_same_light),
        cmocka_unit_test(a_bad_file_is_refused_with_its_name_and_the_cause),
        cmocka_unit_test(limits_cancelling_and_failed_allocations_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
