#include "load/gltf/meshes.h"

typedef enum primitive_mode {
    POINTS,
    LINES,
    LINE_LOOP,
    LINE_STRIP,
    TRIANGLES,
    TRIANGLE_STRIP,
    TRIANGLE_FAN
} primitive_mode;

/* What a glTF primitive draws. */
typedef struct primitive_layout {
    const r3d_gltf_accessor *positions, *indices;
    primitive_mode mode;
    r3d_primitive kind;
    uint32_t length; /* of its list of vertices */
    uint32_t count;  /* of its kind; 0 if it draws nothing, and on failure */
} primitive_layout;

static uint32_t count_of(const primitive_layout *t) {
    if (t->length < (uint32_t)t->kind)
        return 0;
    if (t->mode == LINES || t->mode == TRIANGLES)
        return t->length / t->kind;
    return t->mode == LINE_LOOP ? t->length : t->length + 1 - t->kind;
}

static primitive_layout layout_of(r3d_gltf_accessors *accessors, r3d_json_value primitive) {
    const r3d_json *json = &accessors->buffers->document->json;
    const r3d_json_value attributes = r3d_json_required(json, primitive, "attributes");
    const uint64_t mode = r3d_gltf_count(json, primitive, "mode", TRIANGLES);
    primitive_layout t = {.kind = mode == POINTS     ? R3D_POINTS
                                  : mode < TRIANGLES ? R3D_LINES
                                                     : R3D_TRIANGLES};
    if (mode > TRIANGLE_FAN)
        r3d_json_fail(json, R3D_ERROR_FORMAT, r3d_json_member(json, primitive, "mode"),
                      "is not from 0 to 6");
    t.positions =
        r3d_gltf_accessor_of(accessors, attributes, "POSITION", (r3d_gltf_shape){3, 3, 0});
    t.indices = r3d_gltf_accessor_of(accessors, primitive, "indices", (r3d_gltf_shape){1, 1, 0});
    const bool is_blank =
        !t.positions || t.positions->is_blank || (t.indices && t.indices->is_blank);
    if (is_blank && r3d_gltf_extension(json, primitive, "KHR_draco_mesh_compression"))
        r3d_gltf_refuse_draco(json, primitive);
    if (is_blank || !r3d_json_is_sound(json))
        return t;
    t.mode = (primitive_mode)mode;
    t.length = t.indices ? t.indices->count : t.positions->count;
    t.count = count_of(&t);
    return t;
}

r3d_gltf_mesh_size r3d_gltf_measure_mesh(r3d_gltf_accessors *accessors, r3d_json_value mesh) {
    const r3d_json *json = &accessors->buffers->document->json;
    r3d_gltf_mesh_size size = {{0}, 0};
    for (r3d_json_value primitive = r3d_json_first(json, r3d_json_member(json, mesh, "primitives"));
         primitive; primitive = r3d_json_next(json, primitive), size.primitives++) {
        const primitive_layout t = layout_of(accessors, primitive);
        size.counts[t.kind - 1] += t.count;
    }
    return size;
}

r3d_box r3d_gltf_listed_box(r3d_gltf_accessors *accessors, r3d_json_value mesh, bool of_all) {
    const r3d_json *json = &accessors->buffers->document->json;
    r3d_box box = r3d_box_empty();
    for (r3d_json_value primitive = r3d_json_first(json, r3d_json_member(json, mesh, "primitives"));
         primitive; primitive = r3d_json_next(json, primitive)) {
        const primitive_layout t = layout_of(accessors, primitive);
        if (t.count && (of_all || t.length < t.positions->count) &&
            !r3d_json_member(json, primitive, "targets")) {
            const r3d_box own = r3d_gltf_box_of(accessors, t.positions);
            r3d_box_join(&box, &own);
        }
    }
    return box;
}

