/* A mesh with nodes, against the same geometry with the matrices applied beforehand. */
#include "props.h"

/* The vertices of a tetrahedron, a point that no one uses, and a floor. */
static const float POSITIONS[] = {0, 0,  0,  1, 0, 0,  0, 1.5f, 0,  0,  0,  0.75f, 9, 9,
                                  9, -4, -2, 4, 4, -2, 4, 4,    -2, -4, -4, -2,    -4};
static const uint32_t INDICES[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3, 5, 6, 7, 8};
/* The solid has two materials. No node draws the floor. */
static const r3d_mesh_section SECTIONS[] = {{6, 3, 0}, {6, 3, 1, "lid"}, {4, 4, 0, "floor"}};

enum { SOLIDS = 6, SIZE = 96 };

typedef struct twins {
    r3d_material materials[2];
    r3d_mesh_node nodes[SOLIDS];
    r3d_mesh_desc desc;
    r3d_mesh *instanced, *baked;
} twins;

static r3d_mat4 moved(double x, double y, double z, r3d_mat4 matrix) {
    return r3d_mat4_mul(r3d_mat4_translation((r3d_vec3){x, y, z}), matrix);
}

static bool mirrors(r3d_mat4 m) {
    const r3d_vec3 x = r3d_mat4_direction(m, (r3d_vec3){.x = 1}),
                   y = r3d_mat4_direction(m, (r3d_vec3){.y = 1}),
                   z = r3d_mat4_direction(m, (r3d_vec3){.z = 1});
    return r3d_vec3_dot(x, r3d_vec3_cross(y, z)) < 0;
}

static r3d_mesh *bake(const twins *t) {
    float positions[4 + 12 * SOLIDS][3];
    r3d_mesh_section sections[1 + 2 * SOLIDS] = {SECTIONS[2]};
    memcpy(positions, POSITIONS + 15, sizeof positions[0] * 4);
    for (size_t n = 0; n < SOLIDS; n++) {
        const r3d_mesh_node *node = &t->nodes[n];
        for (size_t i = 0; i < 12; i++) {
            const float *p =
                &POSITIONS[3 * (size_t)INDICES[mirrors(node->matrix) ? i + 2 - i % 3 * 2 : i]];
            const r3d_vec3 at = r3d_mat4_point(node->matrix, (r3d_vec3){p[0], p[1], p[2]});
            memcpy(positions[4 + 12 * n + i], (float[]){(float)at.x, (float)at.y, (float)at.z}, 12);
        }
        for (size_t k = 0; k < 2; k++) {
            sections[1 + 2 * n + k] = SECTIONS[k];
            sections[1 + 2 * n + k].part = node->part ? node->part : SECTIONS[k].part;
        }
    }
    return must_create((r3d_mesh_desc){.vertex_count = COUNT(positions),
                                       .positions = positions[0],
                                       .section_count = COUNT(sections),
                                       .sections = sections,
                                       .material_count = 2,
                                       .materials = t->materials});
}

static int make_twins(void **state) {
    twins *t = *state = must_allocate(1, sizeof *t);
    const r3d_mat4 turn = r3d_mat4_rotation((r3d_vec3){1, 2, 3}, 0.9);
    const r3d_mat4 matrices[SOLIDS] = {
        {{0}},
        moved(-2, 0.5, 1, r3d_mat4_scaling((r3d_vec3){-1, 1, 1})),
        moved(2, 3, -1, r3d_mat4_mul(turn, r3d_mat4_scaling((r3d_vec3){2, 2, 2}))),
        moved(-4.5, 2, -2, r3d_mat4_mul(turn, r3d_mat4_scaling((r3d_vec3){1, -0.5, 3}))),
        moved(1, -1, 2, r3d_mat4_scaling((r3d_vec3){2, 0.5, 1})),
        moved(1, 1, -5, turn)};
    static const char *const names[SOLIDS] = {NULL, "mirror", "large", "skewed", "flat", "large"};
    for (size_t i = 0; i < SOLIDS; i++)
        t->nodes[i] = (r3d_mesh_node){0, 2, names[i], matrices[i]};
    t->materials[0] = painted(0xE04020);
    t->materials[1] = painted(0x20A0E0);
    t->desc = (r3d_mesh_desc){.vertex_count = COUNT(POSITIONS) / 3,
                              .positions = POSITIONS,
                              .index_count = COUNT(INDICES),
                              .indices = INDICES,
                              .section_count = COUNT(SECTIONS),
                              .sections = SECTIONS,
                              .material_count = 2,
                              .materials = t->materials,
                              .node_count = SOLIDS,
                              .nodes = t->nodes};
    t->instanced = must_create(t->desc);
    t->baked = bake(t);
    return 0;
}

