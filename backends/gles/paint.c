#include "paint.h"

#include "images.h"

#define Z_MARGIN 0.02f

/* One draw's share of the uniforms. shaders/common.glsl names their parts. */
typedef struct draw_setup {
    r3d_gles_variant variant;
    float maps[2 * R3D_SLOT_COUNT][4];
    const r3d_map *bound[R3D_GLES_MOST_UNITS]; /* by unit */
} draw_setup;

void r3d_gles_place_view(r3d_gles_painter *painter, uint32_t width, uint32_t height,
                         const r3d_gles_runs *runs) {
    const r3d_view *view = painter->view;
    const uint32_t bits = painter->device->subpixel_bits;
    /* z runs from -1 to 1. A margin keeps the layers apart, and within that. */
    const float room = runs->layers[0].nearest > 0 && runs->layers[1].nearest > 0 ? 1 : 2;
    for (size_t on_top = 0; on_top < 2; on_top++) {
        const r3d_depth_range depths = runs->layers[on_top];
        const float span = fmaxf(depths.nearest - depths.farthest, depths.nearest / 1024);
        /* What is on top is lit only by directions, and mediump could not hold its distances. */
        const float unit_depth = on_top ? depths.nearest : 1;
        const float placement[2][4] = {
            {(float)width / 2, (float)height / 2,
             view->pixel_size / (view->perspective ? 1 : view->depth_scale),
             view->perspective ? unit_depth : view->depth_offset / view->depth_scale},
            {depths.nearest, span > 0 ? (room - 2 * Z_MARGIN) / span : 0,
             (on_top ? -1 : 1 - room) + Z_MARGIN, ldexpf(1, bits < 8 ? -(int)bits : -8)}};
        memcpy(painter->placements[on_top], placement, sizeof placement);
    }
}

float r3d_gles_tolerance(const r3d_gles_painter *painter, const r3d_paint *paint) {
    const float *z = painter->placements[paint->on_top][1];
    return R3D_TOLERANCE_PER_DEPTH * z[0] * z[1] / 2;
}

static void set_uniform(const r3d_gles_painter *painter, const r3d_gles_program *program,
                        r3d_gles_uniform uniform, size_t count, const float *values) {
    if (program->uniforms[uniform] >= 0)
        painter->device->gl.Uniform4fv(program->uniforms[uniform], (int32_t)count, values);
}

/* Returns its unit, as a slot has it. */
static uint8_t bind_map(const r3d_gles_painter *painter, draw_setup *setup, const r3d_map *map) {
    uint32_t copy = 0;
    for (uint8_t unit = 0; unit < setup->variant.UNITS; unit++) {
        const r3d_map *other = setup->bound[unit];
        if (other && r3d_gles_can_share(other, map))
            return unit + 1;
        copy += other &&
                r3d_texture_image(other->texture)->hash == r3d_texture_image(map->texture)->hash;
    }
    if (setup->variant.UNITS == painter->device->unit_count)
        return 0;
    painter->device->arena.failed |=
        !r3d_gles_bind_map(painter->device, painter->cache, setup->variant.UNITS, map, copy);
    setup->bound[setup->variant.UNITS] = map;
    return ++setup->variant.UNITS;
}

/* The first slots matter most, and so get the units if those run out. */
static void add_map(const r3d_gles_painter *painter, draw_setup *setup, const r3d_map *map,
                    uint32_t slot) {
    float(*uniforms)[4] = setup->maps + 2 * (size_t)setup->variant.MAPS++;
    const uint8_t unit = bind_map(painter, setup, map);
    setup->variant.slots[slot] = (r3d_gles_slot){setup->variant.MAPS, unit, (uint8_t)map->uv_set};
    const float transform[2][4] = {
        {map->uv_scale[0], map->uv_scale[1], map->uv_shear[0], map->uv_shear[1]},
        {map->uv_offset[0], map->uv_offset[1]}};
    memcpy(uniforms, transform, sizeof transform);
    const r3d_image *image = r3d_texture_image(map->texture);
    if (!unit)
        r3d_image_sample(image, image->level_count - 1, 0.5f, 0.5f, true, uniforms[0]);
}

static void choose_light(const r3d_gles_painter *painter, const r3d_paint *paint,
                         r3d_gles_variant *variant) {
    const r3d_material *material = paint->material;
    const r3d_view *view = painter->view;
    const bool is_lit = variant->attributes & R3D_HAS_NORMAL;
    variant->PHYSICAL = r3d_is_physical(material);
    variant->UNLIT = !is_lit;
    if (!is_lit)
        return;
    variant->LIGHTS = (uint8_t)view->light_count;
    variant->HIGHLIGHT = !variant->PHYSICAL && paint->shininess > 0;
    variant->CASCADES = painter->studio.cascade_count;
    variant->SHADOW_UNIT = painter->studio.shadow_unit;
    variant->OCCLUSION_UNIT = painter->studio.occlusion_unit;
    if (!variant->PHYSICAL)
        return;
    variant->ENVIRONMENT = view->studio && view->studio->environment;
    variant->PANORAMA_UNIT = painter->studio.panorama_unit;
    variant->SHEEN = !r3d_is_black(material->physical.sheen);
    variant->CLEARCOAT = material->physical.clearcoat > 0;
    variant->GLASS = material->physical.transmission > 0;
}

