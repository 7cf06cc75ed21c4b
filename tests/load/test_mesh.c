/* Meshes: meshlets, computed normals, closed surfaces, and the caller's arrays. */
#include "mesh/builder.h"
#include "meshes.h"

/* `faces` of a cube's six, with corners of its own. A negative size turns it inside out. */
static void put_cube(buffer *out, double x, double y, double z, double size, int faces) {
    static const int quads[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (int f = 0; f < faces; f++) {
        for (int k = 0; k < 4; k++) {
            const int c = quads[f][k];
            put(out, "v %.17g %.17g %.17g\n", x + (c & 1) * size, y + (c >> 1 & 1) * size,
                z + (c >> 2) * size);
        }
        put(out, "f -4 -3 -2 -1\n");
    }
}

/* Round the z axis. With a tube thicker than the ring is wide, it passes through itself. */
static void put_torus(buffer *out, int steps, double ring, double tube) {
    for (int i = 0; i < steps * steps; i++) {
        const int row = i / steps;
        const double a = 2 * R3D_PI * row / steps, b = 2 * R3D_PI * (i % steps) / steps;
        put(out, "v %.7f %.7f %.7f\n", (ring + tube * cos(b)) * cos(a),
            (ring + tube * cos(b)) * sin(a), tube * sin(b));
    }
    for (int i = 0; i < steps; i++)
        for (int j = 0; j < steps; j++) {
            const int row = (i - steps) * steps, next = ((i + 1) % steps - steps) * steps,
                      k = (j + 1) % steps;
            put(out, "f %d %d %d %d\n", row + j, next + j, next + k, row + k);
        }
}

static r3d_mesh *take(buffer *text) {
    r3d_mesh *mesh = load_text(text->data);
    free(text->data);
    *text = (buffer){0};
    return mesh;
}

static bool is_closed(buffer *text) {
    r3d_mesh *mesh = take(text);
    const bool closed = mesh->nodes[0].closed;
    r3d_mesh_destroy(mesh);
    return closed;
}

static void assert_bounded(const r3d_meshlet *meshlet, const triangle *triangles) {
    const r3d_vec3 axis = {meshlet->cone_axis[0], meshlet->cone_axis[1], meshlet->cone_axis[2]};
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t *source = &r3d_meshlet_sources(meshlet)[i];
        const triangle *t = &triangles[*source];
        assert_true(i == 0 || source[-1] < source[0]);
        assert_true(r3d_vec3_dot(r3d_vec3_normalize(face_normal(t)), axis) >= meshlet->cone_cos);
        for (int k = 0; k < 3; k++) {
            const double at[3] = {t->at[k].x, t->at[k].y, t->at[k].z};
            for (int a = 0; a < 3; a++)
                assert_true(fabs(at[a] - meshlet->center[a]) <= meshlet->extent[a]);
        }
    }
}

static void meshlets_are_full_small_and_hold_each_triangle_once(void **state) {
    (void)state;
    buffer text = {0};
    put_torus(&text, 260, 3, 1);
    r3d_mesh *mesh = take(&text);
    const uint32_t count = 2 * 260 * 260;
    triangle *triangles = triangles_of(mesh, count);
    double area = 0, boxes = 0;
    for (uint32_t i = 0; i < count; i++)
        area += r3d_vec3_length(face_normal(&triangles[i]));
    assert_near(area, 4 * R3D_PI * R3D_PI * 3, 0.02);
    for (const r3d_meshlet *c = mesh->meshlets; c < mesh->meshlets + mesh->meshlet_count; c++) {
        assert_in_range(c->vertex_count, 3, R3D_MESHLET_VERTICES);
        assert_bounded(c, triangles);
        boxes += 2 * r3d_vec3_length(r3d_vec3_make(c->extent[0], c->extent[1], c->extent[2]));
    }
    assert_true(count / mesh->meshlet_count >= 85);
    /* A square patch of the mean area has a diagonal of sqrt(2 * area). */
    assert_true(boxes / mesh->meshlet_count < 2.5 * sqrt(2 * area / mesh->meshlet_count));
    assert_true(mesh->nodes[0].closed);
    free(triangles);
    r3d_mesh_destroy(mesh);
}

