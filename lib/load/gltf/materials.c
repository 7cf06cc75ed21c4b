#include "load/gltf/materials.h"

#include "image/srgb.h"

#include <stdio.h>

/* Too small to show, for a field in which 0 stands for the default. */
#define NEXT_TO_NOTHING 1e-9f
/* With this index of refraction, the specular colour is the reflectance itself. */
#define MIRROR_IOR 1e9f

typedef struct material_reader {
    const r3d_json *json;
    const r3d_gltf_textures *textures;
    r3d_json_value value;
    r3d_material material;
    uint32_t images[R3D_SLOT_COUNT]; /* the file's, or R3D_NONE */
} material_reader;

bool r3d_gltf_materials_init(r3d_gltf_materials *self, r3d_gltf_textures *textures) {
    r3d_gltf_document *document = textures->buffers->document;
    self->textures = textures;
    self->items = r3d_json_alloc(&document->json, document->counts[R3D_GLTF_MATERIALS] + 1,
                                 sizeof *self->items);
    return self->items != NULL;
}

static float share(const material_reader *r, r3d_json_value object, const char *key, double usual) {
    return vf_clamp((float)r3d_gltf_number(r->json, object, key, usual), 0, 1);
}

static float not_zero(double value) { return (float)value != 0 ? (float)value : NEXT_TO_NOTHING; }

/* As a display value. One that is brighter than white is scaled down, by `*excess`. */
static r3d_color color(const material_reader *r, r3d_json_value object, const char *key,
                       double usual, float *excess) {
    double c[3] = {usual, usual, usual};
    r3d_json_numbers(r->json, r3d_json_member(r->json, object, key), c, 3);
    const double peak = excess ? fmax(fmax(c[0], c[1]), fmax(c[2], 1)) : 1;
    if (excess)
        *excess = (float)fmin(peak, 1e6);
    return r3d_display_color((r3d_color){vf_clamp((float)(c[0] / peak), 0, 1),
                                         vf_clamp((float)(c[1] / peak), 0, 1),
                                         vf_clamp((float)(c[2] / peak), 0, 1)});
}

/* Returns the textureInfo. */
static r3d_json_value read_map(material_reader *r, r3d_json_value object, const char *key,
                               r3d_slot slot) {
    const r3d_json_value info = r3d_json_member(r->json, object, key);
    r->images[slot] = r3d_gltf_read_map(r->textures, info, r3d_map_to_edit(&r->material, slot));
    return info;
}

static r3d_json_value extension(const material_reader *r, const char *name) {
    return r3d_gltf_extension(r->json, r->value, name);
}

static void read_base(material_reader *r, r3d_json_value object, const char *factor,
                      const char *texture) {
    r3d_material *m = &r->material;
    m->diffuse = color(r, object, factor, 1, NULL);
    read_map(r, object, texture, R3D_SLOT_COLOR);
    const r3d_json_value given = r3d_json_member(r->json, object, factor);
    double rgba[4] = {1, 1, 1, 1};
    r3d_json_numbers(r->json, given, rgba, r3d_json_length(r->json, given) < 4 ? 3 : 4);
    const float alpha = vf_clamp((float)rgba[3], 0, 1);
    const r3d_json_value mode = r3d_json_member(r->json, r->value, "alphaMode");
    const double cutoff = r3d_gltf_number(r->json, r->value, "alphaCutoff", 0.5);
    m->alpha_mode = R3D_ALPHA_MODE_OPAQUE;
    if (r3d_json_is(r->json, mode, "BLEND")) {
        m->alpha_mode = R3D_ALPHA_MODE_BLEND;
        m->transparency = 1 - alpha;
    } else if (r3d_json_is(r->json, mode, "MASK") && cutoff > 0) {
        m->alpha_mode = R3D_ALPHA_MODE_MASK;
        m->transparency = alpha < cutoff;
        m->alpha_cutoff = alpha < cutoff ? 1 : not_zero(cutoff / alpha);
    }
}

static void read_specular_color(material_reader *r, r3d_json_value object, const char *factor,
                                const char *texture, float *excess) {
    r3d_color *tint = &r->material.physical.specular_color;
    *tint = color(r, object, factor, 1, excess);
    tint->r = not_zero(tint->r);
    read_map(r, object, texture, R3D_SLOT_SPECULAR_COLOR);
}

