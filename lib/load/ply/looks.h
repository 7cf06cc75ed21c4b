/* Chooses among a PLY file's textures, vertex colours and face colours, and makes its materials. */
#ifndef R3D_LOAD_PLY_LOOKS_H
#define R3D_LOAD_PLY_LOOKS_H

#include "load/ply/header.h"

/* Triangles in a row that have one texture. */
typedef struct r3d_ply_stretch {
    uint32_t count;
    uint32_t texture; /* the number of a TextureFile, which the header may lack */
} r3d_ply_stretch;

/* Set the first two, and zero the rest. */
typedef struct r3d_ply_looks {
    const r3d_ply_header *header;
    r3d_image_set *images;
    /* The reader fills these in. */
    r3d_color *colors[3]; /* as in r3d_ply_list, for each kind; or NULL */
    r3d_ply_stretch *stretches;
    uint32_t stretch_count;
    /* The rest is its own. */
    float color_range;    /* of the vertices so far */
    r3d_names keys;       /* of the materials */
    uint32_t *references; /* each material's image, or R3D_NONE */
} r3d_ply_looks;

/* Gives the open geometry its colours and its runs. */
bool r3d_ply_add_runs(r3d_ply_looks *looks);
bool r3d_ply_load_textures(r3d_ply_looks *looks);
void r3d_ply_looks_finish(r3d_ply_looks *looks);

#endif
