/* Computes the normals that the geometry lacks. A corner's is the mean of the faces that it is
 * smooth with, each weighted by its angle there (Thürmer and Wüthrich 1998), so that the way a
 * surface is cut into triangles does not show. */
#include "mesh/normals.h"

#include "mesh/adjacency.h"

/* A larger fan is sampled, so that the hub of a huge one does not take quadratic time. */
enum { WIDEST_FAN = 64 };
enum { AHEAD = 24 };

typedef struct smoothing {
    const r3d_build *build;
    r3d_adjacency adjacency;
    double crease_cos;
    uint32_t *groups; /* per triangle; NULL if all are smoothed by angle */
} smoothing;

/* A triangle, seen from one of its corners. */
typedef struct fan_triangle {
    r3d_vec3 normal; /* of length 1, or 0 if it has no area */
    double angle;
    uint32_t group;
} fan_triangle;

static fan_triangle fan_triangle_at(const smoothing *s, uint32_t corner) {
    const r3d_geometry *geometry = s->build->geometry;
    const uint32_t k = corner % 3, *corners = &geometry->lists[2].positions[corner - k];
    const r3d_vec3 tip = geometry->positions[corners[k]];
    const r3d_vec3 a = r3d_vec3_sub(geometry->positions[corners[(k + 1) % 3]], tip);
    const r3d_vec3 b = r3d_vec3_sub(geometry->positions[corners[(k + 2) % 3]], tip);
    const r3d_vec3 normal = r3d_vec3_cross(a, b);
    const double area = r3d_vec3_length(normal);
    const double lengths = sqrt(r3d_vec3_dot(a, a) * r3d_vec3_dot(b, b));
    fan_triangle w = {.group = s->groups ? s->groups[corner / 3] : R3D_SMOOTH_BY_ANGLE};
    if (area > 1e-9 * lengths && lengths > 0) {
        w.normal = r3d_vec3_scale(normal, 1 / area);
        w.angle = arc_cosine((float)(r3d_vec3_dot(a, b) / lengths));
    }
    return w;
}

static r3d_vec3 smooth_normal(const smoothing *s, const fan_triangle *own, const fan_triangle *fan,
                              uint32_t count) {
    const double least = own->group == R3D_SMOOTH_BY_ANGLE && own->angle > 0 ? s->crease_cos : -2;
    r3d_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++)
        if (fan[i].group == own->group && r3d_vec3_dot(fan[i].normal, own->normal) >= least)
            sum = r3d_vec3_add_scaled(sum, fan[i].normal, fan[i].angle);
    /* A smoothing group may hold faces that are wound the other way, or the two sides of a thin
     * wall. If they outweigh this one, it counts them as turned over. */
    if (r3d_vec3_dot(sum, own->normal) > 1e-6 * own->angle || own->angle == 0)
        return sum;
    sum = r3d_vec3_scale(own->normal, 1e-9);
    for (uint32_t i = 0; i < count; i++) {
        const double weight = copysign(fan[i].angle, r3d_vec3_dot(fan[i].normal, own->normal));
        if (fan[i].group == own->group && own->group != R3D_SMOOTH_BY_ANGLE)
            sum = r3d_vec3_add_scaled(sum, fan[i].normal, weight);
    }
    return sum;
}

/* Whether every pair of the fan is smooth, as at most vertices: then they share `mean`. */
static bool is_smooth(const smoothing *s, const fan_triangle *fan, uint32_t count, r3d_vec3 *mean) {
    *mean = (r3d_vec3){0, 0, 0};
    for (uint32_t i = 0; i < count; i++)
        *mean = r3d_vec3_add_scaled(*mean, fan[i].normal, fan[i].angle);
    const double least = sqrt(r3d_vec3_dot(*mean, *mean) * (1 + s->crease_cos) / 2);
    bool smooth = true;
    for (uint32_t i = 0; i < count; i++)
        smooth &= fan[i].group == fan[0].group && r3d_vec3_dot(fan[i].normal, *mean) > least;
    return smooth;
}

static void smooth_fan(const smoothing *s, const uint32_t *corners, uint32_t count) {
    const uint8_t *flags = s->build->geometry->lists[2].flags;
    const uint32_t sampled = count < WIDEST_FAN ? count : WIDEST_FAN;
    fan_triangle fan[WIDEST_FAN];
    for (uint32_t i = 0; i < sampled; i++)
        fan[i] =
            fan_triangle_at(s, corners[count == sampled ? i : (uint64_t)i * count / WIDEST_FAN]);
    r3d_vec3 mean;
    const bool shared = is_smooth(s, fan, sampled, &mean) && count == sampled;
    const uint32_t packed = r3d_pack_normal(mean);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t triangle = corners[i] / 3;
        if (!(flags[triangle] & R3D_NEEDS_NORMALS) ||
            (s->groups && s->groups[triangle] == R3D_SMOOTH_OFF))
            continue;
        uint32_t *normal = &s->build->packed_normals[corners[i]];
        if (shared) {
            *normal = packed;
        } else {
            const fan_triangle own = count == sampled ? fan[i] : fan_triangle_at(s, corners[i]);
            *normal = r3d_pack_normal(smooth_normal(s, &own, fan, sampled));
        }
    }
}

