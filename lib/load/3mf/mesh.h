/* One mesh, or a stretch of one, as the file has it. */
#ifndef R3D_LOAD_3MF_MESH_H
#define R3D_LOAD_3MF_MESH_H

#include "load/3mf/xml.h"

/* Triangles in a row that look alike. What they lack is R3D_NONE. */
typedef struct r3d_3mf_span {
    uint32_t count;
    uint32_t group_id, indices[3];
    uint32_t painting; /* where a slicer's digits start in `paintings` */
} r3d_3mf_span;

/* Zeroed, it is empty. */
typedef struct r3d_3mf_mesh {
    r3d_vec3 *positions;
    uint32_t *corners;
    r3d_3mf_span *spans;
    char *paintings; /* strings */
    uint32_t vertex_count, triangle_count, span_count, painting_size;
    uint32_t vertex_room, triangle_room;
    bool saw_comma, saw_nan;
} r3d_3mf_mesh;

/* These are safe on any thread. They return false if an attribute is missing or no index, and if
 * memory ran out, which alone sets the error. */
bool r3d_3mf_add_vertex(r3d_task *task, r3d_3mf_mesh *mesh, r3d_xml_attributes list);
bool r3d_3mf_add_triangle(r3d_task *task, r3d_3mf_mesh *mesh, r3d_xml_attributes list);

bool r3d_3mf_mesh_append(r3d_task *task, r3d_3mf_mesh *mesh, const r3d_3mf_mesh *more);
/* Keeps its arrays. */
void r3d_3mf_mesh_clear(r3d_3mf_mesh *mesh);
void r3d_3mf_mesh_finish(r3d_3mf_mesh *mesh, r3d_heap *heap);

#endif
