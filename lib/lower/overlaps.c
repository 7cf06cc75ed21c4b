#include "lower/overlaps.h"

#include "base/sort.h"

enum { JOB_LEAVES = 32, RUN_PAIRS = 126 };

/* The budgets: so many for any frame, and so many more for each shape. */
enum { BASE_TESTS = 1 << 24, TESTS_EACH = 256, BASE_PAIRS = 1 << 20, PAIRS_EACH = 32 };
/* Tests are counted in bulk, so that the total fits its 32 bits. */
enum { TEST_BULK = 64 };

typedef struct pair_run {
    struct pair_run *next;
    uint32_t count;
    struct {
        uint32_t behind, front;
    } pairs[RUN_PAIRS];
} pair_run;

typedef struct pair_job {
    const r3d_pass *pass;
    const r3d_shapes *shapes;
    const r3d_bvh *bvh;
    pair_run **runs; /* one chain for each job */
    r3d_atomic tests, pairs;
    uint64_t max_tests, max_pairs;
} pair_job;

typedef struct pair_search {
    const r3d_shapes *shapes;
    r3d_cursor *cursor;
    pair_run *runs;
    uint32_t tests, pairs;
} pair_search;

/* Whether some edge of `a` has all of `b` on or outside it. It is exact, so triangles that share
 * an edge or a corner are apart. A triangle's fourth corner repeats its first. */
static bool separates(const r3d_shape *a, const r3d_shape *b) {
    for (uint32_t i = 0; i < a->corners; i++) {
        const int64_t dx = a->x[(i + 1) & 3] - a->x[i], dy = a->y[(i + 1) & 3] - a->y[i];
        const int64_t edge = dx * a->y[i] - dy * a->x[i];
        int64_t inside = 0;
        for (uint32_t k = 0; k < 4; k++)
            inside |= edge - (dx * b->y[k] - dy * b->x[k]);
        if (inside >= 0)
            return true;
    }
    return false;
}

static r3d_relation relate(const r3d_shape *a, const r3d_shape *b) {
    if (separates(a, b) || separates(b, a))
        return R3D_APART;
    if (r3d_shape_clears(a, b))
        return R3D_IN_FRONT;
    if (r3d_shape_clears(b, a))
        return R3D_BEHIND;
    r3d_corner of_a[4], of_b[4];
    return r3d_relate(a, r3d_shape_polygon(a, of_a), b, r3d_shape_polygon(b, of_b));
}

static void add_pair(pair_search *search, const r3d_shape *behind, const r3d_shape *front) {
    pair_run *run = search->runs;
    search->pairs++;
    if (!run || run->count == RUN_PAIRS) {
        run = r3d_cursor_alloc(search->cursor, sizeof *run);
        if (!run)
            return;
        run->next = search->runs;
        run->count = 0;
        search->runs = run;
    }
    run->pairs[run->count].behind = (uint32_t)(behind - search->shapes->items);
    run->pairs[run->count++].front = (uint32_t)(front - search->shapes->items);
}

static void test_pairs(pair_search *search, const r3d_shape *shape, r3d_shape *const *others,
                       uint32_t count) {
    search->tests += count;
    for (uint32_t i = 0; i < count; i++) {
        if (!r3d_order_matters(search->shapes, shape, others[i]))
            continue;
        const r3d_relation relation = relate(shape, others[i]);
        if (relation == R3D_BEHIND || relation == R3D_CROSSING)
            add_pair(search, shape, others[i]);
        if (relation == R3D_IN_FRONT || relation == R3D_CROSSING)
            add_pair(search, others[i], shape);
    }
}

/* Pairs the shape in `slot` with those in later slots. */
static void pair_slot(pair_search *search, const r3d_bvh *bvh, uint32_t slot, r3d_leaves leaves) {
    enum { ROOM = 8 * R3D_FANOUT };
    const r3d_extent extent = bvh->extents[0][slot];
    r3d_shape *others[ROOM];
    uint32_t count = 0;
    for (uint32_t i = 0; i < leaves.count; i++) {
        if (!r3d_extents_meet(extent, bvh->extents[1][leaves.items[i]]))
            continue;
        for (uint32_t other = leaves.items[i] * R3D_FANOUT, k = 0; k < R3D_FANOUT; k++, other++) {
            others[count] = bvh->slots[other];
            count += (uint32_t)r3d_extents_meet(extent, bvh->extents[0][other]) & (other > slot);
        }
        if (count > ROOM - R3D_FANOUT) {
            test_pairs(search, bvh->slots[slot], others, count);
            count = 0;
        }
    }
    test_pairs(search, bvh->slots[slot], others, count);
}

