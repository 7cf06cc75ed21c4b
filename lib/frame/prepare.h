/* The first stage: from a scene to a plan of what to transform, and how. */
#ifndef R3D_FRAME_PREPARE_H
#define R3D_FRAME_PREPARE_H

#include "lower/pass.h"
#include "scene/layer.h"
#include "scene/lens.h"

/* A material, as this frame draws it on one kind of group. */
typedef struct r3d_surface {
    r3d_paint paint;
    const r3d_paint *wire; /* for the polygons' edges; NULL if the mode shows none */
    bool has_faces;
    float reach; /* pixels by which its strokes may spread from their centre lines; 0 if it has none
                  */
    uint32_t attributes;
    bool lights_vertices, flat;
    r3d_color diffuse, emission;     /* what vertices' colours are made from */
    float uv_scale[2], uv_offset[2]; /* to the draw list's u and v */
    float tile_size;
} r3d_surface;

/* One instance of one object. */
typedef struct r3d_item {
    const r3d_object *object;
    const r3d_group *group;
    const r3d_surface *surface;
    uint32_t node;
    uint64_t first_meshlet; /* counting through all items */
    bool solid;             /* the node is closed, whole and opaque */
} r3d_item;

typedef struct r3d_plan {
    const r3d_scene *scene;
    r3d_target target;
    r3d_lens lens;
    r3d_view view;
    double depth_scale, depth_offset; /* the view's, before rounding */
    double pixel_size;
    const r3d_item *items;
    size_t item_count;
    uint64_t meshlet_count, triangle_count;
    uint64_t most_bytes; /* roughly what the draw list would take if nothing were culled */
    bool tests_depth;
    bool orders_blends; /* some paint blends, and the backend cannot sort it */
    bool pulls_strokes; /* nothing later will test them by their centre lines */
} r3d_plan;

/* If memory runs out, the plan has no items and the arena is marked. */
r3d_plan r3d_prepare(const r3d_pass *pass, const r3d_scene *scene);

/* surface.c: fills in `surface`, but for `wire`. */
void r3d_surface_init(r3d_surface *surface, const r3d_plan *plan, const r3d_group *group,
                      const r3d_material *material);
/* surface.c: the paint of the edges that the scene's mode draws on this material. */
r3d_paint r3d_wire_paint(const r3d_scene *scene, const r3d_surface *surface);

#endif