static int destroy_twins(void **state) {
    twins *t = *state;
    r3d_mesh_destroy(t->instanced);
    r3d_mesh_destroy(t->baked);
    free(t);
    return 0;
}

static void counts_area_and_bounds_are_as_drawn(void **state) {
    const twins *t = *state;
    const r3d_mesh_info *info = r3d_mesh_get_info(t->instanced);
    const r3d_mesh_info *baked = r3d_mesh_get_info(t->baked);
    assert_int_equal(info->triangle_count, 2 + 4 * SOLIDS);
    assert_int_equal(info->part_count, baked->part_count);
    assert_near(info->area, baked->area, 1e-5);
    assert_vec3_near(info->bounds.low, baked->bounds.low, 1e-6);
    assert_vec3_near(info->bounds.high, baked->bounds.high, 1e-6);
}

/* One view of a mesh, in which the part "large" may be hidden. */
typedef struct view {
    bool hidden[16];
    r3d_object object;
    r3d_scene scene;
} view;

static void look(view *v, const r3d_mesh *mesh, uint32_t variant) {
    *v = (view){.object = {.mesh = mesh, .hidden_parts = v->hidden},
                .scene = {.objects = &v->object, .object_count = 1}};
    v->hidden[r3d_mesh_find_part(mesh, "large")] = variant & 1;
    v->object.world = variant & 2 ? r3d_mat4_scaling((r3d_vec3){1, 1, -1.25}) : (r3d_mat4){{0}};
    v->scene.cull = variant & 4 ? R3D_CULL_BACK : R3D_CULL_AUTO;
    v->scene.camera.projection = variant & 8 ? R3D_ORTHOGRAPHIC : R3D_PERSPECTIVE;
    v->scene.camera = r3d_camera_fit(&v->scene, 1);
}

static void nodes_fit_as_baked_geometry_does(void **state) {
    const twins *t = *state;
    for (uint32_t variant = 0; variant < 16; variant++) {
        view a, b;
        r3d_box box_a, box_b;
        look(&a, t->instanced, variant);
        look(&b, t->baked, variant);
        assert_vec3_near(a.scene.camera.eye, b.scene.camera.eye, 1e-4);
        assert_vec3_near(a.scene.camera.target, b.scene.camera.target, 1e-4);
        assert_true(r3d_scene_bounds(&a.scene, &box_a) && r3d_scene_bounds(&b.scene, &box_b));
        assert_vec3_near(box_a.low, box_b.low, 1e-5);
        assert_vec3_near(box_a.high, box_b.high, 1e-5);
    }
}

static void nodes_draw_as_baked_geometry_does(void **state) {
    const twins *t = *state;
    for (uint32_t variant = 0; variant < 16; variant++) {
        view a, b;
        look(&a, t->instanced, variant);
        look(&b, t->baked, variant);
        const photo instanced = shoot(&a.scene, SIZE, SIZE), baked = shoot(&b.scene, SIZE, SIZE);
        uint32_t blue = 0, different = 0;
        for (uint32_t i = 0; i < SIZE * SIZE; i++) {
            const uint32_t p = photo_rgb(&instanced, i % SIZE, i / SIZE);
            const uint32_t q = photo_rgb(&baked, i % SIZE, i / SIZE);
            bool differs = false;
            for (uint32_t shift = 0; shift < 24; shift += 8)
                differs |= abs((int)(p >> shift & 255) - (int)(q >> shift & 255)) > 1;
            different += differs;
            blue += (q & 255) > q >> 16;
        }
        assert_true(blue > 50);
        assert_in_range(different, 0, 1); /* a corner may snap the other way */
        r3d_backend_destroy(instanced.backend);
        r3d_backend_destroy(baked.backend);
    }
}

