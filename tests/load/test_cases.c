/* Each row of cases/expected.tsv, and the sample models of assimp. */
#include "meshes.h"

#include <dirent.h>
#include <locale.h>

enum { NAME, OUTCOME, TRIANGLES, LINES, POINTS, AREA, MIN, MAX, COLOR, MESSAGE };

static r3d_vec3 triple(const char *text) {
    char *rest;
    const double x = strtod(text, &rest), y = strtod(rest + 1, &rest);
    return r3d_vec3_make(x, y, strtod(rest + 1, NULL));
}

static void check_mesh(const r3d_mesh *mesh, char **row) {
    const r3d_mesh_info *info = &mesh->info;
    assert_int_equal(info->triangle_count, strtol(row[TRIANGLES], NULL, 10));
    assert_int_equal(info->line_count, strtol(row[LINES], NULL, 10));
    assert_int_equal(info->point_count, strtol(row[POINTS], NULL, 10));
    assert_near(info->area, strtod(row[AREA], NULL), 1e-6);
    assert_near(r3d_vec3_length(r3d_vec3_sub(info->bounds.low, triple(row[MIN]))), 0, 1e-8);
    assert_near(r3d_vec3_length(r3d_vec3_sub(info->bounds.high, triple(row[MAX]))), 0, 1e-8);
#ifndef R3D_HAVE_WEBP
    if (strcmp(row[NAME], "texture-webp") == 0) {
        assert_warning(mesh, "'quad.webp' is WebP");
        return;
    }
#endif
    if (strcmp(row[OUTCOME], "ok") == 0) {
        assert_warning(mesh, NULL);
    } else {
        /* Only there do both files have the defect. */
        assert_int_equal(info->warning_count, 1 + (strcmp(row[NAME], "decimal-comma") == 0));
        assert_contains(info->warnings[0], row[MESSAGE]);
    }
    if (strcmp(row[COLOR], "-") != 0) {
        const r3d_vec3 rgb = triple(row[COLOR]);
        assert_color(probe(&(r3d_object){.mesh = mesh}, 0.25, 0.25),
                     (uint32_t)(rgb.x * 65536 + rgb.y * 256 + rgb.z));
    }
}

static void loads_as_its_row_says(void **state) {
    char **row = *state, path[1024];
    (void)snprintf(path, sizeof path, CASES "%s/model.obj", row[NAME]);
    if (strcmp(row[NAME], "utf16") == 0)
        require_utf16();
    if (strcmp(row[OUTCOME], "error") == 0) {
        r3d_error error;
        assert_null(r3d_load(path, NULL, &error));
        assert_contains(strstr(error.message, "model.obj"), row[MESSAGE]);
        assert_null(r3d_load_obj(path, NULL, NULL));
        return;
    }
    r3d_mesh *mesh = load_with(path, NULL);
    check_mesh(mesh, row);
    r3d_mesh_destroy(mesh);
}

static void a_comma_locale_changes_nothing(void **state) {
    (void)state;
#if defined(__linux__) && !defined(__GLIBC__)
    print_message("skipped: in musl, no locale has a decimal comma\n");
    skip();
#endif
    if (!setlocale(LC_NUMERIC, "de_DE") && !setlocale(LC_NUMERIC, "German")) {
        print_message("skipped: there is no German locale (install locales)\n");
        skip();
    }
    const char mark = *localeconv()->decimal_point;
    r3d_mesh *mesh = load_with(CASES "locale-fractions/model.obj", NULL);
    r3d_mesh *slow = load_text("v 0 0 0\nv\t1.5e0 0 0\nv\t0 +.5 0\nf 1 2 3\n");
    (void)setlocale(LC_NUMERIC, "C");
    assert_int_equal(mark, ',');
    assert_near(mesh->info.area, 0.75, 0);
    assert_near(slow->info.area, 0.375, 0);
    assert_near(mesh->info.materials[0].diffuse.g, 0.6, 1e-7);
    r3d_mesh_destroy(mesh);
    r3d_mesh_destroy(slow);
}

#define ASSIMP "/usr/share/assimp/models/"

static int load_folder(const char *path, const char *endings) {
    DIR *folder = opendir(path);
    int count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *dot = strrchr(entry->d_name, '.');
        if (!dot || strlen(dot) != 4 || !strstr(endings, dot))
            continue;
        char file[1024];
        (void)snprintf(file, sizeof file, "%s/%s", path, entry->d_name);
        r3d_mesh_destroy(load_with(file, NULL));
        count++;
    }
    if (folder)
        (void)closedir(folder);
    return count;
}

static void the_models_of_assimp_load(void **state) {
    (void)state;
    require_utf16();
    if (!load_folder(ASSIMP "OBJ", ".obj")) {
        print_message("skipped: assimp-testmodels is not installed\n");
        skip();
    }
    assert_true(load_folder(ASSIMP "STL", ".stl .STL") > 0);
    r3d_mesh *text = load_with(ASSIMP "STL/Spider_ascii.stl", NULL);
    r3d_mesh *binary = load_with(ASSIMP "STL/Spider_binary.stl", NULL);
    r3d_mesh *obj = load_with(ASSIMP "OBJ/spider.obj", NULL);
    assert_near(text->info.area, binary->info.area, 1e-3);
    assert_int_equal(obj->info.triangle_count, binary->info.triangle_count);
    assert_warning(obj, NULL);
    for (uint32_t i = 0; i < obj->info.material_count; i++)
        assert_non_null(obj->info.materials[i].texture);
    r3d_mesh_destroy(text);
    r3d_mesh_destroy(binary);
    r3d_mesh_destroy(obj);
}

int main(void) {
    const struct CMUnitTest others[] = {cmocka_unit_test(a_comma_locale_changes_nothing),
                                        cmocka_unit_test(the_models_of_assimp_load)};
    return run_table(CASES "expected.tsv", loads_as_its_row_says, others, COUNT(others));
}
