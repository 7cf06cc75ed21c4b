/* Section planes, and what the engineering views ask of memory and threads. */
#include "base/jobs.h"
#include "conformance/sketch.h"
#include "shapes.h"

enum { SIZE = 96 };

/* Looks square at the plane, from the side that is removed, and shows only the fronts of faces. */
static r3d_scene facing(const r3d_object *object, const r3d_section_plane *plane) {
    const r3d_vec3 middle = r3d_vec3_scale(plane->normal, plane->distance);
    return (r3d_scene){.objects = object,
                       .object_count = 1,
                       .camera = {.eye = r3d_vec3_add(middle, r3d_vec3_scale(plane->normal, 5)),
                                  .target = middle,
                                  .up = {0.1, 1, 0.2},
                                  .projection = R3D_ORTHOGRAPHIC,
                                  .height = 3.2,
                                  .far_plane = 5.001},
                       .shading = R3D_SHADING_UNLIT,
                       .cull = R3D_CULL_BACK,
                       .section_planes = plane,
                       .section_plane_count = 1};
}

static r3d_hit pick_at(const r3d_scene *scene, r3d_vec3 point) {
    r3d_vec3 at;
    r3d_hit hit;
    assert_true(r3d_world_to_screen(&scene->camera, SIZE, SIZE, point, &at));
    assert_int_equal(r3d_pick(scene, SIZE, SIZE, at.x, at.y, &hit, NULL), R3D_OK);
    return hit;
}

static double depth_in_ring(r3d_vec3 p) { return 0.4 - hypot(hypot(p.x, p.y) - 1, p.z); }

/* The first three planes pass through vertices. The far plane leaves only the cap to be seen. */
static void a_cap_covers_just_what_lies_inside_the_solid(void **state) {
    r3d_mesh *ring = make_torus(colored(1, 1, 1), 70, r3d_mat4_identity());
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 12; i++) {
        const r3d_mat4 world = i % 2 ? r3d_mat4_scaling((r3d_vec3){-1, 1, 1}) : r3d_mat4_identity();
        const r3d_section_plane plane = {i < 3 ? (r3d_vec3){i == 0, i == 1, i == 2}
                                               : r3d_vec3_normalize(random_vec3(&seed, 1)),
                                         i < 3 ? 0 : random_in(&seed, -0.3, 0.3)};
        const r3d_object object = {.mesh = ring, .world = world};
        const r3d_scene scene = facing(&object, &plane);
        const picture image = draw(&scene, SIZE, SIZE);
        uint32_t inside = 0;
        for (uint32_t k = 0; k < 1500; k++) {
            r3d_vec3 p = random_vec3(&seed, 1.4);
            p = r3d_vec3_add(
                p, r3d_vec3_scale(plane.normal, plane.distance - r3d_vec3_dot(p, plane.normal)));
            if (fabs(depth_in_ring(p)) < 0.04 || r3d_vec3_length(p) > 1.55)
                continue;
            assert_int_equal(pixel_showing(image, &scene.camera, p)[0],
                             depth_in_ring(p) > 0 ? 255 : 0);
            if (depth_in_ring(p) < 0 || inside++)
                continue;
            const r3d_hit hit = pick_at(&scene, p);
            assert_true(hit.is_cap && hit.triangle == R3D_NONE);
            assert_near(r3d_vec3_length(r3d_vec3_sub(hit.position, p)), 0, 1e-5);
            assert_near(r3d_vec3_dot(hit.normal, plane.normal), 1, 1e-6);
        }
        assert_true(inside > 50);
        free(image.pixels);
    }
    r3d_mesh_destroy(ring);
}

static const r3d_section_plane halfway = {{0, 0, 1}, 0};

