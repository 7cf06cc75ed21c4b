/* MTL files, their maps, and palettes. */
#include "meshes.h"

static const uint32_t ORANGE = 0xFFFF6633;

/* A square of the material "paint", with an orange image, a half-clear one and a grey mask. */
static r3d_mesh *load_mtl(const char *mtl) {
    buffer orange = make_tga(1, 1, &ORANGE), clear = make_tga(1, 1, (uint32_t[]){0x80000000});
    buffer mask = make_tga(2, 1, (uint32_t[]){0xFF000000, 0xFFFFFFFF});
    served files[] = {{"model.obj", PAINTED_SQUARE, 0, 0},
                      {"model.mtl", mtl, 0, 0},
                      {"1 orange.tga", orange.data, orange.size, 0},
                      {"textures/clear.tga", clear.data, clear.size, 0},
                      {"mask.tga", mask.data, mask.size, 0},
                      {0}};
    r3d_mesh *mesh = load_served(files);
    free(orange.data);
    free(clear.data);
    free(mask.data);
    return mesh;
}

static void assert_looks(const char *mtl, double x, uint32_t color, const char *warning) {
    r3d_mesh *mesh = load_mtl(mtl);
    assert_warning(mesh, warning);
    assert_color(probe(&(r3d_object){.mesh = mesh}, x, 0.5), color);
    r3d_mesh_destroy(mesh);
}

static void every_term_is_read(void **state) {
    (void)state;
    r3d_mesh *mesh = load_mtl(
        "newmtl paint\nKa 0.25\nKD xyz 0.5 0.25 1 # blue\nKs 1 0.5 0\nKe 0 0 0.125\nNs 32\n"
        "d -halo 0.75\nillum 2\nNi 1.5\ndisp absent.png\nnewmtl paint\nKd 0 0 0\n");
    const r3d_material *m = &mesh->info.materials[0];
    assert_warning(mesh, NULL);
    assert_true(m->ambient.b == 1 && m->diffuse.r == 0.5f && m->specular.g == 0.5f &&
                m->emission.b == 0.125f);
    assert_true(m->shininess == 32 && m->transparency == 0.25f);
    r3d_mesh_destroy(mesh);
    mesh = load_mtl("newmtl paint\nillum 1\nKs 1 1 1\nNs 32\nTr 0.25\n");
    m = &mesh->info.materials[0];
    assert_true(m->shininess == 0 && m->transparency == 0.25f && m->diffuse.r == 0.8f &&
                m->ambient.r == 1);
    r3d_mesh_destroy(mesh);
}

static void bump_maps_hold_normals_or_heights_and_pr_or_pm_make_it_physical(void **state) {
    (void)state;
    buffer normals = make_tga(2, 1, (uint32_t[]){0xFF8080FF, 0xFFA070F8});
    buffer heights = make_tga(4, 1, (uint32_t[]){0xFF000000, 0xFF404040, 0xFF808080, 0xFFC0C0C0});
    served files[] = {
        {"model.mtl",
         "newmtl a\nKd 1 0 0\nnorm n.tga\nmap_Ke h.tga\nnewmtl b\nmap_Bump -bm 0.5 n.tga\nPr "
         "0.25\nnewmtl c\nbump h.tga\nPm 1\nnewmtl d\nmap_Pr h.tga\n",
         0, 0},
        {"n.tga", normals.data, normals.size, 0},
        {"h.tga", heights.data, heights.size, 0},
        {0}};
    r3d_palette *palette =
        r3d_load_mtl("model.mtl", &(r3d_load_options){.files = serve(files)}, NULL);
    const r3d_material *a = r3d_palette_find(palette, "a"), *b = r3d_palette_find(palette, "b"),
                       *c = r3d_palette_find(palette, "c"), *d = r3d_palette_find(palette, "d");
    assert_true(a->kind == R3D_MATERIAL_CLASSIC && a->emission_map.texture && a->emission.g == 1);
    assert_int_equal(texel(r3d_texture_image(a->normal_map.texture), 0, 1, 0), 0xFFF870A0);
    assert_true(b->normal_map.texture == a->normal_map.texture && b->normal_scale == 0.5f);
    assert_true(b->kind == R3D_MATERIAL_PHYSICAL && b->physical.roughness == 0.25f &&
                b->physical.metal == 0);
    assert_true(c->kind == R3D_MATERIAL_PHYSICAL && c->physical.metal == 1);
    /* The heights rise with u, so the normal leans the other way. */
    const uint32_t slope = texel(r3d_texture_image(c->normal_map.texture), 0, 1, 0);
    assert_true((slope & 255) < 128 && (slope >> 8 & 255) == 128 && (slope >> 16 & 255) > 128);
    assert_true(d->kind == R3D_MATERIAL_PHYSICAL && d->physical.roughness == 1 &&
                d->physical.roughness_map.texture);
    r3d_palette_destroy(palette);
    free(normals.data);
    free(heights.data);
}

