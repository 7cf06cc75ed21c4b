#include "load/gltf/vertices.h"

#include "image/srgb.h"

#include <stdio.h>

/* Each costs a pass over the vertices. */
enum { MOST_TARGETS = 64, MOST_JOINT_SETS = 8 };

/* An attribute, and its morph targets whose weights are not 0. */
typedef struct morphed_attribute {
    const r3d_gltf_accessor *base; /* NULL if it is not read */
    const r3d_gltf_accessor *targets[MOST_TARGETS];
    float weights[MOST_TARGETS];
    uint32_t target_count;
    bool normalizes;
} morphed_attribute;

typedef struct vertex_reader {
    const r3d_gltf_vertex_request *request;
    r3d_gltf_accessors *accessors;
    const r3d_json *json;
    morphed_attribute attributes[R3D_VERTEX_ARRAYS]; /* the opacities are among the colours */
    void *rooms[R3D_VERTEX_ARRAYS];
    const r3d_gltf_accessor *joints[MOST_JOINT_SETS], *weights[MOST_JOINT_SETS];
    uint32_t joint_sets;
    r3d_atomic has_bad_joint, has_bad_position;
} vertex_reader;

/* ---- Finding the accessors ---- */

static void find_attribute(vertex_reader *r, r3d_vertex_array array, const char *name,
                           uint32_t least_width, uint32_t most_width) {
    const r3d_json *json = r->json;
    const r3d_json_value primitive = r->request->primitive;
    const uint32_t count = r->request->positions->count;
    morphed_attribute *a = &r->attributes[array];
    a->base = r3d_gltf_accessor_of(r->accessors, r3d_json_member(json, primitive, "attributes"),
                                   name, (r3d_gltf_shape){least_width, most_width, count});
    /* Some exporters leave integer colours unmarked. */
    a->normalizes = array == R3D_COLORS;
    r3d_json_value target =
        a->base ? r3d_json_first(json, r3d_json_member(json, primitive, "targets")) : 0;
    for (r3d_json_value weight = r3d_json_first(json, r->request->pose->weights); weight && target;
         weight = r3d_json_next(json, weight), target = r3d_json_next(json, target)) {
        const float share = (float)r3d_json_number(json, weight, 0);
        const r3d_gltf_accessor *moves =
            share != 0
                ? r3d_gltf_accessor_of(r->accessors, target, name, (r3d_gltf_shape){1, 4, count})
                : NULL;
        if (moves && a->target_count == MOST_TARGETS) {
            r3d_json_fail(json, R3D_ERROR_LIMIT, primitive,
                          "has more morph targets with a weight than the limit of %d",
                          MOST_TARGETS);
        } else if (moves) {
            a->targets[a->target_count] = moves;
            a->weights[a->target_count++] = share;
        }
    }
}

typedef struct set_name {
    char text[24];
} set_name;

static set_name numbered(const char *name, uint32_t set) {
    set_name made;
    (void)snprintf(made.text, sizeof made.text, "%s_%u", name, set);
    return made;
}

static void find_attributes(vertex_reader *r) {
    const r3d_gltf_needs *needs = &r->request->needs;
    find_attribute(r, R3D_POSITIONS, "POSITION", 3, 3);
    find_attribute(r, R3D_COLORS, "COLOR_0", 3, 4);
    if (!r->request->are_faces)
        return;
    find_attribute(r, R3D_NORMALS, "NORMAL", 3, 3);
    /* The first set is kept in any case, for overrides. */
    find_attribute(r, R3D_UVS,
                   numbered("TEXCOORD", needs->uv_sets[0] == R3D_NONE ? 0 : needs->uv_sets[0]).text,
                   2, 4);
    if (needs->uv_sets[1] != R3D_NONE)
        find_attribute(r, R3D_UVS2, numbered("TEXCOORD", needs->uv_sets[1]).text, 2, 4);
    if (needs->tangents && r->attributes[R3D_NORMALS].base)
        find_attribute(r, R3D_TANGENTS, "TANGENT", 3, 4);
}

