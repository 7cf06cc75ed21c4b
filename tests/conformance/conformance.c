#include "conformance/trial.h"

static void assert_all_of(conformance_test *f, r3d_scene scene, uint32_t rgb, int levels) {
    const picture image = draw_subject(f, scene);
    const uint32_t count = picture_count(image, 0, 0, f->width, f->height, rgb, levels);
    free(image.pixels);
    assert_int_equal(count, f->width * f->height);
}

/* One unit is one pixel, with the origin in the middle. */
static r3d_scene pixel_scene(conformance_test *f) {
    r3d_scene scene = sketch_scene(f->model, (r3d_vec3){0, 0, 500});
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.height = HEIGHT;
    return scene;
}

/* Uneven triangles, many with corners on pixel centres, that more than fill the picture. */
static void sketch_grid(sketch *model, uint32_t material) {
    enum { CELLS = 14, CELL = 22 };
    r3d_vec3 at[CELLS + 1][CELLS + 1];
    uint64_t seed = 5;
    for (int y = 0; y <= CELLS; y++) {
        for (int x = 0; x <= CELLS; x++) {
            const r3d_vec3 off = random_vec3(&seed, 5);
            at[y][x] =
                (r3d_vec3){(x - CELLS / 2.0) * CELL + (x % 2 ? off.x : floor(off.x) + 0.5),
                           (y - CELLS / 2.0) * CELL + (x % 2 ? off.y : floor(off.y) + 0.5), 0};
        }
    }
    for (int y = 0; y < CELLS; y++) {
        for (int x = 0; x < CELLS; x++) {
            SKETCH(model, material, at[y][x], at[y][x + 1], at[y + 1][x + 1]);
            SKETCH(model, material, at[y][x], at[y + 1][x + 1], at[y + 1][x]);
        }
    }
}

static void sketch_floor(sketch *model, uint32_t material, double half) {
    SKETCH(model, material, {-half, -0.5, half}, {half, -0.5, half}, {half, -0.5, -half},
           {-half, -0.5, -half});
}

static void an_empty_scene_is_all_background(void **state) {
    const r3d_scene scene = {.camera.eye = ahead, .background = r3d_color_hex(0x3060c0)};
    assert_all_of(*state, scene, 0x3060c0, 0);
}

static void a_frame_leaves_nothing_to_the_next(void **state) {
    conformance_test *f = *state;
    sketch_crossing(f->model);
    r3d_scene scene = sketch_scene(f->model, ahead);
    compare(f, scene, PLAIN, "first-frame");
    scene.object_count = 0;
    assert_all_of(f, scene, 0x101010, 0);
}

static void edges_through_pixel_centres_follow_the_fill_rule(void **state) {
    conformance_test *f = *state;
    /* With four samples, they pass through the first of them. */
    const double dx = f->subject->samples > 1 ? 0.125 : 0, dy = f->subject->samples > 1 ? 0.375 : 0;
    for (uint32_t i = 0; i < 6; i++)
        sketch_square(f->model, i, (r3d_vec3){i % 3 * 41.0 - 41 - dx, (i < 3 ? -20 : 21) + dy, 0},
                      20.5);
    /* Snapping moves none of these corners, so there is only one right picture. */
    tolerance strict = f->subject->plain;
    strict.levels += f->subject->samples > 1; /* a mean may fall on a half */
    strict.share = strict.reach ? strict.share : 0;
    const r3d_scene scene = pixel_scene(f);
    assert_pictures_match(draw_subject(f, scene), reference_picture(f, scene, "fill-rule"), strict,
                          "fill-rule");
}

static void no_background_shows_between_triangles(void **state) {
    conformance_test *f = *state;
    sketch_grid(f->model, WHITE);
    assert_all_of(f, pixel_scene(f), 0xffffff, f->subject->plain.levels / 4);
}

