/* Subdivision, and how ordering and subdivision use threads and memory. */
#include "conformance/sketch.h"
#include "lower/subdivide.h"
#include "painter.h"

static void subdividing_opens_no_cracks_beside_other_materials(void **state) {
    static const uint32_t abilities[] = {0, R3D_CAN_SMOOTH, R3D_CAN_SMOOTH | R3D_CAN_TEXTURE};
    sketch *model = sketch_start();
    sketch_checks(model, 255);
    sketch_ball(model, WHITE, (r3d_vec3){0, 0, 0}, 1, 6);
    for (uint32_t i = 0; i < model->section_count; i += 2)
        model->sections[i].material = RED;
    const r3d_scene scene = sketch_scene(model, (r3d_vec3){0.2, 0.3, 0.7});
    for (uint32_t i = 0; i < COUNT(abilities); i++) {
        painter_backend *target = painter_create(640, 480, abilities[i]);
        render_once(&scene, &target->backend, NULL);
        assert_true(target->triangles > 100);
        for (uint32_t pixel = 0; pixel < 640 * 480; pixel++)
            assert_int_equal(target->layers[pixel], 1);
        target->rounds = true;
        render_once(&scene, &target->backend, NULL);
        assert_null(memchr(target->layers, 0, (size_t)640 * 480));
        painter_destroy(target);
    }
    sketch_free(model);
}

/* On the floor y = 0, seen from (0, 1, 3) along -z with a field of 90 degrees, u is x and v is z.
 */
static r3d_status check_floor(void *user, const r3d_draw_list *list, r3d_error *error) {
    (void)error;
    for (uint32_t b = 0; b < list->batch_count; b++) {
        for (uint32_t i = 0; i < list->batches[b].count; i++) {
            double mean[R3D_ATTRIBUTE_COUNT] = {0};
            for (uint32_t k = 0; k < 3 * R3D_ATTRIBUTE_COUNT; k++)
                mean[k / 3] += r3d_batch_vertex(&list->batches[b], i, k % 3).at[k / 3] / 3.0;
            const double distance = 3 - (mean[R3D_V] - 1);
            assert_near(hypot(200 + 200 * mean[R3D_U] / distance - mean[R3D_X],
                              200 + 200 / distance - mean[R3D_Y]),
                        0, 1);
            ((painter_backend *)user)->triangles++;
        }
    }
    return R3D_OK;
}

static void an_affine_texture_lands_within_a_pixel(void **state) {
    sketch *model = sketch_start();
    sketch_checks(model, 255);
    SKETCH(model, WHITE, {-9, 0, 2.5}, {9, 0, 2.5}, {9, 0, -40}, {-9, 0, -40});
    r3d_scene scene = sketch_scene(model, (r3d_vec3){0, 1, 3});
    scene.camera.target = (r3d_vec3){0, 1, 0};
    scene.camera.fov_degrees = 90;
    painter_backend *target = painter_create(400, 400, R3D_CAN_SMOOTH | R3D_CAN_TEXTURE);
    target->backend.draw = check_floor;
    render_once(&scene, &target->backend, NULL);
    assert_in_range(target->triangles, 50, 3000);
    scene.camera.projection = R3D_ORTHOGRAPHIC;
    scene.camera.eye.y = 3;
    painter_destroy(target);
    target = painter_create(400, 400, R3D_CAN_SMOOTH | R3D_CAN_TEXTURE);
    render_once(&scene, &target->backend, NULL);
    assert_in_range(target->triangles, 1, 8);
    painter_destroy(target);
    sketch_free(model);
}

static r3d_status begin_huge(void *user, const r3d_frame *frame, r3d_target *target,
                             r3d_error *error) {
    (void)user, (void)frame, (void)error;
    *target = (r3d_target){.width = R3D_MAX_TARGET_SIZE, .height = R3D_MAX_TARGET_SIZE};
    return R3D_OK;
}

static r3d_status count_triangles(void *user, const r3d_draw_list *list, r3d_error *error) {
    (void)error;
    for (uint32_t b = 0; b < list->batch_count; b++)
        ((painter_backend *)user)->triangles += list->batches[b].count;
    return R3D_OK;
}