static void pair_leaf(pair_search *search, const r3d_bvh *bvh, uint32_t leaf, uint32_t worker) {
    const bool is_long = r3d_leaf_is_long(bvh, leaf);
    r3d_leaves leaves = {0};
    if (!is_long)
        leaves = r3d_bvh_search(bvh, (r3d_query){.extent = bvh->extents[1][leaf], .first = leaf},
                                worker);
    for (uint32_t slot = leaf * R3D_FANOUT; slot < (leaf + 1) * R3D_FANOUT; slot++) {
        if (bvh->extents[0][slot] == R3D_NO_EXTENT)
            continue;
        r3d_corner corners[4];
        if (is_long)
            leaves =
                r3d_bvh_search(bvh,
                               (r3d_query){bvh->extents[0][slot], leaf,
                                           r3d_shape_polygon(bvh->slots[slot], corners), -R3D_SEAL},
                               worker);
        search->tests += is_long || slot % R3D_FANOUT == 0 ? leaves.count : 0;
        pair_slot(search, bvh, slot, leaves);
    }
}

/* The totals only grow, so whether they end over budget does not depend on the threads. */
static bool over_budget(pair_job *job) {
    return r3d_atomic_load(&job->tests) > job->max_tests / TEST_BULK ||
           r3d_atomic_load(&job->pairs) > job->max_pairs;
}

static void pair_leaves(void *context, uint32_t index, uint32_t worker) {
    pair_job *job = context;
    const r3d_bvh *bvh = job->bvh;
    pair_search search = {.shapes = job->shapes, .cursor = &job->pass->cursors[worker]};
    const uint32_t first = index * JOB_LEAVES;
    for (uint32_t leaf = first; leaf < first + JOB_LEAVES && leaf < bvh->sizes[1]; leaf++) {
        if ((leaf == first || !search.tests) && over_budget(job))
            break;
        pair_leaf(&search, bvh, leaf, worker);
        if (search.tests > TEST_BULK * TEST_BULK) {
            r3d_atomic_add(&job->tests, search.tests / TEST_BULK);
            r3d_atomic_add(&job->pairs, search.pairs);
            search.tests = search.pairs = 0;
        }
    }
    r3d_atomic_add(&job->pairs, search.pairs);
    job->runs[index] = search.runs;
}

static void index_pairs(r3d_overlaps *overlaps, pair_run *const *runs, uint32_t jobs,
                        uint32_t shapes) {
    r3d_buckets_clear(overlaps->starts, shapes);
    for (uint32_t job = 0; job < jobs; job++)
        for (const pair_run *run = runs[job]; run; run = run->next)
            for (uint32_t i = 0; i < run->count; i++)
                r3d_buckets_count(overlaps->starts, run->pairs[i].behind);
    r3d_buckets_sum(overlaps->starts, shapes);
    for (uint32_t job = 0; job < jobs; job++)
        for (const pair_run *run = runs[job]; run; run = run->next)
            for (uint32_t i = 0; i < run->count; i++)
                overlaps->fronts[r3d_buckets_place(overlaps->starts, run->pairs[i].behind)] =
                    run->pairs[i].front;
}

bool r3d_overlaps_find(r3d_overlaps *overlaps, const r3d_pass *pass, const r3d_shapes *shapes,
                       const r3d_bvh *bvh) {
    const uint32_t jobs = (bvh->sizes[1] + JOB_LEAVES - 1) / JOB_LEAVES;
    const uint64_t max_pairs = BASE_PAIRS + (uint64_t)PAIRS_EACH * shapes->count;
    pair_job job = {.pass = pass,
                    .shapes = shapes,
                    .bvh = bvh,
                    .runs = r3d_arena_alloc(pass->arena, jobs, sizeof(pair_run *)),
                    .max_tests = BASE_TESTS + (uint64_t)TESTS_EACH * shapes->count,
                    .max_pairs = max_pairs < INT32_MAX ? max_pairs : INT32_MAX};
    if (!job.runs)
        return false;
    r3d_jobs_run(pass->jobs, jobs, pair_leaves, &job);
    if (over_budget(&job))
        return false;
    overlaps->starts = r3d_arena_alloc(pass->arena, shapes->count + 1, sizeof(uint32_t));
    overlaps->fronts = r3d_arena_alloc(pass->arena, r3d_atomic_load(&job.pairs), sizeof(uint32_t));
    if (pass->arena->failed)
        return false;
    index_pairs(overlaps, job.runs, jobs, shapes->count);
    return true;
}
