/* Most half-edges meet their opposites within a meshlet, by their vertices' numbers. The rest are
 * matched by their ends' positions, under one rule after another, each looser than the last. */
#include "mesh/half_edges.h"

#include "base/cpu.h"
#include "mesh/geometry.h"

enum { MESHLETS_PER_JOB = 64 };

/* So many may wait at one edge. That bounds the time that a pile of faces takes. */
enum { MOST_WAITING = 8 };

/* In weld distances. Two points that one grid parts share a cell of another. */
#define CELL 4.0

typedef struct matching_rule {
    bool within_group; /* solids that touch keep their own faces */
    bool flips;        /* faces that are wound differently match */
    uint8_t grid;      /* 0 for equal positions; else which of three grids they are rounded to */
} matching_rule;

static const matching_rule rules[] = {{true, false, 0},  {false, false, 0}, {false, false, 1},
                                      {false, false, 2}, {false, false, 3}, {false, true, 0}};

typedef struct loose_edge {
    uint64_t key; /* of its two ends, in either order */
    uint32_t half_edge;
    bool ascends;
} loose_edge;

typedef struct matching {
    r3d_half_edges *links;
    loose_edge *loose;
    matching_rule rule;
} matching;

void r3d_face_corners(const r3d_half_edges *links, uint32_t face, r3d_vec3 corners[3]) {
    const r3d_meshlet *meshlet;
    const uint32_t place = r3d_face_place(links, face, &meshlet);
    const uint32_t word = r3d_meshlet_primitives(meshlet)[place];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = r3d_meshlet_position(meshlet, word >> 8 * k & 255);
}

static void measure_face(const r3d_half_edges *links, uint32_t index, double weld) {
    r3d_linked_face *face = &links->faces[index];
    r3d_vec3 corners[3];
    r3d_face_corners(links, index, corners);
    double longest = 0;
    for (uint8_t k = 0; k < 3; k++) {
        const r3d_vec3 side = r3d_vec3_sub(corners[(k + 1) % 3], corners[k]);
        const double square = r3d_vec3_dot(side, side);
        face->is_void |= square == 0;
        face->longest = square > longest ? k : face->longest;
        longest = square > longest ? square : longest;
    }
    const r3d_vec3 cross = r3d_triangle_normal(corners[0], corners[1], corners[2]);
    const double area = r3d_vec3_length(cross);
    const r3d_vec3 normal = r3d_vec3_scale(cross, area > 0 ? 1 / area : 0);
    face->is_sliver = area * area <= weld * weld * longest && area <= longest / 100;
    face->plane[0] = (float)normal.x;
    face->plane[1] = (float)normal.y;
    face->plane[2] = (float)normal.z;
    face->plane[3] = (float)-r3d_vec3_dot(normal, corners[0]);
}

/* The two sides of a sheet lie back to back, and each is a surface of its own. */
static bool join(r3d_linked_face *faces, uint32_t a, uint32_t b, bool flips) {
    r3d_linked_face *first = &faces[a / 3], *second = &faces[b / 3];
    const double cosine = r3d_vec3_dot(r3d_vec3_load(first->plane), r3d_vec3_load(second->plane));
    if (first == second ||
        ((flips ? -cosine : cosine) < -0.9999 && !first->is_sliver && !second->is_sliver))
        return false;
    first->across[a % 3] = b;
    second->across[b % 3] = a;
    first->flips |= (uint8_t)(flips << a % 3);
    second->flips |= (uint8_t)(flips << b % 3);
    return true;
}

static void link_meshlet(const r3d_half_edges *links, uint32_t index) {
    const r3d_meshlet *meshlet = &links->mesh->meshlets[index];
    const r3d_linked_meshlet own = links->meshlets[index];
    const double weld = r3d_node_rounding(&links->mesh->nodes[own.instance->node]);
    /* A bit for each vertex that a loose half-edge leads to, and which one that is. */
    uint64_t ends_from[R3D_MESHLET_VERTICES] = {0};
    uint32_t loose[R3D_MESHLET_VERTICES][R3D_MESHLET_VERTICES];
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t face = own.first_face + i, word = r3d_meshlet_primitives(meshlet)[i];
        links->faces[face] =
            (r3d_linked_face){.across = {R3D_NONE, R3D_NONE, R3D_NONE}, .meshlet = index};
        measure_face(links, face, weld);
        for (uint32_t k = 0; k < 3 && !links->faces[face].is_void; k++) {
            const uint32_t from = word >> 8 * k & 255, to = word >> 8 * ((k + 1) % 3) & 255;
            if (ends_from[to] >> from & 1 &&
                join(links->faces, loose[to][from], 3 * face + k, false)) {
                ends_from[to] ^= UINT64_C(1) << from;
            } else {
                ends_from[from] |= UINT64_C(1) << to;
                loose[from][to] = 3 * face + k;
            }
        }
    }
}

