#include "lower/drawing.h"

#include "lower/hidden_lines.h"
#include "lower/polylines.h"

enum { JOB_LINES = 256, MOST_OVERLAPS = 64 };

/* In pixels: a shorter stretch between two hidden ones, or two visible ones, is rounding. */
#define SHORTEST_STRETCH 0.25
/* In units: lines that are nearer than this to each other are one. */
#define COINCIDENT 4.0
#define DASH_PER_WIDTH 4

typedef struct tracing {
    const r3d_pass *pass;
    const r3d_drawing *drawing;
    r3d_shapes shapes;
    r3d_bvh bvh;
    const r3d_shape *lines;
    const r3d_stretches *visible; /* by line */
    const r3d_paint **pens;       /* by batch: one for what is visible, and the next for the rest */
    bool writes_hidden;
    float depth;
} tracing;

static bool is_traced(const r3d_batch *batch) {
    return batch->kind == R3D_LINES && batch->attributes == R3D_HAS_POSITION;
}

static bool look_alike(const r3d_paint *a, const r3d_paint *b) {
    return a->color.r == b->color.r && a->color.g == b->color.g && a->color.b == b->color.b &&
           a->opacity == b->opacity && a->width == b->width;
}

/* A polyline goes on from one material to the next, if their lines look alike. */
static void make_pens(tracing *self) {
    const r3d_batches batches = self->drawing->batches;
    self->pens = r3d_arena_alloc(self->pass->arena, batches.count, sizeof(r3d_paint *));
    r3d_paint *pens = NULL;
    for (uint32_t i = self->drawing->first_line; self->pens && i < batches.count; i++) {
        const r3d_paint *own = batches.items[i].paint;
        if (!pens || !look_alike(pens, own)) {
            pens = r3d_cursor_alloc(self->pass->cursors, 2 * sizeof *pens);
            if (!pens)
                return;
            pens[0] = *own;
            pens[0].joins = true;
            pens[0].name = "visible lines";
            pens[1] = pens[0];
            pens[1].name = "hidden lines";
            pens[1].dash = DASH_PER_WIDTH * fmaxf(own->width, 1);
        }
        self->pens[i] = pens;
    }
}

static void write_stretch(const tracing *self, const r3d_shape *line, r3d_range range,
                          const r3d_paint *pen, r3d_writer *writer) {
    const r3d_batch *batch = r3d_batch_of_id(self->shapes.batches, line->id);
    r3d_vertex ends[3];
    r3d_batch_corners(batch, line->id % R3D_BATCH_PRIMITIVES, ends);
    const float size[2] = {(float)self->pass->target.width, (float)self->pass->target.height};
    for (uint32_t k = R3D_X; k <= R3D_Y; k++) {
        range = r3d_clip_range(range, ends[0].at[k], ends[1].at[k]);
        range = r3d_clip_range(range, size[k] - ends[0].at[k], size[k] - ends[1].at[k]);
    }
    r3d_vertex stretch[2] = {r3d_vertex_snapped(ends, range.low, self->pass->view->perspective),
                             r3d_vertex_snapped(ends, range.high, self->pass->view->perspective)};
    stretch[0].at[R3D_DEPTH] = stretch[1].at[R3D_DEPTH] = self->depth;
    r3d_writer_use(writer, is_traced(batch) ? pen : batch->paint, (r3d_primitive)batch->kind,
                   batch->attributes);
    if (range.low < range.high &&
        (!is_traced(batch) || r3d_screen_distance(stretch, stretch + 1) > 0))
        r3d_writer_add(writer, stretch, batch->kind);
}

/* Goes from stretch to gap to stretch. One that is too short goes with its neighbours. */
static void write_line(const tracing *self, uint32_t index, r3d_writer *writer) {
    const r3d_shape *line = &self->lines[index];
    const uint32_t batch = line->id / R3D_BATCH_PRIMITIVES;
    const r3d_stretches visible = self->visible[index];
    const double least = fmin(SHORTEST_STRETCH / r3d_stroke_length(line), 0.5);
    double start = 0, from = 0;
    bool is_open = false;
    for (uint32_t i = 0; i <= 2 * visible.count; i++) {
        const double to = i == 2 * visible.count ? 1
                          : i % 2                ? visible.items[i / 2].high
                                                 : visible.items[i / 2].low;
        const bool is_wanted = (i % 2 == 0) == self->writes_hidden;
        if (to - from >= least && is_open && !is_wanted)
            write_stretch(self, line, (r3d_range){start, from},
                          self->pens[batch] + self->writes_hidden, writer);
        if (to - from >= least) {
            start = is_wanted ? start : to;
            is_open = is_wanted;
        }
        from = to;
    }
    if (is_open)
        write_stretch(self, line, (r3d_range){start, 1}, self->pens[batch] + self->writes_hidden,
                      writer);
}

static void write_lines(void *context, uint32_t first, uint32_t end, r3d_writer *writer,
                        uint32_t worker) {
    (void)worker;
    for (uint32_t i = first; i < end; i++)
        write_line(context, i, writer);
}

