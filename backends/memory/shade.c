/* Kernel: a span of fragments, from their records to their colours. Each step is a short loop over
 * the whole span, so that the processor can overlap one vector's waiting with the next's work. */
#include "shade/light.h"
#include "kernel.h"

_Static_assert(SPAN == R3D_LIGHT_ROW, "a span is lit in one go");

typedef struct shading {
    r3d_lighting light;
    float depths[SPAN], weights[SPAN]; /* a weight undoes perspective */
    float colors[3][SPAN], glows[3][SPAN], uvs[2][SPAN];
    float depth_steps[2][SPAN],
        footprints[2][SPAN]; /* in x and y: the square of the texels that a pixel spans */
    uint32_t upper[SPAN], lower[SPAN], across[SPAN],
        down[SPAN]; /* texels, and weights from 0 to 255 */
    float texels[4][SPAN];
    const r3d_tile *tile;
    r3d_span *span;
    const r3d_paint *paint;
    uint32_t attributes, count;
} shading;

INLINE vf3 fetch_plane(const float *quads, const r3d_span *span, uint32_t i, r3d_variety variety) {
    if (variety == R3D_MANY_RECORDS)
        return vf_gather_quads(quads, span->records + i);
    const vf3 first = vf3_of_quad(quads + span->records[i]);
    if (variety == R3D_ONE_RECORD)
        return first;
    const vf3 second = vf3_of_quad(quads + span->seconds[i]);
    const vm is_second = vi_eq(vi_load(span->records + i), vi_set((int32_t)span->seconds[i]));
    return (vf3){vf_select(is_second, second.x, first.x), vf_select(is_second, second.y, first.y),
                 vf_select(is_second, second.z, first.z)};
}

INLINE vf value_in(const r3d_span *span, uint32_t i, vf3 plane) {
    return value_at(plane, vf_load(span->x + i), vf_load(span->y + i));
}

INLINE void interpolate_depth(shading *self, r3d_variety variety) {
    const r3d_span *span = self->span;
    const float *quads = self->tile->planes;
    const bool perspective = self->tile->list->view.perspective,
               textured = self->attributes & R3D_HAS_UV;
    for (uint32_t i = 0, count = self->count; i < count; i += LANES) {
        const vf3 plane = fetch_plane(quads, span, i, variety);
        const vf depth = value_in(span, i, plane);
        vf_store(self->depths + i, depth);
        vf_store(self->weights + i, perspective ? vf_div(vf_set(1), depth) : vf_set(1));
        if (textured) {
            vf_store(self->depth_steps[0] + i, perspective ? plane.y : vf_set(0));
            vf_store(self->depth_steps[1] + i, perspective ? plane.z : vf_set(0));
        }
    }
}

/* Returns the plane that follows. */
INLINE uint32_t interpolate_three(shading *self, uint32_t first, float rows[3][SPAN],
                                  r3d_variety variety) {
    const r3d_span *span = self->span;
    for (uint32_t k = 0; k < 3; k++) {
        const float *quads = planes_of(self->tile, first + k);
        for (uint32_t i = 0, count = self->count; i < count; i += LANES)
            vf_store(rows[k] + i, vf_mul(value_in(span, i, fetch_plane(quads, span, i, variety)),
                                         vf_load(self->weights + i)));
    }
    return first + 3;
}

INLINE void interpolate_coordinate(shading *self, uint32_t plane_number, uint32_t k,
                                   uint32_t texels, r3d_variety variety) {
    const r3d_span *span = self->span;
    const float *quads = planes_of(self->tile, plane_number);
    for (uint32_t i = 0, count = self->count; i < count; i += LANES) {
        const vf3 plane = fetch_plane(quads, span, i, variety);
        const vf weight = vf_load(self->weights + i),
                 value = vf_mul(value_in(span, i, plane), weight);
        vf_store(self->uvs[k] + i, value);
        for (uint32_t axis = 0; axis < 2; axis++) {
            const vf step = vf_mul(vf_sub(axis ? plane.z : plane.y,
                                          vf_mul(value, vf_load(self->depth_steps[axis] + i))),
                                   vf_scale(weight, (float)texels));
            vf_store(self->footprints[axis] + i,
                     k ? vf_mad(step, step, vf_load(self->footprints[axis] + i))
                       : vf_mul(step, step));
        }
    }
}

INLINE void interpolate(shading *self, r3d_variety variety) {
    uint32_t plane = 1;
    interpolate_depth(self, variety);
    if (self->attributes & R3D_HAS_COLOR)
        plane = interpolate_three(self, plane, self->colors, variety);
    if (self->attributes & R3D_HAS_GLOW)
        plane = interpolate_three(self, plane, self->glows, variety);
    if (self->attributes & R3D_HAS_UV) {
        interpolate_coordinate(self, plane++, 0, self->paint->image->levels[0].width, variety);
        interpolate_coordinate(self, plane++, 1, self->paint->image->levels[0].height, variety);
    }
    if (self->attributes & R3D_HAS_NORMAL)
        interpolate_three(self, plane, self->light.normals, variety);
}

