/* Kernel. */
#include "shade/shader.h"

#include "image/srgb.h"
#include "shade/darkening.h"
#include "shade/light.h"
#include "shade/maps.h"
#include "shade/normal_map.h"
#include "shade/physical.h"

/* The paint is a copy, which storing the colours cannot change. */
INLINE void pack_rows(const r3d_fragments *restrict rows, size_t count, r3d_paint paint,
                      uint32_t attributes, uint32_t *restrict colors) {
    for (size_t i = 0; i < count; i += LANES)
        vi_store(colors + i,
                 pack_color(fragment_color(rows, i, &paint, attributes), paint.opacity));
}

NOINLINE void shade_physically(r3d_fragments *restrict rows, uint32_t count, const r3d_view *view,
                               const r3d_paint *paint, uint32_t attributes,
                               uint32_t *restrict colors) {
    R3D_KERNEL(r3d_sample_maps)(rows, count, paint->material);
    for (size_t i = 0; i < count; i += LANES) {
        v_rgba texel = fragment_texel(rows, i, paint, attributes);
        vf3 base = fragment_tint(rows, i, paint, attributes);
        if (paint->image)
            base = vf3_mul(base, decode_srgb(texel.color));
        vf3_store(rows->at[R3D_RED] + i, R3D_ROW, base);
        vf_store(rows->at[R3D_OPACITY] + i, texel.alpha);
    }
    r3d_physical_colors lit;
    R3D_KERNEL(r3d_illuminate_physical)(rows, count, view, paint, attributes, &lit);
    const bool transmits = paint->material->physical.transmission > 0;
    for (size_t i = 0; i < count; i += LANES) {
        v_rgba color = {vf3_load(lit.color[0] + i, R3D_ROW), vf_load(rows->at[R3D_OPACITY] + i)};
        if (transmits) {
            const vf opacity = vf_load(lit.opacity + i);
            color = (v_rgba){vf3_scale(color.color, vf_div(vf_set(1), opacity)),
                             vf_mul(color.alpha, opacity)};
        }
        vi_store(colors + i, pack_color(color, paint->opacity));
    }
}

void R3D_KERNEL(r3d_shade)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                           const r3d_paint *paint, uint32_t attributes, uint32_t *colors) {
    const r3d_material *material = paint->material;
    if (r3d_is_darkened(view) && attributes & R3D_HAS_NORMAL)
        R3D_KERNEL(r3d_darken)(rows, count, view);
    if (r3d_is_physical(material)) {
        shade_physically(rows, count, view, paint, attributes, colors);
        return;
    }
    if (attributes & R3D_HAS_UV)
        R3D_KERNEL(r3d_sample_maps)(rows, count, material);
    if (material->normal_map.texture)
        R3D_KERNEL(r3d_map_normals)
    (rows, count, paint, attributes, R3D_SLOT_NORMAL, rows->at[R3D_NORMAL_X]);
    if (attributes & R3D_HAS_NORMAL)
        R3D_KERNEL(r3d_illuminate)(rows, count, view, material);
    r3d_paint opaque = *paint;
    opaque.alpha = R3D_ALPHA_OPAQUE;
    const uint32_t own = LANES > 4 ? attributes & ~(uint32_t)R3D_HAS_POSITION : 0;
    /* The usual kinds, with their constants folded in. */
    if (own == R3D_HAS_COLOR)
        pack_rows(rows, count, opaque, R3D_HAS_COLOR, colors);
    else if (own == R3D_HAS_NORMAL)
        pack_rows(rows, count, opaque, R3D_HAS_NORMAL, colors);
    else if (own == (R3D_HAS_UV | R3D_HAS_NORMAL) && paint->alpha == R3D_ALPHA_OPAQUE)
        pack_rows(rows, count, opaque, R3D_HAS_UV | R3D_HAS_NORMAL, colors);
    else if (own == (R3D_HAS_UV | R3D_HAS_NORMAL))
        pack_rows(rows, count, *paint, R3D_HAS_UV | R3D_HAS_NORMAL, colors);
    else
        pack_rows(rows, count, *paint, attributes, colors);
}
