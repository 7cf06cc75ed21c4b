/* Instruction sets, threads and memory: how a frame is drawn never changes what is drawn. */
#include "base/jobs.h"
#include "conformance/sketch.h"
#include "shapes.h"

#ifdef __linux__
#include "base/quota.h"

#include <sched.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#endif

enum { WIDTH = 211, HEIGHT = 133 };

/* Tiny, large and clipped triangles; opaque, textured and blended; under every kind of light. */
typedef struct fixture {
    r3d_texture *textures[2];
    r3d_mesh *meshes[4];
    r3d_object objects[4];
    r3d_light lights[3];
    r3d_environment *panorama;
    r3d_scene scene;
} fixture;

static int set_up(void **state) {
    static fixture f;
    r3d_material material = colored(0.9f, 0.8f, 0.7f);
    material.specular = (r3d_color){0.5f, 0.5f, 0.5f};
    material.shininess = 30;
    f.meshes[0] = make_torus(material, 60, r3d_mat4_identity());
    material.texture = f.textures[0] = make_noise(50, 37, false);
    f.meshes[1] = make_torus(material, 12, r3d_mat4_rotation((r3d_vec3){1, 0, 0}, 1.5));
    material.uv_scale[0] = material.uv_scale[1] = 20;
    f.meshes[2] = make_square(material);
    material.texture = f.textures[1] = make_noise(4, 4, true);
    f.meshes[3] = make_square(material);
    const r3d_mat4 worlds[] = {
        placed(-0.5, 0, 0, 1), placed(0.8, 0, 0, 1),
        r3d_mat4_mul(placed(0, -1, 0, 30), r3d_mat4_rotation((r3d_vec3){1, 0, 0}, -1.57)),
        placed(0.3, 0.2, 0.9, 0.6)};
    for (int i = 0; i < 4; i++)
        f.objects[i] = (r3d_object){.mesh = f.meshes[i], .world = worlds[i]};
    memcpy(f.lights, r3d_default_lights(), sizeof f.lights);
    f.lights[2].kind = R3D_LIGHT_POINT;
    f.scene = (r3d_scene){.objects = f.objects,
                          .object_count = 4,
                          .lights = f.lights,
                          .light_count = 3,
                          .camera = {.eye = {1, 1.5, 4}, .fov_degrees = 50}};
    const float sky[] = {9, 1, 0, 0, 0, 0, 0.2f, 0.3f, 2, 0.5f, 0.5f, 0.1f};
    f.panorama = r3d_environment_create(
        &(r3d_environment_desc){.width = 2, .height = 2, .pixels = sky}, NULL);
    *state = &f;
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    for (int i = 0; i < 4; i++)
        r3d_mesh_destroy(f->meshes[i]);
    r3d_environment_destroy(f->panorama);
    r3d_texture_destroy(f->textures[0]);
    r3d_texture_destroy(f->textures[1]);
    return 0;
}

static void assert_same_as_scalar(const fixture *f, r3d_renderer_desc desc) {
    static uint8_t scalar[20][HEIGHT * WIDTH * 4];
    static bool is_drawn;
    for (int i = 0; i < 20; i++) {
        r3d_scene scene = f->scene;
        if (i >= 12) {
            r3d_scene_use_studio(&scene);
            scene.environment = i % 4 == 0 ? f->panorama : i % 4 == 1 ? NULL : scene.environment;
            scene.background.g = 1;
            /* Without the floor, the ground's shadow shows. */
            scene.object_count = i < 16 ? 4 : 2;
        }
        scene.shading = (r3d_shading)(i / 2 % 4);
        scene.camera.projection = i % 3 == 2 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
        scene.mode = i / 2 == 4 ? R3D_MODE_SOLID_WIRE : R3D_MODE_SOLID;
        scene.order = i / 2 == 5 ? R3D_ORDER_EXACT : R3D_ORDER_AUTO;
        const r3d_memory_desc target = {.width = WIDTH, .height = HEIGHT, .samples = i % 2 ? 4 : 1};
        if (!is_drawn) {
            const picture first = draw_with(
                &scene, target, &(r3d_renderer_desc){.simd = R3D_SIMD_SCALAR, .threads.count = 1});
            assert_true(lit_pixels(first) > WIDTH * HEIGHT / 3);
            memcpy(scalar[i], first.pixels, sizeof *scalar);
            free(first.pixels);
        }
        const picture own = draw_with(&scene, target, &desc);
        assert_true(memcmp(own.pixels, scalar[i], sizeof *scalar) == 0);
        free(own.pixels);
    }
    is_drawn = true;
}

