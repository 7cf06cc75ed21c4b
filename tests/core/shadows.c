/* Shadows from directional lights. The floor is the plane z = 0, and a light's vector is (x, y, 1),
 * so what is h high casts its shadow h (x, y) away. */
#include "shapes.h"

enum { SIZE = 400, AMBIENT = 51 };

static const r3d_light slanted[] = {
    {R3D_LIGHT_AMBIENT, {0, 0, 0}, {0.2f, 0.2f, 0.2f}, false},
    {R3D_LIGHT_DIRECTIONAL, {-0.75, 0, 1}, {0.75f, 0.75f, 0.75f}, false}};
/* The ambient light, and 0.8 of the other. */
enum { LIT = 204 };

typedef struct set {
    r3d_mesh *square, *cube;
    r3d_object objects[2];
    r3d_scene scene;
} set;

/* A floor from -4 to 4, and a plate from -1 to 1 that is 2 over it and 1 to the left. */
static int set_up(void **state) {
    static set s;
    s.square = make_square(colored(1, 1, 1));
    s.cube = make_cube(colored(1, 1, 1));
    s.objects[0] = (r3d_object){.mesh = s.square, .world = placed(0, 0, 0, 4)};
    s.objects[1] = (r3d_object){.mesh = s.square, .world = placed(-1, 0, 2, 1)};
    s.scene = (r3d_scene){.objects = s.objects,
                          .object_count = 2,
                          .camera = {.eye = {0, -12, 8}, .up = {0, 0, 1}},
                          .lights = slanted,
                          .light_count = 2,
                          .shadows = 1};
    *state = &s;
    return 0;
}

static int tear_down(void **state) {
    r3d_mesh_destroy(((set *)*state)->square);
    r3d_mesh_destroy(((set *)*state)->cube);
    return 0;
}

static int floor_at(picture p, const r3d_scene *scene, double x, double y) {
    return *pixel_showing(p, &scene->camera, (r3d_vec3){x, y, 0});
}

static void a_plates_shadow_falls_where_the_light_points_at_any_scale_and_place(void **state) {
    set *s = *state;
    const double scales[] = {1, 1e-5, 1e6, 1};
    for (size_t i = 0; i < 2 * COUNT(scales); i++) {
        const double far = i / 2 == 3 ? 4e6 : 0, scale = scales[i / 2];
        const r3d_mat4 world = placed(far, -far, 0, scale);
        const r3d_object objects[] = {
            {.mesh = s->square, .world = r3d_mat4_mul(world, s->objects[0].world)},
            {.mesh = s->square, .world = r3d_mat4_mul(world, s->objects[1].world)}};
        r3d_scene scene = s->scene;
        scene.objects = objects;
        scene.camera.projection = (r3d_projection)(i % 2);
        scene.camera.eye = r3d_mat4_point(world, scene.camera.eye);
        scene.camera.target = r3d_mat4_point(world, scene.camera.target);
        const picture p = draw(&scene, SIZE, SIZE);
        /* Its shadow runs from -0.5 to 1.5 in x, and from -1 to 1 in y. */
        const double expected[][3] = {{0.5, 0, AMBIENT}, {0, -0.5, AMBIENT}, {1, 0.5, AMBIENT},
                                      {2.1, 0, LIT},     {-1.1, 0, LIT},     {0.5, -1.6, LIT},
                                      {0.5, 1.6, LIT}};
        for (size_t k = 0; k < COUNT(expected); k++) {
            const r3d_vec3 at =
                r3d_mat4_point(world, (r3d_vec3){expected[k][0], expected[k][1], 0});
            assert_near(*pixel_showing(p, &scene.camera, at), expected[k][2], 2);
        }
        const r3d_vec3 edge = r3d_mat4_point(world, (r3d_vec3){1.5, 0, 0});
        assert_near(*pixel_showing(p, &scene.camera, edge), (AMBIENT + LIT) / 2.0, 20);
        free(p.pixels);
    }
}

static void the_strength_scales_what_is_taken_and_each_light_has_its_own_shadow(void **state) {
    r3d_scene scene = ((set *)*state)->scene;
    const r3d_light lights[] = {{R3D_LIGHT_DIRECTIONAL, {-0.75, 0, 1}, {1, 0, 0}, false},
                                {R3D_LIGHT_DIRECTIONAL, {0.75, 0, 1}, {0, 1, 0}, false},
                                {R3D_LIGHT_POINT, {0, 0, 1e6}, {0, 0, 1}, false}};
    scene.lights = lights;
    scene.light_count = 3;
    scene.shadows = 0.5f;
    const picture p = draw(&scene, SIZE, SIZE);
    check_pixel(pixel_showing(p, &scene.camera, (r3d_vec3){0.5, 0, 0}), 0.4, 0.8, 1, 2, __FILE__,
                __LINE__);
    check_pixel(pixel_showing(p, &scene.camera, (r3d_vec3){-2.5, 0, 0}), 0.8, 0.4, 1, 2, __FILE__,
                __LINE__);
    free(p.pixels);
}

