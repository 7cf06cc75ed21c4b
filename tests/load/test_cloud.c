/* How a PLY file's cloud is lit, sized and picked. The points sample the unit sphere. */
#include "meshes.h"

enum { SIZE = 128, WITH_NORMALS = 1, WITH_COLORS = 2, STREWN = 4 };

#define PIXELS_PER_UNIT (SIZE / 2.56)

static void put_vec3(buffer *out, r3d_vec3 v) {
    put_bytes(out, (float[]){(float)v.x, (float)v.y, (float)v.z}, 3 * sizeof(float));
}

/* A Fibonacci lattice, unless it is strewn. Every other normal points inwards. */
static r3d_mesh *load_sphere(uint32_t count, uint32_t flags, r3d_load_options options) {
    buffer file = {0};
    put(&file,
        "ply\nformat binary_little_endian 1.0\nelement vertex %u\nproperty float x\n"
        "property float y\nproperty float z\n%s%send_header\n",
        count,
        flags & WITH_NORMALS ? "property float nx\nproperty float ny\nproperty float nz\n" : "",
        flags & WITH_COLORS ? "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                            : "");
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        const double y = flags & STREWN ? random_in(&seed, -1, 1) : (2 * i + 1.0) / count - 1;
        const double angle =
            flags & STREWN ? random_in(&seed, 0, 2 * R3D_PI) : i * 2.399963229728653;
        const r3d_vec3 p = {sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle)};
        put_vec3(&file, p);
        if (flags & WITH_NORMALS)
            put_vec3(&file, r3d_vec3_scale(p, i % 2 ? -2 : 1));
        if (flags & WITH_COLORS)
            put_bytes(&file, p.z > 0 ? "\xC8\x64\x32" : "\0\0\xFF", 3);
    }
    r3d_error error = {0};
    r3d_mesh *mesh = r3d_load_memory(file.data, file.size, NULL, &options, &error);
    assert_string_equal(error.message, "");
    free(file.data);
    return mesh;
}

static const r3d_light FROM_THE_EYE = {.vector = {0, 0, 1}, .color = {1, 1, 1}};

static r3d_scene scene_of(const r3d_object *object) {
    return (r3d_scene){.objects = object,
                       .object_count = 1,
                       .camera = {.eye = {0, 0, 5}, .projection = R3D_ORTHOGRAPHIC, .height = 2.56},
                       .lights = &FROM_THE_EYE,
                       .light_count = 1};
}

static uint8_t pixels[SIZE][SIZE][4];

static r3d_stats draw(const r3d_scene *scene) {
    r3d_backend *backend = r3d_memory_backend(
        &(r3d_memory_desc){.width = SIZE, .height = SIZE, .pixels = pixels, .samples = 1}, NULL);
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    assert_int_equal(r3d_render(renderer, scene, backend, NULL), R3D_OK);
    const r3d_stats stats = r3d_renderer_stats(renderer);
    r3d_renderer_destroy(renderer);
    r3d_backend_destroy(backend);
    return stats;
}

/* The share of the pixels between two radii that show the sphere's front, which alone has red. */
static double front_share(double inner, double outer) {
    double all = 0, red = 0;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            const double radius =
                hypot(x + 0.5 - SIZE / 2.0, y + 0.5 - SIZE / 2.0) / PIXELS_PER_UNIT;
            all += radius >= inner && radius < outer;
            red += radius >= inner && radius < outer && pixels[y][x][0] > 0;
        }
    return red / all;
}

static void points_close_up_into_a_surface_and_hardly_overlap_its_outline(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        const uint32_t count = (uint32_t[]){1000, 10000, 100000}[i / 2];
        r3d_mesh *mesh =
            load_sphere(count, WITH_COLORS | (i % 2 ? STREWN : 0), (r3d_load_options){0});
        const r3d_object object = {.mesh = mesh};
        const r3d_scene scene = scene_of(&object);
        draw(&scene);
        assert_near(front_share(0, 0.95), 1, i % 2 ? 0.015 : 0.002);
        assert_near(front_share(1.02 + 2 * sqrt(4 * R3D_PI / count), 2), 0, 0);
        r3d_mesh_destroy(mesh);
    }
}

static void sizes_follow_perspective_and_the_objects_scale(void **state) {
    r3d_mesh *mesh = load_sphere(3000, WITH_COLORS, (r3d_load_options){0});
    const r3d_object object = {.mesh = mesh, .world = r3d_mat4_scaling((r3d_vec3){100, 100, 100})};
    r3d_scene scene = scene_of(&object);
    /* The sphere fills the picture, so points whose middles lie off it are needed too. */
    scene.camera = (r3d_camera){.eye = {0, 0, 180}, .fov_degrees = 40};
    draw(&scene);
    assert_near(front_share(0, 2), 1, 0.002);
    r3d_mesh_destroy(mesh);
}

static void a_given_size_holds_for_every_point(void **state) {
    r3d_mesh *mesh = load_sphere(1000, WITH_COLORS, (r3d_load_options){0});
    const r3d_object object = {.mesh = mesh};
    r3d_scene scene = scene_of(&object);
    scene.point_size = 1;
    assert_int_equal(draw(&scene).points_drawn, 1000);
    const double all = R3D_PI * 1.28 * 1.28 * PIXELS_PER_UNIT * PIXELS_PER_UNIT;
    assert_near(front_share(0, 1.28) * all, 500, 25);
    r3d_mesh_destroy(mesh);
}

