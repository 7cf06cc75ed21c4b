/* Decides whether back faces are out of sight from outside. When in doubt the answer is no, which
 * only costs speed. It is yes if every side has one opposite, each shell that they join holds a
 * positive volume, and no ray meets a back face first, as it would where a shell passes through
 * itself. Sides are matched within a meshlet, then within a bundle of meshlets, then across all. */
#include "mesh/build.h"
#include "mesh/rays.h"

enum { BUNDLE = 64, BUNDLE_TRIANGLES = BUNDLE * R3D_MESHLET_PRIMITIVES, MOST_RAYS = 1 << 22 };

typedef struct side {
    uint64_t key; /* of its two ends, in either order */
    uint32_t piece;
    bool ascends, matched;
} side;

/* Pieces of surface, as a forest whose roots hold the volumes, and their loose sides. */
typedef struct shells {
    uint32_t piece_count, side_count;
    uint32_t *parents;
    double *volumes;
    side *sides;
} shells;

/* A worker's memory. */
typedef struct bench {
    r3d_rays *rays;
    uint32_t *slots;
    shells shells;
} bench;

typedef struct closing {
    const r3d_mesh *mesh;
    r3d_heap *heap;
    uint32_t bundle_triangles; /* at most */
    bench *benches;
    shells *bundles;
    r3d_atomic open, out_of_memory;
} closing;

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

/* Six times the volume between a triangle and the origin, less a margin that keeps a sheet with two
 * sides from passing by a rounding error. */
static double volume_under(r3d_vec3 a, r3d_vec3 b, r3d_vec3 c) {
    const r3d_vec3 n = r3d_triangle_normal(a, b, c);
    const r3d_vec3 terms = {a.x * n.x, a.y * n.y, a.z * n.z};
    return terms.x + terms.y + terms.z - 1e-7 * (fabs(terms.x) + fabs(terms.y) + fabs(terms.z));
}

/* One meshlet's sides, each a byte for where it starts and one for where it ends. */
typedef struct wiring {
    uint64_t places[R3D_MESHLET_VERTICES];   /* hashes of the positions */
    uint64_t leads_to[R3D_MESHLET_VERTICES]; /* a bit for the end of each side from the vertex */
    uint8_t owners[R3D_MESHLET_VERTICES][R3D_MESHLET_VERTICES]; /* the face that has the side */
    /* A side is a second if its opposite came before it. */
    uint16_t firsts[3 * R3D_MESHLET_PRIMITIVES], seconds[3 * R3D_MESHLET_PRIMITIVES];
    uint32_t first_count, second_count, face_count;
} wiring;

/* Also gives each face's volume. Returns false if two faces have the same side. */
static bool wire(wiring *w, const r3d_meshlet *meshlet, double *volumes) {
    const size_t count = meshlet->vertex_count;
    const uint32_t *words = r3d_meshlet_primitives(meshlet), total = meshlet->primitive_count;
    r3d_vec3 positions[R3D_MESHLET_VERTICES];
    for (size_t i = 0; i < count; i++) {
        const float *x = meshlet->data + i;
        positions[i] = r3d_vec3_make(x[0], x[count], x[2 * count]);
        w->places[i] = r3d_hash_floats(x[0], x[count], x[2 * count]);
        w->leads_to[i] = 0;
    }
    uint32_t sides = 0, seconds = 0, faces = 0;
    uint64_t repeated = 0;
    for (uint32_t t = 0; t < total; t++) {
        const uint32_t v[4] = {words[t] & 255, words[t] >> 8 & 255, words[t] >> 16 & 255,
                               words[t] & 255};
        if (w->places[v[0]] == w->places[v[1]] || w->places[v[1]] == w->places[v[2]] ||
            w->places[v[2]] == w->places[v[0]])
            continue;
        const uint64_t before[4] = {w->leads_to[v[0]], w->leads_to[v[1]], w->leads_to[v[2]],
                                    w->leads_to[v[0]]};
        for (uint32_t k = 0; k < 3; k++, sides++) {
            const uint32_t from = v[k], to = v[k + 1];
            repeated |= before[k] & UINT64_C(1) << to;
            w->leads_to[from] = before[k] | UINT64_C(1) << to;
            w->owners[from][to] = (uint8_t)faces;
            /* It stays on one list or the other, with no branch to mispredict. */
            w->firsts[sides - seconds] = w->seconds[seconds] = (uint16_t)(from | to << 8);
            seconds += (uint32_t)(before[k + 1] >> from & 1);
        }
        volumes[faces++] = volume_under(positions[v[0]], positions[v[1]], positions[v[2]]);
    }
    w->first_count = sides - seconds;
    w->second_count = seconds;
    w->face_count = faces;
    return !repeated;
}

