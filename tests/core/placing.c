/* World matrices, cameras and culling: two ways to one picture must agree. */
#include "shapes.h"

enum { SIZE = 160, FEW = SIZE * SIZE / 2000 };

static r3d_material glossy(void) {
    r3d_material material = colored(0.8f, 0.5f, 0.3f);
    material.specular = (r3d_color){0.4f, 0.4f, 0.4f};
    material.shininess = 20;
    return material;
}

static picture draw_object(r3d_object object, r3d_scene scene) {
    scene.objects = &object;
    scene.object_count = 1;
    return draw(&scene, SIZE, SIZE);
}

static void moving_the_object_equals_moving_the_camera_the_other_way(void **state) {
    uint64_t seed = 1;
    r3d_mesh *ring = make_torus(glossy(), 20, r3d_mat4_identity());
    for (int i = 0; i < 24; i++) {
        const r3d_mat4 turn = r3d_mat4_rotation(random_vec3(&seed, 1), i),
                       move = r3d_mat4_mul(r3d_mat4_translation(random_vec3(&seed, 1)), turn);
        r3d_mat4 back;
        assert_true(r3d_mat4_invert(move, &back));
        r3d_scene scene = {.camera = {.eye = {1, 2, 3},
                                      .up = {0, 1, 0},
                                      .fov_degrees = 60,
                                      .projection = (r3d_projection)(i % 2)},
                           .shading = (r3d_shading)(i / 2 % 4)};
        const picture moved = draw_object((r3d_object){.mesh = ring, .world = move}, scene);
        assert_true(lit_pixels(moved) > 2000);
        scene.camera.eye = r3d_mat4_point(back, scene.camera.eye);
        scene.camera.target = r3d_mat4_point(back, scene.camera.target);
        scene.camera.up = r3d_mat4_direction(back, scene.camera.up);
        assert_in_range(differing(moved, draw_object((r3d_object){.mesh = ring}, scene), 1), 0,
                        FEW);
    }
    r3d_mesh_destroy(ring);
}

static void a_mirrored_or_stretched_object_equals_a_mesh_made_so(void **state) {
    const r3d_vec3 scales[] = {{-1, 1, 1}, {0.4, 1, 2.5}, {1.2, -0.5, 2}, {-1, -1, -1}};
    r3d_mesh *ring = make_torus(glossy(), 20, r3d_mat4_identity());
    for (int i = 0; i < 36; i++) {
        const r3d_mat4 world = r3d_mat4_mul(r3d_mat4_scaling(scales[i % 4]),
                                            r3d_mat4_rotation((r3d_vec3){1, 2, 0}, i));
        r3d_mesh *baked = make_torus(glossy(), 20, world);
        const r3d_scene scene = {.camera = {.eye = {1, 2, 5}},
                                 .cull = (r3d_cull)(i / 4 % 3),
                                 .shading = (r3d_shading)(i / 12)};
        assert_in_range(differing(draw_object((r3d_object){.mesh = ring, .world = world}, scene),
                                  draw_object((r3d_object){.mesh = baked}, scene), 2),
                        0, FEW);
        r3d_mesh_destroy(baked);
    }
    r3d_mesh_destroy(ring);
}

static void size_and_distance_from_the_origin_change_nothing(void **state) {
    const double scales[] = {1e-20, 1e-6, 1e6, 1e20, 1};
    r3d_mesh *ring = make_torus(glossy(), 20, r3d_mat4_identity());
    for (size_t i = 0; i < 2 * COUNT(scales); i++) {
        const double scale = scales[i / 2];
        const r3d_mat4 world = placed(scale == 1 ? 5432109.87 : 0, 0, 0, scale);
        r3d_light lamp = {R3D_LIGHT_POINT, {2, 2, 2}, {1, 1, 1}, false};
        r3d_scene scene = {.camera = {.eye = {1, 2, 5}, .projection = (r3d_projection)(i % 2)},
                           .lights = &lamp,
                           .light_count = 1};
        const picture plain = draw_object((r3d_object){.mesh = ring}, scene);
        scene.camera.eye = r3d_mat4_point(world, scene.camera.eye);
        scene.camera.target = r3d_mat4_point(world, scene.camera.target);
        lamp.vector = r3d_mat4_point(world, lamp.vector);
        assert_in_range(
            differing(plain, draw_object((r3d_object){.mesh = ring, .world = world}, scene), 1), 0,
            FEW);
    }
    r3d_mesh_destroy(ring);
}