static void read_specular_glossiness(material_reader *r, r3d_json_value object) {
    r3d_physical *p = &r->material.physical;
    read_base(r, object, "diffuseFactor", "diffuseTexture");
    read_specular_color(r, object, "specularFactor", "specularGlossinessTexture", NULL);
    read_map(r, object, "specularGlossinessTexture", R3D_SLOT_GLOSS);
    p->roughness = 1 - share(r, object, "glossinessFactor", 1);
    p->ior = MIRROR_IOR;
}

/* A specular colour above 1 raises the reflectance, as a higher index of refraction does. */
static float ior_of(const material_reader *r, float excess) {
    const double ior = r3d_gltf_number(r->json, extension(r, "KHR_materials_ior"), "ior", 1.5);
    const double root = ior < 1 ? ior == 0 : (ior - 1) / (ior + 1) * sqrt((double)excess);
    return root < 1 ? (float)((1 + root) / (1 - root)) : MIRROR_IOR;
}

static void read_metallic_roughness(material_reader *r) {
    r3d_physical *p = &r->material.physical;
    const r3d_json_value object = r3d_json_member(r->json, r->value, "pbrMetallicRoughness");
    read_base(r, object, "baseColorFactor", "baseColorTexture");
    p->metal = share(r, object, "metallicFactor", 1);
    p->roughness = share(r, object, "roughnessFactor", 1);
    read_map(r, object, "metallicRoughnessTexture", R3D_SLOT_METAL);
    read_map(r, object, "metallicRoughnessTexture", R3D_SLOT_ROUGHNESS);

    const r3d_json_value specular = extension(r, "KHR_materials_specular");
    float excess;
    read_specular_color(r, specular, "specularColorFactor", "specularColorTexture", &excess);
    p->specular_loss = 1 - share(r, specular, "specularFactor", 1);
    read_map(r, specular, "specularTexture", R3D_SLOT_SPECULAR);
    p->ior = ior_of(r, excess);
}

static void read_surface(material_reader *r) {
    r3d_material *m = &r->material;
    const r3d_json_value normal = read_map(r, r->value, "normalTexture", R3D_SLOT_NORMAL);
    m->normal_scale = not_zero(r3d_gltf_number(r->json, normal, "scale", 1));
    const r3d_json_value occlusion = read_map(r, r->value, "occlusionTexture", R3D_SLOT_OCCLUSION);
    m->physical.occlusion_strength = not_zero(share(r, occlusion, "strength", 1));
    float excess;
    m->emission = color(r, r->value, "emissiveFactor", 0, &excess);
    const double strength = r3d_gltf_number(
        r->json, extension(r, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    m->physical.emission_strength = not_zero(fmin(fmax(strength, 0), 1e6) * excess);
    read_map(r, r->value, "emissiveTexture", R3D_SLOT_EMISSION);
}

static void read_layers(material_reader *r) {
    r3d_physical *p = &r->material.physical;
    const r3d_json_value coat = extension(r, "KHR_materials_clearcoat");
    p->clearcoat = share(r, coat, "clearcoatFactor", 0);
    if (p->clearcoat > 0) {
        p->clearcoat_roughness = share(r, coat, "clearcoatRoughnessFactor", 0);
        read_map(r, coat, "clearcoatTexture", R3D_SLOT_CLEARCOAT);
        read_map(r, coat, "clearcoatRoughnessTexture", R3D_SLOT_CLEARCOAT_ROUGHNESS);
        const r3d_json_value normal =
            read_map(r, coat, "clearcoatNormalTexture", R3D_SLOT_CLEARCOAT_NORMAL);
        p->clearcoat_normal_scale = not_zero(r3d_gltf_number(r->json, normal, "scale", 1));
    }
    const r3d_json_value sheen = extension(r, "KHR_materials_sheen");
    p->sheen = color(r, sheen, "sheenColorFactor", 0, NULL);
    if (!r3d_is_black(p->sheen)) {
        p->sheen_roughness = share(r, sheen, "sheenRoughnessFactor", 0);
        read_map(r, sheen, "sheenColorTexture", R3D_SLOT_SHEEN);
        read_map(r, sheen, "sheenRoughnessTexture", R3D_SLOT_SHEEN_ROUGHNESS);
    }
    const r3d_json_value glass = extension(r, "KHR_materials_transmission");
    p->transmission = share(r, glass, "transmissionFactor", 0);
    read_map(r, glass, "transmissionTexture", R3D_SLOT_TRANSMISSION);
}

static void read_material(material_reader *r) {
    r3d_material *m = &r->material;
    m->kind = R3D_MATERIAL_PHYSICAL;
    m->single_sided =
        !r3d_json_flag(r->json, r3d_json_member(r->json, r->value, "doubleSided"), false);
    m->unlit = extension(r, "KHR_materials_unlit") != 0;
    const r3d_json_value glossy = extension(r, "KHR_materials_pbrSpecularGlossiness");
    if (glossy)
        read_specular_glossiness(r, glossy);
    else
        read_metallic_roughness(r);
    if (m->unlit)
        return;
    read_surface(r);
    read_layers(r);
}

static bool could_show(const r3d_material *material, r3d_slot slot) {
    return material->unlit ? slot == R3D_SLOT_COLOR
                           : r3d_slots[slot].covers || r3d_multiplies_something(material, slot);
}

/* TEXCOORD_0 and _1 keep their numbers. A later set takes the place of one that is not used. */
static void choose_uv_sets(material_reader *r, r3d_gltf_needs *needs) {
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        const uint32_t set = r3d_map_in(&r->material, slot)->uv_set;
        if (r->images[slot] != R3D_NONE && set < R3D_UV_SETS)
            needs->uv_sets[set] = set;
    }
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++) {
        r3d_map *map = r3d_map_to_edit(&r->material, slot);
        if (r->images[slot] != R3D_NONE && map->uv_set >= R3D_UV_SETS) {
            const uint32_t place =
                needs->uv_sets[1] == R3D_NONE || needs->uv_sets[1] == map->uv_set;
            if (needs->uv_sets[place] == R3D_NONE || needs->uv_sets[place] == map->uv_set) {
                needs->uv_sets[place] = map->uv_set;
                map->uv_set = place;
                continue;
            }
            r3d_json_warn(r->json, r->value, "uses more than two UV sets, so a map is left out");
            r->images[slot] = R3D_NONE;
        }
        if (r->images[slot] == R3D_NONE)
            *map = (r3d_map){0};
    }
}

