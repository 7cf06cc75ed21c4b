/* Saving a scene as a PNG file. */
#ifndef COMMON_SCREENSHOT_H
#define COMMON_SCREENSHOT_H

#include <r3d/r3d.h>

r3d_status screenshot_save(r3d_renderer *renderer, const r3d_scene *scene, uint32_t width,
                           uint32_t height, const char *path, r3d_error *error);

typedef struct file_name {
    char text[64];
} file_name;

/* The first of STEM-1.png, STEM-2.png... that is not in the current folder. */
file_name screenshot_unused_name(const char *stem);

#endif
