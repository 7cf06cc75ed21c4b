/* Turns each block into meshlets, on all threads. */
#include "mesh/patch.h"

enum { READ_PAST = 256 };

/* What one block became. */
typedef struct product {
    float *data;
    float *own_data; /* the same, if it is a block of its own */
    r3d_meshlet *meshlets;
    uint32_t count;
    uint64_t edge_sum;
} product;

typedef struct meshleting {
    const r3d_build *build;
    r3d_patch *patches; /* per worker */
    uint32_t largest;   /* block */
    product *products;
    r3d_atomic failed;
    /* One large block for most of the data, which keeps it together and spares the allocator. */
    float *store;
    size_t store_left;
    r3d_atomic store_lock;
} meshleting;

static void *carve(char *memory, size_t *used, size_t count, size_t size) {
    const size_t start = *used;
    *used += (count * size + 15) & ~(size_t)15;
    return memory ? memory + start : NULL;
}

/* Points the patch's arrays into `memory`, which may be NULL, and returns the bytes they take. */
static size_t lay_out(r3d_patch *patch, char *memory, uint32_t faces) {
    const size_t corners = 3 * (size_t)faces + 1;
    size_t used = 0;
    patch->faces = carve(memory, &used, faces, sizeof *patch->faces);
    patch->recent = carve(memory, &used, r3d_recent_count(faces), sizeof *patch->recent);
    patch->keys = carve(memory, &used, corners, sizeof *patch->keys);
    patch->merged = carve(memory, &used, corners, sizeof *patch->merged);
    patch->slots = carve(memory, &used, r3d_table_size(corners), sizeof *patch->slots);
    patch->starts = carve(memory, &used, corners, sizeof *patch->starts);
    patch->around = carve(memory, &used, corners, sizeof *patch->around);
    patch->seeds = carve(memory, &used, faces, sizeof *patch->seeds);
    patch->cells = carve(memory, &used, corners, sizeof *patch->cells);
    patch->marks = carve(memory, &used, corners, sizeof *patch->marks);

    patch->drafts = carve(memory, &used, faces, sizeof *patch->drafts);
    patch->members = carve(memory, &used, corners, sizeof *patch->members);
    patch->words = carve(memory, &used, faces, sizeof *patch->words);
    patch->vertices = carve(memory, &used, corners, sizeof *patch->vertices);
    return used;
}

/* Each side adds a number that the same side, run backwards, takes away. */
static uint64_t sum_edges(const r3d_patch *patch) {
    uint64_t sum = 0;
    for (uint32_t f = 0; f < patch->face_count; f++) {
        uint64_t places[3];
        for (uint32_t k = 0; k < 3; k++)
            places[k] = patch->vertices[patch->faces[f].corners[k]].place;
        for (uint32_t k = 0; k < 3; k++)
            sum += places[k] * places[(k + 1) % 3] * (places[k] - places[(k + 1) % 3]);
    }
    return sum;
}

static uint8_t row_count_of(const r3d_group *group) {
    return (uint8_t)r3d_count_bits(group->attributes);
}

static void write_rows(r3d_meshlet *meshlet, float *data, const r3d_patch *patch,
                       const r3d_draft *draft, const r3d_group *group) {
    const size_t count = draft->vertex_count;
    const r3d_group has = *group;
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        const r3d_patch_vertex vertex = patch->vertices[patch->members[draft->first_member + i]];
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
    for (size_t k = 0; k < 3; k++) {
        const float center = (low[k] + high[k]) / 2;
        const float extent =
            high[k] - center > center - low[k] ? high[k] - center : center - low[k];
        meshlet->center[k] = center;
        meshlet->extent[k] = extent * 1.000001f; /* the subtraction may have rounded down */
    }
}

