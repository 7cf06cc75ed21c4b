#include "frame/clip.h"

#include "lower/clipper.h"

/* A plane adds one corner to a convex polygon; rounding can bend it enough to add more. */
enum { MOST_CORNERS = 3 + 2 * R3D_CLIP_PLANES };

r3d_clip_vertex r3d_clip_vertex_of(const r3d_placement *placement, const r3d_vertex_input *input,
                                   uint32_t index) {
    const r3d_vec3 p = r3d_input_position(input, index);
    r3d_clip_vertex corner = {.on_screen = false};
    for (uint32_t i = 0; i < 3; i++) {
        const double *row = placement->exact_clip[i];
        corner.clip[i] = row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
    }
    return corner;
}

/* A vertex that the kernel has put on screen is inside, whatever doubles say: triangles that need
 * no clipping use it too. */
static inline double inward(const void *plane, const void *corner) {
    const double *p = plane;
    const r3d_clip_vertex *at = corner;
    const double distance = p[0] * at->clip[0] + p[1] * at->clip[1] + p[2] * at->clip[2] + p[3];
    return at->on_screen && distance < 0 ? 0 : distance;
}

/* An edge is always cut from its inner end, by the planes in one order, so two triangles that share
 * it get the same new corner and no crack opens. */
static void cut(const void *plane, void *made, const void *from, const void *to, double before,
                double after) {
    (void)plane;
    const r3d_clip_vertex *inner = before > 0 ? from : to, *outer = before > 0 ? to : from;
    const double t = before > 0 ? before / (before - after) : after / (after - before);
    r3d_clip_vertex corner = {.vertex =
                                  r3d_vertex_between(&inner->vertex, &outer->vertex, t, false)};
    for (uint32_t i = 0; i < 3; i++)
        corner.clip[i] = inner->clip[i] + (outer->clip[i] - inner->clip[i]) * t;
    *(r3d_clip_vertex *)made = before == 0 || after == 0 ? *outer : corner;
}

static uint32_t clip_to_plane(const double plane[4], r3d_clip_vertex *corners, uint32_t count) {
    r3d_clip_vertex kept[MOST_CORNERS];
    count =
        r3d_clip_polygon(corners, count, sizeof *corners, plane, inward, cut, kept, MOST_CORNERS);
    memcpy(corners, kept, count * sizeof *kept);
    return count;
}

static inline uint32_t clip_to_view(const double planes[][4], r3d_clip_vertex *corners,
                                    uint32_t count) {
    for (uint32_t i = 0; i < R3D_CLIP_PLANES; i++) {
        bool inside = true;
        for (uint32_t k = 0; k < count; k++)
            inside &= inward(planes[i], &corners[k]) >= 0;
        count = inside ? count : clip_to_plane(planes[i], corners, count);
    }
    return count;
}

static void to_screen(r3d_vertex *vertex, const r3d_plan *plan, const r3d_clip_vertex *corner,
                      double margin) {
    *vertex = corner->vertex;
    if (corner->on_screen)
        return;
    const double width = plan->target.width, height = plan->target.height;
    const double depth = plan->lens.perspective ? 1 / corner->clip[2] : corner->clip[2];
    const double shrink = plan->lens.perspective ? depth : 1;
    vertex->at[R3D_X] =
        r3d_snap(r3d_clamp(width / 2 + corner->clip[0] * shrink, -margin, width + margin));
    vertex->at[R3D_Y] =
        r3d_snap(r3d_clamp(height / 2 + corner->clip[1] * shrink, -margin, height + margin));
    vertex->at[R3D_DEPTH] = (float)r3d_clamp(depth, 1e-30, 1e30);
}

bool r3d_clip_stroke(const r3d_emitter *emitter, r3d_clip_vertex *ends, uint32_t count,
                     r3d_vertex *out) {
    if (!clip_to_view(emitter->placement.stroke_planes, ends, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        to_screen(&out[i], emitter->plan, &ends[i], emitter->state->reach);
    return true;
}

uint32_t r3d_clip_triangles(r3d_emitter *emitter, const r3d_vertex_input *input,
                            const r3d_batch *crossing, const uint32_t *outside, bool reverse,
                            r3d_list *list) {
    const r3d_placement *placement = &emitter->placement;
    r3d_writer writer;
    r3d_writer_start(&writer, list, emitter->cursor);
    r3d_writer_use(&writer, crossing->paint, R3D_TRIANGLES, crossing->attributes);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < crossing->count; t++) {
        r3d_clip_vertex corners[MOST_CORNERS];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t corner = reverse ? 2 - k : k;
            const uint32_t index = crossing->primitives[t] >> 8 * corner & 255;
            corners[k] = r3d_clip_vertex_of(placement, input, index);
            corners[k].vertex = r3d_batch_vertex(crossing, t, corner);
            corners[k].on_screen = !outside[index];
        }
        const uint32_t count = clip_to_view(placement->clip_planes, corners, 3);
        r3d_vertex polygon[MOST_CORNERS];
        double area = 0;
        for (uint32_t i = 0; i < count; i++) {
            to_screen(&polygon[i], emitter->plan, &corners[i], 0);
            area += i >= 2 ? r3d_screen_area(&polygon[0], &polygon[i - 1], &polygon[i]) : 0;
        }
        if (area > 0) {
            r3d_writer_add(&writer, polygon, count);
            kept++;
        }
    }
    r3d_writer_flush(&writer);
    return kept;
}
