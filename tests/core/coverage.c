/* Which pixels are drawn, against geometry and the reference. */
#include "conformance/sketch.h"
#include "shapes.h"

enum { WIDTH = 150, HEIGHT = 100 };

/* A grid of triangles beyond all sides of the picture. On a lattice, many edges pass through
 * samples. */
static r3d_mesh *make_grid(uint64_t *seed, uint32_t cell, double lattice, float transparency) {
    const uint32_t columns = WIDTH / cell + 4, rows = HEIGHT / cell + 4;
    float *positions = calloc((size_t)columns * rows * 3, sizeof(float));
    uint32_t *indices = malloc((size_t)columns * rows * 6 * sizeof *indices), count = 0;
    for (uint32_t i = 0; i < columns * rows; i++) {
        const uint32_t column = i % columns, row = i / columns,
                       quad[6] = {0, 1, columns + 1, 0, columns + 1, columns};
        const double at[2] = {(column - 1.0) * cell - WIDTH / 2.0,
                              (row - 1.0) * cell - HEIGHT / 2.0};
        for (size_t k = 0; k < 2; k++)
            positions[3 * (size_t)i + k] =
                (float)(at[k] + trunc(random_in(seed, -0.16, 0.16) * cell / lattice) * lattice);
        for (int k = 0; column + 1 < columns && row + 1 < rows && k < 6; k++)
            indices[count++] = i + quad[k];
    }
    r3d_material white = colored(1, 1, 1);
    white.transparency = transparency;
    r3d_mesh *mesh = must_create(&(r3d_mesh_desc){.vertex_count = columns * rows,
                                                  .positions = positions,
                                                  .index_count = count,
                                                  .indices = indices,
                                                  .material_count = 1,
                                                  .materials = &white});
    free(positions);
    free(indices);
    return mesh;
}

static void shared_edge_covers_each_pixel_once(void **state) {
    const uint32_t cells[] = {1, 3, 7, 40};
    const double lattices[] = {0.5, 0.125, 1e-4};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 48; i++) {
        /* Blended, a pixel that is covered twice is too bright. */
        const float transparency = i / 12 % 2 ? 0.5f : 0;
        r3d_mesh *grid = make_grid(&seed, cells[i % 4], lattices[i / 4 % 3], transparency);
        const r3d_object object = {.mesh = grid};
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = flat_camera(HEIGHT),
                                 .shading = R3D_SHADING_UNLIT};
        const picture p = draw_with(
            &scene, (r3d_memory_desc){.width = WIDTH, .height = HEIGHT, .samples = i < 24 ? 1 : 4},
            NULL);
        for (size_t k = 0; k < (size_t)WIDTH * HEIGHT; k++)
            assert_int_equal(p.pixels[4 * k], transparency ? 128 : 255);
        free(p.pixels);
        r3d_mesh_destroy(grid);
    }
}

static void a_sample_on_an_edge_belongs_to_the_top_and_the_left(void **state) {
    r3d_mesh *square = make_square(colored(1, 1, 1));
    for (uint32_t half = 1; half <= 8; half += 7) {
        const r3d_object object = {.mesh = square, .world = placed(0.5, -0.5, 0, half)};
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = flat_camera(20),
                                 .shading = R3D_SHADING_UNLIT};
        const picture p = draw(&scene, 20, 20);
        for (uint32_t y = 0; y < 20; y++)
            for (uint32_t x = 0; x < 20; x++)
                assert_int_equal(*pixel_at(p, x, y),
                                 x - (10 - half) < 2 * half && y - (10 - half) < 2 * half ? 255
                                                                                          : 0);
        free(p.pixels);
    }
    r3d_mesh_destroy(square);
}

/* Edges at each eighth of a pixel pass through each of the four samples. No corner is moved by
 * snapping, so there is only one right picture. */
static void each_of_four_samples_on_an_edge_belongs_to_the_top_and_the_left(void **state) {
    r3d_material material = colored(200.0f / 255, 0, 0);
    for (uint32_t i = 0; i < 256; i++) {
        /* Small and large, opaque and blended, all in levels that four divides. */
        material.transparency = i & 64 ? 0.2f : 0;
        r3d_mesh *square = make_square(material);
        const r3d_object object = {
            .mesh = square, .world = placed((i & 7) / 8.0, (i >> 3 & 7) / 8.0, 0, i & 128 ? 8 : 1)};
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .camera = flat_camera(32),
                                 .shading = R3D_SHADING_UNLIT};
        assert_pictures_match(draw_with(&scene, (r3d_memory_desc){32, 32, .samples = 4}, NULL),
                              draw_reference(scene, 32, 32, 4), (tolerance){0}, "eighths");
        r3d_mesh_destroy(square);
    }
}

