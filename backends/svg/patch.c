#include "patch.h"

#include <math.h>

enum { NO_TWIN = UINT16_MAX };

/* In colours from 0 to 1, texture coordinates or unit normals. */
#define CREASE_STEP (1.0f / 32)
/* An overlap counts by its depth, which is small beside the length of the edge that it makes. */
#define OVERLAP_PER_DETAIL (1.0f / 16)
/* The empty pixels that a face may add to a bitmap: they take about the bytes of a new patch. */
#define MOST_ADDED_PIXELS 16384.0f
/* Scattered specks are smaller as paths of one colour. */
#define MOST_ADDED_PER_PIXEL 32.0f

static float lesser(float a, float b) { return a < b ? a : b; }
static float greater(float a, float b) { return a > b ? a : b; }

static r3d_screen_box box_of(const r3d_patch_face *face) {
    const float *x = face->x, *y = face->y;
    return (r3d_screen_box){lesser(lesser(x[0], x[1]), x[2]), lesser(lesser(y[0], y[1]), y[2]),
                            greater(greater(x[0], x[1]), x[2]), greater(greater(y[0], y[1]), y[2])};
}

static r3d_screen_box box_around(r3d_screen_box a, r3d_screen_box b) {
    return (r3d_screen_box){lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
                            greater(a.bottom, b.bottom)};
}

static float box_area(r3d_screen_box box) {
    return (box.right - box.left) * (box.bottom - box.top);
}

static bool boxes_touch(const r3d_screen_box *a, const r3d_screen_box *b) {
    return a->left <= b->right && b->left <= a->right && a->top <= b->bottom && b->top <= a->bottom;
}

float r3d_side_length(const r3d_patch_face *face, uint32_t side) {
    const uint32_t end = r3d_next_corner(side);
    const float dx = face->x[end] - face->x[side], dy = face->y[end] - face->y[side];
    return sqrtf(dx * dx + dy * dy);
}

/* Whether the other face reaches more than `depth` past each of this one's sides. */
static bool reaches_into(const r3d_patch_face *face, const r3d_patch_face *other, float depth) {
    for (uint32_t k = 0; k < 3; k++) {
        const double dx = face->x[r3d_next_corner(k)] - face->x[k],
                     dy = face->y[r3d_next_corner(k)] - face->y[k];
        const double least = (double)depth * r3d_side_length(face, k);
        bool past = false;
        for (uint32_t i = 0; i < 3; i++)
            past |= dx * (other->y[i] - face->y[k]) - dy * (other->x[i] - face->x[k]) > least;
        if (!past)
            return false;
    }
    return true;
}

static bool same_point(const r3d_patch_face *a, uint32_t i, const r3d_patch_face *b, uint32_t k) {
    return a->x[i] == b->x[k] && a->y[i] == b->y[k];
}

static bool corners_differ(const r3d_draw_list *list, r3d_list_place a, uint32_t i,
                           r3d_list_place b, uint32_t k) {
    const r3d_vertex one = r3d_batch_vertex(&list->batches[a.batch], a.primitive, i);
    const r3d_vertex other = r3d_batch_vertex(&list->batches[b.batch], b.primitive, k);
    bool differ = false;
    for (uint32_t attribute = R3D_DEPTH + 1; attribute < R3D_ATTRIBUTE_COUNT; attribute++)
        differ |= fabsf(one.at[attribute] - other.at[attribute]) > CREASE_STEP;
    return differ;
}

/* Gives the face its twins among the sides of face `index`. Returns false if the two must not share
 * a bitmap. */
static bool meet(const r3d_patch *patch, const r3d_draw_list *list, r3d_patch_face *face,
                 uint32_t index, float detail) {
    const r3d_patch_face *other = &patch->faces[index];
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            if (!same_point(face, i, other, r3d_next_corner(k)) ||
                !same_point(face, r3d_next_corner(i), other, k))
                continue;
            if (other->twins[k] == NO_TWIN)
                face->twins[i] = (uint16_t)(3 * index + k);
            return r3d_side_length(face, i) <= detail ||
                   !(corners_differ(list, face->place, i, other->place, r3d_next_corner(k)) ||
                     corners_differ(list, face->place, r3d_next_corner(i), other->place, k));
        }
    }
    const float depth = detail * OVERLAP_PER_DETAIL;
    return !reaches_into(face, other, depth) || !reaches_into(other, face, depth);
}

