/* A silhouette is an edge between a face that the eye is in front of and one that it is not. Both
 * meshlets at a border go by the same planes, so no silhouette has a gap. */
#include "frame/outline.h"

#include "lower/clipper.h"

enum { ROW = R3D_BATCH_VERTICES, LINES = ROW / 2, MOST_EDGES = 3 * R3D_MESHLET_PRIMITIVES };

/* In a view along an axis, many faces are edge-on but for rounding. They all count as backs. */
#define EDGE_ON 1e-4f

typedef struct outliner {
    r3d_emitter *emitter;
    const r3d_draw_call *call;
    r3d_strokes_kernel *kernel;
    int32_t crease_cosine;
    bool culls_backs, needs_clipping;
    r3d_knife knives[R3D_MAX_SECTION_PLANES];
    uint32_t knife_count, line_count;
    float rows[3][ROW], slopes[LINES];
    uint8_t fronts[R3D_MESHLET_PRIMITIVES + MOST_EDGES]; /* by plane */
} outliner;

static void flush(outliner *self) {
    r3d_emitter *emitter = self->emitter;
    uint32_t *words = self->line_count
                          ? r3d_cursor_alloc(emitter->cursor, self->line_count * sizeof *words)
                          : NULL;
    for (uint32_t i = 0; words && i < self->line_count; i++)
        words[i] = 0x0100 + 0x0202 * i;
    const r3d_vertex_input input = {.data = self->rows[0],
                                    .rows = emitter->state->rows,
                                    .stride = ROW,
                                    .vertex_count = 2 * self->line_count};
    r3d_strokes strokes = r3d_edge_strokes(emitter, words, self->line_count);
    strokes.slopes = self->slopes;
    if (words)
        self->kernel(emitter, &input, &strokes, self->needs_clipping);
    self->line_count = 0;
}

SELDOM bool cut_line(const outliner *self, float *x) {
    const r3d_vec3 a = {x[0], x[ROW], x[2 * (size_t)ROW]}, b = {x[1], x[ROW + 1], x[2 * ROW + 1]};
    r3d_range kept = {0, 1};
    for (const r3d_knife *knife = self->knives; knife < self->knives + self->knife_count; knife++)
        kept = r3d_clip_range(kept, -r3d_knife_height(knife, a), -r3d_knife_height(knife, b));
    for (float *row = x; row < x + 3 * (size_t)ROW; row += ROW) {
        const double from = row[0], run = row[1] - from;
        row[0] = (float)(from + run * kept.low);
        row[1] = kept.high < 1 ? (float)(from + run * kept.high) : row[1];
    }
    return kept.low < kept.high;
}

static void add_line(outliner *self, const r3d_meshlet *meshlet, r3d_linked_edge edge, bool cuts) {
    float *x = self->rows[0] + 2 * (size_t)self->line_count;
    for (size_t k = 0; k < 3; k++) {
        x[k * ROW] = meshlet->data[k * meshlet->vertex_count + edge.from];
        x[k * ROW + 1] = meshlet->data[k * meshlet->vertex_count + edge.to];
    }
    self->line_count += !cuts || cut_line(self, x);
    if (self->line_count == LINES)
        flush(self);
}

static void find_fronts(uint8_t *restrict fronts, const r3d_edge_table *table, const float eye[4]) {
    const size_t count = table->plane_count;
    const float *restrict a = table->planes, *restrict b = a + count, *restrict c = b + count,
                          *restrict d = c + count;
    const float x = eye[0], y = eye[1], z = eye[2], w = eye[3], least = w > 0 ? 0 : EDGE_ON;
    for (size_t i = 0; i < count; i++)
        fronts[i] = a[i] * x + b[i] * y + c[i] * z + d[i] * w > least;
}

static inline bool is_feature(const outliner *self, r3d_linked_edge edge) {
    const uint32_t a = self->fronts[edge.faces[0]], b = self->fronts[edge.faces[1]];
    return (a ^ b) | ((edge.cosine < self->crease_cosine) & (a | !self->culls_backs));
}

