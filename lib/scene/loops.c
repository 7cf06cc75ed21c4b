#include "scene/loops.h"

#include "base/hash.h"

/* A loose end looks at so many loose starts, which bounds the time. */
enum { MOST_CANDIDATES = 1024 };
/* The share of a loop's length that may be gaps. */
#define MOST_GAPS 0.25

typedef struct chaining {
    const r3d_segment *const *segments;
    uint32_t count;
    uint32_t *next; /* the segment that follows each, or R3D_NONE */
    bool *follows;
} chaining;

static uint64_t hash_end(const float end[3]) { return r3d_hash_floats(end[0], end[1], end[2]); }

static double distance_between(const float a[3], const float b[3]) {
    return r3d_vec3_length(r3d_vec3_sub(r3d_vec3_load(a), r3d_vec3_load(b)));
}

static void link_equal_ends(const chaining *c, r3d_table table) {
    for (uint32_t i = 0; i < c->count; i++) {
        r3d_probe probe = r3d_table_probe(table, hash_end(c->segments[i]->ends[0]));
        while (r3d_probe_next(&probe)) {
        }
        r3d_probe_add(&probe, i);
        c->follows[i] = false;
    }
    for (uint32_t i = 0; i < c->count; i++) {
        const float *end = c->segments[i]->ends[1];
        r3d_probe probe = r3d_table_probe(table, hash_end(end));
        while (r3d_probe_next(&probe) &&
               (c->follows[probe.item] ||
                memcmp(c->segments[probe.item]->ends[0], end, 3 * sizeof *end) != 0)) {
        }
        c->next[i] = probe.item;
        if (probe.item != R3D_NONE)
            c->follows[probe.item] = true;
    }
}

/* Leads each loose end to the nearest loose start. `starts` is only room. */
static void close_gaps(const chaining *c, uint32_t *starts) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < c->count; i++)
        if (!c->follows[i])
            starts[left++] = i;
    for (uint32_t i = 0; left; i++) {
        if (c->next[i] != R3D_NONE)
            continue;
        uint32_t best = 0;
        double least = INFINITY;
        for (uint32_t k = 0; k < left && k < MOST_CANDIDATES; k++) {
            const double gap =
                distance_between(c->segments[i]->ends[1], c->segments[starts[k]]->ends[0]);
            best = gap < least ? k : best;
            least = gap < least ? gap : least;
        }
        c->next[i] = starts[best];
        starts[best] = *starts;
        starts++;
        left--;
    }
}

static void add_corner(r3d_loops *loops, const float position[3], const r3d_vec3 axes[2]) {
    const r3d_vec3 p = r3d_vec3_load(position);
    loops->corners[loops->corner_count] =
        (r3d_loop_corner){{r3d_vec3_dot(p, axes[0]), r3d_vec3_dot(p, axes[1])},
                          {position[0], position[1], position[2]},
                          loops->corner_count + 1};
    loops->corner_count++;
}

static double area_of(const r3d_loop_corner *corners, uint32_t count) {
    const double *first = corners->at;
    double area = 0;
    for (const r3d_loop_corner *c = corners + 2; c < corners + count; c++)
        area += (c[-1].at[0] - first[0]) * (c->at[1] - first[1]) -
                (c[-1].at[1] - first[1]) * (c->at[0] - first[0]);
    return area;
}

/* Takes the loop's segments out of the chaining. Its instance is chosen by Boyer and Moore's vote.
 */
static void add_loop(r3d_loops *loops, const chaining *c, uint32_t first, const r3d_vec3 axes[2],
                     double rounding) {
    r3d_loop loop = {.first = loops->corner_count};
    const r3d_segment *most = c->segments[first];
    double length = 0, gaps = 0, votes = 0;
    r3d_vec3 color = {0, 0, 0};
    for (uint32_t i = first, next; c->next[i] != R3D_NONE; i = next) {
        const r3d_segment *segment = c->segments[i];
        next = c->next[i];
        c->next[i] = R3D_NONE;
        const double own = distance_between(segment->ends[0], segment->ends[1]);
        const double gap =
            c->follows[next] ? 0 : distance_between(segment->ends[1], c->segments[next]->ends[0]);
        add_corner(loops, segment->ends[0], axes);
        if (gap > 16 * rounding)
            add_corner(loops, segment->ends[1], axes);
        length += own;
        gaps += gap;
        color = r3d_vec3_add_scaled(color, r3d_vec3_load(segment->color), own);
        votes += segment->instance == most->instance ? own : -own;
        most = votes < 0 ? segment : most;
        votes = fabs(votes);
    }
    loop.count = loops->corner_count - loop.first;
    loop.area = area_of(loops->corners + loop.first, loop.count);
    if (!(fabs(loop.area) > rounding * length) || gaps > MOST_GAPS * (length + gaps)) {
        loops->corner_count = loop.first;
        return;
    }
    loops->corners[loops->corner_count - 1].next = loop.first;
    loop.most = *most;
    loop.most.color[0] = (float)(color.x / length);
    loop.most.color[1] = (float)(color.y / length);
    loop.most.color[2] = (float)(color.z / length);
    loops->loops[loops->loop_count++] = loop;
}

bool r3d_find_loops(r3d_loops *loops, const r3d_segment *const *segments, uint32_t count,
                    const r3d_knife *knife, r3d_cursor *scratch) {
    const size_t slot_count = r3d_table_size(count), most_loops = count / 2 + 1;
    const chaining c = {segments, count, r3d_cursor_alloc(scratch, count * sizeof *c.next),
                        r3d_cursor_alloc(scratch, count * sizeof *c.follows)};
    uint32_t *slots = r3d_cursor_alloc(scratch, slot_count * sizeof *slots);
    /* A gap takes a corner, and a bridge three. */
    *loops = (r3d_loops){.corners = r3d_cursor_alloc(scratch, (2 * (size_t)count + 3 * most_loops) *
                                                                  sizeof *loops->corners),
                         .loops = r3d_cursor_alloc(scratch, most_loops * sizeof *loops->loops),
                         .slivers = r3d_cursor_alloc(scratch, most_loops * sizeof *loops->slivers)};
    if (!c.next || !c.follows || !slots || !loops->corners || !loops->loops || !loops->slivers)
        return false;
    link_equal_ends(&c, r3d_table_make(slots, slot_count));
    close_gaps(&c, slots);

    /* Askew, so that no two corners of a regular pattern lie level. */
    const r3d_vec3 askew = fabs(knife->normal.x) < 0.7 ? (r3d_vec3){0.9173, 0.3187, 0.2389}
                                                       : (r3d_vec3){0.1193, 0.8731, 0.4727};
    r3d_vec3 axes[2] = {r3d_vec3_normalize(r3d_vec3_cross(knife->normal, askew))};
    axes[1] = r3d_vec3_cross(knife->normal, axes[0]);
    for (uint32_t i = 0; i < count; i++)
        if (c.next[i] != R3D_NONE)
            add_loop(loops, &c, i, axes, knife->rounding);
    return true;
}