static bool add_face(r3d_patch *patch, const r3d_draw_list *list, r3d_list_place place,
                     float detail) {
    r3d_patch_face face = {.place = place, .twins = {NO_TWIN, NO_TWIN, NO_TWIN}};
    const r3d_triangle corners = r3d_batch_triangle(&list->batches[place.batch], place.primitive);
    for (uint32_t k = 0; k < 3; k++) {
        face.x[k] = corners.x[k];
        face.y[k] = corners.y[k];
    }
    const uint32_t index = patch->face_count;
    const r3d_screen_box own = box_of(&face), all = index ? box_around(patch->box, own) : own;
    const float area = patch->area + box_area(own);
    if (index && box_area(all) - box_area(patch->box) - box_area(own) >
                     lesser(MOST_ADDED_PIXELS, MOST_ADDED_PER_PIXEL * (area + 1)))
        return false;
    for (uint32_t i = 0; i < index; i++)
        if (boxes_touch(&own, &patch->boxes[i]) && !meet(patch, list, &face, i, detail))
            return false;
    for (uint32_t k = 0; k < 3; k++)
        if (face.twins[k] != NO_TWIN)
            patch->faces[face.twins[k] / 3].twins[face.twins[k] % 3] = (uint16_t)(3 * index + k);
    patch->faces[index] = face;
    patch->boxes[index] = own;
    patch->box = all;
    patch->area = area;
    patch->face_count++;
    return true;
}

/* Adds the batch's faces from `place` on, and returns whether all of them went in. */
static bool add_batch(r3d_patch *patch, const r3d_draw_list *list, r3d_list_place *place,
                      float detail) {
    r3d_batch run = list->batches[place->batch];
    const uint32_t first = place->primitive, end = run.count;
    while (place->primitive < end && patch->face_count < R3D_PATCH_FACES &&
           add_face(patch, list, *place, detail))
        place->primitive++;
    run.primitives += first;
    run.count = (uint8_t)(place->primitive - first);
    run.left = (uint16_t)greater(run.left, patch->box.left);
    run.top = (uint16_t)greater(run.top, patch->box.top);
    run.right = (uint16_t)lesser(run.right, patch->box.right + 1);
    run.bottom = (uint16_t)lesser(run.bottom, patch->box.bottom + 1);
    if (run.count)
        patch->batches[patch->batch_count++] = run;
    if (place->primitive < end)
        return false;
    *place = (r3d_list_place){place->batch + 1, 0};
    return true;
}

/* Twins cancel. From each other side, the next is found by turning about its end. */
static void trace_loop(r3d_patch *patch, r3d_patch_face *face, uint32_t k) {
    for (bool first = true; !face->traced[k]; first = false) {
        face->traced[k] = true;
        patch->outline[patch->point_count++] = (r3d_outline_point){face->x[k], face->y[k], first};
        for (k = r3d_next_corner(k); face->twins[k] != NO_TWIN;) {
            const uint32_t twin = face->twins[k];
            face = &patch->faces[twin / 3];
            k = r3d_next_corner(twin % 3);
        }
    }
}

r3d_list_place r3d_patch_gather(r3d_patch *patch, const r3d_draw_list *list, r3d_list_place first,
                                float detail) {
    const r3d_paint *paint = list->batches[first.batch].paint;
    r3d_list_place end = first;
    patch->area = 0;
    patch->face_count = patch->batch_count = patch->point_count = 0;
    while (end.batch < list->batch_count && list->batches[end.batch].paint == paint &&
           r3d_is_textured(&list->batches[end.batch]) && add_batch(patch, list, &end, detail))
        continue;
    for (r3d_patch_face *face = patch->faces; face < patch->faces + patch->face_count; face++)
        for (uint32_t k = 0; k < 3; k++)
            if (face->twins[k] == NO_TWIN)
                trace_loop(patch, face, k);
    return end;
}
