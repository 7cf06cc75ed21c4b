#include "studio_maps.h"

#include "base/hash.h"
#include "image/panorama.h"

enum { JOB_ROWS = 32, PLANES = 3, NARROWEST_ATLAS = 256 };

static const r3d_wrap clamped[2] = {R3D_WRAP_CLAMP, R3D_WRAP_CLAMP};

static void put_map(r3d_gles_device *device, r3d_gles_map map, uint32_t unit, uint32_t width,
                    uint32_t height, const uint32_t *texels) {
    const r3d_gl *gl = &device->gl;
    const int32_t filter = map == R3D_GLES_GROUND ? GL_LINEAR : GL_NEAREST;
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(GL_TEXTURE_2D, device->maps[map]);
    r3d_gles_set_sampler(gl, clamped, filter, filter);
    r3d_gles_put_level(gl, 0, width, height, texels);
    device->stats.map_uploads++;
}

/* ---- The panorama ---- */

/* Light is (rgb / a)^2, which can be filtered, and reaches 65,025. */
static uint32_t pack_light(const float light[3]) {
    const float peak = fmaxf(fmaxf(light[0], light[1]), fmaxf(light[2], 1));
    const float divisor = fmaxf(floorf(255 / sqrtf(peak)), 1);
    uint32_t word = (uint32_t)divisor << 24;
    for (uint32_t k = 0; k < 3; k++)
        word |= (uint32_t)r3d_color_byte(sqrtf(light[k]) * divisor / 255) << 8 * k;
    return word;
}

/* The levels lie below each other in a square. An environment has no hash of its own, but its
 * coarsest level depends on all of it. */
static bool bind_panorama(r3d_gles_device *device, r3d_gles_cache *cache, uint32_t unit,
                          const r3d_pyramid *panorama) {
    const uint32_t side = panorama->width, last = panorama->level_count - 1;
    const size_t coarsest = (size_t)(side >> last) * (panorama->height >> last);
    const uint64_t hash =
        r3d_hash_bytes(r3d_pyramid_row(panorama, last, 0), coarsest * sizeof(float[4]));
    r3d_gles_texture *texture =
        r3d_gles_bind_cached(device, cache, unit, r3d_hash_step(hash, side));
    if (!texture || texture->bytes)
        return texture != NULL;
    uint32_t *texels = r3d_heap_zeroed(device->heap, (size_t)side * side, sizeof *texels);
    if (!texels)
        return false;
    for (uint32_t level = 0; level <= last; level++)
        for (uint32_t y = 0; y < panorama->height >> level; y++)
            for (size_t x = 0; x < side >> level; x++)
                texels[(size_t)(side - (side >> level) + y) * side + x] =
                    pack_light(r3d_pyramid_row(panorama, level, y) + 4 * x);
    r3d_gles_set_sampler(&device->gl, clamped, GL_LINEAR, GL_LINEAR);
    r3d_gles_put_level(&device->gl, 0, side, side, texels);
    r3d_heap_free(device->heap, texels);
    texture->bytes = (size_t)side * side * sizeof *texels;
    device->stats.texture_uploads++;
    return true;
}

/* ---- Shadows ----
 * All pyramids follow each other in one atlas, texel by texel. A moment takes 24 bits, of which
 * each of the atlas's three planes has a byte. */

typedef struct shadow_atlas {
    uint32_t first_level; /* finer ones are left out, if there is no room for them */
    uint32_t width, plane_rows;
    uint32_t *texels;
    /* Of the level that is being packed. */
    const r3d_pyramid *pyramid;
    uint32_t level;
    uint32_t *start;
} shadow_atlas;

/* Of its levels from this one on. */
static size_t room_from(const r3d_pyramid *pyramid, uint32_t level) {
    return r3d_pyramid_texels(pyramid) >> 2 * level;
}

static void pack_moments(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    const shadow_atlas *atlas = context;
    const uint32_t width = atlas->pyramid->width >> atlas->level,
                   height = atlas->pyramid->height >> atlas->level;
    const uint32_t first = index * JOB_ROWS,
                   rows = height - first < JOB_ROWS ? height - first : JOB_ROWS;
    const size_t plane = (size_t)atlas->width * atlas->plane_rows * 4,
                 count = (size_t)rows * width * 4;
    const float *restrict moments = r3d_pyramid_row(atlas->pyramid, atlas->level, first);
    uint8_t *restrict high = (uint8_t *)(atlas->start + (size_t)first * width),
                      *restrict middle = high + plane, *restrict low = middle + plane;
    for (size_t i = 0; i < count; i++) {
        const int32_t fixed = (int32_t)(moments[i] * 0x7F0000) + 0x800000;
        high[i] = (uint8_t)(fixed >> 16);
        middle[i] = (uint8_t)(fixed >> 8);
        low[i] = (uint8_t)fixed;
    }
}

static void size_atlas(shadow_atlas *atlas, const r3d_view *view, uint32_t largest) {
    for (;; atlas->first_level++) {
        size_t count = 0;
        for (uint32_t i = 0; i < view->light_count; i++)
            for (const r3d_shadow_map *map = view->studio->shadows[i]; map; map = map->wider)
                count += room_from(&map->moments, atlas->first_level);
        for (atlas->width = NARROWEST_ATLAS; atlas->width <= largest; atlas->width *= 2) {
            atlas->plane_rows = (uint32_t)(count / atlas->width + 1);
            if (PLANES * atlas->plane_rows <= atlas->width)
                return;
        }
    }
}