static void translucent_neighbours_blend_each_pixel_once(void **state) {
    conformance_test *f = *state;
    f->model->materials[WHITE].transparency = 0.5f;
    sketch_grid(f->model, WHITE);
    assert_all_of(f, pixel_scene(f), 0x888888, 2);
}

static void faces_are_clipped_to_the_picture_and_the_eye(void **state) {
    conformance_test *f = *state;
    sketch_floor(f->model, GREEN, 1e4);
    SKETCH(f->model, RED, {-0.4, 0.1, 9}, {-9, 1, -3}, {0.1, 1.5, -2});
    SKETCH(f->model, BLUE, {0.4, 0, 0}, {1e3, -0.4, 0}, {1e3, 300, -1});
    compare(f, sketch_scene(f->model, ahead), PLAIN, "clipping");
}

static void the_near_and_far_planes_cut_faces_lines_and_points(void **state) {
    conformance_test *f = *state;
    sketch_floor(f->model, GREEN, 9);
    sketch_crossing(f->model);
    for (uint32_t i = 0; i < 5; i++) {
        SKETCH(f->model, YELLOW, {i * 0.6 - 1.4, 0.9, 2}, {i * 0.6 - 1.4, 0.9, -9});
        SKETCH(f->model, WHITE, {-1.5, 0, i * 0.7 - 2});
    }
    r3d_scene scene = sketch_scene(f->model, aside);
    scene.camera.near_plane = 2.9;
    scene.camera.far_plane = 4.6;
    scene.line_width = scene.point_size = 5;
    compare(f, scene, LINES, "near-and-far");
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    compare(f, scene, LINES, "near-and-far-orthographic");
}

static void crossing_faces_show_what_is_nearest(void **state) {
    conformance_test *f = *state;
    sketch_crossing(f->model);
    compare(f, sketch_scene(f->model, ahead), PLAIN, "crossing");
}

static void a_cycle_of_faces_shows_what_is_nearest(void **state) {
    conformance_test *f = *state;
    sketch_cycle(f->model);
    compare(f, sketch_scene(f->model, ahead), PLAIN, "cycle");
}

static void a_soup_shows_what_is_nearest_in_both_projections(void **state) {
    conformance_test *f = *state;
    sketch_soup(f->model, &(uint64_t){1}, 60, 0.7, 0.7);
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, PLAIN, "soup");
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    compare(f, scene, PLAIN, "soup-orthographic");
}

static void a_large_floor_hides_nothing_that_stands_on_it(void **state) {
    conformance_test *f = *state;
    for (uint32_t i = 0; i < 5; i++)
        sketch_ball(f->model, i, (r3d_vec3){i * 0.8 - 1.6, -0.4, 0.5 - i * i * 0.4}, 0.35, 5);
    sketch_floor(f->model, WHITE, 30);
    compare(f, sketch_scene(f->model, aside), PLAIN, "floor");
}

static void the_later_of_coplanar_faces_shows(void **state) {
    conformance_test *f = *state;
    for (uint32_t i = 0; i < 4; i++)
        sketch_square(f->model, i, (r3d_vec3){i * 0.25 - 0.3, i * 0.1, 0}, 1 - i * 0.2);
    compare(f, sketch_scene(f->model, aside), PLAIN, "coplanar");
}

/* The faces are in the opposite order to that in which they show. */
static void coplanar_faces_show_by_their_layers(void **state) {
    conformance_test *f = *state;
    sketch_checks(f->model, 0);
    f->model->materials[RED].transparency = 0.5f;
    sketch_square(f->model, RED, (r3d_vec3){0.4, 0.3, 0}, 0.5);
    sketch_square(f->model, WHITE, (r3d_vec3){0.2, 0.1, 0}, 0.5);
    sketch_square(f->model, GREEN, (r3d_vec3){0, 0, 0}, 0.8);
    SKETCH(f->model, BLUE, {-1.3, -0.5, 0}, {-1.3, 0.5, 0}, {1.3, 0.5, 0}, {1.3, -0.5, 0});
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, CUT_OUT, "layers");
    scene.camera.eye.z = -scene.camera.eye.z;
    compare(f, scene, CUT_OUT, "layers-from-behind");
}