static void a_cube_has_hard_edges_and_merged_vertices_at_any_scale(void **state) {
    (void)state;
    static const double sizes[] = {1, 1e-6, 1e6, 1e-20, 1e20};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        buffer text = {0};
        put_cube(&text, 0, 0, 0, sizes[i], 6);
        r3d_mesh *mesh = take(&text);
        triangle *t = triangles_of(mesh, 12);
        for (int c = 0; c < 36; c++)
            assert_near(
                r3d_vec3_dot(t[c / 3].normals[c % 3], r3d_vec3_normalize(face_normal(&t[c / 3]))),
                1, 1e-12);
        assert_int_equal(mesh->meshlets[0].vertex_count, 24);
        assert_true(mesh->nodes[0].closed);
        free(t);
        r3d_mesh_destroy(mesh);
    }
}

static void a_curved_surface_gets_its_true_normals(void **state) {
    (void)state;
    buffer text = {0};
    put_torus(&text, 32, 3, 1);
    r3d_mesh *mesh = take(&text);
    triangle *t = triangles_of(mesh, 2048);
    for (int c = 0; c < 3 * 2048; c++) {
        const r3d_vec3 at = t[c / 3].at[c % 3];
        const r3d_vec3 core = r3d_vec3_scale(r3d_vec3_normalize(r3d_vec3_make(at.x, at.y, 0)), 3);
        assert_true(r3d_vec3_dot(t[c / 3].normals[c % 3], r3d_vec3_sub(at, core)) > cos(0.02));
    }
    free(t);
    r3d_mesh_destroy(mesh);
}

/* How far, in degrees, the normal of a floor leans at its edge with a face that rises at a slope.
 */
static double lean(const char *first, const char *second, double degrees) {
    buffer text = {0};
    const double x = cos(r3d_radians(degrees)), z = sin(r3d_radians(degrees));
    put(&text,
        "v 0 0 0\nv 0 1 0\nv -1 1 0\nv -1 0 0\nv %f 0 %f\nv %f 1 %f\n%s\nf 1 2 3 4\n%s\nf 1 5 6 "
        "2\n",
        x, z, x, z, first, second);
    r3d_mesh *mesh = take(&text);
    triangle *t = triangles_of(mesh, 4);
    const double angle = atan2(-t->normals[0].x, t->normals[0].z) * 180 / R3D_PI;
    free(t);
    r3d_mesh_destroy(mesh);
    return angle;
}

static void smoothing_groups_overrule_the_crease_angle(void **state) {
    (void)state;
    assert_near(lean("", "", 40), 20, 0.01);
    assert_near(lean("", "", 60), 0, 0);
    assert_near(lean("s 1", "", 90), 45, 0.01);
    assert_near(lean("s on", "g other", 90), 45, 0.01);
    assert_near(lean("s 1", "s 2", 10), 0, 0);
    assert_near(lean("s off", "", 10), 0, 0);
}

static void a_face_wound_the_other_way_keeps_a_normal_on_its_own_side(void **state) {
    (void)state;
    r3d_mesh *mesh = load_text(SQUARE "s 1\nf 1 2 3\nf 1 4 3\n");
    triangle *t = triangles_of(mesh, 2);
    for (int k = 0; k < 3; k++)
        assert_true(t[0].normals[k].z == 1 && t[1].normals[k].z == -1);
    free(t);
    r3d_mesh_destroy(mesh);
}

