/* What the SVG backend writes, as text. */
#include "conformance/sketch.h"

#include <locale.h>
#include <r3d/svg.h>

typedef struct document {
    char text[1 << 20];
    size_t size;
    uint32_t calls, fail_at;
} document;

static document doc;

static bool collect(void *user, const void *bytes, size_t size) {
    document *d = user;
    if (++d->calls == d->fail_at)
        return false;
    assert_true(d->size + size < sizeof d->text);
    memcpy(d->text + d->size, bytes, size);
    d->size += size;
    d->text[d->size] = '\0';
    return true;
}

static const char *svg_of(r3d_scene scene, const char *title) {
    doc.size = doc.calls = doc.fail_at = 0;
    const r3d_svg_desc desc = {
        .width = 200, .height = 100, .write = collect, .user = &doc, .title = title};
    r3d_backend *backend = r3d_svg_backend(&desc, NULL);
    render_once(&scene, backend, NULL);
    r3d_backend_destroy(backend);
    assert_string_equal(doc.text + doc.size - 7, "</svg>\n");
    return doc.text;
}

static uint32_t occurrences(const char *text, const char *part) {
    uint32_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

static void read_file(const char *path, document *into) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    into->size = fread(into->text, 1, sizeof into->text - 1, file);
    into->text[into->size] = '\0';
    fclose(file);
}

static void corners_are_written_in_pixels_in_any_locale(void **state) {
    sketch *model = sketch_start();
    model->materials[RED].transparency = 0.25f;
    SKETCH(model, RED, {-10.5, 0, 0}, {20.25, -7.75, 0}, {0, 49.9375, 0});
    r3d_scene scene = sketch_scene(model, ahead);
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.height = 100;
    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "German"))
        print_message("No German locale is installed, so only the C locale is tried.\n");
    const char *text = svg_of(scene, NULL);
    setlocale(LC_ALL, "C");
    static const char *const parts[] = {"89.5 50",          "120.25 57.75",
                                        "100 0.06",         "fill-opacity=\"0.75\"",
                                        "fill=\"#e62020\"", "viewBox=\"0 0 200 100\""};
    for (uint32_t i = 0; i < COUNT(parts); i++)
        assert_contains(text, parts[i]);
    sketch_free(model);
}

static void hidden_triangles_are_left_out(void **state) {
    sketch *model = sketch_start();
    sketch_ball(model, BLUE, (r3d_vec3){0, 0, -1}, 0.5, 8);
    sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 0.8);
    const char *text = svg_of(sketch_scene(model, ahead), NULL);
    assert_int_equal(occurrences(text, "Z"), 2);
    assert_null(strstr(text, "#3040ff"));
    sketch_free(model);
}

static void wires_are_strokes_and_nothing_is_a_bitmap(void **state) {
    sketch *model = sketch_start();
    sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 0.8);
    sketch_square(model, RED, (r3d_vec3){0, 0, -1}, 0.5);
    r3d_scene scene = sketch_scene(model, ahead);
    scene.wire_color = &(r3d_color){0, 1, 0};
    scene.mode = R3D_MODE_WIRE;
    assert_int_equal(occurrences(strstr(svg_of(scene, NULL), "<path stroke=\"#00ff00\""), "M"), 8);
    assert_null(strstr(doc.text, "Z"));
    scene.mode = R3D_MODE_HIDDEN_LINE;
    assert_int_equal(occurrences(strstr(svg_of(scene, NULL), "<path stroke=\"#00ff00\""), "M"), 4);
    assert_null(strstr(doc.text, "fill=\"#00ff00\""));
    assert_null(strstr(doc.text, "<image"));
    sketch_free(model);
}

static void names_stay_text(void **state) {
    sketch *model = sketch_start();
    model->materials[RED].name = "\"><script>a&b</script>'";
    sketch_square(model, RED, (r3d_vec3){0, 0, 0}, 0.8);
    const char *text =
        svg_of(sketch_scene(model, ahead), "</title>\x01\xff \xc3\xa9 \xef\xbf\xbf!");
    assert_contains(text, "\"&quot;&gt;&lt;script&gt;a&amp;b&lt;/script&gt;&apos;\"");
    assert_contains(text, "<title>&lt;/title&gt;?? \xc3\xa9 ?!</title>");
    sketch_free(model);
}

