/* A benchmark scene's arrays, read without r3d, so that the peer's picture is its own. */
#ifndef BENCH_MODEL_H
#define BENCH_MODEL_H

#include <r3d/r3d.h>

typedef struct model {
    float *positions, *uvs; /* uvs may be NULL */
    float *normals;         /* or the colours of points, which have no indices */
    uint32_t *indices;
    uint32_t vertex_count, index_count;
    r3d_material material; /* with no texture */
    char texture_path[1024];
} model;

/* Reads FOLDER/NAME.obj in the one form that the scenes have: coloured points; or triangles, one
 * material, and one index for all of a corner's attributes. */
model model_read(const char *folder, const char *name);
/* Each edge once, as pairs of indices, for free(). */
uint32_t *model_edges(const model *self, size_t *index_count);
/* Puts the triangles in order of their middles' distances, farthest first. */
void model_sort(model *self, r3d_vec3 eye);
void model_free(model *self);

/* Prints the message and exits. */
_Noreturn void die(const char *format, ...) R3D_PRINTF(1, 2);
void *must_resize(void *block, size_t size);

#endif
