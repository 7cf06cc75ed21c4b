/* Line drawings as polylines, and in SVG. */
#include "conformance/sketch.h"

#include <r3d/polylines.h>
#include <r3d/svg.h>

enum { SIZE = 400, SIDES = 48 };

typedef struct plot {
    uint32_t lines[2], points[2]; /* visible, hidden */
    double length[2];
    bool fails;
} plot;

static bool take(void *user, const r3d_polyline *line) {
    plot *self = user;
    self->lines[line->is_hidden]++;
    self->points[line->is_hidden] += line->point_count;
    for (const float *at = line->points + 2; at < line->points + 2 * line->point_count; at += 2)
        self->length[line->is_hidden] += hypotf(at[0] - at[-2], at[1] - at[-1]);
    return !self->fails;
}

static plot plot_of(const r3d_scene *scene) {
    plot result = {0};
    r3d_backend *backend = r3d_polyline_backend(
        &(r3d_polyline_desc){.width = SIZE, .height = SIZE, .take = take, .user = &result}, NULL);
    render_once(scene, backend, NULL);
    r3d_backend_destroy(backend);
    return result;
}

/* A unit is 100 pixels. */
static r3d_scene drawing_of(const r3d_object *object, r3d_vec3 eye) {
    return (r3d_scene){.objects = object,
                       .object_count = 1,
                       .mode = R3D_MODE_DRAWING,
                       .background = {1, 1, 1},
                       .dashes_hidden_edges = true,
                       .camera = {.eye = eye, .projection = R3D_ORTHOGRAPHIC, .height = 4}};
}

static sketch *cylinder(void) {
    sketch *model = sketch_start();
    sketch_lathe(model, RED, (const double[][2]){{0, -1}, {1, -1}, {1, 1}, {0, 1}}, 4, SIDES,
                 false);
    return model;
}

static char text[1 << 17];
static size_t text_size;

static bool append(void *user, const void *bytes, size_t size) {
    assert_true(text_size + size < sizeof text);
    memcpy(text + text_size, bytes, size);
    text[text_size += size] = '\0';
    return true;
}

#define APPEND(...)                                                                                \
    (text_size += (size_t)snprintf(text + text_size, sizeof text - text_size, __VA_ARGS__))

/* No file shares a vertex, as CAD programs save them. */
static r3d_mesh *saved_as(const sketch *model, const char *name) {
    const uint32_t count = model->vertex_count;
    const bool is_stl = strstr(name, "stl"), is_obj = strstr(name, "obj");
    text_size = 0;
    APPEND("%s", is_stl ? "solid c\n" : "");
    for (uint32_t i = 0; (is_stl || is_obj) && i < count; i++) {
        const float *at = model->positions + 3 * i;
        APPEND("%s%s %g %g %g\n", is_stl && i % 3 == 0 ? "facet normal 0 0 0\nouter loop\n" : "",
               is_stl ? "vertex" : "v", at[0], at[1], at[2]);
        APPEND("%s", i % 3 < 2 ? "" : is_stl ? "endloop\nendfacet\n" : "f -3 -2 -1\n");
    }
    APPEND("%s", is_stl ? "endsolid c\n" : "");
    if (!is_stl && !is_obj) {
        enum { JSON = 400 };
        const uint32_t bytes = 12 * count;
        append(NULL, (uint32_t[]){0x46546c67, 2, 28 + JSON + bytes, JSON, 0x4e4f534a}, 20);
        APPEND("{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":"
               "0}],"
               "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"buffers\":[{"
               "\"byteLength\":%u}],"
               "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%u}],"
               "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\","
               "\"count\":%u}]}",
               (unsigned)bytes, (unsigned)bytes, (unsigned)count);
        while (text_size < 20 + JSON)
            APPEND(" ");
        append(NULL, (uint32_t[]){bytes, 0x004e4942}, 8);
        append(NULL, model->positions, bytes);
    }
    r3d_error error;
    r3d_mesh *mesh = r3d_load_memory(text, text_size, name, NULL, &error);
    if (!mesh)
        fail_msg("%s", error.message);
    return mesh;
}