/* A hollow ball, with a loose one in the hollow. */
static void a_hollow_stays_open_and_what_lies_in_it_is_capped(void **state) {
    sketch *model = sketch_start();
    sketch_ball(model, RED, (r3d_vec3){0, 0, 0}, 1.5, 9);
    sketch_ball(model, RED, (r3d_vec3){0, 0, 0}, -1, 9);
    sketch_ball(model, BLUE, (r3d_vec3){0, 0, 0}, 0.5, 9);
    sketch_scene(model, ahead);
    const r3d_scene scene = facing(&model->object, &halfway);
    const picture image = draw(&scene, SIZE, SIZE);
    assert_memory_equal(pixel_showing(image, &scene.camera, (r3d_vec3){1.25, 0, 0}), "\xe6\x20\x20",
                        3);
    assert_memory_equal(pixel_showing(image, &scene.camera, (r3d_vec3){0.75, 0, 0}), "\0\0\0", 3);
    assert_memory_equal(pixel_showing(image, &scene.camera, (r3d_vec3){0.25, 0, 0}), "\x30\x40\xff",
                        3);
    free(image.pixels);
    sketch_free(model);
}

static void an_open_surface_is_cut_and_gets_no_cap(void **state) {
    sketch *model = sketch_start();
    sketch_lathe(model, RED, (const double[][2]){{1, -1}, {1, 1}}, 2, 12, false);
    SKETCH(model, WHITE, {0, -1, 0}, {0, 1, 0});
    sketch_scene(model, ahead);
    const r3d_section_plane level = {{0, 1, 0}, 0.25};
    r3d_scene scene = facing(&model->object, &level);
    scene.camera = flat_camera(3);
    const picture image = draw(&scene, SIZE, SIZE);
    assert_int_equal(picture_count(image, 0, 0, SIZE, 39, 0, 0), SIZE * 39);
    assert_int_equal(picture_count(image, 20, 41, 76, 79, 0xe62020, 0), 56 * 38);
    assert_false(pick_at(&scene, (r3d_vec3){0, 0.5, 0}).found);
    scene = facing(&model->object, &level);
    assert_false(pick_at(&scene, (r3d_vec3){0.5, 0.25, 0}).found);
    free(image.pixels);
    sketch_free(model);
}

static void a_pick_passes_through_what_is_cut_away_unless_it_is_uncut(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    r3d_object objects[] = {{.mesh = cube, .world = placed(0, 0, 2, 0.5)},
                            {.mesh = cube, .world = placed(0, 0, -2, 1)}};
    r3d_scene scene = facing(objects, &halfway);
    scene.object_count = 2;
    scene.camera.far_plane = 0;
    const r3d_hit hit = pick_at(&scene, (r3d_vec3){0, 0, 0});
    assert_true(hit.object == 1 && !hit.is_cap);
    assert_near(hit.position.z, -1, 1e-6);
    objects[0].style = &(r3d_style){.uncut = true};
    assert_near(pick_at(&scene, (r3d_vec3){0, 0, 0}).position.z, 2.5, 1e-6);
    r3d_mesh_destroy(cube);
}

/* A plane that lies in a face leaves the solid whole, or removes all of it. */
static void a_plane_that_only_touches_a_solid_makes_no_hole(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_object object = {.mesh = cube};
    const r3d_section_plane top = {{0, 0, 1}, 1}, beyond = {{0, 0, 1}, -1.001};
    r3d_scene scene = facing(&object, &top), whole = scene;
    whole.section_plane_count = 0;
    assert_int_equal(differing(draw(&scene, SIZE, SIZE), draw(&whole, SIZE, SIZE), 0), 0);
    scene.section_planes = &beyond;
    scene.camera.far_plane = 0;
    const picture image = draw(&scene, SIZE, SIZE);
    assert_int_equal(lit_pixels(image), 0);
    free(image.pixels);
    r3d_mesh_destroy(cube);
}

