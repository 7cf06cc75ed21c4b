/* Colours, against the lighting equation and texture sampling worked out in doubles. */
#include "rig.h"

enum { SIZE = 64 };

static double part(r3d_color color, int channel) {
    return channel == 0 ? color.r : channel == 1 ? color.g : color.b;
}

/* At a point of the plane z = 0. */
static double equation(const r3d_scene *scene, const r3d_material *m, r3d_vec3 point, int channel) {
    const r3d_vec3 eye = scene->camera.eye;
    const r3d_vec3 to_eye = r3d_vec3_normalize(
        scene->camera.projection == R3D_PERSPECTIVE ? r3d_vec3_sub(eye, point) : eye);
    double sum = part(m->emission, channel);
    for (uint32_t i = 0; i < scene->light_count; i++) {
        const r3d_light *light = &scene->lights[i];
        const double strength = part(light->color, channel);
        const r3d_vec3 to_light = r3d_vec3_normalize(
            light->kind == R3D_LIGHT_POINT ? r3d_vec3_sub(light->vector, point) : light->vector);
        const double along = fmax(0, r3d_vec3_normalize(r3d_vec3_add(to_light, to_eye)).z);
        if (light->kind == R3D_LIGHT_AMBIENT)
            sum += strength * part(m->diffuse, channel) * part(m->ambient, channel);
        else if (to_light.z > 0)
            sum +=
                strength *
                (part(m->diffuse, channel) * to_light.z +
                 (m->shininess >= 1 ? part(m->specular, channel) * pow(along, m->shininess) : 0));
    }
    return sum;
}

static r3d_color random_color(uint64_t *seed, double most) {
    const r3d_vec3 v = random_vec3(seed, most);
    return (r3d_color){(float)fabs(v.x), (float)fabs(v.y), (float)fabs(v.z)};
}

static r3d_material random_setting(uint64_t *seed, r3d_light *lights, uint32_t count,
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
static r3d_vec3 point_at(uint32_t x, uint32_t y) {
    return (r3d_vec3){(x + 0.5) * 2 / SIZE - 1, 1 - (y + 0.5) * 2 / SIZE, 0};
}

static void each_pixel_follows_the_lighting_equation(void **state) {
    const float exponents[] = {0.5f, 1, 7.5f, 32, 900};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20; i++) {
        r3d_light lights[24];
        const uint32_t count = i == 19 ? 24 : i + 1;
        const r3d_material material = random_setting(&seed, lights, count, exponents[i % 5]);
        r3d_mesh *square = make_square(material);
        const r3d_object object = {.mesh = square};
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = square_camera(i % 2),
                                 .lights = lights,
                                 .light_count = count};
        const picture p = draw(&scene, SIZE, SIZE);
        for (uint32_t y = 0; y < SIZE; y += 3)
            for (uint32_t x = 0; x < SIZE; x += 3)
                assert_pixel(p, x, y, equation(&scene, &material, point_at(x, y), 0),
                             equation(&scene, &material, point_at(x, y), 1),
                             equation(&scene, &material, point_at(x, y), 2), 0.5);
        free(p.pixels);
        r3d_mesh_destroy(square);
    }
}

static void gouraud_lights_the_corners_and_flat_the_middle(void **state) {
    const float positions[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0};
    uint64_t seed = 2;
    for (int i = 0; i < 8; i++) {
        r3d_light lights[3];
        const r3d_material material = random_setting(&seed, lights, 3, 5);
        r3d_mesh *mesh = must_create(&(r3d_mesh_desc){.vertex_count = 3,
                                                      .positions = positions,
                                                      .material_count = 1,
                                                      .materials = &material});
        const r3d_object object = {.mesh = mesh};
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = square_camera(i / 4),
                                 .lights = lights,
                                 .light_count = 3,
                                 .shading = i % 2 ? R3D_SHADING_FLAT : R3D_SHADING_GOURAUD};
        const r3d_vec3 at = point_at(20, 50);
        const double right = (at.x + 1) / 2, up = (at.y + 1) / 2;
        double wanted[3];
        for (int c = 0; c < 3; c++)
            wanted[c] =
                i % 2 ? equation(&scene, &material, (r3d_vec3){-1.0 / 3, -1.0 / 3, 0}, c)
                      : (1 - right - up) * equation(&scene, &material, (r3d_vec3){-1, -1, 0}, c) +
                            right * equation(&scene, &material, (r3d_vec3){1, -1, 0}, c) +
                            up * equation(&scene, &material, (r3d_vec3){-1, 1, 0}, c);
        const picture p = draw(&scene, SIZE, SIZE);
        assert_pixel(p, 20, 50, wanted[0], wanted[1], wanted[2], 0.5);
        free(p.pixels);
        r3d_mesh_destroy(mesh);
    }
}

