/* The core's depth-only pass. */
#include "frame/depth_pass.h"
#include "base/jobs.h"
#include "shapes.h"

enum { WIDTH = 150, HEIGHT = 100, THREADS = 3 };

typedef struct distances {
    float at[HEIGHT][WIDTH]; /* along the line of sight, or INFINITY */
    r3d_depth_map map;
} distances;

static distances *distances_from(const r3d_scene *scene, r3d_camera camera, r3d_simd simd) {
    r3d_heap heap = {0};
    r3d_arena arena = {.heap = &heap};
    r3d_cursor cursors[THREADS] = {{.arena = &arena}, {.arena = &arena}, {.arena = &arena}};
    const r3d_pass pass = {.simd = simd,
                           .jobs = r3d_jobs_create(&heap, &(r3d_threads){.count = THREADS}, NULL),
                           .arena = &arena,
                           .cursors = cursors};
    r3d_rasterizer rasterizer = {.bins.heap = &heap};
    distances *result = malloc(sizeof *result);
    result->map = (r3d_depth_map){.width = WIDTH, .height = HEIGHT, .depths = result->at[0]};
    assert_true(r3d_depth_pass(&pass, &rasterizer, scene, &camera, &result->map));
    const r3d_view view = result->map.view;
    for (float *at = result->map.depths; at < result->map.depths + WIDTH * HEIGHT; at++)
        *at = *at == 0           ? INFINITY
              : view.perspective ? view.depth_scale / *at
                                 : view.depth_offset - *at * view.depth_scale;
    r3d_rasterizer_finish(&rasterizer);
    r3d_jobs_destroy(pass.jobs);
    r3d_arena_finish(&arena);
    assert_int_equal(heap.used, 0);
    return result;
}

/* Where a ray enters the cube from -1 to 1, or INFINITY; NAN if it only grazes it. */
static double entry_of(r3d_vec3 start, r3d_vec3 way) {
    const double from[3] = {start.x, start.y, start.z}, along[3] = {way.x, way.y, way.z};
    double in = 0, out = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double a = (-1 - from[k]) / along[k], b = (1 - from[k]) / along[k];
        in = fmax(in, fmin(a, b));
        out = fmin(out, fmax(a, b));
    }
    return fabs(out - in) < 0.003 ? NAN : in < out ? in : INFINITY;
}

static void depths_are_those_of_rays_from_a_viewpoint_that_is_not_the_scenes(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 0, 0));
    const r3d_object object = {.mesh = cube};
    const r3d_scene scene = {
        .objects = &object, .object_count = 1, .camera = flat_camera(1), .mode = R3D_MODE_WIRE};
    for (int ortho = 0; ortho < 2; ortho++) {
        const r3d_camera light = {.eye = {-4, 3, -5},
                                  .projection = (r3d_projection)ortho,
                                  .fov_degrees = 30,
                                  .height = 4};
        distances *seen = distances_from(&scene, light, R3D_SIMD_SCALAR);
        const r3d_vec3 ahead = r3d_vec3_normalize(r3d_vec3_scale(light.eye, -1));
        const r3d_vec3 right = r3d_vec3_normalize(r3d_vec3_cross(ahead, (r3d_vec3){0, 1, 0}));
        const r3d_vec3 up = r3d_vec3_cross(right, ahead);
        const double pixel = (ortho ? 4 : 2 * tan(acos(-1) / 12)) / HEIGHT;
        int hits = 0;
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                const r3d_vec3 aside =
                    r3d_vec3_add(r3d_vec3_scale(right, (x + 0.5 - WIDTH / 2.0) * pixel),
                                 r3d_vec3_scale(up, (HEIGHT / 2.0 - y - 0.5) * pixel));
                const double entry = ortho ? entry_of(r3d_vec3_add(light.eye, aside), ahead)
                                           : entry_of(light.eye, r3d_vec3_add(ahead, aside));
                if (isinf(entry))
                    assert_true(isinf(seen->at[y][x]));
                if (isfinite(entry))
                    assert_near(seen->at[y][x], entry, 0.001);
                hits += isfinite(entry);
            }
        }
        assert_true(hits > 3000);
        assert_near(r3d_mat4_point(seen->map.to_view, (r3d_vec3){0, 0, 0}).z, -sqrt(50), 1e-9);
        free(seen);
    }
    r3d_mesh_destroy(cube);
}

static void cut_outs_leave_their_holes_and_what_is_translucent_leaves_nothing(void **state) {
    r3d_material leaf = colored(0, 1, 0), glass = colored(0, 0, 1);
    r3d_texture *right_half =
        must_create_texture(2, 1, (const uint8_t[]){0, 0, 0, 0, 9, 9, 9, 255});
    leaf.mask_map = (r3d_map){.texture = right_half, .clamp = true};
    glass.transparency = 0.01f;
    r3d_mesh *meshes[] = {make_square(colored(1, 0, 0)), make_square(leaf), make_square(glass)};
    r3d_object objects[3];
    for (int i = 0; i < 3; i++)
        objects[i] = (r3d_object){.mesh = meshes[i], .world = placed(0, 0, i, 1)};
    distances *seen =
        distances_from(&(r3d_scene){.objects = objects, .object_count = 3},
                       (r3d_camera){.eye = {0, 0, 5}, .projection = R3D_ORTHOGRAPHIC, .height = 2},
                       R3D_SIMD_SCALAR);
    for (int x = 25; x < 125; x++)
        assert_near(seen->at[50][x], x < 75 ? 5 : 4, 1e-5);
    free(seen);
    for (int i = 0; i < 3; i++)
        r3d_mesh_destroy(meshes[i]);
    r3d_texture_destroy(right_half);
}

static void every_instruction_set_gives_the_same_depths(void **state) {
    r3d_mesh *torus = make_torus(colored(1, 1, 1), 40, r3d_mat4_identity());
    const r3d_scene scene = {.objects = &(r3d_object){.mesh = torus}, .object_count = 1};
    const r3d_camera camera = {.eye = {0.5, 2, 1.5}};
    distances *scalar = distances_from(&scene, camera, R3D_SIMD_SCALAR);
    assert_true(isfinite(scalar->at[HEIGHT - 10][WIDTH / 2]));
    for (r3d_simd simd = R3D_SIMD_SSE2; simd < R3D_SIMD_COUNT; simd++) {
        distances *other = r3d_simd_available(simd) ? distances_from(&scene, camera, simd) : NULL;
        if (other)
            assert_memory_equal(other->at, scalar->at, sizeof scalar->at);
        free(other);
    }
    free(scalar);
    r3d_mesh_destroy(torus);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_are_those_of_rays_from_a_viewpoint_that_is_not_the_scenes),
        cmocka_unit_test(cut_outs_leave_their_holes_and_what_is_translucent_leaves_nothing),
        cmocka_unit_test(every_instruction_set_gives_the_same_depths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
