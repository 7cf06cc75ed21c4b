/* A stroke has one depth across its width, so under a
 * plain depth test it is pulled towards the eye, or half of it would sink into its state. */
#include "frame/strokes.h"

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

static void shade_vertex(r3d_vertex *vertex, const r3d_draw_state *state,
                         const r3d_vertex_input *input, uint32_t index) {
    const r3d_color diffuse = state->material.diffuse, emission = state->material.emission;
    if (state->attributes & R3D_HAS_COLOR) {
        vertex->at[R3D_RED] = emission.r + diffuse.r * r3d_input_row(input, R3D_RED)[index];
        vertex->at[R3D_GREEN] = emission.g + diffuse.g * r3d_input_row(input, R3D_GREEN)[index];
        vertex->at[R3D_BLUE] = emission.b + diffuse.b * r3d_input_row(input, R3D_BLUE)[index];
    }
    if (state->attributes & R3D_HAS_OPACITY)
        vertex->at[R3D_OPACITY] = r3d_input_row(input, R3D_OPACITY)[index];
}

void r3d_emit_strokes(r3d_emitter *emitter, const r3d_vertex_input *input, r3d_primitive kind) {
    const r3d_draw_state *state = emitter->state;
    const r3d_plan *plan = emitter->plan;
    const uint32_t corners = kind;
    r3d_writer writer;
    r3d_writer_start(&writer, &emitter->layers.lists[r3d_stroke_layer(state->paint.alpha)],
                     emitter->cursor);
    r3d_writer_use(&writer, &state->paint, kind, state->attributes);
    for (uint32_t i = 0; i < input->primitive_count; i++) {
        r3d_clip_vertex ends[2];
        for (uint32_t k = 0; k < corners; k++) {
            const uint32_t index = input->primitives[i] >> 8 * k & 255;
            ends[k] = r3d_clip_vertex_of(&emitter->placement, input, index);
            shade_vertex(&ends[k].vertex, state, input, index);
        }
        r3d_vertex seen[2];
        if (!r3d_clip_stroke(emitter, ends, corners, seen))
            continue;
        /* With no surface to go by, allow for one that slopes at 45 degrees. */
        for (uint32_t k = 0; plan->pulls_strokes && k < corners; k++)
            pull(&seen[k], width_as_depth(plan, &state->paint, &seen[k]));
        r3d_writer_add(&writer, seen, corners);
    }
    r3d_writer_flush(&writer);
}

/* A meshlet's edges, each once, with the steepest pull that any of its faces asks for. */
typedef struct meshlet_edges {
    r3d_clip_vertex corners[VERTICES];
    uint8_t same_as[VERTICES];            /* the first vertex at this position */
    uint16_t numbers[VERTICES][VERTICES]; /* by lower and higher vertex; valid where `known` */
    uint64_t known[VERTICES];
    struct {
        uint8_t ends[2];
        double pull;
    } edges[MOST_EDGES];
    uint32_t count;
} meshlet_edges;

static void find_corners(meshlet_edges *self, const r3d_emitter *emitter,
                         const r3d_vertex_input *input) {
    const float *x = input->data, *y = x + input->stride, *z = y + input->stride;
    for (uint32_t i = 0; i < input->vertex_count; i++) {
        uint32_t first = 0;
        while (first < i && (x[first] != x[i] || y[first] != y[i] || z[first] != z[i]))
            first++;
        self->same_as[i] = (uint8_t)first;
        self->known[i] = 0;
        self->corners[i] = r3d_clip_vertex_of(&emitter->placement, input, i);
    }
    self->count = 0;
}

static void add_edge(meshlet_edges *self, uint8_t from, uint8_t to, double by) {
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
static double face_slope(const meshlet_edges *self, const uint8_t index[3], bool perspective,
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

uint32_t r3d_emit_edges(r3d_emitter *emitter, const r3d_vertex_input *input) {
    const r3d_paint *paint = &emitter->state->wire;
    const r3d_plan *plan = emitter->plan;
    const bool has_faces = emitter->state->has_faces, pulls = plan->pulls_strokes && has_faces;
    /* Ordering is spared the edges that a solid's front is sure to hide. */
    const bool culls = plan->scene->cull == R3D_CULL_BACK ||
                       (emitter->placement.culls_back && has_faces && !plan->tests_depth);
    meshlet_edges self;
    find_corners(&self, emitter, input);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < input->primitive_count; i++) {
        const uint32_t word = input->primitives[i];
        const uint8_t index[3] = {self.same_as[word & 255], self.same_as[word >> 8 & 255],
                                  self.same_as[word >> 16 & 255]};
        if (index[0] == index[1] || index[1] == index[2] || index[2] == index[0])
            continue;
        double area = 0;
        const double by = culls || pulls ? face_slope(&self, index, plan->lens.perspective,
                                                      0.75 * (double)paint->width, &area)
                                         : 0;
        if (culls && (area > 0) != emitter->placement.mirrored)
            continue;
        kept++;
        for (uint32_t k = 0; k < 3; k++)
            if (word >> (R3D_EDGE_SHIFT + k) & 1)
                add_edge(&self, index[k], index[(k + 1) % 3], by);
    }

    r3d_writer writer;
    r3d_writer_start(&writer, &emitter->layers.lists[R3D_LAYER_EDGES], emitter->cursor);
    r3d_writer_use(&writer, paint, R3D_LINES, R3D_HAS_POSITION);
    for (uint32_t i = 0; i < self.count; i++) {
        r3d_clip_vertex ends[2] = {self.corners[self.edges[i].ends[0]],
                                   self.corners[self.edges[i].ends[1]]};
        r3d_vertex seen[2];
        if (!r3d_clip_stroke(emitter, ends, 2, seen))
            continue;
        for (uint32_t k = 0; pulls && k < 2; k++)
            pull(&seen[k],
                 fmin(self.edges[i].pull, MOST_PULL * width_as_depth(plan, paint, &seen[k])));
        r3d_writer_add(&writer, seen, 2);
    }
    r3d_writer_flush(&writer);
    return kept;
}
