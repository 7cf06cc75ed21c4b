/* What a material becomes under the scene's mode and shading, on this backend. */
#include "frame/prepare.h"

static r3d_color add(r3d_color a, r3d_color b) {
    return (r3d_color){a.r + b.r, a.g + b.g, a.b + b.b};
}
static float brightness(r3d_color c) { return 0.3f * c.r + 0.59f * c.g + 0.11f * c.b; }
static float line_width(const r3d_scene *scene) {
    return scene->line_width > 0 ? scene->line_width : 1;
}

static void set_texture(r3d_surface *surface, const r3d_group *group,
                        const r3d_material *material) {
    const r3d_image *image = r3d_texture_image(material->texture);
    if (!r3d_maps_texture(group, material)) {
        float mean[4];
        r3d_image_sample(image, image->level_count - 1, 0.5f, 0.5f, true, mean);
        const float straight = mean[3] > 0 ? 1 / mean[3] : 0;
        surface->diffuse.r *= mean[0] * straight;
        surface->diffuse.g *= mean[1] * straight;
        surface->diffuse.b *= mean[2] * straight;
        return;
    }
    surface->attributes |= R3D_HAS_UV;
    surface->paint.image = image;
    surface->paint.clamp = material->clamp;
    surface->paint.mask = r3d_material_mask(material);
    surface->tile_size = material->tile_size;
    /* The material's v points up, and the draw list's down. */
    surface->uv_scale[0] = material->uv_scale[0] != 0 ? material->uv_scale[0] : 1;
    surface->uv_scale[1] = material->uv_scale[1] != 0 ? -material->uv_scale[1] : -1;
    surface->uv_offset[0] = material->uv_offset[0];
    surface->uv_offset[1] = 1 - material->uv_offset[1];
}

static void set_lighting(r3d_surface *surface, const r3d_plan *plan, const r3d_material *material) {
    const uint32_t needed = R3D_CAN_LIGHT | R3D_CAN_SMOOTH | R3D_CAN_TEXTURE | R3D_CAN_PERSPECTIVE;
    const r3d_color ks = material->specular;
    const bool shiny = material->shininess >= 1 && (ks.r != 0 || ks.g != 0 || ks.b != 0);
    surface->paint.ambient = material->ambient;
    surface->paint.specular = ks;
    surface->paint.shininess = shiny ? material->shininess : 0;
    if (plan->scene->shading == R3D_SHADING_PHONG && (plan->target.can & needed) == needed &&
        r3d_can_sample(plan->target.can, &surface->paint)) {
        surface->attributes |= R3D_HAS_NORMAL;
        return;
    }
    surface->lights_vertices = true;
    surface->flat = plan->scene->shading == R3D_SHADING_FLAT;
    surface->attributes |= R3D_HAS_COLOR | (shiny && surface->paint.image ? R3D_HAS_GLOW : 0);
}

/* Hidden-line faces only hide what is behind them. */
static void set_blank(r3d_paint *paint, const r3d_plan *plan) {
    const float transparency = plan->scene->background_transparency;
    paint->color = plan->scene->background;
    paint->alpha = R3D_ALPHA_OPAQUE;
    paint->erases = transparency > 0 && plan->target.can & R3D_CAN_ERASE;
    paint->opacity = paint->erases ? 1 - transparency : 1;
}

void r3d_surface_init(r3d_surface *surface, const r3d_plan *plan, const r3d_group *group,
                      const r3d_material *material) {
    const r3d_scene *scene = plan->scene;
    const bool triangles = group->kind == R3D_TRIANGLES;
    const float opacity = 1 - fminf(fmaxf(material->transparency, 0), 1);
    const float point_size = scene->point_size > 0 ? scene->point_size : 3;
    *surface = (r3d_surface){
        .paint = {.name = material->name ? material->name : "",
                  .opacity = opacity,
                  .alpha = r3d_material_alpha(group, material),
                  .width = group->kind == R3D_POINTS ? point_size : line_width(scene)},
        .has_faces = triangles && scene->mode != R3D_MODE_WIRE,
        .attributes = R3D_HAS_POSITION,
        .diffuse = material->diffuse,
        .emission = material->emission};
    r3d_paint *paint = &surface->paint;
    if (triangles && (scene->mode == R3D_MODE_WIRE || scene->mode == R3D_MODE_HIDDEN_LINE)) {
        set_blank(paint, plan);
        return;
    }
    surface->attributes |= group->attributes & R3D_HAS_COLOR;
    if (material->texture)
        set_texture(surface, group, material);
    if (triangles && scene->shading != R3D_SHADING_UNLIT)
        set_lighting(surface, plan, material);
    paint->color = surface->diffuse;
    if (surface->attributes & (R3D_HAS_UV | R3D_HAS_NORMAL))
        paint->glow = surface->emission;
    else
        paint->color = add(paint->color, surface->emission);
}

r3d_paint r3d_wire_paint(const r3d_scene *scene, const r3d_surface *surface) {
    const r3d_color dark = {0.08f, 0.09f, 0.11f}, light = {0.92f, 0.93f, 0.95f};
    /* A see-through background is most often shown on a light page. */
    bool on_dark = brightness(scene->background) < 0.45f && scene->background_transparency < 0.5f;
    if (scene->mode == R3D_MODE_SOLID_WIRE)
        on_dark = brightness(add(surface->diffuse, surface->emission)) < 0.2f;
    return (r3d_paint){.name = surface->paint.name,
                       .color = scene->wire_color ? *scene->wire_color
                                : on_dark         ? light
                                                  : dark,
                       .opacity = 1,
                       .width = line_width(scene)};
}
