/* What the loader gives a format that is not among its own: detection, and images by path and from
 * the model's bytes. A toy file is "TOY!", and then an image. */
#include "meshes.h"

#include "load/image_set.h"
#include "load/load.h"
#include "load/obj/obj.h"

static r3d_match test_toy(const r3d_file_head *head, bool is_expected) {
    return memcmp(head->text, "TOY!", 4) == 0 ? R3D_MATCH_SURE
           : is_expected                      ? R3D_MATCH_POSSIBLE
                                              : R3D_MATCH_NONE;
}

/* Gives the mesh one point, and a material for each image: its own, and those of two files. */
static bool read_toy(r3d_loader *loader, const r3d_input *input) {
    static const char *const names[] = {"images[0]", "copy.tga", "other.tga"};
    r3d_image_set set = {.loader = loader};
    for (uint32_t i = 0; i < COUNT(names); i++)
        assert_int_equal(r3d_image_set_add(&set, loader->path, names[i], strlen(names[i])), i);
    set.references[0].embedded = (r3d_bytes){input->data + 4, (size_t)input->end - 4};
    for (uint32_t i = 0; i < COUNT(names); i++)
        assert_true(r3d_image_set_request(&set, i, 0));
    assert_true(r3d_image_set_complete(&set, R3D_READING_SHARE));
    for (uint32_t i = 0; i < set.contents.count; i++)
        set.images[i].needs[R3D_USE_AS_IT_IS] = set.images[i].pixels.bytes != NULL;
    assert_true(r3d_image_set_make_textures(&set));
    for (uint32_t i = 0; i < COUNT(names); i++) {
        const uint32_t image = set.references[i].image;
        r3d_material material = {.name = names[i]};
        material.texture = image == R3D_NONE ? NULL : set.images[image].textures[R3D_USE_AS_IT_IS];
        r3d_mesh_add_material(&loader->task, loader->mesh, &material);
    }
    r3d_image_set_finish(&set);
    r3d_builder *builder = &loader->builder;
    r3d_vec3 *point = r3d_builder_add_vertices(builder, R3D_POSITIONS, 0, 1);
    *point = (r3d_vec3){0};
    return r3d_builder_add_elements(builder, 1, 1, NULL, 0) &&
           r3d_builder_add_run(builder,
                               (r3d_run){.kind = R3D_POINTS, .count = 1, .part = R3D_NONE});
}

static const r3d_format TOY = {
    .extensions = ".toy .game", .up = {1, 0, 0}, .binary = {.test = test_toy, .read = read_toy}};
static const r3d_format *const FORMATS[] = {&TOY, &r3d_obj_format, NULL};

static const uint32_t RED = 0xFFFF0000, BLUE = 0xFF0000FF;

/* `missing` bytes are cut from the model's own image. */
static r3d_mesh *load_toy(const char *name, const char *signature, size_t missing,
                          r3d_error *error) {
    buffer red = make_tga(1, 1, &RED), blue = make_tga(1, 1, &BLUE), model = {0};
    put_bytes(&model, signature, 4);
    put_bytes(&model, red.data, red.size - missing);
    served files[] = {{name, model.data, model.size, 0},
                      {"copy.tga", red.data, red.size, 0},
                      {"other.tga", blue.data, blue.size, 0},
                      {0}};
    r3d_mesh *mesh =
        r3d_load_model(FORMATS, name, NULL, &(r3d_load_options){.files = serve(files)}, error);
    free(red.data);
    free(blue.data);
    free(model.data);
    return mesh;
}

static void a_row_is_chosen_by_content_and_else_by_extension(void **state) {
    (void)state;
    r3d_error error;
    r3d_mesh *meshes[2] = {load_toy("a.obj", "TOY!", 0, &error),
                           load_toy("a.GAME", "toy?", 0, &error)};
    for (size_t i = 0; i < 2; i++) {
        assert_non_null(meshes[i]);
        assert_near(meshes[i]->info.up.x, 1, 0);
        r3d_mesh_destroy(meshes[i]);
    }
    assert_null(load_toy("a.obj", "toy?", 0, &error));
    assert_contains(error.message, "binary data");
}

static void an_embedded_image_and_a_file_with_its_bytes_are_one_texture(void **state) {
    (void)state;
    r3d_mesh *mesh = load_toy("a.toy", "TOY!", 0, NULL);
    const r3d_material *materials = mesh->info.materials;
    assert_warning(mesh, NULL);
    assert_ptr_equal(materials[0].texture, materials[1].texture);
    assert_int_equal(texel(r3d_texture_image(materials[0].texture), 0, 0, 0), 0xFF0000FF);
    assert_int_equal(texel(r3d_texture_image(materials[2].texture), 0, 0, 0), 0xFFFF0000);
    assert_int_equal(mesh->info.file_count, 3);
    r3d_mesh_destroy(mesh);
}

static void a_damaged_embedded_image_is_a_warning_with_its_name(void **state) {
    (void)state;
    r3d_mesh *mesh = load_toy("a.toy", "TOY!", 1, NULL);
    assert_warning(mesh, "a.toy: the texture 'images[0]' is damaged");
    assert_null(mesh->info.materials[0].texture);
    assert_non_null(mesh->info.materials[1].texture);
    r3d_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_is_chosen_by_content_and_else_by_extension),
        cmocka_unit_test(an_embedded_image_and_a_file_with_its_bytes_are_one_texture),
        cmocka_unit_test(a_damaged_embedded_image_is_a_warning_with_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
