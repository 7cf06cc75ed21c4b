/* Triangles that all face one way and add up to a polygon's area cover it exactly. */
#include "meshes.h"

typedef struct outline {
    int count;
    float (*at)[3];
} outline;

static void add(outline *o, double x, double y) {
    if (!o->at)
        o->at = calloc(1 << 15, sizeof *o->at);
    o->at[o->count][0] = (float)x;
    o->at[o->count++][1] = (float)y;
}

static triangle *cut(const outline *o) {
    const r3d_mesh_section polygon = {.index_count = o->count, .corners = o->count};
    r3d_mesh *mesh = r3d_mesh_create(&(r3d_mesh_desc){.vertex_count = o->count,
                                                      .positions = *o->at,
                                                      .section_count = 1,
                                                      .sections = &polygon},
                                     NULL);
    assert_non_null(mesh);
    assert_int_equal(r3d_mesh_get_info(mesh)->triangle_count, o->count - 2);
    triangle *triangles = triangles_of(mesh, o->count - 2);
    r3d_mesh_destroy(mesh);
    return triangles;
}

/* `bridges` is the length of the sides that are no edges. Frees the outline. */
static void assert_covered(outline o, double bridges) {
    double area = 0, perimeter = -bridges, covered = 0, edges = 0;
    for (int i = 0; i < o.count; i++) {
        const float *a = o.at[i], *b = o.at[(i + 1) % o.count];
        area += ((double)a[0] * b[1] - (double)a[1] * b[0]) / 2;
        perimeter += hypot((double)a[0] - b[0], (double)a[1] - b[1]);
    }
    triangle *triangles = cut(&o);
    for (const triangle *t = triangles; t < triangles + o.count - 2; t++) {
        const double own = face_normal(t).z;
        assert_true(own * area >= 0);
        covered += own;
        for (int k = 0; k < 3 && own != 0; k++)
            if (t->edges >> k & 1)
                edges += r3d_vec3_length(r3d_vec3_sub(t->at[k], t->at[(k + 1) % 3]));
    }
    assert_near(covered, area, fabs(area) * 1e-9);
    assert_near(edges, perimeter, perimeter * 1e-9);
    free(triangles);
    free(o.at);
}

static void random_stars_are_covered_either_way_round(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        outline o = {0};
        const int count = round == 199 ? 10000 : 4 + round % 50;
        for (int i = 0; i < count; i++) {
            const double angle = (round % 2 ? 2 : -2) * R3D_PI * i / count,
                         radius = random_in(&seed, 0.1, 1);
            add(&o, radius * cos(angle), radius * sin(angle));
        }
        assert_covered(o, 0);
    }
}

static void a_spiral_is_covered(void **state) {
    (void)state;
    outline o = {0};
    for (int i = 0; i < 10000; i++) {
        const double angle = (i < 5000 ? i : 9999 - i) * 0.05, radius = angle + (i < 5000 ? 5 : 2);
        add(&o, radius * cos(angle), radius * sin(angle));
    }
    assert_covered(o, 0);
}

/* Whole coordinates put many corners in line with each other, and some on top of each other. */
static void skylines_with_straight_and_repeated_corners_are_covered(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 300; round++) {
        outline o = {0};
        const int width = round == 299 ? 3000 : 2 + round % 20;
        for (int x = 0; x <= width; x += round % 2 ? 1 : width)
            add(&o, x, 0);
        for (int x = width; x > 0; x--) {
            const double height = floor(random_in(&seed, 1, 4));
            add(&o, x, height);
            add(&o, x - 1, height);
        }
        assert_covered(o, 0);
    }
}

static void holes_stay_open_and_their_bridges_are_no_edges(void **state) {
    (void)state;
    for (int holes = 1; holes <= 6; holes++)
        for (int start = 0; start < 8 * holes; start++) {
            outline plain = {0}, turned = {0};
            add(&plain, 0, 0);
            for (int x = 1; x < 2 * holes; x += 2) {
                const int path[][2] = {{0, 0}, {0, 1}, {0, 2}, {1, 2}, {1, 1}, {0, 1}, {0, 0}};
                for (size_t i = 0; i < COUNT(path); i++)
                    add(&plain, x + path[i][0], path[i][1]);
            }
            add(&plain, 2 * holes + 1, 0);
            add(&plain, 2 * holes + 1, 3);
            add(&plain, 0, 3);
            for (int i = 0; i < plain.count; i++)
                add(&turned, plain.at[(i + start) % plain.count][0],
                    plain.at[(i + start) % plain.count][1]);
            assert_covered(turned, 2 * holes);
            free(plain.at);
        }
}

static void an_outline_that_crosses_itself_still_gives_all_its_triangles(void **state) {
    (void)state;
    uint64_t seed = 6;
    outline o = {0};
    for (int i = 0; i < 3000; i++)
        add(&o, random_in(&seed, -1, 1), random_in(&seed, -1, 1));
    free(cut(&o));
    free(o.at);
}

