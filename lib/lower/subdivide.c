/* Edges are halved until each is good enough. Whether an edge is depends on its ends alone, so the
 * two triangles beside it agree and no crack opens. Across a change of paint or a seam in the
 * texture they could not, so the halvings of the triangles' own edges are first pooled in a set. */
#include "lower/subdivide.h"

#include "lower/edges.h"
#include "lower/flatten.h"

/* Lengths are in pixels, and grow with the coarseness. Colours are from 0 to 1. */
#define AFFINE_ERROR 0.4f /* on an edge; within a triangle it can be a third more */
#define SMOOTH_ERROR (2.0f / 255)
#define FLAT_STEP (8.0f / 255)
#define FLAT_SHORTEST 4.0f
#define TEXEL_STEP (20.0f / 255)
#define TEXEL_SHORTEST 2.0f
#define TEXEL_LONGEST 10.0f /* or a detail could lie within a triangle and touch no edge */

enum { JOB_BATCHES = 8, MAX_DEPTH = 64, COUNT_BULK = 1024 };

typedef struct subdivision {
    const r3d_pass *pass;
    r3d_batches batches;
    float coarseness;
    r3d_edges halved; /* empty until it writes: at first the splits are only counted */
    bool writes;
    r3d_list list;
    r3d_atomic splits, outer_splits;
    uint32_t budget;
} subdivision;

typedef struct subdivider {
    subdivision *shared;
    const r3d_batch *batch;
    r3d_flattener flattener;
    uint32_t splits, outer_splits;
    bool stopped;
} subdivider;

/* A corner of a triangle, and the edge from it to the next. */
typedef struct triangle_side {
    const r3d_vertex *from;
    float split_length; /* the edge's length if it is to be halved, else 0 */
    bool outer;         /* part of an edge of the original triangle */
} triangle_side;

/* ---- Which edges to halve ---- */

static bool is_affine(const r3d_pass *pass, const r3d_batch *batch) {
    return pass->view->perspective && !(r3d_can_for_batch(pass, batch) & R3D_CAN_PERSPECTIVE);
}

static bool may_need_splits(const r3d_pass *pass, const r3d_batch *batch) {
    return r3d_needs_flattening(pass, batch) ||
           (is_affine(pass, batch) && batch->attributes != R3D_HAS_POSITION);
}

static float color_step(const r3d_vertex *a, const r3d_vertex *b) {
    float most = fabsf(a->at[R3D_OPACITY] - b->at[R3D_OPACITY]);
    for (uint32_t c = 0; c < 3; c++) {
        const float step = fabsf(a->at[R3D_RED + c] - b->at[R3D_RED + c]) +
                           fabsf(a->at[R3D_GLOW_RED + c] - b->at[R3D_GLOW_RED + c]);
        most = step > most ? step : most;
    }
    return most;
}

static bool is_too_long(const subdivision *p, const r3d_batch *batch, const r3d_vertex *a,
                        const r3d_vertex *b) {
    const float pixels = r3d_screen_distance(a, b), length = pixels / p->coarseness;
    if (length <= TEXEL_SHORTEST)
        return false;
    const bool flat = r3d_needs_flattening(p->pass, batch),
               baked = r3d_needs_baking(p->pass, batch);
    if (flat && length > FLAT_SHORTEST && color_step(a, b) > FLAT_STEP)
        return true;
    if (baked)
        return (length > TEXEL_LONGEST && r3d_texels_between(batch->paint, a, b) > 2) ||
               r3d_texture_contrast(p->pass, batch, a, b, pixels) > TEXEL_STEP;
    if (!is_affine(p->pass, batch))
        return false;
    /* The share of the edge by which affine interpolation misplaces its middle. */
    const float skew =
        fabsf(a->at[R3D_DEPTH] - b->at[R3D_DEPTH]) / (2 * (a->at[R3D_DEPTH] + b->at[R3D_DEPTH]));
    return length * skew > AFFINE_ERROR &&
           (batch->attributes & R3D_HAS_UV || (!flat && color_step(a, b) * skew > SMOOTH_ERROR));
}

static r3d_edge edge_of(const r3d_vertex *a, const r3d_vertex *b) {
    const r3d_point from = {(int32_t)(a->at[R3D_X] * 256), (int32_t)(a->at[R3D_Y] * 256)};
    const r3d_point to = {(int32_t)(b->at[R3D_X] * 256), (int32_t)(b->at[R3D_Y] * 256)};
    return r3d_edge_between(from, to);
}

