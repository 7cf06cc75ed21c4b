/* From a triangle's properties or filament to a material, and to colours or UVs at its corners. */
#ifndef R3D_LOAD_3MF_LOOKS_H
#define R3D_LOAD_3MF_LOOKS_H

#include "load/3mf/layers.h"
#include "load/image_set.h"

/* Set the document and the image set's loader, and zero the rest. */
typedef struct r3d_3mf_looks {
    r3d_3mf_document *document;
    r3d_image_set images;
    r3d_names keys;       /* of the mesh's materials */
    uint32_t *references; /* of each one's image, or R3D_NONE */
    r3d_names bakes;      /* each an r3d_3mf_layers, as far as it is used */
    uint32_t *baked;      /* the material of each */
} r3d_3mf_looks;

/* A property group of one part, and an index in it for each corner. */
typedef struct r3d_3mf_properties {
    r3d_3mf_id group;
    uint32_t indices[3];
} r3d_3mf_properties;

typedef struct r3d_3mf_look {
    uint32_t material; /* R3D_NONE if the properties give none */
    bool has_colors, has_uvs;
    uint32_t colors[3];
    float uvs[3][2];
} r3d_3mf_look;

/* What a triangle that has no properties is made of. With no filament it has the first. */
typedef struct r3d_3mf_stock {
    r3d_3mf_properties properties; /* the id is R3D_NONE for none */
    uint32_t filament;
} r3d_3mf_stock;

/* These may fail the load. `stock` is what lies beyond a texture's edges. */
r3d_3mf_look r3d_3mf_look_of(r3d_3mf_looks *looks, r3d_3mf_properties properties,
                             r3d_3mf_stock stock);
uint32_t r3d_3mf_stock_material(r3d_3mf_looks *looks, r3d_3mf_stock stock);
uint32_t r3d_3mf_filament_material(r3d_3mf_looks *looks, uint32_t filament);

void r3d_3mf_looks_finish(r3d_3mf_looks *looks);

#endif
