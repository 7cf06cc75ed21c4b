#include "mesh/survey.h"

#include "base/cpu.h"
#include "mesh/specks.h"

#include <float.h>

enum { AHEAD = 64 };

typedef struct survey_totals {
    r3d_box bounds;
    double area;
    uint32_t kept;
    uint8_t flags; /* that any primitive has */
} survey_totals;

typedef struct survey {
    const r3d_geometry *geometry;
    bool orients_normals;
    r3d_primitive kind;
    r3d_atomic bad_positions, bad_normals; /* seldom set, which spares most tests */
    survey_totals *slices;
} survey;

static void normalize_slice(void *context, r3d_slice slice) {
    survey *s = context;
    bool bad = false;
    for (size_t i = slice.first; i < slice.end; i++) {
        float *n = &s->geometry->normals[3 * i];
        const double length = r3d_vec3_length(r3d_vec3_load(n));
        const bool good = length > 0 && length <= DBL_MAX;
        const double scale = good ? 1 / length : 0;
        for (uint32_t k = 0; k < 3; k++)
            n[k] = good ? (float)(n[k] * scale) : 0;
        bad |= !good;
    }
    if (bad)
        r3d_atomic_swap(&s->bad_normals, 1);
}

static void check_slice(void *context, r3d_slice slice) {
    survey *s = context;
    for (size_t i = slice.first; i < slice.end; i++)
        if (!r3d_position_is_usable(s->geometry->positions[i]))
            r3d_atomic_swap(&s->bad_positions, 1);
}

static uint8_t attribute_flags(const r3d_geometry *geometry, size_t triangle, bool bad_normals) {
    const r3d_primitives *list = &geometry->lists[2];
    const uint32_t *uvs = (list->uvs ? list->uvs : list->positions) + 3 * triangle;
    const uint32_t *normals = (list->normals ? list->normals : list->positions) + 3 * triangle;
    bool has_uvs = true, has_normals = true;
    for (uint32_t k = 0; k < 3; k++) {
        has_uvs &= uvs[k] < geometry->counts[R3D_UVS];
        has_normals &= normals[k] < geometry->counts[R3D_NORMALS];
    }
    for (uint32_t k = 0; k < 3 && bad_normals && has_normals; k++) {
        const float *n = &geometry->normals[3 * (size_t)normals[k]];
        has_normals = n[0] != 0 || n[1] != 0 || n[2] != 0;
    }
    return (uint8_t)((has_uvs ? R3D_UV_MAPPED : 0) | (has_normals ? 0 : R3D_NEEDS_NORMALS));
}

/* Both sides of a face are drawn, and the normals are turned round for its back. Normals that point
 * against the winding would so point away from the eye on both, whichever of the two is at fault.
 * Those that lie in the face's plane, as on a card of grass, are meant. */
static bool normals_oppose_winding(const r3d_geometry *geometry, size_t triangle, r3d_vec3 face,
                                   double length) {
    const r3d_primitives *list = &geometry->lists[2];
    const uint32_t *normals = (list->normals ? list->normals : list->positions) + 3 * triangle;
    double sum = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const float *n = &geometry->normals[3 * (size_t)normals[k]];
        sum += r3d_vec3_dot(face, r3d_vec3_load(n));
        if (sum > 0.8 * length) /* as nearly always, after one corner */
            return false;
    }
    return sum < -0.3 * length;
}

static void survey_slice(void *context, r3d_slice slice) {
    survey *s = context;
    const r3d_geometry geometry = *s->geometry;
    const size_t kind = s->kind;
    const r3d_primitives *list = &geometry.lists[kind - 1];
    const bool orients_normals = s->orients_normals;
    const bool bad_normals = r3d_atomic_load(&s->bad_normals);
    const bool bad_positions = r3d_atomic_load(&s->bad_positions);
    const bool prefetches_normals = kind == R3D_TRIANGLES && orients_normals && !list->normals &&
                                    geometry.counts[R3D_NORMALS] >= geometry.counts[R3D_POSITIONS];
    survey_totals found = {.bounds = r3d_box_empty()};
    for (size_t i = slice.first; i < slice.end; i++) {
        const uint32_t *corners = &list->positions[kind * i];
        for (size_t k = 0; k < 3 && i + AHEAD + 2 < slice.end; k++)
            r3d_prefetch(&geometry.positions[corners[AHEAD * kind + k]]);
        if (prefetches_normals && i + AHEAD < slice.end)
            r3d_prefetch(&geometry.normals[3 * (size_t)corners[AHEAD * kind]]);
        const r3d_vec3 a = geometry.positions[corners[0]],
                       b = geometry.positions[corners[kind / 2]],
                       c = geometry.positions[corners[kind - 1]];
        if (bad_positions && !(r3d_position_is_usable(a) && r3d_position_is_usable(b) &&
                               r3d_position_is_usable(c))) {
            list->flags[i] |= R3D_DROPPED;
            continue;
        }
        r3d_box_add(&found.bounds, a);
        r3d_box_add(&found.bounds, b);
        r3d_box_add(&found.bounds, c);
        found.kept++;
        if (kind == R3D_TRIANGLES) {
            const r3d_vec3 face = r3d_triangle_normal(a, b, c);
            const double length = r3d_vec3_length(face);
            uint8_t flags = attribute_flags(&geometry, i, bad_normals);
            if (orients_normals && !(flags & R3D_NEEDS_NORMALS) &&
                normals_oppose_winding(&geometry, i, face, length))
                flags |= R3D_FLIPS_NORMALS;
            found.area += length / 2;
            found.flags |= flags;
            list->flags[i] |= flags;
        }
    }
    s->slices[slice.index] = found;
}