static void only_solids_that_face_outwards_are_closed(void **state) {
    (void)state;
    buffer text = {0};
    put_cube(&text, 0, 0, 0, 1, 5);
    assert_false(is_closed(&text));
    put_cube(&text, 0, 0, 0, -1, 6);
    assert_false(is_closed(&text));
    put(&text, SQUARE "f 1 2 3 4\nf 4 3 2 1\n");
    assert_false(is_closed(&text));
    /* Small enough that no ray meets it: first apart, then touching the other at a corner. */
    for (int round = 0; round < 4; round++) {
        const double size = round % 2 ? -0.001 : 0.001, corner = round < 2 ? -0.5 : -0.001;
        put_cube(&text, 0, 0, 0, 1, 6);
        put(&text, "l 1 7\n");
        const double at = size < 0 ? corner - size : corner;
        put_cube(&text, at, at, at, size, 6);
        assert_int_equal(is_closed(&text), size > 0);
    }
}

static void a_shell_that_turns_partly_inside_out_is_not_closed(void **state) {
    (void)state;
    buffer text = {0};
    /* Two pyramids on one base, the lower pushed up through the side of the upper. */
    static const char shape[] = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nv 0 0 4\nv %s\n"
                                "f 1 2 4\nf 2 3 4\nf 3 1 4\nf 2 1 5\nf 3 2 5\nf 1 3 5\n";
    put(&text, shape, "0 0 1");
    assert_true(is_closed(&text));
    put(&text, shape, "3 0 1");
    assert_false(is_closed(&text));
}

static void spot_is_closed_in_spite_of_its_seams(void **state) {
    (void)state;
    r3d_mesh *mesh = load_with(shared_file("models/spot/spot_triangulated.obj"), NULL);
    assert_true(mesh->nodes[0].closed);
    r3d_mesh_destroy(mesh);
}

static const float POSITIONS[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};

static void arrays_give_the_same_mesh_as_a_file(void **state) {
    (void)state;
    const uint32_t indices[] = {0, 1, 2, 3, 0, 2, 3};
    const r3d_mesh_section sections[] = {{4, 4, 0, "sheet"}, {2, 2, 0, NULL}, {1, 1, 0, "sheet"}};
    const float uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
    r3d_mesh *made = r3d_mesh_create(&(r3d_mesh_desc){.vertex_count = 4,
                                                      .positions = POSITIONS,
                                                      .uvs = uvs,
                                                      .index_count = 7,
                                                      .indices = indices,
                                                      .section_count = 3,
                                                      .sections = sections},
                                     NULL);
    r3d_mesh *loaded = load_text(SQUARE "g sheet\nf 1/1 2/2 3/3 4/4\ng\nl 1 3\ng sheet\np 4\n");
    assert_non_null(made);
    assert_int_equal(mesh_hash(made), mesh_hash(loaded));
    assert_int_equal(r3d_mesh_find_part(made, "default"), 1);
    assert_int_equal(r3d_mesh_find_material(made, "default"), 0);
    r3d_mesh_destroy(made);
    r3d_mesh_destroy(loaded);
}

static void bad_arrays_are_refused_by_name(void **state) {
    (void)state;
    const uint32_t indices[] = {0, 1, 4};
    const r3d_material materials[] = {
        {.shininess = 1}, {.emission.g = NAN}, {.uv_scale[1] = INFINITY}};
    const r3d_mesh_section painted = {.index_count = 3, .material = 1};
    const struct {
        r3d_mesh_desc desc;
        const char *message;
    } cases[] = {
        {{.vertex_count = 3}, "`positions` is NULL"},
        {{.vertex_count = 4, .positions = POSITIONS}, "no multiple of 3"},
        {{.material_count = 2, .materials = materials}, "material 1 holds a NaN"},
        {{.material_count = 1, .materials = materials + 2}, "material 0 holds a NaN or an inf"},
        {{.vertex_count = 4, .positions = POSITIONS, .index_count = 3, .indices = indices},
         "index 2 is 4"},
        {{.vertex_count = 3, .positions = POSITIONS, .section_count = 1, .sections = &painted},
         "uses material 1"},
        {{.vertex_count = 3, .positions = POSITIONS, .material_count = 1}, "`materials` is NULL"},
        {{.vertex_count = 3, .positions = POSITIONS, .crease_degrees = NAN}, "`crease_degrees`"}};
    r3d_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_null(r3d_mesh_create(&cases[i].desc, &error));
        assert_int_equal(error.code, R3D_ERROR_ARGUMENT);
        assert_contains(error.message, cases[i].message);
    }
    assert_null(r3d_mesh_create(NULL, NULL));
}