static void triangles_of_every_size_cover_the_samples_that_rays_meet(void **state) {
    static const double sizes[] = {0.01, 0.03, 0.1, 0.5, 3};
    uint64_t seed = 7;
    for (uint32_t i = 0; i < 4 * COUNT(sizes); i++) {
        sketch *model = sketch_start();
        for (uint32_t k = 0; i & 1 && k < WHITE; k++)
            model->materials[k].transparency = 0.4f;
        sketch_soup(model, &seed, (uint32_t)(30 / sizes[i / 4]), 1.3, sizes[i / 4]);
        r3d_scene scene = sketch_scene(model, aside);
        scene.camera.projection = i & 2 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
        scene.camera.near_plane = 0.5;
        assert_follows_reference(&scene, WIDTH, HEIGHT, i & 1 ? ERROR_BLENDED : ERROR_PLAIN,
                                 "sizes");
        sketch_free(model);
    }
}

static void clipping_loses_no_visible_pixel(void **state) {
    uint64_t seed = 2;
    size_t covered = 0;
    for (int i = 0; i < 120; i++) {
        const r3d_camera camera = {.eye = random_vec3(&seed, 1),
                                   .target = random_vec3(&seed, 1),
                                   .projection = i % 4 ? R3D_PERSPECTIVE : R3D_ORTHOGRAPHIC,
                                   .fov_degrees = 30 + i,
                                   .height = 3,
                                   .near_plane = 0.2,
                                   .far_plane = i % 2 ? 3 : 1e9};
        float positions[9];
        for (size_t k = 0; k < 9; k++)
            positions[k] = (float)random_in(&seed, -1, 1) * (k < 3 && i % 3 == 0 ? 1000 : 4);
        r3d_mesh *mesh = must_create(&(r3d_mesh_desc){.vertex_count = 3, .positions = positions});
        const r3d_object object = {.mesh = mesh};
        const r3d_scene scene = {
            .objects = &object, .object_count = 1, .camera = camera, .shading = R3D_SHADING_UNLIT};
        covered += assert_follows_reference(&scene, WIDTH, HEIGHT, ERROR_PLAIN, "clipped");
        r3d_mesh_destroy(mesh);
    }
    assert_true(covered > 50000);
}

static void no_crack_shows_from_inside_a_closed_mesh(void **state) {
    uint64_t seed = 3;
    r3d_mesh *ring = make_torus(colored(1, 1, 1), 24, r3d_mat4_identity());
    const r3d_object object = {.mesh = ring};
    for (int i = 0; i < 30; i++) {
        const r3d_camera camera = {.eye =
                                       r3d_vec3_add((r3d_vec3){1, 0, 0}, random_vec3(&seed, 0.2)),
                                   .target = random_vec3(&seed, 5),
                                   .fov_degrees = 20 + 5 * i};
        const picture p = draw(&(r3d_scene){.objects = &object,
                                            .object_count = 1,
                                            .camera = camera,
                                            .shading = R3D_SHADING_UNLIT},
                               301, 199);
        assert_int_equal(lit_pixels(p), 301 * 199);
        free(p.pixels);
    }
    r3d_mesh_destroy(ring);
}

static void a_long_edge_is_exact_across_the_widest_picture(void **state) {
    const float positions[] = {-8192, -2, 0, 8192, -2, 0, 8192, 2, 0};
    r3d_mesh *wedge = must_create(&(r3d_mesh_desc){.vertex_count = 3, .positions = positions});
    const r3d_object object = {.mesh = wedge};
    const picture p = draw(&(r3d_scene){.objects = &object,
                                        .object_count = 1,
                                        .camera = flat_camera(4),
                                        .shading = R3D_SHADING_UNLIT},
                           R3D_MAX_TARGET_SIZE, 4);
    for (uint32_t y = 0; y < 4; y++)
        for (uint32_t x = 0; x < R3D_MAX_TARGET_SIZE; x++)
            assert_int_equal(*pixel_at(p, x, y) != 0, x >= (3.5 - y) * 4096);
    free(p.pixels);
    r3d_mesh_destroy(wedge);
}