/* Tiny, thin and large triangles so nearly in one plane that which shows depends on the order in
 * which they are tested: opaque, cut out and blended. */
static void assert_near_ties_same_as_scalar(r3d_renderer_desc desc) {
    for (uint32_t i = 0; i < 6; i++) {
        uint64_t seed = 1 + i;
        sketch *model = sketch_start();
        model->colored = true;
        sketch_checks(model, i / 2 == 1 ? 0 : 255);
        for (uint32_t k = 0; k < 1500; k++) {
            const r3d_vec3 first = random_vec3(&seed, 0.5);
            r3d_vec3 corners[3] = {
                first, r3d_vec3_add(first, random_vec3(&seed, k % 3 ? 0.7 : 0.06)),
                r3d_vec3_add(first, random_vec3(&seed, k % 3 == 1 ? 0.2 : 0.02))};
            for (uint32_t c = 0; c < 3; c++)
                corners[c].z = random_in(&seed, 0, 2e-4);
            sketch_add(model, k % 4 ? WHITE : RED, 3, corners);
        }
        model->materials[WHITE].transparency = i / 2 == 2 ? 0.5f : 0;
        const r3d_scene scene = sketch_scene(model, aside);
        const r3d_memory_desc target = {.width = WIDTH, .height = HEIGHT, .samples = i % 2 ? 4 : 1};
        const picture scalar = draw_with(
            &scene, target, &(r3d_renderer_desc){.simd = R3D_SIMD_SCALAR, .threads.count = 1});
        assert_true(scalar.stats.triangles_drawn > 1000);
        assert_int_equal(differing(scalar, draw_with(&scene, target, &desc), 0), 0);
        sketch_free(model);
    }
}

/* Small triangles that share their corners, so that one batch covers its tile many times over. */
static void assert_pile_same_as_scalar(const fixture *f, r3d_renderer_desc desc) {
    enum { CORNERS = 60, INDICES = 3000 };
    uint64_t seed = 3;
    float positions[3 * CORNERS], uvs[2 * CORNERS];
    uint32_t indices[INDICES];
    for (size_t i = 0; i < COUNT(positions); i++)
        positions[i] = (float)random_in(&seed, 0, i % 3 == 2 ? 0.01 : 30);
    for (size_t i = 0; i < COUNT(uvs); i++)
        uvs[i] = (float)random_in(&seed, 0, 1);
    for (size_t i = 0; i < INDICES; i++)
        indices[i] = (uint32_t)random_in(&seed, 0, CORNERS);
    r3d_material material = colored(1, 1, 1);
    material.texture = f->textures[1];
    r3d_mesh *pile = r3d_mesh_create(&(r3d_mesh_desc){.vertex_count = CORNERS,
                                                      .positions = positions,
                                                      .uvs = uvs,
                                                      .index_count = INDICES,
                                                      .indices = indices,
                                                      .material_count = 1,
                                                      .materials = &material},
                                     NULL);
    r3d_scene scene = {.objects = &(r3d_object){.mesh = pile},
                       .object_count = 1,
                       .shading = R3D_SHADING_UNLIT,
                       .camera = flat_camera(64)};
    const r3d_memory_desc target = {.width = 64, .height = 64, .samples = 1};
    const picture scalar = draw_with(&scene, target, &(r3d_renderer_desc){.simd = R3D_SIMD_SCALAR});
    assert_true(lit_pixels(scalar) > 500);
    assert_int_equal(differing(scalar, draw_with(&scene, target, &desc), 0), 0);
    r3d_mesh_destroy(pile);
}

