/* What MTL files define. */
#ifndef R3D_LOAD_OBJ_MTL_H
#define R3D_LOAD_OBJ_MTL_H

#include "load/image_set.h"

/* The texture statements that count. r3d_mtl_statements has a row for each. */
enum {
    R3D_MAP_KD,
    R3D_MAP_D,
    R3D_MAP_KA,
    R3D_MAP_KE,
    R3D_MAP_NORM,
    R3D_MAP_BUMP,
    R3D_MAP_PR,
    R3D_MAP_PM,
    R3D_MTL_MAPS
};

typedef struct r3d_mtl_statement {
    const char *keywords;
    r3d_slot slot; /* R3D_SLOT_COUNT if it has none of its own */
} r3d_mtl_statement;

extern const r3d_mtl_statement r3d_mtl_statements[R3D_MTL_MAPS];

typedef struct r3d_mtl_map {
    r3d_map options;    /* with no texture */
    uint64_t line;      /* 0 if there is no map */
    uint32_t reference; /* in the image set */
    float bump_scale;   /* of -bm */
    char channel;       /* of -imfchan: one of "rgbml", or 0 */
} r3d_mtl_map;

typedef struct r3d_mtl_material {
    r3d_material material; /* in display values, with no name and no texture */
    const char *library;   /* its path */
    uint64_t line;
    bool has_diffuse, has_ambient, has_emission, has_dissolve, has_roughness, is_matt;
    r3d_mtl_map maps[R3D_MTL_MAPS];
} r3d_mtl_material;

/* All of a model's libraries. Set `images.loader`, and zero the rest. */
typedef struct r3d_mtl_set {
    r3d_names libraries; /* their real paths */
    r3d_names names;     /* of the materials; the first of a name stands */
    r3d_mtl_material *materials;
    r3d_image_set images; /* with a reference for every kind of map */
} r3d_mtl_set;

/* Adds the library that was found, unless the set has it. If it is no text, this returns false with
 * the reason in `found`. */
bool r3d_mtl_read(r3d_mtl_set *set, r3d_found_file *found);
void r3d_mtl_finish(r3d_mtl_set *set);

#endif
