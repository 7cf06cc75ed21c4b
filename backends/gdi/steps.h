/* The steps that paint some batches. All that needs no pixel is worked out here, on any thread, so
 * that the one which calls GDI has little else to do. */
#ifndef R3D_GDI_STEPS_H
#define R3D_GDI_STEPS_H

#include "mend.h"

typedef enum r3d_gdi_step_kind {
    R3D_STEP_FLAT,   /* a part of a triangle of one colour */
    R3D_STEP_SMOOTH, /* likewise, of a gradient */
    R3D_STEP_PEN,    /* a line */
    R3D_STEP_SHADED  /* a triangle that GDI cannot paint */
} r3d_gdi_step_kind;

typedef struct r3d_gdi_step {
    r3d_gdi_step_kind kind;
    uint8_t primitive, half; /* for r3d_gdi_corners */
    uint8_t part;            /* which of its page's mendings it has */
    bool is_last_part;
    const r3d_batch *batch;
    int32_t x[3], y[3]; /* the corners' pixels */
    uint32_t colors[3]; /* 0xAARRGGBB */
} r3d_gdi_step;

typedef struct r3d_step_page {
    struct r3d_step_page *next;
    uint32_t count;
    r3d_gdi_step steps[R3D_MEND_PARTS];
    r3d_mending mendings[R3D_MEND_PARTS];
} r3d_step_page;

/* Whether GDI has a primitive for such a paint. */
static inline bool r3d_gdi_is_plain(const r3d_batch *batch) {
    return !(batch->attributes & (R3D_HAS_UV | R3D_HAS_OPACITY)) && !batch->paint->erases &&
           batch->paint->alpha != R3D_ALPHA_BLEND;
}

/* Of a triangle; or of half 0 or 1 of the rectangle that a line or a point covers. */
void r3d_gdi_corners(const r3d_batch *batch, uint32_t primitive, uint32_t half,
                     r3d_vertex corners[3]);

/* For the list's batches from `first` up to `end`, in the pass's picture. If memory runs out, the
 * arena is marked and the steps are not to be taken. */
const r3d_step_page *r3d_gdi_steps(const r3d_raster_pass *pass, uint32_t first, uint32_t end,
                                   r3d_arena *arena);

#endif
