/* Premultiplied texels with their mip levels. */
#include "image/texture.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "image/mips.h"

struct r3d_texture {
    r3d_image image;
    r3d_heap heap; /* unused if the texture is on another's */
    uint32_t texels[];
};

/* Vector kernels may read this many texels past the last. */
enum { SLACK = 16 };

/* Returns the number of texels, borders included. */
static size_t lay_out(r3d_image *image, uint32_t width, uint32_t height) {
    for (uint32_t total = 0;; width = width > 1 ? width / 2 : 1) {
        image->levels[image->level_count++] = (r3d_mip){width, height, total + width + 3};
        total += (width + 2) * (height + 2);
        if (width == 1 && height == 1)
            return total;
        height = height > 1 ? height / 2 : 1;
    }
}

static r3d_alpha premultiply(uint32_t *row, uint32_t width) {
    r3d_alpha kind = R3D_ALPHA_CUTOUT;
    for (uint32_t x = 0; x < width; x++) {
        const uint32_t alpha = row[x] >> 24;
        uint32_t texel = alpha << 24;
        for (uint32_t shift = 0; shift < 24; shift += 8)
            texel |= ((row[x] >> shift & 255) * alpha + 127) / 255 << shift;
        row[x] = texel;
        if (alpha != 0 && alpha != 255)
            kind = R3D_ALPHA_BLEND;
    }
    return kind;
}

static inline uint32_t pack_texels(uint32_t *texels, const uint8_t *bytes, size_t count,
                                   size_t channels) {
    const uint32_t solid = channels == 3 ? 0xFF000000 : 0;
    uint32_t common = UINT32_MAX;
    for (size_t x = 0; x < count; x++, bytes += channels) {
        texels[x] = r3d_little_endian(bytes) | solid;
        common &= texels[x];
    }
    return common;
}

bool r3d_pack_texels(uint32_t *texels, const uint8_t *bytes, size_t count, size_t channels) {
    if (channels == 4)
        return pack_texels(texels, bytes, count, 4) >> 24 == 255;
    /* No byte need follow the last pixel. */
    const uint8_t *last = bytes + 3 * (count - 1);
    pack_texels(texels, bytes, count - 1, 3);
    pack_texels(texels + count - 1, (uint8_t[]){last[0], last[1], last[2], 0}, 1, 3);
    return true;
}

/* From right to left and by way of a buffer, since the row may overlap its bytes. */
static r3d_alpha copy_row(uint32_t *row, const uint8_t *bytes, size_t width, size_t channels) {
    enum { STRETCH = 1024 };
    uint8_t buffer[4 * STRETCH];
    r3d_alpha kind = R3D_ALPHA_OPAQUE;
    for (size_t x = width; x > 0;) {
        const size_t count = x < STRETCH ? x : STRETCH;
        x -= count;
        memcpy(buffer, bytes + x * channels, count * channels);
        const r3d_alpha alpha = r3d_pack_texels(row + x, buffer, count, channels)
                                    ? R3D_ALPHA_OPAQUE
                                    : premultiply(row + x, (uint32_t)count);
        kind = alpha > kind ? alpha : kind;
    }
    return kind;
}

/* Four lanes, so that the multiplications overlap. */
static uint64_t hash_row(uint64_t hash, const uint32_t *row, uint32_t width) {
    uint64_t lanes[4] = {1, 2, 3, 4};
    for (; width >= 8; width -= 8)
        for (uint32_t i = 0; i < 4; i++, row += 2)
            lanes[i] = r3d_hash_step(lanes[i], row[0] | (uint64_t)row[1] << 32);
    for (uint32_t i = 0; i < 4; i++)
        hash = r3d_hash_step(hash, lanes[i]);
    return r3d_hash_step(hash, r3d_hash_bytes(row, width * sizeof *row));
}

/* Lossy encoders and resizing leave a few alphas just short of 255. Those would make all that has
 * the texture blend, which is slower, and to no effect that can be seen. */
enum { NEARLY_SOLID = 250 };

static bool is_nearly_solid(r3d_texture *texture, const r3d_mip *level) {
    uint64_t shortfall = 0;
    bool is_near = true;
    for (uint32_t y = 0; is_near && y < level->height; y++) {
        const uint32_t *row = r3d_mip_row(texture->texels, level, y);
        for (uint32_t x = 0; x < level->width; x++) {
            const uint32_t missing = row[x] >> 24 ? 255 - (row[x] >> 24) : 0;
            is_near &= missing <= 255 - NEARLY_SOLID;
            shortfall += missing;
        }
    }
    return is_near && shortfall <= (uint64_t)level->width * level->height;
}

static r3d_alpha make_solid(r3d_texture *texture, const r3d_mip *level) {
    r3d_alpha kind = R3D_ALPHA_OPAQUE;
    for (uint32_t y = 0; y < level->height; y++) {
        uint32_t *row = r3d_mip_row(texture->texels, level, y);
        for (uint32_t x = 0; x < level->width; x++) {
            const uint32_t texel = row[x], alpha = texel >> 24;
            kind = alpha ? kind : R3D_ALPHA_CUTOUT;
            if (alpha == 0 || alpha == 255)
                continue;
            row[x] = 0xFF000000;
            for (uint32_t shift = 0; shift < 24; shift += 8)
                row[x] |= ((texel >> shift & 255) * 255 + alpha / 2) / alpha << shift;
        }
    }
    return kind;
}

