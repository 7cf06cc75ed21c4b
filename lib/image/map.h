/* A material's texture slots, as a table. */
#ifndef R3D_IMAGE_MAP_H
#define R3D_IMAGE_MAP_H

#include "r3d/backend.h"

/* Those that often share a texture follow each other, which lets it be sampled once. */
typedef enum r3d_slot {
    R3D_SLOT_COLOR,
    R3D_SLOT_MASK,
    R3D_SLOT_EMISSION,
    R3D_UNLIT_SLOTS,
    R3D_SLOT_NORMAL = R3D_UNLIT_SLOTS,
    R3D_CLASSIC_SLOTS,
    R3D_SLOT_METAL = R3D_CLASSIC_SLOTS,
    R3D_SLOT_ROUGHNESS,
    R3D_SLOT_OCCLUSION,
    R3D_SLOT_GLOSS,
    R3D_SLOT_SPECULAR,
    R3D_SLOT_SPECULAR_COLOR,
    R3D_SLOT_CLEARCOAT,
    R3D_SLOT_CLEARCOAT_ROUGHNESS,
    R3D_SLOT_CLEARCOAT_NORMAL,
    R3D_SLOT_SHEEN,
    R3D_SLOT_SHEEN_ROUGHNESS,
    R3D_SLOT_TRANSMISSION,
    R3D_SLOT_COUNT
} r3d_slot;

enum { R3D_ALPHA_CHANNEL = 3 };

typedef struct r3d_slot_info {
    uint16_t offset;                      /* of its r3d_map in r3d_material */
    uint16_t factor;                      /* that of the floats which it multiplies, or 0 */
    uint8_t first_channel, channel_count; /* of red, green, blue and alpha; but for coverage */
    bool covers;                          /* its alpha is a factor of the coverage */
} r3d_slot_info;

#define AT(field) offsetof(r3d_material, field)
#define FACTOR(field) AT(physical.field##_map), AT(physical.field)
static const r3d_slot_info r3d_slots[R3D_SLOT_COUNT] = {
    [R3D_SLOT_COLOR] = {AT(color_map), AT(diffuse), 0, 3, true},
    [R3D_SLOT_MASK] = {AT(mask_map), 0, R3D_ALPHA_CHANNEL, 0, true},
    [R3D_SLOT_EMISSION] = {AT(emission_map), AT(emission), 0, 3, false},
    [R3D_SLOT_NORMAL] = {AT(normal_map), 0, 0, 3, false},
    [R3D_SLOT_METAL] = {FACTOR(metal), 2, 1, false},
    [R3D_SLOT_ROUGHNESS] = {FACTOR(roughness), 1, 1, false},
    [R3D_SLOT_OCCLUSION] = {AT(physical.occlusion_map), 0, 0, 1, false},
    [R3D_SLOT_GLOSS] = {AT(physical.gloss_map), 0, R3D_ALPHA_CHANNEL, 1, false},
    [R3D_SLOT_SPECULAR] = {AT(physical.specular_map), 0, R3D_ALPHA_CHANNEL, 1, false},
    [R3D_SLOT_SPECULAR_COLOR] = {FACTOR(specular_color), 0, 3, false},
    [R3D_SLOT_CLEARCOAT] = {FACTOR(clearcoat), 0, 1, false},
    [R3D_SLOT_CLEARCOAT_ROUGHNESS] = {FACTOR(clearcoat_roughness), 1, 1, false},
    [R3D_SLOT_CLEARCOAT_NORMAL] = {AT(physical.clearcoat_normal_map), 0, 0, 3, false},
    [R3D_SLOT_SHEEN] = {FACTOR(sheen), 0, 3, false},
    [R3D_SLOT_SHEEN_ROUGHNESS] = {FACTOR(sheen_roughness), R3D_ALPHA_CHANNEL, 1, false},
    [R3D_SLOT_TRANSMISSION] = {FACTOR(transmission), 0, 1, false},
};
#undef FACTOR
#undef AT

/* The bytes of an r3d_material that a classic one uses. */
#define R3D_CLASSIC_SIZE offsetof(r3d_material, physical)

static inline bool r3d_is_physical(const r3d_material *material) {
    return material->kind == R3D_MATERIAL_PHYSICAL;
}

