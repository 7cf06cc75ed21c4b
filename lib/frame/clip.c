#include "frame/clip.h"

#include "base/matrix.h"
#include "lower/clipper.h"
#include "raster/rectangle.h"

/* A plane adds one corner to a convex polygon; rounding can bend it enough to add more. */
enum { MOST_CORNERS = 3 + 2 * R3D_CLIP_PLANES };

/* In pixels of depth for each pixel of width. A face that is edge-on would ask for any amount. */
#define MOST_PULL 8

typedef struct clip_vertex {
    r3d_vec3 clip;
    r3d_vertex vertex;
    bool on_screen; /* the vertex has its x, y and depth */
} clip_vertex;

static void read_corner(clip_vertex *out, const r3d_placement *placement,
                        const r3d_vertex_input *input, const r3d_batch *batch, uint32_t primitive,
                        uint32_t corner, const uint32_t *outside) {
    const uint32_t index = batch->primitives[primitive] >> 8 * corner & 255;
    out->clip = r3d_clip_position(placement, input, index);
    r3d_batch_read(batch, primitive, corner, &out->vertex);
    out->on_screen = !outside[index];
}

static inline double distance_inside(const double plane[4], r3d_vec3 clip) {
    return plane[0] * clip.x + plane[1] * clip.y + plane[2] * clip.z + plane[3];
}

/* A vertex that the kernel has put on screen is inside, whatever doubles say: triangles that need
 * no clipping use it too. */
static inline double inward(const void *plane, const void *corner) {
    const clip_vertex *at = corner;
    const double distance = distance_inside(plane, at->clip);
    return at->on_screen && distance < 0 ? 0 : distance;
}

/* An edge is always cut from its inner end, by the planes in one order, so two triangles that share
 * it get the same new corner and no crack opens. */
static void cut(const void *plane, void *made, const void *from, const void *to, double before,
                double after) {
    (void)plane;
    const clip_vertex *inner = before > 0 ? from : to, *outer = before > 0 ? to : from;
    const double t = before > 0 ? before / (before - after) : after / (after - before);
    clip_vertex corner = {.vertex = r3d_vertex_between(&inner->vertex, &outer->vertex, t, false)};
    corner.clip = r3d_vec3_add_scaled(inner->clip, r3d_vec3_sub(outer->clip, inner->clip), t);
    *(clip_vertex *)made = before == 0 || after == 0 ? *outer : corner;
}

static uint32_t clip_to_plane(const double plane[4], clip_vertex *corners, uint32_t count) {
    clip_vertex kept[MOST_CORNERS];
    count =
        r3d_clip_polygon(corners, count, sizeof *corners, plane, inward, cut, kept, MOST_CORNERS);
    memcpy(corners, kept, count * sizeof *kept);
    return count;
}

static inline uint32_t clip_to_view(const double planes[][4], clip_vertex *corners,
                                    uint32_t count) {
    for (uint32_t i = 0; i < R3D_CLIP_PLANES; i++) {
        bool inside = true;
        for (uint32_t k = 0; k < count; k++)
            inside &= inward(planes[i], &corners[k]) >= 0;
        count = inside ? count : clip_to_plane(planes[i], corners, count);
    }
    return count;
}

static void to_screen(r3d_vertex *vertex, const r3d_plan *plan, const clip_vertex *corner,
                      double margin) {
    *vertex = corner->vertex;
    if (corner->on_screen)
        return;
    const double width = plan->target.width, height = plan->target.height;
    const double depth = plan->lens.perspective ? 1 / corner->clip.z : corner->clip.z;
    const double shrink = plan->lens.perspective ? depth : 1;
    vertex->at[R3D_X] =
        r3d_snap(r3d_clamp(width / 2 + corner->clip.x * shrink, -margin, width + margin));
    vertex->at[R3D_Y] =
        r3d_snap(r3d_clamp(height / 2 + corner->clip.y * shrink, -margin, height + margin));
    vertex->at[R3D_DEPTH] = (float)r3d_clamp(depth, 1e-30, 1e30);
}

