/* What colour a fragment is. */
#ifndef R3D_SHADE_SHADER_H
#define R3D_SHADE_SHADER_H

#include "shade/color.h"
#include "shade/fragments.h"

/* These are for the vector of fragments from i on. Those with UVs have been sampled. With
 * `attributes` a constant, only their own terms are left. */

/* What multiplies the texel. */
INLINE vf3 fragment_tint(const r3d_fragments *rows, size_t i, const r3d_paint *paint,
                         uint32_t attributes) {
    return attributes & R3D_HAS_COLOR ? vf3_load(rows->at[R3D_RED] + i, R3D_ROW)
                                      : vf3_color(paint->color);
}

INLINE vf cut_off(vf coverage, const r3d_material *material) {
    const float cutoff = material->alpha_cutoff;
    return cutoff > 0 ? vf_select(vf_lt(coverage, vf_set(cutoff)), vf_set(0), vf_set(1)) : coverage;
}

/* The colour map's colour, not premultiplied, and the coverage. */
INLINE v_rgba fragment_texel(const r3d_fragments *rows, size_t i, const r3d_paint *paint,
                             uint32_t attributes) {
    const bool has_alphas = attributes & R3D_HAS_UV && paint->alpha != R3D_ALPHA_OPAQUE;
    v_rgba texel = {vf3_set(1, 1, 1), vf_set(1)};
    if (attributes & R3D_HAS_UV && paint->image)
        texel.color = texel_color(rows, R3D_SLOT_COLOR, i);
    if (has_alphas && rows->has_alpha) {
        texel.alpha = texel_channel(rows, R3D_SLOT_COLOR, R3D_ALPHA_CHANNEL, i);
        texel.color = vf3_scale(texel.color, vf_div(vf_set(1), vf_max(texel.alpha, vf_set(1e-6f))));
    }
    if (has_alphas && rows->texels_of[R3D_SLOT_MASK])
        texel.alpha = vf_mul(texel.alpha, texel_channel(rows, R3D_SLOT_MASK, R3D_ALPHA_CHANNEL, i));
    if (attributes & R3D_HAS_OPACITY)
        texel.alpha = vf_mul(texel.alpha, vf_clamp(vf_load(rows->at[R3D_OPACITY] + i), 0, 1));
    if (has_alphas || attributes & R3D_HAS_OPACITY)
        texel.alpha = cut_off(texel.alpha, paint->material);
    return texel;
}

/* The equation of r3d_paint, but for its opacity. Fragments with normals have been lit. */
INLINE v_rgba fragment_color(const r3d_fragments *rows, size_t i, const r3d_paint *paint,
                             uint32_t attributes) {
    const v_rgba texel = fragment_texel(rows, i, paint, attributes);
    const vf alpha = texel.alpha;
    vf3 color = fragment_tint(rows, i, paint, attributes);
    if (attributes & R3D_HAS_UV)
        color = vf3_mul(color, texel.color);
    if (!(attributes & (R3D_HAS_UV | R3D_HAS_NORMAL)))
        return (v_rgba){color, alpha};
    vf3 glow = attributes & R3D_HAS_GLOW ? vf3_load(rows->at[R3D_GLOW_RED] + i, R3D_ROW)
                                         : vf3_color(paint->glow);
    if (attributes & R3D_HAS_UV && rows->texels_of[R3D_SLOT_EMISSION])
        glow = vf3_add(glow, vf3_mul(vf3_color(paint->material->emission),
                                     texel_color(rows, R3D_SLOT_EMISSION, i)));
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