static void of_coplanar_translucent_faces_the_front_is_on_top(void **state) {
    conformance_test *f = *state;
    f->model->materials[RED].transparency = f->model->materials[BLUE].transparency = 0.3f;
    sketch_square(f->model, RED, (r3d_vec3){0, 0, 0}, 0.8);
    SKETCH(f->model, BLUE, {-1.3, -0.5, 0}, {-1.3, 0.5, 0}, {1.3, 0.5, 0}, {1.3, -0.5, 0});
    compare(f, sketch_scene(f->model, aside), BLENDED, "translucent-layers");
}

static void each_shading_matches(void **state) {
    conformance_test *f = *state;
    f->model->triangulated = true;
    f->model->materials[RED].specular = (r3d_color){0.5f, 0.5f, 0.5f};
    f->model->materials[RED].shininess = 12;
    f->model->materials[BLUE].emission = (r3d_color){0.2f, 0.2f, 0};
    sketch_ball(f->model, RED, (r3d_vec3){-0.5, 0, 0}, 0.9, 10);
    sketch_ball(f->model, BLUE, (r3d_vec3){0.6, 0, 0}, 0.7, 8);
    r3d_scene scene = sketch_scene(f->model, aside);
    static const char *const names[] = {"phong", "gouraud", "flat", "unlit"};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        scene.shading = (r3d_shading)i;
        compare(f, scene, SMOOTH, names[i]);
    }
}

static void physical_and_classic_materials_mix(void **state) {
    conformance_test *f = *state;
    f->model->triangulated = true;
    f->model->materials[YELLOW] = r3d_material_physical((r3d_color){1, 0.85f, 0.55f}, 1, 0.6f);
    f->model->materials[RED] = r3d_material_physical((r3d_color){0.8f, 0.2f, 0.2f}, 0, 0.7f);
    f->model->materials[RED].single_sided = true;
    sketch_ball(f->model, YELLOW, (r3d_vec3){-0.7, 0, 0}, 0.7, 10);
    sketch_ball(f->model, RED, (r3d_vec3){0.3, 0, 0}, 0.6, 10);
    sketch_ball(f->model, BLUE, (r3d_vec3){1.1, 0, 0}, 0.5, 8);
    SKETCH(f->model, RED, {-1, -1, 1}, {0, 1, 1}, {1, -1, 1});
    r3d_scene scene = sketch_scene(f->model, aside);
    /* A rim brightens up to the outline, so what lies beyond must be brighter still. */
    scene.background = (r3d_color){1, 1, 1};
    scene.shading = R3D_SHADING_PHONG;
    if (!f->subject->lowers_physical)
        compare(f, scene, PHYSICAL, "physical");
    scene.shading = R3D_SHADING_GOURAUD;
    compare(f, scene, PHYSICAL, "physical-at-vertices");
}

static void vertex_colours_blend_in_perspective(void **state) {
    conformance_test *f = *state;
    f->model->colored = f->model->triangulated = true;
    sketch_floor(f->model, WHITE, 2.5);
    compare(f, sketch_scene(f->model, ahead), SMOOTH, "vertex-colours");
}

