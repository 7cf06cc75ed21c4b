/* Grows meshlets breadth first over shared vertices, which makes them round: a round meshlet has
 * the most triangles for its vertices, a small box and a tight cone. Seeds follow a Z curve. */
#include "mesh/grid.h"
#include "mesh/patch.h"

enum { CELL_BITS = 12 };

static r3d_vec3 position_of(const r3d_patch *patch, uint32_t vertex) {
    const float *p = patch->vertices[vertex].position;
    return r3d_vec3_make(p[0], p[1], p[2]);
}

static void link_faces(r3d_patch *patch) {
    uint32_t *starts = patch->starts;
    r3d_buckets_clear(starts, patch->vertex_count);
    for (uint32_t f = 0; f < patch->face_count; f++)
        for (uint32_t k = 0; k < 3; k++)
            r3d_buckets_count(starts, patch->faces[f].corners[k]);
    r3d_buckets_sum(starts, patch->vertex_count);
    for (uint32_t f = 0; f < patch->face_count; f++)
        for (uint32_t k = 0; k < 3; k++)
            patch->around[r3d_buckets_place(starts, patch->faces[f].corners[k])] = (uint16_t)f;
}

static void sort_seeds(r3d_patch *patch) {
    r3d_box box = r3d_box_empty();
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        r3d_box_add(&box, position_of(patch, v));
    uint32_t bits = 0;
    while (bits < CELL_BITS && 1u << bits < patch->face_count)
        bits++;
    r3d_grid grid;
    r3d_grid_init(&grid, box, bits);
    uint32_t starts[(1 << CELL_BITS) + 1];
    r3d_buckets_clear(starts, (size_t)1 << bits);
    for (uint32_t v = 0; v < patch->vertex_count; v++)
        patch->cells[v] = r3d_grid_cell(&grid, position_of(patch, v));
    for (uint32_t f = 0; f < patch->face_count; f++)
        r3d_buckets_count(starts, patch->cells[patch->faces[f].corners[0]]);
    r3d_buckets_sum(starts, (size_t)1 << bits);
    for (uint32_t f = 0; f < patch->face_count; f++)
        patch->seeds[r3d_buckets_place(starts, patch->cells[patch->faces[f].corners[0]])] =
            (uint16_t)f;
}

/* The meshlet that is growing. Its vertices are the members from `first` to `end`. */
typedef struct growth {
    uint16_t id;
    uint32_t first, end, face_count;
} growth;

static bool has_room(const r3d_patch *patch, const growth *g, const uint16_t *corners) {
    const uint32_t fresh =
        (uint32_t)(patch->marks[corners[0]] <= g->first) +
        (uint32_t)((patch->marks[corners[1]] <= g->first) & (corners[1] != corners[0])) +
        (uint32_t)((patch->marks[corners[2]] <= g->first) & (corners[2] != corners[1]));
    return g->end - g->first + fresh <= R3D_MESHLET_VERTICES;
}

/* Adds the face if there is room for it. */
static inline bool take(const r3d_patch *patch, growth *g, uint32_t f) {
    r3d_patch_face *face = &patch->faces[f];
    if (g->face_count == R3D_MESHLET_PRIMITIVES ||
        (g->end - g->first > R3D_MESHLET_VERTICES - 3 && !has_room(patch, g, face->corners)))
        return false;
    uint32_t word = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const uint16_t v = face->corners[k];
        const uint32_t old = patch->marks[v], is_new = old <= g->first;
        patch->members[g->end] = v;
        g->end += is_new;
        const uint32_t mark = old + ((g->end - old) & (0 - is_new));
        patch->marks[v] = (uint16_t)mark;
        word |= (mark - 1 - g->first) << 8 * k;
    }
    patch->words[f] = word;
    face->meshlet = g->id;
    g->face_count++;
    return true;
}

/* The most faces that a meshlet looks at round one vertex. It bounds the time at a fan's hub. */
enum { WIDEST_FAN = 2 * R3D_MESHLET_PRIMITIVES };

/* Listing the free faces first trades a branch for each, hard to predict, for one. */
static inline uint32_t list_free_faces(const r3d_patch *patch, uint32_t vertex, uint16_t *faces) {
    const uint32_t start = patch->starts[vertex], size = patch->starts[vertex + 1] - start;
    uint32_t count = 0;
    for (uint32_t i = start; i < start + (size < WIDEST_FAN ? size : WIDEST_FAN); i++) {
        faces[count] = patch->around[i];
        count += !patch->faces[patch->around[i]].meshlet;
    }
    return count;
}

static void grow_one(r3d_patch *patch, uint32_t *next_seed) {
    growth g = {(uint16_t)(patch->draft_count + 1), patch->member_count, patch->member_count, 0};
    uint16_t faces[WIDEST_FAN] = {0};
    for (uint32_t visited = g.first;;) {
        while (*next_seed < patch->face_count && patch->faces[patch->seeds[*next_seed]].meshlet)
            ++*next_seed;
        if (*next_seed == patch->face_count || !take(patch, &g, patch->seeds[*next_seed]))
            break;
        for (; visited < g.end; visited++)
            for (uint32_t i = 0, count = list_free_faces(patch, patch->members[visited], faces);
                 i < count; i++)
                if (!patch->faces[faces[i]].meshlet)
                    take(patch, &g, faces[i]);
    }
    patch->drafts[patch->draft_count++] =
        (r3d_draft){g.first, (uint8_t)(g.end - g.first), (uint8_t)g.face_count};
    patch->member_count = g.end;
}

void r3d_patch_grow(r3d_patch *patch) {
    link_faces(patch);
    sort_seeds(patch);
    memset(patch->marks, 0, patch->vertex_count * sizeof *patch->marks);
    patch->draft_count = patch->member_count = 0;
    for (uint32_t next_seed = 0; next_seed < patch->face_count;)
        grow_one(patch, &next_seed);
}
