/* Kernel: a surface is layers, from the bottom up: the base, the sheen and the clear coat. Each
 * dims what lies below it and adds what it reflects of the ambient light, and then of each light.
 * The terms are those of appendix B of the glTF specification, for lights that give pi lux. */
#include "shade/physical.h"

#include "image/srgb.h"
#include "shade/environment.h"
#include "shade/light.h"
#include "shade/normal_map.h"
#include "shade/tone_map.h"

enum { ROW = R3D_ROW };

/* Below this, the highlight of a light that has no size falls between the pixels. */
#define LEAST_ROUGHNESS 0.0525f
#define COAT_F0 0.04f

/* The layer at hand, as the lights meet it. */
typedef struct layer_rows {
    _Alignas(64) float normal[3][ROW], to_eye[3][ROW];
    float facing[ROW];               /* N.V, not clamped */
    float a2[ROW], masking[ROW];     /* the roughness to the fourth, and the root with N.V in Vis */
    float matt[3][ROW];              /* for the sheen, its colour */
    float f0[3][ROW], f90[ROW];      /* the reflectance head on, and at a grazing angle */
    float through[3][ROW];           /* the share of what is behind that gets through the base */
    float own_f0[ROW], own_f90[ROW]; /* those of what is not metal, which the matt part loses */
    float irradiance[3][ROW];        /* the environment's on the base, over pi */
} layer_rows;

typedef struct shading_job {
    const r3d_fragments *rows;
    size_t count;
    const r3d_view *view;
    const r3d_paint *paint;
    uint32_t attributes;
    const r3d_studio *studio; /* NULL if it has no environment */
    r3d_physical_colors *out; /* linear light, until the end */
} shading_job;

/* ---- Factors and their maps ---- */

INLINE vf share_of(const r3d_fragments *rows, r3d_slot slot, float factor, size_t i) {
    return rows->texels_of[slot]
               ? vf_scale(texel_channel(rows, slot, r3d_slots[slot].first_channel, i), factor)
               : vf_set(factor);
}

INLINE vf3 color_of(const r3d_fragments *rows, r3d_slot slot, r3d_color factor, size_t i) {
    return rows->texels_of[slot]
               ? vf3_mul(vf3_color(factor), decode_srgb(texel_color(rows, slot, i)))
               : vf3_color(factor);
}

/* The share of the light from all round that gets there. */
INLINE vf open_at(const shading_job *job, size_t i) {
    const float strength = job->paint->material->physical.occlusion_strength;
    const vf open =
        vf_add(share_of(job->rows, R3D_SLOT_OCCLUSION, strength, i), vf_set(1 - strength));
    /* A map of occlusion has in it much of what the frame finds. */
    return r3d_is_darkened(job->view) ? vf_min(open, vf_load(job->rows->open + i)) : open;
}

INLINE vf3 ambient_at(const shading_job *job, size_t i) {
    return vf3_scale(vf3_color(job->view->ambient), open_at(job, i));
}

/* ---- Directions ---- */

/* Gives the layer its normals, bent by this map if there is one. */
static void face_layer(const shading_job *job, layer_rows *layer, r3d_slot slot) {
    const r3d_fragments *rows = job->rows;
    const float *normals = rows->at[R3D_NORMAL_X];
    if (rows->texels_of[slot]) {
        normals = layer->normal[0];
        R3D_KERNEL(r3d_map_normals)
        (rows, (uint32_t)job->count, job->paint, job->attributes, slot, layer->normal[0]);
    }
    const bool perspective = job->view->perspective;
    for (size_t i = 0, count = job->count; i < count; i += LANES) {
        const vf3 normal = vf3_normalize(vf3_load(normals + i, ROW));
        const vf3 position = perspective ? vf3_load(rows->at[R3D_X] + i, ROW) : vf3_set(0, 0, -1);
        const vf3 to_eye = vf3_scale(position, vf_sub(vf_set(0), vf3_inverse_length(position)));
        vf3_store(layer->normal[0] + i, ROW, normal);
        vf3_store(layer->to_eye[0] + i, ROW, to_eye);
        vf_store(layer->facing + i, vf3_dot(normal, to_eye));
    }
}

INLINE vf facing_at(const layer_rows *layer, size_t i) {
    return vf_clamp(vf_load(layer->facing + i), 0, 1);
}

/* A light, as a vector of fragments sees it. H is L + V, which spares its root. */
typedef struct v_angles {
    vf nl, nv;
    vf hh, nh2; /* H.H, and (N.H)^2 */
} v_angles;