static void lamps_light_both_sides_of_mirrored_and_stretched_objects(void **state) {
    conformance_test *f = *state;
    f->model->triangulated = true;
    r3d_material *red = &f->model->materials[RED];
    *red = (r3d_material){.diffuse = {0.9f, 0.5f, 0.3f},
                          .ambient = {0.4f, 1, 0.7f},
                          .specular = {0.2f, 0.3f, 0.4f},
                          .shininess = 6};
    sketch_ball(f->model, RED, (r3d_vec3){0.7, 0, 0}, 0.5, 8);
    sketch_square(f->model, CYAN, (r3d_vec3){0.7, 0, -0.6}, 0.6);
    const r3d_light lights[] = {{R3D_LIGHT_AMBIENT, {0, 0, 0}, {0.3f, 0.2f, 0.25f}, false},
                                {R3D_LIGHT_POINT, {0, 1, 1.5}, {0.6f, 0.5f, 0.4f}, false},
                                {R3D_LIGHT_POINT, {-2, 0, -1}, {0.1f, 0.3f, 0.2f}, true},
                                {R3D_LIGHT_DIRECTIONAL, {2, -1, 1}, {0.2f, 0.2f, 0.5f}, false}};
    r3d_scene scene = sketch_scene(f->model, aside);
    const r3d_object objects[] = {
        f->model->object,
        {.mesh = f->model->mesh, .world = r3d_mat4_scaling((r3d_vec3){-1.2, 0.6, 1})},
        {.mesh = f->model->mesh, .world = r3d_mat4_rotation((r3d_vec3){1, 1, 0}, 2.6)}};
    scene.objects = objects;
    scene.object_count = COUNT(objects);
    scene.lights = lights;
    scene.light_count = COUNT(lights);
    scene.shading = R3D_SHADING_PHONG;
    compare(f, scene, SMOOTH, "lamps");
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.cull = R3D_CULL_BACK;
    compare(f, scene, SMOOTH, "lamps-on-fronts");
}

static void each_wire_mode_matches(void **state) {
    conformance_test *f = *state;
    sketch_ball(f->model, RED, (r3d_vec3){-0.4, 0, 0}, 1, 5);
    sketch_ball(f->model, BLUE, (r3d_vec3){0.7, 0, 0.3}, 0.6, 4);
    r3d_scene scene = sketch_scene(f->model, aside);
    scene.wire_color = &(r3d_color){1, 1, 1};
    static const char *const names[] = {"solid", "wire", "solid-wire", "hidden-line"};
    for (uint32_t i = R3D_MODE_WIRE; i < COUNT(names); i++) {
        scene.mode = (r3d_mode)i;
        compare(f, scene, LINES, names[i]);
    }
}

static void lines_and_points_pass_through_faces_at_any_width(void **state) {
    conformance_test *f = *state;
    sketch_square(f->model, BLUE, (r3d_vec3){0, 0, 0}, 0.8);
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 12; i++) {
        const r3d_vec3 from = random_vec3(&seed, 1.4), to = random_vec3(&seed, 1.4);
        SKETCH(f->model, i % 2 ? YELLOW : RED, from, to);
        SKETCH(f->model, WHITE, random_vec3(&seed, 1));
    }
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, LINES, "thin-lines");
    scene.line_width = 6;
    scene.point_size = 11;
    compare(f, scene, LINES, "wide-lines");
}

static void a_line_blends_the_colours_of_its_ends(void **state) {
    conformance_test *f = *state;
    f->model->colored = true;
    for (uint32_t i = 0; i < 7; i++)
        SKETCH(f->model, WHITE, {-1, i * 0.25 - 0.9, 1}, {1, i * 0.35 - 0.9, -3});
    r3d_scene scene = sketch_scene(f->model, ahead);
    scene.line_width = 3;
    compare(f, scene, SMOOTH, "coloured-lines");
}

static void a_texture_is_lit_and_stays_straight_in_perspective(void **state) {
    conformance_test *f = *state;
    sketch_checks(f->model, 255);
    f->model->triangulated = true;
    f->model->materials[WHITE].specular = (r3d_color){0.3f, 0.3f, 0.3f};
    f->model->materials[WHITE].shininess = 2;
    sketch_floor(f->model, WHITE, 1.6);
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, TEXTURED, "texture");
    scene.shading = R3D_SHADING_GOURAUD;
    compare(f, scene, TEXTURED, "lit-texture");
}

static void a_clamped_texture_extends_its_border(void **state) {
    conformance_test *f = *state;
    sketch_checks(f->model, 255);
    f->model->materials[WHITE].clamp = true;
    sketch_square(f->model, WHITE, (r3d_vec3){0.4, 0.3, 0}, 1);
    compare(f, sketch_scene(f->model, ahead), TEXTURED, "clamp");
}

