#include "mesh/meshlets.h"

#include "mesh/cone.h"
#include "mesh/grow.h"

/* What one block became. */
typedef struct block_output {
    float *data;
    r3d_meshlet *meshlets;
    uint32_t count;
    uint64_t edge_sum;
} block_output;

typedef struct meshlet_job {
    const r3d_build *build;
    r3d_submesh *submeshes; /* per worker */
    uint32_t largest;       /* block */
    block_output *outputs;
    /* One large block for most of the data, which keeps it together and spares the allocator. */
    float *store;
    size_t store_left;
    r3d_atomic store_lock;
} meshlet_job;

/* Each half-edge adds a number that its opposite takes away. */
static uint64_t sum_edges(const r3d_submesh *submesh) {
    uint64_t sum = 0;
    for (uint32_t f = 0; f < submesh->face_count; f++) {
        uint64_t hashes[3];
        for (uint32_t k = 0; k < 3; k++)
            hashes[k] = submesh->vertices[submesh->faces[f].corners[k]].position_key;
        for (uint32_t k = 0; k < 3; k++)
            sum += hashes[k] * hashes[(k + 1) % 3] * (hashes[k] - hashes[(k + 1) % 3]);
    }
    return sum;
}

static uint8_t row_count_of(const r3d_group *group) {
    return (uint8_t)r3d_count_bits(group->attributes);
}

static void write_rows(r3d_meshlet *meshlet, float *data, const r3d_submesh *submesh,
                       const r3d_meshlet_layout *layout, const r3d_group *group) {
    const size_t count = layout->vertex_count;
    const r3d_group has = *group;
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        const r3d_submesh_vertex vertex =
            submesh->vertices[submesh->meshlet_vertices[layout->first_vertex + i]];
        size_t at = i;
        for (size_t k = 0; k < 3; k++, at += count) {
            data[at] = vertex.position[k];
            low[k] = low[k] < vertex.position[k] ? low[k] : vertex.position[k];
            high[k] = high[k] > vertex.position[k] ? high[k] : vertex.position[k];
        }
        for (size_t k = 0; k < 3 && has.attributes & R3D_HAS_COLOR; k++, at += count)
            data[at] = vertex.color[k];
        for (size_t k = 0; k < 2 && has.attributes & R3D_HAS_UV; k++, at += count)
            data[at] = vertex.uv[k];
        for (size_t k = 0; k < 3 && has.attributes & R3D_HAS_NORMAL; k++, at += count)
            data[at] = vertex.normal[k];
    }
    const size_t extras = r3d_count_bits(has.attributes & R3D_HAS_EXTRAS);
    float *row = data + (meshlet->row_count - extras) * count;
    for (size_t k = 0; k < extras; k++)
        for (size_t i = 0; i < count; i++)
            *row++ = submesh->extras[submesh->meshlet_vertices[layout->first_vertex + i]].values[k];
    r3d_meshlet_set_box(meshlet, low, high);
}

static void set_cone(r3d_meshlet *meshlet) {
    r3d_vec3 points[R3D_MESHLET_VERTICES];
    for (size_t i = 0; i < meshlet->vertex_count; i++)
        points[i] = r3d_meshlet_position(meshlet, i);
    const uint32_t *words = r3d_meshlet_primitives(meshlet), count = meshlet->primitive_count;
    double normals[3][R3D_MESHLET_PRIMITIVES];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = words[i] & 255, b = words[i] >> 8 & 255, c = words[i] >> 16 & 255;
        const r3d_vec3 n = r3d_triangle_normal(points[a], points[b], points[c]);
        normals[0][i] = n.x;
        normals[1][i] = n.y;
        normals[2][i] = n.z;
    }
    /* A loop of its own, so that the roots and divisions are done a vector at a time. */
    float units[3][R3D_MESHLET_PRIMITIVES];
    for (uint32_t i = 0; i < count; i++) {
        const r3d_vec3 n = {normals[0][i], normals[1][i], normals[2][i]};
        const double scale = 1 / (r3d_vec3_length(n) + 1e-300);
        for (uint32_t k = 0; k < 3; k++)
            units[k][i] = (float)(normals[k][i] * scale);
    }
    fit_cone(meshlet, units[0], R3D_MESHLET_PRIMITIVES, count);
}

/* Going through the faces in their order keeps each meshlet's in the order of the file. */
static void write_primitives(const block_output *made, const r3d_submesh *submesh,
                             const r3d_build *build, const r3d_block *block) {
    const r3d_primitive kind = build->mesh->groups[block->group].kind;
    const uint8_t *flags = build->geometry->lists[kind - 1].flags;
    const uint32_t first_source = build->first_sources[kind - 1];
    uint32_t *data = (uint32_t *)(void *)made->data;
    for (uint32_t f = 0; f < submesh->face_count; f++) {
        const uint32_t index = submesh->faces[f].meshlet - 1u;
        const uint32_t source = build->order[block->first + f];
        r3d_meshlet *meshlet = &made->meshlets[index];
        uint32_t *word =
            data + (r3d_meshlet_primitives(meshlet) - data) + meshlet->primitive_count++;
        *word = kind == R3D_TRIANGLES
                    ? submesh->words[f] | (uint32_t)(flags[source] & R3D_ALL_EDGES)
                                              << R3D_EDGE_SHIFT
                    : submesh->words[f] & ((1u << 8 * kind) - 1);
        word[submesh->layouts[index].primitive_count] = first_source + source;
    }
}