INLINE v_angles angles_at(const layer_rows *layer, size_t i, vf3 to_light) {
    const vf nl = vf3_dot(vf3_load(layer->normal[0] + i, ROW), to_light);
    const vf lv = vf3_dot(vf3_load(layer->to_eye[0] + i, ROW), to_light);
    const vf hh = vf_max(vf_mad(lv, vf_set(2), vf_set(2)), vf_set(1e-6f));
    const vf nh = vf_max(vf_add(nl, vf_load(layer->facing + i)), vf_set(0));
    return (v_angles){vf_max(nl, vf_set(0)), facing_at(layer, i), hh, vf_min(vf_mul(nh, nh), hh)};
}

/* (1 - cosine)^5, kept clear of denormals. */
INLINE vf schlick(vf cosine) {
    const vf rest = vf_max(vf_one_minus(cosine), vf_set(1e-3f)), square = vf_mul(rest, rest);
    return vf_mul(vf_mul(square, square), rest);
}

/* ---- What a layer reflects of one light ---- */

/* The GGX distribution, with Smith's height-correlated visibility, over a matt body. */
INLINE vf3 microfacets(const layer_rows *layer, size_t i, v_angles at) {
    const vf a2 = vf_load(layer->a2 + i);
    const vf spread = vf_mad(at.nh2, a2, vf_sub(at.hh, at.nh2));
    const vf shadowing = vf_sqrt(vf_mix(vf_mul(at.nl, at.nl), vf_set(1), a2));
    const vf hidden =
        vf_max(vf_mad(at.nl, vf_load(layer->masking + i), vf_mul(at.nv, shadowing)), vf_set(1e-6f));
    const vf lobe = vf_div(vf_mul(vf_scale(a2, 0.5f), vf_mul(at.hh, at.hh)),
                           vf_mul(vf_mul(spread, spread), hidden));
    const vf edge = schlick(vf_scale(vf_sqrt(at.hh), 0.5f));
    const vf kept =
        vf_one_minus(vf_mix(vf_load(layer->own_f0 + i), vf_load(layer->own_f90 + i), edge));
    const vf3 fresnel =
        vf3_mix(vf3_load(layer->f0[0] + i, ROW), vf3_all(vf_load(layer->f90 + i)), edge);
    return vf3_mad(fresnel, lobe, vf3_scale(vf3_load(layer->matt[0] + i, ROW), kept));
}

/* Estevez and Kulla's "Charlie" distribution (2017), with Neubelt and Pettineo's visibility (2013).
 * `a2` holds 1 / roughness^2. */
INLINE vf3 fibres(const layer_rows *layer, size_t i, v_angles at) {
    const vf sharpness = vf_load(layer->a2 + i);
    const vf sine2 = vf_max(vf_one_minus(vf_div(at.nh2, at.hh)), vf_set(1e-6f));
    const vf density =
        vf_mul(vf_add(sharpness, vf_set(2)), power(sine2, vf_scale(sharpness, 0.5f)));
    const vf hidden = vf_max(vf_mix(at.nl, vf_set(1), at.nv), vf_set(1e-3f));
    return vf3_scale(vf3_load(layer->matt[0] + i, ROW), vf_div(density, vf_scale(hidden, 8)));
}

INLINE void add_lights(const shading_job *job, const layer_rows *restrict layer, bool is_sheen) {
    const r3d_view *view = job->view;
    float *restrict const sums = job->out->color[0];
    for (const r3d_view_light *light = view->lights; light < view->lights + view->light_count;
         light++) {
        const bool is_point = light->is_point;
        const vf3 vector = place_of(light, is_point ? view->depth_scale : 1);
        const vf3 color = vf3_color(light->color);
        const float *const unshadowed =
            r3d_is_darkened(view) ? job->rows->unshadowed[light - view->lights] : NULL;
        for (size_t i = 0, count = job->count; i < count; i += LANES) {
            const v_angles at =
                angles_at(layer, i, is_point ? toward_point(job->rows, vector, i) : vector);
            const vf strength = unshadowed ? vf_mul(at.nl, vf_load(unshadowed + i)) : at.nl;
            if (!vm_bits(vf_lt(vf_set(0), strength)))
                continue;
            const vf3 reflected = is_sheen ? fibres(layer, i, at) : microfacets(layer, i, at);
            vf3_store(sums + i, ROW,
                      vf3_mad(vf3_mul(reflected, color), strength, vf3_load(sums + i, ROW)));
        }
    }
}

NOINLINE void light_microfacets(const shading_job *job, const layer_rows *layer) {
    add_lights(job, layer, false);
}

/* ---- The layers ---- */

typedef struct v_microfacets {
    vf3 matt, f0;
    vf f90, own_f0, own_f90, roughness;
} v_microfacets;

