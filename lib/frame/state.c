#include "frame/state.h"

#include "image/srgb.h"
#include "lower/pass.h"
#include "raster/rectangle.h"
#include "scene/check.h"

static float brightness(r3d_color c) { return 0.3f * c.r + 0.59f * c.g + 0.11f * c.b; }

/* Numbers the UV sets in the order of their first maps. Where all maps of a set have one transform,
 * it is done at the vertices. */
static void set_maps(r3d_draw_state *state) {
    bool differ[R3D_UV_SETS] = {false};
    for (uint32_t slot = 0, sets = 0; slot < r3d_slot_count(&state->material); slot++) {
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
    for (uint32_t slot = 0; slot < r3d_slot_count(&state->material); slot++) {
        r3d_map *map = r3d_map_to_edit(&state->material, slot);
        if (map->texture)
            r3d_map_clear_transform(differ[map->uv_set] ? &state->uvs[map->uv_set] : map);
    }
}

/* ---- Light ---- */

static r3d_color linear(r3d_color c) {
    const vf3 decoded = decode_srgb(vf3_clamp(vf3_color(c), 0, 1));
    return (r3d_color){decoded.x, decoded.y, decoded.z};
}

static void make_linear(r3d_material *material) {
    r3d_physical *physical = &material->physical;
    material->diffuse = linear(material->diffuse);
    material->emission = r3d_color_scaled(linear(material->emission), physical->emission_strength);
    physical->emission_strength = 1;
    physical->specular_color = linear(physical->specular_color);
    physical->sheen = linear(physical->sheen);
}

/* Keeps what does not depend on light. A display value is about the root of a linear one. */
static void make_classic(r3d_material *material) {
    material->kind = R3D_MATERIAL_CLASSIC;
    material->emission =
        r3d_color_scaled(material->emission, sqrtf(material->physical.emission_strength));
}

/* Of a classic material that has no highlight. A plain one needs some gloss to show its shape. */
#define PLAIN_ROUGHNESS 0.5f
#define TEXTURED_ROUGHNESS 0.85f
/* Classic colours are chosen for lights that add up to 1, and the studio is brighter. */
#define CLASSIC_IN_STUDIO 0.9f

/* It becomes the plastic whose highlight is as wide as its own. */
static void make_physical(r3d_material *material, const r3d_environment *environment) {
    const float gloss =
        material->shininess >= 1 ? vf_clamp(3 * vf3_most(vf3_color(material->specular)), 0, 1) : 0;
    const float roughness = sqrtf(sqrtf(2 / (vf_max(material->shininess, 1) + 2)));
    if (environment == r3d_studio_environment())
        material->diffuse = r3d_color_scaled(material->diffuse, CLASSIC_IN_STUDIO);
    material->kind = R3D_MATERIAL_PHYSICAL;
    material->physical =
        (r3d_physical){.roughness = vf_mix(material->texture ? TEXTURED_ROUGHNESS : PLAIN_ROUGHNESS,
                                           roughness, gloss)};
}

/* The paint keeps the maps that need no light. The others are sampled at the vertices. */
static void lower_physical(r3d_draw_state *state) {
    r3d_material *lowered = state->lowered;
    *lowered = state->material;
    make_linear(lowered);
    lowered->emission = r3d_even_emission(lowered);
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        r3d_map *map = r3d_map_to_edit(lowered, slot);
        if (slot < R3D_CLASSIC_SLOTS || slot == R3D_SLOT_CLEARCOAT_NORMAL || map->tile_size > 0)
            map->texture = NULL;
    }
    if (lowered->physical.transmission > 0) {
        state->attributes |= R3D_HAS_OPACITY;
        state->material.alpha_cutoff = 0;
    }
    state->is_lowered = true;
    make_classic(&state->material);
}

/* With no light there are no reflections, so glass keeps this much of its colour. */
#define UNLIT_GLASS 0.3f

