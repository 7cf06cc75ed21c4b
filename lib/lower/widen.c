#include "lower/widen.h"

#include "lower/clipper.h"
#include "raster/rectangle.h"

enum { BATCHES_PER_JOB = 32, MOST_CORNERS = 12 };

/* A side of the target: inside it, sign * (coordinate - limit) is not negative. */
typedef struct border {
    r3d_attribute axis;
    float limit, sign;
    bool perspective;
} border;

typedef struct widening {
    const r3d_pass *pass;
    r3d_batches batches;
    border borders[4];
} widening;

static double inward(const void *plane, const void *corner) {
    const border *side = plane;
    return side->sign * (((const r3d_vertex *)corner)->at[side->axis] - side->limit);
}

static void cut(const void *plane, void *made, const void *from, const void *to, double before,
                double after) {
    *(r3d_vertex *)made = r3d_vertex_between(from, to, before / (before - after),
                                             ((const border *)plane)->perspective);
}

static void add_rectangle(const widening *self, r3d_writer *writer, const r3d_batch *batch,
                          r3d_vertex from, r3d_vertex to) {
    const float size[2] = {(float)self->pass->target.width, (float)self->pass->target.height};
    r3d_vertex room[2][MOST_CORNERS], *corners = room[0];
    r3d_stroke_corners(&from, &to, batch->paint->width, corners);
    uint32_t count = 4;
    bool inside = true;
    for (uint32_t i = 0; i < 4; i++)
        for (uint32_t axis = R3D_X; axis <= R3D_Y; axis++)
            inside &= corners[i].at[axis] >= 0 && corners[i].at[axis] <= size[axis];
    for (uint32_t i = 0; !inside && count && i < 4; corners = room[++i % 2])
        count = r3d_clip_polygon(corners, count, sizeof *corners, &self->borders[i], inward, cut,
                                 room[1 - i % 2], MOST_CORNERS);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t axis = R3D_X; axis <= R3D_Y; axis++)
            corners[i].at[axis] = r3d_snap(r3d_clamp(corners[i].at[axis], 0, size[axis]));
    r3d_writer_use(writer, batch->paint, R3D_TRIANGLES, batch->attributes);
    r3d_writer_add(writer, corners, count);
}

/* Keeps the stretch whose centre line is on the target as a stroke, and widens the rest. */
static void trim_stroke(const widening *self, r3d_writer *writer, const r3d_batch *batch,
                        const r3d_vertex ends[2]) {
    const bool perspective = self->pass->view->perspective;
    r3d_range kept = {0, 1};
    for (const border *side = self->borders; side < self->borders + 4; side++)
        kept = r3d_clip_range(kept, inward(side, &ends[0]), inward(side, &ends[1]));
    if (kept.low > kept.high) {
        add_rectangle(self, writer, batch, ends[0], ends[1]);
        return;
    }
    const r3d_vertex inside[2] = {r3d_vertex_snapped(ends, kept.low, perspective),
                                  r3d_vertex_snapped(ends, kept.high, perspective)};
    r3d_writer_use(writer, batch->paint, (r3d_primitive)batch->kind, batch->attributes);
    r3d_writer_add(writer, inside, batch->kind);
    /* A part's cap and that of the next take up one width between them. */
    const double length = r3d_screen_distance(&ends[0], &ends[1]);
    const double gap = length > 0 ? batch->paint->width / length : 0;
    if (kept.low > gap)
        add_rectangle(self, writer, batch, ends[0],
                      r3d_vertex_snapped(ends, kept.low - gap, perspective));
    if (kept.high + gap < 1)
        add_rectangle(self, writer, batch, r3d_vertex_snapped(ends, kept.high + gap, perspective),
                      ends[1]);
}

/* A line that fades would have to be cut short, and each part's caps would blend twice. */
static bool can_stroke(const r3d_pass *pass, const r3d_batch *batch) {
    const uint32_t can = pass->target.can;
    const bool fades = batch->kind == R3D_LINES && batch->attributes & R3D_HAS_OPACITY;
    return can & R3D_CAN_LINES && (!fades || can & R3D_CAN_MATERIAL);
}

static bool stays_as_it_is(const r3d_pass *pass, const r3d_batch *batch) {
    if (batch->kind == R3D_TRIANGLES)
        return true;
    const bool within = batch->left > 0 && batch->top > 0 && batch->right <= pass->target.width &&
                        batch->bottom <= pass->target.height;
    return can_stroke(pass, batch) && (within || r3d_can_hide_lines(pass->target.can));
}

static void widen_batches(void *context, uint32_t first, uint32_t end, r3d_writer *writer,
                          uint32_t worker) {
    (void)worker;
    const widening *self = context;
    for (const r3d_batch *batch = self->batches.items + first; batch < self->batches.items + end;
         batch++) {
        if (stays_as_it_is(self->pass, batch)) {
            r3d_writer_push(writer, batch);
            continue;
        }
        for (uint32_t k = 0; k < batch->count; k++) {
            r3d_vertex ends[3];
            r3d_batch_corners(batch, k, ends);
            if (can_stroke(self->pass, batch))
                trim_stroke(self, writer, batch, ends);
            else
                add_rectangle(self, writer, batch, ends[0], ends[1]);
        }
        r3d_writer_flush(writer);
    }
}

r3d_batches r3d_widen(const r3d_pass *pass, r3d_batches batches) {
    uint32_t first = 0;
    while (first < batches.count && stays_as_it_is(pass, &batches.items[first]))
        first++;
    if (first == batches.count)
        return batches;
    const bool perspective = pass->view->perspective;
    widening self = {pass,
                     batches,
                     {{R3D_X, 0, 1, perspective},
                      {R3D_X, (float)pass->target.width, -1, perspective},
                      {R3D_Y, 0, 1, perspective},
                      {R3D_Y, (float)pass->target.height, -1, perspective}}};
    const r3d_list all = r3d_pass_write(pass, batches.count, BATCHES_PER_JOB, widen_batches, &self);
    return r3d_list_flatten(&all, pass->arena);
}
