/* Native mode: a draw list painted with GDI's primitives. */
#ifndef R3D_GDI_PAINT_H
#define R3D_GDI_PAINT_H

#include "../win32/canvas.h"
#include "raster/rasterizer.h"

#define R3D_GDI_CAN                                                                                \
    (R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_LINES | R3D_CAN_ERASE |      \
     R3D_CAN_SUBPIXEL | R3D_CAN_MATERIAL)

/* Working memory, which is kept from frame to frame. Zeroed but for the heaps of its arenas, it is
 * empty. */
typedef struct r3d_gdi_room {
    r3d_arena steps;
    r3d_rasterizer rasterizer;
} r3d_gdi_room;

/* Paints the canvas's background and list in its DIB. */
r3d_status r3d_gdi_paint(const r3d_win32_canvas *canvas, r3d_gdi_room *room, r3d_error *error);

#endif