/* Width, height and the bits of the offset, of each lane's mip level. */
INLINE vf3 mip_of(const r3d_image *image, vi level) {
    uint32_t levels[LANES];
    vi_store(levels, level);
    vf3 mip = vf3_set(0, 0, 0);
    for (uint32_t left = ALL_LANES; left;) {
        const uint32_t number = levels[r3d_lowest_bit(left)];
        const r3d_mip *one = &image->levels[number];
        const vm here = vi_eq(level, vi_set((int32_t)number));
        mip = (vf3){vf_select(here, vf_of(vi_set((int32_t)one->width)), mip.x),
                    vf_select(here, vf_of(vi_set((int32_t)one->height)), mip.y),
                    vf_select(here, vf_of_bits(vi_set((int32_t)one->offset)), mip.z)};
        left &= ~vm_bits(here);
    }
    return mip;
}

/* In 256ths of a texel, from the middle of the border's texel. */
INLINE vi texel_position(vf coordinate, vf size, bool clamp) {
    const vf fine = vf_scale(size, 256);
    if (clamp)
        return vi_of(vf_min(vf_max(vf_mad(coordinate, fine, vf_set(128.5f)), vf_set(256)), fine));
    const vf fraction = vf_sub(coordinate, vf_round(vf_sub(coordinate, vf_set(0.5f))));
    return vi_of(vf_mad(vf_clamp(fraction, 0, 1), fine, vf_set(128.5f)));
}

/* The footprints were worked out for the paint's image, and `density` suits them to this one. */
static void locate_texels(shading *self, const r3d_image *image, float density) {
    const float *u = self->uvs[0], *v = self->uvs[1];
    const bool clamp = self->paint->clamp;
    for (uint32_t i = 0, count = self->count; i < count; i += LANES) {
        const vf footprint = vf_scale(
            vf_max(vf_load(self->footprints[0] + i), vf_load(self->footprints[1] + i)), density);
        /* Half the exponent of the square, rounded, is the nearest level. */
        const vi exponent = vi_shr(vi_of_bits(vf_clamp(footprint, 1, 1e30f)), 23);
        const vi level = vi_min(vi_shr(vi_sub(exponent, vi_set(126)), 1),
                                vi_set((int32_t)image->level_count - 1));
        const vf3 mip = mip_of(image, level);
        const vi x = texel_position(vf_load(u + i), mip.x, clamp),
                 y = texel_position(vf_load(v + i), mip.y, clamp);
        const vi pitch = vi_add(vi_of(mip.x), vi_set(2));
        const vi lower = vi_add(vi_add(vi_of_bits(mip.z), vi_mul(vi_shr(y, 8), pitch)),
                                vi_sub(vi_shr(x, 8), vi_set(1)));
        vi_store(self->upper + i, vi_sub(lower, pitch));
        vi_store(self->lower + i, lower);
        vi_store(self->across + i, in_both_halves(vi_low_bits(x, 8)));
        vi_store(self->down + i, in_both_halves(vi_low_bits(y, 8)));
    }
}

/* 256 times the blend of two bytes, in each half. */
INLINE vi mix(vi a, vi b, vi weight) {
    return vi_add(vi_mul_halves(a, vi_sub(vi_set(0x01000100), weight)), vi_mul_halves(b, weight));
}
INLINE vi mix_to_bytes(vi a, vi b, vi weight) {
    return vi_high_bytes(vi_add(mix(a, b, weight), vi_set(0x00800080)));
}
INLINE vf channel(vi half) { return vf_scale(vf_of(half), 1.0f / (255 * 256)); }

static void filter_texels(shading *self, const r3d_image *image) {
    const uint32_t *texels = image->texels;
    for (uint32_t i = 0, count = self->count; i < count; i += LANES) {
        vi upper[2], lower[2];
        vi_gather_pairs(texels, self->upper + i, upper);
        vi_gather_pairs(texels, self->lower + i, lower);
        const vi across = vi_load(self->across + i), down = vi_load(self->down + i);
        const vi rb = mix(mix_to_bytes(red_blue(upper[0]), red_blue(upper[1]), across),
                          mix_to_bytes(red_blue(lower[0]), red_blue(lower[1]), across), down);
        const vi ga = mix(mix_to_bytes(green_alpha(upper[0]), green_alpha(upper[1]), across),
                          mix_to_bytes(green_alpha(lower[0]), green_alpha(lower[1]), across), down);
        vf3_store(self->texels[0] + i, SPAN,
                  (vf3){channel(vi_low_bits(rb, 16)), channel(vi_low_bits(ga, 16)),
                        channel(vi_shr(rb, 16))});
        vf_store(self->texels[3] + i, channel(vi_shr(ga, 16)));
    }
}

