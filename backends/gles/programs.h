/* One shader, with the constants of each kind of paint folded in. */
#ifndef R3D_GLES_PROGRAMS_H
#define R3D_GLES_PROGRAMS_H

#include "device.h"

#include "image/map.h"

/* Each is an array of vec4. */
typedef enum r3d_gles_uniform {
    R3D_GLES_U_VIEW,
    R3D_GLES_U_LIGHTS,
    R3D_GLES_U_PANORAMA,
    R3D_GLES_U_SHADOWS,
    R3D_GLES_U_OCCLUSION,
    R3D_GLES_U_PAINT,
    R3D_GLES_U_MAPS,
    R3D_GLES_U_GROUND,
    R3D_GLES_UNIFORM_COUNT
} r3d_gles_uniform;

/* The shaders have a macro of each name. A unit is 1 more than its number, and 0 for none. */
// clang-format off
#define R3D_GLES_SWITCHES(X)                                                                       \
    X(PERSPECTIVE) X(DEPTH_ONLY) X(GROUND) X(PHYSICAL) X(UNLIT) X(HIGHLIGHT) X(SHEEN) X(CLEARCOAT) \
    X(GLASS) X(COLOR_COVERS) X(CUTOFF) X(DISCARDS) X(LIGHTS) X(ENVIRONMENT) X(CASCADES)            \
    X(PANORAMA_UNIT) X(SHADOW_UNIT) X(OCCLUSION_UNIT) X(UNITS) X(MAPS)
// clang-format on

typedef struct r3d_gles_slot {
    uint8_t map;  /* 1 more than its place in u_maps; 0 if the slot is empty */
    uint8_t unit; /* with none, u_maps holds the mean texel */
    uint8_t uv_set;
} r3d_gles_slot;

/* It is compared as bytes. */
typedef struct r3d_gles_variant {
    uint32_t attributes;
#define R3D_GLES_FIELD(name) uint8_t name;
    R3D_GLES_SWITCHES(R3D_GLES_FIELD)
#undef R3D_GLES_FIELD
    r3d_gles_slot slots[R3D_SLOT_COUNT];
} r3d_gles_variant;

typedef struct r3d_gles_program {
    r3d_gles_variant variant;
    uint32_t name;
    int32_t uniforms[R3D_GLES_UNIFORM_COUNT]; /* locations */
} r3d_gles_program;

/* Zeroed, it is empty. */
typedef struct r3d_gles_programs {
    r3d_gles_program *items;
    uint32_t count;
} r3d_gles_programs;

/* Makes the variant's program current, and links it if it is new. The result is valid until the
 * next call, and NULL on failure. */
const r3d_gles_program *r3d_gles_use_program(r3d_gles_device *device, r3d_gles_programs *programs,
                                             const r3d_gles_variant *variant, r3d_error *error);

/* `deletes` only if the context is still there. */
void r3d_gles_clear_programs(r3d_gles_device *device, r3d_gles_programs *programs, bool deletes);

#endif