static void slips_in_a_material_are_warnings(void **state) {
    (void)state;
    assert_looks("newmtl paint\nKd 51 153 204\n", 0.5, 0x3399CC, "model.mtl:2: Kd is far above 1");
    assert_looks("newmtl paint\nKd 1 nan 0\nKs\n", 0.5, 0xCCCCCC,
                 "model.mtl:2: 'Kd' lacks its numbers");
    assert_looks("newmtl paint\nKd 1 0 0\nd 0\n", 0.5, 0xFF0000,
                 "model.mtl:1: every material has d 0");
    assert_looks("newmtl paint\nKd 0 0 0\nmap_Kd absent.png\n", 0.5, 0xCCCCCC,
                 "'absent.png' was not found");
    assert_looks("<!DOCTYPE html>\n", 0.5, 0xCCCCCC,
                 "model.obj:1: the material file 'model.mtl' is an HTML page");
}

static void ka_is_only_the_colour_of_a_material_that_has_no_other(void **state) {
    (void)state;
    assert_looks("newmtl paint\nKa 0.2 0.6 0.8\n", 0.5, 0x3399CC, NULL);
    assert_looks("newmtl paint\nKa 0.2 0.6 0.8\nKd 0 0 0\n", 0.5, 0x3399CC, NULL);
    assert_looks("newmtl paint\nKa 0.2 0.6 0.8\nKd 1 0 0\n", 0.5, 0xFF0000, NULL);
    assert_looks("newmtl paint\nKa 0.2 0.6 0.8\nmap_Kd 1 orange.tga\n", 0.5, ORANGE, NULL);
    assert_looks("newmtl paint\nKa 0 0 0\n", 0.5, 0xCCCCCC, NULL);
    assert_looks("newmtl paint\nKa 1 1 1\nKd 0 0 0\n", 0.5, 0, NULL);
}

static void kd_tints_a_texture_unless_it_is_grey_or_its_mean(void **state) {
    (void)state;
    assert_looks("newmtl paint\nKd 0.588 0.588 0.59\nmap_Kd 1 orange.tga\n", 0.5, ORANGE, NULL);
    assert_looks("newmtl paint\nKd 0.97 0.43 0.2\nmap_Kd 1 orange.tga\n", 0.5, ORANGE, NULL);
    assert_looks("newmtl paint\nKd 1 0.9 0.8\nmap_Kd 1 orange.tga\n", 0.5, 0xFF5C29, NULL);
    assert_looks("newmtl paint\nKd 0.4 0.4 0.4\nmap_Kd absent.png\n", 0.5, 0x666666, "not found");
    assert_looks("newmtl paint\nKd 0.4 0.4 0.4\nmap_d mask.tga\n", 0.75, 0x666666, NULL);
}

static void another_map_stands_in_for_an_absent_map_kd(void **state) {
    (void)state;
    assert_looks("newmtl paint\nKd 0.8\nmap_Ka 1 orange.tga\n", 0.5, ORANGE, NULL);
    assert_looks("newmtl paint\nmap_Kd 1 orange.tga\nmap_Ka absent.png\n", 0.5, ORANGE, NULL);
    assert_looks("newmtl paint\nKd 0\nKe 1\nmap_Ke 1 orange.tga\n", 0.5, ORANGE, NULL);
}

