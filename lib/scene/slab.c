/* The width of a point set, by constraint generation: the thinnest slab round a few extreme
 * vertices is measured against them all, and those that stick out join the few. */
#include "scene/slab.h"

#include "base/matrix.h"

/* The most that a flat thing's thickness is of its width. */
#define FLAT 0.25
/* Narrower than this share of its length, a thing is a line, and its plane is rounding error. */
#define LINE 1e-4

enum { MOST_ROUNDS = 6, MOST_POINTS = 2 * (3 + 2 * MOST_ROUNDS) };

static const r3d_vec3 axes[3] = {{.x = 1}, {.y = 1}, {.z = 1}};

/* Some corners of the set's convex hull. */
typedef struct partial_hull {
    const r3d_vertex_set *set;
    r3d_vec3 points[MOST_POINTS];
    uint32_t count;
} partial_hull;

typedef struct slab_fit {
    r3d_vec3 normal;
    double thickness;
} slab_fit;

/* Of the whole set. The two vertices that decide it join the hull. */
static double measure(partial_hull *hull, r3d_vec3 direction) {
    r3d_vec3 *ends = hull->points + hull->count;
    hull->count += 2;
    r3d_extreme_vertices(hull->set, (r3d_vec3){0, 0, 0}, direction, ends);
    return r3d_vec3_dot(r3d_vec3_sub(ends[0], ends[1]), direction);
}

/* Keeps the hull's slab along these two directions, if it is the thinnest yet. */
static void try_slab(const partial_hull *hull, r3d_vec3 a, r3d_vec3 b, slab_fit *best) {
    const r3d_vec3 normal = r3d_vec3_normalize(r3d_vec3_cross(a, b));
    if (!(r3d_vec3_dot(normal, normal) > 0.5))
        return;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < hull->count && high - low < best->thickness; i++) {
        const double height = r3d_vec3_dot(hull->points[i], normal);
        low = height < low ? height : low;
        high = height > high ? height : high;
    }
    if (high - low < best->thickness)
        *best = (slab_fit){normal, high - low};
}

/* The axes stand in for a second edge, in case the points are all in line. */
static slab_fit thinnest_of_hull(const partial_hull *hull, const r3d_vec3 *along) {
    slab_fit best = {axes[0], INFINITY};
    for (uint32_t i = 0; i < hull->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const r3d_vec3 edge = r3d_vec3_sub(hull->points[j], hull->points[i]);
            if (along)
                try_slab(hull, edge, *along, &best);
            for (uint32_t k = 0; !along && k < j + 3; k++)
                try_slab(hull, edge,
                         k < 3 ? axes[k] : r3d_vec3_sub(hull->points[k - 3], hull->points[i]),
                         &best);
        }
    }
    return best;
}

/* Among the slabs that run `along` a direction, or among all if that is NULL. It gives up on
 * finding that none is as thin as `limit`. */
static slab_fit thinnest(partial_hull *hull, const r3d_vec3 *along, double limit) {
    slab_fit best = {axes[0], INFINITY};
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        const slab_fit bound = thinnest_of_hull(hull, along);
        if (!(bound.thickness <= limit) || best.thickness <= bound.thickness * 1.05)
            break;
        const double thickness = measure(hull, bound.normal);
        if (thickness < best.thickness)
            best = (slab_fit){bound.normal, thickness};
    }
    return best;
}

bool r3d_find_slab(const r3d_vertex_set *set, r3d_vec3 *normal) {
    partial_hull hull = {.set = set};
    r3d_vec3 size;
    size.x = measure(&hull, axes[0]);
    size.y = measure(&hull, axes[1]);
    size.z = measure(&hull, axes[2]);
    const double length = r3d_vec3_length(size), longest = fmax(size.x, fmax(size.y, size.z));
    /* Any slab has a direction within it that is square to the box's longest side. */
    const double widest = sqrt(fmax(length * length - longest * longest, 0));
    const slab_fit flat = thinnest(&hull, NULL, FLAT * widest);
    if (!(flat.thickness <= FLAT * widest))
        return false;
    const double width = thinnest(&hull, &flat.normal, length).thickness;
    *normal = flat.normal;
    return flat.thickness <= FLAT * width && width > LINE * length && width <= length;
}