static void join_faces(const wiring *w, uint32_t *parents) {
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

static bool add_meshlet(shells *s, const r3d_meshlet *meshlet) {
    wiring w;
    uint32_t parents[R3D_MESHLET_PRIMITIVES];
    if (!wire(&w, meshlet, s->volumes + s->piece_count))
        return false;
    join_faces(&w, parents);
    const uint32_t pieces = renumber(parents, s->volumes + s->piece_count, w.face_count);
    side *next = s->sides + s->side_count;
    for (uint32_t i = 0; i < w.first_count; i++) {
        const uint32_t from = w.firsts[i] & 255, to = w.firsts[i] >> 8u;
        *next = (side){w.places[from] + w.places[to], s->piece_count + parents[w.owners[from][to]],
                       w.places[from] < w.places[to], false};
        next += ~w.leads_to[to] >> from & 1;
    }
    s->side_count = (uint32_t)(next - s->sides);
    s->piece_count += pieces;
    return true;
}

/* Joins the pieces whose sides are opposite, and leaves only the loose sides and the joined pieces.
 * Returns false if an edge has more than two. */
static bool match_sides(shells *s, uint32_t *slots) {
    const r3d_table table = r3d_table_make(slots, r3d_table_size(s->side_count));
    for (uint32_t i = 0; i < s->piece_count; i++)
        s->parents[i] = i;
    for (uint32_t i = 0; i < s->side_count; i++) {
        side *own = &s->sides[i];
        r3d_probe probe = r3d_table_probe(table, own->key);
        while (r3d_probe_next(&probe) && s->sides[probe.item].key != own->key) {
        }
        side *other = &s->sides[r3d_probe_add(&probe, i)];
        if (other == own)
            continue;
        if (other->matched || other->ascends == own->ascends)
            return false;
        other->matched = own->matched = true;
        join(s->parents, own->piece, other->piece);
    }
    s->piece_count = renumber(s->parents, s->volumes, s->piece_count);
    uint32_t loose = 0;
    for (uint32_t i = 0; i < s->side_count; i++) {
        s->sides[loose] = s->sides[i];
        s->sides[loose].piece = s->parents[s->sides[i].piece];
        loose += !s->sides[loose].matched;
    }
    s->side_count = loose;
    return true;
}

/* A copy of a bundle's result that is just large enough. */
static bool keep(r3d_heap *heap, shells *kept, const shells *s) {
    *kept = (shells){s->piece_count, s->side_count, NULL,
                     r3d_heap_alloc(heap, s->piece_count, sizeof *s->volumes),
                     r3d_heap_alloc(heap, s->side_count, sizeof *s->sides)};
    if (!kept->volumes || !kept->sides)
        return false;
    memcpy(kept->volumes, s->volumes, s->piece_count * sizeof *s->volumes);
    memcpy(kept->sides, s->sides, s->side_count * sizeof *s->sides);
    return true;
}

static bool equip(closing *c, bench *b) {
    const size_t faces = c->bundle_triangles;
    b->rays = r3d_heap_alloc(c->heap, 1, sizeof *b->rays);
    b->slots = r3d_heap_alloc(c->heap, r3d_table_size(3 * faces), sizeof *b->slots);
    b->shells.parents = r3d_heap_alloc(c->heap, faces, sizeof(uint32_t));
    b->shells.volumes = r3d_heap_alloc(c->heap, faces, sizeof(double));
    b->shells.sides = r3d_heap_alloc(c->heap, 3 * faces, sizeof(side));
    if (b->rays)
        r3d_rays_init(b->rays, c->mesh);
    return b->rays && b->slots && b->shells.parents && b->shells.volumes && b->shells.sides;
}

static void examine_bundle(void *context, uint32_t bundle, uint32_t worker) {
    closing *c = context;
    bench *b = &c->benches[worker];
    if (r3d_atomic_load(&c->open) || r3d_atomic_load(&c->out_of_memory))
        return;
    if (!b->rays && !equip(c, b)) {
        r3d_atomic_swap(&c->out_of_memory, 1);
        return;
    }
    shells s = b->shells;
    bool good = true;
    for (uint32_t i = bundle * BUNDLE, rays = 0;
         good && i < c->mesh->meshlet_count && i / BUNDLE == bundle; i++)
        if (c->mesh->meshlets[i].kind == R3D_TRIANGLES) {
            rays += r3d_rays_cast(b->rays, &c->mesh->meshlets[i]);
            good = add_meshlet(&s, &c->mesh->meshlets[i]) && rays < MOST_RAYS;
        }
    if (!good || !match_sides(&s, b->slots))
        r3d_atomic_swap(&c->open, 1);
    else if (!keep(c->heap, &c->bundles[bundle], &s))
        r3d_atomic_swap(&c->out_of_memory, 1);
}

static void finish_shells(r3d_heap *heap, const shells *s) {
    r3d_heap_free(heap, s->parents);
    r3d_heap_free(heap, s->volumes);
    r3d_heap_free(heap, s->sides);
}

static bool append(r3d_task *task, shells *all, const shells *part) {
    if (!r3d_task_reserve(task, &all->volumes, (size_t)all->piece_count + part->piece_count,
                          sizeof(double)) ||
        !r3d_task_reserve(task, &all->sides, (size_t)all->side_count + part->side_count,
                          sizeof(side)))
        return false;
    for (uint32_t i = 0; i < part->side_count; i++) {
        all->sides[all->side_count] = part->sides[i];
        all->sides[all->side_count++].piece += all->piece_count;
    }
    for (uint32_t i = 0; i < part->piece_count; i++)
        all->volumes[all->piece_count++] = part->volumes[i];
    return true;
}

static bool judge_shells(r3d_build *build, const shells *bundles, uint32_t count) {
    r3d_task *task = build->task;
    shells all = {0};
    uint32_t *slots = NULL;
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++)
        done = append(task, &all, &bundles[i]);
    done = done && r3d_task_reserve(task, &all.parents, all.piece_count, sizeof(uint32_t)) &&
           r3d_task_reserve(task, &slots, r3d_table_size(all.side_count), sizeof *slots);
    bool closed = done && match_sides(&all, slots) && !all.side_count && all.piece_count;
    for (uint32_t i = 0; closed && i < all.piece_count; i++)
        closed = all.volumes[i] > 0;
    build->mesh->closed = closed;
    r3d_heap_free(task->heap, slots);
    finish_shells(task->heap, &all);
    return done;
}

