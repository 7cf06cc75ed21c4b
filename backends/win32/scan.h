/* One triangle at a time through lib/raster, straight into rows of pixels, for what the systems'
 * primitives cannot do. */
#ifndef R3D_WIN32_SCAN_H
#define R3D_WIN32_SCAN_H

#include "raster/tile.h"

typedef struct r3d_scan {
    const r3d_draw_list *list;
    r3d_scissor scissor; /* on the picture */
    uint32_t *pixels;    /* premultiplied 0xAARRGGBB, from the scissor's top left corner */
    uint32_t pitch;
    uint32_t inverted; /* the bits that are stored inverted */
    bool loose;        /* replace the pixels, and also those within one of the triangle */
} r3d_scan;

/* Paints a clockwise triangle, whose corners need not be snapped. */
typedef void r3d_scan_kernel(const r3d_scan *scan, const r3d_paint *paint, uint32_t attributes,
                             const r3d_vertex corners[3]);
r3d_scan_kernel R3D_KERNEL_NAMES(r3d_scan_triangle);

static inline r3d_scan_kernel *r3d_scan_kernel_for(r3d_simd simd) {
    static r3d_scan_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_scan_triangle);
    return kernels[simd];
}

#endif