/* A fan's triangles lie anywhere in the file. So their indices are asked for first, and once those
 * have come, their positions. */
static void prefetch_corner(const smoothing *s, size_t at, size_t end) {
    const r3d_geometry *geometry = s->build->geometry;
    const uint32_t *indices = geometry->lists[2].positions, *corners = s->adjacency.corners;
    if (at + 2 * (size_t)AHEAD >= end)
        return;
    r3d_prefetch(&indices[corners[at + 2 * (size_t)AHEAD]]);
    const uint32_t corner = corners[at + AHEAD];
    for (uint32_t k = 0; k < 3; k++)
        r3d_prefetch(&geometry->positions[indices[corner - corner % 3 + k]]);
    r3d_prefetch(&geometry->lists[2].flags[corner / 3]);
    r3d_prefetch_to_write(&s->build->packed_normals[corner]);
}

static void smooth_slice(void *context, r3d_slice slice) {
    const smoothing *s = context;
    const r3d_adjacency *fans = &s->adjacency;
    for (uint32_t i = slice.first; i < slice.end; i++) {
        for (uint32_t at = fans->starts[i]; at < fans->starts[i + 1]; at++)
            prefetch_corner(s, at, fans->starts[slice.end]);
        if (fans->starts[i + 1] > fans->starts[i])
            smooth_fan(s, fans->corners + fans->starts[i], fans->starts[i + 1] - fans->starts[i]);
    }
}

/* Gives all the triangles of a polygon one normal, even if it is warped. */
static void set_flat_normals(const r3d_build *build, size_t first, size_t end) {
    const r3d_primitives *list = &build->geometry->lists[2];
    const r3d_vec3 *positions = build->geometry->positions;
    while (first < end) {
        r3d_vec3 sum = {0, 0, 0};
        size_t next = first;
        do {
            const uint32_t *c = &list->positions[3 * next];
            if (!(list->flags[next] & R3D_DROPPED))
                sum = r3d_vec3_add(
                    sum, r3d_triangle_normal(positions[c[0]], positions[c[1]], positions[c[2]]));
        } while (++next < end && list->flags[next] & R3D_CONTINUES);
        const uint32_t packed = r3d_pack_normal(sum);
        for (size_t corner = 3 * first; corner < 3 * next; corner++)
            build->packed_normals[corner] = packed;
        first = next;
    }
}

static bool apply_smoothing_groups(const r3d_build *build, smoothing *s) {
    const r3d_geometry *geometry = build->geometry;
    bool any = false;
    for (uint32_t r = 0; r < geometry->run_count; r++)
        any |= geometry->runs[r].smoothing != R3D_SMOOTH_BY_ANGLE;
    if (!any)
        return true;
    s->groups = r3d_task_scratch(build->task, geometry->lists[2].count, sizeof *s->groups);
    for (size_t r = 0, first = 0; s->groups && r < geometry->run_count; r++) {
        const r3d_run *run = &geometry->runs[r];
        if (run->kind != R3D_TRIANGLES)
            continue;
        if (run->smoothing == R3D_SMOOTH_OFF)
            set_flat_normals(build, first, first + run->count);
        for (uint32_t i = 0; i < run->count; i++)
            s->groups[first++] = run->smoothing;
    }
    return s->groups != NULL;
}

bool r3d_build_normals(r3d_build *build) {
    if (!build->needs_normals)
        return true;
    const r3d_geometry *geometry = build->geometry;
    const double degrees =
        build->options.crease_degrees > 0 ? build->options.crease_degrees : R3D_DEFAULT_CREASE;
    smoothing s = {.build = build, .crease_cos = r3d_cosine(r3d_radians(degrees))};
    r3d_task *task = build->task;
    /* Zeroed for the triangles that are in no fan. */
    if (r3d_find_adjacency(build, &s.adjacency))
        build->packed_normals =
            r3d_task_zeroed(task, geometry->lists[2].count, 3 * sizeof(uint32_t));
    return build->packed_normals && apply_smoothing_groups(build, &s) &&
           r3d_task_run(task, geometry->counts[R3D_POSITIONS], R3D_SLICE, smooth_slice, &s,
                        r3d_build_share(build, 0.3f));
}

uint32_t *r3d_find_corner_normals(r3d_task *task, r3d_geometry geometry, float crease_degrees) {
    r3d_primitives *list = &geometry.lists[2];
    r3d_build build = {.task = task,
                       .geometry = &geometry,
                       .options.crease_degrees = crease_degrees,
                       .last_fraction = task->fraction,
                       .needs_normals = true};
    list->flags = r3d_task_scratch(task, list->count, 1);
    const bool done = list->flags && memset(list->flags, R3D_NEEDS_NORMALS, list->count) &&
                      r3d_build_normals(&build);
    r3d_heap_free_list(task->heap, &task->scratch);
    if (!done)
        r3d_heap_free(task->heap, build.packed_normals);
    return done ? build.packed_normals : NULL;
}
