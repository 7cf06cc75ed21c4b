/* A frame's batches, in one buffer of vertices and one of indices. */
#ifndef R3D_GLES_VERTICES_H
#define R3D_GLES_VERTICES_H

#include "device.h"

/* The attributes of the vertex shader, by location. */
typedef struct r3d_gles_attribute {
    const char *name;
    uint32_t rows; /* R3D_HAS_... */
} r3d_gles_attribute;
extern const r3d_gles_attribute r3d_gles_attributes[R3D_GLES_ATTRIBUTES];

/* Batches that follow each other, share a paint, and have few enough vertices for 16-bit indices.
 */
typedef struct r3d_gles_run {
    const r3d_paint *paint;
    uint32_t attributes, vertex_count, index_count;
    size_t first_float, first_index;
} r3d_gles_run;

typedef struct r3d_depth_range {
    float farthest, nearest; /* `nearest` is 0 if it is empty */
} r3d_depth_range;

typedef struct r3d_gles_runs {
    r3d_gles_run *items;
    uint32_t count;
    r3d_depth_range layers[2]; /* by the paints' `on_top` */
} r3d_gles_runs;

/* The batches are of triangles. Leaves the buffers bound. Returns false if memory ran out. */
bool r3d_gles_upload_batches(r3d_gles_device *device, const r3d_batch *batches, uint32_t count,
                             r3d_gles_runs *runs);

void r3d_gles_draw_run(r3d_gles_device *device, const r3d_gles_run *run);

#endif