static void a_transparent_background_is_not_drawn(void **state) {
    r3d_scene scene = {.camera.eye = ahead, .background = {1, 0, 0}};
    assert_contains(svg_of(scene, NULL), "<rect width=\"200\" height=\"100\" fill=\"#ff0000\"/>");
    scene.background_transparency = 1;
    assert_null(strstr(svg_of(scene, NULL), "<rect"));
}

static void a_failed_frame_leaves_the_old_file_whole(void **state) {
    static document old;
    sketch *model = sketch_start();
    sketch_soup(model, &(uint64_t){1}, 50, 0.2, 1);
    r3d_scene scene = sketch_scene(model, ahead);
    r3d_renderer *renderer = r3d_renderer_create(&(r3d_renderer_desc){.max_pieces = 3}, NULL);
    const r3d_svg_desc desc = {.width = 200, .height = 100, .path = "kept.svg"};
    r3d_backend *backend = r3d_svg_backend(&desc, NULL);
    scene.order = R3D_ORDER_FAST;
    must_render(renderer, &scene, backend);
    read_file(desc.path, &old);
    assert_string_equal(old.text, svg_of(scene, NULL));

    scene.order = R3D_ORDER_EXACT;
    assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_ERROR_LIMIT);
    read_file(desc.path, &doc);
    assert_string_equal(doc.text, old.text);

    scene.object_count = 0;
    must_render(renderer, &scene, backend);
    read_file(desc.path, &old);
    assert_string_equal(old.text, svg_of(scene, NULL));
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    sketch_free(model);
    remove(desc.path);
}

static void a_failed_write_is_an_error_and_the_next_frame_works(void **state) {
    sketch *model = sketch_start();
    sketch_ball(model, RED, (r3d_vec3){0, 0, 0}, 1, 50);
    const r3d_scene scene = sketch_scene(model, ahead);
    const size_t size = strlen(svg_of(scene, NULL));
    const uint32_t calls = doc.calls;
    assert_true(calls > 2);
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_backend *backend = r3d_svg_backend(
        &(r3d_svg_desc){.width = 200, .height = 100, .write = collect, .user = &doc}, NULL);
    for (uint32_t fail_at = 1; fail_at <= calls + 1; fail_at++) {
        doc.size = doc.calls = 0;
        doc.fail_at = fail_at;
        const r3d_status status = r3d_render(renderer, &scene, backend, NULL);
        assert_int_equal(status, fail_at <= calls ? R3D_ERROR_FILE : R3D_OK);
        assert_int_equal(doc.calls, fail_at <= calls ? fail_at : calls);
    }
    assert_int_equal(doc.size, size);
    r3d_backend_destroy(backend);

    r3d_error error;
    backend =
        r3d_svg_backend(&(r3d_svg_desc){.width = 9, .height = 9, .path = "no-folder/a.svg"}, NULL);
    assert_int_equal(r3d_render(renderer, &scene, backend, &error), R3D_ERROR_FILE);
    assert_contains(error.message, "no-folder/a.svg");
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    sketch_free(model);
}

static void a_bad_desc_is_refused_with_its_cause(void **state) {
    allocation_counter counter = {.fail_at = 1};
    const struct {
        const r3d_svg_desc *desc;
        const char *cause;
    } cases[] = {
        {NULL, "NULL"},
        {&(r3d_svg_desc){.width = 0, .height = 9, .path = "a"}, "0x9"},
        {&(r3d_svg_desc){.width = 9, .height = 16385, .path = "a"}, "16384"},
        {&(r3d_svg_desc){.width = 9, .height = 9}, "path"},
        {&(r3d_svg_desc){.width = 9, .height = 9, .path = "a", .write = collect}, "either"},
        {&(r3d_svg_desc){
             .width = 9, .height = 9, .path = "a", .allocator = counting_allocator(&counter)},
         "memory"},
    };
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        r3d_error error;
        assert_null(r3d_svg_backend(cases[i].desc, &error));
        assert_contains(error.message, cases[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_are_written_in_pixels_in_any_locale),
        cmocka_unit_test(hidden_triangles_are_left_out),
        cmocka_unit_test(wires_are_strokes_and_nothing_is_a_bitmap),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_transparent_background_is_not_drawn),
        cmocka_unit_test(a_failed_frame_leaves_the_old_file_whole),
        cmocka_unit_test(a_failed_write_is_an_error_and_the_next_frame_works),
        cmocka_unit_test(a_bad_desc_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