/* A corner's place in the list of vertices, as in section 3.7.2.1 of the specification. */
static uint32_t corner_of(const primitive_layout *t, uint32_t i, uint32_t k) {
    switch (t->mode) {
    case LINES:
    case TRIANGLES:
        return i * t->kind + k;
    case LINE_LOOP:
        return i + k < t->length ? i + k : 0;
    case TRIANGLE_STRIP:
        return i + (k && i % 2 ? 3 - k : k);
    case TRIANGLE_FAN:
        return k < 2 ? i + 1 + k : 0;
    default:
        return i + k;
    }
}

/* Fills in each corner's element of the attributes. */
static bool list_corners(const r3d_json *json, const primitive_layout *t, uint32_t *corners) {
    const uint32_t count = t->positions->count, kind = t->kind;
    for (uint32_t i = 0; i < t->count; i++) {
        for (uint32_t k = 0; k < kind; k++, corners++) {
            const uint32_t place = corner_of(t, i, k);
            *corners = t->indices ? r3d_gltf_read_index(t->indices, place) : place;
            if (*corners >= count)
                return r3d_json_fail(json, R3D_ERROR_FORMAT, t->indices->value,
                                     "holds the index %u, but there are only %u vertices", *corners,
                                     count);
        }
    }
    return true;
}

static bool add_primitive(r3d_gltf_accessors *accessors, const r3d_gltf_variants *variants,
                          r3d_json_value primitive, const r3d_gltf_pose *pose) {
    const r3d_json *json = &accessors->buffers->document->json;
    r3d_builder *builder = &json->loader->builder;
    const primitive_layout t = layout_of(accessors, primitive);
    if (!t.count)
        return r3d_json_is_sound(json);
    r3d_run run = {.kind = t.kind, .count = t.count, .part = R3D_NONE, .smoothing = R3D_SMOOTH_OFF};
    r3d_gltf_vertex_request request = {primitive,
                                       t.positions,
                                       pose,
                                       {{R3D_NONE, R3D_NONE}, false, false},
                                       t.kind == R3D_TRIANGLES,
                                       NULL,
                                       t.positions->count};
    const uint32_t held = r3d_builder_primitive_count(builder, t.kind);
    if (!r3d_gltf_choose_materials(variants, primitive, &run, &request.needs) ||
        !r3d_builder_add_primitives(builder, t.kind, t.count, R3D_BY_POSITION, R3D_BY_POSITION))
        return false;
    uint32_t *corners = r3d_builder_primitives(builder, t.kind, held).positions;
    const uint32_t corner_count = t.count * t.kind,
                   first = r3d_builder_vertex_count(builder, R3D_POSITIONS);
    /* Many primitives may share one long accessor. Each corner then gets a vertex of its own, which
     * costs no more than the primitive's size, and which the builder merges again. */
    const bool is_unshared = request.count > corner_count;
    if (is_unshared) {
        request.elements = corners;
        request.count = corner_count;
    }
    r3d_gltf_vertex_result vertices;
    if (!list_corners(json, &t, corners) || !r3d_gltf_add_vertices(accessors, &request, &vertices))
        return false;
    for (uint32_t i = 0; i < corner_count; i++)
        corners[i] = first + (is_unshared ? i : corners[i]);
    for (size_t i = 0; vertices.is_mirrored && t.kind == R3D_TRIANGLES && i < corner_count;
         i += 3) {
        const uint32_t second = corners[i + 1];
        corners[i + 1] = corners[i + 2];
        corners[i + 2] = second;
    }
    run.omits = vertices.omits;
    return r3d_builder_add_run(builder, run);
}

uint32_t r3d_gltf_build_mesh(r3d_gltf_accessors *accessors, const r3d_gltf_variants *variants,
                             r3d_json_value mesh, const r3d_gltf_pose *pose, float fraction) {
    const r3d_json *json = &accessors->buffers->document->json;
    for (r3d_json_value primitive = r3d_json_first(json, r3d_json_member(json, mesh, "primitives"));
         primitive; primitive = r3d_json_next(json, primitive))
        if (!add_primitive(accessors, variants, primitive, pose))
            return R3D_NONE;
    return r3d_builder_end_geometry(&json->loader->builder, fraction);
}
