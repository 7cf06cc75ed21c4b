/* Reading a mesh back, and giving it new vertices. */
#include "props.h"

enum {
    SIDE = 30,
    VERTICES = SIDE * SIDE,
    INDICES = 6 * (SIDE - 1) * (SIDE - 1),
    TRIANGLES = INDICES / 3
};

typedef struct cloth {
    float positions[VERTICES][3], normals[VERTICES][3], colors[VERTICES][3];
    uint32_t indices[INDICES];
} cloth;

static const cloth *cloth_at(float time) {
    static cloth c;
    for (uint32_t i = 0, *next = c.indices; i < VERTICES; i++) {
        const uint32_t column = i % SIDE, row = i / SIDE;
        const float x = (float)column / SIDE - 0.5f, y = (float)row / SIDE - 0.5f;
        memcpy(c.positions[i], (float[]){x * (1 + time), y + time / 4, time * sinf(4 * x + y) / 4},
               sizeof *c.positions);
        memcpy(c.normals[i], (float[]){time * x, y, 2}, sizeof *c.normals);
        memcpy(c.colors[i], (float[]){x + 0.5f, time, y + 0.5f}, sizeof *c.colors);
        if (column && row) {
            memcpy(next, (uint32_t[]){i, i - 1, i - SIDE - 1, i, i - SIDE - 1, i - SIDE},
                   6 * sizeof *next);
            next += 6;
        }
    }
    return &c;
}

static r3d_mesh_desc desc_of(const cloth *c, bool with_normals) {
    return (r3d_mesh_desc){.vertex_count = VERTICES,
                           .positions = *c->positions,
                           .normals = with_normals ? *c->normals : NULL,
                           .colors = *c->colors,
                           .index_count = INDICES,
                           .indices = c->indices};
}

static void assert_look_alike(const r3d_mesh *a, const r3d_mesh *b, r3d_mode mode) {
    photo photos[2];
    r3d_hit hits[2];
    for (uint32_t i = 0; i < 2; i++) {
        const r3d_scene scene = {
            &(r3d_object){i ? a : b}, 1, {.eye = {1, 0.5, 2}}, .mode = mode, .cull = R3D_CULL_BACK};
        photos[i] = shoot(&scene, 96, 96);
        assert_int_equal(r3d_pick(&scene, 96, 96, 70, 30, &hits[i], NULL), R3D_OK);
    }
    const block_difference difference =
        compare_blocks(photos[0].image.pixels, photos[1].image.pixels, 96, 96, 0);
    assert_true(difference.blocks > 500 && difference.mean < 0.2 && difference.far_off == 0);
    assert_int_equal(hits[0].triangle, hits[1].triangle);
    r3d_backend_destroy(photos[0].backend);
    r3d_backend_destroy(photos[1].backend);
}

static void an_updated_mesh_is_measured_drawn_and_picked_as_a_new_one(void **state) {
    for (uint32_t with_normals = 0; with_normals < 2; with_normals++) {
        r3d_mesh_desc desc = desc_of(cloth_at(0), with_normals);
        desc.updatable = true;
        r3d_mesh *mesh = must_create(desc);
        for (uint32_t step = 1; step <= 2; step++) {
            desc = desc_of(cloth_at((float)step / 2), with_normals);
            r3d_mesh *fresh = must_create(desc);
            assert_int_equal(
                r3d_mesh_update(mesh, &(r3d_mesh_changes){.colors = desc.colors}, NULL), R3D_OK);
            assert_int_equal(
                r3d_mesh_update(mesh, &(r3d_mesh_changes){desc.positions, desc.normals}, NULL),
                R3D_OK);
            assert_vec3_near(r3d_mesh_get_info(mesh)->bounds.low,
                             r3d_mesh_get_info(fresh)->bounds.low, 1e-6);
            assert_vec3_near(r3d_mesh_get_info(mesh)->bounds.high,
                             r3d_mesh_get_info(fresh)->bounds.high, 1e-6);
            assert_near(r3d_mesh_get_info(mesh)->area, r3d_mesh_get_info(fresh)->area, 1e-4);
            assert_look_alike(mesh, fresh, R3D_MODE_SOLID);
            assert_look_alike(mesh, fresh, R3D_MODE_SOLID_EDGES);
            r3d_mesh_destroy(fresh);
        }
        r3d_mesh_destroy(mesh);
    }
}