/* The same from either end. */
static r3d_vertex middle_of(const subdivision *p, const r3d_vertex *a, const r3d_vertex *b) {
    const bool swap =
        a->at[R3D_X] != b->at[R3D_X] ? a->at[R3D_X] > b->at[R3D_X] : a->at[R3D_Y] > b->at[R3D_Y];
    r3d_vertex middle =
        r3d_vertex_between(swap ? b : a, swap ? a : b, 0.5, p->pass->view->perspective);
    middle.at[R3D_X] = r3d_snap(((double)a->at[R3D_X] + b->at[R3D_X]) / 2);
    middle.at[R3D_Y] = r3d_snap(((double)a->at[R3D_Y] + b->at[R3D_Y]) / 2);
    return middle;
}

static triangle_side side_between(const subdivider *s, const r3d_vertex *a, const r3d_vertex *b,
                                  bool outer) {
    const subdivision *p = s->shared;
    const bool halve = outer && p->writes ? r3d_edges_have(&p->halved, edge_of(a, b))
                                          : is_too_long(p, s->batch, a, b);
    return (triangle_side){a, halve ? r3d_screen_distance(a, b) : 0, outer};
}

static void pool_edge(subdivision *p, const r3d_batch *batch, const r3d_vertex *a,
                      const r3d_vertex *b) {
    if (p->halved.count == p->halved.capacity || !is_too_long(p, batch, a, b))
        return;
    r3d_edges_add(&p->halved, edge_of(a, b));
    const r3d_vertex middle = middle_of(p, a, b);
    pool_edge(p, batch, a, &middle);
    pool_edge(p, batch, &middle, b);
}

static void pool_edges(subdivision *p) {
    for (uint32_t b = 0; b < p->batches.count; b++) {
        const r3d_batch *batch = &p->batches.items[b];
        if (batch->kind != R3D_TRIANGLES || !may_need_splits(p->pass, batch))
            continue;
        for (uint32_t i = 0; i < batch->count; i++) {
            r3d_vertex corners[3];
            r3d_batch_corners(batch, i, corners);
            for (uint32_t k = 0; k < 3; k++)
                pool_edge(p, batch, &corners[k], &corners[(k + 1) % 3]);
        }
    }
}

/* ---- Halving ---- */

/* The totals only grow, so whether they end over budget does not depend on the threads. */
static void report_splits(subdivider *s) {
    r3d_atomic_add(&s->shared->outer_splits, s->outer_splits);
    s->stopped = r3d_atomic_add(&s->shared->splits, s->splits) + s->splits > s->shared->budget;
    s->splits = s->outer_splits = 0;
}

static bool count_split(subdivider *s, bool outer) {
    s->outer_splits += outer;
    if (++s->splits == COUNT_BULK)
        report_splits(s);
    return !s->stopped;
}

static void write_primitive(subdivider *s, const r3d_vertex *a, const r3d_vertex *b,
                            const r3d_vertex *c) {
    const r3d_batch *batch = s->batch;
    if (!s->shared->writes)
        return;
    r3d_vertex corners[3] = {*a, *b, *c};
    if (r3d_needs_flattening(s->shared->pass, batch)) {
        r3d_flatten(&s->flattener, batch, corners);
        return;
    }
    r3d_writer_use(s->flattener.writer, batch->paint, (r3d_primitive)batch->kind,
                   batch->attributes);
    r3d_writer_add(s->flattener.writer, corners, batch->kind);
}

static void split_triangle(subdivider *s, const triangle_side sides[3], uint32_t depth) {
    uint32_t worst = sides[1].split_length > sides[0].split_length;
    worst = sides[2].split_length > sides[worst].split_length ? 2 : worst;
    const triangle_side ab = sides[worst], bc = sides[(worst + 1) % 3], ca = sides[(worst + 2) % 3];
    if (ab.split_length == 0 || depth == MAX_DEPTH) {
        write_primitive(s, ab.from, bc.from, ca.from);
    } else if (!s->stopped && count_split(s, ab.outer)) {
        const r3d_vertex middle = middle_of(s->shared, ab.from, bc.from);
        const triangle_side mc = side_between(s, &middle, ca.from, false),
                            cm = {ca.from, mc.split_length, false};
        split_triangle(s, (triangle_side[]){side_between(s, ab.from, &middle, ab.outer), mc, ca},
                       depth + 1);
        split_triangle(s, (triangle_side[]){side_between(s, &middle, bc.from, ab.outer), bc, cm},
                       depth + 1);
    }
}

