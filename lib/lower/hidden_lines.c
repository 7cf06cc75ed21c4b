/* As Roberts (1963) did it: each face that an edge meets on screen takes an interval out of it. */
#include "lower/hidden_lines.h"

#include "lower/contours.h"

#include <string.h>

enum { JOB_EDGES = 256 };

/* In pixels. What is this near to an end goes with the rest, which spares a look at each face of a
 * fan that meets there. */
#define END_GAP (1.0 / 16)

/* The faces beside a smooth surface's silhouette may all snap on to it, and must not hide it. */
#define SILHOUETTE_REACH 0.5f

typedef struct removal_job {
    const r3d_pass *pass;
    const r3d_shapes *shapes;
    const r3d_bvh *bvh;
    r3d_contour_gaps gaps;
    const r3d_shape *edges;
    bool has_occluders, has_strokes; /* besides the edges */
    r3d_range *stretches;            /* room for `room` of them for each worker */
    size_t room;
    bool *needs_ordering; /* one for each edge */
    float reach;          /* for the leeway that opaque faces give */
    r3d_stretches *found; /* likewise, if the stretches are wanted as they are */
} removal_job;

/* One edge on its way down the tree. Places on it run from 0 to 1. */
typedef struct edge_test {
    const removal_job *job;
    const r3d_shape *edge;
    r3d_extent extent;
    double margin; /* units within which a stroke counts as meeting it */
    r3d_stretches visible;
    bool needs_ordering;
    bool is_point; /* its one stretch is hidden whole or not at all */
    bool skipped;  /* it passed behind a node without crossing a contour */
} edge_test;

/* The part of `range` in which `side` is not negative; if none, `low` is above `high`. */
static r3d_range within(const edge_test *p, r3d_range range, r3d_plane side) {
    const int32_t *x = p->edge->line.x, *y = p->edge->line.y;
    return r3d_clip_range(range, r3d_plane_at(side, x[0], y[0]), r3d_plane_at(side, x[1], y[1]));
}

void r3d_stretches_subtract(r3d_stretches *stretches, r3d_range range) {
    uint32_t first = 0;
    for (uint32_t high = stretches->count; first < high;) {
        const uint32_t middle = first + (high - first) / 2;
        if (stretches->items[middle].high > range.low)
            high = middle;
        else
            first = middle + 1;
    }
    uint32_t end = first, kept = 0;
    while (end < stretches->count && stretches->items[end].low < range.high)
        end++;
    if (end == first)
        return;
    r3d_range rests[2];
    if (stretches->items[first].low < range.low)
        rests[kept++] = (r3d_range){stretches->items[first].low, range.low};
    if (stretches->items[end - 1].high > range.high)
        rests[kept++] = (r3d_range){range.high, stretches->items[end - 1].high};
    memmove(stretches->items + first + kept, stretches->items + end,
            (stretches->count - end) * sizeof *rests);
    memcpy(stretches->items + first, rests, kept * sizeof *rests);
    stretches->count = stretches->count - (end - first) + kept;
}

static void meet_shape(edge_test *p, const r3d_shape *shape, r3d_range range) {
    if (shape->occludes && shape->nearest < p->edge->farthest)
        return;
    for (uint32_t i = 0; i < shape->corners && range.low < range.high; i++)
        range = within(
            p, range,
            r3d_plane_grow(r3d_shape_side(shape, i), r3d_is_stroke(shape) ? p->margin : R3D_SEAL));
    if (range.low >= range.high)
        return;
    const float reach = shape->occludes ? p->job->reach : p->edge->width / 2;
    const r3d_plane lead = r3d_is_stroke(shape) ? r3d_flat_lead(p->edge, shape)
                                                : r3d_stroke_lead(p->edge, shape, reach);
    range = within(p, range, r3d_plane_flip(lead));
    if (range.low >= range.high)
        return;
    if (!shape->occludes)
        p->needs_ordering = true;
    else if (p->is_point)
        p->visible.count = 0;
    else
        r3d_stretches_subtract(&p->visible, range);
}

static r3d_corner point_at(const r3d_shape *edge, double place) {
    const int32_t *x = edge->line.x, *y = edge->line.y;
    return (r3d_corner){x[0] + (x[1] - x[0]) * place, y[0] + (y[1] - y[0]) * place, R3D_NO_SEAM};
}

