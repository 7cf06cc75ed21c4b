/* What shows where primitives are coplanar. Drawing and picking both go by it. */
#ifndef R3D_SCENE_LAYER_H
#define R3D_SCENE_LAYER_H

#include "mesh/mesh.h"

/* The parts of a draw list, in order. Of coplanar faces the later shows, so a front face wins over
 * a back face: walls that are modelled as two faces, back to back, show the right side. */
typedef enum r3d_layer {
    R3D_LAYER_BACK,
    R3D_LAYER_FRONT,
    R3D_LAYER_CUTOUT_BACK,
    R3D_LAYER_CUTOUT_FRONT,
    R3D_LAYER_STROKES,
    R3D_LAYER_EDGES,
    R3D_LAYER_BLEND_BACK,
    R3D_LAYER_BLEND_FRONT,
    R3D_LAYER_BLEND_STROKES,
    R3D_LAYER_COUNT
} r3d_layer;

static inline r3d_layer r3d_face_layer(r3d_alpha alpha, bool back) {
    if (alpha == R3D_ALPHA_OPAQUE)
        return back ? R3D_LAYER_BACK : R3D_LAYER_FRONT;
    if (alpha == R3D_ALPHA_CUTOUT)
        return back ? R3D_LAYER_CUTOUT_BACK : R3D_LAYER_CUTOUT_FRONT;
    return back ? R3D_LAYER_BLEND_BACK : R3D_LAYER_BLEND_FRONT;
}

static inline r3d_layer r3d_stroke_layer(r3d_alpha alpha) {
    return alpha == R3D_ALPHA_BLEND ? R3D_LAYER_BLEND_STROKES : R3D_LAYER_STROKES;
}

/* If not, a texture only lends its mean colour. */
static inline bool r3d_maps_texture(const r3d_group *group, const r3d_material *material) {
    return material->texture && group->kind == R3D_TRIANGLES &&
           (group->attributes & R3D_HAS_UV || material->tile_size > 0);
}

/* NULL unless it makes a difference. */
static inline const r3d_image *r3d_material_mask(const r3d_material *material) {
    const r3d_image *mask = r3d_texture_image(material->mask_map.texture);
    return mask && mask->alpha != R3D_ALPHA_OPAQUE ? mask : NULL;
}

static inline r3d_alpha r3d_material_alpha(const r3d_group *group, const r3d_material *material) {
    if (1 - material->transparency < 1)
        return R3D_ALPHA_BLEND;
    if (!r3d_maps_texture(group, material))
        return R3D_ALPHA_OPAQUE;
    const r3d_image *mask = r3d_material_mask(material);
    const r3d_alpha own = r3d_texture_image(material->texture)->alpha;
    return mask && mask->alpha > own ? mask->alpha : own;
}

#endif
