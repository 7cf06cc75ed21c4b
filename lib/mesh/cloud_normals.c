/* A point's normal is the shortest principal axis of its neighbourhood (Hoppe et al. 1992). Each
 * neighbour is added to all the points of a meshlet at once, as vectors. */
#include "mesh/cloud_normals.h"

#include "mesh/normals.h"

enum { PLACES = R3D_MESHLET_VERTICES };
/* These bound the time where points pile up. */
enum { MOST_NEIGHBORS = 6 * PLACES, MOST_NEAR_BLOCKS = 32 };
/* From this many on, points are about as small as pixels, and a sample of the neighbours does. */
enum { MANY_POINTS = 1 << 20, SPARSE_STEP = 4 };

/* In point sizes. */
#define RADIUS 1.5f

typedef struct estimation {
    const r3d_meshlet *meshlets;
    const uint32_t *starts;
    r3d_box *boxes; /* of the blocks */
    uint32_t block_count, step;
    float *data;
} estimation;

/* Weighted sums over each point's neighbours, of the way to them. */
typedef struct moments {
    float weight[PLACES], x[PLACES], y[PLACES], z[PLACES];
    float xx[PLACES], yy[PLACES], zz[PLACES], xy[PLACES], xz[PLACES], yz[PLACES];
} moments;

/* Both are in units of the distance at which a neighbour's weight ends. */
static void add_neighbor(moments *restrict m, const float own[restrict 3][PLACES], float to_x,
                         float to_y, float to_z) {
    for (uint32_t i = 0; i < PLACES; i++) {
        const float x = to_x - own[0][i], y = to_y - own[1][i], z = to_z - own[2][i];
        /* Beyond that distance a trace is left, for a point that has no nearer neighbours. */
        const float inside = 1 - (x * x + y * y + z * z), share = inside + fabsf(inside) + 0.02f;
        const float weight = share * share * share;
        m->weight[i] += weight;
        m->x[i] += weight * x;
        m->y[i] += weight * y;
        m->z[i] += weight * z;
        m->xx[i] += weight * x * x;
        m->yy[i] += weight * y * y;
        m->zz[i] += weight * z * z;
        m->xy[i] += weight * x * y;
        m->xz[i] += weight * x * z;
        m->yz[i] += weight * y * z;
    }
}

/* The covariance's shortest axis is the longest of its adjugate, which two steps of power iteration
 * find. */
static r3d_vec3 shortest_axis(const moments *m, uint32_t i) {
    const double w = m->weight[i], x = m->x[i], y = m->y[i], z = m->z[i];
    const r3d_vec3 a = {w * m->xx[i] - x * x, w * m->xy[i] - x * y, w * m->xz[i] - x * z},
                   b = {a.y, w * m->yy[i] - y * y, w * m->yz[i] - y * z},
                   c = {a.z, b.z, w * m->zz[i] - z * z};
    const r3d_vec3 rows[3] = {r3d_vec3_cross(b, c), r3d_vec3_cross(c, a), r3d_vec3_cross(a, b)};
    const uint32_t of_two = rows[1].y > rows[0].x;
    const r3d_vec3 start = rows[rows[2].z > (of_two ? rows[1].y : rows[0].x) ? 2 : of_two];
    return (r3d_vec3){r3d_vec3_dot(rows[0], start), r3d_vec3_dot(rows[1], start),
                      r3d_vec3_dot(rows[2], start)};
}

static bool boxes_meet(const r3d_box *a, const r3d_box *b) {
    return (a->low.x <= b->high.x) & (a->low.y <= b->high.y) & (a->low.z <= b->high.z) &
           (b->low.x <= a->high.x) & (b->low.y <= a->high.y) & (b->low.z <= a->high.z);
}

/* One meshlet's points, from its middle, and their sums so far. */
typedef struct neighborhood {
    const r3d_meshlet *meshlet;
    float scale, reach[3];
    float own[3][PLACES];
    moments sums;
    uint32_t count;
} neighborhood;

