/* The host's context: its functions and limits, and the objects that the backend has in it. */
#ifndef R3D_GLES_DEVICE_H
#define R3D_GLES_DEVICE_H

#include "gl.h"

#include "base/arena.h"

enum { R3D_GLES_ATTRIBUTES = 8, R3D_GLES_MOST_UNITS = 16 };

/* The maps that each frame draws anew. */
typedef enum r3d_gles_map {
    R3D_GLES_SHADOWS,
    R3D_GLES_OCCLUSION,
    R3D_GLES_GROUND,
    R3D_GLES_MAP_COUNT
} r3d_gles_map;

typedef struct r3d_gles_device {
    r3d_gl gl;
    r3d_heap *heap;
    r3d_arena arena; /* lasts a frame */
    r3d_jobs *jobs;
    r3d_gles_stats stats;

    uint32_t largest_texture, unit_count, fragment_uniforms, subpixel_bits;
    /* In fragment shaders. With `has_floats`, highp is as exact as a float. */
    bool has_highp, has_floats, has_derivatives;

    /* A shader that is never compiled; 0 with no context. Its source tells the context from a new
     * one, in which the same names are someone else's. */
    uint32_t marker;
    uint32_t buffers[2], maps[R3D_GLES_MAP_COUNT];
} r3d_gles_device;

static inline int32_t r3d_gles_integer(const r3d_gl *gl, uint32_t name) {
    int32_t value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

/* Whether the current context is the one that the device was opened in. */
bool r3d_gles_is_current(const r3d_gles_device *device);

/* Starts afresh in the current context, and forgets any other. */
r3d_status r3d_gles_open(r3d_gles_device *device, const r3d_gles_desc *desc, r3d_error *error);
/* Its context must be current. */
void r3d_gles_close(r3d_gles_device *device);

/* Takes all of GL's errors, and returns the first. */
uint32_t r3d_gles_take_errors(const r3d_gl *gl);

#endif