static void link_meshlets(void *context, r3d_slice slice) {
    const r3d_half_edges *links = context;
    for (uint32_t i = slice.first; i < slice.end; i++)
        if (links->meshlets[i].instance)
            link_meshlet(links, i);
}

static void find_keys(void *context, r3d_slice slice) {
    const matching *m = context;
    for (loose_edge *edge = m->loose + slice.first; edge < m->loose + slice.end; edge++) {
        const uint32_t face = edge->half_edge / 3;
        const r3d_instance *instance = r3d_face_instance(m->links, face);
        const double per_cell = 1 / (CELL * r3d_weld_distance(m->links, face)),
                     shift = m->rule.grid / 3.0 - 0.15;
        r3d_vec3 corners[3];
        r3d_face_corners(m->links, face, corners);
        uint64_t ends[2];
        for (uint32_t k = 0; k < 2; k++) {
            r3d_vec3 p = corners[(edge->half_edge + k) % 3];
            if (m->rule.grid)
                p = (r3d_vec3){floor(p.x * per_cell + shift), floor(p.y * per_cell + shift),
                               floor(p.z * per_cell + shift)};
            ends[k] = r3d_hash_position(p);
        }
        edge->ascends = ends[0] < ends[1];
        edge->key = r3d_hash_step(ends[0] + ends[1],
                                  m->rule.within_group ? instance->group : instance->node);
    }
}

static bool is_loose(const r3d_linked_face *faces, uint32_t half_edge) {
    return faces[half_edge / 3].across[half_edge % 3] == R3D_NONE && !faces[half_edge / 3].is_void;
}

/* Returns how many are left. */
static uint32_t match(const matching *m, uint32_t count, uint32_t *slots) {
    enum { AHEAD = 16 };
    r3d_linked_face *faces = m->links->faces;
    const r3d_table table = r3d_table_make(slots, r3d_table_size(count));
    for (uint32_t i = 0; i < count; i++) {
        const loose_edge own = m->loose[i];
        r3d_prefetch(slots + (m->loose[i + AHEAD < count ? i + AHEAD : i].key & (table.size - 1)));
        r3d_probe probe = r3d_table_probe(table, own.key);
        uint32_t waiting = 0;
        while (r3d_probe_next(&probe)) {
            const loose_edge *other = &m->loose[probe.item];
            waiting += other->key == own.key;
            if (other->key == own.key && (other->ascends == own.ascends) == m->rule.flips &&
                is_loose(faces, other->half_edge) &&
                join(faces, other->half_edge, own.half_edge, m->rule.flips))
                break;
        }
        if (waiting < MOST_WAITING)
            r3d_probe_add(&probe, i);
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_loose(faces, m->loose[i].half_edge))
            m->loose[left++] = m->loose[i];
    return left;
}

static bool match_across_meshlets(r3d_half_edges *links) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * links->face_count; i++)
        count += is_loose(links->faces, i);
    matching m = {links, r3d_task_scratch(links->task, count, sizeof *m.loose), rules[0]};
    uint32_t *slots = r3d_task_scratch(links->task, r3d_table_size(count), sizeof *slots);
    for (uint32_t i = 0, next = 0; slots && next < count; i++)
        if (is_loose(links->faces, i))
            m.loose[next++].half_edge = i;
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        m.rule = rules[i];
        if (!slots || !r3d_task_run(links->task, count, R3D_SLICE, find_keys, &m, 0))
            return false;
        count = match(&m, count, slots);
    }
    return true;
}

bool r3d_match_half_edges(r3d_half_edges *links) {
    const r3d_mesh *mesh = links->mesh;
    links->meshlets =
        r3d_task_zeroed_scratch(links->task, mesh->meshlet_count, sizeof *links->meshlets);
    for (uint32_t i = 0; links->meshlets && i < mesh->instance_count; i++) {
        const r3d_group *group = &mesh->groups[mesh->instances[i].group];
        if (group->kind != R3D_TRIANGLES || links->meshlets[group->first_meshlet].instance)
            continue;
        for (uint32_t k = group->first_meshlet; k < group->first_meshlet + group->meshlet_count;
             k++) {
            links->meshlets[k] = (r3d_linked_meshlet){&mesh->instances[i], links->face_count};
            links->face_count += mesh->meshlets[k].primitive_count;
        }
    }
    links->faces = r3d_task_scratch(links->task, links->face_count, sizeof *links->faces);
    return r3d_task_run(links->task, mesh->meshlet_count, MESHLETS_PER_JOB, link_meshlets, links,
                        0) &&
           match_across_meshlets(links);
}