static void find_joints(vertex_reader *r) {
    const r3d_json_value attributes = r3d_json_member(r->json, r->request->primitive, "attributes");
    const r3d_gltf_shape shape = {4, 4, r->request->positions->count};
    for (uint32_t set = 0; set == r->joint_sets && set < MOST_JOINT_SETS; set++) {
        r->joints[set] =
            r3d_gltf_accessor_of(r->accessors, attributes, numbered("JOINTS", set).text, shape);
        r->weights[set] =
            r3d_gltf_accessor_of(r->accessors, attributes, numbered("WEIGHTS", set).text, shape);
        r->joint_sets += r->joints[set] && r->weights[set];
    }
}

/* ---- Reading them ---- */

static size_t element_of(const vertex_reader *r, size_t vertex) {
    return r->request->elements ? r->request->elements[vertex] : vertex;
}

/* Components that the attribute lacks are 1. */
static void read_morphed(const morphed_attribute *a, size_t element, float out[4]) {
    out[2] = out[3] = 1;
    r3d_gltf_read(a->base, element, a->normalizes || a->base->normalized, out);
    for (uint32_t t = 0; t < a->target_count; t++) {
        float move[4] = {0};
        r3d_gltf_read(a->targets[t], element, a->normalizes || a->targets[t]->normalized, move);
        for (size_t k = 0; k < 4; k++)
            out[k] += a->weights[t] * move[k];
    }
}

static void read_array(vertex_reader *r, r3d_vertex_array array, r3d_slice slice) {
    float *const room = r->rooms[array], *const opacities = r->rooms[R3D_OPACITIES];
    const size_t width = r3d_vertex_size(array) / sizeof(float);
    for (size_t i = slice.first; i < slice.end; i++) {
        float v[4];
        read_morphed(&r->attributes[array], element_of(r, i), v);
        if (array == R3D_POSITIONS) {
            ((r3d_vec3 *)r->rooms[array])[i] = r3d_vec3_load(v);
            continue;
        }
        if (array == R3D_UVS || array == R3D_UVS2)
            v[1] = 1 - v[1];
        if (array == R3D_COLORS)
            vf3_store(v, 1, encode_srgb(vf3_clamp(vf3_load(v, 1), 0, 1)));
        if (array == R3D_COLORS && opacities)
            opacities[i] = v[3];
        for (size_t k = 0; k < width; k++)
            room[width * i + k] = v[k];
    }
}

/* Weights need not add up to 1. With none at all, the first joint has it. */
static r3d_mat4 skin_matrix(vertex_reader *r, size_t element) {
    const r3d_gltf_pose *pose = r->request->pose;
    if (!r->joint_sets)
        return *pose->world;
    r3d_mat4 sum = {{0}};
    const r3d_mat4 *first = pose->joints;
    for (uint32_t set = 0; set < r->joint_sets; set++) {
        float joints[4], weights[4];
        r3d_gltf_read(r->joints[set], element, false, joints);
        r3d_gltf_read(r->weights[set], element, true, weights);
        for (uint32_t k = 0; k < 4; k++) {
            const bool exists = joints[k] >= 0 && joints[k] < (float)pose->joint_count;
            if (exists && set + k == 0)
                first = &pose->joints[(uint32_t)joints[k]];
            if (!exists && weights[k] > 0)
                r3d_atomic_swap(&r->has_bad_joint, 1);
            for (size_t i = 0; exists && weights[k] > 0 && i < 16; i++)
                sum.m[i] += weights[k] * pose->joints[(uint32_t)joints[k]].m[i];
        }
    }
    const double total = sum.m[15];
    for (size_t i = 0; total > 0 && i < 16; i++)
        sum.m[i] /= total;
    return total > 0 ? sum : *first;
}

static void store_direction(float *out, r3d_vec3 v) {
    v = r3d_vec3_normalize(v);
    memcpy(out, (float[]){(float)v.x, (float)v.y, (float)v.z}, 3 * sizeof *out);
}