static bool rays_see_a_back(const closing *c, uint32_t workers) {
    r3d_rays *all = NULL;
    for (uint32_t i = 0; i < workers; i++)
        if (all && c->benches[i].rays)
            r3d_rays_merge(all, c->benches[i].rays);
        else if (!all)
            all = c->benches[i].rays;
    return !all || r3d_rays_see_a_back(all);
}

bool r3d_build_closed(r3d_build *build) {
    r3d_task *task = build->task;
    const r3d_mesh *mesh = build->mesh;
    const uint32_t triangles = mesh->info.triangle_count;
    /* The rays are spread over the bounds, so with specks they would miss the body. */
    if (build->has_boundary || !triangles || mesh->has_specks)
        return true;
    const uint32_t workers = r3d_jobs_worker_count(task->jobs);
    const uint32_t count = (mesh->meshlet_count + BUNDLE - 1) / BUNDLE;
    closing c = {.mesh = mesh,
                 .heap = task->heap,
                 .bundle_triangles = triangles < BUNDLE_TRIANGLES ? triangles : BUNDLE_TRIANGLES};
    bool done = (c.benches = r3d_task_zeroed(task, workers, sizeof *c.benches)) != NULL &&
                (c.bundles = r3d_task_zeroed(task, count, sizeof *c.bundles)) != NULL &&
                r3d_task_run(task, count, examine_bundle, &c, r3d_build_share(build, 0.9f)) &&
                (!r3d_atomic_load(&c.out_of_memory) || r3d_task_out_of_memory(task));
    if (done && !r3d_atomic_load(&c.open) && !rays_see_a_back(&c, workers))
        done = judge_shells(build, c.bundles, count);
    for (uint32_t i = 0; c.bundles && i < count; i++)
        finish_shells(task->heap, &c.bundles[i]);
    for (uint32_t i = 0; c.benches && i < workers; i++) {
        finish_shells(task->heap, &c.benches[i].shells);
        r3d_heap_free(task->heap, c.benches[i].rays);
        r3d_heap_free(task->heap, c.benches[i].slots);
    }
    r3d_heap_free(task->heap, c.bundles);
    r3d_heap_free(task->heap, c.benches);
    return done;
}