static void an_update_allocates_nothing_and_a_bad_one_changes_nothing(void **state) {
    allocation_counter counter = {0};
    cloth *c = memcpy(must_allocate(1, sizeof *c), cloth_at(1), sizeof *c);
    r3d_mesh_desc desc = desc_of(c, false);
    r3d_mesh *fixed = must_create(desc);
    desc.updatable = true;
    desc.allocator = counting_allocator(&counter);
    r3d_mesh *mesh = must_create(desc);
    const size_t allocations = counter.allocations;
    const r3d_mesh_changes changes = {.positions = *c->positions, .colors = *c->colors};
    assert_int_equal(r3d_mesh_update(mesh, &changes, NULL), R3D_OK);
    assert_int_equal(counter.allocations, allocations);

    r3d_error error;
    assert_int_equal(r3d_mesh_update(fixed, &changes, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "updatable");
    assert_int_equal(r3d_mesh_update(mesh, &(r3d_mesh_changes){.normals = *c->normals}, &error),
                     R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "without `normals`");
    *c = *cloth_at(0);
    c->positions[VERTICES - 1][2] = NAN;
    assert_int_equal(r3d_mesh_update(mesh, &changes, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "vertex 899");
    assert_look_alike(mesh, fixed, R3D_MODE_SOLID);
    r3d_mesh_destroy(mesh);
    r3d_mesh_destroy(fixed);
    free(c);
}

static void making_an_updatable_mesh_survives_each_failed_allocation(void **state) {
    r3d_mesh *mesh = NULL;
    for (size_t turn = 1; !mesh; turn++) {
        allocation_counter counter = {.fail_at = turn};
        r3d_mesh_desc desc = desc_of(cloth_at(1), false);
        desc.updatable = true;
        desc.allocator = counting_allocator(&counter);
        r3d_error error;
        mesh = r3d_mesh_create(&desc, &error);
        assert_true(mesh ? !r3d_mesh_update(mesh, &(r3d_mesh_changes){desc.positions}, NULL)
                         : error.code == R3D_ERROR_MEMORY);
        r3d_mesh_destroy(mesh);
        assert_int_equal(counter.bytes, 0);
    }
}

static void each_triangle_is_read_back_once_as_it_was_given(void **state) {
    const cloth *c = cloth_at(1);
    r3d_mesh_desc desc = desc_of(c, true);
    desc.sections = (r3d_mesh_section[]){{.index_count = 300, .part = "hem"},
                                         {.index_count = INDICES - 300, .part = "rest"}};
    desc.section_count = 2;
    r3d_mesh *mesh = must_create(desc);
    static r3d_mesh_triangle triangles[TRIANGLES];
    assert_int_equal(r3d_mesh_read_triangles(mesh, 0, NULL, 0), 100);
    assert_int_equal(r3d_mesh_read_triangles(mesh, R3D_NONE, NULL, 0), 0);
    triangles[5].index = R3D_NONE;
    assert_int_equal(r3d_mesh_read_triangles(mesh, 1, triangles, 5), TRIANGLES - 100);
    assert_int_equal(triangles[5].index, R3D_NONE);
    assert_int_equal(r3d_mesh_read_triangles(mesh, R3D_ANY, triangles, TRIANGLES), TRIANGLES);
    bool seen[TRIANGLES] = {false};
    for (const r3d_mesh_triangle *t = triangles; t < triangles + TRIANGLES; t++) {
        assert_false(seen[t->index]);
        seen[t->index] = true;
        assert_int_equal(t->part, t->index >= 100);
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t v = c->indices[3 * t->index + k];
            const float *p = c->positions[v], *n = c->normals[v];
            assert_vec3_near(t->corners[k], ((r3d_vec3){p[0], p[1], p[2]}), 1e-6);
            assert_vec3_near(t->normals[k], r3d_vec3_normalize((r3d_vec3){n[0], n[1], n[2]}), 1e-3);
        }
    }
    r3d_mesh_destroy(mesh);
}

static void a_mirrored_node_is_read_back_in_place_with_its_front_in_front(void **state) {
    const r3d_mesh_node nodes[] = {
        {.part = "right", .matrix = r3d_mat4_translation((r3d_vec3){5, 0, 0})},
        {.part = "left", .matrix = r3d_mat4_scaling((r3d_vec3){-2, 1, 1})}};
    r3d_mesh *mesh = must_create((r3d_mesh_desc){.vertex_count = 3,
                                                 .positions = (float[]){1, 0, 0, 2, 0, 0, 1, 3, 0},
                                                 .node_count = 2,
                                                 .nodes = nodes});
    r3d_box bounds[3];
    r3d_mesh_read_bounds(mesh, bounds);
    const uint32_t left = r3d_mesh_find_part(mesh, "left"),
                   right = r3d_mesh_find_part(mesh, "right");
    assert_vec3_near(bounds[left].low, ((r3d_vec3){-4, 0, 0}), 1e-6);
    assert_vec3_near(bounds[left].high, ((r3d_vec3){-2, 3, 0}), 1e-6);
    assert_vec3_near(bounds[right].high, ((r3d_vec3){7, 3, 0}), 1e-6);
    r3d_mesh_triangle t;
    assert_int_equal(r3d_mesh_read_triangles(mesh, left, &t, 1), 1);
    assert_near(r3d_vec3_cross(r3d_vec3_sub(t.corners[1], t.corners[0]),
                               r3d_vec3_sub(t.corners[2], t.corners[0]))
                    .z,
                6, 1e-6);
    assert_near(t.normals[0].z, 1, 1e-6);
    r3d_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_updated_mesh_is_measured_drawn_and_picked_as_a_new_one),
        cmocka_unit_test(an_update_allocates_nothing_and_a_bad_one_changes_nothing),
        cmocka_unit_test(making_an_updatable_mesh_survives_each_failed_allocation),
        cmocka_unit_test(each_triangle_is_read_back_once_as_it_was_given),
        cmocka_unit_test(a_mirrored_node_is_read_back_in_place_with_its_front_in_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