/* The reflectance for light that comes from all round. */
INLINE vf ambient_fresnel(vf f0, vf grazing, vf rim) {
    return vf_mix(f0, vf_max(grazing, f0), rim);
}

/* The share of the light from all round that a surface mirrors. `kept` is the share that gets past.
 */
INLINE vf3 mirrored_share(v_microfacets m, vf nv, vf *kept) {
    const vf rim = schlick(nv), smoothness = vf_one_minus(m.roughness);
    const vf grazing = vf_mul(m.f90, smoothness);
    *kept = vf_one_minus(ambient_fresnel(m.own_f0, vf_mul(m.own_f90, smoothness), rim));
    return (vf3){ambient_fresnel(m.f0.x, grazing, rim), ambient_fresnel(m.f0.y, grazing, rim),
                 ambient_fresnel(m.f0.z, grazing, rim)};
}

/* Readies the layer for the lights, and returns the share of the ambient light that it reflects. */
INLINE vf3 start_layer(layer_rows *layer, size_t i, v_microfacets m, vf *kept) {
    m.roughness = vf_max(m.roughness, vf_set(LEAST_ROUGHNESS));
    const vf a = vf_mul(m.roughness, m.roughness), a2 = vf_mul(a, a), nv = facing_at(layer, i);
    vf_store(layer->a2 + i, a2);
    vf_store(layer->masking + i, vf_sqrt(vf_mix(vf_mul(nv, nv), vf_set(1), a2)));
    vf3_store(layer->matt[0] + i, ROW, m.matt);
    vf3_store(layer->f0[0] + i, ROW, m.f0);
    vf_store(layer->f90 + i, m.f90);
    vf_store(layer->own_f0 + i, m.own_f0);
    vf_store(layer->own_f90 + i, m.own_f90);
    const vf3 mirrored = mirrored_share(m, nv, kept);
    return vf3_mad(m.matt, *kept, mirrored);
}

/* What the layer mirrors of the environment, and what its matt part scatters. */
NOINLINE void add_environment(const shading_job *job, const layer_rows *restrict layer,
                              bool has_matt) {
    _Alignas(64) float ways[3][ROW], blurs[ROW], radiance[3][ROW];
    float *restrict const sums = job->out->color[0];
    const size_t count = job->count;
    ASSUME(count > 0);
    for (size_t i = 0; i < count; i += LANES) {
        const vf3 normal = vf3_load(layer->normal[0] + i, ROW);
        const vf3 mirrored = vf3_sub(vf3_scale(normal, vf_scale(vf_load(layer->facing + i), 2)),
                                     vf3_load(layer->to_eye[0] + i, ROW));
        /* A rough surface's lobe leans towards its normal. */
        vf3_store(ways[0] + i, ROW,
                  vf3_normalize(vf3_mix(mirrored, normal, vf_load(layer->a2 + i))));
        vf_store(blurs + i, vf_sqrt(vf_load(layer->a2 + i)));
    }
    R3D_KERNEL(r3d_find_radiance)
    (job->studio, (uint32_t)count, ways[0], blurs, layer->irradiance[0], radiance[0]);
    for (size_t i = 0; i < count; i += LANES) {
        const v_microfacets m = {vf3_load(layer->matt[0] + i, ROW), vf3_load(layer->f0[0] + i, ROW),
                                 vf_load(layer->f90 + i),           vf_load(layer->own_f0 + i),
                                 vf_load(layer->own_f90 + i),       vf_sqrt(vf_load(blurs + i))};
        vf kept;
        vf3 light =
            vf3_mul(mirrored_share(m, facing_at(layer, i), &kept), vf3_load(radiance[0] + i, ROW));
        if (has_matt)
            light = vf3_mad(vf3_mul(m.matt, vf3_load(layer->irradiance[0] + i, ROW)), kept, light);
        vf3_store(sums + i, ROW,
                  vf3_mad(light, vf_scale(open_at(job, i), job->studio->exposure),
                          vf3_load(sums + i, ROW)));
    }
}

