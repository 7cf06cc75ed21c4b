#include "load/gltf/nodes.h"

enum { MOST_LEVELS = 1024 };

r3d_mat4 r3d_gltf_transform(const double translation[3], const double rotation[4],
                            const double scale[3]) {
    r3d_mat4 matrix =
        r3d_mat4_from_quat((r3d_quat){rotation[0], rotation[1], rotation[2], rotation[3]});
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++)
            matrix.m[4 * column + row] *= scale[column];
        matrix.m[12 + column] = translation[column];
    }
    return matrix;
}

r3d_mat4 r3d_gltf_affine(const double numbers[16]) {
    r3d_mat4 matrix;
    for (size_t i = 0; i < 16; i++)
        matrix.m[i] = i % 4 < 3 ? numbers[i] : i == 15;
    return matrix;
}

static r3d_mat4 own_matrix(const r3d_json *json, r3d_json_value node) {
    const r3d_json_value matrix = r3d_json_member(json, node, "matrix");
    double numbers[16] = {0}, translation[3] = {0}, rotation[4] = {0, 0, 0, 1},
           scale[3] = {1, 1, 1};
    r3d_json_numbers(json, matrix, numbers, 16);
    r3d_json_numbers(json, r3d_json_member(json, node, "translation"), translation, 3);
    r3d_json_numbers(json, r3d_json_member(json, node, "rotation"), rotation, 4);
    r3d_json_numbers(json, r3d_json_member(json, node, "scale"), scale, 3);
    return matrix ? r3d_gltf_affine(numbers) : r3d_gltf_transform(translation, rotation, scale);
}

static void find_parents(const r3d_gltf_document *document, r3d_gltf_node *nodes) {
    const r3d_json *json = &document->json;
    for (uint32_t i = 0; i < document->counts[R3D_GLTF_NODES]; i++) {
        const r3d_json_value children =
            r3d_json_member(json, r3d_gltf_item(document, R3D_GLTF_NODES, i), "children");
        for (r3d_json_value item = r3d_json_first(json, children); item;
             item = r3d_json_next(json, item)) {
            const uint32_t child = r3d_gltf_index(document, item, R3D_GLTF_NODES);
            if (child != R3D_NONE && nodes[child].parent != R3D_NONE && nodes[child].parent != i)
                r3d_json_fail(json, R3D_ERROR_FORMAT,
                              r3d_gltf_item(document, R3D_GLTF_NODES, child),
                              "has two parents, nodes[%u] and nodes[%u]; nodes must form a tree, "
                              "with no cycle",
                              nodes[child].parent, i);
            if (child != R3D_NONE)
                nodes[child].parent = i;
        }
    }
}

/* A file with no scene shows all its nodes. */
static void mark_scene(const r3d_gltf_document *document, r3d_gltf_node *nodes) {
    const r3d_json *json = &document->json;
    if (!document->counts[R3D_GLTF_SCENES]) {
        for (uint32_t i = 0; i < document->counts[R3D_GLTF_NODES]; i++)
            nodes[i].is_in_scene = true;
        return;
    }
    const r3d_json_value named = r3d_gltf_follow(document, R3D_JSON_ROOT, "scene", R3D_GLTF_SCENES);
    const r3d_json_value roots =
        r3d_json_member(json, named ? named : r3d_gltf_item(document, R3D_GLTF_SCENES, 0), "nodes");
    for (r3d_json_value item = r3d_json_first(json, roots); item;
         item = r3d_json_next(json, item)) {
        const uint32_t root = r3d_gltf_index(document, item, R3D_GLTF_NODES);
        if (root != R3D_NONE)
            nodes[root].is_in_scene = true;
    }
}

/* Its parent has been placed. */
static void place_node(const r3d_gltf_document *document, r3d_gltf_node *nodes, uint32_t index) {
    const r3d_json *json = &document->json;
    const r3d_json_value value = r3d_gltf_item(document, R3D_GLTF_NODES, index);
    r3d_gltf_node *node = &nodes[index];
    const r3d_gltf_node *parent =
        node->parent == R3D_NONE ? &(r3d_gltf_node){0} : &nodes[node->parent];
    const r3d_json_value visibility = r3d_gltf_extension(json, value, "KHR_node_visibility");
    node->world = r3d_mat4_mul(parent->world, own_matrix(json, value));
    node->depth = parent->depth + 1;
    node->is_in_scene |= parent->is_in_scene;
    node->is_hidden = parent->is_hidden ||
                      !r3d_json_flag(json, r3d_json_member(json, visibility, "visible"), true);
}

