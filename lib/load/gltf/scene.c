#include "load/gltf/scene.h"

#include "load/gltf/meshes.h"
#include "load/gltf/nodes.h"
#include "load/intern.h"

typedef struct mesh_facts {
    const char *name; /* NULL until it has been measured */
    r3d_gltf_mesh_size size;
    bool is_built, has_listed[2];
    r3d_box listed[2]; /* for a plain node, and for GPU instances */
} mesh_facts;

typedef struct scene_reader {
    r3d_gltf_document *document;
    r3d_json *json;
    r3d_gltf_accessors *accessors;
    const r3d_gltf_variants *variants;
    r3d_gltf_node *nodes;
    mesh_facts *meshes;
    r3d_mat4 **joints; /* of each skin, once they are known */
    r3d_names shapes;  /* each a mesh and its morph weights */
    uint32_t *geometries;
    r3d_gltf_mesh_size total;
    uint64_t instance_count;
} scene_reader;

/* One node that draws a mesh, perhaps many times. */
typedef struct placed_mesh {
    uint32_t node, mesh; /* the node is R3D_NONE in a file that has none */
    r3d_json_value value;
    const r3d_gltf_accessor *translations, *rotations, *scales; /* of EXT_mesh_gpu_instancing */
    uint32_t count;
} placed_mesh;

static void find_instances(const scene_reader *r, placed_mesh *p) {
    const r3d_json_value attributes = r3d_json_member(
        r->json, r3d_gltf_extension(r->json, p->value, "EXT_mesh_gpu_instancing"), "attributes");
    p->translations =
        r3d_gltf_accessor_of(r->accessors, attributes, "TRANSLATION", (r3d_gltf_shape){3, 3, 0});
    const r3d_gltf_accessor *first = p->translations;
    p->rotations = r3d_gltf_accessor_of(r->accessors, attributes, "ROTATION",
                                        (r3d_gltf_shape){4, 4, first ? first->count : 0});
    first = first ? first : p->rotations;
    p->scales = r3d_gltf_accessor_of(r->accessors, attributes, "SCALE",
                                     (r3d_gltf_shape){3, 3, first ? first->count : 0});
    first = first ? first : p->scales;
    p->count = first ? first->count : 1;
}

/* The nodes to go through; or if there are none, the meshes. */
static uint32_t place_count(const scene_reader *r) {
    const uint32_t *counts = r->document->counts;
    return counts[counts[R3D_GLTF_NODES] ? R3D_GLTF_NODES : R3D_GLTF_MESHES];
}

/* Its `count` is 0 if it draws nothing. */
static placed_mesh placed_at(const scene_reader *r, uint32_t index) {
    if (!r->document->counts[R3D_GLTF_NODES])
        return (placed_mesh){R3D_NONE, index, .count = 1};
    placed_mesh p = {.node = index, .value = r3d_gltf_item(r->document, R3D_GLTF_NODES, index)};
    p.mesh =
        r3d_gltf_index(r->document, r3d_json_member(r->json, p.value, "mesh"), R3D_GLTF_MESHES);
    if (p.mesh != R3D_NONE && r->nodes[index].is_in_scene && !r->nodes[index].is_hidden)
        find_instances(r, &p);
    return p;
}

/* ---- Counting, so that too much is refused before any of it is built ---- */

static uint64_t weight_of(r3d_gltf_mesh_size size) {
    return size.counts[0] + size.counts[1] + size.counts[2];
}

static bool add_to(const scene_reader *r, const placed_mesh *p, uint64_t *total, uint64_t each,
                   uint32_t limit, const char *what, const char *option) {
    *total += (each <= limit ? each : (uint64_t)limit + 1) * p->count;
    return *total <= limit ||
           r3d_json_fail(r->json, R3D_ERROR_LIMIT,
                         p->value ? p->value : r3d_gltf_item(r->document, R3D_GLTF_MESHES, p->mesh),
                         "takes the scene past the limit of %u %s%s", limit, what, option);
}

