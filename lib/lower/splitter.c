/* A line on the screen suits a tangle, whose halves soon lose most of what is hidden in them. It
 * does not suit fans and cylinders, whose slivers all cross it; nor does a sliver's own plane,
 * which snapping has tilted. Those fall apart along planes through the corners of two pieces. */
#include "lower/splitter.h"

enum { PIECES_TO_TRY = 5, PLANES_TO_TRY = 16, SAMPLE = 48 };

/* Cuts for each piece that is set apart, up to which a plane is taken. */
#define FEW_CUTS 0.3
/* In units: a cycle of strokes that is smaller than this is not worth halving. */
#define SMALLEST_HALVED (1.5 * R3D_UNITS)

static r3d_relation side_of_plane(const r3d_piece *piece, const r3d_shape *plane, r3d_plane *line) {
    const bool stroke = r3d_is_stroke(piece->shape);
    *line = stroke ? r3d_stroke_lead(piece->shape, plane, 0)
                   : r3d_plane_sub(piece->shape->depth, plane->depth);
    const r3d_range range = r3d_polygon_range(piece->polygon, *line);
    /* A stroke's lead has the tolerance in its favour, so that it comes after the faces it is on.
     */
    if (stroke)
        return range.low >= 0                       ? R3D_IN_FRONT
               : range.high <= 3 * plane->tolerance ? R3D_BEHIND
                                                    : r3d_side_of(piece->polygon, *line);
    const bool behind = range.low<-plane->tolerance, in_front = range.high> plane->tolerance;
    return behind ? in_front ? R3D_CROSSING : R3D_BEHIND : in_front ? R3D_IN_FRONT : R3D_APART;
}

r3d_relation r3d_splitter_side(const r3d_splitter *splitter, const r3d_piece *piece,
                               r3d_plane *line) {
    if (splitter->kind == R3D_SPLIT_BY_PLANE)
        return side_of_plane(piece, &splitter->plane, line);
    if (splitter->kind == R3D_SPLIT_BY_PIECE) {
        *line = r3d_shape_lead(piece->shape, splitter->shape);
        return piece->shape == splitter->shape ? R3D_APART : r3d_side_of(piece->polygon, *line);
    }
    *line = splitter->line;
    const r3d_range range = r3d_polygon_range(piece->polygon, *line);
    return range.high <= 0.25 ? R3D_BEHIND : range.low < -0.25 ? R3D_CROSSING : R3D_IN_FRONT;
}

/* The larger a face's piece, the truer its plane is where the others lie. A stroke's is the last
 * resort. */
static double size_of(const r3d_piece *piece) {
    const double area = r3d_polygon_area(piece->polygon);
    return r3d_is_stroke(piece->shape) ? -1 / (1 + area) : area;
}

static r3d_piece *largest_of(r3d_pieces set) {
    r3d_piece *largest = set.first;
    double most = -INFINITY;
    for (r3d_piece *piece = set.first; piece; piece = piece->next) {
        const double size = size_of(piece);
        largest = size > most ? piece : largest;
        most = size > most ? size : most;
    }
    return largest;
}

/* Steps of the golden ratio fall in with no pattern in the order of the pieces. */
static uint32_t scattered(uint32_t step, uint32_t count) {
    return (uint32_t)((uint64_t)(step * 0x9e3779b9u) * count >> 32);
}

/* How many pieces each side gets, with those that are cut counted on both. */
typedef struct tally {
    uint32_t first, second, cut, whole;
} tally;

static tally tally_of(const uint32_t sides[4], uint32_t whole) {
    return (tally){sides[R3D_BEHIND] + sides[R3D_CROSSING],
                   sides[R3D_IN_FRONT] + sides[R3D_CROSSING], sides[R3D_CROSSING], whole};
}

/* Of solving the two sides, as a share of solving the whole. */
static double cost_of(tally t) {
    return ((double)t.first * t.first + (double)t.second * t.second) / ((double)t.whole * t.whole);
}

/* With a little for the work of the split itself, so that an even one is preferred. */
static double cuts_per_gain(tally t) {
    const uint32_t gain = t.whole - (t.first > t.second ? t.first : t.second);
    return gain ? (t.cut + t.whole / 64.0) / gain : (double)INFINITY;
}

/* ---- Lines on the screen ---- */

typedef struct halving {
    r3d_plane side;
    double cost, cuts_per_gain, width;
} halving;

