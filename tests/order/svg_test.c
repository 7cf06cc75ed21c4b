/* What the SVG backend writes, as text. */
#include "conformance/sketch.h"

#include <locale.h>
#include <r3d/svg.h>

typedef struct document {
    char text[1 << 22];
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

static const char *svg_with(r3d_scene scene, r3d_svg_desc desc, const r3d_renderer_desc *renderer) {
    doc.size = doc.calls = doc.fail_at = 0;
    desc.write = collect;
    desc.user = &doc;
    r3d_backend *backend = r3d_svg_backend(&desc, NULL);
    render_once(&scene, backend, renderer);
    r3d_backend_destroy(backend);
    assert_string_equal(doc.text + doc.size - 7, "</svg>\n");
    return doc.text;
}

static const char *svg_of(r3d_scene scene, const char *title) {
    return svg_with(scene, (r3d_svg_desc){.width = 200, .height = 100, .title = title}, NULL);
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

/* ---- Textures ---- */

static sketch *checked_sketch(void) {
    sketch *model = sketch_start();
    sketch_checks(model, 255);
    return model;
}

/* One unit is ten pixels of svg_of. */
static r3d_scene seen_square_on(sketch *model) {
    r3d_scene scene = sketch_scene(model, (r3d_vec3){0, 0, 20});
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.height = 10;
    return scene;
}

static void textured_faces_in_a_plane_are_one_outline_and_one_bitmap(void **state) {
    sketch *model = checked_sketch();
    model->materials[WHITE].name = "a<b";
    SKETCH(model, WHITE, {-4, -4, 0}, {0, -4, 0}, {0, 4, 0}, {-4, 4, 0});
    SKETCH(model, WHITE, {0, -4, 0}, {4, -4, 0}, {4, 4, 0}, {0, 4, 0});
    const char *text = svg_of(seen_square_on(model), NULL);
    assert_contains(text, "<g data-material=\"a&lt;b\">\n<pattern");
    assert_int_equal(occurrences(text, "<path"), 1);
    assert_int_equal(occurrences(text, "data:image/png;base64,iVBORw0KGgo"), 1);
    static const char *const corners[] = {"60 10", "100 10", "140 10", "140 90", "100 90", "60 90"};
    for (uint32_t i = 0; i < COUNT(corners); i++)
        assert_int_equal(occurrences(strstr(text, " d=\""), corners[i]), 1);
    sketch_free(model);
}

static void a_face_in_front_and_a_face_past_a_crease_have_outlines_of_their_own(void **state) {
    sketch *model = checked_sketch();
    SKETCH(model, WHITE, {-4, -4, 0}, {0, -4, 0}, {0, 4, 0});
    SKETCH(model, WHITE, {0, -4, 0}, {4, -4, -4}, {0, 4, 0});
    SKETCH(model, WHITE, {-2, -3, 1}, {2, -3, 1}, {0, 1, 1});
    r3d_scene scene = seen_square_on(model);
    assert_int_equal(occurrences(svg_of(scene, NULL), "<pattern"), 2);
    scene.shading = R3D_SHADING_FLAT;
    assert_int_equal(occurrences(svg_of(scene, NULL), "<pattern"), 3);
    sketch_free(model);
}

static void a_face_within_one_color_of_its_texture_needs_no_bitmap(void **state) {
    sketch *model = sketch_start();
    static const uint8_t texels[] = {10, 200, 30, 255, 10, 200, 30, 255};
    model->materials[WHITE].texture = model->texture = must_create_texture(2, 1, texels);
    model->materials[WHITE].diffuse = (r3d_color){1, 1, 1};
    sketch_square(model, WHITE, (r3d_vec3){0, 0, 0}, 4);
    const char *text = svg_of(seen_square_on(model), NULL);
    assert_contains(text, "<path fill=\"#0ac81e\" d=");
    assert_null(strstr(text, "<image"));
    sketch_free(model);
}

static void paths_only_leaves_out_bitmaps_at_many_times_the_size(void **state) {
    sketch *model = checked_sketch();
    sketch_ball(model, WHITE, (r3d_vec3){0, 0, 0}, 1, 12);
    r3d_scene scene = sketch_scene(model, aside);
    scene.shading = R3D_SHADING_PHONG;
    r3d_svg_desc desc = {.width = 400, .height = 300};
    const size_t size = strlen(svg_with(scene, desc, NULL));
    desc.paths_only = true;
    assert_null(strstr(svg_with(scene, desc, NULL), "<image"));
    assert_true(doc.size > 5 * size);
    sketch_free(model);
}

static void a_tangle_of_textured_faces_becomes_one_image(void **state) {
    sketch *model = checked_sketch();
    for (uint32_t i = 0; i < SKETCH_MATERIALS; i++)
        model->materials[i].texture = model->texture;
    sketch_soup(model, &(uint64_t){2}, 6000, 0.8, 0.4);
    r3d_scene scene = sketch_scene(model, ahead);
    scene.order = R3D_ORDER_FAST;
    const char *text = svg_of(scene, NULL);
    assert_contains(text, "<image width=\"200\" height=\"100\"");
    assert_null(strstr(text, "<pattern"));
    sketch_free(model);
}

static void drawings_that_differ_only_in_color_name_their_patterns_apart(void **state) {
    sketch *model = checked_sketch();
    sketch_square(model, WHITE, (r3d_vec3){0, 0, 0}, 4);
    r3d_scene scene = seen_square_on(model);
    char name[32];
    assert_int_equal(sscanf(strstr(svg_of(scene, NULL), "url(#"), "url(#%31[^)]", name), 1);
    assert_int_equal(occurrences(doc.text, name), 2);
    scene.shading = R3D_SHADING_FLAT;
    assert_int_equal(occurrences(svg_of(scene, NULL), name), 0);
    sketch_free(model);
}

static void bitmaps_are_the_same_with_any_threads_and_instruction_set(void **state) {
    static document first;
    sketch *model = checked_sketch();
    sketch_ball(model, WHITE, (r3d_vec3){0, 0, 0}, 1, 12);
    r3d_scene scene = sketch_scene(model, aside);
    scene.shading = R3D_SHADING_PHONG;
    const r3d_svg_desc desc = {.width = 200, .height = 150};
    strcpy(first.text, svg_with(scene, desc, &(r3d_renderer_desc){.threads.count = 3}));
    const r3d_renderer_desc plain = {.threads.count = 1, .simd = R3D_SIMD_SCALAR};
    assert_int_equal(strcmp(svg_with(scene, desc, &plain), first.text), 0);
    sketch_free(model);
}

static void lack_of_memory_for_bitmaps_is_an_error_before_anything_is_written(void **state) {
    sketch *model = checked_sketch();
    sketch_ball(model, WHITE, (r3d_vec3){0, 0, 0}, 1, 6);
    const r3d_scene scene = sketch_scene(model, aside);
    const size_t size = strlen(svg_of(scene, NULL));
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    size_t fail_at = 2;
    for (r3d_status status = R3D_ERROR_MEMORY; status; fail_at++) {
        allocation_counter counter = {.fail_at = fail_at};
        r3d_backend *backend =
            r3d_svg_backend(&(r3d_svg_desc){.width = 200,
                                            .height = 100,
                                            .write = collect,
                                            .user = &doc,
                                            .allocator = counting_allocator(&counter)},
                            NULL);
        doc.size = 0;
        status = r3d_render(renderer, &scene, backend, NULL);
        if (status) {
            assert_int_equal(status, R3D_ERROR_MEMORY);
            assert_int_equal(doc.size, 0);
            must_render(renderer, &scene, backend);
        }
        assert_int_equal(doc.size, size);
        r3d_backend_destroy(backend);
        assert_int_equal(counter.bytes, 0);
    }
    assert_true(fail_at > 4);
    r3d_renderer_destroy(renderer);
    sketch_free(model);
}

/* ---- The document ---- */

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
        cmocka_unit_test(textured_faces_in_a_plane_are_one_outline_and_one_bitmap),
        cmocka_unit_test(a_face_in_front_and_a_face_past_a_crease_have_outlines_of_their_own),
        cmocka_unit_test(a_face_within_one_color_of_its_texture_needs_no_bitmap),
        cmocka_unit_test(paths_only_leaves_out_bitmaps_at_many_times_the_size),
        cmocka_unit_test(a_tangle_of_textured_faces_becomes_one_image),
        cmocka_unit_test(drawings_that_differ_only_in_color_name_their_patterns_apart),
        cmocka_unit_test(bitmaps_are_the_same_with_any_threads_and_instruction_set),
        cmocka_unit_test(lack_of_memory_for_bitmaps_is_an_error_before_anything_is_written),
        cmocka_unit_test(a_transparent_background_is_not_drawn),
        cmocka_unit_test(a_failed_frame_leaves_the_old_file_whole),
        cmocka_unit_test(a_failed_write_is_an_error_and_the_next_frame_works),
        cmocka_unit_test(a_bad_desc_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
