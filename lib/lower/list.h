/* Building lists of batches in the frame's arena. Running out of memory drops what was being
 * added and marks the arena, which r3d_render checks before it draws. */
#ifndef R3D_LOWER_LIST_H
#define R3D_LOWER_LIST_H

#include "base/arena.h"
#include "r3d/backend.h"

#define R3D_PAGE_BATCHES 10

typedef struct r3d_list_page {
    struct r3d_list_page *next;
    uint32_t count;
    r3d_batch batches[R3D_PAGE_BATCHES];
} r3d_list_page;

/* Batches in order. Each job builds its own, and they are joined in the jobs' order, so the result
 * does not depend on the threads. Zeroed, it is empty. */
typedef struct r3d_list {
    r3d_list_page *first, *last;
    uint32_t count;
} r3d_list;

typedef struct r3d_batches {
    const r3d_batch *items;
    uint32_t count;
} r3d_batches;

/* In the batches from `first` up to `end`. */
uint32_t r3d_primitives_in(r3d_batches batches, uint32_t first, uint32_t end);

/* Adds a batch for the caller to fill in; or returns NULL. */
r3d_batch *r3d_list_grow(r3d_list *list, r3d_cursor *cursor);
void r3d_list_push(r3d_list *list, r3d_cursor *cursor, const r3d_batch *batch);
void r3d_list_push_all(r3d_list *list, r3d_cursor *cursor, r3d_batches batches);
/* Adds as many batches like `model` as these primitives need. They are not copied. */
void r3d_list_push_words(r3d_list *list, r3d_cursor *cursor, const r3d_batch *model,
                         const uint32_t *words, uint32_t count);
/* Moves all of `tail` to the end of `list`. */
void r3d_list_join(r3d_list *list, r3d_list *tail);
r3d_batches r3d_list_flatten(const r3d_list *list, r3d_arena *arena);

/* Gathers single primitives, in order, into batches at the end of a list. */
typedef struct r3d_writer {
    r3d_list *list;
    r3d_cursor *cursor;
    r3d_batch batch;
    uint32_t vertex_count;
    uint32_t primitives[R3D_BATCH_PRIMITIVES];
    r3d_vertex vertices[R3D_BATCH_VERTICES];
} r3d_writer;

void r3d_writer_start(r3d_writer *writer, r3d_list *list, r3d_cursor *cursor);
/* Sets what the following primitives are. A change ends the current batch. */
void r3d_writer_use(r3d_writer *writer, const r3d_paint *paint, r3d_primitive kind,
                    uint32_t attributes);
/* Adds a point, a line, or a convex polygon of up to R3D_BATCH_VERTICES corners as a fan. Corners
 * must be snapped, and a polygon's on the target. Triangles that do not run clockwise are left out.
 */
void r3d_writer_add(r3d_writer *writer, const r3d_vertex *corners, uint32_t count);
/* Adds a whole batch. */
void r3d_writer_push(r3d_writer *writer, const r3d_batch *batch);
/* Ends the current batch. Call it last. */
void r3d_writer_flush(r3d_writer *writer);

/* To the nearest 1/256 pixel, for a coordinate that is no farther off the target than a stroke's.
 */
static inline float r3d_snap(double coordinate) {
    enum { SHIFT = 2 * 256 * R3D_MAX_LINE_WIDTH };
    return (float)((int32_t)(coordinate * 256 + (SHIFT + 0.5)) - SHIFT) / 256;
}

/* Sets the batch's box and `nearest` from the vertices that it uses. */
void r3d_batch_fit(r3d_batch *batch);

/* A NaN, from a scene too large even for doubles, becomes `low`. */
static inline double r3d_clamp(double value, double low, double high) {
    return value > high ? high : value > low ? value : low;
}

static inline float r3d_screen_distance(const r3d_vertex *a, const r3d_vertex *b) {
    const float dx = a->at[R3D_X] - b->at[R3D_X], dy = a->at[R3D_Y] - b->at[R3D_Y];
    return sqrtf(dx * dx + dy * dy);
}

/* Twice the area, exact for snapped corners; positive if they run clockwise on screen. */
static inline double r3d_screen_area(const r3d_vertex *a, const r3d_vertex *b,
                                     const r3d_vertex *c) {
    return (double)(b->at[R3D_X] - a->at[R3D_X]) * (double)(c->at[R3D_Y] - a->at[R3D_Y]) -
           (double)(c->at[R3D_X] - a->at[R3D_X]) * (double)(b->at[R3D_Y] - a->at[R3D_Y]);
}

/* The point a share `t` of the way from a to b on screen; not snapped. */
r3d_vertex r3d_vertex_between(const r3d_vertex *a, const r3d_vertex *b, double t, bool perspective);
/* The same between the ends of a line, and snapped. */
r3d_vertex r3d_vertex_snapped(const r3d_vertex ends[2], double t, bool perspective);

#endif
