/* Many parts, overrides and objects, which take other ways through the library than a few do. */
#include "props.h"

enum { SIDE = 16, CELLS = SIDE * SIDE, MATERIALS = 7 };

/* A square for each pixel of a SIDE by SIDE picture, each a part. Material i is named "m" and i /
 * 2, and has the colour i. */
static r3d_mesh *make_cells(void) {
    static float positions[CELLS][4][3];
    static char names[CELLS][8], material_names[MATERIALS][8];
    r3d_mesh_section sections[CELLS];
    r3d_material materials[MATERIALS];
    for (uint32_t i = 0; i < CELLS; i++) {
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t x = i % SIDE + (k == 1 || k == 2), y = i / SIDE + (k < 2);
            positions[i][k][0] = (float)x * 2 / SIDE - 1;
            positions[i][k][1] = 1 - (float)y * 2 / SIDE;
        }
        (void)snprintf(names[i], sizeof *names, "p%u", i);
        sections[i] = (r3d_mesh_section){4, 4, i % MATERIALS, names[i]};
    }
    for (uint32_t i = 0; i < MATERIALS; i++) {
        (void)snprintf(material_names[i], sizeof *material_names, "m%u", i / 2);
        materials[i] = painted(i);
        materials[i].name = material_names[i];
    }
    return must_create((r3d_mesh_desc){.vertex_count = 4 * CELLS,
                                       .positions = positions[0][0],
                                       .section_count = CELLS,
                                       .sections = sections,
                                       .material_count = MATERIALS,
                                       .materials = materials});
}

static void a_name_finds_the_first_part_or_material_that_has_it(void **state) {
    r3d_mesh *cells = make_cells();
    for (uint32_t i = 0; i <= CELLS; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "p%u", i);
        assert_int_equal(r3d_mesh_find_part(cells, name), i < CELLS ? i : R3D_NONE);
        name[0] = 'm';
        assert_int_equal(r3d_mesh_find_material(cells, name), 2 * i < MATERIALS ? 2 * i : R3D_NONE);
    }
    r3d_mesh_destroy(cells);
}

static void of_many_overrides_the_last_that_matches_wins(void **state) {
    r3d_mesh *cells = make_cells();
    static r3d_override changes[2][300];
    uint64_t seed = 1;
    for (uint32_t count = 5; count < COUNT(*changes); count += 29) {
        for (uint32_t i = 0; i < 2 * count; i++) {
            const double kind = random_in(&seed, 0, count);
            changes[i % 2][i / 2] = (r3d_override){
                kind < 3 ? R3D_ANY : (uint32_t)random_in(&seed, 0, CELLS),
                kind < 0.5 || kind > count / 2.0 ? R3D_ANY
                                                 : (uint32_t)random_in(&seed, 0, MATERIALS),
                painted(0x100 + i / 2)};
        }
        /* The first has another list of the same length, and is behind the second. */
        const r3d_object objects[] = {
            {cells, r3d_mat4_translation((r3d_vec3){0, 0, -0.1}), changes[1], count},
            {cells, .overrides = changes[0], .override_count = count}};
        const r3d_scene scene = {objects, 2, face_on, .shading = R3D_SHADING_UNLIT};
        const photo shot = shoot(&scene, SIDE, SIDE);
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            uint32_t expected = cell % MATERIALS;
            for (uint32_t i = 0; i < count; i++)
                if ((changes[0][i].part == R3D_ANY || changes[0][i].part == cell) &&
                    (changes[0][i].replaces == R3D_ANY ||
                     changes[0][i].replaces == cell % MATERIALS))
                    expected = 0x100 + i;
            assert_int_equal(photo_rgb(&shot, cell % SIDE, cell / SIDE), expected);
        }
        r3d_backend_destroy(shot.backend);
    }
    r3d_mesh_destroy(cells);
}

static void shared_overrides_are_checked_against_each_mesh(void **state) {
    const r3d_material red = painted(0xff0000);
    r3d_mesh *cells = make_cells(), *square = square_of(&red);
    const r3d_override change = {5, R3D_ANY, red};
    const r3d_object objects[] = {{cells, .overrides = &change, .override_count = 1},
                                  {square, .overrides = &change, .override_count = 1}};
    r3d_hit hit;
    r3d_error error;
    assert_int_equal(r3d_pick(&(r3d_scene){objects, 2, face_on}, 8, 8, 4, 4, &hit, &error),
                     R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "object 1");
    r3d_mesh_destroy(cells);
    r3d_mesh_destroy(square);
}

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    *target = (r3d_target){.width = 64, .height = 64, .can = R3D_CAN_DEPTH};
    return R3D_OK;
}

static r3d_status count_paints(void *count, const r3d_draw_list *list, r3d_error *error) {
    for (uint32_t i = 0; i < list->batch_count; i++) {
        uint32_t first = 0;
        while (list->batches[first].paint != list->batches[i].paint)
            first++;
        *(uint32_t *)count += first == i;
    }
    return R3D_OK;
}

static r3d_status end(void *user, bool complete, r3d_error *error) { return R3D_OK; }

static void objects_that_share_a_material_share_a_paint(void **state) {
    enum { COLORS = 200 };
    static r3d_override changes[COLORS];
    static r3d_object objects[3 * COLORS];
    const r3d_material red = painted(0xff0000);
    r3d_mesh *square = square_of(&red);
    for (uint32_t i = 0; i < COUNT(objects); i++) {
        changes[i % COLORS] = (r3d_override){R3D_ANY, R3D_ANY, painted(i % COLORS)};
        objects[i] = (r3d_object){square, .overrides = &changes[i % COLORS], .override_count = 1};
    }
    const r3d_scene scene = {objects, COUNT(objects), face_on, .shading = R3D_SHADING_UNLIT};
    uint32_t paints = 0;
    r3d_backend spy = {begin, count_paints, end, NULL, &paints};
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    assert_int_equal(r3d_render(renderer, &scene, &spy, NULL), R3D_OK);
    assert_int_equal(paints, COLORS);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(square);
}

static void the_bounds_of_many_objects_touch_their_farthest_corners(void **state) {
    static r3d_object objects[500];
    const r3d_material red = painted(0xff0000);
    r3d_mesh *square = square_of(&red);
    r3d_box expected = {{0, 0, 0}, {0, 0, 0}}, found;
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT(objects); i++) {
        const r3d_mat4 shift = r3d_mat4_translation(random_vec3(&seed, 9));
        objects[i] =
            (r3d_object){square, r3d_mat4_mul(shift, r3d_mat4_rotation(random_vec3(&seed, 1), 2))};
        for (int k = 0; k < 4; k++) {
            const r3d_vec3 p =
                r3d_mat4_point(objects[i].world, (r3d_vec3){k & 1 ? 1 : -1, k & 2 ? 1 : -1, 0});
            const r3d_vec3 low = expected.low, high = expected.high;
            expected = (r3d_box){{fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)},
                                 {fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)}};
        }
    }
    assert_true(r3d_scene_bounds(&(r3d_scene){objects, COUNT(objects)}, &found));
    assert_vec3_near(found.low, expected.low, 1e-9);
    assert_vec3_near(found.high, expected.high, 1e-9);
    r3d_mesh_destroy(square);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_finds_the_first_part_or_material_that_has_it),
        cmocka_unit_test(of_many_overrides_the_last_that_matches_wins),
        cmocka_unit_test(shared_overrides_are_checked_against_each_mesh),
        cmocka_unit_test(objects_that_share_a_material_share_a_paint),
        cmocka_unit_test(the_bounds_of_many_objects_touch_their_farthest_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
