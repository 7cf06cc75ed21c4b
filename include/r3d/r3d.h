/* r3d draws 3D models with no GPU. This header is all that an app needs, unless it draws with
 * r3d/gdi.h, r3d/d2d.h, r3d/gles.h, r3d/svg.h or r3d/polylines.h. */
#ifndef R3D_R3D_H
#define R3D_R3D_H

#include "r3d/camera.h"
#include "r3d/encode.h"
#include "r3d/load.h"
#include "r3d/memory.h"
#include "r3d/pattern.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Holds threads and working memory from frame to frame. It serves one thread at a time; renderers
 * on different threads may share meshes and textures. */
typedef struct r3d_renderer r3d_renderer;

typedef struct r3d_renderer_desc {
    r3d_allocator allocator;
    r3d_threads threads;
    r3d_simd simd;
    /* The pieces that exact ordering may add to a frame by splitting, before it gives up with
     * R3D_ERROR_LIMIT. Default: R3D_DEFAULT_MAX_PIECES. */
    uint32_t max_pieces;
} r3d_renderer_desc;

#define R3D_DEFAULT_MAX_PIECES 1000000

r3d_renderer *r3d_renderer_create(const r3d_renderer_desc *desc, r3d_error *error);
void r3d_renderer_destroy(r3d_renderer *renderer);

/* Draws one frame. After a failure, the renderer and the backend are ready for the next. */
r3d_status r3d_render(r3d_renderer *renderer, const r3d_scene *scene, r3d_backend *backend,
                      r3d_error *error);

typedef struct r3d_stats {
    uint64_t triangles_given;  /* in the parts that are shown */
    uint64_t triangles_culled; /* of those: out of view, facing away, or between the samples */
    uint64_t triangles_drawn;  /* sent to the backend, after clipping, splitting and widening */
    uint64_t lines_drawn, points_drawn; /* sent to the backend as such */
    double prepare_ms;                  /* checking and cutting the scene, placing objects */
    double transform_ms;                /* culling, transforming, clipping and lighting */
    double order_ms;                    /* ordering back to front, and tracing drawings */
    double adapt_ms;                    /* making up for what else the backend lacks */
    double backend_ms;                  /* begin, draw and end */
    double total_ms;
    r3d_simd simd;
    uint32_t threads;
    double studio_ms; /* drawing the maps of shadows, occlusion and the ground; part of the total */
} r3d_stats;

/* Of the last frame. Before the first, only `simd` and `threads` are set. */
r3d_stats r3d_renderer_stats(const r3d_renderer *renderer);

#ifdef __cplusplus
}
#endif
#endif