static void nodes_pick_as_baked_geometry_does(void **state) {
    const twins *t = *state;
    uint32_t parts_hit = 0;
    for (uint32_t variant = 0; variant < 16; variant++) {
        view a, b;
        look(&a, t->instanced, variant);
        look(&b, t->baked, variant);
        b.scene.camera = a.scene.camera;
        for (uint32_t i = 0; i < 30 * 30; i++) {
            const uint32_t x = i % 30, y = i / 30;
            r3d_hit hit, expected;
            assert_int_equal(r3d_pick(&a.scene, 30, 30, x + 0.5, y + 0.5, &hit, NULL), R3D_OK);
            assert_int_equal(r3d_pick(&b.scene, 30, 30, x + 0.5, y + 0.5, &expected, NULL), R3D_OK);
            assert_int_equal(hit.found, expected.found);
            if (!hit.found)
                continue;
            assert_string_equal(r3d_mesh_get_info(t->instanced)->parts[hit.part],
                                r3d_mesh_get_info(t->baked)->parts[expected.part]);
            assert_int_equal(hit.material, expected.material);
            assert_vec3_near(hit.position, expected.position, 1e-3);
            /* The floor's two triangles are first when baked, and last in the caller's arrays. */
            assert_int_equal(hit.triangle, expected.triangle < 2 ? 4 + expected.triangle
                                                                 : (expected.triangle - 2) % 4);
            parts_hit |= 1u << hit.part;
        }
    }
    assert_int_equal(parts_hit, (1u << r3d_mesh_get_info(t->instanced)->part_count) - 1);
}

static void a_far_small_node_is_a_speck_that_the_camera_ignores(void **state) {
    const twins *t = *state;
    r3d_mesh_node nodes[SOLIDS + 1];
    memcpy(nodes, t->nodes, sizeof t->nodes);
    nodes[SOLIDS] = (r3d_mesh_node){
        0, 2, .matrix = moved(5000, 0, 0, r3d_mat4_scaling((r3d_vec3){0.01, 0.01, 0.01}))};
    r3d_mesh_desc desc = t->desc;
    desc.nodes = nodes;
    desc.node_count++;
    r3d_mesh *mesh = must_create(desc);
    view a, b;
    look(&a, mesh, 0);
    look(&b, t->baked, 0);
    assert_vec3_near(a.scene.camera.eye, b.scene.camera.eye, 1e-4);
    assert_near(r3d_mesh_get_info(mesh)->bounds.high.x, 5000.01, 1e-9);
    r3d_mesh_destroy(mesh);
}

static void a_node_keeps_its_precision_in_map_coordinates(void **state) {
    const twins *t = *state;
    r3d_mesh_desc desc = t->desc;
    const r3d_mesh_node node = {0, 3,
                                .matrix = r3d_mat4_translation((r3d_vec3){4e7 + 0.001, 0, 0})};
    desc.nodes = &node;
    desc.node_count = 1;
    const r3d_object object = {.mesh = must_create(desc)};
    r3d_box box;
    assert_true(r3d_scene_bounds(&(r3d_scene){.objects = &object, .object_count = 1}, &box));
    assert_near(box.high.x, 4e7 + 4.001, 1e-7);
    assert_near(r3d_mesh_get_info(object.mesh)->bounds.low.x, 4e7 - 3.999, 1e-7);
    r3d_mesh_destroy((r3d_mesh *)object.mesh);
}

