/* Finds the body of a geometry that has specks far from the rest, such as the marker that a survey
 * program leaves at the origin, or a scanner's stray points.
 *
 * Primitives are binned by the logarithm of their distance from one of them. The body is the bins
 * up to a wide gap, if all that lies beyond the gap is negligible beside it. A sample rules this
 * out for nearly every mesh, at no cost that grows with its size. */
#include "mesh/specks.h"

enum { BINS = 64, SAMPLES = 256 };

/* A speck is at least this many of the body's diagonals from a point of the body. */
#define GAP 5.0
/* The most that the squared diagonals of all specks' primitives add up to, beside the body's. A
 * cube of a fiftieth of a cube's size is within it, and a triangle of a tenth is not. */
#define NEGLIGIBLE 0.004

typedef struct distance_bin {
    r3d_box box, point_box;
    double nearest;
    double squares, lengths; /* of the diagonals of triangles, and of lines */
    uint64_t count, point_count;
} distance_bin;

/* To the farthest corner. */
static double farthest_distance(r3d_box box, r3d_vec3 from) {
    return r3d_vec3_length((r3d_vec3){fmax(box.high.x - from.x, from.x - box.low.x),
                                      fmax(box.high.y - from.y, from.y - box.low.y),
                                      fmax(box.high.z - from.z, from.z - box.low.z)});
}

static distance_bin empty_bin(void) {
    return (distance_bin){
        .box = r3d_box_empty(), .point_box = r3d_box_empty(), .nearest = HUGE_VAL};
}

static void add_bin(distance_bin *to, const distance_bin *from) {
    r3d_box_join(&to->box, &from->box);
    r3d_box_join(&to->point_box, &from->point_box);
    to->nearest = fmin(to->nearest, from->nearest);
    to->squares += from->squares;
    to->lengths += from->lengths;
    to->count += from->count;
    to->point_count += from->point_count;
}

/* Returns false if the primitive was dropped. */
static bool box_of(const r3d_geometry *geometry, uint32_t kind, size_t index, r3d_box *box) {
    const r3d_primitives *list = &geometry->lists[kind - 1];
    *box = r3d_box_empty();
    for (size_t k = 0; k < kind; k++)
        r3d_box_add(box, geometry->positions[list->positions[kind * index + k]]);
    return !(list->flags[index] & R3D_DROPPED);
}

/* Spreads up to `most` picks evenly over a list. */
static size_t step_for(const r3d_primitives *list, uint32_t most) { return list->count / most + 1; }

static void fill_bins(distance_bin bins[BINS], const r3d_geometry *geometry, r3d_vec3 seed,
                      double farthest, uint32_t most) {
    for (uint32_t i = 0; i < BINS; i++)
        bins[i] = empty_bin();
    for (uint32_t kind = 1; kind <= 3; kind++) {
        const r3d_primitives *list = &geometry->lists[kind - 1];
        r3d_box box;
        for (size_t i = 0, step = step_for(list, most); i < list->count; i += step) {
            if (!box_of(geometry, kind, i, &box))
                continue;
            const double distance = farthest_distance(box, seed), size = r3d_box_diagonal(&box);
            int exponent = 0;
            const bool is_apart = frexp(distance / farthest, &exponent) > 0 && exponent > 2 - BINS;
            const distance_bin one = {box,
                                      kind == R3D_POINTS ? box : r3d_box_empty(),
                                      distance,
                                      kind == R3D_TRIANGLES ? size * size : 0,
                                      kind == R3D_LINES ? size : 0,
                                      1,
                                      kind == R3D_POINTS};
            add_bin(&bins[is_apart ? BINS - 2 + exponent : 0], &one);
        }
    }
}

static bool is_negligible(const distance_bin *rest, const distance_bin *body) {
    const double size = r3d_box_diagonal(&body->box), allowed = NEGLIGIBLE * size * size;
    if (rest->squares + rest->lengths * rest->lengths / 4 > allowed)
        return false;
    if (!rest->point_count)
        return true;
    /* Points have no size: they are negligible if they are very few, or all in one spot. A handful
     * of points is no body. */
    const double spread = r3d_box_diagonal(&rest->point_box);
    return (body->count > body->point_count || body->count >= 16) &&
           (rest->point_count <= 4 + body->count / 1000 || spread * spread <= allowed);
}

/* Looks at up to `most` primitives of each kind. Returns whether it finds a body round the seed,
 * which for a sample may be all that it saw. */
static bool find_body(const r3d_geometry *geometry, const r3d_box *bounds, r3d_vec3 seed,
                      uint32_t most, r3d_box *box) {
    const double farthest = farthest_distance(*bounds, seed);
    distance_bin bins[BINS], beyond[BINS], body = empty_bin(), rest = empty_bin();
    fill_bins(bins, geometry, seed, farthest, most);
    rest.nearest = farthest;
    for (uint32_t i = BINS; i-- > 0;) {
        beyond[i] = rest;
        add_bin(&rest, &bins[i]);
    }
    for (uint32_t i = 0; i < BINS; i++) {
        add_bin(&body, &bins[i]);
        const double size = bins[i].count ? r3d_box_diagonal(&body.box) : 0;
        if (size > 0 && beyond[i].nearest >= GAP * size && is_negligible(&beyond[i], &body)) {
            *box = body.box;
            return true;
        }
    }
    return false;
}

/* The body holds either the largest primitives or most of them. */
static void pick_seeds(const r3d_geometry *geometry, const r3d_box *bounds, r3d_vec3 seeds[2]) {
    double largest = -1;
    uint32_t longest = 0;
    seeds[0] = seeds[1] = bounds->low;
    for (uint32_t kind = 1; kind <= 3; kind++) {
        const r3d_primitives *list = &geometry->lists[kind - 1];
        r3d_box box;
        for (size_t i = 0, step = step_for(list, SAMPLES); i < list->count; i += step) {
            if (!box_of(geometry, kind, i, &box))
                continue;
            const double size = r3d_box_diagonal(&box);
            if (size > largest)
                seeds[0] = box.low;
            largest = fmax(largest, size);
            if (list->count >= longest && i <= list->count / 2)
                seeds[1] = box.low;
        }
        longest = list->count > longest ? list->count : longest;
    }
}

bool r3d_find_body(const r3d_geometry *geometry, const r3d_box *bounds, r3d_box *body) {
    r3d_vec3 seeds[2];
    r3d_box sampled;
    if (!(r3d_box_diagonal(bounds) > 0))
        return false;
    pick_seeds(geometry, bounds, seeds);
    for (uint32_t i = 0; i < 2; i++)
        if (find_body(geometry, bounds, seeds[i], SAMPLES, &sampled) &&
            find_body(geometry, bounds, seeds[i], UINT32_MAX, body))
            return true;
    return false;
}
