/* Each block is cut as a k-d tree is, until its leaves are meshlets. */
#include "mesh/cloud.h"

#include "base/cpu.h"
#include "base/sort.h"
#include "mesh/cloud_normals.h"
#include "mesh/cloud_sizes.h"
#include "mesh/normals.h"

/* Fewer points than this sample no surface. */
enum { FEWEST_POINTS = 256 };
enum { BUCKETS = 256, AHEAD = 32 };

typedef struct cloud_point {
    float at[3];
    uint32_t number; /* in its block */
} cloud_point;

/* A worker's. The last three go by a point's number. */
typedef struct cloud_block {
    cloud_point points[2][R3D_BLOCK_PRIMITIVES];
    uint32_t sources[R3D_BLOCK_PRIMITIVES], colors[R3D_BLOCK_PRIMITIVES],
        normals[R3D_BLOCK_PRIMITIVES];
} cloud_block;

typedef struct cloud_job {
    const r3d_build *build;
    uint32_t rows;
    float *data;
    r3d_meshlet *meshlets;
    uint32_t *first_meshlets; /* of each block */
    cloud_block *blocks;
} cloud_job;

static bool is_surface(const r3d_geometry *geometry) {
    return geometry->lists[0].count >= FEWEST_POINTS;
}

/* Only light can show the shape of a surface that has no colours. */
static uint32_t cloud_attributes(const r3d_geometry *geometry) {
    const bool is_lit = geometry->normals || (!geometry->colors && is_surface(geometry));
    return R3D_HAS_POSITION | (geometry->colors ? R3D_HAS_COLOR : 0) |
           (is_lit ? R3D_HAS_NORMAL : 0);
}

static void bound(const cloud_point *points, uint32_t count, float low[3], float high[3]) {
    float least[3] = {INFINITY, INFINITY, INFINITY}, most[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < 3; k++) {
            least[k] = least[k] < points[i].at[k] ? least[k] : points[i].at[k];
            most[k] = most[k] > points[i].at[k] ? most[k] : points[i].at[k];
        }
    memcpy(low, least, sizeof least);
    memcpy(high, most, sizeof most);
}

static void sort_along_longest(const cloud_point *points, uint32_t count, cloud_point *sorted) {
    float low[3], high[3];
    bound(points, count, low, high);
    uint32_t axis = 0, starts[BUCKETS + 1];
    for (uint32_t k = 1; k < 3; k++)
        axis = high[k] - low[k] > high[axis] - low[axis] ? k : axis;
    const float start = low[axis], scale = (BUCKETS - 1) / (high[axis] - start + 1e-30f);
    r3d_buckets_clear(starts, BUCKETS);
    for (uint32_t i = 0; i < count; i++)
        r3d_buckets_count(starts, (uint32_t)((points[i].at[axis] - start) * scale));
    r3d_buckets_sum(starts, BUCKETS);
    for (uint32_t i = 0; i < count; i++)
        sorted[r3d_buckets_place(starts, (uint32_t)((points[i].at[axis] - start) * scale))] =
            points[i];
}

/* The points come sorted along an axis. Taken in bit-reversed order, any first few span it. */
static void stratify(const cloud_point *points, uint32_t count, cloud_point *spread) {
    for (uint32_t i = 0, taken = 0; i < R3D_MESHLET_VERTICES; i++) {
        const uint32_t pairs = i >> 4 | (i & 12) | (i & 3) << 4;
        const uint32_t reversed = (pairs >> 1 & 21) | (pairs & 21) << 1;
        if (reversed < count)
            spread[taken++] = points[reversed];
    }
}

static void write_meshlet(const cloud_job *c, const cloud_block *block, r3d_meshlet *meshlet,
                          float *data, const cloud_point *points, uint32_t count) {
    const r3d_geometry *geometry = c->build->geometry;
    *meshlet = (r3d_meshlet){.data = data,
                             .vertex_count = (uint8_t)count,
                             .primitive_count = (uint8_t)count,
                             .row_count = (uint8_t)c->rows,
                             .kind = R3D_POINTS};
    uint32_t *colors = (void *)(data + 3 * count), *words = (void *)(data + c->rows * count);
    uint32_t *normals = words - count;
    for (uint32_t i = 0; i < count; i++) {
        const cloud_point point = points[i];
        for (uint32_t k = 0; k < 3; k++)
            data[k * count + i] = point.at[k];
        if (geometry->colors)
            colors[i] = block->colors[point.number];
        if (geometry->normals)
            normals[i] = block->normals[point.number];
        words[i] = i;
        words[count + i] = block->sources[point.number];
    }
    float low[3], high[3];
    bound(points, count, low, high);
    r3d_meshlet_set_box(meshlet, low, high);
}

/* Points that are to become some meshlets, and as much room beside them. */
typedef struct branch {
    cloud_point *points, *spare;
    uint32_t count, meshlet_count;
    r3d_meshlet *meshlets;
    float *data;
} branch;

