#include "load/ply/looks.h"

#include "load/color_maps.h"
#include "load/color_range.h"
#include "load/intern.h"
#include "mesh/corner_colors.h"

/* Programs use every type for colours that run to 255. */
static float range_of(r3d_ply_type type, const float *colors, size_t count) {
    if (type == R3D_PLY_UINT8)
        return 255;
    const float range = r3d_color_range(colors, count);
    bool is_deep = false;
    for (size_t i = 0; range > 1 && i < count; i++)
        is_deep |= colors[i] > (type < R3D_PLY_FLOAT32 ? 255 : 1000);
    return is_deep ? 65535 : type < R3D_PLY_FLOAT32 ? 255 : range;
}

static void scale_vertex_colors(r3d_ply_looks *looks, float *colors, size_t count) {
    const r3d_ply_element *vertices = looks->header->of_kind[R3D_PLY_VERTICES];
    looks->color_range =
        fmaxf(looks->color_range,
              r3d_ply_is_splat(vertices) ? 1 : range_of(vertices->color_type, colors, count));
    r3d_scale_colors(colors, count, looks->color_range);
}

static bool varies(const void *colors, size_t count) {
    return colors && count &&
           memcmp(colors, (const r3d_color *)colors + 1, (count - 1) * sizeof(r3d_color)) != 0;
}

/* `reference` is an image's, or R3D_NONE. */
static uint32_t material_for(r3d_ply_looks *looks, uint32_t reference, r3d_color diffuse) {
    r3d_loader *loader = looks->images->loader;
    const uint32_t key[2] = {reference, r3d_pack_color(diffuse)}, known = looks->keys.count;
    const uint32_t index = r3d_intern(&loader->task, &looks->keys, key, sizeof key,
                                      &looks->references, &reference, sizeof reference);
    r3d_material material = r3d_material_default();
    material.name = reference == R3D_NONE ? "default" : looks->images->references[reference].name;
    material.diffuse = diffuse;
    return index == known ? r3d_mesh_add_material(&loader->task, loader->mesh, &material) : index;
}

/* Makes the primitives' own colours those of their corners. */
static bool color_corners(const r3d_ply_looks *looks, r3d_primitive kind) {
    r3d_builder *builder = &looks->images->loader->builder;
    const uint32_t count = r3d_builder_primitive_count(builder, kind);
    uint32_t *packed = r3d_task_alloc(builder->task, count, kind * sizeof *packed);
    for (size_t i = 0; packed && i < (size_t)count * kind; i++)
        packed[i] = r3d_pack_color(looks->colors[kind - 1][i / kind]);
    const bool done = packed && r3d_color_corners(builder, kind, packed);
    r3d_heap_free(builder->task->heap, packed);
    return done;
}

/* Returns whether the primitives have colours of their own, which then run from 0 to 1. */
static bool scale_own_colors(const r3d_ply_looks *looks, r3d_primitive kind, uint32_t count) {
    float *colors = (float *)looks->colors[kind - 1];
    const r3d_ply_element *edges = looks->header->of_kind[R3D_PLY_EDGES],
                          *faces = looks->header->of_kind[R3D_PLY_FACES];
    const r3d_ply_element *element = edges && (kind == R3D_LINES || !faces) ? edges : faces;
    if (!colors || !r3d_ply_has(element, R3D_PLY_COLOR, 3))
        return false;
    r3d_scale_colors(colors, 3 * (size_t)count,
                     range_of(element->color_type, colors, 3 * (size_t)count));
    return true;
}

static bool is_found(const r3d_ply_looks *looks, uint32_t reference) {
    r3d_loader *loader = looks->images->loader;
    r3d_found_file found = {.kind = R3D_FIND_IMAGE};
    const bool is_there =
        r3d_find(loader, loader->folder.text, looks->images->references[reference].name, &found);
    r3d_input_close(loader, &found.input);
    return is_there;
}

