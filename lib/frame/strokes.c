/* Lines, points, and the edges of polygons. A stroke has one depth across its width, so under a
 * plain depth test it is pulled towards the eye, or half of it would sink into its surface. */
#include "frame/clip.h"

enum { VERTICES = R3D_MESHLET_VERTICES, MOST_EDGES = 3 * R3D_MESHLET_PRIMITIVES };

/* In pixels of depth for each pixel of width. A face that is edge-on would ask for any amount. */
#define MOST_PULL 8

static double width_as_depth(const r3d_plan *plan, const r3d_paint *paint,
                             const r3d_vertex *vertex) {
    const float depth = vertex->at[R3D_DEPTH];
    const double by = paint->width * r3d_depth_per_pixel(&plan->view, depth);
    return plan->view.perspective ? fmin(by, 0.02 * (double)depth) : by;
}

static void pull(r3d_vertex *vertex, double by) {
    const double depth = vertex->at[R3D_DEPTH];
    vertex->at[R3D_DEPTH] = (float)(depth * (1 + 2 * (double)R3D_TOLERANCE_PER_DEPTH) + by);
}

void r3d_emit_strokes(r3d_work *work, const r3d_source *source) {
    const r3d_surface *surface = work->surface;
    const r3d_plan *plan = work->plan;
    const uint32_t corners = work->group->kind;
    const size_t stride = source->stride;
    r3d_writer writer;
    r3d_writer_start(&writer, &work->layers.lists[r3d_stroke_layer(surface->paint.alpha)],
                     work->cursor);
    r3d_writer_use(&writer, &surface->paint, work->group->kind, surface->attributes);
    for (uint32_t i = 0; i < source->primitive_count; i++) {
        r3d_clip_vertex ends[2];
        for (uint32_t k = 0; k < corners; k++) {
            const uint32_t index = source->primitives[i] >> 8 * k & 255;
            ends[k] = r3d_clip_vertex_of(&work->placement, source, index);
            if (!source->colors)
                continue;
            float *at = ends[k].vertex.at;
            at[R3D_RED] = surface->emission.r + surface->diffuse.r * source->colors[index];
            at[R3D_GREEN] =
                surface->emission.g + surface->diffuse.g * source->colors[stride + index];
            at[R3D_BLUE] =
                surface->emission.b + surface->diffuse.b * source->colors[2 * stride + index];
        }
        r3d_vertex seen[2];
        if (!r3d_clip_stroke(work, ends, corners, seen))
            continue;
        /* With no surface to go by, allow for one that slopes at 45 degrees. */
        for (uint32_t k = 0; plan->pulls_strokes && k < corners; k++)
            pull(&seen[k], width_as_depth(plan, &surface->paint, &seen[k]));
        r3d_writer_add(&writer, seen, corners);
    }
    r3d_writer_flush(&writer);
}

/* A meshlet's edges, each once, with the steepest pull that any of its faces asks for. */
typedef struct outline {
    r3d_clip_vertex corners[VERTICES];
    uint8_t same_as[VERTICES];            /* the first vertex at this position */
    uint16_t numbers[VERTICES][VERTICES]; /* by lower and higher vertex; valid where `known` */
    uint64_t known[VERTICES];
    struct {
        uint8_t ends[2];
        double pull;
    } edges[MOST_EDGES];
    uint32_t count;
} outline;

static void find_corners(outline *self, const r3d_work *work, const r3d_source *source) {
    const float *x = source->positions, *y = x + source->stride, *z = y + source->stride;
    for (uint32_t i = 0; i < source->vertex_count; i++) {
        uint32_t first = 0;
        while (first < i && (x[first] != x[i] || y[first] != y[i] || z[first] != z[i]))
            first++;
        self->same_as[i] = (uint8_t)first;
        self->known[i] = 0;
        self->corners[i] = r3d_clip_vertex_of(&work->placement, source, i);
    }
    self->count = 0;
}

