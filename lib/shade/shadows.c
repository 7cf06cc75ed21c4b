/* Kernel: moment soft shadow mapping, after Peters and others (2016). The coarsest level tells how
 * far away the blockers are, and that chooses the level whose blur is their penumbra. */
#include "shade/shadows.h"

_Static_assert((int)R3D_ROW <= R3D_MOST_QUERIES, "a row of fragments is one query");

/* The light's size: the standard deviation of its directions, in radians. */
#define LIGHT_SPREAD 0.055f
/* The share of a broad distribution that keeps rounded moments those of some distribution. */
#define MOMENT_BIAS 4e-6f
#define STEEPEST 4.0f

typedef struct v_blockers {
    vf share; /* of the depths, the least that can be nearer than the receiver's */
    vf gap;   /* how much nearer they are, times that share */
} v_blockers;

/* Three depths, of which z is one, have the same four moments. The other two are the roots of a
 * quadratic, which a Cholesky factorization of the moments' Hankel matrix gives. */
INLINE v_blockers find_blockers(vf4 moments, vf z) {
    const vf kept = vf_set(1 - MOMENT_BIAS), broad = vf_set(0.375f * MOMENT_BIAS);
    const vf b1 = vf_mul(moments.x, kept), b2 = vf_mad(moments.y, kept, broad),
             b3 = vf_mul(moments.z, kept), b4 = vf_mad(moments.w, kept, broad);
    const vf variance = vf_max(vf_sub(b2, vf_mul(b1, b1)), vf_set(1e-8f));
    const vf inverse = vf_div(vf_set(1), variance);
    const vf skew = vf_sub(b3, vf_mul(b1, b2)), l32 = vf_mul(skew, inverse);
    const vf behind = vf_sub(z, b1);
    const vf rest = vf_sub(vf_sub(vf_mul(z, z), b2), vf_mul(l32, behind));
    /* Before both nodes of the moments' Gauss quadrature, nothing need be nearer. */
    const vm is_clear = vm_and(vf_lt(vf_set(0), rest), vf_lt(behind, vf_set(0)));
    if (vm_bits(is_clear) == ALL_LANES)
        return (v_blockers){vf_set(0), vf_set(0)};
    const vf d33 = vf_max(vf_sub(vf_sub(b4, vf_mul(b2, b2)), vf_mul(skew, l32)), vf_set(1e-8f));
    /* The quadratic is x^2 + p x + q. */
    const vf per_c2 =
        vf_div(d33, vf_select(vf_lt(vf_abs(rest), vf_set(1e-12f)), vf_set(1e-12f), rest));
    const vf p = vf_sub(vf_mul(vf_mul(behind, inverse), per_c2), l32);
    const vf q = vf_sub(per_c2, vf_mad(p, b1, b2));
    const vf half = vf_scale(p, -0.5f);
    const vf root = vf_sqrt(vf_max(vf_sub(vf_mul(half, half), q), vf_set(0)));
    const vf near = vf_sub(half, root), far = vf_add(half, root);
    /* The weight of z if both are nearer, and else that of the nearer. */
    const vm both = vm_but(vf_lt(far, z), is_clear), any = vm_but(vf_lt(near, z), is_clear);
    const vf own = vf_select(both, z, near), other = vf_select(both, near, z);
    const vf weight = vf_clamp(vf_div(vf_mad(vf_sub(other, b1), vf_sub(far, b1), variance),
                                      vf_mul(vf_sub(own, other), vf_sub(own, far))),
                               0, 1);
    return (v_blockers){
        vf_select(both, vf_one_minus(weight), vf_select(any, weight, vf_set(0))),
        vf_select(both, behind, vf_select(any, vf_mul(weight, vf_sub(z, near)), vf_set(0)))};
}

/* The vectors that a map has a say in, closed up. */
typedef struct receivers {
    r3d_pyramid_query query;
    float inverse_lengths[R3D_ROW], facing[R3D_ROW]; /* of all the normals */
    float z[R3D_ROW];
    float bias[R3D_ROW];   /* in z, for each texel of level 0 that the filter's own spans */
    float weight[R3D_ROW]; /* of this map in the fragment's share */
    uint8_t places[R3D_ROW];
    uint32_t count;
} receivers;

