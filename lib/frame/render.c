/* The pipeline, top to bottom: check, cut, prepare, light the studio, transform, trace, order,
 * adapt, draw. */
#include "r3d/r3d.h"

#include "base/cpu.h"
#include "base/jobs.h"
#include "frame/studio.h"
#include "frame/transform.h"
#include "lower/drawing.h"
#include "lower/widen.h"
#include "lower/exact.h"
#include "lower/fast.h"
#include "lower/subdivide.h"
#include "scene/check.h"

/* A frame whose list may be larger is drawn in bands, if the backend can. */
#define BAND_BYTES (64u << 20)

struct r3d_renderer {
    r3d_heap heap;
    r3d_jobs *jobs;
    r3d_arena plan_arena, list_arena; /* the first lasts a frame, the second a band */
    r3d_rasterizer rasterizer;        /* for the depth passes */
    uint32_t max_pieces;
    r3d_stats stats;
    double lap_start;
    r3d_cursor cursors[];
};

r3d_renderer *r3d_renderer_create(const r3d_renderer_desc *desc, r3d_error *error) {
    const r3d_renderer_desc wanted = desc ? *desc : (r3d_renderer_desc){.simd = R3D_SIMD_AUTO};
    r3d_simd simd;
    if (r3d_simd_choose(wanted.simd, &simd, error))
        return NULL;
    r3d_threads threads = wanted.threads;
    threads.count = r3d_thread_count(&threads);
    const size_t cursors = threads.count <= R3D_MAX_THREADS ? threads.count : 0;
    r3d_renderer *renderer = r3d_heap_create_owner(
        wanted.allocator, sizeof *renderer + cursors * sizeof(r3d_cursor), "the renderer", error);
    if (!renderer)
        return NULL;
    renderer->plan_arena.heap = renderer->list_arena.heap = &renderer->heap;
    renderer->rasterizer.bins.heap = &renderer->heap;
    renderer->max_pieces = wanted.max_pieces ? wanted.max_pieces : R3D_DEFAULT_MAX_PIECES;
    renderer->max_pieces =
        renderer->max_pieces < R3D_MOST_PIECES ? renderer->max_pieces : R3D_MOST_PIECES;
    renderer->stats = (r3d_stats){.simd = simd, .threads = threads.count};
    renderer->jobs = r3d_jobs_create(&renderer->heap, &threads, error);
    if (renderer->jobs)
        return renderer;
    r3d_renderer_destroy(renderer);
    return NULL;
}

void r3d_renderer_destroy(r3d_renderer *renderer) {
    if (!renderer)
        return;
    r3d_jobs_destroy(renderer->jobs);
    r3d_rasterizer_finish(&renderer->rasterizer);
    r3d_arena_finish(&renderer->plan_arena);
    r3d_arena_finish(&renderer->list_arena);
    r3d_heap_destroy_owner(&renderer->heap);
}

r3d_stats r3d_renderer_stats(const r3d_renderer *renderer) {
    return renderer ? renderer->stats : (r3d_stats){0};
}

void r3d_backend_destroy(r3d_backend *backend) {
    if (backend && backend->destroy)
        backend->destroy(backend->user);
}

/* Books the time since the last lap to one stage. */
static void lap(r3d_renderer *renderer, double *stage_ms) {
    const double now = r3d_now_ms();
    *stage_ms += now - renderer->lap_start;
    renderer->stats.total_ms += now - renderer->lap_start;
    renderer->lap_start = now;
}

static r3d_status out_of_memory(r3d_error *error) {
    return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the frame's draw list");
}

/* Line art replaces all the layers. Otherwise the dashes of hidden edges join them. */
static void trace(const r3d_pass *pass, const r3d_plan *plan, r3d_layers *layers) {
    static const r3d_layer traced[] = {R3D_LAYER_BACK, R3D_LAYER_FRONT, R3D_LAYER_EDGES,
                                       R3D_LAYER_STROKES, R3D_LAYER_BLEND_STROKES};
    r3d_list *lists = layers->lists, all = {0};
    r3d_drawing drawing = {.first_line = lists[R3D_LAYER_BACK].count + lists[R3D_LAYER_FRONT].count,
                           .keeps_visible = r3d_is_line_art(plan),
                           .dashes_hidden = plan->scene->dashes_hidden_edges};
    drawing.end_edges = drawing.first_line + lists[R3D_LAYER_EDGES].count;
    if (!drawing.keeps_visible && !(drawing.dashes_hidden && lists[R3D_LAYER_EDGES].count))
        return;
    for (size_t i = 0; i < sizeof traced / sizeof *traced; i++) {
        r3d_list_push_all(&all, pass->cursors, r3d_list_flatten(&lists[traced[i]], pass->arena));
        lists[traced[i]] = drawing.keeps_visible ? (r3d_list){0} : lists[traced[i]];
    }
    drawing.batches = r3d_list_flatten(&all, pass->arena);
    if (!pass->arena->failed)
        layers->traced = r3d_trace_drawing(pass, &drawing);
}