/* Each square spans more than the texture on all sides. */
static void each_axis_of_a_map_repeats_clamps_or_mirrors(void **state) {
    conformance_test *f = *state;
    sketch_checks(f->model, 255);
    for (uint32_t i = 0; i < SKETCH_MATERIALS; i++) {
        const uint32_t column = i % 3, row = i / 3;
        const r3d_vec3 centre = {column * 1.1 - 1.1, row * 1.1 - 0.55, 0};
        r3d_material *material = &f->model->materials[i];
        material->diffuse = (r3d_color){1, 1, 1};
        material->color_map =
            (r3d_map){.texture = f->model->texture,
                      .uv_scale = {1.7f, 1.7f},
                      .uv_offset = {(float)(0.5 - 1.7 * centre.x), (float)(0.5 - 1.7 * centre.y)},
                      .wrap = {(r3d_wrap)column, (r3d_wrap)((column + row + 1) % 3)}};
        sketch_square(f->model, i, centre, 0.5);
    }
    compare(f, sketch_scene(f->model, ahead), WRAPPED, "wraps");
}

static void a_map_is_turned_and_sheared_by_its_transform(void **state) {
    conformance_test *f = *state;
    sketch_checks(f->model, 255);
    r3d_material *materials = f->model->materials;
    materials[WHITE].color_map = (r3d_map){.texture = f->model->texture,
                                           .uv_scale = {0.8f, -0.6f},
                                           .uv_shear = {0.5f, 0.3f},
                                           .uv_offset = {0.2f, 0.4f}};
    /* A quarter turn, whose scales really are 0. */
    materials[YELLOW].color_map = (r3d_map){.texture = f->model->texture, .uv_shear = {-1, 1}};
    sketch_square(f->model, WHITE, (r3d_vec3){-0.8, 0, 0}, 0.7);
    sketch_square(f->model, YELLOW, (r3d_vec3){0.8, 0, 0}, 0.7);
    compare(f, sketch_scene(f->model, aside), TEXTURED, "transforms");
}

/* Its checks are one texel wide, so all but its first mip level are an even grey. */
static void a_shrunken_texture_does_not_shimmer(void **state) {
    conformance_test *f = *state;
    uint8_t texels[64][64][4];
    memset(texels, 255, sizeof texels);
    for (uint32_t i = 0; i < 64 * 64; i++)
        memset(texels[i / 64][i % 64], (i / 64 + i) % 2 ? 250 : 30, 3);
    r3d_material *material = &f->model->materials[WHITE];
    material->texture = f->model->texture = must_create_texture(64, 64, texels);
    material->uv_scale[0] = material->uv_scale[1] = 4.3f;
    sketch_square(f->model, WHITE, (r3d_vec3){0, 0, 0}, 0.9);
    compare(f, sketch_scene(f->model, aside), TEXTURED, "shrunken");
}

static void compare_see_through(conformance_test *f, uint8_t alpha, scene_kind kind,
                                const char *what) {
    sketch_checks(f->model, alpha);
    sketch_square(f->model, WHITE, (r3d_vec3){0, 0, 0.1}, 0.9);
    sketch_crossing(f->model);
    compare(f, sketch_scene(f->model, aside), kind, what);
}

static void a_cut_out_shows_what_is_behind_its_holes(void **state) {
    compare_see_through(*state, 0, CUT_OUT, "cut-out");
}

static void a_texture_blends_by_its_alpha(void **state) {
    compare_see_through(*state, 110, TEXTURED, "texture-alpha");
}

static void a_mask_cuts_holes_in_a_texture(void **state) {
    conformance_test *f = *state;
    uint8_t stripes[16][4] = {{0}};
    for (uint32_t i = 0; i < 16; i++)
        stripes[i][3] = i / 4 % 2 ? 0 : 255;
    r3d_texture *mask = must_create_texture(16, 1, stripes);
    f->model->materials[WHITE].mask_map.texture = mask;
    compare_see_through(f, 255, CUT_OUT, "mask");
    r3d_texture_destroy(mask);
}