static void leave_unlit(r3d_draw_state *state) {
    const r3d_physical *physical = &state->material.physical;
    if (!r3d_is_physical(&state->material))
        return;
    state->paint.opacity *= 1 - (1 - UNLIT_GLASS) * physical->transmission * (1 - physical->metal);
    make_classic(&state->material);
}

static void light_pixels(r3d_draw_state *state, uint32_t can) {
    r3d_material *material = &state->material;
    if (r3d_is_physical(material))
        make_linear(material);
    state->attributes |= material->unlit ? 0 : R3D_HAS_NORMAL;
    if (can & R3D_CAN_TANGENTS && r3d_has_normal_map(material) &&
        material->normal_map.tile_size <= 0)
        state->attributes |= state->group_attributes & R3D_HAS_TANGENT;
}

static void light_vertices(r3d_draw_state *state) {
    if (r3d_is_physical(&state->material))
        lower_physical(state);
    const bool reflects = state->is_lowered || state->material.shininess > 0;
    state->lights_vertices = true;
    state->attributes |=
        R3D_HAS_COLOR | (reflects && r3d_has_maps(&state->material) ? R3D_HAS_GLOW : 0);
}

static void expose(r3d_material *material, float exposure) {
    if (r3d_is_physical(material))
        material->physical.emission_strength *= exposure;
    else
        material->emission = r3d_color_scaled(material->emission, exposure);
}

static bool has_point_lights(const r3d_scene *scene) {
    for (uint32_t i = 0; i < scene->light_count; i++)
        if (scene->lights[i].kind == R3D_LIGHT_POINT)
            return true;
    return false;
}

static void set_lighting(r3d_draw_state *state, const r3d_scene *scene, r3d_shading shading,
                         uint32_t can) {
    r3d_material *material = &state->material;
    const bool is_physical = r3d_is_physical(material), is_mapped = r3d_has_maps(material);
    const bool is_darkened = scene->shadows > 0 || scene->occlusion > 0;
    const uint32_t needed =
        R3D_CAN_LIGHT | R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE |
        (is_physical ? R3D_CAN_PHYSICAL | R3D_CAN_MATERIAL : 0) |
        (is_darkened || (scene->environment && !(can & R3D_CAN_ENVIRONMENT)) ? R3D_CAN_STUDIO : 0);
    can = r3d_can_for(can, R3D_TRIANGLES, is_mapped ? R3D_HAS_UV : 0);
    /* A shadow may cross a flat face. What is on top has depths that do not say where it is. */
    const bool per_pixel =
        (shading == R3D_SHADING_PHONG || (shading == R3D_SHADING_FLAT && is_darkened)) &&
        (can & needed) == needed && (is_mapped || !material->unlit) &&
        !(state->paint.on_top && (is_darkened || has_point_lights(scene)));
    if (!per_pixel || shading == R3D_SHADING_FLAT || !(can & R3D_CAN_MATERIAL))
        material->normal_map = (r3d_map){0};
    if (shading == R3D_SHADING_UNLIT || (material->unlit && !is_physical)) {
        leave_unlit(state);
        return;
    }
    if (!material->unlit)
        expose(material, scene->exposure);
    state->flat = shading == R3D_SHADING_FLAT;
    state->has_facets |= state->flat;
    state->paint.ambient = material->ambient;
    state->paint.specular = material->specular;
    state->paint.shininess = material->shininess;
    if (per_pixel && r3d_can_sample(can, &state->paint))
        light_pixels(state, can);
    else
        light_vertices(state);
}

/* ---- The rest ---- */

