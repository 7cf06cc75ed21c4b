/* Ear clipping in near-linear time. Only a corner that is not convex can lie in an ear, so those
 * go into a k-d tree; and clipping an ear changes only its two neighbours, so only they are
 * tried again. A hole is a part of the outline, reached by a bridge whose ends each appear twice.
 */
#include "mesh/ears.h"

#include "base/hash.h"
#include "base/table.h"

#include <math.h>

/* Tree nodes that may be visited for each corner. */
enum { EFFORT = 2000, RETRIES = 16 };

/* What counts as an ear. An outline that crosses itself runs out of true ones. */
typedef enum ear_rule { TRUE_EARS, ALSO_FLAT, ALSO_BLOCKED, ANY_CORNER } ear_rule;

typedef struct ear_clipper {
    r3d_ear_corner *corners;
    r3d_ear_node *nodes;
    r3d_ear *ears;
    uint32_t left, node_count;
    uint32_t any;        /* corner that is left */
    uint32_t head, tail; /* of the corners to try */
    int64_t effort;
} ear_clipper;

static double turn(const double *a, const double *b, const double *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool same(const double *a, const double *b) { return a[0] == b[0] && a[1] == b[1]; }

static double turn_at(const ear_clipper *c, uint32_t i) {
    const r3d_ear_corner *corner = &c->corners[i];
    return turn(c->corners[corner->previous].at, corner->at, c->corners[corner->next].at);
}

/* ---- The tree: the root of nodes first..end is the middle one ---- */

static void select_middle(ear_clipper *c, int64_t first, int64_t last, int64_t middle,
                          uint32_t axis) {
    r3d_ear_node *nodes = c->nodes;
    for (uint64_t seed = (uint64_t)last; first < last && c->effort >= 0;) {
        seed = seed * UINT64_C(6364136223846793005) + 1;
        const double pivot = nodes[first + (int64_t)(seed >> 33) % (last - first + 1)].at[axis];
        int64_t i = first, j = last;
        c->effort -= (last - first) / 4;
        while (i <= j) {
            while (nodes[i].at[axis] < pivot)
                i++;
            while (nodes[j].at[axis] > pivot)
                j--;
            if (i <= j) {
                const r3d_ear_node swapped = nodes[i];
                nodes[i++] = nodes[j];
                nodes[j--] = swapped;
            }
        }
        first = j < middle ? i : first;
        last = middle < i ? j : last;
    }
}

static void build_tree(ear_clipper *c, uint32_t first, uint32_t end) {
    if (first == end)
        return;
    r3d_ear_node root = {.low = {HUGE_VAL, HUGE_VAL}, .high = {-HUGE_VAL, -HUGE_VAL}};
    for (uint32_t i = first; i < end; i++)
        for (uint32_t k = 0; k < 2; k++) {
            const double at = c->nodes[i].at[k];
            root.low[k] = root.low[k] < at ? root.low[k] : at;
            root.high[k] = root.high[k] > at ? root.high[k] : at;
        }
    const uint32_t middle = first + (end - first) / 2;
    select_middle(c, first, end - 1, middle,
                  root.high[1] - root.low[1] > root.high[0] - root.low[0]);
    root.at[0] = c->nodes[middle].at[0];
    root.at[1] = c->nodes[middle].at[1];
    root.corner = c->nodes[middle].corner;
    root.live = end - first;
    c->nodes[middle] = root;
    c->corners[root.corner].node = middle;
    build_tree(c, first, middle);
    build_tree(c, middle + 1, end);
}

static void stop_blocking(ear_clipper *c, r3d_ear_corner *corner) {
    for (uint32_t first = 0, end = c->node_count; corner->blocks;) {
        const uint32_t middle = first + (end - first) / 2;
        c->nodes[middle].live--;
        corner->blocks = middle != corner->node;
        if (corner->node < middle)
            end = middle;
        else
            first = middle + 1;
    }
}

typedef struct ear_triangle {
    const double *at[4]; /* the first again at the end */
    double low[2], high[2];
} ear_triangle;

static bool may_touch(const ear_triangle *t, const r3d_ear_node *node) {
    for (uint32_t k = 0; k < 2; k++)
        if (node->low[k] > t->high[k] || node->high[k] < t->low[k])
            return false;
    for (uint32_t k = 0; k < 3; k++) {
        const double *a = t->at[k], *b = t->at[k + 1];
        const double innermost[2] = {b[1] > a[1] ? node->low[0] : node->high[0],
                                     b[0] > a[0] ? node->high[1] : node->low[1]};
        if (turn(a, b, innermost) < 0)
            return false;
    }
    return true;
}

static bool holds(const ear_triangle *t, const double *point) {
    for (uint32_t k = 0; k < 3; k++)
        if (turn(t->at[k], t->at[k + 1], point) < 0 || same(t->at[k], point))
            return false;
    return true;
}

static bool is_blocked(ear_clipper *c, const ear_triangle *t, uint32_t first, uint32_t end) {
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        const r3d_ear_node *node = &c->nodes[middle];
        c->effort--;
        if (!node->live || !may_touch(t, node))
            return false;
        if ((holds(t, node->at) && c->corners[node->corner].blocks) ||
            is_blocked(c, t, first, middle))
            return true;
        first = middle + 1;
    }
    return false;
}