static bool count_mesh(scene_reader *r, const placed_mesh *p) {
    static const char kinds[3][10] = {"points", "lines", "triangles"};
    mesh_facts *facts = &r->meshes[p->mesh];
    if (!facts->name) {
        const r3d_json_value mesh = r3d_gltf_item(r->document, R3D_GLTF_MESHES, p->mesh);
        *facts = (mesh_facts){.name = r3d_gltf_name(r->json, mesh),
                              .size = r3d_gltf_measure_mesh(r->accessors, mesh)};
    }
    for (uint32_t k = 0; k < 3; k++)
        add_to(r, p, &r->total.counts[k], facts->size.counts[k],
               r->json->loader->options.limits.max_triangles, kinds[k], " (max_triangles)");
    return add_to(r, p, &r->instance_count, 1, R3D_MOST_NODES, "instances", "") &&
           add_to(r, p, &r->total.primitives, facts->size.primitives, R3D_MOST_DRAWN_GROUPS,
                  "primitives", "") &&
           r3d_json_is_sound(r->json);
}

/* ---- Building ---- */

static void read_numbers(const r3d_gltf_accessor *accessor, size_t element, double *out) {
    float numbers[16];
    if (!accessor)
        return;
    r3d_gltf_read(accessor, element, accessor->normalized, numbers);
    for (uint32_t k = 0; k < accessor->width; k++)
        out[k] = numbers[k];
}

/* Each joint's matrix takes a vertex from the mesh into the scene. */
static void find_joints(scene_reader *r, uint32_t index, r3d_gltf_pose *pose) {
    const r3d_json_value skin = r3d_gltf_item(r->document, R3D_GLTF_SKINS, index);
    const r3d_json_value joints = r3d_json_required(r->json, skin, "joints");
    pose->joint_count = r3d_json_length(r->json, joints);
    pose->joints = r->joints[index];
    if (pose->joints || !pose->joint_count)
        return;
    const r3d_gltf_accessor *inverses = r3d_gltf_accessor_of(
        r->accessors, skin, "inverseBindMatrices", (r3d_gltf_shape){16, 16, pose->joint_count});
    r3d_mat4 *matrices = r3d_json_alloc(r->json, pose->joint_count, sizeof *matrices);
    r3d_json_value item = r3d_json_first(r->json, joints);
    for (size_t i = 0; matrices && item; i++, item = r3d_json_next(r->json, item)) {
        const uint32_t node = r3d_gltf_index(r->document, item, R3D_GLTF_NODES);
        r3d_mat4 inverse = r3d_mat4_identity();
        read_numbers(inverses, i, inverse.m);
        inverse = r3d_gltf_affine(inverse.m);
        matrices[i] = node == R3D_NONE ? inverse : r3d_mat4_mul(r->nodes[node].world, inverse);
    }
    pose->joints = r->joints[index] = matrices;
}

static r3d_gltf_pose pose_of(scene_reader *r, const placed_mesh *p, r3d_json_value mesh) {
    const r3d_json_value own = r3d_json_member(r->json, p->value, "weights");
    r3d_gltf_pose pose = {.weights = own ? own : r3d_json_member(r->json, mesh, "weights"),
                          .world = p->value ? &r->nodes[p->node].world : NULL};
    const uint32_t skin =
        r3d_gltf_index(r->document, r3d_json_member(r->json, p->value, "skin"), R3D_GLTF_SKINS);
    if (skin != R3D_NONE)
        find_joints(r, skin, &pose);
    return pose;
}

/* Nodes share a geometry unless they shape the mesh in ways of their own. */
static uint32_t geometry_of(scene_reader *r, const placed_mesh *p, r3d_json_value mesh,
                            const r3d_gltf_pose *pose, float fraction) {
    const r3d_bytes weights =
        r3d_json_source(r->json, r3d_json_member(r->json, p->value, "weights"));
    const uint64_t key[] = {p->mesh, pose->joints ? p->node : R3D_NONE,
                            r3d_hash_bytes(weights.data, weights.size)};
    const uint32_t none = R3D_NONE;
    const uint32_t shape = r3d_intern(&r->json->loader->task, &r->shapes, key, sizeof key,
                                      &r->geometries, &none, sizeof none);
    if (!r3d_json_is_sound(r->json))
        return R3D_NONE;
    if (r->geometries[shape] != R3D_NONE)
        return r->geometries[shape];
    /* Each further shape goes through the mesh's JSON again. */
    if (r->meshes[p->mesh].is_built &&
        !r3d_gltf_spend(r->accessors->buffers, p->value, r3d_json_source(r->json, mesh).size))
        return R3D_NONE;
    r->meshes[p->mesh].is_built = true;
    return r->geometries[shape] =
               r3d_gltf_build_mesh(r->accessors, r->variants, mesh, pose, fraction);
}

