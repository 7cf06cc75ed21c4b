#include "reference/texture.h"

#include "reference/reference.h"
#include "reference/vector.h"
#include "support/support.h"

typedef struct ref_level {
    int width, height;
    uint8_t (*texels)[4]; /* premultiplied bytes, as r3d_image says */
} ref_level;

typedef struct ref_texture {
    const r3d_texture *handle;
    r3d_alpha alpha;
    int level_count;
    ref_level levels[16];
    struct ref_texture *older;
} ref_texture;

/* Newest first, since a handle's address may be used again. */
static ref_texture *recorded;

static ref_level blank_level(int width, int height) {
    return (ref_level){width, height, must_allocate((size_t)width * (size_t)height, 4)};
}

/* How much of texel `i` of a row of `from` lies under texel `k` of a row of `to`, as a share. */
static double overlap(int i, int from, int k, int to) {
    const double width = (double)from / to;
    return most(0, least(i + 1, (k + 1) * width) - most(i, k * width)) / width;
}

/* Each texel is the mean of the area that it covers. */
static ref_level halved(ref_level from) {
    const ref_level to =
        blank_level(from.width > 1 ? from.width / 2 : 1, from.height > 1 ? from.height / 2 : 1);
    for (int i = 0; i < to.width * to.height; i++) {
        const int x = i % to.width, y = i / to.width;
        for (int c = 0; c < 4; c++) {
            double sum = 0;
            for (int row = 2 * y; row < 2 * y + 3 && row < from.height; row++)
                for (int column = 2 * x; column < 2 * x + 3 && column < from.width; column++)
                    sum += from.texels[row * from.width + column][c] *
                           overlap(column, from.width, x, to.width) *
                           overlap(row, from.height, y, to.height);
            to.texels[i][c] = (uint8_t)(sum + 0.5);
        }
    }
    return to;
}

void reference_record_texture(const r3d_texture *texture, const r3d_texture_desc *desc) {
    ref_texture *self = must_allocate(1, sizeof *self);
    *self = (ref_texture){.handle = texture, .level_count = 1, .older = recorded};
    recorded = self;
    ref_level level = self->levels[0] = blank_level((int)desc->width, (int)desc->height);
    const size_t stride = desc->stride ? desc->stride : 4 * (size_t)desc->width;
    for (size_t i = 0; i < (size_t)desc->width * desc->height; i++) {
        const uint8_t *pixel =
            (const uint8_t *)desc->pixels + i / desc->width * stride + i % desc->width * 4;
        for (int c = 0; c < 4; c++)
            level.texels[i][c] = (uint8_t)(pixel[c] * (c < 3 ? pixel[3] / 255.0 : 1) + 0.5);
        if (pixel[3] < 255 && self->alpha != R3D_ALPHA_BLEND)
            self->alpha = pixel[3] ? R3D_ALPHA_BLEND : R3D_ALPHA_CUTOUT;
    }
    while (level.width > 1 || level.height > 1)
        level = self->levels[self->level_count++] = halved(level);
}

static const ref_texture *find_texture(const r3d_texture *handle) {
    const ref_texture *texture = recorded;
    while (texture && texture->handle != handle)
        texture = texture->older;
    if (!texture)
        fail_msg("the scene has a texture that was not recorded");
    return texture;
}

r3d_alpha ref_texture_alpha(const r3d_texture *texture) {
    return texture ? find_texture(texture)->alpha : R3D_ALPHA_OPAQUE;
}

static int wrapped(double index, int size, const r3d_map *map, int axis) {
    if (map->clamp || map->wrap[axis] == R3D_WRAP_CLAMP)
        return (int)between(index, 0, size - 1);
    const double copy = floor(index / size);
    const int inside = (int)(index - copy * size);
    return map->wrap[axis] == R3D_WRAP_MIRROR && fmod(copy, 2) != 0 ? size - 1 - inside : inside;
}

static ref_rgba bilinear(const ref_level *level, r3d_vec3 uv, const r3d_map *map) {
    const double x = uv.x * level->width - 0.5, y = (1 - uv.y) * level->height - 0.5;
    ref_rgba sum = {{0}};
    for (int i = 0; i < 4; i++) {
        const double column = floor(x) + (i & 1), row = floor(y) + (i >> 1);
        const double weight = (1 - fabs(x - column)) * (1 - fabs(y - row));
        const uint8_t *texel = level->texels[wrapped(row, level->height, map, 1) * level->width +
                                             wrapped(column, level->width, map, 0)];
        for (int c = 0; c < 4; c++)
            sum.at[c] += weight * texel[c] / 255;
    }
    return sum;
}

ref_rgba ref_texture_mean(const r3d_texture *handle) {
    const ref_texture *texture = find_texture(handle);
    return bilinear(&texture->levels[texture->level_count - 1], (r3d_vec3){0, 0, 0}, &(r3d_map){0});
}

/* The map's transform without its offset. */
static r3d_vec3 transformed(const r3d_map *map, r3d_vec3 uv) {
    double scale[2];
    for (int i = 0; i < 2; i++)
        scale[i] = map->uv_scale[i] == 0 && map->uv_shear[i] == 0 ? 1 : map->uv_scale[i];
    return (r3d_vec3){scale[0] * uv.x + map->uv_shear[0] * uv.y,
                      scale[1] * uv.y + map->uv_shear[1] * uv.x, 0};
}

ref_rgba ref_texture_sample(const r3d_map *map, const r3d_vec3 uvs[3], double bias) {
    const ref_texture *texture = find_texture(map->texture);
    const r3d_vec3 offset = {map->uv_offset[0], map->uv_offset[1], 0};
    const r3d_vec3 size = {texture->levels[0].width, texture->levels[0].height, 0};
    /* As in OpenGL, the level is that of the longer of a pixel's two sides, in texels. */
    const r3d_vec3 right = product(transformed(map, uvs[1]), size),
                   down = product(transformed(map, uvs[2]), size);
    const double level = log2(most(dot(right, right), dot(down, down))) / 2 + bias;
    return bilinear(&texture->levels[(int)between(level + 0.5, 0, texture->level_count - 1)],
                    plus(transformed(map, uvs[0]), offset), map);
}
