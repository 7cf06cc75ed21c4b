/* What the stages that turn one list of batches into another work with. */
#ifndef R3D_LOWER_PASS_H
#define R3D_LOWER_PASS_H

#include "image/map.h"
#include "lower/list.h"
#include "scene/section.h"

typedef struct r3d_pass {
    r3d_target target;
    const r3d_view *view; /* NULL while the frame is prepared */
    uint32_t max_pieces;
    r3d_simd simd;
    r3d_jobs *jobs;
    r3d_arena *arena;    /* everything that a stage allocates comes from here */
    r3d_cursor *cursors; /* one for each worker */
    r3d_cuts cuts;       /* of the frame's scene */
} r3d_pass;

/* Takes back all that the arena has given. */
void r3d_pass_restart(const r3d_pass *pass);

/* Writes the batches for the items from `first` up to `end`. */
typedef void r3d_list_job(void *context, uint32_t first, uint32_t end, r3d_writer *writer,
                          uint32_t worker);

/* Shares `count` items out among jobs, and joins what those wrote in their order. Runs none if the
 * arena is marked. */
r3d_list r3d_pass_write(const r3d_pass *pass, uint32_t count, uint32_t per_job, r3d_list_job *job,
                        void *context);

static inline bool r3d_can_hide_lines(uint32_t can) {
    return can & R3D_CAN_HIDE_LINES && can & R3D_CAN_LINES;
}

/* What a target can do with primitives of this kind that have these attributes. */
static inline uint32_t r3d_can_for(uint32_t can, uint32_t kind, uint32_t attributes) {
    const uint32_t shading = R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE |
                             R3D_CAN_LIGHT | R3D_CAN_MATERIAL | R3D_CAN_TANGENTS |
                             R3D_CAN_PHYSICAL | R3D_CAN_STUDIO;
    const bool has_maps = kind == R3D_TRIANGLES && attributes & R3D_HAS_UV;
    return can & R3D_CAN_SHADE_MAPS && has_maps ? can | shading : can;
}

static inline uint32_t r3d_can_for_batch(const r3d_pass *pass, const r3d_batch *batch) {
    return r3d_can_for(pass->target.can, batch->kind, batch->attributes);
}

/* Whether the target can sample all of a paint's maps. */
static inline bool r3d_can_sample(uint32_t can, const r3d_paint *paint) {
    return can & R3D_CAN_TEXTURE && (can & R3D_CAN_MATERIAL || r3d_has_plain_maps(paint));
}

#endif