/* Through the middle of the pieces, and between pixels if it can. */
static halving halve_along(r3d_pieces set, r3d_plane axis) {
    r3d_range all = {INFINITY, -INFINITY};
    double sum = 0;
    for (const r3d_piece *piece = set.first; piece; piece = piece->next) {
        const r3d_range range = r3d_polygon_range(piece->polygon, axis);
        all = r3d_range_join(all, range);
        sum += range.low + range.high;
    }
    const double step = all.high - all.low > 4 * R3D_UNITS ? R3D_UNITS : 1;
    const double middle = floor(sum / 2 / set.count / step + 0.5) * step;
    axis.c = -middle;
    if (middle < all.low + 8 || middle > all.high - 8)
        return (halving){axis, INFINITY, INFINITY, all.high - all.low};
    tally t = {.whole = set.count};
    for (const r3d_piece *piece = set.first; piece; piece = piece->next) {
        const r3d_range range = r3d_polygon_range(piece->polygon, axis);
        t.first += range.low < 0;
        t.second += range.high > 0;
        t.cut += range.low < 0 && range.high > 0;
    }
    return (halving){axis, cost_of(t), cuts_per_gain(t), all.high - all.low};
}

static halving choose_halving(r3d_pieces set) {
    const halving x = halve_along(set, (r3d_plane){1, 0, 0});
    const halving y = halve_along(set, (r3d_plane){0, 1, 0});
    /* Little is hidden in long thin strips. */
    return x.cost * (x.width * 4 + y.width) <= y.cost * (y.width * 4 + x.width) ? x : y;
}

/* ---- The pieces' own planes ---- */

static r3d_piece *choose_piece(r3d_pieces set, tally *result) {
    r3d_piece *best = largest_of(set);
    const double large = size_of(best) * 0.6;
    for (uint32_t i = 1; i <= PIECES_TO_TRY; i++) {
        r3d_piece *splitter = set.first;
        for (uint32_t skip = scattered(i, set.count); skip > 0; skip--)
            splitter = splitter->next;
        while (large > 0 && size_of(splitter) < large)
            splitter = splitter->next ? splitter->next : set.first;
        uint32_t sides[4] = {0};
        for (const r3d_piece *piece = set.first; piece; piece = piece->next)
            sides[piece->shape == splitter->shape
                      ? R3D_BEHIND
                      : r3d_side_of(piece->polygon,
                                    r3d_shape_lead(piece->shape, splitter->shape))]++;
        if (i == 1 || cost_of(tally_of(sides, set.count)) < cost_of(*result)) {
            best = splitter;
            *result = tally_of(sides, set.count);
        }
    }
    return best;
}

/* ---- Planes through two pieces ---- */

static r3d_vec3 corner_of(const r3d_shape *shape, uint32_t i) {
    const double x = r3d_is_stroke(shape) ? shape->line.x[i & 1] : shape->x[i];
    const double y = r3d_is_stroke(shape) ? shape->line.y[i & 1] : shape->y[i];
    return (r3d_vec3){x, y, r3d_plane_at(shape->depth, x, y)};
}

/* Through the longest edge of `a`, and the corner of `b` that is farthest to one side of it. */
static bool plane_through(const r3d_shape *a, const r3d_shape *b, r3d_shape *plane) {
    r3d_vec3 start = {0, 0, 0}, edge = start, normal = start;
    for (uint32_t i = 0; i < 3; i++) {
        const r3d_vec3 from = corner_of(a, i), to = r3d_vec3_sub(corner_of(a, (i + 1) % 3), from);
        if (fabs(to.x) + fabs(to.y) > fabs(edge.x) + fabs(edge.y)) {
            start = from;
            edge = to;
        }
    }
    for (uint32_t i = 0; i < 3; i++) {
        const r3d_vec3 next = r3d_vec3_cross(edge, r3d_vec3_sub(corner_of(b, i), start));
        normal = fabs(next.z) > fabs(normal.z) ? next : normal;
    }
    if (normal.z == 0)
        return false;
    const r3d_plane depth = {-normal.x / normal.z, -normal.y / normal.z,
                             r3d_vec3_dot(normal, start) / normal.z};
    /* Snapping moved the three corners that it passes through, as well as those that it sorts. */
    const float slope = (float)(r3d_plane_slope(depth) * R3D_UNITS);
    *plane = (r3d_shape){
        .depth = depth,
        .tolerance = 2 * (slope * R3D_TOLERANCE_PER_SLOPE + a->nearest * R3D_TOLERANCE_PER_DEPTH),
        .corners = 3};
    return true;
}