/* `count` nodes that each draw the same 10,000 triangles. */
static r3d_mesh *crowd(uint32_t count, r3d_error *error) {
    uint64_t seed = 1;
    float *positions = scatter(&seed, 10000, 0.05);
    r3d_mesh_node *nodes = must_allocate(count, sizeof *nodes);
    r3d_mesh *mesh = r3d_mesh_create(
        &(r3d_mesh_desc){30000, positions, .node_count = count, .nodes = nodes}, error);
    free(nodes);
    free(positions);
    return mesh;
}

static void geometry_is_stored_once(void **state) {
    (void)state;
    r3d_mesh *one = crowd(1, NULL), *many = crowd(1001, NULL);
    assert_int_equal(r3d_mesh_get_info(many)->triangle_count, 10010000);
    assert_in_range(r3d_mesh_get_info(many)->bytes - r3d_mesh_get_info(one)->bytes, 1, 1000 * 256);
    r3d_mesh_destroy(one);
    r3d_mesh_destroy(many);
}

static void instancing_past_the_limit_is_refused(void **state) {
    (void)state;
    r3d_error error;
    assert_null(crowd(100001, &error));
    assert_int_equal(error.code, R3D_ERROR_LIMIT);
    assert_contains(error.message, "more triangles than the limit of 1000000000");
}

static void bad_nodes_are_refused_by_name(void **state) {
    const twins *t = *state;
    const struct {
        r3d_mesh_node nodes[2];
        const char *message;
    } cases[] = {{{{0}, {3}}, "node 1 draws section 3, but there are only 3"},
                 {{{2, UINT32_MAX}}, "node 0 draws section 4294967296"},
                 {{{0, 2}, {0, 1}}, "share section 0"},
                 {{{1, 2}, {0, 2}}, "share section 1"},
                 {{{0}, {.matrix.m[5] = NAN}}, "matrix of node 1 holds a NaN"},
                 {{{.matrix.m = {[3] = 1, [15] = 1}}}, "matrix of node 0 is not affine"},
                 {{{.matrix.m = {1e300, [15] = 1}}}, "beyond 1e37"}};
    r3d_mesh_desc desc = t->desc;
    r3d_error error;
    desc.node_count = 2;
    for (size_t i = 0; i < COUNT(cases); i++) {
        desc.nodes = cases[i].nodes;
        assert_null(r3d_mesh_create(&desc, &error));
        assert_contains(error.message, cases[i].message);
    }
    desc.nodes = NULL;
    assert_null(r3d_mesh_create(&desc, &error));
    assert_contains(error.message, "`nodes` is NULL");
}

static void every_failed_allocation_is_an_error_with_no_leak(void **state) {
    const twins *t = *state;
    const float values[4 * COUNT(POSITIONS) / 3] = {1, 0.5f};
    r3d_mesh_desc desc = t->desc;
    desc.colors = desc.opacities = desc.uvs = desc.uvs2 = desc.tangents = values;
    desc.threads.count = 1;
    for (size_t at = 1;; at++) {
        allocation_counter counter = {.fail_at = at};
        r3d_error error = {0};
        desc.allocator = counting_allocator(&counter);
        r3d_mesh *mesh = r3d_mesh_create(&desc, &error);
        assert_int_equal(error.code, counter.allocations < at ? R3D_OK : R3D_ERROR_MEMORY);
        r3d_mesh_destroy(mesh);
        assert_int_equal(counter.bytes, 0);
        if (!error.code)
            break;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_area_and_bounds_are_as_drawn),
        cmocka_unit_test(nodes_fit_as_baked_geometry_does),
        cmocka_unit_test(nodes_draw_as_baked_geometry_does),
        cmocka_unit_test(nodes_pick_as_baked_geometry_does),
        cmocka_unit_test(a_far_small_node_is_a_speck_that_the_camera_ignores),
        cmocka_unit_test(a_node_keeps_its_precision_in_map_coordinates),
        cmocka_unit_test(geometry_is_stored_once),
        cmocka_unit_test(instancing_past_the_limit_is_refused),
        cmocka_unit_test(bad_nodes_are_refused_by_name),
        cmocka_unit_test(every_failed_allocation_is_an_error_with_no_leak),
    };
    return cmocka_run_group_tests(tests, make_twins, destroy_twins);
}
