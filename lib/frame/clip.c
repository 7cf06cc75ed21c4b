/* Sutherland and Hodgman's clipper. An edge is always cut from its inner end, by the planes in one
 * order, so two triangles that share it get the same new corner and no crack opens. */
#include "frame/clip.h"

#include <string.h>

/* A plane adds one corner to a convex polygon; rounding can bend it enough to add more. */
enum { MOST_CORNERS = 3 + 2 * R3D_CLIP_PLANES };

r3d_clip_vertex r3d_clip_vertex_of(const r3d_placement *placement, const r3d_source *source,
                                   uint32_t index) {
    const r3d_vec3 p = r3d_source_position(source, index);
    r3d_clip_vertex corner = {.on_screen = false};
    for (uint32_t i = 0; i < 3; i++) {
        const double *row = placement->exact_clip[i];
        corner.clip[i] = row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
    }
    return corner;
}

/* A vertex that the kernel has put on screen is inside, whatever doubles say: triangles that need
 * no clipping use it too. */
static double inward(const double plane[4], const r3d_clip_vertex *corner) {
    const double distance = plane[0] * corner->clip[0] + plane[1] * corner->clip[1] +
                            plane[2] * corner->clip[2] + plane[3];
    return corner->on_screen && distance < 0 ? 0 : distance;
}

static r3d_clip_vertex cut(const double plane[4], const r3d_clip_vertex *inner,
                           const r3d_clip_vertex *outer) {
    const double gap = inward(plane, inner), t = gap / (gap - inward(plane, outer));
    r3d_clip_vertex corner = {.vertex =
                                  r3d_vertex_between(&inner->vertex, &outer->vertex, t, false)};
    for (uint32_t i = 0; i < 3; i++)
        corner.clip[i] = inner->clip[i] + (outer->clip[i] - inner->clip[i]) * t;
    return corner;
}

/* A NaN, from a scene too large even for doubles, becomes `low`. */
static double clamp(double value, double low, double high) {
    return value > high ? high : value > low ? value : low;
}

static r3d_vertex to_screen(const r3d_plan *plan, const r3d_clip_vertex *corner, double margin) {
    r3d_vertex vertex = corner->vertex;
    if (corner->on_screen)
        return vertex;
    const double width = plan->target.width, height = plan->target.height;
    const double depth = plan->lens.perspective ? 1 / corner->clip[2] : corner->clip[2];
    const double shrink = plan->lens.perspective ? depth : 1;
    vertex.at[R3D_X] =
        r3d_snap(clamp(width / 2 + corner->clip[0] * shrink, -margin, width + margin));
    vertex.at[R3D_Y] =
        r3d_snap(clamp(height / 2 + corner->clip[1] * shrink, -margin, height + margin));
    vertex.at[R3D_DEPTH] = (float)clamp(depth, 1e-30, 1e30);
    return vertex;
}

bool r3d_clip_stroke(const r3d_work *work, r3d_clip_vertex *ends, uint32_t count, r3d_vertex *out) {
    r3d_clip_vertex *first = ends, *last = ends + count - 1;
    for (uint32_t i = 0; i < R3D_CLIP_PLANES; i++) {
        const double *plane = work->placement.stroke_planes[i];
        const bool first_in = inward(plane, first) >= 0, last_in = inward(plane, last) >= 0;
        if (!first_in && !last_in)
            return false;
        if (!first_in)
            *first = cut(plane, last, first);
        if (!last_in)
            *last = cut(plane, first, last);
    }
    for (uint32_t i = 0; i < count; i++)
        out[i] = to_screen(work->plan, &ends[i], work->surface->reach);
    return true;
}

static uint32_t clip_polygon(const double plane[4], r3d_clip_vertex *corners, uint32_t count) {
    bool inside[MOST_CORNERS], all = true;
    for (uint32_t i = 0; i < count; i++)
        all &= inside[i] = inward(plane, &corners[i]) >= 0;
    if (all)
        return count;
    r3d_clip_vertex kept[MOST_CORNERS];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count && kept_count + 2 <= MOST_CORNERS; i++) {
        const uint32_t next = i + 1 < count ? i + 1 : 0;
        if (inside[i])
            kept[kept_count++] = corners[i];
        if (inside[i] != inside[next])
            kept[kept_count++] =
                cut(plane, &corners[inside[i] ? i : next], &corners[inside[i] ? next : i]);
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

uint32_t r3d_clip_triangles(r3d_work *work, const r3d_source *source, const r3d_batch *crossing,
                            const uint32_t *outside, bool reverse, r3d_list *list) {
    r3d_writer writer;
    r3d_writer_start(&writer, list, work->cursor);
    r3d_writer_use(&writer, crossing->paint, R3D_TRIANGLES, crossing->attributes);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < crossing->count; t++) {
        r3d_clip_vertex corners[MOST_CORNERS];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t corner = reverse ? 2 - k : k;
            const uint32_t index = crossing->primitives[t] >> 8 * corner & 255;
            corners[k] = r3d_clip_vertex_of(&work->placement, source, index);
            corners[k].vertex = r3d_batch_vertex(crossing, t, corner);
            corners[k].on_screen = !outside[index];
        }
        uint32_t count = 3;
        for (uint32_t i = 0; i < R3D_CLIP_PLANES; i++)
            count = clip_polygon(work->placement.clip_planes[i], corners, count);
        r3d_vertex polygon[MOST_CORNERS];
        double area = 0;
        for (uint32_t i = 0; i < count; i++) {
            polygon[i] = to_screen(work->plan, &corners[i], 0);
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