static void emission_does_not_hide_a_model(void **state) {
    (void)state;
    assert_looks("newmtl paint\nKe 1 1 1\nmap_Kd 1 orange.tga\n", 0.5, ORANGE, NULL);
    assert_looks("newmtl paint\nKe 1\nmap_Kd 1 orange.tga\nmap_Ke 1 orange.tga\n", 0.5, ORANGE,
                 NULL);
    assert_looks("newmtl paint\nKe 1\nKd 0 0 1\nmap_Ke absent.png\n", 0.5, 0x0000FF, "not found");
    assert_looks("newmtl paint\nKe 1\nKd 0 0 1\n", 0.5, 0x0000FF, NULL);
}

static void emission_that_is_meant_stays(void **state) {
    (void)state;
    assert_looks("newmtl paint\nKe 0 0 0.4\nmap_Kd 1 orange.tga\n", 0.5, 0xFF6699, NULL);
    assert_looks("newmtl paint\nKe 0.5\nKd 0 0 0.2\nmap_Ke 1 orange.tga\n", 0.5, 0x80334D, NULL);
    assert_looks("newmtl paint\nKe 1\nKd 0\n", 0.5, 0xFFFFFF, NULL);
    served files[] = {{"model.obj", PAINTED_SQUARE "usemtl wall\nf 1 2 3\n", 0, 0},
                      {"model.mtl", "newmtl paint\nKd 0.8\nKe 1 1 1\nnewmtl wall\nKd 0.5\n", 0, 0},
                      {0}};
    r3d_mesh *mesh = load_served(files);
    assert_near(mesh->info.materials[0].emission.g, 1, 0);
    r3d_mesh_destroy(mesh);
}

static void only_blender_s_colours_are_linear(void **state) {
    (void)state;
    static const char *const comments[] = {
        "# Blender 4.2.0 MTL File: 'None'",
        "\r\n# Blender MTL File: 'a.blend'\n# Material Count: 1", "# Blender3D MTL File: a.blend",
        "# Blender would show these darker\n# MTL", "# MeshLab\n# Blender MTL File"};
    const double given[] = {0.002, 0.214, 0.9};
    for (size_t i = 0; i < COUNT(comments); i++) {
        buffer mtl = {0};
        put(&mtl, "%s\nnewmtl paint\nKd 0.002 0.214 0.9\nKe 0 0.214 0\n", comments[i]);
        r3d_mesh *mesh = load_mtl(mtl.data);
        const r3d_material *m = mesh->info.materials;
        assert_near(m->diffuse.r, i < 2 ? 12.92 * given[0] : given[0], 1e-6);
        assert_near(m->diffuse.g, i < 2 ? 1.055 * pow(given[1], 1 / 2.4) - 0.055 : given[1], 1e-6);
        assert_near(m->diffuse.b, i < 2 ? 1.055 * pow(given[2], 1 / 2.4) - 0.055 : given[2], 1e-6);
        assert_near(m->emission.g, m->diffuse.g, 0);
        r3d_mesh_destroy(mesh);
        free(mtl.data);
    }
}

static uint32_t color_of(const char *obj, const char *mtl) {
    buffer orange = make_tga(1, 1, &ORANGE);
    served files[] = {{"model.obj", obj, 0, 0},
                      {"model.mtl", mtl, 0, 0},
                      {"orange.tga", orange.data, orange.size, 0},
                      {0}};
    r3d_mesh *mesh = load_served(files);
    const uint32_t color = probe(&(r3d_object){.mesh = mesh}, 0.25, 0.25);
    r3d_mesh_destroy(mesh);
    free(orange.data);
    return color;
}

static void with_no_usemtl_only_a_lone_material_is_taken(void **state) {
    (void)state;
    const char *obj = "mtllib model.mtl\n" SQUARE "f 1 2 3 4\n", *red = "newmtl a\nKd 1 0 0\n";
    assert_color(color_of(obj, red), 0xFF0000);
    assert_color(color_of(obj, "newmtl a\nKd 1 0 0\nnewmtl b\n"), 0xCCCCCC);
    assert_color(color_of("mtllib model.mtl\n" SQUARE "f 1 2 4\nusemtl a\nf 2 3 4\n", red),
                 0xCCCCCC);
}

