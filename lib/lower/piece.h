/* The pieces into which exact order cuts shapes. */
#ifndef R3D_LOWER_PIECE_H
#define R3D_LOWER_PIECE_H

#include "lower/shape.h"

typedef struct r3d_piece {
    struct r3d_piece *next;
    r3d_shape *shape;
    r3d_polygon polygon; /* not snapped */
    bool whole;          /* nothing was cut off */
} r3d_piece;

typedef struct r3d_pieces {
    r3d_piece *first, *last;
    uint32_t count;
} r3d_pieces;

static inline void r3d_pieces_append(r3d_pieces *set, r3d_piece *piece) {
    piece->next = NULL;
    *(set->last ? &set->last->next : &set->first) = piece;
    set->last = piece;
    set->count++;
}

#endif