static void a_nan_vertex_drops_only_its_own_faces(void **state) {
    (void)state;
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 5, NAN, 0, INFINITY, 0, 0};
    const uint32_t indices[] = {0, 1, 3, 0, 1, 2, 4, 1, 2};
    r3d_mesh *mesh =
        r3d_mesh_create(&(r3d_mesh_desc){5, positions, .index_count = 9, .indices = indices}, NULL);
    assert_warning(mesh, "vertex 3 is NaN");
    assert_true(mesh->info.triangle_count == 1 && mesh->info.bounds.high.x == 1);
    assert_color(probe(&(r3d_object){.mesh = mesh}, 0.25, 0.25), 0xCCCCCC);
    r3d_mesh_destroy(mesh);
}

static void a_mesh_with_no_faces_is_valid_and_changes_nothing(void **state) {
    (void)state;
    const float with_nan[9] = {[4] = NAN};
    const r3d_mesh_desc descs[] = {
        {0}, {3, POSITIONS, .indices = (uint32_t[]){0}}, {3, with_nan, .colors = with_nan}};
    r3d_mesh *square = load_text("v 5 5 0\nv 6 5 0\nv 6 6 0\nv 5 6 0\nf 1 2 3 4\n");
    for (size_t i = 0; i < COUNT(descs); i++) {
        r3d_mesh *mesh = r3d_mesh_create(&descs[i], NULL);
        assert_non_null(mesh);
        assert_true(!mesh->info.triangle_count && r3d_vec3_length(mesh->info.bounds.high) == 0);
        const r3d_object objects[] = {{.mesh = mesh}, {.mesh = square}};
        assert_color(probe(objects, 0, 0), 0);
        for (uint32_t count = 1; count <= 2; count++) {
            r3d_scene scene = {.objects = objects, .object_count = count};
            scene.camera = r3d_camera_fit(&scene, 1);
            r3d_box box = {0};
            r3d_hit hit;
            assert_int_equal(r3d_scene_bounds(&scene, &box), count == 2);
            assert_near(box.low.x, count == 2 ? 5 : 0, 1e-6);
            assert_int_equal(r3d_pick(&scene, 9, 9, 4.5, 4.5, &hit, NULL), R3D_OK);
            assert_int_equal(hit.object, count == 2 ? 1 : R3D_NONE);
        }
        r3d_mesh_destroy(mesh);
    }
    r3d_mesh_destroy(square);
}

static void a_file_s_normals_are_turned_only_if_they_oppose_the_winding(void **state) {
    (void)state;
    r3d_mesh *mesh = load_text(SQUARE "vn 0 0 1\nvn 0 0 -1\nvn 0 1 -0.01\n"
                                      "f 1//1 2//1 3//1\nf 3//1 2//1 1//1\nf 1//2 2//2 3//2\n"
                                      "f 3//2 2//2 1//2\nf 1//3 2//3 3//3\n");
    triangle *t = triangles_of(mesh, 5);
    for (size_t i = 0; i < 4; i++) {
        assert_near(face_normal(&t[i]).z, i % 2 ? -0.5 : 0.5, 0);
        for (size_t k = 0; k < 3; k++)
            assert_near(t[i].normals[k].z, i % 2 ? -1 : 1, 0);
    }
    assert_near(t[4].normals[0].y, 1, 1e-3);
    free(t);
    r3d_mesh_destroy(mesh);

    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, down[] = {0, 0, -1, 0, 0, -1, 0, 0, -1};
    mesh = r3d_mesh_create(&(r3d_mesh_desc){3, corners, .normals = down}, NULL);
    t = triangles_of(mesh, 1);
    assert_near(t->normals[0].z, -1, 0);
    free(t);
    r3d_mesh_destroy(mesh);
}

