#include "lower/shape.h"

#include "scene/margins.h"
#include "raster/rectangle.h"

/* Snapping and the depth tolerance make faces that only meet seem to cross by a unit or two. */
#define THIN 4.0
/* Far above the rounding in cut corners, and far below anything that a sample can find. */
#define TOUCHING (1.0 / 1024)

/* In pixels. A stroke that shows for less than this before it passes behind a face only ends on it.
 */
#define SHORTEST_STUB 0.25

enum { JOB_BATCHES = 64 };

typedef struct shape_job {
    r3d_shapes *shapes;
    const r3d_view *view;
    const uint32_t *firsts; /* each job's first shape */
} shape_job;

static void set_depths(r3d_shape *shape, float nearest, float farthest) {
    shape->nearest = nearest;
    shape->farthest = farthest;
    shape->tolerance =
        r3d_depth_tolerance((float)(r3d_plane_slope(shape->depth) * R3D_UNITS), nearest, farthest);
}

static void set_plane(r3d_shape *shape, const float depth[3]) {
    const double x1 = shape->x[1] - shape->x[0], y1 = shape->y[1] - shape->y[0];
    const double x2 = shape->x[2] - shape->x[0], y2 = shape->y[2] - shape->y[0];
    const double rise1 = (double)depth[1] - depth[0], rise2 = (double)depth[2] - depth[0];
    const double area = x1 * y2 - x2 * y1, scale = area > 0 ? 1 / area : 0;
    const double a = (rise1 * y2 - rise2 * y1) * scale, b = (rise2 * x1 - rise1 * x2) * scale;
    shape->depth = (r3d_plane){a, b, depth[0] - a * shape->x[0] - b * shape->y[0]};
    set_depths(shape, vf_max(depth[0], vf_max(depth[1], depth[2])),
               vf_min(depth[0], vf_min(depth[1], depth[2])));
    const float longest =
        vf_max((float)(fabs(x2 - x1) + fabs(y2 - y1)),
               vf_max((float)(fabs(x1) + fabs(y1)), (float)(fabs(x2) + fabs(y2))));
    shape->hidden = area <= 0;
    shape->width = (float)area / longest / R3D_UNITS;
    shape->fineness =
        r3d_triangle_fineness((float)area / (2 * R3D_UNITS * R3D_UNITS), longest / R3D_UNITS);
}

double r3d_stroke_length(const r3d_shape *stroke) {
    const double dx = stroke->line.x[1] - stroke->line.x[0],
                 dy = stroke->line.y[1] - stroke->line.y[0];
    return sqrt(dx * dx + dy * dy) / R3D_UNITS;
}

r3d_plane r3d_stroke_axis(const r3d_shape *stroke) {
    const double x = stroke->line.x[0], dx = stroke->line.x[1] - x;
    const double y = stroke->line.y[0], dy = stroke->line.y[1] - y;
    const double length = r3d_stroke_length(stroke),
                 scale = length > 0 ? 1 / (length * R3D_UNITS * R3D_UNITS) : 0;
    return (r3d_plane){dx * scale, dy * scale, -(x * dx + y * dy) * scale};
}

r3d_plane r3d_stroke_lead(const r3d_shape *stroke, const r3d_shape *face, float reach) {
    const float slope = (float)(r3d_plane_slope(face->depth) * R3D_UNITS);
    r3d_plane gap = r3d_plane_sub(stroke->depth, face->depth);
    gap.c += stroke->tolerance + vf_max(face->tolerance, slope * R3D_TOLERANCE_PER_SLOPE) +
             line_leeway(slope, stroke->line.per_pixel, reach, face->fineness);
    const double first = r3d_plane_at(gap, stroke->line.x[0], stroke->line.y[0]);
    const double last = r3d_plane_at(gap, stroke->line.x[1], stroke->line.y[1]);
    if ((first < 0) == (last < 0))
        return (r3d_plane){0, 0, first + last};
    const r3d_plane axis = r3d_stroke_axis(stroke);
    const double rate = (last - first) / r3d_stroke_length(stroke);
    if (first + last < 0 && fmax(first, last) < fabs(rate) * SHORTEST_STUB)
        return (r3d_plane){0, 0, first + last};
    return (r3d_plane){axis.a * rate, axis.b * rate, axis.c * rate + first};
}

static void make_triangle(r3d_shape *shape, const r3d_batch *batch, uint32_t indices) {
    float depth[3];
    for (uint32_t i = 0; i < 3; i++) {
        const float *vertex = batch->vertices + (indices >> 8 * i & 255);
        shape->x[i] = (int32_t)(vertex[0] * R3D_UNITS);
        shape->y[i] = (int32_t)(vertex[batch->stride] * R3D_UNITS);
        depth[i] = vertex[(size_t)batch->stride * 2];
    }
    shape->x[3] = shape->x[0];
    shape->y[3] = shape->y[0];
    shape->corners = 3;
    shape->occludes = batch->paint->alpha == R3D_ALPHA_OPAQUE;
    set_plane(shape, depth);
}

