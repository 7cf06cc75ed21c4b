#include "lower/widen.h"

#include <string.h>

enum { BATCHES_PER_JOB = 32, MOST_CORNERS = 12 };

typedef struct stage {
    const r3d_pass *pass;
    r3d_batches batches;
    r3d_list *results;
} stage;

/* Keeps the part of a convex polygon where sign * (coordinate - limit) is not negative. */
static uint32_t trim(r3d_vertex *corners, uint32_t count, r3d_attribute axis, float limit,
                     float sign, bool perspective) {
    r3d_vertex kept[MOST_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count && kept_count + 2 <= MOST_CORNERS; i++) {
        const r3d_vertex *from = &corners[i], *to = &corners[(i + 1) % count];
        const float start = sign * (from->at[axis] - limit), end = sign * (to->at[axis] - limit);
        if (start >= 0)
            kept[kept_count++] = *from;
        if ((start >= 0) != (end >= 0))
            kept[kept_count++] = r3d_vertex_between(from, to, start / (start - end), perspective);
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

static float clamp(float value, float high) { return value > high ? high : value > 0 ? value : 0; }

static void add_rectangle(const r3d_pass *pass, r3d_writer *writer, const r3d_batch *batch,
                          r3d_vertex from, r3d_vertex to) {
    const float dx = to.at[R3D_X] - from.at[R3D_X], dy = to.at[R3D_Y] - from.at[R3D_Y];
    const float length = sqrtf(dx * dx + dy * dy), half = batch->paint->width / 2;
    const float x = length > 0 ? dx / length * half : half, y = length > 0 ? dy / length * half : 0;
    const float offsets[4][2] = {{y - x, -x - y}, {x + y, y - x}, {x - y, x + y}, {-x - y, x - y}};
    const float size[2] = {(float)pass->target.width, (float)pass->target.height};

    r3d_vertex corners[MOST_CORNERS];
    uint32_t count = 4;
    bool inside = true;
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = i == 1 || i == 2 ? to : from;
        for (uint32_t axis = R3D_X; axis <= R3D_Y; axis++) {
            corners[i].at[axis] += offsets[i][axis];
            inside &= corners[i].at[axis] >= 0 && corners[i].at[axis] <= size[axis];
        }
    }
    for (uint32_t axis = R3D_X; !inside && axis <= R3D_Y; axis++) {
        count = trim(corners, count, (r3d_attribute)axis, 0, 1, pass->perspective);
        count = trim(corners, count, (r3d_attribute)axis, size[axis], -1, pass->perspective);
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t axis = R3D_X; axis <= R3D_Y; axis++)
            corners[i].at[axis] = r3d_snap(clamp(corners[i].at[axis], size[axis]));
    r3d_writer_use(writer, batch->paint, R3D_TRIANGLES, batch->attributes);
    r3d_writer_add(writer, corners, count);
}

/* Keeps the stretch whose centre line is on the target as a stroke, and widens the rest. */
static void trim_stroke(const r3d_pass *pass, r3d_writer *writer, const r3d_batch *batch,
                        const r3d_vertex ends[2]) {
    const double size[2] = {pass->target.width, pass->target.height};
    double first = 0, last = 1, square = 0;
    for (uint32_t axis = R3D_X; axis <= R3D_Y; axis++) {
        const double start = ends[0].at[axis], run = (double)ends[1].at[axis] - start;
        square += run * run;
        if (run != 0) {
            first = fmax(first, ((run > 0 ? 0 : size[axis]) - start) / run);
            last = fmin(last, ((run > 0 ? size[axis] : 0) - start) / run);
        } else if (start < 0 || start > size[axis]) {
            last = -1;
        }
    }
    /* A part's cap and that of the next take up one width between them. */
    const double gap = square > 0 ? (double)batch->paint->width / sqrt(square) : 0;
    if (first > last) {
        add_rectangle(pass, writer, batch, ends[0], ends[1]);
        return;
    }
    const r3d_vertex inside[2] = {r3d_vertex_snapped(ends, first, pass->perspective),
                                  r3d_vertex_snapped(ends, last, pass->perspective)};
    r3d_writer_use(writer, batch->paint, (r3d_primitive)batch->kind, batch->attributes);
    r3d_writer_add(writer, inside, batch->kind);
    if (first > gap)
        add_rectangle(pass, writer, batch, ends[0],
                      r3d_vertex_snapped(ends, first - gap, pass->perspective));
    if (last + gap < 1)
        add_rectangle(pass, writer, batch, r3d_vertex_snapped(ends, last + gap, pass->perspective),
                      ends[1]);
}

static bool stays_as_it_is(const r3d_pass *pass, const r3d_batch *batch) {
    return batch->kind == R3D_TRIANGLES ||
           (pass->target.can & R3D_CAN_LINES && batch->left > 0 && batch->top > 0 &&
            batch->right <= pass->target.width && batch->bottom <= pass->target.height);
}

static void widen_job(void *context, uint32_t job, uint32_t worker) {
    const stage *self = context;
    r3d_cursor *cursor = &self->pass->cursors[worker];
    r3d_list list = {0};
    r3d_writer writer;
    r3d_writer_start(&writer, &list, cursor);
    const uint32_t first = job * BATCHES_PER_JOB;
    for (uint32_t i = first; i < first + BATCHES_PER_JOB && i < self->batches.count; i++) {
        const r3d_batch *batch = &self->batches.items[i];
        if (stays_as_it_is(self->pass, batch)) {
            r3d_list_push(&list, cursor, batch);
            continue;
        }
        for (uint32_t k = 0; k < batch->count; k++) {
            const r3d_vertex ends[2] = {r3d_batch_vertex(batch, k, 0),
                                        r3d_batch_vertex(batch, k, batch->kind - 1u)};
            if (self->pass->target.can & R3D_CAN_LINES)
                trim_stroke(self->pass, &writer, batch, ends);
            else
                add_rectangle(self->pass, &writer, batch, ends[0], ends[1]);
        }
        r3d_writer_flush(&writer);
    }
    self->results[job] = list;
}

r3d_batches r3d_widen(const r3d_pass *pass, r3d_batches batches) {
    uint32_t first = 0;
    while (first < batches.count && stays_as_it_is(pass, &batches.items[first]))
        first++;
    if (first == batches.count)
        return batches;
    const uint32_t job_count = (batches.count + BATCHES_PER_JOB - 1) / BATCHES_PER_JOB;
    stage self = {pass, batches, r3d_arena_alloc(pass->arena, job_count, sizeof *self.results)};
    if (!self.results)
        return (r3d_batches){0};
    r3d_jobs_run(pass->jobs, job_count, widen_job, &self);
    r3d_list all = {0};
    for (uint32_t i = 0; i < job_count; i++)
        r3d_list_join(&all, &self.results[i]);
    return r3d_list_flatten(&all, pass->arena);
}
