#include "image/sampler.h"

void r3d_image_sample(const r3d_image *image, uint32_t level, float u, float v, bool clamp,
                      float rgba[4]) {
    const r3d_wrap wrap = clamp ? R3D_WRAP_CLAMP : R3D_WRAP_REPEAT;
    const v_sampler sampler = sampler_of(image, wrap, wrap);
    const v_rgba texel = sample_level(
        &sampler, level < sampler.last_level ? level : sampler.last_level, (vf[]){u, v}, false);
    memcpy(rgba, (float[]){texel.color.x, texel.color.y, texel.color.z, texel.alpha},
           4 * sizeof *rgba);
}
