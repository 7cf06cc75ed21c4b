/* Reading a mesh's geometry back. */
#include "mesh/nodes.h"

/* By the cofactors, which exist for any matrix. */
static r3d_vec3 turn_normal(const r3d_mat4 *matrix, r3d_vec3 normal, bool mirrors) {
    const r3d_vec3 x = r3d_matrix_column(matrix, 0), y = r3d_matrix_column(matrix, 1),
                   z = r3d_matrix_column(matrix, 2);
    const r3d_mat4 cofactors = r3d_matrix_from_columns(r3d_vec3_cross(y, z), r3d_vec3_cross(z, x),
                                                       r3d_vec3_cross(x, y), (r3d_vec3){0, 0, 0});
    return r3d_vec3_normalize(
        r3d_matrix_point(&cofactors, r3d_vec3_scale(normal, mirrors ? -1 : 1)));
}

static void read_meshlet(const r3d_mesh *mesh, const r3d_instance *instance,
                         const r3d_meshlet *meshlet, r3d_mesh_triangle *out, uint32_t room) {
    const r3d_group *group = &mesh->groups[instance->group];
    const r3d_mat4 *matrix = &mesh->nodes[instance->node].matrix;
    const bool mirrors = r3d_matrix_determinant(matrix) < 0;
    const size_t stride = meshlet->vertex_count;
    r3d_vec3 positions[R3D_MESHLET_VERTICES], normals[R3D_MESHLET_VERTICES];
    for (size_t i = 0; i < stride; i++) {
        const float *x = r3d_meshlet_row(meshlet, group, R3D_NORMAL_X) + i;
        positions[i] = r3d_matrix_point(matrix, r3d_meshlet_position(meshlet, i));
        normals[i] = turn_normal(matrix, (r3d_vec3){x[0], x[stride], x[2 * stride]}, mirrors);
    }
    for (uint32_t i = 0; i < meshlet->primitive_count && i < room; i++) {
        out[i].part = instance->part;
        out[i].material = group->material;
        out[i].index = r3d_meshlet_sources(meshlet)[i];
        for (uint32_t k = 0; k < 3; k++) {
            const uint32_t vertex =
                r3d_meshlet_primitives(meshlet)[i] >> 8 * (mirrors ? 2 - k : k) & 255;
            out[i].corners[k] = positions[vertex];
            out[i].normals[k] = normals[vertex];
        }
    }
}

uint32_t r3d_mesh_read_triangles(const r3d_mesh *mesh, uint32_t part, r3d_mesh_triangle *triangles,
                                 uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; mesh && i < mesh->instance_count; i++) {
        const r3d_instance *instance = &mesh->instances[i];
        const r3d_group *group = &mesh->groups[instance->group];
        if (group->kind != R3D_TRIANGLES ||
            (part != R3D_ANY && !r3d_is_within(mesh, instance, part)))
            continue;
        for (uint32_t k = 0, next = count; triangles && next < capacity && k < group->meshlet_count;
             k++) {
            const r3d_meshlet *meshlet = &mesh->meshlets[group->first_meshlet + k];
            read_meshlet(mesh, instance, meshlet, triangles + next, capacity - next);
            next += meshlet->primitive_count;
        }
        count += group->primitive_count;
    }
    return count;
}

void r3d_mesh_read_bounds(const r3d_mesh *mesh, r3d_box *bounds) {
    if (!mesh || !bounds)
        return;
    for (uint32_t i = 0; i < mesh->info.part_count; i++)
        bounds[i] = r3d_box_empty();
    for (uint32_t i = 0; i < mesh->instance_count; i++) {
        const r3d_instance *instance = &mesh->instances[i];
        const r3d_group *group = &mesh->groups[instance->group];
        r3d_box own = r3d_box_empty();
        for (uint32_t k = 0; k < group->meshlet_count; k++)
            r3d_widen_box(&own, &mesh->meshlets[group->first_meshlet + k],
                          &mesh->nodes[instance->node].matrix);
        r3d_part_link link = r3d_first_part(mesh, instance);
        do
            r3d_box_join(&bounds[link.part], &own);
        while (r3d_next_part(mesh, &link));
    }
    for (uint32_t i = 0; i < mesh->info.part_count; i++)
        if (bounds[i].low.x > bounds[i].high.x)
            bounds[i] = (r3d_box){{0, 0, 0}, {0, 0, 0}};
}
