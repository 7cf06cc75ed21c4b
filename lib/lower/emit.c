#include "lower/emit.h"

enum { JOB_STEPS = 2048 };

/* In units: how far snapping leaves a corner from the side or the end that it lies on. */
#define SNAPPED 2.0

typedef struct emit_job {
    const r3d_pass *pass;
    r3d_batches batches;
    const r3d_step *steps;
    const r3d_seams *seams;
    uint32_t *primitives; /* one for each step */
} emit_job;

/* A convex polygon, of any number of corners, on its way to the writer. */
typedef struct fan {
    r3d_writer *writer;
    bool perspective;
    const r3d_batch *batch;
    const r3d_shape *shape;
    r3d_vertex from[3]; /* the attributes at the shape's first three corners */
    uint32_t count;
    r3d_vertex corners[R3D_BATCH_VERTICES / 2];
} fan;

static double edge_value(const r3d_shape *shape, uint32_t from, uint32_t to, r3d_point point) {
    const r3d_plane side =
        r3d_edge_plane(shape->x[from], shape->y[from], shape->x[to], shape->y[to]);
    return r3d_plane_at(side, point.x, point.y);
}

static r3d_vertex vertex_at(const fan *f, r3d_point point) {
    double weights[3] = {edge_value(f->shape, 1, 2, point), edge_value(f->shape, 2, 0, point),
                         edge_value(f->shape, 0, 1, point)};
    if (r3d_is_stroke(f->shape)) {
        weights[1] += weights[2];
        weights[2] = 0;
    }
    double on_screen = 0, depth = 0, in_space = 0;
    for (uint32_t i = 0; i < 3; i++) {
        /* Snapping can put a point just outside, which beside a sliver is a long way. */
        weights[i] = weights[i] > 0 ? weights[i] : 0;
        on_screen += weights[i];
        depth += weights[i] * f->from[i].at[R3D_DEPTH];
        weights[i] *= f->perspective ? f->from[i].at[R3D_DEPTH] : 1;
        in_space += weights[i];
    }
    const double second = weights[1] / in_space, third = weights[2] / in_space;
    r3d_vertex vertex = {
        {(float)point.x / R3D_UNITS, (float)point.y / R3D_UNITS, (float)(depth / on_screen)}};
    for (uint32_t i = R3D_DEPTH + 1; f->batch->attributes >> i; i++) {
        const double first = f->from[0].at[i];
        vertex.at[i] = (float)(first + (f->from[1].at[i] - first) * second +
                               (f->from[2].at[i] - first) * third);
    }
    return vertex;
}

static void fan_add(fan *f, r3d_point point) {
    if (f->count == sizeof f->corners / sizeof *f->corners) {
        r3d_writer_add(f->writer, f->corners, f->count);
        f->corners[1] = f->corners[f->count - 1];
        f->count = 2;
    }
    f->corners[f->count++] = vertex_at(f, point);
}

/* The fan starts from a corner with no T-junctions on either side, or else from the centre. Any
 * other would give triangles with no area, which are left out, and which a backend that rounds
 * corners would then miss. */
static void write_polygon(fan *f, r3d_polygon polygon, const r3d_seams *seams) {
    r3d_writer_use(f->writer, f->batch->paint, R3D_TRIANGLES, f->batch->attributes);
    f->count = 0;
    r3d_t_junctions junctions[R3D_MAX_CORNERS];
    r3d_point points[R3D_MAX_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = 0, last = polygon.count - 1; i < polygon.count; last = i++) {
        points[count] = r3d_corner_snap(polygon.at[last]);
        if (!r3d_same_point(points[count], r3d_corner_snap(polygon.at[i])))
            junctions[count++] = r3d_seams_along(seams, f->shape, polygon.at[last], polygon.at[i]);
    }
    if (count < 2)
        return;
    uint32_t apex = 0;
    while (apex < count && (junctions[apex].count || junctions[(apex + count - 1) % count].count))
        apex++;
    if (apex == count)
        fan_add(f, r3d_corner_snap(r3d_polygon_center(polygon)));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = (apex + i) % count;
        fan_add(f, points[at]);
        while (junctions[at].count)
            fan_add(f, r3d_t_junctions_take(&junctions[at]));
    }
    if (apex == count)
        fan_add(f, points[0]);
    r3d_writer_add(f->writer, f->corners, f->count);
}