static void of_two_coplanar_faces_the_later_shows_from_any_view(void **state) {
    uint64_t seed = 4;
    r3d_mesh *wall = make_square(colored(1, 0, 0)), *decal = make_square(colored(0, 1, 0));
    const r3d_object objects[] = {
        {.mesh = wall, .world = placed(0.3, 0.1, 0, 7)},
        {.mesh = decal, .world = r3d_mat4_rotation((r3d_vec3){0, 0, 1}, 0.4)}};
    for (int i = 0; i < 60; i++) {
        r3d_scene scene = {.objects = objects,
                           .object_count = 2,
                           .shading = R3D_SHADING_UNLIT,
                           .camera = {.eye = random_vec3(&seed, 6),
                                      .projection = i % 2 ? R3D_PERSPECTIVE : R3D_ORTHOGRAPHIC}};
        const picture both = draw(&scene, WIDTH, HEIGHT);
        scene.objects++;
        scene.object_count--;
        const picture alone = draw(&scene, WIDTH, HEIGHT);
        for (size_t k = 0; k < (size_t)WIDTH * HEIGHT; k++)
            assert_int_equal(both.pixels[4 * k + 1], alone.pixels[4 * k + 1]);
        free(both.pixels);
        free(alone.pixels);
    }
    r3d_mesh_destroy(wall);
    r3d_mesh_destroy(decal);
}

static void the_nearest_of_thousands_of_layers_in_one_tile_shows(void **state) {
    enum { LAYERS = 5000 };
    static r3d_object objects[LAYERS];
    uint64_t seed = 5;
    r3d_mesh *red = make_square(colored(1, 0, 0)), *green = make_square(colored(0, 1, 0));
    /* All within one step of the tile's sort, so that none is skipped for being behind. */
    for (int i = 0; i < LAYERS; i++)
        objects[i] =
            (r3d_object){.mesh = red, .world = placed(0, 0, i * 1e-6, random_in(&seed, 1, 2))};
    objects[100] = (r3d_object){.mesh = green, .world = placed(-1, 0, 0.01, 0.5)};
    objects[101] = objects[LAYERS - 1] =
        (r3d_object){.mesh = red, .world = placed(1, 0, 0.01, 0.5)};
    objects[LAYERS - 1].mesh = green;
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        const r3d_scene scene = {.objects = objects,
                                 .object_count = LAYERS,
                                 .camera = flat_camera(4),
                                 .shading = R3D_SHADING_UNLIT};
        const picture p = draw_with(
            &scene, (r3d_memory_desc){.width = 16, .height = 16, .samples = samples}, NULL);
        for (uint32_t x = 2; x < 14; x++)
            assert_pixel(p, x, 8, x >= 6 && x < 10, x < 6 || x >= 10, 0, 0);
        free(p.pixels);
    }
    r3d_mesh_destroy(red);
    r3d_mesh_destroy(green);
}

static void skipping_hidden_batches_changes_no_depth(void **state) {
    enum { RINGS = 12 };
    uint64_t seed = 6;
    r3d_mesh *ring = make_torus(colored(1, 1, 1), 24, r3d_mat4_identity());
    r3d_object objects[RINGS];
    for (int i = 0; i < RINGS; i++)
        objects[i] =
            (r3d_object){.mesh = ring,
                         .world = r3d_mat4_mul(r3d_mat4_translation(random_vec3(&seed, 1.5)),
                                               r3d_mat4_rotation((r3d_vec3){1, 2, 3}, i))};
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){.width = WIDTH, .height = HEIGHT, .keep_depth = true}, NULL);
    const float *depth = r3d_memory_get_image(backend).depth;
    static float nearest[WIDTH * HEIGHT];
    r3d_scene scene = {.object_count = 1, .camera = {.eye = {0, 1, 6}}, .cull = R3D_CULL_NONE};
    for (int i = 0; i <= RINGS; i++) {
        scene.objects = objects + i % RINGS;
        scene.object_count = i < RINGS ? 1 : RINGS;
        assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_OK);
        for (size_t k = 0; i < RINGS && k < COUNT(nearest); k++)
            nearest[k] = i ? fminf(nearest[k], depth[k]) : depth[k];
    }
    for (size_t k = 0; k < COUNT(nearest); k++)
        assert_near(1 / depth[k], 1 / nearest[k], 1e-3);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(ring);
}

/* Corners lie on eighths of a pixel, so that snapping moves none, and many edges pass through
 * samples. Each is at a depth of its own, and so there is only one right picture. */
