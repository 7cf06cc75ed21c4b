/* Decodes a block's records: vertices into the builder's room, and the rest into lists. */
#ifndef R3D_LOAD_PLY_RECORDS_H
#define R3D_LOAD_PLY_RECORDS_H

#include "load/ply/blocks.h"

/* Of one kind of primitive. A face of one or two corners is a point or a line. */
typedef struct r3d_ply_list {
    uint32_t count, capacity;
    uint32_t *corners;
    uint8_t *flags;
    /* Each of these is filled in if any element has it. */
    r3d_color *colors;  /* unscaled; NaN for none */
    float *uvs;         /* at the corners of triangles; NaN for none */
    uint32_t *textures; /* the number of each triangle's TextureFile */
} r3d_ply_list;

/* Its arrays are reused. */
typedef struct r3d_ply_batch {
    r3d_ply_list lists[3];
    uint32_t *polygon;
    float *polygon_uvs;
    bool saw_nan, saw_comma;
    char error[128]; /* empty unless the block is wrong */
    uint64_t error_line;
} r3d_ply_batch;

typedef struct r3d_ply_decoder {
    r3d_task *task;
    const r3d_ply_header *header;
    const r3d_builder *builder;
    bool has_array[R3D_COLORS + 1];         /* the builder has room in these for each vertex */
    uint64_t first_vertex;                  /* the builder's first, by its number in the file */
    bool has_colors, has_uvs, has_textures; /* the lists */
} r3d_ply_decoder;

/* Safe on any thread. */
void r3d_ply_decode(const r3d_ply_decoder *decoder, const r3d_ply_block *block,
                    r3d_ply_batch *batch);
void r3d_ply_batch_finish(r3d_ply_batch *batch, r3d_heap *heap);

#endif
