#include "meshes.h"

#ifndef _WIN32
#include <iconv.h>
#endif

#include "base/hash.h"

void put_bytes(buffer *out, const void *bytes, size_t size) {
    if (out->size + size >= out->capacity) {
        out->capacity = 2 * (out->size + size) + 1;
        out->data = realloc(out->data, out->capacity);
    }
    if (!out->data)
        abort();
    memcpy(out->data + out->size, bytes, size);
    out->data[out->size += size] = 0;
}

void put(buffer *out, const char *format, ...) {
    char text[2048];
    va_list list;
    va_start(list, format);
    const int length = vsnprintf(text, sizeof text, format, list);
    va_end(list);
    assert_in_range(length, 0, sizeof text - 1);
    put_bytes(out, text, (size_t)length);
}

buffer read_file(const char *path) {
    buffer contents = {0};
    char block[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        put_bytes(&contents, block, size);
    (void)fclose(file);
    return contents;
}

int run_table(const char *path, CMUnitTestFunction test, const struct CMUnitTest *others,
              size_t other_count) {
    enum { MOST_TESTS = 128, MOST_COLUMNS = 16 };
    static char *rows[MOST_TESTS][MOST_COLUMNS];
    struct CMUnitTest tests[MOST_TESTS];
    buffer table = read_file(path);
    size_t count = 0;
    for (char *at = strchr(table.data, '\n') + 1; *at && count + other_count < MOST_TESTS;
         count++) {
        char separator = '\t';
        for (size_t i = 0; separator == '\t' && i < MOST_COLUMNS; i++) {
            rows[count][i] = at;
            at += strcspn(at, "\t\n");
            separator = *at;
            *at = 0;
            at += separator != 0;
        }
        tests[count] = (struct CMUnitTest){rows[count][0], test, .initial_state = rows[count]};
    }
    for (size_t i = 0; i < other_count; i++)
        tests[count + i] = others[i];
    const int failed = _cmocka_run_group_tests(path, tests, count + other_count, NULL, NULL);
    free(table.data);
    return failed || count == 0 || count + other_count == MOST_TESTS;
}

buffer make_tga(uint32_t width, uint32_t height, const uint32_t *texels) {
    const uint8_t header[18] = {
        [2] = 2, [12] = width & 255, width >> 8, height & 255, height >> 8, 32, 0x28};
    buffer image = {0};
    put_bytes(&image, header, sizeof header);
    put_bytes(&image, texels, (size_t)4 * width * height);
    return image;
}

static bool open_served(void *user, const char *path, r3d_bytes *bytes) {
    for (served *file = user; file->path; file++)
        if (strcmp(file->path, path) == 0) {
            *bytes = (r3d_bytes){file->data, file->size ? file->size : strlen(file->data)};
            file->opened++;
            return true;
        }
    return false;
}

r3d_file_hook serve(served *files) { return (r3d_file_hook){.open = open_served, .user = files}; }

static r3d_mesh *must(r3d_mesh *mesh, const r3d_error *error) {
    if (!mesh) {
        fail_msg("%s", error->message);
        abort();
    }
    return mesh;
}

r3d_mesh *load_with(const char *path, const r3d_load_options *options) {
    r3d_error error;
    return must(r3d_load(path, options, &error), &error);
}

r3d_mesh *load_text(const char *text) {
    r3d_error error;
    return must(r3d_load_memory(text, strlen(text), NULL, NULL, &error), &error);
}

r3d_mesh *load_served(served *files) {
    return load_with(files->path, &(r3d_load_options){.files = serve(files)});
}

void check_refused(const void *data, size_t size, const r3d_load_options *options, r3d_status code,
                   const char *part, const char *file, int line) {
    r3d_error error = {.message = "it loaded"};
    r3d_mesh_destroy(r3d_load_memory(data, size, NULL, options, &error));
    check_contains(error.message, part, file, line);
    check_near(error.code, code, 0, file, line);
}

void check_warning(const r3d_mesh *mesh, const char *part, const char *file, int line) {
    const r3d_mesh_info *info = &mesh->info;
    for (uint32_t i = 0; info->warning_count != (part != NULL) && i < info->warning_count; i++)
        print_error("%s\n", info->warnings[i]);
    check_near(info->warning_count, part != NULL, 0, file, line);
    if (part)
        check_contains(info->warnings[0], part, file, line);
}

static r3d_vec3 column(const r3d_meshlet *meshlet, const r3d_group *group, r3d_attribute row,
                       size_t vertex) {
    const size_t count = meshlet->vertex_count;
    const float *at = r3d_meshlet_row(meshlet, group, row) + vertex;
    return r3d_vec3_make(at[0], at[count], at[2 * count]);
}

static triangle triangle_at(const r3d_mesh *mesh, const r3d_group *group,
                            const r3d_meshlet *meshlet, uint32_t word) {
    triangle t = {.edges = word >> R3D_EDGE_SHIFT, .group = group};
    for (int k = 0; k < 3; k++) {
        const size_t vertex = word >> 8 * k & 255;
        assert_true(vertex < meshlet->vertex_count);
        t.at[k] = r3d_mat4_point(mesh->nodes[0].matrix, r3d_meshlet_position(meshlet, vertex));
        t.normals[k] = column(meshlet, group, R3D_NORMAL_X, vertex);
        for (size_t i = 0; i < 2 && group->attributes & R3D_HAS_UV; i++)
            t.uvs[k][i] = r3d_meshlet_row(meshlet, group, R3D_U + i)[vertex];
        if (group->attributes & R3D_HAS_COLOR)
            t.colors[k] = column(meshlet, group, R3D_RED, vertex);
    }
    return t;
}

triangle *triangles_of(const r3d_mesh *mesh, size_t count) {
    triangle *all = calloc(count, sizeof *all);
    for (const r3d_group *group = mesh->groups; group < mesh->groups + mesh->group_count; group++)
        for (uint32_t c = 0; group->kind == R3D_TRIANGLES && c < group->meshlet_count; c++) {
            const r3d_meshlet *meshlet = &mesh->meshlets[group->first_meshlet + c];
            for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
                const uint32_t source = r3d_meshlet_sources(meshlet)[i];
                assert_true(source < count && !all[source].group);
                all[source] = triangle_at(mesh, group, meshlet, r3d_meshlet_primitives(meshlet)[i]);
            }
        }
    return all;
}