/* The part of `line` that `other` lies on; if none, `low` is not below `high`. */
static r3d_range overlap_of(const r3d_shape *line, const r3d_shape *other) {
    const int32_t *x = line->line.x, *y = line->line.y, *u = other->line.x, *v = other->line.y;
    const r3d_plane axis = r3d_stroke_axis(line), side = r3d_edge_plane(u[0], v[0], u[1], v[1]);
    const double length = r3d_stroke_length(line);
    const double a = r3d_plane_at(axis, u[0], v[0]) / length,
                 b = r3d_plane_at(axis, u[1], v[1]) / length;
    /* What is left over at an end, if it is that short, goes too. */
    const double slack = COINCIDENT / R3D_UNITS / length;
    const r3d_range range = {fmax(fmin(a, b), 0), fmin(fmax(a, b), 1)};
    const double first = r3d_plane_at(side, x[0], y[0]), last = r3d_plane_at(side, x[1], y[1]);
    const double farthest =
        fmax(fabs(first + (last - first) * range.low), fabs(first + (last - first) * range.high));
    if (farthest > COINCIDENT * r3d_plane_slope(side) || range.high - range.low < fmin(slack, 0.99))
        return (r3d_range){1, 0};
    return (r3d_range){range.low > slack ? range.low : 0, range.high < 1 - slack ? range.high : 1};
}

/* Leaves out of each line what an earlier one draws, as where a view is square to a part. */
static void write_once(void *context, uint32_t first, uint32_t end, r3d_writer *writer,
                       uint32_t worker) {
    const tracing *self = context;
    for (const r3d_shape *line = self->shapes.items + first; line < self->shapes.items + end;
         line++) {
        const r3d_batch *batch = r3d_batch_of_id(self->shapes.batches, line->id);
        r3d_range room[MOST_OVERLAPS + 1] = {{0, 1}};
        r3d_stretches left = {room, 1};
        r3d_corner ends[2] = {{line->line.x[0], line->line.y[0], R3D_NO_SEAM},
                              {line->line.x[1], line->line.y[1], R3D_NO_SEAM}};
        const r3d_leaves leaves =
            is_traced(batch)
                ? r3d_bvh_search(&self->bvh, (r3d_query){line->extent, 0, {ends, 2}, COINCIDENT},
                                 worker)
                : (r3d_leaves){NULL, 0};
        for (uint32_t i = 0;
             i < leaves.count * R3D_FANOUT && left.count && left.count < MOST_OVERLAPS; i++) {
            const uint32_t slot = leaves.items[i / R3D_FANOUT] * R3D_FANOUT + i % R3D_FANOUT;
            if (!r3d_extents_meet(line->extent, self->bvh.extents[0][slot]))
                continue;
            const r3d_shape *other = self->bvh.slots[slot];
            const r3d_paint *pen = r3d_batch_of_id(self->shapes.batches, other->id)->paint;
            if (other >= line || !pen->joins ||
                (batch->paint->dash == 0 && !look_alike(pen, batch->paint)))
                continue;
            const r3d_range overlap = overlap_of(line, other);
            if (overlap.low < overlap.high)
                r3d_stretches_subtract(&left, overlap);
        }
        for (uint32_t i = 0;
             (self->drawing->keeps_visible || batch->paint->dash > 0) && i < left.count; i++)
            write_stretch(self, line, left.items[i], batch->paint, writer);
    }
}

static r3d_list find_stretches(tracing *self) {
    const r3d_pass *pass = self->pass;
    const r3d_drawing *drawing = self->drawing;
    r3d_list all = {0};
    if (!r3d_shapes_make(&self->shapes, pass, drawing->batches))
        return all;
    const uint32_t faces = r3d_primitives_in(drawing->batches, 0, drawing->first_line);
    const uint32_t count = self->shapes.count - faces;
    for (uint32_t i = faces; i < self->shapes.count; i++)
        self->shapes.items[i].hidden = true;
    for (uint32_t i = 0; i < drawing->batches.count; i++)
        self->depth = fmaxf(self->depth, 4 * drawing->batches.items[i].nearest);
    self->lines = self->shapes.items + faces;
    if (!r3d_bvh_make(&self->bvh, pass, &self->shapes))
        return all;
    self->visible = r3d_find_visible_stretches(pass, &self->shapes, &self->bvh, self->lines, count);
    make_pens(self);
    all = r3d_pass_write(pass, count, JOB_LINES, write_lines, self);
    self->writes_hidden = true;
    const uint32_t end = drawing->dashes_hidden ? drawing->end_edges : drawing->first_line;
    r3d_list hidden =
        r3d_pass_write(pass, r3d_primitives_in(drawing->batches, drawing->first_line, end),
                       JOB_LINES, write_lines, self);
    r3d_list_join(&all, &hidden);
    return all;
}

r3d_list r3d_trace_drawing(const r3d_pass *pass, const r3d_drawing *drawing) {
    tracing self = {.pass = pass, .drawing = drawing};
    r3d_list list = find_stretches(&self);
    if (!list.count || !r3d_shapes_make(&self.shapes, pass, r3d_list_flatten(&list, pass->arena)) ||
        !r3d_bvh_make(&self.bvh, pass, &self.shapes))
        return (r3d_list){0};
    list = r3d_pass_write(pass, self.shapes.count, JOB_LINES, write_once, &self);
    return r3d_join_polylines(pass, r3d_list_flatten(&list, pass->arena));
}