/* One attribute of a corner of the mesh's first meshlet. */
static float corner_value(const r3d_mesh *mesh, uint32_t corner, r3d_attribute attribute) {
    const uint32_t word = r3d_meshlet_primitives(mesh->meshlets)[corner / 3];
    return r3d_meshlet_row(mesh->meshlets, mesh->groups, attribute)[word >> corner % 3 * 8 & 255];
}

static void optional_attributes_reach_their_rows_and_keep_vertices_apart(void **state) {
    (void)state;
    /* Two triangles in one place. Their first corners are equal in every way. */
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0};
    const float opacities[] = {0.25f, -1, NAN, 0.25f, 0.5f, 7},
                clamped[] = {0.25f, 0, 1, 0.25f, 0.5f, 1};
    const float uvs2[] = {1, 2, 3, 4, 5, 6, 1, 2, 7, 8, 9, 10};
    const float tangents[] = {2, 0, 0, 1, 0, 3, 0, -1,   0,   0, 0, 1,
                              2, 0, 0, 1, 0, 3, 0, 0.5f, NAN, 0, 0, -4};
    const float units[] = {1, 0, 0, 1, 0, 1, 0, -1, 1, 0, 0, 1,
                           1, 0, 0, 1, 0, 1, 0, 1,  1, 0, 0, -1};
    for (uint32_t set = 0; set < 8; set++) {
        r3d_mesh *mesh = r3d_mesh_create(
            &(r3d_mesh_desc){6, positions, .opacities = set & 1 ? opacities : NULL,
                             .uvs2 = set & 2 ? uvs2 : NULL, .tangents = set & 4 ? tangents : NULL},
            NULL);
        assert_int_equal(mesh->meshlets->row_count, 6 + set);
        assert_int_equal(mesh->meshlets->vertex_count, set == 0 ? 3 : set == 1 ? 4 : 5);
        for (uint32_t c = 0; c < 6; c++) {
            assert_near(corner_value(mesh, c, R3D_NORMAL_Z), 1, 0);
            if (set & 1)
                assert_near(corner_value(mesh, c, R3D_OPACITY), clamped[c], 0);
            for (uint32_t k = 0; k < 2 && set & 2; k++)
                assert_near(corner_value(mesh, c, R3D_U2 + k), uvs2[2 * c + k], 0);
            for (uint32_t k = 0; k < 4 && set & 4; k++)
                assert_near(corner_value(mesh, c, R3D_TANGENT_X + k), units[4 * c + k], 0);
        }
        r3d_mesh_destroy(mesh);
    }
}

static void a_run_may_go_without_an_attribute_that_the_next_has(void **state) {
    (void)state;
    r3d_task task = {.subject = "test"};
    r3d_builder b = {.task = &task,
                     .mesh = r3d_mesh_begin(&task, (r3d_heap){0}, &(r3d_threads){.count = 1})};
    r3d_vec3 *positions = r3d_builder_add_vertices(&b, R3D_POSITIONS, 0, 3);
    for (uint32_t i = 0; i < 3; i++)
        positions[i] = (r3d_vec3){i, 0, 0};
    memcpy(r3d_builder_add_vertices(&b, R3D_COLORS, 1, 1), (float[]){0.5f, 0.25f, 1}, 12);
    assert_true(r3d_builder_add_elements(&b, 1, 3, NULL, 0));
    for (uint32_t i = 0; i < 3; i++)
        assert_true(r3d_builder_add_run(
            &b, (r3d_run){R3D_POINTS, 1, R3D_NONE, .omits = i == 1 ? 0 : R3D_HAS_COLOR}));
    assert_true(r3d_builder_build(&b));
    r3d_builder_finish(&b);
    r3d_mesh *mesh = r3d_mesh_end(&task, b.mesh, NULL);
    assert_true(mesh->group_count == 2 && mesh->groups[0].primitive_count == 2);
    assert_int_equal(mesh->groups[0].attributes, R3D_HAS_POSITION);
    assert_near(*r3d_meshlet_row(&mesh->meshlets[1], &mesh->groups[1], R3D_GREEN), 0.25, 0);
    r3d_mesh_destroy(mesh);
}

