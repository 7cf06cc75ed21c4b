/* Kernel. */
#include "raster/edge_functions.h"

void R3D_KERNEL(r3d_find_edge_functions)(edge_functions *table, const r3d_tile *tile,
                                         const v_triangles *t, int32_t margin) {
    const vi x = vi_set((int32_t)tile->x), y = vi_set((int32_t)tile->y);
    const uint32_t samples = tile->samples;
    for (uint32_t k = 0; k < 3; k++) {
        const v_edge edge = edge_of(t, k);
        const vi dx = vi_sub(x, vi_sar(t->x[k], 8)), dy = vi_sub(y, vi_sar(t->y[k], 8));
        const vf a = vf_of(edge.a), b = vf_of(edge.b),
                 rough = vf_mad(a, vf_of(dx), vf_mul(b, vf_of(dy)));
        vi whole = vi_select(vf_lt(vf_abs(rough), vf_set(1e9f)),
                             vi_add(vi_mul(edge.a, dx), vi_mul(edge.b, dy)),
                             vi_of(vf_clamp(rough, -1e9f, 1e9f)));
        if (margin)
            whole = vi_add(whole, vi_of(vf_scale(vf_add(vf_abs(a), vf_abs(b)), (float)margin)));
        for (uint32_t s = 0; s < samples; s++)
            vi_store(table->c[s][k],
                     vi_add(whole,
                            edge_value(
                                edge, vi_sub(vi_set(sample_x(samples, s)), vi_low_bits(t->x[k], 8)),
                                vi_sub(vi_set(sample_y(samples, s)), vi_low_bits(t->y[k], 8)))));
        vi_store(table->a[k], edge.a);
        vi_store(table->b[k], edge.b);
    }
}
