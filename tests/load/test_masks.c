/* Alpha in textures and masks, and what sharing them costs. */
#include "meshes.h"

enum { MATERIALS = 24, SIDE = 1100, LARGE_BYTES = 4 * SIDE * SIDE };

static const uint32_t ORANGE = 0xFFFF6633;

/* Of one colour but for its first texel, so that images can differ. */
static buffer filled_tga(uint32_t side, uint32_t color, uint32_t first) {
    uint32_t *texels = malloc(sizeof *texels * side * side);
    for (size_t i = 0; i < (size_t)side * side; i++)
        texels[i] = i ? color : first;
    const buffer image = make_tga(side, side, texels);
    free(texels);
    return image;
}

/* Material i has the map `shared_map` of "shared", and `own_map` of a file of its own, which is
 * `own[i]`. Returns the most memory that the load held. */
static size_t load_many(const char *shared_map, buffer shared, const char *own_map,
                        const buffer *own, r3d_load_scope scope, r3d_mesh **mesh) {
    buffer obj = {0}, mtl = {0};
    char names[MATERIALS][16];
    served files[MATERIALS + 4] = {[2] = {"shared", shared.data, shared.size, 0}};
    put(&obj, "mtllib model.mtl\n" SQUARE);
    for (int i = 0; i < MATERIALS; i++) {
        (void)snprintf(names[i], sizeof names[i], "own%d", i);
        files[3 + i] = (served){names[i], own[i].data, own[i].size, 0};
        put(&obj, "usemtl m%d\nf 1/1 2/2 3/3\n", i);
        put(&mtl, "newmtl m%d\n%s shared\n%s %s\n", i, shared_map, own_map, names[i]);
    }
    files[0] = (served){"model.obj", obj.data, 0, 0};
    files[1] = (served){"model.mtl", mtl.data, 0, 0};
    static allocation_counter counter;
    counter = (allocation_counter){0};
    *mesh = load_with("model.obj", &(r3d_load_options){.allocator = counting_allocator(&counter),
                                                       .files = serve(files),
                                                       .scope = scope});
    assert_warning(*mesh, NULL);
    free(obj.data);
    free(mtl.data);
    return counter.peak;
}

static uint32_t middle_of(const r3d_texture *texture) {
    const r3d_image *image = r3d_texture_image(texture);
    assert_non_null(image);
    return texel(image, 0, (int)image->levels[0].width / 2, (int)image->levels[0].height / 2);
}

static void a_large_image_is_held_once_however_it_is_paired(void **state) {
    (void)state;
    buffer large = filled_tga(SIDE, 0xFF808080, 0xFF000000), small[MATERIALS];
    for (uint32_t i = 0; i < MATERIALS; i++)
        small[i] = filled_tga(2, 0xFF000000 | 0x0A0A0A * i, ORANGE);
    for (int masks = 0; masks < 2; masks++) {
        const char *shared = masks ? "map_d" : "map_Kd", *own = masks ? "map_Kd" : "map_d";
        r3d_mesh *mesh;
        assert_in_range(load_many(shared, large, own, small, R3D_LOAD_ALL, &mesh), LARGE_BYTES,
                        3 * LARGE_BYTES);
        for (uint32_t i = 0; i < MATERIALS; i++) {
            const r3d_material *material = &mesh->info.materials[i];
            assert_int_equal(middle_of(material->texture) & 255, masks ? 10 * i : 0x80);
            assert_int_equal(middle_of(material->mask_map.texture) >> 24, masks ? 0x80 : 10 * i);
        }
        r3d_mesh_destroy(mesh);
        assert_in_range(load_many(shared, large, own, small, R3D_LOAD_NO_PIXELS, &mesh), 1,
                        LARGE_BYTES / 8);
        r3d_mesh_destroy(mesh);
    }
    free(large.data);
    for (uint32_t i = 0; i < MATERIALS; i++)
        free(small[i].data);
}

static void copies_of_a_file_are_one_texture_with_its_mask_folded_in(void **state) {
    (void)state;
    buffer mask = filled_tga(2, 0xFF808080, 0xFF000000), copies[MATERIALS];
    for (uint32_t i = 0; i < MATERIALS; i++)
        copies[i] = i ? copies[0] : filled_tga(SIDE, 0xFFFFFFFF, ORANGE);
    r3d_mesh *mesh;
    assert_in_range(load_many("map_d", mask, "map_Kd", copies, R3D_LOAD_ALL, &mesh), LARGE_BYTES,
                    3 * LARGE_BYTES);
    for (uint32_t i = 0; i < MATERIALS; i++) {
        assert_null(mesh->info.materials[i].mask_map.texture);
        assert_int_equal(middle_of(mesh->info.materials[i].texture), 0x80808080);
    }
    r3d_mesh_destroy(mesh);
    free(mask.data);
    free(copies[0].data);
}

/* The square's "paint" has this texture, and lies over another in red if `has_backing`. */
static void assert_shows(const char *map, uint32_t color, bool has_backing, uint32_t shown,
                         const char *warning) {
    buffer image = filled_tga(2, color, color), mtl = {0};
    put(&mtl, "newmtl red\nKd 1 0 0\nnewmtl paint\n%s image\n", map);
    served files[] = {{"model.obj",
                       has_backing ? PAINTED_SQUARE
                           "v 0 0 -1\nv 2 0 -1\nv 0 2 -1\nusemtl red\nf 5 6 7\n"
                                   : PAINTED_SQUARE,
                       0, 0},
                      {"model.mtl", mtl.data, 0, 0},
                      {"image", image.data, image.size, 0},
                      {0}};
    r3d_mesh *mesh = load_served(files);
    assert_warning(mesh, warning);
    assert_color(probe(&(r3d_object){.mesh = mesh}, 0.5, 0.5), shown);
    r3d_mesh_destroy(mesh);
    free(image.data);
    free(mtl.data);
}

static void an_alpha_that_is_all_zero_is_ignored_unless_it_hides_a_part(void **state) {
    (void)state;
    assert_shows("map_Kd", 0x003399CC, true, 0x3399CC, "has alpha 0 in every texel");
    assert_shows("map_Kd", 0x00FFFFFF, false, 0xFFFFFF, "has alpha 0 in every texel");
    assert_shows("map_d", 0x00808080, false, 0x666666, "has alpha 0 in every texel");
    assert_shows("map_Kd", 0x00FFFFFF, true, 0xFF0000, NULL);
    assert_shows("map_d", 0x00000000, true, 0xFF0000, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_image_is_held_once_however_it_is_paired),
        cmocka_unit_test(copies_of_a_file_are_one_texture_with_its_mask_folded_in),
        cmocka_unit_test(an_alpha_that_is_all_zero_is_ignored_unless_it_hides_a_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
