/* Chooses the brushes that paint a triangle. Direct2D has none that blends three colours or
 * multiplies two, so such colours go in a patch of a bitmap, the atlas, that many triangles
 * share. */
#ifndef R3D_D2D_FILLS_H
#define R3D_D2D_FILLS_H

#include "../win32/scan.h"
#include "../win32/triangle.h"
#include "com.h"

typedef enum r3d_brush { R3D_BRUSH_SOLID, R3D_BRUSH_ATLAS, R3D_BRUSH_TEXTURE } r3d_brush;

typedef struct r3d_fill {
    D2D1_POINT_2F corners[3];
    const r3d_paint *paint;
    r3d_brush brush;
    uint32_t color;       /* of a solid brush: 0xAARRGGBB, not premultiplied */
    uint32_t level;       /* of a texture */
    r3d_affine transform; /* from a bitmap's pixels to the picture's */
} r3d_fill;

enum { R3D_QUEUE_FILLS = 1024, R3D_SMALLEST_ATLAS = 64 };

typedef struct r3d_fill_queue {
    const r3d_draw_list *list;
    r3d_scan_kernel *kernel;
    r3d_scissor tile;         /* the part of the picture that is being painted */
    uint32_t largest_texture; /* texels a side */
    uint32_t *atlas;          /* premultiplied 0xAARRGGBB */
    D2D1_SIZE_U atlas_size;   /* the tile fits in it, and so any patch */
    D2D1_RECT_U shelf;        /* the row of patches that is being filled */
    uint32_t fill_count;
    r3d_fill fills[R3D_QUEUE_FILLS];
} r3d_fill_queue;

static inline void r3d_fill_queue_clear(r3d_fill_queue *queue) {
    queue->shelf = (D2D1_RECT_U){0, 0, 0, 0};
    queue->fill_count = 0;
}

/* Returns false, and adds nothing, if the queue is too full. An empty one never is. */
bool r3d_fill_queue_add(r3d_fill_queue *queue, const r3d_batch *batch, const r3d_vertex corners[3]);

#endif
