/* The textures that the backend keeps in the context from frame to frame. */
#ifndef R3D_GLES_TEXTURES_H
#define R3D_GLES_TEXTURES_H

#include "device.h"

#include "base/table.h"

typedef struct r3d_gles_texture {
    uint64_t key, last_frame;
    uint32_t name;
    uint32_t sampler; /* what its wraps and filters were last set for */
    size_t bytes;     /* 0 until it is uploaded */
} r3d_gles_texture;

/* Zeroed, it is empty. */
typedef struct r3d_gles_cache {
    r3d_gles_texture *items;
    uint32_t count;
    r3d_table table;
    uint64_t frame;
} r3d_gles_cache;

/* Binds the texture with this key to the unit, and makes one if there is none. The result is valid
 * until the next call, and NULL if memory ran out. */
r3d_gles_texture *r3d_gles_bind_cached(r3d_gles_device *device, r3d_gles_cache *cache,
                                       uint32_t unit, uint64_t key);

/* Deletes what this frame did not use, until the rest fits. Then the next frame begins. */
void r3d_gles_trim_cache(r3d_gles_device *device, r3d_gles_cache *cache, size_t most_bytes);
/* Empties it. `deletes` only if the context is still there. */
void r3d_gles_clear_cache(r3d_gles_device *device, r3d_gles_cache *cache, bool deletes);

/* For the texture that is bound. */
void r3d_gles_set_sampler(const r3d_gl *gl, const r3d_wrap wrap[2], int32_t enlarges,
                          int32_t shrinks);
void r3d_gles_put_level(const r3d_gl *gl, uint32_t level, uint32_t width, uint32_t height,
                        const uint32_t *texels);

#endif