static void a_mask_has_its_own_transform_and_needs_no_texture(void **state) {
    conformance_test *f = *state;
    static const uint8_t corner[4][4] = {
        {0, 0, 0, 0}, {0, 0, 0, 255}, {0, 0, 0, 160}, {0, 0, 0, 255}};
    r3d_texture *mask = must_create_texture(2, 2, corner);
    sketch_checks(f->model, 255);
    f->model->materials[WHITE].mask_map = f->model->materials[YELLOW].mask_map =
        (r3d_map){.texture = mask,
                  .uv_scale = {1.3f, 0.9f},
                  .uv_shear = {0.4f, 0},
                  .uv_offset = {0.1f, 0.3f},
                  .wrap = {R3D_WRAP_MIRROR, R3D_WRAP_REPEAT}};
    sketch_square(f->model, WHITE, (r3d_vec3){-0.5, 0.2, 0.7}, 0.6);
    sketch_square(f->model, YELLOW, (r3d_vec3){0.8, 0.2, 0.7}, 0.6);
    sketch_crossing(f->model);
    compare(f, sketch_scene(f->model, aside), TEXTURED, "mask-map");
    r3d_texture_destroy(mask);
}

/* One square has its texture on the second set, one its mask, and one both. */
static void compare_uv_sets(conformance_test *f, const char *what) {
    static const uint8_t bands[2][4] = {{0, 0, 0, 255}, {0, 0, 0, 60}};
    r3d_texture *mask = must_create_texture(2, 1, bands);
    sketch_checks(f->model, 255);
    for (uint32_t i = 0; i < 3; i++) {
        r3d_material *material = &f->model->materials[i];
        material->diffuse = (r3d_color){1, 1, 1};
        material->color_map = (r3d_map){.texture = f->model->texture, .uv_set = i != 1};
        material->mask_map = (r3d_map){.texture = i ? mask : NULL, .uv_set = 1};
        sketch_square(f->model, i, (r3d_vec3){i * 1.05 - 1.15, 0, 0}, 0.5);
    }
    compare(f, sketch_scene(f->model, aside), TEXTURED, what);
    r3d_texture_destroy(mask);
}

static void each_map_follows_its_own_uv_set(void **state) {
    conformance_test *f = *state;
    f->model->has_uvs2 = true;
    compare_uv_sets(f, "uv-sets");
}

static void without_its_uv_set_a_texture_is_its_mean_and_a_mask_is_ignored(void **state) {
    compare_uv_sets(*state, "missing-uv-set");
}

static void vertex_opacity_multiplies_that_of_the_material_and_the_texture(void **state) {
    conformance_test *f = *state;
    f->model->faded = f->model->triangulated = true;
    f->model->materials[GREEN].transparency = 0.3f;
    sketch_checks(f->model, 110);
    sketch_crossing(f->model);
    sketch_floor(f->model, WHITE, 0.9);
    SKETCH(f->model, CYAN, {0.3, -0.2, 1.2});
    r3d_scene scene = sketch_scene(f->model, aside);
    scene.point_size = 12;
    compare(f, scene, FADED, "textured-vertex-opacity");
    f->model->object.overrides = &(r3d_override){R3D_ANY, WHITE, f->model->materials[BLUE]};
    f->model->object.override_count = 1;
    scene.shading = R3D_SHADING_PHONG;
    compare(f, scene, BLENDED_SMOOTH, "lit-vertex-opacity");
}

static void a_line_fades_with_the_opacity_of_its_ends(void **state) {
    conformance_test *f = *state;
    f->model->faded = true;
    for (uint32_t i = 0; i < 5; i++)
        SKETCH(f->model, YELLOW, {-1, i * 0.4 - 0.9, 0.8}, {0.9, i * 0.4 - 0.8, -1});
    r3d_scene scene = sketch_scene(f->model, aside);
    scene.line_width = 3;
    compare(f, scene, BLENDED_SMOOTH, "faded-lines");
}

