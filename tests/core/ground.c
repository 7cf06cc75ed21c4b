/* The contact shadow, under a cube from -1 to 1. */
#include "shapes.h"

#include <r3d/svg.h>

enum { SIZE = 300 };

typedef struct set {
    r3d_mesh *cube;
    r3d_object objects[2];
    r3d_scene scene;
} set;

static int set_up(void **state) {
    static set s;
    s.cube = make_cube(colored(1, 0.5f, 0.5f));
    s.objects[0] = (r3d_object){.mesh = s.cube};
    s.scene = (r3d_scene){.objects = s.objects,
                          .object_count = 1,
                          .camera.eye = {0, 7, 12},
                          .background = {1, 1, 1},
                          .background_transparency = 1,
                          .ground_shadow = 0.8f};
    *state = &s;
    return 0;
}

static int tear_down(void **state) {
    r3d_mesh_destroy(((set *)*state)->cube);
    return 0;
}

static int alpha_at(picture p, const r3d_scene *scene, double x, double y, double z) {
    const uint8_t *pixel = pixel_showing(p, &scene->camera, (r3d_vec3){x, y, z});
    assert_true(!pixel[3] || (pixel[0] | pixel[1] | pixel[2]) == 0);
    return pixel[3];
}

static void it_is_black_alpha_that_falls_away_from_the_foot(void **state) {
    r3d_scene *scene = &((set *)*state)->scene;
    for (int ortho = 0; ortho < 2; ortho++) {
        scene->camera.projection = (r3d_projection)ortho;
        const picture p = draw(scene, SIZE, SIZE);
        int last = alpha_at(p, scene, 0, -1, 1.06);
        assert_in_range(last, 40, 204);
        for (int step = 1; step < 12; step++) {
            const int own = alpha_at(p, scene, 0, -1, 1.06 + step * 0.1);
            assert_in_range(own, 0, last);
            last = own;
        }
        assert_int_equal(last, 0);
        assert_near(alpha_at(p, scene, -1.2, -1, 0.8), alpha_at(p, scene, 1.2, -1, 0.8), 3);
        free(p.pixels);
    }
}

static void it_darkens_a_background_by_that_alpha_and_leaves_the_model_alone(void **state) {
    r3d_scene *scene = &((set *)*state)->scene;
    const picture clear = draw(scene, SIZE, SIZE);
    scene->background_transparency = 0;
    const picture on_white = draw(scene, SIZE, SIZE);
    scene->ground_shadow = 0;
    const picture without = draw(scene, SIZE, SIZE);
    for (size_t i = 0; i < (size_t)4 * SIZE * SIZE; i += 4)
        assert_int_equal(on_white.pixels[i + 1], clear.pixels[i + 3] == 255
                                                     ? without.pixels[i + 1]
                                                     : 255 - clear.pixels[i + 3]);
    free(clear.pixels);
    free(on_white.pixels);
    free(without.pixels);
}

static void it_ends_inside_the_picture_however_tight_that_is(void **state) {
    r3d_scene *scene = &((set *)*state)->scene;
    scene->camera.eye = (r3d_vec3){0, 5, 1};
    scene->camera = r3d_camera_fit(scene, 1);
    const picture p = draw(scene, SIZE, SIZE);
    size_t shadowed = 0;
    for (uint32_t i = 0; i < SIZE; i++) {
        assert_int_equal(pixel_at(p, i, 1)[3] | pixel_at(p, i, SIZE - 2)[3] | pixel_at(p, 1, i)[3] |
                             pixel_at(p, SIZE - 2, i)[3],
                         0);
        for (uint32_t y = 0; y < SIZE; y++)
            shadowed += pixel_at(p, i, y)[3] > 4 && pixel_at(p, i, y)[3] < 255;
    }
    assert_true(shadowed > 1000);
    free(p.pixels);
}

static void a_large_picture_has_the_same_shadow(void **state) {
    enum { SIDE = 320 };
    const r3d_scene *scene = &((set *)*state)->scene;
    const picture small = draw(scene, SIDE, SIDE), large = draw(scene, 3 * SIDE, 3 * SIDE);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            assert_near(pixel_at(large, 3 * x + 1, 3 * y + 1)[3], pixel_at(small, x, y)[3],
                        1 + 0.1 * pixel_at(small, x, y)[3]);
    free(small.pixels);
    free(large.pixels);
}