static r3d_status order(const r3d_pass *pass, const r3d_plan *plan, r3d_layers *layers,
                        r3d_batches *batches, r3d_error *error) {
    const uint32_t first_ordered = !plan->tests_depth    ? 0
                                   : plan->orders_blends ? R3D_LAYER_BLEND_BACK
                                                         : R3D_LAYER_COUNT;
    r3d_list as_given = {0}, to_order = {0};
    uint32_t starts[R3D_LAYER_COUNT];
    r3d_list_push_all(&layers->lists[R3D_LAYER_BLEND_BACK], pass->cursors, plan->ground);
    for (uint32_t i = 0; i < R3D_LAYER_COUNT; i++) {
        starts[i] = to_order.count;
        r3d_list_join(i < first_ordered ? &as_given : &to_order, &layers->lists[i]);
        if (i == R3D_LAYER_EDGES && plan->tests_depth)
            r3d_list_join(&as_given, &layers->traced);
    }
    r3d_status status = R3D_OK;
    if (to_order.count) {
        *batches = r3d_list_flatten(&to_order, pass->arena);
        if (plan->scene->order == R3D_ORDER_FAST)
            *batches = r3d_order_fast(pass, *batches);
        else
            status = r3d_order_exact(pass, batches, starts[R3D_LAYER_EDGES],
                                     starts[R3D_LAYER_EDGES + 1], error);
        if (status || !(as_given.count + layers->traced.count))
            return status;
        r3d_list_push_all(&as_given, pass->cursors, *batches);
    }
    r3d_list_join(&as_given, &layers->traced);
    *batches = r3d_list_flatten(&as_given, pass->arena);
    return status;
}

static r3d_batches adapt(const r3d_pass *pass, r3d_batches batches) {
    const uint32_t interpolation =
        R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_MATERIAL;
    if (!r3d_can_hide_lines(pass->target.can) || !(pass->target.can & R3D_CAN_MATERIAL))
        batches = r3d_widen(pass, batches);
    return (pass->target.can & interpolation) == interpolation ? batches
                                                               : r3d_subdivide(pass, batches);
}

static void count(r3d_stats *stats, const r3d_layers *layers, r3d_batches batches) {
    uint64_t by_kind[R3D_TRIANGLES + 1] = {0};
    for (uint32_t i = 0; i < batches.count; i++)
        by_kind[batches.items[i].kind] += batches.items[i].count;
    stats->points_drawn += by_kind[R3D_POINTS];
    stats->lines_drawn += by_kind[R3D_LINES];
    stats->triangles_drawn += by_kind[R3D_TRIANGLES] - layers->repeats;
    stats->triangles_culled -= layers->kept;
}

static r3d_pass start_pass(r3d_renderer *renderer, r3d_arena *arena, r3d_target target) {
    const r3d_pass pass = {.target = target,
                           .simd = renderer->stats.simd,
                           .max_pieces = renderer->max_pieces,
                           .jobs = renderer->jobs,
                           .arena = arena,
                           .cursors = renderer->cursors};
    r3d_pass_restart(&pass);
    return pass;
}

static r3d_status draw_band(r3d_renderer *renderer, const r3d_plan *plan, r3d_band band,
                            const r3d_backend *backend, r3d_error *error) {
    r3d_stats *stats = &renderer->stats;
    r3d_pass pass = start_pass(renderer, &renderer->list_arena, plan->target);
    pass.view = &plan->view;

    r3d_layers layers = r3d_transform(&pass, plan, band);
    lap(renderer, &stats->transform_ms);

    trace(&pass, plan, &layers);
    r3d_batches batches = {0};
    r3d_status status = order(&pass, plan, &layers, &batches, error);
    lap(renderer, &stats->order_ms);
    if (status)
        return status;

    batches = adapt(&pass, batches);
    if (pass.arena->failed)
        return out_of_memory(error);
    count(stats, &layers, batches);
    lap(renderer, &stats->adapt_ms);

    const r3d_draw_list list = {batches.items, batches.count, plan->tests_depth,
                                band.top,      band.bottom,   plan->view};
    status = backend->draw(backend->user, &list, error);
    lap(renderer, &stats->backend_ms);
    return status;
}

static uint32_t rows_per_band(const r3d_plan *plan) {
    /* Ordering and tracing need the whole frame before them. */
    const bool can_band = plan->target.can & R3D_CAN_BAND && plan->tests_depth &&
                          !plan->orders_blends && !plan->scene->dashes_hidden_edges;
    if (can_band && plan->target.band_rows)
        return plan->target.band_rows < plan->target.height ? plan->target.band_rows
                                                            : plan->target.height;
    const uint64_t bands = can_band ? plan->most_bytes / BAND_BYTES + 1 : 1;
    const uint64_t steps = (plan->target.height + R3D_BAND_ROWS - 1) / R3D_BAND_ROWS;
    return (uint32_t)((steps + bands - 1) / bands) * R3D_BAND_ROWS;
}

