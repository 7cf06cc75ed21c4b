/* Kernel. */
#include "frame/vertex_colors.h"

#include "frame/sides.h"
#include "image/srgb.h"
#include "shade/darkening.h"
#include "shade/light.h"
#include "shade/maps.h"
#include "shade/physical.h"

/* The texels, as display values, for which a lowered material's vertices are exact. */
#define DARK_TEXEL 0.2f
#define LIGHT_TEXEL 0.7f
/* A vertex stands for about this much of a map. */
#define UV_FOOTPRINT (1.0f / 128)

/* Of the scene's size: an edge up to this long shows the shadows at its ends, and one three times
 * as long would only smear them. */
#define SHORT_EDGE 0.015f

NOINLINE void darken_vertices(const r3d_emitter *emitter, const r3d_vertex_input *input,
                              r3d_fragments *rows) {
    const r3d_view *view = &emitter->plan->view;
    R3D_KERNEL(r3d_darken)(rows, input->vertex_count, view);
    _Alignas(64) float longest[R3D_BATCH_VERTICES] = {0}, places[3][R3D_BATCH_VERTICES];
    for (uint32_t i = 0; i < input->vertex_count; i += LANES)
        vf3_store(places[0] + i, R3D_BATCH_VERTICES,
                  vf3_turn(emitter->placement.camera, load_rows(input, input->data, i)));
    r3d_find_longest_sides(longest, places[0], input->primitives, input->primitive_count);
    const float per_length = 0.5f / (SHORT_EDGE * view->studio->scene_size);
    const float least = emitter->state->paint.on_top ? 1 : 0;
    for (uint32_t i = 0; i < input->vertex_count; i += LANES) {
        const vf lost = vf_clamp(
            vf_mad(vf_sqrt(vf_load(longest + i)), vf_set(per_length), vf_set(-0.5f)), least, 1);
        for (uint32_t k = 0; k <= view->light_count; k++) {
            float *const shares = (k ? rows->unshadowed[k - 1] : rows->open) + i;
            vf_store(shares, vf_mix(vf_load(shares), vf_set(1), lost));
        }
    }
}

INLINE void place_vertices(const r3d_emitter *emitter, const r3d_vertex_input *input, bool back,
                           const r3d_material *material, r3d_fragments *out) {
    const bool placed = r3d_needs_positions(&emitter->plan->view, material);
    for (uint32_t i = 0; i < input->vertex_count; i += LANES) {
        const vf3 normal =
            vf3_turn(emitter->placement.normal, load_attribute(input, R3D_NORMAL_X, i));
        out->normal_of[i] = (uint8_t)i;
        vf3_store(out->at[R3D_NORMAL_X] + i, R3D_ROW,
                  back ? vf3_scale(normal, vf_set(-1)) : normal);
        if (placed)
            vf3_store(out->at[R3D_X] + i, R3D_ROW,
                      vf3_move(emitter->placement.camera, load_rows(input, input->lit_at, i)));
    }
    out->normal_count = input->vertex_count;
    if (r3d_is_darkened(&emitter->plan->view))
        darken_vertices(emitter, input, out);
}

/* For the material's kind: linear if it is physical. */
INLINE vf3 tint_at(const r3d_draw_state *state, const r3d_material *material,
                   const r3d_vertex_input *input, uint32_t i, bool is_physical) {
    if (!(state->group_attributes & R3D_HAS_COLOR))
        return vf3_color(material->diffuse);
    const vf3 own = load_attribute(input, R3D_RED, i);
    return vf3_mul(vf3_color(material->diffuse),
                   is_physical ? decode_srgb(vf3_clamp(own, 0, 1)) : own);
}

/* ---- A physical material, in the terms of a classic paint ---- */

static void sample_at_vertices(r3d_fragments *rows, const r3d_vertex_input *input,
                               const r3d_material *material) {
    uint32_t sets = 0;
    for (uint32_t slot = 0; slot < R3D_SLOT_COUNT; slot++)
        if (r3d_map_in(material, slot)->texture)
            sets |= 1u << r3d_map_in(material, slot)->uv_set;
    for (; sets; sets &= sets - 1) {
        const uint32_t set = r3d_lowest_bit(sets), u = r3d_uv_attribute(set);
        for (uint32_t k = 0; k < 2; k++) {
            for (uint32_t i = 0; i < input->vertex_count; i += LANES) {
                vf_store(rows->at[u + k] + i, load_row(input, r3d_input_row(input, u + k), i));
                vf_store(rows->uv_steps[set][k][k] + i, vf_set(UV_FOOTPRINT));
                vf_store(rows->uv_steps[set][k][1 - k] + i, vf_set(0));
            }
        }
    }
    R3D_KERNEL(r3d_sample_maps)(rows, input->vertex_count, material);
}

