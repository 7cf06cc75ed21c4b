/* What a backend is told of a material, and which attributes come with it. */
#include "shapes.h"

enum {
    OF_0_1_0 =
        R3D_CAN_DEPTH | R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_LIGHT,
    EVERYTHING = OF_0_1_0 | R3D_CAN_MATERIAL | R3D_CAN_TANGENTS
};

/* The first batch of a frame, and its top left corner. */
typedef struct first_batch {
    uint32_t can, attributes;
    r3d_paint paint;
    r3d_material material;
    r3d_vertex corner;
} first_batch;

static r3d_status begin(void *user, const r3d_frame *frame, r3d_target *target, r3d_error *error) {
    *target = (r3d_target){.width = 64, .height = 64, .can = ((first_batch *)user)->can};
    return R3D_OK;
}

static r3d_status keep_first(void *user, const r3d_draw_list *list, r3d_error *error) {
    first_batch *self = user;
    const r3d_batch *batch = list->batches;
    assert_true(list->batch_count > 0);
    *self = (first_batch){
        self->can, batch->attributes, *batch->paint, *batch->paint->material, {{64, 64}}};
    for (uint32_t i = 0; i < 3u * batch->count; i++) {
        const r3d_vertex v = r3d_batch_vertex(batch, i / 3, i % 3);
        if (v.at[R3D_X] + v.at[R3D_Y] < self->corner.at[R3D_X] + self->corner.at[R3D_Y])
            self->corner = v;
    }
    return R3D_OK;
}

static r3d_status end(void *user, bool complete, r3d_error *error) { return R3D_OK; }

/* A square that has every attribute but opacity. Its top left corner has the UVs (0, 1) and (2, 5).
 */
