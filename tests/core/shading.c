/* Colours, against the reference and against values that follow from the equations. */
#include "conformance/sketch.h"
#include "shapes.h"

enum { SIZE = 64 };

static r3d_color random_color(uint64_t *seed, double most) {
    const r3d_vec3 v = random_vec3(seed, most);
    return (r3d_color){(float)fabs(v.x), (float)fabs(v.y), (float)fabs(v.z)};
}

static r3d_material random_lights_and_material(uint64_t *seed, r3d_light *lights, uint32_t count,
                                               float shininess) {
    for (uint32_t i = 0; i < count; i++) {
        lights[i] = (r3d_light){.kind = (r3d_light_kind)(i % 3), .vector = random_vec3(seed, 2)};
        lights[i].vector.z += 1;
        lights[i].color = random_color(seed, 2.0 / count);
    }
    r3d_material material = {.diffuse = random_color(seed, 1), .shininess = shininess};
    material.ambient = random_color(seed, 1);
    material.specular = random_color(seed, 1);
    material.emission = random_color(seed, 0.2);
    return material;
}

/* The square fills the picture exactly. */
static r3d_camera square_camera(int projection) {
    return (r3d_camera){
        .eye = {0, 0, 1}, .fov_degrees = 90, .projection = (r3d_projection)projection};
}

static void each_pixel_follows_the_lighting_equation(void **state) {
    const float exponents[] = {0.5f, 1, 7.5f, 32, 900};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20; i++) {
        r3d_light lights[24];
        const uint32_t count = i == 19 ? 24 : i + 1;
        r3d_mesh *square =
            make_square(random_lights_and_material(&seed, lights, count, exponents[i % 5]));
        const r3d_scene scene = {.objects = &(r3d_object){.mesh = square},
                                 .object_count = 1,
                                 .camera = square_camera(i % 2),
                                 .lights = lights,
                                 .light_count = count};
        assert_follows_reference(&scene, SIZE, SIZE, ERROR_SMOOTH, "equation");
        r3d_mesh_destroy(square);
    }
}

/* Each shading, in each projection: plain and textured, opaque and translucent. */
static void a_lit_ring_follows_the_reference(void **state) {
    uint64_t seed = 2;
    r3d_texture *noise = make_noise(8, 4, false);
    for (uint32_t i = 0; i < 32; i++) {
        r3d_light lights[3];
        r3d_material material = random_lights_and_material(&seed, lights, 3, 5);
        material.texture = i & 8 ? noise : NULL;
        material.transparency = i & 16 ? 0.4f : 0;
        r3d_mesh *ring = make_torus(material, 5, r3d_mat4_identity());
        const r3d_scene scene = {
            .objects = &(r3d_object){.mesh = ring},
            .object_count = 1,
            .camera = {.eye = {1, 2, 3.5}, .projection = (r3d_projection)(i / 4 % 2)},
            .lights = lights,
            .light_count = 3,
            .shading = (r3d_shading)(i % 4)};
        const double error =
            ERROR_SMOOTH + (i & 8 ? ERROR_TEXTURED : 0) + (i & 16 ? ERROR_BLENDED : 0);
        assert_follows_reference(&scene, SIZE, SIZE, error, "ring");
        r3d_mesh_destroy(ring);
    }
    r3d_texture_destroy(noise);
}

/* An unlit square, tilted away by `degrees`, in perspective unless that is 0. */
static void assert_square_follows_reference(r3d_material material, double degrees, double error) {
    r3d_mesh *square = make_square(material);
    const r3d_object object = {
        .mesh = square, .world = r3d_mat4_rotation((r3d_vec3){1, 0.2, 0}, r3d_radians(-degrees))};
    const r3d_scene scene = {.objects = &object,
                             .object_count = 1,
                             .camera = square_camera(degrees == 0),
                             .shading = R3D_SHADING_UNLIT};
    assert_true(assert_follows_reference(&scene, SIZE, SIZE, error, "square") > SIZE * SIZE / 4);
    r3d_mesh_destroy(square);
}

