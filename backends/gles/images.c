#include "images.h"

#include "base/hash.h"
#include "image/sampler.h"

/* A small image is stretched well beyond its size, so that filtering it twice does not show. */
enum { LEAST_STRETCH = 4, MOST_TO_STRETCH = 64, JOB_ROWS = 32 };

static bool is_power_of_two(uint32_t size) { return !(size & (size - 1)); }

static uint32_t side_for(const r3d_gles_device *device, uint32_t size) {
    const uint32_t least =
        is_power_of_two(size) || size > MOST_TO_STRETCH ? size : LEAST_STRETCH * size;
    uint32_t side = 1;
    while (side < least && side < device->largest_texture)
        side *= 2;
    return side;
}

typedef struct resampling {
    const r3d_image *image;
    const r3d_map *map;
    uint32_t level, width, height; /* the image's level, and the size that it gets */
    uint32_t *texels;
} resampling;

static uint32_t resampled(const resampling *self, uint32_t x, uint32_t y) {
    const v_sampler sampler = sampler_of(self->image, self->map->wrap[0], self->map->wrap[1]);
    const float at[2] = {((float)x + 0.5f) / (float)self->width,
                         ((float)y + 0.5f) / (float)self->height};
    const v_rgba texel = sample_level(&sampler, (vi)self->level, at, self->map->nearest);
    return (uint32_t)vf4_to_bytes(
        (vf4){255 * texel.color.x, 255 * texel.color.y, 255 * texel.color.z, 255 * texel.alpha});
}

static void resample_rows(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const resampling *self = context;
    const r3d_mip mip = self->image->levels[self->level];
    for (uint32_t y = index * JOB_ROWS; y < self->height && y < (index + 1) * JOB_ROWS; y++) {
        uint32_t *row = self->texels + (size_t)y * self->width;
        if (mip.width == self->width && mip.height == self->height)
            memcpy(row, self->image->texels + mip.offset + (size_t)y * (mip.width + 2),
                   mip.width * sizeof *row);
        else
            for (uint32_t x = 0; x < self->width; x++)
                row[x] = resampled(self, x, y);
    }
}

/* The finest level of the image that is less than twice this size. */
static uint32_t level_for(const r3d_image *image, uint32_t width, uint32_t height) {
    uint32_t level = 0;
    while (image->levels[level].width >= 2 * width || image->levels[level].height >= 2 * height)
        level++;
    return level;
}

/* Returns its bytes, or 0 if memory ran out. */
static size_t upload(r3d_gles_device *device, const r3d_image *image, const r3d_map *map) {
    resampling self = {.image = image,
                       .map = map,
                       .width = side_for(device, image->levels->width),
                       .height = side_for(device, image->levels->height)};
    self.texels =
        r3d_heap_alloc(device->heap, (size_t)self.width * self.height, sizeof *self.texels);
    size_t bytes = 0;
    for (uint32_t level = 0; self.texels; level++) {
        self.level = level_for(image, self.width, self.height);
        r3d_jobs_run(device->jobs, (self.height + JOB_ROWS - 1) / JOB_ROWS, resample_rows, &self);
        r3d_gles_put_level(&device->gl, level, self.width, self.height, self.texels);
        bytes += (size_t)self.width * self.height * sizeof *self.texels;
        if (self.width == 1 && self.height == 1)
            break;
        self.width = (self.width + 1) / 2;
        self.height = (self.height + 1) / 2;
    }
    r3d_heap_free(device->heap, self.texels);
    device->stats.texture_uploads++;
    return bytes;
}

static uint32_t sampler_key(const r3d_map *map) {
    return (uint32_t)map->wrap[0] | (uint32_t)map->wrap[1] << 2 | (uint32_t)map->nearest << 4 |
           (uint32_t)map->no_mips << 5;
}

bool r3d_gles_can_share(const r3d_map *a, const r3d_map *b) {
    return r3d_texture_image(a->texture)->hash == r3d_texture_image(b->texture)->hash &&
           sampler_key(a) == sampler_key(b);
}

bool r3d_gles_bind_map(r3d_gles_device *device, r3d_gles_cache *cache, uint32_t unit,
                       const r3d_map *map, uint32_t copy) {
    const r3d_image *image = r3d_texture_image(map->texture);
    /* Stretching bakes the wraps and the filter into the texels. */
    const bool is_stretched =
        !is_power_of_two(image->levels->width) || !is_power_of_two(image->levels->height);
    const uint64_t way = (uint64_t)copy << 32 | (is_stretched ? sampler_key(map) : 0);
    r3d_gles_texture *texture =
        r3d_gles_bind_cached(device, cache, unit, r3d_hash_step(image->hash, way));
    if (!texture)
        return false;
    if (texture->sampler != sampler_key(map))
        r3d_gles_set_sampler(&device->gl, map->wrap, map->nearest ? GL_NEAREST : GL_LINEAR,
                             map->no_mips ? GL_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    texture->sampler = sampler_key(map);
    if (!texture->bytes)
        texture->bytes = upload(device, image, map);
    return texture->bytes > 0;
}
