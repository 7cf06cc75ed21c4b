/* Where a lost texture is looked for, and which files a mesh lists. */
#include "meshes.h"
#include "tools/scratch.h"

#include <sys/stat.h>

#define MODEL "top/obj/model.obj"

/* An image of one colour, which is enough to tell which file was read. */
static void write_image(const char *path, uint32_t color) {
    for (const char *slash = path; (slash = strchr(slash, '/')) != NULL; slash++) {
        char folder[256];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        struct stat status;
        if (stat(folder, &status) != 0)
            make_folder(folder);
    }
    buffer image = make_tga(1, 1, (uint32_t[]){0xFF000000 | color});
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(image.data, 1, image.size, file), image.size);
    assert_int_equal(fclose(file), 0);
    free(image.data);
}

static int enter(void **state) {
    if (scratch_enter(state))
        return 1;
    make_folder("top");
    make_folder("top/obj");
    write_text(MODEL, PAINTED_SQUARE);
    return 0;
}

static bool lists(const r3d_mesh *mesh, const char *ending) {
    for (uint32_t i = 0; i < mesh->info.file_count; i++) {
        const char *path = mesh->info.files[i];
        if (strlen(path) >= strlen(ending) && !strcmp(path + strlen(path) - strlen(ending), ending))
            return true;
    }
    return false;
}

/* Also checks that a load of only the files lists all that the full one does. */
static r3d_mesh *load_listed(const char *root) {
    r3d_mesh *mesh = load_with(MODEL, &(r3d_load_options){.root = root});
    r3d_mesh *list = load_with(MODEL, &(r3d_load_options){.root = root, .scope = R3D_LOAD_FILES});
    for (uint32_t i = 0; i < mesh->info.file_count; i++)
        assert_true(lists(list, mesh->info.files[i]));
    assert_true(!list->info.triangle_count && !list->info.material_count);
    r3d_mesh_destroy(list);
    return mesh;
}

static const uint32_t NONE = 0xCCCCCC;

/* Returns whether the warning has the hint to widen the root. */
static bool assert_finds(const char *name, const char *root, uint32_t color, const char *warning) {
    buffer mtl = {0};
    put(&mtl, "newmtl paint\nmap_Kd %s\n", name);
    write_text("top/obj/model.mtl", mtl.data);
    r3d_mesh *mesh = load_listed(root);
    assert_warning(mesh, warning);
    assert_color(probe(&(r3d_object){.mesh = mesh}, 0.5, 0.5), color);
    const bool hints = warning && strstr(mesh->info.warnings[0], R3D_ROOT_HINT);
    r3d_mesh_destroy(mesh);
    free(mtl.data);
    return hints;
}

static void a_texture_is_found_in_the_project_s_folders(void **state) {
    (void)state;
    write_image("top/Textures/a.tga", 0xFF0000);
    write_image("top/obj/maps/b.tga", 0x00FF00);
    write_image("top/art/wood/c.tga", 0x0000FF);
    assert_finds("a.tga", "top", 0xFF0000, NULL);
    assert_finds("C:\\work\\A.tga", "top", 0xFF0000, NULL);
    assert_finds("b.tga", NULL, 0x00FF00, NULL);
    assert_finds("art/wood/c.tga", "top", 0x0000FF, NULL);
}

static void another_folder_gives_a_texture_only_if_there_is_no_doubt(void **state) {
    (void)state;
    write_image("top/skins/a.tga", 0xFF0000);
    write_image("top/obj/model.fbm/b.tga", 0x00FF00);
    write_image("top/chair/c.tga", 0x0000FF);
    write_text("top/chair/chair.obj", SQUARE);
    assert_finds("a.tga", "top", 0xFF0000, "top/skins/a.tga' is used");
    assert_finds("b.tga", NULL, 0x00FF00, "model.fbm/b.tga' is used");
    assert_finds("a.tga", NULL, NONE, "was not found");
    assert_finds("c.tga", "top", NONE, "was not found");
    write_image("top/old/a.tga", 0xFFFFFF);
    assert_finds("a.tga", "top", NONE, "was not found");
}

static void a_converted_copy_stands_in_for_a_texture_that_cannot_be_had(void **state) {
    (void)state;
    write_image("top/obj/a.b.TGA", 0xFF0000);
    write_image("top/textures/c.tga", 0x00FF00);
    assert_finds("a.b.dds", NULL, 0xFF0000, "'a.b.dds' was not found, so 'top/obj/a.b.");
    assert_finds("D:\\x\\a.b.png # skin", NULL, 0xFF0000, "is used");
    assert_finds("c", "top", 0x00FF00, "is used");
    write_text("top/obj/a.b.dds", "DDS |");
    assert_finds("a.b.dds", NULL, 0xFF0000, "is a DDS image, which r3d does not read, so");
    write_image("top/obj/a.b.png", 0x0000FF);
    assert_finds("a.b.png", NULL, 0x0000FF, NULL);
}

