/* Kernel: each term is a short loop of its own, so that the roots and divisions of one vector
 * overlap with the next's. */
#include "shade/light.h"

enum { ROW = R3D_ROW };

/* x to the power of `exponent`, for x in (0, 1], within 1/2000. libm's differs between systems. */
INLINE vf power(vf x, vf exponent) {
    /* x = 2^whole * (1 + t), with 1 + t between sqrt(1/2) and sqrt(2). */
    const vi whole = vi_sar(vi_sub(vi_of_bits(x), vi_set(0x3F3504F3)), 23);
    const vf t = vf_sub(vf_of_bits(vi_sub(vi_of_bits(x), vi_shl(whole, 23))), vf_set(1));
    const vf slope =
        vf_mad(vf_mad(vf_mad(t, vf_set(-0.32461f), vf_set(0.50897f)), t, vf_set(-0.72429f)), t,
               vf_set(1.44231f));
    const vf log2 = vf_max(vf_mul(vf_mad(t, slope, vf_of(whole)), exponent), vf_set(-40));
    const vf rounded = vf_round(log2), f = vf_sub(log2, rounded);
    const vf part = vf_mad(
        vf_mad(vf_mad(f, vf_set(0.05501f), vf_set(0.24221f)), f, vf_set(0.69328f)), f, vf_set(1));
    return vf_of_bits(vi_add(vi_of_bits(part), vi_shl(vi_of(rounded), 23)));
}

typedef struct terms {
    _Alignas(64) float from_eye[3][ROW], to_light[3][ROW];
    float facing[ROW];  /* N.L */
    float squares[ROW]; /* of N.H, which then needs no root; 0 where there is no highlight */
} terms;

INLINE vf3 toward(const terms *t, const r3d_view_light *light, uint32_t i) {
    return light->is_point ? vf3_load(t->to_light[0] + i, ROW)
                           : vf3_set(light->vector[0], light->vector[1], light->vector[2]);
}

static void aim_at_point(const r3d_fragments *rows, terms *t, uint32_t count, r3d_view_light light,
                         float unit) {
    const vf3 place =
        vf3_set(light.vector[0] / unit, light.vector[1] / unit, light.vector[2] / unit);
    for (uint32_t i = 0; i < count; i += LANES)
        vf3_store(t->to_light[0] + i, ROW,
                  vf3_normalize(vf3_sub(place, vf3_load(rows->at[R3D_X] + i, ROW))));
}

INLINE void add_diffuse(r3d_fragments *rows, terms *t, uint32_t count, r3d_view_light light,
                        const vf3 *ambient) {
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf facing = vf_max(
            vf3_dot(vf3_load(rows->at[R3D_NORMAL_X] + i, ROW), toward(t, &light, i)), vf_set(0));
        const vf3 before = ambient ? *ambient : vf3_load(rows->diffuse[0] + i, ROW);
        vf_store(t->facing + i, facing);
        vf3_store(rows->diffuse[0] + i, ROW,
                  vf3_add(before, vf3_scale(vf3_color(light.color), facing)));
    }
}

static bool find_highlights(const r3d_fragments *rows, terms *t, uint32_t count,
                            r3d_view_light light, float shininess) {
    /* Below this, the power is under 1/2048. */
    const vf faint = vf_set(1 - 15.25f / shininess), zero = vf_set(0);
    uint32_t any = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf3 half = vf3_sub(toward(t, &light, i), vf3_load(t->from_eye[0] + i, ROW));
        const vf along = vf3_dot(vf3_load(rows->at[R3D_NORMAL_X] + i, ROW), half);
        const vf square = vf_div(vf_mul(along, along), vf3_dot(half, half));
        const vm bright =
            vm_and(vf_lt(zero, vf_min(vf_load(t->facing + i), along)), vf_lt(faint, square));
        vf_store(t->squares + i, vf_select(bright, square, zero));
        any |= vm_bits(bright);
    }
    return any != 0;
}

static void add_highlights(r3d_fragments *rows, const terms *t, uint32_t count, vf3 tint,
                           float shininess) {
    const bool first = !rows->has_highlight;
    const vf zero = vf_set(0);
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf square = vf_load(t->squares + i);
        const vf strength = vf_select(
            vf_lt(zero, square), power(vf_clamp(square, 1e-12f, 1), vf_set(shininess / 2)), zero);
        const vf3 before = first ? (vf3){zero, zero, zero} : vf3_load(rows->highlight[0] + i, ROW);
        vf3_store(rows->highlight[0] + i, ROW, vf3_add(before, vf3_scale(tint, strength)));
    }
    rows->has_highlight = true;
}

void R3D_KERNEL(r3d_illuminate)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                                const r3d_material *material) {
    terms t;
    const bool shiny = material->shininess > 0, perspective = view->perspective;
    const vf3 ambient = vf3_mul(vf3_color(view->ambient), vf3_color(material->ambient));
    rows->has_highlight = false;
    for (uint32_t i = 0; i < count; i += LANES)
        vf3_store(rows->at[R3D_NORMAL_X] + i, ROW,
                  vf3_normalize(vf3_load(rows->at[R3D_NORMAL_X] + i, ROW)));
    for (uint32_t i = 0; shiny && i < count; i += LANES)
        vf3_store(t.from_eye[0] + i, ROW,
                  perspective ? vf3_normalize(vf3_load(rows->at[R3D_X] + i, ROW))
                              : vf3_set(0, 0, -1));
    for (uint32_t i = 0; !view->light_count && i < count; i += LANES)
        vf3_store(rows->diffuse[0] + i, ROW, ambient);
    for (uint32_t k = 0; k < view->light_count; k++) {
        const r3d_view_light light = view->lights[k];
        if (light.is_point)
            aim_at_point(rows, &t, count, light, view->depth_scale);
        add_diffuse(rows, &t, count, light, k == 0 ? &ambient : NULL);
        if (shiny && find_highlights(rows, &t, count, light, material->shininess))
            add_highlights(rows, &t, count,
                           vf3_mul(vf3_color(light.color), vf3_color(material->specular)),
                           material->shininess);
    }
}
