#include "mesh/polygons.h"

#include "mesh/ears.h"

/* A worker's memory, for the largest polygon that it has met. */
typedef struct ear_scratch {
    uint32_t capacity;
    r3d_ear_corner *corners;
    r3d_ear_node *nodes;
    r3d_ear *ears;
    uint32_t *indices; /* a hash table of sides, and then one attribute of each corner */
} ear_scratch;

typedef struct triangulation {
    const r3d_build *build;
    ear_scratch *scratches;
    uint32_t *starts; /* the first polygon of each slice, and the end */
    r3d_atomic out_of_memory, tangled;
} triangulation;

/* Where corner i of a polygon is among the corners of its fan. */
static size_t fan_corner(uint32_t i) { return i < 2 ? i : 3 * (size_t)i - 4; }

static r3d_vec3 corner_position(const r3d_geometry *geometry, size_t first, uint32_t i) {
    return geometry->positions[geometry->lists[2].positions[3 * first + fan_corner(i)]];
}

static void write_ears(const r3d_primitives *list, size_t first, uint32_t count,
                       const r3d_ear *ears, uint32_t *outline) {
    for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++) {
        if (!list->indices[a])
            continue;
        uint32_t *indices = list->indices[a] + 3 * first;
        for (uint32_t i = 0; i < count; i++)
            outline[i] = indices[fan_corner(i)];
        for (size_t t = 0; t < count - 2; t++)
            for (size_t k = 0; k < 3; k++)
                indices[3 * t + k] = outline[ears[t].corners[k]];
    }
    for (size_t t = 0; t < count - 2; t++)
        list->flags[first + t] = (uint8_t)(ears[t].edges | (t ? R3D_CONTINUES : 0));
}

/* A diagonal is inside the quad if the triangles on its two sides face the same way. */
static void cut_quad(const r3d_geometry *geometry, size_t first) {
    static const r3d_ear other_way[2] = {{{0, 1, 3}, 1 | 4}, {{1, 2, 3}, 1 | 2}};
    const r3d_vec3 a = corner_position(geometry, first, 0), b = corner_position(geometry, first, 1),
                   c = corner_position(geometry, first, 2), d = corner_position(geometry, first, 3);
    const bool ac_inside =
        r3d_vec3_dot(r3d_triangle_normal(a, b, c), r3d_triangle_normal(a, c, d)) > 0;
    const bool bd_inside =
        r3d_vec3_dot(r3d_triangle_normal(a, b, d), r3d_triangle_normal(b, c, d)) > 0;
    const r3d_vec3 ac = r3d_vec3_sub(c, a), bd = r3d_vec3_sub(d, b);
    /* The margin keeps rounding from deciding for a rectangle. */
    const bool bd_shorter = r3d_vec3_dot(bd, bd) < r3d_vec3_dot(ac, ac) * (1 - 1e-9);
    uint32_t outline[4];
    if (!r3d_position_is_usable(a) || !r3d_position_is_usable(c) ||
        (ac_inside == bd_inside ? bd_shorter : bd_inside))
        write_ears(&geometry->lists[2], first, 4, other_way, outline);
}

/* Lays the polygon flat by leaving out the axis that it faces most. */
static void project(const r3d_geometry *geometry, size_t first, uint32_t count,
                    r3d_ear_corner *corners) {
    r3d_vec3 normal = {0, 0, 0}, start = normal, last = normal;
    for (uint32_t i = 0, seen = 0; i < count; i++) {
        const r3d_vec3 p = corner_position(geometry, first, i);
        if (!r3d_position_is_usable(p))
            continue;
        if (seen++)
            normal = r3d_vec3_add(normal, r3d_triangle_normal(start, last, p));
        else
            start = p;
        last = p;
    }
    const double n[3] = {normal.x, normal.y, normal.z};
    uint32_t axis = fabs(n[0]) > fabs(n[1]) ? 0 : 1;
    axis = fabs(n[axis]) > fabs(n[2]) ? axis : 2;
    const uint32_t u = (axis + (n[axis] < 0 ? 2 : 1)) % 3, v = 3 - axis - u;
    for (uint32_t i = 0; i < count; i++) {
        const r3d_vec3 p = corner_position(geometry, first, i);
        const double at[3] = {p.x + 0.0, p.y + 0.0, p.z + 0.0};
        const bool usable = r3d_position_is_usable(p);
        corners[i].at[0] = usable ? at[u] : (double)NAN;
        corners[i].at[1] = usable ? at[v] : (double)NAN;
        corners[i].has_edge = true;
    }
}

static bool same_point(const r3d_ear_corner *a, const r3d_ear_corner *b) {
    return a->at[0] == b->at[0] && a->at[1] == b->at[1];
}

