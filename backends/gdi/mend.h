/* GDI takes corners in whole pixels, which alone would open cracks wherever a corner lies on
 * another triangle's edge. So the pixels that it will miss are painted first, and those that it
 * wrongly paints are put back. This finds both. */
#ifndef R3D_GDI_MEND_H
#define R3D_GDI_MEND_H

#include "base/arena.h"
#include "raster/tile.h"

/* A part is what a triangle has in one square of TILE pixels. */
enum { R3D_MEND_PARTS = 8, R3D_MEND_CORNERS = 3 * R3D_MEND_PARTS };

typedef struct r3d_mend_group {
    /* The x, y, depth, red, green and blue of each part's corners, from its square's own corner;
     * then the same again as GDI has them, at pixels' centres. Both run clockwise. */
    float rows[6][2 * R3D_MEND_CORNERS];
    uint32_t origins[R3D_MEND_PARTS];                      /* the square's place among the pixels */
    float widths[R3D_MEND_PARTS], heights[R3D_MEND_PARTS]; /* from there to the picture's end */
    uint32_t count, pitch;
    bool is_smooth; /* any part's colour varies */
} r3d_mend_group;

/* Places among the picture's pixels. */
typedef struct r3d_mending {
    const uint32_t *missed, *strays;
    const uint32_t *colors; /* 0xAARRGGBB, of the missed pixels of a smooth group */
    uint16_t missed_count, stray_count;
    bool overlaps; /* GDI paints some pixel rightly */
} r3d_mending;

/* Fills in a mending for each part, with memory from the cursor. Returns false if that ran out. */
typedef bool r3d_mend_kernel(const r3d_mend_group *group, const r3d_draw_list *list,
                             r3d_cursor *cursor, r3d_mending *mendings);
r3d_mend_kernel R3D_KERNEL_NAMES(r3d_mend);

#endif