static bool is_worth_entering(edge_test *p, uint32_t level, uint32_t node, r3d_range range) {
    const r3d_wedge *wedge = &p->job->bvh->wedges[level][node];
    if (!r3d_wedge_bounds(wedge))
        return true;
    for (uint32_t i = 0; i < 2; i++)
        range = within(p, range, r3d_plane_grow(wedge->sides[i], p->margin));
    r3d_plane behind = r3d_plane_sub(wedge->plane, p->edge->depth);
    behind.c -= p->edge->tolerance;
    if (!p->job->has_strokes)
        range = within(p, range, (r3d_plane){behind.a, behind.b, behind.c + wedge->depths.high});
    r3d_corner ends[2] = {point_at(p->edge, range.low), point_at(p->edge, range.high)};
    const r3d_polygon part = {ends, 2};
    if (range.low > range.high || !r3d_node_box_meets(p->job->bvh, level, node, part, p->margin))
        return false;
    const r3d_range along = r3d_polygon_range(part, r3d_wedge_axis(wedge));
    const r3d_range clear = p->job->gaps.levels[level][node];
    const bool skips = !p->is_point && along.low > clear.low + p->margin &&
                       along.high < clear.high - p->margin &&
                       r3d_polygon_range(part, behind).low + wedge->depths.low > 0;
    p->skipped |= skips;
    return !skips;
}

static bool is_settled(const edge_test *p) {
    return !p->visible.count || (p->needs_ordering && !p->job->has_occluders);
}

static void descend(edge_test *p, uint32_t level, uint32_t parent) {
    const r3d_bvh *bvh = p->job->bvh;
    for (uint32_t node = parent * R3D_FANOUT; node < (parent + 1) * R3D_FANOUT && !is_settled(p);
         node++) {
        if (!r3d_extents_meet(p->extent, bvh->extents[level][node]))
            continue;
        const r3d_range range = {p->visible.items[0].low,
                                 p->visible.items[p->visible.count - 1].high};
        if (level == 0)
            meet_shape(p, bvh->slots[node], range);
        else if (is_worth_entering(p, level, node, range))
            descend(p, level - 1, node);
    }
}

/* Each stretch that is left is either all hidden by the nodes that were skipped, or not at all. */
static void check_stretches(edge_test *p) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < p->visible.count; i++) {
        const r3d_range stretch = p->visible.items[i];
        const double middle = (stretch.low + stretch.high) / 2;
        r3d_range point = {middle, middle + 1e-12};
        edge_test one = {.job = p->job,
                         .edge = p->edge,
                         .extent = p->extent,
                         .margin = p->margin,
                         .visible = {&point, 1},
                         .is_point = true};
        descend(&one, p->job->bvh->top, 0);
        if (one.visible.count)
            p->visible.items[kept++] = stretch;
    }
    p->visible.count = kept;
}

/* A cut end is drawn back by its cap. A stretch with no room for that is a mere speck. */
static void write_stretches(const edge_test *p, r3d_range whole, double length,
                            r3d_writer *writer) {
    const r3d_batch *batch = r3d_batch_of_id(p->job->shapes->batches, p->edge->id);
    r3d_vertex ends[3];
    r3d_batch_corners(batch, p->edge->id % R3D_BATCH_PRIMITIVES, ends);
    const double cap = p->edge->width / 2 / length;
    r3d_writer_use(writer, batch->paint, R3D_LINES, batch->attributes);
    for (const r3d_range *seen = p->visible.items; seen < p->visible.items + p->visible.count;
         seen++) {
        double low = seen->low > whole.low ? seen->low + cap : 0;
        double high = seen->high < whole.high ? seen->high - cap : 1;
        if (low > high + cap / 2)
            continue;
        if (low > high)
            low = high = fmin(fmax((low + high) / 2, 0), 1);
        const r3d_vertex stretch[2] = {
            r3d_vertex_snapped(ends, low, p->job->pass->view->perspective),
            r3d_vertex_snapped(ends, high, p->job->pass->view->perspective)};
        r3d_writer_add(writer, stretch, 2);
    }
}

