/* From samples to pixels. Each colour is a range, which is one value unless it is asked to hold all
 * that the rules allow. */
#include "reference/reference.h"

#include "reference/rays.h"
#include "reference/shading.h"
#include "reference/vector.h"
#include "support/support.h"

/* Pixels, in x and in y. Snapping moves a corner by half of this, and one that is made by clipping
 * or splitting is snapped again. */
#define SNAPPING (1.0 / 256)
/* Of a mip level: a footprint that is 1% off, as that of a snapped triangle can be. */
#define LEVEL_ERROR 0.015
/* Texels are filtered in bytes, with weights in 256ths. */
#define ALPHA_ERROR (1.5 / 255)
/* Levels: a value that is half way between two bytes may round to either. */
#define TIE 0.001

typedef struct ref_range {
    ref_rgba low, high;
} ref_range;

static const ref_range empty_range = {{{1, 1, 1, 1}}, {{0, 0, 0, 0}}};

typedef struct ref_pixel {
    ref_view view;
    ref_range background;
    bool allows_all;
    uint32_t sample_count;
    ref_point points[5]; /* its centre, which is the one sample; then the four */
    /* The primitives whose boxes reach its row, and those whose boxes reach it, by rank; and those
     * that a sample meets, from back to front. */
    const ref_projection **in_row, **in_pixel, **hits;
    size_t row_count, pixel_count;
} ref_pixel;

static void include(ref_range *range, ref_range more) {
    for (int c = 0; c < 4; c++) {
        range->low.at[c] = least(range->low.at[c], more.low.at[c]);
        range->high.at[c] = most(range->high.at[c], more.high.at[c]);
    }
}

static ref_range over(ref_rgba color, ref_range under) {
    for (int c = 0; c < 4; c++) {
        under.low.at[c] = color.at[c] + (1 - color.at[3]) * under.low.at[c];
        under.high.at[c] = color.at[c] + (1 - color.at[3]) * under.high.at[c];
    }
    return under;
}

static ref_range shade_over(const ref_pixel *self, const ref_projection *p, ref_point at,
                            ref_range under) {
    const bool varies = p->primitive->material.texture || p->primitive->material.mask_map.texture ||
                        p->primitive->kind == R3D_LINES;
    ref_range range = empty_range;
    /* With no bias, and then with each mix of the two. */
    for (int i = 0; i < (self->allows_all && varies ? 5 : 1); i++) {
        const double first = !i ? 0 : i & 1 ? 1 : -1, second = !i ? 0 : i & 2 ? 1 : -1;
        r3d_vec3 weights[3];
        ref_weights(&self->view, p, at, first, weights);
        include(&range, over(ref_shade(&self->view.geometry, p->primitive, weights,
                                       first * LEVEL_ERROR, second * ALPHA_ERROR),
                             under));
    }
    return range;
}

/* `points` are the pixel's, perhaps moved. A primitive is shaded at the pixel's centre if it covers
 * that, and otherwise at the sample. */
static ref_range blend(const ref_pixel *self, const ref_projection *p, const ref_point points[5],
                       int sample, ref_range under) {
    if (p->primitive->kind == R3D_TRIANGLES &&
        self->view.geometry.scene->mode == R3D_MODE_HIDDEN_LINE)
        return self->background;
    const bool at_centre = sample == 0 || ref_covers(&self->view, p, points[0], 0);
    ref_range range = shade_over(self, p, points[at_centre ? 0 : sample], under);
    for (int i = 1; self->allows_all && sample > 0 && i < 5; i++)
        if (ref_covers(&self->view, p, points[i], 0))
            include(&range, shade_over(self, p, points[i], under));
    return range;
}

static ref_range cast_ray(const ref_pixel *self, const ref_point points[5], int sample,
                          double margin, double depth_bias) {
    const ref_projection **hits = self->hits;
    const ref_point at = points[sample];
    size_t count = 0, first = 0;
    for (size_t i = 0; i < self->pixel_count; i++) {
        const ref_projection *p = self->in_pixel[i];
        if (!ref_covers(&self->view, p, at, margin))
            continue;
        size_t k = count++;
        for (; k > 0 && ref_is_in_front(&self->view, hits[k - 1], p, at, depth_bias); k--)
            hits[k] = hits[k - 1];
        hits[k] = p;
    }
    for (size_t i = 0; i < count; i++)
        first = hits[i]->primitive->alpha == R3D_ALPHA_OPAQUE ? i : first;
    ref_range range = self->background;
    for (size_t i = first; i < count; i++)
        range = blend(self, hits[i], points, sample, range);
    return range;
}

