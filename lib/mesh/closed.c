/* Decides whether back faces are out of sight from outside. When in doubt the answer is no, which
 * only costs speed. It is yes if every half-edge has one opposite, each shell that they join holds
 * a positive volume, and no ray meets a back face first, as it would where a shell passes through
 * itself. Half-edges are matched within a meshlet, then within a bundle of meshlets, then across
 * all. */
#include "mesh/closed.h"

#include "mesh/rays.h"

enum { BUNDLE = 64, BUNDLE_TRIANGLES = BUNDLE * R3D_MESHLET_PRIMITIVES, MOST_RAYS = 1 << 22 };

/* The rays cost as much for a cube as for a large geometry. Among many, small ones go untested. */
enum { MANY_GEOMETRIES = 64, FEW_TRIANGLES = 256 };

typedef struct half_edge {
    uint64_t key; /* of its two ends, in either order */
    uint32_t piece;
    bool ascends, matched;
} half_edge;

/* Pieces of surface, as a forest whose roots hold the volumes, and their loose half-edges. */
typedef struct shell_set {
    uint32_t piece_count, edge_count;
    double *volumes;
    half_edge *edges;
    uint32_t *parents, *slots; /* only for matching */
} shell_set;

/* A worker's memory. */
typedef struct shell_scratch {
    r3d_rays *rays;
    shell_set shells;
} shell_scratch;

typedef struct closed_test {
    const r3d_prototype *prototype;
    const r3d_meshlet *meshlets;
    r3d_task *task;
    uint32_t bundle_triangles; /* at most */
    shell_scratch *scratches;
    shell_set *bundles;
    r3d_atomic open;
} closed_test;

static uint32_t root_of(uint32_t *parents, uint32_t i) {
    while (parents[i] != i)
        i = parents[i] = parents[parents[i]];
    return i;
}

static void join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Leaves only the roots, in order, and turns `parents` into each old piece's new number. */
static uint32_t renumber(uint32_t *parents, double *volumes, uint32_t count) {
    uint32_t roots = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double volume = volumes[i];
        const bool is_root = parents[i] == i;
        parents[i] = is_root ? roots++ : parents[parents[i]];
        volumes[parents[i]] = volume + (is_root ? 0 : volumes[parents[i]]);
    }
    return roots;
}

/* Six times the volume between a triangle and the origin, less a margin that keeps a wall with no
 * thickness from passing by a rounding error. */
static double volume_under(r3d_vec3 a, r3d_vec3 b, r3d_vec3 c) {
    const r3d_vec3 n = r3d_triangle_normal(a, b, c);
    const r3d_vec3 terms = {a.x * n.x, a.y * n.y, a.z * n.z};
    return terms.x + terms.y + terms.z - 1e-7 * (fabs(terms.x) + fabs(terms.y) + fabs(terms.z));
}

/* One meshlet's half-edges, each a byte for where it starts and one for where it ends. */
typedef struct half_edge_lists {
    uint64_t hashes[R3D_MESHLET_VERTICES];    /* of the positions */
    uint64_t ends_from[R3D_MESHLET_VERTICES]; /* a bit for each vertex that a half-edge leads to */
    uint8_t owners[R3D_MESHLET_VERTICES][R3D_MESHLET_VERTICES]; /* each half-edge's face */
    /* A half-edge is a second if its opposite came before it. */
    uint16_t firsts[3 * R3D_MESHLET_PRIMITIVES], seconds[3 * R3D_MESHLET_PRIMITIVES];
    uint32_t first_count, second_count, face_count;
} half_edge_lists;

/* Also gives each face's volume. Returns false if two faces have the same half-edge. */
static bool list_half_edges(half_edge_lists *w, const r3d_meshlet *meshlet, double *volumes) {
    const size_t count = meshlet->vertex_count;
    const uint32_t *words = r3d_meshlet_primitives(meshlet), total = meshlet->primitive_count;
    r3d_vec3 positions[R3D_MESHLET_VERTICES];
    for (size_t i = 0; i < count; i++) {
        const float *x = meshlet->data + i;
        positions[i] = r3d_vec3_make(x[0], x[count], x[2 * count]);
        w->hashes[i] = r3d_hash_floats(x[0], x[count], x[2 * count]);
        w->ends_from[i] = 0;
    }
    uint32_t edges = 0, seconds = 0, faces = 0;
    uint64_t repeated = 0;
    for (uint32_t t = 0; t < total; t++) {
        const uint32_t v[4] = {words[t] & 255, words[t] >> 8 & 255, words[t] >> 16 & 255,
                               words[t] & 255};
        if (w->hashes[v[0]] == w->hashes[v[1]] || w->hashes[v[1]] == w->hashes[v[2]] ||
            w->hashes[v[2]] == w->hashes[v[0]])
            continue;
        const uint64_t before[4] = {w->ends_from[v[0]], w->ends_from[v[1]], w->ends_from[v[2]],
                                    w->ends_from[v[0]]};
        for (uint32_t k = 0; k < 3; k++, edges++) {
            const uint32_t from = v[k], to = v[k + 1];
            repeated |= before[k] & UINT64_C(1) << to;
            w->ends_from[from] = before[k] | UINT64_C(1) << to;
            w->owners[from][to] = (uint8_t)faces;
            /* It stays on one list or the other, with no branch to mispredict. */
            w->firsts[edges - seconds] = w->seconds[seconds] = (uint16_t)(from | to << 8);
            seconds += (uint32_t)(before[k + 1] >> from & 1);
        }
        volumes[faces++] = volume_under(positions[v[0]], positions[v[1]], positions[v[2]]);
    }
    w->first_count = edges - seconds;
    w->second_count = seconds;
    w->face_count = faces;
    return !repeated;
}

