#include "image/environment.h"

#include "image/convolve.h"

/* Brighter than the sun in any panorama, and far from overflowing a sum. */
#define BRIGHTEST 1e9f

/* The texels of one axis that go into one of another count, by a tent filter. */
typedef struct tent {
    float middle, radius;
    int32_t first, last;
} tent;

static tent tent_of(uint32_t at, uint32_t count, uint32_t source_count) {
    const float ratio = (float)source_count / (float)count, radius = vf_max(ratio, 1);
    const float middle = ((float)at + 0.5f) * ratio - 0.5f;
    return (tent){middle, radius, (int32_t)ceilf(middle - radius),
                  (int32_t)floorf(middle + radius)};
}

static float tent_weight(tent filter, int32_t at) {
    return vf_max(1 - fabsf((float)at - filter.middle) / filter.radius, 0);
}

/* `sums` has room for one of the source's rows. Columns wrap round. */
static void resample_row(const r3d_environment_desc *desc, const r3d_pyramid *to, uint32_t y,
                         float *restrict sums) {
    const int32_t width = (int32_t)desc->width, last_row = (int32_t)desc->height - 1;
    const size_t floats = 3 * (size_t)width;
    const tent down = tent_of(y, to->height, desc->height);
    float rows_weight = 0;
    memset(sums, 0, floats * sizeof *sums);
    for (int32_t k = down.first; k <= down.last; k++) {
        const float *row = desc->pixels + (size_t)(k < 0          ? 0
                                                   : k < last_row ? k
                                                                  : last_row) *
                                              floats;
        const float weight = tent_weight(down, k);
        for (size_t i = 0; i < floats; i++)
            sums[i] += vf_clamp(row[i], 0, BRIGHTEST) * weight;
        rows_weight += weight;
    }
    float *out = r3d_pyramid_row(to, 0, y);
    for (uint32_t x = 0; x < to->width; x++, out += 4) {
        const tent across = tent_of(x, to->width, desc->width);
        vf3 sum = vf3_set(0, 0, 0);
        float weights = 0;
        for (int32_t k = across.first; k <= across.last; k++) {
            const float weight = tent_weight(across, k);
            sum = vf3_mad(
                vf3_load(sums + 3 * (size_t)(k >= 0 && k < width ? k : (k + 2 * width) % width), 1),
                weight, sum);
            weights += weight;
        }
        vf3_store(out, 1, vf3_scale(sum, 1 / (weights * rows_weight)));
        out[3] = 0;
    }
}

static bool fill(r3d_environment *self, const r3d_environment_desc *desc) {
    static r3d_halving_kernel *const halvers[R3D_SIMD_COUNT] =
        R3D_NARROW_KERNEL_TABLE(r3d_halve_level);
    static r3d_convolve_kernel *const kernels[R3D_SIMD_COUNT] = R3D_KERNEL_TABLE(r3d_convolve);
    r3d_pyramid source = {NULL, 4 * R3D_PANORAMA_TOP_WIDTH, 2 * R3D_PANORAMA_TOP_WIDTH, 3};
    /* Level 1's blur is then about twice what the pixels have already. */
    while (source.width < R3D_WIDEST_PANORAMA && source.width < 8 * desc->width)
        source = (r3d_pyramid){NULL, 2 * source.width, 2 * source.height, source.level_count + 1};
    const size_t floats = 4 * r3d_pyramid_texels(&source);
    self->panorama = source;
    self->panorama.quads = r3d_heap_alloc(&self->heap, floats, sizeof(float));
    source.quads = r3d_heap_alloc(&self->heap, floats + 3 * (size_t)desc->width, sizeof(float));
    const bool has_room = source.quads && self->panorama.quads;
    r3d_simd simd = R3D_SIMD_SCALAR;
    (void)r3d_simd_choose(R3D_SIMD_AUTO, &simd, NULL);
    for (uint32_t y = 0; has_room && y < source.height; y++)
        resample_row(desc, &source, y, source.quads + floats);
    for (uint32_t level = 1; has_room && level < source.level_count; level++)
        halvers[simd](&source, level, 0, source.height >> level);
    for (uint32_t level = 0; has_room && level < source.level_count; level++)
        kernels[simd](&source, &self->panorama, level);
    r3d_heap_free(&self->heap, source.quads);
    return has_room;
}

r3d_status r3d_environment_make(const r3d_environment_desc *desc, size_t limit,
                                r3d_environment **environment) {
    r3d_environment *self = r3d_heap_create_owner(desc->allocator, sizeof *self, "", NULL);
    *environment = NULL;
    if (!self)
        return R3D_ERROR_MEMORY;
    self->heap.limit = limit;
    if (fill(self, desc)) {
        *environment = self;
        return R3D_OK;
    }
    const r3d_status status = self->heap.over_limit ? R3D_ERROR_LIMIT : R3D_ERROR_MEMORY;
    r3d_environment_destroy(self);
    return status;
}

r3d_environment *r3d_environment_create(const r3d_environment_desc *desc, r3d_error *error) {
    r3d_environment *environment = NULL;
    if (!desc || !desc->pixels)
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "the environment's %s NULL",
                      desc ? "pixels are" : "desc is");
    else if (!desc->width || !desc->height)
        r3d_error_set(error, R3D_ERROR_ARGUMENT, "the environment's size, %ux%u, is empty",
                      desc->width, desc->height);
    else if (desc->width > R3D_MAX_ENVIRONMENT_SIZE || desc->height > R3D_MAX_ENVIRONMENT_SIZE)
        r3d_error_set(error, R3D_ERROR_LIMIT,
                      "the environment's size, %ux%u, is past the limit of %d a side", desc->width,
                      desc->height, R3D_MAX_ENVIRONMENT_SIZE);
    else if (r3d_environment_make(desc, 0, &environment))
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for the environment");
    return environment;
}

void r3d_environment_destroy(r3d_environment *environment) {
    if (!environment)
        return;
    r3d_heap_free(&environment->heap, environment->panorama.quads);
    r3d_heap_destroy_owner(&environment->heap);
}
