#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 3, FRAMES = 12, MOST_WORDS = 96 };

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool find_row(char *row, int size, const settings *setup, const char *table,
                     const char *name) {
    (void)snprintf(row, (size_t)size, "%s/%s", setup->folder, table);
    FILE *file = fopen(row, "r");
    if (!file)
        die("cannot open %s", row);
    bool found = false;
    while (!found && fgets(row, size, file))
        found = !strncmp(row, name, strlen(name)) && row[strlen(name)] == '\t';
    (void)fclose(file);
    return found;
}

/* Returns the row from the model's name on. In scenes.tsv that is the scene's own. */
static char *read_row(char *row, int size, const settings *setup, const char *name) {
    if (find_row(row, size, setup, "scenes.tsv", name))
        return row;
    if (!find_row(row, size, setup, "wide.tsv", name))
        die("%s has no scene %s", setup->folder, name);
    return strchr(row, '\t') + 1;
}

r3d_mesh *load_scene(const settings *setup, const char *name) {
    char row[512], path[1024];
    r3d_error error;
    (void)snprintf(path, sizeof path, "%s/%s.obj", setup->folder,
                   strtok(read_row(row, sizeof row, setup, name), "\t"));
    r3d_mesh *mesh = r3d_load_obj(path, NULL, &error);
    if (!mesh)
        die("%s", error.message);
    return mesh;
}

model read_scene(const settings *setup, const char *name) {
    char row[512];
    return model_read(setup->folder, strtok(read_row(row, sizeof row, setup, name), "\t"));
}

static int split(char *text, char **words, int count) {
    for (char *word = strtok(text, " \t\n"); word && count < MOST_WORDS;
         word = strtok(NULL, " \t\n"))
        words[count++] = word;
    return count;
}

void contender_start(contender *self, const settings *setup, const char *name, const r3d_mesh *mesh,
                     const char *extra) {
    *self = (contender){.is_peer = !strcmp(extra, "peer")};
    char *words[MOST_WORDS], *tail = self->words + sizeof self->words / 2;
    int count = split(read_row(self->words, sizeof self->words / 2, setup, name), words, 0);
    for (char *const *flag = setup->flags; *flag && count < MOST_WORDS; flag++)
        words[count++] = *flag;
    (void)snprintf(tail, sizeof self->words / 2, "%s", self->is_peer ? "" : extra);
    count = split(tail, words, count);

    r3d_error error;
    const program_options *options = &self->options;
    if (flags_parse(&self->options, FOR_RENDER, count, words, &error) ||
        model_scene_init(&self->shown, options, mesh, &error))
        die("%s", error.message);
    const r3d_memory_desc target = {
        .width = options->width, .height = options->height, .samples = options->samples};
    if (!(self->renderer = r3d_renderer_create(&options->renderer, &error)) ||
        !(self->backend = r3d_memory_backend(&target, &error)))
        die("%s", error.message);
}

void contender_finish(contender *self) {
    r3d_backend_destroy(self->backend);
    r3d_renderer_destroy(self->renderer);
    model_scene_free(&self->shown);
    flags_free(&self->options);
}

void contender_draw(contender *self) {
    r3d_error error;
    if (self->is_peer)
        peer_draw(&self->shown.scene);
    else if (r3d_render(self->renderer, &self->shown.scene, self->backend, &error))
        die("%s", error.message);
}

void race(contender *all, size_t count) {
    double(*times)[ROUNDS * FRAMES] = must_resize(NULL, count * sizeof *times);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            contender_draw(&all[i]);
            for (uint32_t frame = 0; frame < FRAMES; frame++) {
                model_scene_turn(&all[i].shown, frame * ROUNDS + round, ROUNDS * FRAMES);
                const double start = now_ms();
                contender_draw(&all[i]);
                times[i][round * FRAMES + frame] = now_ms() - start;
            }
            model_scene_turn(&all[i].shown, 0, 1);
        }
    }
    for (size_t i = 0; i < count; i++)
        all[i].ms = median(times[i], (size_t)ROUNDS * FRAMES);
    free(times);
}
