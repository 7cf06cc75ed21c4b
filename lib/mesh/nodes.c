#include "mesh/nodes.h"

#include "mesh/specks.h"

/* What every area is multiplied by, or -1 if that depends on the way it faces. The margin lets
 * through a rotation that was stored in floats. */
static double area_scale(const r3d_mat4 *matrix) {
    double squares = 0, error = 0;
    for (size_t k = 0; k < 3; k++) {
        const r3d_vec3 a = r3d_matrix_column(matrix, k), b = r3d_matrix_column(matrix, (k + 1) % 3);
        squares += r3d_vec3_dot(a, a);
        error += fabs(r3d_vec3_dot(a, b)) + fabs(r3d_vec3_dot(a, a) - r3d_vec3_dot(b, b));
    }
    return error <= 1e-6 * squares ? squares / 3 : -1;
}

void r3d_widen_box(r3d_box *box, const r3d_meshlet *meshlet, const r3d_mat4 *matrix) {
    const r3d_box own = r3d_meshlet_box(meshlet);
    r3d_box both = r3d_box_transform(&own, matrix);
    r3d_box_join(&both, box);
    if (r3d_same_position(both.low, box->low) && r3d_same_position(both.high, box->high))
        return;
    for (uint32_t i = 0; i < meshlet->vertex_count; i++)
        r3d_box_add(box, r3d_matrix_point(matrix, r3d_meshlet_position(meshlet, i)));
}

static double area_of(const r3d_meshlet *meshlet, const r3d_mat4 *matrix) {
    r3d_vec3 points[R3D_MESHLET_VERTICES];
    for (uint32_t i = 0; i < meshlet->vertex_count; i++)
        points[i] = r3d_matrix_point(matrix, r3d_meshlet_position(meshlet, i));
    double area = 0;
    for (uint32_t i = 0; i < meshlet->primitive_count; i++) {
        const uint32_t word = r3d_meshlet_primitives(meshlet)[i];
        area += r3d_vec3_length(r3d_triangle_normal(points[word & 255], points[word >> 8 & 255],
                                                    points[word >> 16 & 255]));
    }
    return area / 2;
}

static bool add_node(r3d_task *task, r3d_mesh *mesh, const r3d_prototype *prototype,
                     const r3d_node_request *request) {
    const r3d_box *box = &prototype->bounds;
    const r3d_vec3 half = r3d_vec3_scale(r3d_vec3_sub(box->high, box->low), 0.5);
    r3d_node *node = &mesh->nodes[mesh->node_count];
    *node =
        (r3d_node){.matrix = r3d_mat4_mul(request->matrix, r3d_mat4_translation(prototype->origin)),
                   .center = r3d_vec3_add(r3d_vec3_sub(box->low, prototype->origin), half),
                   .extent = r3d_vec3_add_scaled(half, (r3d_vec3){1, 1, 1}, prototype->point_size),
                   .first_instance = mesh->instance_count,
                   .instance_count = prototype->group_count,
                   .outer = request->link.outer,
                   .closed = prototype->closed};
    r3d_instance *instances = r3d_task_extend(task, &mesh->instances, &mesh->instance_count,
                                              node->instance_count, sizeof *instances);
    /* Most matrices let the prototype's own measures serve. The others need its vertices. */
    const bool aligned = r3d_matrix_keeps_axes(&request->matrix);
    const double scale = area_scale(&request->matrix);
    const r3d_box image = aligned ? r3d_box_transform(box, &request->matrix) : r3d_box_empty();
    r3d_box_join(&mesh->info.bounds, &image);
    mesh->info.area += scale < 0 ? 0 : scale * prototype->area;
    for (uint32_t i = 0; instances && i < node->instance_count; i++) {
        const r3d_group *group = &mesh->groups[prototype->first_group + i];
        uint32_t part = request->link.part == R3D_NONE ? group->own_part : request->link.part;
        if (part == R3D_NONE)
            part = r3d_mesh_add_part(task, mesh, "default", strlen("default"));
        instances[i] = (r3d_instance){prototype->first_group + i, mesh->node_count, part};
        for (uint32_t k = 0; (!aligned || scale < 0) && k < group->meshlet_count; k++) {
            const r3d_meshlet *meshlet = &mesh->meshlets[group->first_meshlet + k];
            if (!aligned)
                r3d_widen_box(&mesh->info.bounds, meshlet, &node->matrix);
            if (scale < 0 && group->kind == R3D_TRIANGLES)
                mesh->info.area += area_of(meshlet, &node->matrix);
        }
    }
    mesh->node_count++;
    return !task->error.code;
}

/* A node may hold specks, or be one. For that test, it is a triangle that spans its body's box. */
static bool find_body(r3d_task *task, r3d_mesh *mesh, const r3d_prototype *prototypes,
                      const r3d_node_request *requests, uint32_t count) {
    r3d_vec3 *ends = r3d_task_alloc(task, count, 2 * sizeof *ends + 3 * sizeof(uint32_t) + 1);
    if (!ends)
        return false;
    uint32_t *corners = (void *)(ends + 2 * (size_t)count);
    uint8_t *flags = memset(corners + 3 * (size_t)count, 0, count);
    r3d_box all = r3d_box_empty();
    for (size_t i = 0; i < count; i++) {
        const r3d_prototype *prototype = &prototypes[requests[i].prototype];
        const r3d_box box = r3d_box_transform(&prototype->body, &requests[i].matrix);
        for (size_t k = 0; k < 3; k++)
            corners[3 * i + k] = (uint32_t)(2 * i + k % 2);
        ends[2 * i] = box.low;
        ends[2 * i + 1] = box.high;
        r3d_box_join(&all, &box);
        mesh->has_specks |= prototype->has_specks;
    }
    const r3d_geometry boxes = {.positions = ends,
                                .lists[2] = {.count = count, .positions = corners, .flags = flags}};
    mesh->body = mesh->has_specks ? all : mesh->info.bounds;
    mesh->has_specks |= count > 1 && r3d_find_body(&boxes, &all, &mesh->body);
    r3d_heap_free(task->heap, ends);
    return true;
}

bool r3d_build_nodes(r3d_task *task, r3d_mesh *mesh, const r3d_prototype *prototypes,
                     const r3d_node_request *requests, uint32_t count) {
    if (!count)
        return true;
    mesh->info.bounds = r3d_box_empty();
    mesh->nodes = r3d_task_alloc(task, count, sizeof *mesh->nodes);
    bool done = mesh->nodes != NULL;
    /* Measuring may take long enough for the host to want to cancel. */
    for (uint32_t i = 0; done && i < count; i++)
        done = add_node(task, mesh, &prototypes[requests[i].prototype], &requests[i]) &&
               (i % 256 < 255 || r3d_task_advance(task, 0));
    return done && find_body(task, mesh, prototypes, requests, count);
}