/* `block` is NULL, or is the pixels' own. Then the last row goes first, so that none is lost. */
static r3d_texture *build(r3d_heap *heap, void *block, const r3d_pixels *size, const uint8_t *bytes,
                          size_t stride) {
    r3d_image image = {
        .hash = r3d_hash_step(size->width, (uint64_t)size->height << 32 | size->holds_light)};
    const size_t count = lay_out(&image, size->width, size->height);
    r3d_texture *texture = r3d_heap_resize(heap, block, sizeof *texture / 4 + count + SLACK, 4);
    if (!texture)
        return NULL;
    bytes = block ? (const uint8_t *)texture : bytes;
    for (uint32_t y = size->height; y-- > 0;) {
        uint32_t *row = r3d_mip_row(texture->texels, image.levels, y);
        const r3d_alpha alpha = copy_row(row, bytes + y * stride, size->width, size->channels);
        image.alpha = alpha > image.alpha ? alpha : image.alpha;
        image.hash = hash_row(image.hash, row, size->width);
    }
    if (image.alpha == R3D_ALPHA_BLEND && is_nearly_solid(texture, image.levels))
        image.alpha = make_solid(texture, image.levels);
    memset(texture->texels + count, 0, SLACK * sizeof(uint32_t));
    r3d_make_mips(&image, texture->texels, size->holds_light);
    image.texels = texture->texels;
    texture->image = image;
    return texture;
}

uint32_t r3d_spare_levels(const r3d_pixels *pixels) {
    const uint32_t side = pixels->width < pixels->height ? pixels->width : pixels->height;
    uint32_t count = 0;
    while (pixels->least_size > 0 && (float)(side >> (count + 1)) >= pixels->least_size)
        count++;
    return count;
}

/* Its alpha stays of the kind that the first level gave it. Frees it if memory runs out. */
static r3d_texture *drop_levels(r3d_heap *heap, r3d_texture *texture, uint32_t count) {
    r3d_image *image = &texture->image;
    const r3d_mip first = image->levels[count];
    image->hash = r3d_hash_step(image->hash, count);
    image->level_count = 0;
    const size_t kept = lay_out(image, first.width, first.height) + SLACK;
    memmove(texture->texels, texture->texels + (first.offset - image->levels[0].offset),
            kept * sizeof(uint32_t));
    r3d_texture *smaller = r3d_heap_resize(heap, texture, sizeof *texture / 4 + kept, 4);
    if (smaller)
        smaller->image.texels = smaller->texels;
    else
        r3d_heap_free(heap, texture);
    return smaller;
}

r3d_texture *r3d_texture_adopt(r3d_heap *heap, r3d_pixels *pixels) {
    r3d_texture *texture =
        build(heap, pixels->bytes, pixels, NULL, (size_t)pixels->width * pixels->channels);
    if (!texture)
        return NULL;
    pixels->bytes = NULL;
    const uint32_t spare = r3d_spare_levels(pixels);
    return spare ? drop_levels(heap, texture, spare) : texture;
}

static r3d_status check_desc(const r3d_texture_desc *desc, r3d_error *error) {
    if (!desc || !desc->pixels)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the texture's %s NULL",
                             desc ? "pixels are" : "desc is");
    if (!desc->width || !desc->height)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT, "the texture's size, %ux%u, is empty",
                             desc->width, desc->height);
    if (desc->width > R3D_MAX_TEXTURE_SIZE || desc->height > R3D_MAX_TEXTURE_SIZE)
        return r3d_error_set(error, R3D_ERROR_LIMIT,
                             "the texture's size, %ux%u, is past the limit of %d a side",
                             desc->width, desc->height, R3D_MAX_TEXTURE_SIZE);
    if (desc->stride && desc->stride / 4 < desc->width)
        return r3d_error_set(error, R3D_ERROR_ARGUMENT,
                             "the texture's stride, %zu bytes, is less than a row of %u texels",
                             desc->stride, desc->width);
    return R3D_OK;
}

r3d_texture *r3d_texture_create(const r3d_texture_desc *desc, r3d_error *error) {
    if (check_desc(desc, error))
        return NULL;
    r3d_heap heap = {.allocator = desc->allocator};
    const r3d_pixels size = {.width = desc->width, .height = desc->height, .channels = 4};
    r3d_texture *texture = build(&heap, NULL, &size, desc->pixels,
                                 desc->stride ? desc->stride : 4 * (size_t)desc->width);
    if (texture)
        texture->heap = heap;
    else
        r3d_error_set(error, R3D_ERROR_MEMORY, "out of memory for a texture of %ux%u", desc->width,
                      desc->height);
    return texture;
}

void r3d_texture_destroy(r3d_texture *texture) {
    if (!texture)
        return;
    r3d_heap heap = texture->heap;
    r3d_heap_free(&heap, texture);
}

const r3d_image *r3d_texture_image(const r3d_texture *texture) {
    return texture ? &texture->image : NULL;
}
