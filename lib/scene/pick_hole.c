/* The texel that a ray meets, from the mip level that the pixel is drawn with. */
#include "scene/layer.h"
#include "scene/pick.h"
#include "scene/tiling.h"

static r3d_vec3 position_of(const r3d_face *face, uint32_t corner) {
    const size_t row = face->meshlet->vertex_count;
    const float *at = face->meshlet->data + face->indices[corner];
    return (r3d_vec3){at[0], at[row], at[2 * row]};
}

static r3d_vec3 projected_uv(const r3d_face *face, uint32_t corner) {
    const r3d_vec3 a = position_of(face, 0);
    const r3d_vec3 n = r3d_vec3_cross(r3d_vec3_sub(position_of(face, 1), a),
                                      r3d_vec3_sub(position_of(face, 2), a));
    return r3d_tiled_uv(position_of(face, corner), n, face->material->tile_size);
}

static r3d_vec3 stored_uv(const r3d_face *face, uint32_t corner) {
    const size_t row = face->meshlet->vertex_count;
    const float *at = r3d_meshlet_row(face->meshlet, face->group, R3D_U) + face->indices[corner];
    return (r3d_vec3){at[0], at[row], 0};
}

/* Where in the image the ray of the pixel (dx, dy) away meets the face's plane. */
static r3d_vec3 place_in_image(const r3d_ray *ray, const r3d_face *face, double dx, double dy) {
    const r3d_material *material = face->material;
    r3d_vec3 corners[3], uv = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++) {
        const double size = r3d_ray_pixel_size(ray, face->corners[i].z);
        corners[i] = r3d_vec3_sub(face->corners[i], (r3d_vec3){dx * size, dy * size, 0});
    }
    double weights[3];
    r3d_ray_weights(corners, weights);
    for (uint32_t i = 0; i < 3; i++) {
        const r3d_vec3 own = material->tile_size > 0 ? projected_uv(face, i) : stored_uv(face, i);
        uv = r3d_vec3_add(uv, r3d_vec3_scale(own, weights[i]));
    }
    const float *scale = material->uv_scale, *offset = material->uv_offset;
    return (r3d_vec3){uv.x * (scale[0] != 0 ? (double)scale[0] : 1) + (double)offset[0],
                      1 - uv.y * (scale[1] != 0 ? (double)scale[1] : 1) - (double)offset[1], 0};
}

static double texels_between(const r3d_image *image, r3d_vec3 a, r3d_vec3 b) {
    return hypot((a.x - b.x) * image->levels[0].width, (a.y - b.y) * image->levels[0].height);
}

/* `places` are those of the pixel, and of its neighbours in x and y. */
static float alpha_at(const r3d_image *image, const r3d_vec3 places[3], bool clamp) {
    if (!image || image->alpha == R3D_ALPHA_OPAQUE)
        return 1;
    r3d_vec3 at = places[0];
    const double step =
        fmax(texels_between(image, at, places[1]), texels_between(image, at, places[2]));
    const double level = fmin(fmax(0, log2(step) + 0.5), image->level_count - 1);
    if (!clamp)
        at = (r3d_vec3){at.x - floor(at.x), at.y - floor(at.y), 0};
    float texel[4];
    r3d_image_sample(image, (uint32_t)level, (float)at.x, (float)at.y, clamp, texel);
    return texel[3];
}

bool r3d_ray_finds_hole(const r3d_ray *ray, const r3d_face *face) {
    const r3d_material *material = face->material;
    const r3d_alpha alpha = r3d_material_alpha(face->group, material);
    if (alpha == R3D_ALPHA_OPAQUE || !r3d_maps_texture(face->group, material))
        return false;
    const r3d_vec3 places[3] = {place_in_image(ray, face, 0, 0), place_in_image(ray, face, 1, 0),
                                place_in_image(ray, face, 0, 1)};
    return alpha_at(r3d_texture_image(material->texture), places, material->clamp) *
               alpha_at(r3d_material_mask(material), places, material->clamp) <
           (alpha == R3D_ALPHA_CUTOUT ? 0.5f : 0.5f / 255);
}