static void assert_set_matches(const fixture *f, r3d_simd simd) {
    const r3d_renderer_desc desc = {.simd = simd, .threads.count = 1};
    if (r3d_simd_available(simd)) {
        assert_same_as_scalar(f, desc);
        assert_near_ties_same_as_scalar(desc);
        assert_pile_same_as_scalar(f, desc);
        return;
    }
    r3d_error error;
    assert_null(r3d_renderer_create(&desc, &error));
    assert_contains(error.message, "it has scalar");
    print_message("skipped: this processor lacks %s\n", r3d_simd_name(simd));
    skip();
}

static void sse2_gives_the_scalar_bytes(void **state) { assert_set_matches(*state, R3D_SIMD_SSE2); }
static void avx2_gives_the_scalar_bytes(void **state) { assert_set_matches(*state, R3D_SIMD_AVX2); }
static void avx512_gives_the_scalar_bytes(void **state) {
    assert_set_matches(*state, R3D_SIMD_AVX512);
}
static void neon_gives_the_scalar_bytes(void **state) { assert_set_matches(*state, R3D_SIMD_NEON); }

static void every_thread_count_gives_the_same_bytes(void **state) {
    assert_same_as_scalar(*state, (r3d_renderer_desc){.threads.count = 2});
    assert_same_as_scalar(*state, (r3d_renderer_desc){.threads.count = 7});
    assert_near_ties_same_as_scalar((r3d_renderer_desc){.threads.count = 7});
}

static void run_backwards(void *user, uint32_t count, void (*task)(void *, uint32_t),
                          void *context) {
    ++*(int *)user;
    while (count-- > 0)
        task(context, count);
}

static void the_host_can_lend_its_own_parallel_for(void **state) {
    int calls = 0;
    assert_same_as_scalar(*state, (r3d_renderer_desc){.threads = {3, run_backwards, &calls}});
    assert_true(calls >= 24);
}

typedef struct errand {
    const r3d_scene *scene;
    uint8_t *pixels;
} errand;

static void draw_alongside(void *argument) {
    const errand *job = argument;
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){.width = WIDTH, .height = HEIGHT, .pixels = job->pixels}, NULL);
    for (int i = 0; i < 5; i++)
        r3d_render(renderer, job->scene, backend, NULL);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
}

static void two_renderers_on_two_threads_share_meshes(void **state) {
    const fixture *f = *state;
    const size_t bytes = (size_t)WIDTH * HEIGHT * 4;
    errand jobs[2] = {{&f->scene, calloc(bytes, 1)}, {&f->scene, calloc(bytes, 1)}};
    r3d_thread other = {.run = draw_alongside, .argument = &jobs[0]};
    assert_true(r3d_thread_start(&other));
    draw_alongside(&jobs[1]);
    r3d_thread_join(&other);
    const picture alone =
        draw_with(&f->scene, (r3d_memory_desc){.width = WIDTH, .height = HEIGHT}, NULL);
    for (int i = 0; i < 2; i++) {
        assert_memory_equal(jobs[i].pixels, alone.pixels, bytes);
        free(jobs[i].pixels);
    }
    free(alone.pixels);
}