static void skin_vertex(vertex_reader *r, size_t i) {
    const r3d_mat4 m = skin_matrix(r, element_of(r, i));
    r3d_vec3 *position = (r3d_vec3 *)r->rooms[R3D_POSITIONS] + i;
    *position = r3d_matrix_point(&m, *position);
    if (!r->rooms[R3D_NORMALS])
        return;
    /* Normals go by the cofactors, as those of a node do. */
    const r3d_vec3 x = r3d_matrix_column(&m, 0), y = r3d_matrix_column(&m, 1),
                   z = r3d_matrix_column(&m, 2);
    const r3d_mat4 cofactors = r3d_matrix_from_columns(r3d_vec3_cross(y, z), r3d_vec3_cross(z, x),
                                                       r3d_vec3_cross(x, y), (r3d_vec3){0, 0, 0});
    const float sign = r3d_matrix_determinant(&m) < 0 ? -1 : 1;
    float *normal = (float *)r->rooms[R3D_NORMALS] + 3 * i;
    store_direction(normal,
                    r3d_vec3_scale(r3d_matrix_point(&cofactors, r3d_vec3_load(normal)), sign));
    if (!r->rooms[R3D_TANGENTS])
        return;
    float *tangent = (float *)r->rooms[R3D_TANGENTS] + 4 * i;
    store_direction(tangent, r3d_mat4_direction(m, r3d_vec3_load(tangent)));
    tangent[3] *= sign;
}

static void read_slice(void *context, r3d_slice slice) {
    vertex_reader *r = context;
    for (r3d_vertex_array array = 0; array < R3D_VERTEX_ARRAYS; array++)
        if (r->attributes[array].base)
            read_array(r, array, slice);
    for (size_t i = slice.first; i < slice.end; i++) {
        if (r->request->pose->joints)
            skin_vertex(r, i);
        if (!r3d_position_is_usable(((r3d_vec3 *)r->rooms[R3D_POSITIONS])[i]))
            r3d_atomic_swap(&r->has_bad_position, 1);
    }
}

/* Returns the attributes that there is none for. */
static uint32_t make_room(vertex_reader *r, r3d_builder *builder) {
    static const uint32_t bits[R3D_VERTEX_ARRAYS] = {[R3D_UVS] = R3D_HAS_UV,
                                                     [R3D_COLORS] = R3D_HAS_COLOR,
                                                     [R3D_OPACITIES] = R3D_HAS_OPACITY,
                                                     [R3D_UVS2] = R3D_HAS_UV2,
                                                     [R3D_TANGENTS] = R3D_HAS_TANGENT};
    const r3d_gltf_accessor *colors = r->attributes[R3D_COLORS].base;
    const bool has_opacities = colors && colors->width == 4 && r->request->needs.opacities;
    const uint32_t first = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    uint32_t omits = 0;
    for (r3d_vertex_array array = 0; array < R3D_VERTEX_ARRAYS && r3d_json_is_sound(r->json);
         array++) {
        if (array == R3D_OPACITIES ? has_opacities : r->attributes[array].base != NULL)
            r->rooms[array] = r3d_builder_add_vertices(builder, array, first, r->request->count);
        else
            omits |= bits[array];
    }
    return omits;
}

bool r3d_gltf_add_vertices(r3d_gltf_accessors *accessors, const r3d_gltf_vertex_request *request,
                           r3d_gltf_vertex_result *result) {
    vertex_reader r = {
        .request = request, .accessors = accessors, .json = &accessors->buffers->document->json};
    r3d_loader *loader = r.json->loader;
    find_attributes(&r);
    if (request->pose->joints)
        find_joints(&r);
    result->omits = make_room(&r, &loader->builder);
    if (!r3d_task_run(&loader->task, request->count, R3D_SLICE, read_slice, &r,
                      loader->task.fraction))
        return false;
    const r3d_mat4 first =
        request->pose->joints ? skin_matrix(&r, element_of(&r, 0)) : r3d_mat4_identity();
    result->is_mirrored = r3d_matrix_determinant(&first) < 0;
    if (r3d_atomic_load(&r.has_bad_joint))
        return r3d_json_fail(r.json, R3D_ERROR_FORMAT, r.joints[0]->value,
                             "holds a joint that the skin lacks: it has only %u",
                             request->pose->joint_count);
    return !r3d_atomic_load(&r.has_bad_position) ||
           r3d_warn(loader, r3d_model_line(loader, 0), NULL, R3D_NAN_WARNING);
}