/* Whether a physical material decodes this slot's texels from sRGB. */
static inline bool r3d_holds_light(uint32_t slot) {
    return r3d_slots[slot].factor && r3d_slots[slot].channel_count == 3;
}

/* The slots that its kind has. */
static inline uint32_t r3d_slot_count(const r3d_material *material) {
    return r3d_is_physical(material) ? R3D_SLOT_COUNT : R3D_CLASSIC_SLOTS;
}

static inline bool r3d_has_normal_map(const r3d_material *material) {
    return material->normal_map.texture ||
           (r3d_is_physical(material) && material->physical.clearcoat_normal_map.texture);
}

static inline r3d_color r3d_color_sum(r3d_color a, r3d_color b) {
    return (r3d_color){a.r + b.r, a.g + b.g, a.b + b.b};
}

static inline r3d_color r3d_color_scaled(r3d_color c, float factor) {
    return (r3d_color){c.r * factor, c.g * factor, c.b * factor};
}

static inline bool r3d_is_black(r3d_color c) { return c.r <= 0 && c.g <= 0 && c.b <= 0; }

_Static_assert(offsetof(r3d_material, uv_set) == offsetof(r3d_material, color_map.uv_set) &&
                   offsetof(r3d_material, tile_size) == offsetof(r3d_material, color_map.tile_size),
               "the colour map's short names are its own fields");

static inline const r3d_map *r3d_map_in(const r3d_material *material, uint32_t slot) {
    return (const void *)((const char *)material + r3d_slots[slot].offset);
}

static inline bool r3d_has_maps(const r3d_material *material) {
    bool any = false;
    for (uint32_t slot = 0; slot < R3D_CLASSIC_SLOTS; slot++)
        any |= r3d_map_in(material, slot)->texture != NULL;
    for (uint32_t slot = R3D_CLASSIC_SLOTS; slot < r3d_slot_count(material); slot++)
        any |= r3d_map_in(material, slot)->texture != NULL;
    return any;
}

static inline r3d_map *r3d_map_to_edit(r3d_material *material, uint32_t slot) {
    return (void *)((char *)material + r3d_slots[slot].offset);
}

/* False if the slot's factor is 0, so that its map makes no difference. */
bool r3d_multiplies_something(const r3d_material *material, uint32_t slot);

/* The first attribute of a UV set, and its two bits. */
static inline r3d_attribute r3d_uv_attribute(uint32_t set) { return set ? R3D_U2 : R3D_U; }
static inline uint32_t r3d_uv_bits(uint32_t set) { return 3u << r3d_uv_attribute(set); }

static inline bool r3d_same_transform(const r3d_map *a, const r3d_map *b) {
    bool same = true;
    for (uint32_t k = 0; k < 2; k++)
        same &= a->uv_scale[k] == b->uv_scale[k] && a->uv_shear[k] == b->uv_shear[k] &&
                a->uv_offset[k] == b->uv_offset[k];
    return same;
}

static inline void r3d_map_clear_transform(r3d_map *map) {
    for (uint32_t k = 0; k < 2; k++) {
        map->uv_scale[k] = 1;
        map->uv_shear[k] = map->uv_offset[k] = 0;
    }
}

/* Whether `image`, `clamp` and `alpha` say all that there is to a paint's maps. */
static inline bool r3d_has_plain_maps(const r3d_paint *paint) {
    const r3d_material *material = paint->material;
    bool plain = material->wrap[0] == material->wrap[1] && material->wrap[0] != R3D_WRAP_MIRROR &&
                 !material->nearest;
    if (paint->image && paint->image->alpha != R3D_ALPHA_OPAQUE)
        plain &= material->alpha_mode != R3D_ALPHA_MODE_OPAQUE &&
                 material->alpha_cutoff == (paint->alpha == R3D_ALPHA_CUTOUT ? 0.5f : 0);
    for (uint32_t slot = R3D_SLOT_COLOR + 1; slot < R3D_CLASSIC_SLOTS; slot++)
        plain &= !r3d_map_in(material, slot)->texture;
    return plain;
}

/* For paints that stand for no material. */
extern const r3d_material r3d_empty_material;

/* The map with its defaults filled in, leading to an image's coordinates, whose v points down. */
r3d_map r3d_map_resolve(r3d_map map);

/* NULL for a sound material, else what is wrong with it: "holds a NaN or an infinity". */
const char *r3d_material_fault(const r3d_material *material);

#endif
