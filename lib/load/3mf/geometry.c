#include "load/3mf/geometry.h"

#include "load/3mf/painting.h"
#include "load/scanner.h"
#include "mesh/corner_colors.h"

typedef struct geometry_writer {
    r3d_3mf_looks *looks;
    r3d_loader *loader;
    const r3d_3mf_object *object;
    r3d_3mf_stock stock;
    uint32_t stock_material; /* R3D_NONE until a triangle inherits it */
    r3d_3mf_look look;       /* of the triangles at hand, where they are not painted */
    uint32_t *colors;        /* at the corners of the first `colored` triangles */
    uint32_t colored;
} geometry_writer;

/* Up to the builder's last triangle. */
static bool extend_colors(geometry_writer *w) {
    const uint32_t held = w->colored;
    const size_t more = r3d_builder_primitive_count(&w->loader->builder, R3D_TRIANGLES) - held;
    uint32_t *room =
        r3d_task_extend(&w->loader->task, &w->colors, &w->colored, more, 3 * sizeof *room);
    return room && memset(room, 0xFF, more * 3 * sizeof *room);
}

static bool add_triangles(geometry_writer *w, const uint32_t *corners, uint32_t count,
                          const r3d_3mf_look *look) {
    r3d_builder *builder = &w->loader->builder;
    const uint32_t held = r3d_builder_primitive_count(builder, R3D_TRIANGLES);
    const uint32_t uv_count = r3d_builder_vertex_count(builder, R3D_UVS);
    if (!r3d_builder_add_primitives(builder, R3D_TRIANGLES, count,
                                    look->has_uvs ? R3D_OWN_INDICES : R3D_NOT_INDEXED,
                                    R3D_NOT_INDEXED) ||
        (look->has_uvs && !r3d_builder_add_vertices(builder, R3D_UVS, uv_count, 3)) ||
        (look->has_colors && !extend_colors(w)))
        return false;
    const r3d_primitives room = r3d_builder_primitives(builder, R3D_TRIANGLES, held);
    memcpy(room.positions, corners, (size_t)count * 3 * sizeof *corners);
    if (look->has_uvs)
        memcpy(r3d_builder_vertices(builder, R3D_UVS, uv_count), look->uvs, sizeof look->uvs);
    for (size_t i = 0; room.uvs && i < 3 * (size_t)count; i++)
        room.uvs[i] = look->has_uvs ? uv_count + (uint32_t)(i % 3) : R3D_NONE;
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

/* What is left bare of a painted triangle cannot keep the colours or UVs of its corners. */
static bool take_leaf(void *user, const uint32_t corners[3], uint32_t filament) {
    geometry_writer *w = user;
    const bool is_even = !w->look.has_colors && !w->look.has_uvs;
    const r3d_3mf_look look = {.material = filament  ? r3d_3mf_filament_material(w->looks, filament)
                                           : is_even ? w->look.material
                                                     : R3D_NONE};
    return add_triangles(w, corners, 1, &look);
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
    if (painting && !r3d_3mf_count_leaves(painting)) {
        r3d_warn(w->loader, r3d_model_line(w->loader, 0), NULL,
                 "a triangle's painting cannot be read, and is left out");
        painting = NULL;
    }
    if (!painting)
        return add_triangles(w, mesh->corners + 3 * (size_t)first, end - first, &w->look);
    for (size_t i = first; i < end; i++)
        if (!r3d_3mf_split(&w->loader->builder, painting, mesh->corners + 3 * i, take_leaf, w))
            return false;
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
    r3d_3mf_mesh_finish(&object->mesh, loader->task.heap);
    *inherits = w.stock_material != R3D_NONE;
    return done ? r3d_builder_end_geometry(builder, fraction) : R3D_NONE;
}
