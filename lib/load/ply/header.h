/* A PLY file's header: its elements, their properties, and what each of those is to r3d. */
#ifndef R3D_LOAD_PLY_HEADER_H
#define R3D_LOAD_PLY_HEADER_H

#include "load/image_set.h"

typedef enum r3d_ply_encoding {
    R3D_PLY_TEXT,
    R3D_PLY_LITTLE_ENDIAN,
    R3D_PLY_BIG_ENDIAN,
    R3D_PLY_ENCODINGS
} r3d_ply_encoding;

/* Each signed type comes just before the unsigned one of its size. */
typedef enum r3d_ply_type {
    R3D_PLY_INT8,
    R3D_PLY_UINT8,
    R3D_PLY_INT16,
    R3D_PLY_UINT16,
    R3D_PLY_INT32,
    R3D_PLY_UINT32,
    R3D_PLY_INT64,
    R3D_PLY_UINT64,
    R3D_PLY_FLOAT32,
    R3D_PLY_FLOAT64,
    R3D_PLY_TYPES
} r3d_ply_type;

static inline size_t r3d_ply_size(r3d_ply_type type) {
    static const uint8_t sizes[R3D_PLY_TYPES] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

typedef enum r3d_ply_role {
    R3D_PLY_X, /* and y and z */
    R3D_PLY_NORMAL = R3D_PLY_X + 3,
    R3D_PLY_COLOR = R3D_PLY_NORMAL + 3,
    R3D_PLY_SPLAT_COLOR = R3D_PLY_COLOR + 3, /* the constant term of spherical harmonics */
    R3D_PLY_UV = R3D_PLY_SPLAT_COLOR + 3,
    R3D_PLY_ENDS = R3D_PLY_UV + 2, /* of an edge */
    R3D_PLY_TEXTURE = R3D_PLY_ENDS + 2,
    R3D_PLY_CORNERS, /* this and the next are lists */
    R3D_PLY_CORNER_UVS,
    R3D_PLY_SKIPPED,
    R3D_PLY_ROLES
} r3d_ply_role;

typedef struct r3d_ply_property {
    r3d_ply_role role;
    r3d_ply_type type;
    r3d_ply_type count_type; /* of a list */
    bool is_list;
} r3d_ply_property;

typedef enum r3d_ply_kind {
    R3D_PLY_VERTICES,
    R3D_PLY_FACES,
    R3D_PLY_EDGES,
    R3D_PLY_OTHERS
} r3d_ply_kind;

typedef struct r3d_ply_element {
    char name[32];
    r3d_ply_kind kind;
    uint64_t first, count; /* records; the first counts through all elements */
    r3d_ply_property *properties;
    uint32_t property_count;
    uint32_t used_count; /* properties up to the last that is not skipped */
    uint32_t roles;      /* a bit for each */
    uint32_t least_size; /* of a binary record */
    bool has_lists;
    r3d_ply_type color_type;
} r3d_ply_element;

/* Whether it has this role and those after it, `count` in all. */
static inline bool r3d_ply_has(const r3d_ply_element *element, r3d_ply_role role, uint32_t count) {
    const uint32_t bits = ((1u << count) - 1) << role;
    return (element->roles & bits) == bits;
}

/* A Gaussian splat's. */
static inline bool r3d_ply_is_splat(const r3d_ply_element *element) {
    return r3d_ply_has(element, R3D_PLY_SPLAT_COLOR, 3) && !r3d_ply_has(element, R3D_PLY_COLOR, 3);
}

typedef struct r3d_ply_header {
    r3d_ply_encoding encoding;
    r3d_ply_element *elements;
    uint32_t element_count;
    /* Set by r3d_ply_check_header. NULL for a kind of which the file has none. */
    const r3d_ply_element *of_kind[R3D_PLY_OTHERS];
    uint64_t record_count;
    uint64_t body, line_count; /* where it ends */
    uint32_t *textures;        /* references in the image set, in the order of their comments */
    uint32_t texture_count;
} r3d_ply_header;

/* The header starts zeroed, and is finished in any case. */
bool r3d_ply_read_header(r3d_ply_header *header, r3d_image_set *images, const r3d_input *input);
/* Refuses a file with nothing to draw, or with more than its length or the limits allow. */
bool r3d_ply_check_header(r3d_ply_header *header, r3d_loader *loader, const r3d_input *input);
void r3d_ply_header_finish(r3d_ply_header *header, r3d_heap *heap);

#endif