/* The stretch of the stroke's axis in which the piece has its whole width. */
static r3d_range whole_width_of(const r3d_shape *stroke, r3d_polygon polygon, r3d_plane axis) {
    r3d_range whole = {-INFINITY, INFINITY};
    for (uint32_t side = 0; side < 4; side += 2) {
        const r3d_plane inside = r3d_shape_side(stroke, side);
        r3d_corner on_side[R3D_MAX_CORNERS];
        uint32_t count = 0;
        for (uint32_t i = 0; i < polygon.count; i++)
            if (r3d_plane_at(inside, polygon.at[i].x, polygon.at[i].y) <
                SNAPPED * r3d_plane_slope(inside))
                on_side[count++] = polygon.at[i];
        const r3d_range range = r3d_polygon_range((r3d_polygon){on_side, count}, axis);
        whole = (r3d_range){fmax(whole.low, range.low), fmin(whole.high, range.high)};
    }
    return whole;
}

/* Writes as much of a line's piece as it can as a shorter line, and the ragged ends as polygons. */
static void write_line(fan *f, r3d_polygon polygon, const r3d_seams *seams) {
    const r3d_plane axis = r3d_stroke_axis(f->shape);
    const r3d_range whole = whole_width_of(f->shape, polygon, axis);
    const double half = f->shape->width / 2;
    if (!(whole.high - whole.low > 2 * half + 1.0 / 8)) {
        write_polygon(f, polygon, seams);
        return;
    }
    const double length = r3d_stroke_length(f->shape);
    r3d_vertex ends[2];
    for (uint32_t i = 0; i < 2; i++) {
        r3d_plane beyond = {axis.a, axis.b, axis.c - (i ? whole.high : whole.low)};
        beyond = i ? beyond : r3d_plane_flip(beyond);
        r3d_clip_room room;
        if (r3d_polygon_range(polygon, beyond).high > SNAPPED / R3D_UNITS)
            write_polygon(f, r3d_polygon_trim(polygon, beyond, &room), seams);
        const double t = r3d_clamp((i ? whole.high - half : whole.low + half) / length, 0, 1);
        ends[i] = r3d_vertex_snapped(f->from, t, f->perspective);
    }
    r3d_writer_use(f->writer, f->batch->paint, R3D_LINES, f->batch->attributes);
    r3d_writer_add(f->writer, ends, 2);
}

static void write_step(const emit_job *job, const r3d_step *step, r3d_writer *writer) {
    const r3d_batch *batch = r3d_batch_of_id(job->batches, step->id);
    fan f;
    f.writer = writer;
    f.perspective = job->pass->view->perspective;
    f.shape = step->shape;
    f.batch = batch;
    r3d_batch_corners(batch, step->id % R3D_BATCH_PRIMITIVES, f.from);
    r3d_corner corners[4];
    const r3d_polygon polygon =
        step->piece ? step->piece->polygon : r3d_shape_polygon(step->shape, corners);
    /* Two parts of a blended line would blend twice, or not at all, where they meet. */
    if (batch->kind == R3D_LINES && job->pass->target.can & R3D_CAN_LINES &&
        batch->paint->alpha == R3D_ALPHA_OPAQUE)
        write_line(&f, polygon, job->seams);
    else
        write_polygon(&f, polygon, job->seams);
}

static bool is_intact(const emit_job *job, const r3d_step *step) {
    return !step->piece && !(step->shape && r3d_seams_touch(job->seams, step->shape));
}

/* Writes the intact steps from `first` on that share its batch, and returns where they end. */
static uint32_t write_run(const emit_job *job, uint32_t first, uint32_t end, r3d_writer *writer) {
    const r3d_batch *batch = r3d_batch_of_id(job->batches, job->steps[first].id);
    uint32_t at = first;
    do {
        job->primitives[at] = batch->primitives[job->steps[at].id % R3D_BATCH_PRIMITIVES];
        at++;
    } while (at < end && r3d_batch_of_id(job->batches, job->steps[at].id) == batch &&
             is_intact(job, &job->steps[at]));
    r3d_batch run = *batch;
    run.primitives = job->primitives + first;
    run.count = (uint8_t)(at - first);
    /* Tight bounds spare a tiled backend from looking at the run in every tile of its batch. */
    if (run.count < batch->count / 2)
        r3d_batch_fit(&run);
    r3d_writer_push(writer, &run);
    return at;
}

static void emit_steps(void *context, uint32_t first, uint32_t end, r3d_writer *writer,
                       uint32_t worker) {
    (void)worker;
    const emit_job *job = context;
    for (uint32_t at = first; at < end;) {
        if (is_intact(job, &job->steps[at]))
            at = write_run(job, at, end, writer);
        else
            write_step(job, &job->steps[at++], writer);
    }
}

r3d_batches r3d_emit(const r3d_pass *pass, r3d_batches batches, const r3d_step *steps,
                     uint32_t count, const r3d_seams *seams) {
    emit_job job = {pass, batches, steps, seams,
                    r3d_arena_alloc(pass->arena, count, sizeof(uint32_t))};
    const r3d_list all = r3d_pass_write(pass, count, JOB_STEPS, emit_steps, &job);
    return r3d_list_flatten(&all, pass->arena);
}
