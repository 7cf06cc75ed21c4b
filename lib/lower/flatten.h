/* One colour for each primitive, and how far from the truth that is. */
#ifndef R3D_LOWER_FLATTEN_H
#define R3D_LOWER_FLATTEN_H

#include "lower/pass.h"

#define R3D_OPACITY_STEPS 64

/* Zeroed but for `pass` and `writer`, it is ready. */
typedef struct r3d_flattener {
    const r3d_pass *pass;
    r3d_writer *writer;
    const r3d_paint *original;
    const r3d_paint *plain[R3D_OPACITY_STEPS + 1]; /* its stand-ins, by their alpha */
} r3d_flattener;

/* Whether the target cannot sample the batch's maps, so that texels must become colours. */
static inline bool r3d_needs_baking(const r3d_pass *pass, const r3d_batch *batch) {
    return batch->attributes & R3D_HAS_UV &&
           !r3d_can_sample(r3d_can_for_batch(pass, batch), batch->paint);
}

static inline bool r3d_needs_flattening(const r3d_pass *pass, const r3d_batch *batch) {
    const uint32_t can = r3d_can_for_batch(pass, batch);
    const uint32_t constant = (can & R3D_CAN_SMOOTH ? 0 : R3D_HAS_COLOR | R3D_HAS_GLOW) |
                              (can & R3D_CAN_MATERIAL ? 0 : R3D_HAS_OPACITY);
    return batch->attributes & constant || r3d_needs_baking(pass, batch);
}

/* Writes a primitive of the batch's kind in the colour of its centre. It changes `corners`. */
void r3d_flatten(r3d_flattener *flattener, const r3d_batch *batch, r3d_vertex *corners);

/* The texels of level 0 from one vertex to another, in the finest of the paint's maps. */
float r3d_texels_between(const r3d_paint *paint, const r3d_vertex *a, const r3d_vertex *b);

/* The widest range of any channel of the batch's maps, from 0 to 1, along a short edge. */
float r3d_texture_contrast(const r3d_pass *pass, const r3d_batch *batch, const r3d_vertex *a,
                           const r3d_vertex *b, float pixels);

#endif