static first_batch first_of(r3d_material material, r3d_mat4 world, uint32_t can) {
    r3d_mesh *mesh = must_create(&(r3d_mesh_desc){
        .vertex_count = 4,
        .positions = (const float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
        .uvs = (const float[]){0, 0, 1, 0, 1, 1, 0, 1},
        .uvs2 = (const float[]){2, 3, 4, 3, 4, 5, 2, 5},
        .tangents = (const float[]){3, 0, 0, 1, 3, 0, 0, 1, 3, 0, 0, 1, 3, 0, 0, 1},
        .section_count = 1,
        .sections = &(r3d_mesh_section){.index_count = 4, .corners = 4},
        .material_count = 1,
        .materials = &material});
    first_batch first = {.can = can};
    render_once(&(r3d_scene){.objects = &(r3d_object){.mesh = mesh, .world = world},
                             .object_count = 1,
                             .camera = flat_camera(4)},
                &(r3d_backend){begin, keep_first, end, NULL, &first}, NULL);
    r3d_mesh_destroy(mesh);
    return first;
}

static void attributes_that_nothing_uses_are_left_out(void **state) {
    const first_batch first = first_of(colored(1, 1, 1), r3d_mat4_identity(), EVERYTHING);
    assert_int_equal(first.attributes, R3D_HAS_POSITION | R3D_HAS_NORMAL);
}

static void a_backend_that_lights_pixels_finds_the_terms_in_the_paint(void **state) {
    r3d_material material = colored(1, 1, 1);
    material.ambient = (r3d_color){0.25f, 0.5f, 1};
    material.specular = (r3d_color){0, 0.75f, 0};
    material.shininess = 30;
    r3d_paint paint = first_of(material, r3d_mat4_identity(), OF_0_1_0).paint;
    assert_true(paint.ambient.g == 0.5f && paint.specular.g == 0.75f && paint.shininess == 30);
    material.specular.g = 0;
    paint = first_of(material, r3d_mat4_identity(), OF_0_1_0).paint;
    assert_true(paint.shininess == 0);
}

static void one_map_on_the_second_set_reaches_any_textured_backend_as_its_image(void **state) {
    r3d_material material = colored(1, 1, 1);
    r3d_texture *noise = make_noise(4, 4, false);
    material.color_map = (r3d_map){.texture = noise,
                                   .uv_set = 1,
                                   .uv_shear = {-1, 1},
                                   .uv_offset = {10, 20},
                                   .wrap = {R3D_WRAP_CLAMP, R3D_WRAP_CLAMP}};
    const first_batch first = first_of(material, r3d_mat4_identity(), OF_0_1_0);
    assert_int_equal(first.attributes, R3D_HAS_POSITION | R3D_HAS_UV | R3D_HAS_NORMAL);
    assert_true(first.paint.image == r3d_texture_image(noise) && first.paint.clamp);
    assert_near(first.corner.at[R3D_U], 10 - 5, 0);
    assert_near(first.corner.at[R3D_V], 1 - (20 + 2), 0);
    r3d_texture_destroy(noise);
}

static void maps_that_share_a_set_but_not_a_transform_keep_their_own(void **state) {
    r3d_material material = colored(1, 1, 1);
    r3d_texture *noise = make_noise(4, 4, true);
    material.color_map = (r3d_map){.texture = noise, .uv_scale = {2, 3}};
    material.mask_map.texture = noise;
    first_batch first = first_of(material, r3d_mat4_identity(), EVERYTHING);
    assert_false(first.attributes & R3D_HAS_UV2);
    assert_true(first.corner.at[R3D_U] == 0 && first.corner.at[R3D_V] == 1);
    assert_true(first.material.uv_scale[0] == 2 && first.material.uv_scale[1] == -3);
    assert_true(first.material.mask_map.uv_scale[1] == -1 &&
                first.material.mask_map.uv_offset[1] == 1);

    material.mask_map.uv_set = 1;
    first = first_of(material, r3d_mat4_identity(), EVERYTHING);
    assert_true(first.corner.at[R3D_V] == 1 - 3 && first.corner.at[R3D_V2] == 1 - 5);
    assert_true(first.material.uv_scale[1] == 1 && first.material.mask_map.uv_scale[1] == 1);
    r3d_texture_destroy(noise);
}

static void the_bitangent_points_up_the_texture_from_either_side_and_in_a_mirror(void **state) {
    r3d_material material = colored(1, 1, 1);
    r3d_texture *noise = make_noise(4, 4, false);
    material.normal_map.texture = noise;
    for (int i = 0; i < 8; i++) {
        const r3d_vec3 scale = {i & 1 ? -1 : 1, i & 2 ? -1.5 : 1.5, i & 4 ? -1 : 1};
        const first_batch first = first_of(material, r3d_mat4_scaling(scale), EVERYTHING);
        const float *n = first.corner.at + R3D_NORMAL_X, *t = first.corner.at + R3D_TANGENT_X;
        assert_near(t[0], scale.x, 1e-6);
        assert_near(r3d_vec3_cross((r3d_vec3){n[0], n[1], n[2]}, (r3d_vec3){t[0], t[1], t[2]}).y *
                        t[3],
                    scale.y / 1.5, 1e-6);
    }
    r3d_texture_destroy(noise);
}

static void a_map_with_an_unknown_set_or_wrap_is_refused(void **state) {
    r3d_material material = colored(1, 1, 1);
    const r3d_mesh_desc desc = {.material_count = 1, .materials = &material};
    r3d_error error;
    material.mask_map.uv_set = R3D_UV_SETS;
    assert_null(r3d_mesh_create(&desc, &error));
    assert_contains(error.message, "uv_set");
    material.mask_map = (r3d_map){.wrap = {R3D_WRAP_MIRROR, (r3d_wrap)3}};
    assert_null(r3d_mesh_create(&desc, &error));
    assert_contains(error.message, "wrap");
    material.mask_map = (r3d_map){.uv_shear = {0, NAN}};
    assert_null(r3d_mesh_create(&desc, &error));
    assert_contains(error.message, "NaN");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_that_nothing_uses_are_left_out),
        cmocka_unit_test(a_backend_that_lights_pixels_finds_the_terms_in_the_paint),
        cmocka_unit_test(one_map_on_the_second_set_reaches_any_textured_backend_as_its_image),
        cmocka_unit_test(maps_that_share_a_set_but_not_a_transform_keep_their_own),
        cmocka_unit_test(the_bitangent_points_up_the_texture_from_either_side_and_in_a_mirror),
        cmocka_unit_test(a_map_with_an_unknown_set_or_wrap_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