INLINE void start_base(const shading_job *job, layer_rows *restrict layer, bool is_plain) {
    const r3d_fragments *restrict rows = job->rows;
    const r3d_material *material = job->paint->material;
    const r3d_physical *p = &material->physical;
    const float root = (p->ior - 1) / (p->ior + 1);
    for (size_t i = 0, count = job->count; i < count; i += LANES) {
        const vf3 base = vf3_load(rows->at[R3D_RED] + i, ROW);
        const vf metal = share_of(rows, R3D_SLOT_METAL, p->metal, i);
        v_microfacets m = {.matt = vf3_scale(base, vf_one_minus(metal)),
                           .own_f90 = vf_set(1),
                           .roughness = share_of(rows, R3D_SLOT_ROUGHNESS, p->roughness, i)};
        vf3 own = vf3_all(vf_set(root * root));
        if (!is_plain) {
            m.own_f90 = share_of(rows, R3D_SLOT_SPECULAR, 1 - p->specular_loss, i);
            own = vf3_scale(
                vf3_mul(own, color_of(rows, R3D_SLOT_SPECULAR_COLOR, p->specular_color, i)),
                m.own_f90);
        }
        if (!is_plain && rows->texels_of[R3D_SLOT_GLOSS])
            m.roughness = vf_mix(vf_set(1), m.roughness, share_of(rows, R3D_SLOT_GLOSS, 1, i));
        m.own_f0 = is_plain ? own.x : vf3_most(own);
        m.f0 = vf3_mix(own, base, metal);
        m.f90 = is_plain ? m.own_f90 : vf_mix(m.own_f90, vf_set(1), metal);
        const bool transmits = !is_plain && p->transmission > 0;
        const vf3 through =
            transmits ? vf3_scale(m.matt, share_of(rows, R3D_SLOT_TRANSMISSION, p->transmission, i))
                      : vf3_set(0, 0, 0);
        m.matt = vf3_sub(m.matt, through);
        vf kept;
        const vf3 reflected = vf3_mul(start_layer(layer, i, m, &kept), ambient_at(job, i));
        vf3_store(job->out->color[0] + i, ROW,
                  vf3_add(reflected, vf3_load(job->out->color[0] + i, ROW)));
        if (transmits) {
            vf3_store(layer->through[0] + i, ROW, vf3_scale(through, kept));
            vf_store(job->out->opacity + i, m.roughness);
        }
    }
}

/* Whether it has none of what the extensions of glTF add to the base. */
static bool has_plain_base(const r3d_physical *p) {
    const r3d_color tint = p->specular_color;
    return p->specular_loss == 0 && p->transmission == 0 && tint.r >= 1 && tint.g >= 1 &&
           tint.b >= 1 && !p->gloss_map.texture && !p->specular_map.texture &&
           !p->specular_color_map.texture;
}

static void add_base(const shading_job *job, layer_rows *layer) {
    face_layer(job, layer, R3D_SLOT_NORMAL);
    if (LANES > 4 && has_plain_base(&job->paint->material->physical))
        start_base(job, layer, true);
    else
        start_base(job, layer, false);
    if (job->studio) {
        R3D_KERNEL(r3d_find_irradiance)
        (job->studio, (uint32_t)job->count, layer->normal[0], layer->irradiance[0]);
        add_environment(job, layer, true);
    }
    light_microfacets(job, layer);
}

/* A fit to the integral of `fibres` over all directions, within 0.05 from a roughness of 0.2 up. */
INLINE vf sheen_albedo(vf nv, vf roughness) {
    const vf inverse = vf_div(vf_set(1), vf_max(roughness, vf_set(0.2f))), q = vf_mul(nv, inverse);
    const vf fall = vf_mad(q, vf_mad(vf_scale(q, 1.306f), q, vf_set(1.641f)), vf_set(1));
    return vf_min(vf_div(vf_mad(inverse, vf_set(0.312f), vf_set(0.25f)), fall), vf_set(1));
}

/* It lies on the base's normals. */
static void add_sheen(const shading_job *job, layer_rows *layer) {
    const r3d_physical *p = &job->paint->material->physical;
    float *const sums = job->out->color[0];
    for (size_t i = 0; i < job->count; i += LANES) {
        const vf3 color = color_of(job->rows, R3D_SLOT_SHEEN, p->sheen, i);
        const vf roughness =
            vf_max(share_of(job->rows, R3D_SLOT_SHEEN_ROUGHNESS, p->sheen_roughness, i),
                   vf_set(LEAST_ROUGHNESS));
        const vf3 reflected = vf3_scale(color, sheen_albedo(facing_at(layer, i), roughness));
        vf3 around = ambient_at(job, i);
        if (job->studio)
            around = vf3_mad(vf3_load(layer->irradiance[0] + i, ROW),
                             vf_scale(open_at(job, i), job->studio->exposure), around);
        vf3_store(layer->matt[0] + i, ROW, color);
        vf_store(layer->a2 + i, vf_div(vf_set(1), vf_mul(roughness, roughness)));
        vf3_store(sums + i, ROW,
                  vf3_mad(vf3_load(sums + i, ROW), vf_one_minus(vf3_most(reflected)),
                          vf3_mul(reflected, around)));
    }
    add_lights(job, layer, true);
}