/* Returns where the next one starts. */
static size_t add_pyramid(r3d_gles_device *device, shadow_atlas *atlas, const r3d_shadow_map *map,
                          size_t start, float (*uniforms)[4]) {
    const r3d_pyramid *pyramid = atlas->pyramid = &map->moments;
    const size_t end = start + room_from(pyramid, atlas->first_level);
    const float rest[2][4] = {
        {map->texel, map->z_per_texel, map->wider ? 1 : 0, r3d_pyramid_top(pyramid)},
        {(float)pyramid->width, (float)pyramid->height, (float)room_from(pyramid, 0), (float)end}};
    memcpy(uniforms, map->to_map, sizeof map->to_map);
    memcpy(uniforms + 3, rest, sizeof rest);
    for (atlas->level = atlas->first_level; atlas->level < pyramid->level_count; atlas->level++) {
        atlas->start = atlas->texels + end - room_from(pyramid, atlas->level);
        r3d_jobs_run(device->jobs, ((pyramid->height >> atlas->level) + JOB_ROWS - 1) / JOB_ROWS,
                     pack_moments, atlas);
    }
    return end;
}

/* Each light that has shadows has as many cascades. */
static bool bind_shadows(r3d_gles_device *device, const r3d_view *view, r3d_gles_studio *out) {
    const r3d_studio *studio = view->studio;
    for (uint32_t i = 0; !out->cascade_count && i < view->light_count; i++)
        for (const r3d_shadow_map *map = studio->shadows[i]; map; map = map->wider)
            out->cascade_count++;
    if (!out->cascade_count)
        return true;
    shadow_atlas atlas = {0};
    size_atlas(&atlas, view, device->largest_texture);
    const uint32_t height = PLANES * atlas.plane_rows;
    atlas.texels =
        r3d_arena_zeroed(&device->arena, (size_t)atlas.width * height, sizeof *atlas.texels);
    if (!atlas.texels)
        return false;
    const float shared[4] = {(float)atlas.width, (float)height, (float)(1u << atlas.first_level),
                             studio->shadow_strength};
    memcpy(out->shadows, shared, sizeof shared);
    size_t start = 0;
    for (size_t i = 0; i < view->light_count; i++) {
        float(*uniforms)[4] = out->shadows + 1 + i * out->cascade_count * R3D_GLES_SHADOW_VECTORS;
        for (const r3d_shadow_map *map = studio->shadows[i]; map;
             map = map->wider, uniforms += R3D_GLES_SHADOW_VECTORS)
            start = add_pyramid(device, &atlas, map, start, uniforms);
    }
    put_map(device, R3D_GLES_SHADOWS, out->unit_count, atlas.width, height, atlas.texels);
    out->shadow_unit = ++out->unit_count;
    return true;
}

/* ---- The rest ---- */

static void bind_occlusion(r3d_gles_device *device, const r3d_occlusion_map *map,
                           r3d_gles_studio *out) {
    const float uniforms[2][4] = {
        {(float)map->width, (float)map->height, map->middle[0], map->middle[1]},
        {map->pixels_per_unit, map->depth_scale, map->depth_offset}};
    memcpy(out->occlusion, uniforms, sizeof uniforms);
    put_map(device, R3D_GLES_OCCLUSION, out->unit_count, map->width, map->height, map->words);
    out->occlusion_unit = ++out->unit_count;
}

bool r3d_gles_bind_studio(r3d_gles_device *device, r3d_gles_cache *cache, const r3d_view *view,
                          r3d_gles_studio *out) {
    const r3d_studio *studio = view->studio;
    const r3d_pyramid *panorama = studio->environment ? &studio->environment->panorama : NULL;
    memcpy(out->panorama, studio->to_panorama, sizeof studio->to_panorama);
    out->panorama[3][0] = studio->exposure;
    if (panorama && panorama->quads) {
        out->panorama[3][1] = r3d_pyramid_top(panorama);
        out->panorama[3][2] = 1 / (float)panorama->width;
        if (!bind_panorama(device, cache, out->unit_count, panorama))
            return false;
        out->panorama_unit = ++out->unit_count;
    }
    if (studio->occlusion.words)
        bind_occlusion(device, &studio->occlusion, out);
    return bind_shadows(device, view, out);
}

void r3d_gles_bind_ground(r3d_gles_device *device, const r3d_ground *ground, float uniforms[4][4]) {
    const float sizes[4] = {(float)ground->width, (float)ground->height, ground->picture_size[0],
                            ground->picture_size[1]};
    for (size_t k = 0; k < 3; k++) {
        memcpy(uniforms[k], ground->to_texel[k], sizeof *ground->to_texel);
        uniforms[k][3] = ground->strength;
    }
    memcpy(uniforms[3], sizes, sizeof sizes);
    put_map(device, R3D_GLES_GROUND, 0, ground->width, ground->height, ground->opacities);
}