static float texel_count(const r3d_image *image) {
    return (float)image->levels[0].width * (float)image->levels[0].height;
}

static void sample_images(shading *self) {
    const r3d_image *image = self->paint->image, *mask = self->paint->mask;
    float alphas[SPAN];
    if (mask) {
        locate_texels(self, mask, texel_count(mask) / texel_count(image));
        filter_texels(self, mask);
        memcpy(alphas, self->texels[3], self->count * sizeof *alphas);
    }
    locate_texels(self, image, 1);
    filter_texels(self, image);
    for (uint32_t k = 0; mask && k < 4; k++)
        for (uint32_t i = 0; i < self->count; i += LANES)
            vf_store(self->texels[k] + i,
                     vf_mul(vf_load(self->texels[k] + i), vf_load(alphas + i)));
}

static void place_pixels(shading *self) {
    const r3d_tile *tile = self->tile;
    const r3d_view *view = &tile->list->view;
    const bool perspective = view->perspective, needs_distance = r3d_has_point_light(view);
    const float size = perspective ? view->pixel_size : view->pixel_size / view->depth_scale;
    const vf middle_x = vf_set((float)tile->canvas->desc.width / 2 - (float)tile->x);
    const vf middle_y = vf_set((float)tile->canvas->desc.height / 2 - (float)tile->y);
    const vf at_eye = vf_set(view->depth_offset / view->depth_scale);
    const r3d_span *span = self->span;
    for (uint32_t i = 0, count = self->count; i < count; i += LANES) {
        const vf3 ray = {vf_scale(vf_sub(vf_load(span->x + i), middle_x), size),
                         vf_scale(vf_sub(middle_y, vf_load(span->y + i)), size),
                         perspective ? vf_set(-1) : vf_sub(vf_load(self->depths + i), at_eye)};
        vf3_store(self->light.positions[0] + i, SPAN,
                  needs_distance ? vf3_scale(ray, vf_load(self->weights + i)) : ray);
    }
}

static void combine(const shading *self) {
    const r3d_paint paint = *self->paint;
    const uint32_t attributes = self->attributes;
    const bool see_through =
        attributes & R3D_HAS_UV && (paint.image->alpha != R3D_ALPHA_OPAQUE || paint.mask);
    const bool has_highlight = attributes & R3D_HAS_NORMAL && self->light.has_highlight;
    uint32_t *const out = self->span->colors;
    for (uint32_t i = 0, count = self->count; i < count; i += LANES) {
        vf3 color = attributes & R3D_HAS_COLOR ? vf3_load(self->colors[0] + i, SPAN)
                                               : vf3_color(paint.color);
        vf3 glow =
            attributes & R3D_HAS_GLOW ? vf3_load(self->glows[0] + i, SPAN) : vf3_color(paint.glow);
        vf full = vf_set(255 * paint.opacity);
        if (attributes & R3D_HAS_UV)
            color = vf3_mul(color, vf3_load(self->texels[0] + i, SPAN));
        if (see_through) {
            const vf alpha = vf_load(self->texels[3] + i);
            color = vf3_scale(color, vf_div(vf_set(1), vf_max(alpha, vf_set(1e-6f))));
            full = paint.alpha == R3D_ALPHA_CUTOUT
                       ? vf_select(vf_lt(alpha, vf_set(0.5f)), vf_set(0), full)
                       : vf_mul(full, alpha);
        }
        if (attributes & R3D_HAS_NORMAL)
            color = vf3_mul(color, vf3_load(self->light.diffuse[0] + i, SPAN));
        if (has_highlight)
            glow = vf3_add(glow, vf3_load(self->light.highlight[0] + i, SPAN));
        vi_store(out + i, pack_color(vf3_scale(vf3_add(color, glow), full), full));
    }
}

void R3D_KERNEL(r3d_shade_span)(const r3d_tile *tile, r3d_span *span, const r3d_paint *paint,
                                uint32_t attributes) {
    shading self;
    self.tile = tile;
    self.span = span;
    self.paint = paint;
    self.attributes = attributes;
    self.count = span->count;
    if (attributes != R3D_HAS_POSITION) {
        if (LANES == 1 || span->variety == R3D_ONE_RECORD)
            interpolate(&self, R3D_ONE_RECORD);
        else if (LANES > 4 && span->variety == R3D_TWO_RECORDS)
            interpolate(&self, R3D_TWO_RECORDS);
        else
            interpolate(&self, R3D_MANY_RECORDS);
    }
    if (attributes & R3D_HAS_UV)
        sample_images(&self);
    if (attributes & R3D_HAS_NORMAL) {
        if (r3d_needs_positions(&tile->list->view, paint))
            place_pixels(&self);
        R3D_KERNEL(r3d_illuminate)(&self.light, self.count, &tile->list->view, paint);
    }
    combine(&self);
}
