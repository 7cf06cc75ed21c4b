/* Environments, exposure, and the studio look as a whole. */
#include "shapes.h"

enum { SIZE = 128, MIDDLE = SIZE / 2, WIDTH = 64, HEIGHT = 32 };

typedef r3d_color sky(r3d_vec3 direction);

static r3d_environment *environment_of(sky *light) {
    static r3d_color pixels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double round = 2 * R3D_PI * ((x + 0.5) / WIDTH - 0.5),
                         down = R3D_PI * (y + 0.5) / HEIGHT;
            pixels[y][x] =
                light((r3d_vec3){sin(down) * sin(round), cos(down), -sin(down) * cos(round)});
        }
    }
    r3d_environment *made = r3d_environment_create(
        &(r3d_environment_desc){.width = WIDTH, .height = HEIGHT, .pixels = (const float *)pixels},
        NULL);
    assert_non_null(made);
    return made;
}

static r3d_color even(r3d_vec3 direction) { return (r3d_color){0.6f, 0.4f, 0.3f}; }
/* Red where x is above 0, and so on. */
static r3d_color halves(r3d_vec3 d) {
    return (r3d_color){d.x > 0 ? 0.6f : 0.1f, d.y > 0 ? 0.6f : 0.1f, d.z > 0 ? 0.6f : 0.1f};
}

static picture ball_in(r3d_scene scene, r3d_material material) {
    r3d_mesh *ball = make_ball(material, 32);
    const r3d_object object = {.mesh = ball};
    scene.objects = &object;
    scene.object_count = 1;
    scene.camera = r3d_vec3_length(scene.camera.eye) > 0 ? scene.camera : flat_camera(2);
    const picture p = draw(&scene, SIZE, SIZE);
    r3d_mesh_destroy(ball);
    return p;
}

static r3d_material metal(float roughness) {
    return r3d_material_physical((r3d_color){1, 1, 1}, 1, roughness);
}

/* Of a light that the tone map only lowers by 0.04. */
static double shown(double light) { return 1.055 * pow(light - 0.04, 1 / 2.4) - 0.055; }

static void an_even_panorama_lights_every_layer_as_an_ambient_light_does(void **state) {
    r3d_environment *panorama = environment_of(even);
    const r3d_light ambient = {R3D_LIGHT_AMBIENT, {0, 0, 0}, even((r3d_vec3){0}), false};
    for (int i = 0; i < 8; i++) {
        r3d_material m =
            r3d_material_physical((r3d_color){0.9f, 0.6f, 0.7f}, (float)(i & 1), (float)i / 7);
        m.physical.clearcoat = i & 2 ? 1 : 0;
        m.physical.sheen = i & 4 ? (r3d_color){0.5f, 0.5f, 0.9f} : m.physical.sheen;
        assert_int_equal(differing(ball_in((r3d_scene){.environment = panorama}, m),
                                   ball_in((r3d_scene){.lights = &ambient, .light_count = 1}, m),
                                   1),
                         0);
    }
    r3d_environment_destroy(panorama);
}

static void a_mirror_shows_the_panorama_about_the_scenes_up_from_any_side(void **state) {
    r3d_environment *panorama = environment_of(halves);
    uint64_t seed = 2;
    for (int i = 0; i < 6; i++) {
        const bool z_is_up = i % 2;
        r3d_scene scene = {
            .environment = panorama, .camera = flat_camera(2), .up = {0, !z_is_up, z_is_up}};
        const r3d_vec3 back = r3d_vec3_normalize(random_vec3(&seed, 1));
        scene.camera.eye = r3d_vec3_scale(back, 5);
        const picture p = ball_in(scene, metal(0));
        int compared = 0;
        for (int k = 0; k < 200; k++) {
            const r3d_vec3 normal = r3d_vec3_normalize(random_vec3(&seed, 1));
            const double facing = r3d_vec3_dot(normal, back);
            r3d_vec3 way = r3d_vec3_sub(r3d_vec3_scale(normal, 2 * facing), back);
            way = z_is_up ? (r3d_vec3){way.x, way.z, -way.y} : way;
            if (facing < 0.4 || fmin(fmin(fabs(way.x), fabs(way.y)), fabs(way.z)) < 0.2)
                continue;
            const r3d_color c = halves(way);
            check_pixel(pixel_showing(p, &scene.camera, normal), shown(c.r), shown(c.g), shown(c.b),
                        3, __FILE__, __LINE__);
            compared++;
        }
        assert_true(compared > 10);
        free(p.pixels);
    }
    r3d_environment_destroy(panorama);
}

