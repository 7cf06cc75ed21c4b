#include "model.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(1);
}

void *must_resize(void *block, size_t size) {
    void *moved = realloc(block, size);
    if (!moved)
        die("out of memory");
    return moved;
}

static FILE *open_in(const char *folder, const char *name, const char *ending) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s%s", folder, name, ending);
    FILE *file = fopen(path, "r");
    if (!file)
        die("cannot open %s", path);
    return file;
}

/* Makes room for item number `count`, of 3 words at most. */
static void *grow(void *block, size_t count) {
    return count & (count - 1) ? block : must_resize(block, (2 * count + 1) * 12);
}

/* These return the rest of the text. */
static char *read_floats(char *text, float *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = strtof(text, &text);
    return text;
}

static char *append(float **array, size_t *count, char *text, size_t width) {
    *array = grow(*array, *count);
    return read_floats(text, *array + (*count)++ * width, width);
}

static r3d_color read_color(char *text) {
    float c[3];
    read_floats(text, c, 3);
    return (r3d_color){c[0], c[1], c[2]};
}

static void read_material(model *self, const char *folder, const char *name) {
    FILE *file = open_in(folder, "scenes", ".mtl");
    bool wanted = false;
    for (char line[256]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = 0;
        if (!strncmp(line, "newmtl ", 7))
            wanted = !strcmp(line + 7, name);
        else if (wanted && !strncmp(line, "Kd ", 3))
            self->material.diffuse = read_color(line + 3);
        else if (wanted && !strncmp(line, "Ks ", 3))
            self->material.specular = read_color(line + 3);
        else if (wanted && !strncmp(line, "Ns ", 3))
            read_floats(line + 3, &self->material.shininess, 1);
        else if (wanted && !strncmp(line, "d ", 2))
            self->material.transparency = 1 - strtof(line + 2, NULL);
        else if (wanted && !strncmp(line, "map_Kd ", 7))
            (void)snprintf(self->texture_path, sizeof self->texture_path, "%s/%s", folder,
                           line + 7);
    }
    (void)fclose(file);
}

model model_read(const char *folder, const char *name) {
    model self = {.material = r3d_material_default()};
    size_t positions = 0, normals = 0, uvs = 0, faces = 0;
    FILE *file = open_in(folder, name, ".obj");
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (!strncmp(line, "v ", 2)) {
            char *color = append(&self.positions, &positions, line + 2, 3);
            if (*color == ' ')
                append(&self.normals, &normals, color, 3);
        } else if (!strncmp(line, "vn ", 3)) {
            append(&self.normals, &normals, line + 3, 3);
        } else if (!strncmp(line, "vt ", 3)) {
            append(&self.uvs, &uvs, line + 3, 2);
        } else if (!strncmp(line, "f ", 2)) {
            self.indices = grow(self.indices, faces++);
            char *corner = line;
            for (int i = 0; i < 3 && (corner = strchr(corner, ' ')); i++)
                self.indices[self.index_count++] = (uint32_t)strtoul(corner, &corner, 10) - 1;
        } else if (!strncmp(line, "usemtl ", 7)) {
            line[strcspn(line, "\n")] = 0;
            read_material(&self, folder, line + 7);
        }
    }
    (void)fclose(file);
    if (normals != positions || (uvs && uvs != positions) || self.index_count != 3 * faces)
        die("%s.obj is not a benchmark scene", name);
    self.vertex_count = (uint32_t)positions;
    return self;
}

static int by_key(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

uint32_t *model_edges(const model *self, size_t *index_count) {
    uint64_t *keys = must_resize(NULL, self->index_count * sizeof *keys);
    for (size_t i = 0; i < self->index_count; i++) {
        const uint64_t a = self->indices[i], b = self->indices[i % 3 == 2 ? i - 2 : i + 1];
        keys[i] = a < b ? a << 32 | b : b << 32 | a;
    }
    qsort(keys, self->index_count, sizeof *keys, by_key);
    uint32_t *ends = must_resize(NULL, self->index_count * sizeof *keys);
    *index_count = 0;
    for (size_t i = 0; i < self->index_count; i++) {
        if (i && keys[i] == keys[i - 1])
            continue;
        ends[(*index_count)++] = (uint32_t)(keys[i] >> 32);
        ends[(*index_count)++] = (uint32_t)keys[i];
    }
    free(keys);
    return ends;
}

void model_sort(model *self, r3d_vec3 eye) {
    const size_t count = self->index_count / 3;
    uint64_t *keys = must_resize(NULL, count * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        r3d_vec3 way = r3d_vec3_scale(eye, -3);
        for (size_t k = 0; k < 3; k++) {
            const float *p = self->positions + 3 * (size_t)self->indices[3 * i + k];
            way = r3d_vec3_add(way, (r3d_vec3){p[0], p[1], p[2]});
        }
        keys[i] = (uint64_t)(UINT32_MAX / (1 + r3d_vec3_length(way))) << 32 | i;
    }
    qsort(keys, count, sizeof *keys, by_key);
    uint32_t *sorted = must_resize(NULL, count * 12);
    for (size_t i = 0; i < count; i++)
        memcpy(sorted + 3 * i, self->indices + 3 * (keys[i] & UINT32_MAX), 12);
    free(keys);
    free(self->indices);
    self->indices = sorted;
}

void model_free(model *self) {
    free(self->positions);
    free(self->normals);
    free(self->uvs);
    free(self->indices);
}
