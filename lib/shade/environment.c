/* Kernel. The studio is a grey room with a pale floor and some softboxes, in the camera's frame. */
#include "shade/environment.h"

#include "image/panorama.h"
#include "shade/softboxes.h"

enum { ROW = R3D_ROW };

/* The room's radiance, as it is mirrored. */
#define WALL 0.22f
#define FLOOR 0.5f
#define CEILING 0.5f

/* The room's up axis, as a camera sees it that looks a little down. */
INLINE vf height_of(vf3 way) { return vf3_dot(way, vf3_set(0, 0.96f, 0.28f)); }

static void studio_irradiance(size_t count, const float *ways, float *out) {
    for (size_t i = 0; i < count; i += LANES) {
        const vf3 way = vf3_load(ways + i, ROW);
        const vf height = height_of(way);
        vf sum = vf_mad(vf_mad(height, vf_set(0.02f), vf_set(0.02f)), height, vf_set(0.34f));
        ROLLED
        for (const r3d_softbox *box = r3d_softboxes + 1; box < r3d_softboxes + R3D_SOFTBOX_COUNT;
             box++) {
            /* The cosine, rounded where the box sinks below the surface's horizon. */
            const vf cosine = vf3_along(box->axes[2], way);
            const vf rise = vf_clamp(vf_add(cosine, vf_set(0.35f)), 0, 0.7f);
            const float share = box->radiance * box->half_size[0] * box->half_size[1] * 1.2732f;
            sum =
                vf_mad(vf_max(cosine, vf_scale(vf_mul(rise, rise), 1 / 1.4f)), vf_set(share), sum);
        }
        vf3_store(out + i, ROW, vf3_all(sum));
    }
}

/* Roughness widens each edge, and keeps each box's power. GGX's long tails are a share of the
 * irradiance. */
static void studio_radiance(size_t count, const float *ways, const float *blurs,
                            const float *irradiance, float *out) {
    for (size_t i = 0; i < count; i += LANES) {
        const vf3 way = vf3_load(ways + i, ROW);
        const vf blur = vf_load(blurs + i),
                 sharp = vf_max(vf_mad(blur, vf_set(-1.4f), vf_set(1)), vf_set(0));
        const vf edge = vf_min(vf_mad(blur, vf_set(2), vf_set(0.035f)), vf_set(0.5f));
        const vf per_edge = vf_div(vf_set(0.5f), edge), height = height_of(way);
        const vf below = smooth_step(
            vf_mad(vf_add(height, vf_set(0.08f)), vf_scale(per_edge, -0.5f), vf_set(0.5f)));
        vf sum = vf_mix(vf_mix(vf_set(WALL), vf_set(CEILING), vf_max(height, vf_set(0))),
                        vf_set(FLOOR), below);
        ROLLED
        for (const r3d_softbox *box = r3d_softboxes; box < r3d_softboxes + R3D_SOFTBOX_COUNT;
             box++) {
            const vf ahead = vf3_along(box->axes[2], way);
            if (!vm_bits(vf_lt(vf_set(0), vf_min(ahead, sharp))))
                continue;
            vf halves[2], inward[2];
            for (size_t k = 0; k < 2; k++) {
                halves[k] = vf_max(vf_set(box->half_size[k]), edge);
                inward[k] = vf_mad(vf_sub(halves[k], vf_abs(vf3_along(box->axes[k], way))),
                                   per_edge, vf_set(0.5f));
            }
            if (!vm_bits(vf_lt(vf_set(0), vf_min(inward[0], inward[1]))))
                continue;
            const vf light = vf_mul(vf_clamp(vf_scale(ahead, 3), 0, 1),
                                    vf_mul(smooth_step(inward[0]), smooth_step(inward[1])));
            const float power = box->radiance * box->half_size[0] * box->half_size[1];
            sum = vf_add(vf_div(vf_scale(light, power), vf_mul(halves[0], halves[1])), sum);
        }
        vf3_store(out + i, ROW, vf3_all(vf_mix(vf_load(irradiance + i), sum, sharp)));
    }
}

NOINLINE void look_at_panorama(const r3d_studio *studio, uint32_t count, const float *ways,
                               const float *blurs, float *light) {
    r3d_pyramid_query query;
    query.spans_centers = true;
    for (size_t i = 0; i < count; i += LANES) {
        const vf size = vf_scale(blurs ? vf_load(blurs + i) : vf_set(1),
                                 r3d_pyramid_top(&studio->environment->panorama));
        aim_query(&query, i, vf3_turn(studio->to_panorama, vf3_load(ways + i, ROW)));
        vf_store(query.size + i, vf_max(size, vf_mad(size, vf_set(0.5f), vf_set(1))));
    }
    R3D_KERNEL(r3d_sample_pyramid)(&studio->environment->panorama, &query, count);
    for (size_t i = 0; i < count; i += LANES)
        vf3_store(light + i, ROW, vf3_of(sampled_texel(&query, i)));
}

void R3D_KERNEL(r3d_find_irradiance)(const r3d_studio *studio, uint32_t count, const float *normals,
                                     float *light) {
    if (studio->environment->panorama.quads)
        look_at_panorama(studio, count, normals, NULL, light);
    else
        studio_irradiance(count, normals, light);
}

void R3D_KERNEL(r3d_find_radiance)(const r3d_studio *studio, uint32_t count, const float *ways,
                                   const float *blurs, const float *irradiance, float *light) {
    if (studio->environment->panorama.quads)
        look_at_panorama(studio, count, ways, blurs, light);
    else
        studio_radiance(count, ways, blurs, irradiance, light);
}
