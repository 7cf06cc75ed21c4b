/* Paints a frame on a render target, and keeps the brushes and bitmaps that belong to it. */
#ifndef R3D_D2D_PAINT_H
#define R3D_D2D_PAINT_H

#include "../win32/canvas.h"
#include "fills.h"
#include "state.h"

#define R3D_D2D_CAN                                                                                \
    (R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_ERASE | R3D_CAN_MATERIAL)

/* Pixels a side that every Direct3D device can hold. */
enum { R3D_SAFE_BITMAP_SIZE = 2048 };

typedef struct r3d_d2d_texture {
    uint64_t hash;
    bool used; /* in this frame */
    r3d_bitmap *levels[16];
} r3d_d2d_texture;

/* Zeroed but for `heap`, it has no target. It holds a reference to each object. */
typedef struct r3d_d2d_painter {
    r3d_heap *heap;
    r3d_render_target *target;
    r3d_factory *factory; /* the target's */
    r3d_solid_brush *solid_brush;
    r3d_bitmap_brush *atlas_brush, *texture_brush;
    r3d_bitmap *atlas; /* native mode's patches, or a tile of raster mode's picture */
    bool atlas_is_raster;
    bool is_recording; /* in a command list. Release the painter before changing this. */
    r3d_d2d_texture *textures;
    size_t texture_count;
    r3d_fill_queue queue;
    /* The frame's first failure. The call is NULL where r3d's own memory ran out. */
    HRESULT result;
    const char *failed_call;
} r3d_d2d_painter;

/* Notes a failure, unless one came before. Returns whether all is well so far. */
bool r3d_d2d_check(r3d_d2d_painter *painter, HRESULT result, const char *call);

/* Pixels a side; never 0. */
uint32_t r3d_d2d_largest_bitmap(r3d_render_target *target);

/* Paints the canvas's frame at `at`, between BeginDraw and EndDraw. */
void r3d_d2d_paint(r3d_d2d_painter *painter, const r3d_win32_canvas *canvas, POINT at);

/* Lets go of the target and everything else. */
void r3d_d2d_release(r3d_d2d_painter *painter);

#endif
