#include "mesh/topology.h"

#include "mesh/cone.h"

enum { MESHLETS_PER_JOB = 64, MOST_EDGES = 3 * R3D_MESHLET_PRIMITIVES, MOST_HOPS = 8 };
enum { MOST_PLANES = R3D_MESHLET_PRIMITIVES + MOST_EDGES };

typedef struct topology_job {
    r3d_half_edges links;
    r3d_topology *topology;
    void *blocks;
} topology_job;

/* A table before it is cut to size. */
typedef struct table_draft {
    float planes[4][MOST_PLANES];
    r3d_linked_edge edges[MOST_EDGES], joint_edges[MOST_EDGES];
    int32_t joints[MOST_EDGES];
    uint16_t plane_count, edge_count, joint_count;
} table_draft;

/* A sliver takes the plane of the face that it lies along, so that it has no creases of its own. */
static void add_plane(table_draft *draft, const r3d_linked_face *faces, uint32_t own, bool flips) {
    const r3d_linked_face *face = &faces[own];
    bool turns = flips;
    for (uint32_t i = 0; i < MOST_HOPS && face->is_sliver; i++) {
        if (face->across[face->longest] == R3D_NONE)
            break;
        turns ^= face->flips >> face->longest & 1;
        face = &faces[face->across[face->longest] / 3];
    }
    const float *plane = face->is_sliver ? faces[own].plane : face->plane;
    const float sign = (face->is_sliver ? flips : turns) ? -1 : 1;
    for (size_t k = 0; k < 4; k++)
        draft->planes[k][draft->plane_count] = sign * plane[k];
    draft->plane_count++;
}

static int16_t cosine_between(const table_draft *draft, const uint16_t faces[2]) {
    const vf3 a = vf3_load(draft->planes[0] + faces[0], MOST_PLANES),
              b = vf3_load(draft->planes[0] + faces[1], MOST_PLANES);
    const float cosine = vf3_dot(a, a) * vf3_dot(b, b) > 0 ? vf3_dot(a, b) : 1;
    return (int16_t)(vf_clamp(cosine, -1, 1) * R3D_FLAT_EDGE);
}

static void add_edge(table_draft *draft, const r3d_half_edges *links, uint32_t half_edge) {
    const uint32_t face = half_edge / 3, side = half_edge % 3;
    const uint32_t across = links->faces[face].across[side];
    const r3d_meshlet *meshlet, *beyond;
    const uint16_t place = (uint16_t)r3d_face_place(links, face, &meshlet);
    const uint32_t word = r3d_meshlet_primitives(meshlet)[place];
    r3d_linked_edge edge = {(uint8_t)(word >> 8 * side),
                            (uint8_t)(word >> 8 * ((side + 1) % 3)),
                            {place, place},
                            R3D_OPEN_EDGE};
    if (across == R3D_NONE) {
        const r3d_vec3 run = r3d_vec3_sub(r3d_meshlet_position(meshlet, edge.to),
                                          r3d_meshlet_position(meshlet, edge.from));
        draft->edges[draft->edge_count] = edge;
        if (r3d_vec3_length(run) > r3d_weld_distance(links, face))
            draft->edge_count++;
        return;
    }
    const ptrdiff_t joint = r3d_face_instance(links, across / 3) - r3d_face_instance(links, face);
    if (!joint && across < half_edge)
        return;
    const bool flips = links->faces[face].flips >> side & 1;
    edge.faces[1] = (uint16_t)r3d_face_place(links, across / 3, &beyond);
    if (beyond != meshlet || flips) {
        edge.faces[1] = draft->plane_count;
        add_plane(draft, links->faces, across / 3, flips);
    }
    edge.cosine = R3D_FLAT_EDGE;
    if (word >> (R3D_EDGE_SHIFT + side) & 1)
        edge.cosine = cosine_between(draft, edge.faces);
    if (!joint) {
        draft->edges[draft->edge_count++] = edge;
        return;
    }
    draft->joints[draft->joint_count] = (int32_t)joint;
    draft->joint_edges[draft->joint_count++] = edge;
}

