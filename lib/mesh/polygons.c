#include "mesh/polygons.h"

#include "mesh/ears.h"

typedef struct triangulation {
    const r3d_build *build;
    uint32_t *starts; /* the first polygon of each slice, and the end */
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
    }
}

/* `memory` is an array that grows to suit the polygon. */
static bool cut_polygon(const r3d_build *build, void **memory, size_t first, uint32_t count) {
    const size_t each = sizeof(r3d_ear_corner) + sizeof(r3d_ear_node) + sizeof(r3d_ear);
    if (!r3d_task_reserve(build->task, memory, count, each))
        return false;
    r3d_ear_corner *corners = *memory;
    r3d_ear_node *nodes = (void *)(corners + count);
    r3d_ear *ears = (void *)(nodes + count);
    project(build->geometry, first, count, corners);
    if (!r3d_clip_ears(corners, count, nodes, ears))
        return r3d_task_fail(
            build->task, R3D_ERROR_LIMIT,
            "a polygon is too tangled to cut into triangles within the work limit");
    /* The nodes have served, and are room enough for the outline. */
    write_ears(&build->geometry->lists[2], first, count, ears, (void *)nodes);
    return true;
}

/* Cuts the polygons that start in the slice. */
static void cut_slice(void *context, r3d_slice slice) {
    const triangulation *c = context;
    const r3d_geometry *geometry = c->build->geometry;
    const uint8_t *flags = geometry->lists[2].flags;
    void *memory = NULL;
    for (uint32_t first = c->starts[slice.index], end = c->starts[slice.index + 1]; first < end;) {
        uint32_t next = first + 1;
        while (next < end && flags[next] & R3D_CONTINUES)
            next++;
        if (next - first == 2)
            cut_quad(geometry, first);
        else if (next - first > 2 && !cut_polygon(c->build, &memory, first, next - first + 2))
            break;
        first = next;
    }
    r3d_heap_free(c->build->task->heap, memory);
}

bool r3d_build_polygons(r3d_build *build) {
    r3d_task *task = build->task;
    const r3d_primitives *list = &build->geometry->lists[2];
    const uint32_t slices = r3d_slice_count(list->count, R3D_SLICE);
    triangulation c = {build, r3d_task_zeroed_scratch(task, slices + 1, sizeof *c.starts)};
    for (uint32_t i = 0, at = 0; c.starts && i < slices; c.starts[++i] = at) {
        const uint32_t end = i + 1 < slices ? (i + 1) * R3D_SLICE : list->count;
        at = at > end ? at : end;
        while (at < list->count && list->flags[at] & R3D_CONTINUES)
            at++;
    }
    return r3d_task_run(task, slices, 1, cut_slice, &c, r3d_build_share(build, 0.02f));
}