static void a_matt_surface_gets_the_cosine_weighted_mean(void **state) {
    r3d_environment *panorama = environment_of(halves);
    r3d_material matt = r3d_material_physical((r3d_color){1, 1, 1}, 0, 1);
    matt.physical.specular_loss = 1;
    const r3d_scene scene = {.environment = panorama, .camera = flat_camera(2)};
    const picture physical = ball_in(scene, matt), classic = ball_in(scene, colored(1, 1, 1));
    uint64_t seed = 4;
    for (int i = 0; i < 50; i++) {
        r3d_vec3 n = random_vec3(&seed, 1);
        n = r3d_vec3_normalize((r3d_vec3){n.x, n.y, fabs(n.z) + 0.7});
        /* A half of the sky gives (1 + cos) / 2 of its light. */
        const double r = shown(0.35 + 0.25 * n.x), g = shown(0.35 + 0.25 * n.y),
                     b = shown(0.35 + 0.25 * n.z);
        check_pixel(pixel_showing(physical, &scene.camera, n), r, g, b, 3, __FILE__, __LINE__);
        check_pixel(pixel_showing(classic, &scene.camera, n), r, g, b, 7, __FILE__, __LINE__);
    }
    free(physical.pixels);
    free(classic.pixels);
    r3d_environment_destroy(panorama);
}

static int sharpest_step(picture p) {
    int most = 0;
    for (uint32_t y = MIDDLE - 30; y < MIDDLE + 30; y++)
        for (uint32_t x = MIDDLE - 30; x < MIDDLE + 30; x++)
            most = (int)fmax(most, abs(*pixel_at(p, x + 2, y) - *pixel_at(p, x, y)));
    free(p.pixels);
    return most;
}

static void a_rougher_metal_blurs_its_reflections_more(void **state) {
    r3d_environment *panorama = environment_of(halves);
    const r3d_light none = {.kind = R3D_LIGHT_AMBIENT};
    for (int i = 0; i < 2; i++) {
        const r3d_scene scene = {.environment = i ? panorama : r3d_studio_environment(),
                                 .lights = &none,
                                 .light_count = 1};
        int last = sharpest_step(ball_in(scene, metal(0)));
        assert_true(last > 60);
        for (int step = 1; step < 4; step++) {
            const int own = sharpest_step(ball_in(scene, metal((float)step * 0.3f)));
            assert_in_range(own, 1, last * 3 / 4);
            last = own;
        }
    }
    r3d_environment_destroy(panorama);
}

static void the_studio_is_neutral_and_shows_the_shape_of_white_and_of_black(void **state) {
    r3d_scene scene = {.background = {1, 0, 0}};
    r3d_scene_use_studio(&scene);
    for (int white = 0; white < 2; white++) {
        const picture p = ball_in(scene, colored((float)white, (float)white, (float)white));
        int least = 255, most = 0;
        for (const uint8_t *at = p.pixels; at < p.pixels + (size_t)4 * SIZE * SIZE; at += 4) {
            if (at[0] > 50 && !at[1])
                continue;
            assert_true(at[0] == at[1] && at[1] == at[2]);
            least = at[0] < least ? at[0] : least;
            most = at[0] > most ? at[0] : most;
        }
        assert_true(most - least > 60 && most < 252);
        free(p.pixels);
    }
}