static void automatic_culling_changes_no_pixel(void **state) {
    uint64_t seed = 2;
    r3d_mesh *meshes[] = {make_torus(glossy(), 30, r3d_mat4_identity()), make_cube(glossy())};
    const bool no_lid[] = {true, false};
    r3d_override glass = {R3D_ANY, R3D_ANY, glossy()};
    glass.material.transparency = 0.5f;
    int culled = 0;
    for (int i = 0; i < 120; i++) {
        const r3d_object object = {.mesh = meshes[i % 2],
                                   .hidden_parts = i % 10 == 1 ? no_lid : NULL,
                                   .overrides = &glass,
                                   .override_count = i % 10 == 3};
        r3d_scene scene = {.camera = {.eye = random_vec3(&seed, i % 3 ? 3 : 1.2),
                                      .fov_degrees = 70,
                                      .near_plane = i % 7 ? 0 : 2,
                                      .projection = i % 5 ? R3D_PERSPECTIVE : R3D_ORTHOGRAPHIC}};
        const picture automatic = draw_object(object, scene);
        scene.cull = R3D_CULL_NONE;
        const picture all = draw_object(object, scene);
        culled += automatic.stats.triangles_drawn < all.stats.triangles_drawn;
        assert_int_equal(differing(automatic, all, 0), 0);
    }
    assert_true(culled > 40);
    r3d_mesh_destroy(meshes[0]);
    r3d_mesh_destroy(meshes[1]);
}

static void a_mesh_loaded_to_draw_once_gives_the_same_picture(void **state) {
    const char text[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
    picture pictures[2];
    for (int once = 0; once < 2; once++) {
        r3d_mesh *mesh =
            r3d_load_memory(text, strlen(text), NULL, &(r3d_load_options){.draw_once = once}, NULL);
        pictures[once] =
            draw_object((r3d_object){.mesh = mesh}, (r3d_scene){.camera = {.eye = {3, 2, -2}}});
        assert_int_equal(pictures[once].stats.triangles_drawn, once ? 4 : 2);
        r3d_mesh_destroy(mesh);
    }
    assert_int_equal(differing(pictures[0], pictures[1], 0), 0);
}

static void a_face_is_two_sided_unless_its_back_is_culled(void **state) {
    r3d_mesh *square = make_square(colored(1, 1, 1));
    r3d_scene scene = {.camera = {.eye = {0, 0, 5}}};
    const picture front = draw_object((r3d_object){.mesh = square}, scene);
    assert_true(lit_pixels(front) > 5000);
    scene.camera.eye.z = -5;
    assert_int_equal(differing(front, draw_object((r3d_object){.mesh = square}, scene), 0), 0);
    scene.cull = R3D_CULL_BACK;
    const picture culled = draw_object((r3d_object){.mesh = square}, scene);
    assert_int_equal(lit_pixels(culled), 0);
    free(culled.pixels);
    r3d_mesh_destroy(square);
}

static void a_camera_can_look_straight_down(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_camera camera = {.eye = {0, 9, 0}, .projection = R3D_ORTHOGRAPHIC, .height = 4};
    const picture p = draw_object((r3d_object){.mesh = cube}, (r3d_scene){.camera = camera});
    assert_int_equal(lit_pixels(p), SIZE * SIZE / 4);
    free(p.pixels);
    r3d_mesh_destroy(cube);
}

static void an_orthographic_view_neither_cuts_a_vast_ground_nor_sinks_things_in_it(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 0, 0)), *square = make_square(colored(0, 1, 0));
    const r3d_mat4 level = r3d_mat4_rotation((r3d_vec3){1, 0, 0}, -R3D_PI / 2);
    for (int i = 0; i < 8; i++) {
        const r3d_object objects[] = {
            {.mesh = cube, .world = placed(0, 1, 0, 1)},
            {.mesh = square, .world = r3d_mat4_mul(level, placed(0, 0, 0, pow(10, 2 + (i & 6))))}};
        r3d_scene scene = {
            .objects = objects,
            .object_count = 1,
            .shading = R3D_SHADING_UNLIT,
            .background = {0, 1, 0},
            .camera = {.eye = {6, i % 2 ? 1.5 : 5, 7}, .projection = R3D_ORTHOGRAPHIC}};
        const picture alone = draw(&scene, 120, 90);
        scene.object_count = 2;
        scene.background = (r3d_color){0, 0, 1};
        assert_in_range(differing(alone, draw(&scene, 120, 90), 0), 0, 2);
    }
    r3d_mesh_destroy(cube);
    r3d_mesh_destroy(square);
}

static void an_orthographic_view_leaves_out_what_is_behind_the_eye(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 0, 0));
    const r3d_object object = {.mesh = cube};
    const picture p = draw(&(r3d_scene){.objects = &object,
                                        .object_count = 1,
                                        .camera = {.eye = {0, -0.3, -3},
                                                   .target = {0, -1, -10},
                                                   .projection = R3D_ORTHOGRAPHIC}},
                           40, 30);
    assert_int_equal(lit_pixels(p), 0);
    free(p.pixels);
    r3d_mesh_destroy(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_the_object_equals_moving_the_camera_the_other_way),
        cmocka_unit_test(a_mirrored_or_stretched_object_equals_a_mesh_made_so),
        cmocka_unit_test(size_and_distance_from_the_origin_change_nothing),
        cmocka_unit_test(automatic_culling_changes_no_pixel),
        cmocka_unit_test(a_mesh_loaded_to_draw_once_gives_the_same_picture),
        cmocka_unit_test(a_face_is_two_sided_unless_its_back_is_culled),
        cmocka_unit_test(a_camera_can_look_straight_down),
        cmocka_unit_test(an_orthographic_view_neither_cuts_a_vast_ground_nor_sinks_things_in_it),
        cmocka_unit_test(an_orthographic_view_leaves_out_what_is_behind_the_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