typedef struct greedy_jobs {
    r3d_task task;
    uint32_t items_seen;
} greedy_jobs;

static void take_a_kilobyte(void *context, r3d_slice slice) {
    greedy_jobs *g = context;
    assert_int_equal(slice.first, g->items_seen);
    g->items_seen = slice.end;
    r3d_task_scratch(&g->task, 1000, 1);
}

static void a_job_that_runs_out_of_memory_ends_the_run(void **state) {
    (void)state;
    r3d_heap heap = {0};
    greedy_jobs g = {.task = {.heap = &heap, .subject = "test"}};
    g.task.jobs = r3d_jobs_create(&heap, &(r3d_threads){.count = 1}, NULL);
    heap.limit = heap.used + 5500;
    assert_true(r3d_task_run(&g.task, 25, 10, take_a_kilobyte, &g, 0));
    assert_int_equal(g.items_seen, 25);

    g.items_seen = 0;
    assert_false(r3d_task_run(&g.task, 100, 10, take_a_kilobyte, &g, 0));
    assert_int_equal(g.items_seen, 30);
    assert_int_equal(g.task.error.code, R3D_ERROR_LIMIT);
    assert_null(r3d_task_scratch(&g.task, 1, 1));

    r3d_heap_free_list(&heap, &g.task.scratch);
    r3d_jobs_destroy(g.task.jobs);
    assert_int_equal(heap.used, 0);
}

static void each_geometry_is_closed_or_not_by_itself(void **state) {
    (void)state;
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const r3d_mesh_section sections[] = {{.index_count = 3}, {.index_count = 12}};
    const r3d_mesh_node node = {.first_section = 1};
    r3d_mesh *mesh = r3d_mesh_create(
        &(r3d_mesh_desc){4, positions, .index_count = 15, .indices = indices, .section_count = 2,
                         .sections = sections, .node_count = 1, .nodes = &node},
        NULL);
    assert_true(mesh->node_count == 2 && !mesh->nodes[0].closed && mesh->nodes[1].closed);
    r3d_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshlets_are_full_small_and_hold_each_triangle_once),
        cmocka_unit_test(a_cube_has_hard_edges_and_merged_vertices_at_any_scale),
        cmocka_unit_test(a_curved_surface_gets_its_true_normals),
        cmocka_unit_test(smoothing_groups_overrule_the_crease_angle),
        cmocka_unit_test(a_face_wound_the_other_way_keeps_a_normal_on_its_own_side),
        cmocka_unit_test(only_solids_that_face_outwards_are_closed),
        cmocka_unit_test(a_shell_that_turns_partly_inside_out_is_not_closed),
        cmocka_unit_test(spot_is_closed_in_spite_of_its_seams),
        cmocka_unit_test(arrays_give_the_same_mesh_as_a_file),
        cmocka_unit_test(bad_arrays_are_refused_by_name),
        cmocka_unit_test(a_nan_vertex_drops_only_its_own_faces),
        cmocka_unit_test(a_mesh_with_no_faces_is_valid_and_changes_nothing),
        cmocka_unit_test(a_file_s_normals_are_turned_only_if_they_oppose_the_winding),
        cmocka_unit_test(optional_attributes_reach_their_rows_and_keep_vertices_apart),
        cmocka_unit_test(a_run_may_go_without_an_attribute_that_the_next_has),
        cmocka_unit_test(a_job_that_runs_out_of_memory_ends_the_run),
        cmocka_unit_test(each_geometry_is_closed_or_not_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
