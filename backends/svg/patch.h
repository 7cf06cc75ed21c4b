/* A patch is a run of the draw list's textured triangles that one path and one bitmap can stand
 * for. It ends where the bitmap would have to hold a sharp edge, so those stay outlines. */
#ifndef R3D_SVG_PATCH_H
#define R3D_SVG_PATCH_H

#include "r3d/backend.h"

enum { R3D_PATCH_FACES = 1024 };

/* A primitive of a draw list. */
typedef struct r3d_list_place {
    uint32_t batch, primitive;
} r3d_list_place;

typedef struct r3d_screen_box {
    float left, top, right, bottom;
} r3d_screen_box;

/* Side k runs from corner k to the next. Within a patch it is numbered 3 * face + k. */
typedef struct r3d_patch_face {
    float x[3], y[3];
    r3d_list_place place;
    uint16_t twins[3]; /* the side of another face that runs the other way, if there is one */
    bool traced[3];
} r3d_patch_face;

typedef struct r3d_outline_point {
    float x, y;
    bool starts_loop;
} r3d_outline_point;

typedef struct r3d_patch {
    r3d_screen_box box;
    float area; /* the sum of the faces' boxes' */
    uint32_t face_count, batch_count, point_count;
    r3d_patch_face faces[R3D_PATCH_FACES];
    r3d_screen_box boxes[R3D_PATCH_FACES];          /* of the faces */
    r3d_batch batches[R3D_PATCH_FACES];             /* the same faces, for the rasterizer */
    r3d_outline_point outline[3 * R3D_PATCH_FACES]; /* closed loops, for the nonzero fill rule */
} r3d_patch;

static inline uint32_t r3d_next_corner(uint32_t corner) { return corner == 2 ? 0 : corner + 1; }

float r3d_side_length(const r3d_patch_face *face, uint32_t side);

static inline bool r3d_is_textured(const r3d_batch *batch) {
    return batch->kind == R3D_TRIANGLES && batch->attributes & R3D_HAS_UV;
}

/* Makes a patch of the triangles from `first` on, which is textured, and returns where it
 * ends. Faces that overlap or meet in a crease share a patch only if they do so over less than
 * about `detail` pixels. */
r3d_list_place r3d_patch_gather(r3d_patch *patch, const r3d_draw_list *list, r3d_list_place first,
                                float detail);

#endif