static void a_texture_is_sampled_bilinearly_and_in_perspective(void **state) {
    r3d_material material = colored(1, 1, 1);
    material.uv_scale[0] = material.uv_scale[1] = 1.5f;
    material.uv_offset[0] = -0.25f;
    material.uv_offset[1] = -0.1f;
    for (int i = 0; i < 18; i++) {
        r3d_texture *noise = make_noise(5, 3, i / 9);
        material.texture = noise;
        material.wrap[0] = (r3d_wrap)(i % 3);
        material.wrap[1] = (r3d_wrap)(i / 3 % 3);
        assert_square_follows_reference(material, 45, ERROR_TEXTURED);
        r3d_texture_destroy(noise);
    }
}

static void a_shrunken_texture_uses_the_nearest_mip_level(void **state) {
    /* Texels to a pixel, on both sides of where the level changes. */
    const float texels[] = {1.35f, 1.5f, 2.7f, 3, 9, 500};
    r3d_texture *even = make_noise(SIZE, SIZE, false), *odd = make_noise(75, 43, false);
    for (size_t i = 0; i < 2 * COUNT(texels); i++) {
        r3d_material material = colored(1, 1, 1);
        material.texture = even;
        material.uv_scale[i % 2] = texels[i / 2];
        assert_square_follows_reference(material, 0, ERROR_TEXTURED);
        /* On a slope the level changes from pixel to pixel. */
        material.texture = i % 2 ? even : odd;
        assert_square_follows_reference(material, 40, ERROR_TEXTURED);
    }
    r3d_texture_destroy(even);
    r3d_texture_destroy(odd);
}

static void a_mask_has_a_mip_level_of_its_own(void **state) {
    r3d_texture *texture = make_noise(4, 4, false), *mask = make_noise(128, 32, true);
    r3d_material material = colored(1, 1, 1);
    material.texture = texture;
    for (int i = 0; i < 4; i++) {
        material.mask_map = (r3d_map){.texture = mask, .uv_scale = {1, i & 1 ? 9 : 1}};
        assert_square_follows_reference(material, i & 2 ? 40 : 0, ERROR_TEXTURED + ERROR_BLENDED);
    }
    r3d_texture_destroy(texture);
    r3d_texture_destroy(mask);
}

static void each_uv_set_has_mip_levels_of_its_own(void **state) {
    sketch *model = sketch_start();
    model->has_uvs2 = true;
    model->texture = make_noise(SIZE, SIZE, true);
    model->materials[WHITE].color_map = (r3d_map){.texture = model->texture};
    model->materials[WHITE].mask_map = (r3d_map){.texture = model->texture, .uv_set = 1};
    sketch_square(model, WHITE, (r3d_vec3){0, 0, 0}, 1.5);
    const r3d_scene scene = sketch_scene(model, aside);
    assert_follows_reference(&scene, SIZE, SIZE, ERROR_TEXTURED + ERROR_BLENDED, "uv-sets");
    sketch_free(model);
}

static void translucent_faces_blend_back_to_front_and_hide_behind_opaque_ones(void **state) {
    r3d_material red = colored(1, 0, 0), green = colored(0, 1, 0);
    red.transparency = 0.25f;
    green.transparency = 0.5f;
    r3d_mesh *meshes[] = {make_square(red), make_square(green), make_square(colored(0, 0, 1))};
    const r3d_object objects[] = {{.mesh = meshes[0], .world = placed(0, 0, 2, 1)},
                                  {.mesh = meshes[1], .world = placed(0, 0, 1, 1)},
                                  {.mesh = meshes[2], .world = placed(1, 0, 1.5, 1)}};
    const picture p = draw(&(r3d_scene){.objects = objects,
                                        .object_count = 3,
                                        .camera = flat_camera(2),
                                        .background = {1, 1, 1},
                                        .shading = R3D_SHADING_UNLIT},
                           SIZE, SIZE);
    assert_pixel(p, 10, 30, 0.75 + 0.125, 0.25, 0.125, 1);
    assert_pixel(p, 50, 30, 0.75, 0, 0.25, 1);
    free(p.pixels);
    for (size_t i = 0; i < 3; i++)
        r3d_mesh_destroy(meshes[i]);
}