static void add_meshlet(neighborhood *n, const r3d_meshlet *other, uint32_t step) {
    const float *center = n->meshlet->center;
    const uint32_t count = other->vertex_count;
    for (uint32_t i = 0; i * step < count && n->count < MOST_NEIGHBORS; i++) {
        const float x = other->data[i] - center[0], y = other->data[count + i] - center[1],
                    z = other->data[2 * count + i] - center[2];
        if ((fabsf(x) > n->reach[0]) | (fabsf(y) > n->reach[1]) | (fabsf(z) > n->reach[2]))
            continue;
        add_neighbor(&n->sums, (const float(*)[PLACES])n->own, x * n->scale, y * n->scale,
                     z * n->scale);
        n->count++;
    }
}

static void estimate_meshlet(const estimation *e, const r3d_meshlet *meshlet,
                             const uint32_t *blocks, uint32_t block_count) {
    const uint32_t count = meshlet->vertex_count;
    const float radius = RADIUS * meshlet->point_size * sqrtf((float)e->step);
    const float span = meshlet->extent[0] + meshlet->extent[1] + meshlet->extent[2];
    neighborhood n = {.meshlet = meshlet, .scale = 1 / (radius + span * 1e-4f + 1e-30f)};
    for (uint32_t k = 0; k < 3; k++) {
        n.reach[k] = meshlet->extent[k] + radius / 2;
        for (uint32_t i = 0; i < count; i++)
            n.own[k][i] = (meshlet->data[k * count + i] - meshlet->center[k]) * n.scale;
    }
    add_meshlet(&n, meshlet, e->step);
    const r3d_box box = r3d_meshlet_box(meshlet);
    for (const uint32_t *block = blocks; block < blocks + block_count; block++) {
        if (!boxes_meet(&box, &e->boxes[*block]))
            continue;
        for (uint32_t i = e->starts[*block]; i < e->starts[*block + 1]; i++) {
            const r3d_box other = r3d_meshlet_box(&e->meshlets[i]);
            if (&e->meshlets[i] != meshlet && boxes_meet(&box, &other))
                add_meshlet(&n, &e->meshlets[i], e->step);
        }
    }
    uint32_t *normals = (void *)(e->data + (meshlet->data - e->data) + 3 * count);
    for (uint32_t i = 0; i < count; i++)
        normals[i] = r3d_pack_normal(shortest_axis(&n.sums, i));
}

static void estimate_block(void *context, r3d_slice job) {
    const estimation *e = context;
    uint32_t blocks[MOST_NEAR_BLOCKS] = {job.index}, count = 1;
    for (uint32_t i = 0; i < e->block_count && count < MOST_NEAR_BLOCKS; i++)
        if (i != job.index && boxes_meet(&e->boxes[job.index], &e->boxes[i]))
            blocks[count++] = i;
    for (uint32_t i = e->starts[job.index]; i < e->starts[job.index + 1]; i++)
        estimate_meshlet(e, &e->meshlets[i], blocks, count);
}

bool r3d_estimate_normals(const r3d_build *build, const r3d_meshlet *meshlets,
                          const uint32_t *starts, float *data) {
    estimation e = {.meshlets = meshlets,
                    .starts = starts,
                    .boxes = r3d_task_scratch(build->task, build->block_count, sizeof *e.boxes),
                    .block_count = build->block_count,
                    .step = build->prototype->counts[0] < MANY_POINTS ? 1 : SPARSE_STEP,
                    .data = data};
    for (uint32_t block = 0; e.boxes && block < e.block_count; block++) {
        e.boxes[block] = r3d_box_empty();
        for (uint32_t i = starts[block]; i < starts[block + 1]; i++) {
            const r3d_box box = r3d_meshlet_box(&meshlets[i]);
            r3d_box_join(&e.boxes[block], &box);
        }
    }
    return r3d_task_run(build->task, e.block_count, 1, estimate_block, &e,
                        r3d_build_share(build, 0.9f));
}
