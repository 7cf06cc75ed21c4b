/* Kernel: each term is a short loop of its own, so that the roots and divisions of one vector
 * overlap with the next's. */
#include "shade/light.h"

enum { ROW = R3D_ROW };

typedef struct terms {
    _Alignas(64) float to_light[3][ROW];
    float inverse_lengths[ROW]; /* of the normals */
    float facing[ROW];          /* N.L */
    float squares[ROW]; /* of N.H, which then needs no root; 0 where there is no highlight */
} terms;

/* The way to a light: one for all, or if `rows` is not NULL, each fragment's own. */
typedef struct light_way {
    vf3 direction;
    const float *rows;
} light_way;

INLINE vf3 toward(light_way way, size_t i) {
    return way.rows ? vf3_load(way.rows + i, ROW) : way.direction;
}

static void aim_at_point(const r3d_fragments *rows, terms *t, size_t count,
                         const r3d_view_light *light, float unit) {
    const vf3 place = place_of(light, unit);
    for (size_t i = 0; i < count; i += LANES)
        vf3_store(t->to_light[0] + i, ROW, toward_point(rows, place, i));
}

/* The first light comes with the ambient. Returns whether any fragment faces it. */
INLINE bool add_diffuse(r3d_fragments *rows, terms *t, size_t count, light_way way, vf3 color,
                        const vf3 *ambient) {
    vf most = vf_set(0);
    for (size_t i = 0; i < count; i += LANES) {
        const vf3 normal = vf3_load(rows->at[R3D_NORMAL_X] + i, ROW);
        if (ambient)
            vf_store(t->inverse_lengths + i, vf3_inverse_length(normal));
        const vf facing = vf_max(
            vf_mul(vf3_dot(normal, toward(way, i)), vf_load(t->inverse_lengths + i)), vf_set(0));
        const vf3 before = ambient ? *ambient : vf3_load(rows->diffuse[0] + i, ROW);
        vf_store(t->facing + i, facing);
        vf3_store(rows->diffuse[0] + i, ROW, vf3_add(before, vf3_scale(color, facing)));
        most = vf_max(facing, most);
    }
    return vm_bits(vf_lt(vf_set(0), most));
}

INLINE bool find_highlights(const r3d_fragments *rows, terms *t, size_t count, light_way way,
                            bool perspective, float shininess) {
    /* Below this, the power is under 1/2048. */
    const vf faint = vf_set(1 - 15.25f / shininess), zero = vf_set(0);
    vf most = zero;
    for (size_t i = 0; i < count; i += LANES) {
        const vf3 from_eye = perspective ? vf3_load(rows->at[R3D_X] + i, ROW) : vf3_set(0, 0, -1);
        const vf3 half =
            vf3_sub(vf3_scale(toward(way, i), vf_sqrt(vf3_dot(from_eye, from_eye))), from_eye);
        const size_t own = rows->normal_of[i];
        const vf along = vf_mul(vf3_dot(vf3_load(rows->at[R3D_NORMAL_X] + own, ROW), half),
                                vf_load(t->inverse_lengths + own));
        const vf square = vf_div(vf_mul(along, along), vf3_dot(half, half));
        const vm bright =
            vm_and(vf_lt(zero, vf_min(vf_load(t->facing + own), along)), vf_lt(faint, square));
        const vf kept = vf_select(bright, square, zero);
        vf_store(t->squares + i, kept);
        most = vf_max(kept, most);
    }
    return vm_bits(vf_lt(zero, most));
}

INLINE void add_highlights(r3d_fragments *rows, const terms *t, size_t count, vf3 tint,
                           float shininess, const float *unshadowed) {
    const bool first = !rows->has_highlight;
    for (size_t i = 0; i < count; i += LANES) {
        const vf square = vf_load(t->squares + i);
        const vf strength =
            vf_select(vf_lt(vf_set(0), square),
                      power(vf_min(square, vf_set(1)), vf_set(shininess / 2)), vf_set(0));
        const vf3 own =
            vf3_scale(tint, unshadowed ? vf_mul(strength, vf_load(unshadowed + i)) : strength);
        vf3_store(rows->highlight[0] + i, ROW,
                  first ? own : vf3_add(vf3_load(rows->highlight[0] + i, ROW), own));
    }
    rows->has_highlight = true;
}

/* Takes back what does not get there, of a light that has been added times `factors`, or times 1.
 */
static void take_back(r3d_fragments *rows, size_t count, vf3 color, const float *factors,
                      const float *shares) {
    for (size_t i = 0; i < count; i += LANES) {
        const vf lost = vf_sub(vf_load(shares + i), vf_set(1));
        vf3_store(rows->diffuse[0] + i, ROW,
                  vf3_mad(color, factors ? vf_mul(lost, vf_load(factors + i)) : lost,
                          vf3_load(rows->diffuse[0] + i, ROW)));
    }
}

void R3D_KERNEL(r3d_illuminate)(r3d_fragments *rows, uint32_t count, const r3d_view *view,
                                const r3d_material *material) {
    terms t;
    const float shininess = material->shininess;
    const vf3 ambient = vf3_mul(vf3_color(view->ambient), vf3_color(material->ambient));
    const bool is_darkened = r3d_is_darkened(view);
    rows->has_highlight = false;
    for (size_t i = 0; !view->light_count && i < count; i += LANES)
        vf3_store(rows->diffuse[0] + i, ROW, ambient);
    for (uint32_t k = 0; k < view->light_count; k++) {
        const r3d_view_light *light = &view->lights[k];
        const light_way way = {vf3_set(light->vector[0], light->vector[1], light->vector[2]),
                               light->is_point ? t.to_light[0] : NULL};
        const vf3 color = vf3_color(light->color);
        if (light->is_point)
            aim_at_point(rows, &t, count, light, view->depth_scale);
        const size_t normals = light->is_point ? count : rows->normal_count;
        const bool is_lit = k == 0 ? add_diffuse(rows, &t, normals, way, color, &ambient)
                                   : add_diffuse(rows, &t, normals, way, color, NULL);
        if (is_darkened)
            take_back(rows, count, color, t.facing, rows->unshadowed[k]);
        if (is_lit && shininess > 0 &&
            find_highlights(rows, &t, count, way, view->perspective, shininess))
            add_highlights(rows, &t, count, vf3_mul(color, vf3_color(material->specular)),
                           shininess, is_darkened ? rows->unshadowed[k] : NULL);
    }
    if (is_darkened)
        take_back(rows, count, ambient, NULL, rows->open);
}
