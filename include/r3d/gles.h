/* The OpenGL ES 2 backend. It draws into the viewport of the current context's framebuffer, and
 * leaves that context's state as it was. The library links no GL. docs/gles.md has the rest. One
 * backend serves one context, and one r3d_render call at a time. */
#ifndef R3D_GLES_H
#define R3D_GLES_H

#include "r3d/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*r3d_gles_function)(void);

typedef struct r3d_gles_desc {
    /* Finds a function of OpenGL ES 2.0, such as "glClear", for the current context. */
    r3d_gles_function (*get_proc_address)(void *user, const char *name);
    void *user;
    bool overlay; /* where the background is see-through, keep what the framebuffer held */
    /* Beyond this, textures that a frame did not use are deleted, oldest first. Default: 256 MB */
    size_t cache_bytes;
    r3d_allocator allocator;
} r3d_gles_desc;

/* It makes no GL call before the first frame. Free it with r3d_backend_destroy, while its context
 * is current or after that is gone. */
r3d_backend *r3d_gles_backend(const r3d_gles_desc *desc, r3d_error *error);

typedef struct r3d_gles_stats {
    uint32_t draw_calls;
    uint32_t texture_uploads; /* of materials and panoramas, which are cached */
    uint32_t map_uploads;     /* of shadows, occlusion and the ground, which are each frame's own */
    uint32_t programs_linked;
    size_t cached_bytes;
} r3d_gles_stats;

/* Of the last frame. All zeros if `backend` is not a GLES backend. */
r3d_gles_stats r3d_gles_get_stats(const r3d_backend *backend);

#ifdef __cplusplus
}
#endif
#endif
