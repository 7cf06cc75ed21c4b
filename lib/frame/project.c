/* Kernel. */
#include "frame/project.h"

INLINE vi planes_outside(const r3d_placement *placement, vf3 clip) {
    vi outside = vi_set(0);
    ROLLED
    for (uint32_t i = 0; i < R3D_CLIP_PLANES; i++) {
        const double *p = placement->clip_planes[i];
        const vf inward = vf_add(vf3_dot(vf3_set((float)p[0], (float)p[1], (float)p[2]), clip),
                                 vf_set((float)p[3]));
        outside = vi_select(vf_le(vf_set(0), inward), outside, vi_or(outside, vi_set(1 << i)));
    }
    return outside;
}

INLINE vi snap(vf from_middle, uint32_t size) {
    return vi_of(vf_clamp(vf_mad(from_middle, vf_set(256), vf_set((float)size * 128 + 0.5f)), 0,
                          (float)size * 256));
}

INLINE uint32_t least(vi v) { return ~(uint32_t)vi_greatest(vi_sub(vi_set(-1), v)); }

void R3D_KERNEL(r3d_project)(const r3d_emitter *emitter, const r3d_vertex_input *input,
                             bool needs_clipping, projected_vertices *out) {
    /* Copies, which no store can change. */
    const r3d_target target = emitter->plan->target;
    const r3d_vertex_input own = *input;
    const bool perspective = emitter->plan->view.perspective;
    float matrix[3][4];
    memcpy(matrix, emitter->placement.clip, sizeof matrix);
    for (uint32_t i = 0; i < own.vertex_count; i += LANES) {
        const vf3 clip = vf3_move((const float(*)[4])matrix, load_rows(&own, own.data, i));
        vf3_store(out->screen[0] + i, ROW,
                  (vf3){clip.x, clip.y, perspective ? vf_div(vf_set(1), clip.z) : clip.z});
        vf_store(
            out->fixed[2] + i,
            vf_of_bits(needs_clipping ? planes_outside(&emitter->placement, clip) : vi_set(0)));
    }
    vi left = vi_set(INT32_MAX), top = left, right = vi_set(0), bottom = right, nearest = right;
    for (size_t i = 0; i < own.vertex_count; i += LANES) {
        const vf3 p = vf3_load(out->screen[0] + i, ROW);
        const vf shrink = perspective ? p.z : vf_set(1);
        vi x = snap(vf_mul(p.x, shrink), target.width),
           y = snap(vf_mul(p.y, shrink), target.height), depth = vi_of_bits(p.z);
        vf_store(out->fixed[0] + i, vf_of_bits(x));
        vf_store(out->fixed[1] + i, vf_of_bits(y));
        vf_store(out->screen[0] + i, vf_scale(vf_of(x), 1.0f / 256));
        vf_store(out->screen[1] + i, vf_scale(vf_of(y), 1.0f / 256));
        if (!needs_clipping) {
            left = vi_min(left, x);
            top = vi_min(top, y);
        } else {
            const vm inside = vi_eq(vi_load(out->fixed[2] + i), vi_set(0));
            left = vi_select(inside, vi_min(left, x), left);
            top = vi_select(inside, vi_min(top, y), top);
            x = vi_select(inside, x, right);
            y = vi_select(inside, y, bottom);
            depth = vi_select(inside, depth, nearest);
        }
        right = vi_max(right, x);
        bottom = vi_max(bottom, y);
        nearest = vi_max(nearest, depth);
    }
    out->left = least(left) / 256;
    out->top = least(top) / 256;
    out->right = ((uint32_t)vi_greatest(right) + 255) / 256;
    out->bottom = ((uint32_t)vi_greatest(bottom) + 255) / 256;
    const int32_t bits = vi_greatest(nearest);
    memcpy(&out->nearest, &bits, sizeof bits);
}
