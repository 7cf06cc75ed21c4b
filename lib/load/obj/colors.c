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

static bool lacks_diffuse(const r3d_definition *definition) {
    return !definition->has_diffuse || r3d_is_black(definition->material.diffuse);
}

const r3d_mtl_map *r3d_color_map(const r3d_definition *definition) {
    if (definition->diffuse_map.name)
        return &definition->diffuse_map;
    /* An unlit material is exported as a black one that glows with its texture. */
    return !definition->ambient_map.name && lacks_diffuse(definition) ? &definition->emission_map
                                                                      : &definition->ambient_map;
}

static r3d_color diffuse_of(const r3d_definition *definition, const r3d_map_colors *maps,
                            bool has_vertex_colors) {
    const r3d_color kd = definition->material.diffuse, ka = definition->material.ambient;
    if (maps->has_texture)
        return lacks_diffuse(definition) || is_grey(kd) || is_close(kd, maps->mean) ? WHITE : kd;
    if (!lacks_diffuse(definition))
        return kd;
    if (has_vertex_colors)
        return WHITE;
    /* Beside a black Kd or a texture, a grey Ka is the exporter's stock value. */
    const bool names_texture = r3d_color_map(definition)->name != 0;
    if (definition->has_ambient && !r3d_is_black(ka) &&
        !(is_grey(ka) && (definition->has_diffuse || names_texture)))
        return ka;
    return definition->has_diffuse && !names_texture ? kd : r3d_material_default().diffuse;
}

static r3d_color emission_of(const r3d_definition *definition, const r3d_map_colors *maps,
                             bool has_vertex_colors) {
    const r3d_color ke = definition->material.emission, glow = maps->glow;
    if (definition->emission_map.name)
        return (r3d_color){ke.r * glow.r, ke.g * glow.g, ke.b * glow.b};
    const bool is_patterned = r3d_color_map(definition)->name || has_vertex_colors;
    return is_patterned && least(ke) >= WHITE_EMISSION ? BLACK : ke;
}

void r3d_settle_colors(r3d_material *material, const r3d_definition *definition,
                       const r3d_map_colors *maps, bool has_vertex_colors) {
    material->ambient = WHITE;
    if (definition) {
        material->diffuse = diffuse_of(definition, maps, has_vertex_colors);
        material->emission = emission_of(definition, maps, has_vertex_colors);
    } else if (has_vertex_colors) {
        material->diffuse = WHITE;
    }
}

void r3d_settle_emission(r3d_material *materials, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (least(materials[i].emission) < WHITE_EMISSION)
            return;
    for (uint32_t i = 0; i < count; i++)
        if (!r3d_is_black(materials[i].diffuse))
            materials[i].emission = BLACK;
}