/* Places it, and first those above it. */
static bool place_branch(const r3d_gltf_document *document, r3d_gltf_node *nodes, uint32_t index) {
    uint32_t branch[MOST_LEVELS], length = 0, at = index;
    for (; at != R3D_NONE && !nodes[at].depth && length < MOST_LEVELS; at = nodes[at].parent)
        branch[length++] = at;
    const r3d_json *json = &document->json;
    for (uint32_t i = 0; length == MOST_LEVELS && i < length; i++)
        if (branch[i] == at)
            return r3d_json_fail(json, R3D_ERROR_FORMAT,
                                 r3d_gltf_item(document, R3D_GLTF_NODES, at),
                                 "lies within itself: the nodes form a cycle");
    if (at != R3D_NONE && (!nodes[at].depth || nodes[at].depth + length > MOST_LEVELS))
        return r3d_json_fail(json, R3D_ERROR_LIMIT, r3d_gltf_item(document, R3D_GLTF_NODES, index),
                             "is nested deeper than the limit of %d nodes", MOST_LEVELS);
    while (length)
        place_node(document, nodes, branch[--length]);
    return r3d_json_is_sound(json);
}

r3d_gltf_node *r3d_gltf_read_nodes(r3d_gltf_document *document) {
    const uint32_t count = document->counts[R3D_GLTF_NODES];
    r3d_gltf_node *nodes = r3d_json_alloc(&document->json, count, sizeof *nodes);
    if (!nodes)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        nodes[i].parent = nodes[i].link = R3D_NONE;
    find_parents(document, nodes);
    mark_scene(document, nodes);
    for (uint32_t i = 0; i < count; i++)
        if (!place_branch(document, nodes, i))
            return NULL;
    return r3d_json_is_sound(&document->json) ? nodes : NULL;
}

/* ---- Parts ---- */

static uint32_t add_part(r3d_loader *loader, const char *name) {
    return r3d_mesh_add_part(&loader->task, loader->mesh, name, strlen(name));
}

/* The link of what lies within a node. One with no name passes on its parent's. */
static uint32_t link_of(r3d_gltf_document *document, r3d_gltf_node *nodes, uint32_t index) {
    r3d_loader *loader = document->json.loader;
    r3d_mesh *mesh = loader->mesh;
    uint32_t branch[MOST_LEVELS], length = 0;
    for (; index != R3D_NONE && nodes[index].link == R3D_NONE; index = nodes[index].parent)
        branch[length++] = index;
    uint32_t link = index == R3D_NONE ? 0 : nodes[index].link;
    while (length) {
        index = branch[--length];
        const char *name =
            r3d_gltf_name(&document->json, r3d_gltf_item(document, R3D_GLTF_NODES, index));
        r3d_part_link *added = *name ? r3d_task_extend(&loader->task, &mesh->part_links,
                                                       &mesh->part_link_count, 1, sizeof *added)
                                     : NULL;
        if (added) {
            *added = (r3d_part_link){add_part(loader, name), link};
            link = mesh->part_link_count;
        }
        nodes[index].link = link;
    }
    return link;
}

r3d_part_link r3d_gltf_part_of(r3d_gltf_document *document, r3d_gltf_node *nodes, uint32_t index,
                               const char *mesh_name) {
    r3d_loader *loader = document->json.loader;
    const uint32_t outer = index == R3D_NONE ? 0 : link_of(document, nodes, nodes[index].parent);
    const uint32_t link = link_of(document, nodes, index);
    if (link == outer && *mesh_name)
        return (r3d_part_link){add_part(loader, mesh_name), outer};
    return link ? loader->mesh->part_links[link - 1] : R3D_OWN_PARTS;
}
