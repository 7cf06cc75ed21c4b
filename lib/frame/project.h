/* From a meshlet's vertices to the screen, a vector at a time. */
#ifndef R3D_FRAME_PROJECT_H
#define R3D_FRAME_PROJECT_H

#include "base/simd.h"
#include "frame/emitter.h"

enum { ROW = R3D_BATCH_VERTICES };

typedef struct projected_vertices {
    _Alignas(64) float screen[3][ROW]; /* x, y and depth, as a batch holds them */
    float fixed[3][ROW]; /* the bits of integers: x and y in 256ths, and the planes it is outside */
    uint32_t left, top, right, bottom;
    float nearest;
} projected_vertices;

/* Lanes past the last vertex repeat the first, so that they disturb no bound and hold no denormal.
 */
INLINE vf load_row(const r3d_vertex_input *input, const float *row, uint32_t first) {
    return vf_select(vm_live(first, input->vertex_count), vf_load(row + first), vf_set(row[0]));
}

INLINE vf3 load_rows(const r3d_vertex_input *input, const float *row, uint32_t first) {
    const size_t stride = input->stride;
    return (vf3){load_row(input, row, first), load_row(input, row + stride, first),
                 load_row(input, row + 2 * stride, first)};
}

INLINE vf along(const float row[4], vf3 v) { return vf3_dot(vf3_set(row[0], row[1], row[2]), v); }
INLINE vf3 turn(const float rows[3][4], vf3 v) {
    return (vf3){along(rows[0], v), along(rows[1], v), along(rows[2], v)};
}
INLINE vf3 move(const float rows[3][4], vf3 v) {
    return vf3_add(turn(rows, v), vf3_set(rows[0][3], rows[1][3], rows[2][3]));
}

INLINE vi planes_outside(const r3d_placement *placement, vf3 clip) {
    vi outside = vi_set(0);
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

INLINE uint32_t greatest(vi v) {
    uint32_t lanes[LANES], most = 0;
    vi_store(lanes, v);
    for (uint32_t i = 0; i < LANES; i++)
        most = lanes[i] > most ? lanes[i] : most;
    return most;
}

INLINE uint32_t least(vi v) { return ~greatest(vi_sub(vi_set(-1), v)); }

INLINE void project(const r3d_emitter *emitter, const r3d_vertex_input *input, bool needs_clipping,
                    projected_vertices *out) {
    const r3d_target target = emitter->plan->target;
    vi left = vi_set(INT32_MAX), top = left, right = vi_set(0), bottom = right, nearest = right;
    for (uint32_t i = 0; i < input->vertex_count; i += LANES) {
        const vf3 clip = move(emitter->placement.clip, load_rows(input, input->data, i));
        vf3 screen = clip;
        if (emitter->plan->view.perspective) {
            const vf depth = vf_div(vf_set(1), clip.z);
            screen = (vf3){vf_mul(clip.x, depth), vf_mul(clip.y, depth), depth};
        }
        const vi x = snap(screen.x, target.width), y = snap(screen.y, target.height);
        const vi outside = needs_clipping ? planes_outside(&emitter->placement, clip) : vi_set(0);
        vf3_store(out->fixed[0] + i, ROW, (vf3){vf_of_bits(x), vf_of_bits(y), vf_of_bits(outside)});
        vf3_store(out->screen[0] + i, ROW,
                  (vf3){vf_scale(vf_of(x), 1.0f / 256), vf_scale(vf_of(y), 1.0f / 256), screen.z});
        const vm inside = vi_eq(outside, vi_set(0));
        left = vi_select(inside, vi_min(left, x), left);
        top = vi_select(inside, vi_min(top, y), top);
        right = vi_select(inside, vi_max(right, x), right);
        bottom = vi_select(inside, vi_max(bottom, y), bottom);
        nearest = vi_select(inside, vi_max(nearest, vi_of_bits(screen.z)), nearest);
    }
    out->left = least(left) / 256;
    out->top = least(top) / 256;
    out->right = (greatest(right) + 255) / 256;
    out->bottom = (greatest(bottom) + 255) / 256;
    const uint32_t bits = greatest(nearest);
    memcpy(&out->nearest, &bits, sizeof bits);
}

#endif
