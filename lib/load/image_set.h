/* The images that a model's materials ask for. Each is found, decoded and measured once. */
#ifndef R3D_LOAD_IMAGE_SET_H
#define R3D_LOAD_IMAGE_SET_H

#include "load/find.h"
#include "load/obj/mtl.h"
#include "image/texture.h"

typedef struct r3d_set_image {
    r3d_input input; /* open until it is decoded */
    r3d_status status;
    r3d_error error;
    bool keeps_pixels;
    r3d_pixels pixels; /* the set's, until they are taken */
    /* These are set only if pixels were decoded. */
    r3d_color mean, median; /* of what is not clear */
    bool is_clear;          /* every alpha is 0 */
    bool is_blank;          /* and the colour is all black or all white */
} r3d_set_image;

typedef struct r3d_image_request {
    uint32_t library;
    r3d_mtl_map map;
    uint32_t image; /* or R3D_NONE */
} r3d_image_request;

/* Set `loader` and `catalog`, and zero the rest. */
typedef struct r3d_image_set {
    r3d_loader *loader;
    const r3d_catalog *catalog;
    r3d_names request_keys; /* a library and a map's name */
    r3d_image_request *requests;
    r3d_names paths;
    uint32_t *path_images;
    r3d_names contents; /* for each image, its file's size and hash */
    r3d_set_image *images;
    uint32_t decoded; /* the images before this have had their turn */
    r3d_found found;
} r3d_image_set;

/* Asks for a map's image, if it has a name. Those whose pixels are to be kept must come first. */
bool r3d_image_set_request(r3d_image_set *set, uint32_t library, const r3d_mtl_map *map,
                           bool keeps_pixels);
/* Decodes what is still waiting, and warns of what failed. Then adds to the mesh's files the maps
 * that were not asked for: they are not drawn, but a program must know not to write over them. */
bool r3d_image_set_complete(r3d_image_set *set);
/* The index of a map's image, or R3D_NONE if it was not asked for or failed. */
uint32_t r3d_image_set_find(const r3d_image_set *set, uint32_t library, const r3d_mtl_map *map);
/* Warns that the map's texture `is` something. */
bool r3d_image_set_warn(const r3d_image_set *set, uint32_t library, const r3d_mtl_map *map,
                        const char *is);
void r3d_image_set_finish(r3d_image_set *set);

#endif
