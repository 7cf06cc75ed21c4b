#include "lower/polylines.h"

#include "base/hash.h"
#include "base/matrix.h"
#include "base/table.h"

/* In pixels: how far a polyline may pass from a corner that it leaves out. */
#define TOLERANCE 0.03

/* So many lines may be joined at one point, which bounds the time. */
enum { MOST_MEETING = 16 };

/* Line i has the ends 2 i and 2 i + 1. */
typedef struct line_end {
    float x, y;
    const r3d_paint *paint; /* NULL once the line is taken */
} line_end;

typedef struct joiner {
    line_end *ends;
    r3d_table table; /* of the ends */
    uint32_t *chain; /* ends, with room for as many lines as there are to either side */
    float depth;
    bool cuts_dashes;
    double along; /* from the start of the last dash */
    r3d_writer writer;
} joiner;

static r3d_vec3 point_of(const joiner *j, uint32_t end) {
    return (r3d_vec3){j->ends[end].x, j->ends[end].y, 0};
}

static r3d_probe probe_at(const joiner *j, uint32_t end) {
    return r3d_table_probe(j->table, r3d_hash_floats(j->ends[end].x, j->ends[end].y, 0));
}

static bool is_same_place(const joiner *j, uint32_t a, uint32_t b) {
    return j->ends[a].x == j->ends[b].x && j->ends[a].y == j->ends[b].y;
}

static r3d_vec3 way_to(const joiner *j, uint32_t end) {
    return r3d_vec3_normalize(r3d_vec3_sub(point_of(j, end), point_of(j, end ^ 1)));
}

/* Takes the line that goes on straightest from this end, and returns its far end; or R3D_NONE. */
static uint32_t go_on(const joiner *j, uint32_t end, const r3d_paint *paint) {
    uint32_t best = R3D_NONE;
    double straightest = -2;
    for (r3d_probe probe = probe_at(j, end); r3d_probe_next(&probe);) {
        if (j->ends[probe.item].paint != paint || !is_same_place(j, probe.item, end))
            continue;
        const double cosine = r3d_vec3_dot(way_to(j, end), way_to(j, probe.item ^ 1));
        best = cosine > straightest ? probe.item ^ 1 : best;
        straightest = fmax(cosine, straightest);
    }
    if (best != R3D_NONE)
        j->ends[best].paint = j->ends[best ^ 1].paint = NULL;
    return best;
}

static void add_line(joiner *j, r3d_vec3 from, r3d_vec3 to) {
    const r3d_vertex ends[2] = {{{r3d_snap(from.x), r3d_snap(from.y), j->depth}},
                                {{r3d_snap(to.x), r3d_snap(to.y), j->depth}}};
    r3d_writer_add(&j->writer, ends, 2);
}

static void add_dashes(joiner *j, r3d_vec3 from, r3d_vec3 to, double dash) {
    const r3d_vec3 run = r3d_vec3_sub(to, from), way = r3d_vec3_normalize(run);
    const double length = r3d_vec3_length(run);
    double start = -j->along;
    while (start < length) {
        if (start + dash > 0)
            add_line(j, r3d_vec3_add_scaled(from, way, fmax(start, 0)),
                     r3d_vec3_add_scaled(from, way, fmin(start + dash, length)));
        start += 2 * dash;
    }
    j->along = length - (start - 2 * dash);
}

/* How far a line can go from the first corner, and pass near all those on its way: Zhao and
 * Saalfeld's sleeve, which narrows with each. */
static const uint32_t *farthest_corner(const joiner *j, const uint32_t *first,
                                       const uint32_t *last) {
    r3d_vec3 left = {0, 0, 0}, right = left;
    double reached = 0;
    for (const uint32_t *corner = first + 1; corner <= last; corner++) {
        const r3d_vec3 run = r3d_vec3_sub(point_of(j, *corner), point_of(j, *first));
        const double length = r3d_vec3_length(run);
        if (length < reached || r3d_vec3_cross(right, run).z < 0 || r3d_vec3_cross(run, left).z < 0)
            return corner - 1;
        const r3d_vec3 aside = r3d_vec3_scale((r3d_vec3){-run.y, run.x, 0}, TOLERANCE / length);
        if (r3d_vec3_cross(r3d_vec3_add(run, aside), left).z >= 0)
            left = r3d_vec3_add(run, aside);
        if (r3d_vec3_cross(right, r3d_vec3_sub(run, aside)).z >= 0)
            right = r3d_vec3_sub(run, aside);
        reached = length;
    }
    return last;
}

