/* Primitives as flat convex shapes, and which of two is in front. */
#ifndef R3D_LOWER_SHAPE_H
#define R3D_LOWER_SHAPE_H

#include "lower/pass.h"
#include "lower/edges.h"
#include "lower/polygon.h"

/* A primitive's place in a list of batches, which is also its rank in submission order. */
static inline uint32_t r3d_primitive_id(uint32_t batch, uint32_t primitive) {
    return batch * R3D_BATCH_PRIMITIVES + primitive;
}
static inline const r3d_batch *r3d_batch_of_id(r3d_batches batches, uint32_t id) {
    return &batches.items[id / R3D_BATCH_PRIMITIVES];
}

/* A coarse bounding box, packed so that one subtraction compares all four sides: left, top, and
 * the complements of right and bottom, in 15 bits of each 16. */
typedef uint64_t r3d_extent;

#define R3D_NO_EXTENT 0x7fff7fff7fff7fffu

static inline bool r3d_extents_meet(r3d_extent a, r3d_extent b) {
    return ((~(a << 32 | a >> 32) - b) | R3D_NO_EXTENT) == UINT64_MAX;
}
static inline r3d_extent r3d_extents_join(r3d_extent a, r3d_extent b) {
    const uint64_t b_is_less = ((a | ~R3D_NO_EXTENT) - b) & ~R3D_NO_EXTENT;
    return a ^ ((a ^ b) & (b_is_less - (b_is_less >> 15)));
}

/* A triangle, or the rectangle of a line or point, whose first edge runs along the line. */
typedef struct r3d_shape {
    int32_t x[4], y[4];
    r3d_extent extent;
    r3d_plane depth;
    float nearest, farthest, tolerance;
    uint32_t id;
    uint8_t corners;
    bool occludes; /* an opaque triangle */
    bool is_plain; /* a line or point that is all one opaque colour, its paint's */
    bool hidden;
    uint32_t stamp; /* for r3d_bsp_split */
    struct {
        int32_t x[2], y[2]; /* the ends of its centre line */
        float per_pixel;    /* r3d_depth_per_pixel */
    } line;                 /* strokes only */
    float width;            /* pixels: of a stroke, or roughly the least height of a triangle */
    float fineness;         /* triangles only */
} r3d_shape;

static inline bool r3d_is_stroke(const r3d_shape *shape) { return shape->corners == 4; }

/* Positive inside the edge from corner i to the next. A triangle's fourth corner is its first. */
static inline r3d_plane r3d_shape_side(const r3d_shape *shape, uint32_t i) {
    return r3d_edge_plane(shape->x[i], shape->y[i], shape->x[(i + 1) & 3], shape->y[(i + 1) & 3]);
}

static inline r3d_point r3d_shape_corner(const r3d_shape *shape, uint32_t i) {
    return (r3d_point){shape->x[i & 3], shape->y[i & 3]};
}

static inline r3d_edge r3d_shape_edge(const r3d_shape *shape, uint32_t i) {
    return r3d_edge_between(r3d_shape_corner(shape, i), r3d_shape_corner(shape, i + 1));
}

/* Occluders are grown by this many units, so that rounding leaves no sliver between two. */
#define R3D_SEAL (1.0 / 4096)

/* In pixels. */
double r3d_stroke_length(const r3d_shape *stroke);
/* Pixels from the start of a stroke's centre line, towards its end. Zero for a point. */
r3d_plane r3d_stroke_axis(const r3d_shape *stroke);

typedef struct r3d_shapes {
    r3d_batches batches;
    r3d_shape *items; /* in submission order */
    uint32_t count;
    r3d_bounds screen;
    double extent_scale;
} r3d_shapes;

/* Returns false if memory ran out. */
bool r3d_shapes_make(r3d_shapes *shapes, const r3d_pass *pass, r3d_batches batches);

/* Of the part of `bounds` that is on the screen. */
static inline r3d_extent r3d_extent_of(const r3d_shapes *shapes, r3d_bounds bounds) {
    const double sides[4] = {bounds.x.low, bounds.y.low, bounds.x.high, bounds.y.high};
    r3d_extent extent = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const int32_t step = (int32_t)(sides[i] * shapes->extent_scale);
        extent |= (uint64_t)(step < 0 ? 0 : step > 0x7ffe ? 0x7ffe : step) << 16 * i;
    }
    return extent ^ (R3D_NO_EXTENT << 32);
}

/* Written to `room`, which holds four corners. */
static inline r3d_polygon r3d_shape_polygon(const r3d_shape *shape, r3d_corner *room) {
    for (uint32_t i = 0; i < 4; i++)
        room[i] = (r3d_corner){shape->x[i], shape->y[i], shape->corners == 3 ? i : R3D_NO_SEAM};
    return (r3d_polygon){room, shape->corners};
}

/* Not negative where a plain depth test would show `a` rather than `b`. */
static inline r3d_plane r3d_flat_lead(const r3d_shape *a, const r3d_shape *b) {
    r3d_plane lead = r3d_plane_sub(a->depth, b->depth);
    lead.c += a->id > b->id ? a->tolerance : -b->tolerance;
    return lead;
}

/* Not negative where the stroke's centre line is in front of the face's plane, with the leeway of
 * this reach. It does not change across the stroke. */
r3d_plane r3d_stroke_lead(const r3d_shape *stroke, const r3d_shape *face, float reach);

/* Not negative where the memory backend's depth buffer would show `a` rather than `b`. */
static inline r3d_plane r3d_shape_lead(const r3d_shape *a, const r3d_shape *b) {
    if (a->corners == b->corners)
        return r3d_flat_lead(a, b);
    return r3d_is_stroke(a) ? r3d_stroke_lead(a, b, a->width / 2)
                            : r3d_plane_flip(r3d_stroke_lead(b, a, b->width / 2));
}

/* Whether the ranges of their depths alone show that `a` is in front of `b`. */
static inline bool r3d_shape_clears(const r3d_shape *a, const r3d_shape *b) {
    return a->corners == b->corners && a->farthest > b->nearest + b->tolerance;
}

typedef enum r3d_relation { R3D_APART, R3D_BEHIND, R3D_IN_FRONT, R3D_CROSSING } r3d_relation;

/* R3D_IN_FRONT if `lead` is positive over the polygon, R3D_BEHIND if negative. A strip of the
 * other sign that is too thin to see does not count. */
r3d_relation r3d_side_of(r3d_polygon polygon, r3d_plane lead);

/* Whether the picture depends on the order of the two at all. */
static inline bool r3d_order_matters(const r3d_shapes *shapes, const r3d_shape *a,
                                     const r3d_shape *b) {
    return !a->is_plain || !b->is_plain ||
           r3d_batch_of_id(shapes->batches, a->id)->paint !=
               r3d_batch_of_id(shapes->batches, b->id)->paint;
}

/* How a part of `a` lies to a part of `b` where they overlap. */
r3d_relation r3d_relate(const r3d_shape *a, r3d_polygon of_a, const r3d_shape *b, r3d_polygon of_b);

#endif
