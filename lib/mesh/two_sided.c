/* Exporters make a face two-sided by writing it again, reversed. If the two are cut into triangles
 * differently, rounding leaves them not quite in one plane, and one's back pokes through the
 * other's front. So the later is cut again as the earlier is: they then coincide, and the front
 * shows. */
#include "mesh/two_sided.h"

enum {
    SAMPLES = 128,
    MARKS = 1 << 14,
    MOST_TRIANGLES = 256, /* of one face */
    MOST_ALIKE = 8        /* edges with the same ends that are kept */
};

/* Triangles lie in one plane if the cosine between them is above this. */
#define FLAT 0.8

/* Edges are known by the corner that they start from: three times the triangle, plus 0, 1 or 2. */
typedef struct edge_lookup {
    const r3d_geometry *geometry;
    r3d_table edges;
} edge_lookup;

static uint32_t next_of(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

static r3d_vec3 position_at(const r3d_geometry *geometry, uint32_t corner) {
    return geometry->positions[geometry->lists[2].positions[corner]];
}

static bool same_place(const r3d_geometry *geometry, uint32_t a, uint32_t b) {
    return r3d_same_position(position_at(geometry, a), position_at(geometry, b));
}

static r3d_vec3 normal_of(const r3d_geometry *geometry, uint32_t triangle) {
    return r3d_vec3_normalize(r3d_triangle_normal(position_at(geometry, 3 * triangle),
                                                  position_at(geometry, 3 * triangle + 1),
                                                  position_at(geometry, 3 * triangle + 2)));
}

static r3d_probe probe_for(const edge_lookup *table, uint32_t from, uint32_t to) {
    return r3d_table_probe(table->edges,
                           r3d_hash_step(3 * r3d_hash_position(position_at(table->geometry, from)),
                                         r3d_hash_position(position_at(table->geometry, to))));
}

static void add_triangle(const edge_lookup *table, uint32_t triangle) {
    const r3d_geometry *geometry = table->geometry;
    if (!(r3d_vec3_length(normal_of(geometry, triangle)) > 0.5))
        return;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        r3d_probe probe = probe_for(table, edge, next_of(edge));
        uint32_t alike = 0;
        while (r3d_probe_next(&probe))
            alike += same_place(geometry, probe.item, edge) &&
                     same_place(geometry, next_of(probe.item), next_of(edge));
        if (alike < MOST_ALIKE)
            r3d_probe_add(&probe, edge);
    }
}

/* The triangles that run the other way along an edge, or R3D_NONE. */
typedef struct edge_neighbors {
    uint32_t behind; /* one that lies against the edge's own, back to back */
    uint32_t beside; /* one that continues it in its plane */
    bool is_exact;   /* some triangle behind has the very same corners */
} edge_neighbors;

static edge_neighbors find_neighbors(const edge_lookup *table, uint32_t edge) {
    const r3d_geometry *geometry = table->geometry;
    edge_neighbors found = {R3D_NONE, R3D_NONE, false};
    for (r3d_probe probe = probe_for(table, next_of(edge), edge); r3d_probe_next(&probe);) {
        const uint32_t other = probe.item;
        if (!same_place(geometry, other, next_of(edge)) ||
            !same_place(geometry, next_of(other), edge))
            continue;
        const double cosine =
            r3d_vec3_dot(normal_of(geometry, edge / 3), normal_of(geometry, other / 3));
        found.behind = cosine < -FLAT ? other / 3 : found.behind;
        found.beside = cosine > FLAT ? other / 3 : found.beside;
        found.is_exact |= same_place(geometry, next_of(next_of(edge)), next_of(next_of(other)));
    }
    return found;
}

static uint32_t mark_of(r3d_vec3 position) { return r3d_hash_position(position) % MARKS; }

/* Looks behind a sample of the triangles. `marked` has room for a flag per position. */
static bool sample_has_mismatch(const r3d_geometry *geometry, bool *marked) {
    const r3d_primitives *list = &geometry->lists[2];
    uint32_t slots[8 * SAMPLES];
    bool marks[MARKS] = {0};
    const edge_lookup table = {geometry, r3d_table_make(slots, sizeof slots / sizeof *slots)};
    for (uint32_t t = 0, step = list->count / SAMPLES + 1; t < list->count; t += step) {
        add_triangle(&table, t);
        for (uint32_t k = 0; k < 3; k++)
            marks[mark_of(position_at(geometry, 3 * t + k))] = true;
    }
    for (uint32_t i = 0; i < geometry->counts[R3D_POSITIONS]; i++)
        marked[i] = marks[mark_of(geometry->positions[i])];
    for (uint32_t t = 0; t < list->count; t++) {
        const uint32_t *corners = list->positions + 3 * (size_t)t;
        if (marked[corners[0]] + marked[corners[1]] + marked[corners[2]] < 2)
            continue;
        for (uint32_t k = 0; k < 3; k++) {
            const edge_neighbors other = find_neighbors(&table, 3 * t + k);
            if (other.behind != R3D_NONE && !other.is_exact)
                return true;
        }
    }
    return false;
}

