#include "scene/object.h"

#include "base/box.h"

const r3d_style r3d_plain_style = {0};

r3d_scene r3d_styled_scene(const r3d_scene *scene, const r3d_style *style, float scale) {
    r3d_scene styled = *scene;
    styled.mode = r3d_mode_of(scene, style);
    styled.shading = style->shading ? *style->shading : scene->shading;
    styled.wire_color = style->line_color ? style->line_color : scene->wire_color;
    if (style->line_width > 0)
        styled.line_width = fminf(style->line_width * scale, R3D_MAX_LINE_WIDTH);
    return styled;
}

/* From the coordinates of its meshlets to the mesh's. */
static r3d_mat4 pose_of(const r3d_object *object, const r3d_instance *instance) {
    r3d_mat4 pose = object->mesh->nodes[instance->node].matrix;
    r3d_part_link link = r3d_first_part(object->mesh, instance);
    /* A node and its mesh may have one name, and so be one part. */
    for (uint32_t last = R3D_NONE; link.part != last || r3d_next_part(object->mesh, &link);) {
        if (link.part != last)
            pose = r3d_mat4_mul(object->part_matrices[link.part], pose);
        last = link.part;
    }
    return pose;
}

void r3d_instance_matrix(r3d_mat4 *matrix, const r3d_object *object, const r3d_instance *instance) {
    if (object->part_matrices)
        *matrix = r3d_mat4_mul(object->world, pose_of(object, instance));
    else
        r3d_matrix_mul(matrix, &object->world, &object->mesh->nodes[instance->node].matrix);
}

bool r3d_are_together(const r3d_object *object, const r3d_instance *a, const r3d_instance *b) {
    bool together = r3d_object_shows(object, a) && r3d_object_shows(object, b);
    for (size_t i = 0; object->part_matrices && i < 16; i++)
        together &= r3d_matrix_or_identity(&object->part_matrices[a->part])->m[i] ==
                    r3d_matrix_or_identity(&object->part_matrices[b->part])->m[i];
    return together;
}

r3d_box r3d_posed_body(const r3d_object *object) {
    const r3d_mesh *mesh = object->mesh;
    r3d_box body = mesh->body;
    for (uint32_t i = 0; object->part_matrices && i < mesh->instance_count; i++) {
        const r3d_node *node = &mesh->nodes[mesh->instances[i].node];
        const r3d_mat4 pose = pose_of(object, &mesh->instances[i]);
        const r3d_box own = {r3d_vec3_sub(node->center, node->extent),
                             r3d_vec3_add(node->center, node->extent)},
                      moved = r3d_box_transform(&own, &pose);
        r3d_box_join(&body, &moved);
    }
    return body;
}
