#include "lower/seams.h"

#include <stdlib.h>

/* A seam's number in the whole frame, which is odd if it is steep; 0 if it has no marks. */
static uint32_t number_of(const r3d_seams *seams, const r3d_shape *shape, uint32_t seam) {
    if (seam >= R3D_NO_SEAM)
        return seam == R3D_NO_SEAM ? 0 : seam;
    const uint32_t edge = r3d_edges_find(&seams->edges, r3d_shape_edge(shape, seam)).item;
    const bool steep =
        abs(shape->y[seam + 1] - shape->y[seam]) > abs(shape->x[seam + 1] - shape->x[seam]);
    return edge != R3D_NONE ? seams->first_edge + 2 * edge + steep : 0;
}

/* Points of a seam that are equally far along it are within a few units of each other, so the low
 * bits of the other coordinate tell them apart. */
static r3d_keyed mark_at(uint32_t number, r3d_point point) {
    const uint32_t along = (uint32_t)(number & 1 ? point.y : point.x);
    const uint32_t across = (uint32_t)(number & 1 ? point.x : point.y);
    return (r3d_keyed){(uint64_t)number << 32 | along << 4 | (across & 15), across};
}

static bool is_new(const r3d_shape *shape, uint32_t seam, r3d_point point) {
    return seam > R3D_NO_SEAM ||
           (seam < R3D_NO_SEAM && !r3d_same_point(point, r3d_shape_corner(shape, seam)) &&
            !r3d_same_point(point, r3d_shape_corner(shape, seam + 1)));
}

static void mark_piece(r3d_seams *seams, const r3d_piece *piece) {
    const r3d_polygon polygon = piece->polygon;
    for (uint32_t i = 0, last = polygon.count - 1; i < polygon.count; last = i++) {
        const uint32_t seam = polygon.at[last].seam;
        for (uint32_t end = 0; end < 2; end++) {
            const r3d_point point = r3d_corner_snap(polygon.at[end ? i : last]);
            if (!is_new(piece->shape, seam, point))
                continue;
            if (seam < R3D_NO_SEAM)
                r3d_edges_add(&seams->edges, r3d_shape_edge(piece->shape, seam));
            seams->marks[seams->count++] = mark_at(number_of(seams, piece->shape, seam), point);
        }
    }
}

bool r3d_seams_make(r3d_seams *seams, const r3d_bsp *bsp) {
    r3d_arena *arena = bsp->pass->arena;
    size_t corners = 0;
    for (const r3d_piece *piece = bsp->done.first; piece; piece = piece->next)
        corners += piece->whole ? 0 : piece->polygon.count;
    const uint32_t shapes = bsp->cuts < bsp->shapes->count ? bsp->cuts : bsp->shapes->count;
    *seams = (r3d_seams){.first_edge = R3D_FIRST_CUT + 2 * bsp->cuts,
                         .marks = r3d_arena_alloc(arena, corners, 2 * sizeof(r3d_keyed))};
    if (!r3d_edges_make(&seams->edges, 3 * shapes, arena))
        return false;
    for (const r3d_piece *piece = bsp->done.first; piece; piece = piece->next)
        if (!piece->whole)
            mark_piece(seams, piece);
    seams->marks = r3d_sort(seams->marks, seams->count, arena);
    if (!seams->marks)
        return false;
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < seams->count; i++)
        if (!distinct || seams->marks[i].key != seams->marks[distinct - 1].key)
            seams->marks[distinct++] = seams->marks[i];
    seams->count = distinct;
    return true;
}

bool r3d_seams_touch(const r3d_seams *seams, const r3d_shape *shape) {
    bool touched = false;
    for (uint32_t edge = 0; edge < 3 && seams->count && shape->corners == 3; edge++)
        touched |= r3d_edges_have(&seams->edges, r3d_shape_edge(shape, edge));
    return touched;
}

static uint32_t first_above(const r3d_seams *seams, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = seams->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (seams->marks[middle].key > key)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

r3d_t_junctions r3d_seams_along(const r3d_seams *seams, const r3d_shape *shape, r3d_corner from,
                                r3d_corner to) {
    const uint32_t number = number_of(seams, shape, from.seam);
    if (!number)
        return (r3d_t_junctions){0};
    const uint64_t start = mark_at(number, r3d_corner_snap(from)).key;
    const uint64_t end = mark_at(number, r3d_corner_snap(to)).key;
    const uint32_t first = first_above(seams, start < end ? start : end);
    uint32_t count = 0;
    while (first + count < seams->count &&
           seams->marks[first + count].key < (start < end ? end : start))
        count++;
    if (start < end || !count)
        return (r3d_t_junctions){seams->marks + first, count, 1};
    return (r3d_t_junctions){seams->marks + first + count - 1, count, -1};
}

r3d_point r3d_t_junctions_take(r3d_t_junctions *junctions) {
    const r3d_keyed mark = *junctions->next;
    junctions->next += --junctions->count ? junctions->step : 0;
    const int32_t along = (int32_t)((uint32_t)mark.key >> 4), across = (int32_t)mark.value;
    return mark.key >> 32 & 1 ? (r3d_point){across, along} : (r3d_point){along, across};
}
