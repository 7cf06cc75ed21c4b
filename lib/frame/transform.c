#include "frame/transform.h"

/* Enough meshlets to a job that taking it costs little, and enough jobs to even out the threads. */
enum { FEWEST_MESHLETS = 4, MOST_MESHLETS = 64, JOBS_PER_WORKER = 8, LOOK_AHEAD = 2 };

typedef struct stage {
    const r3d_pass *pass;
    const r3d_plan *plan;
    r3d_band band;
    r3d_triangles_kernel *kernel;
    uint64_t job_size;
    r3d_layers *results;
} stage;

static r3d_source source_of(const r3d_meshlet *meshlet, const r3d_group *group) {
    const uint32_t has = group->attributes;
    return (r3d_source){
        .positions = meshlet->data,
        .normals = has & R3D_HAS_NORMAL ? r3d_meshlet_row(meshlet, group, R3D_NORMAL_X) : NULL,
        .uvs = has & R3D_HAS_UV ? r3d_meshlet_row(meshlet, group, R3D_U) : NULL,
        .colors = has & R3D_HAS_COLOR ? r3d_meshlet_row(meshlet, group, R3D_RED) : NULL,
        .lit_at = meshlet->data,
        .primitives = r3d_meshlet_primitives(meshlet),
        .stride = meshlet->vertex_count,
        .vertex_count = meshlet->vertex_count,
        .primitive_count = meshlet->primitive_count};
}

typedef struct candidate {
    const r3d_meshlet *meshlet;
    bool needs_clipping, shows_faces;
} candidate;

static void transform_meshlet(const stage *self, r3d_work *work, candidate next) {
    const r3d_surface *surface = work->surface;
    const r3d_source source = source_of(next.meshlet, work->group);
    if (work->group->kind != R3D_TRIANGLES) {
        r3d_emit_strokes(work, &source);
        return;
    }
    uint32_t faces = 0;
    if (next.shows_faces)
        faces = surface->flat || surface->tile_size > 0
                    ? r3d_emit_facets(work, &source, next.needs_clipping, self->kernel)
                    : self->kernel(work, &source, next.needs_clipping);
    const uint32_t outlined = surface->wire ? r3d_emit_edges(work, &source) : 0;
    if (self->band.top > 0 && r3d_reaches_band_above(&work->placement, next.meshlet))
        work->layers.repeats += faces;
    else
        work->layers.kept += surface->has_faces ? faces : outlined;
}

static void prefetch_meshlet(const r3d_meshlet *meshlet) {
    r3d_prefetch_bytes(
        meshlet->data,
        4 * ((size_t)meshlet->row_count * meshlet->vertex_count + meshlet->primitive_count) + 63);
}

/* Culls first, so that the survivors can be on their way from memory while others are worked on. */
static void transform_meshlets(const stage *self, r3d_work *work, const r3d_meshlet *meshlets,
                               uint64_t count) {
    const r3d_placement *placement = &work->placement;
    const bool has_strokes = work->surface->wire || work->group->kind != R3D_TRIANGLES;
    candidate waiting[LOOK_AHEAD];
    uint32_t added = 0, done = 0;
    for (const r3d_meshlet *meshlet = meshlets; meshlet < meshlets + count; meshlet++) {
        const bool faces = work->surface->has_faces &&
                           !(placement->culls_back && r3d_cull_cone(placement, meshlet));
        const r3d_sight sight = faces || has_strokes
                                    ? r3d_cull_box(placement, meshlet->center, meshlet->extent)
                                    : R3D_OUT_OF_VIEW;
        if (sight == R3D_OUT_OF_VIEW)
            continue;
        prefetch_meshlet(meshlet);
        if (added - done == LOOK_AHEAD)
            transform_meshlet(self, work, waiting[done++ % LOOK_AHEAD]);
        /* With strokes, the view that boxes are culled to is wider than the target. */
        waiting[added++ % LOOK_AHEAD] =
            (candidate){meshlet, sight == R3D_PARTLY_IN_VIEW || has_strokes, faces};
    }
    while (done < added)
        transform_meshlet(self, work, waiting[done++ % LOOK_AHEAD]);
}

static const r3d_item *item_holding(const r3d_plan *plan, uint64_t meshlet) {
    size_t low = 0, high = plan->item_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(plan->items[middle].first_meshlet <= meshlet ? &low : &high) = middle;
    }
    return &plan->items[low];
}

static void transform_job(void *context, uint32_t index, uint32_t worker) {
    const stage *self = context;
    const r3d_plan *plan = self->plan;
    r3d_work work = {.plan = plan, .cursor = &self->pass->cursors[worker]};
    uint64_t at = index * self->job_size;
    const uint64_t end =
        at + self->job_size < plan->meshlet_count ? at + self->job_size : plan->meshlet_count;
    const r3d_item *placed = NULL;
    bool in_view = false;
    for (const r3d_item *item = item_holding(plan, at); at < end; item++) {
        if (!placed || item->object != placed->object || item->node != placed->node ||
            item->surface->reach != placed->surface->reach)
            in_view = r3d_place(&work.placement, plan, item, self->band);
        placed = item;
        work.surface = item->surface;
        work.group = item->group;
        const r3d_meshlet *meshlets = item->object->mesh->meshlets + item->group->first_meshlet;
        const uint64_t item_end = item->first_meshlet + item->group->meshlet_count;
        const uint64_t stop = item_end < end ? item_end : end;
        if (in_view)
            transform_meshlets(self, &work, meshlets + (at - item->first_meshlet), stop - at);
        at = stop;
    }
    self->results[index] = work.layers;
}

r3d_layers r3d_transform(const r3d_pass *pass, const r3d_plan *plan, r3d_band band, r3d_simd simd) {
    static r3d_triangles_kernel *const kernels[R3D_SIMD_COUNT] =
        R3D_KERNEL_TABLE(r3d_emit_triangles);
    stage self = {.pass = pass, .plan = plan, .band = band, .kernel = kernels[simd]};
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