static void exposure_is_the_same_as_that_much_more_of_every_light(void **state) {
    r3d_environment *panorama = environment_of(even);
    r3d_light lights[] = {{R3D_LIGHT_AMBIENT, {0, 0, 0}, even((r3d_vec3){0}), false},
                          {R3D_LIGHT_DIRECTIONAL, {1, 2, 3}, {0.8f, 0.8f, 0.8f}, false}};
    const r3d_light halved[] = {{R3D_LIGHT_AMBIENT, {0, 0, 0}, {0.3f, 0.2f, 0.15f}, false},
                                {R3D_LIGHT_DIRECTIONAL, {1, 2, 3}, {0.4f, 0.4f, 0.4f}, false}};
    for (int i = 0; i < 3; i++) {
        r3d_material m =
            i ? r3d_material_physical((r3d_color){1, 0.7f, 0.5f}, 0, 0.4f) : colored(1, 0.7f, 0.5f);
        m.emission.b = 0.4f;
        const r3d_scene scene = {.lights = lights + i / 2,
                                 .light_count = 2u - (i == 2),
                                 .environment = i == 2 ? panorama : NULL,
                                 .exposure = 0.5f};
        const picture exposed = ball_in(scene, m);
        m.emission.b = i ? 0.4f : 0.2f;
        m.physical.emission_strength = 0.5f;
        assert_int_equal(
            differing(exposed, ball_in((r3d_scene){.lights = halved, .light_count = 2}, m), 1), 0);
    }
    r3d_environment_destroy(panorama);
}

static void unlit_shading_and_the_line_modes_have_none_of_the_studio(void **state) {
    const r3d_scene styles[] = {
        {.shading = R3D_SHADING_UNLIT}, {.mode = R3D_MODE_WIRE}, {.mode = R3D_MODE_HIDDEN_LINE}};
    for (size_t i = 0; i < COUNT(styles); i++) {
        r3d_scene plain = styles[i];
        plain.camera.eye = (r3d_vec3){0, 3, 6};
        plain.background = (r3d_color){1, 1, 1};
        r3d_scene studio = plain;
        r3d_scene_use_studio(&studio);
        studio.exposure = 3;
        assert_int_equal(
            differing(ball_in(studio, colored(1, 0, 0)), ball_in(plain, colored(1, 0, 0)), 0), 0);
    }
}

static void a_wrong_field_or_desc_is_named(void **state) {
    const struct {
        r3d_scene scene;
        const char *word;
    } cases[] = {{{.shadows = 2}, "shadows"},
                 {{.occlusion = -1}, "occlusion"},
                 {{.ground_shadow = NAN}, "ground_shadow"},
                 {{.exposure = -1}, "exposure"},
                 {{.up.x = INFINITY}, "up"}};
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_backend *backend = r3d_memory_backend(&(r3d_memory_desc){.width = 1, .height = 1}, NULL);
    r3d_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(r3d_render(renderer, &cases[i].scene, backend, &error),
                         R3D_ERROR_ARGUMENT);
        assert_contains(error.message, cases[i].word);
    }
    const float pixel[3] = {NAN, -1, INFINITY};
    assert_null(r3d_environment_create(NULL, &error));
    assert_null(
        r3d_environment_create(&(r3d_environment_desc){.width = 1, .pixels = pixel}, &error));
    assert_contains(error.message, "empty");
    assert_null(r3d_environment_create(
        &(r3d_environment_desc){.width = 1, .height = 1 << 16, .pixels = pixel}, &error));
    assert_int_equal(error.code, R3D_ERROR_LIMIT);
    r3d_environment *odd = r3d_environment_create(
        &(r3d_environment_desc){.width = 1, .height = 1, .pixels = pixel}, NULL);
    const picture p = ball_in((r3d_scene){.environment = odd, .exposure = 3e-10f}, metal(0.5f));
    assert_pixel(p, MIDDLE, MIDDLE, 0, 0, shown(0.34), 2);
    free(p.pixels);
    r3d_environment_destroy(odd);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_even_panorama_lights_every_layer_as_an_ambient_light_does),
        cmocka_unit_test(a_mirror_shows_the_panorama_about_the_scenes_up_from_any_side),
        cmocka_unit_test(a_matt_surface_gets_the_cosine_weighted_mean),
        cmocka_unit_test(a_rougher_metal_blurs_its_reflections_more),
        cmocka_unit_test(the_studio_is_neutral_and_shows_the_shape_of_white_and_of_black),
        cmocka_unit_test(exposure_is_the_same_as_that_much_more_of_every_light),
        cmocka_unit_test(unlit_shading_and_the_line_modes_have_none_of_the_studio),
        cmocka_unit_test(a_wrong_field_or_desc_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
