/* What a material becomes on one kind of group, under the scene's mode and shading, on this
 * backend. */
#ifndef R3D_FRAME_STATE_H
#define R3D_FRAME_STATE_H

#include "scene/material.h"

typedef struct r3d_draw_state {
    r3d_paint back; /* for the backs of faces; unset without `has_back` */
    r3d_paint wire; /* for edges; unset without `has_wire` or `has_outline` */
    r3d_paint paint;
    uint32_t attributes; /* of the batches */
    bool has_faces, has_back, has_wire, hides_backs, lights_vertices, flat;
    bool has_outline;   /* its silhouettes and open borders are drawn */
    bool has_creases;   /* and those too */
    bool is_drawing;    /* its faces only hide its outline */
    bool is_cloud;      /* as its group is */
    bool has_opacities; /* those of the mesh's vertices count */
    bool is_lowered;    /* a physical material lights the vertices: see `lowered` */
    bool has_facets;    /* its triangles cannot share vertices */
    bool colors_faces;  /* unless they are clipped, they can after all, with a colour each */
    float reach;        /* pixels by which its strokes may spread from their centre lines, or 0 */
    /* For each of the batches' UV sets: the mesh's set or the projection that it is made from, and
     * the transform on the way. */
    r3d_map uvs[R3D_UV_SETS];
    uint8_t rows[R3D_ATTRIBUTE_COUNT]; /* where the group's meshlets have each attribute */
    uint32_t group_attributes;
    r3d_material material; /* the paint's */
    /* What lights the vertices, if it is lowered. Its maps are on the mesh's UV sets. */
    r3d_material lowered[];
} r3d_draw_state;

/* In whole cache lines. A classic material's `physical` is never set, so the next state may lie
 * over it. After the last, it must still be there to be copied: that is R3D_DRAW_STATE_SLACK. */
static inline size_t r3d_draw_state_size(const r3d_scene *scene, const r3d_material *material) {
    const size_t size = r3d_is_physical(material) || scene->environment
                            ? sizeof(r3d_draw_state) + sizeof *material
                            : offsetof(r3d_draw_state, material.physical);
    return (size + 63) & ~(size_t)63;
}
#define R3D_DRAW_STATE_SLACK sizeof(r3d_physical)

/* What is in the glow: an emission with a map is added apart. */
static inline r3d_color r3d_even_emission(const r3d_material *material) {
    return material->emission_map.texture ? (r3d_color){0, 0, 0} : material->emission;
}

static inline bool r3d_has_face_colors(const r3d_draw_state *state, bool needs_clipping) {
    return state->colors_faces && !needs_clipping;
}

/* One material on one kind of group. Calls that look alike share a state, so that backends see few
 * paints. */
typedef struct r3d_look {
    const r3d_material *material;
    const r3d_group *group;
    const r3d_style *style;
    bool is_highlighted;
} r3d_look;

/* The scene is in the look's style, and `can` is the target's. With a `least_opacity` it is for a
 * depth pass: it has only what decides where a face is, and is still blended only if it is to be
 * left out. The state points into itself, and so must stay where it is. */
void r3d_draw_state_init(r3d_draw_state *state, const r3d_scene *scene, uint32_t can,
                         float least_opacity, const r3d_look *look);

#endif