/* `left` is the weight that finer maps have not taken. */
static void list_receivers(receivers *out, const r3d_fragments *rows, size_t count,
                           const r3d_shadow_map *map, float *left) {
    size_t next = 0;
    for (size_t i = 0; i < count; i += LANES) {
        vf weight = vf_load(left + i);
        if (!vm_bits(vf_lt(vf_set(0), weight)))
            continue;
        const vf3 at =
            vf3_move(map->to_map, vf3_mad(vf3_load(rows->at[R3D_NORMAL_X] + i, R3D_ROW),
                                          vf_scale(vf_load(out->inverse_lengths + i), map->texel),
                                          vf3_load(rows->at[R3D_X] + i, R3D_ROW)));
        if (map->wider) {
            const vf aside =
                vf_max(vf_abs(vf_sub(at.x, vf_set(0.5f))), vf_abs(vf_sub(at.y, vf_set(0.5f))));
            const vf outward = vf_max(vf_scale(aside, 2), vf_abs(at.z));
            weight = vf_mul(weight, vf_clamp(vf_mad(outward, vf_set(-5), vf_set(4.6f)), 0, 1));
        }
        vf_store(left + i, vf_sub(vf_load(left + i), weight));
        /* A sloping surface has depths on both sides of its own within the filter. */
        const vf facing = vf_max(vf_load(out->facing + i), vf_set(1 / STEEPEST));
        const vf slope =
            vf_div(vf_sqrt(vf_max(vf_one_minus(vf_mul(facing, facing)), vf_set(0))), facing);
        vf_store(out->query.u + next, at.x);
        vf_store(out->query.v + next, at.y);
        vf_store(out->query.size + next, vf_set(INFINITY));
        vf_store(out->z + next, vf_clamp(at.z, -1, 1));
        vf_store(out->bias + next, vf_scale(vf_add(slope, vf_set(0.5f)),
                                            1.25f * R3D_PYRAMID_BLUR * map->z_per_texel));
        vf_store(out->weight + next, weight);
        out->places[next] = (uint8_t)i;
        next += LANES;
    }
    out->count = (uint32_t)next;
    out->query.spans_centers = false;
}

static void add_light_past(receivers *all, const r3d_shadow_map *map, float *shares) {
    const float top = r3d_pyramid_top(&map->moments);
    const float size_per_z = LIGHT_SPREAD / (R3D_PYRAMID_BLUR * map->z_per_texel);
    ROLLED
    for (uint32_t turn = 0; turn < 2; turn++) {
        R3D_KERNEL(r3d_sample_pyramid)(&map->moments, &all->query, all->count);
        for (size_t i = 0; i < all->count; i += LANES) {
            const vf size = vf_clamp(vf_load(all->query.size + i), 1, top);
            const v_blockers found =
                find_blockers(sampled_texel(&all->query, i),
                              vf_sub(vf_load(all->z + i), vf_mul(vf_load(all->bias + i), size)));
            if (turn == 0) {
                vf_store(all->query.size + i, vf_div(vf_scale(found.gap, size_per_z),
                                                     vf_add(found.share, vf_set(0.02f))));
                continue;
            }
            /* The ends are cut off, where there is only rounding and light that leaks. */
            const vf lit = vf_clamp(vf_mad(found.share, vf_set(-1.08f), vf_set(1.02f)), 0, 1);
            float *const own = shares + all->places[i];
            vf_store(own, vf_mad(lit, vf_load(all->weight + i), vf_load(own)));
        }
    }
}

void R3D_KERNEL(r3d_find_shadows)(const r3d_fragments *rows, uint32_t count, const r3d_view *view,
                                  uint32_t light, float *shares) {
    const float *const vector = view->lights[light].vector,
                       strength = view->studio->shadow_strength;
    const vf3 to_light = vf3_set(vector[0], vector[1], vector[2]);
    _Alignas(64) float left[R3D_ROW];
    receivers all;
    for (size_t i = 0; i < count; i += LANES) {
        /* What faces away is in its own shadow, though a normal map may turn it to the light. */
        const vf3 normal = vf3_load(rows->at[R3D_NORMAL_X] + i, R3D_ROW);
        const vf inverse = vf3_inverse_length(normal),
                 facing = vf_mul(vf3_dot(normal, to_light), inverse);
        vf_store(all.inverse_lengths + i, inverse);
        vf_store(all.facing + i, facing);
        vf_store(left + i,
                 vf_scale(vf_clamp(vf_mad(facing, vf_set(8), vf_set(1)), 0, 1), strength));
        vf_store(shares + i, vf_set(1 - strength));
    }
    for (const r3d_shadow_map *map = view->studio->shadows[light]; map; map = map->wider) {
        list_receivers(&all, rows, count, map, left);
        add_light_past(&all, map, shares);
    }
}
