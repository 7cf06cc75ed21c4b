/* Specks far from the rest of a model. */
#include "meshes.h"

static const r3d_vec3 MAP = {500000, 120, -4100000}, ZERO = {0, 0, 0};

/* A square of `cells` × `cells` quads, or the lines or points at their corners. */
static void put_patch(buffer *out, r3d_vec3 at, double size, int cells, char element) {
    const double step = size / cells;
    for (int i = 0; i < cells * cells; i++) {
        const int column = i % cells, row = i / cells;
        const double x = at.x + column * step, y = at.y + row * step;
        put(out, "v %.6f %.6f %.6f\nv %.6f %.6f %.6f\nv %.6f %.6f %.6f\nv %.6f %.6f %.6f\n", x, y,
            at.z, x + step, y, at.z, x + step, y + step, at.z, x, y + step, at.z);
        put(out, "%c -4 -3 -2 -1\n", element);
    }
}

static r3d_camera fitted(const r3d_object *object, bool turntable) {
    const r3d_scene scene = {.objects = object, .object_count = 1};
    return turntable ? r3d_camera_fit_turntable(&scene, 1) : r3d_camera_fit(&scene, 1);
}

static bool is_in_view(const r3d_camera *camera, r3d_vec3 point) {
    r3d_vec3 at;
    return r3d_world_to_screen(camera, 100, 100, point, &at) && fabs(at.x - 50) < 50 &&
           fabs(at.y - 50) < 50;
}

static void assert_framed_alike(const char *clean, const char *specked) {
    r3d_mesh *meshes[] = {load_text(clean), load_text(specked)};
    for (int turntable = 0; turntable < 2; turntable++) {
        const r3d_camera a = fitted(&(r3d_object){.mesh = meshes[0]}, turntable);
        const r3d_camera b = fitted(&(r3d_object){.mesh = meshes[1]}, turntable);
        assert_near(r3d_vec3_length(r3d_vec3_sub(a.eye, b.eye)), 0, 1e-5);
        assert_near(r3d_vec3_length(r3d_vec3_sub(a.target, b.target)), 0, 1e-5);
    }
    r3d_mesh_destroy(meshes[0]);
    r3d_mesh_destroy(meshes[1]);
}

static void no_kind_of_speck_moves_the_camera(void **state) {
    (void)state;
    static const struct {
        int cells, speck_cells;
        char element, speck_element;
    } cases[] = {{1, 1, 'f', 'f'}, {40, 1, 'f', 'f'}, {1, 8, 'f', 'f'}, {3, 1, 'f', 'l'},
                 {3, 1, 'f', 'p'}, {9, 1, 'l', 'f'},  {9, 1, 'p', 'p'}, {9, 5, 'p', 'p'}};
    const r3d_vec3 places[] = {ZERO, r3d_vec3_add(MAP, (r3d_vec3){0, 30, 0})};
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        buffer clean = {0}, specked = {0};
        put_patch(&clean, MAP, 3.3, cases[i / 2].cells, cases[i / 2].element);
        if (i % 2)
            put_bytes(&specked, clean.data, clean.size);
        put_patch(&specked, places[i % 2], 0.01, cases[i / 2].speck_cells,
                  cases[i / 2].speck_element);
        if (i % 2 == 0)
            put_bytes(&specked, clean.data, clean.size);
        assert_framed_alike(clean.data, specked.data);
        free(clean.data);
        free(specked.data);
    }
}

static void specks_may_lie_all_round_and_at_any_distance(void **state) {
    (void)state;
    buffer clean = {0}, specked = {0};
    put_patch(&clean, ZERO, 1, 10, 'f');
    put_patch(&specked, ZERO, 1, 10, 'f');
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++)
        put_patch(&specked, r3d_vec3_scale(r3d_vec3_normalize(random_vec3(&seed, 1)), 10 << 2 * i),
                  0.005, 1, 'f');
    assert_framed_alike(clean.data, specked.data);
    free(clean.data);
    free(specked.data);
}

static void a_second_object_of_real_size_stays_in_view(void **state) {
    (void)state;
    static const struct {
        double size;
        int cells;
        char element;
    } others[] = {{1, 1, 'f'},   {0.1, 1, 'f'}, {0.1, 20, 'f'},
                  {0.5, 1, 'l'}, {0.5, 4, 'p'}, {9, 1, 'f'}};
    for (size_t i = 0; i < COUNT(others); i++) {
        buffer text = {0};
        put_patch(&text, ZERO, 1, 30, 'f');
        put_patch(&text, (r3d_vec3){200, 0, 0}, others[i].size, others[i].cells, others[i].element);
        put_patch(&text, MAP, 0.01, 1, 'f');
        r3d_mesh *mesh = load_text(text.data);
        const r3d_camera camera = fitted(&(r3d_object){.mesh = mesh}, false);
        assert_true(is_in_view(&camera, ZERO) && is_in_view(&camera, (r3d_vec3){200, 0, 0}));
        assert_true(r3d_vec3_length(camera.eye) < 1000);
        r3d_mesh_destroy(mesh);
        free(text.data);
    }
}

static void a_speck_is_within_the_bounds_and_is_framed_if_it_alone_is_shown(void **state) {
    (void)state;
    buffer text = {0};
    put_patch(&text, ZERO, 1, 1, 'f');
    put(&text, "o speck\n");
    put_patch(&text, (r3d_vec3){100, 0, 0}, 0.01, 1, 'f');
    r3d_mesh *mesh = load_text(text.data);
    r3d_object object = {.mesh = mesh};
    r3d_box bounds;
    assert_true(r3d_scene_bounds(&(r3d_scene){.objects = &object, .object_count = 1}, &bounds));
    assert_near(bounds.high.x, 100.01, 1e-4);
    assert_near(mesh->info.bounds.high.x, 100.01, 1e-9);
    assert_near(fitted(&object, false).target.x, 0.5, 0.2);
    assert_color(probe(&object, 100.005, 0.005), 0xCCCCCC);
    object.hidden_parts = (bool[]){true, false};
    assert_near(fitted(&object, false).target.x, 100.005, 0.002);
    r3d_mesh_destroy(mesh);
    free(text.data);
}

static void a_speck_costs_the_rest_no_precision(void **state) {
    (void)state;
    r3d_mesh *mesh = load_text("v 500000.001 0 4100000.002\nv 500001.003 0 4100000\n"
                               "v 500000 1 4100001\nf 1 2 3\nv 0 0 0\np 4\n");
    triangle *t = triangles_of(mesh, 1);
    assert_near(t->at[0].x, 500000.001, 1e-6);
    assert_near(t->at[0].z, 4100000.002, 1e-6);
    free(t);
    r3d_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kind_of_speck_moves_the_camera),
        cmocka_unit_test(specks_may_lie_all_round_and_at_any_distance),
        cmocka_unit_test(a_second_object_of_real_size_stays_in_view),
        cmocka_unit_test(a_speck_is_within_the_bounds_and_is_framed_if_it_alone_is_shown),
        cmocka_unit_test(a_speck_costs_the_rest_no_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