/* With its strokes in the target's pixels, and only the light that its mode has a use for. */
static r3d_scene scene_to_draw(const r3d_scene *given, uint32_t scale) {
    r3d_scene scene = *given;
    const float by = scale ? (float)scale : 1;
    scene.line_width = fminf(r3d_stroke_width(given, R3D_LINES) * by, R3D_MAX_LINE_WIDTH);
    scene.point_size = fminf(r3d_stroke_width(given, R3D_POINTS) * by, R3D_MAX_LINE_WIDTH);
    if (scene.shading == R3D_SHADING_UNLIT || r3d_shows_only_lines(scene.mode)) {
        scene.environment = NULL;
        scene.shadows = scene.occlusion = scene.ground_shadow = scene.exposure = 0;
    }
    scene.exposure = scene.exposure > 0 ? scene.exposure : 1;
    return scene;
}

static r3d_status draw_scene(r3d_renderer *renderer, const r3d_scene *scene, r3d_target target,
                             const r3d_backend *backend, r3d_error *error) {
    if (target.width > R3D_MAX_TARGET_SIZE || target.height > R3D_MAX_TARGET_SIZE)
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "a target of %ux%u pixels is past the limit of %d a side",
                             (unsigned)target.width, (unsigned)target.height, R3D_MAX_TARGET_SIZE);
    if (target.samples > 1 && target.samples != 4)
        return r3d_error_set(error, R3D_ERROR_BACKEND,
                             "the backend reports %u samples; it must be 0, 1 or 4",
                             (unsigned)target.samples);
    if (!target.width || !target.height)
        return R3D_OK;
    if (scene->order == R3D_ORDER_DEPTH && !(target.can & R3D_CAN_DEPTH))
        return r3d_error_set(error, R3D_ERROR_UNSUPPORTED,
                             "the scene asks for depth order, but the backend has no depth buffer");

    r3d_pass pass = start_pass(renderer, &renderer->plan_arena, target);
    const r3d_scene drawn = scene_to_draw(scene, target.scale);
    if (scene->section_plane_count &&
        !r3d_cut_scene(&(r3d_cutter){&drawn, pass.jobs, pass.cursors, NULL}, &pass.cuts))
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the frame's section");
    r3d_plan plan = r3d_prepare(&pass, &drawn, 0);
    if (pass.arena->failed)
        return out_of_memory(error);
    plan.sizes_clouds = scene->point_size == 0;
    renderer->stats.triangles_given = renderer->stats.triangles_culled = plan.triangle_count;
    lap(renderer, &renderer->stats.prepare_ms);

    r3d_pass prepass = start_pass(renderer, &renderer->list_arena, target);
    prepass.cuts = pass.cuts;
    if (!r3d_set_up_studio(&plan, pass.arena, prepass, &renderer->rasterizer))
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the frame's shadows");
    if (plan.view.studio)
        lap(renderer, &renderer->stats.studio_ms);

    const uint32_t rows = rows_per_band(&plan);
    r3d_status status = R3D_OK;
    for (uint32_t top = 0; !status && top < target.height; top += rows) {
        const r3d_band band = {top, top + rows < target.height ? top + rows : target.height};
        status = draw_band(renderer, &plan, band, backend, error);
    }
    return status;
}

static r3d_status draw_frame(r3d_renderer *renderer, const r3d_scene *scene,
                             const r3d_backend *backend, r3d_error *error) {
    r3d_stats *stats = &renderer->stats;
    const r3d_frame frame = {scene->background, 1 - scene->background_transparency, renderer->jobs,
                             stats->simd};
    r3d_target target = {0};
    r3d_status status = backend->begin(backend->user, &frame, &target, error);
    lap(renderer, &stats->backend_ms);
    if (status)
        return status;
    status = draw_scene(renderer, scene, target, backend, error);
    r3d_error after_failure;
    const r3d_status ended = backend->end(backend->user, !status, status ? &after_failure : error);
    lap(renderer, &stats->backend_ms);
    stats->threads = r3d_jobs_worker_count(renderer->jobs);
    if (status || ended)
        return status ? status : ended;
    r3d_arena_settle(&renderer->plan_arena, 1);
    r3d_arena_settle(&renderer->list_arena, stats->threads);
    return R3D_OK;
}

r3d_status r3d_render(r3d_renderer *renderer, const r3d_scene *scene, r3d_backend *backend,
                      r3d_error *error) {
    if (!renderer || !backend)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the %s is NULL",
                             renderer ? "backend" : "renderer");
    if (!backend->begin || !backend->draw || !backend->end)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the backend lacks the required call \"%s\"",
                             !backend->begin  ? "begin"
                             : !backend->draw ? "draw"
                                              : "end");
    renderer->stats = (r3d_stats){.simd = renderer->stats.simd, .threads = renderer->stats.threads};
    renderer->lap_start = r3d_now_ms();
    r3d_status status = r3d_check_scene(scene, error);
    lap(renderer, &renderer->stats.prepare_ms);
    if (status)
        return status;

    /* A backend may fail with no message, or with one that is not fit to print. */
    r3d_error cause = {R3D_OK, "the backend failed and gave no reason"};
    status = draw_frame(renderer, scene, backend, &cause);
    return status
               ? r3d_error_set(error, status, "%.*s", (int)sizeof cause.message - 1, cause.message)
               : R3D_OK;
}