static bool add_material(r3d_gltf_materials *self, uint32_t index, r3d_gltf_material *item) {
    r3d_gltf_document *document = self->textures->buffers->document;
    r3d_loader *loader = document->json.loader;
    material_reader r = {&document->json,
                         self->textures,
                         r3d_gltf_item(document, R3D_GLTF_MATERIALS, index),
                         r3d_material_default(),
                         {0}};
    memset(r.images, 0xFF, sizeof r.images);
    read_material(&r);
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++)
        r.images[slot] = could_show(&r.material, slot) ? r.images[slot] : R3D_NONE;
    item->needs = (r3d_gltf_needs){{R3D_NONE, R3D_NONE},
                                   r.images[R3D_SLOT_NORMAL] != R3D_NONE ||
                                       r.images[R3D_SLOT_CLEARCOAT_NORMAL] != R3D_NONE,
                                   r.material.alpha_mode != R3D_ALPHA_MODE_OPAQUE};
    choose_uv_sets(&r, &item->needs);
    char numbered[24] = "default";
    if (index != R3D_NONE)
        (void)snprintf(numbered, sizeof numbered, "material_%u", index);
    const char *name = r3d_gltf_name(&document->json, r.value);
    r.material.name = *name ? name : numbered;
    if (!r3d_json_is_sound(r.json))
        return false;
    item->index = r3d_mesh_add_material(&loader->task, loader->mesh, &r.material);
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT && r3d_json_is_sound(r.json); slot++)
        if (r.images[slot] != R3D_NONE)
            r3d_gltf_bind(self->textures, (r3d_gltf_binding){item->index, r.images[slot], slot});
    return item->is_read = r3d_json_is_sound(r.json);
}

uint32_t r3d_gltf_material_of(r3d_gltf_materials *self, r3d_json_value object,
                              r3d_gltf_needs *needs) {
    const r3d_gltf_document *document = self->textures->buffers->document;
    const uint32_t index = r3d_gltf_index(
        document, r3d_json_member(&document->json, object, "material"), R3D_GLTF_MATERIALS);
    r3d_gltf_material *item =
        &self->items[index == R3D_NONE ? document->counts[R3D_GLTF_MATERIALS] : index];
    if (!item->is_read && !add_material(self, index, item))
        return R3D_NONE;
    for (uint32_t k = 0; k < R3D_UV_SETS; k++)
        needs->uv_sets[k] =
            needs->uv_sets[k] == R3D_NONE ? item->needs.uv_sets[k] : needs->uv_sets[k];
    needs->tangents |= item->needs.tangents;
    needs->opacities |= item->needs.opacities;
    return item->index;
}
