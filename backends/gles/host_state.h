/* All of the context's state that a frame changes. */
#ifndef R3D_GLES_HOST_STATE_H
#define R3D_GLES_HOST_STATE_H

#include "device.h"

typedef struct r3d_gles_array {
    int32_t is_enabled, buffer, size, type, is_normalized, stride;
    void *pointer;
} r3d_gles_array;

typedef struct r3d_host_state {
    uint32_t switches; /* a bit for each that is enabled */
    int32_t program, buffers[2], active_unit, textures[R3D_GLES_MOST_UNITS], unpack_alignment;
    int32_t blend_equations[2], blend_factors[4], color_mask[4], depth_mask, depth_function;
    int32_t scissor[4];
    float clear_color[4], clear_depth, depth_range[2], polygon_offset[2];
    r3d_gles_array arrays[R3D_GLES_ATTRIBUTES];
} r3d_host_state;

void r3d_host_state_save(r3d_host_state *state, const r3d_gles_device *device);
void r3d_host_state_restore(const r3d_host_state *state, const r3d_gles_device *device);

/* Sets what a frame starts from: only the scissor is on, and blending is of premultiplied colours.
 */
void r3d_gles_reset_state(const r3d_gles_device *device, const int32_t viewport[4]);

#endif