/* From 30 degrees above, a rim is an ellipse of 100 by 50 pixels, and a side is 173.2 long. */
static void a_cylinder_from_any_format_is_two_ellipses_and_two_lines(void **state) {
    const double ellipse = 484.4, side = 173.2;
    sketch *model = cylinder();
    static const char *const names[] = {"c.stl", "c.obj", "c.glb"};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        r3d_mesh *mesh = saved_as(model, names[i]);
        const r3d_object object = {.mesh = mesh};
        const r3d_scene scene = drawing_of(&object, (r3d_vec3){0, 5, 5 * sqrt(3)});
        const plot lines = plot_of(&scene);
        assert_near(lines.length[0], 1.5 * ellipse + 2 * side, 2);
        assert_near(lines.length[1], 0.5 * ellipse, 2);
        assert_in_range(lines.lines[0], 1, 3);
        assert_int_equal(lines.lines[1], 1);
        r3d_mesh_destroy(mesh);
    }
    sketch_free(model);
}

static void lines_that_lie_on_each_other_are_drawn_once(void **state) {
    sketch *model = cylinder();
    sketch_scene(model, ahead);
    const r3d_scene scene = drawing_of(&model->object, (r3d_vec3){0, 0, 9});
    const plot lines = plot_of(&scene);
    assert_near(lines.length[0], 800, 1);
    assert_int_equal(lines.lines[0], 1);
    assert_int_equal(lines.points[0], 5);
    assert_int_equal(lines.lines[1], 0);
    sketch_free(model);
}

/* Its sides meet at 7.5 degrees. */
static void a_crease_is_an_edge_above_the_scenes_angle(void **state) {
    sketch *model = cylinder();
    sketch_scene(model, ahead);
    r3d_scene scene = drawing_of(&model->object, (r3d_vec3){0, 0, 9});
    scene.edge_degrees = 8;
    assert_near(plot_of(&scene).length[0], 800, 1);
    scene.edge_degrees = 7;
    assert_near(plot_of(&scene).length[0], 800 + 200 * (SIDES / 2.0 - 1), 5);
    sketch_free(model);
}

static uint32_t occurrences(const char *part) {
    uint32_t count = 0;
    for (const char *at = text; (at = strstr(at, part)) != NULL; at++)
        count++;
    return count;
}

static void an_svg_drawing_is_the_same_polylines_and_no_faces(void **state) {
    sketch *model = cylinder();
    sketch_box(model, BLUE, (r3d_box){{0, -0.5, 0}, {1.5, 0.5, 1.5}}, false);
    sketch_scene(model, ahead);
    r3d_scene scene = drawing_of(&model->object, aside);
    scene.background_transparency = 1;
    for (uint32_t dashes = 0; dashes < 2; dashes++) {
        scene.dashes_hidden_edges = dashes;
        r3d_backend *backend =
            r3d_svg_backend(&(r3d_svg_desc){.width = SIZE, .height = SIZE, .write = append}, NULL);
        text_size = 0;
        render_once(&scene, backend, NULL);
        r3d_backend_destroy(backend);
        const plot lines = plot_of(&scene);
        assert_true(lines.lines[0] > 3 && (lines.lines[1] > 3) == dashes);
        assert_int_equal(occurrences("M"), lines.lines[0] + lines.lines[1]);
        assert_int_equal(occurrences("stroke-dasharray"), dashes);
        assert_int_equal(occurrences("fill=\""), occurrences("fill=\"none\""));
        assert_int_equal(occurrences("<mask"), 0);
    }
    sketch_free(model);
}

static void a_callback_that_fails_fails_the_frame(void **state) {
    sketch *model = cylinder();
    sketch_scene(model, ahead);
    const r3d_scene scene = drawing_of(&model->object, aside);
    plot result = {.fails = true};
    r3d_polyline_desc desc = {.width = SIZE, .height = SIZE, .take = take, .user = &result};
    r3d_backend *backend = r3d_polyline_backend(&desc, NULL);
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_ERROR_BACKEND);
    assert_int_equal(result.lines[0] + result.lines[1], 1);
    r3d_renderer_destroy(renderer);
    r3d_backend_destroy(backend);
    r3d_error error;
    desc.take = NULL;
    assert_null(r3d_polyline_backend(&desc, &error));
    assert_contains(error.message, "callback");
    sketch_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cylinder_from_any_format_is_two_ellipses_and_two_lines),
        cmocka_unit_test(lines_that_lie_on_each_other_are_drawn_once),
        cmocka_unit_test(a_crease_is_an_edge_above_the_scenes_angle),
        cmocka_unit_test(an_svg_drawing_is_the_same_polylines_and_no_faces),
        cmocka_unit_test(a_callback_that_fails_fails_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
