/* A bridge runs to the right from a hole's rightmost corner, to the first side that it meets: one
 * of the outline's, or of another hole, which is bridged in its turn (Eberly, 2008). */
#include "scene/bridges.h"

#include "base/sort.h"

typedef struct ray_hit {
    double x;
    uint32_t side; /* by the corner where it starts */
} ray_hit;

typedef struct hole_ray {
    r3d_loop *hole;
    uint32_t corner;
    double x, y;
    ray_hit nearest;
    bool is_enclosed;
    /* Of the loop whose sides it is meeting. */
    const r3d_loop *met;
    ray_hit pending;
    int32_t winding;
} hole_ray;

/* Solids may overlap, so an outline counts only if it lies round the hole. */
static void settle(hole_ray *ray, const r3d_loop *next) {
    if (ray->met && (ray->met->area < 0 || ray->winding) && ray->pending.x < ray->nearest.x)
        ray->nearest = ray->pending;
    ray->is_enclosed |= ray->met && ray->met->area > 0 && ray->winding;
    ray->met = next;
    ray->pending.x = INFINITY;
    ray->winding = 0;
}

static void meet_side(const r3d_loops *loops, const r3d_loop *loop, uint32_t side, hole_ray *rays,
                      uint32_t count) {
    const double *a = loops->corners[side].at, *b = loops->corners[loops->corners[side].next].at;
    const bool rises = a[1] < b[1];
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (rays[middle].y < (rises ? a : b)[1])
            first = middle + 1;
        else
            end = middle;
    }
    for (hole_ray *ray = rays + first; ray < rays + count && ray->y < (rises ? b : a)[1]; ray++) {
        const double x = a[0] + (b[0] - a[0]) * (ray->y - a[1]) / (b[1] - a[1]);
        if (ray->hole == loop || !(x > ray->x))
            continue;
        if (ray->met != loop)
            settle(ray, loop);
        ray->winding += rises ? 1 : -1;
        if (rises && x < ray->pending.x)
            ray->pending = (ray_hit){x, side};
    }
}

static uint32_t succeeding(const r3d_loops *loops, const uint32_t *tails, uint32_t side) {
    return loops->corners[tails[side]].next;
}

/* `tails` has, for each side, the corner at which what is left of it now starts. */
static void splice(r3d_loops *loops, const hole_ray *ray, uint32_t *tails) {
    r3d_loop_corner *corners = loops->corners;
    const uint32_t side = ray->nearest.side, from = tails[side],
                   to = succeeding(loops, tails, side);
    const uint32_t out = loops->corner_count, start = out + 1, back = out + 2;
    const double rise = corners[to].at[1] - corners[from].at[1];
    const double share = rise > 0 ? (ray->y - corners[from].at[1]) / rise : 0;
    corners[out] = (r3d_loop_corner){.at = {ray->nearest.x, ray->y}, .next = start};
    for (size_t k = 0; k < 3; k++) {
        const double a = corners[from].position[k], b = corners[to].position[k];
        corners[out].position[k] = (float)(a + (b - a) * share) + 0.0f;
    }
    corners[start] = corners[ray->corner];
    corners[back] = corners[out];
    corners[from].next = out;
    corners[ray->corner].next = back;
    corners[back].next = to;
    tails[side] = back;
    tails[ray->corner] = tails[ray->corner] == ray->corner ? start : tails[ray->corner];
    memcpy(loops->slivers[loops->sliver_count++], (uint32_t[3]){from, to, out},
           sizeof *loops->slivers);
    loops->corner_count += 3;
    ray->hole->is_bridged = true;
}

static uint32_t rightmost_of(const r3d_loops *loops, const r3d_loop *loop) {
    uint32_t best = loop->first;
    for (uint32_t i = loop->first; i < loop->first + loop->count; i++)
        best = loops->corners[i].at[0] > loops->corners[best].at[0] ? i : best;
    return best;
}

bool r3d_bridge_holes(r3d_loops *loops, r3d_cursor *scratch) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < loops->loop_count; i++)
        count += loops->loops[i].area < 0;
    if (!count)
        return true;
    r3d_keyed *keys = r3d_cursor_alloc(scratch, 2 * (size_t)count * sizeof *keys);
    hole_ray *rays = r3d_cursor_alloc(scratch, count * sizeof *rays);
    uint32_t *tails = r3d_cursor_alloc(scratch, loops->corner_count * sizeof *tails);
    if (!keys || !rays || !tails)
        return false;
    for (uint32_t i = 0, next = 0; next < count; i++)
        if (loops->loops[i].area < 0)
            keys[next++] = (r3d_keyed){
                r3d_double_key(loops->corners[rightmost_of(loops, &loops->loops[i])].at[1]), i};
    keys = r3d_sort_with(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        r3d_loop *hole = &loops->loops[keys[i].value];
        const uint32_t corner = rightmost_of(loops, hole);
        rays[i] = (hole_ray){.hole = hole,
                             .corner = corner,
                             .x = loops->corners[corner].at[0],
                             .y = loops->corners[corner].at[1],
                             .nearest.x = INFINITY};
    }
    for (const r3d_loop *loop = loops->loops; loop < loops->loops + loops->loop_count; loop++) {
        for (uint32_t side = loop->first; side < loop->first + loop->count; side++) {
            tails[side] = side;
            meet_side(loops, loop, side, rays, count);
        }
    }
    for (hole_ray *ray = rays; ray < rays + count; ray++) {
        settle(ray, NULL);
        if (ray->is_enclosed && isfinite(ray->nearest.x))
            splice(loops, ray, tails);
    }
    return true;
}