static void vertex_colours_give_way_to_a_texture_only_if_all_are_black(void **state) {
    (void)state;
#define BLACK_CORNERS "mtllib model.mtl\nusemtl a\nv 0 0 0 0 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\n"
    const char *textured = "newmtl a\nmap_Kd orange.tga\n";
    assert_color(color_of(BLACK_CORNERS "f 1 2 3\n", textured), ORANGE);
    assert_color(color_of(BLACK_CORNERS "v 1 1 0 1 0 0\nf 1 2 3\nf 2 4 3\n", textured), 0);
    assert_color(color_of(BLACK_CORNERS "f 1 2 3\n", "newmtl a\nKd 1 1 1\n"), 0);
}

static void a_map_is_found_behind_options_quotes_and_foreign_paths(void **state) {
    (void)state;
    static const char *const maps[] = {"-s 1 1 1 1 orange.tga",
                                       "-o 0 0 0 -s 1 1 1 -mm 0 1 -blendu off -bm 1 1 orange.tga",
                                       "\"1 orange.tga\"",
                                       "1 orange.tga # note",
                                       "/home/someone/1 orange.tga",
                                       "..\\..\\maps\\\\1 orange.tga",
                                       "\\\\server\\share\\1 orange.tga",
                                       "file:///C:/a/1 orange.tga"};
    for (size_t i = 0; i < COUNT(maps); i++) {
        buffer mtl = {0};
        put(&mtl, "newmtl paint\nmap_Kd %s\n", maps[i]);
        assert_looks(mtl.data, 0.5, ORANGE, NULL);
        free(mtl.data);
    }
}

static void an_alpha_map_masks_by_its_alpha_or_its_brightness(void **state) {
    (void)state;
    const char *masked = "newmtl paint\nmap_Kd 1 orange.tga\nmap_d mask.tga\n";
    assert_looks(masked, 0.25, 0, NULL);
    assert_looks(masked, 0.75, ORANGE, NULL);
    assert_looks("newmtl paint\nKd 0 1 0\nmap_d clear.tga\n", 0.5, 0x008000, NULL);
    assert_looks("newmtl paint\nKd 1 1 1\nmap_d -imfchan g 1 orange.tga\n", 0.5, 0x666666, NULL);
    assert_looks("newmtl paint\nmap_Kd 1 orange.tga\nmap_d 1 orange.tga\n", 0.5, ORANGE, NULL);
}

static void materials_that_use_one_image_share_one_texture(void **state) {
    (void)state;
    buffer image = make_tga(1, 1, &ORANGE);
    served files[] = {
        {"in/model.obj",
         "mtllib first.mtl more/second one.mtl\n" SQUARE
         "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl c\nf 1 2 3\n",
         0, 0},
        {"in/first.mtl",
         "newmtl a\nmap_Kd x.tga\nnewmtl b\nmap_Kd x.tga\nnewmtl spare\nmap_Kd absent.png\n", 0, 0},
        {"in/more/second one.mtl", "newmtl c\nmap_Kd ./../x.tga\n", 0, 0},
        {"in/x.tga", image.data, image.size, 0},
        {0}};
    r3d_mesh *mesh = load_served(files);
    const r3d_material *materials = mesh->info.materials;
    assert_warning(mesh, NULL);
    assert_int_equal(mesh->info.material_count, 3);
    assert_non_null(materials[0].texture);
    assert_true(materials[1].texture == materials[0].texture &&
                materials[2].texture == materials[0].texture);
    assert_int_equal(mesh->info.file_count, 4);
    for (uint32_t i = 0; i < 4; i++)
        assert_string_equal(mesh->info.files[i], files[i].path);
    r3d_mesh_destroy(mesh);
    free(image.data);
}

