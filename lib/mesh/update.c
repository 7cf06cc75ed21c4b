#include "mesh/update.h"

#include "base/box.h"
#include "base/simd.h"
#include "mesh/geometry.h"
#include "mesh/refit.h"

#define REFUSE(...) r3d_error_set(error, R3D_ERROR_ARGUMENT, "r3d_mesh_update: " __VA_ARGS__)

/* Its arrays are the mesh's. */
typedef struct r3d_update_plan {
    uint32_t vertex_count, fan_count;
    bool has_colors;
    r3d_simd simd;
    uint32_t *fans; /* as in r3d_refit; NULL if the caller gives the normals */
    float *sums;
} r3d_update_plan;

/* Vertices that were equal in these share a normal for good. */
typedef struct fan_key {
    float position[3], normal[3];
    uint32_t
        index; /* of a vertex whose faces have no area yet, and so say nothing; else R3D_NONE */
} fan_key;

/* A bit for each vertex that a face with an area uses. */
static uint64_t find_spread(const r3d_meshlet *meshlet) {
    uint64_t spread = 0;
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t word = r3d_meshlet_primitives(meshlet)[i];
        const uint32_t a = word & 255, b = word >> 8 & 255, c = word >> 16 & 255;
        if (r3d_vec3_length(r3d_triangle_normal(r3d_meshlet_position(meshlet, a),
                                                r3d_meshlet_position(meshlet, b),
                                                r3d_meshlet_position(meshlet, c))) > 0)
            spread |= UINT64_C(1) << a | UINT64_C(1) << b | UINT64_C(1) << c;
    }
    return spread;
}

static uint32_t *add_fans(r3d_update_plan *plan, const r3d_meshlet *meshlet, const r3d_group *group,
                          r3d_table table, fan_key *keys, uint32_t *fans) {
    const uint64_t spread = find_spread(meshlet);
    for (size_t i = 0, stride = meshlet->vertex_count; i < stride; i++) {
        fan_key *key = &keys[plan->fan_count];
        for (size_t k = 0; k < 3; k++) {
            key->position[k] = meshlet->data[k * stride + i];
            key->normal[k] = r3d_meshlet_row(meshlet, group, R3D_NORMAL_X)[k * stride + i];
        }
        key->index = spread >> i & 1 ? R3D_NONE : r3d_meshlet_indices(meshlet)[i];
        r3d_probe probe = r3d_table_probe(table, r3d_hash_bytes(key, sizeof *key));
        while (r3d_probe_next(&probe) && memcmp(&keys[probe.item], key, sizeof *key) != 0) {
        }
        *fans++ = 4 * r3d_probe_add(&probe, plan->fan_count);
        plan->fan_count += probe.item == R3D_NONE;
    }
    return fans;
}

static bool find_fans(r3d_task *task, r3d_mesh *mesh, r3d_update_plan *plan) {
    size_t count = 0;
    for (uint32_t i = 0; i < mesh->meshlet_count; i++)
        count += mesh->meshlets[i].kind == R3D_TRIANGLES ? mesh->meshlets[i].vertex_count : 0;
    fan_key *keys = r3d_task_scratch(task, count, sizeof *keys);
    const size_t size = r3d_table_size(count);
    const r3d_table table = r3d_table_make(r3d_task_scratch(task, size, sizeof(uint32_t)), size);
    if (!table.slots)
        return false;
    uint32_t *next = plan->fans = r3d_heap_zeroed(task->heap, count + MAX_LANES, sizeof *next);
    if (!r3d_mesh_own(task, mesh, next))
        return false;
    for (const r3d_group *group = mesh->groups; group < mesh->groups + mesh->group_count; group++)
        for (uint32_t i = 0; group->kind == R3D_TRIANGLES && i < group->meshlet_count; i++)
            next =
                add_fans(plan, &mesh->meshlets[group->first_meshlet + i], group, table, keys, next);
    plan->sums = r3d_heap_alloc(task->heap, plan->fan_count, 4 * sizeof *plan->sums);
    return r3d_mesh_own(task, mesh, plan->sums);
}