static void fit_cone(r3d_meshlet *meshlet) {
    const size_t count = meshlet->vertex_count;
    const float *x = meshlet->data, *y = x + count, *z = y + count;
    const uint32_t *words = r3d_meshlet_primitives(meshlet);
    r3d_vec3 sum = {0, 0, 0};
    double normals[3][R3D_MESHLET_PRIMITIVES] = {{0}};

    uint32_t kept = 0;
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t a = words[i] & 255, b = words[i] >> 8 & 255, c = words[i] >> 16 & 255;
        const r3d_vec3 n =
            r3d_triangle_normal(r3d_vec3_make(x[a], y[a], z[a]), r3d_vec3_make(x[b], y[b], z[b]),
                                r3d_vec3_make(x[c], y[c], z[c]));
        normals[0][kept] = n.x, normals[1][kept] = n.y, normals[2][kept] = n.z;
        kept += r3d_vec3_dot(n, n) > 0;
    }
    /* A loop of its own, so that the roots and divisions are done a vector at a time. */
    for (uint32_t i = 0; i < kept; i++) {
        const double scale =
            1 / r3d_vec3_length(r3d_vec3_make(normals[0][i], normals[1][i], normals[2][i]));
        for (uint32_t k = 0; k < 3; k++)
            normals[k][i] *= scale;
    }
    for (uint32_t i = 0; i < kept; i++)
        sum = r3d_vec3_add(sum, r3d_vec3_make(normals[0][i], normals[1][i], normals[2][i]));
    const r3d_vec3 axis = r3d_vec3_normalize(sum);
    double least = kept ? 1 : 0;
    for (uint32_t i = 0; i < kept; i++) {
        const double cosine =
            r3d_vec3_dot(axis, r3d_vec3_make(normals[0][i], normals[1][i], normals[2][i]));
        least = least < cosine ? least : cosine;
    }
    meshlet->cone_axis[0] = (float)axis.x;
    meshlet->cone_axis[1] = (float)axis.y;
    meshlet->cone_axis[2] = (float)axis.z;
    meshlet->cone_cos = (float)least - 1e-6f;
}

/* Going through the faces in their order keeps each meshlet's in the order of the file. */
static void write_primitives(const product *made, const r3d_patch *patch, const r3d_build *build,
                             const r3d_block *block) {
    const r3d_primitive kind = build->mesh->groups[block->group].kind;
    const uint8_t *flags = build->source->lists[kind - 1].flags;
    uint32_t *data = (uint32_t *)(void *)made->data;
    for (uint32_t f = 0; f < patch->face_count; f++) {
        const uint32_t index = patch->faces[f].meshlet - 1u;
        const uint32_t source = build->order[block->first + f];
        r3d_meshlet *meshlet = &made->meshlets[index];
        uint32_t *word =
            data + (r3d_meshlet_primitives(meshlet) - data) + meshlet->primitive_count++;
        *word = kind == R3D_TRIANGLES
                    ? patch->words[f] | (uint32_t)(flags[source] & R3D_ALL_EDGES) << R3D_EDGE_SHIFT
                    : patch->words[f] & ((1u << 8 * kind) - 1);
        word[patch->drafts[index].primitive_count] = source;
    }
}

static void find_room(meshleting *c, product *made, size_t size) {
    r3d_lock(&c->store_lock);
    if (size <= c->store_left) {
        made->data = c->store;
        c->store += size;
        c->store_left -= size;
    }
    r3d_unlock(&c->store_lock);
    if (!made->data)
        made->data = made->own_data = r3d_heap_alloc(c->build->task->heap, size, sizeof(float));
}

static bool write_meshlets(meshleting *c, product *made, const r3d_patch *patch,
                           const r3d_block *block) {
    const r3d_build *build = c->build;
    const r3d_group *group = &build->mesh->groups[block->group];
    const uint8_t rows = row_count_of(group);
    const size_t size = (size_t)rows * patch->member_count + 2 * (size_t)patch->face_count;
    made->count = patch->draft_count;
    find_room(c, made, size + READ_PAST / sizeof(float));
    made->meshlets = r3d_heap_alloc(build->task->heap, made->count, sizeof *made->meshlets);
    if (!made->data || !made->meshlets)
        return false;
    float *data = made->data;
    for (uint32_t i = 0; i < made->count; i++) {
        const r3d_draft *draft = &patch->drafts[i];
        made->meshlets[i] = (r3d_meshlet){.data = data,
                                          .vertex_count = draft->vertex_count,
                                          .row_count = rows,
                                          .kind = (uint8_t)group->kind};
        write_rows(&made->meshlets[i], data, patch, draft, group);
        data += (size_t)rows * draft->vertex_count + 2 * (size_t)draft->primitive_count;
    }
    memset(data, 0, READ_PAST);
    write_primitives(made, patch, build, block);
    if (group->kind != R3D_TRIANGLES || build->source->skips_culling)
        return true;
    for (uint32_t i = 0; i < made->count; i++)
        fit_cone(&made->meshlets[i]);
    made->edge_sum = sum_edges(patch);
    return true;
}

