/* The reference knows nothing of feature edges, sections or styles. So it draws a twin, which is
 * built by hand to look the same. */
#include "conformance/trial.h"

static const r3d_box block = {{-0.9, -0.6, -0.5}, {0.9, 0.6, 0.5}};
static const r3d_color white = {1, 1, 1};

static r3d_scene lined_scene(sketch *model, r3d_mode mode) {
    r3d_scene scene = sketch_scene(model, aside);
    scene.mode = mode;
    scene.wire_color = &white;
    scene.line_width = 3;
    return scene;
}

static void feature_edges_leave_out_the_triangulation(void **state) {
    conformance_test *f = *state;
    f->model->triangulated = true;
    for (sketch **model = (sketch *[]){f->model, f->twin, NULL}; *model; model++) {
        sketch_box(*model, RED, block, false);
        sketch_square(*model, BLUE, (r3d_vec3){-0.9, 0.6, -0.8}, 0.7);
    }
    r3d_scene scene = lined_scene(f->model, R3D_MODE_SOLID_EDGES),
              twin = lined_scene(f->twin, R3D_MODE_SOLID_WIRE);
    compare_with(f, scene, twin, LINES, "solid-edges");
    scene.mode = R3D_MODE_DRAWING;
    twin.mode = R3D_MODE_HIDDEN_LINE;
    compare_with(f, scene, twin, LINES, "drawing");
}

static void a_cylinder_is_two_ellipses_and_two_lines(void **state) {
    enum { SIDES = 20 };
    conformance_test *f = *state;
    static const double profile[][2] = {{0, -0.7}, {0.9, -0.7}, {0.9, 0.6}, {0, 0.6}};
    sketch_lathe(f->model, RED, profile, COUNT(profile), SIDES, false);
    f->twin->materials[RED].diffuse = r3d_color_hex(0x101010);
    sketch_lathe(f->twin, RED, profile, COUNT(profile), SIDES, false);
    bool fronts[SIDES];
    for (uint32_t i = 0; i < SIDES; i++) {
        const r3d_vec3 a = lathe_point(profile[1], i, SIDES),
                       b = lathe_point(profile[1], i + 1, SIDES);
        fronts[i] = (a.x + b.x) * (aside.x - a.x) + (a.z + b.z) * (aside.z - a.z) > 0;
        if (fronts[i])
            SKETCH(f->twin, WHITE, a, b);
        SKETCH(f->twin, WHITE, lathe_point(profile[2], i, SIDES),
               lathe_point(profile[2], i + 1, SIDES));
    }
    for (uint32_t i = 0; i < SIDES; i++)
        if (fronts[i] != fronts[(i + SIDES - 1) % SIDES])
            SKETCH(f->twin, WHITE, lathe_point(profile[1], i, SIDES),
                   lathe_point(profile[2], i, SIDES));
    compare_with(f, lined_scene(f->model, R3D_MODE_DRAWING), lined_scene(f->twin, R3D_MODE_SOLID),
                 SPLIT_LINES, "cylinder");
}

static bool is_bright(picture image, uint32_t x, uint32_t y) {
    return pixel_at(image, x, y)[1] > 128;
}

/* With their caps, dashes of 12 pixels and as many apart cover 15 in 24. */
static void hidden_edges_are_dashed_on_request(void **state) {
    conformance_test *f = *state;
    sketch_box(f->model, RED, block, false);
    r3d_scene scene = lined_scene(f->model, R3D_MODE_WIRE);
    const picture all = reference_picture(f, scene, "all-edges");
    scene.mode = R3D_MODE_HIDDEN_LINE;
    const picture visible = reference_picture(f, scene, "visible-edges");
    scene.dashes_hidden_edges = true;
    for (scene.mode = R3D_MODE_SOLID_EDGES; scene.mode <= R3D_MODE_DRAWING; scene.mode++) {
        const picture image = draw_subject(f, scene);
        double pixels[3] = {0}, bright[3] = {0}; /* on no edge, a hidden one, a visible one */
        for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
            const uint32_t x = i % WIDTH, y = i / WIDTH,
                           place = is_bright(visible, x, y) ? 2 : is_bright(all, x, y);
            pixels[place]++;
            bright[place] += is_bright(image, x, y);
        }
        free(image.pixels);
        const double strays = f->subject->lines.reach ? 0.25 : 0.02;
        assert_near(bright[0] / pixels[2], 0, strays);
        assert_near(bright[1] / pixels[1], 15.0 / 24, 0.06 + strays);
        assert_near(bright[2] / pixels[2], 1, strays);
    }
    free(all.pixels);
    free(visible.pixels);
}

