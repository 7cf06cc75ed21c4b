#include "props.h"

enum { WIDTH = 80, HEIGHT = 60 };

static r3d_hit pick(const r3d_scene *scene, double x, double y) {
    r3d_hit hit;
    assert_int_equal(r3d_pick(scene, WIDTH, HEIGHT, x, y, &hit, NULL), R3D_OK);
    return hit;
}

static uint32_t rgb_of(const r3d_scene *scene, r3d_hit hit) {
    if (!hit.found)
        return 0;
    const r3d_mesh_info *info = r3d_mesh_get_info(scene->objects[hit.object].mesh);
    const r3d_color c = info->materials[hit.material].diffuse;
    return (uint32_t)r3d_color_byte(c.r) << 16 | (uint32_t)r3d_color_byte(c.g) << 8 |
           r3d_color_byte(c.b);
}

/* Each material has a colour of its own, so an unlit picture says what each pixel should pick. A
 * few pixels lie so near an edge that snapping the vertices moves them across it. */
static void check_against_picture(r3d_scene scene, uint32_t most_wrong) {
    scene.shading = R3D_SHADING_UNLIT;
    const photo p = shoot(&scene, WIDTH, HEIGHT);
    uint32_t wrong = 0, found = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const uint32_t x = i % WIDTH, y = i / WIDTH;
        const r3d_hit hit = pick(&scene, x + 0.5, y + 0.5);
        found += hit.found;
        wrong += rgb_of(&scene, hit) != photo_rgb(&p, x, y);
    }
    assert_in_range(wrong, 0, most_wrong);
    assert_in_range(found, 100, WIDTH * HEIGHT);
    r3d_backend_destroy(p.backend);
}

static r3d_mesh *motley(const float *positions, uint32_t count, uint32_t corners) {
    r3d_material materials[100];
    r3d_mesh_section sections[100];
    for (uint32_t i = 0; i < count; i++) {
        materials[i] = painted(0x2080ff + (i << 17));
        sections[i] = (r3d_mesh_section){corners, corners, i, i % 3 ? "most" : "some"};
    }
    return must_create((r3d_mesh_desc){.vertex_count = count * corners,
                                       .positions = positions,
                                       .section_count = count,
                                       .sections = sections,
                                       .material_count = count,
                                       .materials = materials});
}

static void picks_agree_with_the_picture(void **state) {
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 16; i++) {
        float *positions = scatter(&seed, 40, 0.7);
        r3d_mesh *mesh = motley(positions, 40, 3);
        const bool hidden[] = {true, false};
        const r3d_object objects[] = {
            {mesh, .hidden_parts = hidden},
            {mesh, r3d_mat4_mul(r3d_mat4_rotation(random_vec3(&seed, 1), 1),
                                r3d_mat4_scaling((r3d_vec3){-1, 0.7, 1.2}))}};
        const double distance = i & 4 ? 0.6 : 4;
        const r3d_camera camera = {
            .eye = r3d_vec3_scale(r3d_vec3_normalize(random_vec3(&seed, 1)), distance),
            .projection = (r3d_projection)(i & 1),
            .height = 3,
            .near_plane = i & 8 ? 0.9 * distance : 0,
            .far_plane = i & 8 ? distance + 0.5 : 0};
        check_against_picture((r3d_scene){objects, 2, camera, .cull = i & 2 ? R3D_CULL_BACK : 0},
                              12);
        r3d_mesh_destroy(mesh);
        free(positions);
    }
}

static void lines_and_points_are_picked_at_their_width(void **state) {
    (void)state;
    uint64_t seed = 7;
    float *positions = scatter(&seed, 10, 1);
    for (uint32_t corners = 1; corners <= 2; corners++) {
        r3d_mesh *mesh = motley(positions, 8, corners);
        r3d_scene scene = {&(r3d_object){mesh}, 1, .line_width = 3, .point_size = 6};
        scene.camera = r3d_camera_fit(&scene, 1);
        check_against_picture(scene, 12);
        r3d_vec3 at;
        const r3d_vec3 first = {positions[0], positions[1], positions[2]};
        assert_true(r3d_world_to_screen(&scene.camera, WIDTH, HEIGHT, first, &at));
        assert_int_equal(pick(&scene, at.x, at.y).kind, corners);
        r3d_mesh_destroy(mesh);
    }
    free(positions);
}