static ref_range sample_range(const ref_pixel *self, int sample) {
    ref_range range = cast_ray(self, self->points, sample, 0, 0);
    if (!self->allows_all)
        return range;
    /* Snapping moves the geometry, which is to move the rays the other way. */
    for (int i = 0; i < 8; i++) {
        ref_point moved[5];
        for (int k = 0; k < 5; k++)
            moved[k] = (ref_point){self->points[k].x + (i & 1 ? SNAPPING : -SNAPPING),
                                   self->points[k].y + (i & 2 ? SNAPPING : -SNAPPING)};
        include(&range, cast_ray(self, moved, sample, 0, i & 4 ? 1 : -1));
    }
    /* A sliver may pass between those rays. */
    include(&range, cast_ray(self, self->points, sample, SNAPPING, 0));
    return range;
}

static void start_row(ref_pixel *self, uint32_t y) {
    self->row_count = 0;
    for (size_t i = 0; i < self->view.geometry.count; i++)
        if (self->view.projections[i].low.y <= y + 1 && self->view.projections[i].high.y >= y)
            self->in_row[self->row_count++] = &self->view.projections[i];
}

/* The mean of its samples. */
static ref_range pixel_range(ref_pixel *self, uint32_t x, uint32_t y) {
    static const ref_point eighths[5] = {{4, 4}, {3, 1}, {7, 3}, {1, 5}, {5, 7}};
    for (int i = 0; i < 5; i++)
        self->points[i] = (ref_point){x + eighths[i].x / 8, y + eighths[i].y / 8};
    self->pixel_count = 0;
    for (size_t i = 0; i < self->row_count; i++)
        if (self->in_row[i]->low.x <= x + 1 && self->in_row[i]->high.x >= x)
            self->in_pixel[self->pixel_count++] = self->in_row[i];
    if (self->sample_count == 1 || self->pixel_count == 0)
        return sample_range(self, 0);
    ref_range mean = {{{0}}, {{0}}};
    for (int i = 1; i < 5; i++) {
        const ref_range sample = sample_range(self, i);
        for (int c = 0; c < 4; c++) {
            mean.low.at[c] += sample.low.at[c] / 4;
            mean.high.at[c] += sample.high.at[c] / 4;
        }
    }
    return mean;
}

static bool is_within(const uint8_t *a, const uint8_t *b, int levels) {
    return abs(a[0] - b[0]) <= levels && abs(a[1] - b[1]) <= levels && abs(a[2] - b[2]) <= levels &&
           abs(a[3] - b[3]) <= levels;
}

/* Sets the pixel to the colour within `error` levels of the range that is nearest to `wanted`. */
static void store_nearest(uint8_t *pixel, const uint8_t *wanted, ref_range range, double error) {
    for (int c = 0; c < 4; c++)
        pixel[c] = (uint8_t)(0.5 + between(wanted[c], 255 * range.low.at[c] - error,
                                           255 * range.high.at[c] + error));
}

void reference_approach(const r3d_scene *scene, reference_target target, const uint8_t *actual,
                        int levels, double error) {
    assert_true(target.samples == 1 || target.samples == 4);
    assert_true(scene->light_count || scene->shading == R3D_SHADING_UNLIT);
    const double opacity = 1 - scene->background_transparency;
    const r3d_vec3 color = times(rgb(scene->background), opacity);
    const ref_rgba background = {{color.x, color.y, color.z, opacity}};
    ref_pixel self = {.view = ref_view_create(scene, target.width, target.height),
                      .background = {background, background},
                      .sample_count = target.samples};
    const size_t count = self.view.geometry.count;
    self.in_row = must_allocate(3 * count, sizeof(const ref_projection *));
    self.in_pixel = self.in_row + count;
    self.hits = self.in_pixel + count;
    for (uint32_t y = 0; y < target.height; y++) {
        start_row(&self, y);
        for (uint32_t x = 0; x < target.width; x++) {
            const size_t at = 4 * ((size_t)y * target.width + x);
            uint8_t *pixel = target.pixels + at;
            if (!actual)
                store_nearest(pixel, pixel, pixel_range(&self, x, y), 0);
            /* The first try is the quick one, and is enough for most. */
            for (int i = 0; actual && i < 2 && !is_within(pixel, actual + at, levels); i++) {
                self.allows_all = i;
                store_nearest(pixel, actual + at, pixel_range(&self, x, y), error + TIE);
            }
        }
    }
    free((void *)self.in_row);
    ref_view_destroy(&self.view);
}

void reference_render(const r3d_scene *scene, reference_target target) {
    reference_approach(scene, target, NULL, 0, 0);
}
