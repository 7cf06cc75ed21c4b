/* A glTF file's accessors: typed elements in buffer views. */
#ifndef R3D_LOAD_GLTF_ACCESSORS_H
#define R3D_LOAD_GLTF_ACCESSORS_H

#include "load/gltf/buffers.h"

/* The numbers are OpenGL's. */
typedef enum r3d_gltf_component {
    R3D_GLTF_INT8 = 5120,
    R3D_GLTF_UINT8,
    R3D_GLTF_INT16,
    R3D_GLTF_UINT16,
    R3D_GLTF_INT32,
    R3D_GLTF_UINT32,
    R3D_GLTF_FLOAT
} r3d_gltf_component;

/* All of its elements lie within its data, with any sparse ones in place. */
typedef struct r3d_gltf_accessor {
    r3d_json_value value;
    const uint8_t *data;
    size_t stride;
    uint32_t count, width; /* elements, and components in each */
    r3d_gltf_component component;
    bool normalized;
    bool is_blank; /* it has no data of its own, and is all zeros */
    bool has_box;
    r3d_box box;
} r3d_gltf_accessor;

typedef struct r3d_gltf_accessors {
    r3d_gltf_buffers *buffers;
    r3d_gltf_accessor *items; /* zeroed until they are asked for */
} r3d_gltf_accessors;

bool r3d_gltf_accessors_init(r3d_gltf_accessors *self, r3d_gltf_buffers *buffers);

/* What an accessor must be to serve. */
typedef struct r3d_gltf_shape {
    uint32_t least_width, most_width, least_count;
} r3d_gltf_shape;

/* The accessor that an object's member names. NULL if that is absent, and on failure. */
const r3d_gltf_accessor *r3d_gltf_accessor_of(r3d_gltf_accessors *self, r3d_json_value object,
                                              const char *key, r3d_gltf_shape shape);

/* The box of all its elements, which have three components. It is found once. */
r3d_box r3d_gltf_box_of(r3d_gltf_accessors *self, const r3d_gltf_accessor *accessor);

/* These are safe on any thread. */

/* Gives an element's `width` components. With `normalizes`, integers run to 1. */
void r3d_gltf_read(const r3d_gltf_accessor *accessor, size_t element, bool normalizes, float *out);
/* Of an accessor of width 1. What is negative or no integer becomes R3D_NONE. */
uint32_t r3d_gltf_read_index(const r3d_gltf_accessor *accessor, size_t element);

#endif