static void a_hit_names_its_triangle_and_its_place_in_the_world(void **state) {
    (void)state;
    uint64_t seed = 8;
    float *positions = scatter(&seed, 3000, 0.1);
    r3d_mesh *mesh = mesh_of(positions, 9000, 3);
    const r3d_vec3 place = {5e5, 5e6, 100};
    r3d_scene scene = {&(r3d_object){mesh, r3d_mat4_translation(place)}, 1};
    scene.camera = r3d_camera_fit(&scene, 1);
    int found = 0;
    for (int i = 0; i < 300; i++) {
        const double x = random_in(&seed, 20, 60), y = random_in(&seed, 10, 50);
        const r3d_hit hit = pick(&scene, x, y);
        if (!hit.found)
            continue;
        found++;
        r3d_vec3 at, spokes[3];
        assert_true(r3d_world_to_screen(&scene.camera, WIDTH, HEIGHT, hit.position, &at));
        assert_near(hypot(at.x - x, at.y - y), 0, 1e-4);
        for (uint32_t k = 0; k < 3; k++) {
            const float *p = positions + 9 * hit.triangle + 3 * k;
            spokes[k] =
                r3d_vec3_sub(r3d_vec3_add(place, (r3d_vec3){p[0], p[1], p[2]}), hit.position);
        }
        /* Only a point within the triangle splits it into three whose areas add up. */
        const r3d_vec3 a = r3d_vec3_cross(spokes[0], spokes[1]);
        const r3d_vec3 b = r3d_vec3_cross(spokes[1], spokes[2]);
        const r3d_vec3 c = r3d_vec3_cross(spokes[2], spokes[0]);
        assert_near(r3d_vec3_length(a) + r3d_vec3_length(b) + r3d_vec3_length(c),
                    r3d_vec3_length(r3d_vec3_add(a, r3d_vec3_add(b, c))), 1e-6);
    }
    assert_in_range(found, 100, 300);
    r3d_mesh_destroy(mesh);
    free(positions);
}

static void a_hit_names_its_object_part_and_material(void **state) {
    (void)state;
    const float positions[] = {-1, -1, 0, 0, -1, 0, -1, 1, 0, 0, -1, 0, 1, -1, 0, 1, 1, 0};
    r3d_mesh *mesh = motley(positions, 2, 3);
    const r3d_object objects[] = {
        {mesh}, {mesh, r3d_mat4_translation((r3d_vec3){0, 0, 1})}, {mesh}};
    const r3d_hit hit = pick(&(r3d_scene){objects, 3, face_on}, 64, 45);
    assert_int_equal(hit.object, 1);
    assert_int_equal(hit.part, r3d_mesh_find_part(mesh, "most"));
    assert_int_equal(hit.material, 1);
    assert_int_equal(hit.triangle, 1);
    assert_vec3_near(hit.position, r3d_vec3_make(0.8, -0.5, 1), 1e-6);
    r3d_mesh_destroy(mesh);
}

static void no_ray_slips_between_two_triangles(void **state) {
    (void)state;
    r3d_mesh *mesh = square_of(NULL);
    const r3d_scene scene = {&(r3d_object){mesh}, 1, face_on};
    for (int i = 1; i < 600; i++) {
        assert_true(pick(&scene, 10 + i / 10.0, i / 10.0).found);
        assert_true(pick(&scene, 70 - i / 10.0, i / 10.0).found);
    }
    r3d_mesh_destroy(mesh);
}

static void of_coplanar_faces_the_one_that_shows_is_picked(void **state) {
    (void)state;
    const r3d_material red = painted(0xff0000), blue = painted(0x0000ff);
    r3d_mesh *under = square_of(&red), *over = square_of(&blue);
    const r3d_object objects[] = {{under}, {over, r3d_mat4_rotation((r3d_vec3){0, 0, 1}, 0.6)}};
    check_against_picture((r3d_scene){objects, 2, {.eye = {2, 1, 4}}}, 4);
    r3d_mesh_destroy(under);
    r3d_mesh_destroy(over);
}

