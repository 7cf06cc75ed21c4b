/* What MTL files define. */
#ifndef R3D_LOAD_MTL_H
#define R3D_LOAD_MTL_H

#include "load/loader.h"

typedef struct r3d_mtl_map {
    uint32_t name; /* in the catalog's `map_names`, plus 1; 0 if there is no map */
    uint64_t line;
    float scale[2], offset[2];
    bool clamp;
    char channel; /* of -imfchan: one of "rgbml", or 0 */
} r3d_mtl_map;

typedef struct r3d_definition {
    r3d_material material; /* in display values, with no name and no texture */
    uint32_t library;
    uint64_t line;
    bool has_diffuse, has_ambient, has_dissolve, is_matt;
    r3d_mtl_map diffuse_map, ambient_map, emission_map, alpha_map;
} r3d_definition;

/* Zeroed, it is empty. */
typedef struct r3d_catalog {
    r3d_names libraries; /* their paths */
    r3d_names names;     /* of the definitions; the first of a name stands */
    r3d_definition *definitions;
    r3d_names map_names;
    r3d_names mentions; /* of every kind of map: a library's number, and an r3d_mtl_map.name */
} r3d_catalog;

/* Adds the definitions of an input that is UTF-8 text. `head` is its start, and `shown` is its path
 * for messages. */
bool r3d_read_mtl(r3d_loader *loader, r3d_catalog *catalog, const r3d_input *input,
                  const char *head, uint32_t library, const char *shown);

#endif