static void a_cut_out_has_holes_and_no_dark_rim(void **state) {
    const uint8_t texels[] = {255, 0, 0, 255, 0, 0, 0, 0};
    r3d_texture *leaf = must_create_texture(2, 1, texels);
    r3d_material material = colored(1, 1, 1);
    material.texture = leaf;
    r3d_mesh *front = make_square(material);
    material.diffuse.r = 0.4f;
    material.uv_scale[0] = 0.01f;
    material.uv_offset[0] = 0.25f;
    r3d_mesh *back = make_square(material);
    const r3d_object objects[] = {{.mesh = front}, {.mesh = back, .world = placed(0, 0, -1, 1)}};
    const picture p = draw(&(r3d_scene){.objects = objects,
                                        .object_count = 2,
                                        .camera = flat_camera(2),
                                        .shading = R3D_SHADING_UNLIT},
                           SIZE, SIZE);
    for (uint32_t x = 0; x < SIZE; x++)
        assert_pixel(p, x, 7, x < SIZE / 2 ? 1 : 0.4, 0, 0, 0);
    free(p.pixels);
    r3d_mesh_destroy(front);
    r3d_mesh_destroy(back);
    r3d_texture_destroy(leaf);
}

static void each_of_many_materials_in_one_tile_keeps_its_colour(void **state) {
    enum { SIDE = 16 };
    static r3d_override paints[SIDE * SIDE];
    static r3d_object objects[SIDE * SIDE];
    r3d_mesh *square = make_square(colored(1, 1, 1));
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int column = i % SIDE, row = i / SIDE;
        paints[i] = (r3d_override){R3D_ANY, R3D_ANY, colored((float)i / 255, 1, 0)};
        objects[i] = (r3d_object){.mesh = square,
                                  .world = placed(2 * column - 15, 15 - 2 * row, 0, 1),
                                  .overrides = &paints[i],
                                  .override_count = 1};
    }
    const r3d_scene scene = {.objects = objects,
                             .object_count = SIDE * SIDE,
                             .camera = flat_camera(2 * SIDE),
                             .shading = R3D_SHADING_UNLIT};
    const picture p = draw_with(&scene, (r3d_memory_desc){.width = SIZE, .height = SIZE}, NULL);
    for (uint32_t y = 0; y < SIZE; y++)
        for (uint32_t x = 0; x < SIZE; x++)
            assert_int_equal(*pixel_at(p, x, y), y / 4 * SIDE + x / 4);
    free(p.pixels);
    r3d_mesh_destroy(square);
}

static void the_default_lights_make_a_white_cube_bright_with_distinct_sides(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_object object = {.mesh = cube};
    const r3d_scene scene = {.objects = &object, .object_count = 1, .camera.eye = {3, 2.5, 3.5}};
    const picture p = draw(&scene, 100, 100);
    const uint8_t *top = pixel_at(p, 50, 22), *left = pixel_at(p, 30, 60),
                  *right = pixel_at(p, 70, 60);
    for (int c = 0; c < 3; c++) {
        assert_in_range(top[c], 235, 254);
        assert_in_range(left[c], right[c] + 15, top[c] - 15);
        assert_true(right[c] >= 140);
    }
    free(p.pixels);
    r3d_mesh_destroy(cube);
}

static void the_default_lights_wash_out_no_part_of_a_white_ring(void **state) {
    r3d_mesh *ring = make_torus(colored(1, 1, 1), 40, r3d_mat4_identity());
    const r3d_object object = {.mesh = ring};
    const picture p = draw(
        &(r3d_scene){.objects = &object, .object_count = 1, .camera = flat_camera(3)}, 200, 200);
    uint8_t brightest = 0;
    for (size_t i = 0; i < (size_t)4 * 200 * 200; i++)
        brightest = i % 4 < 3 && p.pixels[i] > brightest ? p.pixels[i] : brightest;
    assert_in_range(brightest, 245, 254);
    free(p.pixels);
    r3d_mesh_destroy(ring);
}