static void cut(const cloud_job *c, const cloud_block *block, branch whole) {
    if (whole.meshlet_count == 1) {
        /* A few points keep the file's order, by which the later of two in one place shows. */
        const bool spreads = is_surface(c->build->geometry);
        if (spreads)
            stratify(whole.points, whole.count, whole.spare);
        write_meshlet(c, block, whole.meshlets, whole.data, spreads ? whole.spare : whole.points,
                      whole.count);
        return;
    }
    sort_along_longest(whole.points, whole.count, whole.spare);
    const uint32_t ways = whole.meshlet_count > 8 ? 4 : 2;
    for (uint32_t way = 1, first = 0, start = 0; way <= ways; way++) {
        const uint32_t last = whole.meshlet_count * way / ways;
        const uint32_t end = whole.count * last / whole.meshlet_count;
        cut(c, block,
            (branch){whole.spare + start, whole.points + start, end - start, last - first,
                     whole.meshlets + first, whole.data + (size_t)start * (c->rows + 2)});
        first = last;
        start = end;
    }
}

static void gather(cloud_block *block, const r3d_build *build, const uint32_t *order,
                   uint32_t count) {
    const float *colors = build->geometry->colors, *normals = build->geometry->normals;
    for (uint32_t i = 0; i < count; i++) {
        const size_t at = 3 * (size_t)order[i],
                     later = 3 * (size_t)order[i + AHEAD < count ? i + AHEAD : i];
        const float *p = &build->positions[at];
        r3d_prefetch(&build->positions[later]);
        block->points[0][i] = (cloud_point){{p[0], p[1], p[2]}, i};
        block->sources[i] = build->first_sources[0] + order[i];
        if (colors) {
            r3d_prefetch(&colors[later]);
            block->colors[i] =
                r3d_pack_color((r3d_color){colors[at], colors[at + 1], colors[at + 2]});
        }
        if (normals) {
            r3d_prefetch(&normals[later]);
            block->normals[i] = r3d_pack_normal(r3d_vec3_load(&normals[at]));
        }
    }
}

static void build_block(void *context, r3d_slice job) {
    const cloud_job *c = context;
    const r3d_block span = c->build->blocks[job.index];
    const uint32_t first = c->first_meshlets[job.index],
                   count = c->first_meshlets[job.index + 1] - first;
    cloud_block *block = &c->blocks[job.worker];
    gather(block, c->build, c->build->order + span.first, span.count);
    cut(c, block,
        (branch){block->points[0], block->points[1], span.count, count, c->meshlets + first,
                 c->data + (size_t)span.first * (c->rows + 2)});
    if (is_surface(c->build->geometry))
        r3d_size_block(c->meshlets + first, count);
}

static bool build_cloud(r3d_build *build) {
    r3d_task *task = build->task;
    r3d_mesh *mesh = build->mesh;
    if (!build->prototype->group_count)
        return true;
    r3d_group *group = &mesh->groups[build->prototype->first_group];
    cloud_job c = {.build = build, .rows = 2 + r3d_count_bits(group->attributes) / 3};
    c.blocks = r3d_task_scratch(task, r3d_jobs_worker_count(task->jobs), sizeof *c.blocks);
    c.first_meshlets = r3d_task_zeroed_scratch(task, build->block_count + 1, sizeof(uint32_t));
    if (!c.first_meshlets)
        return false;
    for (uint32_t i = 0; i < build->block_count; i++)
        c.first_meshlets[i + 1] =
            c.first_meshlets[i] + r3d_slice_count(build->blocks[i].count, R3D_MESHLET_VERTICES);
    const uint32_t count = c.first_meshlets[build->block_count];
    const size_t size = (size_t)group->primitive_count * (c.rows + 2);
    c.data = r3d_task_alloc(task, size + R3D_READ_PAST / sizeof(float), sizeof(float));
    if (!r3d_mesh_own(task, mesh, c.data) ||
        !r3d_task_extend(task, &mesh->meshlets, &mesh->meshlet_count, count, sizeof *c.meshlets))
        return false;
    memset(c.data + size, 0, R3D_READ_PAST);
    group->first_meshlet = mesh->meshlet_count - count;
    group->meshlet_count = count;
    c.meshlets = mesh->meshlets + group->first_meshlet;
    const bool lacks_normals = group->attributes & R3D_HAS_NORMAL && !build->geometry->normals;
    return r3d_task_run(task, build->block_count, 1, build_block, &c,
                        r3d_build_share(build, lacks_normals ? 0.3f : 0.8f)) &&
           r3d_even_sizes(build, c.meshlets, count) &&
           (!lacks_normals || r3d_estimate_normals(build, c.meshlets, c.first_meshlets, c.data));
}

const r3d_cloud_stages r3d_cloud = {cloud_attributes, build_cloud, r3d_size_overlaps};
