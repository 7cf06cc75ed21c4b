/* A polygon is hidden if some occluder hides its centre, and all that this one leaves of it is
 * hidden too. So most visible shapes cost one look at one point. */
#include "lower/occluders.h"

#include <string.h>

/* How far a backend that rounds corners to whole pixels may pull an occluder back from a shape. */
#define ROUNDING_MARGIN 1.0

enum {
    MAX_REMNANTS = 192,
    REMNANT_CORNERS = 1024,
    FEW_OCCLUDERS = 24,
    MAX_OCCLUDERS = 1 << 16,
    CLIP_EFFORT = 24,
    JOB_LEAVES = 64,
    JOB_EFFORT = 4 << 20
};

/* A part that is not yet known to be hidden, and how many of the occluders may touch it. */
typedef struct remnant {
    r3d_polygon polygon;
    uint32_t occluders;
} remnant;

struct r3d_occlusion_test {
    const r3d_shapes *shapes;
    double margin;
    uint32_t count;
    remnant remnants[MAX_REMNANTS];
    r3d_corner corners[REMNANT_CORNERS];
    r3d_clip_room room;
};

r3d_occlusion_test *r3d_occlusion_test_make(const r3d_pass *pass, const r3d_shapes *shapes) {
    r3d_occlusion_test *occlusion = r3d_arena_alloc(pass->arena, 1, sizeof *occlusion);
    if (occlusion) {
        const bool precise = pass->target.samples || pass->target.can & R3D_CAN_SUBPIXEL;
        occlusion->shapes = shapes;
        occlusion->margin = precise ? 0 : ROUNDING_MARGIN * R3D_UNITS;
    }
    return occlusion;
}

static r3d_range grow_within(r3d_range range, double margin, r3d_range limits) {
    return (r3d_range){range.low - margin > limits.low ? range.low - margin : limits.low,
                       range.high + margin < limits.high ? range.high + margin : limits.high};
}

static r3d_bounds reach_of(const r3d_occlusion_test *occlusion, r3d_polygon polygon) {
    const r3d_bounds bounds = r3d_polygon_bounds(polygon), screen = occlusion->shapes->screen;
    return (r3d_bounds){grow_within(bounds.x, occlusion->margin, screen.x),
                        grow_within(bounds.y, occlusion->margin, screen.y)};
}

static inline r3d_plane side_of_occluder(const r3d_shape *occluder, uint32_t edge) {
    return r3d_plane_grow(r3d_shape_side(occluder, edge), R3D_SEAL);
}

/* A later face hides an earlier one only where it is really no farther. With the tolerance in its
 * favour, three that are nearly coplanar could each hide the next, and leave a hole. */
static r3d_plane hiding_lead(const r3d_shape *occluder, const r3d_shape *shape) {
    r3d_plane lead = r3d_shape_lead(occluder, shape);
    if (occluder->id > shape->id && !r3d_is_stroke(shape))
        lead.c += shape->nearest * 1e-11 - occluder->tolerance;
    return r3d_plane_grow(lead, R3D_SEAL);
}

static bool hides_point(const r3d_shape *occluder, const r3d_shape *shape, r3d_corner point) {
    bool inside = occluder != shape;
    for (uint32_t edge = 0; edge < 3 && inside; edge++)
        inside = r3d_plane_at(side_of_occluder(occluder, edge), point.x, point.y) > 0;
    return inside && (r3d_shape_clears(occluder, shape) ||
                      r3d_plane_at(hiding_lead(occluder, shape), point.x, point.y) > 0);
}

static r3d_extent extent_of_point(const r3d_occlusion_test *occlusion, r3d_corner point) {
    return r3d_extent_of(occlusion->shapes, (r3d_bounds){{point.x, point.x}, {point.y, point.y}});
}

static void swap(r3d_shape **a, r3d_shape **b) {
    r3d_shape *first = *a;
    *a = *b;
    *b = first;
}

/* One that is found moves forwards, as it is likely to hide more. */
static const r3d_shape *find_occluder(const r3d_occlusion_test *occlusion, const r3d_shape *shape,
                                      r3d_corner point, r3d_shape **occluders, uint32_t count,
                                      int64_t *effort) {
    const r3d_extent extent = extent_of_point(occlusion, point);
    for (uint32_t i = 0; i < count && --*effort > 0; i++) {
        if (r3d_extents_meet(extent, occluders[i]->extent) &&
            hides_point(occluders[i], shape, point)) {
            swap(&occluders[i], &occluders[i / 8]);
            return occluders[i / 8];
        }
    }
    return NULL;
}

static uint32_t keep_nearby(r3d_extent extent, r3d_shape **occluders, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (r3d_extents_meet(extent, occluders[i]->extent))
            swap(&occluders[kept++], &occluders[i]);
    return kept;
}