bool r3d_plan_updates(r3d_task *task, r3d_mesh *mesh, const r3d_mesh_desc *desc) {
    r3d_update_plan *plan = mesh->update_plan = r3d_heap_zeroed(task->heap, 1, sizeof *plan);
    if (!r3d_mesh_own(task, mesh, plan))
        return false;
    plan->vertex_count = desc->vertex_count;
    plan->has_colors = desc->colors != NULL;
    (void)r3d_simd_choose(R3D_SIMD_AUTO, &plan->simd, NULL);
    const bool done = desc->normals || !mesh->info.triangle_count || find_fans(task, mesh, plan);
    r3d_heap_free_list(task->heap, &task->scratch);
    return done;
}

static r3d_status check_changes(const r3d_mesh *mesh, const r3d_mesh_changes *changes,
                                r3d_error *error) {
    static r3d_range_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_are_usable);
    if (!mesh || !changes)
        return REFUSE("`%s` is NULL", mesh ? "changes" : "mesh");
    const r3d_update_plan *plan = mesh->update_plan;
    if (!plan)
        return REFUSE("the mesh was not made with `updatable`");
    if ((changes->normals && plan->fans) || (changes->colors && !plan->has_colors))
        return REFUSE("the mesh was made without `%s`",
                      changes->normals && plan->fans ? "normals" : "colors");
    if (!changes->positions ||
        kernels[plan->simd](changes->positions, 3 * (size_t)plan->vertex_count))
        return R3D_OK;
    size_t vertex = 0;
    while (kernels[plan->simd](changes->positions + 3 * vertex, 3))
        vertex++;
    return REFUSE("the position of vertex %zu is NaN, infinite or beyond 1e37", vertex);
}

static void prefetch_indices(const r3d_meshlet *meshlet) {
    r3d_prefetch_bytes(r3d_meshlet_primitives(meshlet),
                       meshlet->primitive_count * sizeof(uint32_t));
    r3d_prefetch_bytes(r3d_meshlet_indices(meshlet), meshlet->vertex_count * sizeof(uint32_t));
}

static void refit_all(r3d_mesh *mesh, r3d_refit *refit, r3d_refit_kernel *kernel) {
    refit->fans = mesh->update_plan->fans;
    for (const r3d_group *group = mesh->groups; group < mesh->groups + mesh->group_count; group++)
        for (uint32_t i = group->first_meshlet; i < group->first_meshlet + group->meshlet_count;
             i++) {
            if (i + 2 < mesh->meshlet_count)
                prefetch_indices(&mesh->meshlets[i + 2]);
            kernel(refit, &mesh->meshlets[i], group);
        }
}

/* The mesh has one node, at the origin. Specks are not looked for again. */
static void take_measures(r3d_mesh *mesh, const r3d_refit *refit) {
    mesh->body = mesh->info.bounds = refit->bounds;
    mesh->has_specks = false;
    mesh->info.area = refit->area;
    mesh->nodes->extent = r3d_vec3_scale(r3d_vec3_sub(refit->bounds.high, refit->bounds.low), 0.5);
    mesh->nodes->center = r3d_vec3_add(refit->bounds.low, mesh->nodes->extent);
    mesh->topology = NULL;
    r3d_heap_free_list(&mesh->heap, &mesh->topology_blocks);
}

r3d_status r3d_mesh_update(r3d_mesh *mesh, const r3d_mesh_changes *changes, r3d_error *error) {
    static r3d_refit_kernel *const movers[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_refit_meshlet);
    static r3d_refit_kernel *const smoothers[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_refit_normals);
    const r3d_status status = check_changes(mesh, changes, error);
    if (status || !mesh->node_count)
        return status;
    const r3d_update_plan *plan = mesh->update_plan;
    r3d_refit refit = {.changes = *changes,
                       .sums = changes->positions ? plan->sums : NULL,
                       .bounds = r3d_box_empty()};
    if (refit.sums)
        memset(refit.sums, 0, plan->fan_count * sizeof(float[4]));
    refit_all(mesh, &refit, movers[plan->simd]);
    if (refit.sums)
        refit_all(mesh, &refit, smoothers[plan->simd]);
    if (changes->positions)
        take_measures(mesh, &refit);
    return R3D_OK;
}
