/* What colour a fragment is. */
#ifndef R3D_SHADE_SHADER_H
#define R3D_SHADE_SHADER_H

#include "shade/color.h"
#include "shade/fragments.h"

/* Samples each of a paint's maps. */
typedef void r3d_sample_kernel(r3d_fragments *rows, uint32_t count, const r3d_material *material);
r3d_sample_kernel R3D_KERNEL_NAMES(r3d_sample_maps);

/* The equation of r3d_paint, but for its opacity, for the vector of fragments from i on. Those with
 * UVs have been sampled, and those with normals lit. With `attributes` a constant, only their own
 * terms are left of it. */
INLINE v_rgba fragment_color(const r3d_fragments *rows, size_t i, const r3d_paint *paint,
                             uint32_t attributes) {
    vf3 color = attributes & R3D_HAS_COLOR ? vf3_load(rows->at[R3D_RED] + i, R3D_ROW)
                                           : vf3_color(paint->color);
    vf alpha = vf_set(1);
    if (attributes & R3D_HAS_UV && paint->image)
        color = vf3_mul(color, vf3_load(rows->texels[R3D_SLOT_COLOR][0] + i, R3D_ROW));
    if (attributes & R3D_HAS_UV && paint->alpha != R3D_ALPHA_OPAQUE) {
        if (rows->has_alpha[R3D_SLOT_COLOR]) {
            alpha = vf_load(rows->texels[R3D_SLOT_COLOR][3] + i);
            color = vf3_scale(color, vf_div(vf_set(1), vf_max(alpha, vf_set(1e-6f))));
        }
        if (rows->has_alpha[R3D_SLOT_MASK])
            alpha = vf_mul(alpha, vf_load(rows->texels[R3D_SLOT_MASK][3] + i));
        if (paint->alpha == R3D_ALPHA_CUTOUT)
            alpha = vf_select(vf_lt(alpha, vf_set(0.5f)), vf_set(0), vf_set(1));
    }
    if (attributes & R3D_HAS_OPACITY)
        alpha = vf_mul(alpha, vf_clamp(vf_load(rows->at[R3D_OPACITY] + i), 0, 1));
    if (!(attributes & (R3D_HAS_UV | R3D_HAS_NORMAL)))
        return (v_rgba){color, alpha};
    vf3 glow = attributes & R3D_HAS_GLOW ? vf3_load(rows->at[R3D_GLOW_RED] + i, R3D_ROW)
                                         : vf3_color(paint->glow);
    if (attributes & R3D_HAS_NORMAL)
        color = vf3_mul(color, vf3_load(rows->diffuse[0] + rows->normal_of[i], R3D_ROW));
    if (attributes & R3D_HAS_NORMAL && rows->has_highlight)
        glow = vf3_add(glow, vf3_load(rows->highlight[0] + i, R3D_ROW));
    return (v_rgba){vf3_add(color, glow), alpha};
}

/* Samples, lights and packs. */
void R3D_KERNEL(r3d_shade)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                           const r3d_paint *paint, uint32_t attributes, uint32_t *colors);

#endif
