/* Native mode: a draw list painted with GDI's primitives. */
#ifndef R3D_GDI_PAINT_H
#define R3D_GDI_PAINT_H

#include "../win32/canvas.h"

#define R3D_GDI_CAN                                                                                \
    (R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_LINES | R3D_CAN_ERASE |      \
     R3D_CAN_SUBPIXEL | R3D_CAN_MATERIAL)

/* A place and a colour for each pixel that three edges can touch. */
static inline size_t r3d_gdi_fringe_size(const r3d_win32_canvas *canvas) {
    return 12 * ((size_t)canvas->width + canvas->height + 2);
}

/* Paints the canvas's background and list in its DIB. `fringe` is room to work in. */
r3d_status r3d_gdi_paint(const r3d_win32_canvas *canvas, uint32_t *fringe, r3d_error *error);

#endif
