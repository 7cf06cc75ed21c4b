/* Choosing where to divide a large set of pieces, as for a BSP tree. */
#ifndef R3D_LOWER_SPLITTER_H
#define R3D_LOWER_SPLITTER_H

#include "lower/piece.h"

typedef enum r3d_splitter_kind {
    R3D_SPLIT_ON_SCREEN, /* along `line`: the sides do not overlap */
    R3D_SPLIT_BY_PIECE,  /* by the plane of `shape` */
    R3D_SPLIT_BY_PLANE   /* by that of `plane`, which is no shape of the frame */
} r3d_splitter_kind;

typedef struct r3d_splitter {
    r3d_splitter_kind kind;
    r3d_plane line;
    const r3d_shape *shape;
    r3d_shape plane;
} r3d_splitter;

r3d_splitter r3d_splitter_choose(r3d_pieces set);
/* For a small cycle in which no plane cuts anything. */
r3d_splitter r3d_splitter_for_cycle(r3d_pieces set);

/* The side that a piece is on; R3D_APART for one that lies in the splitter. If it crosses, `line`
 * is where. */
r3d_relation r3d_splitter_side(const r3d_splitter *splitter, const r3d_piece *piece,
                               r3d_plane *line);

#endif