/* In the picture's middle row, right of x = 0.5. */
static int penumbra_of(const r3d_scene *scene) {
    const picture p = draw(scene, SIZE, SIZE);
    int width = 0;
    for (uint32_t x = SIZE / 2 + 25; x < SIZE - 1; x++) {
        const int own = *pixel_at(p, x, SIZE / 2);
        width += own > AMBIENT + 15 && own < LIT - 15;
        assert_true(*pixel_at(p, x + 1, SIZE / 2) >= own - 1);
    }
    free(p.pixels);
    return width;
}

static void a_shadow_is_softer_the_farther_it_falls(void **state) {
    set *s = *state;
    s->scene.camera = flat_camera(8);
    s->objects[1].world = placed(-2.5, 0, 4, 1);
    const int far = penumbra_of(&s->scene);
    s->objects[1].world = placed(-0.625, 0, 1.5, 1);
    const int near = penumbra_of(&s->scene);
    assert_true(near >= 5 && far >= 2 * near);
}

static void a_slanted_edge_has_no_steps(void **state) {
    set *s = *state;
    s->scene.camera = flat_camera(8);
    s->objects[1].world =
        r3d_mat4_mul(placed(-1.5, 0, 1, 2), r3d_mat4_rotation((r3d_vec3){0, 0, 1}, 0.1));
    const picture p = draw(&s->scene, SIZE, SIZE);
    /* The light in each row, right of the plate, goes with where the edge crosses it. */
    double first = 0;
    for (uint32_t y = 0; y < 80; y++) {
        double pixels = 0;
        for (uint32_t x = 236; x < 300; x++)
            pixels += (*pixel_at(p, x, 160 + y) - AMBIENT) / (double)(LIT - AMBIENT);
        first = y ? first : pixels;
        assert_near(pixels, first - y * tan(0.1), 0.5);
    }
    free(p.pixels);
}

static void no_surface_shadows_itself(void **state) {
    set *s = *state;
    r3d_mesh *ball = make_ball(colored(1, 1, 1), 48);
    const r3d_mesh *meshes[] = {s->square, s->cube, ball};
    uint64_t seed = 3;
    for (int i = 0; i < 18; i++) {
        const r3d_object object = {.mesh = meshes[i % 3], .world = placed(0, 0, 0, 2.4)};
        r3d_light lights[] = {slanted[0], slanted[1]};
        lights[1].vector = r3d_vec3_add(random_vec3(&seed, 1), (r3d_vec3){0, -0.3, 0.6});
        r3d_scene scene = s->scene;
        scene.objects = &object;
        scene.object_count = 1;
        scene.lights = lights;
        const picture shadowed = draw(&scene, SIZE / 2, SIZE / 2);
        scene.shadows = 0;
        assert_int_equal(differing(shadowed, draw(&scene, SIZE / 2, SIZE / 2), 4), 0);
    }
    r3d_mesh_destroy(ball);
}

static void a_thin_walls_shadow_starts_at_its_foot(void **state) {
    set *s = *state;
    s->scene.camera = flat_camera(8);
    s->objects[1] = (r3d_object){.mesh = s->cube,
                                 .world = stretched((r3d_vec3){0, 0, 1}, (r3d_vec3){0.02, 2, 1})};
    const picture p = draw(&s->scene, SIZE, SIZE);
    assert_in_range(floor_at(p, &s->scene, 0.07, 0), AMBIENT - 1, (AMBIENT + LIT) / 2);
    assert_near(floor_at(p, &s->scene, 0.2, 0), AMBIENT, 8);
    assert_near(floor_at(p, &s->scene, -0.1, 0), LIT, 8);
    free(p.pixels);
}

static void a_small_thing_on_a_vast_floor_keeps_its_shadow(void **state) {
    set *s = *state;
    s->objects[0].world = placed(0, 0, 0, 3000);
    const picture p = draw(&s->scene, SIZE, SIZE);
    assert_near(floor_at(p, &s->scene, 0.5, 0), AMBIENT, 3);
    assert_near(floor_at(p, &s->scene, 2.3, 0), LIT, 3);
    free(p.pixels);
}