static void pull(r3d_vertex *vertex, const r3d_view *view, const r3d_strokes *strokes,
                 uint32_t index) {
    const double depth = vertex->at[R3D_DEPTH];
    double by = strokes->paint->width * r3d_depth_per_pixel(view, vertex->at[R3D_DEPTH]);
    by = view->perspective ? fmin(by, 0.02 * depth) : by;
    by *= strokes->slopes ? fmin((double)strokes->slopes[index], MOST_PULL) : 1;
    by = strokes->rises ? fmin((double)strokes->rises[index], MOST_PULL * by) : by;
    vertex->at[R3D_DEPTH] = (float)(depth * (1 + 2 * (double)R3D_TOLERANCE_PER_DEPTH) + by);
}

/* Keeps the planes that the vertex is too far beyond for a stroke to show. */
static uint32_t planes_out_of_reach(const double widened[][4], r3d_vec3 clip, uint32_t planes) {
    for (uint32_t left = planes; left; left &= left - 1)
        if (!(distance_inside(widened[r3d_lowest_bit(left)], clip) < 0))
            planes ^= 1u << r3d_lowest_bit(left);
    return planes;
}

void r3d_clip_strokes(r3d_emitter *emitter, const r3d_vertex_input *input,
                      const r3d_strokes *strokes, const r3d_batch *vertices,
                      const uint32_t *outside) {
    const r3d_placement *placement = &emitter->placement;
    const uint32_t corners = strokes->kind;
    const float reach = r3d_stroke_reach(strokes->paint->width);
    double planes[R3D_CLIP_PLANES][4];
    memcpy(planes, placement->clip_planes, sizeof planes);
    r3d_widen_view(planes, emitter->plan->lens.perspective, reach);
    const double(*widened)[4] = (const double(*)[4])planes;
    uint32_t beyond[R3D_BATCH_VERTICES];
    for (uint32_t i = 0; i < input->vertex_count; i++)
        beyond[i] =
            outside[i]
                ? planes_out_of_reach(widened, r3d_clip_position(placement, input, i), outside[i])
                : 0;
    r3d_batch all = *vertices;
    all.primitives = strokes->words;
    uint32_t *whole = r3d_cursor_alloc(emitter->cursor, strokes->count * sizeof *whole),
             whole_count = 0;
    r3d_writer writer;
    r3d_writer_start(&writer, strokes->list, emitter->cursor);
    r3d_writer_use(&writer, strokes->paint, strokes->kind, strokes->attributes);
    for (uint32_t i = 0; whole && i < strokes->count; i++) {
        const uint32_t word = whole[whole_count] = strokes->words[i];
        const uint32_t from = word & 255, to = word >> 8 * (corners - 1) & 255;
        const bool is_whole = !(outside[from] | outside[to] | strokes->pulled);
        whole_count += is_whole;
        if (is_whole | !!(beyond[from] & beyond[to]))
            continue;
        clip_vertex ends[2];
        for (uint32_t k = 0; k < corners; k++)
            read_corner(&ends[k], placement, input, &all, i, k, outside);
        if (!clip_to_view(widened, ends, corners))
            continue;
        r3d_vertex seen[2];
        for (uint32_t k = 0; k < corners; k++) {
            to_screen(&seen[k], emitter->plan, &ends[k], reach);
            if (strokes->pulled)
                pull(&seen[k], &emitter->plan->view, strokes, i);
        }
        r3d_writer_add(&writer, seen, corners);
    }
    r3d_writer_flush(&writer);
    r3d_list_push_words(strokes->list, emitter->cursor, vertices, whole, whole_count);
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
        clip_vertex corners[MOST_CORNERS];
        for (uint32_t k = 0; k < 3; k++)
            read_corner(&corners[k], placement, input, crossing, t, reverse ? 2 - k : k, outside);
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
