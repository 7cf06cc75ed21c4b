#include "frame/transform.h"

#include "frame/cloud.h"
#include "frame/edges.h"
#include "frame/facets.h"
#include "frame/outline.h"

/* Enough meshlets to a job that taking it costs little, and enough jobs to even out the threads. */
enum { FEWEST_MESHLETS = 4, MOST_MESHLETS = 64, JOBS_PER_WORKER = 8, LOOK_AHEAD = 2 };

/* A rim does not know its faces, so it allows for steep ones. */
#define RIM_SLOPE 4

typedef struct transform_jobs {
    const r3d_pass *pass;
    const r3d_plan *plan;
    r3d_band band;
    r3d_triangles_kernel *kernel;
    r3d_strokes_kernel *strokes_kernel;
    r3d_cloud_kernel *cloud_kernel;
    uint64_t job_size;
    r3d_layers *results;
} transform_jobs;

typedef struct visible_meshlet {
    const r3d_meshlet *meshlet;
    bool needs_clipping, shows_faces;
} visible_meshlet;

static void transform_meshlet(const transform_jobs *self, r3d_emitter *emitter,
                              visible_meshlet next) {
    const r3d_draw_state *state = emitter->state;
    const r3d_meshlet *meshlet = next.meshlet;
    const r3d_vertex_input input = {.data = meshlet->data,
                                    .rows = state->rows,
                                    .lit_at = meshlet->data,
                                    .primitives = r3d_meshlet_primitives(meshlet),
                                    .stride = meshlet->vertex_count,
                                    .vertex_count = meshlet->vertex_count,
                                    .primitive_count = meshlet->primitive_count};
    if (meshlet->kind != R3D_TRIANGLES) {
        r3d_strokes strokes = {.paint = &state->paint,
                               .list = &emitter->layers.lists[r3d_stroke_layer(state->paint.alpha)],
                               .kind = (r3d_primitive)meshlet->kind,
                               .attributes = state->attributes,
                               .words = input.primitives,
                               .count = input.primitive_count,
                               .pulled = self->plan->pulls_strokes &&
                                         self->plan->has_faces[state->paint.on_top]};
        float slopes[R3D_MESHLET_PRIMITIVES];
        if (state->has_outline) { /* a state for faces, so these are their rim */
            strokes = r3d_edge_strokes(emitter, strokes.words, strokes.count);
            strokes.slopes = slopes;
            for (uint32_t i = 0; strokes.pulled && i < strokes.count; i++)
                slopes[i] = RIM_SLOPE;
        }
        if (state->is_cloud)
            self->cloud_kernel(emitter, meshlet, &strokes, next.needs_clipping);
        else
            self->strokes_kernel(emitter, &input, &strokes, next.needs_clipping);
        return;
    }
    uint32_t outlined = 0;
    if (state->has_wire) {
        r3d_meshlet_edges edges;
        r3d_find_edges(&edges, emitter, meshlet, &input);
        outlined = edges.triangles;
        /* With strokes, the view that boxes are culled to is wider than the target. */
        next.needs_clipping =
            !edges.strokes.count ||
            self->strokes_kernel(emitter, &input, &edges.strokes, next.needs_clipping);
    }
    uint32_t faces = 0;
    if (next.shows_faces)
        faces = state->has_facets
                    ? r3d_emit_facets(emitter, &input, next.needs_clipping, self->kernel)
                    : self->kernel(emitter, &input, next.needs_clipping);
    if (self->band.top > 0 && r3d_reaches_band_above(&emitter->placement, next.meshlet))
        emitter->layers.repeats += faces;
    else
        emitter->layers.kept += state->has_faces ? faces : outlined;
}