static void picks_pass_through_holes_and_invisible_faces(void **state) {
    (void)state;
    uint8_t texels[16][16][4];
    memset(texels, 255, sizeof texels);
    for (int i = 0; i < 35; i++)
        texels[2 + i / 7][1 + i % 7][3] = 0;
    r3d_texture *leaf = r3d_texture_create(&(r3d_texture_desc){16, 16, texels}, NULL);
    r3d_material front = painted(0x00ff00), back = painted(0xff0000), ghost = painted(0xffffff);
    front.texture = leaf;
    front.uv_scale[0] = 2;
    front.uv_offset[1] = 0.3f;
    ghost.transparency = 1;
    for (int projected = 0; projected < 2; projected++) {
        front.tile_size = projected ? 1.3f : 0;
        r3d_mesh *meshes[] = {square_of(&front), square_of(&back), square_of(&ghost)};
        const r3d_object objects[] = {{meshes[0]},
                                      {meshes[1], r3d_mat4_translation((r3d_vec3){0, 0, -0.5})},
                                      {meshes[2], r3d_mat4_translation((r3d_vec3){0, 0, 0.5})}};
        r3d_scene scene = {objects, 3, {.eye = {1, 1, 4}}, .shading = R3D_SHADING_UNLIT};
        const photo p = shoot(&scene, WIDTH, HEIGHT);
        int wrong = 0, through = 0;
        for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
            const uint32_t x = i % WIDTH, y = i / WIDTH, rgb = photo_rgb(&p, x, y);
            const uint32_t object = pick(&scene, x + 0.5, y + 0.5).object;
            wrong += object != (rgb & 0xff00 ? 0 : rgb ? 1 : R3D_NONE);
            through += object == 1 && x > 25 && x < 55 && y > 15 && y < 45;
        }
        assert_in_range(wrong, 0, 8);
        assert_in_range(through, 50, 300);
        r3d_backend_destroy(p.backend);
        for (size_t i = 0; i < COUNT(objects); i++)
            r3d_mesh_destroy(meshes[i]);
    }
    r3d_texture_destroy(leaf);
}

