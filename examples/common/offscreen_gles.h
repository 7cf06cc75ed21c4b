/* The GLES backend in a context of its own, whose frames are read back. */
#ifndef COMMON_OFFSCREEN_GLES_H
#define COMMON_OFFSCREEN_GLES_H

#include <r3d/r3d.h>

/* `pixels` is a memory backend in RGBA8 or BGRA8, which gives each frame its size and takes its
 * picture. `samples` are as in r3d_memory_desc. Free the result with r3d_backend_destroy. */
r3d_backend *offscreen_gles_backend(const r3d_backend *pixels, uint32_t samples,
                                    r3d_allocator allocator, r3d_error *error);

#endif
