/* Kernel: filtered importance sampling of the GGX lobe, seen head on, after Krivanek and Colbert
 * (2008). Each sample comes from the level whose blur fills the gap to the next. */
#include "image/convolve.h"

#include "base/matrix.h"

enum { STRETCH = R3D_PANORAMA_TOP_WIDTH, MOST_SAMPLES = R3D_WIDEST_PANORAMA };

typedef struct lobe_sample {
    float east, south, out; /* a unit direction */
    float size;
} lobe_sample;

static float sine(double radians) { return (float)r3d_sine(radians); }

/* Along a spiral that turns by the golden angle. Those below the horizon are left out. */
NOINLINE uint32_t list_samples(lobe_sample *samples, const r3d_pyramid *source, uint32_t level) {
    samples[0] = (lobe_sample){0, 0, 1, 1};
    const float a = (float)(1u << level) / r3d_pyramid_top(source), width = (float)source->width;
    /* A wider panorama may have a smaller sun, which takes more samples to spread evenly. */
    const float all = a * (a < 0.25f || width < 256 ? 256 : width);
    uint32_t count = 0;
    for (; level > 0 && (float)count < all; count++) {
        const float share = ((float)count + 0.5f) / all, spread = 1 + (a * a - 1) * share;
        const float out = 2 * (1 - share) / spread - 1, aside = sqrtf(1 - out * out);
        if (out <= 0)
            break;
        const float gap = 2 * a / spread * sqrtf((float)R3D_PI / all);
        const double angle = 2.399963229728653 * count;
        samples[count] = (lobe_sample){aside * (float)r3d_cosine(angle), aside * sine(angle), out,
                                       gap * width / (float)(2.5 * R3D_PI)};
    }
    return level ? count : 1;
}

void R3D_KERNEL(r3d_convolve)(const r3d_pyramid *source, const r3d_pyramid *panorama,
                              uint32_t level) {
    lobe_sample samples[MOST_SAMPLES];
    const uint32_t count = list_samples(samples, source, level), width = panorama->width >> level,
                   height = panorama->height >> level;
    float weights = 0, xs[R3D_WIDEST_PANORAMA] = {0}, zs[R3D_WIDEST_PANORAMA] = {0};
    for (uint32_t k = 0; k < count; k++)
        weights += samples[k].out;
    for (uint32_t x = 0; x < width; x++) {
        xs[x] = -sine(2 * R3D_PI * x / (width - 1));
        zs[x] = (float)r3d_cosine(2 * R3D_PI * x / (width - 1));
    }
    r3d_pyramid_query query;
    query.spans_centers = false;
    for (size_t at = 0; at < (size_t)width * height; at += STRETCH) {
        const size_t first = at % width, y = at / width;
        const double down = R3D_PI * (double)y / (height - 1);
        const float rise = (float)r3d_cosine(down), level_part = sine(down);
        float sums[3][STRETCH] = {{0}};
        for (const lobe_sample *s = samples; s < samples + count; s++) {
            const float outward = s->out * level_part + s->south * rise;
            for (size_t i = 0; i < STRETCH; i += LANES) {
                const vf x = vf_load(xs + first + i), z = vf_load(zs + first + i);
                aim_query(&query, i,
                          (vf3){vf_sub(vf_scale(x, outward), vf_scale(z, s->east)),
                                vf_set(s->out * rise - s->south * level_part),
                                vf_add(vf_scale(z, outward), vf_scale(x, s->east))});
                vf_store(query.size + i, vf_set(s->size));
            }
            R3D_KERNEL(r3d_sample_pyramid)(source, &query, STRETCH);
            for (size_t i = 0; i < STRETCH; i += LANES)
                vf3_store(sums[0] + i, STRETCH,
                          vf3_mad(vf3_of(sampled_texel(&query, i)), vf_set(s->out / weights),
                                  vf3_load(sums[0] + i, STRETCH)));
        }
        for (size_t i = 0; i < STRETCH; i += LANES) {
            const vf3 light = vf3_load(sums[0] + i, STRETCH);
            vf_store_quads(r3d_pyramid_row(panorama, level, 0) + 4 * (at + i), light.x, light.y,
                           light.z);
        }
    }
}
