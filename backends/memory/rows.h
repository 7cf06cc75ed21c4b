/* The memory backend's pixels, in every format. */
#ifndef R3D_MEMORY_ROWS_H
#define R3D_MEMORY_ROWS_H

#include "r3d/memory.h"

typedef struct r3d_memory_canvas {
    r3d_memory_desc desc; /* with its defaults filled in */
    float *distances;     /* for `keep_depth` */
} r3d_memory_canvas;

static inline uint32_t r3d_pixel_size(r3d_pixel_format format) {
    return format == R3D_RGB565 ? 2 : 4;
}

static inline char *r3d_canvas_pixel(const r3d_memory_canvas *canvas, uint32_t x, uint32_t y) {
    const r3d_memory_desc *desc = &canvas->desc;
    return (char *)desc->pixels + (ptrdiff_t)y * desc->stride +
           (size_t)x * r3d_pixel_size(desc->format);
}

/* Stores premultiplied colours in the target's format. */
void r3d_canvas_store(const r3d_memory_canvas *canvas, uint32_t x, uint32_t y,
                      const uint32_t *colors, uint32_t count);

#endif
