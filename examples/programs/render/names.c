#include "names.h"

#include "common/path.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct file_stem {
    const char *name;
    size_t length;
    uint32_t model;
} file_stem;

static const char *const extensions[] = {
    [FORMAT_PNG] = ".png", [FORMAT_SVG] = ".svg", [FORMAT_JPEG] = ".jpg", [FORMAT_WEBP] = ".webp"};

render_format format_of_extension(const char *extension) {
    for (uint32_t format = 0; format < FORMAT_FROM_NAME; format++)
        if (strcasecmp(extension, extensions[format]) == 0)
            return (render_format)format;
    return strcasecmp(extension, ".jpeg") == 0 ? FORMAT_JPEG : FORMAT_FROM_NAME;
}

static size_t stem_length(const char *name) { return (size_t)(path_extension(name) - name); }

/* Case is ignored because the folder may ignore it, or be copied to one that does. */
static int compare_stems(const file_stem *a, const file_stem *b) {
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return strncasecmp(a->name, b->name, a->length);
}

static int compare_stems_and_places(const void *first, const void *second) {
    const file_stem *a = first, *b = second;
    const int order = compare_stems(a, b);
    return order ? order : (a->model > b->model) - (a->model < b->model);
}

uint32_t *count_duplicate_names(const program_options *options) {
    const uint32_t count = options->model_count;
    file_stem *stems = calloc(count, sizeof *stems);
    uint32_t *duplicates = stems ? calloc(count, sizeof *duplicates) : NULL;
    if (duplicates) {
        for (uint32_t i = 0; i < count; i++) {
            const char *name = path_base_name(options->models[i]);
            stems[i] = (file_stem){name, stem_length(name), i};
        }
        qsort(stems, count, sizeof *stems, compare_stems_and_places);
        for (uint32_t i = 1; i < count; i++)
            if (compare_stems(&stems[i - 1], &stems[i]) == 0)
                duplicates[stems[i].model] = duplicates[stems[i - 1].model] + 1;
    }
    free(stems);
    return duplicates;
}

char *picture_path(const program_options *options, uint32_t model, uint32_t duplicates,
                   uint32_t frame) {
    const char *folder = options->out_dir ? options->out_dir : "";
    const bool joined = !*folder || strchr(PATH_SEPARATORS, folder[strlen(folder) - 1]);
    const char *name = options->output ? options->output : path_base_name(options->models[model]);
    const char *extension = options->output ? path_extension(name) : extensions[options->format];

    /* The number follows "-render", where no other model's name can put one. */
    char duplicate[16] = "", numbered[16] = "";
    if (duplicates)
        (void)snprintf(duplicate, sizeof duplicate, "-%u", duplicates + 1);
    if (options_number_files(options)) {
        const int digits = snprintf(NULL, 0, "%03u", options->turntable_frames - 1);
        (void)snprintf(numbered, sizeof numbered, "-%0*u", digits & 7, frame);
    }

    const size_t size = strlen(folder) + strlen(name) + 64;
    char *path = malloc(size);
    if (path)
        (void)snprintf(path, size, "%s%s%.*s%s%s%s%s", folder, joined ? "" : "/",
                       (int)stem_length(name), name, options->output ? "" : "-render", duplicate,
                       numbered, extension);
    return path;
}
