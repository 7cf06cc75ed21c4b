#include "frame/state.h"

#include "lower/pass.h"
#include "raster/rectangle.h"
#include "scene/check.h"

static r3d_color add(r3d_color a, r3d_color b) {
    return (r3d_color){a.r + b.r, a.g + b.g, a.b + b.b};
}
static float brightness(r3d_color c) { return 0.3f * c.r + 0.59f * c.g + 0.11f * c.b; }

/* Numbers the UV sets in the order of their first maps. Where all maps of a set have one transform,
 * it is done at the vertices. */
static void set_maps(r3d_draw_state *state) {
    bool differ[R3D_UV_SETS] = {false};
    for (uint32_t slot = 0, sets = 0; slot < R3D_SLOT_COUNT; slot++) {
        r3d_map *map = r3d_map_to_edit(&state->material, slot);
        if (!map->texture)
            continue;
        const uint32_t set = sets && state->uvs[0].uv_set != map->uv_set;
        if (set == sets)
            state->uvs[sets++] = *map;
        differ[set] |= !r3d_same_transform(&state->uvs[set], map);
        state->attributes |= r3d_uv_bits(set);
        state->has_facets |= map->tile_size > 0;
        map->uv_set = set;
    }
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        r3d_map *map = r3d_map_to_edit(&state->material, slot);
        if (map->texture)
            r3d_map_clear_transform(differ[map->uv_set] ? &state->uvs[map->uv_set] : map);
    }
    state->paint.image = r3d_texture_image(state->material.texture);
    state->paint.clamp = state->material.clamp;
}

static void set_lighting(r3d_draw_state *state, r3d_shading shading, uint32_t can) {
    const uint32_t needed = R3D_CAN_LIGHT | R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE;
    state->paint.ambient = state->material.ambient;
    state->paint.specular = state->material.specular;
    state->paint.shininess = state->material.shininess;
    if (shading == R3D_SHADING_PHONG && (can & needed) == needed &&
        r3d_can_sample(can, &state->paint)) {
        state->attributes |= R3D_HAS_NORMAL;
        state->attributes |= can & R3D_CAN_TANGENTS ? state->group_attributes & R3D_HAS_TANGENT : 0;
        return;
    }
    const bool glows = state->material.shininess > 0 && state->attributes & R3D_HAS_UV;
    state->lights_vertices = true;
    state->flat = shading == R3D_SHADING_FLAT;
    state->has_facets |= state->flat;
    state->attributes |= R3D_HAS_COLOR | (glows ? R3D_HAS_GLOW : 0);
}

/* Only for batches that go to the backend as they are made, and have nothing else to unshare. */
static bool colors_faces(const r3d_draw_state *state, const r3d_scene *scene, uint32_t can) {
    const uint32_t needed = R3D_CAN_FACE_COLORS | R3D_CAN_DEPTH | R3D_CAN_SORT | R3D_CAN_SMOOTH |
                            R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_MATERIAL;
    bool is_plain =
        !(state->attributes & R3D_HAS_GLOW) && !(state->group_attributes & R3D_HAS_COLOR);
    for (uint32_t set = 0; set < R3D_UV_SETS; set++)
        is_plain &= state->uvs[set].tile_size <= 0;
    return state->flat && is_plain && (can & needed) == needed && scene->order <= R3D_ORDER_DEPTH;
}

/* Hidden-line faces only hide what is behind them. */
static void set_blank(r3d_paint *paint, const r3d_scene *scene, uint32_t can) {
    paint->material = &r3d_empty_material;
    paint->color = scene->background;
    paint->alpha = R3D_ALPHA_OPAQUE;
    paint->erases = scene->background_transparency > 0 && can & R3D_CAN_ERASE;
    paint->opacity = paint->erases ? 1 - scene->background_transparency : 1;
}

static r3d_paint wire_paint(const r3d_scene *scene, const r3d_draw_state *state) {
    const r3d_color dark = {0.08f, 0.09f, 0.11f}, light = {0.92f, 0.93f, 0.95f};
    /* A see-through background is most often shown on a light page. */
    bool on_dark = brightness(scene->background) < 0.45f && scene->background_transparency < 0.5f;
    if (scene->mode == R3D_MODE_SOLID_WIRE)
        on_dark = brightness(add(state->material.diffuse, state->material.emission)) < 0.2f;
    return (r3d_paint){.name = state->paint.name,
                       .color = scene->wire_color ? *scene->wire_color
                                : on_dark         ? light
                                                  : dark,
                       .opacity = 1,
                       .width = r3d_stroke_width(scene, R3D_LINES),
                       .material = &r3d_empty_material};
}

void r3d_draw_state_init(r3d_draw_state *state, const r3d_scene *scene, uint32_t can,
                         bool depth_only, const r3d_group *group, const r3d_material *material) {
    const bool triangles = group->kind == R3D_TRIANGLES;
    *state = (r3d_draw_state){.paint = {.name = material->name ? material->name : "",
                                        .opacity = 1 - fminf(fmaxf(material->transparency, 0), 1),
                                        .width = r3d_stroke_width(scene, group->kind),
                                        .material = &state->material},
                              .material = *material,
                              .attributes = R3D_HAS_POSITION,
                              .has_faces = triangles && scene->mode != R3D_MODE_WIRE,
                              .has_wire = triangles && scene->mode != R3D_MODE_SOLID,
                              .group_attributes = group->attributes};
    r3d_paint *paint = &state->paint;
    paint->alpha = r3d_material_resolve(&state->material, group);
    for (uint32_t left = group->attributes, row = 0; left; left &= left - 1)
        state->rows[r3d_lowest_bit(left)] = (uint8_t)row++;
    if (state->has_wire)
        state->wire = wire_paint(scene, state);
    if (state->has_wire || !triangles)
        state->reach = r3d_stroke_reach(paint->width);
    if (state->has_wire && scene->mode != R3D_MODE_SOLID_WIRE) {
        set_blank(paint, scene, can);
        return;
    }
    if (!depth_only)
        state->attributes |= group->attributes & (R3D_HAS_COLOR | R3D_HAS_OPACITY);
    if (!depth_only || paint->alpha == R3D_ALPHA_CUTOUT)
        set_maps(state);
    if (triangles && scene->shading != R3D_SHADING_UNLIT)
        set_lighting(state, scene->shading, r3d_can_for(can, group->kind, state->attributes));
    state->colors_faces = colors_faces(state, scene, can);
    paint->color = state->material.diffuse;
    if (state->attributes & (R3D_HAS_UV | R3D_HAS_NORMAL))
        paint->glow = state->material.emission;
    else
        paint->color = add(paint->color, state->material.emission);
}