/* Stacks up what `occluder` leaves of a part. Returns false if there is no room for it. The
 * occluder is sealed once more for cutting, and twice to decide on a cut, so that what it leaves is
 * clear of it. */
static bool subtract(r3d_occlusion_test *occlusion, const r3d_shape *shape, remnant part,
                     const r3d_shape *occluder) {
    r3d_corner *next = part.polygon.at;
    r3d_polygon inside = {memcpy(occlusion->room.at[0], next, part.polygon.count * sizeof *next),
                          part.polygon.count};
    const uint32_t sides = r3d_shape_clears(occluder, shape) ? 3 : 4;
    for (uint32_t i = 0; i < sides; i++) {
        r3d_plane side = i < 3 ? side_of_occluder(occluder, i) : hiding_lead(occluder, shape);
        if (r3d_polygon_range(inside, r3d_plane_grow(side, 2 * R3D_SEAL)).low >= 0)
            continue;
        side = r3d_plane_grow(side, R3D_SEAL);
        if (occlusion->count == MAX_REMNANTS ||
            next > occlusion->corners + REMNANT_CORNERS - R3D_MAX_CORNERS ||
            inside.count + 4 > R3D_MAX_CORNERS)
            return false;
        const r3d_polygon outside = r3d_polygon_clip(inside, r3d_plane_flip(side), 0, next);
        occlusion->remnants[occlusion->count++] = (remnant){outside, part.occluders};
        next += outside.count;
        if (i + 1 < sides)
            inside = r3d_polygon_clip(inside, side, 0,
                                      occlusion->room.at[inside.at == occlusion->room.at[0]]);
    }
    return true;
}

bool r3d_is_hidden(r3d_occlusion_test *occlusion, const r3d_shape *shape, r3d_polygon part,
                   r3d_shape **occluders, uint32_t count, int64_t *effort) {
    r3d_corner box[4];
    if (occlusion->margin > 0 || r3d_is_stroke(shape))
        part = r3d_polygon_within(r3d_polygon_rectangle(reach_of(occlusion, part), box), part,
                                  occlusion->margin, &occlusion->room);
    if (part.count < 3)
        return false;
    part.at = memcpy(occlusion->corners, part.at, part.count * sizeof *part.at);
    occlusion->remnants[0] = (remnant){part, count};
    for (occlusion->count = 1; occlusion->count > 0; *effort -= CLIP_EFFORT) {
        remnant top = occlusion->remnants[--occlusion->count];
        if (top.occluders > FEW_OCCLUDERS && top.occluders < *effort / 16) {
            const r3d_extent extent =
                r3d_extent_of(occlusion->shapes, r3d_polygon_bounds(top.polygon));
            *effort -= top.occluders;
            top.occluders = keep_nearby(extent, occluders, top.occluders);
        }
        const r3d_shape *occluder = find_occluder(occlusion, shape, r3d_polygon_center(top.polygon),
                                                  occluders, top.occluders, effort);
        if (!occluder || !subtract(occlusion, shape, top, occluder))
            return false;
    }
    return true;
}

/* ---- Whole shapes ---- */

typedef struct hide_job {
    const r3d_bvh *bvh;
    r3d_occlusion_test *tests[R3D_MAX_THREADS];
    r3d_shape **occluders; /* `room` of them for each worker */
    uint32_t room;
} hide_job;

typedef struct hide_search {
    const r3d_bvh *bvh;
    r3d_occlusion_test *occlusion;
    uint32_t worker;
    bool is_long;      /* the leaf at hand holds long shapes */
    r3d_leaves leaves; /* if not, those that it meets */
    r3d_shape **occluders;
    uint32_t room;
    r3d_shape *last; /* the one that hid the last hidden shape's centre */
    int64_t effort;
} hide_search;

/* Lists the occluders that meet this part of `shape`, and come near enough to hide some of it. */
static uint32_t gather(hide_search *search, const r3d_shape *shape, r3d_polygon part,
                       r3d_extent extent) {
    const r3d_bvh *bvh = search->bvh;
    if (search->is_long)
        search->leaves = r3d_bvh_search(bvh,
                                        (r3d_query){extent, 0, part,
                                                    part.count > 1 && search->occlusion->margin == 0
                                                        ? -R3D_SEAL
                                                        : search->occlusion->margin},
                                        search->worker);
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->leaves.count && count + R3D_FANOUT <= search->room; i++) {
        const uint32_t leaf = search->leaves.items[i];
        if (!r3d_extents_meet(extent, bvh->extents[1][leaf]))
            continue;
        for (uint32_t slot = leaf * R3D_FANOUT, k = 0; k < R3D_FANOUT; k++, slot++) {
            search->occluders[count] = bvh->slots[slot];
            count += r3d_extents_meet(extent, bvh->extents[0][slot]);
        }
    }
    search->effort -= search->leaves.count + count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        r3d_shape *other = search->occluders[i];
        search->occluders[kept] = other;
        kept += (uint32_t)other->occludes & (other->nearest >= shape->farthest) & (other != shape);
    }
    return kept;
}

