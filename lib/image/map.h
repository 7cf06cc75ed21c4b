/* A material's texture slots, as a table. */
#ifndef R3D_IMAGE_MAP_H
#define R3D_IMAGE_MAP_H

#include "r3d/backend.h"

typedef enum r3d_slot { R3D_SLOT_COLOR, R3D_SLOT_MASK, R3D_SLOT_COUNT } r3d_slot;

typedef struct r3d_slot_info {
    size_t offset;   /* of its r3d_map in r3d_material */
    bool uses_color; /* else an opaque texture makes no difference */
    bool uses_alpha; /* as a factor of the material's */
} r3d_slot_info;

static const r3d_slot_info r3d_slots[R3D_SLOT_COUNT] = {
    [R3D_SLOT_COLOR] = {offsetof(r3d_material, color_map), true, true},
    [R3D_SLOT_MASK] = {offsetof(r3d_material, mask_map), false, true},
};

_Static_assert(offsetof(r3d_material, uv_set) == offsetof(r3d_material, color_map.uv_set) &&
                   offsetof(r3d_material, tile_size) == offsetof(r3d_material, color_map.tile_size),
               "the colour map's short names are its own fields");

static inline const r3d_map *r3d_map_in(const r3d_material *material, uint32_t slot) {
    return (const void *)((const char *)material + r3d_slots[slot].offset);
}

static inline r3d_map *r3d_map_to_edit(r3d_material *material, uint32_t slot) {
    return (void *)((char *)material + r3d_slots[slot].offset);
}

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

/* Whether `image` and `clamp` say all that there is to a paint's maps. */
static inline bool r3d_has_plain_maps(const r3d_material *material) {
    bool plain = material->wrap[0] == material->wrap[1] && material->wrap[0] != R3D_WRAP_MIRROR;
    for (uint32_t slot = R3D_SLOT_COLOR + 1; slot < R3D_SLOT_COUNT; slot++)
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