static void add_clearcoat(const shading_job *job, layer_rows *layer) {
    const r3d_physical *p = &job->paint->material->physical;
    float *const sums = job->out->color[0];
    if (job->rows->texels_of[R3D_SLOT_NORMAL] || job->rows->texels_of[R3D_SLOT_CLEARCOAT_NORMAL])
        face_layer(job, layer, R3D_SLOT_CLEARCOAT_NORMAL);
    for (size_t i = 0; i < job->count; i += LANES) {
        const vf coat = share_of(job->rows, R3D_SLOT_CLEARCOAT, p->clearcoat, i);
        const vf f0 = vf_scale(coat, COAT_F0);
        const vf roughness =
            share_of(job->rows, R3D_SLOT_CLEARCOAT_ROUGHNESS, p->clearcoat_roughness, i);
        vf kept;
        const vf3 reflected = start_layer(
            layer, i, (v_microfacets){vf3_set(0, 0, 0), vf3_all(f0), coat, f0, coat, roughness},
            &kept);
        vf3_store(sums + i, ROW,
                  vf3_mad(vf3_load(sums + i, ROW), kept, vf3_mul(reflected, ambient_at(job, i))));
    }
    if (job->studio)
        add_environment(job, layer, false);
    light_microfacets(job, layer);
}

/* Blending can neither tint nor blur what is behind. So glass gets the colour that is right over
 * the background, and an opacity with which less shows through the more coloured or rough it is. On
 * entry, the opacities hold the roughness. */
static void finish_glass(const shading_job *job, const layer_rows *layer) {
    const vf3 behind = vf3_clamp(vf3_color(job->view->behind_glass), 0, 1),
              its_light = decode_srgb(behind);
    r3d_physical_colors *out = job->out;
    for (size_t i = 0; i < job->count; i += LANES) {
        const vf3 through = vf3_clamp(vf3_load(layer->through[0] + i, ROW), 0, 1);
        const vf3 own = tone_map(vf3_load(out->color[0] + i, ROW));
        const vf3 wanted = encode_srgb(vf3_clamp(vf3_add(own, vf3_mul(through, its_light)), 0, 1));
        const vf roughness = vf_load(out->opacity + i);
        /* A display value is about the root of a linear one. */
        const vf clear = vf_sqrt(vf_mix(vf3_least(through), vf3_most(through), vf_set(0.12f)));
        vf shows = vf_mul(clear, vf_one_minus(vf_scale(vf_mul(roughness, roughness), 0.6f)));
        /* A premultiplied colour cannot exceed its alpha, so a bright reflection hides more. */
        const vf3 white = vf3_all(vf_set(1.001f)), room = vf3_sub(white, wanted),
                  needed = vf3_sub(white, behind);
        shows = vf_min(shows, vf3_least((vf3){vf_div(room.x, needed.x), vf_div(room.y, needed.y),
                                              vf_div(room.z, needed.z)}));
        shows = vf_clamp(shows, 0, 254.0f / 255);
        vf3_store(out->color[0] + i, ROW,
                  vf3_clamp(vf3_sub(wanted, vf3_scale(behind, shows)), 0, 1));
        vf_store(out->opacity + i, vf_one_minus(shows));
    }
}

void R3D_KERNEL(r3d_illuminate_physical)(const r3d_fragments *rows, uint32_t count,
                                         const r3d_view *view, const r3d_paint *paint,
                                         uint32_t attributes, r3d_physical_colors *out) {
    const r3d_studio *studio = view->studio && view->studio->environment ? view->studio : NULL;
    const shading_job job = {rows, count, view, paint, attributes, studio, out};
    const r3d_material *material = paint->material;
    const bool is_unlit = material->unlit;
    layer_rows layer;
    for (size_t i = 0; i < count; i += LANES) {
        const vf3 emitted = color_of(rows, R3D_SLOT_EMISSION, material->emission, i);
        vf3_store(out->color[0] + i, ROW,
                  is_unlit ? vf3_add(vf3_load(rows->at[R3D_RED] + i, ROW), emitted) : emitted);
    }
    if (!is_unlit) {
        add_base(&job, &layer);
        if (!r3d_is_black(material->physical.sheen))
            add_sheen(&job, &layer);
        if (material->physical.clearcoat > 0)
            add_clearcoat(&job, &layer);
    }
    if (!is_unlit && material->physical.transmission > 0)
        finish_glass(&job, &layer);
    else
        for (size_t i = 0; i < count; i += LANES)
            vf3_store(out->color[0] + i, ROW,
                      encode_srgb(tone_map(vf3_load(out->color[0] + i, ROW))));
}