static void meshlet_block(void *context, uint32_t index, uint32_t worker) {
    meshleting *c = context;
    r3d_patch *patch = &c->patches[worker];
    const r3d_block *block = &c->build->blocks[index];
    if (r3d_atomic_load(&c->failed))
        return;
    if (!patch->faces) {
        const size_t size = lay_out(patch, NULL, c->largest);
        lay_out(patch, r3d_heap_alloc(c->build->task->heap, size, 1), c->largest);
    }
    if (patch->faces) {
        r3d_patch_gather(patch, c->build, block);
        r3d_patch_grow(patch);
    }
    if (!patch->faces || !write_meshlets(c, &c->products[index], patch, block))
        r3d_atomic_swap(&c->failed, 1);
}

static bool collect(r3d_build *build, product *products) {
    r3d_mesh *mesh = build->mesh;
    size_t total = 0;
    for (uint32_t i = 0; i < build->block_count; i++)
        total += products[i].count;
    mesh->meshlets = r3d_task_alloc(build->task, total, sizeof *mesh->meshlets);
    uint64_t edge_sum = 0;
    for (uint32_t i = 0; mesh->meshlets && i < build->block_count; i++) {
        product *made = &products[i];
        r3d_group *group = &mesh->groups[build->blocks[i].group];
        if (!group->meshlet_count)
            group->first_meshlet = mesh->meshlet_count;
        memcpy(mesh->meshlets + mesh->meshlet_count, made->meshlets,
               made->count * sizeof *made->meshlets);
        group->meshlet_count += made->count;
        mesh->meshlet_count += made->count;
        edge_sum += made->edge_sum;
        float *data = made->own_data;
        made->own_data = NULL;
        if (data && !r3d_mesh_own(build->task, mesh, data))
            return false;
    }
    build->has_boundary = edge_sum != 0;
    return mesh->meshlets != NULL;
}

/* A little less than a smooth mesh needs, so that none of it is wasted. */
static bool open_store(meshleting *c) {
    const r3d_build *build = c->build;
    for (uint32_t i = 0; i < build->mesh->group_count; i++) {
        const r3d_group *group = &build->mesh->groups[i];
        c->store_left += (size_t)group->primitive_count / 3 * (6 + 2u * row_count_of(group));
    }
    if (build->block_count == 1 || c->store_left < (size_t)1 << 20) {
        c->store_left = 0;
        return true;
    }
    c->store = r3d_task_alloc(build->task, c->store_left, sizeof(float));
    return r3d_mesh_own(build->task, build->mesh, c->store);
}

bool r3d_build_meshlets(r3d_build *build) {
    r3d_task *task = build->task;
    const uint32_t workers = r3d_jobs_worker_count(task->jobs);
    meshleting c = {.build = build};
    for (uint32_t i = 0; i < build->block_count; i++)
        c.largest = build->blocks[i].count > c.largest ? build->blocks[i].count : c.largest;
    c.patches = r3d_task_zeroed(task, workers, sizeof *c.patches);
    c.products = c.patches ? r3d_task_zeroed(task, build->block_count, sizeof *c.products) : NULL;
    const bool done =
        c.products && open_store(&c) &&
        r3d_task_run(task, build->block_count, meshlet_block, &c, r3d_build_share(build, 0.8f)) &&
        (r3d_atomic_load(&c.failed) ? r3d_task_out_of_memory(task) : collect(build, c.products));
    for (uint32_t i = 0; c.products && i < build->block_count; i++) {
        r3d_heap_free(task->heap, c.products[i].own_data);
        r3d_heap_free(task->heap, c.products[i].meshlets);
    }
    for (uint32_t i = 0; c.patches && i < workers; i++)
        r3d_heap_free(task->heap, c.patches[i].faces);
    r3d_heap_free(task->heap, c.patches);
    r3d_heap_free(task->heap, c.products);
    return done;
}
