#include "reference/shading.h"

#include "reference/physical.h"
#include "reference/vector.h"

/* colour = texel * diffuse + glow */
typedef struct ref_terms {
    r3d_vec3 diffuse, glow;
} ref_terms;

static r3d_vec3 towards_light(const ref_geometry *geometry, const r3d_light *light,
                              r3d_vec3 position) {
    const r3d_vec3 v = light->vector;
    if (light->kind == R3D_LIGHT_POINT)
        return unit(minus(light->follows_camera ? v : ref_view_point(geometry, v), position));
    return unit(light->follows_camera ? v : ref_view_direction(geometry, v));
}

/* The lighting equation. */
static ref_terms illuminate(const ref_geometry *geometry, const r3d_material *material,
                            ref_vertex at) {
    const r3d_scene *scene = geometry->scene;
    const r3d_vec3 normal = unit(at.normal);
    const r3d_vec3 to_eye = scene->camera.projection == R3D_PERSPECTIVE
                                ? unit(times(at.position, -1))
                                : (r3d_vec3){0, 0, 1};
    const ref_surface surface = {material, at.color, normal, to_eye};
    const bool is_physical = material->kind == R3D_MATERIAL_PHYSICAL;
    r3d_vec3 diffuse = {0, 0, 0}, highlight = {0, 0, 0};
    for (uint32_t i = 0; i < scene->light_count; i++) {
        const r3d_light *light = &scene->lights[i];
        const r3d_vec3 color = rgb(light->color),
                       to_light = towards_light(geometry, light, at.position);
        if (is_physical) {
            diffuse =
                plus(diffuse, product(color, ref_reflect(&surface, light->kind == R3D_LIGHT_AMBIENT
                                                                       ? NULL
                                                                       : &to_light)));
        } else if (light->kind == R3D_LIGHT_AMBIENT) {
            diffuse = plus(diffuse, product(color, rgb(material->ambient)));
        } else if (dot(normal, to_light) > 0) {
            const double half = most(0, dot(normal, unit(plus(to_light, to_eye))));
            diffuse = plus(diffuse, times(color, dot(normal, to_light)));
            if (material->shininess >= 1)
                highlight = plus(highlight, times(color, pow(half, material->shininess)));
        }
    }
    if (is_physical)
        return (ref_terms){ref_display(&surface, diffuse), {0, 0, 0}};
    return (ref_terms){product(product(rgb(material->diffuse), at.color), diffuse),
                       plus(rgb(material->emission), product(rgb(material->specular), highlight))};
}

static ref_vertex interpolate(const ref_primitive *primitive, r3d_vec3 weights) {
    const ref_vertex *v = primitive->corners;
    return (ref_vertex){.position = combine(weights, v[0].position, v[1].position, v[2].position),
                        .color = combine(weights, v[0].color, v[1].color, v[2].color),
                        .normal = combine(weights, v[0].normal, v[1].normal, v[2].normal)};
}

static ref_terms terms_at(const ref_geometry *geometry, const ref_primitive *primitive,
                          r3d_vec3 weights) {
    const r3d_material *material = &primitive->material;
    const r3d_shading shading =
        primitive->kind == R3D_TRIANGLES ? geometry->scene->shading : R3D_SHADING_UNLIT;
    ref_vertex at = interpolate(primitive, weights);
    if (shading == R3D_SHADING_UNLIT)
        return (ref_terms){product(rgb(material->diffuse), at.color), rgb(material->emission)};
    if (shading == R3D_SHADING_GOURAUD) {
        ref_terms lit[3];
        for (int i = 0; i < 3; i++)
            lit[i] = illuminate(geometry, material, primitive->corners[i]);
        return (ref_terms){combine(weights, lit[0].diffuse, lit[1].diffuse, lit[2].diffuse),
                           combine(weights, lit[0].glow, lit[1].glow, lit[2].glow)};
    }
    if (shading == R3D_SHADING_FLAT) {
        at.position = interpolate(primitive, (r3d_vec3){1.0 / 3, 1.0 / 3, 1.0 / 3}).position;
        at.normal = primitive->normal;
    }
    return illuminate(geometry, material, at);
}

static ref_rgba sample_map(const ref_primitive *primitive, const r3d_map *map,
                           const r3d_vec3 weights[3], double bias) {
    const ref_vertex *v = primitive->corners;
    if (!map->texture)
        return (ref_rgba){{1, 1, 1, 1}};
    r3d_vec3 uvs[3];
    for (int i = 0; i < 3; i++)
        uvs[i] = combine(weights[i], v[0].uvs[map->uv_set], v[1].uvs[map->uv_set],
                         v[2].uvs[map->uv_set]);
    return ref_texture_sample(map, uvs, bias);
}

ref_rgba ref_shade(const ref_geometry *geometry, const ref_primitive *primitive,
                   const r3d_vec3 weights[3], double level_bias, double alpha_bias) {
    const r3d_material *material = &primitive->material;
    const ref_rgba texel = sample_map(primitive, &material->color_map, weights, level_bias),
                   mask = sample_map(primitive, &material->mask_map, weights, level_bias);
    const ref_vertex *v = primitive->corners;
    const double opacity = dot(weights[0], (r3d_vec3){v[0].opacity, v[1].opacity, v[2].opacity});
    double alpha = (1 - between(material->transparency, 0, 1)) * between(opacity, 0, 1) *
                   texel.at[3] * mask.at[3];
    if (primitive->alpha != R3D_ALPHA_BLEND)
        alpha = alpha + alpha_bias >= 0.5;
    if (alpha == 0)
        return (ref_rgba){{0}};
    const ref_terms terms = terms_at(geometry, primitive, weights[0]);
    const r3d_vec3 straight =
        times((r3d_vec3){texel.at[0], texel.at[1], texel.at[2]}, 1 / texel.at[3]);
    const r3d_vec3 color = plus(product(straight, terms.diffuse), terms.glow);
    return (ref_rgba){{between(color.x, 0, 1) * alpha, between(color.y, 0, 1) * alpha,
                       between(color.z, 0, 1) * alpha, alpha}};
}
