/* A triangle that was painted in a slicer: a tree of smaller ones, each with a filament. */
#ifndef R3D_LOAD_3MF_PAINTING_H
#define R3D_LOAD_3MF_PAINTING_H

#include "mesh/builder.h"

/* The number of leaves that the digits describe; 0 if they are no tree. */
uint32_t r3d_3mf_count_leaves(const char *digits);

/* A corner of a leaf. */
typedef struct r3d_3mf_corner {
    uint32_t vertex;
    float weights[3]; /* of the whole triangle's corners */
} r3d_3mf_corner;

/* `filament` counts from 1, and is 0 for what was not painted. */
typedef bool r3d_3mf_take_leaf(void *user, const r3d_3mf_corner corners[3], uint32_t filament);

/* For digits that are a tree. Gives the builder the positions that the leaves need. */
bool r3d_3mf_split(r3d_builder *builder, const char *digits, const uint32_t corners[3],
                   r3d_3mf_take_leaf *take, void *user);

#endif