static void make_rectangle(r3d_shape *shape, const r3d_view *view, const r3d_batch *batch,
                           uint32_t primitive) {
    const float width = vf_max(batch->paint->width, 0.02f);
    r3d_vertex ends[3], corners[4];
    r3d_batch_corners(batch, primitive, ends);
    r3d_stroke_corners(&ends[0], &ends[1], width, corners);
    for (uint32_t i = 0; i < 4; i++) {
        shape->x[i] = (int32_t)(r3d_snap(corners[i].at[R3D_X]) * R3D_UNITS);
        shape->y[i] = (int32_t)(r3d_snap(corners[i].at[R3D_Y]) * R3D_UNITS);
    }
    shape->corners = 4;
    shape->is_plain =
        batch->paint->alpha == R3D_ALPHA_OPAQUE && batch->attributes == R3D_HAS_POSITION;
    for (uint32_t i = 0; i < 2; i++) {
        shape->line.x[i] = (int32_t)(ends[i].at[R3D_X] * R3D_UNITS);
        shape->line.y[i] = (int32_t)(ends[i].at[R3D_Y] * R3D_UNITS);
    }
    const float first = ends[0].at[R3D_DEPTH], last = ends[1].at[R3D_DEPTH];
    const double length = r3d_stroke_length(shape),
                 rate = length > 0 ? ((double)last - first) / length : 0;
    const r3d_plane axis = r3d_stroke_axis(shape);
    shape->depth = (r3d_plane){axis.a * rate, axis.b * rate, axis.c * rate + first};
    shape->width = width;
    shape->line.per_pixel = depth_per_pixel(view, (first + last) / 2);
    set_depths(shape, vf_max(first, last), vf_min(first, last));
}

static void make_shapes(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const shape_job *job = context;
    const r3d_batches batches = job->shapes->batches;
    r3d_shape *shape = job->shapes->items + job->firsts[index];
    for (uint32_t b = index * JOB_BATCHES; b < (index + 1) * JOB_BATCHES && b < batches.count;
         b++) {
        const r3d_batch *batch = &batches.items[b];
        for (uint32_t i = 0; i < batch->count; i++, shape++) {
            *shape = (r3d_shape){.id = r3d_primitive_id(b, i)};
            if (batch->kind == R3D_TRIANGLES)
                make_triangle(shape, batch, batch->primitives[i]);
            else
                make_rectangle(shape, job->view, batch, i);
            r3d_corner corners[4];
            shape->extent =
                r3d_extent_of(job->shapes, r3d_polygon_bounds(r3d_shape_polygon(shape, corners)));
        }
    }
}

bool r3d_shapes_make(r3d_shapes *shapes, const r3d_pass *pass, r3d_batches batches) {
    const double width = pass->target.width * R3D_UNITS, height = pass->target.height * R3D_UNITS;
    *shapes = (r3d_shapes){.batches = batches,
                           .screen = {{0, width}, {0, height}},
                           .extent_scale = 0x7ffe / (width > height ? width : height)};
    const uint32_t jobs = (batches.count + JOB_BATCHES - 1) / JOB_BATCHES;
    uint32_t *firsts = r3d_arena_alloc(pass->arena, jobs, sizeof *firsts);
    for (uint32_t b = 0; firsts && b < batches.count; b++) {
        if (b % JOB_BATCHES == 0)
            firsts[b / JOB_BATCHES] = shapes->count;
        shapes->count += batches.items[b].count;
    }
    shapes->items = r3d_arena_alloc(pass->arena, shapes->count, sizeof *shapes->items);
    if (!shapes->items)
        return false;
    r3d_jobs_run(pass->jobs, jobs, make_shapes, &(shape_job){shapes, pass->view, firsts});
    return true;
}

r3d_relation r3d_side_of(r3d_polygon polygon, r3d_plane lead) {
    const r3d_range range = r3d_polygon_range(polygon, lead);
    const double slack = THIN * r3d_plane_slope(lead);
    if (range.low < -slack && range.high > slack)
        return R3D_CROSSING;
    return range.low + range.high >= 0 ? R3D_IN_FRONT : R3D_BEHIND;
}

r3d_relation r3d_relate(const r3d_shape *a, r3d_polygon of_a, const r3d_shape *b,
                        r3d_polygon of_b) {
    r3d_clip_room room;
    const r3d_polygon overlap = r3d_polygon_within(of_a, of_b, -TOUCHING, &room);
    return overlap.count < 3 ? R3D_APART : r3d_side_of(overlap, r3d_shape_lead(a, b));
}