/* Culls first, so that the survivors can be on their way from memory while others are worked on. */
static void transform_meshlets(const transform_jobs *self, r3d_emitter *emitter,
                               const r3d_meshlet *meshlets, uint64_t count) {
    const r3d_placement *placement = &emitter->placement;
    const r3d_draw_state *state = emitter->state;
    const bool triangles = meshlets->kind == R3D_TRIANGLES;
    const bool keeps_backs = !triangles || (state->has_wire && !r3d_culls_edges(emitter));
    const bool tests_cones = r3d_culls_backs(emitter) && (state->has_faces || !keeps_backs);
    visible_meshlet waiting[LOOK_AHEAD];
    uint32_t added = 0, done = 0;
    for (const r3d_meshlet *meshlet = meshlets; meshlet < meshlets + count; meshlet++) {
        const bool faces_away = tests_cones && r3d_cull_cone(placement, meshlet);
        const r3d_containment seen = keeps_backs || !faces_away
                                         ? r3d_cull_box(placement, meshlet->center, meshlet->extent)
                                         : R3D_OUT_OF_VIEW;
        if (seen == R3D_OUT_OF_VIEW)
            continue;
        r3d_meshlet_prefetch(meshlet, false);
        if (added - done == LOOK_AHEAD)
            transform_meshlet(self, emitter, waiting[done++ % LOOK_AHEAD]);
        waiting[added++ % LOOK_AHEAD] =
            (visible_meshlet){meshlet, seen == R3D_PARTLY_IN_VIEW, state->has_faces && !faces_away};
    }
    while (done < added)
        transform_meshlet(self, emitter, waiting[done++ % LOOK_AHEAD]);
}

static const r3d_draw_call *call_holding(const r3d_plan *plan, uint64_t meshlet) {
    size_t low = 0, high = plan->call_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(plan->calls[middle].first_meshlet <= meshlet ? &low : &high) = middle;
    }
    return &plan->calls[low];
}

static void transform_job(void *context, uint32_t index, uint32_t worker) {
    const transform_jobs *self = context;
    const r3d_plan *plan = self->plan;
    r3d_emitter emitter = {.plan = plan, .cursor = &self->pass->cursors[worker]};
    uint64_t at = index * self->job_size;
    const uint64_t end =
        at + self->job_size < plan->meshlet_count ? at + self->job_size : plan->meshlet_count;
    const r3d_draw_call *placed = NULL;
    bool in_view = false;
    for (const r3d_draw_call *call = call_holding(plan, at); at < end; call++) {
        if (!placed || !r3d_share_placement(call, placed))
            in_view = r3d_place(&emitter.placement, plan, call, self->band);
        placed = call;
        emitter.state = call->state;
        const uint64_t call_end = call->first_meshlet + call->group->meshlet_count;
        const uint64_t stop = call_end < end ? call_end : end;
        const uint32_t first = (uint32_t)(at - call->first_meshlet), count = (uint32_t)(stop - at);
        if (in_view && call->role == R3D_ROLE_OUTLINE)
            r3d_emit_outline(&emitter, call, first, count, self->strokes_kernel);
        else if (in_view)
            transform_meshlets(self, &emitter, call->meshlets + first, count);
        at = stop;
    }
    self->results[index] = emitter.layers;
}

r3d_layers r3d_transform(const r3d_pass *pass, const r3d_plan *plan, r3d_band band) {
    static r3d_triangles_kernel *const kernels[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_emit_triangles);
    static r3d_strokes_kernel *const strokes_kernels[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_emit_strokes);
    static r3d_cloud_kernel *const cloud_kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_emit_cloud);
    transform_jobs self = {.pass = pass,
                           .plan = plan,
                           .band = band,
                           .kernel = kernels[pass->simd],
                           .strokes_kernel = strokes_kernels[pass->simd],
                           .cloud_kernel = cloud_kernels[pass->simd]};
    const uint64_t even = plan->meshlet_count / JOBS_PER_WORKER / r3d_jobs_worker_count(pass->jobs);
    const uint64_t most = MOST_MESHLETS + (plan->meshlet_count >> 16);
    self.job_size = even < FEWEST_MESHLETS ? FEWEST_MESHLETS : even > most ? most : even;
    const uint32_t job_count =
        (uint32_t)((plan->meshlet_count + self.job_size - 1) / self.job_size);

    r3d_layers all = {0};
    self.results = r3d_arena_alloc(pass->arena, job_count, sizeof *self.results);
    if (!self.results)
        return all;
    r3d_jobs_run(pass->jobs, job_count, transform_job, &self);
    for (uint32_t i = 0; i < job_count; i++) {
        for (uint32_t layer = 0; layer < R3D_LAYER_COUNT; layer++)
            r3d_list_join(&all.lists[layer], &self.results[i].lists[layer]);
        all.kept += self.results[i].kept;
        all.repeats += self.results[i].repeats;
    }
    return all;
}