static void a_cut_is_capped_in_each_parts_material_and_leaves_holes_open(void **state) {
    conformance_test *f = *state;
    for (uint32_t i = 0; i < 2; i++) {
        const double top = i ? 0.1 : 0.9;
        const double tube[][2] = {{0.7, -0.6}, {1.2, -0.6}, {1.2, top}, {0.7, top}, {0.7, -0.6}};
        const double pin[][2] = {{0, -0.6}, {0.3, -0.6}, {0.3, top}, {0, top}};
        sketch_lathe(i ? f->twin : f->model, RED, tube, COUNT(tube), 9, false);
        sketch_lathe(i ? f->twin : f->model, CYAN, pin, COUNT(pin), 5, false);
    }
    r3d_scene scene = sketch_scene(f->model, aside), twin = sketch_scene(f->twin, aside);
    scene.shading = twin.shading = R3D_SHADING_PHONG;
    scene.section_planes = &(r3d_section_plane){{0, 2, 0}, 0.2};
    scene.section_plane_count = 1;
    compare_with(f, scene, twin, SMOOTH, "section");
}

static void six_planes_leave_a_box_with_an_outline(void **state) {
    conformance_test *f = *state;
    sketch_ball(f->model, GREEN, (r3d_vec3){0, 0, 0}, 1.5, 8);
    sketch_box(f->twin, GREEN, block, false);
    const r3d_section_plane planes[] = {{{1, 0, 0}, 0.9},  {{0, -1, 0}, 0.6}, {{0, 0, 1}, 0.5},
                                        {{-1, 0, 0}, 0.9}, {{0, 1, 0}, 0.6},  {{0, 0, -1}, 0.5}};
    r3d_scene scene = lined_scene(f->model, R3D_MODE_SOLID_EDGES),
              twin = lined_scene(f->twin, R3D_MODE_SOLID_WIRE);
    scene.section_planes = planes;
    scene.section_plane_count = COUNT(planes);
    compare_with(f, scene, twin, SPLIT_LINES, "six-planes");
    scene.mode = R3D_MODE_DRAWING;
    twin.mode = R3D_MODE_HIDDEN_LINE;
    compare_with(f, scene, twin, SPLIT_LINES, "six-planes-drawn");
}

static r3d_box shifted(r3d_box box, r3d_vec3 step) {
    return (r3d_box){r3d_vec3_add(box.low, step), r3d_vec3_add(box.high, step)};
}

static void each_object_has_its_own_mode_shading_opacity_and_lines(void **state) {
    conformance_test *f = *state;
    const r3d_box cube = {{-0.4, -0.4, -0.4}, {0.4, 0.4, 0.4}};
    const r3d_vec3 places[] = {{-1.1, 0, 0}, {0, 0.5, -0.5}, {0.9, 0, 0}, {0.1, -0.4, 0.6}};
    const r3d_style styles[] = {
        {.mode = &(r3d_mode){R3D_MODE_WIRE}, .line_color = &white, .line_width = 4},
        {.shading = &(r3d_shading){R3D_SHADING_UNLIT}},
        {.mode = NULL},
        {.transparency = 0.5f}};
    sketch_box(f->model, RED, cube, false);
    r3d_scene scene = sketch_scene(f->model, aside);
    f->twin->materials[BLUE] = f->twin->materials[RED];
    f->twin->materials[GREEN] = (r3d_material){.emission = f->twin->materials[RED].diffuse};
    f->twin->materials[BLUE].transparency = 0.5f;
    r3d_object objects[COUNT(places)];
    for (uint32_t i = 0; i < COUNT(places); i++) {
        objects[i] = (r3d_object){
            .mesh = f->model->mesh, .world = r3d_mat4_translation(places[i]), .style = &styles[i]};
        sketch_box(f->twin, (uint32_t[]){WHITE, GREEN, RED, BLUE}[i], shifted(cube, places[i]),
                   i == 0);
    }
    scene.objects = objects;
    scene.object_count = COUNT(objects);
    r3d_scene twin = sketch_scene(f->twin, aside);
    twin.line_width = 4;
    scene.shading = twin.shading = R3D_SHADING_GOURAUD;
    compare_with(f, scene, twin, BLENDED_SMOOTH, "styles");
}