static void subdivision_is_bounded_on_a_huge_target(void **state) {
    sketch *model = sketch_start();
    sketch_checks(model, 255);
    model->materials[WHITE].uv_scale[0] = model->materials[WHITE].uv_scale[1] = 500;
    sketch_square(model, WHITE, (r3d_vec3){0, 0, 0}, 5);
    painter_backend *target = painter_create(1, 1, 0);
    target->backend.begin = begin_huge;
    target->backend.draw = count_triangles;
    const r3d_scene scene = sketch_scene(model, (r3d_vec3){0, 0, 3});
    render_once(&scene, &target->backend, NULL);
    assert_in_range(target->triangles, R3D_MAX_SUBDIVISIONS / 8, R3D_MAX_SUBDIVISIONS + 8);
    painter_destroy(target);
    sketch_free(model);
}

static r3d_scene busy_scene(sketch *model, uint32_t triangles) {
    sketch_checks(model, 100);
    model->materials[BLUE].transparency = 0.5f;
    sketch_soup(model, &(uint64_t){21}, triangles, 1, 0.25);
    sketch_ball(model, RED, (r3d_vec3){0, 0, 0}, 0.8, 4 + triangles / 50);
    SKETCH(model, YELLOW, {-1, -1, -1}, {1, 1, 1});
    r3d_scene scene = sketch_scene(model, aside);
    scene.shading = R3D_SHADING_GOURAUD;
    return scene;
}

static void any_number_of_threads_gives_the_same_list(void **state) {
    sketch *model = sketch_start();
    r3d_scene scene = busy_scene(model, 1500);
    painter_backend *target = painter_create(160, 120, 0);
    for (scene.order = R3D_ORDER_EXACT; scene.order <= R3D_ORDER_FAST; scene.order++) {
        render_once(&scene, &target->backend, &(r3d_renderer_desc){.threads.count = 1});
        const uint64_t alone = target->hash;
        for (uint32_t threads = 2; threads <= 5; threads += 3) {
            render_once(&scene, &target->backend, &(r3d_renderer_desc){.threads.count = threads});
            assert_true(target->hash == alone);
        }
    }
    painter_destroy(target);
    sketch_free(model);
}

static void a_steady_frame_allocates_nothing(void **state) {
    sketch *model = sketch_start();
    const r3d_scene scene = busy_scene(model, 600);
    painter_backend *target = painter_create(160, 120, 0);
    allocation_counter counter = {0};
    const r3d_renderer_desc desc = {.allocator = counting_allocator(&counter), .threads.count = 3};
    r3d_renderer *renderer = r3d_renderer_create(&desc, NULL);
    must_render(renderer, &scene, &target->backend);
    const size_t after_first = counter.allocations;
    for (uint32_t frame = 0; frame < 5; frame++)
        must_render(renderer, &scene, &target->backend);
    assert_int_equal(counter.allocations, after_first);
    r3d_renderer_destroy(renderer);
    painter_destroy(target);
    sketch_free(model);
}

static void each_failed_allocation_is_an_error_and_the_next_frame_is_right(void **state) {
    sketch *model = sketch_start();
    r3d_scene scene = busy_scene(model, 300);
    painter_backend *target = painter_create(96, 72, 0);
    for (scene.order = R3D_ORDER_EXACT; scene.order <= R3D_ORDER_FAST; scene.order++) {
        render_once(&scene, &target->backend, NULL);
        const uint64_t right = target->hash;
        bool failed = true;
        for (size_t nth = 1; failed; nth++) {
            allocation_counter counter = {0};
            const r3d_renderer_desc desc = {.allocator = counting_allocator(&counter),
                                            .threads.count = 1};
            r3d_renderer *renderer = r3d_renderer_create(&desc, NULL);
            counter.fail_at = counter.allocations + nth;
            const r3d_status status = r3d_render(renderer, &scene, &target->backend, NULL);
            failed = counter.allocations >= counter.fail_at;
            assert_int_equal(status, failed ? R3D_ERROR_MEMORY : R3D_OK);
            counter.fail_at = 0;
            must_render(renderer, &scene, &target->backend);
            assert_true(target->hash == right);
            r3d_renderer_destroy(renderer);
            assert_int_equal(counter.bytes, 0);
        }
    }
    painter_destroy(target);
    sketch_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subdividing_opens_no_cracks_beside_other_materials),
        cmocka_unit_test(an_affine_texture_lands_within_a_pixel),
        cmocka_unit_test(subdivision_is_bounded_on_a_huge_target),
        cmocka_unit_test(any_number_of_threads_gives_the_same_list),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_the_next_frame_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