static void light_under_texel(const r3d_emitter *emitter, const r3d_vertex_input *input,
                              r3d_fragments *rows, float texel, r3d_physical_colors *out) {
    const r3d_paint paint = {.material = emitter->state->lowered};
    const vf linear = decode_srgb_channel(vf_set(texel));
    for (uint32_t i = 0; i < input->vertex_count; i += LANES)
        vf3_store(rows->at[R3D_RED] + i, R3D_ROW,
                  vf3_scale(tint_at(emitter->state, paint.material, input, i, true), linear));
    R3D_KERNEL(r3d_illuminate_physical)
    (rows, input->vertex_count, &emitter->plan->view, &paint, 0, out);
}

/* The paint gives color * texel + glow. That is made right for a dark texel and for a light one.
 */
NOINLINE void write_lowered(const r3d_emitter *emitter, const r3d_vertex_input *input, bool back,
                            float *row, size_t stride) {
    const r3d_draw_state *state = emitter->state;
    const bool is_textured = state->paint.image,
               transmits = state->lowered->physical.transmission > 0;
    const float texel = is_textured ? LIGHT_TEXEL : 1;
    r3d_fragments rows;
    r3d_physical_colors bright, dark;
    place_vertices(emitter, input, back, state->lowered, &rows);
    sample_at_vertices(&rows, input, state->lowered);
    light_under_texel(emitter, input, &rows, texel, &bright);
    if (is_textured)
        light_under_texel(emitter, input, &rows, DARK_TEXEL, &dark);
    const uint32_t before_opacity = ((1u << R3D_OPACITY) - 1) & ~(uint32_t)R3D_HAS_POSITION;
    const size_t opacities = r3d_count_bits(state->attributes & before_opacity) * stride;
    for (uint32_t i = 0; i < input->vertex_count; i += LANES) {
        vf opacity = transmits ? vf_load(bright.opacity + i) : vf_set(1);
        const vf straight = vf_div(vf_set(1), opacity);
        const vf3 light = vf3_load(bright.color[0] + i, R3D_ROW);
        const vf3 glow = is_textured
                             ? vf3_clamp(vf3_mix(light, vf3_load(dark.color[0] + i, R3D_ROW),
                                                 vf_set(LIGHT_TEXEL / (LIGHT_TEXEL - DARK_TEXEL))),
                                         0, 1)
                             : vf3_set(0, 0, 0);
        const vf3 rise = vf3_clamp(vf3_sub(light, glow), 0, 1);
        vf3_store(row + i, stride, vf3_scale(rise, vf_scale(straight, 1 / texel)));
        if (state->attributes & R3D_HAS_GLOW)
            vf3_store(row + 3 * stride + i, stride, vf3_scale(glow, straight));
        if (state->has_opacities)
            opacity = vf_mul(opacity, load_row(input, r3d_input_row(input, R3D_OPACITY), i));
        if (state->attributes & R3D_HAS_OPACITY)
            vf_store(row + opacities + i, opacity);
    }
}

/* ---- The rest ---- */

NOINLINE void write_own(const r3d_emitter *emitter, const r3d_vertex_input *input, bool back,
                        float *row, size_t stride) {
    const r3d_draw_state *state = emitter->state;
    const r3d_material *material = &state->material;
    const uint32_t attributes = state->attributes;
    const bool glows_apart = attributes & (R3D_HAS_UV | R3D_HAS_NORMAL),
               lit = state->lights_vertices, is_physical = r3d_is_physical(material);
    const vf3 emission = vf3_color(r3d_even_emission(material));
    r3d_fragments light;
    light.has_highlight = false;
    if (lit) {
        place_vertices(emitter, input, back, material, &light);
        R3D_KERNEL(r3d_illuminate)(&light, input->vertex_count, &emitter->plan->view, material);
    }
    for (uint32_t i = 0; i < input->vertex_count; i += LANES) {
        vf3 color = tint_at(state, material, input, i, is_physical), glow = emission;
        if (lit)
            color = vf3_mul(color, vf3_load(light.diffuse[0] + i, R3D_ROW));
        if (light.has_highlight)
            glow = vf3_add(glow, vf3_load(light.highlight[0] + i, R3D_ROW));
        vf3_store(row + i, stride, glows_apart ? color : vf3_add(color, glow));
        if (attributes & R3D_HAS_GLOW)
            vf3_store(row + 3 * stride + i, stride, glow);
    }
}

void R3D_KERNEL(r3d_write_colors)(const r3d_emitter *emitter, const r3d_vertex_input *input,
                                  bool back, float *row, size_t stride) {
    (emitter->state->is_lowered ? write_lowered : write_own)(emitter, input, back, row, stride);
}