static void add_edge(outline *self, uint8_t from, uint8_t to, double by) {
    const uint8_t low = from < to ? from : to, high = from < to ? to : from;
    if (self->known[low] >> high & 1) {
        double *old = &self->edges[self->numbers[low][high]].pull;
        *old = by > *old ? by : *old;
        return;
    }
    self->known[low] |= (uint64_t)1 << high;
    self->numbers[low][high] = (uint16_t)self->count;
    self->edges[self->count].ends[0] = low;
    self->edges[self->count].ends[1] = high;
    self->edges[self->count++].pull = by;
}

/* How much nearer than its edge a face gets within a pixel. Works on corners that are out of view
 * too (Olano and Greer's homogeneous set-up). `area` is positive if it runs clockwise. */
static double face_slope(const outline *self, const uint8_t index[3], bool perspective,
                         double reach, double *area) {
    r3d_vec3 corners[3], gradient = {0, 0, 0};
    double values[3], nearest = 0, farthest = INFINITY;
    for (uint32_t k = 0; k < 3; k++) {
        const double *clip = self->corners[index[k]].clip;
        corners[k] = (r3d_vec3){clip[0], clip[1], perspective ? clip[2] : 1};
        values[k] = perspective ? 1 : clip[2];
        const double depth = corners[k].z > 0 ? values[k] / corners[k].z : (double)INFINITY;
        nearest = depth > nearest ? depth : nearest;
        farthest = depth < farthest ? depth : farthest;
    }
    for (uint32_t k = 0; k < 3; k++)
        gradient = r3d_vec3_add(
            gradient,
            r3d_vec3_scale(r3d_vec3_cross(corners[(k + 1) % 3], corners[(k + 2) % 3]), values[k]));
    *area = r3d_vec3_dot(corners[0], r3d_vec3_cross(corners[1], corners[2]));
    const double rise = (fabs(gradient.x) + fabs(gradient.y)) * reach / fabs(*area);
    const double bounded = rise < nearest - farthest ? rise : nearest - farthest;
    return isfinite(bounded) ? bounded : 0;
}

uint32_t r3d_emit_edges(r3d_work *work, const r3d_source *source) {
    const r3d_paint *paint = work->surface->wire;
    const r3d_plan *plan = work->plan;
    const bool has_faces = work->surface->has_faces, pulls = plan->pulls_strokes && has_faces;
    /* Ordering is spared the edges that a solid's front is sure to hide. */
    const bool culls = plan->scene->cull == R3D_CULL_BACK ||
                       (work->placement.culls_back && has_faces && !plan->tests_depth);
    outline self;
    find_corners(&self, work, source);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < source->primitive_count; i++) {
        const uint32_t word = source->primitives[i];
        const uint8_t index[3] = {self.same_as[word & 255], self.same_as[word >> 8 & 255],
                                  self.same_as[word >> 16 & 255]};
        if (index[0] == index[1] || index[1] == index[2] || index[2] == index[0])
            continue;
        double area = 0;
        const double by = culls || pulls ? face_slope(&self, index, plan->lens.perspective,
                                                      0.75 * (double)paint->width, &area)
                                         : 0;
        if (culls && (area > 0) != work->placement.mirrored)
            continue;
        kept++;
        for (uint32_t k = 0; k < 3; k++)
            if (word >> (R3D_EDGE_SHIFT + k) & 1)
                add_edge(&self, index[k], index[(k + 1) % 3], by);
    }

    r3d_writer writer;
    r3d_writer_start(&writer, &work->layers.lists[R3D_LAYER_EDGES], work->cursor);
    r3d_writer_use(&writer, paint, R3D_LINES, R3D_HAS_POSITION);
    for (uint32_t i = 0; i < self.count; i++) {
        r3d_clip_vertex ends[2] = {self.corners[self.edges[i].ends[0]],
                                   self.corners[self.edges[i].ends[1]]};
        r3d_vertex seen[2];
        if (!r3d_clip_stroke(work, ends, 2, seen))
            continue;
        for (uint32_t k = 0; pulls && k < 2; k++)
            pull(&seen[k],
                 fmin(self.edges[i].pull, MOST_PULL * width_as_depth(plan, paint, &seen[k])));
        r3d_writer_add(&writer, seen, 2);
    }
    r3d_writer_flush(&writer);
    return kept;
}