static void a_texture_is_sampled_bilinearly_and_in_perspective(void **state) {
    r3d_material material = colored(1, 1, 1);
    r3d_texture *noise = make_noise(5, 3, false);
    material.texture = noise;
    material.uv_scale[0] = material.uv_scale[1] = 1.5f;
    material.uv_offset[0] = -0.25f;
    for (int clamp = 0; clamp < 2; clamp++) {
        material.clamp = clamp;
        r3d_mesh *square = make_square(material);
        const r3d_object floor = {
            .mesh = square, .world = r3d_mat4_rotation((r3d_vec3){1, 0, 0}, r3d_radians(-45))};
        const picture p = draw(&(r3d_scene){.objects = &floor,
                                            .object_count = 1,
                                            .camera = square_camera(0),
                                            .shading = R3D_SHADING_UNLIT},
                               SIZE, SIZE);
        for (uint32_t y = 20; y < SIZE; y++) {
            for (uint32_t x = 16; x < 48; x++) {
                /* The floor is the plane y + z = 0. */
                const r3d_vec3 ray = point_at(x, y);
                const double distance = 1 / (1 - ray.y), u = (ray.x * distance + 1) / 2,
                             v = (ray.y * distance * sqrt(2) + 1) / 2;
                float texel[4];
                r3d_image_sample(r3d_texture_image(noise), 0, (float)(u * 1.5 - 0.25),
                                 (float)(1 - v * 1.5), clamp, texel);
                assert_pixel(p, x, y, texel[0], texel[1], texel[2], 1.5);
            }
        }
        free(p.pixels);
        r3d_mesh_destroy(square);
    }
    r3d_texture_destroy(noise);
}

static void a_shrunken_texture_uses_the_nearest_mip_level(void **state) {
    /* Texels to a pixel, and the level that is nearest to it in powers of two. */
    const struct {
        float texels;
        uint32_t level;
    } cases[] = {{1.35f, 0}, {1.5f, 1}, {2.7f, 1}, {3, 2}, {9, 3}, {500, 6}};
    r3d_texture *noise = make_noise(SIZE, SIZE, false);
    for (size_t i = 0; i < COUNT(cases); i++) {
        r3d_material material = colored(1, 1, 1);
        material.texture = noise;
        material.uv_scale[0] = cases[i].texels;
        r3d_mesh *square = make_square(material);
        const r3d_object object = {.mesh = square};
        const picture p = draw(&(r3d_scene){.objects = &object,
                                            .object_count = 1,
                                            .camera = square_camera(1),
                                            .shading = R3D_SHADING_UNLIT},
                               SIZE, SIZE);
        for (uint32_t k = 0; k < SIZE; k++) {
            float texel[4];
            r3d_image_sample(r3d_texture_image(noise), cases[i].level,
                             ((float)k + 0.5f) / SIZE * cases[i].texels, 9.5f / SIZE, false, texel);
            assert_pixel(p, k, 9, texel[0], texel[1], texel[2], 1.5);
        }
        free(p.pixels);
        r3d_mesh_destroy(square);
    }
    r3d_texture_destroy(noise);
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
    r3d_texture *leaf =
        r3d_texture_create(&(r3d_texture_desc){.width = 2, .height = 1, .pixels = texels}, NULL);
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
    r3d_texture *texture =
        r3d_texture_create(&(r3d_texture_desc){.width = 1, .height = 1, .pixels = orange}, NULL);
    r3d_texture *mask =
        r3d_texture_create(&(r3d_texture_desc){.width = 2, .height = 2, .pixels = quarters}, NULL);
    material.texture = texture;
    material.mask_map.texture = mask;
    material.clamp = true;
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_follows_the_lighting_equation),
        cmocka_unit_test(gouraud_lights_the_corners_and_flat_the_middle),
        cmocka_unit_test(a_texture_is_sampled_bilinearly_and_in_perspective),
        cmocka_unit_test(a_shrunken_texture_uses_the_nearest_mip_level),
        cmocka_unit_test(translucent_faces_blend_back_to_front_and_hide_behind_opaque_ones),
        cmocka_unit_test(a_cut_out_has_holes_and_no_dark_rim),
        cmocka_unit_test(each_of_many_materials_in_one_tile_keeps_its_colour),
        cmocka_unit_test(the_default_lights_make_a_white_cube_bright_with_distinct_sides),
        cmocka_unit_test(the_default_lights_wash_out_no_part_of_a_white_ring),
        cmocka_unit_test(a_mask_multiplies_the_alpha_of_its_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
