/* The classic equation, for rows of vertices or of pixels. */
#ifndef R3D_SHADE_LIGHT_H
#define R3D_SHADE_LIGHT_H

#include "shade/fragments.h"
#include "shade/studio.h"

/* Whether the light differs from place to place. */
INLINE bool r3d_light_varies(const r3d_view *view) {
    bool any = r3d_is_darkened(view);
    for (uint32_t i = 0; i < view->light_count; i++)
        any |= view->lights[i].is_point;
    return any;
}

/* Unless the light varies, only the positions' directions count, and then only for reflections. */
INLINE bool r3d_needs_positions(const r3d_view *view, const r3d_material *material) {
    return ((material->shininess > 0 || r3d_is_physical(material)) && view->perspective) ||
           r3d_light_varies(view);
}

/* Whether all fragments of a flat face get one diffuse light. */
INLINE bool r3d_may_share_normals(const r3d_material *material, bool light_varies) {
    return !light_varies && !material->normal_map.texture && !r3d_is_physical(material);
}

/* Of a point light, in the positions' unit. */
INLINE vf3 place_of(const r3d_view_light *light, float unit) {
    return vf3_set(light->vector[0] / unit, light->vector[1] / unit, light->vector[2] / unit);
}

INLINE vf3 toward_point(const r3d_fragments *rows, vf3 place, size_t i) {
    return vf3_normalize(vf3_sub(place, vf3_load(rows->at[R3D_X] + i, R3D_ROW)));
}

/* x to the power of `exponent`, for x from 0 to 1, within 1/2000. libm's differs between systems.
 */
INLINE vf power(vf x, vf exponent) {
    /* x = 2^whole * (1 + t), with 1 + t between sqrt(1/2) and sqrt(2). */
    const vi whole = vi_sar(vi_sub(vi_of_bits(x), vi_set(0x3F3504F3)), 23);
    const vf t = vf_sub(vf_of_bits(vi_sub(vi_of_bits(x), vi_shl(whole, 23))), vf_set(1));
    const vf slope =
        vf_mad(vf_mad(vf_mad(t, vf_set(-0.32461f), vf_set(0.50897f)), t, vf_set(-0.72429f)), t,
               vf_set(1.44231f));
    const vf log2 = vf_max(vf_mul(vf_mad(t, slope, vf_of(whole)), exponent), vf_set(-40));
    /* Adding this rounds, and leaves the whole number in the low bits. */
    const vf no_fraction = vf_set(12582912.0f), rounded = vf_add(log2, no_fraction);
    const vf f = vf_sub(log2, vf_sub(rounded, no_fraction));
    const vf part = vf_mad(
        vf_mad(vf_mad(f, vf_set(0.05501f), vf_set(0.24221f)), f, vf_set(0.69328f)), f, vf_set(1));
    return vf_of_bits(vi_add(vi_of_bits(part), vi_shl(vi_of_bits(rounded), 23)));
}

/* For a paint's material:  colour = glow + base * diffuse + highlight */
void R3D_KERNEL(r3d_illuminate)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                                const r3d_material *material);

#endif
