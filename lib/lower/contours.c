#include "lower/contours.h"

#include "base/sort.h"

enum { ALL_EDGES = 15 };

/* Two faces that continue each other run along their edge in opposite ways, between the same two
 * depths. Their marks then cancel. */
static uint64_t mark_of(const r3d_shapes *shapes, const r3d_shape *face, uint32_t i) {
    const r3d_batch *batch = r3d_batch_of_id(shapes->batches, face->id);
    const uint32_t word = batch->primitives[face->id % R3D_BATCH_PRIMITIVES];
    const float *depths = batch->vertices + (size_t)R3D_DEPTH * batch->stride;
    const uint64_t from = r3d_float_key(depths[word >> 8 * i & 255]);
    const uint64_t to = r3d_float_key(depths[word >> 8 * ((i + 1) % 3) & 255]);
    const bool rises =
        face->x[i] != face->x[i + 1] ? face->x[i] < face->x[i + 1] : face->y[i] < face->y[i + 1];
    return rises ? from << 32 | to : 0 - (to << 32 | from);
}

static bool is_long_face(const r3d_bvh *bvh, uint32_t slot) {
    return r3d_leaf_is_long(bvh, slot / R3D_FANOUT) && bvh->slots[slot]->occludes &&
           !bvh->slots[slot]->hidden;
}

/* A bit for each edge of each slot's shape. Short shapes are not worth matching. */
static uint8_t *find_contours(const r3d_shapes *shapes, const r3d_bvh *bvh, r3d_arena *arena) {
    uint32_t faces = 0;
    for (uint32_t slot = 0; slot < bvh->sizes[0]; slot++)
        faces += is_long_face(bvh, slot);
    r3d_edges edges;
    r3d_edges_make(&edges, 3 * faces, arena);
    uint64_t *marks = r3d_arena_zeroed(arena, edges.capacity, sizeof *marks);
    uint8_t *contours = r3d_arena_alloc(arena, bvh->sizes[0], 1);
    if (arena->failed)
        return NULL;
    for (uint32_t slot = 0; slot < bvh->sizes[0]; slot++)
        for (uint32_t i = 0; i < 3 && is_long_face(bvh, slot); i++)
            marks[r3d_edges_add(&edges, r3d_shape_edge(bvh->slots[slot], i))] +=
                mark_of(shapes, bvh->slots[slot], i);
    for (uint32_t slot = 0; slot < bvh->sizes[0]; slot++) {
        contours[slot] = is_long_face(bvh, slot) || bvh->slots[slot]->hidden ? 0 : ALL_EDGES;
        for (uint32_t i = 0; i < 3 && is_long_face(bvh, slot); i++)
            contours[slot] |=
                (uint8_t)((marks[r3d_edges_add(&edges, r3d_shape_edge(bvh->slots[slot], i))] != 0)
                          << i);
    }
    return contours;
}

/* The one round the middle of the first shape. */
static r3d_range gap_of(r3d_shape *const *shapes, const uint8_t *contours, uint32_t count,
                        r3d_plane axis) {
    r3d_corner corners[4];
    const r3d_range first = r3d_polygon_range(r3d_shape_polygon(shapes[0], corners), axis);
    const double middle = (first.low + first.high) / 2;
    r3d_range clear = {-INFINITY, INFINITY};
    for (uint32_t i = 0; i < count && clear.low < clear.high; i++) {
        for (uint32_t k = 0; contours[i] >> k && k < shapes[i]->corners; k++) {
            const double from = r3d_plane_at(axis, shapes[i]->x[k], shapes[i]->y[k]);
            const double to =
                r3d_plane_at(axis, shapes[i]->x[(k + 1) & 3], shapes[i]->y[(k + 1) & 3]);
            if (contours[i] >> k & 1 && fmin(from, to) <= middle)
                clear.low = fmax(clear.low, fmax(from, to));
            if (contours[i] >> k & 1 && fmax(from, to) >= middle)
                clear.high = fmin(clear.high, fmin(from, to));
        }
    }
    return clear;
}

void r3d_contour_gaps_find(r3d_contour_gaps *gaps, const r3d_shapes *shapes, const r3d_bvh *bvh,
                           r3d_arena *arena) {
    const uint8_t *contours = find_contours(shapes, bvh, arena);
    for (uint32_t level = 1; level <= bvh->top; level++) {
        gaps->levels[level] = r3d_arena_alloc(arena, bvh->sizes[level], sizeof(r3d_range));
        for (uint32_t node = 0; !arena->failed && node < bvh->sizes[level]; node++) {
            const r3d_wedge *wedge = &bvh->wedges[level][node];
            const r3d_slot_run below = r3d_node_slots(bvh, level, node);
            if (r3d_wedge_bounds(wedge))
                gaps->levels[level][node] = gap_of(bvh->slots + below.first, contours + below.first,
                                                   below.count, r3d_wedge_axis(wedge));
        }
    }
}
