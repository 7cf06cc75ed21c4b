#include "load/3mf/geometry.h"

#include "load/3mf/painting.h"
#include "load/scanner.h"
#include "mesh/corner_colors.h"
#include "mesh/normals.h"

typedef struct geometry_writer {
    r3d_3mf_looks *looks;
    r3d_loader *loader;
    const r3d_3mf_object *object;
    r3d_3mf_stock stock;
    uint32_t stock_material; /* R3D_NONE until a triangle inherits it */
    r3d_3mf_look look;       /* of the triangles at hand, where they are not painted */
    uint32_t *colors;        /* at the corners of the first `colored` triangles */
    uint32_t colored;
    uint32_t *normals;             /* packed, at the mesh's own corners, once a triangle is split */
    const uint32_t *split_normals; /* of the triangle at hand, if it is; else NULL */
} geometry_writer;

/* Up to the builder's last triangle. */
static bool extend_colors(geometry_writer *w) {
    const uint32_t held = w->colored;
    const size_t more = r3d_builder_primitive_count(&w->loader->builder, R3D_TRIANGLES) - held;
    uint32_t *room =
        r3d_task_extend(&w->loader->task, &w->colors, &w->colored, more, 3 * sizeof *room);
    return room && memset(room, 0xFF, more * 3 * sizeof *room);
}

/* Gives each of `count` triangles the same three UVs or normals; or with NULL, none. */
static bool put_corners(r3d_builder *builder, r3d_vertex_array array, uint32_t *indices,
                        uint32_t count, const void *values) {
    const uint32_t held = r3d_builder_vertex_count(builder, array);
    void *room = values ? r3d_builder_add_vertices(builder, array, held, 3) : NULL;
    if (room)
        memcpy(room, values, 3 * r3d_vertex_size(array));
    for (size_t i = 0; indices && i < 3 * (size_t)count; i++)
        indices[i] = room ? held + (uint32_t)(i % 3) : R3D_NONE;
    return room || !values;
}

/* `normals` may be NULL. */
static bool add_triangles(geometry_writer *w, const uint32_t *corners, uint32_t count,
                          const r3d_3mf_look *look, const float *normals) {
    r3d_builder *builder = &w->loader->builder;
    const uint32_t held = r3d_builder_primitive_count(builder, R3D_TRIANGLES);
    if (!r3d_builder_add_primitives(builder, R3D_TRIANGLES, count,
                                    look->has_uvs ? R3D_OWN_INDICES : R3D_NOT_INDEXED,
                                    normals ? R3D_OWN_INDICES : R3D_NOT_INDEXED))
        return false;
    const r3d_primitives room = r3d_builder_primitives(builder, R3D_TRIANGLES, held);
    memcpy(room.positions, corners, (size_t)count * 3 * sizeof *corners);
    if (!put_corners(builder, R3D_UVS, room.uvs, count, look->has_uvs ? look->uvs : NULL) ||
        !put_corners(builder, R3D_NORMALS, room.normals, count, normals) ||
        (look->has_colors && !extend_colors(w)))
        return false;
    for (size_t i = 0; look->has_colors && i < 3 * (size_t)count; i++)
        w->colors[3 * (size_t)held + i] = look->colors[i % 3];
    const bool inherits = look->material == R3D_NONE;
    if (inherits && w->stock_material == R3D_NONE)
        w->stock_material = r3d_3mf_stock_material(w->looks, w->stock);
    return r3d_builder_add_run(builder,
                               (r3d_run){.kind = R3D_TRIANGLES,
                                         .count = count,
                                         .part = R3D_NONE,
                                         .material = inherits ? w->stock_material : look->material,
                                         .smoothing = R3D_SMOOTH_BY_ANGLE,
                                         .omits = look->has_colors ? 0 : R3D_HAS_COLOR,
                                         .inherits = inherits});
}

/* A leaf is as smooth as the whole triangle, and where it is bare, looks as that does. */
static bool take_leaf(void *user, const r3d_3mf_corner corners[3], uint32_t filament) {
    geometry_writer *w = user;
    r3d_3mf_look look = w->look;
    if (filament)
        look = (r3d_3mf_look){.material = r3d_3mf_filament_material(w->looks, filament)};
    float normals[3][3];
    for (size_t i = 0; i < 3; i++) {
        vf3 normal = {0, 0, 0}, color = {0, 0, 0}, uv = {0, 0, 0};
        for (size_t k = 0; k < 3; k++) {
            const float weight = corners[i].weights[k];
            if (w->split_normals)
                normal = vf3_mad(vf3_normalize(unpack_normal(w->split_normals[k])), weight, normal);
            if (look.has_colors)
                color = vf3_mad(vf3_color(r3d_color_hex(w->look.colors[k])), weight, color);
            uv = vf3_mad(vf3_set(w->look.uvs[k][0], w->look.uvs[k][1], 0), weight, uv);
        }
        vf3_store(normals[i], 1, normal);
        look.colors[i] = r3d_pack_color((r3d_color){color.x, color.y, color.z});
        look.uvs[i][0] = uv.x;
        look.uvs[i][1] = uv.y;
    }
    return add_triangles(w, (uint32_t[]){corners[0].vertex, corners[1].vertex, corners[2].vertex},
                         1, &look, w->split_normals ? normals[0] : NULL);
}

