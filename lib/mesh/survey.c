/* One look at every primitive: what it has, what it lacks, and where it is. */
#include "base/cpu.h"
#include "mesh/build.h"

#include <float.h>

enum { AHEAD = 64 };

typedef struct findings {
    r3d_box bounds;
    double area;
    uint32_t kept;
    uint8_t flags; /* that any primitive has */
} findings;

typedef struct survey {
    r3d_source *source;
    r3d_primitive kind;
    r3d_atomic bad_positions, bad_normals; /* seldom set, which spares most tests */
    findings *slices;
} survey;

static void normalize_slice(void *context, uint32_t slice, uint32_t worker) {
    (void)worker;
    survey *s = context;
    const size_t end = r3d_slice_end(slice, s->source->normal_count);
    bool bad = false;
    for (size_t i = (size_t)slice * R3D_SLICE; i < end; i++) {
        float *n = &s->source->normals[3 * i];
        const double length = r3d_vec3_length(r3d_vec3_make(n[0], n[1], n[2]));
        const bool good = length > 0 && length <= DBL_MAX;
        const double scale = good ? 1 / length : 0;
        for (uint32_t k = 0; k < 3; k++)
            n[k] = good ? (float)(n[k] * scale) : 0;
        bad |= !good;
    }
    if (bad)
        r3d_atomic_swap(&s->bad_normals, 1);
}

static void check_slice(void *context, uint32_t slice, uint32_t worker) {
    (void)worker;
    survey *s = context;
    const size_t end = r3d_slice_end(slice, s->source->position_count);
    for (size_t i = (size_t)slice * R3D_SLICE; i < end; i++)
        if (!r3d_position_is_usable(s->source->positions[i]))
            r3d_atomic_swap(&s->bad_positions, 1);
}

static uint8_t attribute_flags(const r3d_source *source, size_t triangle, bool bad_normals) {
    const r3d_primitives *list = &source->lists[2];
    const uint32_t *uvs = (list->uvs ? list->uvs : list->positions) + 3 * triangle;
    const uint32_t *normals = (list->normals ? list->normals : list->positions) + 3 * triangle;
    bool has_uvs = true, has_normals = true;
    for (uint32_t k = 0; k < 3; k++) {
        has_uvs &= uvs[k] < source->uv_count;
        has_normals &= normals[k] < source->normal_count;
    }
    for (uint32_t k = 0; k < 3 && bad_normals && has_normals; k++) {
        const float *n = &source->normals[3 * (size_t)normals[k]];
        has_normals = n[0] != 0 || n[1] != 0 || n[2] != 0;
    }
    return (uint8_t)((has_uvs ? R3D_HAS_UVS : 0) | (has_normals ? 0 : R3D_NEEDS_NORMALS));
}

/* Both sides of a face are drawn, and the normals are turned round for its back. Normals that point
 * against the winding would so point away from the eye on both, whichever of the two is at fault.
 * Those that lie in the face's plane, as on a card of grass, are meant. */
static bool normals_oppose(const r3d_source *source, size_t triangle, r3d_vec3 face,
                           double length) {
    const r3d_primitives *list = &source->lists[2];
    const uint32_t *normals = (list->normals ? list->normals : list->positions) + 3 * triangle;
    double sum = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const float *n = &source->normals[3 * (size_t)normals[k]];
        sum += r3d_vec3_dot(face, r3d_vec3_make(n[0], n[1], n[2]));
        if (sum > 0.8 * length) /* as nearly always, after one corner */
            return false;
    }
    return sum < -0.3 * length;
}

static void survey_slice(void *context, uint32_t slice, uint32_t worker) {
    (void)worker;
    survey *s = context;
    const r3d_source source = *s->source;
    const size_t kind = s->kind;
    const r3d_primitives *list = &source.lists[kind - 1];
    const bool bad_normals = r3d_atomic_load(&s->bad_normals);
    const bool bad_positions = r3d_atomic_load(&s->bad_positions);
    const size_t end = r3d_slice_end(slice, list->count);
    findings found = {.bounds = r3d_box_empty()};
    for (size_t i = (size_t)slice * R3D_SLICE; i < end; i++) {
        const uint32_t *corners = &list->positions[kind * i];
        for (size_t k = 0; k < 3 && i + AHEAD + 2 < end; k++)
            r3d_prefetch(&source.positions[corners[AHEAD * kind + k]]);
        const r3d_vec3 a = source.positions[corners[0]], b = source.positions[corners[kind / 2]],
                       c = source.positions[corners[kind - 1]];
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
            uint8_t flags = attribute_flags(&source, i, bad_normals);
            if (source.doubts_normals && !(flags & R3D_NEEDS_NORMALS) &&
                normals_oppose(&source, i, face, length))
                flags |= R3D_TURNS_NORMALS;
            found.area += length / 2;
            found.flags |= flags;
            list->flags[i] |= flags;
        }
    }
    s->slices[slice] = found;
}

static bool survey_kind(r3d_build *build, survey *s, uint32_t *kept) {
    r3d_mesh_info *info = &build->mesh->info;
    const uint32_t count = r3d_slice_count(build->source->lists[s->kind - 1].count);
    if (!count)
        return true;
    s->slices = r3d_task_alloc(build->task, count, sizeof *s->slices);
    const bool done = s->slices && r3d_task_run(build->task, count, survey_slice, s,
                                                r3d_build_share(build, 0.08f));
    for (uint32_t i = 0; done && i < count; i++) {
        const findings *found = &s->slices[i];
        if (!found->kept)
            continue;
        r3d_box_add(&info->bounds, found->bounds.low);
        r3d_box_add(&info->bounds, found->bounds.high);
        info->area += found->area;
        *kept += found->kept;
        build->needs_normals |= (found->flags & R3D_NEEDS_NORMALS) != 0;
    }
    r3d_heap_free(build->task->heap, s->slices);
    return done;
}

/* Coordinates near 0 are kept as they are, so that meshes which share an edge still meet. */
static double origin_of(double low, double high, double size) {
    const double middle = (low + high) / 2;
    return fabs(middle) > 4 * size ? middle : 0;
}

bool r3d_build_survey(r3d_build *build) {
    r3d_mesh_info *info = &build->mesh->info;
    survey s = {.source = build->source};
    if (!r3d_task_run(build->task, r3d_slice_count(s.source->position_count), check_slice, &s,
                      r3d_build_share(build, 0.01f)) ||
        !r3d_task_run(build->task, r3d_slice_count(s.source->normal_count), normalize_slice, &s,
                      r3d_build_share(build, 0.02f)))
        return false;
    uint32_t *const counts[] = {&info->point_count, &info->line_count, &info->triangle_count};
    info->bounds = r3d_box_empty();
    for (uint32_t i = 0; i < 3; i++) {
        s.kind = (r3d_primitive)(i + 1);
        if (!survey_kind(build, &s, counts[i]))
            return false;
    }
    if (r3d_mesh_is_empty(build->mesh))
        info->bounds = (r3d_box){{0, 0, 0}, {0, 0, 0}};
    build->mesh->body = info->bounds;
    build->mesh->has_specks = r3d_find_body(build, &build->mesh->body);
    const r3d_vec3 low = build->mesh->body.low, high = build->mesh->body.high;
    const double size = r3d_vec3_length(r3d_vec3_sub(high, low));
    build->mesh->origin = (r3d_vec3){origin_of(low.x, high.x, size), origin_of(low.y, high.y, size),
                                     origin_of(low.z, high.z, size)};
    return true;
}