static void a_steady_frame_allocates_nothing(void **state) {
    r3d_scene scene = ((fixture *)*state)->scene;
    for (uint32_t i = 0; i < 9; i++) {
        allocation_counter counter = {0};
        if (i >= 6)
            r3d_scene_use_studio(&scene);
        scene.order = i / 3 == 1 ? R3D_ORDER_EXACT : R3D_ORDER_AUTO;
        r3d_renderer *renderer =
            r3d_renderer_create(&(r3d_renderer_desc){.allocator = counting_allocator(&counter),
                                                     .threads.count = 1u << i % 3},
                                NULL);
        r3d_backend *backend = r3d_memory_backend(
            &(r3d_memory_desc){
                .width = WIDTH, .height = HEIGHT, .allocator = counting_allocator(&counter)},
            NULL);
        assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_OK);
        const size_t first_frame = counter.allocations;
        for (int frame = 0; frame < 10; frame++)
            assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_OK);
        assert_int_equal(counter.allocations, first_frame);
        r3d_backend_destroy(backend);
        r3d_renderer_destroy(renderer);
        assert_int_equal(counter.bytes, 0);
    }
}

static void a_failed_allocation_is_an_error_unless_the_frame_was_drawn(void **state) {
    r3d_scene scene = ((fixture *)*state)->scene;
    scene.objects++;
    scene.object_count--;
    scene.mode = R3D_MODE_SOLID_WIRE;
    for (int order = R3D_ORDER_DEPTH; order <= R3D_ORDER_FAST + 1; order++) {
        scene.order = (r3d_order)(order % (R3D_ORDER_FAST + 1));
        if (scene.order == R3D_ORDER_AUTO)
            r3d_scene_use_studio(&scene);
        const picture wanted =
            draw_with(&scene, (r3d_memory_desc){.width = WIDTH, .height = HEIGHT}, NULL);
        bool failed = true;
        for (size_t turn = 1; failed; turn++) {
            allocation_counter counter = {.fail_at = turn};
            r3d_error error = {0};
            r3d_renderer *renderer = r3d_renderer_create(
                &(r3d_renderer_desc){.allocator = counting_allocator(&counter), .threads.count = 2},
                &error);
            r3d_backend *backend =
                r3d_memory_backend(&(r3d_memory_desc){.width = WIDTH,
                                                      .height = HEIGHT,
                                                      .keep_depth = true,
                                                      .allocator = counting_allocator(&counter)},
                                   &error);
            const r3d_status status =
                renderer && backend ? r3d_render(renderer, &scene, backend, &error) : error.code;
            failed = counter.allocations >= turn;
            /* A frame fails exactly when it was not drawn. */
            const bool drawn = backend && !memcmp(r3d_memory_get_image(backend).pixels,
                                                  wanted.pixels, (size_t)WIDTH * HEIGHT * 4);
            assert_int_equal(status, drawn ? R3D_OK : R3D_ERROR_MEMORY);
            assert_true(drawn || failed);
            counter.fail_at = 0;
            if (renderer && backend) {
                assert_int_equal(r3d_render(renderer, &scene, backend, NULL), R3D_OK);
                assert_memory_equal(r3d_memory_get_image(backend).pixels, wanted.pixels,
                                    (size_t)WIDTH * HEIGHT * 4);
            }
            r3d_backend_destroy(backend);
            r3d_renderer_destroy(renderer);
            assert_int_equal(counter.bytes, 0);
        }
        free(wanted.pixels);
    }
}

static void a_small_display_needs_under_a_megabyte(void **state) {
    r3d_mesh *ring = make_torus(colored(1, 1, 1), 39, r3d_mat4_identity());
    const r3d_object object = {.mesh = ring};
    const r3d_scene scene = {
        .objects = &object, .object_count = 1, .camera = {.eye = {0, 2, 4}}, .cull = R3D_CULL_NONE};
    allocation_counter counter = {0};
    const r3d_memory_desc target = {.width = 320,
                                    .height = 240,
                                    .format = R3D_RGB565,
                                    .allocator = counting_allocator(&counter)};
    const picture p = draw_with(
        &scene, target, &(r3d_renderer_desc){.allocator = target.allocator, .threads.count = 1});
    assert_true(p.stats.triangles_given > 6000);
    assert_in_range(counter.peak, 1, 1000000);
    free(p.pixels);
    r3d_mesh_destroy(ring);
}