static bool find_normals(geometry_writer *w) {
    const r3d_3mf_mesh *mesh = &w->object->mesh;
    r3d_builder *builder = &w->loader->builder;
    const r3d_geometry whole = {
        .positions = r3d_builder_vertices(builder, R3D_POSITIONS, 0),
        .counts = {mesh->vertex_count},
        .lists[2] = {.count = mesh->triangle_count, .positions = mesh->corners}};
    w->normals = r3d_find_corner_normals(builder->task, whole, builder->options.crease_degrees);
    return w->normals != NULL;
}

/* A triangle takes what it lacks from its first corner, and that from its object. */
static r3d_3mf_look look_of(const geometry_writer *w, const r3d_3mf_span *span, uint32_t filament) {
    const r3d_3mf_object *object = w->object;
    r3d_3mf_properties p = {
        {object->id.entry, span->group_id == R3D_NONE ? object->group_id : span->group_id}, {0}};
    const uint32_t usual =
        p.group.id == object->group_id && object->index != R3D_NONE ? object->index : 0;
    for (uint32_t k = 0; k < 3; k++)
        p.indices[k] = span->indices[k] != R3D_NONE ? span->indices[k] : k ? p.indices[0] : usual;
    r3d_3mf_look look = {.material = R3D_NONE};
    if (p.group.id != R3D_NONE)
        look = r3d_3mf_look_of(w->looks, p, w->stock);
    if (look.material == R3D_NONE && filament)
        look.material = r3d_3mf_filament_material(w->looks, filament);
    return look;
}

static bool add_stretch(geometry_writer *w, const r3d_3mf_span *span, uint32_t first, uint32_t end,
                        uint32_t filament) {
    const r3d_3mf_mesh *mesh = &w->object->mesh;
    const char *painting = span->painting == R3D_NONE ? NULL : mesh->paintings + span->painting;
    w->look = look_of(w, span, filament);
    const uint32_t leaves = painting ? r3d_3mf_count_leaves(painting) : 0;
    if (painting && !leaves)
        r3d_warn(w->loader, r3d_model_line(w->loader, 0), NULL,
                 "a triangle's painting cannot be read, and is left out");
    if (!leaves)
        return add_triangles(w, mesh->corners + 3 * (size_t)first, end - first, &w->look, NULL);
    if (leaves > 1 && !w->normals && !mesh->saw_nan && !find_normals(w))
        return false;
    for (size_t i = first; i < end; i++) {
        w->split_normals = leaves > 1 && w->normals ? w->normals + 3 * i : NULL;
        if (!r3d_3mf_split(&w->loader->builder, painting, mesh->corners + 3 * i, take_leaf, w))
            return false;
    }
    return true;
}

/* Spans are cut where a slicer's volumes start and end. */
static bool add_spans(geometry_writer *w) {
    const r3d_3mf_object *object = w->object;
    uint32_t first = 0, next_volume = 0;
    for (uint32_t i = 0; i < object->mesh.span_count; i++) {
        const r3d_3mf_span *span = &object->mesh.spans[i];
        for (const uint32_t span_end = first + span->count; first < span_end;) {
            while (next_volume < object->volume_count && object->volumes[next_volume].last < first)
                next_volume++;
            r3d_3mf_volume volume = {.last = span_end};
            if (next_volume < object->volume_count)
                volume = object->volumes[next_volume];
            if (volume.first > first)
                volume = (r3d_3mf_volume){.last = volume.first - 1};
            const uint32_t end = volume.last < span_end ? volume.last + 1 : span_end;
            if (!volume.is_helper && !add_stretch(w, span, first, end, volume.filament))
                return false;
            first = end;
        }
        if (i % R3D_SLICE == R3D_SLICE - 1 && !r3d_task_advance(&w->loader->task, 0))
            return false;
    }
    return true;
}

static bool check_mesh(r3d_loader *loader, const r3d_3mf_object *object) {
    const r3d_3mf_mesh *mesh = &object->mesh;
    const r3d_location file = r3d_model_line(loader, 0);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        if (mesh->corners[i] >= mesh->vertex_count)
            return r3d_fail_at(loader, R3D_ERROR_FORMAT, file,
                               "triangle %zu of object %u names vertex %u, but it has %u", i / 3,
                               object->id.id, mesh->corners[i], mesh->vertex_count);
    return (!mesh->saw_nan || r3d_warn(loader, file, NULL, R3D_NAN_WARNING)) &&
           (!mesh->saw_comma || r3d_warn(loader, file, NULL, R3D_COMMA_WARNING));
}

uint32_t r3d_3mf_build_geometry(r3d_3mf_looks *looks, r3d_3mf_object *object, r3d_3mf_stock stock,
                                float fraction, bool *inherits) {
    r3d_loader *loader = looks->images.loader;
    r3d_builder *builder = &loader->builder;
    geometry_writer w = {looks, loader, object, stock, .stock_material = R3D_NONE};
    const bool done =
        check_mesh(loader, object) &&
        r3d_builder_adopt_positions(builder, &object->mesh.positions, object->mesh.vertex_count) &&
        add_spans(&w) &&
        (!w.colored || (extend_colors(&w) && r3d_color_corners(builder, R3D_TRIANGLES, w.colors)));
    r3d_heap_free(loader->task.heap, w.colors);
    r3d_heap_free(loader->task.heap, w.normals);
    r3d_3mf_mesh_finish(&object->mesh, loader->task.heap);
    *inherits = w.stock_material != R3D_NONE;
    return done ? r3d_builder_end_geometry(builder, fraction) : R3D_NONE;
}