static void the_root_is_suggested_only_where_a_wider_one_would_help(void **state) {
    (void)state;
    write_image("top/a.tga", 0xFF0000);
    write_image("top/textures/b.tga", 0x00FF00);
    static const char *const helped[] = {"../a.tga", "..\\A.TGA", "b.tga"};
    for (size_t i = 0; i < COUNT(helped); i++) {
        assert_true(assert_finds(helped[i], NULL, NONE, "is outside the model's folder"));
        assert_finds(helped[i], "top", i < 2 ? 0xFF0000 : 0x00FF00, NULL);
    }
    static const char *const lost[] = {"../absent.tga", "C:\\Users\\someone\\absent.tga",
                                       "/home/someone/absent.tga", "../textures"};
    for (size_t i = 0; i < COUNT(lost); i++)
        assert_false(assert_finds(lost[i], NULL, NONE, "was not found"));
}

static void every_file_that_is_named_and_exists_is_listed(void **state) {
    (void)state;
    static const char *const paths[] = {
        "top/outside.tga",   "top/twice.tga",     "top/obj/twice.tga",  "top/bump.tga",
        "top/obj/sheen.tga", "top/obj/spare.tga", "top/obj/shadow.obj", "top/other.mtl"};
    for (size_t i = 0; i < COUNT(paths); i++)
        write_image(paths[i], 0xFF0000);
    write_image("top/obj/twice.png", 0);
    write_text(MODEL, PAINTED_SQUARE "MTLLIB ../other.mtl\nshadow_obj shadow.obj\n");
    write_text("top/obj/model.mtl", "newmtl paint\nmap_Kd ../outside.tga\nmap_d ../twice.tga\n"
                                    "bump -bm 2 ../bump.tga\nmap_Ps sheen.tga\nmap_Ks absent.tga\n"
                                    "newmtl spare\nmap_Kd \"spare.tga\"\n");
    r3d_mesh *mesh = load_listed(NULL);
    for (size_t i = 0; i < COUNT(paths); i++)
        assert_true(lists(mesh, paths[i]));
    assert_int_equal(mesh->info.file_count, COUNT(paths) + 2);
    r3d_mesh_destroy(mesh);
}

static void the_files_of_a_broken_model_are_listed(void **state) {
    (void)state;
    write_image("top/obj/a.tga", 0);
    write_text("top/obj/model.mtl", "newmtl paint\nmap_Kd a.tga\n");
    static const char *const texts[] = {"v 1 2\nf 0 x 9\n  mtllib \\\n model.mtl\nv 1",
                                        "usemtl paint\nf 1 2 3\n"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        write_text(MODEL, texts[i]);
        assert_null(r3d_load(MODEL, NULL, NULL));
        r3d_mesh *list = load_with(MODEL, &(r3d_load_options){.scope = R3D_LOAD_FILES});
        assert_true(lists(list, "/model.mtl") && lists(list, "/a.tga"));
        r3d_mesh_destroy(list);
    }
}

#ifndef _WIN32
/* Once the first textures have been found, adds a file that only a new listing would show. */
static bool add_file_late(void *user, float fraction) {
    (void)user;
    if (fraction > 0.57f)
        write_image("top/obj/late.tga", 0);
    return true;
}
#endif

static void a_folder_is_listed_once_for_all_the_names_of_the_wrong_case(void **state) {
    (void)state;
#ifdef _WIN32
    print_message("skipped: Windows matches case by itself\n");
    skip();
#else
    write_image("top/obj/a.tga", 0);
    write_text(MODEL, PAINTED_SQUARE "usemtl b\nf 1 2 3\nusemtl c\nf 1 2 3\n");
    write_text("top/obj/model.mtl",
               "newmtl paint\nmap_Kd A.TGA\nnewmtl b\nmap_Kd A.tga\nnewmtl c\nmap_Kd LATE.TGA\n");
    r3d_mesh *mesh = load_with(MODEL, &(r3d_load_options){.progress = add_file_late});
    assert_warning(mesh, "'LATE.TGA' was not found");
    r3d_mesh_destroy(mesh);
    mesh = load_with(MODEL, NULL);
    assert_warning(mesh, NULL);
    r3d_mesh_destroy(mesh);
#endif
}

#define project_test(test) cmocka_unit_test_setup_teardown(test, enter, scratch_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(a_texture_is_found_in_the_project_s_folders),
        project_test(another_folder_gives_a_texture_only_if_there_is_no_doubt),
        project_test(a_converted_copy_stands_in_for_a_texture_that_cannot_be_had),
        project_test(the_root_is_suggested_only_where_a_wider_one_would_help),
        project_test(every_file_that_is_named_and_exists_is_listed),
        project_test(the_files_of_a_broken_model_are_listed),
        project_test(a_folder_is_listed_once_for_all_the_names_of_the_wrong_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
