#include "textures.h"

#include "base/array.h"

static r3d_probe find_key(const r3d_gles_cache *cache, uint64_t key) {
    r3d_probe probe = r3d_table_probe(cache->table, key);
    while (r3d_probe_next(&probe) && cache->items[probe.item].key != key) {
    }
    return probe;
}

static void index_items(r3d_gles_cache *cache, uint32_t *slots, size_t size) {
    cache->table = r3d_table_make(slots, size);
    for (uint32_t i = 0; i < cache->count; i++) {
        const r3d_probe probe = find_key(cache, cache->items[i].key);
        r3d_probe_add(&probe, i);
    }
}

static bool make_room(r3d_heap *heap, r3d_gles_cache *cache) {
    const size_t size = r3d_table_size(cache->count + 1);
    if (!r3d_array_reserve(heap, &cache->items, cache->count + 1, sizeof *cache->items))
        return false;
    if (size <= cache->table.size)
        return true;
    uint32_t *slots = r3d_heap_resize(heap, cache->table.slots, size, sizeof *slots);
    if (slots)
        index_items(cache, slots, size);
    return slots != NULL;
}

r3d_gles_texture *r3d_gles_bind_cached(r3d_gles_device *device, r3d_gles_cache *cache,
                                       uint32_t unit, uint64_t key) {
    if (!make_room(device->heap, cache))
        return NULL;
    const r3d_probe probe = find_key(cache, key);
    r3d_gles_texture *texture = &cache->items[r3d_probe_add(&probe, cache->count)];
    if (probe.item == R3D_NONE) {
        cache->count++;
        *texture = (r3d_gles_texture){.key = key, .sampler = R3D_NONE};
        device->gl.GenTextures(1, &texture->name);
    }
    texture->last_frame = cache->frame;
    device->gl.ActiveTexture(GL_TEXTURE0 + unit);
    device->gl.BindTexture(GL_TEXTURE_2D, texture->name);
    return texture;
}

static void delete_up_to(r3d_gles_device *device, r3d_gles_cache *cache, uint64_t frame) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->count; i++) {
        if (cache->items[i].last_frame > frame)
            cache->items[kept++] = cache->items[i];
        else
            device->gl.DeleteTextures(1, &cache->items[i].name);
    }
    cache->count = kept;
    index_items(cache, cache->table.slots, cache->table.size);
}

void r3d_gles_trim_cache(r3d_gles_device *device, r3d_gles_cache *cache, size_t most_bytes) {
    for (;;) {
        uint64_t oldest = cache->frame;
        size_t bytes = 0;
        for (uint32_t i = 0; i < cache->count; i++) {
            bytes += cache->items[i].bytes;
            oldest = cache->items[i].last_frame < oldest ? cache->items[i].last_frame : oldest;
        }
        device->stats.cached_bytes = bytes;
        if (bytes <= most_bytes || oldest == cache->frame)
            break;
        delete_up_to(device, cache, oldest);
    }
    cache->frame++;
}

void r3d_gles_clear_cache(r3d_gles_device *device, r3d_gles_cache *cache, bool deletes) {
    if (deletes && cache->count)
        delete_up_to(device, cache, cache->frame);
    r3d_heap_free(device->heap, cache->items);
    r3d_heap_free(device->heap, cache->table.slots);
    *cache = (r3d_gles_cache){0};
}

void r3d_gles_set_sampler(const r3d_gl *gl, const r3d_wrap wrap[2], int32_t enlarges,
                          int32_t shrinks) {
    static const int32_t wraps[] = {[R3D_WRAP_REPEAT] = GL_REPEAT,
                                    [R3D_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                    [R3D_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[wrap[0]]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[wrap[1]]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, enlarges);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, shrinks);
}

void r3d_gles_put_level(const r3d_gl *gl, uint32_t level, uint32_t width, uint32_t height,
                        const uint32_t *texels) {
    gl->TexImage2D(GL_TEXTURE_2D, (int32_t)level, GL_RGBA, (int32_t)width, (int32_t)height, 0,
                   GL_RGBA, GL_UNSIGNED_BYTE, texels);
}