/* A ball and an open square at four nodes, one of them hidden, over a floor that is at none. */
static void nodes_draw_shared_sections_under_their_own_matrices(void **state) {
    conformance_test *f = *state;
    f->model->triangulated = true;
    f->model->materials[RED].specular = (r3d_color){0.3f, 0.3f, 0.3f};
    f->model->materials[RED].shininess = 6;
    sketch_ball(f->model, RED, (r3d_vec3){0.8, 0, 0}, 0.45, 7);
    sketch_square(f->model, CYAN, (r3d_vec3){0.8, 0.2, -0.4}, 0.5);
    const uint32_t shared = f->model->section_count;
    sketch_floor(f->model, GREEN, 1.2);
    const r3d_mat4 turn = r3d_mat4_rotation((r3d_vec3){0.3, 1, 1}, 2),
                   mirror = r3d_mat4_scaling((r3d_vec3){-1.3, 0.7, 1});
    const r3d_mesh_node nodes[] = {
        {0, shared, "plain", {{0}}},
        {0, shared, "hidden", r3d_mat4_translation((r3d_vec3){-0.5, 0, 1})},
        {0, shared, "mirrored", mirror},
        {0, shared, "turned", turn}};
    f->model->nodes = nodes;
    f->model->node_count = COUNT(nodes);
    r3d_scene scene = sketch_scene(f->model, aside);
    bool hidden[COUNT(nodes) + 1] = {false};
    hidden[r3d_mesh_find_part(f->model->mesh, "hidden")] = true;
    const r3d_override blue = {r3d_mesh_find_part(f->model->mesh, "turned"), RED,
                               f->model->materials[BLUE]};
    f->model->object = (r3d_object){
        .mesh = f->model->mesh, .overrides = &blue, .override_count = 1, .hidden_parts = hidden};
    scene.shading = R3D_SHADING_PHONG;
    compare(f, scene, SMOOTH, "nodes");
    /* A mirrored object turns its mirrored node back. */
    f->model->object.world = r3d_mat4_mul(r3d_mat4_rotation((r3d_vec3){0, 1, 0}, 0.5),
                                          r3d_mat4_scaling((r3d_vec3){-1, 1.2, 1}));
    scene.cull = R3D_CULL_BACK;
    compare(f, scene, SMOOTH, "mirrored-nodes");
    scene.mode = R3D_MODE_HIDDEN_LINE;
    scene.wire_color = &(r3d_color){1, 1, 1};
    compare(f, scene, LINES, "nodes-in-outline");
}

static void a_point_shows_while_any_of_it_is_in_the_picture(void **state) {
    conformance_test *f = *state;
    SKETCH(f->model, RED, {-WIDTH / 2.0 - 5, 0, 0});
    SKETCH(f->model, BLUE, {0, -HEIGHT / 2.0 - 20, 0});
    r3d_scene scene = pixel_scene(f);
    scene.point_size = 60;
    compare(f, scene, PLAIN, "points-outside");
}

static void translucent_faces_blend_from_back_to_front(void **state) {
    conformance_test *f = *state;
    for (uint32_t i = 0; i < 4; i++)
        f->model->materials[i].transparency = 0.3f + 0.1f * (float)i;
    sketch_soup(f->model, &(uint64_t){2}, 24, 0.5, 0.9);
    r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, BLENDED, "translucent");
    scene.shading = R3D_SHADING_GOURAUD;
    compare(f, scene, BLENDED_SMOOTH, "lit-translucent");
}