/* A browser's bounds take in listed vertices that are not drawn, and each GPU instance's box. */
static void widen_bounds(r3d_builder *builder, const r3d_box *listed, const r3d_mat4 *matrix) {
    if (!(listed->low.x <= listed->high.x))
        return;
    const r3d_box box = r3d_box_transform(listed, matrix);
    if (!builder->has_least_bounds)
        builder->least_bounds = box;
    builder->has_least_bounds = true;
    r3d_box_join(&builder->least_bounds, &box);
}

static bool draw_mesh(scene_reader *r, const placed_mesh *p, float fraction) {
    r3d_loader *loader = r->json->loader;
    const r3d_json_value mesh = r3d_gltf_item(r->document, R3D_GLTF_MESHES, p->mesh);
    const r3d_gltf_pose pose = pose_of(r, p, mesh);
    const uint32_t geometry = geometry_of(r, p, mesh, &pose, fraction);
    const r3d_part_link part =
        r3d_gltf_part_of(r->document, r->nodes, p->node, r->meshes[p->mesh].name);
    const r3d_mat4 world = pose.world && !pose.joints ? *pose.world : r3d_mat4_identity();
    const bool is_instanced = p->translations || p->rotations || p->scales;
    mesh_facts *facts = &r->meshes[p->mesh];
    if (!facts->has_listed[is_instanced])
        facts->listed[is_instanced] = r3d_gltf_listed_box(r->accessors, mesh, is_instanced);
    facts->has_listed[is_instanced] = true;
    for (uint32_t i = 0; i < p->count && r3d_json_is_sound(r->json); i++) {
        double translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
        read_numbers(p->translations, i, translation);
        read_numbers(p->rotations, i, rotation);
        read_numbers(p->scales, i, scale);
        const r3d_mat4 matrix =
            r3d_mat4_mul(world, r3d_gltf_transform(translation, rotation, scale));
        if (r3d_matrix_fault(&matrix))
            return r3d_json_fail(r->json, R3D_ERROR_FORMAT, p->value,
                                 "has a transform that is not finite");
        r3d_builder_add_node(&loader->builder, geometry, part, &matrix);
        if (!pose.joints && (is_instanced || r3d_matrix_keeps_axes(&matrix)))
            widen_bounds(&loader->builder, &facts->listed[is_instanced], &matrix);
    }
    return r3d_json_is_sound(r->json) && r3d_task_advance(&loader->task, fraction);
}

static bool read_scene(scene_reader *r, float fraction) {
    for (uint32_t i = 0; i < place_count(r); i++) {
        const placed_mesh p = placed_at(r, i);
        if (p.count && !count_mesh(r, &p))
            return false;
    }
    const uint64_t total = weight_of(r->total);
    if (!total)
        return r3d_json_fail(r->json, R3D_ERROR_FORMAT, R3D_JSON_ROOT,
                             "is empty: its scene has no mesh to draw");
    uint64_t done = 0;
    for (uint32_t i = 0; i < place_count(r); i++) {
        const placed_mesh p = placed_at(r, i);
        const uint64_t weight = p.count ? weight_of(r->meshes[p.mesh].size) * p.count : 0;
        done += weight;
        if (weight && !draw_mesh(r, &p, fraction * (float)done / (float)total))
            return false;
    }
    return r3d_json_is_sound(r->json);
}

bool r3d_gltf_read_scene(r3d_gltf_accessors *accessors, const r3d_gltf_variants *variants,
                         float fraction) {
    r3d_gltf_document *document = accessors->buffers->document;
    scene_reader r = {.document = document,
                      .json = &document->json,
                      .accessors = accessors,
                      .variants = variants};
    r.nodes = r3d_gltf_read_nodes(document);
    r.meshes = r3d_json_alloc(r.json, document->counts[R3D_GLTF_MESHES], sizeof *r.meshes);
    r.joints = r3d_json_alloc(r.json, document->counts[R3D_GLTF_SKINS], sizeof(r3d_mat4 *));
    const bool done = r.nodes && r.meshes && r.joints && read_scene(&r, fraction);
    r3d_names_finish(r.json->loader->task.heap, &r.shapes);
    r3d_heap_free(r.json->loader->task.heap, r.geometries);
    return done;
}
