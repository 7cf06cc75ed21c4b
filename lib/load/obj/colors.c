#include "load/obj/colors.h"

/* The most by which a grey's channels differ. */
#define GREY_SPREAD 0.03f
/* The most by which a stand-in for a texture differs from its mean colour. */
#define MEAN_DISTANCE 0.08f
/* An emission of this in every channel leaves little to see of what is under it. */
#define WHITE_EMISSION 0.75f

static const r3d_color BLACK = {0, 0, 0}, WHITE = {1, 1, 1};

static float least(r3d_color c) { return fminf(c.r, fminf(c.g, c.b)); }

static bool is_grey(r3d_color c) { return fmaxf(c.r, fmaxf(c.g, c.b)) - least(c) <= GREY_SPREAD; }

static bool is_close(r3d_color a, r3d_color b) {
    return fabsf(a.r - b.r) <= MEAN_DISTANCE && fabsf(a.g - b.g) <= MEAN_DISTANCE &&
           fabsf(a.b - b.b) <= MEAN_DISTANCE;
}

static bool lacks_diffuse(const r3d_mtl_material *definition) {
    return !definition->has_diffuse || r3d_is_black(definition->material.diffuse);
}

const r3d_mtl_map *r3d_mtl_color_map(const r3d_mtl_material *definition) {
    const r3d_mtl_map *maps = definition->maps;
    if (maps[R3D_MAP_KD].line)
        return &maps[R3D_MAP_KD];
    /* An unlit material is exported as a black one that glows with its texture. */
    return &maps[!maps[R3D_MAP_KA].line && lacks_diffuse(definition) ? R3D_MAP_KE : R3D_MAP_KA];
}

static r3d_color diffuse_of(const r3d_mtl_material *definition, const r3d_decoded_image *texture,
                            bool has_vertex_colors) {
    const r3d_color kd = definition->material.diffuse, ka = definition->material.ambient;
    if (texture)
        return lacks_diffuse(definition) || is_grey(kd) || is_close(kd, texture->mean) ? WHITE : kd;
    if (!lacks_diffuse(definition))
        return kd;
    if (has_vertex_colors)
        return WHITE;
    /* Beside a black Kd or a texture, a grey Ka is the exporter's stock value. */
    const bool names_texture = r3d_mtl_color_map(definition)->line != 0;
    if (definition->has_ambient && !r3d_is_black(ka) &&
        !(is_grey(ka) && (definition->has_diffuse || names_texture)))
        return ka;
    return definition->has_diffuse && !names_texture ? kd : r3d_material_default().diffuse;
}

/* A texture that is its own emission map would only be washed out. */
static r3d_color emission_of(const r3d_mtl_material *definition, bool has_own_map,
                             bool has_vertex_colors) {
    const r3d_color ke = definition->material.emission;
    if (definition->maps[R3D_MAP_KE].line)
        return !has_own_map ? BLACK : definition->has_emission ? ke : WHITE;
    const bool is_patterned = r3d_mtl_color_map(definition)->line || has_vertex_colors;
    return is_patterned && least(ke) >= WHITE_EMISSION ? BLACK : ke;
}

void r3d_mtl_resolve_colors(r3d_material *material, const r3d_mtl_material *definition,
                            const r3d_decoded_image *texture, const r3d_decoded_image *emission,
                            bool has_vertex_colors) {
    material->ambient = WHITE;
    material->diffuse = diffuse_of(definition, texture, has_vertex_colors);
    material->emission =
        emission_of(definition, emission && emission != texture, has_vertex_colors);
}

/* Exporters write a map in place of the number, or beside a stock one. With neither, the roughness
 * is what Blender turns into Ns. */
void r3d_mtl_resolve_finish(r3d_material *material, const r3d_mtl_material *definition,
                            bool has_roughness_map, bool has_metal_map) {
    const float shininess = definition->material.shininess;
    if (has_roughness_map || has_metal_map)
        material->kind = R3D_MATERIAL_PHYSICAL;
    if (has_metal_map)
        material->physical.metal = 1;
    if (has_roughness_map)
        material->physical.roughness = 1;
    else if (r3d_is_physical(material) && !definition->has_roughness)
        material->physical.roughness = shininess > 0 ? 1 - sqrtf(fminf(shininess / 1000, 1)) : 0.5f;
}

void r3d_mtl_drop_white_emission(r3d_material *materials, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (least(materials[i].emission) < WHITE_EMISSION || materials[i].emission_map.texture)
            return;
    for (uint32_t i = 0; i < count; i++)
        if (!r3d_is_black(materials[i].diffuse))
            materials[i].emission = BLACK;
}
