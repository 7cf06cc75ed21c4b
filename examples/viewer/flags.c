#include "viewer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "Usage: r3d-view [MODEL] [--up y|z] [--root DIR] [--max-memory MB]\n";

static void print_help(void) {
    printf("%sShows a model in a window.\n\n"
           "  --up y|z         the axis that points up (default: z for STL, else y)\n"
           "  --root DIR       the folder within which models may read materials and\n"
           "                   textures (default: each model's own)\n"
           "  --max-memory MB  refuse a model that needs more to load\n\n",
           usage);
    for (const help_line *line = viewer_help; line->input; line++)
        printf("  %-14s%s\n", line->input, line->effect);
}

/* Returns false for an unknown flag or a wrong value. */
static bool set(viewer_flags *flags, const char *flag, const char *value) {
    if (strcmp(flag, "--root") == 0) {
        flags->load.root = value;
        return true;
    }
    if (strcmp(flag, "--up") == 0) {
        flags->up = r3d_vec3_make(0, strcmp(value, "y") == 0, strcmp(value, "z") == 0);
        return r3d_vec3_length(flags->up) > 0;
    }
    if (strcmp(flag, "--max-memory") == 0) {
        char *end;
        const int64_t megabytes = strtoll(value, &end, 10);
        flags->load.limits.max_memory = (uint64_t)megabytes << 20;
        return !*end && megabytes > 0 && megabytes <= UINT32_MAX;
    }
    return false;
}

bool flags_read(viewer_flags *flags, int argc, char **argv, int *status) {
    *flags = (viewer_flags){0};
    *status = 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help();
            return false;
        }
        if (strcmp(argv[i], "--version") == 0) {
            puts("r3d-view " R3D_VERSION);
            return false;
        }
        const bool has_value = argv[i][0] == '-' && i + 1 < argc;
        if (has_value && set(flags, argv[i], argv[i + 1])) {
            i++;
        } else if (argv[i][0] != '-' && !flags->model) {
            flags->model = argv[i];
        } else {
            notice complaint;
            r3d_error_set(&complaint, R3D_ERROR_ARGUMENT, "cannot use %s%s%s", argv[i],
                          has_value ? " " : "", has_value ? argv[i + 1] : "");
            fprintf(stderr, "r3d-view: %s\n%s", complaint.message, usage);
            *status = 2;
            return false;
        }
    }
    return true;
}
