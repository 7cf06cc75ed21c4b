#include "reference/physical.h"

#include "reference/vector.h"

static r3d_vec3 grey(double value) { return (r3d_vec3){value, value, value}; }
static double mix(double a, double b, double share) { return a + (b - a) * share; }
static double peak_of(r3d_vec3 c) { return most(c.x, most(c.y, c.z)); }

static double decode(double x) { return x < 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4); }
static double encode(double x) {
    return x < 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
}
static r3d_vec3 linear(r3d_vec3 c) { return (r3d_vec3){decode(c.x), decode(c.y), decode(c.z)}; }

typedef struct ref_angles {
    bool is_ambient;
    double nv, nl, nh, vh;
} ref_angles;

static double around(const ref_angles *at, double f0, double f90, double roughness) {
    return mix(f0, most(f90 * (1 - most(roughness, 0.0525)), f0), pow(1 - at->nv, 5));
}

static double fresnel(const ref_angles *at, double f0, double f90, double roughness) {
    return at->is_ambient ? around(at, f0, f90, roughness) : mix(f0, f90, pow(1 - at->vh, 5));
}

static double lobe(const ref_angles *at, double roughness) {
    const double a2 = pow(most(roughness, 0.0525), 4), nl = at->nl, nv = at->nv;
    const double d = a2 / pow(at->nh * at->nh * (a2 - 1) + 1, 2);
    return at->is_ambient
               ? 1
               : d * 0.5 /
                     (nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2));
}

static r3d_vec3 base_layer(const ref_surface *surface, const ref_angles *at) {
    const r3d_physical *p = &surface->material->physical;
    const r3d_vec3 base = product(linear(rgb(surface->material->diffuse)), linear(surface->tint));
    const double ior = p->ior ? p->ior : 1.5, own_f90 = 1 - p->specular_loss;
    const r3d_vec3 tint =
        peak_of(rgb(p->specular_color)) ? linear(rgb(p->specular_color)) : grey(1);
    const r3d_vec3 own = times(tint, own_f90 * pow((ior - 1) / (ior + 1), 2));
    const r3d_vec3 f0 = plus(times(own, 1 - p->metal), times(base, p->metal));
    const double f90 = mix(own_f90, 1, p->metal), r = p->roughness;
    const r3d_vec3 mirrored = {fresnel(at, f0.x, f90, r), fresnel(at, f0.y, f90, r),
                               fresnel(at, f0.z, f90, r)};
    return plus(times(base, (1 - p->metal) * (1 - fresnel(at, peak_of(own), own_f90, r))),
                times(mirrored, lobe(at, r)));
}

static r3d_vec3 under_sheen(r3d_vec3 below, const r3d_physical *p, const ref_angles *at) {
    const r3d_vec3 color = linear(rgb(p->sheen));
    const double r = most(p->sheen_roughness, 0.0525), wide = most(r, 0.2), q = at->nv / wide;
    const double albedo = least((0.25 + 0.312 / wide) / (1 + 1.641 * q + 1.306 * q * q * q), 1);
    const double d = (2 + 1 / (r * r)) * pow(1 - at->nh * at->nh, 0.5 / (r * r)) / 2;
    return plus(times(below, 1 - albedo * peak_of(color)),
                times(color, at->is_ambient ? albedo : d / (4 * mix(at->nl, 1, at->nv))));
}

static r3d_vec3 under_coat(r3d_vec3 below, const r3d_physical *p, const ref_angles *at) {
    const double r = p->clearcoat_roughness;
    return plus(times(below, 1 - p->clearcoat * around(at, 0.04, 1, r)),
                grey(p->clearcoat * fresnel(at, 0.04, 1, r) * lobe(at, r)));
}

r3d_vec3 ref_reflect(const ref_surface *surface, const r3d_vec3 *to_light) {
    const r3d_vec3 n = surface->normal, v = surface->to_eye, l = to_light ? *to_light : n,
                   h = unit(plus(l, v));
    const ref_angles at = {!to_light, between(dot(n, v), 0, 1), dot(n, l), between(dot(n, h), 0, 1),
                           dot(v, h)};
    const r3d_physical *p = &surface->material->physical;
    return at.nl > 0
               ? times(under_coat(under_sheen(base_layer(surface, &at), p, &at), p, &at), at.nl)
               : grey(0);
}

/* Khronos PBR Neutral. */
static r3d_vec3 tone_mapped(r3d_vec3 c) {
    const double low = least(c.x, least(c.y, c.z));
    c = minus(c, grey(low < 0.08 ? low - 6.25 * low * low : 0.04));
    const double peak = peak_of(c), top = 1 - 0.24 * 0.24 / (peak + 0.24 - 0.76),
                 kept = 1 / (0.15 * (peak - top) + 1);
    return peak < 0.76 ? c : plus(times(c, kept * top / peak), grey((1 - kept) * top));
}

r3d_vec3 ref_display(const ref_surface *surface, r3d_vec3 reflected) {
    const r3d_physical *p = &surface->material->physical;
    const ref_angles at = {.is_ambient = true,
                           .nv = between(dot(surface->normal, surface->to_eye), 0, 1)};
    const r3d_vec3 emission = times(linear(rgb(surface->material->emission)),
                                    p->emission_strength ? p->emission_strength : 1);
    const r3d_vec3 shown = minus(under_coat(under_sheen(emission, p, &at), p, &at),
                                 under_coat(under_sheen(grey(0), p, &at), p, &at));
    const r3d_vec3 c = tone_mapped(plus(reflected, shown));
    return (r3d_vec3){encode(c.x), encode(c.y), encode(c.z)};
}