static void a_cut_out_casts_its_shape_and_a_veil_casts_what_is_solid(void **state) {
    set *s = *state;
    for (int blends = 0; blends < 2; blends++) {
        const uint8_t clear = blends ? 60 : 0, solid = blends ? 220 : 255;
        r3d_override change = {R3D_ANY, R3D_ANY, colored(1, 1, 1)};
        r3d_texture *texture =
            must_create_texture(2, 1, (uint8_t[]){9, 9, 9, solid, 9, 9, 9, clear});
        change.material.texture = texture;
        change.material.clamp = true;
        s->objects[1].overrides = &change;
        s->objects[1].override_count = 1;
        const picture p = draw(&s->scene, SIZE, SIZE);
        assert_near(floor_at(p, &s->scene, 0, 0), AMBIENT, 3);
        assert_near(floor_at(p, &s->scene, 1.1, 0), LIT, 3);
        free(p.pixels);
        r3d_texture_destroy(texture);
    }
}

static void hidden_parts_and_glass_cast_none(void **state) {
    set *s = *state;
    r3d_override glass = {R3D_ANY, R3D_ANY, r3d_material_physical((r3d_color){1, 1, 1}, 0, 0)};
    glass.material.physical.transmission = 1;
    for (int hides = 0; hides < 2; hides++) {
        const bool hidden = hides;
        s->objects[1].overrides = &glass;
        s->objects[1].override_count = !hides;
        s->objects[1].hidden_parts = &hidden;
        const picture p = draw(&s->scene, SIZE, SIZE);
        assert_near(floor_at(p, &s->scene, 0.5, 0), LIT, 2);
        free(p.pixels);
    }
}

static void physical_and_flat_faces_take_shadows_and_lose_their_highlights(void **state) {
    set *s = *state;
    r3d_override changes[] = {
        {R3D_ANY, R3D_ANY, colored(0.5f, 0.5f, 0.5f)},
        {R3D_ANY, R3D_ANY, r3d_material_physical((r3d_color){1, 0.5f, 0.2f}, 0.5f, 0.6f)}};
    changes[0].material.specular = (r3d_color){1, 1, 1};
    changes[0].material.shininess = 2;
    for (int i = 0; i < 4; i++) {
        r3d_scene scene = s->scene;
        scene.shading = i / 2 ? R3D_SHADING_FLAT : R3D_SHADING_PHONG;
        s->objects[0].overrides = &changes[i % 2];
        s->objects[0].override_count = 1;
        const picture shadowed = draw(&scene, SIZE, SIZE);
        scene.light_count = 1;
        const picture unlit = draw(&scene, SIZE, SIZE);
        assert_near(floor_at(shadowed, &scene, 0.5, 0), floor_at(unlit, &scene, 0.5, 0), 2);
        assert_true(floor_at(shadowed, &scene, 2.5, 0) > floor_at(unlit, &scene, 2.5, 0) + 50);
        free(shadowed.pixels);
        free(unlit.pixels);
    }
}

static void vertices_carry_a_shadow_only_where_triangles_are_small(void **state) {
    set *s = *state;
    const r3d_memory_desc target = {.width = SIZE, .height = SIZE, .samples = 1};
    r3d_mesh *ball = make_ball(colored(1, 1, 1), 128);
    /* One corner of this floor is in the shadow. */
    s->objects[0].world = placed(2.5, 2, 0, 2);
    const picture coarse = draw_lacking(&s->scene, target, NULL, R3D_CAN_STUDIO);
    assert_near(floor_at(coarse, &s->scene, 2.2, 1.7), LIT, 1);
    s->objects[0] = (r3d_object){.mesh = ball,
                                 .world = stretched((r3d_vec3){0, 0, 0}, (r3d_vec3){4, 4, 0.001})};
    const picture fine = draw_lacking(&s->scene, target, NULL, R3D_CAN_STUDIO);
    assert_near(floor_at(fine, &s->scene, 0.5, 0), AMBIENT, 3);
    assert_near(floor_at(fine, &s->scene, 2.3, 0), LIT, 3);
    free(coarse.pixels);
    free(fine.pixels);
    r3d_mesh_destroy(ball);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_plates_shadow_falls_where_the_light_points_at_any_scale_and_place),
        TEST(the_strength_scales_what_is_taken_and_each_light_has_its_own_shadow),
        TEST(a_shadow_is_softer_the_farther_it_falls),
        TEST(a_slanted_edge_has_no_steps),
        TEST(no_surface_shadows_itself),
        TEST(a_thin_walls_shadow_starts_at_its_foot),
        TEST(a_small_thing_on_a_vast_floor_keeps_its_shadow),
        TEST(a_cut_out_casts_its_shape_and_a_veil_casts_what_is_solid),
        TEST(hidden_parts_and_glass_cast_none),
        TEST(physical_and_flat_faces_take_shadows_and_lose_their_highlights),
        TEST(vertices_carry_a_shadow_only_where_triangles_are_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