/* The twin's triangles are brought towards the eye, along their rays, until nothing hides them. */
static void what_is_on_top_is_hidden_only_by_its_like(void **state) {
    conformance_test *f = *state;
    sketch_crossing(f->model);
    sketch_square(f->model, BLUE, (r3d_vec3){0.3, 0, 0.8}, 0.7);
    sketch_square(f->model, YELLOW, (r3d_vec3){0.8, 0.5, 0.79}, 0.6); /* just behind that */
    f->model->nodes = (r3d_mesh_node[]){{0, 2, "top", {{0}}}, {2, 2, "walls", {{0}}}};
    f->model->node_count = 2;
    r3d_scene scene = sketch_scene(f->model, ahead);
    const bool top[] = {true, false};
    const r3d_object objects[] = {
        {.mesh = f->model->mesh, .isolated_parts = top, .style = &(r3d_style){.on_top = true}},
        {.mesh = f->model->mesh, .hidden_parts = top}};
    scene.objects = objects;
    scene.object_count = 2;
    r3d_scene twin = scene;
    r3d_object nearer[] = {{.mesh = f->model->mesh, .hidden_parts = (bool[]){false, true}},
                           objects[1]};
    twin.objects = nearer;
    nearer[0].world = r3d_mat4_mul(r3d_mat4_translation(r3d_vec3_scale(ahead, 0.5)),
                                   r3d_mat4_scaling((r3d_vec3){0.5, 0.5, 0.5}));
    compare_with(f, scene, twin, PLAIN, "on-top");
    scene.camera.projection = twin.camera.projection = R3D_ORTHOGRAPHIC;
    nearer[0].world = r3d_mat4_translation((r3d_vec3){0, 0, 1.5});
    compare_with(f, scene, twin, PLAIN, "on-top-orthographic");
}

static void a_narrow_mark_shows_on_a_wide_one_that_came_before(void **state) {
    conformance_test *f = *state;
    sketch_box(f->model, RED, block, false);
    SKETCH(f->twin, WHITE, (r3d_vec3){0, 0, 0}, (r3d_vec3){0, 0, 0});
    r3d_scene scene = sketch_scene(f->model, ahead);
    const r3d_mesh *mark = sketch_scene(f->twin, ahead).objects[0].mesh;
    const r3d_color blue = {0, 0, 1};
    const r3d_object objects[] = {
        scene.objects[0],
        {.mesh = mark, .style = &(r3d_style){.on_top = true, .line_width = 24}},
        {.mesh = mark,
         .style = &(r3d_style){.on_top = true, .line_width = 12, .line_color = &blue}}};
    scene.objects = objects;
    scene.object_count = COUNT(objects);
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    const picture image = draw_subject(f, scene);
    const bool middle = is_bright(image, WIDTH / 2, HEIGHT / 2),
               rim = is_bright(image, WIDTH / 2 + 9, HEIGHT / 2);
    free(image.pixels);
    assert_true(rim);
    assert_false(middle);
}

static void a_part_moves_by_its_matrix_and_takes_an_override_by_name(void **state) {
    conformance_test *f = *state;
    const r3d_mat4 own = r3d_mat4_translation((r3d_vec3){0.6, 0, 0}),
                   moves[] = {r3d_mat4_rotation((r3d_vec3){0, 1, 1}, 2.2),
                              r3d_mat4_scaling((r3d_vec3){1.4, -1, 1})};
    f->model->materials[RED].name = "paint";
    f->model->nodes = (r3d_mesh_node[]){{0, 6, "arm", own}, {6, 6, "base", own}};
    f->twin->nodes = (r3d_mesh_node[]){{0, 6, "arm", r3d_mat4_mul(moves[0], own)},
                                       {6, 6, "base", r3d_mat4_mul(moves[1], own)}};
    f->model->node_count = f->twin->node_count = 2;
    const r3d_box box = {{-0.4, -0.1, -0.3}, {0.4, 0.7, 0.3}};
    for (uint32_t i = 0; i < 2; i++) {
        sketch_box(f->model, RED, box, false);
        sketch_box(f->twin, i ? RED : YELLOW, box, false);
    }
    r3d_scene scene = sketch_scene(f->model, aside), twin = sketch_scene(f->twin, aside);
    const r3d_override yellow =
        r3d_override_named(f->model->mesh, "arm", "paint", f->model->materials[YELLOW]);
    f->model->object.part_matrices = moves;
    f->model->object.overrides = &yellow;
    f->model->object.override_count = 1;
    scene.shading = twin.shading = R3D_SHADING_PHONG;
    scene.cull = twin.cull = R3D_CULL_BACK;
    compare_with(f, scene, twin, SMOOTH, "part-matrices");
}