static void write_polyline(joiner *j, const uint32_t *first, const uint32_t *last, double dash) {
    j->along = 0;
    for (const uint32_t *next; first < last; first = next) {
        next = farthest_corner(j, first, last);
        if (dash > 0)
            add_dashes(j, point_of(j, *first), point_of(j, *next), dash);
        else
            add_line(j, point_of(j, *first), point_of(j, *next));
    }
}

/* Grows a polyline both ways from each line that is left. */
static void write_polylines(joiner *j, uint32_t count) {
    const r3d_paint *given = NULL;
    for (uint32_t line = 0; line < count; line++) {
        const r3d_paint *paint = j->ends[2 * (size_t)line].paint;
        if (!paint)
            continue;
        j->ends[2 * (size_t)line].paint = j->ends[2 * (size_t)line + 1].paint = NULL;
        uint32_t *first = j->chain + count, *last = first + 1;
        *first = 2 * line;
        *last = 2 * line + 1;
        for (uint32_t end; (end = go_on(j, *last, paint)) != R3D_NONE;)
            *++last = end;
        for (uint32_t end; (end = go_on(j, *first, paint)) != R3D_NONE;)
            *--first = end;
        r3d_paint *own = paint != given ? r3d_cursor_alloc(j->writer.cursor, sizeof *own) : NULL;
        if (own) {
            *own = *(given = paint);
            own->dash = j->cuts_dashes ? 0 : own->dash;
            r3d_writer_use(&j->writer, own, R3D_LINES, R3D_HAS_POSITION);
        }
        if (paint == given)
            write_polyline(j, first, last, j->cuts_dashes ? paint->dash : 0);
    }
}

static void add_end(joiner *j, uint32_t end, const r3d_batch *batch, uint32_t line) {
    const r3d_vertex vertex = r3d_batch_vertex(batch, line, end % 2);
    j->ends[end] = (line_end){vertex.at[R3D_X], vertex.at[R3D_Y], batch->paint};
    j->depth = vertex.at[R3D_DEPTH];
    r3d_probe probe = probe_at(j, end);
    uint32_t meeting = 0;
    while (r3d_probe_next(&probe))
        meeting += is_same_place(j, probe.item, end);
    if (meeting < MOST_MEETING)
        r3d_probe_add(&probe, end);
}

r3d_list r3d_join_polylines(const r3d_pass *pass, r3d_batches batches) {
    const size_t most = 2 * (size_t)r3d_primitives_in(batches, 0, batches.count),
                 slots = r3d_table_size(most);
    const uint32_t dashes = R3D_CAN_DASH | R3D_CAN_LINES;
    joiner j = {.ends = r3d_arena_alloc(pass->arena, most, sizeof *j.ends),
                .table =
                    r3d_table_make(r3d_arena_alloc(pass->arena, slots, sizeof(uint32_t)), slots),
                .chain = r3d_arena_alloc(pass->arena, most + 2, sizeof *j.chain),
                .cuts_dashes = (pass->target.can & dashes) != dashes};
    r3d_list list = {0};
    if (pass->arena->failed)
        return list;
    r3d_writer_start(&j.writer, &list, pass->cursors);
    uint32_t ends = 0;
    for (const r3d_batch *batch = batches.items; batch < batches.items + batches.count; batch++) {
        if (!batch->paint->joins)
            r3d_writer_push(&j.writer, batch);
        for (uint32_t i = 0; batch->paint->joins && i < 2u * batch->count; i++)
            add_end(&j, ends++, batch, i / 2);
    }
    write_polylines(&j, ends / 2);
    r3d_writer_flush(&j.writer);
    return list;
}