static void choose_variant(const r3d_gles_painter *painter, const r3d_gles_run *run,
                           bool depth_only, draw_setup *setup) {
    const r3d_paint *paint = run->paint;
    const r3d_material *material = paint->material;
    const bool has_alphas = paint->alpha != R3D_ALPHA_OPAQUE;
    const uint32_t covering =
        R3D_HAS_POSITION | (has_alphas ? R3D_HAS_UV | R3D_HAS_UV2 | R3D_HAS_OPACITY : 0);
    r3d_gles_variant *variant = &setup->variant;
    variant->attributes = run->attributes & (depth_only ? covering : UINT32_MAX);
    variant->PERSPECTIVE = painter->view->perspective;
    variant->DEPTH_ONLY = variant->UNLIT = depth_only;
    variant->COLOR_COVERS = has_alphas && paint->image && paint->image->alpha != R3D_ALPHA_OPAQUE &&
                            material->alpha_mode != R3D_ALPHA_MODE_OPAQUE;
    variant->CUTOFF = has_alphas && material->alpha_cutoff > 0;
    variant->DISCARDS = paint->alpha == R3D_ALPHA_CUTOUT;
    variant->UNITS = painter->studio.unit_count;
    if (!depth_only)
        choose_light(painter, paint, variant);
    for (uint32_t slot = 0; variant->attributes & R3D_HAS_UV && slot < r3d_slot_count(material);
         slot++) {
        const bool counts =
            r3d_slots[slot].covers ? has_alphas || slot != R3D_SLOT_MASK : !depth_only;
        if (counts && r3d_map_in(material, slot)->texture)
            add_map(painter, setup, r3d_map_in(material, slot), slot);
    }
}

#define RGB_OF(color) (color).r, (color).g, (color).b

static void set_paint(const r3d_gles_painter *painter, const r3d_gles_program *program,
                      const r3d_paint *paint) {
    static const r3d_physical classic = {0};
    const r3d_material *material = paint->material;
    const r3d_physical *p = r3d_is_physical(material) ? &material->physical : &classic;
    const float side = paint->is_back ? -1 : 1, root = (p->ior - 1) / (p->ior + 1);
    const float values[][4] = {
        {RGB_OF(paint->color), paint->opacity},
        {RGB_OF(paint->glow), material->alpha_cutoff},
        {RGB_OF(material->emission), side * material->normal_scale},
        {RGB_OF(paint->ambient), side * p->clearcoat_normal_scale},
        {RGB_OF(paint->specular), paint->shininess},
        {p->metal, p->roughness, p->occlusion_strength, 1 - p->specular_loss},
        {RGB_OF(p->specular_color), root * root},
        {RGB_OF(p->sheen), p->sheen_roughness},
        {RGB_OF(painter->view->behind_glass), p->transmission},
        {p->clearcoat, p->clearcoat_roughness}};
    set_uniform(painter, program, R3D_GLES_U_PAINT, sizeof values / sizeof *values, values[0]);
}

static void set_lights(const r3d_gles_painter *painter, const r3d_gles_program *program) {
    const r3d_view *view = painter->view;
    const r3d_gles_studio *studio = &painter->studio;
    float values[1 + 2 * R3D_MAX_LIGHTS][4] = {{RGB_OF(view->ambient)}};
    for (size_t i = 0; i < view->light_count; i++) {
        const r3d_view_light *light = &view->lights[i];
        const float unit = light->is_point ? view->depth_scale : 1, *v = light->vector;
        const float own[2][4] = {{v[0] / unit, v[1] / unit, v[2] / unit, light->is_point ? 1 : 0},
                                 {RGB_OF(light->color)}};
        memcpy(values + 1 + 2 * i, own, sizeof own);
    }
    set_uniform(painter, program, R3D_GLES_U_LIGHTS, 1 + 2 * (size_t)view->light_count, values[0]);
    set_uniform(painter, program, R3D_GLES_U_PANORAMA, 4, studio->panorama[0]);
    set_uniform(painter, program, R3D_GLES_U_OCCLUSION, 2, studio->occlusion[0]);
    set_uniform(painter, program, R3D_GLES_U_SHADOWS,
                1 + (size_t)view->light_count * studio->cascade_count * R3D_GLES_SHADOW_VECTORS,
                studio->shadows[0]);
}

r3d_status r3d_gles_paint_run(const r3d_gles_painter *painter, const r3d_gles_run *run,
                              bool depth_only, r3d_error *error) {
    draw_setup setup;
    memset(&setup, 0, sizeof setup);
    choose_variant(painter, run, depth_only, &setup);
    if (painter->device->arena.failed)
        return r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a texture");
    const r3d_gles_program *program =
        r3d_gles_use_program(painter->device, painter->programs, &setup.variant, error);
    if (!program)
        return error->code;
    set_uniform(painter, program, R3D_GLES_U_VIEW, 2, painter->placements[run->paint->on_top][0]);
    set_uniform(painter, program, R3D_GLES_U_MAPS, 2 * (size_t)setup.variant.MAPS, setup.maps[0]);
    set_paint(painter, program, run->paint);
    if (!setup.variant.UNLIT)
        set_lights(painter, program);
    r3d_gles_draw_run(painter->device, run);
    return R3D_OK;
}

r3d_status r3d_gles_paint_ground(const r3d_gles_painter *painter, const r3d_gles_run *run,
                                 r3d_error *error) {
    const r3d_gles_variant variant = {
        .attributes = run->attributes, .GROUND = true, .UNLIT = true, .UNITS = 1};
    const r3d_gles_program *program =
        r3d_gles_use_program(painter->device, painter->programs, &variant, error);
    if (!program)
        return error->code;
    float uniforms[4][4];
    r3d_gles_bind_ground(painter->device, r3d_ground_of(painter->view), uniforms);
    set_uniform(painter, program, R3D_GLES_U_VIEW, 2, painter->placements[0][0]);
    set_uniform(painter, program, R3D_GLES_U_GROUND, 4, uniforms[0]);
    r3d_gles_draw_run(painter->device, run);
    return R3D_OK;
}