static bool is_shape_hidden(hide_search *search, const r3d_shape *shape) {
    r3d_occlusion_test *occlusion = search->occlusion;
    r3d_corner corners[4];
    const r3d_polygon polygon = r3d_shape_polygon(shape, corners);
    r3d_corner center = r3d_polygon_center(polygon);
    /* In a stack of shapes, one hides most of the others. */
    int64_t once = (int64_t)CLIP_EFFORT * 2;
    if (search->last && r3d_extents_meet(search->last->extent, shape->extent) &&
        hides_point(search->last, shape, center) &&
        r3d_is_hidden(occlusion, shape, polygon, &search->last, 1, &once))
        return true;
    if (search->effort <= 0)
        return false;

    uint32_t count =
        gather(search, shape, (r3d_polygon){&center, 1}, extent_of_point(occlusion, center));
    r3d_shape *nearest = NULL;
    for (uint32_t i = 0; i < count; i++) {
        r3d_shape *other = search->occluders[i];
        if ((!nearest || other->nearest >= nearest->nearest) && hides_point(other, shape, center))
            nearest = other;
    }
    if (!nearest)
        return false;
    search->last = nearest;
    count = gather(search, shape, polygon,
                   r3d_extent_of(occlusion->shapes, reach_of(occlusion, polygon)));
    return r3d_is_hidden(occlusion, shape, polygon, search->occluders, count, &search->effort);
}

static r3d_extent grow_extent(const r3d_occlusion_test *occlusion, r3d_extent extent) {
    const uint64_t steps = (uint64_t)ceil(occlusion->margin * occlusion->shapes->extent_scale);
    r3d_extent grown = 0;
    for (uint32_t shift = 0; shift < 64; shift += 16) {
        const uint64_t side = extent >> shift & 0xffff, least = shift / 32;
        grown |= (side > steps + least ? side - steps : least) << shift;
    }
    return grown;
}

static void hide_leaves(void *context, uint32_t index, uint32_t worker) {
    const hide_job *job = context;
    const r3d_bvh *bvh = job->bvh;
    hide_search search = {.bvh = bvh,
                          .occlusion = job->tests[worker],
                          .worker = worker,
                          .occluders = job->occluders + (size_t)worker * job->room,
                          .room = job->room,
                          .effort = JOB_EFFORT};
    const uint32_t first = index * JOB_LEAVES * R3D_FANOUT, end = first + JOB_LEAVES * R3D_FANOUT;
    for (uint32_t slot = first; slot < end && slot < bvh->sizes[0]; slot++) {
        if (slot % R3D_FANOUT == 0 && search.effort > 0) {
            search.is_long = r3d_leaf_is_long(bvh, slot / R3D_FANOUT);
            const r3d_extent leaf =
                grow_extent(search.occlusion, bvh->extents[1][slot / R3D_FANOUT]);
            if (!search.is_long)
                search.leaves = r3d_bvh_search(bvh, (r3d_query){.extent = leaf}, worker);
        }
        r3d_shape *shape = bvh->slots[slot];
        if (!shape->hidden && is_shape_hidden(&search, shape))
            shape->hidden = true;
    }
}

bool r3d_cull_occluded(const r3d_pass *pass, const r3d_shapes *shapes, r3d_bvh *bvh) {
    bool any = false;
    for (uint32_t i = 0; i < shapes->batches.count; i++)
        any |= shapes->batches.items[i].kind == R3D_TRIANGLES &&
               shapes->batches.items[i].paint->alpha == R3D_ALPHA_OPAQUE;
    if (!any)
        return true;
    const uint32_t workers = r3d_jobs_worker_count(pass->jobs);
    hide_job job = {.bvh = bvh};
    job.room = (shapes->count < MAX_OCCLUDERS ? shapes->count : MAX_OCCLUDERS) + R3D_FANOUT;
    job.occluders = r3d_arena_alloc(pass->arena, workers, job.room * sizeof(r3d_shape *));
    for (uint32_t i = 0; i < workers; i++)
        job.tests[i] = r3d_occlusion_test_make(pass, shapes);
    if (pass->arena->failed)
        return false;
    r3d_jobs_run(pass->jobs, (bvh->sizes[1] + JOB_LEAVES - 1) / JOB_LEAVES, hide_leaves, &job);
    r3d_bvh_fit(bvh);
    return true;
}