static float *allocate_owned(const r3d_build *build, size_t size) {
    r3d_mesh *mesh = build->mesh;
    return r3d_heap_link(&mesh->heap, &mesh->owned,
                         r3d_task_alloc(build->task, size, sizeof(float)));
}

static float *allocate_data(meshlet_job *c, size_t size) {
    float *data = NULL;
    r3d_lock(&c->store_lock);
    if (size <= c->store_left) {
        data = c->store;
        c->store += size;
        c->store_left -= size;
    }
    r3d_unlock(&c->store_lock);
    return data ? data : allocate_owned(c->build, size);
}

static void write_meshlets(meshlet_job *c, block_output *made, const r3d_submesh *submesh,
                           const r3d_block *block) {
    const r3d_build *build = c->build;
    const r3d_group *group = &build->mesh->groups[block->group];
    const uint8_t rows = row_count_of(group);
    const bool keeps_indices = build->options.keeps_indices;
    const size_t size = (size_t)(rows + keeps_indices) * submesh->meshlet_vertex_count +
                        2 * (size_t)submesh->face_count;
    made->count = submesh->meshlet_count;
    made->data = allocate_data(c, size + R3D_READ_PAST / sizeof(float));
    made->meshlets = r3d_task_scratch(build->task, made->count, sizeof *made->meshlets);
    if (!made->meshlets)
        return;
    float *data = made->data;
    for (uint32_t i = 0; i < made->count; i++) {
        const r3d_meshlet_layout *layout = &submesh->layouts[i];
        made->meshlets[i] = (r3d_meshlet){.data = data,
                                          .vertex_count = layout->vertex_count,
                                          .row_count = rows,
                                          .kind = (uint8_t)group->kind};
        write_rows(&made->meshlets[i], data, submesh, layout, group);
        data += (size_t)rows * layout->vertex_count + 2 * (size_t)layout->primitive_count;
        for (uint32_t k = 0; keeps_indices && k < layout->vertex_count; k++)
            memcpy(data++,
                   &submesh->vertices[submesh->meshlet_vertices[layout->first_vertex + k]]
                        .position_key,
                   sizeof *data);
    }
    memset(data, 0, R3D_READ_PAST);
    write_primitives(made, submesh, build, block);
    if (group->kind != R3D_TRIANGLES || build->options.skips_culling)
        return;
    for (uint32_t i = 0; i < made->count; i++)
        set_cone(&made->meshlets[i]);
    made->edge_sum = sum_edges(submesh);
}

static void build_block(void *context, r3d_slice job) {
    meshlet_job *c = context;
    r3d_submesh *submesh = &c->submeshes[job.worker];
    const r3d_block *block = &c->build->blocks[job.index];
    if (!submesh->vertices && !r3d_submesh_allocate(submesh, c->build, c->largest))
        return;
    r3d_submesh_gather(submesh, c->build, block);
    r3d_grow_meshlets(submesh);
    write_meshlets(c, &c->outputs[job.index], submesh, block);
}

static bool collect(r3d_build *build, const block_output *outputs) {
    r3d_mesh *mesh = build->mesh;
    size_t total = mesh->meshlet_count;
    for (uint32_t i = 0; i < build->block_count; i++)
        total += outputs[i].count;
    if (!r3d_task_reserve(build->task, &mesh->meshlets, total, sizeof *mesh->meshlets))
        return false;
    uint64_t edge_sum = 0;
    for (uint32_t i = 0; i < build->block_count; i++) {
        const block_output *made = &outputs[i];
        r3d_group *group = &mesh->groups[build->blocks[i].group];
        if (!group->meshlet_count)
            group->first_meshlet = mesh->meshlet_count;
        memcpy(mesh->meshlets + mesh->meshlet_count, made->meshlets,
               made->count * sizeof *made->meshlets);
        group->meshlet_count += made->count;
        mesh->meshlet_count += made->count;
        edge_sum += made->edge_sum;
    }
    build->has_boundary = edge_sum != 0;
    return true;
}

/* A little less than a smooth mesh needs, so that none of it is wasted. */
static void allocate_store(meshlet_job *c) {
    const r3d_build *build = c->build;
    for (uint32_t i = build->prototype->first_group; i < build->mesh->group_count; i++) {
        const r3d_group *group = &build->mesh->groups[i];
        c->store_left += (size_t)group->primitive_count / 3 * (6 + 2u * row_count_of(group));
    }
    if (build->block_count == 1 || c->store_left < (size_t)1 << 20)
        c->store_left = 0;
    else
        c->store = allocate_owned(build, c->store_left);
}

bool r3d_build_meshlets(r3d_build *build) {
    r3d_task *task = build->task;
    meshlet_job c = {.build = build};
    for (uint32_t i = 0; i < build->block_count; i++)
        c.largest = build->blocks[i].count > c.largest ? build->blocks[i].count : c.largest;
    c.submeshes =
        r3d_task_zeroed_scratch(task, r3d_jobs_worker_count(task->jobs), sizeof *c.submeshes);
    c.outputs = r3d_task_zeroed_scratch(task, build->block_count, sizeof *c.outputs);
    allocate_store(&c);
    return r3d_task_run(task, build->block_count, 1, build_block, &c,
                        r3d_build_share(build, 0.8f)) &&
           collect(build, c.outputs);
}