/* ---- Clipping ---- */

/* A repeated point or the tip of a spike: it has no area, and hides which way the outline turns. */
static bool is_degenerate(const ear_clipper *c, uint32_t i) {
    const r3d_ear_corner *corner = &c->corners[i];
    const double *before = c->corners[corner->previous].at, *after = c->corners[corner->next].at;
    return same(corner->at, before) || same(corner->at, after) || same(before, after);
}

static bool is_ear(ear_clipper *c, uint32_t i, ear_rule allowed) {
    const double area = turn_at(c, i);
    if (allowed == ANY_CORNER || is_degenerate(c, i))
        return true;
    if (!(area > 0))
        return area == 0 && allowed >= ALSO_FLAT;
    const r3d_ear_corner *corner = &c->corners[i];
    const double *before = c->corners[corner->previous].at, *after = c->corners[corner->next].at;
    ear_triangle t = {.at = {before, corner->at, after, before}};
    for (uint32_t k = 0; k < 2; k++) {
        const double low = before[k] < after[k] ? before[k] : after[k];
        const double high = before[k] > after[k] ? before[k] : after[k];
        t.low[k] = low < corner->at[k] ? low : corner->at[k];
        t.high[k] = high > corner->at[k] ? high : corner->at[k];
    }
    return allowed == ALSO_BLOCKED || !is_blocked(c, &t, 0, c->node_count);
}

static void enqueue(ear_clipper *c, uint32_t i) {
    if (c->corners[i].queued)
        return;
    c->corners[i].queued = true;
    c->corners[i].later = R3D_NONE;
    *(c->head == R3D_NONE ? &c->head : &c->corners[c->tail].later) = i;
    c->tail = i;
}

static void clip(ear_clipper *c, uint32_t i) {
    r3d_ear_corner *corner = &c->corners[i];
    r3d_ear_corner *before = &c->corners[corner->previous], *after = &c->corners[corner->next];
    const uint32_t edges = (before->has_edge ? 1u : 0) | (corner->has_edge ? 2u : 0) |
                           (c->left == 3 && after->has_edge ? 4u : 0);
    *c->ears++ = (r3d_ear){{corner->previous, i, corner->next}, (uint8_t)edges};
    /* An ear with no area is not drawn, so the edge that it lies along passes to the new side. */
    before->has_edge = same(corner->at, before->at)  ? corner->has_edge
                       : same(corner->at, after->at) ? before->has_edge
                                                     : false;
    before->next = c->any = corner->next;
    after->previous = corner->previous;
    corner->gone = true;
    c->left--;
    stop_blocking(c, corner);
}