static void a_frame_drawn_in_bands_equals_one_drawn_whole(void **state) {
    const fixture *f = *state;
    enum { MANY = 2000 };
    /* Objects behind the camera draw nothing, but make the list look too large for one band. */
    static r3d_object objects[MANY];
    for (int i = 0; i < MANY; i++)
        objects[i] =
            i < 3 ? f->objects[i] : (r3d_object){.mesh = f->meshes[0], .world = placed(0, 0, 9, 1)};
    for (int mode = R3D_MODE_SOLID; mode <= R3D_MODE_SOLID_WIRE; mode += 2) {
        r3d_scene scene = {.objects = objects,
                           .object_count = 3,
                           .camera = f->scene.camera,
                           .mode = (r3d_mode)mode,
                           .line_width = 5};
        const picture whole = draw(&scene, 300, 300);
        scene.object_count = MANY;
        const picture banded = draw(&scene, 300, 300);
        assert_int_equal(banded.stats.triangles_given - banded.stats.triangles_culled,
                         whole.stats.triangles_given - whole.stats.triangles_culled);
        assert_int_equal(differing(whole, banded, 0), 0);
    }
}

#ifdef __linux__
static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void the_default_thread_count_respects_affinity_and_quota(void **state) {
    cpu_set_t before, one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(r3d_thread_count(&(r3d_threads){0}), 1);
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);

    const char *folders[] = {"groups", "groups/pod", "groups/pod/app", "groups/cpu"};
    for (size_t i = 0; i < COUNT(folders); i++)
        mkdir(folders[i], 0777);
    write_file("groups/pod/cpu.max", "250000 100000\n");
    write_file("groups/pod/app/cpu.max", "max 100000\n");
    write_file("groups/cpu/cpu.cfs_quota_us", "50000\n");
    write_file("groups/cpu/cpu.cfs_period_us", "100000\n");
    write_file("groups/member", "0::/pod/app\n");
    assert_int_equal(r3d_cpu_quota("groups/member", "groups"), 3);
    write_file("groups/member", "5:cpuset:/\n4:cpu,cpuacct:/docker/app\n");
    assert_int_equal(r3d_cpu_quota("groups/member", "groups"), 1);
    write_file("groups/member", "0::/\n");
    assert_int_equal(r3d_cpu_quota("groups/member", "groups"), UINT32_MAX);
}

static void a_frame_is_drawn_when_no_thread_can_start(void **state) {
#ifndef __GLIBC__
    print_message("skipped: only glibc takes a default stack that is too large to be had\n");
    skip();
#endif
    const fixture *f = *state;
    const r3d_memory_desc target = {.width = WIDTH, .height = HEIGHT};
    pthread_attr_t before, impossible;
    assert_int_equal(pthread_getattr_default_np(&before), 0);
    pthread_attr_init(&impossible);
    /* Cut to 32 bits, this is still all but a megabyte of the addresses. */
    pthread_attr_setstacksize(&impossible, (size_t)((UINT64_C(1) << 62) - (1 << 20)));
    assert_int_equal(pthread_setattr_default_np(&impossible), 0);
    const picture alone = draw_with(&f->scene, target, &(r3d_renderer_desc){.threads.count = 4});
    assert_int_equal(pthread_setattr_default_np(&before), 0);
    assert_int_equal(alone.stats.threads, 1);
    assert_int_equal(differing(alone, draw_with(&f->scene, target, NULL), 0), 0);
}

static void workers_sleep_between_frames_that_are_far_apart(void **state) {
    r3d_renderer *renderer = r3d_renderer_create(&(r3d_renderer_desc){.threads.count = 4}, NULL);
    r3d_backend *backend =
        r3d_memory_backend(&(r3d_memory_desc){.width = WIDTH, .height = HEIGHT}, NULL);
    assert_int_equal(r3d_render(renderer, &((fixture *)*state)->scene, backend, NULL), R3D_OK);
    const struct timespec pause = {0, 200000000};
    nanosleep(&pause, NULL);
    const clock_t used = clock();
    nanosleep(&pause, NULL);
    assert_in_range(clock() - used, 0, CLOCKS_PER_SEC / 50);
    r3d_backend_destroy(backend);
    r3d_renderer_destroy(renderer);
}

