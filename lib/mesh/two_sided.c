/* Exporters make a face two-sided by writing it again, reversed. If the two are cut into triangles
 * differently, rounding leaves them not quite in one plane, and one's back pokes through the
 * other's front. So the later is cut again as the earlier is: they then coincide, and the front
 * shows. */
#include "mesh/build.h"

enum {
    SAMPLES = 128,
    MARKS = 1 << 14,
    MOST_TRIANGLES = 256, /* of one face */
    MOST_ALIKE = 8        /* edges with the same ends that are kept */
};

/* Triangles lie in one plane if the cosine between them is above this. */
#define FLAT 0.8

/* Edges are known by the corner that they start from: three times the triangle, plus 0, 1 or 2. */
typedef struct edge_table {
    const r3d_source *source;
    r3d_table edges;
} edge_table;

static uint32_t next_of(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

static r3d_vec3 position_at(const r3d_source *source, uint32_t corner) {
    return source->positions[source->lists[2].positions[corner]];
}

static bool same_place(const r3d_source *source, uint32_t a, uint32_t b) {
    return r3d_same_position(position_at(source, a), position_at(source, b));
}

static r3d_vec3 normal_of(const r3d_source *source, uint32_t triangle) {
    return r3d_vec3_normalize(r3d_triangle_normal(position_at(source, 3 * triangle),
                                                  position_at(source, 3 * triangle + 1),
                                                  position_at(source, 3 * triangle + 2)));
}

static r3d_probe probe_for(const edge_table *table, uint32_t from, uint32_t to) {
    return r3d_table_probe(table->edges,
                           r3d_hash_step(3 * r3d_hash_position(position_at(table->source, from)),
                                         r3d_hash_position(position_at(table->source, to))));
}

static void add_triangle(const edge_table *table, uint32_t triangle) {
    const r3d_source *source = table->source;
    if (!(r3d_vec3_length(normal_of(source, triangle)) > 0.5))
        return;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        r3d_probe probe = probe_for(table, edge, next_of(edge));
        uint32_t alike = 0;
        while (r3d_probe_next(&probe))
            alike += same_place(source, probe.item, edge) &&
                     same_place(source, next_of(probe.item), next_of(edge));
        if (alike < MOST_ALIKE)
            r3d_probe_add(&probe, edge);
    }
}

/* The triangles that run the other way along an edge, or R3D_NONE. */
typedef struct across {
    uint32_t behind; /* one that lies against the edge's own, back to back */
    uint32_t beside; /* one that continues it in its plane */
    bool is_exact;   /* some triangle behind has the very same corners */
} across;

static across look_across(const edge_table *table, uint32_t edge) {
    const r3d_source *source = table->source;
    across found = {R3D_NONE, R3D_NONE, false};
    for (r3d_probe probe = probe_for(table, next_of(edge), edge); r3d_probe_next(&probe);) {
        const uint32_t other = probe.item;
        if (!same_place(source, other, next_of(edge)) || !same_place(source, next_of(other), edge))
            continue;
        const double cosine =
            r3d_vec3_dot(normal_of(source, edge / 3), normal_of(source, other / 3));
        found.behind = cosine < -FLAT ? other / 3 : found.behind;
        found.beside = cosine > FLAT ? other / 3 : found.beside;
        found.is_exact |= same_place(source, next_of(next_of(edge)), next_of(next_of(other)));
    }
    return found;
}

static uint32_t mark_of(r3d_vec3 position) { return r3d_hash_position(position) % MARKS; }

/* Looks behind a sample of the triangles. Returns false if memory ran out. */
static bool sample_triangles(r3d_build *build, bool *is_worth_it) {
    const r3d_source *source = build->source;
    const r3d_primitives *list = &source->lists[2];
    uint32_t slots[8 * SAMPLES];
    bool marks[MARKS] = {0};
    const edge_table table = {source, r3d_table_make(slots, sizeof slots / sizeof *slots)};
    for (uint32_t t = 0, step = list->count / SAMPLES + 1; t < list->count; t += step) {
        add_triangle(&table, t);
        for (uint32_t k = 0; k < 3; k++)
            marks[mark_of(position_at(source, 3 * t + k))] = true;
    }
    bool *marked = r3d_task_alloc(build->task, source->position_count, sizeof *marked);
    if (!marked)
        return false;
    for (uint32_t i = 0; i < source->position_count; i++)
        marked[i] = marks[mark_of(source->positions[i])];
    for (uint32_t t = 0; t < list->count && !*is_worth_it; t++) {
        const uint32_t *corners = list->positions + 3 * (size_t)t;
        if (marked[corners[0]] + marked[corners[1]] + marked[corners[2]] < 2)
            continue;
        for (uint32_t k = 0; k < 3; k++) {
            const across other = look_across(&table, 3 * t + k);
            *is_worth_it |= other.behind != R3D_NONE && !other.is_exact;
        }
    }
    r3d_heap_free(build->task->heap, marked);
    return true;
}