/* The best that is found, by a sample. Returns its cuts per gain in the whole set. */
static double choose_plane(r3d_pieces set, r3d_shape *best) {
    const r3d_piece *sample[SAMPLE] = {set.first}, *piece = set.first;
    const uint32_t count = set.count < SAMPLE ? set.count : SAMPLE;
    for (uint32_t i = 0, at = 0; i < count; i++) {
        const uint32_t first = (uint32_t)((uint64_t)set.count * i / count);
        const uint32_t wanted = first + scattered(i, set.count / count);
        for (; at < wanted; at++)
            piece = piece->next;
        sample[i] = piece;
    }
    double least = INFINITY;
    for (uint32_t i = 1; i <= PLANES_TO_TRY && count > 1; i++) {
        /* Pieces that are near each other in the list are often of one surface. */
        const uint32_t first = scattered(i, count), gap = 1 + (count / 2 >> i % 4);
        r3d_shape plane;
        if (!plane_through(sample[first]->shape, sample[(first + gap) % count]->shape, &plane))
            continue;
        uint32_t sides[4] = {0};
        r3d_plane line;
        for (uint32_t k = 0; k < count && sides[R3D_CROSSING] <= FEW_CUTS * count; k++)
            sides[side_of_plane(sample[k], &plane, &line)]++;
        const double score = cuts_per_gain(tally_of(sides, count));
        if (sides[R3D_CROSSING] <= FEW_CUTS * count && score < least) {
            least = score;
            *best = plane;
        }
    }
    if (least >= FEW_CUTS)
        return least;
    uint32_t sides[4] = {0};
    r3d_plane line;
    for (piece = set.first; piece; piece = piece->next)
        sides[side_of_plane(piece, best, &line)]++;
    return cuts_per_gain(tally_of(sides, set.count));
}

/* A stroke goes by its centre line and spreads to both sides, so a plane that passes near it may
 * put it before a face that hides it. A line on the screen never does. */
static bool has_strokes(r3d_pieces set) {
    const r3d_piece *piece = set.first;
    while (piece && !r3d_is_stroke(piece->shape))
        piece = piece->next;
    return piece != NULL;
}

r3d_splitter r3d_splitter_for_cycle(r3d_pieces set) {
    const halving x = halve_along(set, (r3d_plane){1, 0, 0}),
                  y = halve_along(set, (r3d_plane){0, 1, 0});
    const halving line = x.width > y.width ? x : y;
    if (has_strokes(set) && line.width > SMALLEST_HALVED && isfinite(line.cost))
        return (r3d_splitter){.kind = R3D_SPLIT_ON_SCREEN, .line = line.side};
    return (r3d_splitter){.kind = R3D_SPLIT_BY_PIECE, .shape = largest_of(set)->shape};
}

r3d_splitter r3d_splitter_choose(r3d_pieces set) {
    const halving line = choose_halving(set);
    r3d_splitter splitter = {.kind = R3D_SPLIT_BY_PLANE, .line = line.side};
    const double by_plane =
        line.cuts_per_gain > FEW_CUTS / 2 ? choose_plane(set, &splitter.plane) : (double)INFINITY;
    const bool plane_suits = by_plane < fmin(FEW_CUTS, line.cuts_per_gain);
    if (!plane_suits && line.cost <= (has_strokes(set) ? 1.8 : 1)) {
        splitter.kind = R3D_SPLIT_ON_SCREEN;
        return splitter;
    }
    tally by_piece = {0};
    splitter.shape = choose_piece(set, &by_piece)->shape;
    if (plane_suits)
        splitter.kind = cuts_per_gain(by_piece) <= by_plane ||
                                (!by_piece.cut && cuts_per_gain(by_piece) < FEW_CUTS)
                            ? R3D_SPLIT_BY_PIECE
                            : R3D_SPLIT_BY_PLANE;
    else
        splitter.kind =
            cost_of(by_piece) < 1 || line.cost > 1.8 ? R3D_SPLIT_BY_PIECE : R3D_SPLIT_ON_SCREEN;
    return splitter;
}