static double diagonal_of(const char *vertices) {
    buffer text = {0};
    put(&text, "%sf 1 2 3 4\n", vertices);
    r3d_mesh *mesh = load_text(text.data);
    triangle *t = triangles_of(mesh, 2);
    const int k = t->edges == 6 ? 0 : t->edges == 5 ? 1 : 2;
    const double length = r3d_vec3_length(r3d_vec3_sub(t->at[k], t->at[(k + 1) % 3]));
    free(t);
    free(text.data);
    r3d_mesh_destroy(mesh);
    return length;
}

static void a_quad_is_cut_along_its_shorter_diagonal_if_that_is_inside(void **state) {
    (void)state;
    assert_near(diagonal_of("v -3 0 0\nv 0 -1 0\nv 3 0 0\nv 0 1 0\n"), 2, 0);
    assert_near(diagonal_of("v 0 -1 1\nv 3 0 0\nv 0 1 1\nv -3 0 0\n"), 2, 0);
    assert_near(diagonal_of("v -1 0 0\nv 0 1 0\nv 1 0 0\nv 0 9 0\n"), 8, 0);
    assert_near(diagonal_of("v 0 1 0\nv 1 0 0\nv 0 9 0\nv -1 0 0\n"), 8, 0);
}

/* Each face is a warped polygon, and is there again backwards, from another corner. */
static void both_sides_of_a_face_get_the_same_triangles(void **state) {
    (void)state;
    enum { FACES = 300 };
    uint64_t seed = 51;
    for (int corners = 4; corners <= 9; corners++) {
        buffer text = {0};
        for (int i = 0; i < FACES * corners; i++) {
            const double angle = 2 * R3D_PI * i / corners;
            const int place = i / corners;
            put(&text, "v %.3f %.3f %.3f\nvt %d 0\nvt %d 1\n", 3 * place + cos(angle), sin(angle),
                random_in(&seed, 0, 0.02), i, i);
        }
        for (int i = 0; i < 2 * FACES * (corners - 2); i++) {
            const int back = i / (FACES * (corners - 2)), face = i / (corners - 2) % FACES,
                      k = i % (corners - 2);
            const int fan[3] = {back, back ? k + 3 : k + 1, k + 2};
            put(&text, "f");
            for (int c = 0; c < 3; c++) {
                const int index = face * corners + fan[c] % corners;
                put(&text, " %d/%d", index + 1, 2 * index + 1 + back);
            }
            put(&text, "\n");
        }
        r3d_mesh *mesh = load_text(text.data);
        const size_t per_face = (size_t)corners - 2, half = FACES * per_face;
        triangle *all = triangles_of(mesh, 2 * half);
        for (size_t i = 0; i < 3 * half; i++) {
            const triangle *front = &all[i / 3], *back = &all[half + i / 3 - i / 3 % per_face];
            for (size_t k = 1;
                 k < per_face && r3d_vec3_length(r3d_vec3_sub(front->at[1], back->at[1])) > 0; k++)
                back++;
            assert_true(r3d_vec3_length(r3d_vec3_sub(front->at[i % 3], back->at[2 - i % 3])) == 0);
            assert_true(front->uvs[i % 3][0] == back->uvs[2 - i % 3][0]);
            assert_true(front->uvs[i % 3][1] == 0 && back->uvs[i % 3][1] == 1);
        }
        free(all);
        free(text.data);
        r3d_mesh_destroy(mesh);
    }
}

static void a_tetrahedron_is_no_two_sided_face(void **state) {
    (void)state;
    r3d_mesh *mesh = load_text("v 0 0 0\nv 1 0 0.5\nv 1 1 0\nv 0 1 0.5\nvt 0 0\n"
                               "f 1/1 3/1 2/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\nf 2/1 4/1 1/1\n");
    triangle *all = triangles_of(mesh, 4);
    double volume = 0;
    for (size_t i = 0; i < 4; i++)
        volume += r3d_vec3_dot(face_normal(&all[i]), all[i].at[0]) / 3;
    assert_near(volume, 1.0 / 6, 1e-6);
    free(all);
    r3d_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_stars_are_covered_either_way_round),
        cmocka_unit_test(a_spiral_is_covered),
        cmocka_unit_test(skylines_with_straight_and_repeated_corners_are_covered),
        cmocka_unit_test(holes_stay_open_and_their_bridges_are_no_edges),
        cmocka_unit_test(an_outline_that_crosses_itself_still_gives_all_its_triangles),
        cmocka_unit_test(a_quad_is_cut_along_its_shorter_diagonal_if_that_is_inside),
        cmocka_unit_test(both_sides_of_a_face_get_the_same_triangles),
        cmocka_unit_test(a_tetrahedron_is_no_two_sided_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