static void split_line(subdivider *s, const r3d_vertex *a, const r3d_vertex *b) {
    /* Each part has its own caps, which would blend twice where parts are not much longer. */
    const bool blends = s->batch->paint->alpha == R3D_ALPHA_BLEND;
    if (!is_too_long(s->shared, s->batch, a, b) ||
        r3d_screen_distance(a, b) < s->batch->paint->width * (blends ? 16 : 1)) {
        write_primitive(s, a, b, b);
    } else if (!s->stopped && count_split(s, false)) {
        const r3d_vertex middle = middle_of(s->shared, a, b);
        split_line(s, a, &middle);
        split_line(s, &middle, b);
    }
}

static void sides_of(const subdivider *s, const r3d_vertex corners[3], triangle_side sides[3]) {
    for (uint32_t i = 0; i < 3; i++)
        sides[i] =
            side_between(s, &corners[i], &corners[(i + 1) % 3], s->batch->kind == R3D_TRIANGLES);
}

static bool stays_as_it_is(const subdivider *s) {
    if (r3d_needs_flattening(s->shared->pass, s->batch))
        return false;
    for (uint32_t i = 0; i < s->batch->count; i++) {
        r3d_vertex corners[3];
        triangle_side sides[3];
        r3d_batch_corners(s->batch, i, corners);
        sides_of(s, corners, sides);
        if (sides[0].split_length + sides[1].split_length + sides[2].split_length > 0)
            return false;
    }
    return true;
}

static void split_batch(subdivider *s) {
    for (uint32_t i = 0; i < s->batch->count && !s->stopped; i++) {
        r3d_vertex corners[3];
        triangle_side sides[3];
        r3d_batch_corners(s->batch, i, corners);
        if (s->batch->kind == R3D_TRIANGLES) {
            sides_of(s, corners, sides);
            split_triangle(s, sides, 0);
        } else {
            split_line(s, &corners[0], &corners[1]);
        }
    }
}

static void split_batches(void *context, uint32_t first, uint32_t end, r3d_writer *writer,
                          uint32_t worker) {
    (void)worker;
    subdivision *p = context;
    subdivider s = {.shared = p, .flattener = {.pass = p->pass, .writer = writer}};
    report_splits(&s);
    for (s.batch = p->batches.items + first; s.batch < p->batches.items + end; s.batch++) {
        if (p->writes && stays_as_it_is(&s))
            r3d_writer_push(writer, s.batch);
        else if (p->writes || may_need_splits(p->pass, s.batch))
            split_batch(&s);
    }
    report_splits(&s);
}

/* Returns false if there were more splits than the budget. */
static bool run(subdivision *p, uint32_t budget) {
    p->budget = budget;
    r3d_atomic_swap(&p->splits, 0);
    p->list = r3d_pass_write(p->pass, p->batches.count, JOB_BATCHES, split_batches, p);
    return r3d_atomic_load(&p->splits) <= budget;
}

/* Returns false if this coarseness is too fine. */
static bool subdivide(subdivision *p, bool flattens, r3d_batches *result) {
    r3d_arena *arena = p->pass->arena;
    /* This count leaves out the splits that neighbours will ask for, so it leaves room for them. */
    if (!run(p, R3D_MAX_SUBDIVISIONS / 5 * 4))
        return false;
    if (!flattens && !r3d_atomic_load(&p->splits))
        return true;
    const uint32_t outer_splits = r3d_atomic_load(&p->outer_splits);
    p->writes = true;
    if (!r3d_edges_make(&p->halved, outer_splits, arena))
        return true;
    if (outer_splits)
        pool_edges(p);
    if (!run(p, R3D_MAX_SUBDIVISIONS))
        return false;
    *result = r3d_list_flatten(&p->list, arena);
    return true;
}

r3d_batches r3d_subdivide(const r3d_pass *pass, r3d_batches batches) {
    bool splits = false, flattens = false;
    for (uint32_t i = 0; i < batches.count; i++) {
        splits |= may_need_splits(pass, &batches.items[i]);
        flattens |= r3d_needs_flattening(pass, &batches.items[i]);
    }
    subdivision p = {.pass = pass, .batches = batches, .coarseness = 1};
    while (splits && !subdivide(&p, flattens, &batches))
        p = (subdivision){.pass = pass, .batches = batches, .coarseness = p.coarseness * 1.5f};
    return batches;
}