static void far_more_points_than_pixels_are_thinned(void **state) {
    r3d_mesh *mesh = load_sphere(100000, WITH_COLORS | STREWN, (r3d_load_options){0});
    const r3d_object object = {.mesh = mesh, .world = r3d_mat4_scaling((r3d_vec3){0.2, 0.2, 0.2})};
    const r3d_scene scene = scene_of(&object);
    assert_in_range(draw(&scene).points_drawn, 5000, 20000);
    assert_near(front_share(0, 0.18), 1, 0.01);
    r3d_mesh_destroy(mesh);
}

static void a_cloud_is_lit_by_its_normals_or_by_estimated_ones(void **state) {
    static const uint32_t kinds[] = {WITH_NORMALS | WITH_COLORS, WITH_NORMALS, 0, STREWN};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        r3d_mesh *mesh = load_sphere(40000, kinds[i], (r3d_load_options){0});
        const r3d_object object = {.mesh = mesh};
        const r3d_scene scene = scene_of(&object);
        draw(&scene);
        double error = 0;
        for (int x = 0; x < 40; x++) {
            const double across = (x + 0.5) / PIXELS_PER_UNIT;
            const double expected =
                (kinds[i] & WITH_COLORS ? 200 : 204) * sqrt(1 - across * across);
            const int red = pixels[SIZE / 2][SIZE / 2 + x][0];
            error += fabs(red - expected) / 40;
        }
        assert_near(error, 0, 4);
        r3d_mesh_destroy(mesh);
    }
}

static void colours_with_no_normals_and_unlit_shading_show_as_they_are(void **state) {
    for (uint32_t i = 0; i < 2; i++) {
        r3d_mesh *mesh =
            load_sphere(5000, WITH_COLORS | (i ? WITH_NORMALS : 0), (r3d_load_options){0});
        const r3d_object object = {.mesh = mesh};
        r3d_scene scene = scene_of(&object);
        r3d_scene_use_studio(&scene);
        scene.shading = i ? R3D_SHADING_UNLIT : R3D_SHADING_PHONG;
        draw(&scene);
        assert_memory_equal(pixels[SIZE / 2][SIZE / 2 + 40], "\xC8\x64\x32", 3);
        r3d_mesh_destroy(mesh);
    }
}

static void the_environment_alone_lights_a_cloud(void **state) {
    r3d_mesh *mesh = load_sphere(5000, WITH_NORMALS, (r3d_load_options){0});
    const r3d_object object = {.mesh = mesh};
    r3d_scene scene = scene_of(&object);
    r3d_scene_use_studio(&scene);
    scene.lights = &(r3d_light){.kind = R3D_LIGHT_AMBIENT};
    draw(&scene);
    const int top = pixels[SIZE / 2 - 40][SIZE / 2][0], bottom = pixels[SIZE / 2 + 40][SIZE / 2][0];
    assert_true(bottom > 40 && top > bottom + 15);
    r3d_mesh_destroy(mesh);
}

static void a_pick_finds_the_surface_between_the_points(void **state) {
    enum { POINTS = 1000 };
    r3d_mesh *mesh = load_sphere(POINTS, WITH_NORMALS, (r3d_load_options){0});
    const r3d_object object = {.mesh = mesh};
    const r3d_scene scene = scene_of(&object);
    for (int x = 30; x < SIZE - 30; x++) {
        r3d_hit hit;
        assert_int_equal(r3d_pick(&scene, SIZE, SIZE, x, 70, &hit, NULL), R3D_OK);
        assert_true(hit.found && hit.kind == R3D_POINTS && hit.position.z > 0.5);
        assert_near(hit.position.y, (2 * hit.triangle + 1.0) / POINTS - 1, 1e-5);
    }
    r3d_mesh_destroy(mesh);
}

static void the_mesh_does_not_depend_on_the_threads(void **state) {
    r3d_mesh *one = load_sphere(30000, STREWN, (r3d_load_options){.threads.count = 1});
    r3d_mesh *three = load_sphere(30000, STREWN, (r3d_load_options){.threads.count = 3});
    assert_true(mesh_hash(one) == mesh_hash(three));
    r3d_mesh_destroy(one);
    r3d_mesh_destroy(three);
}

static void a_cloud_in_pieces_is_compact_and_sized_as_one(void **state) {
    enum { POINTS = 4300000 };
    r3d_mesh *mesh = load_sphere(POINTS, WITH_COLORS | STREWN, (r3d_load_options){0});
    assert_int_equal(mesh->node_count, 2);
    assert_int_equal(mesh->info.point_count, POINTS);
    assert_in_range(mesh->info.bytes, 1, 26 * (size_t)POINTS);
    double mean = 0;
    for (uint32_t i = 0; i < mesh->meshlet_count; i++)
        mean += mesh->meshlets[i].point_size / (double)mesh->meshlet_count;
    assert_near(mean / sqrt(4 * R3D_PI / POINTS), 2.3, 0.3);
    r3d_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_close_up_into_a_surface_and_hardly_overlap_its_outline),
        cmocka_unit_test(sizes_follow_perspective_and_the_objects_scale),
        cmocka_unit_test(a_given_size_holds_for_every_point),
        cmocka_unit_test(far_more_points_than_pixels_are_thinned),
        cmocka_unit_test(a_cloud_is_lit_by_its_normals_or_by_estimated_ones),
        cmocka_unit_test(colours_with_no_normals_and_unlit_shading_show_as_they_are),
        cmocka_unit_test(the_environment_alone_lights_a_cloud),
        cmocka_unit_test(a_pick_finds_the_surface_between_the_points),
        cmocka_unit_test(the_mesh_does_not_depend_on_the_threads),
        cmocka_unit_test(a_cloud_in_pieces_is_compact_and_sized_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