static void write_table(topology_job *job, uint32_t index) {
    const r3d_half_edges *links = &job->links;
    const r3d_meshlet *meshlet = &links->mesh->meshlets[index];
    const uint32_t first = links->meshlets[index].first_face,
                   end = first + meshlet->primitive_count;
    table_draft draft;
    draft.plane_count = draft.edge_count = draft.joint_count = 0;
    for (uint32_t face = first; face < end; face++)
        add_plane(&draft, links->faces, face, false);
    for (uint32_t i = 3 * first; i < 3 * end; i++)
        if (!links->faces[i / 3].is_void)
            add_edge(&draft, links, i);
    memcpy(draft.edges + draft.edge_count, draft.joint_edges,
           draft.joint_count * sizeof *draft.edges);
    draft.edge_count += draft.joint_count;

    const size_t row = draft.plane_count * sizeof(float),
                 joints = draft.joint_count * sizeof *draft.joints,
                 edges = draft.edge_count * sizeof *draft.edges;
    char *block = r3d_heap_link(links->task->heap, &job->blocks,
                                r3d_task_alloc(links->task, 4 * row + joints + edges, 1));
    if (!block)
        return;
    for (size_t k = 0; k < 4; k++)
        memcpy(block + k * row, draft.planes[k], row);
    r3d_edge_table *table = &job->topology->tables[index];
    *table = (r3d_edge_table){*meshlet,
                              (void *)block,
                              memcpy(block + 4 * row + joints, draft.edges, edges),
                              memcpy(block + 4 * row, draft.joints, joints),
                              draft.plane_count,
                              draft.edge_count,
                              draft.joint_count,
                              R3D_FLAT_EDGE};
    for (uint32_t i = 0; i < draft.edge_count; i++)
        if (draft.edges[i].cosine < table->least_cosine)
            table->least_cosine = draft.edges[i].cosine;
    fit_cone(&table->cone, draft.planes[0], MOST_PLANES, draft.plane_count);
}

static void write_tables(void *context, r3d_slice slice) {
    topology_job *job = context;
    for (uint32_t i = slice.first; i < slice.end; i++)
        if (job->links.meshlets[i].instance)
            write_table(job, i);
}

static bool find_topology(topology_job *job) {
    r3d_task *task = job->links.task;
    const uint32_t count = job->links.mesh->meshlet_count;
    job->topology = r3d_heap_link(
        task->heap, &job->blocks,
        r3d_task_zeroed(task, sizeof *job->topology + count * sizeof(r3d_edge_table), 1));
    if (!job->topology)
        return false;
    job->topology->tables = (void *)(job->topology + 1);
    return r3d_match_half_edges(&job->links) &&
           r3d_task_run(task, count, MESHLETS_PER_JOB, write_tables, job, 0) &&
           r3d_find_shells(&job->links, &job->topology->shells, &job->blocks);
}

/* Keeps the job's, unless another thread was first. */
static const r3d_topology *publish(r3d_mesh *mesh, topology_job *job) {
    r3d_lock(&mesh->topology_lock);
    if (job && !mesh->topology) {
        mesh->topology = job->topology;
        mesh->topology_blocks = job->blocks;
        job->blocks = NULL;
    }
    const r3d_topology *topology = mesh->topology;
    r3d_unlock(&mesh->topology_lock);
    return topology;
}

const r3d_topology *r3d_mesh_topology(const r3d_mesh *mesh, r3d_jobs *jobs) {
    r3d_mesh *const own = r3d_mesh_mutable(mesh);
    const r3d_topology *topology = publish(own, NULL);
    if (topology)
        return topology;
    r3d_task task = {.heap = &own->heap, .jobs = jobs, .subject = ""};
    topology_job job = {.links = {.task = &task, .mesh = mesh}};
    if (find_topology(&job))
        topology = publish(own, &job);
    r3d_heap_free_list(task.heap, &task.scratch);
    r3d_heap_free_list(task.heap, &job.blocks);
    return topology;
}
