/* The core alone, seen through a backend that records and checks its lists. */
#include "shapes.h"

typedef struct recorder {
    r3d_target target;
    char calls[64], fail_in;
    uint32_t attributes, next_row;
    size_t counts[R3D_TRIANGLES + 1];
    double area;
    bool depth_test;
} recorder;

static r3d_status note(recorder *self, char call, r3d_error *error) {
    self->calls[strlen(self->calls)] = call;
    return call == self->fail_in ? r3d_error_set(error, R3D_ERROR_BACKEND, "failed in %c", call)
                                 : R3D_OK;
}

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    *target = ((recorder *)user)->target;
    return note(user, 'b', error);
}

static void record_primitive(recorder *self, const r3d_batch *batch, uint32_t index) {
    double x[3] = {0}, y[3] = {0};
    for (uint32_t k = 0; k < batch->kind; k++) {
        assert_true((batch->primitives[index] >> 8 * k & 255) < batch->stride);
        const r3d_vertex vertex = r3d_batch_vertex(batch, index, k);
        x[k] = vertex.at[R3D_X];
        y[k] = vertex.at[R3D_Y];
        assert_true(x[k] >= batch->left && x[k] <= batch->right && y[k] >= batch->top &&
                    y[k] <= batch->bottom);
        assert_true(fmod(x[k] * 256, 1) == 0 && fmod(y[k] * 256, 1) == 0 &&
                    vertex.at[R3D_DEPTH] > 0);
    }
    self->counts[batch->kind]++;
    if (batch->kind != R3D_TRIANGLES)
        return;
    const double area = ((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2;
    assert_true(area > 0);
    self->area += area;
}

static r3d_status record(void *user, const r3d_draw_list *list, r3d_error *error) {
    recorder *self = user;
    assert_int_equal(list->top, self->next_row);
    self->next_row = list->bottom;
    self->depth_test = list->depth_test;
    for (uint32_t i = 0; i < list->batch_count; i++) {
        const r3d_batch *batch = &list->batches[i];
        assert_in_range(batch->count, 1, R3D_BATCH_PRIMITIVES);
        assert_true(batch->right <= self->target.width && batch->bottom <= self->target.height);
        assert_int_equal(!batch->paint->image, !(batch->attributes & R3D_HAS_UV));
        self->attributes |= batch->attributes;
        for (uint32_t k = 0; k < batch->count; k++)
            record_primitive(self, batch, k);
    }
    return note(self, 'd', error);
}

static r3d_status end(void *user, bool complete, r3d_error *error) {
    return note(user, complete ? 'e' : 'x', error);
}

enum {
    INTERPOLATES = R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE,
    ALL = INTERPOLATES | R3D_CAN_DEPTH | R3D_CAN_LIGHT | R3D_CAN_LINES
};

static recorder run(const r3d_scene *scene, uint32_t can, r3d_stats *stats) {
    recorder self = {.target = {200, 100, can, 0}};
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    assert_int_equal(
        r3d_render(renderer, scene, &(r3d_backend){begin, record, end, NULL, &self}, NULL), R3D_OK);
    assert_string_equal(self.calls, "bde");
    if (stats)
        *stats = r3d_renderer_stats(renderer);
    r3d_renderer_destroy(renderer);
    return self;
}

static void lists_keep_the_contract_from_any_view(void **state) {
    uint64_t seed = 1;
    r3d_mesh *ring = make_torus(colored(1, 1, 1), 10, r3d_mat4_identity());
    const r3d_object object = {.mesh = ring};
    size_t triangles = 0;
    for (int i = 0; i < 96; i++) {
        const r3d_scene scene = {
            .objects = &object,
            .object_count = 1,
            .camera = {.eye = random_vec3(&seed, 2), .projection = (r3d_projection)(i % 2)},
            .mode = (r3d_mode)(i / 2 % 4),
            .shading = (r3d_shading)(i / 8 % 4),
            .line_width = 3};
        triangles += run(&scene,
                         i < 32   ? ALL
                         : i < 64 ? ALL & ~R3D_CAN_LINES
                                  : 0,
                         NULL)
                         .counts[R3D_TRIANGLES];
    }
    assert_true(triangles > 5000);
    r3d_mesh_destroy(ring);
}

static void a_backend_gets_only_the_attributes_that_it_can_use(void **state) {
    r3d_material material = colored(1, 1, 1);
    r3d_texture *noise = make_noise(4, 4, false);
    material.texture = noise;
    material.specular = material.diffuse;
    material.shininess = 9;
    r3d_mesh *square = make_square(material);
    const r3d_object object = {.mesh = square};
    const r3d_scene scene = {.objects = &object, .object_count = 1, .camera = flat_camera(4)};
    assert_int_equal(run(&scene, ALL, NULL).attributes,
                     R3D_HAS_POSITION | R3D_HAS_UV | R3D_HAS_NORMAL);
    assert_int_equal(run(&scene, INTERPOLATES, NULL).attributes,
                     R3D_HAS_POSITION | R3D_HAS_UV | R3D_HAS_COLOR | R3D_HAS_GLOW);
    assert_int_equal(run(&scene, 0, NULL).attributes & ~R3D_HAS_COLOR, R3D_HAS_POSITION);
    assert_true(run(&scene, ALL, NULL).depth_test);
    assert_false(run(&scene, INTERPOLATES, NULL).depth_test);
    assert_near(run(&scene, ALL, NULL).area, 50 * 50, 0);
    r3d_mesh_destroy(square);
    r3d_texture_destroy(noise);
}

static void statistics_count_what_was_given_culled_and_drawn(void **state) {
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_object objects[] = {{.mesh = cube}, {.mesh = cube, .world = placed(100, 0, 0, 1)}};
    r3d_scene scene = {.objects = objects, .object_count = 2, .camera = {.eye = {5, 6, 7}}};
    r3d_stats stats;
    assert_int_equal(run(&scene, ALL, &stats).counts[R3D_TRIANGLES], 6);
    assert_true(stats.triangles_given == 24 && stats.triangles_culled == 18 &&
                stats.triangles_drawn == 6);
    assert_near(stats.prepare_ms + stats.transform_ms + stats.order_ms + stats.adapt_ms +
                    stats.backend_ms,
                stats.total_ms, 1e-6);
    assert_true(stats.total_ms > 0);
    scene.mode = R3D_MODE_WIRE;
    const recorder wire = run(&scene, ALL, &stats);
    assert_true(wire.counts[R3D_TRIANGLES] == 0 && wire.counts[R3D_LINES] == stats.lines_drawn);
    /* Twelve edges, of which each part draws the four round the lid. */
    assert_int_equal(stats.lines_drawn, 16);
    r3d_mesh_destroy(cube);
}

static void a_failed_call_stops_the_frame_and_the_next_one_works(void **state) {
    const char *calls[] = {"b", "bdx", "bde"};
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    const r3d_scene empty = {0};
    for (int i = 0; i < 3; i++) {
        recorder self = {.target = {9, 9, 0, 0}, .fail_in = "bde"[i]};
        r3d_backend backend = {begin, record, end, NULL, &self};
        r3d_error error;
        assert_int_equal(r3d_render(renderer, &empty, &backend, &error), R3D_ERROR_BACKEND);
        assert_int_equal(error.message[strlen("failed in ")], self.fail_in);
        assert_string_equal(self.calls, calls[i]);
        self = (recorder){.target = self.target};
        assert_int_equal(r3d_render(renderer, &empty, &backend, &error), R3D_OK);
        assert_string_equal(self.calls, "bde");
    }
    r3d_renderer_destroy(renderer);
}

static void assert_refused(r3d_renderer *renderer, const r3d_scene *scene, const char *cause) {
    recorder self = {.target = {9, 9, 0, 0}};
    r3d_error error = {0};
    assert_int_not_equal(
        r3d_render(renderer, scene, &(r3d_backend){begin, record, end, NULL, &self}, &error),
        R3D_OK);
    assert_contains(error.message, cause);
}

static void bad_input_is_refused_with_its_cause(void **state) {
    r3d_renderer *renderer = r3d_renderer_create(NULL, NULL);
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    const r3d_camera good = {.eye = {1, 2, 3}};
    const r3d_override lost = {r3d_mesh_find_part(cube, "absent"), R3D_ANY, colored(1, 1, 1)};
    const r3d_object objects[] = {{.mesh = cube},
                                  {0},
                                  {.mesh = cube, .world = placed(NAN, 0, 0, 1)},
                                  {.mesh = cube, .world = {{1, 0, 0, 1}}},
                                  {.mesh = cube, .overrides = &lost, .override_count = 1}};
    const char *causes[] = {NULL, "mesh of object 0 is NULL", "matrix of object 0 holds a NaN",
                            "not affine", "part"};
    for (size_t i = 1; i < COUNT(objects); i++)
        assert_refused(renderer,
                       &(r3d_scene){.objects = &objects[i], .object_count = 1, .camera = good},
                       causes[i]);
    r3d_light lights[R3D_MAX_LIGHTS + 1];
    for (size_t i = 0; i < COUNT(lights); i++)
        lights[i] = (r3d_light){.kind = R3D_LIGHT_POINT};
    assert_refused(renderer, &(r3d_scene){.lights = lights, .light_count = COUNT(lights)}, "limit");
    assert_refused(renderer, &(r3d_scene){.objects = objects, .object_count = 1},
                   "eye is on its target");
    assert_refused(renderer, &(r3d_scene){.camera = {.eye = {NAN, 0, 1}}}, "NaN");
    assert_refused(renderer, &(r3d_scene){.camera = {.eye = {0, 0, 1}, .fov_degrees = 180}},
                   "field of view");
    assert_refused(renderer, &(r3d_scene){.object_count = 1}, "objects are NULL");
    assert_refused(renderer, &(r3d_scene){.order = R3D_ORDER_DEPTH}, "no depth buffer");
    assert_refused(renderer, NULL, "scene is NULL");
    assert_refused(NULL, &(r3d_scene){0}, "renderer is NULL");
    r3d_error error;
    assert_int_equal(
        r3d_render(renderer, &(r3d_scene){0}, &(r3d_backend){.begin = begin, .end = end}, &error),
        R3D_ERROR_ARGUMENT);
    assert_contains(error.message, "\"draw\"");
    assert_int_equal(r3d_render(renderer, &(r3d_scene){0}, NULL, NULL), R3D_ERROR_ARGUMENT);
    r3d_renderer_destroy(renderer);
    r3d_mesh_destroy(cube);
}

static void extreme_matrices_and_cameras_give_a_sound_list(void **state) {
    const double values[] = {0, 1e-300, 1e-40, 1e-9, 1, 1e9, 1e38, 1e150, 1e300};
    r3d_mesh *cube = make_cube(colored(1, 1, 1));
    for (size_t i = 0; i < 2 * COUNT(values) * COUNT(values); i++) {
        const double a = values[i / 2 % COUNT(values)], b = values[i / 2 / COUNT(values)];
        const r3d_object object = {.mesh = cube, .world = r3d_mat4_scaling((r3d_vec3){a, 1, b})};
        const r3d_scene scene = {.objects = &object,
                                 .object_count = 1,
                                 .mode = R3D_MODE_SOLID_WIRE,
                                 .camera = {.eye = {3, 2, fmin(a, 1e100)},
                                            .projection = (r3d_projection)(i % 2),
                                            .fov_degrees = fmin(b, 179.999),
                                            .height = a}};
        run(&scene, ALL, NULL);
        free(draw(&scene, 40, 30).pixels);
    }
    r3d_mesh_destroy(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_keep_the_contract_from_any_view),
        cmocka_unit_test(a_backend_gets_only_the_attributes_that_it_can_use),
        cmocka_unit_test(statistics_count_what_was_given_culled_and_drawn),
        cmocka_unit_test(a_failed_call_stops_the_frame_and_the_next_one_works),
        cmocka_unit_test(bad_input_is_refused_with_its_cause),
        cmocka_unit_test(extreme_matrices_and_cameras_give_a_sound_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
