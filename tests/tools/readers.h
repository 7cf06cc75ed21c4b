/* JPEG and WebP files, as others read them. */
#ifndef TESTS_TOOLS_READERS_H
#define TESTS_TOOLS_READERS_H

#include "scratch.h"

/* As ImageMagick shows it, after the frames before. Skips the test if that cannot be run. */
picture read_frame(const char *path, int frame);

/* From the chunks of the container. A still picture has no frames. */
typedef struct webp_timing {
    uint32_t frames, total_ms;
    bool loops_for_ever;
} webp_timing;

webp_timing read_webp_timing(const char *path);

#endif