static void a_highlighted_part_is_tinted_and_outlined(void **state) {
    conformance_test *f = *state;
    f->model->triangulated = true;
    f->model->materials[RED].diffuse = (r3d_color){0.8f, 0, 0};
    f->twin->materials[RED].diffuse = (r3d_color){0.4f, 0.55f, 0};
    f->twin->materials[WHITE].diffuse = (r3d_color){0, 1, 0};
    for (sketch **model = (sketch *[]){f->model, f->twin, NULL}; *model; model++) {
        sketch_square(*model, RED, (r3d_vec3){-0.4, 0, 0}, 0.7);
        sketch_square(*model, BLUE, (r3d_vec3){0.7, -0.2, 0.4}, 0.6);
    }
    const r3d_vec3 at[] = {{-1.1, -0.7, 0}, {0.3, -0.7, 0}, {0.3, 0.7, 0}, {-1.1, 0.7, 0}};
    for (uint32_t i = 0; i < 4; i++)
        SKETCH(f->twin, WHITE, at[i], at[(i + 1) % 4]);
    f->model->nodes = (r3d_mesh_node[]){{0, 2, "chosen", {{0}}}, {2, 2, "other", {{0}}}};
    f->model->node_count = 2;
    r3d_scene scene = sketch_scene(f->model, aside), twin = sketch_scene(f->twin, aside);
    f->model->object.highlighted_parts = (bool[]){true, false};
    scene.highlight_color = &f->twin->materials[WHITE].diffuse;
    scene.line_width = 2;
    twin.line_width = 4;
    compare_with(f, scene, twin, LINES, "highlight");
}

static void an_updated_mesh_is_drawn_as_a_new_one_is(void **state) {
    conformance_test *f = *state;
    f->model->updatable = f->model->triangulated = f->twin->triangulated = true;
    sketch_ball(f->model, YELLOW, (r3d_vec3){9, 0, 0}, 0.2, 9);
    sketch_ball(f->twin, YELLOW, (r3d_vec3){0, 0, 0}, 1, 9);
    r3d_scene scene = sketch_scene(f->model, aside), twin = sketch_scene(f->twin, aside);
    scene.shading = twin.shading = R3D_SHADING_GOURAUD;
    free(draw_subject(f, scene).pixels);
    assert_int_equal(
        r3d_mesh_update(f->model->mesh, &(r3d_mesh_changes){.positions = f->twin->positions}, NULL),
        R3D_OK);
    compare_with(f, scene, twin, SMOOTH, "updated");
}

int run_engineering_claims(conformance_subject *subject) {
    const struct CMUnitTest tests[] = {
        CLAIM(feature_edges_leave_out_the_triangulation, subject),
        CLAIM(a_cylinder_is_two_ellipses_and_two_lines, subject),
        CLAIM(hidden_edges_are_dashed_on_request, subject),
        CLAIM(a_cut_is_capped_in_each_parts_material_and_leaves_holes_open, subject),
        CLAIM(six_planes_leave_a_box_with_an_outline, subject),
        CLAIM(each_object_has_its_own_mode_shading_opacity_and_lines, subject),
        CLAIM(what_is_on_top_is_hidden_only_by_its_like, subject),
        CLAIM(a_narrow_mark_shows_on_a_wide_one_that_came_before, subject),
        CLAIM(a_part_moves_by_its_matrix_and_takes_an_override_by_name, subject),
        CLAIM(a_highlighted_part_is_tinted_and_outlined, subject),
        CLAIM(an_updated_mesh_is_drawn_as_a_new_one_is, subject),
    };
    return cmocka_run_group_tests_name(subject->name, tests, NULL, NULL);
}