static void a_miss_is_no_error_and_bad_input_is(void **state) {
    (void)state;
    r3d_mesh *mesh = square_of(NULL);
    r3d_scene scene = {&(r3d_object){mesh}, 1, face_on};
    assert_int_equal(pick(&scene, 2, 30).part, R3D_NONE);
    scene.camera.height = 1;
    assert_false(pick(&scene, -1, 30).found);
    assert_false(pick(&(r3d_scene){0}, 40, 30).found);

    r3d_hit hit;
    r3d_error error;
    assert_int_equal(r3d_pick(&scene, 0, 9, 1, 1, &hit, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "0 by 9");
    assert_int_equal(r3d_pick(&scene, 9, 9, NAN, 1, &hit, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "NaN");
    assert_int_equal(r3d_pick(&scene, 9, 9, 1, 1, NULL, &error), R3D_ERROR_ARGUMENT);
    assert_int_equal(r3d_pick(NULL, 9, 9, 1, 1, &hit, &error), R3D_ERROR_ARGUMENT);
    scene.camera.eye = scene.camera.target;
    assert_int_equal(r3d_pick(&scene, 9, 9, 1, 1, &hit, &error), R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "on its target");
    assert_false(hit.found);
    r3d_mesh_destroy(mesh);
}

static void of_faces_back_to_back_the_one_that_faces_the_eye_shows_and_is_picked(void **state) {
    (void)state;
    static const uint8_t leaf[] = {255, 255, 255, 255, 255, 255, 255, 255,
                                   255, 255, 255, 255, 0,   0,   0,   0};
    r3d_texture *texture =
        r3d_texture_create(&(r3d_texture_desc){.width = 4, .height = 1, .pixels = leaf}, NULL);
    const uint32_t colors[] = {0xff0000, 0x0000ff};
    uint64_t seed = 41;
    for (uint32_t kind = 0; kind < 3; kind++) {
        r3d_material materials[] = {painted(colors[0]), painted(colors[1])};
        for (uint32_t i = 0; i < 2; i++) {
            materials[i].texture = kind == 1 ? texture : NULL;
            materials[i].transparency = kind == 2 ? 0.001f : 0;
        }
        r3d_mesh *front = square_of(&materials[0]), *back = square_of(&materials[1]);
        const r3d_object objects[] = {
            {.mesh = front},
            {.mesh = back, .world = r3d_mat4_rotation((r3d_vec3){0, 1, 0}, R3D_PI)}};
        r3d_scene scene = {.objects = objects, .object_count = 2, .shading = R3D_SHADING_UNLIT};
        for (uint32_t view = 0; view < 20; view++) {
            scene.camera.eye = random_vec3(&seed, 3);
            scene.camera.eye.z = view % 2 ? -2 : 2;
            assert_int_equal(pick(&scene, WIDTH / 2.0 + 0.5, HEIGHT / 2.0 + 0.5).object, view % 2);
            assert_int_equal(rgb_at(&scene, 32, 32), colors[view % 2]);
        }
        r3d_mesh_destroy(front);
        r3d_mesh_destroy(back);
    }
    r3d_texture_destroy(texture);
}

static void a_line_is_picked_on_a_thin_wall_and_not_behind_it(void **state) {
    (void)state;
    const r3d_material red = painted(0xff0000);
    r3d_mesh *wall = square_of(&red), *line = mesh_of((float[]){0, -1, 0, 0, 1, 0}, 2, 2);
    for (uint32_t behind = 0; behind < 2; behind++) {
        const r3d_object objects[] = {
            {.mesh = line, .world = r3d_mat4_translation((r3d_vec3){0, 0, behind ? -0.01 : 0})},
            {.mesh = wall}};
        const r3d_scene scene = {
            .objects = objects, .object_count = 2, .camera.eye = {3, 0, 1.5}, .line_width = 4};
        for (int dx = -1; dx <= 1; dx++)
            assert_int_equal(pick(&scene, WIDTH / 2.0 + dx * 1.5, HEIGHT / 2.0).object, behind);
    }
    r3d_mesh_destroy(wall);
    r3d_mesh_destroy(line);
}

static void picks_pass_through_the_holes_of_a_mask(void **state) {
    (void)state;
    static const uint8_t texels[] = {255, 255, 255, 255, 0, 0, 0, 0};
    r3d_texture *solid =
        r3d_texture_create(&(r3d_texture_desc){.width = 1, .height = 1, .pixels = texels}, NULL);
    r3d_texture *half =
        r3d_texture_create(&(r3d_texture_desc){.width = 2, .height = 1, .pixels = texels}, NULL);
    r3d_material material = painted(0xff0000);
    material.texture = solid;
    material.mask_map.texture = half;
    r3d_mesh *mesh = square_of(&material);
    const r3d_scene scene = {
        .objects = &(r3d_object){.mesh = mesh}, .object_count = 1, .camera = face_on};
    assert_true(pick(&scene, WIDTH / 2.0 - 15, HEIGHT / 2.0).found);
    assert_false(pick(&scene, WIDTH / 2.0 + 15, HEIGHT / 2.0).found);
    r3d_mesh_destroy(mesh);
    r3d_texture_destroy(solid);
    r3d_texture_destroy(half);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_agree_with_the_picture),
        cmocka_unit_test(lines_and_points_are_picked_at_their_width),
        cmocka_unit_test(a_hit_names_its_triangle_and_its_place_in_the_world),
        cmocka_unit_test(a_hit_names_its_object_part_and_material),
        cmocka_unit_test(no_ray_slips_between_two_triangles),
        cmocka_unit_test(of_coplanar_faces_the_one_that_shows_is_picked),
        cmocka_unit_test(picks_pass_through_holes_and_invisible_faces),
        cmocka_unit_test(a_miss_is_no_error_and_bad_input_is),
        cmocka_unit_test(of_faces_back_to_back_the_one_that_faces_the_eye_shows_and_is_picked),
        cmocka_unit_test(a_line_is_picked_on_a_thin_wall_and_not_behind_it),
        cmocka_unit_test(picks_pass_through_the_holes_of_a_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