uint32_t texel(const r3d_image *image, uint32_t level, int x, int y) {
    const r3d_mip *mip = &image->levels[level];
    return image->texels[(int)mip->offset + y * (int)(mip->width + 2) + x];
}

void require_utf16(void) {
#ifndef _WIN32
    iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
    if ((intptr_t)converter == -1) {
        print_message("skipped: this C library's iconv lacks UTF-16\n");
        skip();
    }
    iconv_close(converter);
#endif
}

r3d_vec3 face_normal(const triangle *t) {
    const r3d_vec3 a = r3d_vec3_sub(t->at[1], t->at[0]), b = r3d_vec3_sub(t->at[2], t->at[0]);
    return r3d_vec3_scale(r3d_vec3_cross(a, b), 0.5);
}

uint64_t mesh_hash(const r3d_mesh *mesh) {
    const double *origin = mesh->nodes[0].matrix.m + 12;
    const double facts[] = {mesh->info.area, origin[0], origin[1], origin[2],
                            mesh->nodes[0].closed};
    uint64_t hash = r3d_hash_bytes(facts, sizeof facts);
    for (uint32_t i = 0; i < mesh->group_count; i++) {
        const r3d_group *g = &mesh->groups[i];
        const uint32_t fields[] = {g->kind, mesh->instances[i].part, g->material, g->attributes,
                                   g->first_meshlet};
        hash = r3d_hash_step(hash, r3d_hash_bytes(fields, sizeof fields));
    }
    for (uint32_t i = 0; i < mesh->meshlet_count; i++) {
        const r3d_meshlet *c = &mesh->meshlets[i];
        const size_t words =
            (size_t)c->row_count * c->vertex_count + 2 * (size_t)c->primitive_count;
        hash = r3d_hash_step(hash, r3d_hash_bytes(c->data, 4 * words));
        hash = r3d_hash_step(hash, r3d_hash_bytes(c->cone_axis, sizeof c->cone_axis));
    }
    return hash;
}

uint32_t probe(const r3d_object *object, double x, double y) {
    uint8_t pixel[4] = {0};
    r3d_error error = {0};
    const r3d_memory_desc target = {.width = 1, .height = 1, .pixels = pixel, .samples = 1};
    r3d_backend *backend = r3d_memory_backend(&target, NULL);
    r3d_renderer *renderer = r3d_renderer_create(&(r3d_renderer_desc){.threads.count = 1}, NULL);
    const r3d_scene scene = {.objects = object,
                             .object_count = 1,
                             .camera = {.eye = {x, y, 3},
                                        .target = {x, y, 0},
                                        .projection = R3D_ORTHOGRAPHIC,
                                        .height = 0.01},
                             .shading = R3D_SHADING_UNLIT};
    r3d_render(renderer, &scene, backend, &error);
    r3d_renderer_destroy(renderer);
    r3d_backend_destroy(backend);
    assert_string_equal(error.message, "");
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

uint32_t color_at(const r3d_mesh *mesh, double x, double y) {
    return probe(&(r3d_object){.mesh = mesh}, x, y);
}

void assert_halves(r3d_mesh *mesh, uint32_t lower_right, uint32_t upper_left) {
    assert_warning(mesh, NULL);
    assert_color(color_at(mesh, 0.75, 0.25), lower_right);
    assert_color(color_at(mesh, 0.25, 0.75), upper_left);
    r3d_mesh_destroy(mesh);
}

void check_color(uint32_t actual, uint32_t expected, const char *file, int line) {
    for (int shift = 16; shift >= 0; shift -= 8)
        check_near(actual >> shift & 255, expected >> shift & 255, 3, file, line);
}