static void a_mask_multiplies_the_alpha_of_its_texture(void **state) {
    static const uint8_t orange[] = {255, 128, 0, 255},
                         quarters[] = {9, 9, 9, 255, 9, 9, 9, 128, 9, 9, 9, 64, 9, 9, 9, 0};
    r3d_material material = colored(1, 1, 1);
    r3d_texture *texture = must_create_texture(1, 1, orange);
    r3d_texture *mask = must_create_texture(2, 2, quarters);
    material.texture = texture;
    material.mask_map = (r3d_map){.texture = mask, .clamp = true};
    r3d_mesh *square = make_square(material);
    const r3d_object object = {.mesh = square};
    const picture p = draw(&(r3d_scene){.objects = &object,
                                        .object_count = 1,
                                        .camera = flat_camera(2),
                                        .shading = R3D_SHADING_UNLIT},
                           40, 40);
    for (uint32_t i = 0; i < 4; i++) {
        const double alpha = quarters[4 * i + 3] / 255.0;
        assert_pixel(p, i % 2 ? 35 : 4, i / 2 ? 35 : 4, alpha, alpha / 2, 0, 1);
    }
    free(p.pixels);
    r3d_mesh_destroy(square);
    r3d_texture_destroy(texture);
    r3d_texture_destroy(mask);
}

static void faces_with_a_colour_each_look_as_unshared_vertices_do(void **state) {
    uint64_t seed = 11;
    r3d_texture *noise = make_noise(8, 4, false);
    for (uint32_t i = 0; i < 16; i++) {
        r3d_light lights[3];
        r3d_material material = random_lights_and_material(&seed, lights, 3, i & 1 ? 0 : 9);
        material.texture = i % 4 == 1 ? noise : NULL;
        material.transparency = i % 4 == 2 ? 0.4f : 0;
        r3d_mesh *ring = make_torus(material, i & 4 ? 60 : 5, r3d_mat4_identity());
        const r3d_scene scene = {
            .objects = &(r3d_object){.mesh = ring,
                                     .world = r3d_mat4_scaling((r3d_vec3){i % 3 ? 1 : -1, 1, 2})},
            .object_count = 1,
            .camera = {.eye = {1, 2, 5}},
            .shading = R3D_SHADING_FLAT,
            .lights = lights,
            .light_count = 3};
        const r3d_memory_desc target = {150, 150, .samples = i & 8 ? 4 : 1};
        const picture shared = draw_with(&scene, target, NULL);
        assert_true(lit_pixels(shared) > 3000);
        assert_int_equal(
            differing(shared, draw_lacking(&scene, target, NULL, R3D_CAN_FACE_COLORS), 1), 0);
        r3d_mesh_destroy(ring);
    }
    r3d_texture_destroy(noise);
}

/* With no point light, whole vectors of a flat face share one normal. */
static void flat_faces_under_distant_lights_follow_the_reference(void **state) {
    uint64_t seed = 12;
    for (uint32_t i = 0; i < 4; i++) {
        r3d_light lights[3];
        r3d_material material = random_lights_and_material(&seed, lights, 3, 6);
        lights[2].kind = R3D_LIGHT_DIRECTIONAL;
        material.transparency = i % 2 ? 0.4f : 0;
        r3d_mesh *cube = make_cube(material);
        const r3d_scene scene = {.objects = &(r3d_object){.mesh = cube},
                                 .object_count = 1,
                                 .camera = {.eye = {2, 2.5, 3}},
                                 .lights = lights,
                                 .light_count = 3};
        assert_follows_reference(&scene, SIZE, SIZE, ERROR_SMOOTH + (i % 2 ? ERROR_BLENDED : 0),
                                 "flat");
        r3d_mesh_destroy(cube);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_follows_the_lighting_equation),
        cmocka_unit_test(a_lit_ring_follows_the_reference),
        cmocka_unit_test(a_texture_is_sampled_bilinearly_and_in_perspective),
        cmocka_unit_test(a_shrunken_texture_uses_the_nearest_mip_level),
        cmocka_unit_test(a_mask_has_a_mip_level_of_its_own),
        cmocka_unit_test(each_uv_set_has_mip_levels_of_its_own),
        cmocka_unit_test(translucent_faces_blend_back_to_front_and_hide_behind_opaque_ones),
        cmocka_unit_test(a_cut_out_has_holes_and_no_dark_rim),
        cmocka_unit_test(each_of_many_materials_in_one_tile_keeps_its_colour),
        cmocka_unit_test(the_default_lights_make_a_white_cube_bright_with_distinct_sides),
        cmocka_unit_test(the_default_lights_wash_out_no_part_of_a_white_ring),
        cmocka_unit_test(a_mask_multiplies_the_alpha_of_its_texture),
        cmocka_unit_test(faces_with_a_colour_each_look_as_unshared_vertices_do),
        cmocka_unit_test(flat_faces_under_distant_lights_follow_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