/* Triangles in one plane, with another behind each edge of their outline. */
typedef struct face {
    uint32_t triangles[MOST_TRIANGLES], count;
    uint32_t behind;
} face;

static bool holds(const face *f, uint32_t triangle) {
    uint32_t i = 0;
    while (i < f->count && f->triangles[i] != triangle)
        i++;
    return i < f->count;
}

/* Returns false if the triangle is not part of such a face. No triangle is walked twice. */
static bool find_face(const edge_table *table, bool *seen, uint32_t first, face *f) {
    f->triangles[0] = first;
    f->count = 1;
    f->behind = R3D_NONE;
    if (seen[first])
        return false;
    seen[first] = true;
    for (uint32_t i = 0; i < 3 * f->count; i++) {
        const across other = look_across(table, 3 * f->triangles[i / 3] + i % 3);
        if (other.behind != R3D_NONE) {
            f->behind = other.behind;
        } else if (other.beside == R3D_NONE ||
                   (seen[other.beside] ? !holds(f, other.beside) : f->count == MOST_TRIANGLES)) {
            return false;
        } else if (!seen[other.beside]) {
            seen[other.beside] = true;
            f->triangles[f->count++] = other.beside;
        }
    }
    return f->count > 1 && f->behind != R3D_NONE;
}

static void move_indices(uint32_t *indices, const face *f, const uint32_t *from) {
    uint32_t moved[3 * MOST_TRIANGLES];
    for (uint32_t i = 0; indices && i < 3 * f->count; i++)
        moved[i] = indices[from[i]];
    for (uint32_t i = 0; indices && i < 3 * f->count; i++)
        indices[3 * f->triangles[i / 3] + i % 3] = moved[i];
}

/* Each of `back`'s corners keeps its own texture coordinate and normal. */
static void cut_alike(r3d_source *source, const face *front, const face *back) {
    r3d_primitives *list = &source->lists[2];
    uint32_t from[3 * MOST_TRIANGLES] = {0};
    for (uint32_t i = 0; i < 3 * front->count; i++) {
        const uint32_t wanted = 3 * front->triangles[i / 3] + 2 - i % 3;
        uint32_t k = 0;
        while (k < 3 * back->count &&
               !same_place(source, wanted, 3 * back->triangles[k / 3] + k % 3))
            k++;
        if (k == 3 * back->count)
            return;
        from[i] = 3 * back->triangles[k / 3] + k % 3;
    }
    move_indices(list->positions, back, from);
    move_indices(list->uvs, back, from);
    move_indices(list->normals, back, from);
    for (uint32_t i = 0; i < front->count; i++) {
        const uint32_t edges = list->flags[front->triangles[i]];
        uint8_t *flags = &list->flags[back->triangles[i]];
        *flags = (uint8_t)((*flags & ~(uint32_t)R3D_ALL_EDGES) | (edges >> 1 & 1) |
                           (edges & 1) << 1 | (edges & 4));
    }
}

/* With one plain material, a back looks as its front does. */
static bool sides_may_differ(const r3d_source *source) {
    bool differ = source->uv_count || source->colors;
    for (uint32_t i = 1; i < source->run_count; i++)
        differ |= source->runs[i].material != source->runs[0].material;
    return differ;
}

bool r3d_build_two_sided(r3d_build *build) {
    r3d_source *source = build->source;
    const uint32_t count = source->lists[2].count;
    bool is_worth_it = false;
    if (count >= 4 && sides_may_differ(source) && !sample_triangles(build, &is_worth_it))
        return false;
    if (!is_worth_it)
        return true;
    const size_t size = r3d_table_size(3 * (size_t)count);
    const edge_table table = {
        source, r3d_table_make(r3d_task_alloc(build->task, size, sizeof(uint32_t)), size)};
    bool *seen = table.edges.slots ? r3d_task_zeroed(build->task, count, sizeof *seen) : NULL;
    for (uint32_t t = 0; seen && t < count; t++)
        add_triangle(&table, t);
    /* The table goes stale for a face that is cut again, but both faces have been seen by then, and
     * their neighbours ask only about their own backs. */
    for (uint32_t t = 0; seen && t < count; t++) {
        face front, back;
        if (find_face(&table, seen, t, &front) && find_face(&table, seen, front.behind, &back) &&
            front.count == back.count)
            cut_alike(source, &front, &back);
    }
    const bool done = seen != NULL;
    r3d_heap_free(build->task->heap, seen);
    r3d_heap_free(build->task->heap, table.edges.slots);
    return done;
}