static void the_picture_follows_each_new_size(void **state) {
    static const uint32_t sizes[][2] = {{331, 203}, {97, 260}, {1, 1}, {WIDTH, HEIGHT}};
    conformance_test *f = *state;
    sketch_crossing(f->model);
    const r3d_scene scene = sketch_scene(f->model, aside);
    compare(f, scene, PLAIN, "before-resizing");
    for (uint32_t i = 0; i < COUNT(sizes); i++) {
        f->width = sizes[i][0];
        f->height = sizes[i][1];
        if (f->subject->resize)
            f->backend = f->subject->resize(f->subject->user, f->backend, f->width, f->height);
        else
            destroy_backend(f);
        if (f->width > 1)
            compare(f, scene, PLAIN, "resized");
        else
            assert_all_of(f, (r3d_scene){.camera.eye = ahead, .background = {1, 0, 0}}, 0xff0000,
                          0);
    }
}

int conformance_run(const conformance_subject *subject) {
    conformance_subject own = *subject;
    own.samples = own.samples ? own.samples : 1;
    const struct CMUnitTest tests[] = {
        CLAIM(an_empty_scene_is_all_background, &own),
        CLAIM(a_frame_leaves_nothing_to_the_next, &own),
        CLAIM(edges_through_pixel_centres_follow_the_fill_rule, &own),
        CLAIM(no_background_shows_between_triangles, &own),
        CLAIM(translucent_neighbours_blend_each_pixel_once, &own),
        CLAIM(faces_are_clipped_to_the_picture_and_the_eye, &own),
        CLAIM(the_near_and_far_planes_cut_faces_lines_and_points, &own),
        CLAIM(crossing_faces_show_what_is_nearest, &own),
        CLAIM(a_cycle_of_faces_shows_what_is_nearest, &own),
        CLAIM(a_soup_shows_what_is_nearest_in_both_projections, &own),
        CLAIM(a_large_floor_hides_nothing_that_stands_on_it, &own),
        CLAIM(the_later_of_coplanar_faces_shows, &own),
        CLAIM(coplanar_faces_show_by_their_layers, &own),
        CLAIM(of_coplanar_translucent_faces_the_front_is_on_top, &own),
        CLAIM(each_shading_matches, &own),
        CLAIM(physical_and_classic_materials_mix, &own),
        CLAIM(vertex_colours_blend_in_perspective, &own),
        CLAIM(lamps_light_both_sides_of_mirrored_and_stretched_objects, &own),
        CLAIM(each_wire_mode_matches, &own),
        CLAIM(lines_and_points_pass_through_faces_at_any_width, &own),
        CLAIM(a_line_blends_the_colours_of_its_ends, &own),
        CLAIM(a_texture_is_lit_and_stays_straight_in_perspective, &own),
        CLAIM(a_clamped_texture_extends_its_border, &own),
        CLAIM(each_axis_of_a_map_repeats_clamps_or_mirrors, &own),
        CLAIM(a_map_is_turned_and_sheared_by_its_transform, &own),
        CLAIM(a_shrunken_texture_does_not_shimmer, &own),
        CLAIM(a_cut_out_shows_what_is_behind_its_holes, &own),
        CLAIM(a_texture_blends_by_its_alpha, &own),
        CLAIM(a_mask_cuts_holes_in_a_texture, &own),
        CLAIM(a_mask_has_its_own_transform_and_needs_no_texture, &own),
        CLAIM(each_map_follows_its_own_uv_set, &own),
        CLAIM(without_its_uv_set_a_texture_is_its_mean_and_a_mask_is_ignored, &own),
        CLAIM(vertex_opacity_multiplies_that_of_the_material_and_the_texture, &own),
        CLAIM(a_line_fades_with_the_opacity_of_its_ends, &own),
        CLAIM(nodes_draw_shared_sections_under_their_own_matrices, &own),
        CLAIM(a_point_shows_while_any_of_it_is_in_the_picture, &own),
        CLAIM(translucent_faces_blend_from_back_to_front, &own),
        CLAIM(the_picture_follows_each_new_size, &own),
    };
    print_message("Conformance of %s\n", subject->name);
    const int failed = cmocka_run_group_tests_name(subject->name, tests, NULL, NULL);
    return failed + run_engineering_claims(&own);
}
