/* A shell is a set of faces that are joined by their edges. By the divergence theorem, a closed one
 * has no net area in any direction, and measures the same volume along each axis. That holds over
 * cracks, and nearly so over the pinholes of a scan, but not for a tube or a box with no lid. */
#include "mesh/shells.h"

#include "base/box.h"
#include "mesh/geometry.h"

/* How far from closed a solid may be, as shares of its volume. */
#define MOST_NET_AREA 0.5
#define MOST_SKEW 0.15

typedef struct surface_sums {
    r3d_vec3 area;
    r3d_vec3 moments[3]; /* of the areas along x, y and z, about the node's middle */
    r3d_box box;
} surface_sums;

/* The shells of one part that are capped together. */
typedef struct shell_pool {
    const r3d_node *node; /* of the geometry that it was last used for */
    surface_sums open;    /* faces that meet at T-junctions may only be closed all together */
    double volume;        /* of the closed ones */
    uint32_t first_open, first_closed;
    bool has_voids;
} shell_pool;

typedef struct shell_search {
    const r3d_half_edges *links;
    uint32_t *marks; /* by face, as `of_source` has them; R3D_NONE until it is reached */
    uint32_t *queue; /* the faces, shell after shell */
    uint32_t queued, shell_count;
    shell_pool *pools; /* by part */
} shell_search;

static double volume_of(const surface_sums *sums) {
    return (sums->moments[0].x + sums->moments[1].y + sums->moments[2].z) / 3;
}

static bool is_closed(const surface_sums *sums) {
    const double volume = volume_of(sums);
    const r3d_vec3 middle = r3d_vec3_scale(r3d_vec3_add(sums->box.low, sums->box.high), 0.5);
    const double areas[3] = {sums->area.x, sums->area.y, sums->area.z};
    bool closed =
        r3d_vec3_length(sums->area) * r3d_box_diagonal(&sums->box) < MOST_NET_AREA * fabs(volume);
    for (uint32_t k = 0; k < 3; k++) {
        const r3d_vec3 moment = r3d_vec3_add_scaled(sums->moments[k], middle, -areas[k]);
        const r3d_vec3 skew =
            r3d_vec3_add_scaled(moment, (r3d_vec3){k == 0, k == 1, k == 2}, -volume);
        closed &= r3d_vec3_length(skew) < MOST_SKEW * fabs(volume);
    }
    return closed;
}

static void add_sums(surface_sums *sums, const surface_sums *more, double sign) {
    sums->area = r3d_vec3_add_scaled(sums->area, more->area, sign);
    for (uint32_t k = 0; k < 3; k++)
        sums->moments[k] = r3d_vec3_add_scaled(sums->moments[k], more->moments[k], sign);
    r3d_box_join(&sums->box, &more->box);
}

static void add_face(const shell_search *s, surface_sums *sums, uint32_t face, r3d_vec3 origin) {
    r3d_vec3 corners[3], middle = {0, 0, 0};
    r3d_face_corners(s->links, face, corners);
    for (uint32_t k = 0; k < 3; k++)
        middle = r3d_vec3_add_scaled(middle, r3d_vec3_sub(corners[k], origin), 1.0 / 3);
    const r3d_vec3 area = r3d_vec3_scale(r3d_triangle_normal(corners[0], corners[1], corners[2]),
                                         s->marks[face] % 2 ? -0.5 : 0.5);
    sums->area = r3d_vec3_add(sums->area, area);
    sums->moments[0] = r3d_vec3_add_scaled(sums->moments[0], middle, area.x);
    sums->moments[1] = r3d_vec3_add_scaled(sums->moments[1], middle, area.y);
    sums->moments[2] = r3d_vec3_add_scaled(sums->moments[2], middle, area.z);
    r3d_box_add(&sums->box, r3d_vec3_sub(corners[0], origin));
}

/* Queues the faces that the seed is joined to, and winds them as most of them are. */
static surface_sums flood(shell_search *s, uint32_t seed, r3d_vec3 origin) {
    const uint32_t first = s->queued;
    surface_sums found = {.box = r3d_box_empty()}, sums = found;
    uint32_t reversed = 0;
    s->marks[seed] = 2 * s->shell_count++;
    s->queue[s->queued++] = seed;
    for (uint32_t i = first; i < s->queued; i++) {
        const uint32_t own = s->queue[i];
        const r3d_linked_face *face = &s->links->faces[own];
        add_face(s, &found, own, origin);
        reversed += s->marks[own] % 2;
        for (uint32_t k = 0; k < 3; k++) {
            if (face->across[k] == R3D_NONE || s->marks[face->across[k] / 3] != R3D_NONE)
                continue;
            s->marks[face->across[k] / 3] = s->marks[own] ^ (face->flips >> k & 1u);
            s->queue[s->queued++] = face->across[k] / 3;
        }
    }
    const bool turns = reversed > (s->queued - first) / 2;
    for (uint32_t i = first; turns && i < s->queued; i++)
        s->marks[s->queue[i]] ^= 1;
    add_sums(&sums, &found, turns ? -1 : 1);
    return sums;
}