static void join_faces(const half_edge_lists *w, uint32_t *parents) {
    uint8_t roots[R3D_MESHLET_PRIMITIVES];
    for (uint32_t f = 0; f < R3D_MESHLET_PRIMITIVES; f++)
        roots[f] = (uint8_t)f;
    for (uint32_t i = 0; i < w->second_count; i++) {
        const uint32_t from = w->seconds[i] & 255, to = w->seconds[i] >> 8u;
        const uint8_t a = roots[w->owners[from][to]], b = roots[w->owners[to][from]];
        const uint8_t low = a < b ? a : b, high = a < b ? b : a;
        /* Relabelling them all is a few vector steps, where a search would mispredict. */
        for (uint32_t f = 0; f < R3D_MESHLET_PRIMITIVES; f++)
            roots[f] = (uint8_t)(roots[f] - (roots[f] == high ? high - low : 0));
    }
    for (uint32_t f = 0; f < w->face_count; f++)
        parents[f] = roots[f];
}

static bool add_meshlet(shell_set *s, const r3d_meshlet *meshlet) {
    half_edge_lists w;
    uint32_t parents[R3D_MESHLET_PRIMITIVES];
    if (!list_half_edges(&w, meshlet, s->volumes + s->piece_count))
        return false;
    join_faces(&w, parents);
    const uint32_t pieces = renumber(parents, s->volumes + s->piece_count, w.face_count);
    half_edge *next = s->edges + s->edge_count;
    for (uint32_t i = 0; i < w.first_count; i++) {
        const uint32_t from = w.firsts[i] & 255, to = w.firsts[i] >> 8u;
        *next =
            (half_edge){w.hashes[from] + w.hashes[to], s->piece_count + parents[w.owners[from][to]],
                        w.hashes[from] < w.hashes[to], false};
        next += ~w.ends_from[to] >> from & 1;
    }
    s->edge_count = (uint32_t)(next - s->edges);
    s->piece_count += pieces;
    return true;
}

/* Joins the pieces whose half-edges are opposite, and leaves only the loose half-edges and the
 * joined pieces. Returns false if an edge has more than two. */
static bool match_half_edges(shell_set *s) {
    const r3d_table table = r3d_table_make(s->slots, r3d_table_size(s->edge_count));
    for (uint32_t i = 0; i < s->piece_count; i++)
        s->parents[i] = i;
    for (uint32_t i = 0; i < s->edge_count; i++) {
        half_edge *own = &s->edges[i];
        r3d_probe probe = r3d_table_probe(table, own->key);
        while (r3d_probe_next(&probe) && s->edges[probe.item].key != own->key) {
        }
        half_edge *other = &s->edges[r3d_probe_add(&probe, i)];
        if (other == own)
            continue;
        if (other->matched || other->ascends == own->ascends)
            return false;
        other->matched = own->matched = true;
        join(s->parents, own->piece, other->piece);
    }
    s->piece_count = renumber(s->parents, s->volumes, s->piece_count);
    uint32_t loose = 0;
    for (uint32_t i = 0; i < s->edge_count; i++) {
        s->edges[loose] = s->edges[i];
        s->edges[loose].piece = s->parents[s->edges[i].piece];
        loose += !s->edges[loose].matched;
    }
    s->edge_count = loose;
    return true;
}

static bool allocate_for_matching(r3d_task *task, shell_set *s, size_t pieces, size_t edges) {
    s->parents = r3d_task_scratch(task, pieces, sizeof *s->parents);
    s->slots = r3d_task_scratch(task, r3d_table_size(edges), sizeof *s->slots);
    return s->slots != NULL;
}