/* Tries every corner, and again each whose neighbour goes. Returns whether any was an ear. */
static bool clip_round(ear_clipper *c, ear_rule allowed) {
    const uint32_t before = c->left;
    for (uint32_t n = 0, i = c->any; n < c->left; n++, i = c->corners[i].next)
        enqueue(c, i);
    for (uint32_t spared = R3D_NONE; c->head != R3D_NONE && c->left > 3 && c->effort >= 0;) {
        const uint32_t i = c->head;
        r3d_ear_corner *corner = &c->corners[i];
        c->head = corner->later;
        corner->queued = false;
        if (i == spared) {
            /* Taking every other corner gives small triangles, where a fan would give slivers. */
            spared = R3D_NONE;
            enqueue(c, i);
        } else if (is_ear(c, i, allowed)) {
            clip(c, i);
            spared = corner->next;
            const uint32_t neighbours[2] = {corner->previous, corner->next};
            for (uint32_t k = 0; k < 2; k++) {
                if (turn_at(c, neighbours[k]) > 0)
                    stop_blocking(c, &c->corners[neighbours[k]]);
                enqueue(c, neighbours[k]);
            }
        }
    }
    return c->left < before;
}

/* Clips the corners that are NaN, whose triangles will be dropped, and then the degenerate ones. */
static void clip_degenerate(ear_clipper *c, uint32_t count) {
    for (uint32_t i = 0; i < count && c->left > 3; i++)
        if (isnan(c->corners[i].at[0]))
            clip(c, i);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t at = i; c->left > 3 && !c->corners[at].gone && is_degenerate(c, at);) {
            clip(c, at);
            at = c->corners[at].previous;
        }
}

/* A side that the outline also runs backwards is a bridge to a hole, and no edge. */
static void hide_bridges(r3d_ear_corner *corners, uint32_t count, uint32_t *slots) {
    const r3d_table table = r3d_table_make(slots, r3d_table_size(count));
    for (uint32_t i = 0; i < count; i++) {
        r3d_ear_corner *from = &corners[i], *to = &corners[(i + 1) % count];
        if (isnan(from->at[0]) || isnan(to->at[0]))
            continue;
        r3d_probe probe = r3d_table_probe(table, r3d_hash_bytes(from->at, sizeof from->at) +
                                                     r3d_hash_bytes(to->at, sizeof to->at));
        while (r3d_probe_next(&probe)) {
            r3d_ear_corner *start = &corners[probe.item], *end = start + 1;
            if (same(start->at, from->at) && same(end->at, to->at))
                break;
            if (same(start->at, to->at) && same(end->at, from->at)) {
                start->has_edge = from->has_edge = false;
                break;
            }
        }
        r3d_probe_add(&probe, i);
    }
}

bool r3d_clip_ears(r3d_ear_corner *corners, uint32_t count, r3d_ear_node *nodes, r3d_ear *ears) {
    ear_clipper c = {.corners = corners,
                     .nodes = nodes,
                     .ears = ears,
                     .left = count,
                     .head = R3D_NONE,
                     .effort = (int64_t)count * EFFORT};
    for (uint32_t i = 0; i < count; i++) {
        corners[i].has_edge = true;
        corners[i].gone = corners[i].queued = corners[i].blocks = false;
        corners[i].previous = (i ? i : count) - 1;
        corners[i].next = i + 1 < count ? i + 1 : 0;
    }
    hide_bridges(corners, count, (void *)nodes); /* a node is larger than four slots */
    clip_degenerate(&c, count);
    for (uint32_t i = 0; i < count && c.left > 3; i++) {
        corners[i].blocks = !corners[i].gone && turn_at(&c, i) <= 0;
        if (corners[i].blocks)
            nodes[c.node_count++] =
                (r3d_ear_node){.at = {corners[i].at[0], corners[i].at[1]}, .corner = i};
    }
    build_tree(&c, 0, c.node_count);
    for (ear_rule allowed = TRUE_EARS; c.left > 3 && c.effort >= 0; allowed++)
        for (uint32_t round = 0; round < RETRIES && c.left > 3 && clip_round(&c, allowed);)
            round++;
    if (c.left > 3)
        return false;
    clip(&c, corners[c.any].next);
    return true;
}