static void what_is_higher_casts_a_fainter_shadow(void **state) {
    set *s = *state;
    s->objects[0].world = stretched((r3d_vec3){-1.5, 0.05, 0}, (r3d_vec3){1, 0.05, 1});
    s->objects[1] = (r3d_object){
        .mesh = s->cube, .world = stretched((r3d_vec3){1.5, 1.5, 0}, (r3d_vec3){1, 0.05, 1})};
    s->scene.object_count = 2;
    const picture p = draw(&s->scene, SIZE, SIZE);
    assert_in_range(alpha_at(p, &s->scene, 1.5, 0, 0.3), 15,
                    alpha_at(p, &s->scene, -1.5, 0, 1.05) - 10);
    free(p.pixels);
}

static void it_lies_across_the_scenes_up_and_is_not_seen_from_below(void **state) {
    r3d_scene *scene = &((set *)*state)->scene;
    scene->up = (r3d_vec3){0, 0, 3};
    const picture behind = draw(scene, SIZE, SIZE);
    assert_true(alpha_at(behind, scene, 0, 1.1, -1) > 30);
    assert_int_equal(alpha_at(behind, scene, 0, -1, 2.5), 0);
    free(behind.pixels);
    scene->up = (r3d_vec3){0, -1, 0};
    const picture from_below = draw(scene, SIZE, SIZE);
    scene->ground_shadow = 0;
    assert_int_equal(differing(from_below, draw(scene, SIZE, SIZE), 0), 0);
}

static void a_backend_that_can_do_less_gets_it_as_triangles(void **state) {
    r3d_scene *scene = &((set *)*state)->scene;
    scene->background_transparency = 0;
    const r3d_memory_desc target = {.width = SIZE, .height = SIZE, .samples = 1};
    const uint32_t lacking[] = {R3D_CAN_STUDIO, R3D_CAN_STUDIO | R3D_CAN_SORT, UINT32_MAX};
    for (size_t i = 0; i < COUNT(lacking); i++)
        assert_in_range(
            differing(draw_lacking(scene, target, NULL, lacking[i]), draw(scene, SIZE, SIZE), 12),
            0, 150);
}

static bool append(void *user, const void *bytes, size_t size) {
    strncat(user, bytes, size);
    return true;
}

/* By the even-odd rule, for a path of closed polygons. */
static bool path_holds(const char *path, r3d_vec3 point) {
    bool inside = false;
    for (char *at = (char *)path; *at == 'M'; at++) {
        double first[2] = {strtod(at + 1, &at)};
        first[1] = strtod(at, &at);
        for (double x = first[0], y = first[1], closed = 0; closed == 0;) {
            closed = *at == 'Z';
            const double to_x = closed != 0 ? first[0] : strtod(at, &at),
                         to_y = closed != 0 ? first[1] : strtod(at, &at);
            inside ^= (y > point.y) != (to_y > point.y) &&
                      point.x < x + (point.y - y) / (to_y - y) * (to_x - x);
            x = to_x;
            y = to_y;
        }
    }
    return inside;
}

static void in_svg_it_is_contours_that_add_up_to_the_same_opacity(void **state) {
    r3d_scene *scene = &((set *)*state)->scene;
    char *text = must_allocate(1, 1 << 20);
    r3d_backend *backend = r3d_svg_backend(
        &(r3d_svg_desc){.width = SIZE, .height = SIZE, .write = append, .user = text}, NULL);
    render_once(scene, backend, NULL);
    assert_in_range(strlen(text), 1, 50000);
    assert_null(strstr(text, "<image"));
    const char *group = strstr(text, "data-ground"), *end = strstr(group, "</g>");
    const double layer = strtod(strstr(group, "fill-opacity=\"") + 14, NULL);
    const picture p = draw(scene, SIZE, SIZE);
    for (uint32_t y = 0; y < SIZE; y += 7) {
        for (uint32_t x = 0; x < SIZE; x += 7) {
            double clear = 1;
            for (const char *at = strstr(group, " d=\""); at && at < end;
                 at = strstr(at + 1, " d=\""))
                clear *= path_holds(at + 4, (r3d_vec3){x + 0.5, y + 0.5, 0}) ? 1 - layer : 1;
            if (pixel_at(p, x, y)[3] < 255)
                assert_near(255 * (1 - clear), pixel_at(p, x, y)[3],
                            3 + 0.12 * pixel_at(p, x, y)[3]);
        }
    }
    free(p.pixels);
    free(text);
    r3d_backend_destroy(backend);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_is_black_alpha_that_falls_away_from_the_foot),
        TEST(it_darkens_a_background_by_that_alpha_and_leaves_the_model_alone),
        TEST(it_ends_inside_the_picture_however_tight_that_is),
        TEST(a_large_picture_has_the_same_shadow),
        TEST(what_is_higher_casts_a_fainter_shadow),
        TEST(it_lies_across_the_scenes_up_and_is_not_seen_from_below),
        TEST(a_backend_that_can_do_less_gets_it_as_triangles),
        TEST(in_svg_it_is_contours_that_add_up_to_the_same_opacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