static bool survey_kind(r3d_build *build, survey *s) {
    r3d_prototype *made = build->prototype;
    const uint32_t count = build->geometry->lists[s->kind - 1].count;
    const uint32_t slices = r3d_slice_count(count, R3D_SLICE);
    s->slices = r3d_task_scratch(build->task, slices, sizeof *s->slices);
    if (!r3d_task_run(build->task, count, R3D_SLICE, survey_slice, s,
                      r3d_build_share(build, 0.08f)))
        return false;
    for (uint32_t i = 0; i < slices; i++) {
        const survey_totals *found = &s->slices[i];
        r3d_box_join(&made->bounds, &found->bounds);
        made->area += found->area;
        made->counts[s->kind - 1] += found->kept;
        build->needs_normals |= (found->flags & R3D_NEEDS_NORMALS) != 0;
    }
    return true;
}

/* Coordinates near 0 are kept as they are, so that meshes which share an edge still meet. */
static double origin_of(double low, double high, double size) {
    const double middle = (low + high) / 2;
    return fabs(middle) > 4 * size ? middle : 0;
}

bool r3d_build_survey(r3d_build *build) {
    r3d_prototype *made = build->prototype;
    survey s = {.geometry = build->geometry, .orients_normals = build->options.orients_normals};
    if (!r3d_task_run(build->task, s.geometry->counts[R3D_POSITIONS], R3D_SLICE, check_slice, &s,
                      r3d_build_share(build, 0.01f)) ||
        !r3d_task_run(build->task, s.geometry->counts[R3D_NORMALS], R3D_SLICE, normalize_slice, &s,
                      r3d_build_share(build, 0.02f)))
        return false;
    made->bounds = r3d_box_empty();
    for (s.kind = R3D_POINTS; s.kind <= R3D_TRIANGLES; s.kind++)
        if (!survey_kind(build, &s))
            return false;
    if (!r3d_prototype_primitives(made))
        return true;
    made->body = made->bounds;
    made->has_specks = r3d_find_body(s.geometry, &made->bounds, &made->body);
    if (build->options.keeps_indices) /* its positions are floats, and may move anywhere */
        return true;
    const r3d_vec3 low = made->body.low, high = made->body.high;
    const double size = r3d_box_diagonal(&made->body);
    made->origin = (r3d_vec3){origin_of(low.x, high.x, size), origin_of(low.y, high.y, size),
                              origin_of(low.z, high.z, size)};
    return true;
}

typedef struct narrowing {
    r3d_vec3 *positions;
    r3d_vec3 origin;
    size_t first;
} narrowing;

static void narrow_slice(void *context, r3d_slice slice) {
    const narrowing n = *(const narrowing *)context;
    for (size_t i = n.first + slice.first; i < n.first + slice.end; i++) {
        r3d_vec3 p;
        memcpy(&p, &n.positions[i], sizeof p);
        p = r3d_position_is_usable(p) ? r3d_vec3_sub(p, n.origin) : r3d_vec3_make(0, 0, 0);
        /* Adding 0 turns -0 into 0, so that equal vertices have equal bytes. */
        const float narrow[3] = {(float)p.x + 0.0f, (float)p.y + 0.0f, (float)p.z + 0.0f};
        memcpy((char *)n.positions + i * sizeof narrow, narrow, sizeof narrow);
    }
}

/* Meshlets need only floats. Giving back the other half of the block lowers the peak of memory.
 * Once some are narrowed, as many again can be at once, since they are written over only those. */
bool r3d_build_positions(r3d_build *build) {
    r3d_geometry *geometry = build->geometry;
    const size_t count = geometry->counts[R3D_POSITIONS];
    for (narrowing n = {geometry->positions, build->prototype->origin, 0}; n.first < count;) {
        const size_t most = n.first ? n.first : R3D_SLICE, left = count - n.first;
        if (!r3d_task_run(build->task, (uint32_t)(most < left ? most : left), R3D_SLICE,
                          narrow_slice, &n, 0))
            return false;
        n.first += most;
    }
    build->positions = r3d_heap_resize(build->task->heap, geometry->positions,
                                       geometry->counts[R3D_POSITIONS], 3 * sizeof(float));
    if (build->positions)
        geometry->positions = NULL;
    return build->positions || r3d_task_out_of_memory(build->task);
}