/* A side that the outline also runs backwards is a bridge to a hole, and no edge. */
static void hide_bridges(r3d_ear_corner *corners, uint32_t count, uint32_t *slots) {
    const r3d_table table = r3d_table_make(slots, r3d_table_size(count));
    for (uint32_t i = 0; i < count; i++) {
        r3d_ear_corner *from = &corners[i], *to = &corners[(i + 1) % count];
        if (isnan(from->at[0]) || isnan(to->at[0]))
            continue;
        r3d_probe probe = r3d_table_probe(table, r3d_hash_bytes(from->at, sizeof from->at) +
                                                     r3d_hash_bytes(to->at, sizeof to->at));
        while (r3d_probe_next(&probe)) {
            r3d_ear_corner *start = &corners[probe.item], *end = start + 1;
            if (same_point(start, from) && same_point(end, to))
                break;
            if (same_point(start, to) && same_point(end, from)) {
                start->has_edge = from->has_edge = false;
                break;
            }
        }
        r3d_probe_add(&probe, i);
    }
}

static bool make_room(r3d_heap *heap, ear_scratch *b, uint32_t count) {
    if (count > b->capacity && r3d_array_reserve(heap, &b->corners, count, sizeof *b->corners) &&
        r3d_array_reserve(heap, &b->nodes, count, sizeof *b->nodes) &&
        r3d_array_reserve(heap, &b->ears, count, sizeof *b->ears) &&
        r3d_array_reserve(heap, &b->indices, r3d_table_size(count), sizeof *b->indices))
        b->capacity = count;
    return count <= b->capacity;
}

static void cut_polygon(triangulation *c, ear_scratch *b, size_t first, uint32_t count) {
    const r3d_geometry *geometry = c->build->geometry;
    if (!make_room(c->build->task->heap, b, count)) {
        r3d_atomic_swap(&c->out_of_memory, 1);
        return;
    }
    project(geometry, first, count, b->corners);
    hide_bridges(b->corners, count, b->indices);
    if (r3d_clip_ears(b->corners, count, b->nodes, b->ears))
        write_ears(&geometry->lists[2], first, count, b->ears, b->indices);
    else
        r3d_atomic_swap(&c->tangled, 1);
}

/* Cuts the polygons that start in the slice. */
static void cut_slice(void *context, uint32_t slice, uint32_t worker) {
    triangulation *c = context;
    const r3d_geometry *geometry = c->build->geometry;
    const uint8_t *flags = geometry->lists[2].flags;
    for (uint32_t first = c->starts[slice], end = c->starts[slice + 1]; first < end;) {
        uint32_t next = first + 1;
        while (next < end && flags[next] & R3D_CONTINUES)
            next++;
        if (next - first == 2)
            cut_quad(geometry, first);
        else if (next - first > 2)
            cut_polygon(c, &c->scratches[worker], first, next - first + 2);
        first = next;
    }
}

bool r3d_build_polygons(r3d_build *build) {
    r3d_task *task = build->task;
    const r3d_primitives *list = &build->geometry->lists[2];
    const uint32_t workers = r3d_jobs_worker_count(task->jobs);
    const uint32_t slices = r3d_slice_count(list->count);
    triangulation c = {.build = build,
                       .scratches = r3d_task_zeroed(task, workers, sizeof *c.scratches)};
    c.starts = c.scratches ? r3d_task_zeroed(task, slices + 1, sizeof *c.starts) : NULL;
    for (uint32_t i = 0, at = 0; c.starts && i < slices; c.starts[++i] = at) {
        at = at > r3d_slice_end(i, list->count) ? at : r3d_slice_end(i, list->count);
        while (at < list->count && list->flags[at] & R3D_CONTINUES)
            at++;
    }
    const bool done =
        c.starts && r3d_task_run(task, slices, cut_slice, &c, r3d_build_share(build, 0.02f));
    for (uint32_t i = 0; c.scratches && i < workers; i++) {
        r3d_heap_free(task->heap, c.scratches[i].corners);
        r3d_heap_free(task->heap, c.scratches[i].nodes);
        r3d_heap_free(task->heap, c.scratches[i].ears);
        r3d_heap_free(task->heap, c.scratches[i].indices);
    }
    r3d_heap_free(task->heap, c.scratches);
    r3d_heap_free(task->heap, c.starts);
    if (r3d_atomic_load(&c.out_of_memory))
        return r3d_task_out_of_memory(task);
    if (r3d_atomic_load(&c.tangled))
        return r3d_task_fail(
            task, R3D_ERROR_LIMIT,
            "a polygon is too tangled to cut into triangles within the work limit");
    return done;
}
