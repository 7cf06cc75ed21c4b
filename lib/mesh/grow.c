/* Grows meshlets breadth first over shared vertices, which makes them round: a round meshlet has
 * the most triangles for its vertices, a small box and a tight cone. Seeds follow a Z curve. */
#include "mesh/grow.h"

#include "base/sort.h"
#include "mesh/grid.h"

enum { CELL_BITS = 12 };

static r3d_vec3 position_of(const r3d_submesh *submesh, uint32_t vertex) {
    return r3d_vec3_load(submesh->vertices[vertex].position);
}

static void link_faces(r3d_submesh *submesh) {
    uint32_t *starts = submesh->starts;
    r3d_buckets_clear(starts, submesh->vertex_count);
    for (uint32_t f = 0; f < submesh->face_count; f++)
        for (uint32_t k = 0; k < 3; k++)
            r3d_buckets_count(starts, submesh->faces[f].corners[k]);
    r3d_buckets_sum(starts, submesh->vertex_count);
    for (uint32_t f = 0; f < submesh->face_count; f++)
        for (uint32_t k = 0; k < 3; k++)
            submesh->adjacent_faces[r3d_buckets_place(starts, submesh->faces[f].corners[k])] =
                (uint16_t)f;
}

static void sort_seeds(r3d_submesh *submesh) {
    r3d_box box = r3d_box_empty();
    for (uint32_t v = 0; v < submesh->vertex_count; v++)
        r3d_box_add(&box, position_of(submesh, v));
    uint32_t bits = 0;
    while (bits < CELL_BITS && 1u << bits < submesh->face_count)
        bits++;
    r3d_grid grid;
    r3d_grid_init(&grid, box, bits);
    uint32_t starts[(1 << CELL_BITS) + 1];
    r3d_buckets_clear(starts, (size_t)1 << bits);
    for (uint32_t v = 0; v < submesh->vertex_count; v++)
        submesh->cells[v] = r3d_grid_cell(&grid, position_of(submesh, v));
    for (uint32_t f = 0; f < submesh->face_count; f++)
        r3d_buckets_count(starts, submesh->cells[submesh->faces[f].corners[0]]);
    r3d_buckets_sum(starts, (size_t)1 << bits);
    for (uint32_t f = 0; f < submesh->face_count; f++)
        submesh->seeds[r3d_buckets_place(starts, submesh->cells[submesh->faces[f].corners[0]])] =
            (uint16_t)f;
}

/* The meshlet that is growing. Its vertices are `meshlet_vertices` from `first` to `end`. */
typedef struct open_meshlet {
    uint16_t id;
    uint32_t first, end, face_count;
} open_meshlet;

static bool has_room(const r3d_submesh *submesh, const open_meshlet *g, const uint16_t *corners) {
    const uint32_t fresh =
        (uint32_t)(submesh->marks[corners[0]] <= g->first) +
        (uint32_t)((submesh->marks[corners[1]] <= g->first) & (corners[1] != corners[0])) +
        (uint32_t)((submesh->marks[corners[2]] <= g->first) & (corners[2] != corners[1]));
    return g->end - g->first + fresh <= R3D_MESHLET_VERTICES;
}

/* Adds the face if there is room for it. */
static inline bool add_face(const r3d_submesh *submesh, open_meshlet *g, uint32_t f) {
    r3d_submesh_face *face = &submesh->faces[f];
    if (g->face_count == R3D_MESHLET_PRIMITIVES ||
        (g->end - g->first > R3D_MESHLET_VERTICES - 3 && !has_room(submesh, g, face->corners)))
        return false;
    uint32_t word = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const uint16_t v = face->corners[k];
        const uint32_t old = submesh->marks[v], is_new = old <= g->first;
        submesh->meshlet_vertices[g->end] = v;
        g->end += is_new;
        const uint32_t mark = old + ((g->end - old) & (0 - is_new));
        submesh->marks[v] = (uint16_t)mark;
        word |= (mark - 1 - g->first) << 8 * k;
    }
    submesh->words[f] = word;
    face->meshlet = g->id;
    g->face_count++;
    return true;
}

/* The most faces that a meshlet looks at round one vertex. It bounds the time at a fan's hub. */
enum { WIDEST_FAN = 2 * R3D_MESHLET_PRIMITIVES };

/* Listing the free faces first trades a branch for each, hard to predict, for one. */
static inline uint32_t list_free_faces(const r3d_submesh *submesh, uint32_t vertex,
                                       uint16_t *faces) {
    const uint32_t start = submesh->starts[vertex], size = submesh->starts[vertex + 1] - start;
    uint32_t count = 0;
    for (uint32_t i = start; i < start + (size < WIDEST_FAN ? size : WIDEST_FAN); i++) {
        faces[count] = submesh->adjacent_faces[i];
        count += !submesh->faces[submesh->adjacent_faces[i]].meshlet;
    }
    return count;
}

static void grow_meshlet(r3d_submesh *submesh, uint32_t *next_seed) {
    open_meshlet g = {(uint16_t)(submesh->meshlet_count + 1), submesh->meshlet_vertex_count,
                      submesh->meshlet_vertex_count, 0};
    uint16_t faces[WIDEST_FAN] = {0};
    for (uint32_t visited = g.first;;) {
        while (*next_seed < submesh->face_count &&
               submesh->faces[submesh->seeds[*next_seed]].meshlet)
            ++*next_seed;
        if (*next_seed == submesh->face_count || !add_face(submesh, &g, submesh->seeds[*next_seed]))
            break;
        for (; visited < g.end; visited++)
            for (uint32_t i = 0, count = list_free_faces(submesh,
                                                         submesh->meshlet_vertices[visited], faces);
                 i < count; i++)
                if (!submesh->faces[faces[i]].meshlet)
                    add_face(submesh, &g, faces[i]);
    }
    submesh->layouts[submesh->meshlet_count++] =
        (r3d_meshlet_layout){g.first, (uint8_t)(g.end - g.first), (uint8_t)g.face_count};
    submesh->meshlet_vertex_count = g.end;
}

void r3d_grow_meshlets(r3d_submesh *submesh) {
    link_faces(submesh);
    sort_seeds(submesh);
    memset(submesh->marks, 0, submesh->vertex_count * sizeof *submesh->marks);
    submesh->meshlet_count = submesh->meshlet_vertex_count = 0;
    for (uint32_t next_seed = 0; next_seed < submesh->face_count;)
        grow_meshlet(submesh, &next_seed);
}