/* Returns whether it is closed by itself. */
static bool add_shell(shell_search *s, uint32_t seed) {
    const r3d_instance *instance = r3d_face_instance(s->links, seed);
    const r3d_node *node = &s->links->mesh->nodes[instance->node];
    const uint32_t shell = s->shell_count;
    const surface_sums sums = flood(s, seed, node->center);
    shell_pool *pool = &s->pools[instance->part];
    if (pool->node != node)
        *pool = (shell_pool){.node = node, .open.box = r3d_box_empty()};
    if (!is_closed(&sums)) {
        add_sums(&pool->open, &sums, 1);
        pool->first_open = shell;
        return false;
    }
    pool->volume += volume_of(&sums);
    pool->has_voids |= volume_of(&sums) < 0;
    pool->first_closed = shell;
    return true;
}

/* Gives the faces that were queued from `first` on, which are a geometry's, their final marks. */
static void pool_shells(shell_search *s, uint32_t first, const bool *closed) {
    for (uint32_t i = first; i < s->queued;) {
        const uint32_t shell = s->marks[s->queue[i]] / 2;
        const shell_pool *pool = &s->pools[r3d_face_instance(s->links, s->queue[i])->part];
        const uint32_t mark =
            closed[shell] ? 2 * (pool->has_voids ? pool->first_closed : shell) + (pool->volume < 0)
            : is_closed(&pool->open) ? 2 * pool->first_open + (volume_of(&pool->open) < 0)
                                     : R3D_NONE;
        for (; i < s->queued && s->marks[s->queue[i]] / 2 == shell; i++)
            s->marks[s->queue[i]] = mark == R3D_NONE ? mark : mark ^ s->marks[s->queue[i]] % 2;
    }
}

static bool mark_faces(shell_search *s) {
    const r3d_half_edges *links = s->links;
    bool *closed = r3d_task_scratch(links->task, links->face_count, sizeof *closed);
    if (!closed)
        return false;
    memset(s->marks, 255, links->face_count * sizeof *s->marks);
    for (uint32_t face = 0; face < links->face_count;) {
        const uint32_t node = r3d_face_instance(links, face)->node, first = s->queued;
        for (; face < links->face_count && r3d_face_instance(links, face)->node == node; face++) {
            const uint32_t shell = s->shell_count;
            if (s->marks[face] == R3D_NONE && !links->faces[face].is_void)
                closed[shell] = add_shell(s, face);
        }
        pool_shells(s, first, closed);
    }
    return true;
}

static uint32_t source_of(const r3d_half_edges *links, uint32_t face) {
    const r3d_meshlet *meshlet;
    const uint32_t place = r3d_face_place(links, face, &meshlet);
    return r3d_meshlet_sources(meshlet)[place];
}

/* Faces come by rising rank, so a shell's first member is always the one that it last gained. */
static bool list_members(const shell_search *s, r3d_shells *shells) {
    const r3d_half_edges *links = s->links;
    uint32_t count = 0;
    if (!r3d_task_extend(links->task, &shells->members, &count, s->shell_count + 1,
                         sizeof *shells->members))
        return false;
    memset(shells->members, 255, count * sizeof *shells->members);
    for (uint32_t face = 0; face < links->face_count; face++) {
        const uint32_t shell = s->marks[face] / 2;
        shells->of_source[source_of(links, face)] = s->marks[face];
        if (s->marks[face] == R3D_NONE)
            continue;
        const r3d_instance *instance = r3d_face_instance(links, face);
        const uint32_t rank = (uint32_t)(instance - links->mesh->instances) -
                              links->mesh->nodes[instance->node].first_instance;
        const r3d_shell_member last = shells->members[shell];
        if (last.rank != rank && last.rank != R3D_NONE) {
            if (!r3d_task_extend(links->task, &shells->members, &count, 1, sizeof last))
                return false;
            shells->members[count - 1] = last;
            shells->members[shell].next = count - 1;
        }
        shells->members[shell].rank = rank;
    }
    return true;
}

bool r3d_find_shells(const r3d_half_edges *links, r3d_shells *shells, void **blocks) {
    r3d_task *task = links->task;
    shell_search s = {.links = links};
    s.marks = r3d_task_scratch(task, links->face_count, sizeof *s.marks);
    s.queue = r3d_task_scratch(task, links->face_count, sizeof *s.queue);
    s.pools = r3d_task_zeroed_scratch(task, links->mesh->parts.count, sizeof *s.pools);
    if (!s.pools || !mark_faces(&s))
        return false;
    size_t sources = 0;
    for (uint32_t face = 0; face < links->face_count; face++)
        sources = source_of(links, face) < sources ? sources : source_of(links, face) + 1u;
    shells->of_source =
        r3d_heap_link(task->heap, blocks, r3d_task_alloc(task, sources, sizeof(uint32_t)));
    const bool done = shells->of_source && list_members(&s, shells);
    r3d_heap_link(task->heap, blocks, shells->members);
    return done;
}