typedef struct server {
    allocation_counter counter;
    r3d_renderer *renderer;
    r3d_backend *backend;
    const r3d_scene *scene;
    picture wanted;
} server;

static bool serves_the_picture(const server *s, uint32_t threads) {
    const size_t bytes = (size_t)WIDTH * HEIGHT * 4;
    void *pixels = memset(r3d_memory_get_image(s->backend).pixels, 0, bytes);
    return r3d_render(s->renderer, s->scene, s->backend, NULL) == R3D_OK &&
           r3d_renderer_stats(s->renderer).threads == threads &&
           memcmp(pixels, s->wanted.pixels, bytes) == 0;
}

/* The child draws `frames` frames, has `generations` - 1 below it, and frees the renderer. */
static bool serves_in_a_child(server *s, int frames, int generations) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(200); /* so that a child that hangs does not outlive the test */
        bool good = true;
        for (int i = 0; i < frames; i++)
            good &= serves_the_picture(s, 1);
        good &= generations == 1 || serves_in_a_child(s, 1, generations - 1);
        r3d_renderer_destroy(s->renderer);
        _exit(good && s->counter.bytes == 0 ? 0 : 1);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void check_forks(const fixture *f, int frames) {
    const r3d_memory_desc target = {.width = WIDTH, .height = HEIGHT};
    server s = {.scene = &f->scene, .wanted = draw_with(&f->scene, target, NULL)};
    s.renderer = r3d_renderer_create(
        &(r3d_renderer_desc){.allocator = counting_allocator(&s.counter), .threads.count = 4},
        NULL);
    s.backend = r3d_memory_backend(&target, NULL);
    /* The fork finds the workers still awake, and then asleep. */
    for (long pause = 0; pause <= 20000000; pause += 20000000) {
        assert_true(serves_the_picture(&s, 4));
        nanosleep(&(struct timespec){0, pause}, NULL);
        assert_true(serves_in_a_child(&s, frames, frames ? 2 : 1));
    }
    assert_true(serves_the_picture(&s, 4));
    r3d_backend_destroy(s.backend);
    r3d_renderer_destroy(s.renderer);
    free(s.wanted.pixels);
}

static void a_renderer_can_be_destroyed_in_the_child_of_a_fork(void **state) {
    check_forks(*state, 0);
}

static void a_renderer_draws_the_same_bytes_in_the_child_of_a_fork(void **state) {
    check_forks(*state, 2);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sse2_gives_the_scalar_bytes),
        cmocka_unit_test(avx2_gives_the_scalar_bytes),
        cmocka_unit_test(avx512_gives_the_scalar_bytes),
        cmocka_unit_test(neon_gives_the_scalar_bytes),
        cmocka_unit_test(every_thread_count_gives_the_same_bytes),
        cmocka_unit_test(the_host_can_lend_its_own_parallel_for),
        cmocka_unit_test(two_renderers_on_two_threads_share_meshes),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(a_failed_allocation_is_an_error_unless_the_frame_was_drawn),
        cmocka_unit_test(a_small_display_needs_under_a_megabyte),
        cmocka_unit_test(a_frame_drawn_in_bands_equals_one_drawn_whole),
#ifdef __linux__
        cmocka_unit_test(the_default_thread_count_respects_affinity_and_quota),
        cmocka_unit_test(a_frame_is_drawn_when_no_thread_can_start),
        cmocka_unit_test(workers_sleep_between_frames_that_are_far_apart),
        cmocka_unit_test(a_renderer_can_be_destroyed_in_the_child_of_a_fork),
        cmocka_unit_test(a_renderer_draws_the_same_bytes_in_the_child_of_a_fork),
#endif
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