static void bad_planes_and_styles_are_refused_by_name(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_section_plane seven[7] = {halfway};
    const r3d_override typo = r3d_override_named(cube, "hinge", NULL, colored(1, 0, 0));
    const struct {
        r3d_scene scene;
        r3d_object object;
        const char *cause;
    } cases[] = {
        {.scene = {.section_planes = seven, .section_plane_count = 7}, .cause = "limit of 6"},
        {.scene = {.section_planes = seven, .section_plane_count = 2},
         .cause = "plane 1 has no normal"},
        {.scene = {.section_plane_count = 1}, .cause = "NULL"},
        {.scene = {.edge_degrees = NAN}, .cause = "edge_degrees"},
        {.object = {.style = &(r3d_style){.transparency = 2}}, .cause = "transparency"},
        {.object = {.style = &(r3d_style){.mode = &(r3d_mode){(r3d_mode)6}}}, .cause = "mode"},
        {.object = {.part_matrices = &(r3d_mat4){{NAN, [15] = 1}}}, .cause = "matrix of part 0"},
        {.object = {.overrides = &typo, .override_count = 1}, .cause = "part"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        r3d_scene scene = cases[i].scene;
        r3d_object object = cases[i].object;
        object.mesh = cube;
        scene.objects = &object;
        scene.object_count = 1;
        scene.camera = flat_camera(3);
        r3d_error error;
        assert_int_not_equal(r3d_pick(&scene, SIZE, SIZE, 1, 1, &(r3d_hit){0}, &error), R3D_OK);
        assert_contains(error.message, cases[i].cause);
    }
    r3d_mesh_destroy(cube);
}

/* ---- Memory and threads ---- */

/* Two parts that meet, with this allocator. */
static r3d_mesh *make_jar(r3d_allocator allocator) {
    sketch *model = sketch_start();
    sketch_lathe(model, RED, (const double[][2]){{0, -1}, {1, -1}, {1.2, 1}, {0.8, 1}, {0, -0.5}},
                 5, 30, false);
    const r3d_mesh_section parts[] = {{.index_count = 270, .part = "outside"},
                                      {.index_count = model->vertex_count - 270, .part = "inside"}};
    r3d_mesh *mesh = r3d_mesh_create(&(r3d_mesh_desc){.vertex_count = model->vertex_count,
                                                      .positions = model->positions,
                                                      .section_count = 2,
                                                      .sections = parts,
                                                      .allocator = allocator},
                                     NULL);
    sketch_free(model);
    return mesh;
}

static r3d_scene with_everything(r3d_object *object, r3d_mesh *jar) {
    static const r3d_section_plane planes[] = {{{0.2, 0.1, 1}, 0.1}, {{0, 1, 0}, 0.7}};
    static const bool inside[] = {false, true};
    *object = (r3d_object){.mesh = jar, .highlighted_parts = inside};
    return (r3d_scene){.objects = object,
                       .object_count = 1,
                       .camera.eye = {1, 2, 4},
                       .mode = R3D_MODE_SOLID_EDGES,
                       .section_planes = planes,
                       .section_plane_count = 2,
                       .dashes_hidden_edges = true};
}

static void each_failed_allocation_is_an_error_and_the_next_frame_is_right(void **state) {
    bool failed = true;
    for (size_t turn = 1; failed; turn++) {
        allocation_counter counter = {0};
        r3d_object object;
        r3d_mesh *jar = make_jar(counting_allocator(&counter));
        const r3d_scene scene = with_everything(&object, jar);
        const picture image = picture_blank(SIZE, SIZE);
        r3d_renderer *renderer = r3d_renderer_create(
            &(r3d_renderer_desc){.allocator = counting_allocator(&counter), .threads.count = 1},
            NULL);
        r3d_backend *backend = r3d_memory_backend(
            &(r3d_memory_desc){.width = SIZE, .height = SIZE, .pixels = image.pixels, .samples = 1},
            NULL);
        counter.fail_at = counter.allocations + turn;
        r3d_hit hit;
        r3d_status status = r3d_render(renderer, &scene, backend, NULL);
        const bool is_drawn = !status;
        status = status ? status : r3d_pick(&scene, SIZE, SIZE, 48, 70, &hit, NULL);
        failed = counter.allocations >= counter.fail_at;
        assert_true(status ? status == R3D_ERROR_MEMORY && failed : hit.is_cap);
        counter.fail_at = 0;
        if (!is_drawn)
            must_render(renderer, &scene, backend);
        r3d_mesh *fresh = make_jar((r3d_allocator){0});
        object.mesh = fresh;
        assert_int_equal(differing(image, draw(&scene, SIZE, SIZE), 0), 0);
        r3d_backend_destroy(backend);
        r3d_renderer_destroy(renderer);
        r3d_mesh_destroy(jar);
        r3d_mesh_destroy(fresh);
        assert_int_equal(counter.bytes, 0);
    }
}

typedef struct errand {
    const r3d_scene *scene;
    picture image;
} errand;

static void run_errand(void *argument) {
    errand *job = argument;
    job->image = draw(job->scene, SIZE, SIZE);
}

static void two_threads_may_be_the_first_to_need_a_meshs_edges(void **state) {
    for (uint32_t i = 0; i < 8; i++) {
        r3d_object object;
        r3d_mesh *jar = make_jar((r3d_allocator){0});
        const r3d_scene scene = with_everything(&object, jar);
        errand jobs[2] = {{.scene = &scene}, {.scene = &scene}};
        r3d_thread other = {.run = run_errand, .argument = &jobs[0]};
        assert_true(r3d_thread_start(&other));
        run_errand(&jobs[1]);
        r3d_thread_join(&other);
        assert_true(lit_pixels(jobs[0].image) > 1000);
        assert_int_equal(differing(jobs[0].image, jobs[1].image, 0), 0);
        r3d_mesh_destroy(jar);
    }
}

/* The ring is large enough to be shared out among the threads, and each jar is a job. */
static void every_instruction_set_and_thread_count_gives_the_same_bytes(void **state) {
    r3d_object objects[13];
    r3d_mesh *ring = make_torus(colored(1, 1, 1), 70, r3d_mat4_identity());
    r3d_mesh *jar = make_jar((r3d_allocator){0});
    r3d_scene scene = with_everything(objects, ring);
    for (uint32_t i = 1; i < COUNT(objects); i++)
        objects[scene.object_count++] =
            (r3d_object){.mesh = jar, .world = placed(0.1 * i - 0.65, 0.3 * (i % 3), 0.05, 0.3)};
    r3d_scene_use_studio(&scene);
    const r3d_memory_desc target = {.width = SIZE, .height = SIZE};
    const picture first = draw_with(&scene, target, &(r3d_renderer_desc){.threads.count = 1});
    for (r3d_simd simd = R3D_SIMD_SCALAR; simd < R3D_SIMD_COUNT; simd++) {
        if (!r3d_simd_available(simd))
            continue;
        const picture own = draw_with(
            &scene, target, &(r3d_renderer_desc){.simd = simd, .threads.count = 1 + simd});
        assert_memory_equal(own.pixels, first.pixels, 4 * SIZE * SIZE);
        free(own.pixels);
    }
    free(first.pixels);
    r3d_mesh_destroy(ring);
    r3d_mesh_destroy(jar);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cap_covers_just_what_lies_inside_the_solid),
        cmocka_unit_test(a_hollow_stays_open_and_what_lies_in_it_is_capped),
        cmocka_unit_test(an_open_surface_is_cut_and_gets_no_cap),
        cmocka_unit_test(a_pick_passes_through_what_is_cut_away_unless_it_is_uncut),
        cmocka_unit_test(a_plane_that_only_touches_a_solid_makes_no_hole),
        cmocka_unit_test(bad_planes_and_styles_are_refused_by_name),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_the_next_frame_is_right),
        cmocka_unit_test(two_threads_may_be_the_first_to_need_a_meshs_edges),
        cmocka_unit_test(every_instruction_set_and_thread_count_gives_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