/* Copies the parts into one that is just large enough. A failure sets the task's error. */
static shell_set concatenate(r3d_task *task, const shell_set *parts, uint32_t count) {
    size_t pieces = 0, edges = 0;
    for (uint32_t i = 0; i < count; i++) {
        pieces += parts[i].piece_count;
        edges += parts[i].edge_count;
    }
    shell_set all = {.volumes = r3d_task_scratch(task, pieces, sizeof(double))};
    all.edges = r3d_task_scratch(task, edges, sizeof(half_edge));
    for (const shell_set *part = parts; all.edges && part < parts + count; part++) {
        half_edge *added = all.edges + all.edge_count;
        memcpy(added, part->edges, part->edge_count * sizeof *added);
        for (uint32_t i = 0; all.piece_count && i < part->edge_count; i++)
            added[i].piece += all.piece_count;
        memcpy(all.volumes + all.piece_count, part->volumes, part->piece_count * sizeof(double));
        all.piece_count += part->piece_count;
        all.edge_count += part->edge_count;
    }
    return all;
}

static bool allocate_scratch(const closed_test *c, shell_scratch *b) {
    const size_t faces = c->bundle_triangles;
    b->shells.volumes = r3d_task_scratch(c->task, faces, sizeof(double));
    b->shells.edges = r3d_task_scratch(c->task, 3 * faces, sizeof(half_edge));
    b->rays = r3d_task_scratch(c->task, 1, sizeof *b->rays);
    if (b->rays)
        r3d_rays_init(b->rays, &c->prototype->bounds, c->prototype->origin);
    return allocate_for_matching(c->task, &b->shells, faces, 3 * faces);
}

static void examine_bundle(void *context, r3d_slice bundle) {
    closed_test *c = context;
    shell_scratch *b = &c->scratches[bundle.worker];
    if (r3d_atomic_load(&c->open) || (!b->rays && !allocate_scratch(c, b)))
        return;
    shell_set s = b->shells;
    bool good = true;
    for (uint32_t i = bundle.first, rays = 0; good && i < bundle.end; i++)
        if (c->meshlets[i].kind == R3D_TRIANGLES) {
            rays += r3d_rays_cast(b->rays, &c->meshlets[i]);
            good = add_meshlet(&s, &c->meshlets[i]) && rays < MOST_RAYS;
        }
    if (good && match_half_edges(&s))
        c->bundles[bundle.index] = concatenate(c->task, &s, 1);
    else
        r3d_atomic_swap(&c->open, 1);
}

static bool rays_see_a_back(const closed_test *c, uint32_t workers) {
    r3d_rays *all = NULL;
    for (uint32_t i = 0; i < workers; i++)
        if (all && c->scratches[i].rays)
            r3d_rays_merge(all, c->scratches[i].rays);
        else if (!all)
            all = c->scratches[i].rays;
    return !all || r3d_rays_see_a_back(all);
}

bool r3d_build_closed(r3d_build *build) {
    r3d_task *task = build->task;
    const r3d_mesh *mesh = build->mesh;
    r3d_prototype *made = build->prototype;
    const uint32_t triangles = made->counts[R3D_TRIANGLES - 1];
    /* The rays are spread over the bounds, so with specks they would miss the body. */
    if (build->options.skips_culling || build->options.keeps_indices || build->has_boundary ||
        !triangles || made->has_specks ||
        (build->number >= MANY_GEOMETRIES && triangles < FEW_TRIANGLES))
        return true;
    const uint32_t workers = r3d_jobs_worker_count(task->jobs);
    const uint32_t first = mesh->groups[made->first_group].first_meshlet;
    const uint32_t count = mesh->meshlet_count - first, bundles = r3d_slice_count(count, BUNDLE);
    closed_test c = {.prototype = made,
                     .meshlets = mesh->meshlets + first,
                     .task = task,
                     .bundle_triangles =
                         triangles < BUNDLE_TRIANGLES ? triangles : BUNDLE_TRIANGLES};
    c.scratches = r3d_task_zeroed_scratch(task, workers, sizeof *c.scratches);
    c.bundles = r3d_task_zeroed_scratch(task, bundles, sizeof *c.bundles);
    if (!r3d_task_run(task, count, BUNDLE, examine_bundle, &c, r3d_build_share(build, 0.9f)))
        return false;
    if (r3d_atomic_load(&c.open) || rays_see_a_back(&c, workers))
        return true;
    shell_set all = concatenate(task, c.bundles, bundles);
    if (!allocate_for_matching(task, &all, all.piece_count, all.edge_count))
        return false;
    made->closed = match_half_edges(&all) && !all.edge_count && all.piece_count;
    for (uint32_t i = 0; i < all.piece_count; i++)
        made->closed &= all.volumes[i] > 0;
    return true;
}