/* Where two groups meet, the first draws the edge. Once they part, each has a border there. */
SELDOM bool joint_shows(const outliner *self, r3d_linked_edge edge, int32_t step) {
    const r3d_object *object = self->call->object;
    const r3d_instance *own = self->call->instance, *other = own + step;
    if (r3d_are_together(object, own, other) &&
        r3d_is_highlighted(object, own) == r3d_is_highlighted(object, other))
        return step > 0 && is_feature(self, edge);
    return self->fronts[edge.faces[0]] || !self->culls_backs;
}

/* Of the edge's two faces, as r3d_strokes has it. */
SELDOM float steeper_slope(const outliner *self, const r3d_edge_table *table,
                           r3d_linked_edge edge) {
    const float *eye = self->emitter->placement.eye;
    const r3d_vec3 to_eye = r3d_vec3_normalize(r3d_vec3_add_scaled(
        r3d_vec3_load(eye), r3d_meshlet_position(&table->cone, edge.from), -(double)eye[3]));
    double least = 0.7;
    for (size_t k = 0, row = table->plane_count; k < 2; k++) {
        const float *plane = table->planes + edge.faces[k];
        least = fmin(least,
                     fabs(plane[0] * to_eye.x + plane[row] * to_eye.y + plane[2 * row] * to_eye.z));
    }
    return (float)(sqrt(1 - least * least) / (least + 0.01));
}

static void outline_meshlet(outliner *self, const r3d_edge_table *table, bool cuts) {
    find_fronts(self->fronts, table, self->emitter->placement.eye);
    const uint32_t inner = (uint32_t)table->edge_count - table->joint_count;
    uint16_t shown[MOST_EDGES + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < inner; i++) {
        shown[count] = (uint16_t)i;
        count += is_feature(self, table->edges[i]);
    }
    for (uint32_t i = inner; i < table->edge_count; i++) {
        shown[count] = (uint16_t)i;
        count += joint_shows(self, table->edges[i], table->joints[i - inner]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (self->emitter->plan->pulls_strokes)
            self->slopes[self->line_count] = steeper_slope(self, table, table->edges[shown[i]]);
        add_line(self, &table->cone, table->edges[shown[i]], cuts);
    }
    flush(self);
}

static r3d_fate fate_of(const outliner *self, const r3d_meshlet *meshlet) {
    r3d_fate worst = R3D_KEPT;
    for (uint32_t i = 0; i < self->knife_count; i++) {
        const r3d_fate fate = r3d_fate_of_meshlet(&self->knives[i], meshlet);
        worst = fate > worst ? fate : worst;
    }
    return worst;
}

void r3d_emit_outline(r3d_emitter *emitter, const r3d_draw_call *call, uint32_t first,
                      uint32_t count, r3d_strokes_kernel *kernel) {
    const r3d_scene *scene = emitter->plan->scene;
    const r3d_placement *placement = &emitter->placement;
    outliner self;
    self.emitter = emitter;
    self.call = call;
    self.kernel = kernel;
    self.crease_cosine =
        emitter->state->has_creases ? emitter->plan->crease_cosine : -R3D_FLAT_EDGE;
    self.culls_backs = r3d_culls_backs(emitter) && emitter->state->has_faces &&
                       placement->has_eye && !scene->dashes_hidden_edges;
    self.knife_count = call->is_cut ? scene->section_plane_count : 0;
    self.line_count = 0;
    for (uint32_t i = 0; i < self.knife_count; i++)
        self.knives[i] = r3d_knife_of(scene->section_planes[i], call->object, call->instance);
    const r3d_edge_table *tables =
        call->object->mesh->topology->tables + call->group->first_meshlet + first;
    for (const r3d_edge_table *table = tables; table < tables + count; table++) {
        const r3d_meshlet *cone = &table->cone;
        const bool is_smooth = table->least_cosine >= self.crease_cosine && !table->joint_count;
        if (((is_smooth || self.culls_backs) && r3d_cull_cone(placement, cone)) ||
            (is_smooth && r3d_faces_the_eye(placement, cone)))
            continue;
        const r3d_containment seen = r3d_cull_box(placement, cone->center, cone->extent);
        const r3d_fate fate = seen == R3D_OUT_OF_VIEW ? R3D_REMOVED : fate_of(&self, cone);
        self.needs_clipping = seen == R3D_PARTLY_IN_VIEW;
        if (fate != R3D_REMOVED)
            outline_meshlet(&self, table, fate == R3D_STRADDLES);
    }
}