static void a_comment_may_follow_a_material_name(void **state) {
    (void)state;
    served files[] = {{"model.obj",
                       "mtllib model.mtl # colours\n" SQUARE
                       "usemtl paint # red\nf 1 2 3\nusemtl paint #2\nf 1 2 3\n",
                       0, 0},
                      {"model.mtl", "newmtl paint\nKd 1 0 0\n", 0, 0},
                      {0}};
    r3d_mesh *mesh = load_served(files);
    assert_true(mesh->info.materials[0].diffuse.g == 0);
    assert_warning(mesh, "'paint #2' is not defined");
    r3d_mesh_destroy(mesh);
}

static void warnings_stop_at_a_hundred(void **state) {
    (void)state;
    buffer text = {0};
    put(&text, SQUARE);
    for (int i = 0; i < 500; i++)
        put(&text, "usemtl m%d\nf 1 2 3\n", i);
    r3d_mesh *mesh = load_text(text.data);
    assert_int_equal(mesh->info.warning_count, 101);
    assert_contains(mesh->info.warnings[100], "more warnings");
    assert_int_equal(r3d_mesh_find_material(mesh, "m499"), 499);
    r3d_mesh_destroy(mesh);
    free(text.data);
}

static void a_palette_repaints_the_materials_that_it_names(void **state) {
    (void)state;
    r3d_mesh *mesh = load_with(CASES "material-undefined/model.obj", NULL);
    r3d_palette *palette = r3d_load_mtl(CASES "texture-backslash/materials/lib.mtl", NULL, NULL);
    assert_non_null(r3d_palette_find(palette, "paint"));
    assert_null(r3d_palette_find(palette, "nowhere"));
    assert_non_null(r3d_palette_find(palette, "paint")->texture);
    r3d_palette_destroy(palette);

    served files[] = {
        {"night.mtl", "newmtl spare\nmap_Kd absent.png\nnewmtl paint\nKd 1 0 0\n", 0, 0}, {0}};
    palette = r3d_load_mtl("night.mtl", &(r3d_load_options){.files = serve(files)}, NULL);
    assert_true(palette->material_count == 2 && palette->warning_count == 1);
    r3d_override overrides[2];
    assert_int_equal(r3d_palette_overrides(palette, mesh, NULL, 0), 1);
    const r3d_object object = {.mesh = mesh,
                               .overrides = overrides,
                               .override_count =
                                   r3d_palette_overrides(palette, mesh, overrides, 2)};
    assert_color(probe(&object, 0.25, 0.25), 0xFF0000);
    assert_color(probe(&object, 0.75, 0.75), 0xCCCCCC);
    r3d_palette_destroy(palette);
    r3d_mesh_destroy(mesh);

    r3d_error error;
    assert_null(r3d_load_mtl(CASES "plain-quad/model.obj", NULL, &error));
    assert_contains(error.message, "defines no material");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_term_is_read),
        cmocka_unit_test(bump_maps_hold_normals_or_heights_and_pr_or_pm_make_it_physical),
        cmocka_unit_test(slips_in_a_material_are_warnings),
        cmocka_unit_test(a_map_is_found_behind_options_quotes_and_foreign_paths),
        cmocka_unit_test(an_alpha_map_masks_by_its_alpha_or_its_brightness),
        cmocka_unit_test(materials_that_use_one_image_share_one_texture),
        cmocka_unit_test(a_comment_may_follow_a_material_name),
        cmocka_unit_test(warnings_stop_at_a_hundred),
        cmocka_unit_test(a_palette_repaints_the_materials_that_it_names),
        cmocka_unit_test(ka_is_only_the_colour_of_a_material_that_has_no_other),
        cmocka_unit_test(kd_tints_a_texture_unless_it_is_grey_or_its_mean),
        cmocka_unit_test(another_map_stands_in_for_an_absent_map_kd),
        cmocka_unit_test(emission_does_not_hide_a_model),
        cmocka_unit_test(emission_that_is_meant_stays),
        cmocka_unit_test(only_blender_s_colours_are_linear),
        cmocka_unit_test(with_no_usemtl_only_a_lone_material_is_taken),
        cmocka_unit_test(vertex_colours_give_way_to_a_texture_only_if_all_are_black),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