/* Only for batches that go to the backend as they are made, and have nothing else to unshare. */
static bool colors_faces(const r3d_draw_state *state, const r3d_scene *scene, uint32_t can) {
    const uint32_t needed = R3D_CAN_FACE_COLORS | R3D_CAN_DEPTH | R3D_CAN_SORT | R3D_CAN_SMOOTH |
                            R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE | R3D_CAN_MATERIAL;
    bool is_plain =
        !(state->attributes & R3D_HAS_GLOW) && !(state->group_attributes & R3D_HAS_COLOR);
    if (state->is_lowered)
        is_plain &= !r3d_has_maps(state->lowered) && !(state->attributes & R3D_HAS_OPACITY);
    for (uint32_t set = 0; set < R3D_UV_SETS; set++)
        is_plain &= state->uvs[set].tile_size <= 0;
    is_plain &= scene->shadows == 0 && scene->occlusion == 0;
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

static r3d_color highlight_of(const r3d_scene *scene) {
    return scene->highlight_color ? *scene->highlight_color : (r3d_color){1, 0.55f, 0.05f};
}

SELDOM void set_wire(r3d_draw_state *state, const r3d_scene *scene, const r3d_look *look) {
    const r3d_color dark = {0.08f, 0.09f, 0.11f}, light = {0.92f, 0.93f, 0.95f};
    /* A see-through background is most often shown on a light page. */
    bool on_dark = brightness(scene->background) < 0.45f && scene->background_transparency < 0.5f;
    if (!r3d_shows_only_lines(scene->mode))
        on_dark =
            brightness(r3d_color_sum(state->material.diffuse, state->material.emission)) < 0.2f;
    const float width = r3d_stroke_width(scene, R3D_LINES) * (look->is_highlighted ? 2 : 1);
    state->wire =
        (r3d_paint){.name = state->paint.name,
                    .color = look->is_highlighted ? highlight_of(scene)
                             : scene->wire_color  ? *scene->wire_color
                             : on_dark            ? light
                                                  : dark,
                    .opacity = 1 - look->style->transparency,
                    .alpha = look->style->transparency > 0 ? R3D_ALPHA_BLEND : R3D_ALPHA_OPAQUE,
                    .width = fminf(width, R3D_MAX_LINE_WIDTH),
                    .material = &r3d_empty_material,
                    .on_top = state->paint.on_top};
}

/* A highlight glows, so that it shows on any colour and in any light. */
SELDOM void restyle(r3d_draw_state *state, const r3d_scene *scene, const r3d_look *look) {
    r3d_material *material = &state->material;
    const r3d_style *style = look->style;
    material->transparency =
        1 - (1 - vf_clamp(material->transparency, 0, 1)) * (1 - style->transparency);
    if (look->group->kind == R3D_LINES && (style->line_color || look->is_highlighted)) {
        *material = (r3d_material){.name = material->name,
                                   .diffuse = look->is_highlighted ? highlight_of(scene)
                                                                   : *style->line_color,
                                   .transparency = material->transparency};
        state->group_attributes &= ~(uint32_t)R3D_HAS_COLOR;
    } else if (look->is_highlighted) {
        const r3d_color tint = highlight_of(scene);
        material->diffuse =
            r3d_color_sum(r3d_color_scaled(material->diffuse, 0.5f), r3d_color_scaled(tint, 0.3f));
        material->emission =
            r3d_color_scaled(tint, r3d_is_physical(material) || scene->environment ? 0.5f : 0.25f);
        material->emission_map.texture = NULL;
        if (r3d_is_physical(material))
            material->physical.emission_strength = 1;
    }
}

/* A translucent face is a cut-out of where it is opaque enough. */
static void keep_only_coverage(r3d_draw_state *state, float least_opacity) {
    r3d_paint *paint = &state->paint;
    r3d_material *material = &state->material;
    leave_unlit(state);
    if (paint->alpha == R3D_ALPHA_BLEND && paint->opacity >= least_opacity) {
        const r3d_image *image = r3d_texture_image(material->texture);
        const bool varies = state->has_opacities || material->mask_map.texture ||
                            (image && image->alpha != R3D_ALPHA_OPAQUE &&
                             material->alpha_mode != R3D_ALPHA_MODE_OPAQUE);
        paint->alpha = varies ? R3D_ALPHA_CUTOUT : R3D_ALPHA_OPAQUE;
        material->alpha_cutoff = fmaxf(material->alpha_cutoff, least_opacity / paint->opacity);
        paint->opacity = 1;
    }
    for (uint32_t slot = 0; slot < R3D_UNLIT_SLOTS; slot++)
        if (!r3d_slots[slot].covers || paint->alpha != R3D_ALPHA_CUTOUT)
            r3d_map_to_edit(material, slot)->texture = NULL;
}

void r3d_draw_state_init(r3d_draw_state *state, const r3d_scene *scene, uint32_t can,
                         float least_opacity, const r3d_look *look) {
    const r3d_group *group = look->group;
    const r3d_material *material = look->material;
    const bool triangles = group->kind == R3D_TRIANGLES;
    const bool is_lit = group->attributes & R3D_HAS_NORMAL && scene->shading != R3D_SHADING_UNLIT;
    /* The materials are large, and only a physical one needs all of its own. */
    memset((char *)state + offsetof(r3d_draw_state, paint), 0,
           offsetof(r3d_draw_state, material) - offsetof(r3d_draw_state, paint));
    memmove(&state->material, material,
            r3d_is_physical(material) ? sizeof *material : R3D_CLASSIC_SIZE);
    state->group_attributes = group->attributes;
    if (look->style != &r3d_plain_style || look->is_highlighted)
        restyle(state, scene, look);
    if (scene->environment && is_lit && !material->unlit && !r3d_is_physical(material))
        make_physical(&state->material, scene->environment);
    state->paint = (r3d_paint){.name = material->name ? material->name : "",
                               .opacity = 1 - fminf(fmaxf(state->material.transparency, 0), 1),
                               .width = r3d_stroke_width(scene, group->kind),
                               .material = &state->material,
                               .on_top = look->style->on_top};
    state->attributes = R3D_HAS_POSITION;
    state->has_faces = triangles && scene->mode != R3D_MODE_WIRE;
    state->has_creases = triangles && r3d_has_feature_edges(scene->mode);
    state->has_outline = state->has_creases || (triangles && look->is_highlighted);
    state->has_wire = triangles && scene->mode != R3D_MODE_SOLID && !state->has_creases;
    state->is_drawing = scene->mode == R3D_MODE_DRAWING;
    state->hides_backs = r3d_hides_backs(scene, material);
    state->is_cloud = group->is_cloud;
    r3d_paint *paint = &state->paint;
    paint->alpha = r3d_material_resolve(&state->material, group);
    for (uint32_t left = group->attributes, row = 0; left; left &= left - 1)
        state->rows[r3d_lowest_bit(left)] = (uint8_t)row++;
    if (state->has_wire || state->has_outline)
        set_wire(state, scene, look);
    if (state->has_wire || !triangles)
        state->reach = r3d_stroke_reach(triangles ? state->wire.width : paint->width);
    if (triangles && r3d_shows_only_lines(scene->mode)) {
        set_blank(paint, scene, can);
        return;
    }
    state->has_opacities = r3d_has_opacities(material, group);
    if (least_opacity > 0)
        keep_only_coverage(state, least_opacity);
    else
        state->attributes |= state->group_attributes & R3D_HAS_COLOR;
    state->attributes |= state->has_opacities ? R3D_HAS_OPACITY : 0;
    paint->image = r3d_texture_image(state->material.texture);
    paint->clamp = state->material.clamp;
    set_lighting(state, scene,
                 triangles ? scene->shading
                 : is_lit  ? R3D_SHADING_GOURAUD
                           : R3D_SHADING_UNLIT,
                 can);
    if (r3d_has_maps(&state->material))
        set_maps(state);
    state->colors_faces = colors_faces(state, scene, can);
    paint->color = state->material.diffuse;
    if (state->attributes & (R3D_HAS_UV | R3D_HAS_NORMAL))
        paint->glow = r3d_even_emission(&state->material);
    else
        paint->color = r3d_color_sum(paint->color, state->material.emission);
    state->has_back = r3d_has_normal_map(&state->material);
    if (state->has_back) {
        state->back = *paint;
        state->back.is_back = true;
    }
}
