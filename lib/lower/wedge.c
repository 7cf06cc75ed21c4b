#include "lower/wedge.h"

/* Boxes serve well enough for an edge that is short, or less than so many times the shape's width.
 */
enum { LONG_EDGE = 32 * R3D_UNITS, SLENDER = 24, MOST_SIDES = 4 * R3D_WEDGE_PARTS };

typedef struct candidates {
    r3d_plane sides[MOST_SIDES];
    uint32_t count;
} candidates;

static void add_side(candidates *found, r3d_plane side, double shortest) {
    const double length = r3d_plane_slope(side);
    if (length > shortest)
        found->sides[found->count++] =
            (r3d_plane){side.a / length, side.b / length, side.c / length};
}

static void add_edges(candidates *found, const r3d_shape *shape) {
    const float slender = SLENDER * R3D_UNITS * shape->width;
    for (uint32_t i = 0; i < shape->corners && !shape->hidden; i++)
        add_side(found, r3d_shape_side(shape, i), slender > LONG_EDGE ? slender : LONG_EDGE);
}

/* Moves each side out until it holds all the shapes, and takes the two opposite ones that had the
 * least way to go. */
static r3d_wedge wedge_of(candidates *found, r3d_shape *const *shapes, uint32_t count) {
    double moves[MOST_SIDES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        r3d_corner corners[4];
        const r3d_polygon polygon = r3d_shape_polygon(shapes[i], corners);
        for (uint32_t k = 0; k < found->count && !shapes[i]->hidden; k++) {
            const double move = -r3d_polygon_range(polygon, found->sides[k]).low;
            moves[k] = move > moves[k] ? move : moves[k];
        }
    }
    r3d_wedge wedge = {0};
    for (uint32_t i = 0; i < 2; i++) {
        const r3d_plane other = wedge.sides[0];
        double least = INFINITY;
        for (uint32_t k = 0; k < found->count; k++) {
            const r3d_plane side = found->sides[k];
            if (moves[k] < least && side.a * other.a + side.b * other.b <= 0) {
                least = moves[k];
                wedge.sides[i] = (r3d_plane){side.a, side.b, side.c + least};
            }
        }
    }
    return wedge;
}

/* The widest shape has the truest plane. */
static void bound_depths(r3d_wedge *wedge, r3d_shape *const *shapes, uint32_t count) {
    float widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!shapes[i]->hidden && shapes[i]->width > widest) {
            widest = shapes[i]->width;
            wedge->plane = shapes[i]->depth;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        r3d_corner corners[4];
        const r3d_range own = r3d_polygon_range(r3d_shape_polygon(shapes[i], corners),
                                                r3d_plane_sub(shapes[i]->depth, wedge->plane));
        /* No less than r3d_stroke_lead allows. */
        const double low = own.low - shapes[i]->tolerance -
                           r3d_plane_slope(shapes[i]->depth) * R3D_UNITS * R3D_TOLERANCE_PER_SLOPE;
        if (!shapes[i]->hidden)
            wedge->depths = r3d_range_join(wedge->depths, (r3d_range){low, own.high});
    }
}

r3d_wedge r3d_wedge_around(r3d_shape *const *shapes, uint32_t count, const r3d_wedge *parts,
                           uint32_t part_count) {
    candidates found;
    found.count = 0;
    for (uint32_t i = 0; !parts && i < count; i++)
        add_edges(&found, shapes[i]);
    for (uint32_t i = 0; parts && i < 2 * part_count; i++)
        add_side(&found, parts[i / 2].sides[i % 2], 0);
    if (!found.count)
        return (r3d_wedge){0};
    r3d_wedge wedge = wedge_of(&found, shapes, count);
    bound_depths(&wedge, shapes, count);
    return wedge;
}