static void slivers_in_any_direction_cover_exactly_their_samples(void **state) {
    uint64_t seed = 8;
    for (uint32_t i = 0; i < 8; i++) {
        sketch *model = sketch_start();
        for (uint32_t k = 0; k < 150; k++) {
            r3d_vec3 corners[3] = {random_vec3(&seed, 49), random_vec3(&seed, 49)};
            if (k % 10 < 3)
                corners[1] = r3d_vec3_add(r3d_vec3_scale(corners[0], 0.3),
                                          (r3d_vec3){k % 10 ? 30 : 0, k % 10 < 2 ? 30 : 0, 0});
            if (k % 10 < 3)
                corners[0] = r3d_vec3_scale(corners[0], 0.3);
            const r3d_vec3 between = r3d_vec3_add(
                corners[0], r3d_vec3_scale(r3d_vec3_sub(corners[1], corners[0]), k % 3 / 2.0));
            corners[2] = r3d_vec3_add(between, random_vec3(&seed, 0.9));
            for (uint32_t c = 0; c < 3; c++)
                corners[c] =
                    (r3d_vec3){round(corners[c].x * 8) / 8, round(corners[c].y * 8) / 8, k * 0.1};
            sketch_add(model, k % 3, 3, corners);
        }
        for (uint32_t k = 0; k < 3; k++)
            model->materials[k].diffuse = r3d_color_hex(0xC80000u >> 8 * k);
        r3d_scene scene = sketch_scene(model, ahead);
        scene.camera = flat_camera(128);
        scene.camera.eye.z = 50;
        scene.background = (r3d_color){0, 0, 0};
        const uint32_t samples = i % 2 ? 4 : 1;
        const picture drawn =
            draw_with(&scene, (r3d_memory_desc){128, 128, .samples = samples}, NULL);
        assert_true(lit_pixels(drawn) > 500);
        assert_pictures_match(drawn, draw_reference(scene, 128, 128, samples), (tolerance){0},
                              "slivers");
        sketch_free(model);
    }
}

/* They are drawn from near to far, which the wall's size makes the other way round in some views.
 */
static void of_two_coplanar_cut_outs_the_later_shows_from_any_view(void **state) {
    const uint32_t texels[] = {0xFFFFFFFF, 0, 0xFFFFFFFF, 0xFFFFFFFF};
    r3d_material red = colored(1, 0, 0), green = colored(0, 1, 0);
    r3d_texture *holes = r3d_texture_create(&(r3d_texture_desc){2, 2, .pixels = texels}, NULL);
    red.texture = green.texture = holes;
    r3d_mesh *wall = make_square(red), *decal = make_square(green);
    uint64_t seed = 9;
    size_t seen = 0;
    for (int i = 0; i < 40; i++) {
        const r3d_object objects[] = {{.mesh = wall, .world = placed(0.3, 0.1, 0, i % 2 ? 3 : 0.7)},
                                      {.mesh = decal}};
        r3d_scene scene = {.objects = objects,
                           .object_count = 2,
                           .shading = R3D_SHADING_UNLIT,
                           .camera = {.eye = random_vec3(&seed, 6)}};
        const r3d_memory_desc target = {WIDTH, HEIGHT, .samples = i % 4 < 2 ? 1 : 4};
        const picture both = draw_with(&scene, target, NULL);
        scene.objects++;
        scene.object_count--;
        const picture alone = draw_with(&scene, target, NULL);
        for (size_t k = 0; k < (size_t)WIDTH * HEIGHT; k++)
            assert_int_equal(both.pixels[4 * k + 1], alone.pixels[4 * k + 1]);
        seen += lit_pixels(alone);
        free(both.pixels);
        free(alone.pixels);
    }
    assert_true(seen > 10000);
    r3d_mesh_destroy(wall);
    r3d_mesh_destroy(decal);
    r3d_texture_destroy(holes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_edge_covers_each_pixel_once),
        cmocka_unit_test(a_sample_on_an_edge_belongs_to_the_top_and_the_left),
        cmocka_unit_test(each_of_four_samples_on_an_edge_belongs_to_the_top_and_the_left),
        cmocka_unit_test(triangles_of_every_size_cover_the_samples_that_rays_meet),
        cmocka_unit_test(clipping_loses_no_visible_pixel),
        cmocka_unit_test(no_crack_shows_from_inside_a_closed_mesh),
        cmocka_unit_test(a_long_edge_is_exact_across_the_widest_picture),
        cmocka_unit_test(of_two_coplanar_faces_the_later_shows_from_any_view),
        cmocka_unit_test(the_nearest_of_thousands_of_layers_in_one_tile_shows),
        cmocka_unit_test(skipping_hidden_batches_changes_no_depth),
        cmocka_unit_test(slivers_in_any_direction_cover_exactly_their_samples),
        cmocka_unit_test(of_two_coplanar_cut_outs_the_later_shows_from_any_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