/* A scan that has a texture and colours has the same in both, so the colours only stand in. */
static bool add_textured_runs(r3d_ply_looks *looks, r3d_run plain, r3d_color diffuse) {
    r3d_builder *builder = &looks->images->loader->builder;
    const r3d_ply_header *header = looks->header;
    const bool keeps_colors = !plain.omits && !is_found(looks, header->textures[0]);
    for (uint32_t i = 0; i < looks->stretch_count; i++) {
        const r3d_ply_stretch stretch = looks->stretches[i];
        const bool has_texture = stretch.texture < header->texture_count;
        r3d_run run = plain;
        run.count = stretch.count;
        run.omits = has_texture && !keeps_colors ? R3D_HAS_COLOR : plain.omits;
        run.material =
            material_for(looks, has_texture ? header->textures[stretch.texture] : R3D_NONE,
                         run.omits == plain.omits ? diffuse : r3d_material_default().diffuse);
        if (!r3d_builder_add_run(builder, run))
            return false;
    }
    return true;
}

/* Where vertices and faces both have colours, one set is often a program's filler. */
static bool add_runs_of(r3d_ply_looks *looks, r3d_primitive kind, bool has_vertex_colors,
                        bool vertices_vary) {
    r3d_loader *loader = looks->images->loader;
    r3d_builder *builder = &loader->builder;
    const uint32_t count = r3d_builder_primitive_count(builder, kind);
    if (!count)
        return true;
    const bool has_own = scale_own_colors(looks, kind, count);
    const bool own_vary = has_own && varies(looks->colors[kind - 1], count);
    const bool takes_own =
        kind == R3D_LINES || !has_vertex_colors ? has_own : own_vary && !vertices_vary;
    if (takes_own && own_vary && !color_corners(looks, kind))
        return false;
    const bool is_colored = takes_own ? own_vary : has_vertex_colors;
    const r3d_color diffuse = is_colored  ? (r3d_color){1, 1, 1}
                              : takes_own ? looks->colors[kind - 1][0]
                                          : r3d_material_default().diffuse;
    r3d_run run = {.kind = kind,
                   .count = count,
                   .part = R3D_NONE,
                   .smoothing = R3D_SMOOTH_BY_ANGLE,
                   .omits = is_colored ? 0 : R3D_HAS_COLOR};
    if (kind == R3D_TRIANGLES && looks->header->texture_count &&
        r3d_builder_vertex_count(builder, R3D_UVS))
        return add_textured_runs(looks, run, diffuse);
    run.material = material_for(looks, R3D_NONE, diffuse);
    return r3d_builder_add_run(builder, run);
}

bool r3d_ply_add_runs(r3d_ply_looks *looks) {
    r3d_builder *builder = &looks->images->loader->builder;
    float *colors = r3d_builder_vertices(builder, R3D_COLORS, 0);
    const size_t count = r3d_builder_vertex_count(builder, R3D_COLORS);
    if (colors)
        scale_vertex_colors(looks, colors, 3 * count);
    const bool has_colors = colors != NULL, vary = varies(colors, count);
    return add_runs_of(looks, R3D_TRIANGLES, has_colors, vary) &&
           add_runs_of(looks, R3D_LINES, has_colors, vary) &&
           add_runs_of(looks, R3D_POINTS, has_colors, vary);
}

bool r3d_ply_load_textures(r3d_ply_looks *looks) {
    r3d_image_set *images = looks->images;
    return r3d_request_color_maps(images, looks->references) &&
           r3d_image_set_complete(images, images->loader->task.fraction) &&
           r3d_apply_color_maps(images, looks->references);
}

void r3d_ply_looks_finish(r3d_ply_looks *looks) {
    r3d_heap *heap = looks->images->loader->task.heap;
    for (uint32_t k = 0; k < 3; k++)
        r3d_heap_free(heap, looks->colors[k]);
    r3d_heap_free(heap, looks->stretches);
    r3d_heap_free(heap, looks->references);
    r3d_names_finish(heap, &looks->keys);
}