/* Triangles in one plane, with another behind each edge of their outline. */
typedef struct planar_face {
    uint32_t triangles[MOST_TRIANGLES], count;
    uint32_t behind;
} planar_face;

static bool holds(const planar_face *f, uint32_t triangle) {
    uint32_t i = 0;
    while (i < f->count && f->triangles[i] != triangle)
        i++;
    return i < f->count;
}

/* Returns false if the triangle is not part of such a face. No triangle is walked twice. */
static bool find_face(const edge_lookup *table, bool *seen, uint32_t first, planar_face *f) {
    f->triangles[0] = first;
    f->count = 1;
    f->behind = R3D_NONE;
    if (seen[first])
        return false;
    seen[first] = true;
    for (uint32_t i = 0; i < 3 * f->count; i++) {
        const edge_neighbors other = find_neighbors(table, 3 * f->triangles[i / 3] + i % 3);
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

static void move_indices(uint32_t *indices, const planar_face *f, const uint32_t *from) {
    uint32_t moved[3 * MOST_TRIANGLES];
    for (uint32_t i = 0; indices && i < 3 * f->count; i++)
        moved[i] = indices[from[i]];
    for (uint32_t i = 0; indices && i < 3 * f->count; i++)
        indices[3 * f->triangles[i / 3] + i % 3] = moved[i];
}

/* Each of `back`'s corners keeps its own texture coordinate and normal. */
static void cut_alike(r3d_geometry *geometry, const planar_face *front, const planar_face *back) {
    r3d_primitives *list = &geometry->lists[2];
    uint32_t from[3 * MOST_TRIANGLES] = {0};
    for (uint32_t i = 0; i < 3 * front->count; i++) {
        const uint32_t wanted = 3 * front->triangles[i / 3] + 2 - i % 3;
        uint32_t k = 0;
        while (k < 3 * back->count &&
               !same_place(geometry, wanted, 3 * back->triangles[k / 3] + k % 3))
            k++;
        if (k == 3 * back->count)
            return;
        from[i] = 3 * back->triangles[k / 3] + k % 3;
    }
    for (uint32_t a = 0; a < R3D_INDEXED_ARRAYS; a++)
        move_indices(list->indices[a], back, from);
    for (uint32_t i = 0; i < front->count; i++) {
        const uint32_t edges = list->flags[front->triangles[i]];
        uint8_t *flags = &list->flags[back->triangles[i]];
        *flags = (uint8_t)((*flags & ~(uint32_t)R3D_ALL_EDGES) | (edges >> 1 & 1) |
                           (edges & 1) << 1 | (edges & 4));
    }
}

/* With one plain material, a back looks as its front does. */
static bool sides_may_differ(const r3d_geometry *geometry) {
    bool differ = geometry->uvs || geometry->colors || geometry->opacities || geometry->uvs2;
    for (uint32_t i = 1; i < geometry->run_count; i++)
        differ |= geometry->runs[i].material != geometry->runs[0].material;
    return differ;
}

bool r3d_build_two_sided(r3d_build *build) {
    r3d_geometry *geometry = build->geometry;
    const uint32_t count = geometry->lists[2].count;
    if (count < 4 || !sides_may_differ(geometry))
        return true;
    bool *marked = r3d_task_scratch(build->task, geometry->counts[R3D_POSITIONS], sizeof *marked);
    if (marked && !sample_has_mismatch(geometry, marked))
        return true;
    const size_t size = r3d_table_size(3 * (size_t)count);
    const edge_lookup table = {
        geometry, r3d_table_make(r3d_task_scratch(build->task, size, sizeof(uint32_t)), size)};
    bool *seen = r3d_task_zeroed_scratch(build->task, count, sizeof *seen);
    for (uint32_t t = 0; seen && t < count; t++)
        add_triangle(&table, t);
    /* The table goes stale for a face that is cut again, but both faces have been seen by then, and
     * their neighbours ask only about their own backs. */
    for (uint32_t t = 0; seen && t < count; t++) {
        planar_face front, back;
        if (find_face(&table, seen, t, &front) && find_face(&table, seen, front.behind, &back) &&
            front.count == back.count)
            cut_alike(geometry, &front, &back);
    }
    return seen != NULL;
}