static r3d_stretches copy_stretches(const edge_test *p, r3d_range whole, r3d_cursor *cursor) {
    r3d_range *items = r3d_cursor_alloc(cursor, p->visible.count * sizeof *items);
    for (uint32_t i = 0; items && i < p->visible.count; i++) {
        const r3d_range seen = p->visible.items[i];
        items[i] = (r3d_range){seen.low > whole.low ? seen.low : 0,
                               seen.high < whole.high ? seen.high : 1};
    }
    return (r3d_stretches){items, p->visible.count};
}

/* Faces end at the picture's border, so what is beyond it goes with the rest. */
static r3d_range range_to_test(const edge_test *p, double length) {
    const r3d_bounds screen = p->job->shapes->screen;
    const r3d_plane sides[] = {
        {1, 0, 0}, {0, 1, 0}, {-1, 0, screen.x.high}, {0, -1, screen.y.high}};
    r3d_range range = {0, 1};
    for (uint32_t i = 0; i < 4; i++)
        range = within(p, range, sides[i]);
    const double gap = fmin(END_GAP / length, (range.high - range.low) / 4);
    return (r3d_range){range.low + gap, range.high - gap};
}

static void remove_in_job(void *context, uint32_t first, uint32_t end, r3d_writer *writer,
                          uint32_t worker) {
    const removal_job *job = context;
    for (uint32_t i = first; i < end; i++) {
        const r3d_shape *edge = &job->edges[i];
        const double length = fmax(r3d_stroke_length(edge), END_GAP);
        edge_test p = {.job = job,
                       .edge = edge,
                       .extent = edge->extent,
                       .margin = job->has_strokes ? edge->width / 2 * R3D_UNITS : 2 * R3D_SEAL,
                       .visible = {job->stretches + worker * job->room, 1}};
        const r3d_range whole = range_to_test(&p, length);
        /* Only its rectangle can tell whether an edge beside the picture is hidden. */
        job->needs_ordering[i] = whole.low >= whole.high;
        if (job->needs_ordering[i])
            continue;
        p.visible.items[0] = whole;
        descend(&p, job->bvh->top, 0);
        if (p.skipped)
            check_stretches(&p);
        job->needs_ordering[i] = p.needs_ordering && p.visible.count;
        if (job->found && p.visible.count)
            job->found[i] = copy_stretches(&p, whole, writer->cursor);
        else if (p.visible.count && !p.needs_ordering)
            write_stretches(&p, whole, length, writer);
    }
}

static r3d_list test_edges(removal_job *job, uint32_t count) {
    const r3d_pass *pass = job->pass;
    const r3d_shapes *shapes = job->shapes;
    job->room = 1;
    for (const r3d_shape *shape = shapes->items; shape < shapes->items + shapes->count; shape++) {
        job->room += !shape->hidden;
        job->has_occluders |= !shape->hidden && shape->occludes;
        job->has_strokes |= !shape->hidden && r3d_is_stroke(shape);
    }
    job->stretches = r3d_arena_alloc(pass->arena, r3d_jobs_worker_count(pass->jobs),
                                     job->room * sizeof(r3d_range));
    job->needs_ordering = r3d_arena_alloc(pass->arena, count, sizeof *job->needs_ordering);
    r3d_contour_gaps_find(&job->gaps, shapes, job->bvh, pass->arena);
    return r3d_pass_write(pass, count, JOB_EDGES, remove_in_job, job);
}

r3d_stretches *r3d_find_visible_stretches(const r3d_pass *pass, const r3d_shapes *shapes,
                                          const r3d_bvh *bvh, const r3d_shape *edges,
                                          uint32_t count) {
    removal_job job = {.pass = pass,
                       .shapes = shapes,
                       .bvh = bvh,
                       .edges = edges,
                       .reach = SILHOUETTE_REACH,
                       .found = r3d_arena_zeroed(pass->arena, count, sizeof *job.found)};
    test_edges(&job, count);
    return job.found;
}

r3d_list r3d_remove_hidden_lines(const r3d_pass *pass, const r3d_shapes *shapes, r3d_bvh *bvh,
                                 r3d_shape *edges, uint32_t count) {
    removal_job job = {.pass = pass, .shapes = shapes, .bvh = bvh, .edges = edges};
    const r3d_list all = test_edges(&job, count);
    bool any = false;
    for (uint32_t i = 0; i < count && !pass->arena->failed; i++) {
        edges[i].hidden = !job.needs_ordering[i];
        any |= job.needs_ordering[i];
    }
    if (any)
        r3d_bvh_grow(bvh);
    return all;
}
